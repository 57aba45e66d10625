//! The user's own geometry in a scenario.

use super::*;
use serde_json::json;
use tonus_lab::edit::reimport;
use tonus_lab::take::Shot;

fn sheet(height: f32, indices: [u32; 6]) -> Triangles {
    (vec![[-3.0, height, -3.0], [3.0, height, -3.0], [3.0, height, 3.0], [-3.0, height, 3.0]], indices.into())
}

const UP: [u32; 6] = [0, 2, 1, 0, 3, 2];

fn dropped_on(file: &Path) -> Value {
    json!({"name": "own", "profile": "limp", "length": {"seconds": 2.5}, "release": {"height": 2}, "levels": [{"file": file}]})
}

#[test]
fn a_body_lies_on_one_sheet_of_triangles_however_they_are_wound() {
    for indices in [UP, [0, 1, 2, 0, 2, 3], [0, 1, 2, 0, 3, 2]] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("sheet.glb");
        write_model(&file, &[("sheet", sheet(1.0, indices))]);
        let take = play(&mannequin(), dropped_on(&file));
        let heights =
            per_frame(&take, |frame| Vec::from_iter(frame.detail().bodies.iter().map(|it| it.position.y)))
                .pop()
                .unwrap();
        assert!(heights.iter().all(|height| (1.0..1.6).contains(height)), "{indices:?}: {heights:?}");
        assert!(take.metrics().penetration_m < 0.005);
    }
}

/// Its steps go up along -Z from `foot`, to a last one at `top`.
fn assert_climbs_and_falls(file: &Path, foot: f32, top: Vec3) {
    let (levels, start) = (json!([{"file": file}]), foot + 1.0);
    let keys = json!([{"time": 0, "velocity": [0, 0, 0.9], "turn": [180, 0, 0]}]);
    let length = json!({"seconds": (start - top.z) / 0.9});
    let up = play(
        &mannequin(),
        json!({"name": "up", "clip": "walk", "length": length, "levels": levels, "path": {"start": [0, 0, start], "keys": keys}}),
    );
    let hips = path_of(&up, "hips");
    assert!(
        (hips[hips.len() - 1].y - hips[0].y - top.y + up.shot.floor.seen).abs() < 0.25
            && up.metrics().penetration_m < 0.01,
        "{:?}",
        hips.last()
    );
    assert!(up.events().all(|(_, it)| *it != tonus_core::Event::GaveUp));

    let hit = json!({"hit": {"bone": "chest", "direction": [0, 0, 1], "strength": 2}});
    let cues = json!([{"time": 0.2, "action": {"limp": {"fade_s": 0.1}}}, {"time": 0.25, "action": hit}]);
    let down = play(
        &mannequin(),
        json!({"name": "down", "clip": "idle", "length": {"seconds": 3.5}, "levels": levels, "path": {"start": top.to_array()}, "cues": cues}),
    );
    let hips = path_of(&down, "hips");
    assert!(
        hips[0].y > top.y + 0.8
            && hips[hips.len() - 1].y < top.y - 0.3
            && down.metrics().penetration_m < 0.015,
        "{:?}, {:?}",
        hips.last(),
        down.metrics()
    );
}

#[test]
fn a_character_walks_up_a_files_stairs_and_falls_down_them() {
    let folder = tempfile::tempdir().unwrap();
    let step = |it: f32| ("step", cuboid([-1.0, 0.0, -3.0], [1.0, 0.2 * (it + 1.0), -0.28 * it]));
    write_model(&folder.path().join("stairs.glb"), &Vec::from_iter((0..8).map(|it| step(it as f32))));
    assert_climbs_and_falls(&folder.path().join("stairs.glb"), 0.0, Vec3::new(0.0, 1.6, -2.1));
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn so_it_does_on_real_stairs() {
    assert_climbs_and_falls(&real_rig("../models/stairs.fbx"), 1.0, Vec3::new(0.0, 1.0, -0.85));
}

#[test]
fn a_level_is_built_once_through_edits_and_again_when_its_file_changes() {
    let (folder, mut document) = (tempfile::tempdir().unwrap(), mannequin());
    let file = folder.path().join("sheet.glb");
    write_model(&file, &[("sheet", sheet(1.0, UP))]);
    let request = add_scenario(&mut document, dropped_on(&file));
    let level = |document: &Document| Shot::new(document, &request).unwrap().levels.0.remove(0);
    let first = level(&document);
    document.project.scenarios.last_mut().unwrap().levels[0].position = [1.0, 0.0, 0.0];
    reimport::refit(&mut document).unwrap();
    assert!(level(&document).shares_collider_with(&first));
    assert!(level(&reimport::reload(&document).unwrap().0).shares_collider_with(&first));
    write_model(&file, &[("a higher sheet", sheet(2.0, UP))]);
    assert_eq!(level(&reimport::reload(&document).unwrap().0).bounds().maxs.y, 2.0);
}

#[test]
fn a_loose_mesh_leaves_its_level_and_falls_on_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("room.glb");
    write_model(&file, &[("floor", sheet(0.2, UP)), ("crate", cuboid([1.0, 1.0, 1.0], [1.4, 1.4, 1.4]))]);
    let levels = json!([{"file": file}, {"file": file, "mesh": "crate", "mass": 5}]);
    let take = play(
        &mannequin(),
        json!({"name": "own", "clip": "idle", "length": {"seconds": 1}, "levels": levels}),
    );
    let fallen = per_frame(&take, |frame| frame.props[0].point(Vec3::splat(1.2))).pop().unwrap();
    assert!(fallen.distance(Vec3::new(1.2, 0.4, 1.2)) < 0.03, "{fallen}");
}

#[test]
fn a_level_is_swept_and_a_missing_or_broken_one_stops_only_its_scenario() {
    let (folder, mut document) = (tempfile::tempdir().unwrap(), mannequin());
    let (folder, file) = (folder.path(), folder.path().join("sheet.glb"));
    write_model(&file, &[("sheet", sheet(1.0, UP))]);
    add_scenario(&mut document, dropped_on(&file));
    document.save(&folder.join("a.tonus")).unwrap();
    let saved = std::fs::read_to_string(folder.join("a.tonus")).unwrap();
    assert!(saved.contains(r#""sheet.glb""#));
    let swept = json(folder, "sweep a.tonus --scenario own --places 3 --seconds 1 --json --map m.png");
    assert!(
        swept["places"]
            .as_array()
            .unwrap()
            .iter()
            .all(|it| (it["height"].as_f64().unwrap() - 1.0).abs() < 0.01),
        "{swept}"
    );
    for damage in [|file| std::fs::write(file, "glTF"), std::fs::remove_file] {
        damage(&file).unwrap();
        assert!(refusal(folder, "simulate a.tonus --scenario own").contains("sheet.glb"));
        succeed(folder, "cloth a.tonus cape");
        succeed(folder, "cloth a.tonus cape --remove");
        assert_eq!(std::fs::read_to_string(folder.join("a.tonus")).unwrap(), saved);
    }
}
