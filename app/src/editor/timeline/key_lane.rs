//! The curve editor: the selection's keys over the pass of the clip that the playhead is in.

use super::summary::Summary;
use super::{TimeAxis, name_row};
use crate::editor::widgets::plot::{self, Plot};
use crate::editor::widgets::quantity;
use crate::editor::{Shared, theme};
use eframe::egui::{Align2, Rangef, Rect, Shape, Ui, pos2};
use tonus_lab::edit::keying::{Keyable, Keying, find_key};

/// Points above and below the curves, so that a handle at either end stays inside.
const MARGIN: f32 = 9.0;

pub fn lane(ui: &mut Ui, shared: &mut Shared, _: Option<&Summary>, rect: Rect, axis: TimeAxis) {
    let hint = |text: &str| {
        let galley = ui.painter().layout(text.into(), theme::small(), theme::WEAK, rect.width());
        ui.painter().galley(rect.center() - galley.size() / 2.0, galley, theme::WEAK);
    };
    let place = match shared.key_place() {
        Ok(place) => place,
        Err(reason) => return hint(&reason),
    };
    let (name, unit, usual) = match place.keying.keyable {
        Keyable::Channel(channel) => {
            let spec = channel.spec();
            (spec.label, spec.unit, Rangef::new(spec.min, spec.slider_max))
        }
        Keyable::Weight => ("Weight", "", Rangef::new(0.0, 1.0)),
    };
    let (id, curves) = (ui.make_persistent_id("keys"), place.keying.curves(shared.project.tuning()));
    let plain = place.keying.values(shared.project.tuning(), place.time);
    let highest =
        curves.iter().flat_map(|(_, keys)| keys).map(|key| key[1]).fold(usual.max.max(plain[1]), f32::max);
    let [outputs] = plot::steady(ui, id, [Rangef::new(usual.min, highest)]);
    let frame = shared.fps().recip();
    let inputs = Rangef::new(0.0, place.duration.min(axis.duration - place.start).max(frame));
    let span = axis.x(place.start)..=axis.x(place.start + inputs.max);
    let area = Rect::from_x_y_ranges(span, rect.y_range().shrink(MARGIN));
    let plot = Plot { rect: area, inputs, outputs, input_step: frame, units: ["s", unit] };

    name_row(
        ui,
        rect,
        "Keys",
        "Drag a key to move it, double-click to add one, and right-click one to remove it.",
    );
    ui.painter().rect_filled(
        Rect::from_x_y_ranges(area.x_range(), rect.y_range()),
        0,
        theme::ACCENT.gamma_multiply(0.06),
    );
    for (y, value) in [(area.top(), outputs.max), (area.bottom(), outputs.min)] {
        let (at, text) = (pos2(rect.left() - 8.0, y), quantity(value, unit));
        ui.painter().text(at, Align2::RIGHT_CENTER, text, theme::small(), theme::FAINT);
    }
    if curves.is_empty() {
        for value in plain {
            let ends = [inputs.min, inputs.max].map(|time| plot.place([time, value]));
            ui.painter().extend(Shape::dashed_line(&ends, (1.0, theme::FAINT), 4.0, 4.0));
        }
        hint(&format!(
            "No {} keys on {} yet. Double-click to add one.",
            name.to_lowercase(),
            place.keying.clip
        ));
    }
    if let Some([time, value]) = plot.background(ui, id.with("background"), "Key curve") {
        shared.edit("Set key", |project| place.keying.set_key(&mut project.tuning, time, Some(value)));
    }
    for (bones, keys) in curves {
        let chosen = find_key(&keys, place.time).ok();
        let handling = plot.curve(ui, id.with(bones.first()), &format!("{name} key"), &keys, chosen);
        let edited = handling.edited.as_ref();
        if let Some(key) = handling.touched.and_then(|index| edited.unwrap_or(&keys).get(index)) {
            shared.playback.pause_at(place.take_time(key[0], frame));
        }
        if let Some(edited) = edited {
            let keying = Keying { bones, ..place.keying.clone() };
            shared.edit("Edit keys", |project| keying.replace(&mut project.tuning, edited));
        }
    }
}
