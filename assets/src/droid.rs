//! A small two-legged companion robot.

mod perch;
mod skin;

use crate::armature::{Armature, Joint};
use crate::motion::bake_loop;
use crate::sculpt::Sculpture;
use tonus_formats::Rig;

const HIP: [f32; 3] = [0.056, 0.15, 0.0];
const KNEE: [f32; 3] = [0.056, 0.088, 0.02];
const ANKLE: [f32; 3] = [0.056, 0.024, 0.0];
/// Root, middle and tip.
const ANTENNA: [[f32; 3]; 3] = [[0.042, 0.352, -0.012], [0.054, 0.398, -0.022], [0.066, 0.441, -0.032]];

const TRUNK: &[Joint] = &[
    ("root", "", [0.0; 3]),
    ("hips", "root", [0.0, 0.155, 0.0]),
    ("spine", "hips", [0.0, 0.18, 0.0]),
    ("neck", "spine", [0.0, 0.232, 0.0]),
    ("head", "neck", [0.0, 0.268, 0.0]),
];

const LEG: &[Joint] = &[
    ("leftUpperLeg", "hips", HIP),
    ("leftLowerLeg", "leftUpperLeg", KNEE),
    ("leftFoot", "leftLowerLeg", ANKLE),
    ("leftToes", "leftFoot", [0.056, 0.012, 0.026]),
];

const FEELER: &[Joint] =
    &[("leftAntenna1", "head", ANTENNA[0]), ("leftAntenna2", "leftAntenna1", ANTENNA[1])];

/// A robot 0.45 m tall with no arms, and two antennae of two bones (`leftAntenna1`…); its other bones have VRM names.
/// Its one clip is the loop `perch`, crouched with its soles on y = 0.
pub fn droid() -> Rig {
    let armature = Armature::new(TRUNK, &[LEG, FEELER]);
    let mut sculpture = Sculpture::new(&armature);
    skin::sculpt(&mut sculpture);
    let clip = bake_loop("perch", perch::SECONDS, |phase| perch::posture(&armature, phase));
    let humanoid = armature.roles(TRUNK.len() + 2 * LEG.len());
    Rig { humanoid, ..sculpture.into_rig(vec![clip]) }
}
