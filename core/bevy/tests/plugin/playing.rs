//! Cues, obstacles, events and despawning.

use crate::editor::{mannequin, tonus};
use crate::game::Game;
use bevy_camera::visibility::Visibility;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_math::primitives::Cuboid;
use bevy_tonus::{Action, Obstacle, Physical, Simulation};
use bevy_transform::prelude::*;

#[test]
fn a_reaction_knocks_the_head_back_and_it_returns() {
    let mut game = Game::new(mannequin().path());
    game.make_physical();
    game.run(15);
    let rest = game.at("head");
    game.cue(Action::react("flinch", "head", Vec3::NEG_Z));
    game.run(8);
    assert!(game.at("head").z < rest.z - 0.02, "{} from {rest}", game.at("head"));
    game.run(80);
    assert!(game.at("head").distance(rest) < 0.01, "{} from {rest}", game.at("head"));
}

#[test]
fn a_limp_character_lands_on_the_floor_and_gets_up_where_it_lies() {
    let mut game = Game::new(mannequin().path());
    // Under a parent, so that moving the entity takes more than copying the root.
    let parent = Transform::from_xyz(5.0, 0.0, 2.0).looking_to(Vec3::X, Vec3::Y);
    game.app.world_mut().spawn(parent).add_child(game.hero);
    game.play("idle").repeat();
    game.make_physical();
    game.cue(Action::GoLimp { seconds: 0.0 });
    game.run(1);
    game.shove();
    game.run(100);
    let lying = game.at("hips");
    assert!((0.0..0.3).contains(&lying.y) && lying.x > 5.7, "{lying}");
    let hips = game.simulation().bone("hips");
    assert!(game.events.iter().any(|event| (event.bone, event.obstacle) == (hips, Some(game.floor))));

    let is_face_up = game.simulation().character().unwrap().is_face_up();
    game.play(if is_face_up { "get_up_back" } else { "get_up_front" });
    game.cue(Action::GetUp { seconds: 0.5 });
    while !game.player().all_finished() {
        let before = game.at("hips");
        game.run(1);
        assert!(
            game.at("hips").distance(before) < 0.06,
            "the hips jump from {before} to {}",
            game.at("hips")
        );
    }
    assert!(
        game.at("head").y > 1.4 && game.at("hips").with_y(0.0).distance(lying) < 1.0,
        "{}",
        game.at("hips")
    );
    assert_eq!(game.troubles, [""; 0]);
}

#[test]
fn a_teleported_character_arrives_at_rest() {
    let mut game = Game::new(mannequin().path());
    game.make_physical();
    game.run(15);
    let expected = game.at("head") + Vec3::X;
    game.transform(game.hero).translation.x = 1.0;
    game.cue(Action::Teleported);
    game.run(1);
    for _ in 0..10 {
        game.run(1);
        assert!(game.at("head").distance(expected) < 0.005, "{}", game.at("head"));
    }
}

#[test]
fn obstacles_hold_lift_and_drop_a_body_as_they_are_added_moved_and_removed() {
    let mut game = Game::playing(mannequin().path(), "idle");
    let table = Transform::from_xyz(0.0, -0.5, 0.0).with_scale(Vec3::new(6.0, 1.0, 6.0));
    let table = game.app.world_mut().spawn((Obstacle::Cuboid(Vec3::ONE), table)).id();
    let ground = Obstacle::from_mesh(&Cuboid::new(20.0, 1.0, 20.0).into()).unwrap();
    game.app.world_mut().entity_mut(game.floor).insert((ground, Transform::from_xyz(0.0, -1.0, 0.0)));
    game.cue(Action::set_profile("limp", 0.0));
    game.shove();
    game.run(100);
    let lying = game.at("hips").y;
    assert!((0.0..0.3).contains(&lying), "{lying}");
    for _ in 0..30 {
        game.transform(table).translation.y += 0.01;
        game.run(1);
    }
    assert!(game.at("hips").y > lying + 0.2, "{}", game.at("hips"));
    game.app.world_mut().despawn(table);
    game.run(50);
    assert!((-0.5..-0.1).contains(&game.at("hips").y), "{}", game.at("hips"));
}

#[test]
fn removing_the_component_gives_the_keyframes_back_and_despawning_leaves_nothing() {
    let mut game = Game::new(mannequin().path());
    let snapshot = |world: &mut World| -> Vec<(Entity, Transform, usize)> {
        let mut nodes = world.query_filtered::<EntityRef, With<Transform>>();
        let node = |node: EntityRef| (node.id(), *node.get().unwrap(), node.archetype().component_count());
        let mut nodes: Vec<_> = nodes.iter(world).map(node).collect();
        nodes.sort_by_key(|node| node.0);
        nodes
    };
    let before = snapshot(game.app.world_mut());
    game.make_physical();
    game.cue(Action::GoLimp { seconds: 0.0 });
    game.run(20);
    assert_ne!(snapshot(game.app.world_mut()), before);
    game.app.world_mut().entity_mut(game.hero).remove::<Physical>();
    game.run(1);
    assert_eq!(snapshot(game.app.world_mut()), before);

    game.make_physical();
    game.run(3);
    game.cue(Action::GoLimp { seconds: 0.0 });
    game.app.world_mut().despawn(game.hero);
    game.run(2);
    assert_eq!(snapshot(game.app.world_mut()).len(), 1, "only the floor remains");
    assert_eq!(game.troubles, [""; 0]);
}

#[test]
fn a_stagger_moves_a_displaceable_entity_and_any_other_walks_back() {
    for is_displaceable in [true, false] {
        let mut game = Game::new(mannequin().path());
        game.play("idle").repeat();
        game.make_physical();
        if is_displaceable {
            game.app.world_mut().entity_mut(game.hero).insert(bevy_tonus::Displaceable);
        }
        game.run(15);
        game.cue(Action::hit("chest", Vec3::NEG_Z, 1.5));
        let mut furthest = 0.0_f32;
        for _ in 0..360 {
            let before = game.at("hips");
            game.run(1);
            assert!(game.at("hips").distance(before) < 0.04, "the hips jump from {before}");
            furthest = furthest.min(before.z);
        }
        let (hips, entity) =
            (game.at("hips"), game.app.world().get::<Transform>(game.hero).unwrap().translation);
        assert!(furthest < -0.5 && (hips.z - entity.z).abs() < 0.05, "{furthest}, {hips} and {entity}");
        assert_eq!(entity.z < -0.5, is_displaceable);
        assert!(game.events.iter().any(|it| it.event == bevy_tonus::tonus_core::Event::Recovered));
    }
}

#[test]
fn a_grip_holds_a_limp_character_up_until_it_lets_go() {
    let mut game = Game::playing(mannequin().path(), "idle");
    let to = Vec3::new(0.0, 2.4, 0.0);
    game.cue(Action::Grip { bone: "rightHand".into(), to, breaks_at: f32::INFINITY });
    game.cue(Action::GoLimp { seconds: 0.1 });
    game.run(90);
    assert!(game.at("rightHand").distance(to) < 0.03, "{}", game.at("rightHand"));
    game.cue(Action::LetGo("rightHand".into()));
    game.run(120);
    assert!(game.at("rightHand").y < 0.6, "{}", game.at("rightHand"));
}

#[test]
fn only_the_equipment_that_is_carried_is_visible() {
    let folder = mannequin();
    tonus(folder.path(), "equipment hero.tonus visor --kind equipment --shown false --set masked");
    tonus(folder.path(), "export hero.tonus -o hero.tuning.json");
    let mut game = Game::playing(folder.path(), "idle");
    let mut is_hidden_after = |action: Action| {
        game.cue(action);
        game.run(4);
        let world = game.app.world();
        let visor = world.get::<Simulation>(game.hero).unwrap().bone("visor").unwrap();
        world.get::<Visibility>(visor) == Some(&Visibility::Hidden)
    };
    let actions = [Action::SetSeed(1), Action::Equip("masked".into()), Action::DropItem("visor".into())];
    assert_eq!(actions.map(&mut is_hidden_after), [true, false, true]);
}
