//! What a pose is bent out of, and how readily each of its joints gives way.

use crate::binding::Binding;
use crate::binding::limits::Limits;
use crate::collision::Plane;
use crate::math::{Rigid, renormalize, rotate, turn_of};
use crate::tuning::body_values::BodyValues;
use glam::{Vec3, Vec3A};

/// How a body takes part in pushing.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Yield {
    /// The share of its depth that is corrected. At 0 it passes through, and its joint does not bend.
    pub share: f32,
    /// The ground may lift it and turn it, but not move it along: a planted foot.
    pub planted: bool,
}

/// A point of a body that must stay at a place: a hand on a grip.
#[derive(Debug, Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(crate) struct Tie {
    pub body: usize,
    /// In the body's frame.
    pub point: Vec3,
    /// The body that `place` is on. With none, it is in the world.
    pub to: Option<usize>,
    pub place: Rigid,
    /// Whether the body takes the place's rotation too.
    pub turns: bool,
    /// Metres that it may stray.
    pub give: f32,
}

/// What to push, and against what.
pub(crate) struct Surroundings<'a> {
    pub binding: &'a Binding,
    pub planes: &'a [Plane],
    /// Each patch of skin on its body.
    pub skin: &'a [Rigid],
    pub ties: &'a [Tie],
    pub yields: &'a [Yield],
    pub limits: Limits<'a>,
    /// Metres of depth in the ground that are left alone. Walls, which bear no weight, get a quarter.
    pub slop: f32,
    /// Whether the ground lifts the whole character, as it should a standing one, and not just its limbs.
    pub lifts: bool,
    /// The values and the keyed frames, to hold animated bodies on their keys below simulated ones.
    pub anchors: Option<(&'a [BodyValues], &'a [Rigid])>,
    /// Near a wall, the keyed frames: the bodies must not be bent further into each other than they are there.
    pub separated_as: Option<&'a [Rigid]>,
    /// Near a wall, the keyed frames and the metres by which a body may outdo them in gaining speed. See [`pacing`](super::pacing).
    pub paced_as: Option<(&'a [Rigid], f32)>,
    /// The most metres by which a step may move a body further out. What is left waits for the next.
    pub eased_by: Option<f32>,
    /// Whether it follows keys that have moved since the last step.
    pub is_animated: bool,
    /// Where the joints that are given put the bodies, if that is known.
    pub placed: Option<&'a [Rigid]>,
}

impl Surroundings<'_> {
    /// Whether a plane lifts the whole character. Small gaps in a snake's joints add up to a drawn tail that is deep
    /// in the ground, and that bends out instead. So does an arm whose weapon is keyed through the floor.
    pub(super) fn is_lifted_by(&self, plane: &Plane) -> bool {
        self.lifts
            && plane.is_ground
            && !self.binding.has_item(plane.body)
            && !(self.anchors.is_some() && self.binding.is_far_end(plane.body))
    }

    /// How readily a joint gives way, from 0 to 1.
    #[inline]
    pub(super) fn mobility(&self, body: usize) -> f32 {
        self.yields[body].share * self.binding.bodies[body].freedom
    }

    /// Turns a body's joint, in its parent's frame, as far as its limit allows. Returns whether that stopped it.
    pub(super) fn turn_joint(&self, body: usize, turn: Vec3A, joint: &mut Rigid) -> bool {
        let turned = renormalize(turn_of(turn) * joint.rotation);
        let clamped = self.limits.of(body).and_then(|limit| limit.clamp(turned));
        joint.rotation = clamped.unwrap_or(turned);
        clamped.is_some()
    }

    /// How fast a turn of a joint about each of the world's axes moves a point along a direction.
    #[inline]
    pub(super) fn lever(&self, world: &[Rigid], body: usize, point: Vec3A, direction: Vec3A) -> Vec3A {
        let lever = (point - Vec3A::from(world[body].position)).cross(direction);
        let parent = &world[self.binding.bodies[body].parent.unwrap_or(0)];
        self.hinge_axis(body)
            .map_or(lever, |axis| lever.project_onto_normalized(rotate(parent.rotation, axis)))
    }

    #[inline]
    pub(super) fn hinge_axis(&self, body: usize) -> Option<Vec3A> {
        self.limits.bound[body].as_ref()?.hinge_axis
    }

    /// Whether a plane's body, or its skin, may be within `gap` of it.
    #[inline]
    pub(super) fn is_within(&self, plane: &Plane, world: &[Rigid], gap: f32) -> bool {
        let (body, frame) = (&self.binding.bodies[plane.body], &world[plane.body]);
        !body.is_clear_of(plane, frame, gap)
            || !plane.is_ground
                && self.binding.skin.may_reach(
                    (plane.body, frame),
                    self.skin,
                    (plane.normal, plane.offset + gap),
                )
    }

    /// The deepest point of a plane's body, and how far it has to come out.
    pub(super) fn depth_in(&self, plane: &Plane, world: &[Rigid]) -> (Vec3, f32) {
        let (body, frame) = (&self.binding.bodies[plane.body], &world[plane.body]);
        let shape = (!body.is_clear_of(plane, frame, 0.0)).then(|| body.depth_in(plane, frame));
        // Clips are keyed with soles and backs a little way in the ground, which nobody sees.
        let slop = if plane.is_ground { self.slop } else { 0.25 * self.slop };
        let skin = (!plane.is_ground).then(|| {
            let least = shape.map_or(0.0, |(_, depth)| depth.max(0.0));
            self.binding.skin.deeper_than(
                least,
                (plane.body, frame),
                self.skin, // An outline falls a little short of its skin already, and gets no slop.
                (plane.normal, plane.offset + slop),
            )
        });
        let Some((point, depth)) = skin.flatten().or(shape) else { return (frame.position, 0.0) };
        (point, (depth - slop) * self.yields[plane.body].share)
    }
}
