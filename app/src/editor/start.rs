//! The start screen. It stands in the inspector's place, so the sample plays in full view, and it makes way as
//! soon as there is something to inspect.

use super::action::{Keymap, ToolInfo};
use super::files::{Files, file_name};
use super::widgets::{self, ListRow, icons};
use super::{Action, Shared, Tab, theme};
use eframe::egui::{Align, Button, Frame, Layout, Margin, RichText, ScrollArea, Ui, vec2};

#[derive(Default)]
pub struct StartScreen {
    /// The project's revision, the tool, the inspector's tab and the selected bone, as they were last seen.
    seen: Option<(u64, &'static ToolInfo, Tab, Option<String>)>,
}

impl StartScreen {
    /// Closes it on Escape, and when the user begins to work.
    pub fn make_way(&mut self, shared: &mut Shared) {
        let selected = shared.selection.active().map(str::to_owned);
        let now = (shared.project.history().revision(), shared.tool, shared.tab, selected);
        let has_begun = self.seen.replace(now.clone()).is_some_and(|earlier| earlier != now);
        shared.display.start_screen &= !has_begun && !shared.asked.contains(&Action::SelectNone);
    }
}

pub fn show(ui: &mut Ui, shared: &mut Shared, files: &mut Files) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        Frame::new().inner_margin(Margin::symmetric(14, 10)).show(ui, |ui| {
            welcome(ui, shared);
            recent(ui, shared, files);
            samples(ui, shared, files);
            controls(ui, shared);
        });
    });
}

fn title(ui: &mut Ui, text: &str) {
    ui.add_space(10.0);
    widgets::heading(ui, text, |_| {});
}

fn list(ui: &mut Ui, rows: impl FnOnce(&mut Ui)) {
    ui.allocate_ui(vec2(ui.available_width(), ListRow::HEIGHT), |ui| widgets::well(ui, rows));
}

fn welcome(ui: &mut Ui, shared: &mut Shared) {
    ui.horizontal(|ui| {
        ui.heading(RichText::new("Welcome to Tonus").color(theme::STRONG));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let close = widgets::icon_button(ui, icons::CLOSE, "Close the start screen", false, theme::ROW);
            Action::ShowStart.ask_if_clicked(&close.on_hover_text("Close, and show the inspector."), shared);
        });
    });
    ui.weak("The orange ghost plays the keyframes. The solid character plays them with physics.");
    ui.add_space(6.0);
    let size = [ui.available_width(), 28.0];
    let open = ui.add_sized(size, widgets::primary_button("Open a rig or a project…"));
    Action::Open.ask_if_clicked(&Action::Open.explain(open), shared);
    let stay = ui.add_sized(size, Button::new(format!("Tune {}", shared.project.name())));
    Action::ShowStart.ask_if_clicked(&stay, shared);
    widgets::note(ui, "Or drop a glTF, VRM, FBX or BVH file here.");
}

fn recent(ui: &mut Ui, shared: &Shared, files: &mut Files) {
    const MOST_SHOWN: usize = 4;
    let recent = &shared.preferences.recent;
    if recent.is_empty() {
        return;
    }
    title(ui, "Recent");
    list(ui, |ui| {
        for file in recent.iter().take(MOST_SHOWN) {
            let row = ListRow::new(icons::PROFILE, &file_name(file), "", false).show(ui);
            if row.on_hover_text(file.display().to_string()).clicked() {
                files.open(ui.ctx(), vec![file.clone()]);
            }
        }
    });
}

fn samples(ui: &mut Ui, shared: &Shared, files: &mut Files) {
    let samples = crate::samples::ALL;
    title(ui, "Samples");
    list(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.columns_const(|columns: &mut [Ui; 2]| {
            for (ui, half) in columns.iter_mut().zip(samples.chunks(samples.len().div_ceil(2))) {
                for sample in half {
                    let is_open = shared.project.sample_name() == Some(sample.name);
                    let row = ListRow::new(icons::PLAY, sample.name, "", is_open).show(ui);
                    if row.on_hover_text(sample.about).clicked() {
                        files.open_sample(ui.ctx(), *sample);
                    }
                }
            }
        });
    });
}

fn controls(ui: &mut Ui, shared: &mut Shared) {
    title(ui, "Keys and mouse as in");
    let keymaps = Keymap::ALL.map(|(_, action, name)| (action, name, action.help()));
    let current = keymaps.iter().map(|keymap| keymap.0).find(|&action| shared.is_on(action) == Some(true));
    let (_, chosen) = widgets::segmented(ui, ui.available_width(), current, &keymaps);
    shared.asked.extend(chosen);
    let preferences = &mut shared.preferences;
    ui.checkbox(&mut preferences.trackpad, "I use a trackpad").on_hover_text(Action::Trackpad.help());
    ui.checkbox(&mut preferences.start_screen, "Show this at start");
    widgets::note(ui, format!("{} finds any command by name.", Action::Palette.shortcut_text(ui.ctx())));
}
