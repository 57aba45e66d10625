//! What one frame shows, as plain data. Equal scenes give equal pictures, so a caller can skip a redraw.

use crate::{Color, Model, Overlay};
use glam::{Affine3A, Vec3};
use std::sync::Arc;
use tonus_core::authoring::{Rigid, Shape};

/// Everything in one picture, in world space.
#[derive(Debug, Clone, PartialEq)]
pub struct Scene {
    /// The main character's height in metres. The grid, the haze and the shadows scale by it.
    pub height: f32,
    /// The level of the endless floor, if there is one.
    pub floor: Option<f32>,
    pub characters: Vec<Character>,
    pub ghosts: Vec<Ghost>,
    pub solids: Vec<Solid>,
    pub overlay: Overlay,
}

impl Scene {
    /// A bare floor for a character `height` metres tall.
    pub fn new(height: f32) -> Self {
        Self {
            height,
            floor: Some(0.0),
            characters: Vec::new(),
            ghosts: Vec::new(),
            solids: Vec::new(),
            overlay: Overlay::default(),
        }
    }
}

/// A model in a pose.
#[derive(Debug, Clone)]
pub struct Figure {
    pub model: Arc<Model>,
    /// One per bone of the model's rig.
    pub world_from_bones: Vec<Affine3A>,
}

impl Figure {
    /// Points whose hull holds the whole skin; far fewer than its vertices.
    pub fn outline(&self) -> impl Iterator<Item = Vec3> {
        self.model.bone_boxes.iter().flat_map(|(bone, corners)| {
            let world_from_bone = self.world_from_bone(*bone);
            corners.map(|corner| world_from_bone.transform_point3(corner))
        })
    }

    pub(crate) fn world_from_bone(&self, bone: usize) -> Affine3A {
        self.world_from_bones.get(bone).copied().unwrap_or_default()
    }
}

impl PartialEq for Figure {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model) && self.world_from_bones == other.world_from_bones
    }
}

/// A lit figure that casts a shadow.
#[derive(Debug, Clone, PartialEq)]
pub struct Character {
    pub figure: Figure,
    pub look: Look,
    /// Per bone, 0 to 1: how strongly its skin is marked as selected. May be empty.
    pub highlight: Vec<f32>,
}

/// What a character's skin shows.
#[derive(Debug, Clone, PartialEq)]
pub enum Look {
    Materials,
    /// Plain grey, against which any ghost reads.
    Clay,
    /// Per bone, 0 to 1, blended through the skin's weights.
    Heat(Vec<f32>),
}

impl From<Figure> for Character {
    fn from(figure: Figure) -> Self {
        Self { figure, look: Look::Materials, highlight: Vec::new() }
    }
}

/// A translucent, unlit figure. It is hidden where a character coincides with it, and faint inside a static.
/// It casts a shadow only in a scene with no character.
#[derive(Debug, Clone, PartialEq)]
pub struct Ghost {
    pub figure: Figure,
    pub color: Color,
}

impl Ghost {
    /// The colour of the keyframed pose.
    pub const ORANGE: Color = [255, 138, 36, 255];
}

/// A static or a prop.
#[derive(Debug, Clone, PartialEq)]
pub struct Solid {
    pub shape: Shape,
    pub world_from_shape: Rigid,
    pub color: Color,
    /// A prop casts a shadow. A static, which would put the whole character in shade, casts none, carries the
    /// grid, and turns to glass when it hides what the camera looks at.
    pub is_prop: bool,
}
