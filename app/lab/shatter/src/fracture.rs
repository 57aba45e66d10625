//! The tree of pieces that a solid is cut into before anything hits it.

use crate::convex::Convex;
use crate::grain::Grain;
use crate::{Breakable, Error, Material, Piece, Tier};
use glam::Vec3;
use rapier3d::parry::transformation::try_convex_hull;
use rapier3d::prelude::{Shape, TypedShape};

/// Facets around a ball or a capsule, which breaks as a polyhedron.
const FACETS: u32 = 12;
/// Strengths. A harder blow makes no wider a hole: it goes through.
const HARDEST_BLOW: f32 = 12.0;

#[derive(Debug, Clone)]
pub struct Fracture {
    pub material: Material,
    /// The whole first, and each piece before its children.
    pub pieces: Vec<Piece>,
    /// The whole's size along its own axes.
    pub extent: Vec3,
    chunk_size: f32,
}

impl Fracture {
    /// `size` is the character's, against a human.
    pub fn new(shape: &dyn Shape, settings: &Breakable, size: f32) -> Result<Self, Error> {
        let extent = shape.compute_local_aabb().extents();
        settings.validate(extent)?;
        let whole = solid_of(shape).filter(|it| it.volume_and_centroid().0 > 0.0).ok_or(Error::Shape)?;
        let (material, chunk_size) = (settings.material, settings.chunk_size_for(extent, size));
        let mut grain = Grain::new(&whole, material, chunk_size, settings.seed);
        let (mut pieces, mut solids) = (vec![Piece::new(&whole, Tier::Whole)], vec![whole]);
        for (tier, count) in [
            (Tier::Chunk, settings.chunk_count(extent, size)),
            (Tier::Shard, material.traits().shards_per_chunk),
            (Tier::Grit, material.traits().grit_per_shard),
        ] {
            let first = pieces.len() - solids.len();
            for (parent, solid) in (first..).zip(std::mem::take(&mut solids)) {
                let cells = grain.cells(&solid, tier, count);
                pieces[parent].children = pieces.len()..pieces.len() + cells.len();
                pieces.extend(cells.iter().map(|cell| Piece::new(cell, tier)));
                solids.extend(cells);
            }
        }
        Ok(Self { material, pieces, extent, chunk_size })
    }

    /// What a blow leaves of a piece, each with how hard it felt it. Blows are in strengths, and `point` is in the
    /// unbroken shape's frame. A piece that `must_split` does so however little it feels.
    pub(crate) fn split(&self, first: usize, point: Vec3, blow: f32, must_split: bool) -> Vec<(usize, f32)> {
        let (mut left, mut pending) = (Vec::new(), vec![first]);
        while let Some(index) = pending.pop() {
            let (piece, traits) = (&self.pieces[index], self.material.traits());
            let distance = piece.distance_to(point) / (traits.reach * self.chunk_size);
            let felt = 2.0 * blow.min(HARDEST_BLOW) / (1.0 + distance * distance);
            let splits_at = match piece.tier {
                Tier::Whole => 0.0,
                Tier::Chunk => traits.splits_at[0],
                Tier::Shard | Tier::Grit => traits.splits_at[1],
            };
            if piece.children.is_empty() || felt < splits_at && !(must_split && index == first) {
                left.push((index, felt));
            } else {
                pending.extend(piece.children.clone().rev());
            }
        }
        left
    }

    /// Whether a piece of a fixed thing is borne by more than its neighbours: by the ground under its foot, or, for
    /// glass, by a frame around its rim. `up` is in the unbroken shape's frame.
    pub(crate) fn is_anchored(&self, index: usize, up: Vec3) -> bool {
        let thin = self.extent.min_position();
        let is_borne = |normal: Vec3| {
            normal.dot(up) < -std::f32::consts::FRAC_1_SQRT_2
                || self.material == Material::Glass && normal[thin].abs() < 0.5
        };
        self.pieces[index].faces.iter().any(|face| face.is_outer && is_borne(face.normal))
    }
}

fn solid_of(shape: &dyn Shape) -> Option<Convex> {
    match shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => {
            Some(Convex::cuboid(-cuboid.half_extents.as_dvec3(), cuboid.half_extents.as_dvec3()))
        }
        TypedShape::Ball(ball) => Some(Convex::of_mesh(ball.to_trimesh(FACETS, FACETS / 2))),
        TypedShape::Capsule(capsule) => Some(Convex::of_mesh(capsule.to_trimesh(FACETS, FACETS / 2))),
        TypedShape::ConvexPolyhedron(hull) => try_convex_hull(hull.points()).ok().map(Convex::of_mesh),
        _ => None,
    }
}
