//! The rules that switch profiles on.

use super::bones_field;
use super::named_list::{Asked, entries};
use crate::editor::State;
use crate::editor::widgets::form::{self, SECONDS, Scale};
use crate::editor::widgets::{icons, quantity};
use eframe::egui::Ui;
use tonus_core::authoring::{Rule, Trigger};

/// Seconds, for a new rule.
const FADE: f32 = 0.2;
const HOLD: f32 = 0.5;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Always,
    Clip,
    PartOfClip,
    Event,
    Contact,
}

const KINDS: [(Kind, &str); 5] = [
    (Kind::Always, "always"),
    (Kind::Clip, "a clip plays"),
    (Kind::PartOfClip, "part of a clip plays"),
    (Kind::Event, "the game signals an event"),
    (Kind::Contact, "a body touches something"),
];

impl Kind {
    fn of(trigger: &Trigger) -> Self {
        match trigger {
            Trigger::Always => Self::Always,
            Trigger::Clip { range_s: None, .. } => Self::Clip,
            Trigger::Clip { .. } => Self::PartOfClip,
            Trigger::Event { .. } => Self::Event,
            Trigger::Contact { .. } => Self::Contact,
        }
    }

    /// A trigger of this kind, on `clip` or else on the clip and the bodies that are chosen.
    fn trigger(self, state: &State, clip: Option<&str>) -> Trigger {
        let name = clip.or(state.motion().map(|motion| motion.name())).unwrap_or("clip").to_owned();
        match self {
            Self::Always => Trigger::Always,
            Self::Clip => Trigger::Clip { name, range_s: None },
            Self::PartOfClip => Trigger::Clip { range_s: Some([0.0, duration(state, &name)]), name },
            Self::Event => Trigger::Event { name: "event".into(), hold_s: HOLD },
            Self::Contact => {
                Trigger::Contact { bodies: bones_field::selected(state), ground: false, hold_s: HOLD }
            }
        }
    }
}

/// A second, for a clip that only the game has.
fn duration(state: &State, clip: &str) -> f32 {
    state.document().library.motion(Some(clip)).map_or(1.0, |motion| motion.duration())
}

fn summary(state: &State, trigger: &Trigger) -> String {
    match trigger {
        Trigger::Always => "always".into(),
        Trigger::Clip { name, range_s: None } => format!("during {name}"),
        Trigger::Clip { name, range_s: Some([from, to]) } => {
            format!("{name}, {} to {}", quantity(*from, ""), quantity(*to, "s"))
        }
        Trigger::Event { name, .. } => format!("on {name}"),
        Trigger::Contact { bodies, .. } => {
            format!(
                "contact of {}",
                bones_field::summary(&state.project.tuning().ragdoll, bodies, "any body")
            )
        }
    }
}

pub fn show(ui: &mut Ui, state: &mut State) {
    let Some(profile) = state.profile().map(str::to_owned) else { return };
    let id = ui.make_persistent_id("chosen rule");
    let mut chosen: usize = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let mut rules = state.project.tuning().rules.clone();
    let rows: Vec<_> =
        rules.iter().map(|it| (icons::PROFILE, it.profile.clone(), summary(state, &it.when))).collect();
    let help =
        "A rule switches a profile on for a clip, a game event or a contact, with no code in the game.";
    let label = match entries(ui, ["Rules", "rule", help], &rows, &mut chosen) {
        Some(Asked::New) => {
            chosen = rules.len();
            rules.push(Rule { when: Kind::Clip.trigger(state, None), profile, fade_s: FADE });
            "New rule"
        }
        Some(Asked::Delete) if chosen < rules.len() => {
            rules.remove(chosen);
            "Delete rule"
        }
        _ => "Edit rule",
    };
    ui.data_mut(|data| data.insert_temp(id, chosen));
    if let Some(rule) = rules.get_mut(chosen) {
        edit(ui, state, rule);
    }
    if rules != state.project.tuning().rules {
        state.edit(label, |project| project.tuning.rules = rules);
    }
}

fn edit(ui: &mut Ui, state: &mut State, rule: &mut Rule) {
    let profiles = state.project.tuning().profiles.keys().map(|name| (name.clone(), name.clone()));
    let help = "The profile that comes on, in place of the others of its priority.";
    form::pick(ui, "Switch on", help, profiles, &mut rule.profile);
    let mut kind = Kind::of(&rule.when);
    form::pick(
        ui,
        "When",
        "What the rule waits for.",
        KINDS.map(|(kind, text)| (kind, text.into())),
        &mut kind,
    );
    if kind != Kind::of(&rule.when) {
        let clip = if let Trigger::Clip { name, .. } = &rule.when { Some(name.as_str()) } else { None };
        rule.when = kind.trigger(state, clip);
    }
    match &mut rule.when {
        Trigger::Always => return,
        Trigger::Clip { name, range_s } => clip(ui, state, name, range_s.as_mut()),
        Trigger::Event { name, hold_s } => {
            form::text(ui, "Event", "The name that the game signals.", name);
            form::number(ui, "Stays on", "How long the profile stays on after the event.", SECONDS, hold_s);
        }
        Trigger::Contact { bodies, ground, hold_s } => {
            bones_field::show(
                ui,
                state,
                ["Touching", "The bodies whose contacts count.", "any body"],
                bodies,
            );
            form::switch(
                ui,
                "Ground too",
                "Whether touching the ground counts, and not only walls and props.",
                ground,
            );
            form::number(
                ui,
                "Stays on",
                "How long the profile stays on after the contact ends.",
                SECONDS,
                hold_s,
            );
        }
    }
    form::number(
        ui,
        "Fade",
        "How long the profile takes to come on, and to go off.",
        SECONDS,
        &mut rule.fade_s,
    );
}

fn clip(ui: &mut Ui, state: &State, name: &mut String, range: Option<&mut [f32; 2]>) {
    let mut clips: Vec<String> =
        state.document().library.motions.iter().map(|it| it.name().to_owned()).collect();
    if !clips.contains(name) {
        clips.push(name.clone());
    }
    let help = "The clip, by the name that the game gives it too.";
    form::pick(ui, "Clip", help, clips.into_iter().map(|clip| (clip.clone(), clip)), name);
    let Some([from, to]) = range else { return };
    let full = duration(state, name).max(*to).max(FADE);
    let scale = || Scale { allowed: 0.0..=full, full, unit: "s" };
    form::number(ui, "From", "The time in the clip at which the profile comes on.", scale(), from);
    *to = to.max(*from);
    form::number(ui, "Until", "The time in the clip at which the profile goes off.", scale(), to);
    *from = from.min(*to);
}
