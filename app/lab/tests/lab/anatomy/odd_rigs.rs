//! What is no character, or barely a rig.

use super::Fitted;
use crate::sketch::{MIXAMO, Sketch};
use glam::Vec3;
use std::collections::BTreeMap;
use tonus_core::{Bone, Skeleton, Transform};
use tonus_formats::Rig;
use tonus_lab::edit::fitting::fit_ragdoll;
use tonus_lab::model::anatomy::{Role, find_roles, guess_placement};
use tonus_lab::model::error::FitError;

fn chain(links: usize, rest: Transform) -> Skeleton {
    Skeleton::new((0..links).map(|link| Bone { name: link.to_string(), parent: link.checked_sub(1), rest }))
        .unwrap()
}

#[test]
fn no_bones_is_an_error_and_bones_with_no_size_get_one_body() {
    assert_eq!(fit_ragdoll(&Rig::new(chain(0, Transform::IDENTITY)), &[]), Err(FitError::NoBones));
    let flattened = Transform { scale: [0.0; 3], ..Transform::from_translation([0.0, 1.0, 0.0]) };
    for skeleton in [chain(1, Transform::IDENTITY), chain(9, Transform::IDENTITY), chain(9, flattened)] {
        assert_eq!(Fitted::new(Rig::new(skeleton)).ragdoll.bodies.len(), 1);
    }
}

#[test]
fn a_very_deep_chain_gets_evenly_spaced_bodies() {
    let ragdoll = Fitted::new(Rig::new(chain(20_000, Transform::from_translation([0.0, 1e-4, 0.0])))).ragdoll;
    assert!((25..=40).contains(&ragdoll.bodies.len()), "{}", ragdoll.bodies.len());
    let gaps: Vec<f32> =
        ragdoll.bodies[1..].windows(2).map(|pair| pair[1].rest[1] - pair[0].rest[1]).collect();
    assert!(gaps.iter().all(|gap| (gap / gaps[0] - 1.0).abs() < 0.05), "{gaps:?}");
}

#[test]
fn a_skinned_helper_outside_the_skeleton_rides_on_the_nearest_body() {
    let mut sketch = Sketch::human(&MIXAMO);
    sketch.run(None, &[("hat".into(), None, 0.08)], &[Vec3::Y * 1.72, Vec3::Y * 1.8]);
    assert_eq!(Fitted::new(sketch.rig(true)).body(Role::Head).riders, ["hat"]);
}

#[test]
fn mangled_rigs_with_any_roles_get_a_valid_ragdoll() {
    let all: Vec<Role> = Role::all().take(30).collect();
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut sketch = Sketch::human(&MIXAMO);
        let mut overrides = BTreeMap::new();
        for _ in 0..random.usize(1..12) {
            let bone = random.usize(1..sketch.joints.len());
            let other = sketch.joints[random.usize(..bone)].clone();
            match random.u8(..5) {
                0 => sketch.joints[bone].parent = random.usize(..=bone).checked_sub(1),
                1 => sketch.joints[bone].at = other.at,
                2 => sketch.joints[bone].name = other.name,
                3 => sketch.joints[bone].flesh = None,
                _ => drop(overrides.insert(other.name, all[random.usize(..all.len())].name().to_owned())),
            }
        }
        let rig = if random.bool() { sketch } else { sketch.unnamed() }.rig(random.bool());
        let roles = find_roles(&rig, &overrides);
        assert!(guess_placement(&rig, &roles).placement.lift.is_finite());
        let ragdoll = fit_ragdoll(&rig, &roles).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert!(ragdoll.bodies.len() <= 40);
    }
}
