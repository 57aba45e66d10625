//! Carrying the camera along with the character, and bringing things into view.

use crate::drawing::Moment;
use crate::editor::Shared;
use crate::editor::shared::{Framing, View};
use glam::{Vec2, Vec3};
use std::f32::consts::{FRAC_PI_2, PI};
use tonus_core::Transform;
use tonus_render::Camera;
use tonus_render::{PosedModel, Ray, Surface};

/// The share of a pane that framing fills.
const FILL: f32 = 0.84;
const SELECTION_FILL: f32 = 0.55;
/// Character heights around a joint that are kept in view, so that a bone with no skin is seen in its place.
const AROUND_JOINT: f32 = 0.03;
/// Radians that the camera looks down on a whole stage.
const STAGE_PITCH: f32 = 38.0_f32.to_radians();

#[derive(Default)]
pub struct Framer {
    /// To go back to when the character is framed again.
    pitch_before_stage: Option<f32>,
    /// The placement of the rig that was last shown. A rig that is resized or turned is framed again.
    placement: Transform,
}

impl Framer {
    pub fn move_camera(&mut self, shared: &mut Shared, moment: &Moment, aspect: f32) {
        let (anchor, follows) = (moment.anchor(), shared.display.follow);
        if follows {
            shared.camera.target += anchor - shared.anchor;
        }
        shared.anchor = anchor;
        let placement = moment.binding().skeleton.placement();
        if std::mem::replace(&mut self.placement, placement) != placement {
            shared.framing.get_or_insert(Framing::Shot);
        }
        let Some(framing) = shared.take_framing() else { return };
        let carry = if follows { anchor } else { Vec3::ZERO };
        if let Framing::From(view) = framing {
            let outline = moment.outline();
            let is_in_view = |camera: &Camera| outline.iter().all(|point| shows(camera, *point, aspect));
            let was_in_view = is_in_view(&shared.camera);
            look_from(&mut shared.camera, view);
            if was_in_view && !is_in_view(&shared.camera) {
                shared.camera = shared.camera.framing(&outline, aspect, FILL);
            }
            return;
        }
        if let Some(kept) = shared.kept_camera.take().filter(|_| framing == Framing::Rig) {
            shared.camera = Camera { target: kept.target + carry, ..kept };
            return;
        }
        let whole_take = || moment.drawable.extent(follows).into_iter().map(|point| point + carry).collect();

        let (points, fill) = match framing {
            Framing::Selection if shared.selection.is_empty() => (moment.outline(), FILL),
            Framing::Selection => (show_selection(shared, moment), SELECTION_FILL),
            Framing::Stage => (moment.drawable.stage_corners(), 1.0),
            _ => (whole_take(), FILL),
        };
        if framing == Framing::Rig {
            shared.camera = Camera::default();
        }
        if framing == Framing::Stage {
            self.pitch_before_stage.get_or_insert(std::mem::replace(&mut shared.camera.pitch, STAGE_PITCH));
        } else if let Some(pitch) = self.pitch_before_stage.take() {
            shared.camera.pitch = pitch;
        }
        shared.camera.is_flat &= framing != Framing::Stage;
        if !matches!(framing, Framing::Selection | Framing::Stage) && !shared.camera.is_flat {
            shared.camera.yaw = moment.drawable.side_on_yaw().unwrap_or(shared.camera.yaw);
        }
        if matches!(framing, Framing::Shot | Framing::Rig) && !shared.camera.is_flat {
            shared.camera.pitch = moment.drawable.pitch_from(shared.camera.pitch);
        }
        if framing != Framing::Clip || !points.iter().all(|point| shows(&shared.camera, *point, aspect)) {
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

fn shows(camera: &Camera, point: Vec3, aspect: f32) -> bool {
    camera.project(point, aspect).is_some_and(|at| at.abs().max_element() < 1.0)
}

/// Asking again for a side shows the opposite one.
fn look_from(camera: &mut Camera, view: View) {
    let usual = Camera::default();
    let (yaw, pitch) = match view {
        View::Front => (0.0, 0.0),
        View::Back => (PI, 0.0),
        View::Left => (FRAC_PI_2, 0.0),
        View::Right => (-FRAC_PI_2, 0.0),
        View::Top => (0.0, FRAC_PI_2),
        View::Perspective => (usual.yaw, usual.pitch),
    };
    let is_again = camera.is_flat && pitch == 0.0 && (camera.yaw, camera.pitch) == (yaw, pitch);
    *camera = Camera {
        yaw: if is_again { yaw + PI } else { yaw },
        pitch,
        is_flat: view != View::Perspective,
        ..*camera
    };
}

/// Points around the selected bones. It pauses, or they would move out of view, and goes round to their side of the
/// character if that hides them.
fn show_selection(shared: &mut Shared, moment: &Moment) -> Vec<Vec3> {
    let (binding, bones) = (moment.binding(), moment.frame.detail().bones);
    let is_selected: Vec<bool> =
        binding.skeleton.names().iter().map(|name| shared.selection.contains(name)).collect();
    let own_bodies: Vec<usize> =
        (0..binding.bodies.len()).filter(|&body| is_selected[binding.bodies[body].bone]).collect();
    let mut points = moment.body_outline(&own_bodies);
    points.extend(
        PosedModel { hidden_bones: is_selected.iter().map(|it| !it).collect(), ..moment.drawn() }.outline(),
    );
    for (bone, _) in bones.iter().zip(&is_selected).filter(|(_, is_selected)| **is_selected) {
        let reach = Vec3::splat(AROUND_JOINT * moment.drawable.ragdoll().height);
        points.extend([reach, -reach].map(|corner| Vec3::from(bone.translation) + corner));
    }
    shared.playback.playing = false;
    let (middle, skin) =
        (points.iter().sum::<Vec3>() / points.len().max(1) as f32, Surface::new(moment.drawn()));
    let bodies = shared.selection.bodies(binding);
    let is_seen = |turn: &f32| {
        let direction = Camera { yaw: shared.camera.yaw + turn, ..shared.camera }.rotation() * Vec3::NEG_Z;
        let hit = skin.pick(Ray { origin: middle - direction * moment.drawable.ragdoll().height, direction });
        hit.is_none_or(|hit| {
            (hit.point - middle).dot(direction) > 0.0
                || binding.body_of(hit.bone).is_some_and(|it| bodies.contains(&it))
        })
    };
    if !shared.camera.is_flat && !shared.display.isolates && bodies.len() == 1 {
        shared.camera.yaw += [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0]
            .map(|eighths| eighths * PI / 4.0)
            .into_iter()
            .find(is_seen)
            .unwrap_or(0.0);
    }
    points
}
