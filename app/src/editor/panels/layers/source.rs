//! Choosing a clip, one frame of a clip, or an embedded pose.

use crate::editor::Shared;
use crate::editor::widgets::{Scale, form};
use eframe::egui::Ui;
use tonus_core::authoring::Source;
use tonus_lab::edit::layers::embed;

/// `may_move` offers whole clips, and not only single poses.
pub fn edit(ui: &mut Ui, shared: &mut Shared, words: [&str; 2], may_move: bool, source: &mut Source) {
    let mut chosen = Some(source.clone());
    edit_or(ui, shared, words, may_move, None, &mut chosen);
    *source = chosen.unwrap_or(Source::Rest);
}

/// `absent` is what to call having no source, if that is allowed.
pub fn edit_or(
    ui: &mut Ui,
    shared: &mut Shared,
    [label, help]: [&str; 2],
    may_move: bool,
    absent: Option<&str>,
    source: &mut Option<Source>,
) {
    let library = shared.document().library.clone();
    let of_clip = |clip: &str| match &*source {
        Some(current) if current.clip() == Some(clip) => current.clone(),
        _ if may_move => Source::Clip(clip.to_owned()),
        _ => Source::Frame { clip: clip.to_owned(), time_s: 0.0 },
    };
    let clips = library.motions.iter().map(|motion| (Some(of_clip(motion.name())), motion.name()));
    let embedded = matches!(source, Some(Source::Pose(_))).then(|| (source.clone(), "embedded pose"));
    let first = absent.map_or((Some(Source::Rest), "rest pose"), |absent| (None, absent));
    let options: Vec<_> = [first].into_iter().chain(embedded).chain(clips).collect();
    form::pick(ui, label, help, options, source);

    let Some(source) = source else { return };
    let Some(clip) = source.clip().map(str::to_owned) else { return };
    ui.push_id(label, |ui| {
        let mut is_still = matches!(source, Source::Frame { .. });
        let help = "Holds one frame of the clip, in place of playing it.";
        if may_move && form::switch(ui, "One frame", help, &mut is_still) {
            *source = if is_still {
                Source::Frame { clip: clip.clone(), time_s: 0.0 }
            } else {
                Source::Clip(clip.clone())
            };
        }
        let Source::Frame { time_s, .. } = source else { return };
        let seconds = library.motion(Some(&clip)).map_or(0.0, |motion| motion.duration());
        if seconds > 0.0 {
            let scale = Scale { allowed: 0.0..=seconds, full: seconds, unit: "s" };
            form::number(
                ui,
                &format!("{label} at"),
                "The time in the clip at which the pose is taken.",
                scale,
                time_s,
            );
        }
        let help = "Copies the pose's rotations into the tuning, so that the game does not need the clip.";
        if ui.button(format!("Embed “{clip}”")).on_hover_text(help).clicked() {
            match embed(&library, source) {
                Ok(pose) => *source = pose,
                Err(error) => shared.refuse("The pose was not embedded", error),
            }
        }
    });
}
