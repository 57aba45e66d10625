//! The timeline: the transport, then a ruler and lanes that share one time axis.

mod behaviours;
mod cues;
mod deviation;
mod heat_strip;
mod key_controls;
mod key_lane;
mod marks;
mod metrics;
mod ruler;
mod summary;
mod transport;
mod why;

use super::shared::Lanes;
use super::{Shared, theme, widgets};
use eframe::egui::scroll_area::ScrollSource;
use eframe::egui::{
    Panel, PointerButton, Rangef, Rect, Response, Role, ScrollArea, Sense, Ui, UiBuilder, WidgetInfo, emath,
    vec2,
};
use summary::Summary;

/// Points.
const RULER_HEIGHT: f32 = 20.0;
const AXIS_MARGIN: f32 = 10.0;
/// A lane of marks.
const ROW: f32 = 17.0;
/// The column of the lanes' names, and the same for bones' names.
const GUTTER: f32 = 76.0;
const WIDE_GUTTER: f32 = 120.0;
/// Points of scrolling that double the size of things.
const POINTS_TO_DOUBLE: f32 = 200.0;

#[derive(Default)]
pub struct Timeline {
    summary: Option<Summary>,
}

type Draw<'a> = Box<dyn FnOnce(&mut Ui, &mut Shared, Rect, TimeAxis) + 'a>;

struct Lane<'a> {
    name: &'a str,
    help: &'a str,
    /// Points. It never has less: the lanes scroll instead.
    height: f32,
    /// Its share of the room that is left over.
    grows: f32,
    draw: Draw<'a>,
}

impl<'a> Lane<'a> {
    fn row(
        name: &'a str,
        help: &'a str,
        draw: impl FnOnce(&mut Ui, &mut Shared, Rect, TimeAxis) + 'a,
    ) -> Self {
        Self { name, help, height: ROW, grows: 0.0, draw: Box::new(draw) }
    }
}

/// Between seconds and points.
#[derive(Debug, Clone, Copy)]
pub struct TimeAxis {
    span: Rangef,
    /// The seconds that lie along the span.
    view: Rangef,
    /// The whole take's.
    duration: f32,
}

impl TimeAxis {
    fn x(self, time: f32) -> f32 {
        emath::remap(time, self.view, self.span)
    }

    fn time(self, x: f32) -> f32 {
        emath::remap(x, self.span, self.view).clamp(0.0, self.duration)
    }

    /// The time of the frame nearest to `x`.
    fn frame_time(self, x: f32, fps: f32) -> f32 {
        ((self.time(x) * fps).round() / fps).min(self.duration)
    }
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        ui.horizontal(|ui| transport::show(ui, shared));
        let side =
            Panel::right("metrics").resizable(false).show_separator_line(false).frame(theme::panel(0, 0));
        side.exact_size(metrics::width(shared)).show(ui, |ui| match shared.display.lanes {
            Lanes::Keys => key_controls::show(ui, shared),
            _ => metrics::show(ui, shared),
        });
        let (whole, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        ui.painter().rect_filled(whole, theme::RADIUS, theme::WELL);
        let rect = whole.with_min_x(
            whole.left() + if shared.display.lanes == Lanes::Bodies { WIDE_GUTTER } else { GUTTER },
        );
        let response = ui.interact(rect, ui.make_persistent_id("playhead"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Playhead"));
        let duration = shared.duration();
        if duration <= 0.0 || rect.width() <= 3.0 * AXIS_MARGIN {
            return;
        }
        let [from, until] = shared.playback.view(duration);
        let axis =
            TimeAxis { span: rect.x_range().shrink(AXIS_MARGIN), view: Rangef::new(from, until), duration };
        steer(ui, shared, &response, axis);
        ruler::paint(ui, shared, whole, rect, axis);
        summary::refresh(ui.ctx(), shared, &mut self.summary);
        let mut below = ui.new_child(UiBuilder::new().max_rect(whole.with_min_y(whole.top() + RULER_HEIGHT)));
        let lanes = lanes(shared, self.summary.as_ref());
        show_lanes(&mut below, shared, lanes, axis);
        ruler::overlay(ui, shared, rect, axis);
    }
}

/// From the top. A lane that would be empty is left out.
fn lanes<'a>(shared: &Shared, summary: Option<&'a Summary>) -> Vec<Lane<'a>> {
    let mut lanes = Vec::new();
    match shared.display.lanes {
        Lanes::Keys => lanes.push(key_lane::lane()),
        Lanes::Bodies => lanes.extend(summary.into_iter().flat_map(heat_strip::lanes)),
        Lanes::Take => {
            lanes.extend(cues::lane(shared));
            if let Some(summary) = summary {
                lanes.push(deviation::lane(summary));
                lanes.extend(
                    marks::events(summary)
                        .into_iter()
                        .chain(behaviours::lanes(summary))
                        .chain(marks::lanes(summary)),
                );
            }
        }
    }
    lanes
}

fn show_lanes(ui: &mut Ui, shared: &mut Shared, lanes: Vec<Lane>, axis: TimeAxis) {
    let spare = (ui.available_height() - lanes.iter().map(|lane| lane.height).sum::<f32>() - 1.0).max(0.0);
    let area = ScrollArea::vertical()
        .id_salt(shared.display.lanes as u8)
        .auto_shrink(false)
        .min_scrolled_height(0.0);
    area.scroll_source(ScrollSource::SCROLL_BAR | ScrollSource::MOUSE_WHEEL).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, Lane { name, help, height, grows, draw }) in lanes.into_iter().enumerate() {
            let (row, _) =
                ui.allocate_exact_size(vec2(ui.available_width(), height + spare * grows), Sense::hover());
            if !ui.is_rect_visible(row) {
                continue;
            }
            let (gutter, track) = row.split_left_right_at_x(axis.span.min - AXIS_MARGIN);
            ui.painter().hline(row.x_range(), row.top(), (1.0, theme::PANEL));
            widgets::paint_cut_text(
                ui,
                gutter.with_min_x(gutter.left() + 7.0),
                name,
                theme::small(),
                theme::WEAK,
            );
            ui.interact(gutter, ui.make_persistent_id(("lane", index)), Sense::hover()).on_hover_text(help);
            let mut lane = ui.new_child(UiBuilder::new().id_salt(name).max_rect(track));
            lane.shrink_clip_rect(track);
            draw(&mut lane, shared, Rect::from_x_y_ranges(axis.span, row.y_range()), axis);
        }
    });
}

/// Scrubs, sets the loop, zooms and pans.
fn steer(ui: &Ui, shared: &mut Shared, response: &Response, axis: TimeAxis) {
    let (fps, seconds_per_point) = (shared.fps(), axis.view.span() / axis.span.span());
    let (keys, pressed_at) = ui.input(|input| (input.modifiers, input.pointer.press_origin()));
    let playback = &mut shared.playback;
    match response.interact_pointer_pos() {
        Some(_)
            if response.dragged_by(PointerButton::Middle)
                || response.dragged_by(PointerButton::Secondary)
                || keys.alt =>
        {
            playback.pan(-response.drag_delta().x * seconds_per_point, axis.duration);
        }
        Some(pointer) if keys.shift => {
            pressed_at.inspect(|start| {
                playback.set_range(Some([start.x, pointer.x].map(|x| axis.frame_time(x, fps))))
            });
        }
        Some(pointer)
            if response.clicked()
                || ui.input(|input| input.pointer.primary_down() || input.pointer.primary_released()) =>
        {
            playback.time = axis.time(pointer.x);
            playback.step(0.0, fps, axis.duration);
        }
        _ => {}
    }
    if let Some(pointer) = ui.pointer_hover_pos().filter(|_| ui.rect_contains_pointer(response.rect)) {
        let (scroll, pinch) =
            ui.input_mut(|input| (std::mem::take(&mut input.smooth_scroll_delta), input.zoom_delta()));
        if scroll.y != 0.0 || pinch != 1.0 {
            playback.zoom(pinch * (scroll.y / POINTS_TO_DOUBLE).exp2(), axis.time(pointer.x), axis.duration);
        }
        playback.pan(-scroll.x * seconds_per_point, axis.duration);
    }
}
