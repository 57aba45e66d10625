//! How hard the physics works, the world that it is previewed in, and what a step costs.

use crate::editor::Shared;
use crate::editor::widgets::{self, Scale, form, quantity};
use eframe::egui::{Button, Ui};
use tonus_core::authoring::{SelfCollision, Solver, World};

const STEP_RATE: Scale = Scale { allowed: 30.0..=240.0, full: 240.0, unit: "Hz" };
const GRAVITY: Scale = Scale { allowed: 0.0..=1000.0, full: 30.0, unit: "m/s²" };
const SUBSTEPS: Scale = Scale { allowed: 1.0..=64.0, full: 32.0, unit: "" };
const ITERATIONS: Scale = Scale { allowed: 1.0..=32.0, full: 16.0, unit: "" };
const MASS_RATIO: Scale = Scale { allowed: 1.0..=1000.0, full: 30.0, unit: "×" };
const SELF_COLLISIONS: [(SelfCollision, &str, &str); 3] = [
    (SelfCollision::Off, "Off", "Limbs pass through each other."),
    (SelfCollision::UnlessKeyed, "Unless keyed", "Limbs collide, except where your keyframes overlap them."),
    (SelfCollision::Always, "On", "Limbs collide, even against your keyframes."),
];

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    widgets::section(ui, "Solver", true, |ui| {
        let before = (shared.project.tuning().world, shared.project.tuning().solver);
        let (mut world, mut solver) = before;
        let cost = shared.take().map_or(String::new(), |take| {
            let share = take.step_us * take.shot.step_hz() / 1e6;
            format!("{:.0} µs a step, {} of a core", take.step_us, quantity(100.0 * share as f32, "%"))
        });
        widgets::fact(ui, "Cost", "What this character costs in the take on show, on this computer.", &cost);
        edit_world(ui, &mut world);
        edit_solver(ui, &mut solver);
        let usual = (World::default(), Solver::default());
        if ui.add_enabled(before != usual, Button::new("Back to the defaults")).clicked() {
            (world, solver) = usual;
        }
        if (world, solver) != before {
            shared.edit("Edit solver", |project| {
                (project.tuning.world, project.tuning.solver) = (world, solver)
            });
        }
    });
}

fn edit_world(ui: &mut Ui, world: &mut World) {
    let help = "Physics steps a second: set it to your game's, so that the preview is what players see.";
    world.step_hz = form::whole(ui, "Step rate", help, STEP_RATE, world.step_hz);
    let pull = glam::Vec3::from(world.gravity);
    let mut strength = pull.length();
    let help = "How hard things fall: 9.81 is the Earth's, and many games use more.";
    form::number(ui, "Gravity", help, GRAVITY, &mut strength);
    if strength != pull.length() {
        world.gravity = (pull.normalize_or(glam::Vec3::NEG_Y) * strength).to_array();
    }
}

pub(super) fn edit_solver(ui: &mut Ui, solver: &mut Solver) {
    let help = "More makes very fast muscles crisper. Under Always full it also makes joints stretch less, and costs more.";
    solver.substeps = form::whole(ui, "Substeps", help, SUBSTEPS, solver.substeps as f32) as u32;
    let help = "Whether the character's limbs bump into each other.";
    form::choice(ui, "Self-collision", help, &SELF_COLLISIONS, &mut solver.self_collision);
    let mut evens = solver.max_mass_ratio > 0.0;
    let help = "Makes a light body heavier where it carries a heavy one, which calms their joint.";
    if form::switch(ui, "Even masses", help, &mut evens) {
        solver.max_mass_ratio = if evens { Solver::default().max_mass_ratio } else { 0.0 };
    }
    if evens {
        let help = "The most that a body may outweigh its parent: lower is calmer, higher is truer.";
        form::number(ui, "Mass ratio", help, MASS_RATIO, &mut solver.max_mass_ratio);
    }
    let help = "Has the rapier engine solve the character, as dynamic bodies, for a game that needs them. It costs several times as much, and its joints can stretch.";
    form::switch(ui, "Always full", help, &mut solver.always_full);
    if solver.always_full {
        edit_calming(ui, solver);
    }
}

fn edit_calming(ui: &mut Ui, solver: &mut Solver) {
    for (label, help, scale, value) in [
        (
            "When limp",
            "Slices of each step while the character is limp, and contacts carry its weight.",
            SUBSTEPS,
            &mut solver.limp_substeps,
        ),
        (
            "Iterations",
            "Passes over the joints in each slice: raise it when more substeps no longer help.",
            ITERATIONS,
            &mut solver.iterations,
        ),
    ] {
        *value = form::whole(ui, label, help, scale, *value as f32) as u32;
    }
    for (label, help, value) in [
        (
            "Rope",
            "Ties each tip to the root with an unseen rope, so that a long chain cannot stretch.",
            &mut solver.rope,
        ),
        (
            "Projection",
            "Puts a body that has come off its joint straight back: cheap, but it can lose swing.",
            &mut solver.projection,
        ),
        (
            "Exact joints",
            "Reduced coordinates: joints never part, whatever hangs on them, at a higher cost.",
            &mut solver.reduced_coordinates,
        ),
    ] {
        form::switch(ui, label, help, value);
    }
}
