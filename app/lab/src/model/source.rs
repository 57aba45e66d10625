//! A rig or clip file that has been read.

use super::cast::Cast;
use super::paths::absolute;
use crate::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tonus_formats::{Encoding, Rig};

/// A rig or clip file, as it declares itself.
#[derive(Debug, Clone)]
pub struct Source {
    pub path: PathBuf,
    pub rig: Arc<Rig>,
    /// The GLB of a built-in sample, until the project is saved and it is written beside it.
    pub unsaved: Option<Arc<[u8]>>,
    /// The names of the file's characters, if it has several and is a project's rig.
    pub characters: Vec<String>,
    /// The one that `rig` is. With none, it is the whole file.
    pub character: Option<String>,
}

/// Which character to take from a file that has several.
#[derive(Debug, Clone, Copy)]
pub enum Casting<'a> {
    /// The one that is most likely meant.
    Lead,
    /// That one, or the lead if it is gone.
    Named(&'a str),
    AllAsOne,
}

impl Source {
    pub fn new(path: PathBuf, rig: Rig) -> Self {
        Self { path, rig: Arc::new(rig), unsaved: None, characters: Vec::new(), character: None }
    }

    /// As a project's rig.
    pub fn load_character(
        path: &Path,
        encoding: Encoding,
        casting: Casting,
    ) -> Result<Self, tonus_formats::Error> {
        let whole = Self::load(path, encoding)?;
        let cast = Cast::of(&whole.rig);
        let characters: Vec<String> = cast.0.iter().map(|character| character.name.clone()).collect();
        let chosen = match casting {
            Casting::AllAsOne => None,
            Casting::Lead => cast.lead(&whole.rig),
            Casting::Named(name) => {
                characters.iter().position(|it| it == name).or_else(|| cast.lead(&whole.rig))
            }
        };
        let Some(chosen) = chosen else { return Ok(Self { characters, ..whole }) };
        let rig = match cast.0[chosen].other_scene {
            None => cast.rig_of(&whole.rig, chosen),
            Some(scene) => {
                let rig = tonus_formats::load_scene(&whole.rig.files[0], encoding, scene)?;
                let cast = Cast::of(&rig);
                cast.lead(&rig).and_then(|lead| cast.rig_of(&rig, lead)).or(Some(rig))
            }
        };
        let character = Some(characters[chosen].clone());
        Ok(Self { rig: rig.map_or(whole.rig.clone(), Arc::new), characters, character, ..whole })
    }

    /// A sentence, if the file has other characters.
    pub(crate) fn casting_note(&self) -> Option<String> {
        let (name, count) = (self.character.as_ref()?, self.characters.len());
        let all = super::names::listed(&self.characters, 8);
        let advice = "Choose another under Rig > Character, or with `tonus new --character`.";
        (count > 1).then(|| {
            format!("The file has {count} characters: {all}. This project is of \"{name}\". {advice}")
        })
    }

    pub fn load(path: &Path, encoding: Encoding) -> Result<Self, tonus_formats::Error> {
        let whole = absolute(path);
        // Messages name it as the user did, but a nameless clip is called after the file, in the file's own case.
        let named = path.file_name().and(whole.file_name()).map(|name| path.with_file_name(name));
        let rig = tonus_formats::load_as(named.as_deref().unwrap_or(path), encoding)?;
        Ok(Self::new(whole, rig))
    }

    /// A generated rig. It goes through GLB, so that it is the same to the bit once it is saved and reopened.
    pub fn generated(name: &str, rig: &Rig) -> Result<Self, Error> {
        let (path, bytes) = (PathBuf::from(format!("{name}.glb")), tonus_formats::write_glb(rig));
        let rig = tonus_formats::load_bytes(&path, &bytes)?;
        Ok(Self { unsaved: Some(bytes.into()), ..Self::new(path, rig) })
    }
}
