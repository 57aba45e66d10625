//! Marks whether there are real rigs to test on, and links the C++ library for MinGW.

use std::env::var;
use std::error::Error;
use std::path::Path;

const ARCHIVE: &str = "libstdc++.a";

fn main() -> Result<(), Box<dyn Error>> {
    // Without `cfg(real_rigs)`, tests on real rigs show as skipped.
    println!("cargo::rerun-if-env-changed=TONUS_RIGS");
    println!("cargo::rustc-check-cfg=cfg(real_rigs)");
    if std::env::var_os("TONUS_RIGS").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=real_rigs");
    }
    if var("TARGET")?.ends_with("windows-gnu") { link_cpp_library() } else { Ok(()) }
}

/// Puts meshopt's C++ library into the program, because Windows has no `libstdc++-6.dll`.
fn link_cpp_library() -> Result<(), Box<dyn Error>> {
    let mut compiler = cc::Build::new().cpp(true).try_get_compiler()?.to_command();
    let archive = String::from_utf8(compiler.arg(format!("-print-file-name={ARCHIVE}")).output()?.stdout)?;
    // The linker prefers a DLL in the same folder, so it is first shown a folder with only the archive.
    let folder = var("OUT_DIR")?;
    std::fs::write(Path::new(&folder).join(ARCHIVE), std::fs::read(archive.trim())?)?;
    println!("cargo::rustc-link-search=native={folder}");
    Ok(())
}
