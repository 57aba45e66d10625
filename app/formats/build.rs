//! With MinGW, links meshopt's C++ library into the program, because Windows has no `libstdc++-6.dll`.

use std::env::var;
use std::error::Error;
use std::path::Path;

const ARCHIVE: &str = "libstdc++.a";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    if !var("TARGET")?.ends_with("windows-gnu") {
        return Ok(());
    }
    let mut compiler = cc::Build::new().cpp(true).try_get_compiler()?.to_command();
    let archive = String::from_utf8(compiler.arg(format!("-print-file-name={ARCHIVE}")).output()?.stdout)?;
    // The linker prefers a DLL in the same folder, so it is first shown a folder with only the archive.
    let folder = var("OUT_DIR")?;
    std::fs::write(Path::new(&folder).join(ARCHIVE), std::fs::read(archive.trim())?)?;
    println!("cargo::rustc-link-search=native={folder}");
    Ok(())
}
