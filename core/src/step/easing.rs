//! Bringing a character to where another machine has it, a little in each step.

use super::State;
use crate::math::{Rigid, Velocity, renormalize, turn_of, turn_vector};
use crate::values::fade::ease;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// s: the shortest and the longest easing.
const SECONDS: [f32; 2] = [0.05, 10.0];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Easing {
    /// Per body, in the world. Only the root and severed limbs have their positions.
    pub(super) goals: Vec<Rigid>,
    /// Whether those lie still. Otherwise the other machine has moved on, and only the differences count.
    is_still: bool,
    /// Per body: the shift and the turn that are left to make, the turn in its parent's frame if it has one.
    left: Vec<Velocity>,
    /// m/s that are left to give all the bodies.
    velocity: Vec3,
    /// From 0 to 1, and how far that goes in a second.
    progress: f32,
    rate: f32,
}

impl Easing {
    /// `velocity` is that of the goals' centre of mass, unless they lie still.
    pub fn new(state: &State, goals: Vec<Rigid>, velocity: Option<Vec3>, seconds: f32) -> Self {
        Self {
            left: (0..goals.len()).map(|body| state.way_to(&goals, body)).collect(),
            goals,
            is_still: velocity.is_none(),
            velocity: velocity.map_or(Vec3::ZERO, |velocity| velocity - state.mean_velocity()),
            progress: 0.0,
            rate: if seconds.is_nan() { SECONDS[0] } else { seconds.clamp(SECONDS[0], SECONDS[1]) }.recip(),
        }
    }
}

impl State {
    /// Of the centre of mass.
    pub fn mean_velocity(&self) -> Vec3 {
        match self.pace {
            super::Pace::OnKeys => self.mixer.senses.velocity,
            _ => self.binding.mean_by_mass(&self.mixer.severed, |body| self.velocities[body].linear),
        }
    }

    fn joined_parent(&self, body: usize) -> Option<usize> {
        self.binding.bodies[body].parent.filter(|_| !self.bodies[body].cut)
    }

    fn way_to(&self, goals: &[Rigid], body: usize) -> Velocity {
        let (now, goal) = (self.bodies[body].simulated, goals[body]);
        match self.joined_parent(body) {
            Some(parent) => {
                let (now, goal) = (self.bodies[parent].simulated.seeing(&now), goals[parent].seeing(&goal));
                Velocity { linear: Vec3::ZERO, angular: turn_vector(goal.turn_from(&now)) }
            }
            None => Velocity::between(&now, &goal, Vec3::ZERO, 1.0),
        }
    }

    /// Moves the bodies by this step's share, which gives them no velocity. `before` is a buffer.
    pub(super) fn ease(&mut self, before: &mut Vec<(Rigid, Velocity)>) {
        self.eased = None;
        let Some(mut easing) = self.easing.take_if(|_| !self.restart) else { return };
        let done = ease(easing.progress);
        easing.progress = (easing.progress + easing.rate * self.seconds).min(1.0);
        let share = if done < 1.0 { (ease(easing.progress) - done) / (1.0 - done) } else { 1.0 };
        before.clear();
        for (body, left) in easing.left.iter_mut().enumerate() {
            let way = if easing.is_still { self.way_to(&easing.goals, body) } else { *left };
            before.push((self.bodies[body].simulated, way * share));
            *left = way * (1.0 - share);
        }
        for (body, &(frame, Velocity { linear, angular })) in before.iter().enumerate() {
            let moved =
                |it: Rigid| Rigid::new(it.position + linear, renormalize(turn_of(angular) * it.rotation));
            self.bodies[body].simulated = match self.joined_parent(body) {
                Some(parent) => self.bodies[parent].simulated * moved(before[parent].0.seeing(&frame)),
                None => moved(frame),
            };
            self.kicks[body].linear += easing.velocity * share;
            if easing.is_still {
                self.velocities[body] = self.velocities[body] * (1.0 - share);
            }
        }
        if let Some(general) = &mut self.general {
            general.memory.rest.stir();
            if easing.is_still {
                general.memory.rest.set(ease(easing.progress));
            }
        }
        easing.velocity *= 1.0 - share;
        self.eased = Some(easing.is_still && easing.progress == 1.0);
        self.easing = (easing.progress < 1.0).then_some(easing);
    }
}
