//! Recognising the rig that was tuned in what an engine's importer has made of it.

use crate::game::*;
use glam::{Affine3A, Quat, Vec3};
use tonus_core::{Bone, MisfitKind, Skeleton, Transform};

/// The tuning's own bones under other names, below a node that is at `top`.
fn imported(top: Transform, rename: impl Fn(usize, &str) -> String) -> Skeleton {
    let own = tuning().skeleton();
    let bones = (0..own.bone_count()).map(|bone| Bone {
        name: rename(bone, &own.names()[bone]),
        parent: Some(own.parents()[bone].map_or(0, |parent| parent + 1)),
        rest: own.rest_pose()[bone],
    });
    Skeleton::new([Bone { name: "Armature".into(), parent: None, rest: top }].into_iter().chain(bones))
        .unwrap()
}

fn turned(rotation: Quat, translation: [f32; 3]) -> Transform {
    Transform::new(translation, rotation.to_array())
}

fn matrix(it: Transform) -> Affine3A {
    Affine3A::from_scale_rotation_translation(
        it.scale.into(),
        Quat::from_array(it.rotation),
        it.translation.into(),
    )
}

#[test]
fn bones_are_found_however_they_are_renamed_and_turned() {
    let names: [fn(usize, &str) -> String; 3] =
        [|_, name| name.to_uppercase(), |_, name| format!("rig:{name}"), |bone, _| format!("joint{bone}")];
    let square = [
        Quat::IDENTITY,
        Quat::from_rotation_y(180_f32.to_radians()),
        Quat::from_rotation_x(90_f32.to_radians()),
    ];
    let trials = names.into_iter().flat_map(|rename| square.map(|turn| (rename, turned(turn, [0.0; 3]))));
    for (rename, top) in trials.chain([(names[1], turned(Quat::from_rotation_z(0.6), [1.0, 2.0, 3.0]))]) {
        let fitted = tuning().fit(&imported(Transform { scale: [100.0; 3], ..top }, rename), [0.01; 3]);
        assert_eq!(fitted.names()[1..], *tuning().skeleton().names());
        let top = Transform { scale: [100.0; 3], ..top };
        assert!((matrix(fitted.placement()) * matrix(top)).abs_diff_eq(Affine3A::IDENTITY, 1e-5), "{top:?}");
        assert_eq!(tuning().misfits(&fitted), []);
    }
}

#[test]
fn a_skeleton_of_other_proportions_is_neither_tilted_nor_lifted() {
    let taller =
        Transform { scale: [1.0, 1.2, 1.0], ..turned(Quat::from_rotation_y(90_f32.to_radians()), [0.0; 3]) };
    let fitted = tuning().fit(&imported(taller, |_, name| name.into()), [1.0; 3]);
    assert!(
        matrix(fitted.placement()).transform_point3(Vec3::ONE).abs_diff_eq(Vec3::new(-1.0, 1.0, 1.0), 1e-5)
    );
    assert!(tuning().misfits(&fitted).iter().any(|it| matches!(it.kind, MisfitKind::Length { .. })));
}

#[test]
fn a_bone_that_is_not_there_is_not_made_up() {
    let own = imported(Transform::IDENTITY, |_, name| name.into());
    let bones = (0..own.bone_count()).map(|bone| match &*own.names()[bone] {
        "head" => Bone {
            name: "hat".into(),
            parent: own.parents()[bone],
            rest: Transform::from_translation([0.0, 0.3, 0.0]),
        },
        name => Bone { name: name.into(), parent: own.parents()[bone], rest: own.rest_pose()[bone] },
    });
    assert_eq!(tuning().fit(&Skeleton::new(bones).unwrap(), [1.0; 3]).find("head"), None);
}
