//! The range of each joint in the clips, measured on another thread and kept until the clips or the bodies change.

use super::Shared;
use crate::editor::job::Job;
use eframe::egui::Context;
use glam::Quat;
use std::sync::Arc;
use tonus_lab::Library;
use tonus_lab::edit::bodies::limits::turns_in_clips;

#[derive(Default)]
pub struct ClipRanges {
    /// What they are of: the clips, and each body's bone and parent.
    library: Option<Arc<Library>>,
    joints: Vec<(usize, Option<usize>)>,
    job: Option<Job<Vec<Vec<Quat>>>>,
    turns: Vec<Vec<Quat>>,
}

impl Shared {
    /// A body's rotations in its parent's frame over all the clips, once they have been measured.
    pub(crate) fn turns_in_clips(&mut self, context: &Context, body: usize) -> Option<&[Quat]> {
        let (library, binding) = (self.project.document().library.clone(), self.project.binding().clone());
        let joints: Vec<_> = binding.bodies.iter().map(|body| (body.bone, body.parent)).collect();
        let ranges = &mut self.clip_ranges;
        if ranges.joints != joints
            || ranges.library.as_ref().is_none_or(|known| !Arc::ptr_eq(known, &library))
        {
            *ranges = ClipRanges { library: Some(library.clone()), joints, ..ClipRanges::default() };
            ranges.job = Some(Job::spawn(context, move || turns_in_clips(&library, &binding)));
        }
        if let Some(measured) = ranges.job.as_ref().and_then(Job::poll) {
            (ranges.job, ranges.turns) = (None, measured.unwrap_or_default());
        }
        ranges.turns.get(body).map(Vec::as_slice)
    }
}
