//! What the air does to cloth. It presses along the normal, so a slanting cloth is lifted as well as dragged.

use crate::pattern::Pattern;
use glam::Vec3A;
use std::f32::consts::TAU;

/// kg/m³: half the air's density, times a pressure coefficient of 0.5 for cloth in its wearer's wake.
const PRESSURE: f32 = 0.3;
/// The air's rub along the cloth, as a share of its pressure across it.
const RUB: f32 = 0.04;
/// m/s at size 1, added to the air's speed, so that cloth in still air comes to rest.
const STILL_AIR: f32 = 1.5;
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
    /// Per train, in turns.
    phases: [f32; 2],
    /// Per point: the eddies' speed along its normal, in m/s.
    eddies: Vec<f32>,
}

impl Air {
    pub fn new(points: usize) -> Self {
        Self { wind: Vec3A::ZERO, phases: [0.0; 2], eddies: vec![0.0; points] }
    }

    /// Moves the eddies on by a step in which the air passes the cloth at `speed`.
    pub fn stir(&mut self, pattern: &Pattern, speed: f32, seconds: f32) {
        for (phase, [waves, ..]) in self.phases.iter_mut().zip(TRAINS) {
            *phase =
                (*phase + (waves * EDDY_DRIFT * speed * seconds / pattern.length).min(FASTEST_EDDY)).fract();
        }
        let strength = EDDY_STRENGTH * pattern.sheet.flutter * speed;
        for (eddy, &[u, v]) in self.eddies.iter_mut().zip(&pattern.uvs) {
            let wave = |(phase, [along, across, share]): (&f32, [f32; 3])| {
                share * (TAU * (along * v + across * u - phase)).sin()
            };
            *eddy = strength * v.sqrt() * self.phases.iter().zip(TRAINS).map(wave).sum::<f32>();
        }
    }

    /// Implicit, so that no wind and no lightness makes a point overtake the air.
    pub fn blow(&self, pattern: &Pattern, positions: &[Vec3A], velocities: &mut [Vec3A], seconds: f32) {
        let (columns, rows) = (pattern.sheet.columns, pattern.sheet.rows);
        let catch = PRESSURE * pattern.sheet.drag / pattern.sheet.weight * seconds;
        let still = STILL_AIR / pattern.host.size.sqrt();
        for (row, column) in (1..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            let (point, at) =
                (row * columns + column, |row: usize, column: usize| positions[row * columns + column]);
            let across = at(row, (column + 1).min(columns - 1)) - at(row, column.saturating_sub(1));
            let along = at((row + 1).min(rows - 1), column) - at(row - 1, column);
            let normal = across.cross(along).normalize_or_zero();
            let passing = self.wind - velocities[point];
            let grip = catch * (passing.length() + still);
            let pressed = normal * ((passing.dot(normal) + self.eddies[point]) * grip / (1.0 + grip));
            velocities[point] += pressed + (passing - pressed) * (RUB * grip / (1.0 + RUB * grip));
        }
    }
}
