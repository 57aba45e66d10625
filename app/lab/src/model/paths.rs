//! Paths as the system resolves them: `..` after a linked folder leads to the parent of the folder that it links to.

use std::path::{Component, Path, PathBuf};
use tonus_formats::paths::{folded, in_any_case, is_on_foreign_drive, real_path, without_verbatim_prefix};

/// Links that are followed to a file which is not there yet. Linux gives up at as many.
const MOST_LINKS: usize = 40;

/// A path from the root with no `.` or `..` in it. Only a link before a `..` is followed, so that paths stay as the
/// user knows them.
pub fn absolute(path: &Path) -> PathBuf {
    in_own_case(without_dots(path, linked_folder))
}

fn linked_folder(folder: &Path) -> Option<PathBuf> {
    folder.is_symlink().then(|| real_path(folder).ok())?
}

/// Where letter case is ignored, a path may be typed in any. Clips' names and other systems need the file's own.
fn in_own_case(path: PathBuf) -> PathBuf {
    if cfg!(target_os = "linux") {
        return path;
    }
    let mut own = PathBuf::new();
    for part in path.components() {
        own.push(part);
        let real = real_path(&own).ok().filter(|_| matches!(part, Component::Normal(_)));
        let name = real.as_deref().and_then(Path::file_name);
        if let Some(name) = name.filter(|name| folded(name.as_ref()) == folded(part.as_ref())) {
            own.set_file_name(name);
        }
    }
    own
}

fn without_dots(path: &Path, follow: impl Fn(&Path) -> Option<PathBuf>) -> PathBuf {
    let mut clean = PathBuf::new();
    let path = without_verbatim_prefix(path);
    for part in std::path::absolute(&path).unwrap_or(path).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => {
                clean = follow(&clean).unwrap_or(clean);
                clean.pop();
            }
            other => clean.push(other),
        }
    }
    clean
}

/// The one name of the file that a path leads to, with every link followed. The file need not exist.
pub fn resolved(path: &Path) -> PathBuf {
    let mut path = without_dots(path, linked_folder);
    for _ in 0..MOST_LINKS {
        let real = |part: &Path| Some((real_path(part).ok()?, path.strip_prefix(part).ok()?));
        let Some((mut found, missing)) = path.ancestors().find_map(real) else { break };
        let mut missing = missing.components();
        let Some(first) = missing.next() else { return found };
        let link = found.join(first).read_link();
        found.push(link.as_deref().unwrap_or(first.as_ref()));
        found.extend(missing);
        if link.is_err() {
            return found;
        }
        path = without_dots(&found, linked_folder);
    }
    path
}

/// The folder that a project's paths start from. A link to a project is that project.
fn folder_of(project: &Path) -> PathBuf {
    let file = if project.is_symlink() { resolved(project) } else { absolute(project) };
    file.parent().map(Path::to_owned).unwrap_or_default()
}

/// The file that `project` means by a path that it has `stored`.
pub(super) fn from_stored(stored: &Path, project: &Path) -> PathBuf {
    let stored = stored.to_string_lossy().replace('\\', "/");
    if is_on_foreign_drive(stored.as_ref()) {
        return stored.into();
    }
    let meant = absolute(&folder_of(project).join(&stored));
    if meant.exists() {
        return meant;
    }
    // Tonus 0.1.0 followed no link, and stored paths that lead to their files only so. The next save mends them.
    let as_spelled = without_dots(&absolute(project).with_file_name(&stored), |_| None);
    if as_spelled.exists() { as_spelled } else { in_any_case(&meant).unwrap_or(meant) }
}

/// What `project` stores for `file`: of the relative paths that lead there, the one that climbs least.
pub(super) fn to_stored(file: &Path, project: &Path) -> PathBuf {
    let folder = folder_of(project);
    let (real_folder, real_file) = (resolved(&folder), resolved(file));
    // A rig's textures are beside the name that it is opened by, so a link to the rig itself stays.
    let in_real_folder =
        file.parent().zip(file.file_name()).map(|(folder, name)| resolved(folder).join(name));
    let ways =
        [(file, &folder), (file, &real_folder), (in_real_folder.as_deref().unwrap_or(file), &real_folder)];
    let relative = ways
        .into_iter()
        // There is no relative path to another drive.
        .filter(|(file, folder)| file.components().next() == folder.components().next())
        .filter_map(|(file, folder)| pathdiff::diff_paths(file, folder))
        .filter(|way| file.is_absolute() && resolved(&real_folder.join(way)) == real_file)
        .min_by_key(|way| way.components().filter(|part| *part == Component::ParentDir).count());
    relative.as_deref().unwrap_or(file).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/").into()
}
