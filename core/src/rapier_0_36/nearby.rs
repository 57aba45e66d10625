//! Sorts the colliders around a character into obstacles and company.

use super::Sets;
use super::bodies::Bodies;
use super::parking::is_parked;
use crate::collision::survey::{Material, Search, Survey};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

impl Bodies {
    /// Fixed and kinematic colliders are obstacles. Company is what the character can move, or what the game watches
    /// through a sensor, a hook or rapier's events.
    pub(super) fn survey(&self, sets: &Sets, search: &Search, survey: &mut Survey) {
        survey.clear();
        let seconds = sets.integration_parameters.dt;
        let sort = |(handle, collider): (ColliderHandle, &Collider)| {
            let body = collider.parent().and_then(|body| sets.bodies.get(body));
            let is_obstacle =
                !collider.is_sensor() && body.is_none_or(|body| !body.is_dynamic() && !is_parked(body));
            let mut is_company =
                !is_obstacle || !collider.active_hooks().is_empty() || !collider.active_events().is_empty();
            if is_obstacle {
                let pose = body.map_or(*collider.position(), |body| next_pose(collider, body, seconds));
                let material =
                    Material { friction: collider.friction(), restitution: collider.restitution() };
                let moves = body.is_some_and(|body| body.is_kinematic() && body.is_moving());
                is_company |= !survey.add_obstacle(
                    search,
                    handle.into_raw_parts(),
                    collider.shape(),
                    pose,
                    material,
                    moves,
                );
            }
            if is_company {
                survey.add_company(search, || {
                    let speed =
                        body.map_or(0.0, |body| body.velocity_at_point(collider.translation()).length());
                    collider.compute_aabb().loosened(speed * seconds)
                });
            }
        };
        // A private world has no groups, and fetching the collider would cost a large crowd a wait for memory.
        let groups = self.is_shared.then(|| sets.colliders[self.parts[0].collider].collision_groups());
        let filter = QueryFilter { groups, ..QueryFilter::new() };
        self.visit_others(sets, filter, search.bounds(), search.is_fresh, sort);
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
