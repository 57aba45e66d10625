//! The rules that watch a take: what each measures, says and tries.

use super::remedies::{Fault, Remedy};
use super::signals::Track;
use crate::analyse::causes::body_words;
use crate::model::profiles::feet;
use crate::model::rule::Rule;
use tonus_core::authoring::Channel::{self, *};
use tonus_core::authoring::SelfCollision;

/// Seconds after which a switch of profile no longer explains a pop.
const SWITCH_SECONDS: f64 = 0.1;

pub(super) struct TakeRule {
    pub rule: Rule,
    pub excused_by: Excuse,
    /// Its figure for every body on every frame. The highest is judged.
    pub signal: fn(&Track) -> Vec<Vec<f32>>,
    /// What is seen and why, given the figure with its unit.
    pub message: fn(&Fault, &str) -> String,
    /// Edits that might fix it, the likeliest first.
    pub remedies: fn(&Fault) -> Vec<Remedy>,
}

/// When a high figure is no fault.
#[derive(PartialEq)]
pub(super) enum Excuse {
    Nothing,
    /// A crash into a wall is meant to be violent.
    Crash,
    /// So is a fall. Its knocks rattle light bodies, so there only what a player would call a bug counts.
    CrashOrKnocks,
}

pub(super) const TAKE_RULES: &[TakeRule] = &[
    TakeRule {
        rule: Rule::Penetration,
        excused_by: Excuse::Nothing,
        signal: |track| track.signal(|it| it.penetration),
        message: |at, amount| {
            format!("The {} sinks {amount} into the stage: {}.", at.name(), at.why_not_stopped())
        },
        remedies: |at| at.to_stop_at_walls(),
    },
    TakeRule {
        rule: Rule::Tunnelling,
        excused_by: Excuse::Nothing,
        signal: |track| track.per_body(|body| track.tunnelling(body)),
        message: |at, _| {
            let solid = if at.take.shot.stage.is_some() { "the stage" } else { "a wall" };
            format!("The {} passes right through {solid}: {}.", at.name(), at.why_not_stopped())
        },
        remedies: |at| at.to_stop_at_walls(),
    },
    TakeRule {
        rule: Rule::WeakMotor,
        excused_by: Excuse::Nothing,
        signal: |track| track.per_body(|body| track.strain(body)),
        message: |at, amount| {
            let (joint, torque) = (at.joint(), at.setting(MaxTorque));
            format!(
                "The {joint} falls {amount} behind the clip: with a {torque}, it is already at full strength."
            )
        },
        remedies: |at| {
            let strength = at.value(at.body, MaxTorque).max(MaxTorque.spec().default / 3.0);
            [3.0, 10.0].map(|times| at.set(MaxTorque, MaxTorque.clamp(strength * times))).into()
        },
    },
    TakeRule {
        rule: Rule::EnergyGain,
        excused_by: Excuse::Nothing,
        signal: |track| track.energy_gains(),
        message: |at, amount| {
            let cause = "the solver is throwing bodies apart";
            format!(
                "The limp character gains enough energy to rise {amount}, starting at the {}: {cause}.",
                at.name()
            )
        },
        remedies: |at| {
            let unless_keyed = Remedy::solver("Let bodies that the keyframes overlap pass through", |it| {
                if it.self_collision == SelfCollision::Always {
                    it.self_collision = SelfCollision::UnlessKeyed;
                }
            });
            [at.solver(), vec![unless_keyed]].concat()
        },
    },
    TakeRule {
        rule: Rule::Flying,
        excused_by: Excuse::Nothing,
        signal: |track| vec![track.flight()],
        message: |at, amount| {
            format!("The character rises {amount} above its keyframes: {}.", at.why_astray(None))
        },
        remedies: |at| at.to_follow_keys(),
    },
    TakeRule {
        rule: Rule::Stray,
        excused_by: Excuse::Nothing,
        signal: |track| track.per_body(|body| track.stray(body)),
        message: |at, amount| {
            format!("The {} strays {amount} from its keyframes: {}.", at.name(), at.why_astray(Some(at.body)))
        },
        remedies: |at| at.to_follow_keys(),
    },
    TakeRule {
        rule: Rule::FootSlide,
        excused_by: Excuse::Crash,
        signal: |track| track.per_body(|body| track.while_undisturbed(track.each(body, |it| it.slide))),
        message: |at, amount| {
            let cause = format!("its {} does not hold it there", at.setting(Pin));
            format!("The {} slides {amount} while the keyframes have it planted: {cause}.", at.name())
        },
        remedies: |at| {
            let feet = feet(at.take.shot.ragdoll());
            vec![at.set_on(&feet, "feet", Pin, 20.0), at.set_on(&feet, "feet", Snap, 0.5)]
        },
    },
    TakeRule {
        rule: Rule::Stretch,
        excused_by: Excuse::CrashOrKnocks,
        signal: |track| track.signal(|it| it.gap),
        message: |at, amount| {
            let cause = "it is pulled harder than the solver can hold in one step";
            let effect = format!("the {} is drawn away from where it collides", at.name());
            format!("The {} comes apart by {amount}: {cause}, so {effect}.", at.joint())
        },
        remedies: |at| [at.solver(), at.joint_closers()].concat(),
    },
    TakeRule {
        rule: Rule::Jitter,
        excused_by: Excuse::CrashOrKnocks,
        signal: |track| track.per_body(|body| track.shake(body)),
        message: |at, amount| {
            let rings = at.value(at.body, Muscle) > 0.0 && at.value(at.body, Damping) < 0.5;
            let cause = rings.then(|| format!("with a {}, its spring never settles", at.setting(Damping)));
            format!("The {} keeps shaking by {amount}: {}.", at.name(), at.or_explain(cause))
        },
        remedies: |at| [vec![at.set(Damping, 1.0), at.set(Inertia, 4.0)], at.solver()].concat(),
    },
    TakeRule {
        rule: Rule::Pop,
        excused_by: Excuse::CrashOrKnocks,
        signal: |track| track.per_body(|body| track.pop(body)),
        message: |at, amount| {
            let mut switches = at.take.switches.iter().filter(|it| it.time > 0.0);
            let switch = switches.find(|it| (it.time - at.time).abs() < SWITCH_SECONDS);
            let cause = switch.map(|_| "the profile switches with too short a fade".to_owned());
            format!("The {} jumps {amount} in one frame: {}.", at.name(), at.or_explain(cause))
        },
        remedies: |at| [vec![at.fades()], at.solver()].concat(),
    },
    TakeRule {
        rule: Rule::Corkscrew,
        excused_by: Excuse::Crash,
        signal: |track| track.per_body(|body| track.twist(body)),
        message: |at, amount| {
            let is_free = at.take.shot.ragdoll().bodies[at.body].limit.is_none();
            let cause = if is_free { "has no limit" } else { "has a limit that does not stop it" };
            format!("The {} winds {amount} about its own length: the {} {cause}.", at.name(), at.joint())
        },
        remedies: |at| vec![at.set(JointFriction, 3.0), at.set(MaxDrift, 90.0)],
    },
];

impl Fault<'_> {
    fn name(&self) -> String {
        self.part(self.body)
    }

    fn joint(&self) -> String {
        body_words(self.take.shot.ragdoll(), self.body).1
    }

    /// "Damping of 0.2".
    fn setting(&self, channel: Channel) -> String {
        format!("{} of {}", channel.spec().label, self.value(self.body, channel))
    }

    fn or_explain(&self, cause: Option<String>) -> String {
        cause.unwrap_or_else(|| self.take.explain(self.time, &[self.body]))
    }

    fn why_not_stopped(&self) -> String {
        self.or_explain(self.keyed_cause())
    }

    /// To follow a clause whose subject is the body `named`.
    fn why_astray(&self, named: Option<usize>) -> String {
        if self.take.lacks_pins() {
            "no body has a Pin, so nothing holds the character up".to_owned()
        } else if self.is_keyed_under_the_floor() {
            "the clip is keyed below the floor, which lifts it".to_owned()
        } else {
            self.take.explain_after(named, self.time, &[self.body])
        }
    }

    /// What keeps a body out of a wall.
    fn to_stop_at_walls(&self) -> Vec<Remedy> {
        if self.keyed_cause().is_some() { vec![self.simulated()] } else { self.solver() }
    }
}
