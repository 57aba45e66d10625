//! The rig's file, and how it is brought to life size and stood up.

use crate::editor::Shared;
use crate::editor::files::{encoding, file_name};
use crate::editor::shared::Change;
use crate::editor::widgets::{self, Scale, count, form, quantity};
use eframe::egui::Ui;
use tonus_core::authoring::rest_from_bones;
use tonus_formats::Rig;
use tonus_lab::edit::reimport::{choose_character, refit};
use tonus_lab::model::anatomy::{Axis, Placement, guess_placement};
use tonus_lab::model::source::Source;

/// From an insect to a tower.
const HEIGHT: Scale = Scale { allowed: 0.01..=200.0, full: 3.0, unit: "m" };

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    widgets::heading(ui, "Rig", |_| {});
    let (project, bones) = (&shared.document().project, shared.project.binding().skeleton.bone_count());
    let (placement, height) = (project.placement, project.tuning.ragdoll.height);
    let summary = format!("{}, {}", file_name(&project.rig), count(bones, "bone", "bones"));
    widgets::fact(ui, "File", &project.rig.display().to_string(), &summary);
    encoding::field(ui, shared, &project.rig.clone());
    character(ui, shared);

    let help = format!(
        "How tall it is; its file makes it {}. Physics needs life size.",
        quantity(height / placement.scale, "m")
    );
    let mut wanted = height;
    if form::settled(ui, "Height", &help, HEIGHT, &mut wanted) {
        let [scale, lift] = [placement.scale, placement.lift].map(|it| it * (wanted / height));
        place(shared, "Set height", move |_| Placement { scale, lift, ..placement });
    }
    if let Some(up) = axis(ui, "Up", "The direction in the file that points to the sky.", placement.up, None)
    {
        place(shared, "Set up axis", move |rig| on_the_floor(rig, Placement { up, ..placement }));
    }
    let help = "The direction in the file that the character looks in.";
    if let Some(facing) = axis(ui, "Facing", help, placement.facing, Some(placement.up)) {
        place(shared, "Set facing", move |_| Placement { facing, ..placement });
    }
    let (reach, mut centimetres) = (100.0 * height.max(placement.lift.abs()), 100.0 * placement.lift);
    let scale = Scale { allowed: -reach..=reach, full: reach, unit: "cm" };
    let help = "How far the rig is raised to stand on the floor.";
    if form::settled(ui, "Lift", help, scale, &mut centimetres) {
        place(shared, "Set lift", move |_| Placement { lift: centimetres / 100.0, ..placement });
    }
    ui.horizontal(|ui| {
        ui.add_space(widgets::LABEL_WIDTH + ui.spacing().item_spacing.x);
        if ui.button("Guess").on_hover_text("Works out the size and the axes again.").clicked() {
            let roles = shared.document().library.roles.clone();
            place(shared, "Guess placement", move |rig| guess_placement(rig, &roles).placement);
        }
        if ui.button("As declared").on_hover_text("Takes the file's own size and axes.").clicked() {
            place(shared, "Place as declared", |_| Placement::default());
        }
    });
}

/// The row that chooses among a file's characters, if it has several.
fn character(ui: &mut Ui, shared: &mut Shared) {
    let Source { characters, character, .. } = shared.document().library.source.clone();
    if characters.len() < 2 {
        return;
    }
    let options =
        characters.into_iter().map(|name| (Some(name.clone()), name)).chain([(None, "All as one".into())]);
    let mut chosen = character.clone();
    form::pick(
        ui,
        "Character",
        "The file has several. The tuning goes over to the one that you choose.",
        options,
        &mut chosen,
    );
    if chosen != character {
        shared.changes.push_back(Change::refit("Choose the character", move |document| {
            choose_character(document, chosen.clone())
        }));
    }
}

/// A choice of direction, without those along `across`. It gives a new one.
fn axis(ui: &mut Ui, label: &str, help: &str, mut current: Axis, across: Option<Axis>) -> Option<Axis> {
    let axes = Axis::ALL
        .into_iter()
        .filter(|axis| across.is_none_or(|across| across.vector().dot(axis.vector()) == 0.0));
    let options: Vec<_> = axes.map(|axis| (axis, axis.name(), help)).collect();
    form::choice(ui, label, help, &options, &mut current).then_some(current)
}

/// Refits the ragdoll to the placement that `choose` gives for the rig as its file declares it.
fn place(
    shared: &mut Shared,
    label: &'static str,
    choose: impl Fn(&Rig) -> Placement + Send + Sync + 'static,
) {
    shared.changes.push_back(Change::refit(label, move |document| {
        document.project.placement = choose(&document.library.source.rig);
        refit(document)
    }));
}

/// The placement, lifted so that the rest pose's lowest point is on the floor.
fn on_the_floor(rig: &Rig, placement: Placement) -> Placement {
    let bones =
        rest_from_bones(&rig.skeleton.clone().with_placement(placement.apply(rig.skeleton.placement())));
    let skin = rig
        .meshes
        .iter()
        .flat_map(|mesh| mesh.skinned_positions(&bones))
        .map(|point| point.y)
        .reduce(f32::min);
    let lowest = skin.or_else(|| bones.iter().map(|bone| bone.translation.y).reduce(f32::min));
    Placement { lift: placement.lift - lowest.unwrap_or_default(), ..placement }
}
