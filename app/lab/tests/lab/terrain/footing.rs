//! Clips follow the ground.

use super::*;
use tonus_lab::model::profiles::feet;
use tonus_lab::model::scenario::{Action, Crowd, Cue, PathKey, RootPath, STAND, STOCK};
use tonus_lab::model::source::Source;
use tonus_lab::take::Simulation;

#[test]
fn each_foot_of_a_walk_keeps_its_keyed_clearance_up_down_and_across_a_slope() {
    let path =
        RootPath { keys: vec![PathKey { velocity: [0.0, 0.0, 1.3], ..PathKey::default() }], start: [0.0; 3] };
    let walk = |turn| Scenario { path: path.clone(), ..on(hillside(turn), "walk", 1.2) };
    let floor = take_of(Scenario { stage: None, ..walk(0.0) });
    for turn in [0.0, 90.0, 180.0] {
        let take = take_of(walk(turn));
        for time in take.frame_times() {
            let (here, there) = (clearances(&take, time), clearances(&floor, time));
            for foot in feet(take.shot.ragdoll()) {
                assert!(
                    (here[foot] - there[foot]).abs() < 0.02,
                    "{turn}° at {time}: {} {}",
                    here[foot],
                    there[foot]
                );
            }
        }
        let (metrics, rise) = (take.metrics(), hips(&take, 1.2).y - hips(&take, 0.0).y);
        assert!(metrics.penetration_m < 0.01 && metrics.foot_slide_m < 0.04, "{turn}°: {metrics:?}");
        let [from, to] = [0.0, 1.2].map(|time| take.shot.ground_under(hips(&take, time)));
        assert!(
            (rise - (to - from)).abs() < 0.1,
            "{turn}°: {rise} m over ground that rises by {}",
            to - from
        );
        assert!(turn == 90.0 || rise * turn.to_radians().cos() > 0.35, "{turn}°: {rise}");
    }
}

#[test]
fn a_standing_foot_lies_flat_on_the_slope_and_the_trunk_stays_upright() {
    let standing = on(hillside(45.0), "idle", 0.1);
    let takes = [take_of(Scenario { stage: None, ..standing.clone() }), take_of(standing)];
    for foot in feet(takes[0].shot.ragdoll()) {
        for &(corner, _) in &takes[0].binding.bodies[foot].corners {
            let [keyed, found] = takes.each_ref().map(|take| {
                let point = frame(take, 0.1).detail().ghost_bodies[foot].point(corner);
                point.y - take.shot.ground_under(point)
            });
            let is_of_the_sole = keyed < 0.02;
            assert!(!is_of_the_sole || (keyed - found).abs() < 0.015, "{keyed} {found}");
        }
    }
    assert!((frame(&takes[1], 0.1).root.rotation * Vec3::Y).y > 0.9999);
}

#[test]
fn a_teleport_and_a_crowd_land_on_the_ground_wherever_that_is() {
    let [x, z] = even_slopes().next_back().unwrap();
    let by =
        hillside(0.0).place.world_from_stage(&generated(&hills())).point(Vec3::new(x, 0.0, z)).with_y(0.0);
    let cues = vec![Cue { time: 0.1, action: Action::Teleport { by: by.into(), yaw: 90.0 } }];
    let crowd = Some(Crowd { count: 3, spacing: 2.0, ..Crowd::USUAL });
    let document = with(mannequin(), Scenario { cues, crowd, ..on(hillside(0.0), "idle", 0.8) });
    let shot = Shot::new(&document, &TakeRequest::default()).unwrap();
    let take = Simulation::with_crowd(shot).unwrap().finish().unwrap();
    assert!(by.length() > 30.0 && hips(&take, 0.8).with_y(0.0).distance(by) < 0.2 && take.others.len() == 2);
    for take in take.others.iter().chain([&take]) {
        let gaps = [0.0, 0.8].map(|time| least(clearances(take, time)));
        assert!(gaps.iter().all(|gap| gap.abs() < 0.02), "{gaps:?}");
    }
}

#[test]
fn a_quadruped_pitches_with_the_slope_and_stands_on_all_four_feet() {
    let source = Source::generated("quadruped", &tonus_assets::quadruped()).unwrap();
    let document = with(Document::from_sources(source, Vec::new()).unwrap(), on(hillside(30.0), "idle", 0.1));
    let take = simulate(&document, &TakeRequest::default());
    let (rotation, paws) = (frame(&take, 0.1).root.rotation, feet(take.shot.ragdoll()));
    assert!((12.0..23.0).contains(&(rotation * Vec3::Z).y.asin().to_degrees()));
    assert!((rotation * Vec3::X).y.abs() < 0.001);
    let gaps = clearances(&take, 0.1);
    assert!(paws.len() == 4 && paws.iter().all(|&paw| gaps[paw].abs() < 0.015), "{gaps:?}");
}

#[test]
fn a_character_that_slid_down_a_slope_gets_up_on_the_ground_where_it_lies() {
    let (face_up, face_down) = ("get_up_back".into(), "get_up_front".into());
    let cues = vec![
        Cue { time: 0.1, action: Action::Limp { fade_s: 0.0 } },
        Cue { time: 2.0, action: Action::GetUp { face_up, face_down, fade_s: 0.4 } },
    ];
    let take = take_of(Scenario { cues, ..on(hillside(180.0), "idle", 5.5) });
    let lying = hips(&take, 2.4);
    assert!((lying - hips(&take, 2.0)).with_y(0.0).length() < 0.1, "{lying}");
    assert!((0.0..0.3).contains(&(lying.y - take.shot.ground_under(lying))), "{lying}");
    let standing = hips(&take, 5.5);
    assert!((0.8..1.1).contains(&(standing.y - take.shot.ground_under(standing))), "{standing}");
    assert!(least(clearances(&take, 5.5)).abs() < 0.02);
}

#[test]
fn every_stock_scenario_plays_on_a_hillside_from_the_ground_there() {
    let document = with(mannequin(), on(hillside(60.0), "idle", 1.0));
    for name in STOCK.into_iter().chain([STAND]) {
        let (scenario, stage_of) = (Some(name.into()), Some("outdoors".into()));
        let take = simulate(
            &document,
            &TakeRequest { scenario, stage_of, seconds: Some(0.4), ..Default::default() },
        );
        let height = take.shot.release.map_or(0.0, |release| release.height);
        assert!(
            (least(clearances(&take, 0.0)) - height).abs() < 0.03,
            "{name}: {:?}",
            clearances(&take, 0.0)
        );
        if name == "thin-wall" {
            // The crash wedges toes between the wall and the slope for a frame. What it is about is the wall.
            assert!(hips(&take, 0.4).z < take.shot.objects.statics[0].center[2]);
        } else {
            assert!(take.metrics().penetration_m < 0.03, "{name}: {:?}", take.metrics());
        }
        for wall in &take.shot.objects.statics {
            for side in [-1.0, 1.0] {
                let foot = wall.frame().point(Vec3::from(wall.half) * Vec3::new(side, -1.0, 1.0));
                assert!(foot.y < take.shot.ground_under(foot) + 0.001, "{name} has a gap under its wall");
            }
        }
    }
}

#[test]
fn a_take_on_a_stage_hashes_the_same_after_any_edit_and_scrubs_both_ways() {
    let falling = || take_of(Scenario { stage: Some(hillside(0.0)), ..dropped(hills(), 0.5, 1.0) });
    let take = falling();
    // Pushes its land out of those that are kept, so that it is made again from another.
    (2..8).for_each(|seed| drop(generated(&Recipe { seed, ..plain() })));
    assert_eq!(take.metrics().hash, falling().metrics().hash);
    let (mut reused, times) = (tonus_lab::take::Frame::default(), Vec::from_iter(take.frame_times()));
    for &time in times.iter().rev() {
        take.frame(time, &mut reused);
        assert_eq!(reused.drawn.local(), frame(&take, time).drawn.local());
    }
}

#[test]
fn a_fast_root_starts_on_its_keyframes_whatever_lies_behind_it() {
    let recipe = Recipe { size: 128, relief: 45.0, roughness: 1.0, plants: 2.0, woods: 0.5, ..plain() };
    let generated = generated(&recipe);
    let is_open = |&[x, z]: &[f32; 2]| {
        let around = [[-1.5, 0.0], [1.5, 0.0], [0.0, -1.5], [0.0, 1.5], [0.0, 0.0]];
        around.iter().all(|[east, south]| generated.normal_at(x + east, z + south).y > 0.9)
            && generated.obstacles_near(x, z, 2.0).is_empty()
    };
    let places = (-12..=12).flat_map(|x| (-8..=8).map(move |z| [x as f32 * 4.0, z as f32 * 5.0]));
    let places: Vec<_> = places.filter(is_open).take(8).collect();
    assert_eq!(places.len(), 8);
    for at in places {
        let stage =
            Some(StageSetup { recipe: recipe.clone(), place: Place { at, facing: 0.0, height: None } });
        let thin_wall = tonus_lab::model::scenario::stock("thin-wall", 1.0).unwrap();
        let take = take_of(Scenario { stage, length: Length::Seconds(0.05), ..thin_wall });
        let keyed = frame(&take, 0.0).detail().ghost_bodies[0].position;
        assert!(hips(&take, 0.0).distance(keyed) < 0.3, "{at:?}: {} and {keyed}", hips(&take, 0.0));
    }
}
