//! Turns each item that a character drops into a loose prop.

use super::{System, Tick};
use crate::Error;
use crate::model::block::to_pose;
use crate::take::world::SceneWorld;
use crate::take::{Look, Take};
use glam::Vec3;
use rapier3d::parry::query::intersection_test;
use rapier3d::prelude::{ColliderHandle, Group, InteractionGroups};
use tonus_core::Event;
use tonus_core::authoring::Rigid;

/// 1/s. A hull is rounder than a real blade, and would roll on.
const SPIN_DAMPING: f32 = 0.5;

#[derive(Clone)]
pub(super) struct Dropping;

impl Dropping {
    /// Keeps each item's prop out of the world, and lets one that is parting from a character pass through it.
    pub fn start(world: &mut SceneWorld, take: &Take) -> Self {
        for (prop, _) in take.shot.looks.iter().filter(|(_, look)| matches!(look, Look::Item { .. })) {
            world.physics.bodies[world.props[*prop]].set_enabled(false);
        }
        Self
    }
}

/// The colliders that show characters.
fn shown(world: &SceneWorld) -> Vec<ColliderHandle> {
    let all = world.physics.colliders.iter().map(|(handle, _)| handle);
    all.filter(|&handle| world.shown.iter().any(|it| it.body_of(handle).is_some())).collect()
}

impl System<SceneWorld> for Dropping {
    fn after_step(&mut self, Tick { world, take, number, .. }: &mut Tick<SceneWorld>) -> Result<(), Error> {
        for (&prop, look) in &take.shot.clone().looks {
            let Look::Item { guest, item } = *look else { continue };
            let Some(character) = world.scene.characters().get(guest.map_or(0, |place| place + 1)) else {
                continue;
            };
            let dropped = character.events().iter().find_map(|event| match event {
                Event::Dropped(dropped) if dropped.item == item => Some(*dropped),
                _ => None,
            });
            if let Some((dropped, owner)) = dropped.zip(take.owner(guest)) {
                let (mut frame, body) = (
                    Rigid::from(&dropped.frame) * owner.socket(item).1,
                    &mut world.physics.bodies[world.props[prop]],
                );
                // The rest of the world has taken this step already.
                frame.position += Vec3::from(dropped.velocity) * take.shot.tuning.step_seconds();
                body.set_enabled(true);
                body.enable_ccd(true);
                body.set_angular_damping(SPIN_DAMPING);
                body.set_position(to_pose(&frame), true);
                body.set_linvel(dropped.velocity.into(), true);
                body.set_angvel(dropped.angular_velocity.into(), true);
                world.parting.push(body.colliders()[0]);
                world
                    .physics
                    .bodies
                    .propagate_modified_body_positions_to_colliders(&mut world.physics.colliders);
                take.restart_prop(prop, frame);
                take.dropped.push(((*number).max(0).unsigned_abs(), prop));
            }
        }
        if world.parting.is_empty() {
            return Ok(());
        }
        let (shown, colliders) = (shown(world), &mut world.physics.colliders);
        for &handle in &shown {
            colliders[handle].set_solver_groups(InteractionGroups::all().with_memberships(Group::GROUP_2));
        }
        world.parting.retain(|&handle| {
            let own = &colliders[handle];
            let overlaps = shown.iter().map(|&other| &colliders[other]).any(|other| {
                intersection_test(own.position(), own.shape(), other.position(), other.shape())
                    .is_ok_and(|it| it.intersecting)
            });
            let meets = if overlaps { !Group::GROUP_2 } else { Group::ALL };
            colliders[handle].set_solver_groups(InteractionGroups::all().with_filter(meets));
            overlaps
        });
        Ok(())
    }
}
