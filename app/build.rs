//! Marks whether there are real rigs to test on, and gives the Windows program its icon and its stack.

use std::env::var;
use std::error::Error;

/// Bytes of stack for the main thread, as on Linux and macOS. Windows would give 1 or 2 MB.
const STACK: usize = 8 << 20;

fn main() -> Result<(), Box<dyn Error>> {
    // Without `cfg(real_rigs)`, tests on real rigs show as skipped.
    println!("cargo::rerun-if-env-changed=TONUS_RIGS");
    println!("cargo::rustc-check-cfg=cfg(real_rigs)");
    if std::env::var_os("TONUS_RIGS").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=real_rigs");
    }

    // The program holds the manual.
    println!("cargo::rerun-if-changed=../docs");

    if var("CARGO_CFG_TARGET_OS")? == "windows" {
        let flag = if var("CARGO_CFG_TARGET_ENV")? == "msvc" { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={flag}{STACK}");
        println!("cargo::rerun-if-changed=desktop");
        winresource::WindowsResource::new()
            .set("ProductName", "Tonus")
            // Explorer and the task bar show this as the program's name.
            .set("FileDescription", "Tonus")
            .set_icon("desktop/tonus.ico")
            .set_manifest_file("desktop/tonus.manifest")
            .compile_for("tonus")?;
    }
    Ok(())
}
