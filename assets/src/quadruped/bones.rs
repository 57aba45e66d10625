//! The quadruped's skeleton, standing square. Its feet are the long bones below the wrists and hocks.

use crate::armature::{Armature, Joint};

pub(super) const HIPS: [f32; 3] = [0.0, 0.43, -0.19];
/// Shoulder, elbow, wrist and toes.
pub(super) const FRONT: [[f32; 3]; 4] =
    [[0.068, 0.41, 0.2], [0.068, 0.26, 0.135], [0.068, 0.095, 0.17], [0.068, 0.02, 0.182]];
/// Hip, knee, hock and toes.
pub(super) const HIND: [[f32; 3]; 4] =
    [[0.066, 0.41, -0.215], [0.066, 0.265, -0.15], [0.066, 0.135, -0.28], [0.066, 0.02, -0.262]];

pub(super) const TAIL: [Joint; 6] = [
    ("tail1", "hips", [0.0, 0.445, -0.28]),
    ("tail2", "tail1", [0.0, 0.418, -0.345]),
    ("tail3", "tail2", [0.0, 0.375, -0.405]),
    ("tail4", "tail3", [0.0, 0.338, -0.47]),
    ("tail5", "tail4", [0.0, 0.317, -0.54]),
    ("tail6", "tail5", [0.0, 0.32, -0.612]),
];

const TRUNK: [Joint; 6] = [
    ("root", "", [0.0; 3]),
    ("hips", "root", HIPS),
    ("spine", "hips", [0.0, 0.43, -0.07]),
    ("chest", "spine", [0.0, 0.42, 0.06]),
    ("neck", "chest", [0.0, 0.45, 0.225]),
    ("head", "neck", [0.0, 0.56, 0.315]),
];

const EAR: &[Joint] =
    &[("leftEar1", "head", [0.043, 0.615, 0.315]), ("leftEar2", "leftEar1", [0.058, 0.668, 0.313])];

const FRONT_LEG: &[Joint] = &[
    ("leftFrontUpperLeg", "chest", FRONT[0]),
    ("leftFrontLowerLeg", "leftFrontUpperLeg", FRONT[1]),
    ("leftFrontFoot", "leftFrontLowerLeg", FRONT[2]),
    ("leftFrontToes", "leftFrontFoot", FRONT[3]),
];

const HIND_LEG: &[Joint] = &[
    ("leftHindUpperLeg", "hips", HIND[0]),
    ("leftHindLowerLeg", "leftHindUpperLeg", HIND[1]),
    ("leftHindFoot", "leftHindLowerLeg", HIND[2]),
    ("leftHindToes", "leftHindFoot", HIND[3]),
];

/// A leg's four bones, and the axis about which its middle joint bends.
pub(super) const LEGS: [(&[Joint], [f32; 3]); 2] =
    [(FRONT_LEG, [-1.0, 0.0, 0.0]), (HIND_LEG, [1.0, 0.0, 0.0])];

pub(super) fn armature() -> Armature {
    Armature::new(&[TRUNK, TAIL].concat(), &[EAR, FRONT_LEG, HIND_LEG])
}
