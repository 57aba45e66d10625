//! The droid's skin: a pebble of a head on an egg of a body, with clawed feet.

use super::{ANKLE, ANTENNA, HIP, KNEE};
use crate::sculpt::Finish::{Accent, Joint, Shell, Visor};
use crate::sculpt::{Loft, Panel, Sculpture, Skinning, ring};
use glam::Vec3;

pub(super) fn sculpt(skin: &mut Sculpture) {
    head(skin);
    trunk(skin);
    legs(skin);
}

fn head(skin: &mut Sculpture) {
    let head = Skinning::rigid("head");
    let sections = [(0.287, 0.084, 0.068), (0.305, 0.086, 0.07), (0.322, 0.084, 0.068)];
    let skull = Loft::upright(
        [0.03, 0.042],
        &sections.map(|(y, width, depth)| ring([0.0, y, 0.008], width, depth).square(2.6)),
    );
    skin.add(Shell, &head, &skull.grid(32, 3, 6));
    let face = Panel { squareness: 3.4, height: 0.002, ..Panel::new([0.0, 0.306], [52.0, 0.03]) };
    skin.add(Visor, &head, &skull.panel(&face, 36, 6));
    let eye = Panel { squareness: 2.3, height: 0.0035, ..Panel::new([21.0, 0.306], [7.0, 0.015]) };
    skin.pair(Accent, &head, &skull.panel(&eye, 18, 2));
    let ear = Loft::outward(
        [0.002, 0.005],
        &[ring([0.08, 0.305, 0.004], 0.023, 0.023), ring([0.09, 0.305, 0.004], 0.021, 0.021)],
    );
    skin.pair(Joint, &head, &ear.grid(18, 1, 2));

    let [root, middle, tip] = ANTENNA;
    let stalk =
        Skinning::along(Vec3::Y, "leftAntenna1").then("leftAntenna2", middle[1] - 0.025, middle[1] + 0.025);
    skin.pair(Joint, &head, &Loft::ball(root, 0.011).grid(10, 0, 3));
    skin.pair(Joint, &stalk, &Loft::rod((root, 0.0036), (tip, 0.0024)).grid(6, 8, 1));
    skin.pair(Accent, &stalk, &Loft::ball(tip, 0.009).grid(10, 0, 3));
}

fn trunk(skin: &mut Sculpture) {
    let neck = Skinning::along(Vec3::Y, "spine").then("neck", 0.222, 0.245).then("head", 0.25, 0.275);
    skin.add(Joint, &neck, &Loft::rod(([0.0, 0.222, 0.0], 0.018), ([0.0, 0.275, 0.0], 0.014)).grid(12, 6, 1));
    let spine = Skinning::rigid("spine");
    let body = Loft::upright(
        [0.006, 0.036],
        &[ring([0.0, 0.172, 0.002], 0.051, 0.048), ring([0.0, 0.2, 0.002], 0.05, 0.046)],
    );
    skin.add(Shell, &spine, &body.grid(24, 2, 5));
    let lamp = Panel { height: 0.0015, ..Panel::new([0.0, 0.195], [16.0, 0.004]) };
    skin.add(Accent, &spine, &body.panel(&lamp, 14, 2));
    let battery = Panel { squareness: 4.0, height: 0.008, ..Panel::new([180.0, 0.196], [32.0, 0.018]) };
    skin.add(Joint, &spine, &body.panel(&battery, 20, 3));
    let belly = Loft::upright([0.04, 0.02], &[ring([0.0, 0.163, 0.002], 0.046, 0.043)]);
    skin.add(Joint, &Skinning::along(Vec3::Y, "hips").then("spine", 0.155, 0.185), &belly.grid(20, 0, 5));
}

fn legs(skin: &mut Sculpture) {
    let x = HIP[0];
    let (upper, lower) = (Skinning::rigid("leftUpperLeg"), Skinning::rigid("leftLowerLeg"));
    let thigh = [ring([x, 0.1, 0.016], 0.012, 0.015), ring([x + 0.002, 0.148, 0.001], 0.016, 0.024)];
    skin.pair(Shell, &upper, &Loft::upright([0.006, 0.023], &thigh).grid(14, 2, 4));
    let axle = Loft::rod(([0.03, HIP[1], 0.0], 0.012), ([x + 0.009, HIP[1], 0.0], 0.012));
    skin.pair(Joint, &upper, &axle.grid(12, 1, 3));
    skin.pair(Joint, &lower, &Loft::ball(KNEE, 0.0145).grid(12, 0, 3));
    let shin = [ring([x, 0.038, 0.004], 0.015, 0.017), ring([x, 0.075, 0.016], 0.012, 0.013)];
    skin.pair(Shell, &lower, &Loft::upright([0.005; 2], &shin).grid(14, 2, 2));

    let foot = Skinning::rigid("leftFoot");
    skin.pair(Joint, &foot, &Loft::ball(ANKLE, 0.013).grid(10, 0, 3));
    let instep = [
        ring([x, 0.008, -0.002], 0.017, 0.014).back(0.008),
        ring([x, 0.008, 0.016], 0.021, 0.015).back(0.008),
    ];
    skin.pair(Shell, &foot, &Loft::forward([0.016; 2], &instep).grid(14, 1, 3));
    // Each claw arches over and comes down on its point, as if clenched on what it stands on.
    let claw = |skin: &mut Sculpture, skinning: &Skinning, spread: f32, [root, knuckle, point]: [f32; 3]| {
        let joints = [(0.5, 0.011, root, 0.007), (1.0, 0.016, knuckle, 0.007), (1.25, 0.004, point, 0.004)];
        let [root, knuckle, point] = joints.map(|(share, y, z, radius)| ([x + spread * share, y, z], radius));
        skin.pair(Joint, skinning, &Loft::rod(root, knuckle).grid(8, 1, 2));
        skin.pair(Joint, skinning, &Loft::rod(knuckle, point).grid(8, 1, 2));
    };
    for spread in [-0.016, 0.0, 0.016] {
        claw(skin, &Skinning::rigid("leftToes"), spread, [0.022, 0.041, 0.054]);
    }
    claw(skin, &foot, 0.0, [-0.008, -0.026, -0.038]);
}
