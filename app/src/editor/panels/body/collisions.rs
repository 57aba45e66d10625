//! Which of the character's other bodies the leading body collides with.

use crate::editor::{Shared, widgets};
use eframe::egui::Ui;
use tonus_lab::edit::bodies;
use tonus_lab::edit::fitting::touching_pairs;

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    let Some(body) = shared.selection.leading_body(shared.project.binding()) else { return };
    let (ragdoll, bone) = (shared.project.tuning().ragdoll.clone(), shared.project.bone_of(body).to_owned());
    widgets::note(
        ui,
        format!("{bone} passes through those that are not ticked, and those that it is joined to."),
    );
    let touching = touching_pairs(&ragdoll);
    let filter = widgets::Filter::over(ui, "bodies", ragdoll.bodies.len());
    for other in ragdoll.bodies.iter().map(|other| &other.bone).filter(|other| filter.admits(&[other])) {
        let Some(mut collides) = bodies::collides(&ragdoll, [&bone, other]) else { continue };
        ui.horizontal(|ui| {
            let tick = ui.checkbox(&mut collides, other);
            widgets::name(&tick, &format!("Collides with {other}"));
            if touching.iter().any(|pair| pair.contains(&bone) && pair.contains(other)) {
                let help = "They touch in the rest pose, so colliding would push them off their keyframes.";
                widgets::note(ui, "overlaps").on_hover_text(help);
            }
            if tick.changed() {
                let across =
                    [&bone, other].map(|bone| bodies::opposite(&ragdoll, bone).unwrap_or(bone.clone()));
                let mirror = shared.mirror;
                shared.edit_ragdoll("Set collision", |ragdoll, _| {
                    bodies::set_collides(ragdoll, [&bone, other], collides);
                    if mirror {
                        bodies::set_collides(ragdoll, [&across[0], &across[1]], collides);
                    }
                    Ok(())
                });
            }
        });
    }
}
