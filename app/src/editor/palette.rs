//! The command palette: any action, clip, profile, scenario, body, sample or recent file, by a few letters.

use super::files::{Files, file_name};
use super::widgets::{self, ListRow, dialog, icons};
use super::{Action, Shared, Tab, theme, tools};
use crate::samples::Sample;
use eframe::egui::{Align2, Context, Event, Frame, Id, Key, Modal, Modifiers, TextEdit, Ui, vec2};
use std::path::PathBuf;
use std::sync::Arc;
use tonus_lab::model::clips::Motion;

const WIDTH: f32 = 460.0;
const ROWS: usize = 14;
/// Points of scrolling for each row.
const SCROLL_PER_ROW: f32 = 20.0;

#[derive(Default)]
pub struct Palette {
    query: String,
    /// Among the matches. Scrolling moves it by parts of a row.
    chosen: f32,
    /// The first match on show.
    top: usize,
}

enum Target {
    Action(Action),
    Tab(Tab),
    Clip(Arc<Motion>),
    Profile,
    Scenario,
    Body,
    Sample(Sample),
    Recent(PathBuf),
}

struct Entry {
    name: String,
    /// What sort of thing it is, which a query may name too. An action has none.
    kind: &'static str,
    target: Target,
}

fn entries(shared: &Shared) -> Vec<Entry> {
    let (document, tuning) = (shared.document(), shared.project.tuning());
    let entry = |kind, name: &str, target| Entry { name: name.to_owned(), kind, target };
    let mut actions = Action::BUT_TOOLS.to_vec();
    let place = actions.iter().position(|&action| action == Action::Sweep).unwrap_or_default();
    actions.splice(place..place, tools::list().into_iter().map(Action::Tool));
    actions.retain(|&action| action != Action::Palette && shared.allows(action));
    let scenarios = document.project.scenario_names();
    let (motions, recent) = (document.library.motions.iter(), shared.preferences.recent.iter());
    (actions.iter().map(|&action| entry("", action.label(), Target::Action(action))))
        .chain(Tab::ALL.iter().map(|&tab| entry("", &format!("{} tab", tab.name), Target::Tab(tab))))
        .chain(motions.map(|motion| entry("clip", motion.name(), Target::Clip(motion.clone()))))
        .chain(tuning.profiles.keys().map(|name| entry("profile", name, Target::Profile)))
        .chain(scenarios.into_iter().map(|name| entry("scenario", name, Target::Scenario)))
        .chain(tuning.ragdoll.bodies.iter().map(|body| entry("body", &body.bone, Target::Body)))
        .chain(crate::samples::ALL.iter().map(|sample| entry("sample", sample.name, Target::Sample(*sample))))
        .chain(recent.map(|file| entry("recent", &file_name(file), Target::Recent(file.clone()))))
        .collect()
}

impl Entry {
    /// How well it answers a query in lower case; less is better. Every word must be found.
    fn rank(&self, query: &str) -> Option<u8> {
        let name = self.name.trim_end_matches('…').to_lowercase();
        let titled = format!("{} {name}", self.kind);
        let has_words = |text: &str| query.split_whitespace().all(|word| text.contains(word));
        let help = if let Target::Action(action) = self.target { action.help() } else { "" };
        let tests = [
            name == query || titled == query,
            name.starts_with(query) || titled.starts_with(query),
            has_words(&titled),
            has_words(&format!("{name} {}", help.to_lowercase())),
        ];
        (0..).zip(tests).find_map(|(rank, passes)| passes.then_some(rank))
    }

    fn run(self, context: &Context, shared: &mut Shared, files: &mut Files) {
        match self.target {
            Target::Action(action) => shared.asked.push(action),
            Target::Tab(tab) => (shared.tab, shared.display.start_screen) = (tab, false),
            Target::Clip(motion) => shared.choose_clip(&motion),
            Target::Profile => shared.chosen.profile = self.name,
            Target::Scenario => shared.choose_scenario(self.name),
            Target::Body => shared.selection.click(&self.name, false),
            Target::Sample(sample) => files.open_sample(context, sample),
            Target::Recent(file) => files.open(context, vec![file]),
        }
    }

    fn row(&self, ui: &mut Ui, is_chosen: bool) -> bool {
        let (icon, detail) = match self.target {
            Target::Action(action) => (icons::RIGHT, action.shortcut_text(ui.ctx())),
            Target::Tab(..) => (icons::RIGHT, String::new()),
            Target::Clip(_) => (icons::CLIP, self.kind.into()),
            Target::Profile | Target::Recent(_) => (icons::PROFILE, self.kind.into()),
            Target::Body => (icons::BODY, self.kind.into()),
            Target::Scenario | Target::Sample(_) => (icons::PLAY, self.kind.into()),
        };
        ListRow::new(icon, &self.name, &detail, is_chosen).show(ui).clicked()
    }

    fn about(&self) -> String {
        match &self.target {
            Target::Action(action) => action.help().into(),
            Target::Tab(tab) => tab.help.into(),
            Target::Sample(sample) => sample.about.into(),
            Target::Recent(file) => file.display().to_string(),
            Target::Body => "Selects this body.".into(),
            Target::Clip(_) | Target::Profile | Target::Scenario => format!("Plays this {}.", self.kind),
        }
    }
}

/// Shows the palette, if it is open, and runs what is chosen in it.
pub fn show(context: &Context, open: &mut Option<Palette>, shared: &mut Shared, files: &mut Files) {
    let Some(palette) = open else { return };
    let id = Id::unique("palette");
    let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 72.0));
    let frame = Frame::popup(&context.global_style()).inner_margin(8);
    let modal = Modal::new(id).area(area).frame(frame).backdrop_color(theme::BACKDROP);
    let answer = modal.show(context, |ui| palette.contents(ui, entries(shared)));
    if answer.inner.is_none() && !answer.should_close() {
        return;
    }
    *open = None;
    context.memory_mut(|memory| memory.stop_text_input());
    context.request_repaint();
    answer.inner.into_iter().for_each(|entry| entry.run(context, shared, files));
}

impl Palette {
    fn contents(&mut self, ui: &mut Ui, mut entries: Vec<Entry>) -> Option<Entry> {
        ui.set_width(WIDTH);
        let steps = ui.input_mut(|input| {
            let mut presses = |key| input.count_and_consume_key(Modifiers::NONE, key) as f32;
            presses(Key::ArrowDown) - presses(Key::ArrowUp) - input.smooth_scroll_delta().y / SCROLL_PER_ROW
        });
        if self.field(ui) {
            (self.chosen, self.top) = (0.0, 0);
        }
        let query = self.query.trim().to_lowercase();
        entries.retain(|entry| entry.rank(&query).is_some());
        entries.sort_by_cached_key(|entry| entry.rank(&query));
        self.chosen = (self.chosen + steps).clamp(0.0, entries.len().saturating_sub(1) as f32);
        let chosen = self.chosen.round() as usize;
        self.top = self.top.clamp((chosen + 1).saturating_sub(ROWS), chosen);

        let mut picked = dialog::is_entered(ui).then_some(chosen);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (index, entry) in entries.iter().enumerate().skip(self.top).take(ROWS) {
                if entry.row(ui, index == chosen) {
                    picked = Some(index);
                }
            }
        });
        ui.separator();
        widgets::note(ui, entries.get(chosen).map_or("Nothing has that name.".into(), Entry::about));
        entries.into_iter().nth(picked?)
    }

    /// Shows the query, and says whether it changed.
    fn field(&mut self, ui: &mut Ui) -> bool {
        let (id, earlier) = (Id::unique("palette query"), self.query.clone());
        if !ui.memory(|memory| memory.has_focus(id)) {
            // The field takes a frame to get the keyboard, and a quick typist is ahead of it.
            ui.input_mut(|input| {
                for event in input.events.extract_if(.., |event| matches!(event, Event::Text(_))) {
                    if let Event::Text(text) = event {
                        self.query.push_str(&text);
                    }
                }
            });
            ui.data_mut(|data| data.remove::<eframe::egui::text_edit::TextEditState>(id));
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field = TextEdit::singleline(&mut self.query).id(id).desired_width(f32::INFINITY).margin(6);
        let response = ui.add(field.hint_text("A command, clip, profile, scenario, body or sample"));
        widgets::name(&response, "Search for a command");
        self.query != earlier
    }
}
