//! The quadruped's skin.

use super::bones::{FRONT, HIND, LEGS, TAIL};
use crate::sculpt::Finish::{Accent, Joint, Shell, Visor};
use crate::sculpt::{Loft, Panel, Sculpture, Skinning, ring};
use glam::{Vec3, vec3};

pub(super) fn sculpt(skin: &mut Sculpture) {
    head(skin);
    trunk(skin);
    tail(skin);
    legs(skin);
}

fn head(skin: &mut Sculpture) {
    let head = Skinning::rigid("head");
    let skull = Loft::forward(
        [0.058, 0.012],
        &[
            ring([0.0, 0.568, 0.325], 0.072, 0.066).back(0.058).taper(0.12),
            ring([0.0, 0.565, 0.365], 0.066, 0.061).back(0.053).taper(0.16),
            ring([0.0, 0.55, 0.41], 0.038, 0.038).back(0.036).taper(0.14),
            ring([0.0, 0.542, 0.445], 0.026, 0.027).back(0.026).square(2.3),
            ring([0.0, 0.538, 0.49], 0.017, 0.018).back(0.015).square(2.3),
        ],
    );
    skin.add(Shell, &head, &skull.grid(28, 14, 5));
    let visor = Panel { sweep: -0.036, squareness: 3.0, ..Panel::new([0.0, 0.398], [78.0, 0.017]) };
    skin.add(Visor, &head, &skull.panel(&visor, 36, 6));
    let eye = Panel { height: 0.0045, ..Panel::new([38.0, 0.389], [9.0, 0.008]) };
    skin.pair(Accent, &head, &skull.panel(&eye, 14, 2));
    let nose = Loft::outward([0.015; 2], &[ring([0.0, 0.545, 0.495], 0.011, 0.012)]);
    skin.add(Visor, &head, &nose.grid(10, 0, 4));

    let ear = Loft::upright(
        [0.01, 0.008],
        &[
            ring([0.04, 0.598, 0.317], 0.027, 0.012).back(0.02),
            ring([0.05, 0.636, 0.316], 0.031, 0.008).back(0.018),
            ring([0.061, 0.678, 0.313], 0.02, 0.006).back(0.011),
            ring([0.07, 0.714, 0.313], 0.005, 0.003),
        ],
    );
    let bending = Skinning::along(Vec3::Y, "head").then("leftEar1", 0.6, 0.63).then("leftEar2", 0.65, 0.685);
    skin.pair(Shell, &bending, &ear.grid(14, 8, 2));
    let hollow = Panel { height: 0.0015, ..Panel::new([0.0, 0.662], [40.0, 0.037]) };
    skin.pair(Joint, &bending, &ear.panel(&hollow, 16, 3));

    let along = vec3(0.0, 0.77, 0.638);
    let neck = Loft::new(
        along,
        Vec3::X.cross(along),
        [0.02; 2],
        &[
            ring([0.0, 0.41, 0.195], 0.066, 0.082),
            ring([0.0, 0.49, 0.262], 0.053, 0.06),
            ring([0.0, 0.565, 0.32], 0.046, 0.048),
        ],
    );
    let bending = Skinning::along(along, "chest").then("neck", 0.46, 0.54).then("head", 0.57, 0.64);
    skin.add(Joint, &bending, &neck.grid(20, 8, 2));
    let bib = Panel { flare: 0.25, height: 0.005, ..Panel::new([0.0, 0.545], [58.0, 0.05]) };
    skin.add(Shell, &bending, &neck.panel(&bib, 24, 4));
}

fn trunk(skin: &mut Sculpture) {
    let spine = Skinning::along(Vec3::Z, "hips").then("spine", -0.14, -0.03).then("chest", -0.02, 0.1);
    let ribcage = Loft::forward(
        [0.01, 0.075],
        &[
            ring([0.0, 0.41, -0.01], 0.068, 0.071).back(0.078).rim([-0.035, 0.012, 0.012, 0.012]),
            ring([0.0, 0.4, 0.07], 0.08, 0.086).back(0.106).taper(-0.1),
            ring([0.0, 0.398, 0.15], 0.079, 0.098).back(0.116).taper(-0.1),
            ring([0.0, 0.402, 0.21], 0.073, 0.09).back(0.104).taper(-0.1),
        ],
    );
    skin.add(Shell, &spine, &ribcage.grid(28, 9, 5));
    let backbone = Panel { squareness: 4.0, ..Panel::new([0.0, 0.08], [8.0, 0.07]) };
    skin.add(Joint, &spine, &ribcage.panel(&backbone, 16, 3));
    let lamp = Panel { height: 0.0048, ..Panel::new([0.0, 0.1], [3.0, 0.028]) };
    skin.add(Accent, &spine, &ribcage.panel(&lamp, 12, 2));
    let waist = [
        ring([0.0, 0.425, -0.19], 0.056, 0.055),
        ring([0.0, 0.422, -0.1], 0.052, 0.051),
        ring([0.0, 0.408, 0.02], 0.064, 0.07),
    ];
    skin.add(Joint, &spine, &Loft::forward([0.01; 2], &waist).grid(20, 8, 1));
    let rump = Loft::forward(
        [0.06, 0.008],
        &[
            ring([0.0, 0.418, -0.24], 0.062, 0.062),
            ring([0.0, 0.42, -0.19], 0.066, 0.066),
            ring([0.0, 0.424, -0.135], 0.06, 0.06).rim([0.03, -0.005, -0.012, -0.005]),
        ],
    );
    skin.add(Shell, &spine, &rump.grid(24, 5, 4));
}

fn tail(skin: &mut Sculpture) {
    let bending =
        TAIL.iter().fold(Skinning::along(Vec3::NEG_Z, "hips"), |skinning, &(bone, _, [_, _, z])| {
            skinning.then(bone, -z - 0.032, -z + 0.032)
        });
    let section = |bone: usize, radius: f32| ring(TAIL[bone].2, radius, radius * 1.08);
    let backward = |domes, sections: &[_]| Loft::new(Vec3::NEG_Z, Vec3::Y, domes, sections);
    skin.add(Joint, &bending, &backward([0.01; 2], &[section(0, 0.024), section(1, 0.022)]).grid(12, 4, 1));
    let brush =
        [ring([0.0, 0.429, -0.322], 0.025, 0.029), section(2, 0.043), section(3, 0.055), section(4, 0.056)];
    skin.add(Shell, &bending, &backward([0.012, 0.004], &brush).grid(18, 14, 2));
    let band = [ring([0.0, 0.317, -0.54], 0.053, 0.057), ring([0.0, 0.317, -0.553], 0.053, 0.057)];
    skin.add(Accent, &bending, &backward([0.002; 2], &band).grid(18, 1, 1));
    let tip = [
        ring([0.0, 0.317, -0.555], 0.054, 0.058),
        section(5, 0.042),
        ring([0.0, 0.335, -0.66], 0.022, 0.023),
        ring([0.0, 0.352, -0.69], 0.006, 0.006),
    ];
    skin.add(Joint, &bending, &backward([0.004, 0.006], &tip).grid(18, 9, 2));
}

fn legs(skin: &mut Sculpture) {
    let (front, hind) = (FRONT[0][0], HIND[0][0]);
    let shoulder = [
        ring([front, 0.275, 0.141], 0.022, 0.027),
        ring([front + 0.003, 0.34, 0.166], 0.029, 0.044),
        ring([front, 0.41, 0.19], 0.031, 0.052),
    ];
    let forearm = [
        ring([front, 0.11, 0.167], 0.015, 0.016),
        ring([front, 0.17, 0.155], 0.017, 0.02),
        ring([front, 0.24, 0.139], 0.021, 0.026),
    ];
    let haunch = [
        ring([hind, 0.28, -0.158], 0.023, 0.03),
        ring([hind + 0.004, 0.34, -0.188], 0.034, 0.059),
        ring([hind, 0.405, -0.21], 0.037, 0.068),
    ];
    let shank = [
        ring([hind, 0.15, -0.266], 0.015, 0.02).rim([-0.008, 0.0, 0.008, 0.0]),
        ring([hind, 0.2, -0.219], 0.019, 0.029).rim([-0.01, 0.0, 0.01, 0.0]),
        ring([hind, 0.252, -0.17], 0.022, 0.033).rim([-0.012, 0.0, 0.014, 0.0]),
    ];
    for ((bones, _), (upper, lower)) in LEGS.into_iter().zip([(shoulder, forearm), (haunch, shank)]) {
        let [_, middle, ankle, toes] = [0, 1, 2, 3].map(|bone| bones[bone].2);
        let [upper_bone, lower_bone, foot] = [0, 1, 2].map(|bone| Skinning::rigid(bones[bone].0));
        let upper = Loft::upright([0.01, 0.058], &upper);
        skin.pair(Shell, &upper_bone, &upper.grid(18, 6, 4));
        let hub = Panel { squareness: 2.0, height: 0.002, ..Panel::new([90.0, 0.4], [20.0, 0.02]) };
        skin.pair(Joint, &upper_bone, &upper.panel(&hub, 16, 2));
        let hinge = Loft::outward([0.022; 2], &[ring(middle, 0.026, 0.026)]);
        skin.pair(Joint, &lower_bone, &hinge.grid(12, 0, 3));
        skin.pair(Shell, &lower_bone, &Loft::upright([0.006; 2], &lower).grid(14, 5, 2));
        skin.pair(Joint, &foot, &Loft::rod((ankle, 0.018), (toes, 0.014)).grid(12, 1, 3));
        let [x, _, z] = toes;
        let paw = [(z, 0.02, 0.024), (z + 0.024, 0.024, 0.018)];
        let paw = paw.map(|(z, width, top)| ring([x, 0.012, z], width, top).back(0.012).square(2.5));
        skin.pair(Shell, &Skinning::rigid(bones[3].0), &Loft::forward([0.02, 0.022], &paw).grid(14, 2, 3));
    }
}
