//! The values that behaviours lay over the profiles'.

use crate::tuning::body_values::BodyValues;
use crate::tuning::channel::Channel;
use serde::{Deserialize, Serialize};

/// The damping ratio of a directed body: enough to look tense, and little enough to swing.
const DAMPING: f32 = 0.8;

/// How one body is driven.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub(crate) struct Drive {
    /// From 0 to 1: how far this replaces the profiles'.
    pub share: f32,
    pub muscle: f32,
    pub pin: f32,
    pub assist: f32,
    /// Whether no reaction weakens it.
    pub is_firm: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Directed {
    /// Per body, or empty.
    pub drives: Vec<Drive>,
    /// From 0 to 1: how far outside forces are off.
    pub loose: f32,
    /// Whether any of it has changed since it was last mixed.
    pub has_changed: bool,
}

impl Directed {
    pub fn set(&mut self, body: usize, drive: Drive) {
        let drive = if drive.share > 0.0 { drive } else { Drive::default() };
        self.has_changed |= std::mem::replace(&mut self.drives[body], drive) != drive;
    }

    pub fn set_loose(&mut self, loose: f32) {
        self.has_changed |= std::mem::replace(&mut self.loose, loose) != loose;
    }

    /// Gives the bodies back to their profiles, or to going limp, in `share` of the time that that takes.
    pub fn fade(&mut self, share: f32) {
        for body in 0..self.drives.len() {
            self.set(body, Drive { share: self.drives[body].share - share, ..self.drives[body] });
        }
        self.set_loose((self.loose - share).max(0.0));
    }

    pub fn is_off(&self) -> bool {
        self.loose == 0.0 && self.drives.iter().all(|drive| drive.share == 0.0)
    }

    /// Lays those that are firm, or else the others, over `values`.
    pub(super) fn apply(&self, values: &mut [BodyValues], firm: bool) {
        for (values, drive) in
            values.iter_mut().zip(&self.drives).filter(|(_, it)| it.share > 0.0 && it.is_firm == firm)
        {
            let own = [
                (Channel::Muscle, drive.muscle),
                (Channel::Pin, drive.pin),
                (Channel::Assist, drive.assist),
                (Channel::RootInertia, 1.0 - drive.assist),
                (Channel::Damping, DAMPING),
            ];
            let others = [
                Channel::Snap,
                Channel::Support,
                Channel::MaxDrift,
                Channel::MaxLag,
                Channel::MaxTorque,
                Channel::Mode,
            ];
            for (channel, value) in own.into_iter().chain(others.map(|it| (it, it.spec().default))) {
                values.move_toward(channel, value, drive.share);
            }
        }
    }
}
