//! A take's further characters, as figures and ghosts.

use super::{Layer, Moment, Staged};
use glam::Vec3;
use tonus_lab::take::{CharacterKind, Frame, Take};
use tonus_render::{Figure, Ghost, Scene};

/// Radians that a camera looks down on a crowd, so that the front row does not hide the rest.
const CROWD_PITCH: f32 = 17.0_f32.to_radians();

impl Staged {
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
        let others = &self.staged.take.others;
        others.iter().zip(self.other_frames.get_or_init(|| others.iter().map(frame_of).collect()))
    }

    /// The same with the first character before them.
    pub(super) fn characters(&self) -> impl Iterator<Item = (&Take, &Frame)> {
        [(&self.staged.take, &self.frame)].into_iter().chain(self.others())
    }

    /// Each in the pose that a pane is about, and whether it is in the crowd.
    fn figures(&self, layer: Layer) -> impl Iterator<Item = (Figure, bool)> {
        self.others().zip(&self.staged.other_models).map(move |((take, frame), model)| {
            let figure = Figure { model: model.clone(), world_from_bones: layer.bones(frame).to_vec() };
            (figure, take.shot.kind == CharacterKind::Crowd)
        })
    }

    /// A crowd gives only the corners of boxes: whole outlines would be too many points to frame.
    pub(super) fn others_outline(&self) -> impl Iterator<Item = Vec3> {
        self.figures(Layer::Simulation).flat_map(|(figure, in_crowd)| match in_crowd {
            true => Vec::from_iter(figure.box_corners()),
            false => figure.outline().collect(),
        })
    }

    /// Over the simulation, only a crowd has ghosts.
    pub(super) fn add_others(&self, layer: Layer, scene: &mut Scene) {
        if layer != Layer::Ghost {
            scene.characters.extend(self.figures(Layer::Simulation).map(|(figure, _)| figure.into()));
        }
        if layer != Layer::Simulation {
            let shown = self.figures(Layer::Ghost).filter(|(_, in_crowd)| *in_crowd || layer == Layer::Ghost);
            scene.ghosts.extend(shown.map(|(figure, _)| Ghost { figure, color: Ghost::ORANGE }));
        }
    }
}
