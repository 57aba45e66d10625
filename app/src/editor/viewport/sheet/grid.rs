//! The grid of variations: the take on show nine times over, with a little less and more of two channels.

use super::run::Run;
use super::{CAPTION, ContactSheet, GAP};
use crate::editor::viewport::graphics::Graphics;
use crate::editor::widgets::{self, icons, quantity};
use crate::editor::{Shared, theme};
use eframe::egui::{Align, Label, Layout, Panel, Rect, RichText, StrokeKind, Ui, vec2};
use tonus_lab::analyse::tune::{Axis, Scope, Variation, variations};

/// Tiles along each side.
const SIDE: f32 = 3.0;
/// The share of its box that a take is framed by. The corners are empty, and these tiles have no room to spare.
const TIGHTNESS: f32 = 0.86;

#[derive(Default)]
pub struct Grid {
    /// The revision, the scope and the axes that were last run.
    wanted: Option<(u64, Scope, [Axis; 2])>,
    variations: Vec<Variation>,
    /// Why there are none.
    refusal: Option<String>,
    /// Its tiles are in the order of the variations.
    sheet: ContactSheet,
}

impl Grid {
    fn keep_up(&mut self, ui: &Ui, shared: &Shared) -> Result<(), tonus_lab::Error> {
        let (document, scope) = shared.tuning_scope()?;
        let axes = shared.variation_axes;
        let wanted = (shared.project.history().revision(), scope.clone(), axes);
        if self.wanted.as_ref() != Some(&wanted) {
            (self.wanted, self.sheet.run) = (None, None);
            // A drag would start a run on every frame.
            if !ui.input(|input| input.pointer.any_down()) {
                (self.wanted, self.refusal) = (Some(wanted), None);
                self.variations = variations(&document, &scope, axes)?;
                let order = |variation: &Variation| {
                    let mut document = document.clone();
                    document.project.tuning = variation.tuning.clone();
                    let value = |axis: usize| {
                        let spec = axes[axis].channel.spec();
                        format!(
                            "{} {}",
                            spec.label.to_lowercase(),
                            quantity(variation.means[axis], spec.unit)
                        )
                    };
                    Some((format!("{}, {}", value(0), value(1)), document, scope.takes.first()?.clone()))
                };
                self.sheet.run =
                    Some(Run::of(ui.ctx(), shared, self.variations.iter().filter_map(order).collect()));
                self.sheet.arrived.clear();
            }
        }
        self.sheet.replace_tiles(|tile, ahead| {
            // One view for all, so that only the motion differs.
            if let (Ok(played), Some(Ok(first))) = (&mut tile.outcome, ahead.first().map(|it| &it.outcome)) {
                (played.camera, played.extent) = (first.camera, first.extent);
            } else if let Ok(played) = &mut tile.outcome {
                let middle = played.extent[0].midpoint(played.extent[7]);
                played.extent = played.extent.map(|corner| middle.lerp(corner, TIGHTNESS));
            }
        });
        self.sheet.clock = f64::from(shared.playback.time.min(shared.duration().next_down()).max(0.0));
        Ok(())
    }

    /// Shows the grid in what is left of `ui`.
    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared, graphics: &mut Option<Graphics>) {
        if let Err(error) = self.keep_up(ui, shared) {
            (self.refusal, self.sheet) = (Some(error.to_string()), ContactSheet::default());
        }
        let is_open = Panel::top("grid bar").frame(theme::panel(8, 5)).show(ui, |ui| bar(ui, shared)).inner;
        let area = ui.available_rect_before_wrap();
        ui.painter().rect_filled(area, 0, theme::WELL);
        if let Some(refusal) = &self.refusal {
            ui.put(area, Label::new(RichText::new(refusal).color(theme::WARNING)));
        }
        let pitch = (area.size() + vec2(GAP, GAP)) / SIDE;
        for (index, (tile, variation)) in self.sheet.tiles.iter().zip(&self.variations).enumerate() {
            let [across, down] = variation.place.map(|place| f32::from(place + 1));
            let rect = Rect::from_min_size(area.min + pitch * vec2(across, down), pitch - vec2(GAP, GAP));
            let is_present = variation.place == [0, 0];
            let click =
                if is_present { "These are the present values." } else { "Click to take these values." };
            let is_clicked = rect.height() > 2.0 * CAPTION
                && self.sheet.tile(
                    ui,
                    shared,
                    graphics,
                    (tile, click, &|played| self.sheet.describe(played)),
                    index,
                    rect,
                );
            // A tile of an earlier run does not show what a click on it would give.
            if is_clicked && !is_present && self.wanted.is_some() && index < self.sheet.arrived.len() {
                shared.edit("Choose a variation", |project| project.tuning = variation.tuning.clone());
            }
            if is_present {
                ui.painter().rect_stroke(rect, 0, (1.0, theme::WEAK), StrokeKind::Inside);
            }
        }
        shared.display.sheet.take_if(|_| !is_open);
    }
}

/// It says whether the grid stays open.
fn bar(ui: &mut Ui, shared: &Shared) -> bool {
    let [across, down] = shared.variation_axes.map(|axis| axis.channel.spec().label.to_lowercase());
    widgets::from_right(ui, |ui| {
        let label = "Close the grid";
        let is_closed = widgets::row_button(ui, true, icons::CLOSE, label, label);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let text =
                format!("More {across} to the right, more {down} below. The middle is what you have; click another to take it.");
            ui.add(Label::new(RichText::new(text).color(theme::WEAK)).truncate());
        });
        !is_closed
    })
}
