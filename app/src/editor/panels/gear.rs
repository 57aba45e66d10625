//! The Gear tab: the rig's meshes, what each is, and the sets of equipment.

mod item;
mod sets;

use crate::editor::shared::Change;
use crate::editor::widgets::icons::Part::{Disc, Line, Outline};
use crate::editor::widgets::{self, Icon, ListRow, form, icons};
use crate::editor::{Action, Shared, Tab};
use eframe::egui::{ScrollArea, Ui};
use tonus_lab::edit::equipment::{self, Listed, MeshKind};
use tonus_lab::edit::reimport::refit;

/// The most meshes that are in view at once.
const ROWS: f32 = 9.5;
const SHOWN: Icon = &[
    Outline(&[
        (2.0, 8.0),
        (5.0, 5.0),
        (8.0, 4.2),
        (11.0, 5.0),
        (14.0, 8.0),
        (11.0, 11.0),
        (8.0, 11.8),
        (5.0, 11.0),
    ]),
    Disc(8.0, 8.0, 2.0),
];
const HIDDEN: Icon = &[Line(&[(2.0, 7.5), (5.0, 10.0), (8.0, 10.8), (11.0, 10.0), (14.0, 7.5)])];
const KINDS: [(MeshKind, &str, &str); 3] = [
    (MeshKind::Body, "Body", "Part of the character: it stays out of walls, and has no weight of its own."),
    (MeshKind::Equipment, "Equipment", "Rigid, with a shape and a mass. It can be put away and dropped."),
    (MeshKind::Cloth, "Cloth", "It hangs from its top, and swings and folds."),
];

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    widgets::heading(ui, "Meshes", |ui| {
        let add = Action::AddEquipment;
        add.ask_if_clicked(&add.explain(ui.button("From a file…")), shared);
    });
    shared.offer_to_locate(ui);
    let listed = equipment::list(shared.document());
    if listed.is_empty() {
        widgets::note(ui, "The rig has no meshes. It can still carry a weapon from another file.");
        return;
    }
    let filter = widgets::Filter::over(ui, "meshes", listed.len());
    widgets::short_well(ui, (listed.len() as f32).min(ROWS), |ui| {
        let listed: Vec<&Listed> = listed.iter().filter(|it| filter.admits(&[&it.name])).collect();
        let id = ui.make_persistent_id("revealed");
        let is_new = ui.data(|data| data.get_temp::<String>(id)).as_ref() != Some(&shared.chosen.mesh);
        let reveal = listed.iter().position(|it| is_new && it.name == shared.chosen.mesh);
        let list = widgets::revealing(ScrollArea::vertical().id_salt("meshes"), ui, reveal);
        list.show(ui, |ui| listed.iter().for_each(|mesh| row(ui, shared, mesh)));
        ui.data_mut(|data| data.insert_temp(id, shared.chosen.mesh.clone()));
    });
    match listed.iter().find(|it| it.name == shared.chosen.mesh) {
        Some(mesh) => _ = ui.push_id(&mesh.name, |ui| settings(ui, shared, mesh)),
        None => _ = widgets::note(ui, "An eye hides or shows a mesh. Click a name for its settings."),
    }
    if !shared.project.tuning().equipment.is_empty() {
        sets::show(ui, shared);
    }
}

fn row(ui: &mut Ui, shared: &mut Shared, mesh: &Listed) {
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().interact_size.y) = (0.0, ListRow::HEIGHT);
        ui.horizontal(|ui| {
            let (eye, verb) = if mesh.shown { (SHOWN, "Hide") } else { (HIDDEN, "Show") };
            let label = format!("{verb} {}", mesh.name);
            let help = "What is hidden is not drawn, and does not collide.";
            if widgets::icon_button(ui, eye, &label, false, ListRow::HEIGHT).on_hover_text(help).clicked() {
                shared.edit_document(&label, |document| equipment::show(document, &mesh.name, !mesh.shown));
            }
            let (icon, detail) = match mesh.kind {
                MeshKind::Body => (icons::BODY, if mesh.fitted { "" } else { "not fitted" }),
                MeshKind::Equipment => (icons::SWORD, mesh.bone.as_deref().unwrap_or_default()),
                MeshKind::Cloth => (icons::CAPE, "cloth"),
            };
            let row = ListRow::new(icon, &mesh.name, detail, shared.chosen.mesh == mesh.name);
            if (ListRow { minor: !mesh.shown, ..row }).show(ui).clicked() {
                shared.chosen.mesh.clone_from(&mesh.name);
            }
        })
    });
}

fn settings(ui: &mut Ui, shared: &mut Shared, mesh: &Listed) {
    let Listed { name, mut kind, mut fitted, .. } = mesh.clone();
    if mesh.file.is_none() {
        form::switch(
            ui,
            "Isolate",
            "Shows only this mesh while this tab is open. It changes nothing.",
            &mut shared.chosen.isolates,
        );
        if form::choice(ui, "It is", "What this mesh is to the physics.", &KINDS, &mut kind) {
            shared.edit_document("Change mesh", |document| equipment::make(document, &name, kind));
        }
    }
    match mesh.kind {
        MeshKind::Equipment => item::show(ui, shared, mesh),
        MeshKind::Cloth
            if widgets::button(ui, true, "Paint it…", "Opens its cloth, to paint it from fixed to free.") =>
        {
            let sheets = tonus_lab::model::cloth::sheets(shared.project.tuning()).unwrap_or_default();
            shared.chosen.cloth = sheets.iter().position(|it| it.mesh.as_ref() == Some(&name)).unwrap_or(0);
            shared.tab = Tab::CLOTH;
        }
        _ => {}
    }
    let help = "Whether the bodies' shapes are fitted around it. Turn it off for a cape, a wig or a halo.";
    if mesh.file.is_none() && form::switch(ui, "Fit around it", help, &mut fitted) {
        shared.changes.push_back(Change::refit("Change the fit", move |document| {
            equipment::set_mesh(document, &name, |it| it.unfitted = !fitted);
            refit(document)
        }));
    }
}
