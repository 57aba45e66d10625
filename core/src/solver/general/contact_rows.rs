//! One contact in a substep: with what is around, or between two of the tree's nodes.

use super::constants::*;
use super::joint_rows::share_under;
use crate::collision::pairs::Pair;
use crate::collision::probe::ContactPoint;
use crate::solver::tree::{Node, Response, diagonal, outer, skew};
use glam::Vec3A;

/// How a contact finds its impulse.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Law {
    /// It learns whatever impulse keeps the body out.
    Firm,
    /// It is a spring, so that two characters who each solve their own side of it feel the same force.
    Shared,
    /// It is solved as a pair with the loose body that has this node.
    Paired(usize),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct ContactRow {
    pub at: ContactPoint,
    pub law: Law,
    /// The velocity that the point is measured against.
    pub surface: Vec3A,
    /// m/s: the least speed along the normal.
    pub least: f32,
    /// Kilograms.
    pub weight: f32,
    pub friction: f32,
    /// N·s, along the normal and across it.
    pub pressure: f32,
    pub grip: Vec3A,
    /// Whether the keys slide the body over the ground here.
    pub is_keyed: bool,
    /// In this pass: whether it pushes, and the share of its weight that friction has.
    pub is_active: bool,
    pub sticking: f32,
}

/// The least speed at which a gap must open. A slight overlap is allowed, so that a resting contact stays one.
pub(super) fn least_speed(gap: f32, size: f32, seconds: f32) -> f32 {
    let room = gap + CONTACT_SLOP * size;
    if room > 0.0 { -room / seconds } else { (-room * OVERLAP_UNDONE / seconds).min(OVERLAP_SPEED * size) }
}

impl ContactRow {
    pub fn velocity(&self, nodes: &[Node]) -> Vec3A {
        let node = &nodes[self.at.body];
        node.shift + node.turn.cross(self.at.arm) - self.surface
    }

    /// N·s on the body.
    pub fn impulse(&self) -> Vec3A {
        self.at.normal * self.pressure + self.grip
    }

    /// Takes its state from the last solution, and with `learns` its impulses too. Returns the speed
    /// that it lacks, in m/s.
    #[inline]
    pub fn update(&mut self, nodes: &[Node], learns: bool) -> f32 {
        let velocity = self.velocity(nodes);
        let leaving = velocity.dot(self.at.normal);
        // Most points are only watched.
        let is_idle = !self.is_active & (self.pressure <= 0.0) & (leaving >= self.least);
        if is_idle || matches!(self.law, Law::Paired(_)) { 0.0 } else { self.bear(velocity, leaving, learns) }
    }

    #[inline]
    fn bear(&mut self, velocity: Vec3A, leaving: f32, learns: bool) -> f32 {
        let sliding = velocity - self.at.normal * leaving;
        let wanted = |pressure: f32| pressure + self.weight * (self.least - leaving);
        let before = if learns && self.pressure > 0.0 { self.pressure } else { f32::MAX };
        if learns && self.is_active {
            self.pressure = wanted(self.learnt()).max(0.0);
            let grip = (self.grip - sliding * self.weight) * self.sticking;
            self.grip = grip * share_under(self.friction * self.pressure, grip.length());
            self.is_active = self.pressure > 0.0;
        } else {
            self.is_active = self.pressure > 0.0 || leaving < self.least;
        }
        let (cap, pull) =
            (self.friction * self.pressure.min(before), (self.grip - sliding * self.weight).length());
        self.sticking = share_under(cap, pull) * f32::from(cap > 0.0);
        if self.is_active && self.law == Law::Firm { (self.least - leaving).abs() } else { 0.0 }
    }

    fn learnt(&self) -> f32 {
        if self.law == Law::Firm { self.pressure } else { 0.0 }
    }

    #[inline]
    pub fn add_to(&self, nodes: &mut [Node]) {
        if !self.is_active {
            return;
        }
        let ContactPoint { body, arm, normal, .. } = self.at;
        let (node, across, lever) = (&mut nodes[body], self.weight * self.sticking, skew(arm));
        let firmness = diagonal(across) + outer(normal * (self.weight - across), normal);
        let push = normal * (self.learnt() + self.weight * self.least)
            + self.grip * self.sticking
            + firmness * self.surface;
        let levered = firmness * lever;
        node.linear += firmness;
        node.mixed -= levered;
        node.angular -= lever * levered;
        node.force += push;
        node.torque += arm.cross(push);
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// It parts two of the character's bodies.
    Own,
    /// It parts a body from a loose one, for the contact at this place.
    Loose(usize),
    /// It is that contact's friction along one axis, and comes this many rows after the one that parts them.
    Friction(usize, usize),
    /// It holds a loose body along one axis, for the grip at this place, with at most this many N·s either way.
    Grip(usize, f32),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct PairRow {
    pub role: Role,
    pub pair: Pair,
    /// Per body: the force and the torque of a unit of impulse. A body that a passenger presses on feels none of it.
    pub pushes: [(Vec3A, Vec3A); 2],
    pub is_felt: [bool; 2],
    pub least: f32,
    pub weight: f32,
    /// N·s.
    pub pressure: f32,
    /// In this pass, once it is known: how fast a unit of impulse parts them.
    pub yielding: Option<f32>,
}

impl PairRow {
    fn sides(&self) -> impl Iterator<Item = (usize, (Vec3A, Vec3A))> {
        [0, 1].into_iter().filter(|&side| self.is_felt[side]).map(|side| (self.pair[side], self.pushes[side]))
    }

    pub fn add_to(&mut self, nodes: &mut [Node]) {
        for (body, (force, torque)) in self.sides() {
            nodes[body].force += force * self.pressure;
            nodes[body].torque += torque * self.pressure;
        }
        self.yielding = None;
    }

    pub fn separating_speed(&self, motion: impl Fn(usize) -> (Vec3A, Vec3A)) -> f32 {
        let of = |side: usize| {
            let ((shift, turn), (force, torque)) = (motion(self.pair[side]), self.pushes[side]);
            shift.dot(force) + turn.dot(torque)
        };
        of(0) + of(1)
    }

    pub fn push(&self, nodes: &[Node], response: &mut Response, impulse: f32) {
        self.sides().for_each(|(body, (force, torque))| {
            response.push(nodes, body, force * impulse, torque * impulse)
        });
    }
}
