//! The aim: the trunk's part, the poses and the barrels.

use super::source;
use crate::editor::widgets::{self, Scale, form};
use crate::editor::{Shared, tools};
use eframe::egui::Ui;
use glam::Vec3;
use tonus_core::Hand;
use tonus_core::authoring::{Aim, AimArm, AimPose};
use tonus_lab::edit::layers::{AIMING, set_up_aim};

/// A barrel shorter than this has no direction to speak of.
const SHORTEST_BARREL: f32 = 0.05;

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    ui.separator();
    let before = shared.project.tuning().aim.clone();
    let (mut aim, mut aims) = (before.clone(), before.is_some());
    widgets::heading(ui, "Aim", |_| {});
    let help = "Each hand points at its own target, and the trunk shares the turn.";
    if form::switch(ui, "Hands aim", help, &mut aims) {
        return if aims { set_up(shared) } else { shared.edit("Remove aim", |it| it.tuning.aim = None) };
    }
    aim.iter_mut().for_each(|aim| values(ui, shared, aim));
    if aim != before {
        shared.edit("Edit aim", |project| project.tuning.aim = aim);
    }
}

fn set_up(shared: &mut Shared) {
    let mut document = shared.document().clone();
    match set_up_aim(&mut document) {
        Ok(()) => {
            shared.edit("Set up aim", |project| *project = document.project);
            AIMING.clone_into(&mut shared.chosen.profile);
            shared.choose_tool(tools::aim::TOOL);
        }
        Err(error) => shared.refuse("The aim was not set up", error),
    }
}

fn values(ui: &mut Ui, shared: &mut Shared, aim: &mut Aim) {
    let help = "How much of the way to the targets the trunk turns. The arms do the rest.";
    form::share(ui, "Trunk share", help, &mut aim.trunk_share);
    form::share(ui, "Head share", "How much of the rest of the way the head turns.", &mut aim.head_share);
    widgets::section(ui, "Aim poses", false, |ui| {
        for pose in AimPose::ALL {
            let help = "A pose in which the arms point this way. It gives the elbows, wrists and fingers; the aim is exact with any.";
            let mut chosen = aim.poses.remove(&pose);
            source::edit_or(ui, shared, [pose.label(), help], false, Some("generated"), &mut chosen);
            aim.poses.extend(chosen.map(|source| (pose, source)));
        }
    });
    let height = shared.project.tuning().ragdoll.height;
    widgets::section(ui, "Barrels", false, |ui| {
        aim.arms.iter_mut().for_each(|(hand, arm)| barrel(ui, *hand, arm, height));
    });
}

fn barrel(ui: &mut Ui, hand: Hand, arm: &mut AimArm, height: f32) {
    widgets::fact(ui, &format!("{hand:?} hand"), "The bone that aims.", &arm.bones[2]);
    let mut barrel = arm.barrel;
    ui.push_id(hand, |ui| {
        axes(ui, "Barrel", "The way that the hand shoots, in the rest pose.", (1.0, ""), &mut barrel);
        let help = "Where the shot leaves, from the wrist in the rest pose.";
        axes(ui, "Muzzle", help, (height, "m"), &mut arm.muzzle);
    });
    if Vec3::from(barrel).length() >= SHORTEST_BARREL {
        arm.barrel = barrel;
    }
}

/// A row for each part of a vector, which may be up to `most` either way.
fn axes(ui: &mut Ui, name: &str, help: &str, (most, unit): (f32, &'static str), vector: &mut [f32; 3]) {
    for (axis, part) in ["X", "Y", "Z"].into_iter().zip(vector) {
        let scale = Scale { allowed: -most..=most, full: most, unit };
        form::number(ui, &format!("{name} {axis}"), help, scale, part);
    }
}
