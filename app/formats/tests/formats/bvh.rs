use crate::samples::{BVH, spellings};
use crate::{assert_near, assert_refused, open, positions};
use tonus_formats::{BoneKind, limits};

#[test]
fn names_keep_their_spaces_and_end_sites_become_tips() {
    let rig = open("a.bvh", BVH);
    assert_eq!(rig.skeleton.names(), ["Hips", "Left Arm", "Left Arm_end"]);
    assert_eq!(rig.bone_kinds, [BoneKind::Joint, BoneKind::Joint, BoneKind::Tip]);
    assert_near(positions(&rig, None)[2], [1.0, 11.0, 0.0]);
}

#[test]
fn positions_replace_offsets_and_each_joint_has_its_own_rotation_order() {
    let rig = open("a.bvh", BVH);
    assert_eq!(rig.clips[0].duration(), 1.0);
    assert_near(positions(&rig, Some((&rig.clips[0], 0.5)))[2], [1.0, 12.0, 1.0]);
    assert_near(positions(&rig, Some((&rig.clips[0], 1.0)))[2], [2.0, 11.5, 2.0]);
}

#[test]
fn every_ordinary_spelling_reads_the_same() {
    let expected = open("a.bvh", BVH);
    let others = [
        BVH.replace('\n', "\r"),
        BVH.to_uppercase().replace("HIPS", "Hips").replace("LEFT ARM", "Left Arm"),
        BVH.replace("\n{", " {").replace("Frames: ", "frames : "),
        BVH.replace('.', ","),
        BVH.replace("0 0 90 90 0\n", "0 0\n90 90 0\n"),
        format!("# exported today\n{BVH}"),
    ];
    for spelling in spellings(BVH).into_iter().chain(others.map(String::into_bytes)) {
        let rig = open("A.BVH", spelling);
        assert_eq!((&rig.skeleton, &rig.clips), (&expected.skeleton, &expected.clips));
    }
}

#[test]
fn a_frame_count_that_is_off_by_one_is_a_warning() {
    for stated in ["Frames: 2", "Frames: 4"] {
        let rig = open("a.bvh", BVH.replace("Frames: 3", stated));
        assert_eq!((rig.clips[0].duration(), rig.warnings.len()), (1.0, 1));
    }
}

#[test]
fn damage_is_refused_with_its_cause_and_line() {
    for (from, to, cause) in [
        ("Frames: 3", "Frames: 30", "truncated: it ends at line 22, after 3 of its 30 frames"),
        ("Frames: 3", "Frames: 3000000000", "the limit is"),
        ("10.5", "NaN", "line 21: a channel's value is NaN"),
        ("10.5", "-1.#IND", "line 21: a channel's value is NaN"),
        ("\n1 10 0", "\n1 10", "line 20: frame 2 does not have 9 values"),
        ("\n1 10 0", "\n1 10 0 0", "line 20: frame 2 does not have 9 values"),
        ("Time: 0.5", "Time: 0", "line 18: the frame time is 0"),
        ("Yposition", "Wposition", "line 5: \"Wposition\""),
        ("  }\n}", "  }", "line 15: \"MOTION\""),
    ] {
        assert_refused("a.bvh", BVH.replace(from, to), cause);
    }
    for length in [30, 100, 200, BVH.len() - 5] {
        assert_refused("a.bvh", &BVH[..length], "truncated");
    }
}

#[test]
fn nesting_is_read_without_recursion_up_to_the_limit() {
    let chain = |depth: usize| {
        format!("HIERARCHY\n{}{}", "JOINT a { OFFSET 0 1 0\n".repeat(depth), "}".repeat(depth))
    };
    assert_eq!(open("a.bvh", chain(limits::DEPTH.most)).skeleton.names().last().unwrap(), "a#4096");
    assert_refused("a.bvh", chain(limits::DEPTH.most + 1), "levels of nesting");
    assert_refused("a.bvh", chain(100_000), "the limit is");
}

#[test]
fn content_decides_the_format_before_the_extension() {
    assert_eq!(open("misnamed.fbx", BVH).skeleton.bone_count(), 3);
    assert_refused("a.obj", "v 0 0 0", "format is unknown");
    assert_refused("a.glb", "", "empty");
    assert_refused("a.fbx", "version https://git-lfs.github.com/spec/v1\n", "Git LFS");
}
