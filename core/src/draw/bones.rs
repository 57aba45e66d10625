//! From the drawn bodies to the skeleton's bones.

use super::{Drawn, Placing};
use crate::Transform;
use crate::binding::lineage::Lineage;
use crate::binding::{Binding, Follows};
use crate::math::{Rigid, affine, exp, renormalize};
use glam::{Affine3A, Vec3, Vec3A};
use std::sync::Arc;

impl Drawn {
    /// The short way, which leaves the bones' matrices until one is asked for.
    pub(super) fn pose_by_lineage(
        &mut self,
        binding: &Binding,
        lineage: &Arc<Lineage>,
        (pose, root): (&[Transform], &Transform),
        frozen_pose: &[Transform],
    ) {
        let Self { local, states, moved, joints, .. } = self;
        pose.clone_into(local);
        moved.clear();
        for (body, state) in binding.bodies.iter().zip(&*states) {
            moved.push(state.influence > 0.0 || body.parent.is_some_and(|parent| moved[parent]));
        }
        if states.iter().any(|state| state.slack > 0.0) {
            for ((local, frozen), follows) in local.iter_mut().zip(frozen_pose).zip(&binding.follows) {
                if let Follows::Parent(body) = *follows {
                    *local = states[body].freeze(local, frozen);
                }
            }
        }
        lineage.pose(local, root, &mut self.scales, |body| moved[body].then_some(joints[body]));
        match &mut self.placing {
            Placing::Bodies(kept, kept_root) if Arc::ptr_eq(kept, lineage) => *kept_root = *root,
            placing => *placing = Placing::Bodies(Arc::clone(lineage), *root),
        }
    }

    /// Works out every bone's matrix, keyed and drawn, if drawing did without.
    pub(crate) fn place_bones(&mut self, binding: &Binding, pose: &[Transform]) {
        if let Placing::Bodies(_, root) = &self.placing {
            binding.skeleton.world_from_bones(pose, affine(root), &mut self.world_from_keyed_bones);
            binding.skeleton.world_from_bones(&self.local, affine(root), &mut self.world_from_bones);
        }
    }

    pub(super) fn pose_by_matrices(
        &mut self,
        binding: &Binding,
        pose: &[Transform],
        frozen_pose: &[Transform],
        world_from_model: Affine3A,
    ) {
        self.placing = Placing::Matrices;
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
                    let local =
                        self.states[body].freeze(&pose[bone], frozen_pose.get(bone).unwrap_or(&pose[bone]));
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
