//! Wrong roles are found, mended and kept, and a tuning goes over to another project.

use super::{bone_of, gaps, on_the_floor, open, with_copies};
use crate::baking::cases::case;
use crate::harness::{folder_with_mannequin, json, mannequin, refusal, sample, succeed, tonus};
use serde_json::Value;
use std::path::Path;
use tonus_core::authoring::Channel;
use tonus_lab::analyse::check::{self, Plan};
use tonus_lab::analyse::progress::Progress;
use tonus_lab::edit::{bodies, layers, roles};
use tonus_lab::model::anatomy::Role;
use tonus_lab::model::profiles::values_mut;
use tonus_lab::{Document, Project};

fn holder(folder: &Path, arguments: &str, role: &str) -> Value {
    let listed = json(folder, &format!("roles {arguments} --json"));
    listed["roles"].as_array().unwrap().iter().find(|row| row["role"] == role).cloned().unwrap_or_default()
}

/// Each finding that is mended by roles, as `rule:bone`.
fn flaws(document: &Document) -> Vec<String> {
    let plan = Plan { has_setup: true, cases: Vec::new() };
    let findings = check::diagnose(document, &plan, &Progress::default()).unwrap().findings;
    let of_roles = findings.into_iter().filter(|it| it.rule.is_of_roles());
    let named = |it: check::Finding| {
        assert!(it.message.contains("Roles tool"), "{}", it.message);
        format!("{}:{}", it.rule.name(), it.bone.unwrap_or_default())
    };
    of_roles.map(named).collect()
}

#[test]
fn the_pin_follows_a_corrected_role() {
    let mut document = open(&["split_a.glb"]);
    let pin = |document: &Document, bone| document.project.tuning.value(Some("natural"), bone, Channel::Pin);
    values_mut(&mut document.project.tuning, Some("natural")).set("DEF-spine", Channel::Pin, 3.25);
    roles::correct_role(&mut document, "torso", Some(Role::Hips)).unwrap();
    assert_eq!((bone_of(&document, "hips"), pin(&document, "torso")), ("torso", 3.25));
    roles::correct_role(&mut document, "DEF-spine", Some(Role::Hips)).unwrap();
    assert_eq!((bone_of(&document, "hips"), pin(&document, "DEF-spine")), ("DEF-spine", 3.25));
    assert_eq!(pin(&document, "torso"), 0.0);
}

#[test]
fn wrong_roles_that_are_taken_back_leave_the_tuning_as_it_was() {
    let before = open(&["boxman.glb"]);
    for (bone, role) in
        [("Hips", "none"), ("LeftUpperLeg", "leftHand"), ("LeftUpperLeg", "rightUpperLeg"), ("Spine", "hips")]
    {
        let mut document = before.clone();
        roles::correct_role(&mut document, bone, Role::from_name(role)).unwrap();
        roles::forget(&mut document, None).unwrap();
        let (now, right) = (&document.project.tuning, &before.project.tuning);
        assert_eq!((&now.ragdoll, &now.reactions), (&right.ragdoll, &right.reactions), "{bone}={role}");
        for (name, body) in
            right.profiles.keys().flat_map(|name| right.ragdoll.bodies.iter().map(move |it| (name, it)))
        {
            let [own, right] =
                [now, right].map(|it| Channel::ALL.map(|channel| it.value(Some(name), &body.bone, channel)));
            assert_eq!(own, right, "{bone}={role}: {name}, {}", body.bone);
        }
    }
}

#[test]
fn the_check_finds_swapped_legs_missing_hips_and_a_clip_files_misplaced_head() {
    let set = |pairs: &[(&str, &str)]| {
        Vec::from_iter(pairs.iter().map(|it| (it.0.to_owned(), Role::from_name(it.1))))
    };
    for (file, changes, flaw) in [
        (
            None,
            set(&[("LeftUpperLeg", "rightUpperLeg"), ("RightUpperLeg", "leftUpperLeg")]),
            "anatomy:RightUpperLeg",
        ),
        (None, set(&[("Hips", "none")]), "anatomy:"),
        (Some(Path::new("bow.glb")), set(&[("LeftUpperLeg", "head")]), "anatomy:"),
    ] {
        let mut document = open(&["boxman.glb", "bow.glb"]);
        roles::correct(&mut document, file, &changes).unwrap();
        assert!(flaws(&document).contains(&flaw.into()), "{changes:?}: {:?}", flaws(&document));
    }
}

#[test]
fn a_bipeds_clip_on_a_quadruped_is_warned_of() {
    let warns = |mut document: Document| {
        document.add_clips(&[case("along_b.bvh")]);
        document.library.warnings.iter().any(|it| it.contains("on all fours"))
    };
    assert!(warns(sample("quadruped")) && !warns(mannequin()));
}

#[test]
fn healthy_rigs_have_no_flaws() {
    for name in [
        "boxman.glb",
        "split_a.glb",
        "along_a.bvh",
        "parts_a.glb",
        "fish_a.glb",
        "helpers.glb",
        "serpent_a.glb",
    ] {
        assert_eq!(flaws(&open(&[name])), [""; 0], "{name}");
    }
}

#[test]
fn the_check_finds_a_head_below_the_hips() {
    let mut document = open(&["boxman.glb"]);
    roles::correct_role(&mut document, "LeftToes", Some(Role::Head)).unwrap();
    assert!(flaws(&document).contains(&"anatomy:LeftToes".into()), "{:?}", flaws(&document));
    roles::forget(&mut document, None).unwrap();
    assert_eq!(flaws(&document), [""; 0]);
}

#[test]
fn the_check_finds_a_skin_that_tears() {
    let mut document = open(&["split_a.glb", "bow.glb"]);
    assert_eq!(flaws(&document), [""; 0]);
    let ragdoll = &mut document.project.tuning.ragdoll;
    bodies::on(ragdoll, "DEF-upper_arm.L").unwrap().parent = Some("DEF-spine".into());
    assert_eq!(flaws(&document), ["torn-skin:DEF-upper_arm.L"]);
}

#[test]
fn the_check_finds_a_part_that_no_body_carries() {
    let mut document = open(&["split_a.glb"]);
    document.project.tuning.ragdoll.bodies.retain(|body| !body.bone.ends_with(".L"));
    document.project.tuning.ragdoll.bodies.iter_mut().for_each(|body| body.riders.clear());
    document.project.tuning.ragdoll.no_collision.clear();
    assert!(flaws(&document).contains(&"left-behind:DEF-shin.L".into()), "{:?}", flaws(&document));
}

#[test]
fn a_mapping_is_saved_and_serves_another_project() {
    let folder = with_copies(&["boxman.glb"]);
    let folder = folder.path();
    succeed(folder, "new boxman.glb -o a.tonus");
    succeed(folder, "roles a.tonus --set Neck=head Head=none -o box.roles.json");
    succeed(folder, "new boxman.glb --roles box.roles.json -o b.tonus");
    succeed(folder, "new boxman.glb -o c.tonus");
    succeed(folder, "roles c.tonus --load box.roles.json");
    for project in ["a.tonus", "b.tonus", "c.tonus"] {
        let head = holder(folder, project, "head");
        assert!(head["bone"] == "Neck" && head["corrected"] == true, "{project}: {head}");
    }
    succeed(folder, "roles c.tonus --guess");
    assert_eq!(holder(folder, "c.tonus", "head")["bone"], "Head");

    let before = std::fs::read(folder.join("c.tonus")).unwrap();
    std::fs::write(
        folder.join("o.roles.json"),
        r#"{"format": "tonus-roles", "version": 1, "roles": {"x": "hips"}}"#,
    )
    .unwrap();
    for (options, cause) in [
        ("--set Nek=head", "Neck"),
        ("--set Neck=hed", "head"),
        ("--set Neck=head Head=head", "only one bone"),
        ("--load o.roles.json", "none of this skeleton's bones"),
        ("--load a.tonus", "tonus-roles"),
        ("--set Neck=head -o boxman.glb", "boxman.glb"),
        ("--clip-file walk.bvh", "walk.bvh"),
    ] {
        let message = refusal(folder, &format!("roles c.tonus {options}"));
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(std::fs::read(folder.join("c.tonus")).unwrap(), before);
}

#[test]
fn a_clip_files_roles_steer_its_retargeting_and_serve_its_siblings() {
    let folder = with_copies(&["along_b.bvh"]);
    let folder = folder.path();
    std::fs::copy(folder.join("along_b.bvh"), folder.join("other.bvh")).unwrap();
    mannequin().save(&folder.join("m.tonus")).unwrap();
    succeed(folder, "new mannequin.glb along_b.bvh other.bvh -o x.tonus");
    let reach = |clip| {
        gaps(&on_the_floor(&Document::open(&folder.join("x.tonus")).unwrap(), clip), ["leftHand", "hips"])
    };
    let before = reach("along_b");
    let arm = ["leftUpperArm", "leftLowerArm", "leftHand"].map(|role| {
        format!("{}=none", holder(folder, "x.tonus --clip-file along_b.bvh", role)["bone"].as_str().unwrap())
    });
    succeed(folder, &format!("roles x.tonus --clip-file along_b.bvh --set {}", arm.join(" ")));
    assert!((reach("along_b")[1] - before[1]).abs() > 0.1, "{before:?}");
    assert_eq!(reach("other"), reach("along_b"));
    assert_eq!(holder(folder, "x.tonus", "leftHand")["bone"], "leftHand");
}

#[test]
fn all_of_a_tuning_is_copied() {
    let folder = folder_with_mannequin();
    let (folder, mut from) = (folder.path(), mannequin());
    layers::set_up_aim(&mut from).unwrap();
    let Project { tuning, groups, locks, .. } = &mut from.project;
    tuning.layers.push(layers::additive("breath", "idle"));
    tuning.balance = Some(Default::default());
    tuning.solver.substeps = 7;
    tuning.extensions.insert("studio".into(), 5.into());
    values_mut(tuning, Some("natural")).set("leftHand", Channel::Muscle, 2.5);
    bodies::on(&mut tuning.ragdoll, "head").unwrap().mass = 9.0;
    bodies::on(&mut tuning.ragdoll, "leftLowerLeg").unwrap().limit.as_mut().unwrap().twist[1] = 20.0;
    groups.insert("hands".into(), vec!["leftHand".into(), "rightHand".into()]);
    locks.bodies.insert("leftHand".into(), [Channel::Muscle].into());
    std::fs::create_dir(folder.join("from")).unwrap();
    from.save(&folder.join("from/x.tonus")).unwrap();
    succeed(folder, "cloth from/x.tonus cape");
    let output = tonus(folder, ["copy-tuning", "from/x.tonus", "mannequin.tonus"]);
    assert!(output.status.success(), "{output:?}");
    let [from, to] =
        ["from/x.tonus", "mannequin.tonus"].map(|name| Document::open(&folder.join(name)).unwrap().project);
    assert_eq!((&to.groups, &to.locks), (&from.groups, &from.locks));
    assert_eq!(to.tuning, from.tuning);
}
