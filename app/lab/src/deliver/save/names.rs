//! Names that Windows cannot give to a file. It does not refuse them all: it writes `nul.glb` to a device, and
//! `a:b.glb` to a hidden part of the file `a`.

use crate::Error;
use crate::model::error::invalid;
use std::path::{Component, Path};

const FORBIDDEN: &str = r#"<>:"|?*"#;
const DEVICES: [&str; 6] = ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"];
/// Devices when one digit follows.
const PORTS: [&str; 2] = ["COM", "LPT"];
/// In UTF-16 code units.
const LONGEST: usize = 255;

pub(super) fn validate_for_windows(file: &Path) -> Result<(), Error> {
    let fault = file.components().find_map(|part| match part {
        Component::Normal(name) => fault_in(&name.to_string_lossy()),
        _ => None,
    });
    fault.map_or(Ok(()), |it| {
        Err(invalid(file.display().to_string(), format!("{it}. Choose another name")).into())
    })
}

fn fault_in(name: &str) -> Option<String> {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_uppercase();
    let port = stem.strip_suffix(|last| "123456789¹²³".contains(last));
    if DEVICES.contains(&stem.as_str()) || port.is_some_and(|port| PORTS.contains(&port)) {
        Some(format!("Windows keeps the name {stem} for a device"))
    } else if let Some(mark) = name.chars().find(|&mark| mark < ' ' || FORBIDDEN.contains(mark)) {
        Some(format!("on Windows, a name cannot contain {mark:?}"))
    } else if name.ends_with(['.', ' ']) {
        Some("on Windows, a name cannot end in a dot or a space".into())
    } else {
        (name.encode_utf16().count() > LONGEST).then(|| format!("a name cannot have over {LONGEST} letters"))
    }
}
