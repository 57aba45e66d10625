//! The form of an item of equipment.

use crate::editor::widgets::{self, Scale, form};
use crate::editor::{Shared, tools};
use eframe::egui::Ui;
use tonus_core::Transform;
use tonus_core::authoring::{Item, SecondHand};
use tonus_lab::edit::equipment::{self, Listed};
use tonus_lab::edit::fitting::ShapeKind;
use tonus_lab::edit::references::remove_item;
use tonus_lab::model::scenario::MASSES;

const SHAPES: [(ShapeKind, &str, &str); 3] = [
    (ShapeKind::Hull, "Hull", "Wrapped closely around the mesh."),
    (ShapeKind::Box, "Box", "A box along its length."),
    (ShapeKind::Capsule, "Capsule", "A rod along its length."),
];
/// m/s: a shove.
const USUAL_DROP: f32 = 1.5;

pub fn show(ui: &mut Ui, shared: &mut Shared, mesh: &Listed) {
    let name = &mesh.name;
    let Some(before) = shared.project.tuning().equipment.iter().find(|it| it.name == *name).cloned() else {
        return;
    };
    let (mut item, mut kind) = (before.clone(), ShapeKind::of(&before.shape));
    if let Some(file) = &mesh.file {
        widgets::fact(ui, "File", &file.display().to_string(), &crate::editor::files::file_name(file));
        placing(ui, shared, &mut item);
    }
    if form::choice(ui, "Shape", "What it collides as. Show Bodies to see it.", &SHAPES, &mut kind) {
        shared.edit_document("Change equipment", |document| equipment::reshape(document, name, kind));
    }
    let scale =
        Scale { allowed: MASSES, full: 6.0 * shared.project.tuning().ragdoll.size().powi(3), unit: "kg" };
    form::number(ui, "Mass", "A heavy weapon swings late, and drags a limp arm.", scale, &mut item.mass);
    form::switch(
        ui,
        "Death drops",
        "It falls from the character as that dies or goes limp.",
        &mut item.drops_on_death,
    );
    if let Some(strength) =
        form::optional(ui, "A hit drops", "A hard hit knocks it away.", &mut item.drops_at, || USUAL_DROP)
    {
        form::number(
            ui,
            "From",
            "The weakest hit that does: 0.3 is a tap, 1.5 a shove, 4 a charge.",
            form::STRENGTH,
            strength,
        );
    }
    second_hand(ui, shared, &mut item);
    if item != before {
        shared.edit_document("Change equipment", |document| {
            let bone = std::mem::replace(&mut item.bone, before.bone.clone());
            *equipment::item(&mut document.project.tuning, name)? = item;
            if bone == before.bone { Ok(()) } else { equipment::move_to(document, name, &bone) }
        });
    }
    if mesh.file.is_some()
        && widgets::button(ui, true, "Remove", "Takes it out of the project. Its file stays.")
    {
        shared.edit("Remove equipment", |project| remove_item(project, name));
    }
}

fn placing(ui: &mut Ui, shared: &mut Shared, item: &mut Item) {
    let bones = shared.project.binding().skeleton.names().iter().map(|bone| (bone.clone(), bone));
    form::pick(ui, "Bone", "The bone that carries it.", bones, &mut item.bone);
    if let Some(model) = item.model {
        let mut scale = model.scale[0];
        form::number(
            ui,
            "Scale",
            "1 is its file's own size.",
            Scale { allowed: 1e-4..=1000.0, full: 2.0, unit: "×" },
            &mut scale,
        );
        if scale != model.scale[0] {
            equipment::place(item, Transform { scale: [scale; 3], ..model });
        }
    }
    gizmo_button(ui, shared, "Place", "Moves, turns and sizes it in the viewport.");
}

fn gizmo_button(ui: &mut Ui, shared: &mut Shared, label: &str, help: &str) {
    if widgets::field(ui, label, help, |ui| ui.button("With the gizmo")).clicked() {
        shared.choose_tool(tools::gear::TOOL);
    }
}

fn second_hand(ui: &mut Ui, shared: &mut Shared, item: &mut Item) {
    let Some(other) = equipment::other_hand(shared.document(), item)
        .or(item.second_hand.as_ref().map(|it| it.bone.clone()))
    else {
        return;
    };
    let help = "The other hand stays on it wherever the clip has it there, however physics moves the arms.";
    let usual_point = equipment::usual_hold(item);
    let Some(hand) = form::optional(ui, "Two hands", help, &mut item.second_hand, || SecondHand {
        bone: other,
        point: None,
    }) else {
        return;
    };
    let help = "The other hand holds one point in every clip, also in those that were keyed for one hand.";
    if form::optional(ui, "Always holds", help, &mut hand.point, || usual_point).is_some()
        && item.model.is_none()
    {
        gizmo_button(ui, shared, "Its point", "Moves that point in the viewport.");
    }
}
