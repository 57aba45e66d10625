//! A list of named things of which one is chosen, with buttons to add, copy, rename and delete.

use super::icons::{self, Icon};
use super::{Filter, ListRow};
use crate::editor::widgets;
use eframe::egui::{Button, ScrollArea, Ui};

/// Of a list of unnamed things, so many are in view at once.
const MOST_ENTRIES: f32 = 6.5;

pub struct NamedList<'a> {
    pub title: &'a str,
    /// What one of them is called.
    pub noun: &'a str,
    pub icon: Icon,
    /// Each name, with a detail.
    pub rows: Vec<(String, &'a str)>,
    pub chosen: &'a str,
    /// The tooltip of the button that adds one.
    pub new_help: &'a str,
    /// So many must stay.
    pub least: usize,
    /// A further item of each row's menu.
    pub extra: Option<&'a str>,
}

/// What the user asked of the list, or of the chosen row.
#[derive(Debug, Clone, PartialEq)]
pub enum Asked {
    Choose(String),
    New,
    Duplicate,
    Rename(String),
    Delete,
    Extra,
}

/// What the list remembers between frames.
#[derive(Clone, Default)]
struct Memory {
    is_renaming: bool,
    /// The chosen name that was last scrolled into view.
    revealed: String,
    /// The rows there were then. With others, the same name is somewhere else.
    row_count: usize,
}

impl NamedList<'_> {
    /// It fills what is left of `ui`.
    pub fn show(&self, ui: &mut Ui) -> Option<Asked> {
        let id = ui.make_persistent_id(self.title);
        let mut memory: Memory = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let mut asked = None;
        widgets::heading(ui, self.title, |ui| asked = self.buttons(ui, &mut memory));
        let filter = Filter::over(ui, &self.title.to_lowercase(), self.rows.len());
        let rows: Vec<_> = self
            .rows
            .iter()
            .filter(|(name, _)| filter.admits(&[name]) || memory.is_renaming && name == self.chosen)
            .collect();
        widgets::well(ui, |ui| {
            if std::mem::replace(&mut memory.row_count, rows.len()) != rows.len() {
                memory.revealed.clear();
            }
            let reveal = rows.iter().position(|(name, _)| name == self.chosen && *name != memory.revealed);
            self.chosen.clone_into(&mut memory.revealed);
            widgets::revealing(ScrollArea::vertical(), ui, reveal).show(ui, |ui| {
                for (name, detail) in rows {
                    asked = self.row(ui, name, detail, &mut memory).or(asked.take());
                }
            });
        });
        memory.is_renaming |= matches!(asked, Some(Asked::New | Asked::Duplicate));
        ui.data_mut(|data| data.insert_temp(id, memory));
        asked
    }

    fn buttons(&self, ui: &mut Ui, memory: &mut Memory) -> Option<Asked> {
        let (noun, has_rows) = (self.noun, !self.rows.is_empty());
        let mut button = |is_enabled, icon, verb: &str, help: &str| {
            widgets::row_button(ui, is_enabled, icon, &format!("{verb} {noun}"), help)
        };
        let can_delete = self.rows.len() > self.least;
        let delete = button(can_delete, icons::DELETE, "Delete", &format!("Deletes this {noun}."));
        memory.is_renaming |= button(has_rows, icons::RENAME, "Rename", &format!("Renames this {noun}."));
        let copy = button(has_rows, icons::DUPLICATE, "Duplicate", &format!("Makes a copy of this {noun}."));
        let new = button(true, icons::ADD, "New", self.new_help);
        delete.then_some(Asked::Delete).or(copy.then_some(Asked::Duplicate)).or(new.then_some(Asked::New))
    }

    fn row(&self, ui: &mut Ui, name: &str, detail: &str, memory: &mut Memory) -> Option<Asked> {
        let is_chosen = name == self.chosen;
        if is_chosen && memory.is_renaming {
            let typed = widgets::name_field(ui, name)?;
            memory.is_renaming = false;
            return (!typed.is_empty() && typed != name).then_some(Asked::Rename(typed));
        }
        let (row, mut asked) = (ListRow::new(self.icon, name, detail, is_chosen).show(ui), None);
        if row.clicked() || row.secondary_clicked() {
            name.clone_into(&mut memory.revealed);
            asked = Some(Asked::Choose(name.to_owned()));
        }
        memory.is_renaming |= row.double_clicked();
        row.context_menu(|ui| {
            memory.is_renaming |= ui.button("Rename").clicked();
            for (item, label, is_allowed) in [
                (Asked::Duplicate, Some("Duplicate"), true),
                (Asked::Extra, self.extra, true),
                (Asked::Delete, Some("Delete"), self.rows.len() > self.least),
            ] {
                if label.is_some_and(|label| ui.add_enabled(is_allowed, Button::new(label)).clicked()) {
                    asked = Some(item);
                }
            }
        });
        asked
    }
}

/// A list of unnamed things, each a title and a detail, with buttons to add and delete. `chosen` is kept on a row.
pub fn entries(
    ui: &mut Ui,
    [title, noun, new_help]: [&str; 3],
    rows: &[(Icon, String, String)],
    chosen: &mut usize,
) -> Option<Asked> {
    let mut asked = None;
    ui.separator();
    widgets::heading(ui, title, |ui| {
        let (delete, help) = (format!("Delete {noun}"), format!("Deletes this {noun}."));
        if widgets::row_button(ui, !rows.is_empty(), icons::DELETE, &delete, &help) {
            asked = Some(Asked::Delete);
        }
        if widgets::row_button(ui, true, icons::ADD, &format!("New {noun}"), new_help) {
            asked = Some(Asked::New);
        }
    });
    *chosen = (*chosen).min(rows.len().saturating_sub(1));
    if rows.is_empty() {
        widgets::note(ui, new_help);
        return asked;
    }
    let filter = Filter::over(ui, &title.to_lowercase(), rows.len());
    widgets::short_well(ui, (rows.len() as f32).min(MOST_ENTRIES), |ui| {
        widgets::revealing(ScrollArea::vertical().id_salt(title), ui, None).show(ui, |ui| {
            for (index, (icon, name, detail)) in
                rows.iter().enumerate().filter(|(_, it)| filter.admits(&[&it.1, &it.2]))
            {
                if ListRow::new(icon, name, detail, index == *chosen).show(ui).clicked() {
                    *chosen = index;
                }
            }
        });
    });
    asked
}
