//! Each controller's target, value and output over the take.

use crate::editor::widgets::plot::Plot;
use crate::editor::widgets::quantity;
use crate::editor::{Shared, theme};
use eframe::egui::{Color32, Rangef, RichText, Role, Sense, Shape, Ui, WidgetInfo, vec2};
use tonus_core::authoring::{Gauge, Gauges};

/// Points.
const HEIGHT: f32 = 52.0;
const COLORS: [Color32; 3] = [theme::GHOST, theme::STRONG, theme::ACCENT];

struct Controller {
    /// Of the settings that it is shown above.
    group: &'static str,
    title: &'static str,
    gauge: fn(&Gauges) -> Gauge,
    /// Of its target and value, and of its output.
    units: [&'static str; 2],
    /// The least range of each that is shown, so that noise is not blown up.
    spans: [f32; 2],
}

const CONTROLLERS: [Controller; 6] = [
    Controller {
        group: "Height",
        title: "Hips and lift",
        gauge: |it| it.height,
        units: ["m", "weights"],
        spans: [0.05, 1.0],
    },
    Controller {
        group: "Bracing",
        title: "Speed and brace",
        gauge: |it| it.brace,
        units: ["m/s", "weights"],
        spans: [0.2, 0.3],
    },
    Controller {
        group: "Bracing",
        title: "Tilt and torque",
        gauge: |it| it.upright,
        units: ["°", "×"],
        spans: [5.0, 1.0],
    },
    Controller {
        group: "Head and hands",
        title: "Gaze and neck",
        gauge: |it| it.look,
        units: ["°", "°"],
        spans: [10.0, 90.0],
    },
    Controller {
        group: "Head and hands",
        title: "Miss and force",
        gauge: |it| it.reach,
        units: ["m", "weights"],
        spans: [0.1, 1.0],
    },
    Controller {
        group: "Damage",
        title: "Control and damage",
        gauge: |it| it.control,
        units: ["", ""],
        spans: [1.0, 1.0],
    },
];

pub fn has_plots(group: &str) -> bool {
    CONTROLLERS.iter().any(|controller| controller.group == group)
}

pub fn show(ui: &mut Ui, shared: &mut Shared, group: &str) {
    for controller in CONTROLLERS.iter().filter(|controller| controller.group == group) {
        if let Some(time) = plot(ui, shared, controller) {
            shared.playback.pause_at(time);
        }
    }
}

/// It gives the time that the pointer was pressed at.
fn plot(ui: &mut Ui, shared: &Shared, controller: &Controller) -> Option<f32> {
    let take = shared.take()?;
    let parts = |gauge: Gauge| [gauge.target, gauge.value, gauge.output];
    let steps: Vec<[f32; 3]> = take.gauges().iter().map(controller.gauge).map(parts).collect();
    let step_hz = take.shot.step_hz() as f32;
    let now = steps.get((shared.time() * step_hz).round() as usize).or(steps.last())?;
    ui.label(RichText::new(controller.title).font(theme::small()).color(theme::WEAK));
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, format!("{} plot", controller.title)));
    ui.painter().rect_filled(rect, theme::RADIUS, theme::WELL);
    let (rect, inputs) = (rect.shrink(3.0), Rangef::new(0.0, shared.duration().max(1.0 / step_hz)));
    // The value is drawn last, on top. The output has a scale of its own.
    for line in [2, 0, 1] {
        let (scale, lines) = if line == 2 { (1, 2..3) } else { (0, 0..2) };
        let values = || steps.iter().flat_map(|step| &step[lines.clone()]).copied();
        let (least, most) = (values().fold(f32::MAX, f32::min), values().fold(f32::MIN, f32::max));
        let least = if line == 2 {
            0.0
        } else {
            (least.midpoint(most) - controller.spans[0] / 2.0).max(0.0).min(least)
        };
        let outputs = Rangef::new(least, most.max(least + controller.spans[scale]));
        let plot =
            Plot { rect, inputs, outputs, input_step: 1.0 / step_hz, units: ["s", controller.units[scale]] };
        let every = (steps.len() / (2 * rect.width() as usize).max(1)).max(1);
        let points = steps
            .iter()
            .enumerate()
            .step_by(every)
            .map(|(step, it)| plot.place([step as f32 / step_hz, it[line]]));
        ui.painter().add(Shape::line(points.collect(), (1.2, COLORS[line])));
    }
    let playhead = rect.left() + rect.width() * (shared.time() / inputs.max).min(1.0);
    ui.painter().vline(playhead, rect.y_range(), (1.0, theme::WEAK));
    ui.horizontal_wrapped(|ui| {
        for (line, name) in ["target", "value", "output"].into_iter().enumerate() {
            let reading = format!(
                "{name} {}",
                quantity((now[line] * 100.0).round() / 100.0, controller.units[line / 2])
            );
            ui.label(RichText::new(reading).font(theme::small()).color(COLORS[line]));
        }
    });
    Some(inputs.clamp((response.interact_pointer_pos()?.x - rect.left()) / rect.width() * inputs.max))
}
