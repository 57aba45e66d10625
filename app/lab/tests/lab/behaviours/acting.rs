//! Each behaviour by itself, and what an animator can change of it.

use super::trials::*;
use crate::rigs::{case, mannequin};
use glam::Vec3;
use tonus_core::authoring::{Acted, Rigid, collider_for, file};
use tonus_core::{Behaviour, Event};
use tonus_lab::Document;
use tonus_lab::edit::references::{remove_reaction, rename_reaction};
use tonus_lab::edit::sliders::{Slider, Trail};
use tonus_lab::model::behaviours::hit_for_row;
use tonus_lab::model::scenario::{Action, Cue, Length, PathKey, RootPath, Scenario, Static};
use tonus_lab::model::source::Source;
use tonus_lab::take::Take;

fn scenario(clip: Option<&str>, seconds: f32, cues: Vec<Cue>) -> Scenario {
    let (name, clip) = ("acting".into(), clip.map(str::to_owned));
    Scenario { name, clip, length: Length::Seconds(seconds), cues, ..Scenario::default() }
}

fn shoved(direction: Vec3, strength: f32) -> Scenario {
    scenario(Some("idle"), 3.5, vec![hit("chest", direction, strength)])
}

fn block(center: [f32; 3], half: [f32; 3]) -> Vec<Static> {
    vec![Static { name: "block".into(), center, half, ..Static::default() }]
}

fn has(take: &Take, wanted: Event) -> bool {
    take.events().any(|(_, event)| *event == wanted)
}

fn end(take: &Take) -> Vec<Rigid> {
    poses(take).pop().unwrap()
}

#[test]
fn the_stagger_reaction_takes_steps_and_the_trace_tells_of_them() {
    let action = Action::React {
        reaction: "stagger".into(),
        bone: "chest".into(),
        direction: [0.0, 0.0, -1.0],
        scale: 1.0,
    };
    let take = play(&mannequin(), &scenario(Some("idle"), 3.0, vec![Cue { time: 0.5, action }]));
    let mut trace = Vec::new();
    take.write_trace(&mut trace).unwrap();
    let trace: serde_json::Value = serde_json::from_slice(&trace).unwrap();
    let count =
        |kind: &str| trace["events"].as_array().unwrap().iter().filter(|it| it["kind"] == kind).count();
    assert!(count("step") >= 2 && count("recovered") == 1 && count("fell") == 0);
    assert_eq!(take.recoil().unwrap().stagger_steps, count("step"));
    assert_eq!(take.owners(0.9), [Some(Behaviour::Stagger); 5]);
}

#[test]
fn it_goes_around_a_post_and_puts_its_hands_on_a_wall() {
    let post = play(
        &mannequin(),
        &Scenario { statics: block([0.12, 1.0, -0.6], [0.08, 1.0, 0.08]), ..shoved(Vec3::NEG_Z, 2.0) },
    );
    assert!(has(&post, Event::Recovered) && end(&post)[0].position.x < -0.1, "{}", end(&post)[0].position);
    assert!(post.metrics().penetration_m < 0.01);

    let wall = play(
        &mannequin(),
        &Scenario { statics: block([0.0, 1.2, 1.05], [2.0, 1.2, 0.1]), ..shoved(Vec3::Z, 2.0) },
    );
    let hands = ["leftHand", "rightHand"].map(|hand| body(&wall, hand).unwrap());
    let leans = |pose: &&Vec<Rigid>| {
        hands.iter().any(|&hand| pose[hand].position.z > 0.8 && pose[hand].position.y > 1.0)
    };
    let frames = poses(&wall).iter().filter(leans).count();
    assert!(
        frames > 20 && has(&wall, Event::Recovered) && !has(&wall, Event::Fell),
        "{frames}: {:?}",
        wall.spells(1)
    );
    assert!(wall.metrics().penetration_m < 0.01);
}

#[test]
fn a_stagger_off_a_ledge_is_a_long_fall_in_which_it_flails() {
    let path = RootPath { start: [0.0, 14.0, 0.0], keys: Vec::new() };
    let ledge =
        Scenario { path, statics: block([0.0, 7.0, 0.7], [1.0, 7.0, 1.0]), ..shoved(Vec3::NEG_Z, 2.2) };
    let swept = |flail: f32| {
        let mut document = mannequin();
        document.project.tuning.behaviours.falling.flail = flail;
        let take = play(&document, &Scenario { length: Length::Seconds(9.0), ..ledge.clone() });
        assert!(has(&take, Event::GotUp) && (0.9..1.05).contains(&end(&take)[0].position.y));
        let (foot, poses) = (body(&take, "leftFoot").unwrap(), poses(&take));
        let airborne: Vec<Vec3> = poses
            .iter()
            .filter(|it| (2.0..11.0).contains(&it[0].position.y))
            .map(|it| it[0].seeing(&it[foot]).position)
            .collect();
        airborne.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>()
    };
    assert!(swept(1.0) > 2.0 * swept(0.0), "{} and {}", swept(1.0), swept(0.0));
}

#[test]
fn a_runner_trips_over_a_bar_and_steps_over_a_kerb() {
    let path = RootPath {
        keys: vec![PathKey {
            velocity: [0.0, 0.0, tonus_assets::mannequin::RUN_SPEED],
            ..PathKey::default()
        }],
        ..RootPath::default()
    };
    for (top, trips) in [(0.55, true), (0.12, false)] {
        let statics = block([0.0, top - 0.05, 3.0], [1.2, 0.05, 0.05]);
        let take = play(
            &mannequin(),
            &Scenario { path: path.clone(), statics, ..scenario(Some("run"), 8.0, Vec::new()) },
        );
        assert!(
            has(&take, Event::Fell) == trips
                && has(&take, Event::GotUp) == trips
                && !has(&take, Event::GaveUp),
            "{top}: {:?}",
            take.spells(1)
        );
    }
}

#[test]
fn heavy_sinks_the_hips_over_feet_that_stay_and_compresses_each_landing() {
    let drops = |clip: &str| {
        let mut heavy = mannequin();
        let bodies = Vec::from_iter(0..heavy.project.tuning.ragdoll.bodies.len());
        Slider::LightToHeavy.set(
            &mut heavy.project.tuning,
            Some("natural"),
            &bodies,
            1.0,
            &mut Trail::default(),
        );
        let takes =
            [heavy, mannequin()].map(|document| play(&document, &scenario(Some(clip), 2.0, Vec::new())));
        assert!(takes[0].metrics().foot_slide_m < 0.02 && takes[0].metrics().penetration_m < 0.01);
        let [heavy, usual] = takes.each_ref().map(poses);
        heavy
            .iter()
            .zip(usual)
            .map(|(heavy, usual)| usual[0].position.y - heavy[0].position.y)
            .fold(0.0, f32::max)
    };
    let (standing, running) = (drops("idle"), drops("run"));
    assert!((0.04..0.08).contains(&standing) && running > standing + 0.01, "{standing} and {running} m");
}

#[test]
fn each_behaviour_and_each_hit_acts_the_animators_clip() {
    let death = Action::React {
        reaction: "death".into(),
        bone: "chest".into(),
        direction: [0.0, 0.0, -1.0],
        scale: 1.0,
    };
    let dies = scenario(Some("idle"), 3.0, vec![Cue { time: 0.5, action: death }]);
    let cases = [shoved(Vec3::Z, 1.5), shoved(Vec3::Z, 4.0), shoved(Vec3::Z, 0.3), dies];
    for (index, (scenario, frame)) in cases.iter().zip([66, 54, 90, 90]).enumerate() {
        let mut document = mannequin();
        let behaviours = &mut document.project.tuning.behaviours;
        (behaviours.wounds.on, behaviours.dying.staggers, behaviours.dying.sinks) = (index == 2, 0.0, 0.0);
        *behaviours.poses_mut()[index].1 = Some(Acted { clip: "hang".into(), time_s: Some(0.0) });
        let take = play(&document, scenario);
        let (pose, [chest, hand]) =
            (&poses(&take)[frame], ["chest", "leftHand"].map(|role| body(&take, role).unwrap()));
        assert!(
            pose[chest].seeing(&pose[hand]).position.y > 0.3,
            "behaviour {index} does not raise its hands"
        );
    }
    let mut document = mannequin();
    let plain = poses(&play(&document, &cases[2]));
    document.project.tuning.hits[0].clip = Some("punch".into());
    let laid = poses(&play(&document, &cases[2]));
    let apart = |frame: usize| {
        plain[frame]
            .iter()
            .zip(&laid[frame])
            .map(|(a, b)| a.position.distance(b.position))
            .fold(0.0, f32::max)
    };
    assert!((30..90).any(|frame| apart(frame) > 0.2) && apart(209) < 0.01);
}

#[test]
fn a_collision_goes_through_the_table_only_if_it_is_switched_on() {
    let ball = Cue { time: 0.5, action: Action::ball(Vec3::new(0.0, 1.3, 0.0), Vec3::NEG_Z, 1.0) };
    for is_on in [true, false] {
        let mut document = mannequin();
        document.project.tuning.behaviours.collisions.on = is_on;
        let take = play(&document, &scenario(Some("idle"), 3.5, vec![ball.clone()]));
        assert_eq!(steps(&take) > 0 && has(&take, Event::Recovered), is_on);
    }
}

#[test]
fn creatures_are_pushed_aside_and_fall_and_get_up_only_with_a_clip() {
    let quadruped = Document::from_sources(
        Source::generated("quadruped", &tonus_assets::quadruped()).unwrap(),
        Vec::new(),
    );
    for (mut document, clip) in [(quadruped.unwrap(), Some("idle")), (case("serpent_a.glb"), None)] {
        let pace = document.project.tuning.ragdoll.size().sqrt();
        let side = |strength: f32| scenario(clip, 8.0, vec![hit("chest", Vec3::X, strength * pace)]);
        let [tapped, pushed, felled] = [0.3, 1.5, 4.5].map(|strength| play(&document, &side(strength)));
        let moved = (end(&pushed)[0].position - end(&tapped)[0].position).x;
        assert!(
            !has(&tapped, Event::Recovered) && has(&pushed, Event::Recovered) && moved > 0.1 * pace * pace,
            "{moved}"
        );
        assert!(has(&felled, Event::Fell) && !has(&felled, Event::GotUp));
        if let Some(clip) = clip {
            assert!(steps(&pushed) > 1 && end(&felled)[0].position.y < 0.6 * end(&tapped)[0].position.y);
            document.project.tuning.behaviours.getting_up.clips = vec![clip.into()];
            assert!(has(
                &play(&document, &Scenario { length: Length::Seconds(14.0), ..side(4.5) }),
                Event::GotUp
            ));
        }
    }
}

#[test]
fn an_export_carries_the_clips_and_the_project_only_their_names() {
    let mut document = mannequin();
    let exported = tonus_core::Tuning::from_json(&document.tuning().unwrap().to_json()).unwrap();
    assert_eq!(Vec::from_iter(file(&exported).recordings.keys()), ["get_up_back", "get_up_front"]);
    assert!(document.project.tuning.recordings.is_empty() && exported == document.tuning().unwrap());
    document.project.tuning.behaviours.getting_up.clips.push("kip_up".into());
    assert!(document.tuning().unwrap_err().to_string().contains("no clip \"kip_up\""));
}

#[test]
fn the_table_follows_its_reactions_and_each_row_has_a_hit_that_shows_it() {
    let mut project = mannequin().project;
    let side = tonus_core::authoring::Quarter::Front;
    assert!((0..5).all(|row| hit_for_row(&project.tuning, row, side).is_some()));
    project.tuning.hits.push(project.tuning.hits[0].clone());
    assert!(hit_for_row(&project.tuning, 0, side).is_none());
    rename_reaction(&mut project, "stagger", "reel").unwrap();
    remove_reaction(&mut project, "knock-down");
    assert_eq!(
        Vec::from_iter(project.tuning.hits.iter().map(|rule| &rule.reaction)),
        ["flinch", "reel", "flinch"]
    );
}

#[test]
fn an_arm_goes_around_the_ribs_to_a_wound_in_the_side() {
    for direction in directions() {
        let take = play(&mannequin(), &shoved(direction, 0.3));
        let (pose, bodies) = (&poses(&take)[80], &take.shot.ragdoll().bodies);
        for elbow in ["leftLowerArm", "rightLowerArm"].map(|role| body(&take, role).unwrap()) {
            for trunk in ["spine", "chest"].map(|role| body(&take, role).unwrap()) {
                let (it, point) =
                    (collider_for(&bodies[trunk].shape), pose[trunk].seeing(&pose[elbow]).position);
                assert!(!it.shape().contains_point(it.position(), point), "toward {direction}");
            }
        }
    }
}

#[test]
fn a_fall_on_a_floor_is_neither_a_leap_nor_a_headstand() {
    for direction in directions() {
        let take = play(&mannequin(), &shoved(direction, 4.0));
        let (poses, chest) = (poses(&take), body(&take, "chest").unwrap());
        let highest = |of: &dyn Fn(&Vec<Rigid>) -> f32| poses.iter().map(of).fold(0.0, f32::max);
        let (leap, upended) = (
            highest(&|it| it[0].position.y) - poses[0][0].position.y,
            highest(&|it| (it[0].position - it[chest].position).normalize().y.asin().to_degrees()),
        );
        assert!(leap < 0.05 && upended < 50.0, "toward {direction}: {leap} m and {upended}°");
    }
}
