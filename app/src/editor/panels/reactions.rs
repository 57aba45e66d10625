//! The reactions: their list, a way to try one, and its values.

use super::bones_field;
use crate::editor::shared::Framing;
use crate::editor::shared::simulator::{SIDES, Trial};
use crate::editor::widgets::{self, Asked, ListRow, NamedList, Scale, form, icons};
use crate::editor::{Shared, theme};
use eframe::egui::{Ui, vec2};
use tonus_core::authoring::{Collapse, Outcome, Reaction, Recovery};
use tonus_lab::edit::references::{remove_reaction, rename_reaction};
use tonus_lab::model::anatomy::group;
use tonus_lab::model::names::free_name;

/// The list shows this many at once.
const ROWS: f32 = 4.2;
const IMPULSE: Scale = Scale { allowed: 0.0..=50.0, full: 10.0, unit: "m/s" };
const RECOVERIES: [(Recovery, &str, &str); 3] = [
    (Recovery::Early, "Early", "Most of the strength is back at once."),
    (Recovery::Smooth, "Smooth", "The strength comes back slowly, then quickly, then slowly."),
    (Recovery::Late, "Late", "The weakness lingers."),
];

const OUTCOMES: [(Outcome, &str, &str); 3] = [
    (Outcome::Flinch, "Holds", "The feet stay where they are."),
    (Outcome::Stagger, "Steps", "It catches itself in steps, while Stagger is on in the Behaviours tab."),
    (Outcome::KnockDown, "Falls", "It is knocked down."),
];

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    let reactions = &shared.project.tuning().reactions;
    if !reactions.contains_key(&shared.chosen.reaction) {
        // One that the character survives is the better first sight.
        let first =
            reactions.iter().min_by_key(|(_, reaction)| (reaction.collapse.is_some(), reaction.outcome));
        shared.chosen.reaction = first.map(|(name, _)| name.clone()).unwrap_or_default();
    }
    let height = theme::ROW + 8.0 + ROWS * ListRow::HEIGHT;
    ui.allocate_ui(vec2(ui.available_width(), height), |ui| list(ui, shared));
    let name = shared.chosen.reaction.clone();
    let Some(before) = shared.project.tuning().reactions.get(&name).cloned() else { return };
    if let Some(trial) = shared.chosen.trial.as_mut().filter(|trial| trial.reaction != name) {
        trial.reaction.clone_from(&name);
        (shared.playback.time, shared.framing) = (0.0, Some(Framing::Clip));
    }
    try_it(ui, shared);
    ui.separator();
    let mut reaction = before.clone();
    blow(ui, &mut reaction);
    ui.separator();
    aftermath(ui, shared, &mut reaction);
    if reaction != before {
        shared.edit("Edit reaction", |project| drop(project.tuning.reactions.insert(name, reaction)));
    }
}

fn list(ui: &mut Ui, shared: &mut Shared) {
    let (reactions, name) = (&shared.project.tuning().reactions, shared.chosen.reaction.clone());
    let detail = |reaction: &Reaction| match reaction.outcome {
        _ if reaction.collapse.is_some() => "collapses",
        Outcome::Flinch => "",
        Outcome::Stagger => "steps",
        Outcome::KnockDown => "falls",
    };
    let list = NamedList {
        title: "Reactions",
        noun: "reaction",
        icon: icons::HIT,
        rows: reactions.iter().map(|(name, reaction)| (name.clone(), detail(reaction))).collect(),
        chosen: &name,
        new_help: "Makes a reaction, which a game fires by its name.",
        least: 0,
        extra: None,
    };
    let (label, stem, reaction) = match list.show(ui) {
        None | Some(Asked::Extra) => return,
        Some(Asked::Choose(chosen)) => return shared.chosen.reaction = chosen,
        Some(Asked::Delete) => {
            return shared.edit("Delete reaction", |project| remove_reaction(project, &name));
        }
        Some(Asked::Rename(new_name)) => {
            let rename = |project: &mut _| rename_reaction(project, &name, &new_name);
            if shared.try_edit("Rename reaction", "The reaction was not renamed", rename).is_some() {
                shared.chosen.reaction = new_name;
            }
            return;
        }
        Some(Asked::New) => ("New reaction", "reaction", Reaction::default()),
        Some(Asked::Duplicate) => {
            ("Duplicate reaction", name.as_str(), reactions.get(&name).cloned().unwrap_or_default())
        }
    };
    let name = free_name(stem, |name| reactions.contains_key(name));
    shared.edit(label, |project| drop(project.tuning.reactions.insert(name.clone(), reaction)));
    shared.chosen.reaction = name;
}

fn try_it(ui: &mut Ui, shared: &mut Shared) {
    let bone =
        shared.selection.active().or(shared.selection.only()).unwrap_or(Trial::USUAL_TARGET).to_owned();
    let is_trying = shared.chosen.trial.is_some();
    widgets::heading(ui, &format!("Try it on {bone}, from"), |ui| {
        let help = "Goes back to the scenario as it is.";
        if is_trying && ui.button("Stop").on_hover_text(help).clicked() {
            shared.chosen.trial = None;
        }
    });
    let current = shared.chosen.trial.as_ref().filter(|trial| trial.bone == bone).map(|trial| trial.side);
    let helps = SIDES.map(|side| format!("Hits it from {}, again and again while you tune.", side.words));
    let sides: Vec<_> = SIDES.iter().zip(&helps).map(|(&side, help)| (side, side.label, &**help)).collect();
    let (row, other) = widgets::segmented(ui, ui.available_width(), current, &sides);
    let again =
        current.filter(|_| row.contains_pointer() && ui.input(|input| input.pointer.primary_clicked()));
    if let Some(side) = other.or(again) {
        shared.chosen.trial = Some(Trial { reaction: shared.chosen.reaction.clone(), bone, side });
        (shared.playback.time, shared.playback.playing, shared.framing) = (0.0, true, Some(Framing::Clip));
    }
}

fn blow(ui: &mut Ui, reaction: &mut Reaction) {
    form::choice(ui, "Footing", "What the hit does to its footing.", &OUTCOMES, &mut reaction.outcome);
    let help = "The speed that the whole character gains when this is fired by name. A hit brings its own.";
    form::number(ui, "Shove", help, form::STRENGTH, &mut reaction.shove);
    let help = "The speed that the hit gives the struck body, whatever that body weighs.";
    form::number(ui, "Impulse", help, IMPULSE, &mut reaction.impulse);
    for (label, help, value) in [
        (
            "Spread",
            "The share of the hit that passes each joint: 0 stays in the struck body, 1 reaches all.",
            &mut reaction.spread,
        ),
        (
            "Weakening",
            "The share of its muscle that the struck body loses: 1 goes limp for a moment.",
            &mut reaction.weakening,
        ),
        (
            "Hips give",
            "The share of their pin that the hips lose, so that they are knocked aside too.",
            &mut reaction.unpinning,
        ),
        (
            "Influence",
            "The least influence during the hit, so that it shows on a character that is all keyframes.",
            &mut reaction.influence,
        ),
    ] {
        form::share(ui, label, help, value);
    }
}

fn aftermath(ui: &mut Ui, shared: &mut Shared, reaction: &mut Reaction) {
    form::seconds(ui, "Hold", "How long the character stays at its weakest.", &mut reaction.hold_s);
    let help = "How long it then takes to get all its strength back.";
    form::seconds(ui, "Recovery", help, &mut reaction.recovery_s);
    form::choice(
        ui,
        "Ease",
        "When in the recovery the strength comes back.",
        &RECOVERIES,
        &mut reaction.recovery,
    );
    let profiles = shared.project.tuning().profiles.keys().map(|name| (Some(name.clone()), name.clone()));
    let help = "The profile that fades in during the recovery and stays, as for a wounded arm.";
    let options = [(None, "no change".to_owned())].into_iter().chain(profiles);
    form::pick(ui, "Next profile", help, options, &mut reaction.next_profile);

    let legs = || group(&shared.project.tuning().ragdoll, "legs").unwrap_or_default();
    let usual = || Collapse { first: shared.project.bones_of(legs()), first_s: 0.15, rest_s: 0.9 };
    let help = "The character goes limp and stays down until the game gets it up.";
    if let Some(Collapse { first, first_s, rest_s }) =
        form::optional(ui, "Collapse", help, &mut reaction.collapse, usual)
    {
        let help = "The bodies that give way first, usually the legs.";
        bones_field::show(ui, shared, ["First to go", help, "none"], first);
        form::seconds(ui, "They take", "How long those bodies take to go limp.", first_s);
        form::seconds(ui, "The rest take", "How long the other bodies take to go limp.", rest_s);
    }
}
