//! An orbit camera. Every length in it follows its distance, so it suits a character of any size.

use crate::bounds;
use glam::camera::rh::proj::opengl;
use glam::camera::rh::view;
use glam::{Mat4, Quat, Vec2, Vec3};
use smart_default::SmartDefault;

/// Radians, top to bottom. A long lens keeps proportions honest.
const FIELD_OF_VIEW: f32 = 30.0_f32.to_radians();
/// The clip planes, in orbit distances. Their ratio leaves a 24-bit depth buffer far finer than a pixel.
const NEAR: f32 = 0.05;
const FAR: f32 = 200.0;
/// Metres. Outdoors the far plane is beyond any stage, and the near one is never so far out as to cut a hill.
const OUTDOOR_FAR: f32 = 8000.0;
const OUTDOOR_NEAR: f32 = 4.0;
/// A flat view reaches so many half heights beyond its target, and at least so many metres before it.
const FLAT_DEPTH: f32 = 100.0;
const FLAT_CLEARANCE: f32 = 2.0;
/// Radians. An orbit stops short of straight down, where it would flip.
const MAX_PITCH: f32 = 89.0_f32.to_radians();
/// Metres. Beyond these `f32` no longer tells the eye from the target, or one pixel from the next.
const MIN_DISTANCE: f32 = 1e-3;
const MAX_DISTANCE: f32 = 1e5;

/// A half-line in world space.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ray {
    pub origin: Vec3,
    /// Of unit length.
    pub direction: Vec3,
}

/// A view of `target`. Points in a picture run from -1 to 1, rightward and upward; `aspect` is width over height.
/// The default is a three-quarter view of a standing human.
#[derive(Debug, Clone, Copy, PartialEq, SmartDefault)]
pub struct Camera {
    #[default(Vec3::Y * 0.9)]
    pub target: Vec3,
    /// Radians about Y. At 0 the camera is on +Z and sees a character's face.
    #[default(35.0_f32.to_radians())]
    pub yaw: f32,
    /// Radians above the horizon.
    #[default(10.0_f32.to_radians())]
    pub pitch: f32,
    /// Metres from the target.
    #[default(4.5)]
    pub distance: f32,
    /// Whether it is orthographic. What is at the target is then as large as in perspective.
    pub is_flat: bool,
}

impl Camera {
    /// The camera's axes: X right, Y up, Z toward the viewer.
    pub fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(-self.pitch)
    }

    pub fn eye(&self) -> Vec3 {
        self.target + self.rotation() * Vec3::Z * self.distance
    }

    pub(crate) fn clip_from_world(&self, aspect: f32, is_outdoors: bool) -> Mat4 {
        let (near, far) = (NEAR * self.distance, FAR * self.distance);
        // So deep a view needs its near plane further out, or distant shores would flicker.
        let (near, far) =
            if is_outdoors { ((2.0 * near).min(OUTDOOR_NEAR), far.max(OUTDOOR_FAR)) } else { (near, far) };
        let half = Self::spread(aspect) * self.distance;
        let lens = match self.is_flat {
            true => opengl::orthographic(
                -half.x,
                half.x,
                -half.y,
                half.y,
                self.flat_near(),
                self.distance + FLAT_DEPTH * half.y.max(1.0),
            ),
            false => opengl::perspective(FIELD_OF_VIEW, aspect, near, far),
        };
        lens * view::look_to_mat4(self.eye(), self.rotation() * Vec3::NEG_Z, self.rotation() * Vec3::Y)
    }

    /// A flat view that is zoomed in starts behind the eye, so that it does not cut into the character.
    fn flat_near(&self) -> f32 {
        (self.distance - FLAT_CLEARANCE).min(0.0)
    }

    /// Half the picture's width and height at a depth of 1.
    pub(crate) fn spread(aspect: f32) -> Vec2 {
        Vec2::new(aspect, 1.0) * (FIELD_OF_VIEW / 2.0).tan()
    }

    /// The ray through a point of the picture.
    pub fn ray(&self, point: Vec2, aspect: f32) -> Ray {
        if self.is_flat {
            let aside = (point * Self::spread(aspect) * self.distance).extend(-self.flat_near());
            return Ray {
                origin: self.eye() + self.rotation() * aside,
                direction: self.rotation() * Vec3::NEG_Z,
            };
        }
        let direction = self.rotation() * (point * Self::spread(aspect)).extend(-1.0).normalize();
        Ray { origin: self.eye(), direction }
    }

    /// Where a world point is in the picture, unless it is behind the camera.
    pub fn project(&self, point: Vec3, aspect: f32) -> Option<Vec2> {
        let seen = self.rotation().conjugate() * (point - self.eye());
        let depth = if self.is_flat { self.distance } else { -seen.z };
        (depth > 0.0).then(|| seen.truncate() / depth / Self::spread(aspect))
    }

    /// Turns about the target by radians of yaw and pitch, in perspective.
    pub fn orbit(&mut self, turn: Vec2) {
        self.is_flat = false;
        self.yaw += turn.x;
        self.pitch = (self.pitch + turn.y).clamp(-MAX_PITCH, MAX_PITCH);
    }

    /// Slides so that what is at the target moves by `shift` picture heights.
    pub fn pan(&mut self, shift: Vec2) {
        self.target -= self.rotation() * (shift * 2.0 * Self::spread(1.0) * self.distance).extend(0.0);
    }

    /// Makes what is at the target `factor` times as large.
    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(MIN_DISTANCE, MAX_DISTANCE);
    }

    /// The nearest view from this direction that holds `points` within `fill` (0 to 1) of the picture, centred.
    #[must_use]
    pub fn framing(self, points: &[Vec3], aspect: f32, fill: f32) -> Self {
        let spread = Self::spread(aspect) * fill;
        let view_from_world = self.rotation().conjugate();
        let (mut low, mut high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        // Slide each side of the view's pyramid inward until it touches a point.
        for point in points.iter().filter(|point| point.is_finite()) {
            let seen = view_from_world * *point;
            let reach = if self.is_flat { Vec3::ZERO } else { (spread * seen.z).extend(0.0) };
            (low, high) = (low.min(seen - reach), high.max(seen + reach));
        }
        if !low.is_finite() {
            return self;
        }
        let middle = (low + high) / 2.0;
        let eye_depth = ((high - low).truncate() / (2.0 * spread)).max_element();
        let distance =
            (eye_depth - if self.is_flat { 0.0 } else { middle.z }).clamp(MIN_DISTANCE, MAX_DISTANCE);
        // The looser axis has slack, which perspective would leave on one side. Share it out.
        let mut framed = Self { target: self.rotation() * middle, distance, ..self };
        let seen = points.iter().filter_map(|point| framed.project(*point, aspect));
        let seen = bounds::around(seen.map(|point| point.extend(0.0)));
        if !bounds::is_empty(&seen) {
            framed.pan(-seen.center().truncate() / 2.0 * Vec2::new(aspect, 1.0));
        }
        framed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn framing_fills_the_picture_at_any_size() {
        for size in [0.02, 1.8, 150.0] {
            let points = [Vec3::new(3.0, 0.0, 0.1), Vec3::new(3.3, 1.0, 0.0), Vec3::new(2.8, 0.5, -0.3)]
                .map(|point| point * size);
            let camera = Camera::default().framing(&points, 1.5, 0.8);
            let reach = points.map(|point| camera.project(point, 1.5).unwrap().abs().max_element());
            let widest = reach.into_iter().fold(0.0, f32::max);
            assert!((widest - 0.8).abs() < 0.02, "{widest} at {size} m");
        }
    }

    #[test]
    fn a_ray_passes_through_the_point_that_is_drawn_there() {
        let (camera, point) = (Camera::default(), Vec3::new(0.4, 1.5, -0.2));
        let drawn = camera.clip_from_world(1.5, false).project_point3(point).truncate();
        assert!(drawn.distance(camera.project(point, 1.5).unwrap()) < 1e-4);
        let ray = camera.ray(drawn, 1.5);
        assert!((point - ray.origin).reject_from(ray.direction).length() < 1e-4);
    }
}
