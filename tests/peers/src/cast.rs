//! The rig, ragdoll and clips that every engine is given.

use crate::Result;
use glam::{Quat, Vec3};
use serde::Deserialize;
use serde_json::{Value, json};
use tonus_core::authoring::{self, Binding, Limit, Rigid};
use tonus_core::rapier_0_36::rapier3d::parry::query;
use tonus_core::rapier_0_36::rapier3d::prelude::{Collider, Pose, Shape};
use tonus_core::{Bone, Skeleton, Transform, Tuning};

/// m: shapes that the keys bring this near each other never collide, in any engine.
const KEYED_OVERLAP: f32 = 0.003;

#[derive(Deserialize)]
struct Written {
    rig: String,
    clip_names: Vec<String>,
    tuning: Value,
    names: Vec<String>,
    parents: Vec<Option<usize>>,
    rest: Vec<Transform>,
    placement: Transform,
    clips: Vec<Vec<Vec<Transform>>>,
}

pub struct Clip {
    /// Per step: the bones.
    pub poses: Vec<Vec<Transform>>,
    /// Per step: the bodies, with the character at the origin.
    pub bodies: Vec<Vec<Rigid>>,
    /// Per step, in metres: what raises the keys out of the floor, which real clips enter. Tonus would do so by
    /// itself, and a peer would fight the floor and be blamed for it.
    pub lifts: Vec<f32>,
}

impl Clip {
    fn new(binding: &Binding, poses: Vec<Vec<Transform>>) -> Self {
        let bodies: Vec<Vec<Rigid>> =
            poses.iter().map(|pose| bodies_of(binding, pose, &Transform::IDENTITY)).collect();
        let lift = |frames: &Vec<Rigid>| {
            let depths =
                binding.bodies.iter().zip(frames).map(|(body, at)| -body.deepest_point(at, Vec3::Y).y);
            depths.fold(0.0, f32::max)
        };
        Self { lifts: bodies.iter().map(lift).collect(), poses, bodies }
    }
}

pub struct Cast {
    rig: String,
    clip_names: Vec<String>,
    pub tuning: Value,
    pub binding: Binding,
    pub clips: Vec<Clip>,
    /// The rest pose, as a clip of one step.
    pub rest: Clip,
    /// Per pair of bodies, in rows: whether they collide.
    pub collides: Vec<bool>,
    /// The body that blows land on.
    pub chest: usize,
    colliders: Vec<Collider>,
}

/// A joint's limit, in radians.
#[derive(Clone, Copy)]
pub struct Range {
    pub parent_from_limit: Quat,
    pub child_from_limit: Quat,
    pub swing: f32,
    pub twist: [f32; 2],
}

impl Range {
    fn new(limit: &Limit) -> Self {
        let child_from_limit = Quat::from_array(limit.frame).normalize();
        let parent_from_limit = (Quat::from_array(limit.center) * child_from_limit).normalize();
        let (swing, twist) = (limit.swing.to_radians(), limit.twist.map(f32::to_radians));
        Self { parent_from_limit, child_from_limit, swing, twist }
    }

    /// The turn from the middle of the range, for a child's rotation in its parent's frame.
    pub fn turn(&self, rotation: Quat) -> Quat {
        let turn = self.parent_from_limit.conjugate() * rotation * self.child_from_limit;
        if turn.w < 0.0 { -turn } else { turn }
    }

    pub fn swing_and_twist(&self, rotation: Quat) -> (f32, f32) {
        let turn = self.turn(rotation);
        (2.0 * turn.y.hypot(turn.z).atan2(turn.x.hypot(turn.w)), 2.0 * turn.x.atan2(turn.w))
    }
}

impl Cast {
    pub fn read(file: &std::path::Path) -> Result<Self> {
        let Written { rig, clip_names, tuning, names, parents, rest, placement, clips } =
            serde_json::from_slice(&std::fs::read(file)?)?;
        let bones = names.into_iter().zip(parents).zip(rest);
        let skeleton = Skeleton::new(bones.map(|((name, parent), rest)| Bone { name, parent, rest }))?;
        let binding =
            Binding::new(&Tuning::from_json(&tuning.to_string())?, &skeleton.with_placement(placement))?;
        let clip = |poses| Clip::new(&binding, poses);
        let shapes = authoring::file(&binding.tuning).ragdoll.bodies.iter().map(|body| &body.shape);
        let chest = authoring::file(&binding.tuning)
            .ragdoll
            .bodies
            .iter()
            .position(|body| body.role.as_deref() == Some("chest"));
        let mut cast = Self {
            chest: chest.ok_or("the cast has no chest")?,
            colliders: shapes.map(authoring::collider_for).collect(),
            clips: clips.into_iter().map(clip).collect(),
            rest: clip(vec![binding.skeleton.rest_pose().to_vec()]),
            collides: Vec::new(),
            rig,
            clip_names,
            tuning,
            binding,
        };
        let count = cast.colliders.len();
        cast.collides = (0..count * count).map(|pair| cast.may_collide(pair / count, pair % count)).collect();
        Ok(cast)
    }

    pub fn summary(&self) -> Value {
        json!({
            "rig": self.rig,
            "clips": self.clip_names,
            "bones": self.binding.skeleton.bone_count(),
            "bodies": self.binding.bodies.len(),
            "colliding_pairs": self.collides.iter().filter(|&&collides| collides).count() / 2,
        })
    }

    pub fn ragdoll(&self) -> &authoring::Ragdoll {
        &authoring::file(&self.binding.tuning).ragdoll
    }

    pub fn range(&self, body: usize) -> Option<Range> {
        self.binding.bodies[body].parent.and(self.ragdoll().bodies[body].limit.as_ref()).map(Range::new)
    }

    /// How far a body at `frame` reaches along a direction.
    pub fn extent(&self, body: usize, frame: &Rigid, direction: Vec3) -> f32 {
        self.binding.bodies[body].deepest_point(frame, -direction).dot(direction)
    }

    /// The distance between two bodies, negative if they overlap; `None` if it is over `within`.
    pub fn gap(&self, bodies: [usize; 2], frames: [&Rigid; 2], within: f32) -> Option<f32> {
        let [first, second] = bodies.map(|body| &self.binding.bodies[body]);
        let apart = frames[0].point(first.center).distance(frames[1].point(second.center));
        (apart < first.reach + second.reach + within).then_some(())?;
        let [first, second] = bodies.map(|body| &self.colliders[body]);
        let pose = |frame: &Rigid, collider: &Collider| {
            Pose::from_parts(frame.position, frame.rotation) * *collider.position()
        };
        let poses = [pose(frames[0], first), pose(frames[1], second)];
        Some(query::contact(&poses[0], first.shape(), &poses[1], second.shape(), within).ok()??.dist)
    }

    /// How deep a body is in a shape at the origin.
    pub fn overlap(&self, body: usize, frame: &Rigid, shape: &dyn Shape) -> f32 {
        let own = &self.colliders[body];
        let pose = Pose::from_parts(frame.position, frame.rotation) * *own.position();
        query::contact(&pose, own.shape(), &Pose::IDENTITY, shape, 0.0)
            .ok()
            .flatten()
            .map_or(0.0, |it| -it.dist)
    }

    fn may_collide(&self, a: usize, b: usize) -> bool {
        let (a, b, ragdoll) = (a.min(b), a.max(b), self.ragdoll());
        let names = [a, b].map(|body| &ragdoll.bodies[body].bone);
        let mut keys = self.clips.iter().chain([&self.rest]).flat_map(|clip| &clip.bodies);
        a != b
            && self.binding.bodies[b].parent != Some(a)
            && !ragdoll.no_collision.iter().any(|pair| names.iter().all(|name| pair.contains(name)))
            && keys.all(|frames| self.gap([a, b], [&frames[a], &frames[b]], KEYED_OVERLAP).is_none())
    }
}

/// Each body's frame in the world, for a pose of the bones.
pub fn bodies_of(binding: &Binding, pose: &[Transform], root: &Transform) -> Vec<Rigid> {
    let mut bodies = Vec::new();
    binding.place_bodies(&authoring::world_from_bones(&binding.skeleton, pose, root), &mut bodies);
    bodies
}
