//! A tuning through new exports, corrections and copies.

mod surgery;

use crate::sketch::{MIXAMO, Sketch, real_rig, renamed};
use glam::{Quat, Vec3, vec3};
use surgery::{add_twist, reverse_siblings, roll_axes};
use tonus_core::authoring::{Body, Channel, Rule, Shape, Trigger, TuningFile};
use tonus_core::{Clip, Curve, Interpolation, Keys, Track, Transform};
use tonus_formats::{Rig, write_glb};
use tonus_lab::Document;
use tonus_lab::edit::reimport::{Report, copy_tuning, refit, reimport, reload};
use tonus_lab::edit::roles::correct_role;
use tonus_lab::model::anatomy::{Part, Role, Side};
use tonus_lab::model::source::Source;
use tonus_lab::take::{Frame, Shot, Take, TakeRequest};

const LEFT_ARM: Role = Role::Sided(Side::Left, Part::UpperArm);
const LEFT_FOREARM: Role = Role::Sided(Side::Left, Part::LowerArm);
const EDITED_SHAPE: Shape = Shape::Capsule { a: [0.02, 0.0, 0.0], b: [0.25, 0.0, 0.0], radius: 0.07 };

fn human() -> Sketch {
    Sketch::human(&MIXAMO)
}

fn with_tail(mut sketch: Sketch, links: usize) -> Sketch {
    let bones: Vec<_> = (0..links).map(|link| (format!("tail{link}"), Some(Role::Tail), 0.03)).collect();
    let points: Vec<Vec3> =
        (0..=links).map(|link| vec3(0.0, 0.95, -0.15 - 0.6 * link as f32 / links as f32)).collect();
    sketch.run(Some(0), &bones, &points);
    sketch
}

/// A human that swings its spine, arms and forearms.
fn waving() -> Rig {
    let sketch = human();
    let mut rig = sketch.rig(true);
    let track = |role| {
        let bone = sketch.find(role);
        let rest = Quat::from_array(rig.skeleton.rest_pose()[bone].rotation);
        let keys = [0.0, 0.5, -0.3, 0.0].map(|angle| (rest * Quat::from_rotation_x(angle)).to_array());
        let curve = Curve::new(Interpolation::Linear, vec![0.0, 0.3, 0.6, 1.0], keys.to_vec()).unwrap();
        Track { bone, keys: Keys::Rotation(curve) }
    };
    let tracks = [Role::Spine, LEFT_ARM, LEFT_FOREARM, LEFT_ARM.mirrored()].map(track);
    rig.clips.push(Clip::new("wave", 1.0, tracks.to_vec()));
    rig
}

fn source(rig: &Rig) -> Source {
    Source::generated("rig", rig).unwrap()
}

fn body(document: &Document, role: Role) -> &Body {
    document
        .project
        .tuning
        .ragdoll
        .bodies
        .iter()
        .find(|body| body.role.as_deref() == Some(role.name()))
        .unwrap()
}

fn body_mut(document: &mut Document, role: Role) -> &mut Body {
    let bodies = &mut document.project.tuning.ragdoll.bodies;
    bodies.iter_mut().find(|body| body.role.as_deref() == Some(role.name())).unwrap()
}

/// A project with a different muscle painted on every body, and one shape and one mass edited by hand.
fn tuned(rig: &Rig) -> Document {
    let mut document = Document::from_sources(source(rig), Vec::new()).unwrap();
    let TuningFile { ragdoll, profiles, .. } = &mut document.project.tuning;
    for (index, body) in ragdoll.bodies.iter().enumerate() {
        profiles.get_mut("natural").unwrap().values.set(
            &body.bone,
            Channel::Muscle,
            4.0 + 0.125 * index as f32,
        );
    }
    body_mut(&mut document, LEFT_ARM).shape = EDITED_SHAPE;
    body_mut(&mut document, Role::Head).mass = 9.0;
    document
}

fn again(document: &Document, rig: &Rig) -> (Document, Report) {
    reimport(document, source(rig), Vec::new()).unwrap()
}

fn muscle(document: &Document, role: Role) -> f32 {
    document.project.tuning.value(Some("natural"), &body(document, role).bone, Channel::Muscle)
}

/// Each body's role and muscle.
fn muscles(document: &Document) -> Vec<(Option<String>, f32)> {
    let tuning = &document.project.tuning;
    let of = |body: &Body| (body.role.clone(), tuning.value(Some("natural"), &body.bone, Channel::Muscle));
    tuning.ragdoll.bodies.iter().map(of).collect()
}

fn assert_survives_twist_bones_and_rolled_axes(rig: &Rig, clip: &str) {
    let before = tuned(rig);
    let mut exported = rig.clone();
    for (side, in_line) in [(Side::Left, true), (Side::Right, false)] {
        for part in [Part::UpperArm, Part::LowerArm, Part::UpperLeg, Part::LowerLeg] {
            let bone = &body(&before, Role::Sided(side, part)).bone;
            add_twist(&mut exported, bone, &format!("{bone}_twist"), in_line);
        }
    }
    roll_axes(&mut exported);
    reverse_siblings(&mut exported);
    let (after, report) = again(&before, &exported);
    assert_eq!(after.project.tuning, before.project.tuning);
    assert_eq!(Report { added_bones: Vec::new(), ..report.clone() }, Report::default());
    assert_eq!(report.added_bones.len(), 8);

    let request = TakeRequest { clip: Some(clip.to_owned()), ..TakeRequest::default() };
    let takes =
        [&before, &after].map(|document| Take::simulate(Shot::new(document, &request).unwrap()).unwrap());
    let (mut frames, mut follow_through) = ([Frame::default(), Frame::default()], 0.0_f32);
    for time in takes[0].frame_times() {
        takes.iter().zip(&mut frames).for_each(|(take, frame)| take.frame(time, frame));
        follow_through = frames[0].deviations().fold(follow_through, f32::max);
        for (old, new) in frames[0].detail().bodies.iter().zip(frames[1].detail().bodies) {
            assert!(old.angle_to(new).to_degrees() < 1.0, "{}° at {time} s", old.angle_to(new).to_degrees());
        }
    }
    assert!(follow_through > 2.0, "the take only plays the keys");
}

#[test]
fn twist_bones_rolled_axes_and_a_new_order_keep_every_value_and_the_take() {
    assert_survives_twist_bones_and_rolled_axes(&waving(), "wave");
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn a_real_rig_keeps_every_value_and_its_take_through_twist_bones_and_rolled_axes() {
    let mut rig = real_rig("gltf/ual/AnimationLibrary_Godot_Standard.gltf");
    rig.clips.retain(|clip| clip.name() == "Sprint_Loop");
    assert_survives_twist_bones_and_rolled_axes(&rig, "Sprint_Loop");
}

#[test]
fn renamed_bones_are_found_by_loosened_name_or_by_role_and_place() {
    let rig = with_tail(human(), 3).rig(true);
    let before = tuned(&rig);
    let loosely = renamed(&rig, |_, name| name.replace("mixamorig:", "hero|").to_uppercase());
    for exported in [loosely, renamed(&rig, |bone, _| format!("b{bone}"))] {
        let (after, report) = again(&before, &exported);
        assert_eq!(muscles(&after), muscles(&before));
        assert_eq!(body(&after, LEFT_ARM).shape, EDITED_SHAPE);
        assert_eq!(report.renamed.len(), rig.skeleton.bone_count());
        assert_eq!(report.sentences().len(), 1, "{report:?}");
    }
}

#[test]
fn bones_that_are_only_numbered_keep_their_values_in_a_new_order() {
    let numbered = |rig: &Rig| renamed(rig, |bone, _| format!("#{bone}"));
    let mut rig = human().rig(true);
    let before = tuned(&numbered(&rig));
    reverse_siblings(&mut rig);
    assert_eq!(muscles(&again(&before, &numbered(&rig)).0), muscles(&before));
}

#[test]
fn values_and_edits_on_a_removed_bone_come_back_with_it() {
    let tailed = with_tail(human(), 2).rig(true);
    let mut before = tuned(&tailed);
    body_mut(&mut before, Role::Tail).mass = 3.5;
    let (without, report) = again(&before, &human().rig(true));
    assert_eq!(report.removed_bones, ["tail0", "tail1"]);
    assert_eq!(report.unplaced, ["tail0", "tail1"]);
    assert_eq!(without.project.tuning.ragdoll.bodies.len(), 19);
    let (restored, report) = again(&without, &tailed);
    assert_eq!(report.new_bodies, ["tail0", "tail1"]);
    assert_eq!(muscles(&restored), muscles(&before));
    assert_eq!(body(&restored, Role::Tail).mass, 3.5);
}

#[test]
fn a_new_build_is_refitted_except_where_it_was_edited_by_hand() {
    let mut document = tuned(&human().rig(true));
    let ragdoll = &mut document.project.tuning.ragdoll;
    let pair = [ragdoll.bodies[0].bone.clone(), ragdoll.bodies[4].bone.clone()];
    ragdoll.no_collision.push(pair.clone());
    let deleted = ragdoll.bodies.pop().unwrap().bone;
    ragdoll.no_collision.retain(|pair| !pair.contains(&deleted));
    let mut stout = human();
    for _ in 0..2 {
        stout.joints.iter_mut().filter_map(|joint| joint.flesh.as_mut()).for_each(|flesh| flesh.1 *= 1.15);
        let (after, report) = again(&document, &stout.rig(true));
        assert_ne!(body(&after, LEFT_FOREARM).shape, body(&document, LEFT_FOREARM).shape);
        assert_ne!(body(&after, Role::Head).shape, body(&document, Role::Head).shape);
        assert_eq!((&body(&after, LEFT_ARM).shape, body(&after, Role::Head).mass), (&EDITED_SHAPE, 9.0));
        assert!(after.project.tuning.ragdoll.no_collision.contains(&pair));
        assert_eq!(after.project.tuning.ragdoll.find(&deleted), None);
        assert_eq!(report.kept_edits, ["mixamorig:Head", "mixamorig:LeftArm"]);
        document = after;
    }
}

#[test]
fn an_edited_shape_turns_with_its_bone_when_the_rest_pose_changes() {
    let mut lowered = human();
    lowered.bend(LEFT_ARM, Vec3::Z, -90.0);
    let (after, _) = again(&tuned(&human().rig(true)), &lowered.rig(true));
    let (ends, radius) = body(&after, LEFT_ARM).shape.corners();
    assert!(ends[1].distance(vec3(0.0, -0.25, 0.0)) < 1e-3 && radius == 0.07, "{ends:?}");
}

#[test]
fn an_export_in_centimetres_with_z_up_stands_as_it_did() {
    let mut rig = human().rig(true);
    let before = tuned(&rig);
    let rotation = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2).to_array();
    rig.skeleton =
        rig.skeleton.with_placement(Transform { rotation, scale: [100.0; 3], translation: [0.0; 3] });
    let (after, report) = again(&before, &rig);
    assert_eq!(after.project.tuning.ragdoll.bodies, before.project.tuning.ragdoll.bodies);
    assert_eq!(report.notes.len(), 2, "{report:?}");
}

#[test]
fn opening_or_reloading_a_project_follows_its_rig_and_an_unchanged_one_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (project, file) = (folder.path().join("x.tonus"), folder.path().join("rig.glb"));
    let rig = human().rig(true);
    let saved = tuned(&rig);
    saved.save(&project).unwrap();
    let opened = Document::open(&project).unwrap();
    assert_eq!(
        (&opened.project.tuning, &opened.project.fitted),
        (&saved.project.tuning, &saved.project.fitted)
    );
    assert!(opened.library.warnings.is_empty() && reload(&opened).unwrap().1.is_empty());
    assert!(opened.project.fitted.is_hand_edited(body(&opened, LEFT_ARM)));
    assert!(!opened.project.fitted.is_hand_edited(body(&opened, LEFT_FOREARM)));

    std::fs::write(&file, write_glb(&renamed(&rig, |_, name| name.replace("mixamorig:", "")))).unwrap();
    let followed = Document::open(&project).unwrap();
    assert_eq!(muscles(&followed), muscles(&saved));
    assert!(followed.library.warnings.iter().any(|warning| warning.contains("mixamorig:Head → Head")));
    assert_eq!(reload(&opened).unwrap().0.project, followed.project);

    std::fs::write(&file, b"glTF").unwrap();
    assert!(reload(&opened).unwrap_err().to_string().contains("rig.glb"));
}

#[test]
fn a_corrected_role_moves_the_body_and_its_values_to_the_new_bone() {
    let mut document = tuned(&human().rig(true));
    let painted = muscle(&document, LEFT_ARM);
    let report = correct_role(&mut document, "mixamorig:LeftShoulder", Some(LEFT_ARM)).unwrap();
    assert_eq!(
        (report.new_bodies, report.lost_bodies),
        (vec!["mixamorig:LeftShoulder".to_owned()], vec!["mixamorig:LeftArm".to_owned()])
    );
    assert_eq!((muscle(&document, LEFT_ARM), body(&document, Role::Head).mass), (painted, 9.0));
    correct_role(&mut document, "mixamorig:LeftArm", Some(LEFT_ARM)).unwrap();
    assert_eq!(body(&document, LEFT_ARM).shape, EDITED_SHAPE);
}

#[test]
fn a_new_scale_refits_the_ragdoll_and_scales_hand_edits_with_it() {
    let mut document = tuned(&human().rig(true));
    let (painted, height) = (muscles(&document), document.project.tuning.ragdoll.height);
    document.project.placement.scale = 2.0;
    refit(&mut document).unwrap();
    assert_eq!(muscles(&document), painted);
    assert!((document.project.tuning.ragdoll.height - 2.0 * height).abs() < 1e-3);
    assert!((body(&document, LEFT_ARM).shape.corners().1 - 0.14).abs() < 1e-5);
    assert!((body(&document, Role::Head).mass - 72.0).abs() < 1e-3);

    let kept = document.project.tuning.clone();
    document.project.placement.scale = 1e9;
    assert!(refit(&mut document).unwrap_err().to_string().contains("scale"));
    assert_eq!(document.project.tuning, kept);
}

#[test]
fn a_tuning_is_copied_to_another_rig_by_role() {
    let from = tuned(&with_tail(human(), 2).rig(true));
    let other =
        |sketch: Sketch| Document::from_sources(source(&sketch.unnamed().rig(true)), Vec::new()).unwrap();
    let mut to = other(with_tail(human(), 3));
    let ragdoll = to.project.tuning.ragdoll.clone();
    assert!(copy_tuning(&from.project.tuning, &mut to.project.tuning).is_empty());
    assert_eq!(to.project.tuning.ragdoll, ragdoll);
    let (wanted, copied) = (muscles(&from), muscles(&to));
    assert_eq!((&copied[..18], copied.last()), (&wanted[..18], wanted.last()));

    let report = copy_tuning(&from.project.tuning, &mut other(human()).project.tuning);
    assert!(report.sentences()[0].contains("tail0, tail1"), "{report:?}");
}

#[test]
fn rules_that_name_a_body_follow_it_through_a_rename_and_a_copy() {
    let touching = |bone: &str| Rule {
        when: Trigger::Contact { bodies: vec![bone.to_owned()], ground: false, hold_s: 0.2 },
        profile: "limp".to_owned(),
        fade_s: 0.1,
    };
    let mut document = tuned(&human().rig(true));
    document.project.tuning.rules = vec![touching("mixamorig:Head")];
    let unnamed = human().unnamed().rig(true);
    assert_eq!(again(&document, &unnamed).0.project.tuning.rules, [touching("joint4")]);
    let mut other = tuned(&unnamed).project.tuning;
    copy_tuning(&document.project.tuning, &mut other);
    assert_eq!(other.rules, [touching("joint4")]);
}
