//! How far each drawn body may go in a step beside a wall, so that none pops.
//!
//! A nearly straight limb that a wall shortens shoots sideways, far faster than its keys move it. So a body may go only
//! a little further than it did in the last step, and as much further as its keys do.

use crate::constants::PACING_KEPT;
use crate::math::Rigid;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A joint at the last step's end, and the metres that it went in that step.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Stride {
    place: Vec3,
    length: f32,
}

impl Stride {
    fn to(self, place: Vec3) -> Self {
        Self { place, length: self.place.distance(place) }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Pacing {
    /// Per body: its own and its keys'. Empty unless the last step was paced.
    strides: Vec<[Stride; 2]>,
    /// That step's pose.
    joints: Vec<Rigid>,
}

impl Pacing {
    pub fn forget(&mut self) {
        self.strides.clear();
    }

    pub fn shift(&mut self, by: Vec3) {
        self.strides.as_flattened_mut().iter_mut().for_each(|stride| stride.place += by);
        self.joints.iter_mut().take(1).for_each(|root| root.position += by);
    }

    /// The way back, and how far, for a joint that has gone over `gain` metres further than it may.
    pub fn excess(&self, body: usize, place: Vec3, keyed: &[Rigid], gain: f32) -> Option<(Vec3, f32)> {
        let [own, keys] = *self.strides.get(body)?;
        let most = own.length + (keys.to(keyed[body].position).length - keys.length).max(0.0) + gain;
        let (back, length) = (own.place - place).normalize_and_length();
        (length > most).then_some((back, length - most))
    }

    /// Takes a pose part of the way back to the last step's.
    pub fn hold_back(&self, joints: &mut [Rigid]) {
        joints
            .iter_mut()
            .zip(&self.joints)
            .for_each(|(joint, earlier)| *joint = earlier.lerp(joint, PACING_KEPT));
    }

    /// Ends a step.
    pub fn note(&mut self, joints: &[Rigid], frames: &[Rigid], keyed: &[Rigid]) {
        joints.clone_into(&mut self.joints);
        let places = frames.iter().zip(keyed).map(|(own, keyed)| [own.position, keyed.position]);
        if self.strides.is_empty() {
            let first = |place| Stride { place, length: f32::MAX };
            return self.strides.extend(places.map(|places| places.map(first)));
        }
        for ([own, keys], [place, keyed]) in self.strides.iter_mut().zip(places) {
            (*own, *keys) = (own.to(place), keys.to(keyed));
        }
    }
}
