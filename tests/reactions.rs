//! Hits, starts and stops, and handovers between clip and ragdoll.

use crate::harness::*;
use glam::Vec3;
use tonus_core::authoring::{Channel, Rigid};
use tonus_lab::Document;
use tonus_lab::model::scenario::{Action, Cue, Length, Scenario};
use tonus_lab::take::Take;

fn cued(document: &Document, clip: &str, settings: &[&str], seconds: f32, cues: &[(f32, Action)]) -> Take {
    let mut document = document.clone();
    let cues = cues.iter().map(|(time, action)| Cue { time: *time, action: action.clone() }).collect();
    document.project.scenarios.push(Scenario {
        name: "cued".into(),
        length: Length::Seconds(seconds),
        cues,
        ..Scenario::default()
    });
    take(&document, "cued", clip, "natural", settings)
}

fn react(reaction: &str, bone: &str, direction: [f32; 3]) -> Action {
    Action::React { reaction: reaction.into(), bone: bone.into(), direction, scale: 1.0 }
}

fn body_of(take: &Take, role: &str) -> usize {
    take.binding.body_of(take.shot.bone(role).unwrap()).unwrap()
}

/// A body's largest angle from the control take, and the seconds after the hit at 1 s when it is reached.
fn peak(take: &Take, role: &str) -> (f32, f32) {
    let (turns, body) = (take.turns_from(&take.control().unwrap().unwrap()), body_of(take, role));
    let (frame, angle) = turns
        .iter()
        .map(|turns| turns[body].length())
        .enumerate()
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .unwrap();
    (angle, frame as f32 / 60.0 - 1.0)
}

fn assert_flinches(document: &Document, idle: &str, run: &str) {
    let hit = take(document, "hit", idle, "natural", &[]);
    let (chest, head, recoil) = (peak(&hit, "chest"), peak(&hit, "head"), hit.recoil().unwrap());
    assert!(
        (12.0..=30.0).contains(&chest.0) && chest.1 <= 0.25 && head.1 > chest.1,
        "chest {chest:?}, head {head:?}"
    );
    assert!((0.4..=1.0).contains(&recoil.recover_s) && hit.metrics().foot_slide_m < 0.02, "{recoil:?}");
    assert_eq!(
        hit.control().unwrap().unwrap().metrics().hash,
        take(document, "no-hit", idle, "natural", &[]).metrics().hash
    );

    let mut finer = document.clone();
    finer.project.tuning.world.step_hz *= 2.0;
    let finer = take(&finer, "hit", idle, "natural", &[]).recoil().unwrap();
    assert!((finer.peak_deg / recoil.peak_deg - 1.0).abs() < 0.15, "{finer:?} against {recoil:?}");

    let back = [0.0, 0.0, -1.0];
    let sides = [[0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [-1.0, 0.0, 0.0]].map(|direction| ("chest", direction));
    for (bone, direction) in sides.into_iter().chain([("leftLowerArm", back), ("head", back)]) {
        let take = cued(document, idle, &[], 3.0, &[(1.0, react("flinch", bone, direction))]);
        let (angle, recoil) = (peak(&take, bone).0, take.recoil().unwrap());
        assert!(
            (10.0..80.0).contains(&angle) && recoil.recover_s < 1.2 && take.metrics().foot_slide_m < 0.02,
            "{bone} {direction:?}: {angle}, {recoil:?}"
        );
    }

    let burst =
        cued(document, idle, &[], 3.5, &[1.0, 1.2, 1.4].map(|time| (time, react("flinch", "chest", back))));
    assert!(
        (chest.0..45.0).contains(&peak(&burst, "chest").0) && burst.recoil().unwrap().recover_s < 1.5,
        "{:?}",
        peak(&burst, "chest")
    );

    let running = take(document, "hit", run, "natural", &["all.influence=0"]);
    let exact = per_frame(&running, |frame| frame.detail().bones == frame.detail().ghost_bones);
    assert!(
        peak(&running, "chest").0 >= 12.0 && exact[..=60].iter().chain(&exact[130..]).all(|&exact| exact)
    );
}

fn assert_lags_and_settles(document: &Document, idle: &str) {
    let take = take(document, "start-stop", idle, "natural", &[]);
    let chest = body_of(&take, "chest");
    let angles = per_frame(&take, |frame| {
        (frame.deviations().nth(chest).unwrap(), frame.deviations().fold(0.0, f32::max))
    });
    for change in [60, 180] {
        let lag = angles[change..change + 30].iter().map(|angles| angles.0).fold(0.0, f32::max);
        let left = angles[change + 12 + 36..change + 110].iter().map(|angles| angles.1).fold(0.0, f32::max);
        assert!(lag >= 5.0 && left < 2.0, "lags {lag}°, and is {left}° off 0.6 s after");
    }
}

fn assert_seamless(document: &Document, run: &str) {
    let mut document = document.clone();
    tonus_lab::model::profiles::add_presets(&mut document.project.tuning, |name| name == "slide");
    let document = &document;
    let switch = |name: &str| Action::Profile { name: name.into(), fade_s: 0.2 };
    let positions = |take: &Take| {
        per_frame(take, |frame| {
            frame.detail().bones.iter().map(|bone| Vec3::from(bone.translation)).collect::<Vec<_>>()
        })
    };
    for settings in [&[][..], &["all.influence=0"]] {
        let unswitched = positions(&cued(document, run, settings, 1.1, &[]));
        for action in [Action::Limp { fade_s: 0.2 }, switch("tight"), switch("limp"), switch("slide")] {
            let switched = positions(&cued(document, run, settings, 1.1, &[(1.0, action.clone())]));
            assert_eq!(switched[60], unswitched[60]);
            assert_ne!(switched[66], unswitched[66]);
            let jolt = switched[61]
                .iter()
                .zip(&unswitched[61])
                .map(|(a, b)| a.distance(*b) * 60.0)
                .fold(0.0, f32::max);
            assert!(jolt <= 0.2, "{action:?} {settings:?} changes a velocity by {jolt} m/s");
        }
    }
}

fn assert_holds_max_drift(document: &Document, clip: &str) {
    let take =
        take(document, "floor", clip, "natural", &["upper.muscle=1", "upper.assist=0", "upper.max_drift=15"]);
    let tuning = tonus_core::authoring::file(&take.shot.tuning);
    let drifts = per_frame(&take, |frame| {
        let detail = frame.detail();
        let excess = |body: usize| {
            let parent = take.binding.bodies[body].parent?;
            let joint = |frames: &[Rigid]| frames[parent].inverse() * frames[body];
            let allowed = tuning.value(Some("natural"), &tuning.ragdoll.bodies[body].bone, Channel::MaxDrift);
            Some(joint(detail.bodies).angle_to(&joint(detail.ghost_bodies)).to_degrees() - allowed)
        };
        (0..detail.bodies.len()).filter_map(excess).fold(f32::MIN, f32::max)
    });
    let worst = drifts.into_iter().fold(f32::MIN, f32::max);
    assert!((-1.0..=2.0).contains(&worst), "{worst}° past max_drift");
}

fn assert_same_at_any_frame_rate(document: &Document, clip: &str) {
    let [slow, usual, fast] = [30, 60, 144].map(|fps| {
        let request = tonus_lab::take::TakeRequest {
            fps: Some(f64::from(fps)),
            ..request("hit", clip, "natural", &[])
        };
        let frames = per_frame(&simulate(document, &request), |frame| frame.detail().bones.to_vec());
        frames.into_iter().step_by(fps as usize / 6).collect::<Vec<_>>()
    });
    assert!(slow.len() == 25 && slow == usual && slow == fast);
}

fn assert_all(document: &Document, [idle, run, swing]: [&str; 3]) {
    assert_flinches(document, idle, run);
    assert_lags_and_settles(document, idle);
    assert_seamless(document, run);
    assert_holds_max_drift(document, swing);
    assert_same_at_any_frame_rate(document, run);
}

#[test]
fn the_mannequin_takes_hits_and_handovers() {
    assert_all(&mannequin(), ["idle", "run", "swing"]);
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn a_real_rig_takes_hits_and_handovers() {
    assert_all(&ual(), ["Idle_Loop", "Sprint_Loop", "Sword_Attack"]);
}

/// It collapses at once.
fn without_dying() -> Document {
    let mut document = mannequin();
    document.project.tuning.behaviours.dying.on = false;
    document
}

#[test]
fn in_death_the_legs_go_first() {
    let take = cued(&without_dying(), "idle", &[], 5.0, &[(1.0, react("death", "chest", [0.0, 0.0, -1.0]))]);
    let bends = per_frame(&take, |frame| {
        let detail = frame.detail();
        ["leftLowerLeg", "leftLowerArm"].map(|role| {
            let (body, parent) =
                (body_of(&take, role), take.binding.bodies[body_of(&take, role)].parent.unwrap());
            let joint = |frames: &[Rigid]| frames[parent].inverse() * frames[body];
            joint(detail.bodies).angle_to(&joint(detail.ghost_bodies)).to_degrees()
        })
    });
    assert!(bends[90][0] > 20.0 && bends[90][0] > 2.0 * bends[90][1], "{:?}", bends[90]);
    assert!(centers_of_mass(&take)[300].y < 0.25 && take.metrics().jitter_mps < 0.01);
}

#[test]
fn a_ragdoll_gets_up_from_its_back_or_its_front_without_a_pop() {
    let mut fronts = Vec::new();
    for push in [-1.0, 1.0] {
        let hit = Action::React {
            reaction: "death".into(),
            bone: "chest".into(),
            direction: [0.2, 0.0, push],
            scale: 1.0,
        };
        let get_up =
            Action::GetUp { face_up: "get_up_back".into(), face_down: "get_up_front".into(), fade_s: 0.6 };
        let take = cued(&without_dying(), "idle", &[], 9.0, &[(0.2, hit), (3.0, get_up)]);
        let frames = per_frame(&take, |frame| {
            (
                frame.detail().bodies.to_vec(),
                frame.detail().ghost_bodies[0],
                frame.deviations().fold(0.0, f32::max),
            )
        });
        let speed = |frame: usize| {
            frames[frame]
                .0
                .iter()
                .zip(&frames[frame - 1].0)
                .map(|(a, b)| a.position.distance(b.position) * 60.0)
                .fold(0.0, f32::max)
        };
        let facing_up = |frame: &Rigid| (frame.rotation * Vec3::Z).y > 0.0;
        fronts.push(facing_up(&frames[180].0[0]));
        assert_eq!(facing_up(&frames[181].1), facing_up(&frames[180].0[0]), "the wrong clip");
        assert!(frames[181].1.position.distance(frames[180].0[0].position) < 0.3);
        assert!(
            speed(181) < 0.2 && (181..240).all(|frame| speed(frame) < 5.0),
            "{:?}",
            (181..240).map(speed).collect::<Vec<_>>()
        );
        assert!(
            frames[540].2 < 2.0 && frames[540].0[0].position.y > 0.8 && take.metrics().penetration_m < 0.01
        );
    }
    assert_eq!(fronts, [true, false]);
}

#[test]
fn a_character_teleported_on_a_platform_still_rides_it() {
    use tonus_lab::model::scenario::{PathKey, Platform, RootPath};
    let mut document = mannequin();
    let path = RootPath {
        start: [0.0, 1.0, 0.0],
        keys: vec![PathKey { velocity: [2.0, 0.0, 0.0], ..PathKey::default() }],
    };
    document.project.scenarios.push(Scenario {
        name: "ride".into(),
        length: Length::Seconds(1.5),
        platform: Some(Platform { path, half: [2.0, 0.1, 2.0] }),
        cues: vec![Cue { time: 0.5, action: Action::Teleport { by: [0.0, 0.0, 1.0], yaw: 90.0 } }],
        ..Scenario::default()
    });
    let roots = per_frame(&take(&document, "ride", "idle", "natural", &[]), |frame| frame.root.position);
    assert!(roots[90].distance(Vec3::new(3.0, 1.0, 1.0)) < 1e-4, "{}", roots[90]);
}
