//! Every row of the table of hits, played side by side on the clip that is chosen.

use super::run::{Played, Run};
use super::{CAPTION, ContactSheet, GAP, PANES};
use crate::editor::shared::simulator::stage_hit;
use crate::editor::viewport::graphics::Graphics;
use crate::editor::widgets::{self, count};
use crate::editor::{Shared, theme};
use eframe::egui::{Align, Layout, Panel, Rect, StrokeKind, Ui, vec2};
use tonus_core::Event;
use tonus_core::authoring::Quarter;
use tonus_lab::model::behaviours::{hit_for_row, row_words};
use tonus_lab::take::TakeRequest;

const SIDES: [(Quarter, &str, &str); 4] = [
    (Quarter::Front, "Front", "Rows for any side are hit from in front."),
    (Quarter::Back, "Back", "Rows for any side are hit from behind."),
    (Quarter::Left, "Left", "Rows for any side are hit from the character's left."),
    (Quarter::Right, "Right", "Rows for any side are hit from the character's right."),
];
/// The stock scenario that has nothing in it.
const BARE: &str = "no-hit";

#[derive(Default)]
pub struct HitSheet {
    /// The revision, the request and the side that were last run.
    wanted: Option<(u64, TakeRequest, usize)>,
    side: usize,
    /// The row of the table that each tile shows.
    rows: Vec<usize>,
    sheet: ContactSheet,
}

fn describe(played: &Played) -> (String, String) {
    let events = || played.drawable.take.events().map(|(_, event)| event);
    let figure = match events().filter(|event| matches!(event, Event::Stepped { .. })).count() {
        _ if events().any(|event| *event == Event::Fell) => "falls".to_owned(),
        0 => "holds".to_owned(),
        steps => count(steps, "step", "steps"),
    };
    let cues = played.drawable.take.shot.cues.iter().filter(|cue| cue.action.is_hit());
    (figure, cues.map(|cue| format!("It plays: {}.", cue.action.summary())).collect())
}

impl HitSheet {
    fn keep_up(&mut self, ui: &Ui, shared: &Shared) {
        let (clip, profile) = (
            shared.take().map(|take| take.shot.motion.name().to_owned()),
            shared.profile().map(str::to_owned),
        );
        let clip = clip.filter(|clip| shared.document().library.motion(Some(clip)).is_ok());
        let request = TakeRequest { clip, profile, ..Default::default() };
        let wanted = (shared.project.history().revision(), request.clone(), self.side);
        // A drag would start a run on every frame.
        if self.wanted.as_ref() != Some(&wanted) && !ui.input(|input| input.pointer.any_down()) {
            let tuning = shared.project.tuning();
            let order = |row: usize| {
                let (mut document, rule) = (shared.document().clone(), &tuning.hits[row]);
                let action = hit_for_row(tuning, row, SIDES[self.side].0)?;
                stage_hit(&mut document.project, BARE, action, &rule.reaction).ok()?;
                Some((row, (format!("{}: {}", row_words(rule), rule.reaction), document, request.clone())))
            };
            let orders;
            (self.rows, orders) = (0..tuning.hits.len()).filter_map(order).unzip();
            self.sheet.tiles.truncate(self.rows.len());
            self.sheet.arrived.clear();
            (self.wanted, self.sheet.run) = (Some(wanted), Some(Run::of(ui.ctx(), shared, orders)));
        }
        self.sheet.replace_tiles(|_, _| {});
        self.sheet.tick(ui, shared);
    }

    /// Shows the sheet in what is left of `ui`.
    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared, graphics: &mut Option<Graphics>) {
        self.keep_up(ui, shared);
        let pages = self.rows.len().div_ceil(PANES).max(1);
        self.sheet.page = self.sheet.page.min(pages - 1);
        Panel::top("hits bar")
            .frame(theme::panel(8, 5))
            .show(ui, |ui| ui.horizontal(|ui| self.bar(ui, shared, pages)));
        let area = ui.available_rect_before_wrap();
        ui.painter().rect_filled(area, 0, theme::WELL);
        let shown = self.rows.len().clamp(1, PANES);
        let columns = ((shown as f32 * area.aspect_ratio() / 1.3).sqrt().ceil() as usize).clamp(1, shown);
        let pitch = (area.size() + vec2(GAP, GAP)) / vec2(columns as f32, shown.div_ceil(columns) as f32);
        let tiles = self.sheet.tiles.iter().zip(&self.rows).skip(self.sheet.page * PANES).take(PANES);
        for (index, (tile, &row)) in tiles.enumerate() {
            let corner = area.min + pitch * vec2((index % columns) as f32, (index / columns) as f32);
            let rect = Rect::from_min_size(corner, pitch - vec2(GAP, GAP));
            let about = (tile, "Click to edit this row.", &describe as _);
            if rect.height() > 2.0 * CAPTION && self.sheet.tile(ui, shared, graphics, about, index, rect) {
                (shared.chosen.hit_row, shared.tab) = (row, crate::editor::Tab::HITS);
            }
            if row == shared.chosen.hit_row {
                ui.painter().rect_stroke(rect, 0, (1.0, theme::WEAK), StrokeKind::Inside);
            }
        }
    }

    fn bar(&mut self, ui: &mut Ui, shared: &mut Shared, pages: usize) {
        ui.weak("Every hit, from");
        let sides: Vec<_> =
            SIDES.iter().enumerate().map(|(index, &(_, label, help))| (index, label, help)).collect();
        self.side = widgets::segmented(ui, 220.0, Some(self.side), &sides).1.unwrap_or(self.side);
        if shared.project.tuning().hits.is_empty() {
            widgets::note(ui, "The table has no rows. Add some on the Table tab.");
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if self.sheet.page_buttons(ui, "Close the hits", pages) {
                shared.display.sheet = None;
            }
        });
    }
}
