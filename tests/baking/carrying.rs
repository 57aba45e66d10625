//! A bake keeps what Tonus does not simulate. In `other_channels.gltf`'s one-second `wave`, a morph weight and a
//! socket's Z both equal the time, and an event is at 0.5 s.

use super::cases::{Output, Yard, case};
use serde_json::{Value, json};

const BODY: usize = 17;
const SOCKET: usize = 18;

fn morph(output: &Output, clip: usize, time: f32) -> f32 {
    output.played(clip, json!({"node": BODY, "path": "weights"}), time)[0]
}

#[track_caller]
fn assert_plays(output: &Output, expected: &[(f32, f32)]) {
    for &(time, value) in expected {
        let socket = output.played(0, json!({"node": SOCKET, "path": "translation"}), time);
        let found = [morph(output, 0, time), socket[2]];
        assert!(found.iter().all(|found| (found - value).abs() < 1e-3), "{found:?} at {time} s, not {value}");
    }
}

fn event_times(output: &Output) -> Value {
    output.gltf()["animations"][0]["extras"]["events"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["t"].clone())
        .collect()
}

/// Adds `bow`, which keys the same bone and nothing else.
fn add_bow(yard: &mut Yard) {
    let wave = &yard.gltf["animations"][0];
    let bow = json!({"name": "bow", "channels": [wave["channels"][0]], "samplers": [wave["samplers"][0]]});
    yard.push("animations", bow);
}

#[test]
fn the_morph_track_the_sockets_track_and_the_extras_are_kept() {
    let yard = Yard::with("other_channels.gltf");
    yard.make_project("", json!({}));
    let output = yard.output("bake", "out.glb");
    assert_plays(&output, &[(0.0, 0.0), (0.3, 0.3), (1.0, 1.0)]);
    assert_eq!(
        output.gltf()["animations"][0]["extras"]["events"],
        yard.gltf["animations"][0]["extras"]["events"]
    );
    assert_eq!(output.report["warnings"], json!([]));
}

#[test]
fn they_stay_in_time_when_the_clip_is_trimmed_looped_or_held() {
    let yard = Yard::with("other_channels.gltf");
    yard.make_project("", json!({"clips": {"wave": {"start": 0.25, "end": 0.75, "looped": true}}}));
    let output = yard.output("bake --seconds 1.4", "out.glb");
    assert_plays(&output, &[(0.0, 0.25), (0.49, 0.74), (0.51, 0.26), (1.2, 0.45), (1.4, 0.65)]);
    assert_eq!(event_times(&output), json!([0.25, 0.75, 1.25]));
    let closed = yard.output("bake --seconds 1.4 --loop", "out.glb");
    assert!((morph(&closed, 0, 1.4) - 0.25).abs() < 1e-4);

    yard.make_project("", json!({"clips": {"wave": {"start": 0.6, "end": 0.9}}}));
    let output = yard.output("bake --seconds 2", "out.glb");
    assert_plays(&output, &[(0.1, 0.7), (0.3, 0.9), (2.0, 0.9)]);
    assert_eq!(event_times(&output), json!([]));
}

#[test]
fn they_keep_up_with_a_clip_that_plays_faster() {
    let yard = Yard::with("other_channels.gltf");
    yard.make_project(
        "",
        json!({"clips": {"wave": {"start": 0.25, "end": 0.75, "looped": true, "speed": 2}}}),
    );
    let output = yard.output("bake --seconds 0.7", "out.glb");
    assert_plays(&output, &[(0.0, 0.25), (0.2, 0.65), (0.3, 0.35), (0.7, 0.65)]);
    assert_eq!(event_times(&output), json!([0.125, 0.375, 0.625]));
}

#[test]
fn a_cued_clip_fades_them_in_from_rest_and_another_clip_holds_them_there() {
    let mut yard = Yard::with("other_channels.gltf");
    add_bow(&mut yard);
    yard.gltf["meshes"][0]["weights"] = json!([0.0]);
    let cue = json!({"time": 0.5, "action": {"play": {"clip": "wave", "fade_s": 0.4}}});
    yard.make_project("", json!({"scenarios": [{"name": "cued", "clip": "bow", "cues": [cue]}]}));
    let output = yard.output("bake --scenario cued", "out.glb");
    assert_plays(&output, &[(0.0, 0.0), (0.45, 0.0), (0.7, 0.1), (1.0, 0.5), (1.5, 1.0)]);
    assert_eq!(event_times(&output), json!([1.0]));

    let all = yard.output("bake --scenario floor --all", "out.glb");
    assert_eq!([0, 1].map(|clip| morph(&all, clip, 1.0)), [1.0, 0.0]);
    assert!(all.gltf()["animations"][1]["extras"].get("events").is_none());
}

#[test]
fn steps_splines_pointers_and_clips_that_move_no_bone_are_kept() {
    let mut yard = Yard::with("other_channels.gltf");
    let times = yard.floats("SCALAR", 1, &[0.0, 0.31, 1.0]);
    let steps = yard.floats("SCALAR", 1, &[0.0, 0.8, 0.2]);
    let spline = yard.floats("SCALAR", 1, &[0.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
    yard.push("materials", json!({"alphaMode": "MASK", "alphaCutoff": 0.5}));
    yard.gltf["extensionsUsed"] = json!(["KHR_animation_pointer"]);
    let pointer = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/materials/0/alphaCutoff"}}});
    let wave = &mut yard.gltf["animations"][0];
    let blink = json!({"name": "blink", "channels": [{"sampler": 0, "target": wave["channels"][1]["target"]}], "samplers": [wave["samplers"][1]]});
    wave["samplers"][1] = json!({"input": times, "output": steps, "interpolation": "STEP"});
    wave["samplers"][2] = json!({"input": 5, "output": spline, "interpolation": "CUBICSPLINE"});
    wave["channels"][2]["target"] = pointer.clone();
    yard.push("animations", blink);
    yard.make_project("", json!({}));
    let output = yard.output("bake --all", "out.glb");
    assert_eq!([0.3, 0.311, 0.99, 1.0].map(|time| morph(&output, 0, time)), [0.0, 0.8, 0.8, 0.2]);
    assert!((output.played(0, pointer, 0.25)[0] - 0.15625).abs() < 1e-4);
    let blink = &output.gltf()["animations"][1];
    assert_eq!((&blink["name"], blink["channels"].as_array().unwrap().len()), (&json!("blink"), 1));
    assert_eq!(morph(&output, 1, 0.5), 0.5);
}

#[test]
fn a_clip_files_tracks_go_to_their_namesakes_and_those_with_none_are_named() {
    for has_socket in [true, false] {
        let mut yard = Yard::with("other_channels.gltf");
        std::fs::copy(case("other_channels.gltf"), yard.home().join("clips.gltf")).unwrap();
        yard.gltf.as_object_mut().unwrap().remove("animations");
        if !has_socket {
            yard.gltf["nodes"][SOCKET]["name"] = "Other".into();
        }
        yard.make_project(" clips.gltf", json!({}));
        let output = yard.output("bake", "out.glb");
        assert_eq!((morph(&output, 0, 0.5), event_times(&output)), (0.5, json!([0.5])));
        assert_eq!(output.warns("the translation of \"WeaponSocket\""), !has_socket);
        if has_socket {
            assert_plays(&output, &[(0.3, 0.3)]);
        }
    }
}

#[test]
fn a_socket_that_is_a_bone_only_in_the_clip_file_still_moves() {
    let mut yard = Yard::with("other_channels.gltf");
    yard.gltf["scenes"][0]["nodes"] = json!([0, BODY]);
    yard.gltf["nodes"][7]["children"] = json!([SOCKET]);
    yard.write("clips.gltf", yard.gltf.to_string());
    yard.gltf.as_object_mut().unwrap().remove("animations");
    yard.make_project(" clips.gltf", json!({}));
    assert_plays(&yard.output("bake", "out.glb"), &[(0.3, 0.3)]);
}

#[test]
fn what_a_format_cannot_hold_is_in_the_reports_warnings() {
    let yard = Yard::with("other_channels.gltf");
    yard.make_project("", json!({}));
    for (file, keeps_extras) in [("out.bvh", false), ("out.vrma", true)] {
        let output = yard.output("bake", file);
        assert!(
            output.warns("the morph track of \"Body\"") && output.warns("\"WeaponSocket\""),
            "{}",
            output.report
        );
        assert_eq!(output.warns("its extras"), !keeps_extras);
    }
}

#[test]
fn what_a_layer_leaves_of_its_clip_is_named() {
    let mut yard = Yard::with("other_channels.gltf");
    add_bow(&mut yard);
    yard.make_project("", json!({}));
    let mut tuning =
        tonus_lab::Project::read(&yard.home().join("x.tonus")).map(|it| json!(it.tuning)).unwrap();
    tuning["layers"] =
        json!([{"name": "greeting", "source": {"clip": "wave"}, "blend": "override", "weight": 1}]);
    yard.make_project("", json!({"tuning": tuning}));
    let output = yard.output("bake --clip bow", "out.glb");
    assert!(output.warns("The layer greeting moves only bones, without these of wave: the morph track"));
}

#[test]
fn extras_of_any_shape_survive_and_times_that_cannot_be_moved_are_named() {
    for extras in [json!("note"), json!([1, 2]), json!({"marks": [{"time": 24}]})] {
        let mut yard = Yard::with("other_channels.gltf");
        yard.gltf["animations"][0]["extras"] = extras.clone();
        yard.make_project("", json!({"clips": {"wave": {"start": 0.25}}}));
        let output = yard.output("bake", "out.glb");
        let kept = &output.gltf()["animations"][0]["extras"];
        assert!(if extras.is_object() { kept["marks"] == extras["marks"] } else { kept["source"] == extras });
        assert_eq!(output.warns("not seconds"), extras.is_object());
    }
}
