//! The seconds along the top of the timeline.

use super::TimeAxis;
use crate::editor::theme;
use crate::editor::widgets::plot::round_up;
use crate::editor::widgets::quantity;
use eframe::egui::{Align2, Painter, Rect, pos2};

/// Points between labelled ticks, at least.
const TICK_GAP: f32 = 70.0;

/// Paints the ruler over the top `height` points of `rect`, and its grid lines over the rest.
pub fn paint(painter: &Painter, rect: Rect, height: f32, axis: TimeAxis) {
    let painter = painter.with_clip_rect(rect);
    let step = round_up(axis.duration * TICK_GAP / axis.span.span().max(TICK_GAP));
    for tick in 0..=(axis.duration / step) as u32 {
        let time = tick as f32 * step;
        let x = axis.x(time);
        painter.vline(x, rect.top() + 6.0..=rect.bottom(), (1.0, theme::PANEL));
        if x + TICK_GAP / 2.0 < rect.right() {
            let place = pos2(x + 7.0, rect.top() + height / 2.0);
            painter.text(place, Align2::LEFT_CENTER, quantity(time, "s"), theme::small(), theme::WEAK);
        }
    }
    painter.hline(rect.x_range(), rect.top() + height, (1.0, theme::PANEL));
}
