//! What a reimport, a refit or a copy did, in an animator's words.

use crate::model::names::listed;

/// A longer list ends in "and 12 more".
const MOST_LISTED: usize = 6;

/// Every list holds bone names.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Report {
    /// The old name, then the new.
    pub renamed: Vec<[String; 2]>,
    pub added_bones: Vec<String>,
    pub removed_bones: Vec<String>,
    pub new_bodies: Vec<String>,
    pub lost_bodies: Vec<String>,
    /// Bodies whose shape, mass or limit was fitted anew.
    pub refitted: Vec<String>,
    /// Bodies that kept an edit made by hand while others were refitted.
    pub kept_edits: Vec<String>,
    /// Bones whose painted values now have no body to act on.
    pub unplaced: Vec<String>,
    /// Anything else, a sentence each.
    pub notes: Vec<String>,
}

impl Report {
    /// Whether there is nothing to tell.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// One for each kind of change.
    pub fn sentences(&self) -> Vec<String> {
        let renamed: Vec<String> = self.renamed.iter().map(|[old, new]| format!("{old} → {new}")).collect();
        let lists = [
            ("Renamed, with their tuning kept", &renamed),
            ("New bones", &self.added_bones),
            ("Bones that are gone", &self.removed_bones),
            ("New bodies", &self.new_bodies),
            ("Bodies that are gone", &self.lost_bodies),
            ("Fitted again", &self.refitted),
            ("Your own edits were kept on", &self.kept_edits),
            ("Values with no body to act on, kept in case it comes back", &self.unplaced),
        ];
        list_sentences(&lists).chain(self.notes.iter().cloned()).collect()
    }
}

/// One for each list of names that is not empty, after its lead.
pub(crate) fn list_sentences(lists: &[(&str, &Vec<String>)]) -> impl Iterator<Item = String> {
    let filled = lists.iter().filter(|(_, names)| !names.is_empty());
    filled.map(|(lead, names)| format!("{lead}: {}.", listed(names, MOST_LISTED)))
}
