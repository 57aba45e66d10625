//! Cloth as a game plays it, from a tuning of format version 1.

use glam::{Quat, Vec3};
use serde_json::{Value, json};
use tonus_cloth::{Cloth, ClothStep, Error, Obstacle};
use tonus_core::private_world::Character;
use tonus_core::{Detail, Drawn, Step, Transform, Tuning};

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

    /// In a wind, among obstacles. It gives the points of every step.
    fn run_among(&mut self, steps: usize, wind: [f32; 3], obstacles: &[Obstacle]) -> Vec<Vec3> {
        let step = |_| {
            self.cloth.step(ClothStep::new(&self.drawn).in_wind(wind).among(obstacles)).unwrap();
            self.points(1.0)
        };
        (0..steps).flat_map(step).collect()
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
fn a_seam_gives_way_to_a_head_that_is_thrown_back_and_then_returns() {
    let mut game = Game::new(CAPE, json!({}));
    let (sewn, skeleton) = (game.run(1, STILL)[..15].to_vec(), game.character.skeleton().clone());
    let (mut pose, head) = (skeleton.rest_pose().to_vec(), skeleton.find("head").unwrap());
    let mut furthest = 0.0_f32;
    for step in (0..=20).chain((0..20).rev()) {
        pose[skeleton.find("neck").unwrap()].rotation =
            Quat::from_rotation_x(-0.075 * step as f32).to_array();
        game.character.step(Step::new(&pose, game.root)).unwrap();
        game.character.draw(1.0, &pose, game.root, &mut game.drawn).unwrap();
        game.cloth.step(ClothStep::new(&game.drawn)).unwrap();
        // The lower end of the head's capsule, whose radius is 0.089.
        let (head, points) = (game.drawn.world(head).unwrap(), game.points(1.0));
        let skull =
            Vec3::from(head.translation) + Quat::from_array(head.rotation) * Vec3::new(0.0, 0.054, 0.012);
        assert!(points.iter().all(|point| point.distance(skull) > 0.089), "step {step}");
        furthest = furthest.max(furthest_apart(&sewn, &points));
    }
    assert!(furthest > 0.02, "{furthest}");
    assert!(furthest_apart(&sewn, &game.run(40, STILL)) < 1e-3);
}

#[test]
fn no_gale_blows_cloth_through_a_pane_and_it_is_draped_on_its_wearers_side() {
    let corners = (0..8).map(|it| [it & 1, it >> 1 & 1, it >> 2].map(|side| side as f32 * 2.0 - 1.0));
    let shapes = [
        Obstacle::cuboid([3.0, 3.0, 0.002]),
        Obstacle::hull(corners.map(|[x, y, z]| [3.0 * x, 3.0 * y, 0.002 * z])),
        Obstacle::capsule([0.0, 1.0, -100.0], [0.0, 1.0, -100.0], 100.0),
    ];
    // The cape's cut reaches further back than this.
    let (behind, gale) = (-0.22, [0.0, 0.0, -30.0]);
    assert!(Game::new(CAPE, json!({})).points(1.0).iter().any(|point| point.z < behind - 0.05));
    for shape in shapes {
        let pane = shape.at(Transform::from_translation([0.0, 0.0, behind]));
        let points = Game::new(CAPE, json!({})).run_among(30, gale, &[pane]);
        let least = points.iter().map(|point| point.z).fold(f32::MAX, f32::min);
        assert!((behind..behind + 0.02).contains(&least), "{least}");
    }
}

#[test]
fn a_fast_obstacle_sweeps_cloth_ahead_of_it_and_cloth_that_cannot_follow_lets_go() {
    let (mut game, board) = (Game::new(FLAG, json!({})), Obstacle::cuboid([0.002, 5.0, 5.0]));
    let place = |step: usize| Transform::from_translation([0.2 * step as f32 - 0.9, 0.0, 0.0]);
    for step in 0..12 {
        let points = game.run_among(1, STILL, &[board.clone().moving(place(step), place(step + 1))]);
        let face = place(step + 1).translation[0];
        assert!(face > 0.0 || points.iter().all(|point| point.x > face), "step {step}");
        assert!(!(0.0..0.2).contains(&face) || points[points.len() - 1].x > face, "step {step}");
        let bone = Vec3::from(game.drawn.world(game.cloth.bone()).unwrap().translation);
        assert!(points.iter().all(|point| point.distance(bone) < game.cloth.reach()), "step {step}");
    }
    assert!(middle(&game.run(60, STILL)).x.abs() < 0.3);
}

#[test]
fn under_water_cloth_feels_no_wind_and_streams_with_the_current() {
    let sunk = |wind: [f32; 3], current: [f32; 3], surface: f32| {
        let mut game = Game::new(FLAG, json!({}));
        for _ in 0..150 {
            game.cloth
                .step(ClothStep::new(&game.drawn).in_wind(wind).in_water([0.0, surface, 0.0], current))
                .unwrap();
        }
        game.points(1.0)
    };
    let (wind, current) = ([-10.0, 0.0, 0.0], [0.6, 0.0, 0.0]);
    let (drifting, dry) = (sunk(wind, current, 5.0), sunk(wind, current, 0.5));
    assert!(furthest_apart(&drifting, &sunk(STILL, current, 5.0)) < 1e-4);
    assert!(middle(&drifting).x > 0.2 && middle(&drifting).y > middle(&sunk(STILL, STILL, 0.5)).y + 0.1);
    assert_eq!(dry, Game::new(FLAG, json!({})).run(150, wind));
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
    let obstacles = [
        Obstacle::cuboid(bad),
        Obstacle::capsule(STILL, STILL, f32::INFINITY),
        Obstacle::hull([bad; 4]),
        Obstacle::hull([STILL; 4]),
        Obstacle::hull([]),
        Obstacle::cuboid([1.0; 3]).at(Transform::from_translation(bad)),
    ];
    for _ in 0..5 {
        let step = ClothStep::new(&game.drawn).in_wind(bad).on_ground(bad, bad).lasting(f32::NAN);
        game.cloth.step(step.in_water(bad, bad).among(&obstacles)).unwrap();
    }
    assert_eq!(game.points(f32::NAN), control.run(5, STILL));
    assert!(game.run(30, [1e9, 0.0, 1e9]).iter().all(|point| point.length() < 3.0));
    assert!(matches!(game.cloth.step(ClothStep::new(&Drawn::default())), Err(Error::PoseLength { .. })));
}

#[test]
fn a_clone_replays_the_same_bits_on_another_thread_and_no_step_allocates() {
    let (mut game, wind) = (Game::new(CAPE, json!({})), [3.0, 0.0, -5.0]);
    let mut points = vec![[0.0; 3]; game.cloth.uvs().len()];
    let wall = Obstacle::cuboid([1.0, 2.0, 0.1]);
    let allocations = allocation_counter::measure(|| {
        let walls = [wall.clone().at(Transform::from_translation([0.0, 0.0, -0.4]))];
        let step = ClothStep::new(&game.drawn).in_wind(wind).in_water([0.0, 0.8, 0.0], STILL).among(&walls);
        (0..10).for_each(|_| game.cloth.step(step).unwrap());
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
        ("bone", json!("wing"), "cloth \"cape\", bone: the skeleton has no bone named \"wing\""),
        ("colour", json!(1), "unknown field `colour`"),
    ] {
        let message = refusal(edited(|it| it["cloths"][CAPE][key] = value)).to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(matches!(refusal(edited(|it| it["version"] = 2.into())), Error::NewerVersion { found: 2, .. }));
}
