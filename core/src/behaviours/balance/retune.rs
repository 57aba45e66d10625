//! Carries a balancing character over to another tuning.

use super::Balancer;
use super::figure::Figure;
use crate::Error;
use crate::binding::Binding;
use crate::binding::kin::{Kin, inherit};

impl Balancer {
    /// The same intent, footing and damage, with the figure and the gains of `binding`.
    pub fn retuned(&self, binding: &Binding, kin: &[Kin]) -> Result<Self, Error> {
        let mut new = Self {
            settings: binding.tuning.0.balance.unwrap_or_default(),
            figure: Figure::new(binding)?,
            joints: inherit(kin, &self.joints),
            earlier_joints: inherit(kin, &self.earlier_joints),
            tones: inherit(kin, &self.tones),
            kicks: inherit(kin, &self.kicks),
            ..self.clone()
        };
        new.sensed.bodies = inherit(kin, &self.sensed.bodies);
        for body in (0..kin.len()).filter(|&body| !kin[body].keeps_joint) {
            new.joints[body] = new.figure.rest_joints[body];
            new.earlier_joints[body] = new.joints[body].rotation;
        }
        Ok(new)
    }
}
