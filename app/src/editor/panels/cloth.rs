//! The Cloth tab: capes and flags, their cut and their fabric.

use crate::editor::widgets::icons::Part::Outline;
use crate::editor::widgets::{self, Asked, Icon, Scale, form, named_list};
use crate::editor::{Shared, tools};
use eframe::egui::{Button, Ui};
use tonus_lab::edit::cloth::{self, Cut, DRAGS, GAPS, Kind, POINTS, Paint, Sheet, WEIGHTS};

const FLAG: Icon = &[Outline(&[(3.5, 14.0), (3.5, 2.5), (13.5, 5.5), (3.5, 9.0)])];
const KINDS: [(Kind, &str, &str); 2] = [
    (Kind::Cape, "Cape", "Hangs from the shoulders, or lies over a quadruped's back."),
    (Kind::Flag, "Flag", "Flies from any bone, or from a pole on it."),
];

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    let sheets = tonus_lab::model::cloth::sheets(shared.project.tuning()).unwrap_or_default();
    let row = |sheet: &Sheet| {
        let is_flag = Cut::of(sheet).is_some_and(|cut| cut.kind == Kind::Flag);
        (if is_flag { FLAG } else { widgets::icons::CAPE }, sheet.name.clone(), sheet.bone.clone())
    };
    let rows: Vec<_> = sheets.iter().map(row).collect();
    let words = ["Cloths", "cloth", "Adds a cape that fits the character. It can be made a flag afterwards."];
    let asked = named_list::entries(ui, words, &rows, &mut shared.chosen.cloth);
    match (asked, sheets.get(shared.chosen.cloth)) {
        (Some(Asked::New), _) => {
            shared.edit_cloth("Add cloth", |tuning, skeleton| {
                cloth::put(tuning, cloth::new_sheet(tuning, skeleton, Kind::Cape)?)
            });
            shared.chosen.cloth = sheets.len();
        }
        (Some(_), Some(sheet)) => {
            shared.edit_cloth("Delete cloth", |tuning, _| cloth::remove(tuning, &sheet.name))
        }
        (None, Some(sheet)) => settings(ui, shared, sheet),
        _ => _ = widgets::note(ui, "A cape that the rig has already is made cloth on the Gear tab."),
    }
}

fn settings(ui: &mut Ui, shared: &mut Shared, before: &Sheet) {
    let (mut sheet, mut cut, place) = (before.clone(), Cut::of(before), shared.chosen.cloth);
    form::text(ui, "Name", "What the game's programmer finds it by.", &mut sheet.name);
    if let Some(cut) = &mut cut {
        shape(ui, shared, &mut sheet, cut);
    }
    if let Some(mesh) = &sheet.mesh {
        widgets::fact(ui, "Mesh", "The rig's own mesh, which moves with it.", mesh);
    }
    fabric(ui, shared.project.tuning().ragdoll.height, &mut sheet);
    painting(ui, shared, &mut sheet);
    if sheet == *before && cut == Cut::of(before) {
        return;
    }
    shared.edit_cloth("Change cloth", |tuning, skeleton| {
        let is_moved = (&sheet.bone, sheet.columns, sheet.gap) != (&before.bone, before.columns, before.gap);
        match cut.zip(Cut::of(before)) {
            Some((cut, old)) if cut.kind != old.kind => {
                let fresh = cloth::new_sheet(tuning, skeleton, cut.kind)?;
                let has_own_name = !sheet.name.starts_with(old.kind.name());
                sheet = if has_own_name { Sheet { name: sheet.name, ..fresh } } else { fresh };
            }
            Some((cut, old)) if cut != old || is_moved => cut.apply(&mut sheet, &tuning.ragdoll, skeleton)?,
            _ => {}
        }
        cloth::replace(tuning, place, sheet)
    });
}

fn shape(ui: &mut Ui, shared: &Shared, sheet: &mut Sheet, cut: &mut Cut) {
    let ragdoll = &shared.project.tuning().ragdoll;
    let (sizes, height) = (Cut::sizes(ragdoll), ragdoll.height);
    let size = |least: f32| Scale { allowed: least..=*sizes.end(), full: height, unit: "m" };
    form::choice(ui, "Kind", "Changing it starts the cloth afresh.", &KINDS, &mut cut.kind);
    let bones = shared.project.binding().skeleton.names().iter().map(|bone| (bone.clone(), bone.clone()));
    form::pick(ui, "Bone", "The bone that carries it.", bones, &mut sheet.bone);
    form::number(ui, "Width", "Along the edge where it is fastened.", size(*sizes.start()), &mut cut.width);
    form::number(ui, "Length", "From that edge to the hem.", size(*sizes.start()), &mut cut.length);
    let flare = Scale { allowed: Cut::FLARES, full: 6.0, unit: "×" };
    form::number(
        ui,
        "Flare",
        "How much wider the hem is: more gives deeper folds, and under 1 a point.",
        flare,
        &mut cut.flare,
    );
    if cut.kind == Kind::Flag {
        form::number(
            ui,
            "Pole",
            "The pole's length; 0 fastens the flag to the bone itself.",
            size(0.0),
            &mut cut.pole,
        );
    }
    let points = Scale { allowed: *POINTS.start() as f32..=*POINTS.end() as f32, full: 32.0, unit: "" };
    let help = "Points across it. More give finer folds, and twice as many cost four times as much.";
    sheet.columns = form::whole(ui, "Resolution", help, points, sheet.columns as f32) as usize;
    widgets::section(ui, "Place", false, |ui| {
        for (label, metres) in ["Left", "Up", "Forward"].into_iter().zip(&mut cut.offset) {
            let scale = Scale { full: height / 4.0, ..size(-sizes.end()) };
            form::number(ui, label, "Moves it from where it was fitted.", scale, metres);
        }
        for (label, degrees) in ["Yaw", "Pitch", "Roll"].into_iter().zip(&mut cut.turn) {
            if cut.kind == Kind::Flag {
                let scale = Scale { allowed: -180.0..=180.0, full: 180.0, unit: "°" };
                form::number(ui, label, "Turns the flag about the foot of its pole.", scale, degrees);
            }
        }
    });
}

fn fabric(ui: &mut Ui, height: f32, sheet: &mut Sheet) {
    ui.separator();
    widgets::heading(ui, "Fabric", |_| {});
    form::share(
        ui,
        "Stiffness",
        "How it folds: 0 like silk, 0.5 like leather, 1 like card.",
        &mut sheet.stiffness,
    );
    let weight = Scale { allowed: WEIGHTS, full: 2.0, unit: "kg/m²" };
    let help = "Light cloth floats and heavy cloth swings: silk is 0.05, wool 0.5 and leather 1.5.";
    form::number(ui, "Weight", help, weight, &mut sheet.weight);
    let drag = Scale { allowed: DRAGS, full: 3.0, unit: "×" };
    form::number(
        ui,
        "Drag",
        "How much air it catches, from the wind and from running.",
        drag,
        &mut sheet.drag,
    );
    form::share(ui, "Flutter", "How much it ripples when air passes it.", &mut sheet.flutter);
    let gap = Scale { allowed: GAPS, full: height / 20.0, unit: "m" };
    form::number(
        ui,
        "Gap",
        "How far it stays from the bodies. Raise it if skin shows through.",
        gap,
        &mut sheet.gap,
    );
    if sheet.mesh.is_none() {
        widgets::field(ui, "Colour", "How it is drawn here. A game gets it too.", |ui| {
            ui.color_edit_button_srgb(&mut sheet.color)
        });
    }
}

fn painting(ui: &mut Ui, shared: &mut Shared, sheet: &mut Sheet) {
    ui.separator();
    widgets::heading(ui, "Painting", |_| {});
    let is_painting = shared.tool == tools::paint::TOOL;
    for paint in Paint::ALL {
        widgets::field(ui, paint.label(), paint.help(), |ui| {
            let is_on = is_painting && shared.chosen.cloth_paint == paint;
            let brush = ui.add(Button::new("Paint").selected(is_on));
            if brush.clicked() {
                shared.chosen.cloth_paint = paint;
                shared.choose_tool(tools::paint::TOOL);
            }
            let clear = ui.add_enabled(!paint.map(sheet).is_empty(), Button::new("Clear"));
            widgets::name(&clear, &format!("Clear {}", paint.label().to_lowercase()));
            if clear.clicked() {
                *paint.map(sheet) = Default::default();
            }
            brush
        });
    }
}
