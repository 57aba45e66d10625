//! Marks for contacts, limits reached and saturated motors, and for what happens to the whole character.

use super::summary::{Marker, Summary};
use super::{TimeAxis, name_row, why};
use crate::editor::{Shared, theme};
use eframe::egui::{Color32, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use std::ops::Range;

/// Points.
const ROW: f32 = 15.0;
pub const HEIGHT: f32 = 4.0 * ROW + 5.0;
const BAR: f32 = 6.0;

pub fn lane(ui: &mut Ui, _: &mut Shared, summary: Option<&Summary>, rect: Rect, axis: TimeAxis) {
    let Some(summary) = summary else { return };
    let row = |index: usize| {
        Rect::from_min_size(rect.min + vec2(0.0, 2.0 + index as f32 * ROW), vec2(rect.width(), ROW))
    };
    let bars = |row: Rect, spans: &[Range<f32>], color: Color32| {
        for span in spans.iter().take_while(|span| span.start <= axis.duration) {
            let bar =
                Rect::from_x_y_ranges(axis.x(span.start)..=axis.x(span.end), row.center().y..=row.center().y);
            ui.painter().rect_filled(bar.expand2(vec2(1.0, BAR / 2.0)), 1, color);
        }
    };
    bars(row(0), &summary.standing, theme::HOVERED);
    let rows = [
        (
            "Contacts",
            "When a selected body presses on something. Feet on the ground are grey.",
            &summary.touching,
            theme::ERROR,
        ),
        ("Limits", "When a selected body's joint is at its limit.", &summary.at_limit, theme::TEXT),
        (
            "Strength",
            "When a selected body's joint is at full strength: its max torque holds it back.",
            &summary.saturated,
            theme::WARNING,
        ),
    ];
    for (index, (name, help, spans, color)) in rows.into_iter().enumerate() {
        name_row(ui, row(index), name, help);
        bars(row(index), spans, color);
        if let Some(pointer) = why::pointer(ui, row(index), &format!("{name}, {} marks", spans.len())) {
            let time = axis.time(pointer.x);
            let nearest = spans.iter().map(|span| time.clamp(span.start, span.end));
            let nearest = nearest.min_by(|a, b| (a - time).abs().total_cmp(&(b - time).abs()));
            let time = nearest.filter(|&it| (axis.x(it) - pointer.x).abs() <= why::REACH).unwrap_or(time);
            why::tell(ui, &summary.analysis, &summary.bodies, summary.analysis.frame_at(time), rect, axis);
        }
    }
    name_row(
        ui,
        row(3),
        "Events",
        "Cues, profiles that switch, things that break, steps, falls, giving up and resets.",
    );
    events(ui, &summary.markers, row(3), axis);
}

/// Moments that fall on one spot share a mark, which is named on whichever side has room.
fn events(ui: &Ui, moments: &[Marker], row: Rect, axis: TimeAxis) {
    let moments = moments.get(..moments.partition_point(|it| it.0 <= axis.duration)).unwrap_or_default();
    let mut spots = moments.chunk_by(|a, b| axis.x(b.0) - axis.x(a.0) < 1.0).peekable();
    let mut free_from = row.left();
    while let Some(spot @ [(time, _, color), ..]) = spots.next() {
        let words = spot.iter().map(|(_, words, _)| words.as_str()).collect::<Vec<_>>().join(", ");
        let x = axis.x(*time);
        let next = spots.peek().and_then(|spot| spot.first()).map_or(row.right(), |next| axis.x(next.0));
        ui.painter().circle_filled(pos2(x, row.center().y), BAR / 2.0, *color);
        let text = ui.painter().layout_no_wrap(words.clone(), theme::small(), *color);
        let mut area = Rect::from_x_y_ranges(x - why::REACH..=x + why::REACH, row.y_range());
        let (width, top) = (text.size().x, row.center().y - text.size().y / 2.0);
        if x + width + 2.0 * BAR < next {
            area.max.x += width;
            ui.painter().galley(pos2(x + BAR, top), text, *color);
        } else if x - width - 2.0 * BAR > free_from {
            area.min.x -= width;
            ui.painter().galley(pos2(x - BAR - width, top), text, *color);
        }
        free_from = area.right() + BAR;
        let mark = ui.interact(area, ui.make_persistent_id(("event", time.to_bits())), Sense::hover());
        mark.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{words} at {time:.2} s")));
        if mark.contains_pointer() && !ui.input(|input| input.pointer.any_down()) {
            why::say(ui, &format!("At {time:.2} s"), &words);
        }
    }
}
