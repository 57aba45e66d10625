//! What a rig may and may not reach. Everything here points inside the test's own folder, or nowhere.

use crate::assert_refused;
use crate::samples::Gltf;
use tonus_formats::{Fault, limits, load, read_file};

#[test]
fn a_percent_encoded_path_is_read_and_listed() {
    let folder = tempfile::tempdir().unwrap();
    let (file, buffer) = (folder.path().join("a.gltf"), folder.path().join("骨 data.bin"));
    let gltf = Gltf::new();
    std::fs::write(&file, gltf.text_with_uri("%E9%AA%A8%20data.bin")).unwrap();
    assert!(load(&file).unwrap_err().to_string().contains("骨 data.bin: there is no such file"));
    std::fs::write(&buffer, &gltf.buffer).unwrap();
    assert_eq!(load(&file).unwrap().files, [file, buffer]);
}

#[test]
fn urls_and_network_shares_are_refused() {
    for uri in ["https://rigs.invalid/a.bin", "file:a.bin", "//rigs.invalid/a", r"\\rigs.invalid\a"] {
        assert_refused("a.gltf", Gltf::new().text_with_uri(uri), "is not a local file");
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_without_waiting_for_a_writer() {
    let folder = tempfile::tempdir().unwrap();
    let (file, pipe) = (folder.path().join("a.gltf"), folder.path().join("pipe"));
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    std::fs::write(&file, Gltf::new().text_with_uri("pipe")).unwrap();
    assert!(load(&file).unwrap_err().to_string().contains("not an ordinary file"));
}

#[test]
fn folders_missing_files_and_huge_files_are_refused_unread() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.glb");
    assert_eq!(read_file(folder.path()).unwrap_err().fault, Fault::NotAFile("a folder"));
    assert_eq!(read_file(&file).unwrap_err().fault, Fault::Missing);
    std::fs::File::create(&file).unwrap().set_len(limits::BYTES.most as u64 + 1).unwrap();
    assert!(matches!(read_file(&file).unwrap_err().fault, Fault::OverLimit { .. }));
}
