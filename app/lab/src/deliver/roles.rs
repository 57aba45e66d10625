//! Saves a mapping of roles.

use super::output::{Author, Consent, Kind, Outputs};
use crate::edit::roles::Subject;
use crate::model::role_map::RoleMap;
use crate::{Document, Error};
use std::path::Path;

pub const ROLE_MAP: Kind = Kind {
    recognise: |file, _| Author::tonus_if(RoleMap::read(file).is_ok()),
    refusal: "it is not a mapping of roles",
};

impl Document {
    /// Writes the roles of a clip file, or with none those of the rig.
    pub fn save_roles(
        &self,
        clip_file: Option<&Path>,
        output: &Path,
        consent: &Consent,
    ) -> Result<(), Error> {
        let (map, mut outputs) = (Subject::of(self, clip_file)?.map(), Outputs::new(self, consent));
        outputs.plan([(output, &ROLE_MAP)])?;
        outputs.write(output, map.to_json().as_bytes())?;
        outputs.commit().map(drop)
    }
}
