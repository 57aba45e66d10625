//! Bringing a character to where another machine has it, a little in each step.

use crate::binding::Binding;
use crate::draw::BodyState;
use crate::math::{Rigid, Velocity, renormalize, turn_of, turn_vector};
use crate::values::fade::ease;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// s: the shortest and the longest easing.
const SECONDS: [f32; 2] = [0.05, 10.0];

/// Against an even pace. Any steeper, it would overshoot.
const STEEPEST_START: f32 = 3.0;

/// m: the length by which a joint's turn is compared with a shift.
const LIMB: f32 = 0.3;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Easing {
    /// Per body, in the world. Only the root and severed limbs have their positions.
    pub(super) goals: Vec<Rigid>,
    /// Whether those lie still. Otherwise the other machine has moved on, and only the differences count.
    pub(super) is_still: bool,
    /// Per body: the shift and the turn that are left to make, the turn in its parent's frame if it has one.
    left: Vec<Velocity>,
    /// m/s that are left to give all the bodies.
    velocity: Vec3,
    /// From 0 to 1, and how far that goes in a second.
    pub(super) progress: f32,
    rate: f32,
    /// How fast it starts, against an even pace.
    slope: f32,
}

impl Easing {
    /// `velocity` is what the centre of mass lacks of the goals' own, unless they lie still.
    pub fn new(
        binding: &Binding,
        bodies: &[BodyState],
        goals: Vec<Rigid>,
        velocity: Option<Vec3>,
        seconds: f32,
    ) -> Self {
        Self {
            left: (0..goals.len()).map(|body| way_to(binding, bodies, &goals, body)).collect(),
            goals,
            is_still: velocity.is_none(),
            velocity: velocity.unwrap_or_default(),
            progress: 0.0,
            slope: 0.0,
            rate: if seconds.is_nan() { SECONDS[0] } else { seconds.clamp(SECONDS[0], SECONDS[1]) }.recip(),
        }
    }

    /// Goes on at the pace that an earlier easing had reached. Starting from rest would judder at each pose.
    pub fn after(self, earlier: Option<&Self>) -> Self {
        let slope = earlier.map_or(0.0, Self::pace) / (self.distance() * self.rate).max(f32::EPSILON);
        // What is left may be too little for that pace, and is then made up sooner.
        let rate = (self.rate * (slope / STEEPEST_START).max(1.0)).min(SECONDS[0].recip());
        Self { slope: slope.min(STEEPEST_START), rate, ..self }
    }

    /// The share of the whole way that is made at some `progress`.
    fn done(&self, progress: f32) -> f32 {
        ease(progress) + self.slope * progress * (1.0 - progress) * (1.0 - progress)
    }

    /// Metres that are left for the body that has the furthest to go.
    fn distance(&self) -> f32 {
        self.left.iter().map(|way| way.linear.length() + LIMB * way.angular.length()).fold(0.0, f32::max)
    }

    /// The same body's m/s.
    fn pace(&self) -> f32 {
        let (done, left) = (self.progress, 1.0 - self.progress);
        let slope = left * (6.0 * done + self.slope * (1.0 - 3.0 * done));
        self.distance() * self.rate * slope / (1.0 - self.done(done)).max(f32::EPSILON)
    }

    /// Moves the bodies by a step's share, which gives them no velocity. `before` is a buffer. Returns that share of
    /// what was left, and the velocity to add to every body.
    pub(super) fn advance(
        &mut self,
        binding: &Binding,
        bodies: &mut [BodyState],
        seconds: f32,
        before: &mut Vec<(Rigid, Velocity)>,
    ) -> (f32, Vec3) {
        let done = self.done(self.progress);
        self.progress = (self.progress + self.rate * seconds).min(1.0);
        let share = if done < 1.0 { (self.done(self.progress) - done) / (1.0 - done) } else { 1.0 };
        before.clear();
        for (body, left) in self.left.iter_mut().enumerate() {
            let way = if self.is_still { way_to(binding, bodies, &self.goals, body) } else { *left };
            before.push((bodies[body].simulated, way * share));
            *left = way * (1.0 - share);
        }
        for (body, &(frame, Velocity { linear, angular })) in before.iter().enumerate() {
            let moved =
                |it: Rigid| Rigid::new(it.position + linear, renormalize(turn_of(angular) * it.rotation));
            bodies[body].simulated = match binding.bodies[body].parent.filter(|_| !bodies[body].cut) {
                Some(parent) => bodies[parent].simulated * moved(before[parent].0.seeing(&frame)),
                None => moved(frame),
            };
        }
        let kick = self.velocity * share;
        self.velocity *= 1.0 - share;
        (share, kick)
    }
}

fn way_to(binding: &Binding, bodies: &[BodyState], goals: &[Rigid], body: usize) -> Velocity {
    let (now, goal) = (bodies[body].simulated, goals[body]);
    match binding.bodies[body].parent.filter(|_| !bodies[body].cut) {
        Some(parent) => {
            let (now, goal) = (bodies[parent].simulated.seeing(&now), goals[parent].seeing(&goal));
            Velocity { linear: Vec3::ZERO, angular: turn_vector(goal.turn_from(&now)) }
        }
        None => Velocity::between(&now, &goal, Vec3::ZERO, 1.0),
    }
}
