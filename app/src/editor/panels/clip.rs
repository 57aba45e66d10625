//! The selected clips: the profile that they play in, their group, how they play, and the chosen one's problems.

use crate::editor::files::encoding;
use crate::editor::widgets::{self, ListRow, Scale, ValueBar, form, icons, quantity};
use crate::editor::{Action, Shared, theme};
use eframe::egui::{Button, Ui};
use std::collections::BTreeSet;
use tonus_lab::edit::library::{assign, assigned};
use tonus_lab::model::clips::{ClipSettings, Motion, RootMotion};
use tonus_lab::model::profiles::{add_presets, always_on, presets};
use tonus_lab::model::rule::Severity;

const ROOT_MOTIONS: [(RootMotion, &str, &str); 3] = [
    (RootMotion::Kept, "Keep", "The travel stays in the pose."),
    (RootMotion::Extracted, "Extract", "The hips' travel moves the whole character, as it would in a game."),
    (RootMotion::Removed, "Remove", "The clip plays on the spot."),
];

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    let Some(motion) = shared.motion().cloned() else {
        widgets::note(ui, "The project has no clips. Add some with the + over the list.");
        return;
    };
    let selected = shared.selected_motions().count();
    widgets::heading(
        ui,
        &if selected > 1 { format!("{selected} clips") } else { motion.name().to_owned() },
        |_| {},
    );
    profile(ui, shared);
    group(ui, shared);
    review(ui, shared);
    widgets::section(ui, "How it plays", true, |ui| {
        playing(ui, shared, &motion);
        if selected == 1 {
            trim(ui, shared, &motion);
        }
    });
    if selected == 1 {
        let title = shared
            .clip_problems
            .get(motion.name())
            .map_or("Problems".to_owned(), |it| format!("Problems ({})", it.len()));
        widgets::named_section(ui, "problems", &title, true, |ui| problems(ui, shared, &motion));
    }
}

/// Picks a name for all the selected clips, which may differ now. It gives the new one, or `Some(None)` for none.
fn pick<'a>(
    ui: &mut Ui,
    [label, help, none]: [&str; 3],
    current: BTreeSet<Option<&str>>,
    options: impl Iterator<Item = (&'a str, String)>,
) -> Option<Option<String>> {
    let before = current.first().copied().filter(|_| current.len() == 1);
    let (mixed, mut chosen) = (before.is_none().then(|| (None, "Mixed".to_owned())), before);
    let options = options.map(|(name, text)| (Some(Some(name)), text));
    form::pick(
        ui,
        label,
        help,
        mixed.into_iter().chain([(Some(None), none.to_owned())]).chain(options),
        &mut chosen,
    );
    chosen.filter(|_| chosen != before).map(|name| name.map(str::to_owned))
}

fn profile(ui: &mut Ui, shared: &mut Shared) {
    let tuning = shared.project.tuning();
    let (assigned, presets) = (assigned(tuning), presets(&tuning.ragdoll));
    let own = tuning
        .profiles
        .keys()
        .filter(|name| always_on(tuning).all(|on| on != *name))
        .map(|name| (name.as_str(), name.clone()));
    let offered = presets
        .iter()
        .filter(|it| !tuning.profiles.contains_key(it.name))
        .map(|it| (it.name, format!("{} (preset)", it.name)));
    let current = shared.selected_motions().map(|motion| assigned.get(motion.name()).copied()).collect();
    let help =
        "The profile that comes on whenever the game plays these clips. A preset is added to the project.";
    if let Some(profile) = pick(ui, ["Plays in", help, "the game's profile"], current, own.chain(offered)) {
        shared.sort_clips("Set the clips' profile", |document, names| {
            add_presets(&mut document.project.tuning, |name| Some(name) == profile.as_deref());
            assign(&mut document.project.tuning, names, profile.as_deref());
        });
    }
}

fn group(ui: &mut Ui, shared: &mut Shared) {
    let project = &shared.document().project;
    let groups: BTreeSet<&str> = project.clips.values().filter_map(|clip| clip.group.as_deref()).collect();
    let current = shared.selected_motions().map(|motion| project.group_of(motion)).collect();
    let help = "Where the list has these clips. Clips that join a group take its profile.";
    let mut chosen =
        pick(ui, ["Group", help, "none"], current, groups.into_iter().map(|name| (name, name.to_owned())));
    let mut typed = String::new();
    form::text(ui, "New group", "Type a name, to put these clips in a new group.", &mut typed);
    chosen = chosen.or((!typed.is_empty()).then_some(Some(typed)));
    if let Some(group) = chosen {
        shared.sort_clips("Group clips", |document, names| document.set_group(names, group.as_deref()));
    }
}

fn review(ui: &mut Ui, shared: &mut Shared) {
    let project = &shared.document().project;
    let mut is_reviewed =
        shared.selected_motions().all(|it| project.clip_settings(it).is_some_and(|it| it.reviewed));
    ui.horizontal(|ui| {
        if form::switch(ui, "Reviewed", "Your own tick, to keep track of a long list.", &mut is_reviewed) {
            shared.sort_clips("Review clips", |document, names| {
                document.edit_clips(names, |it| it.reviewed = is_reviewed)
            });
        }
        let next = ui.add_sized([ui.available_width(), theme::ROW], Button::new(Action::ReviewClip.label()));
        Action::ReviewClip.ask_if_clicked(&Action::ReviewClip.explain(next), shared);
    });
}

fn playing(ui: &mut Ui, shared: &mut Shared, motion: &Motion) {
    let (help, mut speed) = ("How many times as fast as it was keyed the game plays it.", motion.speed());
    if form::settled(
        ui,
        "Clip speed",
        help,
        Scale { allowed: ClipSettings::SPEEDS, full: 2.0, unit: "×" },
        &mut speed,
    ) {
        shared.replay_clips(shared.selected_clips(), "Set clip speed", move |it| {
            it.speed = Some(speed).filter(|speed| *speed != 1.0)
        });
    }
    let (help, mut loops) = ("Whether the clip repeats or holds its last pose.", motion.is_loop());
    let options = [(true, "Loop", "The clip repeats."), (false, "Hold", "The clip holds its last pose.")];
    if form::choice(ui, "At its end", help, &options, &mut loops) {
        shared.replay_clips(shared.selected_clips(), "Set looping", move |it| it.looped = Some(loops));
    }
    let (help, mut choice) = ("What becomes of the hips' travel along the floor.", motion.root_motion());
    if form::choice(ui, "Root motion", help, &ROOT_MOTIONS, &mut choice) {
        shared.replay_clips(shared.selected_clips(), "Set root motion", move |it| it.root_motion = choice);
    }
    let (help, mut turns) = (
        "Whether the character's turning counts as travel. If not, it stays in the pose.",
        !motion.turns_in_pose(),
    );
    if (choice != RootMotion::Kept || loops) && form::switch(ui, "With turning", help, &mut turns) {
        shared.replay_clips(shared.selected_clips(), "Set turning", move |it| it.turns_in_pose = !turns);
    }
}

fn trim(ui: &mut Ui, shared: &mut Shared, motion: &Motion) {
    let (trim, whole) = (motion.trim(), motion.origin().duration);
    widgets::field(ui, "Trim", "The part of the clip that plays: its start and its end.", |ui| {
        let width = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0;
        let bar = |value, allowed| ValueBar { full: whole, ..ValueBar::new(value, allowed, "s") };
        let (response, start) = bar(*trim.start(), 0.0..=*trim.end()).show_settled(ui, width);
        let (end_response, end) = bar(*trim.end(), *trim.start()..=whole).show_settled(ui, width);
        widgets::name(&end_response.on_hover_text("Where the clip ends."), "Trim end");
        if start.is_some() || end.is_some() {
            shared.replay_clips(shared.selected_clips(), "Trim clip", move |it| {
                (it.start, it.end) = (start.or(it.start), end.or(it.end).filter(|&end| end < whole));
            });
        }
        response
    });
    let analysis =
        shared.simulator.analysis().filter(|it| it.drawable.take.shot.motion.name() == motion.name());
    let speed = analysis.map(|it| it.stride.velocity.length()).filter(|speed| *speed > 0.0);
    let help = "How fast a game must carry this loop for its planted feet to stand still. The scenario “stride” does.";
    widgets::fact(
        ui,
        "Stride",
        help,
        &speed.map_or("on the spot".to_owned(), |speed| quantity(speed, "m/s")),
    );
    if shared.document().project.clip_files.contains(&motion.origin().file) {
        encoding::field(ui, shared, &motion.origin().file);
    }
}

fn problems(ui: &mut Ui, shared: &mut Shared, motion: &Motion) {
    let Some(findings) = shared.clip_problems.get(motion.name()).cloned() else {
        widgets::note(ui, "Checking…");
        return;
    };
    for finding in &findings {
        let color = if finding.severity == Severity::Error { theme::ERROR } else { theme::WARNING };
        let row = ListRow::new(
            icons::WARNING,
            finding.rule.title(),
            finding.bone.as_deref().unwrap_or_default(),
            false,
        );
        if (ListRow { icon_color: Some(color), ..row })
            .show(ui)
            .on_hover_text("Goes to that frame and bone.")
            .clicked()
        {
            shared.go_to(finding);
        }
        widgets::note(ui, &finding.message);
    }
    if findings.is_empty() {
        widgets::note(ui, "Nothing is wrong when it plays on a floor.");
    } else {
        let find =
            Action::ShowProblems.explain(ui.add_enabled(!shared.display.problems, Button::new("Find fixes")));
        Action::ShowProblems.ask_if_clicked(&find, shared);
    }
}
