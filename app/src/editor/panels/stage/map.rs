//! The stage from above, with the character, what is drawn and a sweep's places on it.

mod gesture;
mod marks;

pub use gesture::Drawing;
pub use marks::color_of;

use super::StagePanel;
use super::feature::Feature;
use crate::editor::job::Job;
use crate::editor::widgets::{self, dialog, icons};
use crate::editor::{Action, Shared, theme};
use eframe::egui::{
    Align, Align2, Button, Color32, ColorImage, Context, Layout, PointerButton, Pos2, Rect, Response, Role,
    Sense, TextureHandle, TextureOptions, Ui, Vec2, WidgetInfo, pos2, vec2,
};
use std::sync::Arc;
use tonus_lab::model::scenario::StageSetup;
use tonus_lab::stage::Stage;

/// Pixels a side of the picture, which is drawn again after every edit: more on a stage of over half this many metres.
const PIXELS: u32 = 768;
/// Metres across the closest view, and what a zoom button scales by.
const CLOSEST: f32 = 32.0;
const ZOOM_STEP: f32 = 2.0;
const ZOOM_OUT: icons::Icon = &[icons::Part::Line(&[(3.0, 8.0), (13.0, 8.0)])];

#[derive(Default)]
pub struct Map {
    /// The stage's X and Z at the middle of the view, and the metres across it; `None` shows it all.
    window: Option<(Vec2, f32)>,
    picture: Option<(Arc<Stage>, TextureHandle)>,
    /// The stage whose picture was last asked for, and the job if it is not done.
    ordered: Option<(Arc<Stage>, Option<Job<ColorImage>>)>,
}

/// Between a stage's X and Z, and the window.
#[derive(Clone, Copy)]
struct View {
    rect: Rect,
    middle: Vec2,
    /// Metres across the view, and across the stage.
    span: f32,
    size: f32,
}

impl View {
    /// It never looks beyond the stage.
    fn new(rect: Rect, window: Option<(Vec2, f32)>, size: f32) -> Self {
        let (middle, span) = window.unwrap_or((Vec2::ZERO, size));
        let span = span.max(CLOSEST).min(size);
        let slack = Vec2::splat((size - span) / 2.0);
        Self { rect, middle: middle.clamp(-slack, slack), span, size }
    }

    fn points_per_metre(self) -> f32 {
        self.rect.width() / self.span
    }

    fn on_screen(self, at: [f32; 2]) -> Pos2 {
        self.rect.center() + (Vec2::from(at) - self.middle) * self.points_per_metre()
    }

    fn under(self, pointer: Pos2) -> Vec2 {
        self.middle + (pointer - self.rect.center()) / self.points_per_metre()
    }

    /// The nearest point of the stage.
    fn within(self, at: Vec2) -> Vec2 {
        at.clamp(Vec2::splat(-self.size / 2.0), Vec2::splat(self.size / 2.0))
    }

    fn tidy(self, at: Vec2) -> [f32; 2] {
        decimetres(self.within(at))
    }
}

/// Rounded, and never -0, so that the project's file reads well.
fn decimetres(at: Vec2) -> [f32; 2] {
    [at.x, at.y].map(|along| (along * 10.0).round() / 10.0 + 0.0)
}

impl Map {
    /// Keeps the picture up with a stage. The last one stays until the next is ready.
    fn follow(&mut self, context: &Context, generated: &Arc<Stage>) {
        if let Some((of, job)) = &mut self.ordered
            && let Some(ended) = job.as_ref().and_then(Job::poll)
        {
            *job = None;
            let texture =
                |image| (of.clone(), context.load_texture("stage map", image, TextureOptions::LINEAR));
            self.picture = ended.ok().map(texture);
        }
        if self.ordered.as_ref().is_none_or(|(of, job)| job.is_none() && !Arc::ptr_eq(of, generated)) {
            let (drawn, side) =
                (generated.clone(), generated.recipe().size.saturating_mul(2).clamp(PIXELS, 2 * PIXELS));
            let draw = move || ColorImage::from_rgba_premultiplied([side as usize; 2], &drawn.map(side));
            self.ordered = Some((generated.clone(), Some(Job::spawn(context, draw))));
        }
    }

    fn navigate(&mut self, ui: &Ui, response: &Response, view: View) {
        if response.dragged_by(PointerButton::Secondary) || response.dragged_by(PointerButton::Middle) {
            self.window = Some((view.middle - response.drag_delta() / view.points_per_metre(), view.span));
        }
        let zoom = ui.input(|input| input.zoom_delta());
        if let Some(pointer) = response.hover_pos().filter(|_| zoom != 1.0) {
            let (fixed, span) = (view.under(pointer), (view.span / zoom).max(CLOSEST));
            self.window = Some((fixed + (view.middle - fixed) * span / view.span, span));
        }
    }
}

pub fn show(ui: &mut Ui, shared: &mut Shared, panel: &mut StagePanel, stage: &StageSetup) {
    let (rect, response) =
        ui.allocate_exact_size(Vec2::splat(ui.available_width()), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Map"));
    let shot =
        shared.take().map(|take| &take.shot).filter(|shot| shot.scenario.name == shared.chosen.scenario);
    let generated = shot.and_then(|shot| shot.generated_stage()).cloned();
    let (map, size) = (&mut panel.map, stage.recipe.size as f32);
    generated.iter().for_each(|generated| map.follow(ui.ctx(), generated));
    map.navigate(ui, &response, View::new(rect, map.window, size));
    let (view, painter) = (View::new(rect, map.window, size), ui.painter_at(rect));

    painter.rect_filled(rect, 0, theme::WELL);
    if let Some((generated, texture)) = &map.picture {
        let [low, high] = [-0.5, 0.5].map(|side| view.on_screen([side * generated.size(); 2]));
        let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        painter.image(texture.id(), Rect::from_min_max(low, high), whole, Color32::WHITE);
    } else {
        let text = if shared.simulator.failure().is_some() {
            "No map: see the status bar"
        } else {
            "Drawing the map…"
        };
        painter.text(
            rect.center() - vec2(0.0, 40.0),
            Align2::CENTER_CENTER,
            text,
            theme::body(),
            theme::WEAK,
        );
    }
    let draft = gesture::work(ui, shared, panel, &response, view, stage);
    marks::paint(&painter, shared, panel, view, draft.as_ref().unwrap_or(stage), response.hover_pos());
    widgets::from_right(ui, |ui| footer(ui, shared, panel, view, stage));
}

fn footer(ui: &mut Ui, shared: &mut Shared, panel: &mut StagePanel, view: View, stage: &StageSetup) {
    ui.spacing_mut().item_spacing.x = 2.0;
    let hint: String = if let Some(Drawing { feature, points, .. }) = shared.gesture.get() {
        let (feature, is_enough) = (*feature, points.len() >= feature.least_points());
        if ui.button("Cancel").clicked() {
            shared.end_gesture();
        }
        let is_lake = feature == Feature::Lake;
        let is_done = !is_lake && ui.add_enabled(is_enough, Button::new("Done")).clicked();
        if is_done || (is_enough && dialog::is_entered(ui)) {
            gesture::finish_drawing(shared, panel);
        }
        if is_lake { "Click the lake's middle".into() } else { format!("Click along the {}", feature.name()) }
    } else {
        Action::FrameStage.icon_button(ui, shared, icons::FRAME, theme::ROW);
        for (icon, label, factor) in
            [(icons::ADD, "Zoom in", ZOOM_STEP), (ZOOM_OUT, "Zoom out", 1.0 / ZOOM_STEP)]
        {
            let help = "Ctrl+scroll zooms too, and a right drag pans.";
            if widgets::row_button(ui, true, icon, label, help) {
                let place = shared.chosen.place.unwrap_or(stage.place);
                panel.map.window = Some((place.at.into(), view.span / factor));
            }
        }
        let is_chosen = panel.chosen.is_some();
        if is_chosen {
            "Drag a square, or the line, to move it"
        } else {
            "Click: place the character   Drag: turn"
        }
        .into()
    };
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| widgets::note(ui, hint));
}
