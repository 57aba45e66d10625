//! The short way between a pose and the bodies' joints, by rotations alone.
//!
//! It serves a ragdoll whose bodies hang from each other as their bones do, in a pose that scales each bone evenly.
//! Any other goes through matrices, at three times the cost.

use super::{Binding, Follows};
use crate::Transform;
use crate::math::{Rigid, affine, renormalize, rotate};
use glam::{Affine3A, Quat, Vec3A};

/// The share by which a bone's scales may differ and still count as even. Exporters leave them a few millionths apart.
const UNEVEN: f32 = 1e-4;

/// A frame with one scale for all its axes.
#[derive(Debug, Clone, Copy)]
struct Scaled {
    position: Vec3A,
    rotation: Quat,
    scale: f32,
}

impl Scaled {
    const IDENTITY: Self = Self { position: Vec3A::ZERO, rotation: Quat::IDENTITY, scale: 1.0 };

    #[inline(always)]
    fn child(self, local: &Transform) -> Self {
        Self {
            position: self.position + rotate(self.rotation, Vec3A::from(local.translation) * self.scale),
            rotation: self.rotation * Quat::from_array(local.rotation),
            scale: self.scale * local.scale[0],
        }
    }
}

#[inline(always)]
fn is_even(Transform { scale: [x, y, z], .. }: &Transform) -> bool {
    (y - x).abs() + (z - x).abs() < UNEVEN * x
}

/// How one body hangs from its parent.
#[derive(Debug)]
struct Descent {
    bone: usize,
    parent: Option<usize>,
    /// The bones without a body that lie between the two, from the top.
    between: Vec<usize>,
    bone_from_body: Quat,
    parent_from_its_bone: Quat,
}

#[derive(Debug)]
pub(crate) struct Lineage {
    descents: Vec<Descent>,
    /// Per bone: its parent, and its own body.
    bones: Vec<(Option<usize>, Option<usize>)>,
    placement: Transform,
}

impl Lineage {
    pub fn of(binding: &Binding) -> Option<Self> {
        let (skeleton, placement) = (&binding.skeleton, binding.skeleton.placement());
        let own_body =
            |bone: usize| if let Follows::Body(body) = binding.follows[bone] { Some(body) } else { None };
        let descents = binding.bodies.iter().map(|body| {
            let mut between: Vec<_> =
                skeleton.chain(body.bone).skip(1).take_while(|&it| own_body(it).is_none()).collect();
            between.reverse();
            let above = body.parent.map_or(Quat::IDENTITY, |parent| binding.bodies[parent].bone_from_body);
            let (bone, parent, bone_from_body) = (body.bone, body.parent, body.bone_from_body);
            Descent { bone, parent, between, bone_from_body, parent_from_its_bone: above.conjugate() }
        });
        let bones = skeleton.parents().iter().enumerate().map(|(bone, &parent)| (parent, own_body(bone)));
        let has_riders = binding.follows.iter().any(|it| matches!(it, Follows::Rider(_)));
        (!has_riders && binding.bodies.iter().all(|body| body.attached) && is_even(&placement))
            .then(|| Self { descents: descents.collect(), bones: bones.collect(), placement })
    }

    /// The bone above a body's own, in the frame of the parent body. `scales` are those of the earlier bodies' bones.
    #[inline(always)]
    fn above(&self, descent: &Descent, (pose, root): (&[Transform], &Transform), scales: &[f32]) -> Scaled {
        let top = match descent.parent {
            Some(parent) => Scaled {
                position: Vec3A::ZERO,
                rotation: descent.parent_from_its_bone,
                scale: scales[parent],
            },
            None => Scaled::IDENTITY.child(root).child(&self.placement),
        };
        descent.between.iter().fold(top, |above, &bone| above.child(&pose[bone]))
    }

    /// Writes each body's joint, and the scale of its bone in the world. Returns whether the pose allows that.
    pub fn to_joints(
        &self,
        pose: &[Transform],
        root: &Transform,
        joints: &mut Vec<Rigid>,
        scales: &mut Vec<f32>,
    ) -> bool {
        joints.resize(self.descents.len(), Rigid::IDENTITY);
        scales.resize(self.descents.len(), 1.0);
        let mut is_allowed = is_even(root);
        for (body, (descent, joint)) in self.descents.iter().zip(joints).enumerate() {
            let own = self.above(descent, (pose, root), scales).child(&pose[descent.bone]);
            let rotation = own.rotation * descent.bone_from_body;
            is_allowed &= is_even(&pose[descent.bone])
                && (rotation.length_squared() - 1.0).abs() < UNEVEN
                && descent.between.iter().all(|&bone| is_even(&pose[bone]));
            (*joint, scales[body]) = (Rigid::new(own.position.into(), renormalize(rotation)), own.scale);
        }
        is_allowed
    }

    /// Gives each body's bone the transform that makes its joint, or leaves it as it is keyed where `joint_of` has none.
    pub fn pose(
        &self,
        pose: &mut [Transform],
        root: &Transform,
        scales: &mut [f32],
        joint_of: impl Fn(usize) -> Option<Rigid>,
    ) {
        for (body, descent) in self.descents.iter().enumerate() {
            let above = self.above(descent, (pose, root), scales);
            let (own, back) = (&mut pose[descent.bone], above.rotation.conjugate());
            scales[body] = above.scale * own.scale[0];
            if let Some(joint) = joint_of(body) {
                own.rotation = renormalize(back * joint.rotation * descent.bone_from_body.conjugate()).into();
                own.translation =
                    (rotate(back, Vec3A::from(joint.position) - above.position) / above.scale).into();
            }
        }
    }

    /// The frame of a bone that has a body.
    pub fn own_frame(&self, bodies: &[Rigid], bone: usize) -> Option<(usize, Rigid)> {
        let body = self.bones[bone].1?;
        let rotation = renormalize(bodies[body].rotation * self.descents[body].bone_from_body.conjugate());
        Some((body, Rigid::new(bodies[body].position, rotation)))
    }

    /// Any bone's matrix, from the nearest body above it.
    pub fn world_from_bone(
        &self,
        (pose, root): (&[Transform], &Transform),
        bodies: &[Rigid],
        scales: &[f32],
        bone: usize,
    ) -> Affine3A {
        let (mut below, mut next) = (Affine3A::IDENTITY, Some(bone));
        while let Some(bone) = next {
            if let Some((body, frame)) = self.own_frame(bodies, bone) {
                return affine(&Transform { scale: [scales[body]; 3], ..frame.to_transform() }) * below;
            }
            (below, next) = (affine(&pose[bone]) * below, self.bones[bone].0);
        }
        affine(root) * affine(&self.placement) * below
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::{BodyState, Steps};
    use crate::{Drawn, Tuning};
    use glam::Vec3;

    #[test]
    fn it_draws_what_matrices_do_and_leaves_uneven_poses_to_them() {
        let tuning = Tuning::from_json(include_str!("../../examples/mannequin.tuning.json")).unwrap();
        let short = Binding::new(&tuning, &tuning.skeleton()).unwrap();
        let (long, mut random) = (Binding { lineage: None, ..short.clone() }, fastrand::Rng::with_seed(1));
        for case in 0..60 {
            let mut vector = |size: f32| (Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5) * size;
            let mut bend = |rest: &Transform| Transform {
                rotation: Quat::from_scaled_axis(vector(2.0)).into(),
                scale: [1.0 + vector(0.2).x; 3],
                ..*rest
            };
            let [mut pose, frozen] =
                [(); 2].map(|()| short.skeleton.rest_pose().iter().map(&mut bend).collect::<Vec<_>>());
            let root = bend(&Transform::from_translation([3.0, 0.0, -2.0]));
            pose[short.bodies[2].bone].scale[1] *= [1.0, 1.3, -1.0][case % 3];
            assert_eq!(
                short.lineage.as_ref().unwrap().to_joints(&pose, &root, &mut Vec::new(), &mut Vec::new()),
                case % 3 == 0
            );
            let state = |_| {
                let (simulated, [influence, slack, _]) = (
                    Rigid::new(vector(2.0), Quat::from_scaled_axis(vector(2.0))),
                    (vector(2.0) + 0.5).saturate().into(),
                );
                BodyState { simulated, influence, slack, ..BodyState::default() }
            };
            let states: Vec<BodyState> = short.bodies.iter().map(state).collect();
            let [drawn, exact] = [&short, &long].map(|binding| {
                let mut drawn = Drawn::default();
                drawn.fill(
                    binding,
                    Steps { earlier: &states, later: &states, share: 1.0, frozen_pose: &frozen },
                    &pose,
                    &root,
                );
                drawn
            });
            for bone in 0..pose.len() {
                assert!(
                    affine(&drawn.local()[bone]).abs_diff_eq(affine(&exact.local()[bone]), 1e-4),
                    "{case}, {bone}"
                );
                assert!(
                    drawn.world_from_bone(bone).abs_diff_eq(exact.world_from_bone(bone), 1e-4),
                    "{case}, {bone}"
                );
            }
        }
    }
}
