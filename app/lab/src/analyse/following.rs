//! Whether a character is still meant to be where its keyframes are.

use crate::model::scenario::Action;
use crate::take::{Frame, Shot, Take};
use tonus_core::authoring::{Channel, file};
use tonus_core::{Behaviour, Event};

/// Metres at size 1. With the hips further from their keyframes, the character is not following them.
pub(crate) const ADRIFT: f32 = 0.3;

/// Seconds after a behaviour in which the profile takes the body back.
const HANDING_BACK: f64 = 0.35;

impl Shot {
    /// A body's value in a profile, or else in the base values.
    pub(super) fn value_in(&self, profile: Option<&str>, body: usize, channel: Channel) -> f32 {
        file(&self.tuning).value(profile, &self.ragdoll().bodies[body].bone, channel)
    }

    pub(super) fn has_walls(&self) -> bool {
        self.stage.is_some() || !self.levels.is_empty() || !self.objects.statics.is_empty()
    }

    /// Whether a profile leaves nothing to hold the hips to their keyframes.
    pub(crate) fn is_loose(&self, profile: Option<&str>) -> bool {
        let value = |channel| self.value_in(profile, 0, channel);
        [Channel::Pin, Channel::Snap].map(value) == [0.0; 2] && value(Channel::Mode) > 0.0
    }
}

impl Take {
    /// When an event first happens.
    pub(super) fn first(&self, wanted: Event) -> Option<f64> {
        self.events().find(|(_, event)| **event == wanted).map(|(time, _)| time)
    }

    /// False while a behaviour has it, or it is limp, let go, thrown far off, getting up or standing by itself.
    pub(crate) fn is_following(&self, time: f64, frame: &Frame) -> bool {
        let (shot, tuning, detail) = (&self.shot, file(&self.shot.tuning), frame.detail());
        let (mut down, mut up) = (shot.release.map(|_| 0.0), None::<[f64; 2]>);
        for cue in shot.cues.iter().filter(|cue| f64::from(cue.time) <= time) {
            let then = f64::from(cue.time);
            let falls = match &cue.action {
                Action::React { reaction, .. } | Action::Poke { reaction, .. } => {
                    tuning.reactions.get(reaction).is_some_and(|it| it.collapse.is_some())
                }
                Action::GetUp { fade_s, .. } if up.is_none_or(|[began, _]| began < then) => {
                    up = Some([then, then + f64::from(*fade_s)]);
                    false
                }
                Action::StandUp {} => {
                    up = Some([then, then]);
                    false
                }
                action => matches!(action, Action::Limp { .. }),
            };
            down = if falls { Some(then.max(down.unwrap_or(then))) } else { down };
        }
        let gave_up = self.events().filter(|(then, event)| **event == Event::GaveUp && *then <= time);
        let down = gave_up.map(|(then, _)| then).chain(down).reduce(f64::max);
        let is_down = down.is_some_and(|down| up.is_none_or(|[began, ended]| began < down || time < ended));
        // Profiles of priority 0 replace each other, and the rest lie over them.
        let is_whole = |name: &str| tuning.profiles.get(name).is_some_and(|it| it.priority == 0);
        let switch = self.switches.iter().rfind(|it| it.on && it.time <= time && is_whole(&it.profile));
        let profile = switch.map(|it| it.profile.as_str()).or(self.shot.profile.as_deref());
        let strayed = detail.bodies[0].position.distance(detail.ghost_bodies[0].position);
        // Its hips and feet are on their way back for a moment after.
        let is_acting = [0.0, HANDING_BACK]
            .iter()
            .any(|ago| self.owners(time - ago).iter().flatten().any(|it| *it != Behaviour::Feet));
        !is_down
            && !is_acting
            && shot.scenario.balance.is_none()
            && !self.shot.is_loose(profile)
            && strayed <= ADRIFT * self.binding.size
    }
}
