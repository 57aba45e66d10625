//! The lists on the left. Each workspace has those that its work needs.

mod bones;
mod clips;
mod profiles;
mod scenarios;

use super::preference_file::PreferenceFile;
use super::{Shared, Workspace, theme};
use eframe::egui::{Frame, Margin, Panel, Ui};

#[derive(Default)]
pub struct Outliner {
    pub clips: clips::ClipList,
    bones: bones::BoneTree,
}

impl Outliner {
    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let (name, width) =
            if shared.tab.workspace == Workspace::Clips { ("library", 290.0) } else { ("outliner", 224.0) };
        Panel::left(name)
            .frame(theme::panel(8, 6))
            .default_size(width)
            .size_range(190.0..=480.0)
            .show(ui, |ui| self.lists(ui, shared));
    }

    fn lists(&mut self, ui: &mut Ui, shared: &mut Shared) {
        PreferenceFile::keep_panels(ui, &mut shared.preferences, &["clips", "profiles", "scenarios"]);
        let (height, workspace) = (ui.available_height(), shared.tab.workspace);
        let part = |name: &'static str, share: f32| {
            let frame = Frame::new().inner_margin(Margin { bottom: 6, ..Margin::ZERO });
            let panel = Panel::top(name).frame(frame).resizable(true).show_separator_line(false);
            panel.default_size(share * height).size_range(3.0 * theme::ROW..=0.45 * height)
        };
        if workspace == Workspace::Clips {
            return self.clips.show(ui, shared);
        }
        if workspace == Workspace::Test {
            part("scenarios", 0.42).show(ui, |ui| scenarios::show(ui, shared));
        }
        part("clips", 0.3).show(ui, |ui| self.clips.show(ui, shared));
        match workspace {
            Workspace::Test => return profiles::show(ui, shared),
            Workspace::Feel => _ = part("profiles", 0.2).show(ui, |ui| profiles::show(ui, shared)),
            _ => {}
        }
        self.bones.show(ui, shared);
    }
}
