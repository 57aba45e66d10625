//! Changed and broken tunings, and mistakes in a game.

use crate::editor::{mannequin, read_json};
use crate::game::Game;
use bevy_asset::AssetServer;
use bevy_math::Vec3;
use bevy_tonus::{Action, Obstacle};
use serde_json::json;

#[test]
fn a_changed_tuning_takes_over_in_mid_fall_and_a_broken_one_is_explained() {
    let folder = mannequin();
    let (file, mut game) = (folder.path().join("hero.tuning.json"), Game::playing(folder.path(), "idle"));
    let export = |game: &Game, text: String| {
        std::fs::write(&file, text).unwrap();
        game.app.world().resource::<AssetServer>().reload("hero.tuning.json");
    };
    let gravity = |game: &Game| game.simulation().character().unwrap().tuning().gravity()[1];
    let speed = |game: &mut Game| {
        let before = game.at("hips").y;
        game.run(1);
        (before - game.at("hips").y) * 60.0
    };
    game.app.world_mut().despawn(game.floor);
    game.cue(Action::GoLimp { seconds: 0.0 });
    game.run(20);
    let (falling, mut tuning) = (speed(&mut game), read_json(&file));

    tuning["world"]["gravity"] = json!([0.0, -1.0, 0.0]);
    export(&game, tuning.to_string());
    game.wait_until(|game| gravity(game) == -1.0);
    game.run(10);
    assert!(falling > 2.5 && (speed(&mut game) - falling).abs() < 0.6, "{falling}");

    export(&game, "{\"format\":".into());
    game.wait_until(|game| !game.troubles.is_empty());
    // The table's zone has that name too.
    export(
        &game,
        tuning.to_string().replace("\"head\"", "\"skull\"").replace("zone\":\"skull", "zone\":\"head"),
    );
    game.wait_until(|game| game.troubles.len() > 1);
    game.run(5);
    let [broken, unfit] = &game.troubles[..] else { panic!("{:?}", game.troubles) };
    assert!(broken.contains("stays in force") && broken.contains("line 1"), "{broken}");
    assert!(unfit.contains("keeps its old tuning") && unfit.contains("skull"), "{unfit}");
    assert!(gravity(&game) == -1.0 && speed(&mut game) > 2.5);
}

#[test]
fn each_mistake_is_reported_once_with_its_remedy() {
    let mut game = Game::new(mannequin().path());
    game.transform(game.hero).scale = Vec3::splat(100.0);
    game.make_physical();
    game.run(3);
    assert!(game.simulation().character().is_none());
    game.transform(game.hero).scale = Vec3::ONE;
    game.app.world_mut().spawn(Obstacle::Sphere(f32::NAN));
    for _ in 0..3 {
        game.cue(Action::set_profile("jelly", 0.0));
        game.cue(Action::react("flinch", "nose", Vec3::Z));
        game.run(1);
    }
    let remedies = ["its scale by 0.01", "limp, natural", "hips, ", "ignores the obstacle"];
    assert_eq!(game.troubles.len(), remedies.len(), "{:?}", game.troubles);
    for (trouble, remedy) in game.troubles.iter().zip(remedies) {
        assert!(trouble.contains(remedy), "{trouble}");
    }
    assert!(game.at("head").y > 1.4);
}
