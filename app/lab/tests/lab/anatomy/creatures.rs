//! Creatures that walk, fly, swim or creep.

use super::{Fitted, assert_roles};
use crate::sketch::{MIXAMO, SIDES, Sketch};
use glam::{Vec3, vec3};
use tonus_core::Transform;
use tonus_lab::model::anatomy::{Axis, Part, Placement, Role, Side, group, mirror_bodies};

/// Skinned bones through `points`, each given by name, role and radius.
fn run(
    sketch: &mut Sketch,
    parent: Option<usize>,
    bones: &[(&str, Role, f32)],
    points: &[[f32; 3]],
    mirror: Vec3,
) -> Vec<usize> {
    let suffix = if mirror.x < 0.0 { "R" } else { "L" };
    let bones: Vec<_> =
        bones.iter().map(|&(name, role, radius)| (name.replace("{}", suffix), Some(role), radius)).collect();
    sketch.run(parent, &bones, &points.iter().map(|&point| Vec3::from(point) * mirror).collect::<Vec<_>>())
}

fn limb(
    names: [&'static str; 3],
    side: Side,
    parts: [Part; 3],
    radius: f32,
) -> [(&'static str, Role, f32); 3] {
    [0, 1, 2].map(|index| (names[index], Role::Sided(side, parts[index]), radius))
}

fn add_tail(sketch: &mut Sketch, links: usize, from: Vec3, length: f32) {
    let points: Vec<[f32; 3]> =
        (0..=links).map(|link| (from - Vec3::Z * length * link as f32 / links as f32).into()).collect();
    run(sketch, Some(0), &vec![("tail", Role::Tail, 0.025); links], &points, Vec3::ONE);
}

fn dog() -> Sketch {
    let mut sketch = Sketch::default();
    let bones = [
        ("hips", Role::Hips, 0.1),
        ("spine", Role::Spine, 0.1),
        ("chest", Role::Chest, 0.12),
        ("neck", Role::Neck, 0.06),
        ("head", Role::Head, 0.08),
    ];
    let points = [
        [0.0, 0.55, -0.3],
        [0.0, 0.56, -0.1],
        [0.0, 0.56, 0.1],
        [0.0, 0.58, 0.3],
        [0.0, 0.72, 0.42],
        [0.0, 0.7, 0.62],
    ];
    let trunk = run(&mut sketch, None, &bones, &points, Vec3::ONE);
    for (side, mirror) in SIDES {
        let front = limb(["front_thigh.{}", "front_shin.{}", "front_foot.{}"], side, Part::ARM, 0.03);
        let points = [[0.08, 0.5, 0.25], [0.08, 0.3, 0.2], [0.08, 0.08, 0.24], [0.08, 0.02, 0.3]];
        run(&mut sketch, Some(trunk[2]), &front, &points, mirror);
        let hind = limb(["thigh.{}", "shin.{}", "foot.{}"], side, Part::LEG, 0.03);
        let points = [[0.08, 0.52, -0.3], [0.08, 0.33, -0.24], [0.08, 0.15, -0.36], [0.08, 0.01, -0.32]];
        run(&mut sketch, Some(trunk[0]), &hind, &points, mirror);
    }
    add_tail(&mut sketch, 4, vec3(0.0, 0.58, -0.36), 0.35);
    sketch
}

fn bird() -> Sketch {
    let mut sketch = Sketch::default();
    let bones = [
        ("body", Role::Hips, 0.08),
        ("chest", Role::Spine, 0.09),
        ("neck", Role::Neck, 0.03),
        ("head", Role::Head, 0.04),
    ];
    let points =
        [[0.0, 0.25, -0.05], [0.0, 0.27, 0.05], [0.0, 0.32, 0.16], [0.0, 0.44, 0.2], [0.0, 0.44, 0.3]];
    let trunk = run(&mut sketch, None, &bones, &points, Vec3::ONE);
    for (side, mirror) in SIDES {
        let points = [0.06, 0.2, 0.38, 0.55].map(|x| [x, 0.31, 0.12]);
        run(&mut sketch, Some(trunk[1]), &[("Wing_{}", Role::Wing, 0.02); 3], &points, mirror);
        let leg = limb(["Thigh_{}", "Shin_{}", "Foot_{}"], side, Part::LEG, 0.01);
        let points = [[0.05, 0.22, -0.03], [0.05, 0.12, -0.08], [0.05, 0.01, -0.03], [0.05, 0.01, 0.04]];
        run(&mut sketch, Some(trunk[0]), &leg, &points, mirror);
    }
    add_tail(&mut sketch, 2, vec3(0.0, 0.26, -0.12), 0.2);
    sketch
}

fn spider() -> Sketch {
    let mut sketch = Sketch::default();
    let points = [[0.0, 0.2, -0.12], [0.0, 0.22, 0.14], [0.0, 0.22, 0.26]];
    run(&mut sketch, None, &[("thorax", Role::Hips, 0.1), ("head", Role::Head, 0.06)], &points, Vec3::ONE);
    for (side, mirror) in SIDES {
        for (index, sweep) in [0.9_f32, 0.3, -0.3, -0.9].into_iter().enumerate() {
            let names = ["Leg_A.{}", "Leg_B.{}", "Leg_C.{}"];
            let bones = match index {
                0 => limb(names, side, Part::ARM, 0.015),
                3 => limb(names, side, Part::LEG, 0.015),
                _ => names.map(|name| (name, Role::Limb, 0.015)),
            };
            let points = [(0.1, 0.2), (0.3, 0.34), (0.48, 0.13), (0.54, 0.0)]
                .map(|(out, y)| [out * sweep.cos(), y, out * sweep.sin()]);
            run(&mut sketch, Some(0), &bones, &points, mirror);
        }
    }
    sketch
}

/// A trunk along Z, head first, from so high and with these girths.
fn legless(height: f32, radii: [f32; 2], tail: usize) -> Sketch {
    let mut sketch = Sketch::default();
    let bones =
        [("body", Role::Hips, radii[0]), ("chest", Role::Spine, radii[0]), ("head", Role::Head, radii[1])];
    run(&mut sketch, None, &bones, &[0.0, 0.3, 0.6, 0.8].map(|z| [0.0, height, z]), Vec3::ONE);
    add_tail(&mut sketch, tail, vec3(0.0, height, -0.1), 0.2 * tail as f32);
    sketch
}

fn fish() -> Sketch {
    let mut sketch = legless(0.4, [0.15, 0.1], 4);
    for ((_, mirror), (parent, z)) in SIDES.into_iter().flat_map(|side| [(side, (1, 0.4)), (side, (0, 0.0))])
    {
        let points = [0.0, 1.0, 2.0].map(|link| [0.13 + 0.1 * link, 0.35 - 0.06 * link, z - 0.05 * link]);
        run(&mut sketch, Some(parent), &[("fin.{}", Role::Fin, 0.01); 2], &points, mirror);
    }
    sketch
}

/// Its wings hang lower than its body.
fn flier() -> Sketch {
    let mut sketch = legless(1.0, [0.12, 0.07], 3);
    for (_, mirror) in SIDES {
        let points = [0.0, 1.0, 2.0, 3.0].map(|link| [0.1 + 0.4 * link, 1.0 - 0.12 * link, 0.4]);
        run(&mut sketch, Some(1), &[("wing.{}", Role::Wing, 0.02); 3], &points, mirror);
    }
    sketch
}

fn dragon() -> Sketch {
    let mut sketch = dog();
    for (_, mirror) in SIDES {
        let points = [0.0, 1.0, 2.0, 3.0].map(|link| [0.08 + 0.35 * link, 0.66 + 0.05 * link, 0.15]);
        run(&mut sketch, Some(2), &[("wing.{}", Role::Wing, 0.02); 3], &points, mirror);
    }
    sketch
}

#[test]
fn what_does_not_walk_stays_level_and_gets_no_legs() {
    let sketches = [("snake", legless(0.04, [0.04, 0.04], 12)), ("fish", fish()), ("flier", flier())];
    for (name, sketch) in sketches {
        for (named, has_skin) in [(true, true), (true, false), (false, true), (false, false)] {
            let fitted =
                Fitted::new(if named { sketch.clone() } else { sketch.clone().unnamed() }.rig(has_skin));
            let what = format!("{name}, named: {named}, skin: {has_skin}: {:?}", fitted.roles);
            assert_eq!(fitted.guess.placement.up, Axis::Y, "{what}");
            assert_eq!(group(&fitted.ragdoll, "legs").unwrap_or_default().len(), 0, "{what}");
        }
    }
}

#[test]
fn a_dragon_has_four_legs_and_two_wings() {
    assert_roles(&dragon(), "dragon");
    assert_eq!(Fitted::new(dragon().rig(true)).guess.placement, Placement::default());
}

#[test]
fn a_quadrupeds_front_legs_are_its_arms() {
    assert_roles(&dog(), "dog");
}

#[test]
fn a_birds_wings_are_not_arms() {
    assert_roles(&bird(), "bird");
}

#[test]
fn a_spiders_middle_legs_are_limbs() {
    assert_roles(&spider(), "spider");
}

#[test]
fn creatures_stay_as_they_stand_and_get_a_body_on_every_bone() {
    for (sketch, legs, pairs) in [(dog(), 6, 6), (bird(), 6, 6), (spider(), 18, 12)] {
        let fitted = Fitted::new(sketch.rig(true));
        assert_eq!(fitted.guess.placement, Placement::default());
        assert_eq!(fitted.ragdoll.bodies.len(), sketch.joints.len());
        assert!(fitted.coverage() > 0.9, "{}: {}", sketch.joints[0].name, fitted.coverage());
        assert_eq!(group(&fitted.ragdoll, "legs").unwrap().len(), legs);
        assert_eq!(mirror_bodies(&fitted.ragdoll).iter().enumerate().filter(|(a, b)| a < b).count(), pairs);
    }
}

#[test]
fn creatures_on_their_side_are_stood_up() {
    for sketch in [dog(), bird(), spider(), dog().unnamed(), bird().unnamed()] {
        let mut rig = sketch.rig(true);
        let toppled = Placement { up: Axis::NegZ, facing: Axis::X, ..Placement::default() };
        rig.skeleton = rig.skeleton.with_placement(toppled.apply(Transform::IDENTITY));
        let head = Vec3::from(Fitted::new(rig).body(Role::Head).rest);
        assert!(
            head.distance(sketch.joints[sketch.find(Role::Head)].at) < 1e-3,
            "{}: {head}",
            sketch.joints[0].name
        );
    }
}

#[test]
fn a_long_tail_shares_what_is_left_of_a_bipeds_twenty_bodies() {
    let mut sketch = Sketch::human(&MIXAMO);
    add_tail(&mut sketch, 12, vec3(0.0, 0.95, -0.12), 0.9);
    assert_roles(&sketch, "a human with a tail");
    let ragdoll = Fitted::new(sketch.rig(true)).ragdoll;
    assert_eq!((ragdoll.bodies.len(), group(&ragdoll, "tail").unwrap().len()), (20, 3));
}

#[test]
fn skinned_ik_hooves_named_after_their_legs_are_the_feet() {
    let mut sketch = dog();
    for (side, mirror) in SIDES {
        for (part, name) in [(Part::Hand, "IKFrontLeg.{}"), (Part::Foot, "IKBackLeg.{}")] {
            let hoof = sketch.find(Role::Sided(side, part));
            let (at, (end, _)) = (sketch.joints[hoof].at, sketch.joints[hoof].flesh.take().unwrap());
            (sketch.joints[hoof].name, sketch.joints[hoof].role) = ("shin_end".to_owned(), None);
            let bones = [(name, Role::Sided(side, part), 0.03), ("FF.{}", Role::Chain, 0.03)];
            run(
                &mut sketch,
                None,
                &bones,
                &[at, at.midpoint(end), end].map(|point| (point * mirror).into()),
                mirror,
            );
        }
    }
    let fitted = Fitted::new(sketch.rig(true));
    let [paw, foot] = [Part::Hand, Part::Foot].map(|part| fitted.body(Role::Sided(Side::Left, part)));
    assert_eq!((paw.bone.as_str(), paw.parent.as_deref()), ("IKFrontLeg.L", Some("front_shin.L")));
    assert_eq!((foot.bone.as_str(), foot.parent.as_deref()), ("IKBackLeg.L", Some("shin.L")));
}

#[test]
fn the_samples_are_covered_and_the_quadruped_has_its_tail_and_ears() {
    for (rig, has_tail) in [
        (tonus_assets::mannequin(), false),
        (tonus_assets::droid(), false),
        (tonus_assets::quadruped(), true),
    ] {
        let fitted = Fitted::new(rig);
        assert_eq!(fitted.guess.placement, Placement::default());
        assert!(fitted.coverage() > 0.9, "{}", fitted.coverage());
        let has =
            |role: Role| fitted.ragdoll.bodies.iter().any(|body| body.role.as_deref() == Some(role.name()));
        assert!(has(Role::Head) && (!has_tail || has(Role::Tail) && has(Role::Ear)));
    }
}
