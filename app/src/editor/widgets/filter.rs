//! Filtering a long list by a few letters.

use super::{combo_box, icon_button, icons, name};
use crate::editor::theme;
use eframe::egui::{
    Id, Key, Popup, PopupCloseBehavior, Rect, Response, ScrollArea, TextEdit, Ui, UiBuilder, vec2,
};

/// A list of more rows than this gets a field.
const LONG: usize = 12;
/// Points. A longer drop-down list scrolls.
const LIST_HEIGHT: f32 = 340.0;

/// The words that were typed, in lower case.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Filter(Vec<String>);

impl Filter {
    /// A field over a list of `rows` things, if that is long. `things` is what they are called.
    pub fn over(ui: &mut Ui, things: &str, rows: usize) -> Self {
        if rows > LONG {
            Self::field(ui, ui.make_persistent_id(("filter", things)), things).0
        } else {
            Self::default()
        }
    }

    /// The same for any list. Those with one `id` share what is typed.
    pub fn field(ui: &mut Ui, id: Id, things: &str) -> (Self, Response) {
        let mut text: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let field = TextEdit::singleline(&mut text).id(id).hint_text("Search").desired_width(f32::INFINITY);
        let response = ui.add(field.margin(vec2(8.0, 3.0)));
        name(&response, &format!("Search {things}"));
        if !text.is_empty() {
            let corner = Rect::from_min_max(
                response.rect.right_top() - vec2(response.rect.height(), 0.0),
                response.rect.max,
            );
            let label = format!("Clear the search of {things}");
            let mut corner = ui.new_child(UiBuilder::new().max_rect(corner));
            corner.spacing_mut().interact_size.y = 0.0;
            if icon_button(&mut corner, icons::CLOSE, &label, false, response.rect.height()).clicked() {
                text.clear();
            }
        }
        let words = text.split_whitespace().map(str::to_lowercase).collect();
        ui.data_mut(|data| data.insert_temp(id, text));
        (Self(words), response)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether each word is somewhere in these texts.
    pub fn admits(&self, texts: &[&str]) -> bool {
        self.0.iter().all(|word| texts.iter().any(|text| text.to_lowercase().contains(word)))
    }
}

/// A drop-down list of `options`, each a label and a tooltip. A long one has a field that filters it, in which Enter
/// takes the shortest match. It gives the place of the one that was chosen.
pub fn choose_among(
    ui: &mut Ui,
    label: &str,
    width: f32,
    current: &str,
    options: &[(&str, &str)],
) -> (Response, Option<usize>) {
    let (id, mut chosen) = (ui.make_persistent_id(("options", label)), None);
    let contents = |ui: &mut Ui| {
        let (mut filter, mut is_entered) = (Filter::default(), false);
        if options.len() > LONG {
            let is_new = ui.data(|data| data.get_temp::<String>(id)).is_none();
            let (typed, field) = Filter::field(ui, id, "the list");
            if is_new
                || ui.is_sizing_pass()
                || ui.memory(|memory| memory.focused().is_none()) && !field.lost_focus()
            {
                field.request_focus();
            }
            (filter, is_entered) =
                (typed, field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)));
        }
        let listed = options.iter().enumerate().filter(|(_, (text, _))| filter.admits(&[text]));
        chosen = listed
            .clone()
            .min_by_key(|(_, (text, _))| text.len())
            .map(|it| it.0)
            .filter(|_| is_entered && !filter.is_empty());
        ScrollArea::vertical().max_height(LIST_HEIGHT).show(ui, |ui| {
            for (index, (text, help)) in listed {
                let option = ui.selectable_label(*text == current, *text);
                if (if help.is_empty() { option } else { option.on_hover_text(*help) }).clicked() {
                    chosen = Some(index);
                }
            }
        });
    };
    let list = combo_box(label, width, current).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let shown = ui.allocate_ui(vec2(width, theme::ROW), |ui| list.show_ui(ui, contents)).inner;
    if chosen.is_some() {
        Popup::close_all(ui.ctx());
    }
    if shown.inner.is_none() {
        ui.data_mut(|data| data.remove::<String>(id));
    }
    name(&shown.response, label);
    (shown.response, chosen)
}
