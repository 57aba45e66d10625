//! Marks for contacts, limits reached and saturated motors, and for what happens to the whole character.

use super::summary::{Marker, Summary};
use super::{Lane, TimeAxis, why};
use crate::editor::theme;
use eframe::egui::{Color32, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use std::ops::Range;

/// Points.
const BAR: f32 = 7.0;

/// Those that have any marks.
pub(super) fn lanes(summary: &Summary) -> impl Iterator<Item = Lane<'_>> {
    let none: &[Range<f32>] = &[];
    let rows = [
        ("Sliding", "When a foot slides over the ground.", &summary.sliding, theme::ERROR, none),
        (
            "Contacts",
            "When a selected body presses on something. Feet on the ground are grey.",
            &summary.touching,
            theme::ERROR,
            &summary.standing,
        ),
        (
            "At its limit",
            "When a selected body's joint can go no further.",
            &summary.at_limit,
            theme::TEXT,
            none,
        ),
        (
            "Too weak",
            "When a selected body's joint is at full strength: its max torque holds it back.",
            &summary.saturated,
            theme::WARNING,
            none,
        ),
    ];
    rows.into_iter().filter(|(_, _, spans, _, grey)| spans.len() + grey.len() > 0).map(
        move |(name, help, spans, color, grey)| {
            Lane::row(name, help, move |ui, _, row, axis| {
                bars(ui, row, axis, grey, theme::HOVERED);
                bars(ui, row, axis, spans, color);
                let Some(pointer) = why::pointer(ui, row, &format!("{name}, {} marks", spans.len())) else {
                    return;
                };
                let time = axis.time(pointer.x);
                let nearest = spans.iter().map(|span| time.clamp(span.start, span.end));
                let nearest = nearest.min_by(|a, b| (a - time).abs().total_cmp(&(b - time).abs()));
                let time = nearest.filter(|&it| (axis.x(it) - pointer.x).abs() <= why::REACH).unwrap_or(time);
                match summary
                    .analysis
                    .skids
                    .iter()
                    .find(|it| name == "Sliding" && (it.from..=it.until).contains(&time))
                {
                    Some(skid) => why::say(
                        ui,
                        &format!("From {:.2} s to {:.2} s", skid.from, skid.until),
                        &format!(
                            "{} slides {:.0} cm",
                            summary.analysis.bone_of(skid.foot),
                            100.0 * skid.slide.length()
                        ),
                    ),
                    None => why::tell(
                        ui,
                        &summary.analysis,
                        &summary.bodies,
                        summary.analysis.frame_at(time),
                        row,
                        axis,
                    ),
                }
            })
        },
    )
}

fn bars(ui: &Ui, row: Rect, axis: TimeAxis, spans: &[Range<f32>], color: Color32) {
    for span in spans.iter().take_while(|span| span.start <= axis.duration) {
        let bar =
            Rect::from_x_y_ranges(axis.x(span.start)..=axis.x(span.end), row.center().y..=row.center().y);
        ui.painter().rect_filled(bar.expand2(vec2(1.0, BAR / 2.0)), 1, color);
    }
}

pub(super) fn events(summary: &Summary) -> Option<Lane<'_>> {
    let help = "Profiles that switch, things that break, steps, falls, giving up and resets.";
    (!summary.markers.is_empty())
        .then(|| Lane::row("Events", help, |ui, _, row, axis| moments(ui, &summary.markers, row, axis)))
}

/// Moments that fall on one spot share a mark, which is named on whichever side has room.
fn moments(ui: &Ui, moments: &[Marker], row: Rect, axis: TimeAxis) {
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
