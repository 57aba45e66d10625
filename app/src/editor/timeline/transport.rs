//! Play, step and slow down; and the ways to look at the take.

use crate::editor::shared::Lanes;
use crate::editor::widgets::{self, icons};
use crate::editor::{Action, Shared, theme};
use eframe::egui::{Align, Align2, Layout, Role, Sense, Ui, WidgetInfo, vec2};

const SPEEDS: [(f32, &str, &str); 4] = [
    (0.1, "0.1×", "Plays at a tenth of the speed."),
    (0.25, "0.25×", "Plays at a quarter of the speed."),
    (0.5, "0.5×", "Plays at half speed."),
    (1.0, "1×", "Plays in real time."),
];

const VIEWS: [(Lanes, &str, &str); 3] = [
    (Lanes::Take, "Take", "Shows the cues, where the simulation leaves the keyframes, and why."),
    (Lanes::Bodies, "By body", "Shows a row for each body, brighter where it is further from its keyframes."),
    (Lanes::Keys, "Keys", "Shows the keys of a channel, or of the profile's weight, over the clip."),
];

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    ui.spacing_mut().item_spacing.x = 1.0;
    for (action, icon) in [
        (Action::ToStart, icons::TO_START),
        (Action::StepBack, icons::LEFT),
        (Action::Play, if shared.playback.playing { icons::PAUSE } else { icons::PLAY }),
        (Action::StepForward, icons::RIGHT),
        (Action::ToEnd, icons::TO_END),
        (Action::LoopRange, icons::LOOP),
    ] {
        action.icon_button(ui, shared, icon, theme::ROW + 2.0);
    }
    ui.add_space(6.0);
    let speeds =
        widgets::drop_down(ui, "Speed", 62.0, &widgets::quantity(shared.playback.speed, "×"), |ui| {
            for (speed, label, help) in SPEEDS {
                ui.selectable_value(&mut shared.playback.speed, speed, label).on_hover_text(help);
            }
        });
    speeds.on_hover_text("How fast the take plays.");
    clock(ui, shared);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let (_, view) = widgets::segmented(ui, 146.0, Some(shared.display.lanes), &VIEWS);
        shared.display.lanes = view.unwrap_or(shared.display.lanes);
        ui.add_space(8.0);
        // The View menu has them too.
        if ui.available_width() < 4.0 * (theme::ROW + 3.0) {
            return;
        }
        for (action, icon) in [
            (Action::ContactSheet, icons::SHEET),
            (Action::ShowOnionSkins, icons::ONION_SKINS),
            (Action::ShowTrails, icons::TRAILS),
            (Action::PinTake, icons::PIN),
        ] {
            action.icon_button(ui, shared, icon, theme::ROW + 2.0);
        }
    });
}

fn clock(ui: &mut Ui, shared: &Shared) {
    // Each figure is anchored by its right end, so that nothing shifts as the digits change.
    let time = shared.playback.time.min(shared.duration());
    let (rect, clock) = ui.allocate_exact_size(vec2(128.0, theme::ROW), Sense::hover());
    let [frame, last] = [time, shared.duration()].map(|time| (time * shared.fps()).round());
    clock.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("frame {frame}")));
    let (painter, at) = (ui.painter(), |x: f32| rect.left_center() + vec2(x, 0.0));
    painter.text(at(36.0), Align2::RIGHT_CENTER, frame, theme::bold(), theme::STRONG);
    painter.text(at(39.0), Align2::LEFT_CENTER, format!("/ {last}"), theme::body(), theme::WEAK);
    painter.text(
        rect.right_center(),
        Align2::RIGHT_CENTER,
        format!("{time:.2} s"),
        theme::body(),
        theme::WEAK,
    );
    clock.on_hover_text("The frame at the playhead, the last frame, and the time.");
}
