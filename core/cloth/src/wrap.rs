//! A modelled mesh that moves with a cloth's points.

use crate::pattern::Pattern;
use glam::{Mat3A, Vec3A};
use tonus_core::Error;

/// The freedom from which a vertex is all the cloth's. Below it, the vertex keeps some of its own skinning.
const ALL_CLOTH: f32 = 0.3;

/// A mesh's vertices, each fastened to the nearest triangle of a cloth.
#[derive(Debug, Clone)]
pub struct Wrap {
    vertices: Vec<Fastening>,
    point_count: usize,
}

#[derive(Debug, Clone, Copy)]
struct Fastening {
    corners: [u32; 3],
    /// Along two of the triangle's edges, and along its normal.
    place: Vec3A,
    share: f32,
}

/// A triangle's first corner, and its two edges from there with its normal.
fn frame([a, b, c]: [Vec3A; 3]) -> (Vec3A, Mat3A) {
    (a, Mat3A::from_cols(b - a, c - a, (b - a).cross(c - a).normalize_or_zero()))
}

impl Wrap {
    pub(crate) fn new(pattern: &Pattern, vertices: &[[f32; 3]]) -> Self {
        let freedoms: Vec<f32> = pattern.sheet.freedoms().collect();
        let rest =
            |corners: [u32; 3]| corners.map(|it| pattern.mount.rest + pattern.points[it as usize].rest);
        let middles =
            pattern.triangles.iter().map(|&corners| (corners, rest(corners).iter().sum::<Vec3A>() / 3.0));
        let middles: Vec<([u32; 3], Vec3A)> = middles.collect();
        let fasten = |&vertex: &[f32; 3]| {
            let vertex = Vec3A::from(vertex);
            let nearest = middles
                .iter()
                .min_by(|a, b| a.1.distance_squared(vertex).total_cmp(&b.1.distance_squared(vertex)));
            let corners = nearest.map_or([0; 3], |it| it.0);
            let (origin, axes) = frame(rest(corners));
            let place =
                Some(axes.inverse() * (vertex - origin)).filter(|it| it.is_finite()).unwrap_or_default();
            let [a, b, c] = corners.map(|it| freedoms[it as usize]);
            let freedom = a + (b - a) * place.x + (c - a) * place.y;
            Fastening { corners, place, share: (freedom / ALL_CLOTH).clamp(0.0, 1.0) }
        };
        Self { vertices: vertices.iter().map(fasten).collect(), point_count: pattern.points.len() }
    }

    /// Moves the mesh's `vertices`, which come skinned to the drawn pose, to the `points` that
    /// [`Cloth::draw`](crate::Cloth::draw) gave. All are in the world. Those that are painted as fixed stay.
    ///
    /// # Errors
    /// If they are not as many as the cloth's points, or as the vertices that were wrapped.
    pub fn deform(&self, points: &[[f32; 3]], vertices: &mut [[f32; 3]]) -> Result<(), Error> {
        if (points.len(), vertices.len()) != (self.point_count, self.vertices.len()) {
            let reason = format!("it needs {} points and {} vertices", self.point_count, self.vertices.len());
            return Err(Error::Invalid { place: "a cloth's mesh".to_owned(), reason });
        }
        for (vertex, Fastening { corners, place, share }) in vertices.iter_mut().zip(&self.vertices) {
            let (origin, axes) = frame(corners.map(|it| points[it as usize].into()));
            *vertex = Vec3A::from(*vertex).lerp(origin + axes * *place, *share).into();
        }
        Ok(())
    }
}
