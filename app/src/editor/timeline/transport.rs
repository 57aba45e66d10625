//! Play, step and slow down.

use crate::editor::action::Action;
use crate::editor::widgets::{self, icons};
use crate::editor::{State, theme};
use eframe::egui::{Align2, Role, Sense, Ui, WidgetInfo, vec2};

const SPEEDS: [(f32, &str, &str); 4] = [
    (0.1, "0.1×", "Plays at a tenth of the speed."),
    (0.25, "0.25×", "Plays at a quarter of the speed."),
    (0.5, "0.5×", "Plays at half speed."),
    (1.0, "1×", "Plays in real time."),
];

pub fn show(ui: &mut Ui, state: &mut State) {
    ui.spacing_mut().item_spacing.x = 1.0;
    for (action, icon) in [
        (Action::ToStart, icons::TO_START),
        (Action::StepBack, icons::LEFT),
        (Action::Play, if state.playback.playing { icons::PAUSE } else { icons::PLAY }),
        (Action::StepForward, icons::RIGHT),
        (Action::ToEnd, icons::TO_END),
    ] {
        action.icon_button(ui, state, icon, theme::ROW + 2.0);
    }
    ui.add_space(10.0);
    let (_, speed) = widgets::segmented(ui, 176.0, Some(state.playback.speed), &SPEEDS);
    state.playback.speed = speed.unwrap_or(state.playback.speed);

    // Each figure is anchored by its right end, so that nothing shifts as the digits change.
    let time = state.playback.time.min(state.duration());
    let (rect, clock) = ui.allocate_exact_size(vec2(230.0, theme::ROW), Sense::hover());
    let frame = format!("frame {}", (time * state.fps()).round());
    clock.widget_info(|| WidgetInfo::labeled(Role::Label, true, &frame));
    let (painter, at) = (ui.painter(), |x: f32| rect.left_center() + vec2(x, 0.0));
    painter.text(at(56.0), Align2::RIGHT_CENTER, format!("{time:.2}"), theme::bold(), theme::STRONG);
    let total = painter.text(
        at(60.0),
        Align2::LEFT_CENTER,
        format!("/ {:.2} s", state.duration()),
        theme::body(),
        theme::WEAK,
    );
    painter.text(
        total.right_center() + vec2(16.0, 0.0),
        Align2::LEFT_CENTER,
        &frame,
        theme::body(),
        theme::WEAK,
    );
}
