//! Carrying the camera along with the character, and bringing things into view.

use crate::drawing::Moment;
use crate::editor::Shared;
use crate::editor::shared::Framing;
use glam::{Vec2, Vec3};
use tonus_core::Transform;
use tonus_render::Camera;

/// The share of a pane that framing fills.
const FILL: f32 = 0.84;
const SELECTION_FILL: f32 = 0.55;
/// Radians that the camera looks down on a whole stage.
const STAGE_PITCH: f32 = 38.0_f32.to_radians();

#[derive(Default)]
pub struct Framer {
    /// The anchor that the camera was last carried to.
    pub anchor: Vec3,
    /// To go back to when the character is framed again.
    pitch_before_stage: Option<f32>,
    /// The placement of the rig that was last shown. A rig that is resized or turned is framed again.
    placement: Transform,
}

impl Framer {
    pub fn move_camera(&mut self, shared: &mut Shared, moment: &Moment, aspect: f32) {
        let (anchor, follows) = (moment.anchor(), shared.display.follow);
        if follows {
            shared.camera.target += anchor - self.anchor;
        }
        self.anchor = anchor;
        let placement = moment.binding().skeleton.placement();
        if std::mem::replace(&mut self.placement, placement) != placement {
            shared.framing.get_or_insert(Framing::Shot);
        }
        let Some(framing) = shared.take_framing() else { return };
        let carry = if follows { anchor } else { Vec3::ZERO };
        let whole_take = || moment.drawable.extent(follows).into_iter().map(|point| point + carry).collect();
        let selected = shared.selection.bodies(moment.binding());
        let (points, fill) = match framing {
            Framing::Selection if selected.is_empty() => (moment.outline(), FILL),
            Framing::Selection => (moment.body_outline(&selected), SELECTION_FILL),
            Framing::Stage => (moment.drawable.stage_corners(), 1.0),
            Framing::Clip | Framing::Shot | Framing::Rig => (whole_take(), FILL),
        };
        if framing == Framing::Rig {
            shared.camera = Camera::default();
        }
        if framing == Framing::Stage {
            self.pitch_before_stage.get_or_insert(std::mem::replace(&mut shared.camera.pitch, STAGE_PITCH));
        } else if let Some(pitch) = self.pitch_before_stage.take() {
            shared.camera.pitch = pitch;
        }
        if !matches!(framing, Framing::Selection | Framing::Stage) {
            shared.camera.yaw = moment.drawable.side_on_yaw().unwrap_or(shared.camera.yaw);
        }
        if matches!(framing, Framing::Shot | Framing::Rig) {
            shared.camera.pitch = moment.drawable.pitch_from(shared.camera.pitch);
        }
        let is_in_view = |point: &Vec3| {
            shared.camera.project(*point, aspect).is_some_and(|at| at.abs().max_element() < 1.0)
        };
        if framing != Framing::Clip || !points.iter().all(is_in_view) {
            shared.camera = shared.camera.framing(&points, aspect, fill);
        }
        // The same picture, turning about the ground at its middle.
        let middle = (framing == Framing::Stage).then(|| shared.camera.ray(Vec2::ZERO, aspect));
        if let Some(target) = middle.and_then(|ray| moment.drawable.ground_along(ray)) {
            shared.camera =
                Camera { target, distance: target.distance(shared.camera.eye()), ..shared.camera };
        }
    }
}
