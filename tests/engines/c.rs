//! C programs on the C library.

use super::replay::{GLTF, Replay, UNITY, UNREAL};
use super::*;
use serde_json::json;

/// Of `same_bits.c`'s scene. A change to the physics changes it: pin the new one, and run `.ci/platforms c wasm`.
const PINNED_HASH: &str = "983073438cfb236e";

const STRICT: &str = "-std=gnu11 -O1 -ffp-contract=off -Wall -Wextra -Werror";

fn compiler(program: &str, source: &str, output: &Path) -> Command {
    let mut command = Command::new(program);
    command.args(STRICT.split(' ')).arg("-I").arg(in_repository("core/c/include"));
    command.arg(in_repository(format!("tests/engines/c/{source}.c"))).arg("-o").arg(output);
    command
}

/// The old kind of search path outranks the one that Cargo gives tests, which has its own library.
fn compile(folder: &Path, source: &str, flags: &[&str]) -> PathBuf {
    let (program, mut search) =
        (folder.join(source), std::ffi::OsString::from("-Wl,--disable-new-dtags,-rpath,"));
    search.push(libraries());
    let mut command = compiler("cc", source, &program);
    output_of(command.args(flags).arg(search).arg("-L").arg(libraries()).args([
        "-ltonus_c",
        "-lm",
        "-pthread",
    ]));
    program
}

fn with_plain_tuning() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let tuning = export(&mannequin(), folder.path().join("plain.tuning.json"));
    (folder, tuning)
}

fn follows_the_editor(replay: &Replay) {
    let program = compile(replay.folder.path(), "replay", &[]);
    for convention in [GLTF, UNITY, UNREAL] {
        replay.assert_followed_by(&mut Command::new(&program), convention);
    }
}

#[test]
fn it_follows_the_editors_take_in_each_engines_convention() {
    follows_the_editor(&Replay::of_the_mannequin());
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn so_it_does_on_a_real_rig() {
    follows_the_editor(&Replay::of_a_real_rig());
}

#[test]
fn each_part_of_the_api_does_what_it_says() {
    let (folder, plain) = with_plain_tuning();
    let folder = folder.path();
    export(&sample("cape-in-the-wind"), folder.join("caped.tuning.json"));
    export_the_soldier(folder);
    let mut layered: serde_json::Value = serde_json::from_slice(&std::fs::read(plain).unwrap()).unwrap();
    layered["layers"] = json!([{"name": "bowing", "source": {"clip": "bow"}, "event": "greeted"}]);
    layered["aim"] = json!({"arms": {"right": {"bones": ["rightUpperArm", "rightLowerArm", "rightHand"], "barrel": [-1, 0, 0]}}});
    std::fs::write(folder.join("layered.tuning.json"), layered.to_string()).unwrap();
    output_of(Command::new(compile(folder, "features", &["-fsanitize=address"])).arg(folder));
}

#[test]
fn bad_arguments_are_errors_and_spawning_leaks_nothing() {
    let (folder, tuning) = with_plain_tuning();
    output_of(Command::new(compile(folder.path(), "refusals", &["-fsanitize=address"])).arg(tuning));
}

/// AddressSanitizer sees the library's allocations, but not its own reads and writes.
#[test]
#[ignore = "needs valgrind"]
fn nor_does_valgrind_find_a_fault() {
    let (folder, tuning) = with_plain_tuning();
    let options =
        ["--quiet", "--error-exitcode=9", "--leak-check=full", "--errors-for-leak-kinds=definite,indirect"];
    output_of(
        Command::new("valgrind").args(options).arg(compile(folder.path(), "refusals", &[])).arg(tuning),
    );
}

#[test]
fn a_displaced_ragdoll_is_brought_back_by_another_processs_compact_poses() {
    let (folder, tuning) = with_plain_tuning();
    let program = compile(folder.path(), "network", &[]);
    let mut sender = Command::new(&program).arg(&tuning).arg("send").stdout(Stdio::piped()).spawn().unwrap();
    let printed =
        output_of(Command::new(&program).arg(&tuning).arg("follow").stdin(sender.stdout.take().unwrap()));
    assert!(sender.wait().unwrap().success());
    let [most, later, in_one_step, jerk] =
        Vec::from_iter(printed.split(' ').map(|it| it.parse::<f32>().unwrap()))[..]
    else {
        panic!("{printed}")
    };
    println!("{printed}");
    assert!(most > 0.19 && later < 0.03 && in_one_step < 0.03 && jerk < 0.01, "{printed}");
}

#[test]
fn a_scene_has_the_pinned_hash_on_one_thread_and_on_several() {
    let (folder, tuning) = with_plain_tuning();
    let printed = output_of(Command::new(compile(folder.path(), "same_bits", &[])).arg(tuning));
    assert_eq!(printed, [PINNED_HASH; 2].join(" "));
}

#[test]
#[ignore = "needs Wine, and the Windows libraries in TONUS_LIBRARIES"]
fn it_has_the_same_on_windows() {
    let (folder, tuning) = with_plain_tuning();
    let program = folder.path().join("same_bits.exe");
    std::fs::copy(libraries().join("tonus_c.dll"), folder.path().join("tonus_c.dll")).unwrap();
    for linked in ["libtonus_c.dll.a", "libtonus_c.a -lntdll -luserenv -lws2_32 -ldbghelp"] {
        let mut command = compiler("x86_64-w64-mingw32-gcc", "same_bits", &program);
        output_of(command.current_dir(libraries()).args(linked.split(' ')).args(["-static", "-pthread"]));
        assert_eq!(output_of(Command::new("wine").arg(&program).arg(&tuning)), [PINNED_HASH; 2].join(" "));
    }
}

#[test]
#[ignore = "needs clang and Node, and the WebAssembly library in TONUS_LIBRARIES"]
fn it_has_the_same_in_webassembly() {
    let (folder, tuning) = with_plain_tuning();
    let module = folder.path().join("same_bits.wasm");
    let flags =
        "--target=wasm32 -nostdlib -Wl,--no-entry,--export=hash_scene,--export=json,-z,stack-size=1048576";
    output_of(
        compiler("clang", "same_bits", &module).args(flags.split(' ')).arg(libraries().join("libtonus_c.a")),
    );
    let script = in_repository("tests/engines/c/same_bits.mjs");
    assert_eq!(output_of(Command::new("node").arg(script).arg(module).arg(tuning)), PINNED_HASH);
}

#[test]
#[ignore = "needs CMake, and an unpacked release archive in TONUS_ARCHIVE"]
fn the_archives_example_builds_with_its_cmake_package() {
    let ((folder, tuning), archive) = (with_plain_tuning(), std::env::var("TONUS_ARCHIVE").unwrap());
    let (example, prefix) =
        (format!("{archive}/share/doc/tonus/core/c/example"), format!("-DCMAKE_PREFIX_PATH={archive}"));
    output_of(
        Command::new("cmake")
            .args([&example, &prefix, "-DCMAKE_C_FLAGS=-Wall -Wextra -Werror"])
            .current_dir(&folder),
    );
    output_of(Command::new("cmake").arg("--build").arg(folder.path()));
    for program in ["shove", "shove_static"] {
        let printed =
            output_of(Command::new(folder.path().join(program)).arg(&tuning).env_remove("LD_LIBRARY_PATH"));
        let meters: f32 = printed.split(' ').nth(3).unwrap().parse().unwrap();
        assert!((0.3..2.0).contains(&meters), "{printed}");
    }
}

#[test]
fn the_header_is_also_cpp() {
    let flags =
        "-std=c++11 -Wall -Wextra -pedantic -Werror -fsyntax-only -include tonus.h -xc++ /dev/null -I";
    output_of(Command::new("c++").args(flags.split(' ')).arg(in_repository("core/c/include")));
}
