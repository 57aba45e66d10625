//! The end of a step: what must be added to the blend of keys and simulation to give the drawn pose.

use super::{BodyState, blend};
use crate::binding::Binding;
use crate::binding::limits::Limits;
use crate::collision::Plane;
use crate::constants::{DRAWN_SLOP, FOLLOWING_ANGLE, MOST_DRAWN_OUT};
use crate::math::{Rigid, is_well_within, slerp, turn_of, turn_vector};
use crate::targets::bending::Wanted;
use crate::targets::push_out::{PushOut, PushWork};
use crate::targets::surroundings::Surroundings;
use crate::tuning::channel::Channel;
use glam::Quat;
use serde::{Deserialize, Serialize};

/// The drawn pose at the last step's end.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Shown {
    pub frames: Vec<Rigid>,
    /// How obstacles have bent it.
    pub push: PushOut,
}

impl Shown {
    pub fn new(body_count: usize) -> Self {
        Self { frames: vec![Rigid::IDENTITY; body_count], push: PushOut::default() }
    }

    /// Completes `bodies`, whose simulated frames are those of the step's end.
    pub fn settle(
        &mut self,
        wanted: &Wanted,
        target_joints: &[Rigid],
        limits: Limits,
        bodies: &mut [BodyState],
        work: &mut PushWork,
    ) {
        let Wanted { binding, values, keyed, keyed_joints, planes, .. } = *wanted;
        work.begin(keyed_joints, values);
        let PushWork { joints, yields, room } = work;
        blend(binding, bodies, joints);
        for (index, body) in binding.bodies.iter().enumerate() {
            let parent = body.parent.map_or(Quat::IDENTITY, |parent| bodies[parent].simulated.rotation);
            let state = &mut bodies[index];
            // For now the blended joint, to take the difference from below.
            state.push = joints[index].into();
            yields[index].share *= state.kept_out;
            // Obstacles have bent the target already, so the share that is not simulated starts from there.
            let target = keyed_joints[index].lerp(&target_joints[index], yields[index].share);
            let joint = &mut joints[index];
            if target != keyed_joints[index] && state.influence < 1.0 {
                joint.rotation =
                    slerp(target.rotation, parent.conjugate() * state.simulated.rotation, state.influence);
                if index == 0 {
                    joint.position = target.lerp(&state.simulated, state.influence).position;
                }
            }
            // The drive holds `max_drift` only as well as the solver converges; the drawn pose holds it exactly.
            // What nothing holds has true stops, and where those give way it must be drawn as it lies.
            let max_drift = values[index][Channel::MaxDrift];
            if index > 0
                && wanted.pinned
                && max_drift < Channel::MaxDrift.spec().max
                && !is_well_within(joint.rotation * target.rotation.conjugate(), max_drift.to_radians())
            {
                let drift = turn_vector(joint.turn_from(&target));
                if drift.length_squared() > max_drift.to_radians().powi(2) {
                    joint.rotation =
                        turn_of(drift.clamp_length_max(max_drift.to_radians())) * target.rotation;
                }
            }
        }

        let around = Surroundings {
            binding,
            planes,
            skin: wanted.skin,
            ties: wanted.ties,
            yields,
            limits,
            slop: DRAWN_SLOP * binding.size,
            lifts: true,
            anchors: Some((values, keyed)),
            separated_as: wanted.beside_a_wall(),
            paced_as: wanted.paced(),
            is_animated: wanted.is_animated,
            placed: None,
            eased_by: wanted.eased().filter(|_| bodies.iter().all(|body| body.influence == 1.0)),
        };
        self.push.solve(&around, wanted.seconds, joints, &mut self.frames, room);
        // The keys' way between steps may lead through a wall.
        let is_clear = wanted.pinned && wanted.ties.is_empty() && planes.iter().all(|plane| plane.is_ground);
        for ((state, joint), keyed) in bodies.iter_mut().zip(&*joints).zip(keyed_joints) {
            state.keyed = (*keyed).into();
            let nearness =
                || match is_well_within(joint.rotation * keyed.rotation.conjugate(), FOLLOWING_ANGLE) {
                    true => 1.0,
                    false => (2.0 - joint.angle_to(keyed) / FOLLOWING_ANGLE).clamp(0.0, 1.0),
                };
            state.following = if is_clear { (1.0 - state.slack) * nearness() } else { 0.0 };
            state.push =
                Rigid::new(joint.position - state.push.position, joint.turn_from(&state.push.get())).into();
        }
    }
}

/// Lowers the planes that loose bodies are deep in. Those are being eased out, and to draw them outside would be a jump.
pub(crate) fn allow_deep_overlaps(binding: &Binding, bodies: &[BodyState], planes: &mut [Plane]) {
    for plane in planes {
        let (_, depth) = binding.bodies[plane.body].depth_in(plane, &bodies[plane.body].simulated);
        plane.offset -= 2.0 * (depth - MOST_DRAWN_OUT * binding.size).max(0.0);
    }
}
