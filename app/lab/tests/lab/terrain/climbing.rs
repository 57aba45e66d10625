//! Clips climb stairs, slopes and low rocks.

use super::*;
use tonus_lab::model::profiles::feet;
use tonus_lab::model::scenario::{PathKey, RootPath, Stairs, Static};
use tonus_lab::stage::{Part, Shape};

fn walk(stage: Option<StageSetup>, start: f32, seconds: f32) -> Scenario {
    let velocity = [0.0, 0.0, tonus_assets::mannequin::WALK_SPEED];
    let path = RootPath { keys: vec![PathKey { velocity, ..PathKey::default() }], start: [0.0, 0.0, start] };
    Scenario { path, stage, ..on(StageSetup::default(), "walk", seconds) }
}

/// Five steps of 16 cm up from 1 m, a landing from 2.5 m, and five down from 3.5 m.
fn bridge(walkable: bool) -> Scenario {
    let flight = |z, yaw| {
        let (center, turn, half) = ([0.0, 0.4, z], [yaw, 0.0, 0.0], [0.7, 0.4, 0.75]);
        Stairs { name: format!("flight at {z}"), center, turn, half, steps: 5, walkable }
    };
    let (center, half) = ([0.0, 0.4, 3.0], [0.7, 0.4, 0.5]);
    let landing = Static { name: "landing".into(), center, half, walkable, ..Static::default() };
    Scenario {
        stairs: vec![flight(1.75, 0.0), flight(4.25, 180.0)],
        statics: vec![landing],
        ..walk(None, 0.0, 5.0)
    }
}

fn ghost(take: &Take, time: f64, body: usize) -> Vec3 {
    frame(take, time).detail().ghost_bodies[body].position
}

/// The most that the ghost's hips are higher than in another take.
fn greatest_rise(take: &Take, level: &Take) -> f32 {
    take.frame_times().map(|time| ghost(take, time, 0).y - ghost(level, time, 0).y).fold(0.0, f32::max)
}

fn assert_untroubled(take: &Take) {
    let metrics = take.metrics();
    assert!(metrics.penetration_m < 0.01 && metrics.foot_slide_m < 0.04, "{metrics:?}");
    assert!(take.events().all(|(_, event)| *event != tonus_core::Event::GaveUp));
}

#[test]
fn a_walk_goes_up_and_down_walkable_stairs_without_a_jump() {
    let [take, level] = [bridge(true), walk(None, 0.0, 5.0)].map(take_of);
    assert_untroubled(&take);
    assert!((greatest_rise(&take, &level) - 0.8).abs() < 0.02, "{}", greatest_rise(&take, &level));
    assert_eq!(ghost(&take, 5.0, 0), ghost(&level, 5.0, 0));
    let limits = feet(take.shot.ragdoll()).into_iter().map(|foot| (foot, 0.1));
    for (body, most) in limits.chain([(0, 0.05)]) {
        let heights: Vec<f32> = take.frame_times().map(|time| ghost(&take, time, body).y).collect();
        let jump = heights.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max);
        assert!(jump < most, "body {body} moves {jump} m in a frame");
    }
}

#[test]
fn a_quadruped_pitches_up_and_down_stairs() {
    let source =
        tonus_lab::model::source::Source::generated("quadruped", &tonus_assets::quadruped()).unwrap();
    let mut scenario = Scenario { length: Length::Seconds(10.0), ..bridge(true) };
    scenario.path.keys[0].velocity[2] = tonus_assets::quadruped::WALK_SPEED;
    let document = with(Document::from_sources(source, Vec::new()).unwrap(), scenario);
    let take = simulate(&document, &TakeRequest::default());
    assert!(take.events().all(|(_, event)| *event != tonus_core::Event::GaveUp));
    let [up, down] =
        [3.0, 8.0].map(|time| (frame(&take, time).root.rotation * Vec3::Z).y.asin().to_degrees());
    assert!(up > 15.0 && down < -15.0, "{up}°, {down}°");
}

#[test]
fn stairs_that_are_not_walkable_leave_the_root_on_the_floor() {
    let take = take_of(bridge(false));
    assert!(take.frame_times().all(|time| frame(&take, time).root.position.y.abs() < 1e-6));
}

#[test]
fn a_foot_lies_flat_on_a_walkable_slope() {
    let (turn, half) = ([30.0, -20.0, 0.0], [2.0, 0.1, 2.0]);
    let slope = Static {
        name: "slope".into(),
        center: [0.0, 1.0, 0.0],
        turn,
        half,
        walkable: true,
        ..Static::default()
    };
    let standing = Scenario { stage: None, ..on(StageSetup::default(), "idle", 0.1) };
    let takes = [Scenario { statics: vec![slope.clone()], ..standing.clone() }, standing].map(take_of);
    for foot in feet(takes[0].shot.ragdoll()) {
        for &(corner, _) in &takes[0].binding.bodies[foot].corners {
            let [found, keyed] =
                takes.each_ref().map(|take| frame(take, 0.1).detail().ghost_bodies[foot].point(corner));
            let above = slope.frame().inverse().point(found).y - half[1];
            assert!((above - keyed.y).abs() < 0.01, "{above} against {keyed}");
        }
    }
}

#[test]
fn a_walk_steps_over_a_low_rock() {
    let recipe = Recipe { size: 128, relief: 40.0, roughness: 1.0, erosion: 1.0, plants: 2.0, ..plain() };
    let generated = generated(&recipe);
    let rocks = generated.obstacles_near(0.0, 0.0, 56.0).into_iter().filter(|it| it.part == Part::Rock);
    let tops = rocks.filter_map(|rock| match rock.shape {
        Shape::Hull { points } => points.into_iter().max_by(|a, b| a.y.total_cmp(&b.y)),
        Shape::Capsule { .. } => None,
    });
    let is_fit = |&Vec3 { x, y, z }: &Vec3| {
        (0.25..0.4).contains(&(y - generated.height_at(x, z)))
            && generated.normal_at(x, z).y > 0.95
            && generated.obstacles_near(x, z, 2.5).len() == 1
    };
    let top = tops.into_iter().find(is_fit).unwrap();
    let take = take_of(walk(
        Some(StageSetup { recipe, place: Place { at: [top.x, top.z], facing: 0.0, height: None } }),
        -1.2,
        2.0,
    ));
    assert_untroubled(&take);
    let clearance = |time| feet(take.shot.ragdoll()).into_iter().map(move |foot| (time, foot));
    let heights = take.frame_times().flat_map(clearance).map(|(time, foot)| clearances(&take, time)[foot]);
    assert!(heights.fold(0.0, f32::max) > 0.2);
}
