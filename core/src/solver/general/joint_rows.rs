//! What acts on one joint in a substep: springs, friction and stops.

use super::constants::LEAST_IMPLICIT_SHARE;
use crate::solver::command::Spring;
use crate::solver::tree::{Node, diagonal, outer};
use glam::{Mat3A, Vec3A};

/// A capped spring and damper. Its impulse is `push` − `firmness` · the rate of what it acts on.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Pull {
    pub push: Vec3A,
    pub firmness: f32,
    pub cap: f32,
    /// The share of that which keeps it under its cap.
    share: f32,
    /// Whether it is friction, whose push is its own last impulse.
    pub is_dry: bool,
    /// The rate that a dry one holds to.
    goal: Vec3A,
}

impl Pull {
    /// `error` is how far it is off, and the spring's velocity is in the same axes. It acts on the error `lead` seconds ahead.
    pub fn new(spring: &Spring, error: Vec3A, velocity: Vec3A, lead: f32, seconds: f32) -> Self {
        let (stiffness, damping) = (spring.stiffness * seconds, spring.damping + spring.stiffness * lead);
        let firmness = (damping * seconds).max(LEAST_IMPLICIT_SHARE * stiffness * seconds);
        Self {
            push: velocity * firmness - error * stiffness,
            firmness,
            cap: spring.max_force * seconds,
            share: 1.0,
            ..Self::default()
        }
    }

    /// Dry friction, which last gave this `push`.
    pub fn grip(push: Vec3A, firmness: f32, cap: f32) -> Self {
        Self { push: push.clamp_length_max(cap), firmness, cap, share: 1.0, is_dry: true, goal: Vec3A::ZERO }
    }

    pub fn toward(self, goal: Vec3A) -> Self {
        Self { goal, ..self }
    }

    /// How far a rate is from one that a dry pull could still hold it to.
    pub fn shortfall(&self, rate: Vec3A) -> f32 {
        if self.is_dry && self.share == 1.0 { rate.distance(self.goal) } else { 0.0 }
    }

    pub fn update(&mut self, rate: Vec3A, learns: bool) {
        let rate = rate - self.goal;
        if learns && self.is_dry {
            let push = (self.push - rate * self.firmness) * self.share;
            self.push = push * share_under(self.cap, push.length());
        }
        let wanted = self.push - rate * self.firmness;
        let strongest = if self.is_dry { wanted.length() } else { wanted.abs().max_element() };
        self.share = share_under(self.cap, strongest);
    }

    pub fn add_to(&self, matrix: &mut Mat3A, push: &mut Vec3A) {
        *matrix += diagonal(self.firmness * self.share);
        *push += (self.push + self.goal * self.firmness) * self.share;
    }

    /// What it gave, once it has been updated with the solution that has this rate.
    pub fn impulse(&self, rate: Vec3A) -> Vec3A {
        if self.is_dry { self.push } else { (self.push - rate * self.firmness) * self.share }
    }

    pub fn is_spent(&self) -> bool {
        !self.is_dry && self.share < 1.0
    }
}

/// The share of an amount that is under a cap. Which is greater cannot be foreseen, so this has no branch.
#[inline]
pub(super) fn share_under(cap: f32, amount: f32) -> f32 {
    let share = cap / amount;
    if share < 1.0 { share } else { 1.0 }
}

/// Keeps one, two or three coordinates of a joint within a ball. All is in rad/s: angles are over the substep.
#[derive(Debug, Clone, Copy)]
pub(super) struct Stop {
    pub body: usize,
    /// 0 for the swing, 1 for the twist and 2 for `max_drift`.
    pub kind: usize,
    /// From the joint's spin to how fast the coordinates change.
    pub rates: Mat3A,
    /// Where the coordinates end up without any spin.
    pub offset: Vec3A,
    pub radius: f32,
    pub weight: f32,
    pub cap: f32,
    pub impulse: Vec3A,
    /// In this pass, if it is active: its impulse is the first less the second times the coordinates' rates.
    pub law: Option<(Vec3A, Mat3A)>,
}

pub(super) fn joint_spin(nodes: &[Node], body: usize) -> Vec3A {
    nodes[body].turn - nodes[nodes[body].parent].turn
}

impl Stop {
    /// Returns how far the last solution is beyond it, unless it has given all that it may.
    #[inline]
    pub fn update(&mut self, nodes: &[Node], learns: bool) -> f32 {
        let rates = self.rates * joint_spin(nodes, self.body);
        let is_idle = self.law.is_none()
            & (self.impulse == Vec3A::ZERO)
            & ((self.offset + rates).length_squared() <= self.radius * self.radius);
        if is_idle { 0.0 } else { self.bear(rates, learns) }
    }

    #[inline]
    fn bear(&mut self, rates: Vec3A, learns: bool) -> f32 {
        let give = self.weight.recip();
        let beyond = |impulse: Vec3A| {
            let (way, length) = (self.offset + rates - impulse * give).normalize_and_length();
            (length > self.radius).then_some((way, length - self.radius, length))
        };
        if learns && self.law.is_some() {
            let impulse =
                beyond(self.impulse).map(|(way, excess, _)| way * -(excess * self.weight).min(self.cap));
            self.impulse = impulse.unwrap_or_default();
        }
        self.law = beyond(self.impulse).map(|(way, excess, length)| {
            let weight = self.weight.min(self.cap / excess);
            let across = weight * excess / length;
            let firmness = diagonal(across) + outer(way * (weight - across), way);
            (firmness * rates - way * (weight * excess), firmness)
        });
        if self.cap.is_finite() { 0.0 } else { (self.offset + rates).length() - self.radius }
    }

    #[inline]
    pub fn add_to(&self, nodes: &mut [Node]) {
        if let Some((push, firmness)) = self.law {
            let gradients = self.rates.transpose();
            nodes[self.body].joint += gradients * firmness * self.rates;
            nodes[self.body].joint_torque += gradients * push;
        }
    }

    pub fn is_leant_on(&self) -> bool {
        self.kind < 2 && self.impulse != Vec3A::ZERO
    }
}
