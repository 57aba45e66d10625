//! The editor of one curve: what it follows, and its points.

use crate::editor::shared::input_label;
use crate::editor::widgets::plot::{self, Plot, round_up};
use crate::editor::widgets::{self, Scale, form, quantity};
use crate::editor::{Shared, theme};
use eframe::egui::{Align2, Rangef, Sense, Ui, vec2};
use tonus_core::authoring::{Input, Response};
use tonus_lab::edit::keying::find_key;

/// Points.
const HEIGHT: f32 = 104.0;
/// About this many inputs can be dragged to, from the left to the right.
const INPUT_LEVELS: f32 = 100.0;
/// A typed input may be this many times the usual greatest one.
const INPUT_REACH: f32 = 100.0;

/// An input's usual greatest value, and its unit.
fn extent(shared: &Shared, input: &Input) -> (f32, &'static str) {
    let size = shared.project.tuning().ragdoll.size();
    match input {
        Input::Speed => (round_up(8.0 * size), "m/s"),
        Input::Acceleration => (round_up(16.0 * size), "m/s²"),
        Input::TurnRate => (360.0, "°/s"),
        Input::Parameter(_) => (1.0, ""),
        Input::Clip(name) => {
            let duration = shared
                .document()
                .library
                .motion(Some(name))
                .map_or(0.0, |motion| motion.duration() * motion.speed());
            (if duration > 0.0 { duration } else { 1.0 }, "s")
        }
    }
}

/// A level line that follows speed, with a point at each end.
pub fn level(shared: &Shared, value: f32) -> Response {
    Response {
        input: Input::Speed,
        points: vec![[0.0, value], [extent(shared, &Input::Speed).0, value]],
        eased: false,
    }
}

pub fn show(ui: &mut Ui, shared: &Shared, name: &str, response: &mut Response, outputs: Scale) {
    follows(ui, shared, response);
    form::switch(
        ui,
        "Eased",
        "A smooth curve through the points, in place of straight lines.",
        &mut response.eased,
    );
    let id = ui.make_persistent_id(name);
    let (widest, unit) = extent(shared, &response.input);
    let grown = |range: Rangef, axis: usize| {
        let values = response.points.iter().map(|point| point[axis]);
        values.fold(range, |range, value| Rangef::new(range.min.min(value), range.max.max(value)))
    };
    let wanted =
        [grown(Rangef::new(0.0, widest), 0), grown(Rangef::new(*outputs.allowed.start(), outputs.full), 1)];
    let [inputs, levels] = plot::steady(ui, id.with("ranges"), wanted);
    let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
    let plot = Plot {
        rect: whole.shrink(10.0).with_min_x(whole.left() + 44.0).with_max_y(whole.bottom() - 22.0),
        inputs,
        outputs: levels,
        input_step: round_up(inputs.span() / INPUT_LEVELS),
        units: [unit, outputs.unit],
    };
    ui.painter().rect_filled(whole, theme::RADIUS, theme::WELL);
    paint_axes(ui, &plot);

    let mut chosen: usize = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    if let Some(point) = plot.background(ui, id.with("background"), &format!("{name} curve"), Sense::CLICK).1
        && let Err(place) = find_key(&response.points, point[0])
    {
        response.points.insert(place, point);
        chosen = place;
    }
    let handling =
        plot.curve(ui, id, &format!("{name} point"), (&response.points, response.eased), |index| {
            index == chosen
        });
    if let Some(points) = handling.edited.filter(|points| !points.is_empty()) {
        response.points = points;
    }
    chosen = handling.touched.unwrap_or(chosen).min(response.points.len().saturating_sub(1));
    ui.data_mut(|data| data.insert_temp(id, chosen));

    let Some(&[input, output]) = response.points.get(chosen) else { return };
    let help = "The chosen point: its input, then its value. Double-click the curve to add one.";
    widgets::field(ui, &format!("Point {}", chosen + 1), help, |ui| {
        let width = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0;
        let least = if matches!(response.input, Input::Parameter(_)) { -1.0 } else { 0.0 };
        let reach = if least < 0.0 { INPUT_REACH * INPUT_REACH } else { INPUT_REACH * widest };
        let (left, new_input) = input_bar(ui, input, least * reach..=reach, inputs, unit, width);
        let (right, new_output) = outputs.bar(output).show(ui, width);
        widgets::name(&right.on_hover_text(help), &format!("{name} value"));
        if new_input.is_some() || new_output.is_some() {
            let point = [new_input.unwrap_or(input), new_output.unwrap_or(output)];
            response.points = plot::moved(&response.points, chosen, point, plot.input_step);
        }
        left
    });
}

/// A plain number, since an input has no natural end for a bar to fill up to.
fn input_bar(
    ui: &mut Ui,
    mut value: f32,
    allowed: std::ops::RangeInclusive<f32>,
    shown: Rangef,
    unit: &str,
    width: f32,
) -> (eframe::egui::Response, Option<f32>) {
    let number = eframe::egui::DragValue::new(&mut value)
        .range(allowed)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .speed(shown.span() / INPUT_LEVELS)
        .max_decimals(3)
        .suffix(format!(" {unit}"));
    let response = ui.add_sized([width, theme::ROW], number);
    let changed = response.changed() && value.is_finite();
    (response, changed.then_some(value))
}

/// A new input stretches the points to its own range, so that the curve keeps its shape.
fn follows(ui: &mut Ui, shared: &Shared, response: &mut Response) {
    let before = response.input.clone();
    let mut inputs = vec![Input::Speed, Input::Acceleration, Input::TurnRate];
    inputs.push(if let Input::Parameter(_) = before {
        before.clone()
    } else {
        Input::Parameter("amount".into())
    });
    inputs.extend(matches!(before, Input::Clip(_)).then(|| before.clone()));
    let options = inputs.into_iter().map(|input| (input.clone(), input_label(&input)));
    let help = "What the curve reads: how the whole character moves, or a number from the game.";
    form::pick(ui, "Follows", help, options, &mut response.input);
    if response.input != before {
        let stretch = extent(shared, &response.input).0 / extent(shared, &before).0;
        response.points.iter_mut().for_each(|point| point[0] *= stretch);
    }
    if let Input::Parameter(name) = &mut response.input {
        form::text(ui, "Parameter", "The name that the game passes the number by; it is 0 until then.", name);
    }
}

fn paint_axes(ui: &Ui, plot: &Plot) {
    let (painter, rect) = (ui.painter(), plot.rect);
    for share in [0.0, 0.5, 1.0] {
        painter.hline(rect.x_range(), rect.lerp_inside(vec2(0.0, share)).y, (1.0, theme::PANEL));
        painter.vline(rect.lerp_inside(vec2(share, 0.0)).x, rect.y_range(), (1.0, theme::PANEL));
    }
    for (place, anchor, value, unit) in [
        (rect.left_top() - vec2(8.0, 0.0), Align2::RIGHT_CENTER, plot.outputs.max, plot.units[1]),
        (rect.left_bottom() - vec2(8.0, 0.0), Align2::RIGHT_CENTER, plot.outputs.min, ""),
        (rect.left_bottom() + vec2(0.0, 6.0), Align2::CENTER_TOP, plot.inputs.min, ""),
        (rect.right_bottom() + vec2(4.0, 6.0), Align2::RIGHT_TOP, plot.inputs.max, plot.units[0]),
    ] {
        painter.text(place, anchor, quantity(value, unit), theme::small(), theme::WEAK);
    }
}
