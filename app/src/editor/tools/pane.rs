//! One pane of the viewport on this frame, as a tool sees it.

use crate::drawing::{Layer, Moment};
use crate::editor::widgets::{Pointer, pointer};
use eframe::egui::{Pos2, Response, Ui, vec2};
use glam::Vec3;
use tonus_core::authoring::Rigid;
use tonus_render::{Camera, Hit, PosedModel, Ray, Scene, Surface};

pub struct Pane<'a> {
    pub response: Response,
    pub camera: Camera,
    pub layer: Layer,
    pub moment: &'a Moment<'a>,
    /// A tool may add its marks.
    pub scene: Scene,
    /// The model that the pointer acts on.
    pub posed: PosedModel,
    /// The skin that was last picked, kept while its pose holds.
    pub surface: &'a mut Option<Surface>,
}

impl Pane<'_> {
    /// Whether a press at a point of the window is meant for this pane, and not for a dialog, a menu or the
    /// handle of a panel's edge.
    pub fn is_exposed_at(&self, ui: &Ui, point: Pos2) -> bool {
        let inside = self.response.rect.shrink(ui.style().interaction.resize_grab_radius_side);
        pointer::is_exposed(ui, inside, point)
    }

    /// This frame's events. A press with Alt is the camera's.
    pub fn pointer_events(&self, ui: &Ui) -> Vec<Pointer> {
        pointer::events(ui, |point, keys| !keys.alt && self.is_exposed_at(ui, point))
    }

    /// The skin under a point of the window.
    pub fn pick(&mut self, point: Pos2) -> Option<Hit> {
        let ray = self.ray_through(point);
        self.surface.take_if(|surface| *surface.posed() != self.posed);
        self.surface.get_or_insert_with(|| Surface::new(self.posed.clone())).pick(ray)
    }

    /// Where a point of the world is in the window, unless it is behind the camera.
    pub fn on_screen(&self, point: Vec3) -> Option<Pos2> {
        let rect = self.response.rect;
        let place = self.camera.project(point, rect.aspect_ratio())?;
        Some(rect.center() + vec2(place.x, -place.y) * rect.size() / 2.0)
    }

    pub fn ray_through(&self, pointer: Pos2) -> Ray {
        let rect = self.response.rect;
        let place = (pointer - rect.center()) / rect.size() * 2.0;
        self.camera.ray(glam::Vec2::new(place.x, -place.y), rect.aspect_ratio())
    }

    /// The length in the world of one point of the window, at a place.
    pub fn metres_per_point(&self, at: Vec3) -> f32 {
        let ends = self.on_screen(at).zip(self.on_screen(at + self.camera.rotation() * Vec3::Y));
        ends.map_or(0.0, |(from, to)| 1.0 / from.distance(to))
    }

    /// Where the body on a bone is drawn. The take on show may be a moment older than the ragdoll, and lack it.
    pub fn frame_of(&self, bone: &str) -> Option<Rigid> {
        self.moment.bodies(self.layer).get(self.moment.drawable.ragdoll().find(bone)?).copied()
    }
}
