//! Make chain for the one selected bone, and how its body hangs once it is in one.

use super::bones_field;
use super::scenario::fields;
use crate::editor::Shared;
use crate::editor::shared::Change;
use crate::editor::widgets::{self, Report};
use crate::editor::widgets::{Scale, form};
use eframe::egui::Ui;
use tonus_core::authoring::{Collider, Strand};
use tonus_lab::edit::bodies;
use tonus_lab::edit::chain::{Preset, make_chain};
use tonus_lab::model::anatomy::Role;

pub fn offer(ui: &mut Ui, shared: &mut Shared) {
    let Some(name) = shared.selection.only().map(str::to_owned) else { return };
    let Some(bone) = shared.project.binding().skeleton.find(&name) else { return };
    let is_main_body = shared.project.role(bone).is_some_and(Role::is_unique)
        && shared.project.tuning().ragdoll.find(&name).is_some();
    let is_root = shared.project.tuning().ragdoll.find(&name) == Some(0);
    if is_main_body && !is_root {
        return;
    }
    let help = "Makes this bone and those below it swing on their own, without disturbing the character.";
    widgets::field(ui, "Make chain", help, |ui| {
        // A skirt's strands are found from the hips that they hang from.
        let presets = Preset::ALL.into_iter().filter(|&preset| !is_root || preset == Preset::Skirt);
        let presets = Vec::from_iter(presets.map(|preset| (preset, preset.name(), preset.help())));
        let (response, preset) = widgets::segmented(ui, ui.available_width(), None, &presets);
        if let Some(preset) = preset {
            shared.changes.push_back(Change::new("Make chain", move |document| {
                let chain = make_chain(document, &name, preset)?;
                let bodies = widgets::count(chain.bones.len(), "body", "bodies");
                let title =
                    format!("Made a chain of {bodies}, in the profile “{}”. Tune it in Feel", chain.profile);
                let kept = widgets::count(chain.kept, "edited value", "edited values");
                let lines = Vec::from_iter((chain.kept > 0).then(|| format!("It keeps {kept}.")));
                Ok(Report { title, lines, ..Report::default() })
            }));
        }
        response
    });
}

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    let ragdoll = &shared.project.tuning().ragdoll;
    let Some(before) = shared.selection.only().and_then(|bone| ragdoll.body_on(bone)).cloned() else {
        return;
    };
    let mut body = before.clone();
    widgets::section(ui, "How it hangs", false, |ui| {
        if body.parent.is_some() && body.strand.is_none() {
            let help =
                "It and the bodies below it hang from their parent without pulling on it, as a tail should.";
            form::switch(ui, "Passenger", help, &mut body.passenger);
        }
        let bones = shared.project.binding().skeleton.names().iter();
        let help = "Bones that move with this body although they are not below its bone, such as an IK foot.";
        form::several(ui, ["Rider", "Add a rider", help], bones.map(String::as_str), &mut body.riders);
        if let Some(own) = &mut body.strand {
            strand(ui, shared, &body.bone, own);
        }
    });
    if body != before {
        shared.edit_ragdoll("Edit how it hangs", |ragdoll, _| {
            bodies::on(ragdoll, &before.bone).map(|it| *it = body)
        });
    }
}

fn strand(ui: &mut Ui, shared: &mut Shared, bone: &str, strand: &mut Strand) {
    form::switch(ui, "Stiff", "It keeps its keyed turn, and only jiggles.", &mut strand.stiff);
    let ragdoll = &shared.project.tuning().ragdoll;
    let others = ragdoll
        .bodies
        .iter()
        .filter(|it| it.strand.is_some() && it.bone != bone)
        .map(|it| (Some(it.bone.clone()), &*it.bone));
    form::pick(
        ui,
        "Tied to",
        "The strand beside it, from which it cannot stray.",
        [(None, "nothing")].into_iter().chain(others),
        &mut strand.beside,
    );
    let (size, root) = (ragdoll.size(), shared.project.bone_of(0).to_owned());
    bones_field::show(
        ui,
        shared,
        ["Swings with", "The thighs whose legs push it, as in a skirt.", "nothing"],
        &mut strand.follows,
    );
    let mut number = 0;
    strand.avoids.retain_mut(|Collider { bone, a, b, radius }| {
        number += 1;
        let form = |ui: &mut Ui| {
            let is_kept = widgets::removable_heading(ui, &format!("Keeps out of capsule {number}"));
            fields::bone(ui, shared.document(), "The bone that carries the capsule.", bone);
            fields::vector(ui, "From", "One end, from that bone.", fields::place(size), a);
            fields::vector(ui, "To", "The other end.", fields::place(size), b);
            form::number(
                ui,
                "Radius",
                "How thick it is.",
                Scale { allowed: 0.001..=100.0, full: 0.3 * size, unit: "m" },
                radius,
            );
            is_kept
        };
        ui.push_id(number, form).inner
    });
    if widgets::button(ui, true, "Add a capsule", "Something more for it to stay out of, besides the bodies.")
    {
        strand.avoids.push(Collider { bone: root, a: [0.0; 3], b: [0.0; 3], radius: 0.1 * size });
    }
}
