//! `max_lag`: a move too fast for the muscles gets more `assist`, so that it still reads as it was keyed.

use crate::constants::SLACK_MUSCLE;
use crate::math::{Rigid, Velocity};
use crate::solver::command::Drives;
use crate::tuning::channel::Channel;

impl Drives<'_> {
    /// Metres, if the body has a limit.
    fn max_lag(&self, body: usize) -> Option<f32> {
        let centimetres = self.values[body][Channel::MaxLag];
        (centimetres < Channel::MaxLag.spec().max).then_some(0.01 * centimetres * self.binding.size)
    }

    /// A body's `assist`, if it may feel only the share `lag` of what that leaves it to feel.
    pub(super) fn assist(&self, body: usize, lag: f32) -> f32 {
        let assist = self.values[body][Channel::Assist];
        if lag < 1.0 && self.max_lag(body).is_some() {
            assist + (1.0 - assist) * (1.0 - lag) * self.pinning
        } else {
            assist
        }
    }

    /// The largest share, up to 1, of this step's unassisted motion that sends no body beyond its `max_lag`, or
    /// further beyond. One share serves all: a hand lags by what the spine and the shoulder do.
    pub(super) fn lag_allowed(&self, bodies: &[(Rigid, Velocity)]) -> f32 {
        let allowed = |(body, (frame, velocity)): (usize, &(Rigid, Velocity))| {
            let (most, values) = (self.max_lag(body)?, &self.values[body]);
            // One that is too soft to be brought back hangs there on purpose, and must not stiffen the rest.
            let is_slack = |above: usize| above > 0 && self.values[above][Channel::Muscle] < SLACK_MUSCLE;
            let (center, earlier) = (self.binding.bodies[body].center, &self.targets.earlier_motion[body]);
            let coasting = self.inertias[body].coasting;
            let off = frame.point(center) - self.targets.start[body].point(center)
                + (velocity.linear - earlier.total().linear) * coasting;
            let change = (earlier.clip - self.targets.motion[body].clip).linear
                * ((1.0 - values[Channel::Assist]) * coasting);
            let room = (most * most - off.length_squared()).max(0.0);
            let (along, squared) = (off.dot(change), change.length_squared());
            (2.0 * along + squared > room && !self.binding.chain(body).any(is_slack))
                .then(|| ((along * along + squared * room).sqrt() - along) / squared)
        };
        bodies.iter().enumerate().filter_map(allowed).fold(1.0, f32::min)
    }
}
