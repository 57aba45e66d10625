//! Breakables and their pieces, as fragments and particles.

use super::{Layer, Moment};
use glam::Vec3;
use std::sync::{Arc, LazyLock, OnceLock};
use tonus_core::authoring::Rigid;
use tonus_lab::shatter::{Breakable, Face, Fracture, Material, Placed, Tier, Wreck};
use tonus_render::{Batch, Color, Fragment, Geometry, Instance, Scene};

/// How much lighter or darker than its material a piece may be, so that cracks show in what still stands.
const MOTTLING: f32 = 0.07;

/// Radians that the camera stands out from a breakable wall's face, to see the hole. Glass is seen from beyond, where
/// its pieces fly.
const GLANCE: f32 = 35.0_f32.to_radians();
/// Character heights from the hips within which a breakable is framed with the character.
const FRAMED_WITHIN: f32 = 1.75;

pub(super) fn glance_at(breakable: Breakable) -> f32 {
    if breakable.material == Material::Glass { -GLANCE } else { GLANCE }
}

/// The colours of a material's surface, of its cracks, and of its particles. Glass's alpha is how milky it is.
fn colors(material: Material) -> [Color; 3] {
    match material {
        Material::Glass => [[176, 222, 232, 44], [168, 240, 222, 235], [214, 242, 248, 255]],
        Material::Wood => [[142, 98, 58, 255], [226, 190, 136, 255], [214, 176, 122, 255]],
        Material::Concrete => [[142, 143, 142, 255], [196, 188, 172, 255], [178, 172, 160, 255]],
    }
}

/// The geometry of each piece of each breakable, made when it is first drawn.
#[derive(Debug)]
pub(super) struct PieceModels(Vec<Vec<OnceLock<Arc<Geometry>>>>);

impl PieceModels {
    pub fn new(wreck: &Wreck) -> Self {
        Self(wreck.fractures.iter().map(|fracture| vec![OnceLock::new(); fracture.pieces.len()]).collect())
    }
}

impl Moment<'_> {
    /// The corners of the near ones, as they were before they broke.
    pub(super) fn near_breakables(&self) -> impl Iterator<Item = Vec3> {
        let (take, hips, reach) = (&self.drawable.take, self.hips(), FRAMED_WITHIN * self.drawable.height());
        let corners = take
            .pieces(0.0)
            .flat_map(|whole| take.wreck().piece(&whole).corners.iter().map(move |it| whole.pose * *it));
        corners.filter(move |corner| corner.distance(hips) < reach)
    }

    pub(super) fn add_breakables(&self, layer: Layer, scene: &mut Scene) {
        let (take, mut particles) = (&self.drawable.take, Vec::new());
        // Keyframes break nothing and push nothing, so their pane has whole statics and no props.
        let pieces = take.pieces(if layer == Layer::Ghost { 0.0 } else { self.time });
        for Placed { thing, piece: index, pose, .. } in
            pieces.filter(|it| it.is_standing || layer != Layer::Ghost)
        {
            let fracture = &take.wreck().fractures[thing];
            if fracture.pieces[index].tier == Tier::Grit {
                let (turn, scale) = fracture.pieces[index].slim_box();
                let (position, rotation) = (pose.translation, pose.rotation * turn);
                let tint = mottled(colors(fracture.material)[2], index);
                particles.push(Instance { position, rotation, scale, tint });
            } else {
                let geometry =
                    self.drawable.piece_models.0[thing][index].get_or_init(|| model_of(fracture, index));
                scene.fragments.push(Fragment {
                    geometry: Arc::clone(geometry),
                    world_from_geometry: Rigid::new(pose.translation, pose.rotation),
                    is_glass: fracture.material == Material::Glass,
                });
            }
        }
        scene.batches.extend((!particles.is_empty()).then(|| Batch {
            geometry: Arc::clone(&CHIP),
            instances: Arc::new(particles.into_iter().collect()),
            draw_distance: f32::INFINITY,
            grain: 0.0,
            sway: 0.0,
            casts_shadow: true,
        }));
    }
}

fn model_of(fracture: &Fracture, index: usize) -> Arc<Geometry> {
    let [outer, inner, _] = colors(fracture.material).map(|color| mottled(color, index));
    flat_shaded(&fracture.pieces[index].faces, |face| if face.is_outer { outer } else { inner })
}

/// An uneven octahedron within the box from -1 to 1, which every particle is a stretched copy of.
static CHIP: LazyLock<Arc<Geometry>> = LazyLock::new(|| {
    let tips = [
        [Vec3::new(1.0, 0.25, 0.0), Vec3::new(-0.8, -0.2, 0.1)],
        [Vec3::new(-0.35, 0.85, 0.0), Vec3::new(0.2, -0.8, -0.1)],
        [Vec3::new(-0.1, 0.1, 0.9), Vec3::new(0.15, 0.0, -0.9)],
    ];
    let face = |octant: usize| {
        let mut corners: Vec<Vec3> = (0..3).map(|axis| tips[axis][octant >> axis & 1]).collect();
        if octant.count_ones() % 2 == 1 {
            corners.reverse();
        }
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize();
        Face { normal, corners, is_outer: false }
    };
    flat_shaded(&(0..8).map(face).collect::<Vec<_>>(), |_| [255; 4])
});

fn flat_shaded(faces: &[Face], color_of: impl Fn(&Face) -> Color) -> Arc<Geometry> {
    let (mut positions, mut normals, mut colors, mut indices) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for face in faces {
        let first = positions.len() as u32;
        positions.extend(face.corners.iter().map(|corner| corner.to_array()));
        normals.resize(positions.len(), face.normal.to_array());
        colors.resize(positions.len(), color_of(face));
        indices.extend((first + 2..positions.len() as u32).flat_map(|corner| [first, corner - 1, corner]));
    }
    Arc::new(Geometry::new(positions, normals, colors, indices))
}

/// Steps of the golden ratio never give neighbours the same shade. The whole, which is piece 0, keeps its colour.
fn mottled([red, green, blue, alpha]: Color, piece: usize) -> Color {
    let shade = 1.0 + MOTTLING * (2.0 * (0.5 + piece as f32 * 0.618_034).fract() - 1.0);
    let [red, green, blue] = [red, green, blue].map(|part| (f32::from(part) * shade) as u8);
    [red, green, blue, alpha]
}
