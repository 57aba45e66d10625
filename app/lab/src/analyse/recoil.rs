//! How a hit shows, against the same take without it.

use crate::Error;
use crate::take::{Frame, Shot, Take};
use glam::Vec3;
use serde::Serialize;
use tonus_core::authoring::turn_vector;
use tonus_core::{Behaviour, Event};

/// Degrees within which a body counts as back.
pub(crate) const RECOVERED_DEG: f32 = 2.0;

/// All 0 for a scenario with no hit.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize)]
pub struct Recoil {
    /// The worst body's largest angle.
    pub peak_deg: f32,
    /// From the first hit until every body stays within 2°.
    pub recover_s: f32,
    /// That body's next opposite peak, over its first.
    pub overshoot: f32,
    /// The steps in which it catches itself.
    pub stagger_steps: usize,
    /// How far the hips end up, along the ground.
    pub distance_m: f32,
}

impl Shot {
    /// The time of its first hit.
    pub(super) fn hit_time(&self) -> Option<f32> {
        let times = self.cues.iter().filter(|cue| cue.action.is_hit()).map(|cue| cue.time);
        times.filter(|&time| f64::from(time) < self.seconds).reduce(f32::min)
    }

    pub(super) fn without_hits(&self) -> Self {
        let mut shot = self.clone();
        shot.cues.retain(|cue| !cue.action.is_hit());
        shot
    }
}

impl Take {
    /// The same shot without its cloth and its reactions, if it has any.
    pub fn control(&self) -> Result<Option<Take>, Error> {
        let shot = self.shot.without_hits().without_cloth();
        (shot.cues.len() < self.shot.cues.len()).then(|| Take::simulate(shot)).transpose()
    }

    /// Per frame and body: the turn from the control take's drawn rotation to this one's, as an axis times degrees.
    pub fn turns_from(&self, control: &Take) -> Vec<Vec<Vec3>> {
        let (mut hit, mut unhit) = (Frame::default(), Frame::default());
        let turns = |time| {
            self.frame(time, &mut hit);
            control.frame(time, &mut unhit);
            let pairs = hit.detail().bodies.iter().zip(unhit.detail().bodies);
            pairs.map(|(hit, unhit)| turn_vector(hit.turn_from(unhit)).map(f32::to_degrees)).collect()
        };
        self.frame_times().map(turns).collect()
    }

    /// This simulates the control take.
    pub fn recoil(&self) -> Result<Recoil, Error> {
        Ok(self
            .control()?
            .map_or_else(Recoil::default, |control| self.recoil_in(&control, &self.turns_from(&control))))
    }

    /// `turns` are from [`turns_from`](Self::turns_from), of all bodies or some.
    pub(crate) fn recoil_in(&self, control: &Take, turns: &[Vec<Vec3>]) -> Recoil {
        let all = turns.iter().enumerate().flat_map(|(frame, turns)| {
            turns.iter().enumerate().map(move |(body, turn)| (frame, body, *turn))
        });
        let peak = all.max_by(|a, b| a.2.length().total_cmp(&b.2.length()));
        let Some((frame, body, peak)) = peak.filter(|peak| peak.2 != Vec3::ZERO) else {
            return Recoil::default();
        };
        let hit_time = self.shot.hit_time().unwrap_or(f32::MAX);
        let last_out =
            turns.iter().rposition(|turns| turns.iter().any(|turn| turn.length() >= RECOVERED_DEG));
        let back_at = last_out.map(|frame| (frame + 1) as f32 / self.shot.fps as f32);
        let opposites = turns[frame..].iter().map(|turns| -turns[body].dot(peak) / peak.length_squared());
        let is_step = |(time, event): &(f64, &Event)| {
            matches!(event, Event::Stepped { .. }) && self.owners(*time)[1] == Some(Behaviour::Stagger)
        };
        let [hips, unhit] = [self, control]
            .map(|take| take.states[take.states.len() - take.binding.bodies.len()].simulated.position);
        Recoil {
            stagger_steps: self.events().filter(is_step).count(),
            distance_m: (hips - unhit).with_y(0.0).length(),
            peak_deg: peak.length(),
            recover_s: back_at.map_or(0.0, |time| (time - hit_time).max(0.0)),
            overshoot: opposites.fold(0.0, f32::max),
        }
    }
}
