//! The members of a crowd, as figures and ghosts.

use super::{Layer, Moment, Staged};
use glam::Vec3;
use tonus_lab::take::{Frame, Take};
use tonus_render::{Figure, Ghost, Scene};

/// Radians that a camera looks down on a crowd, so that the front row does not hide the rest.
const CROWD_PITCH: f32 = 17.0_f32.to_radians();

impl Staged {
    /// A camera's pitch, raised if there is a crowd.
    pub fn pitch_from(&self, pitch: f32) -> f32 {
        if self.take.crowd.is_empty() { pitch } else { pitch.max(CROWD_PITCH) }
    }
}

impl Moment<'_> {
    /// Each member's take and frame. Most moments are only measured, so these wait until they are asked for.
    pub(super) fn crowd(&self) -> impl Iterator<Item = (&Take, &Frame)> {
        let frame_of = |take: &Take| {
            let mut frame = Frame::default();
            take.frame(self.time, &mut frame);
            frame
        };
        let members = &self.staged.take.crowd;
        members.iter().zip(self.crowd_frames.get_or_init(|| members.iter().map(frame_of).collect()))
    }

    fn member(&self, frame: &Frame, layer: Layer) -> Figure {
        Figure { model: self.staged.model.clone(), world_from_bones: layer.bones(frame).to_vec() }
    }

    /// The corners of a box around each member: whole outlines would be too many points to frame.
    pub(super) fn crowd_outline(&self) -> impl Iterator<Item = Vec3> {
        self.crowd().flat_map(|(_, frame)| self.member(frame, Layer::Simulation).box_corners())
    }

    pub(super) fn add_crowd(&self, layer: Layer, scene: &mut Scene) {
        for (_, frame) in self.crowd() {
            if layer != Layer::Ghost {
                scene.characters.push(self.member(frame, Layer::Simulation).into());
            }
            if layer != Layer::Simulation {
                scene.ghosts.push(Ghost { figure: self.member(frame, Layer::Ghost), color: Ghost::ORANGE });
            }
        }
    }
}
