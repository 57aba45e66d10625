//! A grip as the solver sees it.

use crate::event::ThingId;
use crate::math::{Rigid, Velocity};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// What is at a grip's other end.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub(crate) enum Anchor {
    /// It goes its own way, whatever pulls on it.
    #[default]
    Firm,
    /// The survey has it among its neighbours.
    Loose,
    /// Another character, which solves its own side from how both began the step. This is the lighter one's kilograms.
    Shared(f32),
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Gripping {
    pub body: usize,
    /// In the body's frame.
    pub point: Vec3,
    /// With none, it holds on to the world.
    pub thing: Option<ThingId>,
    /// Whether that is a character which holds on too.
    pub is_mutual: bool,
    /// Where the point belongs and how the body is turned there: in the world, and from its first step on the thing.
    pub place: Rigid,
    pub has_begun: bool,
    pub is_rigid: bool,
    /// Newtons: what breaks it, and what it has lately borne.
    pub breaks_at: f32,
    pub force: f32,
    /// How far the point may still be from its place, and how fast that shrinks, in m/s.
    pub slack: Vec3,
    pub closing: f32,
    /// The body's frame at the last step's start.
    pub last: Option<Rigid>,
    /// The rest is of the present step. `goal` is the place in the world at its start, and `velocity` is that of the goal.
    pub anchor: Anchor,
    pub goal: Rigid,
    pub velocity: Velocity,
    /// The force and the torque that it has learnt.
    pub load: [Vec3; 2],
    /// N·s on the body.
    pub impulse: Vec3,
}

impl Gripping {
    pub fn shift(&mut self, by: Vec3) {
        self.last.iter_mut().for_each(|last| last.position += by);
        if self.thing.is_none() || !self.has_begun {
            self.place.position += by;
        }
    }

    /// The turn that would take a body to its goal's.
    pub fn turn_to(&self, rotation: Quat, goal: Quat) -> Vec3 {
        crate::math::turn_vector(goal * rotation.conjugate()) * f32::from(self.is_rigid)
    }
}
