//! What a check holds the scenario to, and the copies of the character that stand beside it with other settings.

use super::scenario::fields;
use super::solver;
use crate::editor::Shared;
use crate::editor::shared::Change;
use crate::editor::widgets::{self, Report, Scale, form};
use eframe::egui::Ui;
use tonus_lab::analyse::check::{self, Case};
use tonus_lab::model::names::free_name;
use tonus_lab::model::scenario::{Bound, Comparison, METRICS, Scenario};

/// For each of the [`METRICS`]: its name, its unit, how many of those make one of its own, and a usual bound.
const FIGURES: [(&str, &str, f32, f32); METRICS.len()] = [
    ("Off the keys", "°", 1.0, 10.0),
    ("Worst body off the keys", "°", 1.0, 25.0),
    ("Mean distance off", "cm", 100.0, 5.0),
    ("Furthest off", "cm", 100.0, 30.0),
    ("Sinks in", "cm", 100.0, 1.0),
    ("Joint gap", "cm", 100.0, 1.0),
    ("Limbs stretch", "%", 100.0, 2.0),
    ("Feet off the keys", "cm", 100.0, 3.0),
    ("Foot slide", "cm", 100.0, 5.0),
    ("End speed", "cm/s", 100.0, 5.0),
    ("Hit bends it", "°", 1.0, 30.0),
    ("Recovers in", "s", 1.0, 1.0),
    ("Overshoot", "%", 100.0, 30.0),
];

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    let Some(before) = shared.scenario() else { return };
    let mut scenario = before.clone();
    widgets::heading(ui, "Approved take", |_| {});
    approval(ui, shared, &mut scenario);
    widgets::section(ui, "Bounds", true, |ui| bounds(ui, &mut scenario));
    widgets::section(ui, "Beside it", true, |ui| comparisons(ui, shared, &mut scenario));
    if scenario != before {
        shared.edit_scenario("Edit checks", |it| *it = scenario);
    }
}

fn approval(ui: &mut Ui, shared: &mut Shared, scenario: &mut Scenario) {
    widgets::note(ui, "Once a take is approved, a check fails if a new rig, clip or tuning changes it.");
    ui.horizontal(|ui| {
        if widgets::button(ui, true, "Approve this take", "Keeps the take on show in its scenario.") {
            let case = Case::new(
                shared.document(),
                Some(&scenario.name),
                shared.motion().map(|motion| motion.name()),
                shared.played_profile().as_deref(),
            );
            shared.changes.push_back(Change::new("Approve the take", move |document| {
                Ok(Report::new(
                    format!("Approved, in the scenario \"{}\"", check::approve(document, &case)?),
                    Vec::new(),
                ))
            }));
        }
        scenario
            .approved
            .take_if(|_| widgets::button(ui, true, "Withdraw", "Forgets this scenario's approved take."));
    });
    if let Some(approved) = &mut scenario.approved {
        let help = "How far a body may be from where it was in the approved take.";
        form::number(
            ui,
            "Within",
            help,
            Scale { allowed: 0.001..=100.0, full: 0.2, unit: "m" },
            &mut approved.tolerance_m,
        );
        form::number(
            ui,
            "And within",
            help,
            Scale { allowed: 0.1..=180.0, full: 30.0, unit: "°" },
            &mut approved.tolerance_deg,
        );
    }
}

fn bounds(ui: &mut Ui, scenario: &mut Scenario) {
    for (metric, (name, unit, factor, usual)) in METRICS.into_iter().zip(FIGURES) {
        let Some(Bound { at_least, at_most }) = scenario.expect.get_mut(metric) else { continue };
        let form = |ui: &mut Ui| {
            let is_kept = widgets::removable_heading(ui, name);
            let (least, most) = (at_least.unwrap_or(0.0), at_most.unwrap_or(f32::MAX / factor));
            for (label, end, allowed) in
                [("At least", &mut *at_least, [0.0, most]), ("At most", &mut *at_most, [least, 1e4])]
            {
                ui.horizontal(|ui| {
                    let start = (usual / factor).max(allowed[0]).min(allowed[1]);
                    let Some(end) =
                        form::optional(ui, label, "Whether a check holds the take to this.", end, || start)
                    else {
                        return;
                    };
                    let scale =
                        Scale { allowed: allowed[0] * factor..=allowed[1] * factor, full: 4.0 * usual, unit };
                    let (bar, value) = scale.bar(*end * factor).show(ui, ui.available_width());
                    widgets::name(&bar, &format!("{name}, {}", label.to_lowercase()));
                    *end = value.map_or(*end, |value| (value / factor).max(allowed[0]).min(allowed[1]));
                });
            }
            is_kept && at_least.or(*at_most).is_some()
        };
        if !ui.push_id(metric, form).inner {
            scenario.expect.remove(metric);
        }
    }
    let (unbounded, mut added) =
        (METRICS.into_iter().zip(FIGURES).filter(|it| !scenario.expect.contains_key(it.0)), None);
    let options = unbounded.map(|(metric, (name, _, factor, usual))| (Some((metric, usual / factor)), name));
    form::pick(
        ui,
        "Add a bound",
        "A figure of the take that a check keeps within limits.",
        [(None, "choose…")].into_iter().chain(options),
        &mut added,
    );
    scenario.expect.extend(
        added.map(|(metric, most)| (metric.to_owned(), Bound { at_least: None, at_most: Some(most) })),
    );
}

fn comparisons(ui: &mut Ui, shared: &Shared, scenario: &mut Scenario) {
    let (tuning, mut number) = (shared.project.tuning(), 0);
    scenario.comparisons.retain_mut(|other| {
        number += 1;
        let form = |ui: &mut Ui| {
            let is_kept = widgets::removable_heading(ui, &other.label);
            form::text(ui, "Label", "What the viewport calls it.", &mut other.label);
            fields::vector(
                ui,
                "Stands at",
                "Where it stands, from the character.",
                fields::place(tuning.ragdoll.size()),
                &mut other.offset,
            );
            let mut typed = String::new();
            other.set.retain(|change| widgets::removable_heading(ui, change));
            form::text(
                ui,
                "Change",
                "A value that it has in place of the character's, such as arms.muscle=2.",
                &mut typed,
            );
            other.set.extend(Some(typed).filter(|it| !it.is_empty()));
            widgets::section(ui, "Its solver", false, |ui| solver::edit_solver(ui, &mut other.solver));
            is_kept
        };
        ui.push_id(number, form).inner
    });
    if widgets::button(
        ui,
        scenario.carrier.is_none(),
        "Add a comparison",
        "Stands the character once more beside itself, with other settings.",
    ) {
        let label = free_name("other", |name| scenario.comparisons.iter().any(|it| it.label == name));
        let offset = [(number + 1) as f32 * tuning.ragdoll.height, 0.0, 0.0];
        scenario.comparisons.push(Comparison { label, solver: tuning.solver, set: Vec::new(), offset });
    }
    if let Some(twin) = &mut scenario.damage_twin {
        let help = "Where the twin that takes its hits as a layer stands, from the character.";
        fields::vector(ui, "Twin at", help, fields::place(tuning.ragdoll.size()), &mut twin.offset);
    }
}
