//! A spring and damper over one whole step.

use crate::constants::{SPRING_LOOK_BACK, SPRING_SMOOTHING};
use crate::math::lanes::{Vectors, numbers};
use crate::solver::command::Spring;
use glam::Vec3A;
use serde::{Deserialize, Serialize};
use std::ops::{Add, Mul, Sub};

/// A spring's push, times the step squared, is −(`stiffness`·e₀ + `ahead`·(e₁ − e₀) + `behind`·(e₀ − e₋₁)),
/// for its errors at the last step's start, at this one's start, and at its end.
///
/// Splitting the damper between the two steps makes one step as accurate as several substeps of an implicit
/// spring, which in one step would add a damping ratio of 0.2 at 4 Hz.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct StepSpring {
    stiffness: f32,
    pub ahead: f32,
    behind: f32,
    /// The most that it can push along one axis.
    pub cap: f32,
}

impl StepSpring {
    /// The spring as rapier plays it in `substeps`, on this mass or inertia.
    pub fn new(spring: &Spring, inertia: f32, seconds: f32, substeps: u32) -> Self {
        let stiffness = spring.stiffness * seconds * seconds;
        let damping = spring.damping * seconds + stiffness / substeps as f32;
        let behind = (0.5 * damping - SPRING_SMOOTHING * stiffness).min(SPRING_LOOK_BACK * inertia);
        Self { stiffness, ahead: damping - behind, behind, cap: spring.max_force * seconds * seconds }
    }

    pub fn push(&self, errors: [Vec3A; 3]) -> Vec3A {
        push_of([self.ahead, self.behind, self.stiffness], errors)
    }

    /// The same for four.
    #[inline(always)]
    pub fn pushes(springs: [&Self; 4], errors: [Vectors; 3]) -> Vectors {
        let of = |number: fn(&Self) -> f32| numbers([0, 1, 2, 3], |lane| number(springs[lane]));
        push_of([of(|it| it.ahead), of(|it| it.behind), of(|it| it.stiffness)], errors)
    }
}

#[inline(always)]
fn push_of<N, V>([ahead, behind, stiffness]: [N; 3], [earlier, start, end]: [V; 3]) -> V
where
    V: Copy + Add<Output = V> + Sub<Output = V> + Mul<N, Output = V>,
{
    (start - end) * ahead + (earlier - start) * behind - start * stiffness
}

/// A spring within one step.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Pull {
    /// If the body flew freely.
    pub push: Vec3A,
    /// How much less it pushes per metre or radian that the body gives way.
    pub firmness: f32,
    cap: f32,
    pub is_spent: bool,
}

impl Pull {
    pub fn new(spring: &StepSpring, push: Vec3A) -> Self {
        Self { push, firmness: spring.ahead, cap: spring.cap, is_spent: false }
    }

    /// If it would pass its cap when the body gives way by `given`, weakens it and returns true.
    pub fn hold_to_cap(&mut self, given: Vec3A) -> bool {
        let strongest = (self.push - given * self.firmness).abs().max_element();
        // A softer spring is stretched further, so it is set under the cap and allowed a little over.
        if strongest <= self.cap * 1.1 {
            return false;
        }
        let share = 0.9 * self.cap / strongest;
        (self.push, self.firmness, self.is_spent) = (self.push * share, self.firmness * share, true);
        true
    }
}
