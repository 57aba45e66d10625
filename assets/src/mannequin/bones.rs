//! The mannequin's skeleton: a T pose, palms down, with knees and elbows just bent the way that they hinge.

use crate::armature::{Armature, Joint};

pub(super) const SHOULDER: [f32; 3] = [0.19, 1.44, -0.015];
pub(super) const ELBOW: [f32; 3] = [0.485, 1.44, -0.025];
pub(super) const WRIST: [f32; 3] = [0.745, 1.44, -0.015];
pub(super) const THUMB: [[f32; 3]; 2] = [[0.775, 1.432, 0.008], [0.815, 1.42, 0.046]];
/// The X of the three joints of every finger.
pub(super) const KNUCKLES: [f32; 3] = [0.842, 0.881, 0.907];
pub(super) const HIP: [f32; 3] = [0.092, 0.935, 0.0];
pub(super) const KNEE: [f32; 3] = [0.092, 0.51, 0.012];
pub(super) const ANKLE: [f32; 3] = [0.092, 0.085, 0.0];
pub(super) const BALL: [f32; 3] = [0.092, 0.026, 0.135];

const TRUNK: &[Joint] = &[
    ("root", "", [0.0; 3]),
    ("hips", "root", [0.0, 0.98, 0.0]),
    ("spine", "hips", [0.0, 1.07, -0.005]),
    ("chest", "spine", [0.0, 1.18, -0.005]),
    ("upperChest", "chest", [0.0, 1.31, -0.01]),
    ("neck", "upperChest", [0.0, 1.505, -0.022]),
    ("head", "neck", [0.0, 1.61, -0.005]),
];

/// The middle finger's bones also move the ring and little fingers.
const ARM: &[Joint] = &[
    ("leftShoulder", "upperChest", [0.035, 1.44, -0.015]),
    ("leftUpperArm", "leftShoulder", SHOULDER),
    ("leftLowerArm", "leftUpperArm", ELBOW),
    ("leftHand", "leftLowerArm", WRIST),
    ("leftThumbProximal", "leftHand", THUMB[0]),
    ("leftThumbDistal", "leftThumbProximal", THUMB[1]),
    ("leftIndexProximal", "leftHand", [KNUCKLES[0], 1.44, 0.017]),
    ("leftIndexIntermediate", "leftIndexProximal", [KNUCKLES[1], 1.44, 0.017]),
    ("leftIndexDistal", "leftIndexIntermediate", [KNUCKLES[2], 1.44, 0.017]),
    ("leftMiddleProximal", "leftHand", [KNUCKLES[0], 1.44, -0.015]),
    ("leftMiddleIntermediate", "leftMiddleProximal", [KNUCKLES[1], 1.44, -0.015]),
    ("leftMiddleDistal", "leftMiddleIntermediate", [KNUCKLES[2], 1.44, -0.015]),
];

const LEG: &[Joint] = &[
    ("leftUpperLeg", "hips", HIP),
    ("leftLowerLeg", "leftUpperLeg", KNEE),
    ("leftFoot", "leftLowerLeg", ANKLE),
    ("leftToes", "leftFoot", BALL),
];

pub(super) fn armature() -> Armature {
    Armature::new(TRUNK, &[ARM, LEG])
}
