//! The mannequin's skin: light shells over a dark body that shows, and bends, at the joints.

use super::bones::{ANKLE, ELBOW, HIP, KNEE, KNUCKLES, SHOULDER, THUMB, WRIST};
use crate::sculpt::Finish::{Accent, Joint, Shell, Visor};
use crate::sculpt::{Loft, Panel, Sculpture, Skinning, ring};
use glam::Vec3;

pub(super) fn sculpt(skin: &mut Sculpture) {
    head(skin);
    trunk(skin);
    arms(skin);
    hands(skin);
    legs(skin);
    feet(skin);
}

fn head(skin: &mut Sculpture) {
    let skull = Loft::upright(
        [0.017, 0.085],
        &[
            ring([0.0, 1.597, 0.03], 0.052, 0.061).taper(0.16).square(2.2).rim([-0.02, 0.0, 0.012, 0.0]),
            ring([0.0, 1.628, 0.016], 0.068, 0.085).taper(0.12).square(2.3).rim([-0.012, 0.0, 0.006, 0.0]),
            ring([0.0, 1.67, 0.006], 0.077, 0.099).taper(0.08).square(2.3),
            ring([0.0, 1.715, 0.002], 0.08, 0.101).taper(0.06).square(2.2),
        ],
    );
    let head = Skinning::rigid("head");
    skin.add(Shell, &head, &skull.grid(28, 7, 6));
    let visor =
        Panel { sweep: 0.006, flare: 0.16, squareness: 3.2, ..Panel::new([0.0, 1.688], [68.0, 0.033]) };
    skin.add(Visor, &head, &skull.panel(&visor, 36, 5));
    let gaze =
        Panel { sweep: 0.003, height: 0.0048, squareness: 4.0, ..Panel::new([0.0, 1.692], [40.0, 0.003]) };
    skin.add(Accent, &head, &skull.panel(&gaze, 20, 2));
    let ear = Panel { squareness: 2.0, ..Panel::new([101.0, 1.678], [12.0, 0.021]) };
    skin.pair(Joint, &head, &skull.panel(&ear, 14, 1));

    let neck = Loft::upright(
        [0.01; 2],
        &[
            ring([0.0, 1.465, -0.02], 0.095, 0.062),
            ring([0.0, 1.52, -0.018], 0.064, 0.057),
            ring([0.0, 1.57, -0.008], 0.049, 0.052),
            ring([0.0, 1.64, 0.0], 0.05, 0.058),
        ],
    );
    let bending = Skinning::along(Vec3::Y, "upperChest").then("neck", 1.48, 1.55).then("head", 1.56, 1.63);
    skin.add(Joint, &bending, &neck.grid(16, 7, 1));
}

fn trunk(skin: &mut Sculpture) {
    let spine = Skinning::along(Vec3::Y, "hips").then("spine", 1.02, 1.12).then("chest", 1.11, 1.22).then(
        "upperChest",
        1.22,
        1.38,
    );
    let ribcage = Loft::upright(
        [0.012, 0.008],
        &[
            ring([0.0, 1.175, 0.004], 0.128, 0.102)
                .back(0.094)
                .square(2.4)
                .rim([0.06, -0.012, -0.012, -0.012]),
            ring([0.0, 1.26, 0.004], 0.15, 0.115).back(0.109).square(2.5).rim([0.025, 0.0, 0.0, 0.0]),
            ring([0.0, 1.34, 0.0], 0.165, 0.122).back(0.116).square(2.7),
            ring([0.0, 1.41, -0.008], 0.168, 0.112).back(0.109).square(2.6),
            ring([0.0, 1.47, -0.016], 0.158, 0.086).back(0.088).square(2.3),
            ring([0.0, 1.515, -0.02], 0.076, 0.058).back(0.058).rim([-0.024, 0.006, 0.004, 0.006]),
        ],
    );
    let breast =
        Panel { squareness: 4.0, height: 0.009, sweep: 0.006, ..Panel::new([33.0, 1.385], [33.0, 0.07]) };
    let shoulder_blade = Panel { height: 0.007, ..Panel::new([146.0, 1.37], [26.0, 0.085]) };
    let ribcage = ribcage.swelling(breast).swelling(shoulder_blade);
    skin.add(Shell, &spine, &ribcage.grid(44, 19, 2));
    let sternum = Panel { squareness: 3.5, flare: 0.3, ..Panel::new([0.0, 1.385], [4.4, 0.052]) };
    skin.add(Joint, &spine, &ribcage.panel(&sternum, 20, 3));
    skin.add(Accent, &spine, &ribcage.panel(&Panel { half: [1.9, 0.036], height: 0.005, ..sternum }, 16, 2));
    let backbone = Panel { flare: 0.25, squareness: 4.0, ..Panel::new([180.0, 1.33], [5.5, 0.125]) };
    skin.add(Joint, &spine, &ribcage.panel(&backbone, 16, 4));
    let lamp = Panel { height: 0.0055, ..Panel::new([180.0, 1.39], [2.0, 0.03]) };
    skin.add(Accent, &spine, &ribcage.panel(&lamp, 12, 1));

    let waist = Loft::upright(
        [0.01; 2],
        &[
            ring([0.0, 0.97, -0.002], 0.128, 0.088).square(2.3),
            ring([0.0, 1.05, 0.002], 0.128, 0.088).square(2.3),
            ring([0.0, 1.12, 0.006], 0.118, 0.086).square(2.3),
            ring([0.0, 1.2, 0.006], 0.124, 0.092).square(2.4),
            ring([0.0, 1.29, 0.006], 0.134, 0.102).square(2.4),
        ],
    );
    skin.add(Joint, &spine, &waist.grid(24, 8, 1));
    for (height, width) in [(1.066, 36.0), (1.122, 40.0), (1.178, 37.0)] {
        let plate = Panel {
            squareness: 4.5,
            sweep: 0.004,
            height: 0.006,
            ..Panel::new([0.0, height], [width, 0.0245])
        };
        skin.add(Shell, &spine, &waist.panel(&plate, 24, 3));
    }

    let pelvis = Loft::upright(
        [0.014, 0.008],
        &[
            ring([0.0, 0.865, -0.008], 0.04, 0.058).back(0.068),
            ring([0.0, 0.9, -0.008], 0.1, 0.087).back(0.103).square(2.2).rim([0.0, 0.03, 0.0, 0.03]),
            ring([0.0, 0.95, -0.006], 0.162, 0.1).back(0.114).square(2.4).rim([0.0, 0.028, 0.0, 0.028]),
            ring([0.0, 1.035, 0.0], 0.139, 0.096).back(0.098).square(2.35).rim([-0.008, 0.028, 0.022, 0.028]),
        ],
    );
    skin.add(Shell, &Skinning::rigid("hips"), &pelvis.grid(28, 9, 2));
}

fn arms(skin: &mut Sculpture) {
    let y = SHOULDER[1];
    let socket = Loft::outward([0.03; 2], &[ring([0.165, y - 0.002, -0.015], 0.06, 0.066)]);
    skin.pair(Joint, &Skinning::rigid("leftShoulder"), &socket.grid(16, 0, 3));
    let upper_arm = Loft::outward(
        [0.056, 0.012],
        &[
            ring([0.2, y + 0.007, -0.015], 0.057, 0.061),
            ring([0.245, y + 0.009, -0.015], 0.058, 0.062),
            ring([0.315, y + 0.001, -0.017], 0.046, 0.053),
            ring([0.375, y, -0.017], 0.045, 0.054),
            ring([0.458, y, -0.024], 0.038, 0.04).rim([-0.018, 0.0, 0.008, 0.0]),
        ],
    );
    skin.pair(Shell, &Skinning::rigid("leftUpperArm"), &upper_arm.grid(16, 8, 4));
    let lower = Skinning::rigid("leftLowerArm");
    skin.pair(Joint, &lower, &Loft::ball(ELBOW, 0.039).grid(12, 0, 3));
    let forearm = Loft::outward(
        [0.012, 0.006],
        &[
            ring([0.51, y, -0.025], 0.038, 0.04).rim([0.018, 0.0, -0.01, 0.0]),
            ring([0.565, y + 0.002, -0.022], 0.042, 0.046),
            ring([0.65, y, -0.018], 0.031, 0.037),
            ring([0.724, y, -0.015], 0.023, 0.03),
        ],
    );
    skin.pair(Shell, &lower, &forearm.grid(16, 7, 2));
    let stripe = Panel { height: 0.0015, ..Panel::new([270.0, 0.675], [7.0, 0.024]) };
    skin.pair(Accent, &lower, &forearm.panel(&stripe, 10, 1));
}

fn hands(skin: &mut Sculpture) {
    let [_, y, z] = WRIST;
    let wrist = Skinning::along(Vec3::X, "leftLowerArm").then("leftHand", 0.72, 0.765);
    skin.pair(Joint, &wrist, &Loft::outward([0.034; 2], &[ring(WRIST, 0.021, 0.027)]).grid(12, 0, 3));
    let palm = Loft::outward(
        [0.008, 0.009],
        &[
            ring([0.762, y - 0.001, z], 0.019, 0.03).square(2.4),
            ring([0.795, y - 0.002, z], 0.019, 0.042).square(2.8),
            ring([0.835, y, z], 0.014, 0.044).square(3.4),
        ],
    );
    skin.pair(Shell, &Skinning::rigid("leftHand"), &palm.grid(16, 3, 2));

    let finger = |bones: [&'static str; 3]| {
        let bends = bones.into_iter().zip(KNUCKLES);
        bends.fold(Skinning::along(Vec3::X, "leftHand"), |skinning, (bone, x)| {
            skinning.then(bone, x - 0.011, x + 0.011)
        })
    };
    let index = finger(["leftIndexProximal", "leftIndexIntermediate", "leftIndexDistal"]);
    let others = finger(["leftMiddleProximal", "leftMiddleIntermediate", "leftMiddleDistal"]);
    for (bones, across, tip) in
        [(&index, 0.031, 0.92), (&others, 0.0105, 0.928), (&others, -0.0105, 0.921), (&others, -0.031, 0.904)]
    {
        let rod = Loft::rod(([0.831, y, z + across], 0.0115), ([tip, y, z + across * 1.02], 0.0088));
        skin.pair(Shell, bones, &rod.grid(7, 7, 2));
    }
    let [base, middle] = THUMB.map(Vec3::from);
    let along = (middle - base).normalize();
    let bend = middle.dot(along);
    let thumb =
        Skinning::along(along, "leftThumbProximal").then("leftThumbDistal", bend - 0.012, bend + 0.012);
    let rod = Loft::rod((THUMB[0], 0.017), ((middle + along * 0.03).into(), 0.0098));
    skin.pair(Shell, &thumb, &rod.grid(8, 6, 2));
}

fn legs(skin: &mut Sculpture) {
    let x = HIP[0];
    let hip = Skinning::along(Vec3::Y, "leftUpperLeg").then("hips", 0.9, 1.02);
    let socket = Loft::upright([0.09; 2], &[ring([x - 0.006, 0.93, -0.003], 0.074, 0.084)]);
    skin.pair(Joint, &hip, &socket.grid(16, 0, 4));
    let thigh = Loft::upright(
        [0.014, 0.012],
        &[
            ring([x, 0.542, 0.012], 0.052, 0.055).rim([0.014, -0.004, 0.026, -0.004]),
            ring([x, 0.62, 0.014], 0.062, 0.068),
            ring([x + 0.004, 0.73, 0.013], 0.077, 0.086),
            ring([x + 0.004, 0.81, 0.006], 0.083, 0.093).rim([0.0, 0.02, 0.0, -0.005]),
            ring([x + 0.002, 0.893, 0.0], 0.08, 0.089).rim([-0.002, 0.052, -0.012, -0.04]),
        ],
    );
    skin.pair(Shell, &Skinning::rigid("leftUpperLeg"), &thigh.grid(20, 9, 2));
    skin.pair(Joint, &Skinning::rigid("leftLowerLeg"), &Loft::ball(KNEE, 0.052).grid(14, 0, 4));
    let cap = [ring([x, 0.485, 0.048], 0.031, 0.02), ring([x, 0.52, 0.05], 0.035, 0.02)];
    skin.pair(Shell, &Skinning::rigid("leftLowerLeg"), &Loft::upright([0.03, 0.024], &cap).grid(12, 1, 3));
    let shin = Loft::upright(
        [0.008, 0.012],
        &[
            ring([x, 0.125, 0.0], 0.032, 0.036).rim([0.004, -0.006, 0.004, -0.006]),
            ring([x, 0.2, 0.0], 0.035, 0.037).back(0.042).taper(0.1),
            ring([x + 0.001, 0.3, 0.002], 0.05, 0.044).back(0.064).taper(0.16),
            ring([x + 0.002, 0.38, 0.004], 0.058, 0.05).back(0.076).taper(0.16),
            ring([x, 0.476, 0.009], 0.05, 0.053).back(0.056).rim([-0.01, 0.002, -0.026, 0.002]),
        ],
    );
    skin.pair(Shell, &Skinning::rigid("leftLowerLeg"), &shin.grid(18, 10, 2));
}

fn feet(skin: &mut Sculpture) {
    let x = ANKLE[0];
    let ankle = Skinning::along(Vec3::Y, "leftFoot").then("leftLowerLeg", 0.07, 0.13);
    let socket = Loft::upright([0.05; 2], &[ring([x, 0.092, 0.0], 0.032, 0.037)]);
    skin.pair(Joint, &ankle, &socket.grid(12, 0, 3));
    let foot = Skinning::along(Vec3::Z, "leftFoot").then("leftToes", 0.115, 0.15);
    // Each row is a place along the foot, its half width and the height of the shoe there.
    let last = [
        (-0.035, 0.036, 0.082),
        (0.025, 0.039, 0.094),
        (0.075, 0.044, 0.074),
        (0.125, 0.049, 0.052),
        (0.165, 0.045, 0.044),
    ];
    let shoe = last.map(|(z, width, top)| ring([x, 0.02, z], width, top - 0.02).back(0.008).square(2.4));
    skin.pair(Shell, &foot, &Loft::forward([0.03, 0.043], &shoe).grid(14, 8, 4));
    let sole = last.map(|(z, width, _)| ring([x, 0.011, z], width + 0.002, 0.011).square(4.5));
    skin.pair(Joint, &foot, &Loft::forward([0.032, 0.046], &sole).grid(12, 8, 3));
}
