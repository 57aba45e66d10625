//! The scenario's cues, each a chip that is dragged to another time.

use super::{Lane, TimeAxis};
use crate::editor::{Shared, Tab, theme};
use eframe::egui::{CursorIcon, Rect, Role, Sense, Ui, WidgetInfo, pos2};
use tonus_lab::model::scenario::{Cue, Item};

/// Points.
const HEIGHT: f32 = 23.0;
const LEAST_WIDTH: f32 = 9.0;

/// The grip on a chip: the seconds from its cue to the pointer.
struct Grip(f32);

pub(super) fn lane(shared: &Shared) -> Option<Lane<'static>> {
    // These are not the scenario's own, and cannot be moved.
    let passing = shared
        .take()
        .filter(|_| shared.chosen.trial.is_some() || shared.is_driving())
        .map(|take| take.shot.cues.clone());
    let (is_own, cues) = (
        passing.is_none(),
        passing.or_else(|| Some(shared.scenario()?.cues)).filter(|cues| !cues.is_empty())?,
    );
    let help = if is_own {
        "What the game does in this scenario. Drag a cue to another time, or double-click it for its form."
    } else {
        "What is being tried. For a hit that you can move, use the Poke tool."
    };
    Some(Lane {
        height: HEIGHT,
        ..Lane::row("Cues", help, move |ui, shared, rect, axis| chips(ui, shared, &cues, is_own, rect, axis))
    })
}

fn chips(ui: &Ui, shared: &mut Shared, cues: &[Cue], is_own: bool, rect: Rect, axis: TimeAxis) {
    let (chosen, mut order) = (shared.item(), Vec::from_iter(0..cues.len()));
    order.sort_by(|&a, &b| cues[a].time.total_cmp(&cues[b].time));
    let (mut free_from, lefts) =
        (f32::MIN, Vec::from_iter(order.iter().map(|&index| axis.x(cues[index].time))));
    for (place, &index) in order.iter().enumerate() {
        // Cues at one time stand in a row, so that each can be taken.
        let (cue, left) = (&cues[index], lefts[place].max(free_from).min(lefts[place] + 2.0 * LEAST_WIDTH));
        let (words, room) =
            (cue.action.summary(), lefts.get(place + 1).map_or(f32::MAX, |next| next - left - 2.0));
        let is_chosen = is_own && chosen == Some(Item::Cue(index));
        let text = ui.painter().layout_no_wrap(
            words.clone(),
            theme::small(),
            if is_chosen { theme::STRONG } else { theme::TEXT },
        );
        let chip = Rect::from_x_y_ranges(
            left..=left + (text.size().x + 13.0).min(room).max(LEAST_WIDTH),
            rect.y_range().shrink(3.0),
        );
        free_from = chip.right() + 1.0;
        let response = ui.interact(
            chip,
            ui.make_persistent_id(("cue", index)),
            if is_own { Sense::click_and_drag() } else { Sense::hover() },
        );
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Button, is_own, format!("{words} at {:.2} s", cue.time))
        });
        ui.painter().rect_filled(
            chip,
            3,
            if is_chosen {
                theme::ACCENT_FILL
            } else if response.hovered() {
                theme::HOVERED
            } else if is_own {
                theme::RAISED
            } else {
                theme::WELL
            },
        );
        ui.painter().vline(chip.left() + 1.0, chip.y_range(), (2.0, theme::TEXT));
        if chip.width() > 3.0 * LEAST_WIDTH {
            ui.painter().with_clip_rect(chip.shrink(2.0)).galley(
                pos2(left + 7.0, chip.center().y - text.size().y / 2.0),
                text,
                theme::TEXT,
            );
        }
        if response.clicked() || response.drag_started() {
            shared.choose_item(Some(Item::Cue(index)));
        }
        if response.double_clicked() {
            shared.tab = Tab::SCENARIO;
        }
        if let Some(pressed) =
            ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started())
        {
            shared.begin_gesture(Grip(axis.time(pressed.x) - cue.time));
        }
        if let Some((Grip(behind), pointer)) = shared.gesture.get().zip(response.interact_pointer_pos()) {
            let time = axis.frame_time(axis.x(axis.time(pointer.x) - behind), shared.fps());
            if time != cue.time {
                shared.edit_scenario("Move cue", |scenario| {
                    _ = scenario.cues.get_mut(index).map(|cue| cue.time = time)
                });
            }
        }
        let (cursor, why) = if is_own {
            (CursorIcon::Grab, "")
        } else {
            (CursorIcon::Default, ". It is only being tried, and cannot be moved")
        };
        response.on_hover_cursor(cursor).on_hover_text(format!("{words}, at {:.2} s{why}", cue.time));
    }
}
