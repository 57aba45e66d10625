//! Painting a cloth's points with the brush that paints bodies.

use super::Sheet;
use crate::edit::paint::Brush;
use crate::model::cloth::Cloth;
use glam::Vec3;
use itertools::chain;
use rapier3d::parry::query::{Ray, RayCast};
use rapier3d::parry::shape::Triangle;
use strum::IntoStaticStr;
use tonus_cloth::authoring::Map;

/// Values are written to two places.
const STEPS: f32 = 100.0;

/// What can be painted, each from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, IntoStaticStr)]
pub enum Paint {
    #[default]
    Freedom,
    Stiffening,
}

impl Paint {
    pub const ALL: [Self; 2] = [Self::Freedom, Self::Stiffening];

    pub fn label(self) -> &'static str {
        self.into()
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::Freedom => "How far each point may leave its place: 0 holds it, and 1 lets it fly.",
            Self::Stiffening => "Makes parts stiffer than the rest, as a collar or a hem is: 1 is like card.",
        }
    }

    /// Per point.
    pub fn values(self, sheet: &Sheet) -> Vec<f32> {
        match self {
            Self::Freedom => sheet.freedoms().collect(),
            Self::Stiffening => sheet.stiffenings().collect(),
        }
    }

    pub fn map(self, sheet: &mut Sheet) -> &mut Map {
        match self {
            Self::Freedom => &mut sheet.freedom,
            Self::Stiffening => &mut sheet.stiffening,
        }
    }
}

/// One press, drag and release. As on bodies, going over a point again does not build up.
#[derive(Debug, Clone)]
pub struct ClothStroke {
    brush: Brush,
    paint: Paint,
    columns: usize,
    /// Per point: the value before the stroke, and the most coverage so far.
    before: Vec<f32>,
    coverage: Vec<f32>,
}

impl ClothStroke {
    pub fn begin(brush: Brush, paint: Paint, sheet: &Sheet) -> Self {
        let before = paint.values(sheet);
        Self { brush, paint, columns: sheet.columns, coverage: vec![0.0; before.len()], before }
    }

    /// Paints around `at`, and always the nearest of the drawn `points`, so that a small brush does something.
    pub fn dab(&mut self, sheet: &mut Sheet, points: &[[f32; 3]], at: Vec3) {
        if points.len() != self.before.len() {
            return;
        }
        let nearest = points.iter().map(|&point| at.distance(point.into())).fold(f32::MAX, f32::min);
        for (index, &point) in points.iter().enumerate() {
            let reached = self.brush.coverage(at.distance(point.into()) - nearest);
            let opposite = index - index % self.columns + (self.columns - 1 - index % self.columns);
            for painted in [index, if self.brush.mirror { opposite } else { index }] {
                self.coverage[painted] = self.coverage[painted].max(reached);
            }
        }
        let value = |point: usize| {
            let change = (self.goal(point) - self.before[point]) * self.coverage[point] * self.brush.strength;
            ((self.before[point] + change).clamp(0.0, 1.0) * STEPS).round() / STEPS
        };
        let values: Vec<f32> = (0..points.len()).map(value).collect();
        *self.paint.map(sheet) = Map(values.chunks(self.columns).map(<[f32]>::to_vec).collect());
    }

    fn goal(&self, point: usize) -> f32 {
        let column = point % self.columns;
        let beside = [point - column.min(1), point + usize::from(column + 1 < self.columns)];
        let around = chain!(beside, [point, point.wrapping_sub(self.columns), point + self.columns]);
        self.brush.goal(self.before[point], around.filter_map(|point| self.before.get(point).copied()))
    }
}

/// Where a ray first meets a drawn cloth, and the normal on the ray's side.
pub fn pick(cloth: &Cloth, points: &[[f32; 3]], origin: Vec3, direction: Vec3) -> Option<[Vec3; 2]> {
    let ray = Ray::new(origin, direction);
    let hits = cloth.triangles().iter().filter_map(|triangle| {
        let [a, b, c] = triangle.map(|corner| Vec3::from(points[corner as usize]));
        Triangle::new(a, b, c).cast_local_ray_and_get_normal(&ray, f32::MAX, true)
    });
    let hit = hits.min_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact))?;
    Some([ray.point_at(hit.time_of_impact), hit.normal])
}
