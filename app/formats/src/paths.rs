//! Paths that mean the same file on Windows, macOS and Linux.

use std::io;
use std::path::{Component, Path, PathBuf, Prefix};

/// The path of an existing file, with every link followed.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().map(|real| without_verbatim_prefix(&real))
}

/// Windows writes a real path as `\\?\C:\…`, which neither equals nor contains the paths that users write. The
/// standard library puts the prefix back where a long path needs it.
pub fn without_verbatim_prefix(path: &Path) -> PathBuf {
    let mut parts = path.components();
    let Some(Component::Prefix(prefix)) = parts.next() else { return path.to_owned() };
    let start = match prefix.kind() {
        Prefix::VerbatimDisk(letter) => format!(r"{}:\", char::from(letter)),
        Prefix::VerbatimUNC(server, share) => format!(r"\\{}\{}\", server.display(), share.display()),
        _ => return path.to_owned(),
    };
    Path::new(&start).components().chain(parts).collect()
}

/// Alike for names that are one file where letter case is ignored, as it usually is on Windows and macOS.
pub fn folded(name: &Path) -> String {
    name.to_string_lossy().to_uppercase().to_lowercase()
}

/// The file that a path leads to if letter case is ignored. Rigs and projects from Windows and macOS rely on that.
pub fn in_any_case(path: &Path) -> Option<PathBuf> {
    path.components().try_fold(PathBuf::new(), |folder, part| {
        if matches!(part, Component::Prefix(_)) || folder.join(part).exists() {
            return Some(folder.join(part));
        }
        let names = std::fs::read_dir(folder.join(".")).ok()?.flatten().map(|entry| entry.file_name());
        let wanted = folded(part.as_ref());
        Some(folder.join(names.filter(|name| folded(name.as_ref()) == wanted).min()?))
    })
}

/// Whether it starts as `D:/` does, on a system that has no such drives.
pub fn is_on_foreign_drive(path: &Path) -> bool {
    let start = path.as_os_str().as_encoded_bytes();
    !cfg!(windows) && matches!(start, [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

/// Whether Windows takes it for a device, as it does `CON` and `com1.glb` in any folder.
pub(crate) fn is_device(path: &Path) -> bool {
    let is_device =
        |part: Component| matches!(part, Component::Prefix(it) if matches!(it.kind(), Prefix::DeviceNS(_)));
    std::path::absolute(path).is_ok_and(|path| path.components().any(is_device))
}
