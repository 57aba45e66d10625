//! The timeline: the transport, then a ruler and lanes that share one time axis.

mod behaviours;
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

use super::{Shared, theme};
use eframe::egui::{Align2, Panel, Rangef, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, emath, pos2};
use summary::Summary;

/// Points.
const RULER_HEIGHT: f32 = 20.0;
const AXIS_MARGIN: f32 = 10.0;
/// The column of the lanes' names.
const GUTTER: f32 = 58.0;

#[derive(Default)]
pub struct Timeline {
    summary: Option<Summary>,
}

/// What draws it, its own points of height, and its share of the rest.
type Lane = (fn(&mut Ui, &mut Shared, Option<&Summary>, Rect, TimeAxis), f32, f32);

/// From the top; list a new one here.
const DEVIATION_LANES: &[Lane] =
    &[(deviation::lane, 10.0, 0.55), (heat_strip::lane, 0.0, 0.45), (marks::lane, marks::HEIGHT, 0.0)];
/// For a take in which a behaviour acts. Far from its ghost, the heat of the bodies says little.
const BEHAVIOUR_LANES: &[Lane] = &[
    (deviation::lane, 10.0, 1.0),
    (behaviours::lane, behaviours::HEIGHT, 0.0),
    (marks::lane, marks::HEIGHT, 0.0),
];
const KEY_LANES: &[Lane] = &[(deviation::lane, 20.0, 0.2), (key_lane::lane, 0.0, 0.8)];

/// Between seconds and points.
#[derive(Debug, Clone, Copy)]
pub struct TimeAxis {
    span: Rangef,
    duration: f32,
}

impl TimeAxis {
    fn x(self, time: f32) -> f32 {
        emath::remap_clamp(time, 0.0..=self.duration, self.span)
    }

    fn time(self, x: f32) -> f32 {
        emath::remap_clamp(x, self.span, 0.0..=self.duration)
    }
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        ui.horizontal(|ui| transport::show(ui, shared));
        let side =
            Panel::right("metrics").resizable(false).show_separator_line(false).frame(theme::panel(0, 0));
        side.exact_size(metrics::width(shared)).show(ui, |ui| match shared.display.keys {
            false => metrics::show(ui, shared),
            true => key_controls::show(ui, shared),
        });

        let (whole, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        let rect = whole.with_min_x(whole.left() + GUTTER);
        let response = ui.interact(rect, ui.make_persistent_id("playhead"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Playhead"));
        ui.painter().rect_filled(whole, theme::RADIUS, theme::WELL);
        let duration = shared.duration();
        if duration <= 0.0 || rect.width() <= 3.0 * AXIS_MARGIN {
            return;
        }
        let axis = TimeAxis { span: rect.x_range().shrink(AXIS_MARGIN), duration };
        if let Some(pointer) = response.interact_pointer_pos() {
            shared.playback.time = axis.time(pointer.x);
            shared.playback.step(0.0, shared.fps(), duration);
        }
        ruler::paint(ui.painter(), rect, RULER_HEIGHT, axis);
        summary::refresh(ui.ctx(), shared, &mut self.summary);
        let lanes = match &self.summary {
            _ if shared.display.keys => KEY_LANES,
            Some(summary) if summary.spells.iter().any(|spells| !spells.is_empty()) => BEHAVIOUR_LANES,
            _ => DEVIATION_LANES,
        };
        let mut top = rect.top() + RULER_HEIGHT;
        let spare = (rect.bottom() - top - lanes.iter().map(|(_, points, _)| points).sum::<f32>()).max(0.0);
        for (lane, points, share) in lanes {
            let bottom = top + points + spare * share;
            ui.painter().hline(whole.x_range(), top, (1.0, theme::PANEL));
            lane(ui, shared, self.summary.as_ref(), Rect::from_x_y_ranges(axis.span, top..=bottom), axis);
            top = bottom;
        }
        if let Some(simulated) = shared.take().map(|take| take.duration() as f32).filter(|&it| it < duration)
        {
            let still_to_come = rect.with_min_x(axis.x(simulated)).with_min_y(rect.top() + RULER_HEIGHT);
            ui.painter().rect_filled(still_to_come, 0, theme::SCRIM);
        }

        let (x, top) = (axis.x(shared.playback.time), rect.top() + 3.0);
        let head = [(-5.0, 0.0), (5.0, 0.0), (5.0, 7.0), (0.0, 12.0), (-5.0, 7.0)];
        let head = head.map(|(right, down)| pos2(x + right, top + down)).to_vec();
        ui.painter().vline(x, top..=rect.bottom(), (1.5, theme::ACCENT));
        ui.painter().add(Shape::convex_polygon(head, theme::ACCENT, Stroke::NONE));
    }
}

/// Writes a name in the gutter, beside a row of a lane.
fn name_row(ui: &Ui, row: Rect, name: &str, help: &str) {
    let gutter = Rect::from_x_y_ranges(row.left() - AXIS_MARGIN - GUTTER..=row.left() - 2.0, row.y_range());
    let place = pos2(gutter.left() + 7.0, gutter.center().y);
    ui.painter().text(place, Align2::LEFT_CENTER, name, theme::small(), theme::WEAK);
    ui.interact(gutter, ui.make_persistent_id(("lane", name)), Sense::hover()).on_hover_text(help);
}
