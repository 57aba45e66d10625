//! Rows of a form that edit a value in place: a label, a tooltip and a control.

use super::{Filter, from_right, icons, row_button};
use super::{ValueBar, choose_among, field, segmented};
use crate::editor::theme;
use eframe::egui::{Align, Label, Layout, ScrollArea};
use eframe::egui::{Key, Role, Sense, TextEdit, Ui, WidgetInfo, pos2, vec2};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// Points.
const SWITCH_WIDTH: f32 = 30.0;
/// Of a list of names, so many are in view at once.
const MOST_ROWS: f32 = 6.5;

/// The values that a number may take.
pub struct Scale {
    pub allowed: RangeInclusive<f32>,
    /// The value that fills the bar; typed ones may go on.
    pub full: f32,
    pub unit: &'static str,
}

pub const SHARE: Scale = Scale { allowed: 0.0..=1.0, full: 1.0, unit: "" };
/// Of a hit.
pub const STRENGTH: Scale =
    Scale { allowed: 0.0..=tonus_core::authoring::MOST_STRENGTH, full: 6.0, unit: "m/s" };
pub const SECONDS: Scale = Scale { allowed: 0.0..=600.0, full: 2.0, unit: "s" };

impl Scale {
    pub fn bar(self, value: f32) -> ValueBar<'static> {
        ValueBar { full: self.full, ..ValueBar::new(value, self.allowed, self.unit) }
    }
}

pub fn number(ui: &mut Ui, label: &str, help: &str, scale: Scale, value: &mut f32) {
    field(ui, label, help, |ui| scale.bar(*value).edit(ui, value));
}

/// A number from 0 to 1.
pub fn share(ui: &mut Ui, label: &str, help: &str, value: &mut f32) {
    number(ui, label, help, SHARE, value);
}

pub fn seconds(ui: &mut Ui, label: &str, help: &str, value: &mut f32) {
    number(ui, label, help, SECONDS, value);
}

/// A number that changes only once it is typed or its drag ends: for edits too slow to follow a drag. It says
/// whether it has changed.
pub fn settled(ui: &mut Ui, label: &str, help: &str, scale: Scale, value: &mut f32) -> bool {
    let before = *value;
    field(ui, label, help, |ui| {
        let (response, set) = scale.bar(before).show_settled(ui, ui.available_width());
        *value = set.unwrap_or(before);
        response
    });
    *value != before
}

/// A whole number. It gives the value that it has after this frame.
pub fn whole(ui: &mut Ui, label: &str, help: &str, scale: Scale, value: f32) -> f32 {
    let mut edited = value;
    number(ui, label, help, scale, &mut edited);
    if edited == value { value } else { edited.round() }
}

/// One of a few values, each with its label and tooltip. It says whether the user chose another.
pub fn choice<T: Copy + PartialEq>(
    ui: &mut Ui,
    label: &str,
    help: &str,
    options: &[(T, &str, &str)],
    value: &mut T,
) -> bool {
    let before = *value;
    field(ui, label, help, |ui| {
        let (response, chosen) = segmented(ui, ui.available_width(), Some(before), options);
        *value = chosen.unwrap_or(before);
        response
    });
    *value != before
}

/// It says whether it was flipped.
pub fn switch(ui: &mut Ui, label: &str, help: &str, value: &mut bool) -> bool {
    field(ui, label, help, |ui| {
        let (rect, response) = ui.allocate_exact_size(vec2(SWITCH_WIDTH, theme::ROW), Sense::click());
        *value ^= response.clicked();
        response.widget_info(|| WidgetInfo::selected(Role::CheckBox, ui.is_enabled(), *value, label));
        let track = rect.shrink2(vec2(0.0, 3.0));
        let (radius, is_lit) = (track.height() / 2.0, response.hovered() || response.has_focus());
        let (fill, x) = match *value {
            true => (theme::ACCENT_FILL, track.right() - radius),
            false => (theme::HOVERED, track.left() + radius),
        };
        ui.painter().rect_filled(track, radius, fill);
        let knob = if *value || is_lit { theme::STRONG } else { theme::WEAK };
        ui.painter().circle_filled(pos2(x, track.center().y), radius - 3.0, knob);
        response
    })
    .clicked()
}

/// A switch for a value that may be absent, and that starts as `usual`. It gives the value while it is on.
pub fn optional<'a, T>(
    ui: &mut Ui,
    label: &str,
    help: &str,
    value: &'a mut Option<T>,
    usual: impl FnOnce() -> T,
) -> Option<&'a mut T> {
    let mut is_on = value.is_some();
    switch(ui, label, help, &mut is_on);
    *value = is_on.then(|| value.take().unwrap_or_else(usual));
    value.as_mut()
}

/// One of any number of values, each with its label, from a drop-down list.
pub fn pick<T: PartialEq>(
    ui: &mut Ui,
    label: &str,
    help: &str,
    options: impl IntoIterator<Item = (T, impl ToString)>,
    value: &mut T,
) {
    let options: Vec<(T, String)> =
        options.into_iter().map(|(option, text)| (option, text.to_string())).collect();
    let current = options.iter().find(|(option, _)| option == value).map_or("", |(_, text)| text);
    let (labels, mut chosen): (Vec<(&str, &str)>, _) =
        (options.iter().map(|(_, text)| (&**text, "")).collect(), None);
    field(ui, label, help, |ui| {
        let (response, place) = choose_among(ui, label, ui.available_width(), current, &labels);
        chosen = place;
        response
    });
    if let Some((option, _)) = chosen.and_then(|place| options.into_iter().nth(place)) {
        *value = option;
    }
}

/// Some names out of many: a row for each that is chosen, and a list that adds another.
pub fn several<'a>(
    ui: &mut Ui,
    [label, adding, help]: [&str; 3],
    names: impl Iterator<Item = &'a str>,
    chosen: &mut Vec<String>,
) {
    let (names, filter) =
        (Vec::from_iter(names), Filter::over(ui, &format!("{}s", label.to_lowercase()), chosen.len()));
    let (mut removed, height) = (None, MOST_ROWS * (theme::ROW + ui.spacing().item_spacing.y));
    let listed: Vec<&String> = chosen.iter().filter(|name| filter.admits(&[name])).collect();
    let list = ScrollArea::vertical().id_salt(label).min_scrolled_height(height).max_height(height);
    if !listed.is_empty() {
        list.show_rows(ui, theme::ROW, listed.len(), |ui, in_view| {
            for &name in listed.get(in_view).unwrap_or_default() {
                let text =
                    if names.contains(&name.as_str()) { name.clone() } else { format!("{name} (missing)") };
                field(ui, label, help, |ui| {
                    from_right(ui, |ui| {
                        if row_button(
                            ui,
                            true,
                            icons::CLOSE,
                            &format!("Remove {name}"),
                            "Takes it off this list.",
                        ) {
                            removed = Some(name.clone());
                        }
                        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                            ui.add(Label::new(text).truncate())
                        })
                        .inner
                    })
                });
            }
        });
    }
    chosen.retain(|name| Some(name) != removed.as_ref());
    let (taken, mut added) = (BTreeSet::from_iter(chosen.iter().map(String::as_str)), None);
    let others = names.into_iter().filter(|name| !taken.contains(name)).map(|name| (Some(name), name));
    pick(ui, adding, help, [(None, "choose…")].into_iter().chain(others), &mut added);
    chosen.extend(added.map(str::to_owned));
}

/// A name. It changes when the user leaves the field, unless they emptied it or pressed Escape.
pub fn text(ui: &mut Ui, label: &str, help: &str, value: &mut String) {
    typed(ui, label, help, value, |draft| TextEdit::singleline(draft));
}

/// As [`text`], but it wraps.
pub fn sentence(ui: &mut Ui, label: &str, help: &str, value: &mut String) {
    typed(ui, label, help, value, |draft| TextEdit::multiline(draft).desired_rows(1).return_key(None));
}

fn typed(ui: &mut Ui, label: &str, help: &str, value: &mut String, edit: fn(&mut String) -> TextEdit) {
    let id = ui.make_persistent_id(("text", label));
    let mut draft = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| value.clone());
    let response = field(ui, label, help, |ui| ui.add(edit(&mut draft).id(id).desired_width(f32::INFINITY)));
    if response.has_focus() && ui.input(|it| it.key_pressed(Key::Enter)) {
        response.surrender_focus();
    }
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft));
    } else if response.lost_focus() && !draft.trim().is_empty() && !ui.input(|it| it.key_pressed(Key::Escape))
    {
        draft.trim().clone_into(value);
    }
}
