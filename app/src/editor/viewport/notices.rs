//! What the viewport says of the take: each comparison's figures, and that the character gave up or was reset.

use crate::editor::simulator::SIDES;
use crate::editor::widgets::quantity;
use crate::editor::{State, theme};
use crate::staging::Moment;
use eframe::egui::{Align2, Color32, Pos2, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use glam::Vec3;
use tonus_core::Event;
use tonus_lab::take::{Frame, Take};
use tonus_render::Camera;

/// Points around a plate's text, and between plates.
const PADDING: f32 = 5.0;
/// Points kept clear at the top of a pane, for its title.
const TITLE_ROOM: f32 = 40.0;

/// Text on a plate, wrapped to the pane. `fit` moves it from where its anchor puts it.
fn plate(
    ui: &Ui,
    pane: Rect,
    (at, anchor): (Pos2, Align2),
    text: &str,
    color: Color32,
    fit: impl Fn(Rect) -> Rect,
) -> Rect {
    let painter = ui.painter_at(pane);
    let galley = painter.layout(text.into(), theme::small(), color, pane.width() - 6.0 * PADDING);
    let rect = fit(anchor.anchor_size(at, galley.size() + vec2(2.0, 2.0) * PADDING));
    let label = ui.interact(rect, ui.make_persistent_id(("plate", text, at.x.to_bits())), Sense::hover());
    label.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
    painter.rect_filled(rect, theme::RADIUS, theme::SCRIM);
    painter.galley(rect.min + vec2(PADDING, PADDING), galley, color);
    rect
}

/// Names each character of a scenario with comparisons, over its head.
pub fn comparisons(ui: &Ui, state: &State, pane: Rect, camera: Camera, moment: &Moment) {
    let take = &moment.staged.take;
    let Some(analysis) = state.simulator.analysis().filter(|it| !it.comparisons.is_empty()) else { return };
    if take.shot.scenario.carrier.is_some() || take.others.len() != analysis.comparisons.len() {
        return;
    }
    let others = take.others.iter().zip(&moment.frame.others).zip(&analysis.comparisons);
    let others = others.map(|((other, frame), metrics)| (other.label.as_str(), &other.take, frame, metrics));
    let mut placed: Vec<Rect> = Vec::new();
    for (label, take, frame, metrics) in
        [("this tuning", take, &moment.frame, &analysis.metrics)].into_iter().chain(others)
    {
        let Some(seen) = camera.project(crown(take, frame), pane.aspect_ratio()) else { continue };
        let at = pane.center() + vec2(seen.x, -seen.y) * pane.size() / 2.0;
        if !pane.x_range().contains(at.x) {
            continue;
        }
        let text =
            format!("{label}\n{:.1}% stretch\n{:.0} µs a step", 100.0 * metrics.stretch_share, take.step_us);
        let clear_of_others = |rect: Rect| {
            let inside = (pane.left() - rect.left()).max(0.0) + (pane.right() - rect.right()).min(0.0);
            let mut rect = rect.translate(vec2(inside, (pane.top() + TITLE_ROOM - rect.top()).max(0.0)));
            while let Some(other) = placed.iter().find(|other| other.intersects(rect)) {
                rect = rect.translate(vec2(0.0, other.bottom() + 2.0 - rect.top()));
            }
            rect
        };
        let rect = plate(
            ui,
            pane,
            (at - vec2(0.0, PADDING), Align2::CENTER_BOTTOM),
            &text,
            theme::TEXT,
            clear_of_others,
        );
        placed.push(rect);
    }
}

/// Over the keyframes' root body, at the character's height: steady however the simulation swings.
fn crown(take: &Take, frame: &Frame) -> Vec3 {
    let root = frame.detail().ghost_bodies.first().map_or(Vec3::ZERO, |body| body.position);
    root.with_y(root.y.max(frame.root.position.y + take.shot.ragdoll().height))
}

/// Says, at the bottom right, what a game would be told and whether a hit is being tried.
pub fn events(ui: &Ui, state: &State, area: Rect, take: &Take) {
    let first = |wanted: Event| {
        take.events().find(|(_, event)| **event == wanted).map(|it| quantity(it.0 as f32, "s"))
    };
    let gave_up = first(Event::GaveUp).map(|time| {
        (
            format!("Gave up at {time}: the keyframes take the hips through a wall, so it went limp."),
            theme::WARNING,
        )
    });
    let reset = first(Event::Reset).map(|time| {
        (format!("Reset at {time}: a pose was not a number, or the simulation blew up."), theme::ERROR)
    });
    let trial = state.reactions.trial.as_ref().map(|trial| {
        let side = SIDES.iter().find(|(side, ..)| *side == trial.side).map_or("", |(_, label, _)| label);
        (format!("Trying {} on {} ({})", trial.reaction, trial.bone, side.to_lowercase()), theme::TEXT)
    });
    let mut corner = area.right_bottom() - vec2(2.0, 2.0) * PADDING;
    for (text, color) in [trial, gave_up, reset].into_iter().flatten() {
        corner.y = plate(ui, area, (corner, Align2::RIGHT_BOTTOM), &text, color, |rect| rect).top() - PADDING;
    }
}
