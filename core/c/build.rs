//! Names the shared library, so that a program finds it wherever it is installed.

fn main() {
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux" | "android") => println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libtonus_c.so"),
        Ok("macos") => println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libtonus_c.dylib"),
        _ => {}
    }
    println!("cargo::rerun-if-changed=build.rs");
}
