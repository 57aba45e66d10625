//! What is painted over the map. Its colours are the same in both themes, as the stage's are.

use super::View;
use super::gesture::Drawing;
use crate::editor::panels::stage::StagePanel;
use crate::editor::panels::stage::feature::{Drawn, Feature};
use crate::editor::{Shared, theme};
use eframe::egui::{Align2, Color32, Painter, Pos2, Rect, Shape, StrokeKind, Vec2, vec2};
use tonus_lab::model::scenario::{Place, StageSetup};
use tonus_lab::stage::spline;

const EDGE: Color32 = Color32::from_black_alpha(190);
const PLAIN: Color32 = Color32::from_rgb(253, 253, 254);
const CHARACTER: Color32 = Color32::from_rgb(70, 150, 255);
const FAILED: Color32 = Color32::from_rgb(255, 72, 64);
/// Points: the arrow of the character, a handle's side, and the least between two points of a curve.
const ARROW: f32 = 9.0;
const HANDLE: f32 = 6.0;
const CURVE_GAP: f32 = 3.0;

pub fn color_of(feature: Feature) -> Color32 {
    match feature {
        Feature::River | Feature::Lake => Color32::from_rgb(84, 196, 236),
        Feature::Escarpment => Color32::from_rgb(226, 140, 96),
        Feature::Road => Color32::from_rgb(222, 190, 120),
        Feature::Fence => Color32::from_rgb(176, 140, 100),
        Feature::PowerLine => Color32::from_rgb(186, 150, 240),
    }
}

pub fn paint(
    painter: &Painter,
    shared: &Shared,
    panel: &StagePanel,
    view: View,
    stage: &StageSetup,
    pointer: Option<Pos2>,
) {
    let recipe = &stage.recipe;
    for drawn in Drawn::all(recipe) {
        let is_chosen = panel.chosen == Some(drawn);
        if let Some(lake) =
            recipe.lakes.get(drawn.index).filter(|_| is_chosen && drawn.feature == Feature::Lake)
        {
            painter.circle_stroke(
                view.on_screen(lake.center),
                lake.radius * view.points_per_metre(),
                (1.5, PLAIN),
            );
        }
        // The stage's own picture shows a feature, so only the chosen one has its line.
        if is_chosen {
            line(painter, view, drawn.feature, drawn.points(recipe).unwrap_or_default());
        } else if let Some((_, at)) = drawn.handles(recipe, false).next() {
            handle(painter, view.on_screen(at), color_of(drawn.feature));
        }
    }
    if let Some(Drawing { feature, points, .. }) = shared.gesture.get() {
        let next =
            pointer.map(|pointer| view.tidy(view.under(pointer))).filter(|next| points.last() != Some(next));
        line(painter, view, *feature, &points.iter().copied().chain(next).collect::<Vec<_>>());
    }
    if let Some(sweep) = panel.sweeper.sweep(shared) {
        for result in sweep.results.iter().filter(|result| result.faults.is_empty()) {
            painter.circle(view.on_screen(result.place.at), 1.6, PLAIN, (0.6, EDGE));
        }
        for result in sweep.failures() {
            painter.circle(view.on_screen(result.place.at), 4.0, FAILED, (1.0, EDGE));
        }
    }
    arrow(painter, view, stage.place, CHARACTER);
    if let Some(place) = shared.chosen.place {
        arrow(painter, view, place, FAILED);
    }
    scale_bar(painter, view);
}

/// The curve through some points, with a handle on each.
fn line(painter: &Painter, view: View, feature: Feature, points: &[[f32; 2]]) {
    if points.len() > 1 {
        let mut curve: Vec<Pos2> = spline(points).into_iter().map(|at| view.on_screen(at.into())).collect();
        curve.dedup_by(|next, kept| next.distance(*kept) < CURVE_GAP);
        painter.line(curve.clone(), (3.5, EDGE));
        painter.line(curve, (1.8, color_of(feature)));
    }
    for &point in points {
        handle(painter, view.on_screen(point), PLAIN);
    }
}

/// Square, where a sweep's places are round.
fn handle(painter: &Painter, at: Pos2, color: Color32) {
    painter.rect(Rect::from_center_size(at, Vec2::splat(HANDLE)), 1, color, (1.0, EDGE), StrokeKind::Outside);
}

fn arrow(painter: &Painter, view: View, place: Place, color: Color32) {
    let (middle, (x, z)) = (view.on_screen(place.at), place.facing.to_radians().sin_cos());
    let (ahead, side): (Vec2, Vec2) = (vec2(x, z) * ARROW, vec2(z, -x) * 0.62 * ARROW);
    let corners = vec![middle + ahead * 1.2, middle - ahead * 0.7 + side, middle - ahead * 0.7 - side];
    painter.add(Shape::closed_line(corners.clone(), (3.5, EDGE)));
    painter.add(Shape::convex_polygon(corners, color, (1.3, PLAIN)));
}

/// A round length that is about a fifth of the view.
fn scale_bar(painter: &Painter, view: View) {
    let metres =
        [200.0, 100.0, 50.0, 20.0, 10.0].into_iter().find(|it| *it < view.span / 4.0).unwrap_or(5.0_f32);
    let start = view.rect.left_bottom() + vec2(8.0, -8.0);
    let ends = [start, start + vec2(metres * view.points_per_metre(), 0.0)];
    for (color, width, shadow) in [(EDGE, 3.5, 1.0), (PLAIN, 1.5, 0.0)] {
        painter.line_segment(ends, (width, color));
        let corner = start + vec2(shadow, shadow - 3.0);
        painter.text(corner, Align2::LEFT_BOTTOM, format!("{metres} m"), theme::small(), color);
    }
}
