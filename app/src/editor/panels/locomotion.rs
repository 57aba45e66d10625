//! How the scenario carries the character about, and how far that makes its feet slide.

use crate::editor::widgets::{self, Scale, form, quantity};
use crate::editor::{Action, Shared};
use eframe::egui::{Button, Ui};
use glam::Vec3;
use tonus_lab::model::scenario::{PathKey, Scenario};

#[derive(Clone, Copy, PartialEq)]
enum Mover {
    Path,
    Stride,
    Blend,
}

const MOVERS: [(Mover, &str, &str); 3] = [
    (Mover::Path, "Path", "The scenario's path carries it, whatever the clip's feet do."),
    (Mover::Stride, "Stride", "Each clip carries it at the pace of its own feet."),
    (Mover::Blend, "Blend", "The path carries it, and idle, walk and run are blended to keep pace."),
];

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    let Some(before) = shared.scenario() else { return };
    let mut scenario = before.clone();
    widgets::heading(ui, "Locomotion", |ui| drive_button(ui, shared));
    if scenario.balance.is_none() {
        mover(ui, &mut scenario);
        if !scenario.follows_stride {
            speed(ui, shared, &mut scenario);
        }
        slide(ui, shared, &scenario);
        if let Some(gaits) = &mut scenario.gaits {
            widgets::section(ui, "Blended by speed", true, |ui| blend(ui, shared, gaits));
        }
        ui.separator();
    }
    if scenario != before {
        shared.edit_scenario("Edit locomotion", |it| *it = scenario);
    }
}

pub fn drive_button(ui: &mut Ui, shared: &mut Shared) {
    let button = Button::new(if shared.is_driving() { "Stop driving" } else { "Drive it" })
        .selected(shared.is_driving());
    Action::Drive.ask_if_clicked(&Action::Drive.explain(ui.add(button)), shared);
}

fn mover(ui: &mut Ui, scenario: &mut Scenario) {
    let mut mover = if scenario.gaits.is_some() {
        Mover::Blend
    } else if scenario.follows_stride {
        Mover::Stride
    } else {
        Mover::Path
    };
    if form::choice(ui, "Moves by", "What carries the character's root.", &MOVERS, &mut mover) {
        (scenario.follows_stride, scenario.gaits) =
            (mover == Mover::Stride, (mover == Mover::Blend).then(Vec::new));
        // The path would carry it a second time. Its turns stay.
        scenario
            .path
            .keys
            .iter_mut()
            .filter(|_| mover == Mover::Stride)
            .for_each(|key| key.velocity = [0.0; 3]);
    }
}

fn speed(ui: &mut Ui, shared: &Shared, scenario: &mut Scenario) {
    let keys = &mut scenario.path.keys;
    if keys.len() > 1 {
        return widgets::fact(
            ui,
            "Path",
            "Test > Scenario lists them, and the Place tool drags them.",
            &format!("{} keys", keys.len()),
        );
    }
    let key = keys.first().copied().unwrap_or_default();
    let (velocity, size) = (Vec3::from(key.velocity), shared.project.tuning().ragdoll.size());
    let mut speed = velocity.length();
    let help = "How fast the root goes. For a speed that changes, add path keys in Test > Scenario.";
    form::number(
        ui,
        "Root speed",
        help,
        Scale { allowed: 0.0..=500.0, full: 8.0 * size, unit: "m/s" },
        &mut speed,
    );
    if speed != velocity.length() {
        *keys = vec![PathKey { velocity: (velocity.normalize_or(Vec3::Z) * speed).into(), ..key }];
    }
}

fn slide(ui: &mut Ui, shared: &Shared, scenario: &Scenario) {
    let Some(analysis) = shared.simulator.analysis() else { return };
    let help =
        "The furthest that a foot slides over the ground in one step. The viewport marks each slide in red.";
    widgets::fact(ui, "Foot slide", help, &format!("{:.1} cm", 100.0 * analysis.metrics.ground_slide_m));
    let stride = analysis.stride.velocity.length();
    if stride > 0.0 && !analysis.skids.is_empty() && !scenario.follows_stride && scenario.gaits.is_none() {
        widgets::caution(
            ui,
            format!(
                "This clip's feet go at {}. Choose Stride, or match the speeds.",
                quantity(stride, "m/s")
            ),
        );
    }
}

/// With none named, the list shows those that were found, and an edit names them.
fn blend(ui: &mut Ui, shared: &Shared, names: &mut Vec<String>) {
    let playing = shared.take().and_then(|take| take.shot.gaits.clone());
    let playing = playing.as_ref().map_or(&[][..], |gaits| &gaits.list);
    let shown = if names.is_empty() {
        playing.iter().map(|it| it.motion.name().to_owned()).collect()
    } else {
        names.clone()
    };
    let (loops, mut edited) =
        (shared.document().library.motions.iter().filter(|it| it.is_loop()), shown.clone());
    let help =
        "A loop that plays at the speed of its own feet. Between two such speeds, both clips are blended.";
    form::several(ui, ["Gait", "Add a gait", help], loops.map(|motion| motion.name()), &mut edited);
    if edited != shown {
        *names = edited;
    }
    let speeds: Vec<String> =
        playing.iter().map(|it| format!("{} at {}", it.motion.name(), quantity(it.speed(), "m/s"))).collect();
    match speeds.is_empty() {
        true => widgets::caution(
            ui,
            "No loop of this project steps forward. Set one to Loop in Clips, and add it here.",
        ),
        false => _ = widgets::note(ui, speeds.join(", ")),
    }
}
