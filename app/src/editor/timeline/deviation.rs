//! The deviation curve: how far the selected bodies are from the ghost, over the whole take.

use super::summary::{Spread, Summary};
use super::{Lane, TimeAxis, why};
use crate::editor::review::PINNED;
use crate::editor::widgets::plot::round_up;
use crate::editor::widgets::quantity;
use crate::editor::{Shared, theme};
use eframe::egui::{Align2, Mesh, Pos2, Rect, Shape, Ui, pos2, vec2};

/// Degrees. The scale stops here, so that noise under a degree looks as small as it is.
const LEAST_SCALE: f32 = 2.0;
/// Points kept clear above the curves, for the readout.
const READOUT_HEIGHT: f32 = 16.0;

/// Points, at least.
const HEIGHT: f32 = 50.0;

pub(super) fn lane(summary: &Summary) -> Lane<'_> {
    let help =
        "The angle between the selected bodies and the ghost. Point at a spike to see why it is there.";
    Lane {
        height: HEIGHT,
        grows: 1.0,
        ..Lane::row("Off the keys", help, |ui, shared, rect, axis| curves(ui, shared, summary, rect, axis))
    }
}

fn curves(ui: &Ui, shared: &Shared, summary: &Summary, rect: Rect, axis: TimeAxis) {
    let both = summary.spreads.iter().chain(&summary.pinned_spreads);
    let highest = both.map(|(_, spread)| spread.worst.0).fold(LEAST_SCALE, f32::max);
    let step = round_up(highest / 10.0);
    let scale = (highest / step).ceil() * step;
    let (top, floor) = (rect.top() + READOUT_HEIGHT, rect.bottom() - 3.0);
    let curve = |spreads: &[(f32, Spread)], angle: fn(&Spread) -> f32| -> Vec<Pos2> {
        let in_view = spreads.iter().take_while(|(time, _)| *time <= axis.duration);
        in_view
            .map(|(time, spread)| pos2(axis.x(*time), floor - (floor - top) * angle(spread) / scale))
            .collect()
    };

    let painter = ui.painter();
    painter.text(
        pos2(rect.right(), top),
        Align2::RIGHT_BOTTOM,
        quantity(scale, "°"),
        theme::small(),
        theme::FAINT,
    );
    let mean = curve(&summary.spreads, |spread| spread.mean);
    let mut area = Mesh::default();
    for point in &mean {
        area.colored_vertex(*point, theme::GHOST.gamma_multiply(0.28));
        area.colored_vertex(pos2(point.x, floor), theme::GHOST.gamma_multiply(0.06));
    }
    (2..area.vertices.len() as u32).for_each(|vertex| area.add_triangle(vertex - 2, vertex - 1, vertex));
    painter.add(Shape::mesh(area));
    if summary.bodies.len() > 1 {
        painter.add(Shape::line(curve(&summary.spreads, |spread| spread.worst.0), (1.0, theme::FAINT)));
    }
    painter.add(Shape::line(curve(&summary.pinned_spreads, |spread| spread.mean), (1.5, PINNED)));
    painter.add(Shape::line(mean, (1.5, theme::GHOST)));

    let analysis = &summary.analysis;
    let now = analysis.frames().nth(analysis.frame_at(shared.playback.time));
    if let Some(Spread { mean, worst: (angle, body) }) = now.and_then(|now| Spread::of(now, &summary.bodies))
    {
        let write = |right: f32, text: String, color| {
            painter.text(rect.left_top() + vec2(right, 2.0), Align2::LEFT_TOP, text, theme::small(), color)
        };
        if summary.bodies.len() > 1 {
            write(7.0, format!("mean {mean:.1}°"), theme::GHOST);
            write(85.0, format!("most {angle:.1}° at {}", analysis.bone_of(body)), theme::WEAK);
        } else {
            write(7.0, format!("{angle:.1}° at {}", analysis.bone_of(body)), theme::GHOST);
        }
    }
    if let Some(pointer) = why::pointer(ui, rect, "Deviation curve") {
        why::spike(ui, analysis, &summary.bodies, pointer.x, rect, axis);
    }
}
