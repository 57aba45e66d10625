//! What one frame shows, as plain data. Equal scenes give equal pictures, so a caller can skip a redraw.

use crate::{Color, Geometry, Instances, Overlay, PosedModel};
use glam::Vec3;
use smart_default::SmartDefault;
use std::sync::Arc;
use tonus_core::authoring::{Rigid, Shape};

/// Everything in one picture, in world space.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Scene {
    /// The main character's height in metres. The grid, the haze and the shadows scale by it.
    pub height: f32,
    /// The height of the endless floor, if there is one.
    pub floor: Option<f32>,
    pub characters: Vec<Character>,
    pub ghosts: Vec<Ghost>,
    /// The user's own rooms and stairs. They cast no shadow, which would put the whole character in shade, and are
    /// cut away where they hide what the camera looks at.
    pub levels: Vec<PosedModel>,
    /// The height of what the main character stands on. No level is cut away up to there.
    pub ground: f32,
    pub primitives: Vec<Primitive>,
    pub patches: Vec<Patch>,
    /// Batches that stand on the stage, and move with it.
    pub plants: Vec<Batch>,
    /// Where the patches, plants and waters are. It may turn only about Y.
    pub world_from_stage: Rigid,
    pub batches: Vec<Batch>,
    pub fragments: Vec<Fragment>,
    /// Capes and flags, in world space: lit on both sides, and casting shadows. Make each anew on every frame, with
    /// no normals, so that they follow its folds.
    pub cloths: Vec<Arc<Geometry>>,
    pub waters: Vec<Water>,
    /// `None` is the studio, whose lights turn with the camera.
    pub outdoors: Option<Outdoors>,
    /// Seconds. It moves ripples and sways plants; leave it at 0 where there are none, to spare redraws.
    pub time: f32,
    pub shadows: Shadows,
    pub overlay: Overlay,
}

impl Scene {
    /// A bare floor for a character `height` metres tall.
    pub fn new(height: f32) -> Self {
        Self { height, floor: Some(0.0), ..Self::default() }
    }
}

/// A lit posed model that casts a shadow. All those of one model and kind of look are drawn together.
#[derive(Debug, Clone, PartialEq)]
pub struct Character {
    pub posed: PosedModel,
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

impl From<PosedModel> for Character {
    fn from(posed: PosedModel) -> Self {
        Self { posed, look: Look::Materials, highlight: Vec::new() }
    }
}

/// A translucent, unlit posed model. It is hidden where a character coincides with it, and faint inside a static.
/// It casts a shadow only in a scene with no character.
#[derive(Debug, Clone, PartialEq)]
pub struct Ghost {
    pub posed: PosedModel,
    pub color: Color,
}

impl Ghost {
    /// The colour of the keyframed pose.
    pub const ORANGE: Color = crate::ghost_color::ORANGE;
    /// The same over a character that is orange itself.
    pub const CYAN: Color = crate::ghost_color::CYAN;
}

/// A static or a prop.
#[derive(Debug, Clone, PartialEq)]
pub struct Primitive {
    pub shape: Shape,
    pub world_from_shape: Rigid,
    pub color: Color,
    /// A prop casts a shadow. A static, which would put the whole character in shade, casts none, carries the
    /// grid, and turns to glass when it hides what the camera looks at. Outdoors it has a shadow and no grid.
    pub is_prop: bool,
}

/// Something that stands still, in the stage's space: a tile of terrain, a road, a fence, a wire. It is one draw call, and
/// none when it is out of view. Both sides are drawn, lit as the front.
#[derive(Debug, Clone, PartialEq)]
pub struct Patch {
    pub geometry: Arc<Geometry>,
    /// How mottled and rough it is, at every scale from metres to a centimetre: 0 for paint, 1 for soil and rock.
    pub grain: f32,
    pub casts_shadow: bool,
}

/// Many copies of one geometry in one draw call, and none when all are out of view or out of reach.
///
/// For plants and rocks, keep one list for each kind and tile, and pass the same `Arc`s on every frame. For
/// particles, collect a new list on every frame. Both sides are drawn, lit as the front, so give blades of grass
/// normals that point up.
#[derive(Debug, Clone, PartialEq)]
pub struct Batch {
    pub geometry: Arc<Geometry>,
    pub instances: Arc<Instances>,
    /// Metres from the eye, which may be infinite. Copies shrink away over the last fifth of it.
    pub draw_distance: f32,
    /// As a [`Patch`]'s.
    pub grain: f32,
    /// Metres that a point a metre above a copy's origin waves in the breeze: 0 for a rock, 0.1 for grass.
    pub sway: f32,
    pub casts_shadow: bool,
}

/// A rigid piece with a shape of its own, as of a broken wall. All the opaque ones of a scene are drawn together,
/// and so are all the glass ones. Moving them is cheap; changing the list's geometries uploads them all again.
#[derive(Debug, Clone, PartialEq)]
pub struct Fragment {
    /// Closed, and facing outward.
    pub geometry: Arc<Geometry>,
    pub world_from_geometry: Rigid,
    /// Glass is clear face on, mirrors at a glance, and casts no shadow. Its colours' alpha is how milky it is.
    pub is_glass: bool,
}

/// The translucent surface of a river or a lake. Keep it and clone it: it is uploaded as a [`Geometry`] is.
#[derive(Debug, Clone, PartialEq)]
pub struct Water(pub(crate) Arc<Geometry>);

impl Water {
    /// Each of `positions`, in the stage's space, has a depth in metres down to the bed, and a flow in m/s along X and Z.
    /// Deep water is darker and hides more, and at a depth of 0 or less there is none, which draws the shore.
    /// Ripples drift with the flow, and a fast one foams. A missing depth is 1, and a missing flow is still.
    pub fn new(positions: Vec<[f32; 3]>, depths: &[f32], flows: &[[f32; 2]], indices: Vec<u32>) -> Self {
        // Water makes its own normals, so their place carries these. `water.frag` agrees.
        let flow_and_depth = |vertex: usize| {
            let [x, z] = flows.get(vertex).copied().unwrap_or_default();
            [x, depths.get(vertex).copied().unwrap_or(1.0), z]
        };
        let normals = (0..positions.len()).map(flow_and_depth).collect();
        Self(Geometry::new(positions, normals, Vec::new(), indices).into())
    }
}

/// Daylight: a sky, a sun that stays put, haze, and a view of kilometres from any distance. The floor, if the scene
/// keeps it, is a meadow with no grid. The default is a clear afternoon, with the sun over the default camera's left
/// shoulder.
#[derive(Debug, Clone, Copy, PartialEq, SmartDefault)]
pub struct Outdoors {
    /// Of any length. A sun below 6° is raised to that.
    #[default(Vec3::new(-0.35, 0.66, 0.66))]
    pub to_sun: Vec3,
    /// Metres at which haze has taken about two thirds of a colour. A camera that stands far off sees further.
    #[default(900.0)]
    pub visibility: f32,
}

/// How much work goes into shadows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shadows {
    Off,
    /// Two cascades of 1,024 texels a side, and 4 taps.
    Low,
    /// Two cascades of 2,048 texels a side, and 16 taps.
    #[default]
    High,
}
