//! The add-on of the release archive in `TONUS_ARCHIVE`, in the Godot of `GODOT`.

use super::replay::{HIT_DIRECTION, HIT_STEP, HIT_STRENGTH, PRE_ROLL, Replay, WALL_CENTER, WALL_HALF};
use super::*;
use glam::Vec3;
use serde_json::{Value, json};

const ENGINES: [&str; 2] = ["Jolt Physics", "GodotPhysics3D"];

fn archive() -> PathBuf {
    std::env::var_os("TONUS_ARCHIVE").unwrap().into()
}

fn copy_into(folder: &Path, from: impl AsRef<Path>) {
    output_of(Command::new("cp").arg("-r").arg(from.as_ref().join(".")).arg(folder));
}

/// Godot ends well after most errors, so this reads them.
fn godot(project: &Path, arguments: &str) -> String {
    let mut command = Command::new("timeout");
    command.arg("600").arg(std::env::var_os("GODOT").unwrap()).arg("--headless").arg("--path").arg(project);
    let output = command.args(arguments.split(' ')).output().unwrap();
    let [printed, errors] =
        [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it).into_owned());
    assert!(
        output.status.success() && !errors.contains("ERROR") && !errors.contains("Tonus"),
        "{printed}\n{errors}"
    );
    printed
}

fn import(project: &Path) {
    copy_into(project, in_repository("tests/engines/godot"));
    // A headless first import aborts as it ends, unless it knows of the extension from its start.
    std::fs::create_dir_all(project.join(".godot")).unwrap();
    std::fs::write(project.join(".godot/extension_list.cfg"), "res://addons/tonus/tonus.gdextension\n")
        .unwrap();
    godot(project, "--import");
}

fn play(project: &Path, script: &str, frames_a_second: u32) -> String {
    let printed = godot(project, &format!("--fixed-fps {frames_a_second} --script {script}.gd"));
    assert!(printed.trim_end().ends_with("done"), "{printed}");
    printed
}

fn set_engine(project: &Path, engine: &str) {
    std::fs::write(
        project.join("project.godot"),
        format!("config_version=5\n[physics]\n3d/physics_engine=\"{engine}\"\n"),
    )
    .unwrap();
}

/// The archive's own program exports into it, and so installs the add-on.
fn new_project(project: &Path, from: &Path) {
    set_engine(project, ENGINES[0]);
    output_of(
        Command::new(archive().join("bin/tonus"))
            .arg("export")
            .arg(from)
            .arg("-o")
            .arg(project.join("hero.tuning.json")),
    );
}

fn with_the_mannequin() -> tempfile::TempDir {
    let (project, source) = (tempfile::tempdir().unwrap(), folder_with_mannequin());
    new_project(project.path(), &source.path().join("mannequin.tonus"));
    std::fs::copy(source.path().join("mannequin.glb"), project.path().join("hero.glb")).unwrap();
    project
}

fn set_import(model: &Path, parameters: &str) {
    let text = format!("[remap]\nimporter=\"scene\"\nimporter_version=1\n[params]\n{parameters}\n");
    std::fs::write(model.with_added_extension("import"), text).unwrap();
}

fn follows_the_editor(replay: &Replay, clip: &str) {
    let project = tempfile::tempdir().unwrap();
    let (project, model) = (project.path(), replay.rig.file_name().unwrap());
    new_project(project, &replay.folder.path().join("hero.tonus"));
    copy_into(project, replay.rig.parent().unwrap());
    // Godot's importer would otherwise thin the keys out, and play another clip than the editor's.
    let exact = r#"_subresources={"nodes": {"PATH:AnimationPlayer": {"optimizer/enabled": false}}}"#;
    set_import(&project.join(model), &format!("animation/fps=120\n{exact}"));
    let given = json!({
        "model": model.to_str(), "clip": clip, "start": PRE_ROLL as f64 / -60.0,
        "roots": Vec::from_iter(replay.keys.iter().map(|(root, _)| root.translation)),
        "wall_center": WALL_CENTER, "wall_half": WALL_HALF, "struck": replay.skeleton.names()[replay.struck],
        "hit_step": PRE_ROLL + HIT_STEP + 1, "hit_point": replay.hit_point, "hit_direction": HIT_DIRECTION, "hit_strength": HIT_STRENGTH,
    });
    std::fs::write(project.join("replay.json"), given.to_string()).unwrap();
    import(project);
    play(project, "replay", 60);
    let (names, drawn): (Vec<String>, Vec<Vec<Vec3>>) =
        serde_json::from_slice(&std::fs::read(project.join("drawn.json")).unwrap()).unwrap();
    let bones = names.iter().map(|name| replay.skeleton.find(name).unwrap());
    replay.assert_near(
        drawn.into_iter().skip(PRE_ROLL).map(|places| bones.clone().zip(places).collect()).collect(),
        "Godot",
    );
}

#[test]
#[ignore = "needs Godot and an archive"]
fn it_follows_the_editors_take() {
    follows_the_editor(&Replay::of_the_mannequin(), "run");
}

#[test]
#[cfg(real_rigs)]
#[ignore = "needs Godot and an archive"]
fn so_it_does_on_a_real_rig() {
    follows_the_editor(&Replay::of_a_real_rig(), "Jog_Fwd");
}

/// Godot rests an FBX rig in another pose than Tonus, and makes bones of only some nodes.
#[test]
#[cfg(real_rigs)]
#[ignore = "needs Godot and an archive"]
fn real_rigs_fit_as_godot_imports_them() {
    let project = with_the_mannequin();
    let rigs = "fbx/maya_kenney_character_7700_binary.fbx fbx/quaternius_human.fbx fbx/quaternius_horse.fbx \
                fbx/pab_skeleton.fbx gltf/kaykit_knight.glb gltf/robot_expressive.glb gltf/cesium_man.glb";
    for (path, name) in rigs.split(' ').filter_map(|path| Some((path, path.split_once('/')?.1))) {
        std::fs::copy(real_rig(path), project.path().join(name)).unwrap();
        set_import(&project.path().join(name), "fbx/importer=0\nmeshes/ensure_tangents=false");
        succeed(project.path(), &format!("new {name} -o {name}.tonus"));
        succeed(project.path(), &format!("export {name}.tonus -o {name}.tuning.json"));
    }
    import(project.path());
    assert_eq!(play(project.path(), "fitting", 60).matches("fitted").count(), 7);
}

/// The mannequin under names of its own, which Godot's importer maps to its humanoid's.
fn add_a_retargeted_rig(project: &Path) {
    let mut rig = tonus_formats::load(&project.join("hero.glb")).unwrap();
    let (own, mut map) = (rig.skeleton.clone(), String::new());
    let bones = own.names().iter().enumerate().map(|(bone, name)| {
        map += &format!(",\"bone_map/{}{}\":&\"rig_{name}.joint\"", name[..1].to_uppercase(), &name[1..]);
        tonus_core::Bone {
            name: format!("rig:{name}.joint"),
            parent: own.parents()[bone],
            rest: own.rest_pose()[bone],
        }
    });
    rig.skeleton = tonus_core::Skeleton::new(bones).unwrap();
    std::fs::write(project.join("retargeted.glb"), tonus_formats::write_glb(&rig)).unwrap();
    succeed(project, "new retargeted.glb -o foreign.tonus");
    succeed(project, "export foreign.tonus -o foreign.tuning.json");
    let map =
        format!("Object(BoneMap,\"profile\":Object(SkeletonProfileHumanoid,\"resource_name\":\"\"){map})");
    let nodes =
        format!("_subresources={{\"nodes\": {{\"PATH:Skeleton3D\": {{\"retarget/bone_map\": {map}}}}}}}");
    set_import(&project.join("retargeted.glb"), &nodes);
}

#[test]
#[ignore = "needs Godot and an archive"]
fn each_feature_works_under_both_physics_engines_and_at_other_frame_rates() {
    let folder = with_the_mannequin();
    let project = folder.path();
    export(&sample("cape-in-the-wind"), project.join("caped.tuning.json"));
    export(&sample("gunslinger"), project.join("gunslinger.tuning.json"));
    export_the_soldier(project);
    let mut ruled: Value =
        serde_json::from_slice(&std::fs::read(project.join("hero.tuning.json")).unwrap()).unwrap();
    ruled["rules"] = json!([{"profile": "limp", "fade_s": 0.1, "when": {"clip": {"name": "walk"}}}]);
    for name in ["ruled", "ruled_copy"] {
        std::fs::write(project.join(format!("{name}.tuning.json")), ruled.to_string()).unwrap();
    }
    add_a_retargeted_rig(project);
    import(project);
    for (engine, frames_a_second) in [(0, 60), (1, 60), (0, 144), (0, 37)] {
        println!("{} at {frames_a_second} frames a second", ENGINES[engine]);
        set_engine(project, ENGINES[engine]);
        play(project, "features", frames_a_second);
    }
}

/// The cost is only printed: it is a benchmark.
#[test]
#[ignore = "needs Godot and an archive"]
fn beside_godots_own_ragdolls_its_joints_hold_and_it_comes_to_rest() {
    let project = with_the_mannequin();
    import(project.path());
    for engine in ENGINES {
        set_engine(project.path(), engine);
        let printed = play(project.path(), "ragdolls", 60);
        let figures: Value =
            serde_json::from_str(printed.lines().find(|line| line.starts_with('{')).unwrap()).unwrap();
        println!("{engine}: {figures}");
        assert!(
            figures["of_tonus"]["gap_mm"].as_f64().unwrap() < 1.0 && figures["of_tonus"]["never_rest"] == 0
        );
    }
}

#[test]
#[ignore = "needs Godot and an archive"]
fn the_demo_can_be_played() {
    let project = tempfile::tempdir().unwrap();
    copy_into(project.path(), archive().join("share/tonus/godot"));
    import(project.path());
    play(project.path(), "demo", 60);
}
