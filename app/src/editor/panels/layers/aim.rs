//! The aim: the trunk's part, the poses and the barrels.

use super::source;
use crate::editor::widgets;
use crate::editor::widgets::form::{self, SHARE, Scale};
use crate::editor::{Shared, tools};
use eframe::egui::Ui;
use glam::Vec3;
use tonus_core::Hand;
use tonus_core::authoring::{Aim, AimArm, AimPose};
use tonus_lab::edit::layers::{AIMING, set_up_aim};

const DIRECTION: Scale = Scale { allowed: -1.0..=1.0, full: 1.0, unit: "" };
/// A barrel shorter than this has no direction to speak of.
const SHORTEST_BARREL: f32 = 0.05;

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    ui.separator();
    let before = shared.project.tuning().aim.clone();
    let mut aims = before.is_some();
    widgets::heading(ui, "Aim", |_| {});
    form::switch(
        ui,
        "Hands aim",
        "Each hand points at its own target, and the trunk shares the turn.",
        &mut aims,
    );
    match before {
        None if aims => set_up(shared),
        None => {}
        Some(_) if !aims => shared.edit("Remove aim", |project| project.tuning.aim = None),
        Some(before) => {
            let mut aim = before.clone();
            values(ui, shared, &mut aim);
            if aim != before {
                shared.edit("Edit aim", |project| project.tuning.aim = Some(aim));
            }
        }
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
    form::number(ui, "Trunk share", help, SHARE, &mut aim.trunk_share);
    form::number(
        ui,
        "Head share",
        "How much of the rest of the way the head turns.",
        SHARE,
        &mut aim.head_share,
    );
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
        for (axis, part) in ["X", "Y", "Z"].into_iter().zip(&mut barrel) {
            form::number(
                ui,
                &format!("Barrel {axis}"),
                "The way that the hand shoots, in the rest pose.",
                DIRECTION,
                part,
            );
        }
        for (axis, part) in ["X", "Y", "Z"].into_iter().zip(&mut arm.muzzle) {
            let scale = Scale { allowed: -height..=height, full: height, unit: "m" };
            form::number(
                ui,
                &format!("Muzzle {axis}"),
                "Where the shot leaves, from the wrist in the rest pose.",
                scale,
                part,
            );
        }
    });
    if Vec3::from(barrel).length() >= SHORTEST_BARREL {
        arm.barrel = barrel;
    }
}
