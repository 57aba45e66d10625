//! Sets `cfg(real_rigs)` when `TONUS_RIGS` is set, so that tests on real rigs show as skipped without it.

fn main() {
    println!("cargo::rerun-if-env-changed=TONUS_RIGS");
    println!("cargo::rustc-check-cfg=cfg(real_rigs)");
    if std::env::var_os("TONUS_RIGS").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=real_rigs");
    }
}
