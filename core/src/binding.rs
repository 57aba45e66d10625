//! A tuning bound to a skeleton: everything about a character that never changes.

use crate::constants::SIZE_MISMATCH;
use crate::transform::math::Rigid;
use crate::tuning::ragdoll::{Body, Ragdoll, Shape};
use crate::{Error, Skeleton, Tuning};
use glam::{Affine3A, Quat, Vec3};

/// A body, with its names resolved and its shape measured.
#[derive(Debug, Clone)]
pub struct BoundBody {
    /// Its bone's index in the skeleton.
    pub bone: usize,
    /// Its parent's index among the bodies.
    pub parent: Option<usize>,
    /// The body's axes in its bone's frame.
    pub bone_from_body: Quat,
    /// Its centre of mass, in its own frame.
    pub center: Vec3,
    /// The shape is the hull of these points, grown by `radius`.
    pub corners: Vec<Vec3>,
    /// Metres.
    pub radius: f32,
    /// The radius of a sphere about `center` that holds the shape.
    pub reach: f32,
    /// Kilograms.
    pub mass: f32,
    /// Whether its parent body is the one that would carry its bone anyway.
    pub(crate) attached: bool,
    /// The principal moments of inertia of the shape, and their axes.
    pub(crate) inertia: (Vec3, Quat),
    /// Its mass and that of every body below it.
    pub(crate) subtree_mass: f32,
    /// Σ m·d over the subtree, about its joint: times gravity, the torque that holds the limb level.
    pub(crate) subtree_moment: f32,
    /// Σ m·d² over the subtree, about its joint.
    pub(crate) subtree_point_inertia: f32,
}

/// How a bone follows the simulation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Follows {
    /// It is above or beside the ragdoll, and keeps its keys.
    Keys,
    /// It has this body.
    Body(usize),
    /// It keeps its pose under its parent bone, which this body moves.
    Parent(usize),
    /// It moves with this body although its parent bone does not.
    Rider(usize),
}

/// A tuning bound to a skeleton.
#[derive(Debug)]
pub struct Binding {
    /// The tuning.
    pub tuning: Tuning,
    /// The skeleton.
    pub skeleton: Skeleton,
    /// In the tuning's order.
    pub bodies: Vec<BoundBody>,
    /// The character's size against a 1.8 m human.
    pub size: f32,
    pub(crate) follows: Vec<Follows>,
}

impl Binding {
    /// Finds each body's bone by name.
    pub fn new(tuning: &Tuning, skeleton: &Skeleton) -> Result<Self, Error> {
        let ragdoll = &tuning.0.ragdoll;
        let missing = ragdoll.bodies.iter().filter(|body| skeleton.find(&body.bone).is_none());
        let missing: Vec<String> = missing.map(|body| body.bone.clone()).collect();
        if !missing.is_empty() {
            return Err(Error::MissingBones(missing));
        }
        let bones: Vec<usize> = ragdoll.bodies.iter().filter_map(|body| skeleton.find(&body.bone)).collect();
        let mut rest_from_bones = Vec::new();
        skeleton.world_from_bones(skeleton.rest_pose(), Affine3A::IDENTITY, &mut rest_from_bones);
        let rest: Vec<Rigid> = bones.iter().map(|&bone| Rigid::of(&rest_from_bones[bone])).collect();
        check_size(ragdoll, &rest)?;

        let follows = assign_bones(ragdoll, skeleton, &bones);
        let mut bodies: Vec<BoundBody> = (0..bones.len())
            .map(|index| {
                let parent = ragdoll.parent_of(index);
                let carrier = skeleton.parents()[bones[index]].and_then(|bone| follows[bone].body());
                BoundBody::new(&ragdoll.bodies[index], bones[index], parent, parent == carrier, &rest[index])
            })
            .collect();
        weigh_subtrees(&mut bodies, &rest);
        Ok(Self { tuning: tuning.clone(), skeleton: skeleton.clone(), bodies, size: ragdoll.size(), follows })
    }

    /// The body that moves a bone, if any does.
    pub fn body_of(&self, bone: usize) -> Option<usize> {
        self.follows.get(bone)?.body()
    }

    /// A body, then its parent, and so on up to the root.
    pub fn chain(&self, body: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(body), |&body| self.bodies[body].parent)
    }

    /// Each body's frame, from its bone's matrix.
    pub fn place_bodies(&self, world_from_bones: &[Affine3A], out: &mut Vec<Rigid>) {
        out.clear();
        out.extend(self.bodies.iter().map(|body| {
            let bone = Rigid::of(&world_from_bones[body.bone]);
            Rigid::new(bone.position, bone.rotation * body.bone_from_body)
        }));
    }

    pub(crate) fn total_mass(&self) -> f32 {
        self.bodies[0].subtree_mass
    }
}

impl Follows {
    pub(crate) fn body(self) -> Option<usize> {
        match self {
            Self::Keys => None,
            Self::Body(body) | Self::Parent(body) | Self::Rider(body) => Some(body),
        }
    }
}

impl BoundBody {
    fn new(body: &Body, bone: usize, parent: Option<usize>, attached: bool, rest: &Rigid) -> Self {
        let (corners, radius) = body.shape.corners();
        let center = corners.iter().sum::<Vec3>() / corners.len() as f32;
        let reach = corners.iter().map(|corner| corner.distance(center)).fold(0.0, f32::max) + radius;
        let (moments, axes) = inertia_per_kilogram(&body.shape, &corners, center);
        Self {
            bone,
            parent,
            bone_from_body: rest.rotation.conjugate(),
            center,
            corners,
            radius,
            reach,
            mass: body.mass,
            attached,
            inertia: (moments * body.mass, axes),
            subtree_mass: 0.0,
            subtree_moment: 0.0,
            subtree_point_inertia: 0.0,
        }
    }

    /// The point of the shape that lies furthest against `normal`, with the body at `frame`.
    pub fn deepest_point(&self, frame: &Rigid, normal: Vec3) -> Vec3 {
        let local_normal = frame.rotation.conjugate() * normal;
        let lowest = self.corners.iter().min_by(|a, b| a.dot(local_normal).total_cmp(&b.dot(local_normal)));
        frame.point(lowest.copied().unwrap_or(self.center)) - normal * self.radius
    }
}

/// Of a solid cylinder or box of the shape's extent. The inertia floors make more exactness pointless.
fn inertia_per_kilogram(shape: &Shape, corners: &[Vec3], center: Vec3) -> (Vec3, Quat) {
    let of_box = |half: Vec3| (Vec3::splat(half.length_squared()) - half * half) / 3.0;
    match shape {
        Shape::Capsule { a, b, radius } => {
            let axis = Vec3::from(*b) - Vec3::from(*a);
            let across = radius * radius / 4.0 + (axis.length() + 4.0 / 3.0 * radius).powi(2) / 12.0;
            (
                Vec3::new(0.45 * radius * radius, across, across),
                Quat::from_rotation_arc(Vec3::X, axis.normalize_or(Vec3::X)),
            )
        }
        Shape::Box { rotation, half, .. } => {
            (of_box(Vec3::from(*half)), Quat::from_array(*rotation).normalize())
        }
        Shape::Hull { .. } => (
            of_box(corners.iter().fold(Vec3::ZERO, |half, corner| half.max((*corner - center).abs()))),
            Quat::IDENTITY,
        ),
    }
}

fn weigh_subtrees(bodies: &mut [BoundBody], rest: &[Rigid]) {
    for index in 0..bodies.len() {
        let BoundBody { mass, center, reach, .. } = bodies[index];
        let mut joint = Some(index);
        while let Some(ancestor) = joint {
            let distance = (rest[index].position + center).distance(rest[ancestor].position);
            let body = &mut bodies[ancestor];
            body.subtree_mass += mass;
            // A body centred on its joint still needs strength to turn.
            body.subtree_moment += mass * distance.max(0.5 * reach);
            body.subtree_point_inertia += mass * distance * distance;
            joint = body.parent;
        }
    }
}

fn assign_bones(ragdoll: &Ragdoll, skeleton: &Skeleton, bones: &[usize]) -> Vec<Follows> {
    let mut follows = vec![Follows::Keys; skeleton.bone_count()];
    for (index, body) in ragdoll.bodies.iter().enumerate() {
        for rider in body.riders.iter().filter_map(|name| skeleton.find(name)) {
            follows[rider] = Follows::Rider(index);
        }
    }
    for (index, &bone) in bones.iter().enumerate() {
        follows[bone] = Follows::Body(index);
    }
    for (bone, parent) in skeleton.parents().iter().enumerate() {
        if let (Follows::Keys, Some(body)) = (follows[bone], parent.and_then(|parent| follows[parent].body()))
        {
            follows[bone] = Follows::Parent(body);
        }
    }
    follows
}

fn check_size(ragdoll: &Ragdoll, rest: &[Rigid]) -> Result<(), Error> {
    let tuned_root = Vec3::from(ragdoll.bodies[0].rest);
    let tuned: f32 = ragdoll.bodies.iter().map(|body| Vec3::from(body.rest).distance(tuned_root)).sum();
    let found: f32 = rest.iter().map(|frame| frame.position.distance(rest[0].position)).sum();
    let ratio = found / tuned;
    let measurable = tuned > 0.01 * ragdoll.height;
    if measurable && !(1.0 / SIZE_MISMATCH..=SIZE_MISMATCH).contains(&ratio) {
        return Err(Error::WrongSize { ratio });
    }
    Ok(())
}
