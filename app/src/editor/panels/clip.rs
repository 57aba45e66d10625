//! The settings of the clip that is playing.

use crate::editor::Shared;
use crate::editor::files::encoding;
use crate::editor::widgets::{self, ValueBar, form};
use eframe::egui::Ui;
use tonus_lab::model::clips::RootMotion;

const ROOT_MOTIONS: [(RootMotion, &str, &str); 3] = [
    (RootMotion::Kept, "Keep", "The travel stays in the pose."),
    (RootMotion::Extracted, "Extract", "The hips' travel moves the whole character, as it would in a game."),
    (RootMotion::Removed, "Remove", "The clip plays on the spot."),
];

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    let Some(motion) = shared.motion().cloned() else { return };
    widgets::section(ui, "Clip", true, |ui| {
        let (trim, whole) = (motion.trim(), motion.origin().duration);
        widgets::field(ui, "Trim", "The part of the clip that plays: its start and its end.", |ui| {
            let width = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0;
            let bar = |value, allowed| ValueBar { full: whole, ..ValueBar::new(value, allowed, "s") };
            let (response, start) = bar(*trim.start(), 0.0..=*trim.end()).show_settled(ui, width);
            let (end_response, end) = bar(*trim.end(), *trim.start()..=whole).show_settled(ui, width);
            widgets::name(&end_response.on_hover_text("Where the clip ends."), "Trim end");
            if start.is_some() || end.is_some() {
                shared.edit_clip(&motion, "Trim clip", move |settings| {
                    (settings.start, settings.end) =
                        (start.or(settings.start), end.or(settings.end).filter(|&end| end < whole));
                });
            }
            response
        });
        let (help, mut loops) = ("Whether the clip repeats or holds its last pose.", motion.is_loop());
        let options = [(true, "Loop", "The clip repeats."), (false, "Hold", "The clip holds its last pose.")];
        if form::choice(ui, "At its end", help, &options, &mut loops) {
            shared.edit_clip(&motion, "Set looping", move |settings| settings.looped = Some(loops));
        }
        let (help, mut choice) = ("What becomes of the hips' travel along the floor.", motion.root_motion());
        if form::choice(ui, "Root motion", help, &ROOT_MOTIONS, &mut choice) {
            shared.edit_clip(&motion, "Set root motion", move |settings| settings.root_motion = choice);
        }
        let (help, mut turns) = (
            "Whether the character's turning counts as travel. If not, it stays in the pose.",
            !motion.turns_in_pose(),
        );
        if (choice != RootMotion::Kept || loops) && form::switch(ui, "With turning", help, &mut turns) {
            shared.edit_clip(&motion, "Set turning", move |settings| settings.turns_in_pose = !turns);
        }
        if shared.document().project.clip_files.contains(&motion.origin().file) {
            encoding::field(ui, shared, &motion.origin().file);
        }
    });
}
