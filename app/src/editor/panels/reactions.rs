//! The reactions: their list, a way to try one, and its values.

use super::bones_field;
use super::named_list::{Asked, NamedList};
use crate::editor::simulator::{SIDES, Trial};
use crate::editor::viewport::Framing;
use crate::editor::widgets::form::{self, SECONDS, SHARE, Scale};
use crate::editor::widgets::{self, ListRow, icons};
use crate::editor::{State, theme};
use eframe::egui::{Ui, vec2};
use tonus_core::authoring::{Binding, Collapse, Reaction, Recovery};
use tonus_lab::edit::references::{remove_reaction, rename_reaction};
use tonus_lab::model::names::free_name;

/// The list shows this many at once.
const ROWS: f32 = 4.0;
/// The role that is hit while nothing is selected.
const USUAL_TARGET: &str = "chest";
const IMPULSE: Scale = Scale { allowed: 0.0..=50.0, full: 10.0, unit: "m/s" };
const RECOVERIES: [(Recovery, &str, &str); 3] = [
    (Recovery::Early, "Early", "Most of the strength is back at once."),
    (Recovery::Smooth, "Smooth", "The strength comes back slowly, then quickly, then slowly."),
    (Recovery::Late, "Late", "The weakness lingers."),
];

/// What the panel remembers.
#[derive(Debug, Default)]
pub struct Reactions {
    chosen: String,
    /// The hit that is playing in place of the scenario's own.
    pub trial: Option<Trial>,
}

impl Reactions {
    /// Ends a trial whose reaction or bone an edit or an undo has taken away.
    pub fn keep_to(&mut self, binding: &Binding) {
        self.trial.take_if(|trial| {
            let has_bone = trial.bone == USUAL_TARGET || binding.skeleton.find(&trial.bone).is_some();
            !has_bone || binding.tuning.reactions().all(|name| name != trial.reaction)
        });
    }
}

pub fn show(ui: &mut Ui, state: &mut State) {
    let reactions = &state.project.tuning().reactions;
    if !reactions.contains_key(&state.reactions.chosen) {
        // One that the character survives is the better first sight.
        let first = reactions.iter().min_by_key(|(_, reaction)| reaction.collapse.is_some());
        state.reactions.chosen = first.map(|(name, _)| name.clone()).unwrap_or_default();
    }
    let height = theme::ROW + 8.0 + ROWS * ListRow::HEIGHT;
    ui.allocate_ui(vec2(ui.available_width(), height), |ui| list(ui, state));
    let name = state.reactions.chosen.clone();
    let Some(before) = state.project.tuning().reactions.get(&name).cloned() else { return };
    if let Some(trial) = &mut state.reactions.trial {
        trial.reaction.clone_from(&name);
    }
    try_it(ui, state);
    ui.separator();
    let mut reaction = before.clone();
    blow(ui, &mut reaction);
    ui.separator();
    aftermath(ui, state, &mut reaction);
    if reaction != before {
        state.edit("Edit reaction", |project| drop(project.tuning.reactions.insert(name, reaction)));
    }
}

fn list(ui: &mut Ui, state: &mut State) {
    let (reactions, name) = (&state.project.tuning().reactions, state.reactions.chosen.clone());
    let detail = |reaction: &Reaction| if reaction.collapse.is_some() { "collapses" } else { "" };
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
        Some(Asked::Choose(chosen)) => return state.reactions.chosen = chosen,
        Some(Asked::Delete) => {
            return state.edit("Delete reaction", |project| remove_reaction(project, &name));
        }
        Some(Asked::Rename(new_name)) => return rename(state, &name, new_name),
        Some(Asked::New) => ("New reaction", "reaction", Reaction::default()),
        Some(Asked::Duplicate) => {
            ("Duplicate reaction", name.as_str(), reactions.get(&name).cloned().unwrap_or_default())
        }
    };
    let name = free_name(stem, |name| reactions.contains_key(name));
    state.edit(label, |project| drop(project.tuning.reactions.insert(name.clone(), reaction)));
    state.reactions.chosen = name;
}

fn rename(state: &mut State, name: &str, new_name: String) {
    let mut renamed = Ok(());
    state.edit("Rename reaction", |project| renamed = rename_reaction(project, name, &new_name));
    match renamed {
        Ok(()) => state.reactions.chosen = new_name,
        Err(error) => state.refuse("The reaction was not renamed", error),
    }
}

fn try_it(ui: &mut Ui, state: &mut State) {
    let bone = state.selection.active().or(state.selection.only()).unwrap_or(USUAL_TARGET).to_owned();
    let is_trying = state.reactions.trial.is_some();
    widgets::heading(ui, &format!("Try it on {bone}, from"), |ui| {
        let help = "Goes back to the scenario as it is.";
        if is_trying && ui.button("Stop").on_hover_text(help).clicked() {
            state.reactions.trial = None;
        }
    });
    let current = state.reactions.trial.as_ref().filter(|trial| trial.bone == bone).map(|trial| trial.side);
    if let (_, Some(side)) = widgets::segmented(ui, ui.available_width(), current, &SIDES) {
        state.reactions.trial = Some(Trial { reaction: state.reactions.chosen.clone(), bone, side });
        (state.playback.time, state.playback.playing, state.framing) = (0.0, true, Some(Framing::Clip));
    }
}

fn blow(ui: &mut Ui, reaction: &mut Reaction) {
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
            "Unpinning",
            "The share of their pin that the hips lose, so that they are knocked aside too.",
            &mut reaction.unpinning,
        ),
        (
            "Influence",
            "The least influence during the hit, so that it shows on a character that is all keyframes.",
            &mut reaction.influence,
        ),
    ] {
        form::number(ui, label, help, SHARE, value);
    }
}

fn aftermath(ui: &mut Ui, state: &mut State, reaction: &mut Reaction) {
    form::number(ui, "Hold", "How long the character stays at its weakest.", SECONDS, &mut reaction.hold_s);
    let help = "How long it then takes to get all its strength back.";
    form::number(ui, "Recovery", help, SECONDS, &mut reaction.recovery_s);
    form::choice(
        ui,
        "Ease",
        "When in the recovery the strength comes back.",
        &RECOVERIES,
        &mut reaction.recovery,
    );
    let profiles = state.project.tuning().profiles.keys().map(|name| (Some(name.clone()), name.clone()));
    let help = "The profile that fades in during the recovery and stays, as for a wounded arm.";
    let options = [(None, "no change".to_owned())].into_iter().chain(profiles);
    form::pick(ui, "Next profile", help, options, &mut reaction.next_profile);

    let mut collapses = reaction.collapse.is_some();
    form::switch(
        ui,
        "Collapse",
        "The character goes limp and stays down until the game gets it up.",
        &mut collapses,
    );
    if collapses != reaction.collapse.is_some() {
        let first =
            tonus_lab::model::anatomy::group(&state.project.tuning().ragdoll, "legs").unwrap_or_default();
        let first = first.into_iter().map(|body| state.project.bone_of(body).to_owned()).collect();
        reaction.collapse = collapses.then_some(Collapse { first, first_s: 0.15, rest_s: 0.9 });
    }
    if let Some(Collapse { first, first_s, rest_s }) = &mut reaction.collapse {
        let help = "The bodies that give way first, usually the legs.";
        bones_field::show(ui, state, ["First to go", help, "none"], first);
        form::number(ui, "They take", "How long those bodies take to go limp.", SECONDS, first_s);
        form::number(ui, "The rest take", "How long the other bodies take to go limp.", SECONDS, rest_s);
    }
}
