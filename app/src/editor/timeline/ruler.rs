//! The frames along the top of the timeline, and what lies over all its lanes: the loop, the playhead, and the bar
//! that shows which part is in view.

use super::{RULER_HEIGHT, TimeAxis};
use crate::editor::widgets::plot::round_up;
use crate::editor::widgets::quantity;
use crate::editor::{Shared, theme};
use eframe::egui::{Align2, CursorIcon, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, lerp, pos2, vec2};

/// Points: between labelled ticks at least, the half width of a loop's handle, and the height of the bar.
const TICK_GAP: f32 = 48.0;
const HANDLE: f32 = 5.0;
const BAR: f32 = 7.0;

/// Paints the ruler over the top of `rect` and its grid lines over the rest. `whole` has the lanes' names too.
pub fn paint(ui: &Ui, shared: &Shared, whole: Rect, rect: Rect, axis: TimeAxis) {
    let (fps, middle) = (shared.fps(), rect.top() + RULER_HEIGHT / 2.0);
    ui.painter().text(
        pos2(whole.left() + 7.0, middle),
        Align2::LEFT_CENTER,
        quantity(fps, "fps"),
        theme::small(),
        theme::WEAK,
    );
    let painter = ui.painter().with_clip_rect(rect);
    let step = round_up(axis.view.span() * fps * TICK_GAP / axis.span.span().max(TICK_GAP)).max(1.0);
    for tick in (axis.view.min * fps / step) as u32..=(axis.view.max * fps / step) as u32 {
        let (frame, x) = (tick as f32 * step, axis.x(tick as f32 * step / fps));
        painter.vline(x, rect.top() + 6.0..=rect.bottom(), (1.0, theme::PANEL));
        if rect.left() < x && x + TICK_GAP * 0.7 < rect.right() {
            painter.text(pos2(x + 7.0, middle), Align2::LEFT_CENTER, frame, theme::small(), theme::WEAK);
        }
    }
}

pub fn overlay(ui: &Ui, shared: &mut Shared, rect: Rect, axis: TimeAxis) {
    let (painter, lanes) = (ui.painter().with_clip_rect(rect), rect.with_min_y(rect.top() + RULER_HEIGHT));
    if let Some(simulated) = shared.take().map(|take| take.duration() as f32).filter(|&it| it < axis.duration)
    {
        painter.rect_filled(lanes.with_min_x(axis.x(simulated)), 0, theme::SCRIM);
    }
    loop_range(ui, shared, rect, axis);
    view_bar(ui, shared, rect, axis);
    let (x, top) = (axis.x(shared.playback.time.min(axis.duration)), rect.top() + 3.0);
    let head = [(-5.0, 0.0), (5.0, 0.0), (5.0, 7.0), (0.0, 12.0), (-5.0, 7.0)];
    painter.vline(x, top..=rect.bottom(), (1.5, theme::ACCENT));
    painter.add(Shape::convex_polygon(
        head.map(|(right, down)| pos2(x + right, top + down)).to_vec(),
        theme::ACCENT,
        Stroke::NONE,
    ));
}

fn loop_range(ui: &Ui, shared: &mut Shared, rect: Rect, axis: TimeAxis) {
    let Some(mut ends) = shared.playback.range(axis.duration) else { return };
    let (painter, ruler, frame) =
        (ui.painter().with_clip_rect(rect), rect.with_max_y(rect.top() + RULER_HEIGHT), shared.fps().recip());
    let [from, until] = ends.map(|end| axis.x(end));
    painter.rect_filled(
        Rect::from_x_y_ranges(from..=until, ruler.y_range()),
        0,
        theme::ACCENT.gamma_multiply(0.2),
    );
    for outside in [rect.with_max_x(from), rect.with_min_x(until)] {
        painter.rect_filled(outside.with_min_y(ruler.bottom()), 0, theme::WELL.gamma_multiply(0.55));
    }
    for (index, (name, x)) in [("Loop start", from), ("Loop end", until)].into_iter().enumerate() {
        let area = Rect::from_x_y_ranges(x - HANDLE..=x + HANDLE, ruler.y_range());
        let handle = ui.interact(area.intersect(rect), ui.make_persistent_id(name), Sense::DRAG);
        handle.widget_info(|| WidgetInfo::labeled(Role::Slider, true, name));
        painter.rect_filled(area.shrink2(vec2(HANDLE - 1.5, 1.0)), 1, theme::TEXT);
        if let Some(time) = handle
            .on_hover_cursor(CursorIcon::ResizeHorizontal)
            .interact_pointer_pos()
            .map(|it| axis.frame_time(it.x, shared.fps()))
        {
            ends[index] = if index == 0 { time.min(ends[1] - frame) } else { time.max(ends[0] + frame) };
            shared.playback.set_range(Some(ends));
        }
    }
}

fn view_bar(ui: &Ui, shared: &mut Shared, rect: Rect, axis: TimeAxis) {
    if axis.view.span() >= axis.duration * 0.999 {
        return;
    }
    let track = Rect::from_x_y_ranges(axis.span, rect.bottom() - BAR..=rect.bottom());
    let bar = ui.interact(track, ui.make_persistent_id("view"), Sense::DRAG);
    bar.widget_info(|| WidgetInfo::labeled(Role::ScrollBar, true, "Part in view"));
    shared.playback.pan(bar.drag_delta().x / track.width() * axis.duration, axis.duration);
    let [from, until] = [axis.view.min, axis.view.max].map(|time| lerp(axis.span, time / axis.duration));
    let thumb = Rect::from_x_y_ranges(from - 2.0..=until + 2.0, track.y_range().shrink(1.0));
    ui.painter().rect_filled(
        thumb,
        3,
        if bar.hovered() || bar.dragged() { theme::WEAK } else { theme::FAINT },
    );
}
