//! The manual, which the program holds, as web pages for the user's browser.

use super::Shared;
use super::job::{self, Job};
use eframe::egui::Context;
use include_dir::{Dir, DirEntry, include_dir};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use std::path::{Path, PathBuf};
use tonus_lab::deliver::save::write_bytes;

static DOCS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../docs");

#[derive(Default)]
pub struct Manual {
    /// Where the pages go, if the user has a home.
    folder: Option<PathBuf>,
    opening: Option<Job<Result<(), String>>>,
}

impl Manual {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, opening: None }
    }

    /// `page` is a path in the manual, without its extension.
    pub fn open(&mut self, context: &Context, page: &'static str) {
        let folder = self.folder.clone();
        self.opening = Some(Job::spawn(context, move || {
            let folder =
                folder.ok_or("There is no home folder to put its pages in. Set TONUS_HOME to one.")?;
            write(&DOCS, &folder).map_err(|error| error.to_string())?;
            let file = folder.join(page).with_extension("html");
            open::that(&file).map_err(|_| format!("No browser was found. Open {} in one.", file.display()))
        }));
    }

    pub fn work(&mut self, shared: &mut Shared) {
        if let Some(ended) = self.opening.as_ref().and_then(Job::poll) {
            self.opening = None;
            job::flatten(ended).unwrap_or_else(|reason| shared.refuse("The manual was not opened", reason));
        }
    }
}

/// Writes those of a folder's pages and pictures that are not there as they should be.
fn write(docs: &Dir, folder: &Path) -> Result<(), tonus_lab::Error> {
    docs.entries().iter().try_for_each(|entry| match entry {
        DirEntry::Dir(inner) => write(inner, folder),
        DirEntry::File(file) => {
            let (mut path, mut bytes) = (folder.join(file.path()), file.contents().to_vec());
            if let Some(text) = file.contents_utf8().filter(|_| path.extension().is_some_and(|it| it == "md"))
            {
                (path, bytes) =
                    (path.with_extension("html"), page(text, file.path().components().count() - 1).into());
            }
            if std::fs::read(&path).is_ok_and(|there| there == bytes) {
                Ok(())
            } else {
                write_bytes(&path, &bytes)
            }
        }
    })
}

/// A page that is `depth` folders below the manual's top. A link to the source code becomes plain text.
fn page(markdown: &str, depth: usize) -> String {
    let (mut events, top) =
        (Parser::new_ext(markdown, Options::ENABLE_TABLES).collect::<Vec<_>>(), "../".repeat(depth));
    let (mut title, mut leaves) = (None, false);
    for index in 0..events.len() {
        let (event, rest) = events[index..].split_at_mut(1);
        match &mut event[0] {
            Event::Start(Tag::Heading { id, .. }) => {
                let inside = rest.iter().take_while(|it| !matches!(it, Event::End(TagEnd::Heading(_))));
                let words: String = inside
                    .filter_map(|it| {
                        if let Event::Text(text) | Event::Code(text) = it { Some(&**text) } else { None }
                    })
                    .collect();
                let kept = words.chars().filter(|&letter| letter.is_alphanumeric() || "-_ ".contains(letter));
                *id = Some(kept.collect::<String>().to_lowercase().replace(' ', "-").into());
                title.get_or_insert(words);
            }
            Event::Start(Tag::Link { dest_url, .. }) if dest_url.starts_with(&format!("{top}../")) => {
                (event[0], leaves) = (Event::Text("".into()), true)
            }
            Event::End(TagEnd::Link) if leaves => (event[0], leaves) = (Event::Text("".into()), false),
            Event::Start(Tag::Link { dest_url, .. }) if !dest_url.contains("://") => {
                *dest_url = dest_url.replace(".md", ".html").into()
            }
            _ => {}
        }
    }
    let mut html = format!(
        "<!doctype html><html lang=en><meta charset=utf-8><title>{}</title><style>{}</style><nav><a href=\"{top}README.html\">Tonus manual</a></nav>\n",
        title.unwrap_or_default(),
        include_str!("manual.css"),
    );
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    html
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pages_link_to_each_other_and_not_to_the_source() {
        let folder = tempfile::tempdir().unwrap();
        write(&DOCS, folder.path()).unwrap();
        for name in [
            "README",
            "animators/tutorial",
            "guides/a-fighter",
            "guides/weighty-locomotion",
            "guides/a-baked-tail",
            "reference/preferences",
        ] {
            assert!(folder.path().join(name).with_extension("html").exists(), "{name}");
        }
        let html = page("# A `b` c?\n[x](../reference/editor.md#undo) [y](../../core/c/tonus.h)", 1);
        assert!(
            html.contains("<h1 id=\"a-b-c\">")
                && html.contains("href=\"../reference/editor.html#undo\">x</a> y</p>"),
            "{html}"
        );
    }
}
