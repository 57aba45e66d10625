//! Says in words why the take is as it is under the pointer.

use super::TimeAxis;
use super::summary::Spread;
use crate::editor::shared::simulator::Analysis;
use crate::editor::theme;
use eframe::egui::{
    PopupAnchor, Pos2, Rect, RectAlign, RichText, Role, Sense, Tooltip, Ui, WidgetInfo, pos2,
};

/// Points from the pointer within which a spike or a mark counts as pointed at.
pub const REACH: f32 = 4.0;

/// The pointer, if it rests on a lane. `name` is what a screen reader calls the lane.
pub fn pointer(ui: &Ui, lane: Rect, name: &str) -> Option<Pos2> {
    let response = ui.interact(lane, ui.make_persistent_id(name), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
    let is_free = ui.is_enabled() && !ui.any_popup_open() && !ui.input(|input| input.pointer.any_down());
    ui.pointer_hover_pos().filter(|_| is_free && ui.rect_contains_pointer(lane))
}

/// Tells of the frame near `x` on which these bodies are furthest from the ghost.
pub fn spike(ui: &Ui, analysis: &Analysis, bodies: &[usize], x: f32, lane: Rect, axis: TimeAxis) {
    let [first, last] = [x - REACH, x + REACH].map(|x| analysis.frame_at(axis.time(x)));
    let near = analysis.frames().enumerate().skip(first).take(last - first + 1);
    let angles = near.filter_map(|(frame, readings)| Some((frame, Spread::of(readings, bodies)?.worst.0)));
    let frame = angles.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(first, |(frame, _)| frame);
    tell(ui, analysis, bodies, frame, lane, axis);
}

pub fn tell(ui: &Ui, analysis: &Analysis, bodies: &[usize], frame: usize, lane: Rect, axis: TimeAxis) {
    let Some(spread) = analysis.frames().nth(frame).and_then(|readings| Spread::of(readings, bodies)) else {
        return;
    };
    let (time, (angle, body)) = (frame as f64 / f64::from(analysis.fps), spread.worst);
    ui.painter().vline(axis.x(time as f32), lane.y_range(), (1.0, theme::TEXT));
    let title = format!("{} is {angle:.1}° off at {time:.2} s", analysis.bone_of(body));
    say(ui, &title, &analysis.drawable.take.explain(time, bodies));
}

/// A tooltip with no delay. It follows the pointer from above its lane.
pub fn say(ui: &Ui, title: &str, words: &str) {
    let Some(pointer) = ui.pointer_hover_pos() else { return };
    let place = PopupAnchor::Position(pos2(pointer.x, ui.max_rect().top()));
    let mut tooltip =
        Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), ui.make_persistent_id("why"), place);
    tooltip.popup = tooltip.popup.align(RectAlign::TOP);
    tooltip.gap(0.0).show(|ui| {
        ui.set_max_width(ui.spacing().tooltip_width);
        ui.label(RichText::new(title).small().color(theme::WEAK));
        ui.label(RichText::new(words).color(theme::STRONG));
    });
}
