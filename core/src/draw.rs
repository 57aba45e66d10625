//! The pose that the player sees: the keyframes, blended with the simulation by influence.

pub(crate) mod settle;

use crate::Transform;
use crate::binding::{Binding, Follows};
use crate::math::{Rigid, affine, exp, renormalize, slerp};
use glam::{Affine3A, Quat, Vec3, Vec3A};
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
    pub(crate) keyed: Rigid,
    pub(crate) following: f32,
    /// What keeps the drawn body out of obstacles, in its parent's frame.
    pub(crate) push: Rigid,
    /// How far jiggle shifts its bone, in its own frame, and the share by which that stretches along the shift.
    pub(crate) jiggle: Vec3,
    pub(crate) squash: f32,
}

impl BodyState {
    fn lerp(&self, next: &Self, share: f32) -> Self {
        let mix = |from: f32, to: f32| if share >= 1.0 { to } else { from + (to - from) * share };
        Self {
            simulated: self.simulated.lerp(&next.simulated, share),
            influence: mix(self.influence, next.influence),
            slack: mix(self.slack, next.slack),
            anchor_slack: mix(self.anchor_slack, next.anchor_slack),
            keyed: self.keyed.lerp(&next.keyed, share),
            following: if share < 1.0 { self.following.min(next.following) } else { 0.0 },
            push: self.push.lerp(&next.push, share),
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
    joints: Vec<Rigid>,
    pub(crate) bodies: Vec<Rigid>,
    /// Room for the two steps of a character that has strands or jiggle.
    pub(crate) steps: Vec<BodyState>,
    /// Per bone: whether it is anywhere but at its keys.
    moved: Vec<bool>,
    /// If only the keys are drawn: the skeleton and the root, from which the few bones that a game asks for are
    /// placed. Nothing but `local` is filled in then.
    unplaced: Option<(Arc<Binding>, Transform)>,
}

impl Drawn {
    /// One transform per bone, relative to its parent: give these to the game's skeleton.
    pub fn local(&self) -> &[Transform] {
        &self.local
    }

    /// A bone's place in the world, without scale. A mirrored bone has its X negated first.
    pub fn world(&self, bone: usize) -> Option<Transform> {
        (bone < self.local.len()).then(|| Rigid::of(&self.world_from_bone(bone)).to_transform())
    }

    pub(crate) fn world_from_bone(&self, bone: usize) -> Affine3A {
        match &self.unplaced {
            Some((binding, root)) => binding.skeleton.world_from_bone(&self.local, root, bone),
            None => self.world_from_bones[bone],
        }
    }

    /// Draws a character of which nothing is simulated.
    pub(crate) fn fill_with_keys(&mut self, binding: &Arc<Binding>, pose: &[Transform], root: &Transform) {
        pose.clone_into(&mut self.local);
        self.states.clear();
        match &mut self.unplaced {
            Some((kept, kept_root)) if Arc::ptr_eq(kept, binding) => *kept_root = *root,
            unplaced => *unplaced = Some((Arc::clone(binding), *root)),
        }
    }

    /// Draws `share` of the way from one step's states to the next's, over the keyed `pose` of that instant.
    pub(crate) fn fill(&mut self, binding: &Binding, steps: Steps, pose: &[Transform], root: &Transform) {
        let Steps { earlier, later, share, frozen_pose } = steps;
        self.unplaced = None;
        binding.skeleton.world_from_bones(pose, affine(root), &mut self.world_from_keyed_bones);
        binding.place_bodies(&self.world_from_keyed_bones, &mut self.keyed_bodies);
        self.states.clear();
        for (index, body) in binding.bodies.iter().enumerate() {
            let mut state = earlier[index].lerp(&later[index], share);
            // Clips interpolate joint by joint. Doing otherwise would slide the feet between steps.
            if let Some(parent) = body.parent.filter(|_| share < 1.0) {
                let [from, to] = [earlier, later]
                    .map(|step| step[parent].simulated.rotation.conjugate() * step[index].simulated.rotation);
                state.simulated.rotation = self.states[parent].simulated.rotation * slerp(from, to, share);
            }
            if state.on_keys {
                state.simulated = self.keyed_bodies[index];
            }
            self.states.push(state);
        }

        binding.to_joints(&self.keyed_bodies, &mut self.joints);
        for (index, (state, keyed)) in self.states.iter_mut().zip(&self.joints).enumerate() {
            let share = state.following * state.influence;
            if share > 0.0 {
                state.push.rotation *= slerp(Quat::IDENTITY, keyed.turn_from(&state.keyed), share);
                state.push.position +=
                    (keyed.position - state.keyed.position) * if index == 0 { share } else { 0.0 };
            }
        }
        blend(binding, &self.states, &mut self.joints);
        for (joint, state) in self.joints.iter_mut().zip(&self.states) {
            *joint = Rigid::new(joint.position + state.push.position, state.push.rotation * joint.rotation);
        }
        binding.to_world(&self.joints, &mut self.bodies);
        for (body, state) in self.bodies.iter_mut().zip(&self.states).filter(|(_, state)| state.severed) {
            *body = state.simulated;
        }
        self.pose_bones(binding, pose, frozen_pose, affine(root) * affine(&binding.skeleton.placement()));
    }

    fn pose_bones(
        &mut self,
        binding: &Binding,
        pose: &[Transform],
        frozen_pose: &[Transform],
        world_from_model: Affine3A,
    ) {
        self.local.clear();
        self.world_from_bones.clear();
        self.moved.clear();
        for (bone, parent) in binding.skeleton.parents().iter().enumerate() {
            let world_from_parent = parent.map_or(world_from_model, |parent| self.world_from_bones[parent]);
            let parent_moved = parent.is_some_and(|parent| self.moved[parent]);
            let (local, world_from_bone, moved) = match binding.follows[bone] {
                Follows::Body(body) | Follows::Rider(body)
                    if parent_moved || binding.chain(body).any(|body| self.states[body].influence > 0.0) =>
                {
                    let drawn_from_keyed = self.bodies[body] * self.keyed_bodies[body].inverse();
                    let drawn_from_keyed =
                        Rigid { rotation: renormalize(drawn_from_keyed.rotation), ..drawn_from_keyed };
                    let mut world_from_bone =
                        drawn_from_keyed.to_affine() * self.world_from_keyed_bones[bone];
                    let (state, bound) = (&self.states[body], &binding.bodies[body]);
                    let jiggles = state.jiggle != Vec3::ZERO && bound.bone == bone;
                    if jiggles {
                        world_from_bone.translation += Vec3A::from(self.bodies[body].rotation * state.jiggle);
                    }
                    let mut local = local_under(&world_from_parent, &world_from_bone, &pose[bone]);
                    // A body below would inherit the scale, as a shear that no transform can undo.
                    if jiggles && !bound.has_children {
                        let scale = squashed(bound.bone_from_body * state.jiggle, state.squash);
                        local.scale = (Vec3::from(local.scale) * scale).into();
                        world_from_bone *= Affine3A::from_scale(scale);
                    }
                    (local, world_from_bone, true)
                }
                Follows::Parent(body) if parent_moved => {
                    let frozen = self.states[body].slack * self.states[body].influence;
                    let local =
                        if frozen > 0.0 { pose[bone].lerp(&frozen_pose[bone], frozen) } else { pose[bone] };
                    (local, world_from_parent * affine(&local), true)
                }
                _ => (pose[bone], self.world_from_keyed_bones[bone], false),
            };
            self.local.push(local);
            self.world_from_bones.push(world_from_bone);
            self.moved.push(moved);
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

/// The scale along a bone's own axes that is nearest to a stretch along `way`, at the same volume.
fn squashed(way: Vec3, stretch: f32) -> Vec3 {
    let way = way.normalize_or_zero();
    Vec3::from((way * way).to_array().map(|share| exp(stretch * (1.5 * share - 0.5))))
}

/// The local transform, with the keyed scale, that puts a bone at `world_from_bone`.
fn local_under(world_from_parent: &Affine3A, world_from_bone: &Affine3A, keyed: &Transform) -> Transform {
    let mut local = world_from_parent.inverse() * *world_from_bone;
    let unscale = Vec3::from(keyed.scale).recip();
    local.matrix3.y_axis *= unscale.y;
    local.matrix3.z_axis *= unscale.z;
    // A bone that its clip hides by scaling to zero has no rotation to find.
    let is_valid = unscale.is_finite() && local.is_finite();
    if is_valid { Transform { scale: keyed.scale, ..Rigid::of(&local).to_transform() } } else { *keyed }
}
