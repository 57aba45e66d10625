//! How far a take leaves its keyframes when nothing in its scenario or its tuning asks it to.

use super::signals::Track;
use crate::model::profiles::{in_play, value_in_play};
use crate::model::scenario::Action;
use crate::take::Take;
use tonus_core::Event;
use tonus_core::authoring::{Channel, file};

/// Hz. A joint with less muscle is meant to hang.
const SLACK_MUSCLE: f32 = 1.0;

impl Take {
    fn value(&self, body: usize, channel: Channel) -> f32 {
        let tuning = file(&self.shot.tuning);
        value_in_play(tuning, self.shot.profile.as_deref(), &tuning.ragdoll.bodies[body].bone, channel)
    }

    fn is_pinned(&self, body: usize) -> bool {
        [Channel::Pin, Channel::Snap].map(|channel| self.value(body, channel)) != [0.0; 2]
            || self.value(body, Channel::Mode) == 0.0
    }

    /// Whether it has muscles and support, as a character that is meant to stand, and nothing holds it.
    pub(super) fn lacks_pins(&self) -> bool {
        let mut own = (0..self.binding.bodies.len()).filter(|&body| !self.binding.bodies[body].passenger);
        own.clone().all(|body| !self.is_pinned(body))
            && own.any(|body| {
                self.value(body, Channel::Muscle) > 0.0 && self.value(body, Channel::Support) > 0.0
            })
    }

    /// Seconds until something other than the ground may move the character. `is_harmless` passes cues.
    fn first_outside_cause(&self, is_harmless: fn(&Action) -> bool) -> f64 {
        let (shot, scenario) = (&self.shot, &self.shot.scenario);
        let cues = shot.cues.iter().filter(|cue| !is_harmless(&cue.action)).map(|cue| f64::from(cue.time));
        let is_carried = scenario.balance.is_some()
            || scenario.wind.is_some()
            || !shot.objects.props.is_empty()
            || !shot.path.keys.is_empty();
        let breaks = self.breaks().map(|(time, ..)| time);
        let others = [is_carried.then_some(0.0), self.first_wet()].into_iter().flatten();
        cues.chain(others).chain(breaks).fold(f64::INFINITY, f64::min)
    }
}

impl Track<'_> {
    fn until(&self, time: f64, mut figures: Vec<f32>) -> Vec<f32> {
        figures.iter_mut().skip((time * self.take.shot.fps) as usize).for_each(|figure| *figure = 0.0);
        figures
    }

    /// Metres by which the centre of mass has risen, and is above its keyframes', with nothing to throw it there.
    pub fn flight(&self) -> Vec<f32> {
        let (take, shot) = (self.take, &self.take.shot);
        let is_harmless = |action: &Action| {
            use Action::{Limp, Play, Profile, Signal};
            matches!(action, Play { .. } | Signal { .. } | Profile { .. } | Limp { .. })
        };
        let is_thrown =
            shot.objects.platform.is_some() || shot.release.is_some_and(|it| it.velocity[1] > 0.0);
        let heights = self.centers(|it| it.drawn).into_iter().zip(self.centers(|it| it.ghost));
        // A character that has fallen may bounce back, and one that stays on a ledge is left above its keys.
        let mut start = None;
        let rises =
            heights.map(|(drawn, keyed)| (drawn.y - keyed.y.max(*start.get_or_insert(keyed.y))).max(0.0));
        self.until(if is_thrown { 0.0 } else { take.first_outside_cause(is_harmless) }, rises.collect())
    }

    /// Metres between a body and its keyframes, for as long as it is meant to follow them.
    pub fn stray(&self, body: usize) -> Vec<f32> {
        let (take, tuning) = (self.take, file(&self.take.shot.tuning));
        let hangs = |body: usize| {
            body > 0 && !take.is_pinned(body) && take.value(body, Channel::Muscle) < SLACK_MUSCLE
        };
        // A wall bends a pose without always touching it.
        let is_meant = take.shot.has_walls()
            || take.shot.release.is_some()
            || take.binding.bodies[body].passenger
            || take.binding.chain(body).any(hangs)
            || !take.is_pinned(0) && !take.lacks_pins();
        let is_harmless = |action: &Action| matches!(action, Action::Play { .. } | Action::Teleport { .. });
        let is_news = |event: &Event| !matches!(event, Event::Contact(it) if it.normal[1] > std::f32::consts::FRAC_1_SQRT_2);
        let events = take.events().filter(|(_, event)| is_news(event)).map(|(time, _)| time);
        let usual = in_play(tuning, take.shot.profile.as_deref());
        let switches = take.switches.iter().filter(|it| usual.iter().all(|(name, _)| *name != it.profile));
        let end =
            events.chain(switches.map(|it| it.time)).fold(take.first_outside_cause(is_harmless), f64::min);
        let distances = self.each(body, |it| it.drawn.position.distance(it.ghost.position));
        self.until(if is_meant { 0.0 } else { end }, distances)
    }
}
