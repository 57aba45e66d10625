//! Make chain, for the one selected bone.

use crate::editor::Shared;
use crate::editor::shared::Change;
use crate::editor::widgets::{self, Report};
use eframe::egui::Ui;
use tonus_lab::edit::chain::{Preset, make_chain};
use tonus_lab::model::anatomy::Role;

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    let Some(name) = shared.selection.only().map(str::to_owned) else { return };
    let Some(bone) = shared.project.binding().skeleton.find(&name) else { return };
    let is_main_body = shared.project.role(bone).is_some_and(Role::is_unique)
        && shared.project.tuning().ragdoll.find(&name).is_some();
    let is_root = shared.project.tuning().ragdoll.find(&name) == Some(0);
    if is_main_body && !is_root {
        return;
    }
    ui.separator();
    let help = "Makes this bone and those below it swing on their own, without disturbing the character.";
    widgets::field(ui, "Make chain", help, |ui| {
        // A skirt's strands are found from the hips that they hang from.
        let presets = Preset::ALL.into_iter().filter(|&preset| !is_root || preset == Preset::Skirt);
        let presets = Vec::from_iter(presets.map(|preset| (preset, preset.name(), preset.help())));
        let (response, preset) = widgets::segmented(ui, ui.available_width(), None, &presets);
        if let Some(preset) = preset {
            shared.changes.push_back(Change::new("Make chain", move |document| {
                let chain = make_chain(document, &name, preset)?;
                let bodies = widgets::count(chain.bones.len(), "body", "bodies");
                let title = format!("Made a chain of {bodies}, in the profile “{}”", chain.profile);
                let kept = widgets::count(chain.kept, "edited value", "edited values");
                let lines = Vec::from_iter((chain.kept > 0).then(|| format!("It keeps {kept}.")));
                Ok(Report { title, lines, ..Report::default() })
            }));
        }
        response
    });
}
