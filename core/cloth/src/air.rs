//! What air and water do to cloth. They press along the normal, so a slanting cloth is lifted as well as dragged.

use crate::pattern::Pattern;
use crate::water::{self, Water};
use glam::Vec3A;
use std::f32::consts::TAU;

/// kg/m³: half the air's density, times a pressure coefficient of 0.5 for cloth in its wearer's wake.
const PRESSURE: f32 = 0.3;
/// The air's rub along the cloth, as a share of its pressure across it.
const RUB: f32 = 0.04;
/// m/s at size 1, added to the air's speed, so that cloth in still air comes to rest.
const STILL_AIR: f32 = 1.5;
/// The same for water.
const STILL_WATER: f32 = 0.1;
/// Of the air's: the strength of eddies in water, which cloth follows to the full.
const WATER_EDDIES: f32 = 0.5;
/// Of the air's speed: an eddy's, at a flutter of 1.
const EDDY_STRENGTH: f32 = 1.1;
/// Of the air's speed: how fast eddies travel down the cloth.
const EDDY_DRIFT: f32 = 0.45;
/// Two trains of eddies that share no beat: waves along the cloth, waves across it, and a share of the strength.
const TRAINS: [[f32; 3]; 2] = [[1.3, 0.45, 0.6], [2.1, -1.15, 0.4]];
/// Turns a step. Faster eddies would alias into a shimmer.
const FASTEST_EDDY: f32 = 0.16;

#[derive(Debug, Clone)]
pub(crate) struct Air {
    pub wind: Vec3A,
    pub water: Option<Water>,
    /// In the air, and in the water.
    eddies: [Eddies; 2],
}

#[derive(Debug, Clone)]
struct Eddies {
    /// Per train, in turns.
    phases: [f32; 2],
    /// Per point: their speed along its normal, in m/s.
    speeds: Vec<f32>,
}

impl Eddies {
    /// Moves them on by a step in which they pass the cloth at `speed`.
    fn stir(&mut self, pattern: &Pattern, speed: f32, seconds: f32) {
        for (phase, [waves, ..]) in self.phases.iter_mut().zip(TRAINS) {
            *phase =
                (*phase + (waves * EDDY_DRIFT * speed * seconds / pattern.length).min(FASTEST_EDDY)).fract();
        }
        let strength = EDDY_STRENGTH * pattern.sheet.flutter * speed;
        for (eddy, &[u, v]) in self.speeds.iter_mut().zip(&pattern.uvs) {
            let wave = |(phase, [along, across, share]): (&f32, [f32; 3])| {
                share * libm::sinf(TAU * (along * v + across * u - phase))
            };
            *eddy = strength * v.sqrt() * self.phases.iter().zip(TRAINS).map(wave).sum::<f32>();
        }
    }
}

impl Air {
    pub fn new(points: usize) -> Self {
        let eddies = Eddies { phases: [0.0; 2], speeds: vec![0.0; points] };
        Self { wind: Vec3A::ZERO, water: None, eddies: [eddies.clone(), eddies] }
    }

    /// Moves the eddies on by a step in which the cloth's bone goes at `travel`.
    pub fn stir(&mut self, pattern: &Pattern, travel: Vec3A, seconds: f32) {
        self.eddies[0].stir(pattern, self.wind.distance(travel), seconds);
        if let Some(water) = self.water {
            self.eddies[1].stir(pattern, water.current.distance(travel), seconds);
        }
    }

    /// Implicit, so that no wind and no lightness makes a point overtake the air.
    pub fn blow(&self, pattern: &Pattern, positions: &[Vec3A], velocities: &mut [Vec3A], seconds: f32) {
        let (columns, rows) = (pattern.sheet.columns, pattern.sheet.rows);
        let (host, catch) = (&pattern.host, PRESSURE / pattern.sheet.weight * seconds);
        let [still_air, still_water] = [STILL_AIR, STILL_WATER].map(|speed| speed / host.size.sqrt());
        let up = -host.gravity.normalize_or(Vec3A::NEG_Y);
        for (row, column) in (1..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            let (point, at) =
                (row * columns + column, |row: usize, column: usize| positions[row * columns + column]);
            let across = at(row, (column + 1).min(columns - 1)) - at(row, column.saturating_sub(1));
            let along = at((row + 1).min(rows - 1), column) - at(row - 1, column);
            let normal = across.cross(along).normalize_or_zero();
            let press = |velocity: &mut Vec3A, flow: Vec3A, eddy: f32, catch: f32, still: f32| {
                let passing = flow - *velocity;
                let grip = catch * (passing.length() + still);
                let pressed = normal * ((passing.dot(normal) + eddy) * grip / (1.0 + grip));
                *velocity += pressed + (passing - pressed) * (RUB * grip / (1.0 + RUB * grip));
            };
            let (velocity, eddy) = (&mut velocities[point], |of: usize| self.eddies[of].speeds[point]);
            let sunk = self.water.map_or(0.0, |water| water.sunk(positions[point], up, host.size));
            press(velocity, self.wind, eddy(0), catch * pattern.sheet.drag * (1.0 - sunk), still_air);
            if let Some(Water { current, .. }) = self.water.filter(|_| sunk > 0.0) {
                press(velocity, current, WATER_EDDIES * eddy(1), catch * water::DENSITY * sunk, still_water);
                *velocity -= host.gravity * (water::BUOYANCY * sunk * seconds);
            }
        }
    }
}
