//! The C header and C#'s declarations are generated from the library. `TONUS_REGENERATE=1` writes them again.

use super::*;

fn assert_current(file: &str, text: &str) {
    let file = in_repository(file);
    if std::env::var_os("TONUS_REGENERATE").is_some() {
        std::fs::write(&file, text).unwrap();
    }
    let remedy = "Run this test with TONUS_REGENERATE=1";
    assert!(std::fs::read_to_string(&file).unwrap() == text, "{} is out of date. {remedy}", file.display());
}

#[test]
fn the_header_is_current() {
    let mut config = cbindgen::Config::from_file(in_repository("core/c/cbindgen.toml")).unwrap();
    config.header =
        Some(std::fs::read_to_string(in_repository("core/c/preamble.h")).unwrap().trim_end().into());
    let mut header = Vec::new();
    let builder = cbindgen::Builder::new().with_config(config).with_src(in_repository("core/c/src/lib.rs"));
    builder.generate().unwrap().write(&mut header);
    assert_current("core/c/include/tonus.h", &String::from_utf8(header).unwrap());
}

#[test]
fn the_declarations_of_csharp_are_current() {
    // A name without its prefix, unless Unity has that already.
    const PUBLIC: [(&str, &str); 9] = [
        ("TonusVec3", "Vec3"),
        ("TonusQuat", "Quat"),
        ("TonusTransform", "Trs"),
        ("TonusResult", "Result"),
        ("TonusNames", "Names"),
        ("TonusBehaviour", "Doing"),
        ("TonusDetail", "Detail"),
        ("TonusHand", "Hand"),
        ("TonusEventKind", "EventKind"),
    ];
    let mut sources =
        Vec::from_iter(in_repository("core/c/src").read_dir().unwrap().map(|it| it.unwrap().path()));
    // The numbers are written by hand, for their conversions.
    sources.retain(|file| !file.ends_with("math.rs"));
    sources.sort();
    let folder = tempfile::tempdir().unwrap();
    (sources.iter().fold(csbindgen::Builder::default(), |builder, file| builder.input_extern_file(file)))
        .method_filter(|name| name.starts_with("tonus"))
        .always_included_types(["TonusNames", "TonusDetail", "TonusHand"])
        .csharp_namespace("Tonus")
        .csharp_class_name("Native")
        .csharp_dll_name("tonus_c")
        .csharp_dll_name_if("(UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR", "__Internal")
        .generate_csharp_file(folder.path().join("Native.g.cs"))
        .unwrap();
    let text = std::fs::read_to_string(folder.path().join("Native.g.cs")).unwrap();
    let text = PUBLIC.iter().fold(text, |text, (own, public)| text.replace(own, public));
    assert_current("core/csharp/Runtime/Native.g.cs", &text.replace("internal enum", "public enum"));
}
