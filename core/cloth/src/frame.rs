//! A position and a rotation.

use glam::{Quat, Vec3A};
use tonus_core::Transform;

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) struct Frame {
    pub position: Vec3A,
    pub rotation: Quat,
}

impl Frame {
    /// A body's frame: at its bone, with the axes that rest space has in the rest pose.
    pub fn of_body(bone: &Transform, bone_from_body: Quat) -> Self {
        let rotation = (Quat::from_array(bone.rotation) * bone_from_body).normalize();
        Self { position: bone.translation.into(), rotation }
    }

    pub fn point(&self, local: Vec3A) -> Vec3A {
        self.position + self.rotation * local
    }

    pub fn local(&self, point: Vec3A) -> Vec3A {
        self.rotation.conjugate() * (point - self.position)
    }

    pub fn lerp(&self, next: &Self, share: f32) -> Self {
        let position = self.position.lerp(next.position, share);
        Self { position, rotation: self.rotation.lerp(next.rotation, share) }
    }

    pub fn is_finite(&self) -> bool {
        self.position.is_finite() && self.rotation.is_finite()
    }
}

/// Something's frame at a step's start and at its end.
pub(crate) type Sweep = [Frame; 2];
