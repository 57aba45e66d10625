//! What the editor needs to know of behaviours, and the clips that it records for them.

use crate::behaviours::feet::{Feet, Tread};
use crate::behaviours::figure::Figure;
use crate::behaviours::pose::Pose;
use crate::binding::Binding;
use crate::math::{Rigid, affine};
use crate::tuning::recording::Recording;
use crate::{Behaviour, Character, Drawn, Transform};

/// Frames a second in a recording, and the most frames. Muscles smooth out what lies between them.
const RECORDING_RATE: f32 = 20.0;
const MOST_FRAMES: f32 = 240.0;
/// What its numbers are rounded to a whole number of.
const PARTS: f32 = 1e4;

/// Which behaviour had the head, the trunk, the left arm, the right arm and the legs in the last step.
pub fn owners<Host>(character: &Character<Host>) -> [Option<Behaviour>; 5] {
    character.state.director.as_ref().map(|director| director.owners()).unwrap_or_default()
}

/// How far the ground moved each leg in the last step, and then the hips.
pub fn treads<Host>(character: &Character<Host>) -> impl Iterator<Item = Tread> {
    character.state.director.iter().flat_map(|director| director.feet().treads())
}

/// Stands the ghost of a drawn pose on the ground, as [`treads`] did the character.
pub fn tread_ghost(binding: &Binding, figure: &Figure, root: &Rigid, treads: &[Tread], drawn: &mut Drawn) {
    let (mut joints, mut frames) = (Vec::new(), drawn.keyed_bodies.clone());
    binding.to_joints(&frames, &mut joints);
    Feet::repeat(&mut Pose { binding, figure, joints: &mut joints, frames: &mut frames }, root, treads);
    for (bone, follows) in drawn.world_from_keyed_bones.iter_mut().zip(&binding.follows) {
        if let Some(body) = follows.body() {
            *bone = (frames[body] * drawn.keyed_bodies[body].inverse()).to_affine() * *bone;
        }
    }
    drawn.keyed_bodies = frames;
}

/// Records a clip. `sample` writes its pose at a time over the rest pose, and returns its root.
pub fn record(
    binding: &Binding,
    seconds: f32,
    looped: bool,
    sample: impl Fn(f32, &mut [Transform]) -> Transform,
) -> Recording {
    let (last, bodies) =
        ((seconds * RECORDING_RATE).ceil().min(MOST_FRAMES), &binding.tuning.0.ragdoll.bodies);
    let (mut places, mut turns, mut joints) = (Vec::new(), vec![Vec::new(); bodies.len()], Vec::new());
    let rounded = |number: f32| (number * PARTS).round() / PARTS + 0.0;
    for frame in 0..=last as usize {
        let mut pose = binding.skeleton.rest_pose().to_vec();
        let root = sample(seconds * frame as f32 / last.max(1.0), &mut pose);
        binding.to_joints(&binding.frames(&binding.skeleton.matrices(&pose, affine(&root))), &mut joints);
        places.extend(joints[0].position.to_array().map(rounded));
        turns
            .iter_mut()
            .zip(&joints)
            .for_each(|(turns, joint)| turns.extend(joint.rotation.to_array().map(rounded)));
    }
    let own = bodies.iter().zip(turns).zip(&binding.bodies).filter(|(_, bound)| !bound.passenger);
    Recording {
        seconds,
        looped,
        places,
        turns: own.map(|((body, turns), _)| (body.bone.clone(), turns)).collect(),
    }
}
