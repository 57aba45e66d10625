//! The Stage tab, its map and the brush that sculpts it, on a small stage.

use super::bench::Bench;
use crate::stage_files::project_on;
use eframe::egui::{Key, Pos2, vec2};
use std::sync::Arc;
use tonus_lab::model::scenario::{Scenario, StageSetup};
use tonus_lab::stage::{Brush, Recipe, Stage};

/// Metres a side.
const SIZE: f32 = 128.0;

impl Bench {
    /// Paused on a short scenario with level ground, with the Stage tab open.
    fn on_stage(change: impl FnOnce(&mut Scenario)) -> Self {
        let mut bench = Self::new();
        let recipe = Recipe { size: SIZE as u32, relief: 0.0, erosion: 0.0, woods: 0.0, ..Recipe::default() };
        let mut document = project_on(recipe);
        change(&mut document.project.scenarios[0]);
        document.save(&bench.path("staged.tonus")).unwrap();
        bench.drop_files(&["staged.tonus"]);
        bench.press(Key::Space);
        bench.open("Test", "Stage");
        bench
    }

    fn setting(&self) -> &StageSetup {
        self.state().document().project.scenarios.iter().find_map(|it| it.stage.as_ref()).unwrap()
    }

    fn generated_stage(&self) -> Arc<Stage> {
        self.state().take().unwrap().shot.generated_stage().unwrap().clone()
    }

    fn on_map(&mut self, [x, z]: [f32; 2]) -> Pos2 {
        self.control("Map").scroll_to_me();
        self.harness.run_steps(20);
        let map = self.control("Map").rect();
        map.center() + vec2(x, z) * map.width() / SIZE
    }

    fn drag_on_map<const N: usize>(&mut self, places: [[f32; 2]; N]) {
        let points = places.map(|place| self.on_map(place));
        self.drag(&points);
    }
}

#[test]
fn a_stock_scenario_gets_a_stage_with_a_dry_start_and_undo_brings_back_the_floor() {
    let mut bench = Bench::new();
    bench.open("Test", "Stage");
    bench.click("River valley");
    let (generated, [x, z]) = (bench.generated_stage(), bench.setting().place.at);
    assert!(generated.water_at(0.0, 0.0).is_some() && generated.water_at(x, z).is_none());
    bench.command(Key::Z);
    assert!(bench.state().take().unwrap().shot.generated_stage().is_none() && bench.shows("has no stage"));
}

#[test]
fn a_click_on_the_map_places_the_character_and_a_drag_turns_it() {
    let mut bench = Bench::on_stage(|_| {});
    bench.drag_on_map([[20.0, -30.0]]);
    assert_eq!((bench.setting().place.at, bench.setting().place.facing), ([20.0, -30.0], 0.0));
    bench.drag_on_map([[21.0, -30.0], [40.0, -30.0]]);
    assert_eq!((bench.setting().place.at, bench.setting().place.facing), ([20.0, -30.0], 90.0));
    let stage = bench.state().take().unwrap().shot.stage.clone().unwrap();
    assert!(
        stage.stage_from_world.point(glam::Vec3::Z).with_y(0.0).distance(glam::vec3(21.0, 0.0, -30.0)) < 1e-3
    );
}

#[test]
fn a_drawing_ends_on_escape_or_when_another_gesture_begins() {
    let mut bench = Bench::on_stage(|_| {});
    bench.press(Key::N);
    let sculpt = |bench: &mut Bench| {
        bench.drag(&[bench.control("Simulation").rect().center_bottom() - vec2(0.0, 30.0)])
    };
    for interrupt in [|bench: &mut Bench| bench.press(Key::Escape), sculpt] {
        bench.click("Draw…");
        bench.click("Road");
        bench.drag_on_map([[-50.0, 20.0]]);
        assert!(bench.shows("Click along the road"));
        interrupt(&mut bench);
        assert!(!bench.shows("Click along the road"));
    }
    assert_eq!((bench.setting().recipe.roads.len(), bench.setting().recipe.strokes.len()), (0, 1));
}

#[test]
fn a_river_is_drawn_moved_widened_and_deleted_in_one_undo_step_each() {
    let mut bench = Bench::on_stage(|_| {});
    bench.click("Draw…");
    bench.click("River");
    for place in [[-50.0, 20.0], [50.0, 20.0], [50.0, 20.0]] {
        bench.drag_on_map([place]);
    }
    assert!(bench.generated_stage().water_at(0.0, 20.0).is_some());
    bench.drag_on_map([[0.0, 20.0], [0.0, 30.0], [0.0, 45.0]]);
    bench.drag_on_map([[50.0, 45.0], [55.0, 45.0], [60.0, 45.0]]);
    assert_eq!(bench.setting().recipe.rivers[0].points, [[-50.0, 45.0], [60.0, 45.0]]);
    assert!(
        bench.generated_stage().water_at(0.0, 20.0).is_none()
            && bench.generated_stage().water_at(0.0, 45.0).is_some()
    );
    bench.set("Width", "20");
    assert_eq!(bench.generated_stage().recipe().rivers[0].width, 20.0);
    bench.click("Delete river");
    assert!(bench.generated_stage().water_at(0.0, 45.0).is_none());
    (0..4).for_each(|_| bench.command(Key::Z));
    assert_eq!(bench.setting().recipe.rivers[0].points, [[-50.0, 20.0], [50.0, 20.0]]);
}

#[test]
fn a_stroke_raises_the_ground_under_it_and_is_one_undo_step() {
    let mut bench = Bench::on_stage(|scenario| scenario.stage.as_mut().unwrap().place.at = [-40.0, -40.0]);
    let before = bench.generated_stage();
    bench.press(Key::N);
    bench.set("Radius", "1.5");
    let pane = bench.control("Simulation").rect();
    bench.drag(&[-0.4, -0.1, 0.2, 0.4].map(|share| pane.center() + vec2(share, 0.3) * pane.size()));
    let (after, [stroke]) = (bench.generated_stage(), &bench.setting().recipe.strokes[..]) else {
        panic!("one stroke")
    };
    let [x, z] = stroke.points[0];
    assert!(stroke.brush == Brush::Raise && stroke.points.len() > 1 && (x + 40.0).hypot(z + 40.0) < 8.0);
    assert!(after.height_at(x, z) > before.height_at(x, z) + 0.15);
    bench.command(Key::Z);
    assert_eq!(bench.generated_stage(), before);
}

#[test]
fn a_failure_of_a_sweep_opens_from_the_map_as_a_take_without_an_edit() {
    let impossible = serde_json::json!({"tracking_deg": {"at_least": 1000.0}});
    let mut bench = Bench::on_stage(|scenario| scenario.expect = serde_json::from_value(impossible).unwrap());
    let project = bench.state().document().project.clone();
    let plan = tonus_lab::analyse::sweep::Plan { places: 3, seed: 0 };
    let swept = tonus_lab::analyse::sweep::sweep(
        bench.state().document(),
        &Default::default(),
        plan,
        &Default::default(),
    );
    let result = swept.unwrap().results.remove(1);
    bench.set("Places", "3");
    bench.click("Run the sweep");
    assert!(bench.shows("3 of 3 places failed") && bench.shows("Missed its expectations"));
    bench.drag_on_map([result.place.at]);
    assert_eq!(bench.state().take().unwrap().metrics().hash, result.hash);
    assert_eq!(bench.state().document().project, project);
    bench.click("Keep this place");
    assert!(bench.setting().place == result.place && bench.shows("Run the sweep again"));
}

#[test]
fn a_sweep_can_be_cancelled() {
    let mut bench = Bench::on_stage(|_| {});
    bench.set("Places", "10000");
    bench.control("Run the sweep").click();
    bench.wait_until(|bench| bench.shows("Cancel sweeping"));
    bench.click("Cancel sweeping");
    assert!(!bench.shows("10000 places") && bench.shows("Run the sweep"));
}

#[test]
fn a_stage_is_baked_over_somebody_elses_files_only_once_that_is_confirmed() {
    let mut bench = Bench::on_stage(|_| {});
    let files = ["stage.json", "map.png"].map(|name| bench.path("out/hillside-stage").join(name));
    files.iter().for_each(|file| tonus_lab::deliver::save::write_bytes(file, b"mine").unwrap());
    for (reply, is_kept) in [("Cancel", true), ("Replace", false)] {
        bench.click("Bake…");
        bench.enter_path("out");
        assert!(bench.shows("Replace 2 files?"));
        bench.click(reply);
        assert!(files.iter().all(|file| (std::fs::read(file).unwrap() == b"mine") == is_kept));
    }
}

#[test]
fn a_baked_heightmap_becomes_the_ground_and_a_bad_one_changes_nothing() {
    let mut bench = Bench::on_stage(|scenario| scenario.stage.as_mut().unwrap().recipe.relief = 20.0);
    bench.click("Bake…");
    bench.enter_path("out");
    assert!(bench.shows("Baked the stage"));
    bench.press(Key::Enter);
    bench.run("from a heightmap");
    bench.enter_path("out/hillside-stage/stage.json");
    assert!(bench.shows("The stage was not made") && bench.setting().recipe.heightmap.is_none());
    bench.press(Key::Enter);
    bench.run("from a heightmap");
    bench.enter_path("out/hillside-stage/heightmap.png");
    bench.number("Hills").scroll_to_me();
    bench.harness.run_steps(30);
    bench.set("Hills", "5");
    let [low, high] = bench.generated_stage().height_range();
    assert!(
        bench.generated_stage().recipe().heightmap.is_some() && (high - low - 5.0).abs() < 0.5,
        "{low} to {high}"
    );
}
