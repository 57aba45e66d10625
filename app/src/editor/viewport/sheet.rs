//! The contact sheet: the chosen profile and scenario on every clip at once, worst first.

mod grid;
mod hits;
mod run;

pub use grid::Grid;
pub use hits::HitSheet;

use super::GAP;
use super::graphics::{self, Graphics, PANES};
use crate::drawing::Layer;
use crate::editor::widgets::{self, count, icons};
use crate::editor::{Shared, theme};
use eframe::egui::{
    Align, Align2, Layout, Panel, ProgressBar, Rect, Role, Sense, StrokeKind, Ui, WidgetInfo, vec2,
};
use run::{Played, Run, Tile};
use tonus_lab::analyse::metrics::Metrics;
use tonus_lab::take::TakeRequest;

/// Points that a tile wants on each side, and the height of its caption.
const TILE_SIDE: f32 = 165.0;
const CAPTION: f32 = 20.0;
/// The share of a tile that its motion fills.
const FILL: f32 = 0.86;

/// A figure to sort by: its name, its value in its unit, and that unit.
type Measure = (&'static str, fn(&Metrics) -> f32, &'static str);

/// Gives a tile's figure, and a sentence on what that is.
type Describe<'a> = &'a dyn Fn(&Played) -> (String, String);

const MEASURES: [Measure; 5] = [
    ("off the keys", |metrics| metrics.tracking_deg, "°"),
    ("foot slide", |metrics| 100.0 * metrics.ground_slide_m, " cm"),
    ("feet off keys", |metrics| 100.0 * metrics.following_slide_m.unwrap_or(0.0), " cm"),
    ("sinks in", |metrics| 100.0 * metrics.penetration_m, " cm"),
    ("joints part", |metrics| 100.0 * metrics.stretch_m, " cm"),
];

#[derive(Default)]
pub struct ContactSheet {
    /// The revision and the request that were last run.
    wanted: Option<(u64, TakeRequest)>,
    run: Option<Run>,
    /// Of the present run. Those of an earlier one stay until they are replaced, so that an edit does not blink.
    arrived: Vec<String>,
    tiles: Vec<Tile>,
    measure: usize,
    page: usize,
    /// Seconds. Each tile goes round its own take.
    clock: f64,
    /// Where the paused playhead last was. Moving it sets the clock.
    playhead: f32,
}

impl ContactSheet {
    fn keep_up(&mut self, ui: &Ui, shared: &Shared) {
        let (scenario, profile) = (Some(shared.chosen.scenario.clone()), shared.played_profile());
        let wanted =
            (shared.project.history().revision(), TakeRequest { scenario, profile, ..Default::default() });
        let motions = &shared.document().library.motions;
        if self.wanted.as_ref() != Some(&wanted) {
            self.run = None;
            // The take on show comes first, and a drag would start a run on every frame.
            if shared.simulator.is_settled() && !ui.input(|input| input.pointer.any_down()) {
                self.run = Some(Run::start(ui.ctx(), shared, wanted.1.clone()));
                (self.wanted, self.arrived) = (Some(wanted), Vec::new());
                self.tiles.retain(|tile| motions.iter().any(|motion| motion.name() == tile.clip));
            } else {
                self.wanted = None;
            }
        }
        let (arrivals, is_over) = self.run.as_ref().map(Run::arrivals).unwrap_or_default();
        for tile in arrivals {
            self.arrived.push(tile.clip.clone());
            self.tiles.retain(|other| other.clip != tile.clip);
            self.tiles.push(tile);
        }
        if is_over {
            self.stop();
        }
        let badness = |tile: &Tile| {
            tile.outcome.as_ref().map_or(f32::INFINITY, |it| MEASURES[self.measure].1(&it.metrics))
        };
        self.tiles.sort_by(|a, b| badness(b).total_cmp(&badness(a)));
        self.tick(ui, shared);
    }

    fn tick(&mut self, ui: &Ui, shared: &Shared) {
        if shared.playback.playing {
            self.playhead = shared.playback.time;
            self.clock += f64::from(ui.input(|input| input.stable_dt) * shared.playback.speed);
        } else if std::mem::replace(&mut self.playhead, shared.playback.time) != shared.playback.time {
            self.clock = shared.playback.time.into();
        }
    }

    /// Ends the run. What it has not reached would be out of date, and goes.
    fn stop(&mut self) {
        self.run = None;
        self.tiles.retain(|tile| self.arrived.contains(&tile.clip));
    }

    /// It says whether the sheet stays open.
    fn bar(&mut self, ui: &mut Ui, shared: &Shared, pages: usize) -> bool {
        let total = shared.document().library.motions.len();
        ui.weak("Worst first by");
        widgets::drop_down(ui, "Sort by", 104.0, MEASURES[self.measure].0, |ui| {
            for (index, (name, ..)) in MEASURES.iter().enumerate() {
                ui.selectable_value(&mut self.measure, index, *name);
            }
        });
        let progress = format!("{} of {}", self.arrived.len(), count(total, "clip", "clips"));
        if self.run.is_some() {
            let share = self.arrived.len() as f32 / total.max(1) as f32;
            ui.add(ProgressBar::new(share).desired_width(110.0).corner_radius(theme::RADIUS).text(progress));
            if widgets::button(ui, true, "Cancel", "Stops simulating, and keeps the clips that are done.") {
                self.stop();
            }
        } else {
            widgets::note(ui, format!("{} on {progress}", shared.chosen.profile));
            if self.arrived.len() < total && self.wanted.is_some() && ui.button("Run again").clicked() {
                self.wanted = None;
            }
        }
        !ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            self.page_buttons(ui, "Close the contact sheet", pages)
        })
        .inner
    }

    /// From the right. It says whether the button with the label `close` was clicked.
    fn page_buttons(&mut self, ui: &mut Ui, close: &str, pages: usize) -> bool {
        let mut button = |is_enabled, icon, label| widgets::row_button(ui, is_enabled, icon, label, label);
        let is_closed = button(true, icons::CLOSE, close);
        self.page += usize::from(button(self.page + 1 < pages, icons::RIGHT, "Next page"));
        self.page -= usize::from(button(self.page > 0, icons::LEFT, "Previous page"));
        widgets::note(ui, format!("page {} of {pages}", self.page + 1));
        is_closed
    }

    /// Puts each tile that arrives in the place of the one before it, so that an edit does not blink. `frame` gets it,
    /// and those ahead of it.
    fn replace_tiles(&mut self, frame: impl Fn(&mut Tile, &[Tile])) {
        let (arrivals, is_over) = self.run.as_ref().map(Run::arrivals).unwrap_or_default();
        for mut tile in arrivals {
            let index = self.arrived.len();
            self.arrived.push(tile.clip.clone());
            frame(&mut tile, &self.tiles[..index]);
            self.tiles.splice(index..self.tiles.len().min(index + 1), [tile]);
        }
        self.run.take_if(|_| is_over);
    }

    /// Shows the sheet in what is left of `ui`.
    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared, graphics: &mut Option<Graphics>) {
        self.keep_up(ui, shared);
        let room = ui.available_size() - vec2(0.0, theme::ROW + 10.0);
        let columns = ((room.x / TILE_SIDE) as usize).clamp(1, 4);
        let rows = ((room.y / TILE_SIDE) as usize).clamp(1, PANES / columns).min(3);
        let pages = self.tiles.len().div_ceil(columns * rows).max(1);
        self.page = self.page.min(pages - 1);
        let bar = Panel::top("sheet bar").frame(theme::panel(8, 5));
        let mut is_open = bar.show(ui, |ui| ui.horizontal(|ui| self.bar(ui, shared, pages)).inner).inner;
        let area = ui.available_rect_before_wrap();
        ui.painter().rect_filled(area, 0, theme::WELL);
        let pitch = (area.size() + vec2(GAP, GAP)) / vec2(columns as f32, rows as f32);
        for (index, tile) in
            self.tiles.iter().skip(self.page * columns * rows).take(columns * rows).enumerate()
        {
            let corner = area.min + pitch * vec2((index % columns) as f32, (index / columns) as f32);
            let rect = Rect::from_min_size(corner, pitch - vec2(GAP, GAP));
            if rect.height() > 2.0 * CAPTION
                && self.tile(
                    ui,
                    shared,
                    graphics,
                    (tile, "Click to open this clip.", &|played| self.describe(played)),
                    index,
                    rect,
                )
            {
                if let Ok(motion) = shared.document().library.motion(Some(&tile.clip)) {
                    shared.choose_clip(&motion);
                }
                is_open = false;
            }
        }
        shared.display.sheet.take_if(|_| !is_open);
    }

    fn describe(&self, Played { metrics, .. }: &Played) -> (String, String) {
        let (name, measure, unit) = MEASURES[self.measure];
        (
            format!("{:.1}{unit}", measure(metrics)),
            format!("The figure is “{name}”; {} strays most.", metrics.worst_bone),
        )
    }

    /// It says whether the tile was clicked.
    fn tile(
        &self,
        ui: &Ui,
        shared: &mut Shared,
        graphics: &mut Option<Graphics>,
        (tile, click, describe): (&Tile, &str, Describe),
        index: usize,
        rect: Rect,
    ) -> bool {
        let (picture, caption) = rect.split_top_bottom_at_y(rect.bottom() - CAPTION);
        let (figure, help) = match &tile.outcome {
            Ok(played) => {
                let moment =
                    played.drawable.moment(self.clock % played.drawable.take.duration().max(f64::EPSILON));
                let mut camera = played.camera.framing(&played.extent, picture.aspect_ratio(), FILL);
                camera.target += moment.anchor();
                let layer = if shared.display.ghost { Layer::Both } else { Layer::Simulation };
                let (mut scene, camera) =
                    (moment.scene(layer, Default::default(), &[]), played.drawable.clear_view(camera));
                moment.add_stage(&mut scene, &camera);
                graphics::paint(graphics, ui, shared, index, picture, scene, camera);
                let (figure, help) = describe(played);
                (figure, format!("{help} {click}"))
            }
            Err(failure) => ("failed".to_owned(), failure.clone()),
        };
        let (painter, inner) = (ui.painter_at(rect), caption.shrink2(vec2(7.0, 0.0)));
        painter.rect_filled(caption, 0, theme::RAISED);
        let written =
            painter.text(inner.right_center(), Align2::RIGHT_CENTER, &figure, theme::small(), theme::STRONG);
        let for_name = painter.with_clip_rect(caption.with_max_x(written.left() - 4.0));
        for_name.text(inner.left_center(), Align2::LEFT_CENTER, &tile.clip, theme::small(), theme::TEXT);
        let response = ui.interact(rect, ui.make_persistent_id(("tile", index)), Sense::click());
        response
            .widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Tile {}: {figure}", tile.clip)));
        if response.hovered() || response.has_focus() {
            painter.rect_stroke(rect, 0, (2.0, theme::ACCENT), StrokeKind::Inside);
        }
        response.on_hover_text(format!("{}\n{help}", tile.clip)).clicked()
    }
}
