//! Shapes, limits, and adding and removing bodies.

use super::{body, mannequin, take};
use crate::sketch::{real_rig, renamed};
use glam::{Quat, Vec3};
use tonus_core::authoring::{Binding, Shape};
use tonus_lab::Document;
use tonus_lab::edit::bodies::limits::{self, JointKind};
use tonus_lab::edit::bodies::{self, edit};
use tonus_lab::edit::fitting::{Convex, ShapeKind};
use tonus_lab::edit::reimport::reimport;
use tonus_lab::model::block::{Block, Nudge, nudged};
use tonus_lab::model::source::Source;

const KINDS: [ShapeKind; 4] = [ShapeKind::Capsule, ShapeKind::Sphere, ShapeKind::Box, ShapeKind::Hull];

fn assert_every_body_refits_to_every_kind(mut document: Document) {
    let fitted = document.project.tuning.ragdoll.bodies.clone();
    let bones: Vec<String> = fitted.iter().map(|body| body.bone.clone()).collect();
    let volume = |shape: &Shape| Convex::new(shape).unwrap().volume();
    for kind in KINDS {
        edit(&mut document, |ragdoll, library| bodies::refit(ragdoll, library, &bones, Some(kind))).unwrap();
        for (body, fitted) in document.project.tuning.ragdoll.bodies.iter().zip(&fitted) {
            let ratio = volume(&body.shape) / volume(&fitted.shape);
            assert_eq!(ShapeKind::of(&body.shape), kind, "{}", body.bone);
            assert!((0.2..5.0).contains(&ratio), "{} as {kind:?} is {ratio} times as large", body.bone);
        }
    }
}

#[test]
fn every_body_refits_to_every_kind_at_about_its_size() {
    assert_every_body_refits_to_every_kind(mannequin());
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn a_real_rig_refits_without_taking_in_its_weapons() {
    let source = Source::generated("knight", &real_rig("gltf/kaykit_knight.glb")).unwrap();
    assert_every_body_refits_to_every_kind(Document::from_sources(source, Vec::new()).unwrap());
}

#[test]
fn a_shape_keeps_its_kind_and_its_volume_however_far_it_is_shrunk() {
    let cube = Shape::Box { center: [0.1, 0.0, 0.0], rotation: [0.0, 0.0, 0.0, 1.0], half: [0.1, 0.2, 0.1] };
    for (kind, axis) in KINDS.into_iter().flat_map(|kind| Vec3::AXES.map(|axis| (kind, axis))) {
        let shape = kind.like(&cube);
        let grown =
            Block::around(&nudged(&shape, Nudge::Grow(axis * 0.05))).half - Block::around(&shape).half;
        assert!((grown.dot(axis) - 0.05).abs() < 1e-4, "{kind:?} {axis}");
        let shrunk = nudged(&shape, Nudge::Grow(axis * -9.0));
        assert_eq!(ShapeKind::of(&shrunk), kind);
        tonus_core::authoring::validate_shape("", &shrunk).unwrap();
    }
}

#[test]
fn a_body_that_is_removed_and_added_again_takes_its_children_back() {
    let mut document = mannequin();
    let parent = |document: &Document| {
        document.project.tuning.ragdoll.bodies[body(document, "leftHand")].parent.clone().unwrap()
    };
    edit(&mut document, |ragdoll, library| bodies::remove(ragdoll, library, "leftLowerArm")).unwrap();
    assert_eq!(parent(&document), "leftUpperArm");
    edit(&mut document, |ragdoll, library| bodies::add(ragdoll, library, "leftLowerArm")).unwrap();
    assert_eq!(parent(&document), "leftLowerArm");
    let tracking = |document: &Document| take(document, "floor", "walk", None).metrics().tracking_deg;
    assert!(tracking(&document) < 1.5 * tracking(&mannequin()));

    let before = document.project.clone();
    let refusal =
        edit(&mut document, |ragdoll, library| bodies::remove(ragdoll, library, "hips")).unwrap_err();
    assert!(refusal.to_string().contains("root") && document.project == before);
}

#[test]
fn a_mirrored_limit_admits_the_mirrored_poses_and_no_others() {
    let (mut document, mut random) = (mannequin(), fastrand::Rng::with_seed(3));
    for part in ["UpperArm", "LowerArm"] {
        let [left, right] = ["left", "right"].map(|side| format!("{side}{part}"));
        edit(&mut document, |ragdoll, _| {
            bodies::on(ragdoll, &left)?.limit.as_mut().unwrap().twist = [-10.0, 50.0];
            bodies::mirror(ragdoll, &left, None)
        })
        .unwrap();
        let [left, right] = [left, right]
            .map(|bone| document.project.tuning.ragdoll.bodies[body(&document, &bone)].limit.unwrap());
        for _ in 0..50 {
            let turn = Quat::from_scaled_axis(Vec3::from_array([(); 3].map(|()| random.f32() - 0.5)));
            let [swing, twist] = limits::angles(&left, turn);
            let across = limits::angles(&right, Quat::from_xyzw(turn.x, -turn.y, -turn.z, turn.w));
            assert!((swing - across[0]).abs() < 0.01 && (twist + across[1]).abs() < 0.01);
        }
        assert_eq!(right.twist, [-50.0, 10.0]);
    }
}

#[test]
fn a_limit_fitted_to_the_clips_holds_them_all() {
    let document = mannequin();
    let binding = Binding::new(&document.tuning().unwrap(), &document.library.rig.skeleton).unwrap();
    let turns = limits::turns_in_clips(&document.library, &binding);
    for (bone, kind) in [("rightUpperArm", JointKind::Cone), ("leftLowerLeg", JointKind::Hinge)] {
        let index = body(&document, bone);
        let mut limit = kind.limit(binding.bodies[index].center, &turns[index]).unwrap();
        assert!(turns[index].iter().any(|&turn| !limits::admits(&limit, turn)));
        limits::fit_to(&mut limit, &turns[index]);
        assert!(turns[index].iter().all(|&turn| limits::admits(&limit, turn)), "{bone}: {limit:?}");
        assert_eq!(JointKind::of(Some(&limit)), kind);
    }
}

#[test]
fn hand_edits_groups_and_cues_follow_a_reimport_that_renames_every_bone() {
    let mut document = mannequin();
    edit(&mut document, |ragdoll, library| {
        bodies::nudge_shape(ragdoll, "head", Nudge::Grow(Vec3::X * 0.03))?;
        bodies::set_collides(ragdoll, ["head", "leftFoot"], false);
        bodies::remove(ragdoll, library, "leftHand")?;
        bodies::add(ragdoll, library, "rightShoulder")
    })
    .unwrap();
    let (head, source) = (body(&document, "head"), document.clone());
    let edited = document.project.tuning.ragdoll.bodies[head].clone();
    assert!(document.project.fitted.is_hand_edited(&edited));
    document.project.set_group("top", &[head]).unwrap();
    let additions = ["Hit", "Held prop"].map(super::addition);
    let name = document
        .project
        .edit_scenario("floor", |it| {
            additions.into_iter().for_each(|new| _ = it.add(new, &source, Vec3::Y, 0.1))
        })
        .unwrap();

    let rig = renamed(&tonus_assets::mannequin(), |_, name| format!("rig:{name}"));
    let (mut document, _) =
        reimport(&document, Source::generated("mannequin", &rig).unwrap(), Vec::new()).unwrap();
    let ragdoll = &document.project.tuning.ragdoll;
    assert_eq!(ragdoll.bodies[body(&document, "rig:head")].shape, edited.shape);
    assert_eq!(bodies::collides(ragdoll, ["rig:leftFoot", "rig:head"]), Some(false));
    assert!(ragdoll.find("rig:leftHand").is_none() && ragdoll.find("rig:rightShoulder").is_some());
    assert_eq!(document.project.groups["top"], ["rig:head"]);
    take(&document, &name, "idle", Some(0.2));
    let bones: Vec<_> = document.project.scenarios[0].bones_mut().map(|bone| bone.as_str()).collect();
    assert_eq!(bones, ["rig:upperChest", "rig:rightHand"]);
}
