//! What the timeline shows of a whole take.

use tonus_lab::take::{Frame, Metrics, Take};

#[derive(Debug, Clone)]
pub struct Analysis {
    pub metrics: Metrics,
    pub fps: f32,
    bodies: usize,
    /// Degrees from the ghost: every body on the first frame, then on the second, and so on.
    deviations: Vec<f32>,
}

impl Analysis {
    /// `None` once `is_abandoned` says so.
    pub fn of(take: &Take, mut is_abandoned: impl FnMut() -> bool) -> Option<Self> {
        let (mut frame, mut deviations) = (Frame::default(), Vec::new());
        for time in take.frame_times() {
            if is_abandoned() {
                return None;
            }
            take.frame(time, &mut frame);
            deviations.extend(frame.deviations());
        }
        Some(Self {
            metrics: take.metrics(),
            fps: take.shot.fps as f32,
            bodies: take.binding.bodies.len(),
            deviations,
        })
    }

    /// Per frame, each body's angle from the ghost in degrees.
    pub fn frames(&self) -> std::slice::Chunks<'_, f32> {
        self.deviations.chunks(self.bodies)
    }
}
