//! A take's further characters, as posed models and ghosts.

use super::{Drawable, Layer, Moment};
use glam::Vec3;
use tonus_lab::take::{CharacterKind, Frame, Take};
use tonus_render::{Ghost, PosedModel, Scene};

/// Radians that a camera looks down on a crowd, so that the front row does not hide the rest.
const CROWD_PITCH: f32 = 17.0_f32.to_radians();

impl Drawable {
    /// A camera's pitch, raised if there is a crowd.
    pub fn pitch_from(&self, pitch: f32) -> f32 {
        if self.take.crowd().next().is_none() { pitch } else { pitch.max(CROWD_PITCH) }
    }
}

impl Moment<'_> {
    /// Each one's take and frame. Most moments are only measured, so these wait until they are asked for.
    pub fn others(&self) -> impl Iterator<Item = (&Take, &Frame)> {
        let frame_of = |take: &Take| {
            let mut frame = Frame::default();
            take.frame(self.time, &mut frame);
            frame
        };
        let others = &self.drawable.take.others;
        others.iter().zip(self.other_frames.get_or_init(|| others.iter().map(frame_of).collect()))
    }

    /// The same with the first character before them.
    pub(super) fn characters(&self) -> impl Iterator<Item = (&Take, &Frame)> {
        [(&self.drawable.take, &self.frame)].into_iter().chain(self.others())
    }

    /// Each in the pose that a pane is about, and whether it is in the crowd.
    fn posed_models(&self, layer: Layer) -> impl Iterator<Item = (PosedModel, bool)> {
        self.others().enumerate().map(move |(place, (take, frame))| {
            let mut posed = self.figure(take, layer.bones(frame).to_vec());
            if layer != Layer::Ghost {
                posed.moved = self.draped(1 + place, take, frame);
            }
            (posed, take.shot.kind == CharacterKind::Crowd)
        })
    }

    /// A crowd gives only the corners of boxes: whole outlines would be too many points to frame.
    pub(super) fn others_outline(&self) -> impl Iterator<Item = Vec3> {
        self.posed_models(Layer::Simulation).flat_map(|(posed, in_crowd)| match in_crowd {
            true => Vec::from_iter(posed.box_corners()),
            false => posed.outline().collect(),
        })
    }

    /// Over the simulation, only a crowd has ghosts.
    pub(super) fn add_others(&self, layer: Layer, scene: &mut Scene) {
        if layer != Layer::Ghost {
            scene.characters.extend(self.posed_models(Layer::Simulation).map(|(posed, _)| posed.into()));
        }
        if layer != Layer::Simulation {
            let shown =
                self.posed_models(Layer::Ghost).filter(|(_, in_crowd)| *in_crowd || layer == Layer::Ghost);
            scene
                .ghosts
                .extend(shown.map(|(posed, _)| Ghost { posed, color: self.drawable.model.ghost_color }));
        }
    }
}
