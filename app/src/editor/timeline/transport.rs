//! Play, step and slow down; and the ways to look at the take.

use crate::editor::widgets::{self, icons};
use crate::editor::{Action, Shared, theme};
use eframe::egui::{Align, Align2, Layout, Role, Sense, Ui, WidgetInfo, vec2};

const SPEEDS: [(f32, &str, &str); 4] = [
    (0.1, "0.1×", "Plays at a tenth of the speed."),
    (0.25, "0.25×", "Plays at a quarter of the speed."),
    (0.5, "0.5×", "Plays at half speed."),
    (1.0, "1×", "Plays in real time."),
];

const VIEWS: [(bool, &str, &str); 2] = [
    (false, "Deviation", "Shows where the simulation leaves the keyframes, and why."),
    (true, "Keys", "Shows the keys of a channel, or of the profile's weight, over the clip."),
];

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    ui.spacing_mut().item_spacing.x = 1.0;
    for (action, icon) in [
        (Action::ToStart, icons::TO_START),
        (Action::StepBack, icons::LEFT),
        (Action::Play, if shared.playback.playing { icons::PAUSE } else { icons::PLAY }),
        (Action::StepForward, icons::RIGHT),
        (Action::ToEnd, icons::TO_END),
    ] {
        action.icon_button(ui, shared, icon, theme::ROW + 2.0);
    }
    ui.add_space(6.0);
    let speeds =
        widgets::drop_down(ui, "Speed", 68.0, &widgets::quantity(shared.playback.speed, "×"), |ui| {
            for (speed, label, help) in SPEEDS {
                ui.selectable_value(&mut shared.playback.speed, speed, label).on_hover_text(help);
            }
        });
    speeds.on_hover_text("How fast the take plays.");
    clock(ui, shared);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let (_, view) = widgets::segmented(ui, 122.0, Some(shared.display.keys), &VIEWS);
        shared.display.keys = view.unwrap_or(shared.display.keys);
        ui.add_space(8.0);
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
    let has_room = ui.available_width() > 420.0;
    let (rect, clock) =
        ui.allocate_exact_size(vec2(if has_room { 168.0 } else { 130.0 }, theme::ROW), Sense::hover());
    let frame = format!("frame {}", (time * shared.fps()).round());
    clock.widget_info(|| WidgetInfo::labeled(Role::Label, true, &frame));
    let (painter, at) = (ui.painter(), |x: f32| rect.left_center() + vec2(x, 0.0));
    painter.text(at(44.0), Align2::RIGHT_CENTER, format!("{time:.2}"), theme::bold(), theme::STRONG);
    let write = |at, text: &str| painter.text(at, Align2::LEFT_CENTER, text, theme::body(), theme::WEAK);
    let total = write(at(48.0), &format!("/ {:.2} s", shared.duration()));
    write(
        total.right_center() + vec2(10.0, 0.0),
        &if has_room { frame } else { frame.replace("frame ", "#") },
    );
}
