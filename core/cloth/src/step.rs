//! What a game tells a cloth in each step.

use crate::Obstacle;
use crate::contact::Ground;
use crate::water::Water;
use glam::Vec3A;
use tonus_core::Drawn;

/// m/s: beyond any storm.
const FASTEST_WIND: f32 = 200.0;
/// Seconds. A longer step is a hitch, and is not caught up with.
const LONGEST_STEP: f32 = 0.1;
/// Seconds. In a shorter step, rounding would pass for speed.
const SHORTEST_STEP: f32 = 1e-4;

/// The character and the world at the end of one physics step. A value that is not finite counts as not given.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct ClothStep<'a> {
    pub(crate) drawn: &'a Drawn,
    pub(crate) wind: Vec3A,
    pub(crate) ground: Option<Ground>,
    pub(crate) obstacles: &'a [Obstacle],
    pub(crate) water: Option<Water>,
    pub(crate) seconds: Option<f32>,
    pub(crate) is_teleport: bool,
}

impl<'a> ClothStep<'a> {
    /// A step of the tuning's length, in still air, with no ground. `drawn` is the character as drawn with a share of 1.
    pub fn new(drawn: &'a Drawn) -> Self {
        Self {
            drawn,
            wind: Vec3A::ZERO,
            ground: None,
            obstacles: &[],
            water: None,
            seconds: None,
            is_teleport: false,
        }
    }

    /// The air's velocity in the world, in m/s.
    pub fn in_wind(self, velocity: impl Into<mint::Vector3<f32>>) -> Self {
        Self { wind: flow(velocity), ..self }
    }

    /// Water under or around the cloth: a point on its flat surface, and its velocity in the world, in m/s. Cloth below
    /// the surface feels no wind, drifts with the current, and sinks slowly.
    pub fn in_water(
        self,
        surface: impl Into<mint::Vector3<f32>>,
        current: impl Into<mint::Vector3<f32>>,
    ) -> Self {
        let (surface, current) = (vector(surface), flow(current));
        Self { water: surface.is_finite().then_some(Water { surface, current }), ..self }
    }

    /// Walls, props and the like. Those that are further from [`Cloth::bone`](crate::Cloth::bone) than
    /// [`Cloth::reach`](crate::Cloth::reach) may be left out.
    pub fn among(self, obstacles: &'a [Obstacle]) -> Self {
        Self { obstacles, ..self }
    }

    /// The ground under the cloth, as a plane. On uneven ground, cast a ray down from [`Cloth::bone`](crate::Cloth::bone).
    pub fn on_ground(
        self,
        point: impl Into<mint::Vector3<f32>>,
        normal: impl Into<mint::Vector3<f32>>,
    ) -> Self {
        let (point, normal) = (vector(point), vector(normal).try_normalize());
        Self { ground: normal.filter(|_| point.is_finite()).map(|normal| Ground { point, normal }), ..self }
    }

    /// The step's length, if it is not the tuning's. It is kept between 0.0001 and 0.1 s.
    pub fn lasting(self, seconds: f32) -> Self {
        Self { seconds: seconds.is_finite().then(|| seconds.clamp(SHORTEST_STEP, LONGEST_STEP)), ..self }
    }

    /// The character jumped here, and the cloth goes with it as it is. A jump of more than the character's height, or a
    /// turn of more than 90°, is taken for one anyway.
    pub fn teleported(self) -> Self {
        Self { is_teleport: true, ..self }
    }
}

fn flow(velocity: impl Into<mint::Vector3<f32>>) -> Vec3A {
    Some(vector(velocity).clamp_length_max(FASTEST_WIND)).filter(|it| it.is_finite()).unwrap_or_default()
}

fn vector(value: impl Into<mint::Vector3<f32>>) -> Vec3A {
    Vec3A::from_array(value.into().into())
}
