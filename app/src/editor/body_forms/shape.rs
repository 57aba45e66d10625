//! The selected bodies' shapes and masses, and adding and removing bodies.

use crate::editor::Shared;
use crate::editor::shared::Change;
use crate::editor::widgets::{self, Report, Scale, ValueBar, form};
use eframe::egui::{Button, Ui};
use glam::Vec3;
use tonus_lab::edit::bodies;
use tonus_lab::edit::fitting::ShapeKind;
use tonus_lab::model::block::{Block, Nudge};

const KINDS: [(ShapeKind, &str, &str); 4] = [
    (ShapeKind::Capsule, "Capsule", "A rod with round ends: smooth and cheap, for limbs."),
    (ShapeKind::Sphere, "Sphere", "A ball."),
    (ShapeKind::Box, "Box", "It lies flat and does not roll, for feet and trunks."),
    (ShapeKind::Hull, "Hull", "A convex wrapping of the skin: the closest fit, and the dearest."),
];

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    let ragdoll = &shared.project.tuning().ragdoll;
    if let Some(bone) = shared.selection.only().filter(|bone| ragdoll.find(bone).is_none()).map(str::to_owned)
    {
        return offer_body(ui, shared, &bone);
    }
    let Some(leading) = shared.selection.leading_body(shared.project.binding()) else { return };
    let bones = shared.selected_bodies();
    let selected = || ragdoll.bodies.iter().filter(|body| bones.contains(&body.bone));
    let kind = ShapeKind::of(&ragdoll.bodies[leading].shape);
    let common = selected().all(|body| ShapeKind::of(&body.shape) == kind).then_some(kind);
    let masses = selected()
        .fold([f32::MAX, 0.0_f32], |[least, most], body| [least.min(body.mass), most.max(body.mass)]);
    let (total, size) = (ragdoll.bodies.iter().map(|body| body.mass).sum::<f32>(), ragdoll.size());

    if let (_, Some(kind)) = widgets::segmented(ui, ui.available_width(), common, &KINDS) {
        shared.edit_bodies("Change shape", &bones, |ragdoll, library| {
            bodies::refit(ragdoll, library, &bones, Some(kind))
        });
    }
    if bones.len() == 1 {
        measures(ui, shared, leading, &bones);
    }
    let help = format!(
        "How much each selected body weighs. The whole character is {}.",
        widgets::quantity(total, "kg")
    );
    widgets::field(ui, "Mass", &help, |ui| {
        let bar = ValueBar::new(0.0, 0.01 * size.powi(3)..=1e4 * size.powi(3), "kg");
        let (response, mass) =
            ValueBar { values: masses, full: 20.0 * size.powi(3), ..bar }.show(ui, ui.available_width());
        if let Some(mass) = mass {
            shared.edit_bodies("Set mass", &bones, |ragdoll, _| {
                bones.iter().try_for_each(|bone| bodies::on(ragdoll, bone).map(|body| body.mass = mass))
            });
        }
        response
    });
    buttons(ui, shared, bones);
}

fn offer_body(ui: &mut Ui, shared: &mut Shared, bone: &str) {
    let binding = shared.project.binding();
    let carrier = binding.skeleton.find(bone).and_then(|bone| binding.body_of(bone));
    let Some(carrier) = carrier.map(|body| shared.project.bone_of(body)) else {
        widgets::note(
            ui,
            "This bone is outside the ragdoll, so a body on it would have nothing to hang from.",
        );
        return;
    };
    widgets::note(ui, format!("This bone has no body. It rides on {carrier}."));
    if ui.button("Add body").on_hover_text("Gives the bone a capsule around its skin, and a joint.").clicked()
    {
        shared.edit_ragdoll("Add body", |ragdoll, library| bodies::add(ragdoll, library, bone));
    }
}

fn measures(ui: &mut Ui, shared: &mut Shared, body: usize, bones: &[String]) {
    let ragdoll = &shared.project.tuning().ragdoll;
    let (shape, full) = (&ragdoll.bodies[body].shape, 40.0 * ragdoll.height);
    let measures: &[(&str, usize)] = match ShapeKind::of(shape) {
        ShapeKind::Sphere => &[("Width", 0)],
        ShapeKind::Capsule => &[("Width", 0), ("Length", 1)],
        ShapeKind::Box | ShapeKind::Hull => &[("Width", 0), ("Length", 1), ("Depth", 2)],
    };
    let centimetres = Block::around(shape).half * 200.0;
    for &(label, axis) in measures {
        let (mut value, scale) = (centimetres[axis], Scale { allowed: 0.1..=100.0 * full, full, unit: "cm" });
        form::number(
            ui,
            label,
            "The shape's size from side to side, along one of its own axes.",
            scale,
            &mut value,
        );
        if value != centimetres[axis] {
            let nudge = Nudge::Grow(Vec3::AXES[axis] * (value - centimetres[axis]) / 200.0);
            shared.edit_bodies("Size shape", bones, |ragdoll, _| {
                bodies::nudge_shape(ragdoll, &bones[0], nudge)
            });
        }
    }
}

fn buttons(ui: &mut Ui, shared: &mut Shared, bones: Vec<String>) {
    let ragdoll = &shared.project.tuning().ragdoll;
    let opposites: Vec<String> = bones.iter().filter_map(|bone| bodies::opposite(ragdoll, bone)).collect();
    let has_root = bones.iter().any(|bone| ragdoll.find(bone) == Some(0));
    let mut both_sides = bones.clone();
    both_sides.extend(opposites.iter().filter(|bone| shared.mirror && !bones.contains(bone)).cloned());
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = 6.0;
        if ui.button("Refit").on_hover_text("Fits the shape to the skin again.").clicked() {
            shared.edit_bodies("Refit shape", &bones, |ragdoll, library| {
                bodies::refit(ragdoll, library, &bones, None)
            });
        }
        if ui.button("Reset").on_hover_text("Goes back to the automatic shape, mass and limit.").clicked() {
            let bones = both_sides.clone();
            shared.changes.push_back(Change::new("Reset body", move |document| {
                bodies::edit(document, |ragdoll, library| bodies::restore(ragdoll, library, &bones))?;
                Ok(Report::default())
            }));
        }
        let help = "Gives the opposite body this one's shape, mass and limit, mirrored.";
        if widgets::button(ui, !opposites.is_empty(), "To other side", help) {
            shared.edit_ragdoll("Mirror body", |ragdoll, _| {
                bones.iter().try_for_each(|bone| bodies::mirror(ragdoll, bone, None))
            });
        }
        let remove = ui.add_enabled(!has_root, Button::new("Remove"));
        let remove =
            remove.on_disabled_hover_text("Every other body hangs from the root body, so it must stay.");
        if remove.on_hover_text("Takes the body away. Its bone then rides on the body above.").clicked() {
            shared.edit_ragdoll("Remove body", |ragdoll, library| {
                both_sides.iter().try_for_each(|bone| bodies::remove(ragdoll, library, bone))
            });
        }
    });
}
