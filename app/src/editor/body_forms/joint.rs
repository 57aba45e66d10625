//! The limit of the joint by which the leading body hangs.

use crate::editor::Action;
use crate::editor::Shared;
use crate::editor::widgets::{self, Scale, form};
use eframe::egui::Button;
use eframe::egui::Ui;
use tonus_core::authoring::Limit;
use tonus_core::authoring::file;
use tonus_lab::edit::bodies;
use tonus_lab::edit::bodies::limits::Protractor;
use tonus_lab::edit::bodies::limits::{self, JointKind, Stop};

const KINDS: [(JointKind, &str, &str); 3] = [
    (JointKind::Cone, "Cone", "It swings every way and twists, as a shoulder does."),
    (JointKind::Hinge, "Hinge", "It bends one way, as a knee does."),
    (JointKind::Free, "Free", "It has no limit."),
];

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    let Some(index) = shared.selection.leading_body(shared.project.binding()) else { return };
    let body = shared.project.tuning().ragdoll.bodies[index].clone();
    if body.parent.is_none() {
        widgets::note(ui, "The root body hangs from nothing, so it has no joint.");
        return;
    }
    let (limb, mut limit) = (shared.project.binding().bodies[index].center, body.limit);
    let (is_sweeping, mut sweeps) = (shared.display.sweeps, false);
    let binding = shared.project.binding().clone();
    let measured = shared.turns_in_clips(ui.ctx(), index);
    let turns = measured.unwrap_or_default();
    if let (_, Some(kind)) =
        widgets::segmented(ui, ui.available_width(), Some(JointKind::of(limit.as_ref())), &KINDS)
    {
        limit = kind.limit(limb, turns);
    }
    if let Some(limit) = &mut limit {
        stops(ui, Protractor::of(&file(&binding.tuning).ragdoll, index, limit), limit);
        let outside = turns.iter().filter(|&&turn| !limits::admits(limit, turn)).count();
        let told = match (measured, outside) {
            (None, _) => "Measuring the clips…".to_owned(),
            (Some([]), _) => "There are no clips to compare it with.".to_owned(),
            (_, 0) => "Every pose of the clips (orange dots) is inside the limit.".to_owned(),
            _ => format!(
                "{}% of the clips' poses are outside the limit (red dots). It gives way to them as they play.",
                (100 * outside).div_ceil(turns.len())
            ),
        };
        let help = "Opens or closes the limit until it just holds every clip.";
        ui.horizontal(|ui| {
            if widgets::button(ui, !turns.is_empty(), "Fit to clips", help) {
                limits::fit_to(limit, turns);
            }
            sweeps = Action::SweepLimit.explain(ui.add(Button::new("Sweep").selected(is_sweeping))).clicked();
        });
        widgets::note(ui, told);
    }
    shared.asked.extend(sweeps.then_some(Action::SweepLimit));
    if limit != body.limit {
        set(shared, "Set limit", index, limit);
    }
}

pub fn set(shared: &mut Shared, label: &str, body: usize, limit: Option<Limit>) {
    let bones = [shared.project.bone_of(body).to_owned()];
    shared.edit_bodies(label, &bones, |ragdoll, _| bodies::on(ragdoll, &bones[0]).map(|it| it.limit = limit));
}

fn stops(ui: &mut Ui, protractor: Protractor, limit: &mut Limit) {
    let [least, most] = protractor.stops();
    let rows = match JointKind::of(Some(limit)) {
        JointKind::Hinge => [
            (
                least,
                "Least bend",
                "How far it straightens: 0° is straight, and under that it bends backward.",
            ),
            (most, "Most bend", "How far it folds, from straight."),
            (Stop::Swing, "Play", "How far the hinge gives sideways."),
        ],
        _ => [
            (Stop::Swing, "Swing", "How far it swings each way from the middle of the cone."),
            (least, "Least twist", "How far it twists one way about its own length, from the rest pose."),
            (most, "Most twist", "How far it twists the other way."),
        ],
    };
    for (stop, label, help) in rows {
        let is_swing = stop == Stop::Swing;
        let shown = if is_swing { limit.swing } else { protractor.reading(stop.degrees(limit)) };
        let (mut degrees, least) = (shown, if is_swing { 0.0 } else { -180.0 });
        form::number(ui, label, help, Scale { allowed: least..=180.0, full: 180.0, unit: "°" }, &mut degrees);
        if degrees != shown {
            stop.set(limit, if is_swing { degrees } else { protractor.twist(degrees) });
        }
    }
}
