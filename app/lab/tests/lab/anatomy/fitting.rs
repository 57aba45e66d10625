//! Shapes, masses, limits and groups of a biped.

use super::humans::{a_pose, running};
use super::{Fitted, within};
use crate::sketch::{MIXAMO, SIDES, Sketch};
use glam::{Quat, Vec3, vec3};
use tonus_core::authoring::{Shape, rest_from_bones};
use tonus_core::{Bone, Clip, Curve, Interpolation, Keys, Skeleton, Track, Transform};
use tonus_formats::Rig;
use tonus_lab::edit::fitting::{Convex, fit_ragdoll};
use tonus_lab::model::anatomy::{GROUPS, Part, Role, Side, find_roles, group, mirror_bodies};

const LEFT_KNEE: Role = Role::Sided(Side::Left, Part::LowerLeg);
const LEFT_HAND: Role = Role::Sided(Side::Left, Part::Hand);

fn human() -> Sketch {
    Sketch::human(&MIXAMO)
}

fn turning(bone: usize, rotations: Vec<Quat>) -> Track {
    let times = (0..rotations.len()).map(|key| key as f32).collect();
    let values = rotations.iter().map(Quat::to_array).collect();
    Track { bone, keys: Keys::Rotation(Curve::new(Interpolation::Linear, times, values).unwrap()) }
}

#[test]
fn a_human_weighs_seventy_kilograms_with_no_extreme_ratio_across_a_joint() {
    for skinned in [true, false] {
        let fitted = Fitted::new(human().rig(skinned));
        assert!((fitted.mass() - 70.0).abs() < 5.0, "{}", fitted.mass());
        let bodies = &fitted.ragdoll.bodies;
        for (index, body) in bodies.iter().enumerate().skip(1) {
            let ratio = bodies[fitted.ragdoll.parent_of(index).unwrap()].mass / body.mass;
            assert!((0.3..6.1).contains(&ratio), "{}: {ratio}", body.bone);
        }
    }
}

#[test]
fn shapes_cover_the_skin_without_bloating_in_any_pose() {
    for sketch in [human(), a_pose(human()), running(human())] {
        let fitted = Fitted::new(sketch.rig(true));
        assert!(fitted.coverage() > 0.9, "{}", fitted.coverage());
        let Shape::Capsule { radius, .. } = fitted.body(LEFT_KNEE).shape else {
            panic!("a shin is a capsule")
        };
        assert!((radius - 0.055).abs() < 0.01, "{radius}");
    }
}

#[test]
fn soles_are_level_on_the_floor_and_reach_the_toes() {
    for skinned in [true, false] {
        let fitted = Fitted::new(human().rig(skinned));
        let parts = [Part::Foot, Part::Toes].map(|part| fitted.body(Role::Sided(Side::Left, part)));
        let corners: Vec<Vec3> = parts
            .iter()
            .flat_map(|body| body.shape.corners().0.into_iter().map(|at| at + Vec3::from(body.rest)))
            .collect();
        assert_eq!(corners.iter().filter(|corner| corner.y.abs() < 1e-3).count(), 8, "{corners:?}");
        assert!(corners.iter().any(|corner| corner.z > 0.15));
    }
}

#[test]
fn a_symmetric_rig_gets_symmetric_bodies() {
    let ragdoll = Fitted::new(a_pose(human()).rig(true)).ragdoll;
    let opposites = mirror_bodies(&ragdoll);
    assert_eq!(opposites.iter().enumerate().filter(|(body, other)| body != *other).count(), 14);
    for (body, other) in ragdoll.bodies.iter().zip(opposites) {
        let other = &ragdoll.bodies[other];
        let ((own, radius), (others, other_radius)) = (body.shape.corners(), other.shape.corners());
        assert_eq!((body.mass, radius), (other.mass, other_radius));
        let mirrored =
            |corner: &Vec3| others.iter().any(|other| other.with_x(-other.x).distance(*corner) < 2e-3);
        assert!(own.iter().all(mirrored), "{}", body.bone);
    }
}

#[test]
fn a_held_sword_does_not_inflate_the_hand() {
    let empty_handed = Fitted::new(human().rig(true));
    let mut sketch = human();
    let grip = sketch.add("joint", Some(sketch.find(LEFT_HAND)), vec3(0.8, 1.45, 0.0));
    let mut rig = sketch.rig(true);
    sketch.joints.iter_mut().for_each(|joint| joint.flesh = None);
    sketch.joints[grip].flesh = Some((vec3(0.8, 1.45, 1.0), 0.03));
    rig.meshes.extend(sketch.rig(true).meshes);
    let volume = |fitted: &Fitted| {
        fitted.solids()[fitted.ragdoll.find(&fitted.body(LEFT_HAND).bone).unwrap()].volume()
    };
    assert!(volume(&Fitted::new(rig)) < 1.2 * volume(&empty_handed));
}

#[test]
fn joints_fold_the_way_that_human_ones_do() {
    let fitted = Fitted::new(human().rig(true));
    for (side, mirror) in SIDES {
        let allows = |part, axis, degrees| fitted.allows(Role::Sided(side, part), axis, degrees);
        assert!(allows(Part::LowerLeg, Vec3::X, 125.0) && !allows(Part::LowerLeg, Vec3::X, -15.0));
        assert!(!allows(Part::LowerLeg, Vec3::Z, 15.0));
        assert!(
            allows(Part::LowerArm, Vec3::Y, -130.0 * mirror.x)
                && !allows(Part::LowerArm, Vec3::Y, 15.0 * mirror.x)
        );
        assert!(allows(Part::UpperLeg, Vec3::X, -90.0) && !allows(Part::UpperLeg, Vec3::X, 45.0));
        assert!(
            allows(Part::UpperArm, Vec3::Z, -88.0 * mirror.x)
                && !allows(Part::UpperArm, Vec3::Y, 80.0 * mirror.x)
        );
    }
}

#[test]
fn a_bent_rest_pose_is_inside_its_limits_and_can_straighten_but_no_further() {
    let fitted = Fitted::new(running(human()).rig(true));
    assert!(
        fitted
            .ragdoll
            .bodies
            .iter()
            .filter_map(|body| body.limit)
            .all(|limit| within(&limit, Quat::IDENTITY))
    );
    let allows = |degrees| fitted.allows(Role::Sided(Side::Right, Part::LowerLeg), Vec3::X, degrees);
    assert!(allows(-75.0) && !allows(-95.0) && allows(50.0) && !allows(75.0));
}

#[test]
fn a_knee_that_the_clips_fold_forward_folds_forward() {
    let sketch = human();
    let mut rig = sketch.rig(true);
    let knee = sketch.find(LEFT_KNEE);
    let axis = Quat::from_affine3a(&rest_from_bones(&rig.skeleton)[knee]).inverse() * Vec3::X;
    let rest = Quat::from_array(rig.skeleton.rest_pose()[knee].rotation);
    rig.clips.push(Clip::new(
        "strut",
        1.0,
        vec![turning(knee, vec![rest, rest * Quat::from_axis_angle(axis, -1.4)])],
    ));
    let fitted = Fitted::new(rig);
    assert!(fitted.allows(LEFT_KNEE, Vec3::X, -100.0) && !fitted.allows(LEFT_KNEE, Vec3::X, 30.0));
}

#[test]
fn a_capture_with_every_bone_along_one_axis_is_fitted_on_its_first_frame() {
    let sketch = a_pose(human());
    let heading = Quat::from_rotation_y(2.0);
    let turn = |bone: usize| {
        let joint = &sketch.joints[bone];
        heading * Quat::from_rotation_arc(Vec3::X, (joint.flesh.unwrap().0 - joint.at).normalize())
    };
    let (mut bones, mut tracks) = (Vec::new(), Vec::new());
    for (bone, joint) in sketch.joints.iter().enumerate() {
        let (above, origin) =
            joint.parent.map_or((Quat::IDENTITY, Vec3::ZERO), |p| (turn(p), sketch.joints[p].at));
        let rest = Transform::from_translation((above.inverse() * heading * (joint.at - origin)).to_array());
        bones.push(Bone { name: joint.name.clone(), parent: joint.parent, rest });
        tracks.push(turning(bone, vec![above.inverse() * turn(bone)]));
    }
    let mut rig = Rig::new(Skeleton::new(bones).unwrap());
    rig.clips.push(Clip::new("stand", 1.0, tracks));
    let fitted = Fitted::new(rig);
    assert_eq!(fitted.guess.notes, ["The rig seems to face +X, so it was turned to face +Z."]);
    assert!((fitted.mass() - 70.0).abs() < 5.0, "{}", fitted.mass());
    for (index, body) in fitted.ragdoll.bodies.iter().enumerate().skip(1) {
        let bone = |body: usize| fitted.rig.skeleton.find(&fitted.ragdoll.bodies[body].bone).unwrap();
        let standing = turn(bone(fitted.ragdoll.parent_of(index).unwrap())).inverse() * turn(bone(index));
        let placed = Quat::from_array(fitted.rig.skeleton.placement().rotation);
        assert!(within(&body.limit.unwrap(), placed * standing * placed.inverse()), "{}", body.bone);
    }
}

#[test]
fn exactly_the_bodies_that_touch_at_rest_do_not_collide() {
    let mut sketch = human();
    sketch.bend(Role::Sided(Side::Left, Part::UpperArm), Vec3::Z, -95.0);
    let fitted = Fitted::new(sketch.rig(true));
    let passes = |side| {
        let pair = [Part::UpperLeg, Part::Hand].map(|part| &fitted.body(Role::Sided(side, part)).bone);
        fitted.ragdoll.no_collision.iter().any(|listed| pair.iter().all(|bone| listed.contains(bone)))
    };
    assert!(passes(Side::Left) && !passes(Side::Right));
}

#[test]
fn groups_divide_the_body() {
    let ragdoll = Fitted::new(human().rig(false)).ragdoll;
    assert_eq!(GROUPS.map(|name| group(&ragdoll, name).unwrap().len()), [19, 6, 8, 2, 2, 0, 10, 9]);
    assert_eq!(group(&ragdoll, "wings"), None);
}

#[test]
fn hair_that_is_given_the_chain_role_swings_and_leaves_the_other_shapes_alone() {
    let mut sketch = human();
    let bald = Fitted::new(sketch.rig(true)).ragdoll;
    let bones = ["hair1", "hair2"].map(|name| (name.to_owned(), None, 0.02));
    sketch.run(Some(sketch.find(Role::Head)), &bones, &[1.75, 1.55, 1.35].map(|y| vec3(0.0, y, -0.2)));
    let rig = sketch.rig(true);
    let overrides = bones.map(|(name, ..)| (name, "chain".to_owned())).into();
    let ragdoll = fit_ragdoll(&rig, &find_roles(&rig, &overrides)).unwrap();
    assert_eq!(group(&ragdoll, "head").unwrap().len(), 4);
    for before in &bald.bodies {
        let body = &ragdoll.bodies[ragdoll.find(&before.bone).unwrap()];
        let [now, before] = [body, before].map(|body| Convex::new(&body.shape).unwrap().volume());
        assert!((now / before - 1.0).abs() < 0.2, "{}: {now} against {before}", body.bone);
    }
}
