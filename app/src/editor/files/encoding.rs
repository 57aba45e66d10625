//! Asks which encoding a file is in, by showing what each would make of it.

use super::file_name;
use crate::editor::shared::Change;
use crate::editor::widgets::{count, dialog, form};
use crate::editor::{Shared, theme};
use eframe::egui::{Button, Context, RichText, Ui, vec2};
use std::path::{Path, PathBuf};
use tonus_formats::{Encoding, Fault, Undecodable};

/// Letters of a file that a row shows.
const PREVIEW_LETTERS: usize = 28;
/// Points.
const ROW_HEIGHT: f32 = 26.0;

/// Files that are not text in the encoding that they were read in.
pub struct Undecoded {
    /// At least one. The answer holds for all of them.
    pub files: Vec<PathBuf>,
    /// In the first.
    place: Box<Undecodable>,
    chosen: Option<Encoding>,
}

impl Undecoded {
    /// `None` unless one of the errors is about an encoding.
    pub(super) fn among<'a>(errors: impl IntoIterator<Item = &'a tonus_formats::Error>) -> Option<Self> {
        let undecodable = |error: &'a tonus_formats::Error| match &error.fault {
            Fault::Undecodable(place) => Some((error.file.clone(), place)),
            _ => None,
        };
        let (files, places): (Vec<_>, Vec<_>) = errors.into_iter().filter_map(undecodable).unzip();
        Some(Self { files, place: (*places.first()?).clone(), chosen: None })
    }

    /// Shows the question. An inner `None` cancels.
    pub(super) fn ask(&mut self, context: &Context) -> Option<Option<Encoding>> {
        let name = file_name(&self.files[0]);
        dialog::show(context, &format!("Which encoding is {name} in?"), None, |ui| {
            self.form(ui);
            let accepts =
                dialog::accept_or_cancel(ui, "Open", self.chosen.is_some(), dialog::is_entered(ui))?;
            Some(self.chosen.filter(|_| accepts))
        })
    }

    fn form(&mut self, ui: &mut Ui) {
        let Undecodable { encoding: tried, line, excerpt, .. } = &*self.place;
        let also = match self.files.len() - 1 {
            0 => String::new(),
            others => format!(" It also holds for {} like it.", count(others, "other file", "other files")),
        };
        ui.label(format!(
            "Line {line} is not {tried} text. Choose the row in which it reads right. The project remembers your choice.{also}"
        ));
        let is_wide = excerpt.contains(&0);
        let fits = |(encoding, _): &(Encoding, &str)| {
            encoding != tried && is_wide == [Encoding::UTF_16LE, Encoding::UTF_16BE].contains(encoding)
        };
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (encoding, region) in Encoding::COMMON.into_iter().filter(fits) {
                let is_chosen = self.chosen == Some(encoding);
                let name = RichText::new(format!("{region} ({encoding})"));
                let row = Button::selectable(
                    is_chosen,
                    RichText::new(preview(excerpt, encoding)).color(theme::STRONG),
                )
                .right_text(name.color(if is_chosen { theme::STRONG } else { theme::WEAK }))
                .frame_when_inactive(true)
                .min_size(vec2(ui.available_width(), ROW_HEIGHT));
                if ui.add(row.truncate()).clicked() {
                    self.chosen = Some(encoding);
                }
            }
        });
    }
}

/// The start of the line or the quotation, as an encoding reads it.
fn preview(excerpt: &[u8], encoding: Encoding) -> String {
    let text = encoding.glance(excerpt);
    let line = text.trim_start().split(['\n', '\r']).next().unwrap_or_default();
    let quotation = line.split('"').next().filter(|part| !part.is_empty()).unwrap_or(line);
    let shown = |letter: char| if letter.is_control() { char::REPLACEMENT_CHARACTER } else { letter };
    quotation.chars().take(PREVIEW_LETTERS).map(shown).collect()
}

/// The row of a form that changes a source file's encoding. It shows only where one has been named.
pub fn field(ui: &mut Ui, shared: &mut Shared, file: &Path) {
    let named = shared.document().project.encodings.of(file);
    if named == Encoding::UTF_8 {
        return;
    }
    let is_rare = Encoding::COMMON.iter().all(|(common, _)| *common != named);
    let options = Encoding::COMMON.map(|(encoding, region)| (encoding, format!("{region} ({encoding})")));
    let options = options.into_iter().chain(is_rare.then(|| (named, named.to_string())));
    let help = format!("How the names in {} are spelled. Change it if they look garbled.", file_name(file));
    let mut chosen = named;
    form::pick(ui, "Encoding", &help, options, &mut chosen);
    if chosen != named {
        let change = Change::reload("Set encoding", "The file was read again");
        shared.changes.push_back(change.reading(vec![file.to_owned()], chosen));
    }
}
