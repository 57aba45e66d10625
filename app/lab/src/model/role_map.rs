//! Roles by bone, kept so that they serve other files with the same skeleton.

use super::anatomy::{Corrections, NO_ROLE, Role};
use super::error::unknown;
use super::source::Source;
use crate::Error;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use tonus_core::Skeleton;
use tonus_core::authoring::{parse_versioned, to_diffable_json};

/// What a mapping's name ends in.
pub const SUFFIX: &str = "roles.json";
const FORMAT: &str = "tonus-roles";
const VERSION: u32 = 1;

/// `X.roles.json`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RoleMap {
    pub roles: Corrections,
}

/// A role by its name, or none for [`NO_ROLE`].
pub fn parse_role(name: &str) -> Result<Option<Role>, tonus_core::Error> {
    let is_none = name.trim().eq_ignore_ascii_case(NO_ROLE);
    let unknown = || unknown("role", name, [NO_ROLE].into_iter().chain(Role::all().map(Role::name)));
    if is_none { Ok(None) } else { Role::from_name(name).map(Some).ok_or_else(unknown) }
}

impl RoleMap {
    /// Every role that is found, and the corrections that take one away.
    pub fn of(skeleton: &Skeleton, roles: &[Option<Role>], corrections: &Corrections) -> Self {
        let entry = |(bone, role): (&String, &Option<Role>)| {
            let name = role.map(Role::name).or(corrections.contains_key(bone).then_some(NO_ROLE))?;
            Some((bone.clone(), name.to_owned()))
        };
        Self { roles: skeleton.names().iter().zip(roles).filter_map(entry).collect() }
    }

    pub fn read(file: &Path) -> Result<Self, Error> {
        let bytes = tonus_formats::read_file(file)?;
        let text = tonus_formats::decode_text(&bytes, Default::default()).map_err(|fault| fault.of(file))?;
        let parse = || {
            let (map, _): (Self, _) = parse_versioned(&text, FORMAT, VERSION)?;
            map.roles.values().try_for_each(|name| parse_role(name).map(drop)).map(|()| map)
        };
        parse().map_err(|source| Error::Project { file: file.to_owned(), source })
    }

    pub fn to_json(&self) -> String {
        to_diffable_json(self, FORMAT, VERSION)
    }
}

/// The roles of clip files, each under the name of the file that they were corrected on.
pub type ClipRoles = BTreeMap<String, Corrections>;

/// The entry that serves one of `sources`: its own, or else that of a file with the same bones, as the takes of one
/// capture have. If an entry's file is gone, it serves any that has the bones which it names.
pub(crate) fn entry_for<'a>(
    all: &'a ClipRoles,
    source: &Source,
    sources: &[Source],
) -> Option<(&'a String, &'a Corrections)> {
    let skeleton = &source.rig.skeleton;
    let fits = |&(name, roles): &(&String, &Corrections)| match sources
        .iter()
        .find(|it| it.path.file_name() == Some(name.as_ref()))
    {
        Some(other) => other.rig.skeleton.names() == skeleton.names(),
        None => roles.keys().all(|bone| skeleton.find(bone).is_some()),
    };
    all.get_key_value(&*source.path.file_name()?.to_string_lossy()).or_else(|| all.iter().find(fits))
}
