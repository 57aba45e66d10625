//! Between a game's axes and unit and the runtime's. Whatever comes in is checked to be finite here.

use crate::error::{Outcome, TonusResult};
use crate::math::{TonusQuat, TonusTransform, TonusVec3};
use glam::{Quat, Vec3};
use tonus_core::Transform;

/// Metres: the runtime resolves nothing further out.
const FURTHEST: f32 = 1e6;

/// The share by which a rotation's squared length may be off before it is normalised.
const ROUNDING: f32 = 1e-5;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Convention {
    /// For each of the runtime's axes: the game's that it lies along, and which way.
    axes: [usize; 3],
    signs: [f32; 3],
    /// -1 in a mirror, in which a spin goes the other way.
    hand: f32,
    units_per_meter: f32,
}

pub(crate) fn finite(what: &str, value: f32) -> Outcome<f32> {
    let refusal = || TonusResult::InvalidValue.because(format!("`{what}` is {value}, and must be finite"));
    Some(value).filter(|it| it.is_finite()).ok_or_else(refusal)
}

/// A field that is left at 0 has its default.
pub(crate) fn positive_or(what: &str, value: f32, default: f32) -> Outcome<f32> {
    let refusal = || TonusResult::InvalidValue.because(format!("`{what}` is {value}, and must be above 0"));
    Some(if value == 0.0 { default } else { finite(what, value)? }).filter(|it| *it > 0.0).ok_or_else(refusal)
}

impl Convention {
    /// It undoes what importers do to glTF's axes: Unity's negates X, and Unreal's swaps Y and Z.
    pub fn new(is_z_up: bool, is_left_handed: bool, units_per_meter: f32) -> Self {
        let (axes, signs) = match (is_z_up, is_left_handed) {
            (false, false) => ([0, 1, 2], [1.0; 3]),
            (false, true) => ([0, 1, 2], [-1.0, 1.0, 1.0]),
            (true, false) => ([0, 2, 1], [1.0, 1.0, -1.0]),
            (true, true) => ([0, 2, 1], [1.0; 3]),
        };
        Self { axes, signs, hand: if is_left_handed { -1.0 } else { 1.0 }, units_per_meter }
    }

    /// Whether the runtime's X and its Z run against the game's level axes.
    pub fn reverses(&self) -> [bool; 2] {
        [self.signs[0] < 0.0, self.signs[2] < 0.0]
    }

    fn turn_in(&self, vector: [f32; 3]) -> Vec3 {
        Vec3::from(self.axes.map(|axis| vector[axis])) * Vec3::from(self.signs)
    }

    /// Each order of axes is its own inverse.
    fn turn_out(&self, vector: Vec3) -> TonusVec3 {
        let signed = vector * Vec3::from(self.signs);
        self.axes.map(|axis| signed[axis]).into()
    }

    pub fn length(&self, what: &str, length: f32) -> Outcome<f32> {
        Ok(finite(what, length)? / self.units_per_meter)
    }

    pub fn length_out(&self, meters: f32) -> f32 {
        meters * self.units_per_meter
    }

    /// A point, a velocity or an impulse.
    pub fn vector(&self, what: &str, vector: TonusVec3) -> Outcome<[f32; 3]> {
        let own = self.turn_in(vector.into()) / self.units_per_meter;
        let refusal = || {
            format!("`{what}` holds {:?}, and must be finite and within 1,000 km", <[f32; 3]>::from(vector))
        };
        (own.length() < FURTHEST)
            .then(|| own.into())
            .ok_or_else(|| TonusResult::InvalidValue.because(refusal()))
    }

    pub fn vectors(&self, what: &str, vectors: &[TonusVec3]) -> Outcome<Vec<[f32; 3]>> {
        vectors.iter().map(|&vector| self.vector(what, vector)).collect()
    }

    pub fn vector_out(&self, vector: [f32; 3]) -> TonusVec3 {
        self.turn_out(Vec3::from(vector) * self.units_per_meter)
    }

    pub fn direction_out(&self, direction: [f32; 3]) -> TonusVec3 {
        self.turn_out(direction.into())
    }

    pub fn spin(&self, what: &str, spin: TonusVec3) -> Outcome<[f32; 3]> {
        Self { units_per_meter: self.hand, ..*self }.vector(what, spin)
    }

    pub fn spin_out(&self, spin: [f32; 3]) -> TonusVec3 {
        self.turn_out(Vec3::from(spin) * self.hand)
    }

    pub fn angular_impulse_out(&self, impulse: [f32; 3]) -> TonusVec3 {
        self.spin_out(impulse.map(|it| it * self.units_per_meter * self.units_per_meter))
    }

    pub fn transform(&self, what: &str, transform: &TonusTransform) -> Outcome<Transform> {
        let (TonusQuat { x, y, z, w }, scale) = (transform.rotation, <[f32; 3]>::from(transform.scale));
        let rotation = Quat::from_vec4((self.turn_in([x, y, z]) * self.hand).extend(w));
        if !(rotation.length_squared().is_normal() && Vec3::from(scale).is_finite()) {
            let reason =
                format!("`{what}` needs a finite scale, and a rotation that is finite and not all zeros");
            return Err(TonusResult::InvalidValue.because(reason));
        }
        let rotation =
            if (rotation.length_squared() - 1.0).abs() < ROUNDING { rotation } else { rotation.normalize() };
        let translation = self.vector(what, transform.position)?;
        Ok(Transform { translation, rotation: rotation.into(), scale: self.axes.map(|axis| scale[axis]) })
    }

    pub fn transform_out(&self, transform: &Transform) -> TonusTransform {
        let [x, y, z, w] = transform.rotation;
        let TonusVec3 { x, y, z } = self.spin_out([x, y, z]);
        let scale = self.axes.map(|axis| transform.scale[axis]).into();
        TonusTransform {
            position: self.vector_out(transform.translation),
            rotation: TonusQuat { x, y, z, w },
            scale,
        }
    }

    /// Fills `pose`, which is of no use after an error.
    pub fn pose(&self, what: &str, transforms: &[TonusTransform], pose: &mut Vec<Transform>) -> Outcome {
        pose.clear();
        transforms.iter().enumerate().try_for_each(|(index, transform)| {
            let own = self
                .transform(what, transform)
                .map_err(|it| it.0.because(format!("item {index} of {}", it.1)));
            own.map(|own| pose.push(own))
        })
    }
}
