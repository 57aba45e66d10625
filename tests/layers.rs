//! Layers, on the mannequin and on two real rigs.

mod aim;

use crate::harness::{mannequin, per_frame, real_rig, request, sample, simulate, ual};
use glam::{Quat, Vec3};
use std::sync::LazyLock;
use tonus_core::authoring::{Blend, Layer, Mask, Source, turn_vector};
use tonus_core::{Acting, Clip, Curve, Hand, Interpolation, Keys, Layers, Track, Transform, Tuning};
use tonus_lab::Document;
use tonus_lab::edit::layers::{additive, embed, group_mask};
use tonus_lab::edit::{references, reimport};
use tonus_lab::model::anatomy::Role;
use tonus_lab::take::{Frame, Shot, TakeRequest};

fn knight() -> Document {
    static DOCUMENT: LazyLock<Document> =
        LazyLock::new(|| Document::open(&real_rig("gltf/kaykit_knight.glb")).unwrap());
    DOCUMENT.clone()
}

fn at(seconds: f32) -> Acting<'static> {
    Acting::new(Transform::IDENTITY, seconds.into())
}

/// As a game binds them: from the exported text and the rig's own clips.
fn bound(document: &Document, layers: Vec<Layer>, more_clips: &[Clip]) -> Layers {
    let (mut tuning, rig) = (document.project.tuning.clone(), &document.library.rig);
    tuning.layers = layers;
    let tuning = Tuning::from_json(&document.library.complete(tuning).unwrap().to_json()).unwrap();
    Layers::new(&tuning, &rig.skeleton, rig.clips.iter().chain(more_clips)).unwrap()
}

fn clip<'a>(document: &'a Document, name: &str) -> &'a Clip {
    document.library.rig.clips.iter().find(|clip| clip.name() == name).unwrap()
}

fn pose_of(document: &Document, name: &str, time: f32) -> Vec<Transform> {
    let mut pose = document.library.rig.skeleton.rest_pose().to_vec();
    clip(document, name).sample(time, &mut pose);
    pose
}

fn applied(layers: &Layers, acting: Acting, pose: &[Transform]) -> Vec<Transform> {
    let mut pose = pose.to_vec();
    layers.apply(acting, &mut pose).unwrap();
    pose
}

/// In degrees, about the bone's own axes.
fn turn(from: &Transform, to: &Transform) -> Vec3 {
    turn_vector(Quat::from_array(from.rotation).conjugate() * Quat::from_array(to.rotation))
        .map(f32::to_degrees)
}

fn worst_degrees(first: &[Transform], second: &[Transform]) -> f32 {
    first.iter().zip(second).map(|(a, b)| turn(a, b).length()).fold(0.0, f32::max)
}

/// A clip that turns the spine by 90° in its first second and holds it for another, and that bone.
fn quarter_turn(document: &Document, interpolation: Interpolation) -> (Clip, usize) {
    let bone = Role::Spine.find(&document.library.roles).unwrap();
    let rest = Quat::from_array(document.library.rig.skeleton.rest_pose()[bone].rotation);
    let keys = [0.0, 90.0_f32].map(|degrees| (rest * Quat::from_rotation_y(degrees.to_radians())).to_array());
    let values = match interpolation {
        Interpolation::Cubic => keys.iter().flat_map(|key| [[0.0; 4], *key, [0.0; 4]]).collect(),
        _ => keys.to_vec(),
    };
    let keys = Keys::Rotation(Curve::new(interpolation, vec![0.0, 1.0], values).unwrap());
    (Clip::new("turn", 2.0, vec![Track { bone, keys }]), bone)
}

fn assert_differences_are_exact(document: &Document, base: &str, sources: &[&str]) {
    for &source in sources {
        let base_pose = pose_of(document, base, 0.3);
        let blend = Blend::Additive { base: Source::Frame { clip: base.into(), time_s: 0.3 } };
        for blend in [blend, Blend::Override] {
            let layers = bound(document, vec![Layer { blend, ..additive("layer", source) }], &[]);
            for time in (0..397_u16).map(|step| clip(document, source).duration() * f32::from(step) / 397.0) {
                let (layered, keyed) =
                    (applied(&layers, at(time), &base_pose), pose_of(document, source, time));
                let error = worst_degrees(&layered, &keyed);
                assert!(error < 0.01, "{source} at {time} s: {error}°");
                for (a, b) in layered.iter().zip(&keyed) {
                    assert!(Vec3::from(a.translation).abs_diff_eq(b.translation.into(), 2e-4), "{source}");
                    assert!(Vec3::from(a.scale).abs_diff_eq(b.scale.into(), 2e-4), "{source}");
                }
            }
        }
    }
    let ((turning, bone), rest) =
        (quarter_turn(document, Interpolation::Linear), document.library.rig.skeleton.rest_pose());
    for blend in [Blend::Additive { base: Source::Rest }, Blend::Override] {
        let layers = bound(
            document,
            vec![Layer { blend, ..additive("turn", "turn") }],
            std::slice::from_ref(&turning),
        );
        for (weight, degrees) in
            [(4.0 / 3.0, 120.0), (0.25, 22.5), (-1.0, -90.0), (-7.0, -90.0), (f32::NAN, 90.0)]
        {
            let turned =
                turn(&rest[bone], &applied(&layers, at(1.5).with_weights(&[("turn", weight)]), rest)[bone]);
            assert!(turned.abs_diff_eq(Vec3::Y * degrees, 0.01), "weight {weight}: {turned}");
        }
    }
}

#[test]
fn base_plus_difference_is_the_clip_and_four_thirds_of_90_degrees_is_120() {
    assert_differences_are_exact(&mannequin(), "idle", &["run", "swing", "death"]);
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn differences_are_as_exact_on_real_rigs() {
    assert_differences_are_exact(&ual(), "Idle_Loop", &["Sprint_Loop", "Sword_Attack", "Roll"]);
    assert_differences_are_exact(&knight(), "Idle", &["Running_A", "Hit_A", "2H_Melee_Attack_Spin"]);
}

#[test]
fn stepped_and_cubic_curves_are_reproduced() {
    let document = mannequin();
    let rest = document.library.rig.skeleton.rest_pose();
    for interpolation in [Interpolation::Step, Interpolation::Cubic] {
        let (turning, _) = quarter_turn(&document, interpolation);
        let layers = bound(&document, vec![additive("turn", "turn")], std::slice::from_ref(&turning));
        for time in [0.0, 0.137, 0.61, 0.999, 1.0, 1.7] {
            let mut keyed = rest.to_vec();
            turning.sample(time, &mut keyed);
            assert!(
                worst_degrees(&applied(&layers, at(time), rest), &keyed) < 0.01,
                "{interpolation:?} at {time}"
            );
        }
    }
}

#[test]
fn a_mask_scales_each_bone_and_fingers_go_with_their_hand() {
    let document = mannequin();
    let mask = Mask { all: 0.0, bones: [("rightHand".into(), 1.0), ("rightLowerArm".into(), 0.5)].into() };
    let source = Source::Frame { clip: "punch".into(), time_s: 0.4 };
    let layers = bound(&document, vec![Layer { name: "fist".into(), source, mask, ..Layer::default() }], &[]);
    let (under, punch) = (pose_of(&document, "idle", 0.0), pose_of(&document, "punch", 0.4));
    let layered = applied(&layers, at(0.0), &under);
    for (name, share) in
        [("rightIndexDistal", 1.0), ("rightLowerArm", 0.5), ("rightUpperArm", 0.0), ("leftHand", 0.0)]
    {
        let bone = document.library.rig.skeleton.find(name).unwrap();
        let whole = turn(&under[bone], &punch[bone]);
        assert!(
            whole.length() > 5.0 && turn(&under[bone], &layered[bone]).abs_diff_eq(whole * share, 0.01),
            "{name}"
        );
    }
}

#[test]
fn a_layer_waits_for_its_event_follows_its_parameter_and_can_be_muted() {
    let document = mannequin();
    let ((turning, bone), rest) =
        (quarter_turn(&document, Interpolation::Linear), document.library.rig.skeleton.rest_pose());
    let layer = Layer {
        event: Some("hit".into()),
        parameter: Some("pain".into()),
        fade_s: 0.2,
        ..additive("turn", "turn")
    };
    let degrees = |layer: &Layer, events: &[(&str, f32)], parameters: &[(&str, f32)]| {
        let layers = bound(&document, vec![layer.clone()], std::slice::from_ref(&turning));
        let pose = applied(&layers, at(9.0).since(events).with_parameters(parameters), rest);
        (turn(&rest[bone], &pose[bone]).y * 10.0).round() / 10.0
    };
    let half = [("pain", 0.5)];
    assert_eq!(
        [-0.1, 0.5, 1.5, 1.9, 2.1].map(|since| degrees(&layer, &[("hit", since)], &half)),
        [0.0, 22.5, 45.0, 22.5, 0.0]
    );
    assert_eq!(degrees(&layer, &[("hit", 0.5), ("hit", 1.5), ("other", 1.0)], &half), 67.5);
    assert_eq!(degrees(&layer, &[("hit", 1.5)], &[]), 0.0);
    assert_eq!(degrees(&Layer { muted: true, ..layer }, &[("hit", 1.5)], &half), 0.0);
}

#[test]
fn an_embedded_pose_gives_the_rotations_of_its_frame_with_no_clip() {
    let mut document = mannequin();
    let source = embed(&document.library, &Source::Frame { clip: "swing".into(), time_s: 0.6 }).unwrap();
    document.project.tuning.layers = vec![Layer { name: "held".into(), source, ..Layer::default() }];
    let tuning = document.tuning().unwrap();
    assert_eq!(tuning.layer_clips().count(), 0);
    let layers = Layers::new(&tuning, &document.library.rig.skeleton, []).unwrap();
    let layered = applied(&layers, at(0.0), &pose_of(&document, "run", 0.2));
    assert!(worst_degrees(&layered, &pose_of(&document, "swing", 0.6)) < 0.01);
}

#[test]
fn applying_layers_and_aim_does_not_allocate() {
    let document = sample("gunslinger");
    let (layers, mut pose) =
        (bound(&document, document.project.tuning.layers.clone(), &[]), pose_of(&document, "run", 0.1));
    let acting = at(0.1).since(&[("shot", 0.1)]).with_weights(&[("steady", 0.3)]);
    let acting = acting.aiming(Hand::Left, [2.0, 1.0, 1.0], 1.0).aiming(Hand::Right, [0.0, 2.0, -3.0], 0.5);
    assert_eq!(allocation_counter::measure(|| layers.apply(acting, &mut pose).unwrap()).count_total, 0);
    assert!(worst_degrees(&pose, &pose_of(&document, "run", 0.1)) > 30.0);
}

#[test]
fn bad_layers_are_refused_by_name() {
    let refusal = |layers: Vec<Layer>| {
        let mut document = mannequin();
        document.project.tuning.layers = layers;
        Shot::new(&document, &TakeRequest::default()).unwrap_err().to_string()
    };
    let good = additive("lean", "run");
    for (layers, words) in [
        (vec![Layer { weight: 2.5, ..good.clone() }], "weight: it is 2.5, and must be from -1 to 2"),
        (vec![Layer { mask: Mask { all: f32::NAN, ..Mask::default() }, ..good.clone() }], "mask, all"),
        (vec![good.clone(), good.clone()], "empty or taken"),
        (vec![additive("lean", "gone")], "no clip named \"gone\""),
    ] {
        let message = refusal(layers);
        assert!(message.contains("layer \"lean\"") && message.contains(words), "{message}");
    }
    let (layers, mut pose) = (bound(&mannequin(), vec![good], &[]), pose_of(&mannequin(), "idle", 0.0));
    assert!(
        layers
            .apply(at(0.0).with_weights(&[("leen", 1.0)]), &mut pose)
            .unwrap_err()
            .to_string()
            .contains("lean")
    );
    assert!(layers.apply(at(0.0), &mut pose[1..]).is_err());
}

#[test]
fn the_ghost_shows_the_layers_the_physics_follows_and_a_take_scrubs() {
    let mut document = mannequin();
    let mask = group_mask(&document.project.tuning.ragdoll, "upper");
    document.project.tuning.layers =
        vec![Layer { mask, blend: Blend::Override, ..additive("guard", "pistols") }];
    let wanted = request("floor", "run", "tight", &[]);
    let (plain, layered) = (simulate(&mannequin(), &wanted), simulate(&document, &wanted));
    let hand = document.project.tuning.ragdoll.find("leftHand").unwrap();
    let hands =
        |frame: &Frame| [frame.detail().ghost_bodies[hand].position, frame.detail().bodies[hand].position];
    let (plain, played) = (per_frame(&plain, hands), per_frame(&layered, hands));
    for ([keyed, _], [ghost, drawn]) in plain.iter().zip(&played) {
        assert!(keyed.distance(*ghost) > 0.1 && ghost.distance(*drawn) < 0.03);
    }
    let mut frame = Frame::default();
    for index in [30, 4, 17] {
        layered.frame(f64::from(index) / 60.0, &mut frame);
        assert_eq!(hands(&frame), played[index as usize]);
    }
}

#[test]
fn layers_and_aim_follow_renamed_clips_and_bones() {
    let mut document = sample("gunslinger");
    let earlier = document.library.clone();
    document.project.clips.entry("pistols".into()).or_default().name = Some("guns".into());
    document.rebuild_library();
    references::follow_clips(&mut document, &earlier);
    assert_eq!(document.tuning().unwrap().layer_clips().collect::<Vec<_>>(), ["damage", "guns"]);

    let mut rig = tonus_assets::mannequin();
    let bones = rig.skeleton.names().iter().zip(rig.skeleton.parents()).zip(rig.skeleton.rest_pose());
    let bones =
        bones.map(|((name, &parent), &rest)| tonus_core::Bone { name: format!("hero:{name}"), parent, rest });
    rig.skeleton = tonus_core::Skeleton::new(bones).unwrap();
    let source = tonus_lab::model::source::Source::generated("mannequin", &rig).unwrap();
    let (renamed, _) = reimport::reimport(&document, source, Vec::new()).unwrap();
    let ghost = |document: &Document| {
        let mut frame = Frame::default();
        simulate(document, &TakeRequest { seconds: Some(0.1), ..TakeRequest::default() })
            .frame(0.1, &mut frame);
        frame.detail().ghost_bones.to_vec()
    };
    assert!(
        ghost(&document).iter().zip(ghost(&renamed)).all(|(before, after)| before.abs_diff_eq(after, 1e-4))
    );
}
