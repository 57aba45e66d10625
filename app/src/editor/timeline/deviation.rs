//! The deviation curve: how far the selected bodies are from the ghost, over the whole take.

use super::{TimeAxis, round_up};
use crate::editor::widgets::quantity;
use crate::editor::{State, theme};
use eframe::egui::{Align2, Mesh, Pos2, Rect, Shape, Ui, pos2, vec2};

/// Degrees. The scale stops here, so that noise under a degree looks as small as it is.
const LEAST_SCALE: f32 = 2.0;
/// Points kept clear above the curves, for the key.
const KEY_HEIGHT: f32 = 19.0;

/// The mean over some bodies on one frame, and the largest with its body.
#[derive(Clone, Copy)]
struct Spread {
    mean: f32,
    worst: (f32, usize),
}

fn spread(readings: &[crate::editor::simulator::Reading], bodies: &[usize]) -> Option<Spread> {
    let chosen = || bodies.iter().filter_map(|&body| Some((readings.get(body)?.deviation, body)));
    let worst = chosen().max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(Spread { mean: chosen().map(|(angle, _)| angle).sum::<f32>() / bodies.len() as f32, worst })
}

pub fn lane(ui: &mut Ui, state: &mut State, rect: Rect, axis: TimeAxis) {
    let Some(analysis) = state.simulator.analysis() else { return };
    let bodies = state.selection.bodies_or_all(state.project.binding());
    // A long take has many frames to a point; two of them are enough to draw.
    let stride = (analysis.frames().len() / (2 * rect.width() as usize).max(1)).max(1);
    let frames = analysis.frames().enumerate().step_by(stride);
    let samples: Vec<(f32, Spread)> = frames
        .filter_map(|(frame, angles)| Some((axis.x(frame as f32 / analysis.fps), spread(angles, &bodies)?)))
        .collect();
    let highest = samples.iter().map(|(_, spread)| spread.worst.0).fold(LEAST_SCALE, f32::max);
    let step = round_up(highest / 10.0);
    let scale = (highest / step).ceil() * step;
    let (top, floor) = (rect.top() + KEY_HEIGHT, rect.bottom() - 5.0);
    let curve = |angle: fn(&Spread) -> f32| -> Vec<Pos2> {
        samples.iter().map(|(x, spread)| pos2(*x, floor - (floor - top) * angle(spread) / scale)).collect()
    };

    let painter = ui.painter();
    painter.hline(rect.x_range(), top, (1.0, theme::PANEL));
    painter.text(
        pos2(rect.right(), top - 2.0),
        Align2::RIGHT_BOTTOM,
        quantity(scale, "°"),
        theme::small(),
        theme::FAINT,
    );
    let mean = curve(|spread| spread.mean);
    let mut area = Mesh::default();
    for point in &mean {
        area.colored_vertex(*point, theme::GHOST.gamma_multiply(0.28));
        area.colored_vertex(pos2(point.x, floor), theme::GHOST.gamma_multiply(0.06));
    }
    (2..area.vertices.len() as u32).for_each(|vertex| area.add_triangle(vertex - 2, vertex - 1, vertex));
    painter.add(Shape::mesh(area));
    if bodies.len() > 1 {
        painter.add(Shape::line(curve(|spread| spread.worst.0), (1.0, theme::FAINT)));
    }
    painter.add(Shape::line(mean, (1.5, theme::GHOST)));

    let pointer = ui.pointer_hover_pos().filter(|_| ui.rect_contains_pointer(rect));
    let time = pointer.map_or(state.playback.time.min(axis.duration), |pointer| axis.time(pointer.x));
    if let Some(pointer) = pointer {
        painter.vline(pointer.x, top..=floor, (1.0, theme::HOVERED));
    }
    let angles =
        analysis.frames().nth((time * analysis.fps).round() as usize).or(analysis.frames().next_back());
    let mut key = vec![("Deviation".to_owned(), theme::TEXT)];
    if let Some(Spread { mean, worst: (angle, body) }) = angles.and_then(|angles| spread(angles, &bodies)) {
        if bodies.len() > 1 {
            key.push((format!("mean {mean:.1}°"), theme::GHOST));
            key.push((format!("most {angle:.1}° at {}", state.project.bone_of(body)), theme::WEAK));
        } else {
            key.push((format!("{angle:.1}° at {}", state.project.bone_of(body)), theme::GHOST));
        }
    }
    for (column, (text, color)) in key.into_iter().enumerate() {
        painter.text(
            rect.left_top() + vec2(7.0 + 72.0 * column as f32, 4.0),
            Align2::LEFT_TOP,
            text,
            theme::small(),
            color,
        );
    }
}
