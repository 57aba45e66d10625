//! Grips, in every host.

use crate::game::*;
use crate::yard::*;
use glam::{Quat, Vec3};
use tonus_core::scene::Target;
use tonus_core::{Event, Grip, Transform};

const HAND: usize = 14;
const WRIST: [f32; 3] = [-0.745, 1.44, -0.015];

#[test]
fn a_corpse_hangs_by_its_weight_and_a_weak_grip_breaks() {
    let (bar, mass) = (
        Vec3::new(-0.3, 2.5, 0.0),
        tonus_core::authoring::file(&tuning()).ragdoll.bodies.iter().map(|it| it.mass).sum::<f32>(),
    );
    for (host, mut yard) in Yard::of_each_host() {
        yard.corpse(Transform::IDENTITY);
        on!(yard, 0, |it| it.grip(Grip::new(HAND, WRIST).drawn_to(bar.to_array()))).unwrap();
        yard.run(240);
        let force = |_| {
            yard.run(1);
            on!(yard, 0, |it| it.grip_force(HAND)).unwrap()
        };
        let mean = (0..150).map(force).sum::<f32>() / 150.0;
        assert!((mean / (9.81 * mass) - 1.0).abs() < 0.15, "{host}: {mean} N for {mass} kg");
        let hand = yard.body(0, "rightHand").0;
        assert!(hand.distance(bar) < 0.01, "{host}: {hand}");

        on!(yard, 0, |it| it.grip(Grip::new(HAND, hand.to_array()).breaking_at(0.3 * mean))).unwrap();
        let is_lost = |_: &usize| {
            yard.run(1);
            on!(yard, 0, |it| it.events().contains(&Event::LostGrip { bone: HAND }))
        };
        assert_eq!((0..120).filter(is_lost).count(), 1, "{host}");
        assert!(yard.body(0, "hips").0.y < 0.5, "{host}");
    }
}

#[test]
fn a_hand_carries_a_crate_along() {
    for (host, mut yard) in Yard::of_each_host() {
        yard.spawn(&tuning(), Transform::IDENTITY);
        let place = Vec3::new(-0.82, 1.2, 0.0);
        let (body, grip) = (yard.add_crate(Vec3::splat(0.1), 3.0, place), Grip::new(HAND, [-0.82, 1.4, 0.0]));
        match &mut yard.cast {
            Cast::Guests(guests) => guests[0].grip_collider(grip, yard.world.bodies[body].colliders()[0]),
            Cast::Scene(scene, loose) => {
                scene.grip(scene.characters()[0].id(), grip, Target::LooseBody(loose[0].1))
            }
        }
        .unwrap();
        for step in 0..180 {
            yard.keys[0].1.translation[2] = (step as f32 / 60.0).min(2.0);
            yard.run(1);
        }
        let carried = yard.world.bodies[body].translation() - place;
        assert!(carried.distance(Vec3::Z * 2.0) < 0.3, "{host}: {carried}");
    }
}

#[test]
fn a_walker_drags_a_corpse_until_either_lets_go() {
    let [_, (_, mut yard)] = Yard::of_each_host();
    yard.spawn(&tuning(), Transform::IDENTITY);
    yard.corpse(placed(Vec3::new(-1.7, 0.0, 0.0), Quat::IDENTITY));
    let Cast::Scene(scene, _) = &mut yard.cast else { unreachable!() };
    let [first, second] = [0, 1].map(|it| scene.characters()[it].id());
    scene
        .grip(first, Grip::new(HAND, [-0.85, 1.44, 0.0]), Target::Character { id: second, bone: 8 })
        .unwrap();
    assert!(scene.grip(first, Grip::new(HAND, WRIST), Target::Character { id: first, bone: 8 }).is_err());
    for step in 0..240 {
        yard.keys[0].1.translation[2] = step as f32 / 60.0;
        yard.run(1);
    }
    let gap = yard.body(0, "rightHand").0.distance(yard.body(1, "leftHand").0);
    assert!(yard.body(1, "hips").0.z > 2.3 && gap < 0.3, "{}, {gap}", yard.body(1, "hips").0);
    on!(yard, 1, |it| it.let_go(8));
    yard.run(3);
    assert_eq!(on!(yard, 0, |it| it.grip_force(HAND)), None);
}
