//! The pose that the player sees: the keyframes, blended with the simulation by influence.

mod bones;
pub(crate) mod settle;

use crate::Transform;
use crate::binding::Binding;
use crate::binding::lineage::Lineage;
use crate::math::{Packed, Rigid, affine, slerp};
use glam::{Affine3A, Quat, Vec3};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// All that drawing needs of one body after one step.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct BodyState {
    /// The simulated body's frame, before blending.
    pub simulated: Rigid,
    /// The influence in force.
    pub influence: f32,
    /// Whether its joint leant on its limit.
    pub at_limit: bool,
    /// Whether its motor was at `max_torque`.
    pub saturated: bool,
    /// Whether its joint was cut.
    pub cut: bool,
    /// Whether its joint, or one above it, was cut.
    pub severed: bool,
    /// Whether the step was left out, so that `simulated` is wherever the keys are.
    pub(crate) on_keys: bool,
    /// How far obstacles keep it out. That is 1 at any influence above 0, apart from the ends of a fade.
    pub(crate) kept_out: f32,
    /// 1 once the body is limp and the bones on it have stopped following the clip.
    pub(crate) slack: f32,
    /// The same for its joint's place on the parent body, and where that stopped.
    pub(crate) anchor_slack: f32,
    pub(crate) frozen_anchor: Vec3,
    /// Its keyed joint, and from 0 to 1 how closely it follows that. Between steps it takes that share of the
    /// keys' way, where a straight line would cut the corner at a key.
    pub(crate) keyed: Packed,
    pub(crate) following: f32,
    /// What keeps the drawn body out of obstacles, in its parent's frame.
    pub(crate) push: Packed,
    /// How far jiggle shifts its bone, in its own frame, and the share by which that stretches along the shift.
    pub(crate) jiggle: Vec3,
    pub(crate) squash: f32,
}

impl BodyState {
    /// A bone that has no body of its own, as far as it has stopped following the clip.
    fn freeze(&self, keyed: &Transform, frozen: &Transform) -> Transform {
        match self.slack * self.influence {
            0.0 => *keyed,
            1.0 => *frozen,
            share => keyed.lerp(frozen, share),
        }
    }

    fn lerp(&self, next: &Self, share: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * share;
        Self {
            simulated: self.simulated.lerp(&next.simulated, share),
            influence: mix(self.influence, next.influence),
            slack: mix(self.slack, next.slack),
            anchor_slack: mix(self.anchor_slack, next.anchor_slack),
            keyed: self.keyed.get().lerp(&next.keyed.get(), share).into(),
            following: self.following.min(next.following),
            push: self.push.get().lerp(&next.push.get(), share).into(),
            jiggle: self.jiggle + (next.jiggle - self.jiggle) * share,
            squash: mix(self.squash, next.squash),
            ..*next
        }
    }
}

/// Turns keyed joints into blended ones.
pub(crate) fn blend(binding: &Binding, states: &[BodyState], joints: &mut [Rigid]) {
    for ((body, state), joint) in binding.bodies.iter().zip(states).zip(joints) {
        let Some(parent) = body.parent else {
            *joint = joint.lerp(&state.simulated, state.influence);
            continue;
        };
        let simulated = states[parent].simulated.rotation.conjugate() * state.simulated.rotation;
        joint.rotation = slerp(joint.rotation, simulated, state.influence);
        joint.position +=
            (state.frozen_anchor - joint.position) * (state.anchor_slack * states[parent].influence);
    }
}

/// The result of [`Character::draw`](crate::Character::draw). Keep one and reuse it: it allocates only once.
#[derive(Debug, Clone, Default)]
pub struct Drawn {
    local: Vec<Transform>,
    pub(crate) world_from_bones: Vec<Affine3A>,
    pub(crate) world_from_keyed_bones: Vec<Affine3A>,
    pub(crate) states: Vec<BodyState>,
    pub(crate) keyed_bodies: Vec<Rigid>,
    keyed_joints: Vec<Rigid>,
    joints: Vec<Rigid>,
    /// Per body: the scale of its bone in the world.
    scales: Vec<f32>,
    pub(crate) bodies: Vec<Rigid>,
    /// Room for the two steps of a character that has strands or jiggle.
    pub(crate) steps: Vec<BodyState>,
    /// Per bone or per body: whether it is anywhere but at its keys.
    moved: Vec<bool>,
    placing: Placing,
}

/// What the few bones that a game asks for are placed from.
#[derive(Debug, Clone, Default)]
enum Placing {
    #[default]
    Matrices,
    /// The drawn bodies, and the root.
    Bodies(Arc<Lineage>, Transform),
    /// The skeleton and the root, while only the keys are drawn. Nothing but `local` is filled in then.
    Keys(Arc<Binding>, Transform),
}

impl Drawn {
    /// One transform per bone, relative to its parent: give these to the game's skeleton.
    pub fn local(&self) -> &[Transform] {
        &self.local
    }

    /// A bone's place in the world, without scale. A mirrored bone has its X negated first.
    pub fn world(&self, bone: usize) -> Option<Transform> {
        self.local.get(bone)?;
        let own = if let Placing::Bodies(lineage, _) = &self.placing {
            lineage.own_frame(&self.bodies, bone)
        } else {
            None
        };
        Some(own.map_or_else(|| Rigid::of(&self.world_from_bone(bone)), |(_, frame)| frame).to_transform())
    }

    pub(crate) fn world_from_bone(&self, bone: usize) -> Affine3A {
        match &self.placing {
            Placing::Matrices => self.world_from_bones[bone],
            Placing::Bodies(lineage, root) => {
                lineage.world_from_bone((&self.local, root), &self.bodies, &self.scales, bone)
            }
            Placing::Keys(binding, root) => binding.skeleton.world_from_bone(&self.local, root, bone),
        }
    }

    /// Draws a character of which nothing is simulated.
    pub(crate) fn fill_with_keys(&mut self, binding: &Arc<Binding>, pose: &[Transform], root: &Transform) {
        pose.clone_into(&mut self.local);
        self.states.clear();
        match &mut self.placing {
            Placing::Keys(kept, kept_root) if Arc::ptr_eq(kept, binding) => *kept_root = *root,
            placing => *placing = Placing::Keys(Arc::clone(binding), *root),
        }
    }

    /// Draws `share` of the way from one step's states to the next's, over the keyed `pose` of that instant.
    pub(crate) fn fill(&mut self, binding: &Binding, steps: Steps, pose: &[Transform], root: &Transform) {
        self.interpolate(binding, steps);
        let is_whole = self.states.iter().all(|state| !state.severed && state.jiggle == Vec3::ZERO);
        let lineage = binding
            .lineage
            .as_ref()
            .filter(|it| is_whole && it.to_joints(pose, root, &mut self.keyed_joints, &mut self.scales));
        if lineage.is_none() {
            binding.skeleton.world_from_bones(pose, affine(root), &mut self.world_from_keyed_bones);
            binding.place_bodies(&self.world_from_keyed_bones, &mut self.keyed_bodies);
            binding.to_joints(&self.keyed_bodies, &mut self.keyed_joints);
        }
        if self.states.iter().any(|state| state.on_keys) {
            self.place_keyed_bodies(binding);
            let on_keys = self.states.iter_mut().zip(&self.keyed_bodies).filter(|(state, _)| state.on_keys);
            on_keys.for_each(|(state, keyed)| state.simulated = *keyed);
        }
        self.join(binding, steps.share < 1.0);
        binding.to_world(&self.joints, &mut self.bodies);
        if let Some(lineage) = lineage {
            return self.pose_by_lineage(binding, lineage, (pose, root), steps.frozen_pose);
        }
        for (body, state) in self.bodies.iter_mut().zip(&self.states).filter(|(_, state)| state.severed) {
            *body = state.simulated;
        }
        self.pose_by_matrices(
            binding,
            pose,
            steps.frozen_pose,
            affine(root) * affine(&binding.skeleton.placement()),
        );
    }

    pub(crate) fn place_keyed_bodies(&mut self, binding: &Binding) {
        binding.to_world(&self.keyed_joints, &mut self.keyed_bodies);
    }

    fn interpolate(&mut self, binding: &Binding, Steps { earlier, later, share, .. }: Steps) {
        if share >= 1.0 {
            return later.clone_into(&mut self.states);
        }
        self.states.clear();
        for (index, body) in binding.bodies.iter().enumerate() {
            let mut state = earlier[index].lerp(&later[index], share);
            // Clips interpolate joint by joint. Doing otherwise would slide the feet between steps.
            if let Some(parent) = body.parent {
                let [from, to] = [earlier, later]
                    .map(|step| step[parent].simulated.rotation.conjugate() * step[index].simulated.rotation);
                state.simulated.rotation = self.states[parent].simulated.rotation * slerp(from, to, share);
            }
            self.states.push(state);
        }
    }

    /// Makes the drawn joints. `is_between` is whether the frame lies between two steps.
    fn join(&mut self, binding: &Binding, is_between: bool) {
        self.keyed_joints.clone_into(&mut self.joints);
        blend(binding, &self.states, &mut self.joints);
        for (index, ((joint, keyed), state)) in
            self.joints.iter_mut().zip(&self.keyed_joints).zip(&self.states).enumerate()
        {
            let (mut push, share) = (state.push.get(), state.following * state.influence);
            if is_between && share > 0.0 {
                push.rotation *= slerp(Quat::IDENTITY, keyed.turn_from(&state.keyed.get()), share);
                push.position +=
                    (keyed.position - state.keyed.position) * if index == 0 { share } else { 0.0 };
            }
            *joint = Rigid::new(joint.position + push.position, push.rotation * joint.rotation);
        }
    }
}

/// The two steps that a frame lies between.
#[derive(Debug, Clone, Copy)]
pub struct Steps<'a> {
    /// One per body.
    pub earlier: &'a [BodyState],
    /// One per body.
    pub later: &'a [BodyState],
    /// 0 at the earlier step, 1 at the later.
    pub share: f32,
    /// Per bone: the pose at which it stopped following the clip.
    pub frozen_pose: &'a [Transform],
}
