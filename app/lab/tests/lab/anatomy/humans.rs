//! Roles and placement of bipeds, in every tool's names.

use super::{Fitted, assert_roles};
use crate::sketch::{Convention, MIXAMO, SIDES, Sketch};
use glam::{Quat, Vec3, vec3};
use std::collections::BTreeMap;
use tonus_core::Transform;
use tonus_lab::model::anatomy::{Axis, Finger, Part, Placement, Role, Side, find_roles};

const UNREAL: Convention = Convention {
    sides: ["l", "r"],
    trunk: ["pelvis", "spine_01", "spine_02", "neck_01", "head"],
    arm: ["clavicle_{}", "upperarm_{}", "lowerarm_{}", "hand_{}"],
    leg: ["thigh_{}", "calf_{}", "foot_{}", "ball_{}"],
};
const RIGIFY: Convention = Convention {
    sides: ["L", "R"],
    trunk: ["DEF-spine", "DEF-spine.001", "DEF-spine.003", "DEF-spine.004", "DEF-spine.006"],
    arm: ["DEF-shoulder.{}", "DEF-upper_arm.{}", "DEF-forearm.{}", "DEF-hand.{}"],
    leg: ["DEF-thigh.{}", "DEF-shin.{}", "DEF-foot.{}", "DEF-toe.{}"],
};
const BIPED: Convention = Convention {
    sides: ["L", "R"],
    trunk: ["Bip01 Pelvis", "Bip01 Spine", "Bip01 Spine1", "Bip01 Neck", "Bip01 Head"],
    arm: ["Bip01 {} Clavicle", "Bip01 {} UpperArm", "Bip01 {} Forearm", "Bip01 {} Hand"],
    leg: ["Bip01 {} Thigh", "Bip01 {} Calf", "Bip01 {} Foot", "Bip01 {} Toe0"],
};
const VROID: Convention = Convention {
    sides: ["L", "R"],
    trunk: ["J_Bip_C_Hips", "J_Bip_C_Spine", "J_Bip_C_Chest", "J_Bip_C_Neck", "J_Bip_C_Head"],
    arm: ["J_Bip_{}_Shoulder", "J_Bip_{}_UpperArm", "J_Bip_{}_LowerArm", "J_Bip_{}_Hand"],
    leg: ["J_Bip_{}_UpperLeg", "J_Bip_{}_LowerLeg", "J_Bip_{}_Foot", "J_Bip_{}_ToeBase"],
};
const CMU: Convention = Convention {
    sides: ["l", "r"],
    trunk: ["root", "lowerback", "thorax", "lowerneck", "head"],
    arm: ["{}clavicle", "{}humerus", "{}radius", "{}wrist"],
    leg: ["{}femur", "{}tibia", "{}foot", "{}toes"],
};
const MMD: Convention = Convention {
    sides: ["左", "右"],
    trunk: ["下半身", "上半身", "上半身2", "首", "頭"],
    arm: ["{}肩", "{}腕", "{}ひじ", "{}手首"],
    leg: ["{}足", "{}ひざ", "{}足首", "{}つま先"],
};
/// Names joints rather than bones, so "shoulder" is the upper arm, and "foot" the toes.
const SMPL: Convention = Convention {
    sides: ["left", "right"],
    trunk: ["pelvis", "spine1", "spine2", "neck", "head"],
    arm: ["{}_collar", "{}_shoulder", "{}_elbow", "{}_wrist"],
    leg: ["{}_hip", "{}_knee", "{}_ankle", "{}_foot"],
};

pub const CONVENTIONS: [Convention; 8] = [MIXAMO, UNREAL, RIGIFY, BIPED, VROID, CMU, MMD, SMPL];

pub fn a_pose(mut sketch: Sketch) -> Sketch {
    for (side, mirror) in SIDES {
        sketch.bend(Role::Sided(side, Part::LowerArm), Vec3::Y, -25.0 * mirror.x);
        sketch.bend(Role::Sided(side, Part::UpperArm), Vec3::Z, -50.0 * mirror.x);
    }
    sketch
}

pub fn running(mut sketch: Sketch) -> Sketch {
    for (side, mirror) in SIDES {
        sketch.bend(Role::Sided(side, Part::LowerArm), Vec3::Y, -80.0 * mirror.x);
        sketch.bend(Role::Sided(side, Part::UpperArm), Vec3::Z, -75.0 * mirror.x);
        sketch.bend(Role::Sided(side, Part::UpperArm), Vec3::X, 40.0 * mirror.x);
        sketch.bend(Role::Sided(side, Part::LowerLeg), Vec3::X, 50.0 - 25.0 * mirror.x);
        sketch.bend(Role::Sided(side, Part::UpperLeg), Vec3::X, -5.0 - 20.0 * mirror.x);
    }
    sketch.bend(Role::Spine, Vec3::X, 12.0);
    sketch
}

#[test]
fn every_convention_is_read_in_t_a_and_mid_motion_poses() {
    for names in CONVENTIONS {
        let human = Sketch::human(&names);
        assert_roles(&human, names.arm[1]);
        assert_roles(&a_pose(human.clone()), &format!("{} in an A-pose", names.arm[1]));
        assert_roles(&running(human), &format!("{} running", names.arm[1]));
    }
}

#[test]
fn a_characters_name_before_every_bone_is_not_read_as_anatomy() {
    let mut human = Sketch::human(&UNREAL);
    human.joints.iter_mut().for_each(|joint| joint.name.insert_str(0, "Left_Wing_Gun_"));
    assert_roles(&human, "prefixed");
}

#[test]
fn twist_and_ik_bones_get_no_role_and_no_body() {
    for in_line in [false, true] {
        let mut human = Sketch::human(&UNREAL);
        let ik_root = human.add("ik_foot_root", None, Vec3::ZERO);
        for ((side, _), word) in SIDES.into_iter().zip(UNREAL.sides) {
            let foot = human.joints[human.find(Role::Sided(side, Part::Foot))].at;
            human.add(&format!("ik_foot_{word}"), Some(ik_root), foot);
        }
        for ((side, _), word) in SIDES.into_iter().zip(UNREAL.sides) {
            let parts = [Part::UpperArm, Part::LowerArm, Part::UpperLeg, Part::LowerLeg];
            for (part, name) in parts.into_iter().zip(["upperarm", "lowerarm", "thigh", "calf"]) {
                human.add_twist(&format!("{name}_twist_01_{word}"), Role::Sided(side, part), in_line);
            }
        }
        assert_roles(&a_pose(human.clone()), &format!("in line: {in_line}"));
        assert_eq!(Fitted::new(human.rig(true)).ragdoll.bodies.len(), 19);
    }
}

#[test]
fn a_limb_split_into_numbered_halves_is_jointed_at_the_first_of_each() {
    let mut human = Sketch::human(&RIGIFY);
    for (side, _) in SIDES {
        for part in [Part::UpperArm, Part::LowerArm, Part::UpperLeg, Part::LowerLeg] {
            let name = format!("{}.001", human.joints[human.find(Role::Sided(side, part))].name);
            human.add_twist(&name, Role::Sided(side, part), true);
        }
    }
    assert_roles(&human, "Rigify");
}

#[test]
fn thighs_on_the_spine_and_collars_on_the_neck_still_hang_from_hips_and_chest() {
    let mut human = Sketch::human(&BIPED);
    for (side, _) in SIDES {
        for (part, parent) in [(Part::UpperLeg, Role::Spine), (Part::Shoulder, Role::Neck)] {
            let bone = human.find(Role::Sided(side, part));
            human.joints[bone].parent = Some(human.find(parent));
        }
    }
    let fitted = Fitted::new(human.rig(true));
    let parent = |part| fitted.body(Role::Sided(Side::Left, part)).parent.as_deref();
    assert_eq!(parent(Part::UpperLeg), Some("Bip01 Pelvis"));
    assert_eq!(parent(Part::UpperArm), Some("Bip01 Spine1"));
}

#[test]
fn limbs_whose_bones_all_hang_from_the_root_are_joined_up_by_name() {
    let mut human = Sketch::human(&UNREAL);
    human.joints.iter_mut().skip(1).for_each(|joint| joint.parent = Some(0));
    let fitted = Fitted::new(human.rig(true));
    assert_eq!(fitted.ragdoll.bodies.len(), 17);
    assert_eq!(fitted.body(Role::Sided(Side::Left, Part::Hand)).parent.as_deref(), Some("lowerarm_l"));
}

#[test]
fn pigtails_and_a_skirt_are_not_limbs() {
    let mut human = Sketch::human(&VROID);
    for ((_, mirror), word) in SIDES.into_iter().zip(VROID.sides) {
        for (name, parent, x, top) in [("Hair", Role::Head, 0.1, 1.72), ("Skirt", Role::Hips, 0.18, 0.95)] {
            let bones = [1, 2, 3, 4].map(|link| (format!("J_Sec_{word}_{name}{link}"), None, 0.02));
            let points = [0.0, 0.15, 0.3, 0.45, 0.6].map(|drop| vec3(x, top - drop, -0.1) * mirror);
            human.run(Some(human.find(parent)), &bones, &points);
        }
    }
    assert_roles(&human, "VRoid");
}

#[test]
fn named_fingers_get_their_roles() {
    let mut human = Sketch::human(&UNREAL);
    let names = ["index_metacarpal_l", "index_01_l", "index_02_l", "index_03_l"];
    let points = [0.76, 0.82, 0.86, 0.88, 0.9].map(|x| vec3(x, 1.45, 0.02));
    let hand = human.find(Role::Sided(Side::Left, Part::Hand));
    let finger = human.run(Some(hand), &names.map(|name| (name.to_owned(), None, 0.01)), &points);
    let roles = find_roles(&human.rig(true), &BTreeMap::new());
    let names: Vec<_> = finger.iter().map(|&bone| roles[bone].map(Role::name)).collect();
    assert_eq!(
        names,
        [None, Some("leftIndexProximal"), Some("leftIndexIntermediate"), Some("leftIndexDistal")]
    );
    assert_eq!(Role::from_name("RightThumbMetacarpal"), Some(Role::Finger(Side::Right, Finger::Thumb, 0)));
}

#[test]
fn overrides_win_over_the_files_map_which_wins_over_guesses() {
    let mut rig = Sketch::human(&UNREAL).rig(true);
    rig.humanoid = vec![(0, "hips".into()), (2, "spine".into()), (4, "head".into())];
    assert_eq!(find_roles(&rig, &BTreeMap::new())[..3], [Some(Role::Hips), None, Some(Role::Spine)]);
    let overrides = [("spine_01", "spine"), ("head", "none"), ("missing", "tail"), ("pelvis", "nonsense")];
    let roles = find_roles(&rig, &overrides.map(|(bone, role)| (bone.to_owned(), role.to_owned())).into());
    assert_eq!(roles[..5], [Some(Role::Hips), Some(Role::Spine), None, None, None]);
}

#[test]
fn any_up_axis_facing_and_implausible_size_is_undone() {
    let human = Sketch::human(&MIXAMO);
    let wanted = Fitted::new(human.rig(true));
    assert_eq!((wanted.guess.placement, wanted.guess.notes.len()), (Placement::default(), 0));
    let turns = Axis::ALL.into_iter().flat_map(|up| Axis::ALL.map(|facing| (up, facing)));
    for (index, (up, facing)) in
        turns.filter(|(up, facing)| up.vector().dot(facing.vector()) == 0.0).enumerate()
    {
        for sketch in [human.clone(), human.clone().unnamed()] {
            let placement = Placement { scale: [0.01, 100.0, 150.0 / 1.8][index % 3], up, facing, lift: 0.0 };
            let mut rig = sketch.rig(true);
            rig.skeleton = rig.skeleton.with_placement(placement.apply(Transform::IDENTITY));
            let fitted = Fitted::new(rig);
            let scale = fitted.ragdoll.height / wanted.ragdoll.height;
            assert!((0.8..1.01).contains(&scale), "{placement:?} is left at {scale}");
            assert!(!fitted.guess.notes.is_empty());
            assert_eq!(fitted.roles, wanted.roles, "{placement:?}");
            for (found, wanted) in fitted.ragdoll.bodies.iter().zip(&wanted.ragdoll.bodies) {
                assert!(
                    (Vec3::from(found.rest) / scale).distance(wanted.rest.into()) < 1e-3,
                    "{placement:?}"
                );
            }
        }
    }
}

#[test]
fn a_plausible_size_is_kept_and_only_a_floating_rig_is_moved_to_the_floor() {
    let placed = |scale: f32, height: f32| {
        let mut rig = Sketch::human(&MIXAMO).rig(true);
        let declared = Transform { scale: [scale; 3], ..Transform::from_translation([0.0, height, 0.0]) };
        rig.skeleton = rig.skeleton.with_placement(declared);
        Fitted::new(rig).guess.placement
    };
    assert_eq!(placed(0.1, 0.0), Placement::default());
    assert_eq!(placed(10.0, 0.1), Placement::default());
    assert_eq!(placed(1.0, -0.97), Placement { lift: 0.97, ..Placement::default() });
}

#[test]
fn mirrored_and_stretched_parents_keep_the_rig_facing_forward_with_working_knees() {
    for scale in [[-1.0, 1.0, 1.0], [1.3, 0.8, 1.1]] {
        let mut rig = Sketch::human(&MIXAMO).rig(true);
        rig.skeleton = rig.skeleton.with_placement(Transform {
            scale,
            rotation: Quat::IDENTITY.to_array(),
            translation: [0.0; 3],
        });
        let fitted = Fitted::new(rig);
        assert_eq!(fitted.guess.placement, Placement::default());
        assert!(fitted.coverage() > 0.9, "{scale:?}: {}", fitted.coverage());
        assert!(fitted.allows(Role::Sided(Side::Left, Part::LowerLeg), Vec3::X, 120.0));
        assert!(fitted.allows(Role::Sided(Side::Left, Part::UpperArm), Vec3::Z, -85.0 * scale[0].signum()));
    }
}
