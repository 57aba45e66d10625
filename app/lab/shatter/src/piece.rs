//! One convex piece of a fracture.

use crate::convex::Convex;
use glam::{Mat3, Quat, Vec3};
use rapier3d::prelude::SharedShape;
use std::ops::Range;
use std::sync::OnceLock;

/// Of a piece's radius: points this near each other are one.
const WELD: f32 = 1e-3;

/// How far breaking has gone. The pieces of each tier fill those of the tier before.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tier {
    Whole,
    Chunk,
    Shard,
    /// Drawn as a particle.
    Grit,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Face {
    pub normal: Vec3,
    /// From the piece's centre, anticlockwise from outside.
    pub corners: Vec<Vec3>,
    /// Part of the unbroken surface, and not of a crack.
    pub is_outer: bool,
}

#[derive(Debug, Clone)]
pub struct Piece {
    pub tier: Tier,
    /// The pieces that it splits into.
    pub children: Range<usize>,
    /// Its centre of mass, in the frame of the unbroken shape.
    pub center: Vec3,
    /// Cubic metres.
    pub volume: f32,
    /// Of a sphere about its centre that holds it.
    pub radius: f32,
    pub faces: Vec<Face>,
    /// From its centre, each once.
    pub corners: Vec<Vec3>,
    shape: OnceLock<Option<SharedShape>>,
}

impl Piece {
    pub(crate) fn new(solid: &Convex, tier: Tier) -> Self {
        let (volume, center) = solid.volume_and_centroid();
        let faces = solid.faces.iter().map(|face| Face {
            normal: face.normal.as_vec3(),
            corners: face.corners.iter().map(|corner| (*corner - center).as_vec3()).collect(),
            is_outer: face.is_outer,
        });
        let faces: Vec<Face> = faces.collect();
        let radius = solid.corners().map(|corner| corner.distance(center)).fold(0.0, f64::max) as f32;
        let mut corners: Vec<Vec3> = Vec::new();
        for corner in faces.iter().flat_map(|face| &face.corners) {
            if !corners.iter().any(|known| known.abs_diff_eq(*corner, WELD * radius)) {
                corners.push(*corner);
            }
        }
        let (center, volume) = (center.as_vec3(), volume as f32);
        Self { tier, children: 0..0, center, volume, radius, faces, corners, shape: OnceLock::new() }
    }

    /// About its centre. `None` if it is too flat to collide.
    pub fn shape(&self) -> Option<&SharedShape> {
        self.shape.get_or_init(|| SharedShape::convex_hull(&self.corners)).as_ref()
    }

    /// The turn and the half size of a box about its centre that lies along it, for a particle to fill.
    pub fn slim_box(&self) -> (Quat, Vec3) {
        let furthest = |across: Vec3| {
            let offsets = self.corners.iter().map(|corner| *corner - across * corner.dot(across));
            offsets.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?.try_normalize()
        };
        let long = furthest(Vec3::ZERO).unwrap_or(Vec3::X);
        let wide = furthest(long).unwrap_or(long.any_orthonormal_vector());
        let axes = Mat3::from_cols(long, wide, long.cross(wide));
        let along_axes = self.corners.iter().map(|corner| (axes.transpose() * *corner).abs());
        (Quat::from_mat3(&axes).normalize(), along_axes.fold(Vec3::splat(WELD * self.radius), Vec3::max))
    }

    /// How far a point in the unbroken shape's frame is beyond the piece's faces; 0 inside.
    pub(crate) fn distance_to(&self, point: Vec3) -> f32 {
        let offset = point - self.center;
        let beyond = self.faces.iter().map(|face| (offset - face.corners[0]).dot(face.normal));
        // The sharp end of a sliver has faces that pass close to far points.
        beyond.fold((offset.length() - self.radius).max(0.0), f32::max)
    }

    /// Whether the two share part of a crack.
    pub(crate) fn adjoins(&self, other: &Self) -> bool {
        let reach = self.radius + other.radius;
        let lies_on = |piece: &Self, neighbour: &Self| {
            piece.faces.iter().filter(|face| !face.is_outer).any(|face| {
                let middle = face.corners.iter().sum::<Vec3>() / face.corners.len() as f32;
                neighbour.distance_to(piece.center + middle) < WELD * reach
            })
        };
        self.center.distance_squared(other.center) < reach * reach
            && (lies_on(self, other) || lies_on(other, self))
    }
}
