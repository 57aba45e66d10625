//! The timeline: the transport, then a ruler and lanes that share one time axis.

mod deviation;
mod metrics;
mod ruler;
mod transport;

use super::{State, theme};
use eframe::egui::{Panel, Rangef, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, emath, pos2};

/// Points.
const RULER_HEIGHT: f32 = 20.0;
const AXIS_MARGIN: f32 = 12.0;

/// The lanes from the top, each with its share of the height; list a new one here.
const LANES: &[(Lane, f32)] = &[(deviation::lane, 1.0)];

type Lane = fn(&mut Ui, &mut State, Rect, TimeAxis);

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

pub fn show(ui: &mut Ui, state: &mut State) {
    ui.horizontal(|ui| transport::show(ui, state));
    let side = Panel::right("metrics").resizable(false).show_separator_line(false).frame(theme::panel(0, 0));
    side.exact_size(metrics::WIDTH).show(ui, |ui| metrics::show(ui, state));

    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Playhead"));
    ui.painter().rect_filled(rect, theme::RADIUS, theme::WELL);
    let duration = state.duration();
    if duration <= 0.0 {
        return;
    }
    let axis = TimeAxis { span: rect.x_range().shrink(AXIS_MARGIN), duration };
    if let Some(pointer) = response.interact_pointer_pos() {
        state.playback.time = axis.time(pointer.x);
        state.playback.step(0.0, state.fps(), duration);
    }
    ruler::paint(ui.painter(), rect, RULER_HEIGHT, axis);
    let (mut top, shares) = (rect.top() + RULER_HEIGHT, LANES.iter().map(|(_, share)| share).sum::<f32>());
    for (lane, share) in LANES {
        let bottom = top + (rect.height() - RULER_HEIGHT) * share / shares;
        lane(ui, state, Rect::from_x_y_ranges(axis.span, top..=bottom), axis);
        top = bottom;
    }

    let (x, top) = (axis.x(state.playback.time), rect.top() + 3.0);
    let head = [(-5.0, 0.0), (5.0, 0.0), (5.0, 7.0), (0.0, 12.0), (-5.0, 7.0)];
    let head = head.map(|(right, down)| pos2(x + right, top + down)).to_vec();
    ui.painter().vline(x, top..=rect.bottom(), (1.5, theme::ACCENT));
    ui.painter().add(Shape::convex_polygon(head, theme::ACCENT, Stroke::NONE));
}

/// The least of 1, 2, 5, 10, 20… times a power of ten that is at least `value`.
fn round_up(value: f32) -> f32 {
    let power = 10.0_f32.powf(value.log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|digit| digit * power)
        .find(|&round| round >= value)
        .unwrap_or(10.0 * power)
}
