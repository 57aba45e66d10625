//! Stacks the values in force: base, then profiles, then behaviours and reactions, then going limp.

use super::directed::Directed;
use super::fade::Fade;
use super::help;
use super::profiles::Profiles;
use super::reactions::Reactions;
use super::senses::Senses;
use crate::Step;
use crate::binding::Binding;
use crate::tuning::body_values::BodyValues;
use crate::tuning::channel::Channel;
use serde::{Deserialize, Serialize};

/// What outside forces become when a character is released.
const RELEASED: [(Channel, f32); 6] = [
    (Channel::Pin, 0.0),
    (Channel::Snap, 0.0),
    (Channel::Assist, 0.0),
    (Channel::Support, 0.0),
    (Channel::RootInertia, 1.0),
    (Channel::Mode, 1.0),
];

/// The share of its weight that is not carried for the heaviest character.
const HEAVIEST: f32 = 0.5;

/// Buffers for one step.
#[derive(Debug, Default)]
pub(crate) struct MixWork {
    mixed: Vec<BodyValues>,
    pub blending: [Vec<BodyValues>; 2],
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Mixer {
    pub profiles: Profiles,
    pub reactions: Reactions,
    pub senses: Senses,
    /// How far outside forces are off.
    pub released: Fade,
    /// Per body: how far its muscle is off too.
    pub limp: Vec<Fade>,
    /// How far the simulation has taken over the drawn pose, as it must when the keys are far away.
    pub takeover: Fade,
    /// How far the targets still are the pose in which the character lay.
    pub lying: Fade,
    /// How far the level of detail has faded the simulation out.
    pub hidden: Fade,
    /// Per body, while the character balances: the muscle and the friction that replace its profiles'.
    pub overrides: Vec<Option<[f32; 2]>>,
    pub directed: Directed,
    /// What the profiles alone say: whether anything holds it to its keys, and from 0 to 1 how heavy it is.
    pub is_held: bool,
    pub heaviness: f32,
    /// Per body: whether it is in a limb that was cut off.
    pub severed: Vec<bool>,
    pub values: Vec<BodyValues>,
    /// From 0 to 1: how firmly the values pin the character to its keys.
    pub pinning: f32,
    /// Set by whoever changes a weight between steps.
    pub stale: bool,
    /// Whether nothing was moving in the last step.
    settled: bool,
}

impl Mixer {
    pub fn new(binding: &Binding) -> Self {
        let base = &binding.stack.base;
        Self {
            profiles: Profiles::new(&binding.tuning.0, &binding.stack),
            reactions: Reactions::new(),
            limp: vec![Fade::default(); base.len()],
            severed: vec![false; base.len()],
            values: base.clone(),
            stale: true,
            ..Self::default()
        }
    }

    pub fn is_limp(&self) -> bool {
        self.limp[0].goal > 0.0
    }

    /// Outside forces go in `release_seconds`, and each body's muscle in its own time.
    pub fn go_limp(&mut self, release_seconds: f32, muscle_seconds: impl Fn(usize) -> f32) {
        self.released.start(1.0, release_seconds);
        self.limp.iter_mut().enumerate().for_each(|(body, fade)| fade.start(1.0, muscle_seconds(body)));
        self.takeover.start(1.0, release_seconds);
        self.stale = true;
    }

    /// Whether the level of detail has faded all of the simulation out, and nothing brings it back.
    pub fn is_hidden(&self) -> bool {
        let is_at = |fade: &Fade, value: f32| fade.goal == value && fade.value() == value;
        is_at(&self.hidden, 1.0) && is_at(&self.released, 0.0) && is_at(&self.takeover, 0.0)
    }

    /// Whether [`advance`](Self::advance) would do nothing at all.
    pub fn is_steady(&self, step: &Step) -> bool {
        self.settled
            && !self.stale
            && !self.directed.has_changed
            && !self.reactions.is_running()
            && self.profiles.is_steady(step)
    }

    /// Moves everything on by one step. Returns whether any value changed.
    pub fn advance(
        &mut self,
        binding: &Binding,
        step: &Step,
        seconds: f32,
        first: bool,
        work: &mut MixWork,
    ) -> bool {
        let Self { profiles, reactions, .. } = self;
        let mut stale = reactions.advance(binding, seconds, |reaction| {
            if let Some(next) = &reaction.next_profile {
                // A validated tuning has this profile.
                profiles.switch_to(next, reaction.recovery_s).ok();
            }
        });
        stale |= profiles.advance(step, seconds, first)
            | std::mem::take(&mut self.stale)
            | self.directed.has_changed;
        let of_whole = [&mut self.released, &mut self.takeover, &mut self.lying, &mut self.hidden];
        for fade in self.limp.iter_mut().chain(of_whole) {
            stale |= fade.advance(seconds);
        }
        self.settled = !stale;
        stale && self.remix(binding, step, work)
    }

    /// Stacks the values again. Returns whether any changed.
    pub fn remix(&mut self, binding: &Binding, step: &Step, work: &mut MixWork) -> bool {
        self.directed.has_changed = false;
        work.mixed.clone_from(&binding.stack.base);
        self.mix(binding, step, work);
        let changed = self.values != work.mixed;
        self.values.copy_from_slice(&work.mixed);
        changed
    }

    fn mix(&mut self, binding: &Binding, step: &Step, MixWork { mixed, blending }: &mut MixWork) {
        self.profiles.stack(mixed, &self.senses, step, blending);
        self.is_held =
            binding.bodies.iter().zip(&*mixed).any(|(body, values)| !body.passenger && values.is_pinned());
        if binding.tuning.0.behaviours.weight.on {
            let unsupported = |body: usize| glam::Vec3::splat(1.0 - mixed[body][Channel::Support]);
            self.heaviness = (binding.mean_by_mass(&self.severed, unsupported).x / HEAVIEST).min(1.0);
        }
        for (values, replaced) in mixed.iter_mut().zip(&self.overrides) {
            if let Some([muscle, friction]) = *replaced {
                (values[Channel::Muscle], values[Channel::Friction]) = (muscle, friction);
                for channel in [Channel::Damping, Channel::MaxTorque] {
                    values[channel] = channel.spec().default;
                }
            }
        }
        self.directed.apply(mixed, false);
        self.reactions.apply(binding, mixed);
        self.directed.apply(mixed, true);
        // Before letting go, which fades the help out by itself.
        let pinning = help::pinning(binding, mixed);
        help::scale(mixed, pinning);
        self.pinning = if self.released.value().max(self.directed.loose) < 1.0 { pinning } else { 0.0 };
        self.let_go(mixed);
    }

    fn let_go(&self, mixed: &mut [BodyValues]) {
        for (body, ((values, limp), &severed)) in
            mixed.iter_mut().zip(&self.limp).zip(&self.severed).enumerate()
        {
            let [released, limp, takeover] =
                [&self.released, limp, &self.takeover].map(|fade| if severed { 1.0 } else { fade.value() });
            let (driven, loose) =
                (self.directed.drives.get(body).map_or(0.0, |it| it.share), self.directed.loose);
            let (released, takeover) = (released.max(loose), takeover.max(loose).max(driven));
            values.move_toward(Channel::Influence, 0.0, self.hidden.value() * (1.0 - released));
            for (channel, value) in RELEASED {
                values.move_toward(channel, value, released);
            }
            for limit in [Channel::MaxDrift, Channel::MaxLag] {
                values.move_toward(limit, limit.spec().max, released);
            }
            values.move_toward(Channel::Muscle, 0.0, limp);
            values.move_toward(Channel::Influence, 1.0, takeover);
        }
    }
}
