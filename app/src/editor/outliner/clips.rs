//! The clips, in their groups. The chosen one plays, and more can be selected with it. Only the rows in view are
//! laid out.

mod checking;

use crate::editor::shared::Change;
use crate::editor::widgets::{self, Filter, ListRow, icons};
use crate::editor::{Action, Shared, Workspace, theme};
use checking::Checking;
use eframe::egui::{Button, Id, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use tonus_lab::Document;
use tonus_lab::edit::library::assigned;
use tonus_lab::model::clips::Motion;
use tonus_lab::model::rule::Severity;

/// What the clips that have no group are listed under, once others have one.
const LOOSE: &str = "Other";
/// Points.
const INDENT: f32 = 12.0;

#[derive(Clone, Copy, PartialEq, Default)]
enum Only {
    #[default]
    All,
    Problems,
    Unreviewed,
}

#[derive(Default)]
pub struct ClipList {
    is_renaming: bool,
    /// The chosen clip that was last scrolled into view.
    revealed: Option<String>,
    /// The list's size then, in points. Each workspace has its own.
    revealed_in: [i32; 2],
    only: Only,
    folded: BTreeSet<String>,
    /// The clips that passed the filters when the list was last shown, in its order.
    listed: Vec<Arc<Motion>>,
    checking: Checking,
}

enum Row<'a> {
    /// With its members that pass the filters.
    Group(&'a str, &'a [&'a Arc<Motion>]),
    Clip(&'a Motion),
}

impl ClipList {
    pub fn is_checking(&self, shared: &Shared) -> bool {
        shared.tab.workspace == Workspace::Clips
            && !shared.display.problems
            && !shared.display.start_screen
            && !self.checking.is_done(shared)
    }

    /// Plays the clip so many rows from the chosen one.
    pub fn step(&mut self, shared: &mut Shared, by: isize) {
        let next = self.place(shared).map_or(Some(0), |place| place.checked_add_signed(by));
        if let Some(motion) = next.and_then(|next| self.listed.get(next)).cloned() {
            self.play(shared, &motion);
        }
    }

    /// Ticks the selected clips, and plays the next that has no tick, going round to the top of the list.
    pub fn review(&mut self, shared: &mut Shared) {
        shared.sort_clips("Review clips", |document, names| {
            document.edit_clips(names, |it| it.reviewed = true)
        });
        let (above, below) = self.listed.split_at(self.place(shared).unwrap_or(0));
        let is_open =
            |it: &&Arc<Motion>| shared.document().project.clip_settings(it).is_none_or(|it| !it.reviewed);
        match below.iter().chain(above).find(is_open).cloned() {
            Some(motion) => self.play(shared, &motion),
            None => shared.notice = "Every clip in this list is reviewed.".to_owned(),
        }
    }

    fn place(&self, shared: &Shared) -> Option<usize> {
        self.listed.iter().position(|it| Some(&it.origin().name) == shared.chosen.clip.as_ref())
    }

    fn play(&mut self, shared: &mut Shared, motion: &Motion) {
        self.folded.remove(shared.document().project.group_of(motion).unwrap_or(LOOSE));
        shared.choose_clip(motion);
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let (library, is_library) =
            (shared.document().library.clone(), shared.tab.workspace == Workspace::Clips);
        widgets::heading(ui, "Clips", |ui| self.buttons(ui, shared));
        let filter = Filter::field(ui, Id::unique("clip filter"), "clips").0;
        if is_library {
            self.checking.work(ui.ctx(), shared);
            self.review_bar(ui, shared);
        }
        let (project, profiles) = (&shared.document().project, assigned(shared.project.tuning()));
        let mut groups: BTreeMap<(bool, String), Vec<&Arc<Motion>>> = BTreeMap::new();
        for motion in &library.motions {
            let (group, profile) = (project.group_of(motion), profiles.get(motion.name()).copied());
            let is_wanted = match self.only {
                Only::Problems if is_library => {
                    shared.clip_problems.get(motion.name()).is_some_and(|it| !it.is_empty())
                }
                Only::Unreviewed if is_library => project.clip_settings(motion).is_none_or(|it| !it.reviewed),
                _ => true,
            };
            if is_wanted
                && filter.admits(&[motion.name(), group.unwrap_or_default(), profile.unwrap_or_default()])
            {
                groups.entry((group.is_none(), group.unwrap_or(LOOSE).to_owned())).or_default().push(motion);
            }
        }
        self.listed = groups.values().flatten().map(|motion| Arc::clone(motion)).collect();
        let (has_groups, mut rows) = (groups.keys().any(|(is_loose, _)| !is_loose), Vec::new());
        for ((_, group), members) in &groups {
            rows.extend(has_groups.then_some(Row::Group(group, members)));
            let is_open = !has_groups || !filter.is_empty() || !self.folded.contains(group);
            rows.extend(members.iter().filter(|_| is_open).map(|motion| Row::Clip(motion)));
        }
        let profiles: BTreeMap<String, String> =
            profiles.into_iter().map(|(clip, it)| (clip.to_owned(), it.to_owned())).collect();
        widgets::well(ui, |ui| {
            if library.motions.is_empty() {
                let invitation = ui
                    .centered_and_justified(|ui| ui.add(Button::new("No clips yet. Add some…").frame(false)));
                return Action::AddClips.ask_if_clicked(&invitation.inner, shared);
            }
            let is_chosen = |row: &Row| matches!(row, Row::Clip(it) if Some(&it.origin().name) == shared.chosen.clip.as_ref());
            let size = [ui.available_width(), ui.available_height()].map(|side| side as i32);
            let is_resized = std::mem::replace(&mut self.revealed_in, size) != size;
            let reveal =
                rows.iter().position(is_chosen).filter(|_| is_resized || self.revealed != shared.chosen.clip);
            self.revealed.clone_from(&shared.chosen.clip);
            widgets::revealing(ScrollArea::vertical(), ui, reveal).show_rows(
                ui,
                ListRow::HEIGHT,
                rows.len(),
                |ui, in_view| {
                    for row in rows.get(in_view).unwrap_or_default() {
                        match row {
                            Row::Group(name, members) => self.group(ui, shared, name, members),
                            Row::Clip(motion) => self.clip(
                                ui,
                                shared,
                                motion,
                                profiles.get(motion.name()),
                                if has_groups { INDENT } else { 0.0 },
                            ),
                        }
                    }
                },
            );
        });
    }

    fn buttons(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let file = shared.motion().map(|motion| motion.origin().file.clone());
        let added = file.clone().filter(|file| shared.document().project.clip_files.contains(file));
        let help = "Takes this clip's file out of the project. The rig's own clips stay.";
        if let (true, Some(file)) =
            (widgets::row_button(ui, added.is_some(), icons::DELETE, "Remove clip file", help), added)
        {
            shared.changes.push_back(Change::of_clips("Remove clip file", move |document: &mut Document| {
                document.remove_clip_file(&file)
            }));
        }
        if widgets::row_button(ui, file.is_some(), icons::RENAME, "Rename clip", "Renames this clip.") {
            (self.is_renaming, self.revealed) = (true, None);
        }
        Action::AddClips.icon_button(ui, shared, icons::ADD, theme::ROW);
        if shared.tab.workspace == Workspace::Clips {
            ui.add_space(4.0);
            if widgets::button(
                ui,
                file.is_some(),
                "Group by name",
                "Groups the clips that have no group, by the first word of their names.",
            ) {
                let mut grouped = 0;
                shared.sort_clips("Group by name", |document, _| grouped = document.group_by_name());
                shared.notice = format!("{} found a group.", widgets::count(grouped, "clip", "clips"));
            }
        }
    }

    fn review_bar(&mut self, ui: &mut Ui, shared: &Shared) {
        let (project, motions) = (&shared.document().project, &shared.document().library.motions);
        let unreviewed =
            motions.iter().filter(|it| project.clip_settings(it).is_none_or(|it| !it.reviewed)).count();
        let troubled = motions
            .iter()
            .filter(|it| shared.clip_problems.get(it.name()).is_some_and(|it| !it.is_empty()))
            .count();
        let labels = [
            format!("All {}", motions.len()),
            format!("Problems {troubled}"),
            format!("To review {unreviewed}"),
        ];
        let options = [
            (Only::All, &*labels[0], "Lists every clip."),
            (Only::Problems, &*labels[1], "Lists the clips in which something goes wrong on a floor."),
            (Only::Unreviewed, &*labels[2], "Lists the clips that you have not ticked as reviewed."),
        ];
        let (bar, chosen) = widgets::segmented(ui, ui.available_width(), Some(self.only), &options);
        self.only = chosen.unwrap_or(self.only);
        if let Some(share) = self.checking.share() {
            ui.painter().hline(
                bar.rect.left()..=bar.rect.left() + share * bar.rect.width(),
                bar.rect.bottom() + 1.5,
                (2.0, theme::ACCENT),
            );
        }
    }

    /// A click on it selects its clips, and one on its arrow folds it.
    fn group(&mut self, ui: &mut Ui, shared: &mut Shared, name: &str, members: &[&Arc<Motion>]) {
        let (is_folded, is_selected) =
            (self.folded.contains(name), members.iter().all(|it| shared.is_selected(it)));
        let icon = if is_folded { icons::FOLDED } else { icons::UNFOLDED };
        let row =
            ListRow::new(icon, name, &widgets::count(members.len(), "clip", "clips"), is_selected).show(ui);
        widgets::name(&row, &format!("Group {name}"));
        let arrow = ui.interact(
            Rect::from_min_size(row.rect.min, vec2(22.0, ListRow::HEIGHT)),
            row.id.with("fold"),
            Sense::click(),
        );
        arrow.widget_info(|| WidgetInfo::selected(Role::Button, true, is_folded, format!("Fold {name}")));
        if arrow.clicked() && !self.folded.remove(name) {
            self.folded.insert(name.to_owned());
        }
        if let Some(first) = members.first().filter(|_| row.on_hover_text("Selects these clips.").clicked()) {
            if !ui.input(|input| input.modifiers.command) {
                shared.choose_clip(first);
            }
            shared.chosen.clips.extend(members.iter().map(|it| it.origin().name.clone()));
            self.revealed.clone_from(&shared.chosen.clip);
        }
    }

    fn clip(
        &mut self,
        ui: &mut Ui,
        shared: &mut Shared,
        motion: &Motion,
        profile: Option<&String>,
        indent: f32,
    ) {
        let key = &motion.origin().name;
        if shared.chosen.clip.as_ref() == Some(key) && self.is_renaming {
            let Some(name) = widgets::name_field(ui, motion.name()) else { return };
            self.is_renaming = false;
            if name != motion.name() {
                // An empty name gives the clip back the one from its file.
                shared.replay_clips([motion.name().to_owned()].into(), "Rename clip", move |it| {
                    it.name = Some(name.clone()).filter(|name| !name.is_empty())
                });
            }
            return;
        }
        let is_library = shared.tab.workspace == Workspace::Clips;
        let worst = shared.clip_problems.get(motion.name()).and_then(|it| it.first()).filter(|_| is_library);
        let is_reviewed =
            is_library && shared.document().project.clip_settings(motion).is_some_and(|it| it.reviewed);
        let (icon, icon_color) = match worst {
            Some(it) => (
                icons::WARNING,
                Some(if it.severity == Severity::Error { theme::ERROR } else { theme::WARNING }),
            ),
            None => (if motion.is_loop() { icons::LOOP } else { icons::CLIP }, None),
        };
        let detail = profile.cloned().unwrap_or_else(|| format!("{:.1} s", motion.duration()))
            + if is_reviewed { "  ✓" } else { "" };
        let row = ListRow {
            icon_color,
            indent,
            ..ListRow::new(icon, motion.name(), &detail, shared.is_selected(motion))
        }
        .show(ui);
        let row = match worst {
            Some(finding) => row.on_hover_text(&finding.message),
            None => row,
        };
        if !row.clicked() {
            return;
        }
        let (keys, place) = (ui.input(|input| input.modifiers), |key: &String| {
            self.listed.iter().position(|it| it.origin().name == *key)
        });
        match shared.chosen.clip.as_ref().and_then(place).zip(place(key)) {
            Some((from, to)) if keys.shift => {
                shared.chosen.clips = self.listed[from.min(to)..=from.max(to)]
                    .iter()
                    .map(|it| it.origin().name.clone())
                    .collect()
            }
            _ if keys.command => {
                _ = shared.chosen.clips.remove(key) || shared.chosen.clips.insert(key.clone())
            }
            _ => {
                shared.choose_clip(motion);
                (self.is_renaming, self.revealed) = (row.double_clicked(), shared.chosen.clip.clone());
            }
        }
    }
}
