//! What is around a character in one step: obstacles, and company.

use crate::binding::Binding;
use crate::constants::{COMPANY_MARGIN, CONTACT_LOOKAHEAD};
use crate::event::ObstacleId;
use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::math::Pose;
use rapier3d::parry::shape::Shape;

/// Where a character's bodies may go in one step.
pub(crate) struct Search<'a> {
    binding: &'a Binding,
    /// Per body: its centre of mass at the step's start and at its end.
    pub paths: &'a [[Vec3; 2]],
    /// Of all the bodies along their paths.
    extent: Aabb,
    /// Whether the character has only just come here.
    pub is_fresh: bool,
}

impl<'a> Search<'a> {
    pub fn new(binding: &'a Binding, paths: &'a [[Vec3; 2]], is_fresh: bool) -> Self {
        let search = Self { binding, paths, extent: Aabb::new_invalid(), is_fresh };
        Self { extent: search.swept().fold(search.extent, |all, one| all.merged(&one)), ..search }
    }

    /// All that may matter touches these.
    pub fn bounds(&self) -> Aabb {
        self.extent.loosened(CONTACT_LOOKAHEAD * self.binding.size)
    }

    fn swept(&self) -> impl Iterator<Item = Aabb> {
        let reaches = self.binding.bodies.iter().map(|body| body.reach + COMPANY_MARGIN * self.binding.size);
        let swept =
            |([from, to], reach): (&[Vec3; 2], f32)| Aabb::new(from.min(*to) - reach, from.max(*to) + reach);
        self.paths.iter().zip(reaches).map(swept)
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Material {
    /// It multiplies the body's.
    pub friction: f32,
    /// It counts where it is more than the body's.
    pub restitution: f32,
}

/// Something that the character cannot move, as it will be at the step's end.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Obstacle {
    pub id: ObstacleId,
    pub pose: Pose,
    pub bounds: Aabb,
    pub material: Material,
    /// A point and the normal of its face, if that one face is all that the character can meet.
    pub flat: Option<(Vec3, Vec3)>,
}

#[derive(Debug, Default)]
pub(crate) struct Survey {
    /// In the order of their ids.
    pub obstacles: Vec<Obstacle>,
    /// Whether any of them moves.
    pub any_moves: bool,
    /// Whether the character is about to touch something that only the world's own solver can deal with.
    pub in_company: bool,
}

impl Survey {
    pub fn clear(&mut self) {
        self.obstacles.clear();
        (self.any_moves, self.in_company) = (false, false);
    }

    /// Returns whether planes tell all that a step needs of it. A face that is found before the step says little of
    /// where a moving shape will meet the body.
    pub fn add_obstacle(
        &mut self,
        search: &Search,
        id: ObstacleId,
        shape: &dyn Shape,
        pose: Pose,
        material: Material,
        moves: bool,
    ) -> bool {
        let flat = only_face(shape, &pose, &search.extent, search.paths);
        let bounds = if flat.is_some() { search.extent } else { shape.compute_aabb(&pose) };
        let place = self.obstacles.partition_point(|other| other.id < id);
        self.obstacles.insert(place, Obstacle { id, pose, bounds, material, flat });
        self.any_moves |= moves;
        flat.is_some() || !moves
    }

    /// `bounds` hold the thing throughout the step.
    pub fn add_company(&mut self, search: &Search, bounds: impl FnOnce() -> Aabb) {
        self.in_company = self.in_company || {
            let bounds = bounds();
            bounds.intersects(&search.extent) && search.swept().any(|own| own.intersects(&bounds))
        };
    }
}

/// A half-space's face, or that of a box which is wider than `extent` and has all of `paths` starting in front.
/// Most floors and walls are one or the other, and a plane needs no query.
pub(super) fn only_face(
    shape: &dyn Shape,
    pose: &Pose,
    extent: &Aabb,
    paths: &[[Vec3; 2]],
) -> Option<(Vec3, Vec3)> {
    if let Some(half_space) = shape.as_halfspace() {
        return Some((pose.translation, pose.rotation * half_space.normal));
    }
    let (half, local) = (shape.as_cuboid()?.half_extents, extent.transform_by(&pose.inverse()));
    let overhang = local.mins.abs().max(local.maxs.abs()).cmpgt(half).bitmask();
    let axis = overhang.is_power_of_two().then_some(overhang.trailing_zeros() as usize)?;
    let start = pose.inverse_transform_point(paths[0][0]);
    let normal = pose.rotation * (Vec3::AXES[axis] * start[axis].signum());
    let point = pose.translation + normal * half[axis];
    paths.iter().all(|[from, _]| (*from - point).dot(normal) > 0.0).then_some((point, normal))
}
