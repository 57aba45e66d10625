//! Before the launch: the bounds that keep a character from flying.
//!
//! What the game or the world gives it, it keeps. Its own drives may lift it only a little above its keys, or off the
//! ground: a stiff muscle on a floor would otherwise throw it out of the level.

use super::command::Drives;
use crate::constants::{LOOSE_HEADROOM, PINNED_HEADROOM};
use crate::math::{Rigid, Velocity, rotate};
use crate::targets::Motion;
use crate::tuning::body_values::BodyValues;
use crate::tuning::channel::Channel;
use crate::values::help::{nearness, strength};
use glam::{Vec3, Vec3A};
use serde::{Deserialize, Serialize};

/// A centre of mass.
#[derive(Debug, Clone, Copy)]
struct Center {
    position: Vec3,
    velocity: Vec3,
}

/// What has a say in a character's height in one step.
#[derive(Debug, Clone, Copy)]
enum Footing {
    /// It is pinned toward targets that have this centre.
    Pinned(Center),
    /// Its muscles have something to push against.
    Grounded,
    /// It is in the air, has no drives, or is being moved by something else.
    Free,
}

/// What the bounds are worked out from.
pub(crate) struct Task<'a> {
    pub drives: Drives<'a>,
    /// Each body's frame and velocity at the last step's end.
    pub bodies: &'a [(Rigid, Velocity)],
    pub kicks: Option<&'a [Velocity]>,
    /// If the bodies start afresh on their targets: whether they move as those do.
    pub restarts_moving: Option<bool>,
    /// Whether something other than its drives may be moving it.
    pub is_moved: bool,
    /// Whether it touched anything in the last step.
    pub was_touching: bool,
}

/// What a character's drives may do in one step.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Grounding {
    /// Metres against gravity: the highest that its centre of mass may coast to.
    ceiling: f32,
    /// m/s: the fastest that the centre of mass may start the step rising.
    pub top_speed: f32,
    /// The share of its help that is left this far from the targets.
    pub nearness: f32,
    /// The share of `max_torque` that is left.
    pub strength: f32,
}

impl Default for Grounding {
    fn default() -> Self {
        Self { ceiling: f32::MIN, top_speed: f32::INFINITY, nearness: 1.0, strength: 1.0 }
    }
}

impl Grounding {
    /// For a new origin, from which all is this much higher.
    pub fn shift(&mut self, rise: f32) {
        self.ceiling += rise;
    }

    pub fn updated(mut self, task: &Task) -> Self {
        let Task { drives: ref drives @ Drives { binding, targets, gravity, .. }, bodies, .. } = *task;
        let (bound, size, up) = (&binding.bodies, binding.size, -gravity.normalize_or(Vec3::NEG_Y));
        let center_of = |frame: &Rigid, body: usize| {
            Vec3A::from(frame.position) + rotate(frame.rotation, bound[body].center.into())
        };
        let [position, velocity, own_position, own_velocity] =
            binding.means_by_mass(drives.severed, |body| {
                let (Motion { clip, root, .. }, (frame, velocity)) = (&targets.motion[body], &bodies[body]);
                let keyed = Vec3A::from(clip.linear) + Vec3A::from(root.linear);
                [center_of(&targets.start[body], body), keyed, center_of(frame, body), velocity.linear.into()]
            });
        let target = Center { position, velocity };
        let (center, turn) = if let Some(is_moving) = task.restarts_moving {
            self.ceiling = f32::MIN;
            (Center { velocity: target.velocity * f32::from(is_moving), ..target }, 0.0)
        } else {
            (
                Center { position: own_position, velocity: own_velocity },
                bodies[0].0.angle_to(&targets.start[0]),
            )
        };
        let footing = task.footing(target);
        let kick = task.kicks.map_or(Vec3::ZERO, |kicks| drives.mean_by_mass(|body| kicks[body].linear));
        self.top_speed = self.move_ceiling(drives, center, kick, footing);
        let rise = (center.position - target.position).dot(up);
        let lowest = |place: &dyn Fn(usize) -> Vec3| {
            (0..bound.len()).map(|it| place(it).dot(up)).fold(f32::MAX, f32::min)
        };
        let rearing = match footing {
            Footing::Pinned(_) => rise,
            // Its keys may be anywhere, so each is measured from its own lowest joint.
            Footing::Grounded => {
                rise - lowest(&|it| bodies[it].0.position) + lowest(&|it| targets.start[it].position)
            }
            Footing::Free => 0.0,
        };
        Self { nearness: nearness(rise / size, turn), strength: strength(rearing / size), ..self }
    }

    /// Returns the top speed that the ceiling then allows. `kick` is what the game adds to the centre's velocity.
    fn move_ceiling(&mut self, drives: &Drives, center: Center, kick: Vec3, footing: Footing) -> f32 {
        let (up, pull) = (-drives.gravity).normalize_and_length();
        let (height, size) = (center.position.dot(up), drives.binding.size);
        // A ramp can turn any of its speed into height.
        let reach = |velocity: Vec3| height + velocity.length_squared() / (2.0 * pull);
        let (own, carried) = match footing {
            _ if pull == 0.0 => return f32::INFINITY,
            Footing::Pinned(target) => {
                (target.position.dot(up) + PINNED_HEADROOM * size, target.velocity.dot(up))
            }
            Footing::Grounded => (height + LOOSE_HEADROOM * size, 0.0),
            Footing::Free => {
                self.ceiling = reach(center.velocity + kick);
                return f32::INFINITY;
            }
        };
        self.ceiling = self.ceiling.min(reach(center.velocity)).max(own);
        let top_speed = |ceiling: f32| carried.max(0.0) + (2.0 * pull * (ceiling - height).max(0.0)).sqrt();
        if kick != Vec3::ZERO {
            let excess = (center.velocity.dot(up) - top_speed(self.ceiling)).max(0.0);
            self.ceiling = self.ceiling.max(reach(center.velocity - up * excess + kick));
        }
        top_speed(self.ceiling)
    }
}

impl Task<'_> {
    fn footing(&self, target: Center) -> Footing {
        // A limp body swings from an animated one as far as that swings it.
        let is_driven = |values: &BodyValues| {
            let is_helped = values[Channel::Support] > 0.0 || values[Channel::Assist] > 0.0;
            let has_stops = values[Channel::MaxDrift] < Channel::MaxDrift.spec().max;
            // Added inertia stores more in a spin than a true body could.
            let is_flywheel = values[Channel::Inertia] > 1.0;
            !values.is_animated() && (!values.is_limp() || is_helped || has_stops || is_flywheel)
        };
        if self.is_moved || !self.drives.values.iter().any(is_driven) {
            Footing::Free
        } else if self.drives.pinned {
            Footing::Pinned(target)
        } else if self.was_touching {
            Footing::Grounded
        } else {
            Footing::Free
        }
    }
}
