//! Takes and ends a scenario's grips, by the calls that a game makes.

use super::{System, Tick};
use crate::Error;
use crate::model::block::to_pose;
use crate::model::error::{invalid, unknown};
use crate::model::scenario::{Grip, GripOn, Thing};
use crate::take::Take;
use crate::take::world::{SceneWorld, World};
use glam::Vec3;
use rapier3d::parry::query::{ClosestPoints, closest_points};
use rapier3d::prelude::Collider;
use tonus_core::authoring::{collider_for, file, inside, simulated};
use tonus_core::scene::{Character, Target};

#[derive(Clone, Default)]
pub(super) struct Grips {
    has_begun: bool,
}

impl System<SceneWorld> for Grips {
    fn before_step(&mut self, tick: &mut Tick<SceneWorld>) -> Result<(), Error> {
        let (shot, step) = (&tick.take.shot, tick.number - 1);
        let grips = || shot.scenario.grips.iter().filter(|_| shot.holds_on);
        let hold = |world: &mut SceneWorld, grip: &Grip| {
            take_hold(world, tick.take, grip)
                .map_err(|error| invalid(shot.scenario.place(&grip.name()), error.to_string()))
        };
        // One that hangs from the start must not fall in the pre-roll, in which nothing breaks.
        let is_first = !std::mem::replace(&mut self.has_begun, true) && step < 0;
        for grip in grips().filter(|it| {
            is_first && it.from_s == 0.0 && it.until_s != Some(0.0) && matches!(it.to, GripOn::Point(_))
        }) {
            hold(tick.world, &Grip { breaks_at: None, ..grip.clone() })?;
        }
        for grip in grips().filter(|grip| grip.until_s.is_some_and(|until| shot.step_of(until) == step)) {
            tick.world.character_mut().let_go(shot.named_bone(&grip.bone)?);
        }
        for grip in grips().filter(|grip| {
            shot.step_of(grip.from_s) == step && grip.until_s.is_none_or(|it| shot.step_of(it) > step)
        }) {
            hold(tick.world, grip)?;
        }
        Ok(())
    }
}

/// The shape of the body that moves a bone, where that is now, and the body's middle.
fn placed(character: &Character, bone: usize) -> (Collider, Vec3) {
    let binding = inside(character).binding;
    let body = binding.body_of(bone).unwrap_or(0);
    let (mut collider, frame) =
        (collider_for(&file(&binding.tuning).ragdoll.bodies[body].shape), simulated(character, body));
    collider.set_position(to_pose(&frame) * *collider.position());
    let middle = *collider.position() * collider.shape().compute_local_aabb().center();
    (collider, middle)
}

fn take_hold(world: &mut SceneWorld, take: &Take, grip: &Grip) -> Result<(), tonus_core::Error> {
    let (shot, bone) = (&take.shot, take.shot.named_bone(&grip.bone)?);
    let (own, middle) = placed(world.character(), bone);
    let nearest = |other: &Collider| match closest_points(
        own.position(),
        own.shape(),
        other.position(),
        other.shape(),
        f32::MAX,
    ) {
        Ok(ClosestPoints::WithinMargin(point, to)) => [point, to],
        _ => [middle; 2],
    };
    let ([point, to], target) = match &grip.to {
        GripOn::Point(point) => {
            let point = Vec3::from(*point);
            ([middle, point + Vec3::Y * shot.stage.as_ref().map_or(0.0, |stage| stage.height(point))], None)
        }
        GripOn::Prop(name) => {
            let names = || shot.objects.props.iter().map(|prop| &prop.name);
            let prop = names().position(|it| it == name).ok_or_else(|| unknown("prop", name, names()))?;
            // One that has broken, or has not been thrown yet, is not there to take.
            let Some(body) = world.loose_body(prop)? else { return Ok(()) };
            let collider = world.physics.bodies[world.props[prop]].colliders()[0];
            (nearest(&world.physics.colliders[collider]), Some(Target::LooseBody(body)))
        }
        GripOn::Character { name, bone } => {
            let names = || shot.scenario.characters.iter().map(|it| &it.name);
            let place =
                names().position(|it| it == name).ok_or_else(|| unknown("character", name, names()))?;
            let (other, bone) = (&world.scene.characters()[place + 1], shot.guests[place].named_bone(bone)?);
            (nearest(&placed(other, bone).0), Some(Target::Character { id: other.id(), bone }))
        }
    };
    let made = tonus_core::Grip::new(bone, point.to_array())
        .drawn_to(to.to_array())
        .breaking_at(grip.breaks_at.unwrap_or(f32::INFINITY));
    let (made, id) = (if grip.rigid { made.rigid() } else { made }, world.character().id());
    match target {
        Some(target) => world.scene.grip(id, made, target),
        None => world.character_mut().grip(made),
    }
}
