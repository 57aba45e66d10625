//! What each controller wanted, found and did in one step, for the editor's plots.

use serde::{Deserialize, Serialize};

/// One controller in one step.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Gauge {
    /// What it wants.
    pub target: f32,
    /// What it measured, in the same unit.
    pub value: f32,
    /// What it did about it.
    pub output: f32,
}

/// Every controller in one step. One that is off reads zero.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Gauges {
    /// The hips above the ground in metres, and the lift in weights.
    pub height: Gauge,
    /// Horizontal speed in m/s, and the force in weights.
    pub brace: Gauge,
    /// The trunk's tilt in degrees, and the share of the greatest torque.
    pub upright: Gauge,
    /// Degrees from the chest's front to what is looked at and to the face, and the turn asked of the neck.
    pub look: Gauge,
    /// Metres from the hand, foot or tip that is furthest from its point, and the force in weights.
    pub reach: Gauge,
    /// The control that will return, the control now, and the damage.
    pub control: Gauge,
    /// Whether each foot is on the ground, left first.
    pub grounded: [bool; 2],
}
