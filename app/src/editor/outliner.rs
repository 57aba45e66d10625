//! What the project holds: clips, profiles and bones.

mod bones;
mod clips;
mod profiles;

use super::preference_file::PreferenceFile;
use super::{Shared, theme};
use eframe::egui::{Frame, Margin, Panel, Ui};

#[derive(Default)]
pub struct Outliner {
    clips: clips::ClipList,
    bones: bones::BoneTree,
}

impl Outliner {
    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        PreferenceFile::keep_panels(ui, &mut shared.preferences, &["clips", "profiles"]);
        let height = ui.available_height();
        let part = |name: &'static str, share: f32| {
            let frame = Frame::new().inner_margin(Margin { bottom: 6, ..Margin::ZERO });
            let sizes = 3.0 * theme::ROW..=0.45 * height;
            Panel::top(name)
                .frame(frame)
                .resizable(true)
                .show_separator_line(false)
                .default_size(share * height)
                .size_range(sizes)
        };
        part("clips", 0.25).show(ui, |ui| self.clips.show(ui, shared));
        part("profiles", 0.2).show(ui, |ui| profiles::show(ui, shared));
        self.bones.show(ui, shared);
    }
}
