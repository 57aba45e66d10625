//! Masses and moments of the bodies, with their props, and of the subtrees that joints carry.

use super::bounds::{Capsule, OrientedBox};
use super::geometry::Geometry;
use super::{Binding, BoundBody};
use crate::constants::FREE_JOINT_MASS_SHARE;
use crate::math::{Rigid, turn_between};
use crate::tuning::ragdoll::Shape;
use glam::{Quat, Vec3};

impl Binding {
    pub(super) fn weigh(&mut self) {
        let tuning = &self.tuning.0;
        for (index, (bound, body)) in self.bodies.iter_mut().zip(&tuning.ragdoll.bodies).enumerate() {
            let props =
                self.props.iter().filter(|prop| prop.body == index).map(|prop| (&prop.shape, prop.mass));
            bound.measure(&std::iter::once((&body.shape, body.mass)).chain(props).collect::<Vec<_>>());
        }
        let ratio = tuning.solver.max_mass_ratio;
        for index in (0..self.bodies.len()).rev() {
            if let Some(parent) =
                self.bodies[index].parent.filter(|_| ratio > 0.0 && !self.is_passenger_root(index))
            {
                let raised = (self.bodies[index].mass / ratio / self.bodies[parent].mass).max(1.0);
                self.bodies[parent].mass *= raised;
                self.bodies[parent].inertia.0 *= raised;
            }
        }
        for index in 0..self.bodies.len() {
            let BoundBody { mass, center, reach, .. } = self.bodies[index];
            for above in self.pulled_chain(index).collect::<Vec<_>>() {
                let distance = (self.rest[index].position + center).distance(self.rest[above].position);
                let body = &mut self.bodies[above];
                body.subtree_mass += mass;
                // A body centred on its joint still needs strength to turn.
                body.subtree_moment += mass * distance.max(0.5 * reach);
                body.subtree_point_inertia += mass * distance * distance;
            }
        }
        let free = FREE_JOINT_MASS_SHARE * self.total_mass();
        self.bodies.iter_mut().for_each(|body| body.freedom = (free / body.subtree_mass).min(1.0));
        for body in 0..self.bodies.len() {
            if self.props.iter().any(|prop| prop.body == body && prop.moved != Rigid::IDENTITY) {
                self.place_props(body);
            }
        }
    }
}

impl BoundBody {
    /// `parts` are shapes and their masses, the body's own first.
    fn measure(&mut self, parts: &[(&Shape, f32)]) {
        self.mass = parts.iter().map(|(_, mass)| mass).sum();
        self.center = parts.iter().map(|(shape, mass)| middle(shape) * (mass / self.mass)).sum();
        self.geometry = parts.iter().map(|(shape, _)| Geometry::new(shape)).collect();
        self.corners.clear();
        for (place, &(shape, mass)) in parts.iter().enumerate() {
            let (corners, radius) = shape.corners();
            self.corners.extend(corners.into_iter().map(|corner| (corner, radius)));
            let (moments, axes) = inertia_per_kilogram(shape);
            let apart = middle(shape).distance_squared(self.center);
            if place == 0 {
                self.inertia = ((moments + apart) * mass, axes);
            } else {
                self.inertia.0 += (moments.max_element() + apart) * mass;
            }
        }
        let at_rest =
            |((shape, _), geometry): (&(&Shape, f32), &Geometry)| (geometry.offset, shape.corners().0);
        self.props_at_rest = parts.iter().zip(&self.geometry).skip(1).map(at_rest).collect();
        self.enclose();
        (self.subtree_mass, self.subtree_moment, self.subtree_point_inertia) = (0.0, 0.0, 0.0);
    }

    /// Fits its bounds to its corners.
    pub(super) fn enclose(&mut self) {
        let radius_about = |point: Vec3| {
            self.corners.iter().map(|(corner, radius)| corner.distance(point) + radius).fold(0.0, f32::max)
        };
        (self.reach, self.span) = (radius_about(self.center), radius_about(Vec3::ZERO));
        self.capsule = Capsule::around(&self.corners, self.inertia.1);
        self.oriented_box = OrientedBox::around(&self.corners, self.inertia.1);
        self.swept = super::bounds::Swept::of(&self.geometry, &self.capsule);
    }
}

fn middle(shape: &Shape) -> Vec3 {
    let (corners, _) = shape.corners();
    corners.iter().sum::<Vec3>() / corners.len() as f32
}

/// Principal moments and axes of a solid cylinder or box of the shape's extent. The inertia floors make more
/// exactness pointless.
fn inertia_per_kilogram(shape: &Shape) -> (Vec3, Quat) {
    let of_box = |half: Vec3| (Vec3::splat(half.length_squared()) - half * half) / 3.0;
    match shape {
        Shape::Capsule { a, b, radius } => {
            let axis = Vec3::from(*b) - Vec3::from(*a);
            let across = radius * radius / 4.0 + (axis.length() + 4.0 / 3.0 * radius).powi(2) / 12.0;
            let moments = Vec3::new(0.45 * radius * radius, across, across);
            (moments, turn_between(Vec3::X, axis.normalize_or(Vec3::X)))
        }
        Shape::Box { rotation, half, .. } => {
            (of_box(Vec3::from(*half)), Quat::from_array(*rotation).normalize())
        }
        Shape::Hull { points } => {
            let center = middle(shape);
            let offsets = points.iter().map(|point| (Vec3::from(*point) - center).abs());
            (of_box(offsets.fold(Vec3::ZERO, Vec3::max)), Quat::IDENTITY)
        }
    }
}
