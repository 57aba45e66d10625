//! Names for new things, and lists of names.

use itertools::Itertools;

/// `wanted`, or `wanted 2` and so on if it is taken.
pub fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted} {number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

/// The first `most` with commas between them, then "and 12 more".
pub(crate) fn listed(names: &[impl std::fmt::Display], most: usize) -> String {
    let shown = names.iter().take(most).join(", ");
    if names.len() > most { format!("{shown} and {} more", names.len() - most) } else { shown }
}
