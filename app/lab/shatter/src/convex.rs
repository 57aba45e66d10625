//! Convex solids that planes cut. They are in double precision, so that cuts lose no volume.

use glam::{DVec3, Vec3};

/// Metres: a corner this near a plane is on it.
const ON_PLANE: f64 = 1e-9;
/// Of a mesh's thickness: a triangle that would cut off less lies in a face that is there already, but for rounding.
const SAME_FACE: f64 = 1e-4;

#[derive(Debug, Clone)]
pub(crate) struct Polygon {
    pub normal: DVec3,
    /// Anticlockwise from outside.
    pub corners: Vec<DVec3>,
    /// Part of the unbroken surface.
    pub is_outer: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Convex {
    pub faces: Vec<Polygon>,
}

impl Convex {
    pub fn cuboid(low: DVec3, high: DVec3) -> Self {
        let face = |(axis, sign): (usize, f64)| {
            let corner = |(u, v): (f64, f64)| {
                let mut side = DVec3::splat(sign);
                (side[(axis + 1) % 3], side[(axis + 2) % 3]) = (u * sign, v);
                DVec3::select(side.cmpgt(DVec3::ZERO), high, low)
            };
            let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner).into();
            Polygon { normal: DVec3::AXES[axis] * sign, corners, is_outer: true }
        };
        Self { faces: (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]).map(face).collect() }
    }

    /// The corners and triangles must be those of a convex solid.
    pub fn of_mesh((corners, triangles): (Vec<Vec3>, Vec<[u32; 3]>)) -> Self {
        let corners: Vec<DVec3> = corners.iter().map(|corner| corner.as_dvec3()).collect();
        let (low, high) = bounds(corners.iter().copied());
        let inside = corners.iter().sum::<DVec3>() / corners.len() as f64;
        let (mut solid, least_cut) = (Self::cuboid(low, high), SAME_FACE * (high - low).min_element());
        for triangle in triangles {
            let [a, b, c] = triangle.map(|corner| corners[corner as usize]);
            let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
            let normal = normal * normal.dot(a - inside).signum();
            // Through the furthest corner, because a sliver of a triangle gives a poor normal.
            let offset = corners.iter().map(|corner| corner.dot(normal)).fold(f64::MIN, f64::max);
            if solid.corners().any(|corner| corner.dot(normal) > offset + least_cut) {
                solid.cut(normal, offset, true);
            }
        }
        solid
    }

    pub fn corners(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.faces.iter().flat_map(|face| face.corners.iter().copied())
    }

    pub fn bounds(&self) -> (DVec3, DVec3) {
        bounds(self.corners())
    }

    /// Keeps what is behind a plane.
    pub fn cut(&mut self, normal: DVec3, offset: f64, is_outer: bool) {
        let height = |point: DVec3| point.dot(normal) - offset;
        if self.corners().all(|corner| height(corner) <= ON_PLANE) {
            return;
        }
        if self.corners().all(|corner| height(corner) >= -ON_PLANE) {
            return self.faces.clear();
        }
        let (mut cap, mut kept) = (Vec::new(), Vec::new());
        for face in &mut self.faces {
            kept.clear();
            for (&from, &to) in face.corners.iter().zip(face.corners.iter().cycle().skip(1)) {
                let (here, there) = (height(from), height(to));
                kept.extend((here <= ON_PLANE).then_some(from));
                cap.extend((here.abs() <= ON_PLANE).then_some(from));
                if here.min(there) < -ON_PLANE && here.max(there) > ON_PLANE {
                    let crossing = from.lerp(to, here / (here - there));
                    kept.push(crossing);
                    cap.push(crossing);
                }
            }
            std::mem::swap(&mut face.corners, &mut kept);
        }
        self.faces.push(Polygon { normal, corners: in_order(cap, normal), is_outer });
        self.faces.retain(|face| face.corners.len() >= 3);
    }

    /// Tetrahedra that fill it, each with its volume.
    pub fn tetrahedra(&self) -> impl Iterator<Item = ([DVec3; 4], f64)> {
        let apex = self.corners().next().unwrap_or_default();
        self.faces.iter().flat_map(move |face| {
            face.corners[1..].windows(2).map(move |edge| {
                let [a, b, c] = [face.corners[0], edge[0], edge[1]];
                ([apex, a, b, c], (a - apex).dot((b - apex).cross(c - apex)) / 6.0)
            })
        })
    }

    pub fn volume_and_centroid(&self) -> (f64, DVec3) {
        let (mut volume, mut moment) = (0.0, DVec3::ZERO);
        for (corners, part) in self.tetrahedra() {
            volume += part;
            moment += corners.iter().sum::<DVec3>() * (part / 4.0);
        }
        (volume, moment / volume)
    }
}

fn bounds(points: impl Iterator<Item = DVec3>) -> (DVec3, DVec3) {
    points.fold((DVec3::INFINITY, DVec3::NEG_INFINITY), |(low, high), it| (low.min(it), high.max(it)))
}

/// The corners of a convex polygon, each once, anticlockwise about `normal`.
fn in_order(points: Vec<DVec3>, normal: DVec3) -> Vec<DVec3> {
    let middle = points.iter().sum::<DVec3>() / points.len() as f64;
    let across = normal.any_orthonormal_vector();
    let up = normal.cross(across);
    let mut corners: Vec<(f64, DVec3)> = Vec::with_capacity(points.len() / 2);
    for point in points {
        if !corners.iter().any(|(_, known)| known.abs_diff_eq(point, ON_PLANE)) {
            corners.push((libm::atan2((point - middle).dot(up), (point - middle).dot(across)), point));
        }
    }
    corners.sort_by(|a, b| a.0.total_cmp(&b.0));
    corners.into_iter().map(|(_, corner)| corner).collect()
}
