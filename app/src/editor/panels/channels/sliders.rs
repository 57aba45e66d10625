//! The three plain sliders.

use crate::editor::{Shared, theme};
use eframe::egui::{Align2, CursorIcon, Id, Key, Rect, Sense, Ui, WidgetInfo, lerp, pos2, remap_clamp, vec2};
use tonus_core::authoring::Values;
use tonus_lab::edit::sliders::{Slider, Trail};
use tonus_lab::model::profiles::values_mut;

/// Points: the room for the word at each end, and the knob's radius.
const WORD_WIDTH: f32 = 50.0;
const KNOB: f32 = 6.5;
/// How far an arrow key moves it.
const KEY_STEP: f32 = 0.05;

pub fn show(ui: &mut Ui, shared: &mut Shared, slider: Slider, bodies: &[usize]) {
    let profile = shared.profile().map(str::to_owned);
    let positions =
        || bodies.iter().map(|&body| slider.position(shared.project.tuning(), profile.as_deref(), &[body]));
    let (least, most) = (positions().fold(1.0, f32::min), positions().fold(0.0, f32::max));
    let mean = slider.position(shared.project.tuning(), profile.as_deref(), bodies);
    let [left, right] = slider.ends();
    let name = format!("{left} to {}", right.to_lowercase());

    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::slider(ui.is_enabled(), mean.into(), &name));
    let track = rect.x_range().shrink(WORD_WIDTH + KNOB);
    let along = |share: f32| pos2(lerp(track, share), rect.center().y);
    let band = |from: f32, to: f32| Rect::from_min_max(along(from), along(to)).expand(2.0);
    let painter = ui.painter();
    painter.text(rect.left_center(), Align2::LEFT_CENTER, left, theme::body(), theme::TEXT);
    painter.text(rect.right_center(), Align2::RIGHT_CENTER, right, theme::body(), theme::TEXT);
    painter.rect_filled(band(0.0, 1.0), 2, theme::HOVERED);
    painter.rect_filled(band(least, most), 2, theme::ACCENT_FILL);
    let is_lit = response.hovered() || response.dragged() || response.has_focus();
    painter.circle(
        along(mean),
        KNOB,
        if is_lit { theme::STRONG } else { theme::ACCENT },
        (2.0, theme::PANEL),
    );

    let presses = |key| ui.input(|input| input.num_presses(key)) as f32;
    let steps = if response.has_focus() { presses(Key::Plus) - presses(Key::Minus) } else { 0.0 };
    let pointed = response.interact_pointer_pos().map(|pointer| remap_clamp(pointer.x, track, 0.0..=1.0));
    // A drag starts afresh on every frame, so that it leaves one move on the trail.
    let mut start: Option<(Values, Trail)> = ui.data_mut(|data| data.remove_temp(response.id)).flatten();
    if let Some(position) = pointed.or((steps != 0.0).then_some(mean + steps * KEY_STEP)) {
        let trail_id = Id::unique("slider trail");
        let mut trail: Trail = ui.data_mut(|data| data.remove_temp(trail_id)).unwrap_or_default();
        shared.edit(&format!("Slide {}", name.to_lowercase()), |project| {
            let values = values_mut(&mut project.tuning, profile.as_deref());
            (*values, trail) = start.get_or_insert_with(|| (values.clone(), trail.clone())).clone();
            slider.set(&mut project.tuning, profile.as_deref(), bodies, position, &mut trail);
        });
        ui.data_mut(|data| data.insert_temp(trail_id, trail));
    }
    if response.is_pointer_button_down_on() {
        ui.data_mut(|data| data.insert_temp(response.id, start));
    }
    let mixed = if most - least > 0.01 {
        "\n\nThe bodies differ, over the blue stretch. They keep their differences as it moves."
    } else {
        ""
    };
    response.on_hover_cursor(CursorIcon::ResizeHorizontal).on_hover_text(format!("{}{mixed}", slider.help()));
}
