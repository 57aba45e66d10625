//! Capes and flags: fitted, simulated, exported, and kept through changes of rig.

mod hair;

use crate::harness::*;
use glam::Vec3;
use rapier3d::prelude::*;
use serde_json::json;
use tonus_cloth::{Cloth, ClothStep};
use tonus_core::authoring::Shape;
use tonus_core::rapier_0_36::Character;
use tonus_core::{Bone, Drawn, Skeleton, Step, Transform, Tuning};
use tonus_lab::Document;
use tonus_lab::analyse::metrics::PoseHash;
use tonus_lab::edit::cloth::{self, Cut, Kind};
use tonus_lab::edit::reimport;
use tonus_lab::model::scenario::{Action, Cue, Length, PathKey, RootPath, Scenario, Wind};
use tonus_lab::model::source::Source;
use tonus_lab::take::{Frame, Take, TakeRequest};

fn wearing(mut document: Document, kind: Kind) -> Document {
    let sheet = cloth::new_sheet(&document.project.tuning, &document.library.rig.skeleton, kind).unwrap();
    cloth::put(&mut document.project.tuning, sheet).unwrap();
    document
}

/// From a standstill to `speed` in half a second, through a right-angled turn, and to a stop, drawn at 144 fps.
fn sprint(mut document: Document, clip: &str, speed: f32, cues: Vec<Cue>) -> Take {
    let keys = [
        [0.0, 0.0, 0.0],
        [0.5, 1.0, 0.0],
        [1.5, 1.0, 0.0],
        [2.0, 1.0, 90.0],
        [2.5, 1.0, 90.0],
        [3.0, 0.0, 90.0],
    ];
    let key = |[time, pace, yaw]: [f32; 3]| PathKey {
        time,
        velocity: [0.0, 0.0, pace * speed],
        turn: [yaw, 0.0, 0.0],
    };
    let path = RootPath { keys: keys.map(key).into(), ..RootPath::default() };
    document.project.scenarios = vec![Scenario {
        name: "sprint".into(),
        length: Length::Seconds(3.5),
        path,
        cues,
        ..Scenario::default()
    }];
    simulate(&document, &TakeRequest { fps: Some(144.0), ..request("sprint", clip, "natural", &[]) })
}

fn assert_sound(take: &Take) {
    let metrics = take.metrics();
    assert!(metrics.cloth_stretch_share.unwrap() < 0.05, "{metrics:?}");
    assert_eq!(metrics.cloth_depth_m, Some(0.0), "{metrics:?}");
}

fn frame_at(take: &Take, time: f64) -> Frame {
    let mut frame = Frame::default();
    take.frame(time, &mut frame);
    frame
}

fn assert_sprints_in_a_cape(document: Document, clip: &str) {
    let size = document.project.tuning.ragdoll.size();
    let take = sprint(wearing(document, Kind::Cape), clip, 8.0 * size, Vec::new());
    assert_sound(&take);
    let frame = frame_at(&take, 1.4);
    let behind = |point: &[f32; 3]| frame.detail().bodies[0].position.z - point[2];
    assert!(frame.cloths[0].iter().map(behind).fold(0.0, f32::max) > 0.5 * size, "it streams behind");
}

#[test]
fn a_cape_on_the_sprinting_mannequin_stretches_under_5_percent_and_stays_outside_it() {
    assert_sprints_in_a_cape(mannequin(), "run");
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn a_cape_on_a_sprinting_real_rig_stretches_under_5_percent_and_stays_outside_it() {
    assert_sprints_in_a_cape(ual(), "Sprint_Loop");
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn a_cape_fits_large_heads_narrow_shoulders_and_arms_that_hang_from_the_neck() {
    for (rig, clips, clip) in [
        ("gltf/cesium_man.glb", Some(UAL), "Sprint_Loop"),
        ("gltf/kaykit_knight.glb", None, "Running_B"),
        ("gltf/robot_expressive.glb", None, "Running"),
        ("fbx/pab_skeleton.fbx", Some("fbx/pab_locomotions.fbx"), "run"),
        ("bvh/cmu_02_01_walk.bvh", Some(UAL), "Sprint_Loop"),
    ] {
        let document =
            Document::from_files(&real_rig(rig), &Vec::from_iter(clips.map(real_rig)), &Default::default())
                .unwrap();
        assert_sprints_in_a_cape(document, clip);
    }
}

#[test]
fn a_cape_stays_outside_a_head_that_overhangs_the_collar() {
    let mut document = mannequin();
    let ragdoll = &mut document.project.tuning.ragdoll;
    let head = ragdoll.find("head").unwrap();
    ragdoll.bodies[head].shape = Shape::Capsule { a: [-0.1, 0.12, 0.0], b: [0.1, 0.12, 0.0], radius: 0.2 };
    assert_sprints_in_a_cape(document, "run");
}

#[test]
fn walls_panes_and_props_stop_a_cape() {
    let (center, half) = ([0.0, 1.0, -0.9], [1.0, 1.0, 0.5]);
    let prop = json!({"name": "crate", "position": center, "mass": 500, "shape": {"box": {
        "center": [0, 0, 0], "rotation": [0, 0, 0, 1], "half": half}}});
    for things in [
        json!({"statics": [{"name": "wall", "center": center, "half": half}]}),
        json!({"statics": [{"name": "wall", "center": center, "half": half, "triangles": true}]}),
        json!({"statics": [{"name": "pane", "center": [0, 1, -0.405], "half": [1, 1, 0.005], "breakable": {"material": "glass"}}]}),
        json!({"props": [prop]}),
    ] {
        let (mut document, scenario) =
            (wearing(mannequin(), Kind::Cape), serde_json::from_value(things.clone()));
        let wind = Some(Wind { velocity: [0.0, 0.0, -12.0], gusts: 0.5 });
        document.project.scenarios =
            vec![Scenario { name: "gale".into(), wind, length: Length::Seconds(0.5), ..scenario.unwrap() }];
        let take = take(&document, "gale", "idle", "natural", &[]);
        assert_sound(&take);
        let least =
            per_frame(&take, |frame| frame.cloths[0].iter().map(|point| point[2]).fold(0.0, f32::min));
        assert!(least.iter().all(|z| (-0.4..-0.37).contains(z)), "{things}: {least:?}");
    }
}

#[test]
fn a_cape_in_a_river_drifts_and_does_not_flap_in_the_wind() {
    let mut document = wearing(sample("river"), Kind::Cape);
    document.project.scenarios[0].wind = Some(Wind { velocity: [0.0, 0.0, 6.0], gusts: 0.5 });
    let take = simulate(&document, &TakeRequest { seconds: Some(4.1), ..TakeRequest::default() });
    let ([earlier, later], stage) =
        ([4.0, 4.1].map(|time| frame_at(&take, time)), take.shot.stage.as_ref().unwrap());
    let through_the_water = |(from, to): (&[f32; 3], &[f32; 3])| {
        let water = stage.water((*from).into()).filter(|water| from[1] < water.surface - 0.05)?;
        Some(((Vec3::from(*to) - Vec3::from(*from)) / 0.1).distance(water.current))
    };
    let speeds: Vec<f32> =
        earlier.cloths[0].iter().zip(&later.cloths[0]).filter_map(through_the_water).collect();
    let mean = speeds.iter().sum::<f32>() / speeds.len() as f32;
    assert!(speeds.len() > 20 && mean < 0.25, "{} points, at {mean} m/s", speeds.len());
}

#[test]
fn a_control_take_has_no_cloth_and_the_same_figures() {
    let request = TakeRequest { seconds: Some(1.3), ..request("hit", "idle", "natural", &[]) };
    let [bare, caped] = [mannequin(), wearing(mannequin(), Kind::Cape)]
        .map(|document| simulate(&document, &request).control().unwrap().unwrap().metrics());
    assert_eq!(bare, caped);
}

#[test]
fn a_cape_stays_on_a_galloping_quadrupeds_back() {
    let take = sprint(wearing(sample("quadruped"), Kind::Cape), "run", 2.6, Vec::new());
    assert_sound(&take);
    let frame = frame_at(&take, 2.2);
    let height = frame.cloths[0].iter().map(|point| point[1]).sum::<f32>() / frame.cloths[0].len() as f32;
    assert!(height > frame.detail().bodies[0].position.y);
}

#[test]
fn a_cape_goes_through_a_teleport_unharmed() {
    let teleport = Cue { time: 1.0, action: Action::Teleport { by: [1.0, 0.0, 0.0], yaw: 60.0 } };
    assert_sound(&sprint(wearing(mannequin(), Kind::Cape), "run", 4.0, vec![teleport]));
}

#[test]
fn the_metrics_see_a_cape_that_is_sewn_inside_the_body() {
    let mut document = wearing(mannequin(), Kind::Cape);
    let tuning = &mut document.project.tuning;
    let mut sheet = tonus_lab::model::cloth::sheets(tuning).unwrap().remove(0);
    let sunk = Cut { offset: [0.0, -0.1, 0.08], ..Cut::of(&sheet).unwrap() };
    sunk.apply(&mut sheet, &tuning.ragdoll, &document.library.rig.skeleton).unwrap();
    cloth::put(tuning, sheet).unwrap();
    let request = TakeRequest { seconds: Some(0.1), ..request("floor", "idle", "tight", &[]) };
    let metrics = simulate(&document, &request).metrics();
    assert!(
        metrics.cloth_depth_m.unwrap() > 0.05 && metrics.cloth_stretch_share.unwrap() > 0.0,
        "{metrics:?}"
    );
}

#[test]
fn cloth_leaves_the_character_alone_and_scrubs_in_any_order() {
    let [bare, caped] =
        [mannequin(), wearing(mannequin(), Kind::Cape)].map(|it| take(&it, "shove", "run", "limp", &[]));
    assert_eq!(frame_at(&bare, 2.0).drawn.local(), frame_at(&caped, 2.0).drawn.local());
    let [without, with] = [&bare, &caped].map(Take::metrics);
    assert!(without.hash == with.hash && without.cloth_hash.is_none() && with.cloth_hash.is_some());
    let mut scrubbed = frame_at(&caped, 3.0);
    assert!(scrubbed.cloths[0].iter().all(|point| point[1] > -0.005), "it lies on the floor");
    caped.frame(0.4321, &mut scrubbed);
    assert_eq!(scrubbed.cloths, frame_at(&caped, 0.4321).cloths);
}

/// Plays the run as a game would: its own world, the exported file, and the public API alone.
fn play_in_a_game(folder: &std::path::Path, frames: i32) -> [String; 2] {
    let rig = tonus_formats::load(&folder.join("mannequin.glb")).unwrap();
    let clip = rig.clips.iter().find(|clip| clip.name() == "run").unwrap();
    let tuning = Tuning::from_json(&std::fs::read_to_string(folder.join("x.tuning.json")).unwrap()).unwrap();
    let (skeleton, root) = (rig.skeleton.with_placement(tuning.placement()), Transform::IDENTITY);
    let pose_at = |step: i32| {
        let (mut pose, time) = (skeleton.rest_pose().to_vec(), f64::from(step) / 60.0);
        clip.sample(if step < 0 { time.rem_euclid(clip.duration().into()) } else { time } as f32, &mut pose);
        pose
    };
    let mut world = PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::new(SharedShape::halfspace(Vector::Y)).friction(1.0), None);
    let mut character =
        Character::spawn(&mut world, &tuning, &skeleton, Step::new(&pose_at(-60), root)).unwrap();
    let mut cloths = Cloth::all(&tuning, &skeleton).unwrap();
    let (mut drawn, mut points) = (Drawn::default(), Vec::new());
    let [mut hash, mut cloth_hash] = [PoseHash::default(); 2];
    for step in -59..=frames {
        let pose = pose_at(step);
        character.before_step(&mut world, Step::new(&pose, root)).unwrap();
        world.step();
        character.after_step(&mut world).unwrap();
        character.draw(1.0, &pose, root, &mut drawn).unwrap();
        for cloth in &mut cloths {
            cloth.step(ClothStep::new(&drawn).on_ground([0.0; 3], [0.0, 1.0, 0.0])).unwrap();
        }
        if step >= 0 {
            hash.add(&drawn);
            for cloth in &cloths {
                cloth.draw(1.0, &drawn, &mut points).unwrap();
                cloth_hash.add_numbers(points.as_flattened());
            }
        }
    }
    [hash.text(), cloth_hash.text()]
}

#[test]
fn cloth_from_the_command_line_gives_a_game_the_editors_hash_and_is_traced() {
    let folder = folder_with_mannequin();
    let folder = folder.path();
    succeed(folder, "cloth mannequin.tonus cape --length 1.5 --weight 0.3");
    succeed(folder, "cloth mannequin.tonus flag --bone rightHand --turn 0 -20 0 --color 2850b4");
    succeed(folder, "export mannequin.tonus -o x.tuning.json");
    let report = json(folder, "simulate mannequin.tonus --clip run --seconds 0.6 --trace t.json --json");
    assert_eq!(["hash", "cloth_hash"].map(|it| report[it].clone()), play_in_a_game(folder, 36));
    let trace: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.join("t.json")).unwrap()).unwrap();
    let frames = trace["frames"].as_array().unwrap().iter().flat_map(|it| it["cloths"].as_array().unwrap());
    let most = frames.map(|cloth| cloth["stretch_share"].as_f64().unwrap()).fold(0.0, f64::max);
    assert_eq!(
        (&trace["cloths"][1]["name"], most),
        (&"flag".into(), report["cloth_stretch_share"].as_f64().unwrap())
    );
    assert!(
        std::fs::read_to_string(folder.join("x.handoff.md")).unwrap().contains("tonus_cloth::Cloth::all")
    );
    assert!(
        succeed(folder, "export-ragdoll mannequin.tonus -o r.glb").contains("Capes and flags: cape, flag.")
    );
}

#[test]
fn bad_cloth_is_refused_with_its_cause_and_removing_cloth_leaves_no_trace() {
    let folder = folder_with_mannequin();
    let (folder, file) = (folder.path(), folder.path().join("mannequin.tonus"));
    let before = std::fs::read(&file).unwrap();
    for (flags, cause) in [
        ("--length -1", "length: it is -1, and must be from"),
        ("--weight NaN", "weight: it is NaN"),
        ("--resolution 500", "columns: it is 500, and must be from 2 to 64"),
        ("--bone wing", "no bone named \"wing\""),
        ("--pole 2", "for a flag"),
        ("--remove", "no cloth named \"cape\""),
    ] {
        let message = refusal(folder, &format!("cloth mannequin.tonus cape {flags}"));
        assert!(message.contains("mannequin.tonus") && message.contains(cause), "{message}");
    }
    succeed(folder, "cloth mannequin.tonus cape");
    succeed(folder, "cloth mannequin.tonus cape --remove");
    assert!(std::fs::read(&file).unwrap() == before);
}

#[test]
fn a_cloth_follows_its_bone_through_a_rename_and_grows_with_the_rig() {
    let document = wearing(mannequin(), Kind::Cape);
    let mut rig = tonus_assets::mannequin();
    let old = &rig.skeleton;
    let bone = |bone: usize| Bone {
        name: format!("hero:{}", old.names()[bone]),
        parent: old.parents()[bone],
        rest: old.rest_pose()[bone],
    };
    rig.skeleton = Skeleton::new((0..old.bone_count()).map(bone)).unwrap();
    let (mut renamed, _) =
        reimport::reimport(&document, Source::generated("hero", &rig).unwrap(), vec![]).unwrap();
    let cape =
        |document: &Document| tonus_lab::model::cloth::sheets(&document.project.tuning).unwrap().remove(0);
    assert_eq!(cape(&renamed), cloth::Sheet { bone: "hero:upperChest".into(), ..cape(&document) });

    renamed.project.placement.scale *= 2.0;
    reimport::refit(&mut renamed).unwrap();
    let hem = |document: &Document| Vec3::from(cape(document).ribs[2][0]);
    assert!(hem(&renamed).distance(2.0 * hem(&document)) < 0.02);
}

#[test]
fn copying_a_tuning_cuts_its_cape_for_the_other_rig() {
    let (from, mut to) = (wearing(mannequin(), Kind::Cape), sample("quadruped"));
    reimport::copy_tuning(&from.project.tuning, &mut to.project.tuning);
    let [length, copied] = [&from, &to].map(|it| {
        Cut::of(&tonus_lab::model::cloth::sheets(&it.project.tuning).unwrap()[0]).unwrap().length
            / it.project.tuning.ragdoll.height
    });
    assert!((length - copied).abs() < 1e-3);
    assert_eq!(take(&to, "floor", "walk", "tight", &[]).metrics().cloth_depth_m, Some(0.0));
}
