//! Sorts the colliders around a character into obstacles and company.

use super::Sets;
use super::bodies::Bodies;
use super::obstacles::Obstacles;
use super::parking::is_parked;
use crate::constants::{COMPANY_MARGIN, CONTACT_LOOKAHEAD};
use crate::step::State;
use glam::Vec3;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

/// A fixed or kinematic collider, as it will be at the step's end.
#[derive(Debug, Clone, Copy)]
pub(super) struct Nearby {
    pub handle: ColliderHandle,
    pub pose: Pose,
    pub bounds: Aabb,
    /// A point and the normal of its face, if that one face is all that the character can meet.
    pub flat: Option<(Vec3, Vec3)>,
}

impl Bodies {
    /// Lists the obstacles near the bodies' paths. Returns whether the character is in company: about to touch
    /// something that moves or that it can move, or that the game watches through a sensor, a hook or rapier's events.
    pub(super) fn sort_nearby(&self, sets: &Sets, state: &State, found: &mut Obstacles) -> bool {
        let (binding, Obstacles { nearby, any_moves, paths, .. }) = (&state.binding, found);
        let swept = || {
            let reaches = binding.bodies.iter().map(|body| body.reach + COMPANY_MARGIN * binding.size);
            paths
                .iter()
                .zip(reaches)
                .map(|([from, to], reach)| Aabb::new(from.min(*to) - reach, from.max(*to) + reach))
        };
        let extent = swept().fold(Aabb::new_invalid(), |all, one| all.merged(&one));
        let mut in_company = false;
        *any_moves = false;
        let sort = |(handle, collider): (ColliderHandle, &Collider)| {
            let body = collider.parent().and_then(|body| sets.bodies.get(body));
            let is_obstacle =
                !collider.is_sensor() && body.is_none_or(|body| !body.is_dynamic() && !is_parked(body));
            let mut is_company =
                !is_obstacle || !collider.active_hooks().is_empty() || !collider.active_events().is_empty();
            if is_obstacle {
                let pose = body.map_or(*collider.position(), |body| next_pose(collider, body, state.seconds));
                let flat = only_face(collider.shape(), &pose, &extent, paths);
                let bounds = if flat.is_some() { extent } else { collider.shape().compute_aabb(&pose) };
                // A face found before the step says little of where a moving shape will meet the body.
                let moves = body.is_some_and(|body| body.is_kinematic() && body.is_moving());
                is_company |= flat.is_none() && moves;
                *any_moves |= moves;
                nearby.push(Nearby { handle, pose, bounds, flat });
            }
            if is_company && !in_company {
                let speed = body.map_or(0.0, |body| body.velocity_at_point(collider.translation()).length());
                let bounds = collider.compute_aabb().loosened(speed * state.seconds);
                in_company = bounds.intersects(&extent) && swept().any(|own| own.intersects(&bounds));
            }
        };

        let bounds = extent.loosened(CONTACT_LOOKAHEAD * binding.size);
        // A private world has no groups, and fetching the collider would cost a large crowd a wait for memory.
        let groups = self.is_shared.then(|| sets.colliders[self.parts[0].collider].collision_groups());
        let filter = QueryFilter { groups, ..QueryFilter::new() };
        self.visit_others(sets, filter, bounds, state.restart || state.jumped, sort);
        nearby.sort_unstable_by_key(|obstacle| obstacle.handle.into_raw_parts());
        in_company
    }

    /// For a character that stays on its keys, and needs no obstacles.
    pub(super) fn is_in_company(&mut self, sets: &Sets, state: &State) -> bool {
        let mut obstacles = std::mem::take(&mut self.obstacles);
        obstacles.nearby.clear();
        obstacles.paths.clear();
        let bodies = self.parts.iter().map(|part| &sets.bodies[part.body]).zip(&state.binding.bodies);
        obstacles.paths.extend(bodies.map(|(body, bound)| {
            let center = body.position() * bound.center;
            [center, center + body.linvel() * state.seconds]
        }));
        let in_company = self.sort_nearby(sets, state, &mut obstacles);
        self.obstacles = obstacles;
        in_company
    }

    /// The broad phase has not seen colliders that were added since the last step, so a fresh start searches them
    /// all, apart from a crowd's.
    fn visit_others(
        &self,
        sets: &Sets,
        filter: QueryFilter,
        bounds: Aabb,
        is_fresh: bool,
        visit: impl FnMut((ColliderHandle, &Collider)),
    ) {
        let counts = |(handle, collider): &(ColliderHandle, &Collider)| {
            filter.test(sets.bodies, *handle, collider) && self.body_of(*handle).is_none()
        };
        if is_fresh {
            let is_near = |(_, collider): &(ColliderHandle, &Collider)| {
                !collider.parent().and_then(|body| sets.bodies.get(body)).is_some_and(is_parked)
                    && collider.compute_aabb().intersects(&bounds)
            };
            return sets.colliders.iter_enabled().filter(is_near).filter(counts).for_each(visit);
        }
        let dispatcher = sets.narrow_phase.query_dispatcher();
        let tree = sets.broad_phase.as_query_pipeline(dispatcher, sets.bodies, sets.colliders, filter).bvh;
        // Most of what is found is its own, which an index tells without fetching the collider.
        let is_other = |leaf: &u32| self.parts.iter().all(|part| part.collider.into_raw_parts().0 != *leaf);
        let found = tree
            .intersect_aabb(&bounds)
            .filter(is_other)
            .filter_map(|leaf| sets.colliders.get_unknown_gen(leaf));
        found.map(|(collider, handle)| (handle, collider)).filter(counts).for_each(visit);
    }
}

fn next_pose(collider: &Collider, body: &RigidBody, seconds: f32) -> Pose {
    let next = match body.body_type() {
        RigidBodyType::KinematicPositionBased => *body.next_position(),
        RigidBodyType::KinematicVelocityBased => body.predict_position_using_velocity(seconds),
        _ => return *collider.position(),
    };
    next * body.position().inverse() * *collider.position()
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
