//! The curve editor: the selection's keys over the pass of the clip that the playhead is in, and faintly over the others.

use super::{Lane, TimeAxis};
use crate::editor::shared::keys::KeyPlace;
use crate::editor::widgets::plot::{self, Plot};
use crate::editor::widgets::quantity;
use crate::editor::{Shared, theme};
use eframe::egui::{Align2, Rangef, Rect, Shape, Ui, pos2};
use eframe::egui::{Pos2, Response, Sense, StrokeKind};
use std::collections::BTreeSet;
use tonus_lab::edit::keying::Keys;
use tonus_lab::edit::keying::{Keyable, Keying, find_key};

/// Points above and below the curves, so that a handle at either end stays inside.
const MARGIN: f32 = 9.0;

/// Of a loop, to each side of the playhead.
const MOST_PASSES: i32 = 12;

/// The gesture: the corner at which a box was begun.
struct Corner(Pos2);

pub(super) fn lane() -> Lane<'static> {
    let help = "Drag a key to move it, or drag a box round several. Double-click to add one, and right-click one to remove it.";
    Lane { height: 70.0, grows: 1.0, ..Lane::row("Keys", help, curves) }
}

fn curves(ui: &mut Ui, shared: &mut Shared, rect: Rect, axis: TimeAxis) {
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
    let highest = curves
        .iter()
        .flat_map(|(_, keys)| &keys.points)
        .map(|key| key[1])
        .fold(usual.max.max(plain[1]), f32::max);
    let [outputs] = plot::steady(ui, id, [Rangef::new(usual.min, highest)]);
    let frame = place.speed / shared.fps();
    let inputs = Rangef::new(0.0, place.duration.min((axis.duration - place.start) * place.speed).max(frame));
    let span = axis.x(place.start)..=axis.x(place.start + inputs.max / place.speed);
    let area = Rect::from_x_y_ranges(span, rect.y_range().shrink(MARGIN));
    let plot = Plot { rect: area, inputs, outputs, input_step: frame, units: ["s", unit] };

    ui.painter().rect_filled(
        Rect::from_x_y_ranges(area.x_range(), rect.y_range()),
        0,
        theme::ACCENT.gamma_multiply(0.06),
    );
    for (y, value) in [(area.top(), outputs.max), (area.bottom(), outputs.min)] {
        let (at, text) = (pos2(rect.right(), y), quantity(value, unit));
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
    let (background, added) =
        plot.background(ui, id.with("background"), "Key curve", Sense::CLICK | Sense::DRAG);
    if let Some([time, value]) = added {
        shared.edit("Set key", |project| place.keying.set_key(&mut project.tuning, time, Some(value)));
    }
    box_keys(ui, shared, &background, &plot, &place.keying, &curves);
    other_passes(ui, shared, &place, &plot, &curves, axis);
    let boxed = shared.boxed_keys(&place.keying);
    for (bones, keys) in &curves {
        let (at_playhead, is_boxed) =
            (find_key(&keys.points, place.time).ok(), |index| boxed.contains(&(bones[0].clone(), index)));
        let is_lit = |index| if boxed.is_empty() { at_playhead == Some(index) } else { is_boxed(index) };
        let handling = plot.curve(
            ui,
            id.with(bones.first()),
            &format!("{name} key"),
            (&keys.points, keys.eased),
            is_lit,
        );
        if let Some((index, goal)) = handling.touched.zip(handling.goal).filter(|(index, _)| is_boxed(*index))
        {
            let by = [0, 1].map(|axis| goal[axis] - keys.points[index][axis]);
            return move_boxed(shared, &plot, &place.keying, &curves, &boxed, by);
        }
        if let Some(key) =
            handling.touched.and_then(|index| handling.edited.as_ref().unwrap_or(&keys.points).get(index))
        {
            shared.playback.pause_at(place.take_time(key[0], shared.fps().recip()));
            shared.chosen.keys = None;
        }
        if let Some(edited) = &handling.edited {
            let keying = Keying { bones: bones.clone(), ..place.keying.clone() };
            shared.edit("Edit keys", |project| keying.replace(&mut project.tuning, edited));
            shared.chosen.keys = None;
        }
    }
}

/// The same keys wherever a loop comes round again.
fn other_passes(
    ui: &Ui,
    shared: &Shared,
    place: &KeyPlace,
    plot: &Plot,
    curves: &[(Vec<String>, Keys)],
    axis: TimeAxis,
) {
    let Some(take) = shared.take() else { return };
    let period = place.duration / place.speed;
    for pass in (-MOST_PASSES..=MOST_PASSES).filter(|&pass| pass != 0 && !curves.is_empty()) {
        let start = place.start + pass as f32 * period;
        let (end, middle) = ((start + period).min(axis.duration), (start + 0.5 * period).min(axis.duration));
        let clip = (end > start.max(0.0)).then(|| take.clip_at(middle.max(0.0).into()));
        if clip
            .is_some_and(|clip| clip.name == place.keying.clip && (clip.start - start).abs() < 0.5 * period)
        {
            let rect = Rect::from_x_y_ranges(axis.x(start)..=axis.x(end), plot.rect.y_range());
            let plot = Plot { rect, inputs: Rangef::new(0.0, (end - start) * place.speed), ..*plot };
            curves.iter().for_each(|(_, keys)| plot.echo(ui, &keys.points, keys.eased));
        }
    }
}

fn box_keys(
    ui: &Ui,
    shared: &mut Shared,
    background: &Response,
    plot: &Plot,
    keying: &Keying,
    curves: &[(Vec<String>, Keys)],
) {
    if background.clicked() {
        shared.chosen.keys = None;
    }
    if let Some(corner) = ui.input(|input| input.pointer.press_origin()).filter(|_| background.drag_started())
    {
        // The box would otherwise lose its keys as the playhead moved on to the next pass.
        shared.playback.playing = false;
        shared.begin_gesture(Corner(corner));
    }
    let Some((Corner(corner), pointer)) = shared.gesture.get().zip(background.interact_pointer_pos()) else {
        return;
    };
    let area = Rect::from_two_pos(*corner, pointer);
    ui.painter().rect(area, 0, theme::ACCENT.gamma_multiply(0.15), (1.0, theme::ACCENT), StrokeKind::Inside);
    let inside = curves.iter().flat_map(|(bones, keys)| {
        let inside = keys.points.iter().enumerate().filter(|(_, key)| area.contains(plot.place(**key)));
        inside.map(|(index, _)| (bones[0].clone(), index))
    });
    shared.chosen.keys = Some((keying.clone(), inside.collect()));
}

/// Moves them all alike, as far as none leaves the plot or passes a key that stays.
fn move_boxed(
    shared: &mut Shared,
    plot: &Plot,
    keying: &Keying,
    curves: &[(Vec<String>, Keys)],
    boxed: &BTreeSet<(String, usize)>,
    mut by: [f32; 2],
) {
    let moves = |bones: &[String], index: usize| boxed.contains(&(bones[0].clone(), index));
    for (bones, Keys { points, .. }) in curves {
        for (index, &[time, value]) in points.iter().enumerate().filter(|(index, _)| moves(bones, *index)) {
            let still = |other: usize| points.get(other).filter(|_| !moves(bones, other)).map(|key| key[0]);
            let earliest =
                index.checked_sub(1).and_then(still).map_or(plot.inputs.min, |it| it + plot.input_step);
            let latest = still(index + 1).map_or(plot.inputs.max, |it| it - plot.input_step);
            by[0] = by[0].max((earliest - time).min(0.0)).min((latest - time).max(0.0));
            by[1] = by[1].max(plot.outputs.min - value).min(plot.outputs.max - value);
        }
    }
    shared.edit("Move keys", |project| {
        for (bones, keys) in curves {
            let shifted = |(index, &[time, value]): (usize, &[f32; 2])| match moves(bones, index) {
                true => [(time + by[0]).max(0.0), plot.outputs.clamp(value + by[1])],
                false => [time, value],
            };
            let points: Vec<[f32; 2]> = keys.points.iter().enumerate().map(shifted).collect();
            Keying { bones: bones.clone(), ..keying.clone() }.replace(&mut project.tuning, &points);
        }
    });
}
