//! The rules that switch profiles on.

use super::{Panel, bones_field};
use crate::editor::Shared;
use crate::editor::widgets::named_list::entries;
use crate::editor::widgets::{Asked, Scale, form, icons, quantity};
use eframe::egui::Ui;
use tonus_core::authoring::{Rule, Trigger};
use tonus_lab::edit::library::{FADE, during};

/// Seconds, for a new rule.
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
    (Kind::Clip, "any of some clips plays"),
    (Kind::PartOfClip, "part of a clip plays"),
    (Kind::Event, "the game signals an event"),
    (Kind::Contact, "a body touches something"),
];

impl Kind {
    fn of(trigger: &Trigger) -> Self {
        match trigger {
            Trigger::Always => Self::Always,
            Trigger::Clip { range_s: None, .. } | Trigger::Clips { .. } => Self::Clip,
            Trigger::Clip { .. } => Self::PartOfClip,
            Trigger::Event { .. } => Self::Event,
            Trigger::Contact { .. } => Self::Contact,
        }
    }

    /// A trigger of this kind, on `clip` or else on the clip and the bodies that are chosen.
    fn trigger(self, shared: &Shared, clip: Option<&str>) -> Trigger {
        let name = clip.or(shared.motion().map(|motion| motion.name())).unwrap_or("clip").to_owned();
        match self {
            Self::Always => Trigger::Always,
            Self::Clip if clip.is_none() && shared.motion().is_some() => during(shared.selected_clips()),
            Self::Clip => Trigger::Clip { name, range_s: None },
            Self::PartOfClip => Trigger::Clip { range_s: Some([0.0, duration(shared, &name)]), name },
            Self::Event => Trigger::Event { name: "event".into(), hold_s: HOLD },
            Self::Contact => {
                Trigger::Contact { bodies: shared.selected_bodies(), ground: false, hold_s: HOLD }
            }
        }
    }
}

/// A second, for a clip that only the game has.
fn duration(shared: &Shared, clip: &str) -> f32 {
    shared.document().library.motion(Some(clip)).map_or(1.0, |motion| motion.duration() * motion.speed())
}

fn summary(shared: &Shared, trigger: &Trigger) -> String {
    match trigger {
        Trigger::Always => "always".into(),
        Trigger::Clip { name, range_s: None } => format!("during {name}"),
        Trigger::Clip { name, range_s: Some([from, to]) } => {
            format!("{name}, {} to {}", quantity(*from, ""), quantity(*to, "s"))
        }
        Trigger::Clips { names } => format!("during {} clips", names.len()),
        Trigger::Event { name, .. } => format!("on {name}"),
        Trigger::Contact { bodies, .. } => {
            format!(
                "contact of {}",
                bones_field::summary(&shared.project.tuning().ragdoll, bodies, "any body")
            )
        }
    }
}

#[derive(Default)]
pub struct RulesPanel {
    chosen: usize,
}

impl Panel for RulesPanel {
    fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let Some(profile) = shared.profile().map(str::to_owned) else { return };
        let mut rules = shared.project.tuning().rules.clone();
        let rows: Vec<_> =
            rules.iter().map(|it| (icons::PROFILE, it.profile.clone(), summary(shared, &it.when))).collect();
        let help =
            "A rule switches a profile on for a clip, a game event or a contact, with no code in the game.";
        let label = match entries(ui, ["Rules", "rule", help], &rows, &mut self.chosen) {
            Some(Asked::New) => {
                self.chosen = rules.len();
                rules.push(Rule { when: Kind::Clip.trigger(shared, None), profile, fade_s: FADE });
                "New rule"
            }
            Some(Asked::Delete) if self.chosen < rules.len() => {
                rules.remove(self.chosen);
                "Delete rule"
            }
            _ => "Edit rule",
        };
        if let Some(rule) = rules.get_mut(self.chosen) {
            edit(ui, shared, rule);
        }
        if rules != shared.project.tuning().rules {
            shared.edit(label, |project| project.tuning.rules = rules);
        }
    }
}

fn edit(ui: &mut Ui, shared: &mut Shared, rule: &mut Rule) {
    let profiles = shared.project.tuning().profiles.keys().map(|name| (name.clone(), name.clone()));
    let help = "The profile that comes on, in place of the others of its priority.";
    form::pick(ui, "Switch on", help, profiles, &mut rule.profile);
    let mut kind = Kind::of(&rule.when);
    form::pick(ui, "When", "What the rule waits for.", KINDS, &mut kind);
    if kind != Kind::of(&rule.when) {
        let when = kind.trigger(shared, rule.when.clips().next().map(String::as_str));
        rule.when = when;
    }
    match &mut rule.when {
        Trigger::Always => return,
        Trigger::Clip { name, range_s: Some(range) } => part_of_clip(ui, shared, name, range),
        when @ (Trigger::Clip { .. } | Trigger::Clips { .. }) => clips(ui, shared, when),
        Trigger::Event { name, hold_s } => {
            form::text(ui, "Event", "The name that the game signals.", name);
            form::seconds(ui, "Stays on", "How long the profile stays on after the event.", hold_s);
        }
        Trigger::Contact { bodies, ground, hold_s } => {
            bones_field::show(
                ui,
                shared,
                ["Touching", "The bodies whose contacts count.", "any body"],
                bodies,
            );
            form::switch(
                ui,
                "Ground too",
                "Whether touching the ground counts, and not only walls and props.",
                ground,
            );
            form::seconds(ui, "Stays on", "How long the profile stays on after the contact ends.", hold_s);
        }
    }
    form::seconds(ui, "Fade", "How long the profile takes to come on, and to go off.", &mut rule.fade_s);
}

/// The last one stays.
fn clips(ui: &mut Ui, shared: &Shared, when: &mut Trigger) {
    let mut names: Vec<String> = when.clips().cloned().collect();
    let help =
        "By the name that the game gives it too. The Clips workspace gives many clips a profile at once.";
    form::several(ui, ["Clip", "Add a clip", help], shared.clip_names(), &mut names);
    if !names.is_empty() && names.len() != when.clips().count() {
        *when = during(names.into_iter().collect());
    }
}

fn part_of_clip(ui: &mut Ui, shared: &Shared, name: &mut String, [from, to]: &mut [f32; 2]) {
    let mut clips: Vec<String> =
        shared.document().library.motions.iter().map(|it| it.name().to_owned()).collect();
    if !clips.contains(name) {
        clips.push(name.clone());
    }
    let help = "The clip, by the name that the game gives it too.";
    form::pick(ui, "Clip", help, clips.into_iter().map(|clip| (clip.clone(), clip)), name);

    let full = duration(shared, name).max(*to).max(FADE);
    let scale = || Scale { allowed: 0.0..=full, full, unit: "s" };
    form::number(ui, "From", "The time in the clip at which the profile comes on.", scale(), from);
    *to = to.max(*from);
    form::number(ui, "Until", "The time in the clip at which the profile goes off.", scale(), to);
    *from = from.min(*to);
}
