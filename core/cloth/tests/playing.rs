//! Cloth as a game plays it, from a tuning of format version 1.

use glam::{Quat, Vec3};
use serde_json::{Value, json};
use tonus_cloth::{Cloth, ClothStep, Error};
use tonus_core::{Detail, Drawn, Step, Transform, Tuning, private_world::Character};

const FIXTURE: &str = include_str!("fixtures/version_1.tuning.json");
const CAPE: usize = 0;
const FLAG: usize = 1;
const STILL: [f32; 3] = [0.0; 3];

fn edited(edit: impl FnOnce(&mut Value)) -> Tuning {
    let mut file: Value = serde_json::from_str(FIXTURE).unwrap();
    edit(&mut file["extensions"]["tonus_cloth"]);
    Tuning::from_json(&file.to_string()).unwrap()
}

/// A character that holds its rest pose, and one of its cloths.
#[derive(Clone)]
struct Game {
    character: Character,
    cloth: Cloth,
    root: Transform,
    drawn: Drawn,
}

impl Game {
    fn new(cloth: usize, settings: Value) -> Self {
        let tuning = edited(|it| {
            it["cloths"][cloth].as_object_mut().unwrap().extend(settings.as_object().cloned().unwrap());
        });
        let (skeleton, root) = (tuning.skeleton(), Transform::IDENTITY);
        let mut character =
            Character::new(&tuning, &skeleton, Step::new(skeleton.rest_pose(), root)).unwrap();
        character.set_detail(Detail::KeysOnly);
        let cloth = Cloth::all(&tuning, &skeleton).unwrap().remove(cloth);
        let mut game = Self { character, cloth, root, drawn: Drawn::default() };
        game.pose();
        game
    }

    fn pose(&mut self) {
        let pose = self.character.skeleton().rest_pose().to_vec();
        self.character.step(Step::new(&pose, self.root)).unwrap();
        self.character.draw(1.0, &pose, self.root, &mut self.drawn).unwrap();
    }

    fn run(&mut self, steps: usize, wind: [f32; 3]) -> Vec<Vec3> {
        self.pose();
        (0..steps).for_each(|_| self.cloth.step(ClothStep::new(&self.drawn).in_wind(wind)).unwrap());
        self.points(1.0)
    }

    fn points(&self, share: f32) -> Vec<Vec3> {
        let mut points = Vec::new();
        self.cloth.draw(share, &self.drawn, &mut points).unwrap();
        points.into_iter().map(Vec3::from).collect()
    }
}

fn furthest_apart(a: &[Vec3], b: &[Vec3]) -> f32 {
    assert!(a.iter().chain(b).all(|point| point.is_finite()));
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

fn middle(points: &[Vec3]) -> Vec3 {
    points.iter().sum::<Vec3>() / points.len() as f32
}

#[test]
fn a_version_1_tuning_gives_its_cloths_and_one_without_any_gives_none() {
    let tuning = Tuning::from_json(FIXTURE).unwrap();
    let cloths = Cloth::all(&tuning, &tuning.skeleton()).unwrap();
    assert_eq!(cloths.iter().map(Cloth::name).collect::<Vec<_>>(), ["cape", "flag"]);
    let drawn = Game::new(CAPE, json!({})).drawn;
    assert!(cloths[CAPE].pole(&drawn).is_none() && cloths[FLAG].pole(&drawn).unwrap().ends[1][1] > 2.0);
    let bare = Tuning::from_json(&FIXTURE.replace("tonus_cloth", "another_tool")).unwrap();
    assert!(Cloth::all(&bare, &bare.skeleton()).unwrap().is_empty());
}

#[test]
fn a_cape_comes_to_rest_in_still_air() {
    let mut game = Game::new(CAPE, json!({}));
    let (earlier, later) = (game.run(300, STILL), game.run(10, STILL));
    assert!(furthest_apart(&earlier, &later) < 0.005, "{}", furthest_apart(&earlier, &later));
}

#[test]
fn a_flag_hangs_in_still_air_and_flies_and_flutters_in_a_wind() {
    let mut game = Game::new(FLAG, json!({}));
    let (hanging, wind) = (middle(&game.run(180, STILL)), [8.0, 0.0, 0.0]);
    let (flying, later) = (game.run(120, wind), game.run(5, wind));
    assert!(middle(&flying).y > hanging.y + 0.1 && middle(&flying).x > 0.2, "{hanging}, {}", middle(&flying));
    assert!(furthest_apart(&flying, &later) > 0.03);
}

#[test]
fn wind_lifts_a_light_cape_higher_than_a_heavy_one() {
    let height =
        |weight: f32| middle(&Game::new(CAPE, json!({"weight": weight})).run(120, [0.0, 0.0, -4.0])).y;
    assert!(height(0.1) > height(3.0) + 0.2);
}

#[test]
fn points_painted_with_no_freedom_stay_and_stiffening_keeps_the_shape() {
    let moved = |settings: Value| {
        let mut game = Game::new(FLAG, settings);
        furthest_apart(&game.points(1.0), &game.run(20, STILL))
    };
    assert!(moved(json!({"freedom": [[0, 0], [0, 0]]})) < 1e-5);
    let [free, leashed] = [1.0, 0.2].map(|it| moved(json!({"freedom": [[it, it], [it, it]]})));
    assert!(leashed < 0.07 && free > 0.3, "{leashed}, {free}");
    assert!(moved(json!({"stiffening": [[1, 1], [1, 1]]})) < free / 2.0);
}

#[test]
fn the_ground_holds_cloth_up() {
    let mut game = Game::new(CAPE, json!({}));
    assert!(game.run(1, STILL).iter().any(|point| point.y < 0.6));
    for _ in 0..60 {
        game.cloth.step(ClothStep::new(&game.drawn).on_ground([0.0, 0.8, 0.0], [0.0, 2.0, 0.0])).unwrap();
    }
    let lowest = game.points(1.0).iter().map(|point| point.y).fold(f32::MAX, f32::min);
    assert!((0.8..0.83).contains(&lowest), "{lowest}");
}

#[test]
fn a_teleport_carries_the_cloth_as_it_is_and_it_plays_the_same_far_from_the_origin() {
    let mut near = Game::new(CAPE, json!({}));
    near.run(120, STILL);
    let (mut far, turn, place) =
        (near.clone(), Quat::from_rotation_y(2.5), Vec3::new(3000.0, 500.0, -3000.0));
    far.root = Transform::new(place.to_array(), turn.to_array());
    let carried: Vec<Vec3> = near.run(60, STILL).iter().map(|point| place + turn * *point).collect();
    assert!(furthest_apart(&far.run(61, STILL), &carried) < 0.02);
}

#[test]
fn values_that_are_not_numbers_count_as_not_given_and_a_storm_breaks_nothing() {
    let (mut game, mut control) = (Game::new(CAPE, json!({})), Game::new(CAPE, json!({})));
    let bad = [f32::NAN, f32::INFINITY, 0.0];
    for _ in 0..5 {
        game.cloth
            .step(ClothStep::new(&game.drawn).in_wind(bad).on_ground(bad, bad).lasting(f32::NAN))
            .unwrap();
    }
    assert_eq!(game.points(f32::NAN), control.run(5, STILL));
    assert!(game.run(30, [1e9, 0.0, 1e9]).iter().all(|point| point.length() < 3.0));
    assert!(matches!(game.cloth.step(ClothStep::new(&Drawn::default())), Err(Error::PoseLength { .. })));
}

#[test]
fn a_clone_replays_the_same_bits_on_another_thread_and_no_step_allocates() {
    let (mut game, wind) = (Game::new(CAPE, json!({})), [3.0, 0.0, -5.0]);
    let mut points = vec![[0.0; 3]; game.cloth.uvs().len()];
    let allocations = allocation_counter::measure(|| {
        (0..10).for_each(|_| game.cloth.step(ClothStep::new(&game.drawn).in_wind(wind)).unwrap());
        game.cloth.draw(0.5, &game.drawn, &mut points).unwrap();
    });
    assert_eq!(allocations.count_total, 0);
    let mut snapshot = game.clone();
    assert_eq!(game.run(20, wind), std::thread::spawn(move || snapshot.run(20, wind)).join().unwrap());
}

#[test]
fn a_frame_between_steps_lies_between_them() {
    let mut game = Game::new(FLAG, json!({}));
    let (earlier, later) = (game.run(30, [8.0, 0.0, 0.0]), game.run(1, [8.0, 0.0, 0.0]));
    let halfway: Vec<Vec3> = earlier.iter().zip(&later).map(|(a, b)| a.midpoint(*b)).collect();
    assert!(furthest_apart(&earlier, &later) > 1e-3 && furthest_apart(&halfway, &game.points(0.5)) < 1e-5);
}

#[test]
fn bad_settings_are_refused_with_their_cause() {
    let refusal = |tuning: Tuning| Cloth::all(&tuning, &tuning.skeleton()).unwrap_err();
    for (key, value, cause) in [
        ("weight", json!(0), "weight: it is 0, and must be from 0.02 to 10"),
        ("rows", json!(100_000), "rows: it is 100000"),
        ("ribs", json!([[[0, 0, 0], [1, 0, 0]]]), "ribs: it needs 2 to 64 rows"),
        ("ribs", json!([[[0, 0, 0], [1, 0, 0]], [[0, 0, 0], [1, 0, 0]]]), "points coincide"),
        ("freedom", json!([[1, 1], [1]]), "freedom: it needs"),
        ("name", json!("flag"), "a name that no other has"),
        ("bone", json!("wing"), "no bone named wing"),
        ("colour", json!(1), "unknown field `colour`"),
    ] {
        let message = refusal(edited(|it| it["cloths"][CAPE][key] = value)).to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(matches!(refusal(edited(|it| it["version"] = 2.into())), Error::NewerVersion { found: 2, .. }));
}
