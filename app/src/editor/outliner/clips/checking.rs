//! Finds each clip's problems in the background, while the library is on show and nothing else is being simulated.

use crate::editor::Shared;
use crate::editor::job::Task;
use eframe::egui::Context;
use std::sync::mpsc::{Receiver, channel};
use tonus_core::authoring::TuningFile;
use tonus_lab::analyse::check::{Finding, check_clips};
use tonus_lab::{Document, Project};

#[derive(Default)]
pub struct Checking {
    /// What the problems that are known or under way are of, and the last revision that was seen to be like it.
    of: Option<(u64, Document)>,
    task: Task<()>,
    found: Option<Receiver<(String, Vec<Finding>)>>,
}

/// What bears on a clip's take on the floor, besides the library. Ticks and groups do not.
fn what_plays(project: &Project) -> (&TuningFile, impl PartialEq) {
    (&project.tuning, (&project.dismissed, project.scenarios.iter().find(|it| it.name == "floor")))
}

impl Checking {
    pub fn is_done(&self, shared: &Shared) -> bool {
        self.task.progress().is_none()
            && self.of.as_ref().is_some_and(|it| it.0 == shared.project.history().revision())
    }

    /// The share that is done, while it runs.
    pub fn share(&self) -> Option<f32> {
        self.task.progress().map(|it| it.share())
    }

    /// The old problems stay until the new ones arrive, so that an edit does not blink.
    pub fn work(&mut self, context: &Context, shared: &mut Shared) {
        self.task.poll(context);
        shared.clip_problems.extend(self.found.iter().flat_map(Receiver::try_iter));
        let (revision, document) = (shared.project.history().revision(), shared.document());
        if let Some((seen, checked)) = &mut self.of
            && (*seen == revision
                || std::sync::Arc::ptr_eq(&checked.library, &document.library)
                    && what_plays(&checked.project) == what_plays(&document.project))
        {
            *seen = revision;
            return;
        }
        *self = Self::default();
        if !shared.simulator.is_settled() || context.input(|input| input.pointer.any_down()) {
            return;
        }
        let ((sender, found), document) = (channel(), document.clone());
        (self.of, self.found) = (Some((revision, document.clone())), Some(found));
        let mut names: Vec<String> = shared.clip_names().map(str::to_owned).collect();
        let chosen = shared.motion().and_then(|motion| names.iter().position(|name| name == motion.name()));
        names.rotate_left(chosen.unwrap_or(0));
        self.task.start(context, move |progress| {
            // It fails only by being cancelled.
            _ = check_clips(
                &document,
                names.iter().map(String::as_str).collect(),
                progress,
                |clip, findings| _ = sender.send((clip.to_owned(), findings)),
            );
        });
    }
}
