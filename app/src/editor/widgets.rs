//! The controls that panels are made of. None of them knows the project.

pub mod dialog;
mod filter;
pub mod form;
pub mod icons;
mod list_row;
mod name_field;
pub mod named_list;
pub mod plot;
pub mod pointer;
mod value_bar;

pub use dialog::Report;
pub use filter::{Filter, choose_among};
pub use form::Scale;
pub use icons::{Icon, Part};
pub use list_row::ListRow;
pub use name_field::name_field;
pub use named_list::{Asked, NamedList};
pub use pointer::Pointer;
pub use value_bar::{ValueBar, quantity};

use super::theme;
use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{
    Align, Button, Color32, ComboBox, FontId, Frame, Label, Layout, Rect, Response, RichText, Role,
    ScrollArea, Sense, Ui, UiBuilder, Vec2, WidgetInfo, vec2,
};
use eframe::egui::{Context, StrokeKind};
use tonus_core::authoring::Channel;

/// Points. The labels of a form share one column.
pub const LABEL_WIDTH: f32 = 88.0;

/// A square button that shows only an icon; `label` is what a screen reader calls it.
pub fn icon_button(ui: &mut Ui, icon: Icon, label: &str, selected: bool, side: f32) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), selected, label));
    let (fill, color) = match (selected, response.hovered() || response.has_focus()) {
        (true, _) => (theme::ACCENT_FILL, theme::STRONG),
        (false, true) => (theme::HOVERED, theme::STRONG),
        (false, false) => (Color32::TRANSPARENT, theme::WEAK),
    };
    ui.painter().rect_filled(rect, theme::RADIUS, fill);
    icons::paint(ui.painter(), icon, rect.center(), color);
    response
}

/// A button with a tooltip. It says whether it was clicked.
pub fn button(ui: &mut Ui, is_enabled: bool, label: &str, help: &str) -> bool {
    ui.add_enabled(is_enabled, Button::new(label)).on_hover_text(help).clicked()
}

/// An icon button as tall as a row, with a tooltip. It says whether it was clicked.
pub fn row_button(ui: &mut Ui, is_enabled: bool, icon: Icon, label: &str, help: &str) -> bool {
    let button = |ui: &mut Ui| icon_button(ui, icon, label, false, theme::ROW);
    ui.add_enabled(is_enabled, button).on_hover_text(help).clicked()
}

/// The button that a dialog expects.
pub fn primary_button(text: &str) -> Button<'static> {
    Button::new(RichText::new(text).color(theme::STRONG)).fill(theme::ACCENT_FILL)
}

/// A row that is laid out from its right end.
pub fn from_right<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), contents).inner).inner
}

/// A section's title, with `buttons` laid out from its right end.
pub fn heading(ui: &mut Ui, title: &str, buttons: impl FnOnce(&mut Ui)) {
    from_right(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        buttons(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(RichText::new(title).font(theme::bold()).color(theme::STRONG)).truncate());
        });
    });
}

/// The title of one of several things, with a button that removes it. It says whether the thing stays.
pub fn removable_heading(ui: &mut Ui, title: &str) -> bool {
    let mut is_kept = true;
    heading(ui, title, |ui| {
        is_kept = !row_button(ui, true, icons::CLOSE, &format!("Remove {title}"), "Removes it.")
    });
    is_kept
}

/// A section that a click on its title folds and unfolds.
pub fn section(ui: &mut Ui, title: &str, starts_open: bool, contents: impl FnOnce(&mut Ui)) {
    named_section(ui, title, title, starts_open, contents);
}

/// The same with a title that may change, while its `name` keeps it open or shut.
pub fn named_section(
    ui: &mut Ui,
    name: &str,
    title: &str,
    starts_open: bool,
    contents: impl FnOnce(&mut Ui),
) {
    let id = ui.make_persistent_id(("section", name));
    let open = ui.data(|data| data.get_temp(id)).unwrap_or(starts_open);
    ui.separator();
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW - 2.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, open, title));
    let color = if open || response.hovered() { theme::STRONG } else { theme::TEXT };
    let icon = if open { icons::UNFOLDED } else { icons::FOLDED };
    icons::paint(ui.painter(), icon, rect.left_center() + vec2(5.0, 0.0), theme::WEAK);
    paint_cut_text(ui, rect.with_min_x(rect.left() + 16.0), title, theme::bold(), color);
    if response.clicked() {
        ui.data_mut(|data| data.insert_temp(id, !open));
    }
    if open {
        contents(ui);
    }
}

/// A row of a form: a label with a tooltip, and a control that fills the rest.
pub fn field(ui: &mut Ui, label: &str, help: &str, control: impl FnOnce(&mut Ui) -> Response) -> Response {
    let row = ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(LABEL_WIDTH, theme::ROW), Sense::hover());
        let mut column = ui.new_child(UiBuilder::new().max_rect(rect));
        let label = column.add(Label::new(label).truncate()).on_hover_text(help);
        control(ui).labelled_by(label.id).on_hover_text(help)
    });
    row.inner
}

/// Joined buttons that share `width`, each a value, its label and its tooltip. It gives the one that was clicked.
pub fn segmented<T: Copy + PartialEq>(
    ui: &mut Ui,
    width: f32,
    current: Option<T>,
    options: &[(T, &str, &str)],
) -> (Response, Option<T>) {
    let (whole, response) = ui.allocate_exact_size(vec2(width, theme::ROW), Sense::hover());
    ui.painter().rect_filled(whole, theme::RADIUS, theme::RAISED);
    let text = |label: &str| ui.painter().layout_no_wrap(label.into(), theme::body(), Color32::PLACEHOLDER);
    let galleys: Vec<_> = options.iter().map(|option| text(option.1)).collect();
    let padding = (width - galleys.iter().map(|galley| galley.size().x).sum::<f32>()) / options.len() as f32;
    let (mut left, mut clicked) = (whole.left(), None);
    for (&(value, label, help), galley) in options.iter().zip(galleys) {
        let rect = Rect::from_x_y_ranges(left..=left + galley.size().x + padding, whole.y_range());
        left = rect.right();
        let (segment, selected) =
            (ui.interact(rect, response.id.with(label), Sense::click()), current == Some(value));
        segment.widget_info(|| WidgetInfo::selected(Role::RadioButton, ui.is_enabled(), selected, label));
        if selected || segment.hovered() || segment.has_focus() {
            let fill = if selected { theme::ACCENT_FILL } else { theme::HOVERED };
            ui.painter().rect_filled(rect, theme::RADIUS, fill);
        }
        let color = if selected { theme::STRONG } else { theme::TEXT };
        ui.painter().galley(rect.center() - galley.size() / 2.0, galley, color);
        if segment.on_hover_text(help).clicked() && !selected {
            clicked = Some(value);
        }
    }
    (response, clicked)
}

pub fn combo_box<'a>(name: &str, width: f32, current: &'a str) -> ComboBox<'a> {
    let list = ComboBox::from_id_salt(name).width(width).truncate().selected_text(current);
    list.icon(|ui, rect, visuals, _| {
        icons::paint(ui.painter(), icons::UNFOLDED, rect.center(), visuals.text_color())
    })
}

/// A drop-down list `width` points wide; `name` is what a screen reader calls it.
pub fn drop_down(
    ui: &mut Ui,
    name: &str,
    width: f32,
    current: &str,
    options: impl FnOnce(&mut Ui),
) -> Response {
    let list = combo_box(name, width, current);
    let response = ui.allocate_ui(vec2(width, theme::ROW), |ui| list.show_ui(ui, options).response).inner;
    self::name(&response, name);
    response
}

/// Draws a ring round the control that the keyboard has reached.
pub fn ring_focus(context: &Context) {
    // Reading a response during a click would take the keyboard from a field that the click has just opened.
    if context.input(|input| input.pointer.any_pressed() || input.pointer.any_released()) {
        return;
    }
    let Some(control) = context.memory(|memory| memory.focused()).and_then(|id| context.read_response(id))
    else {
        return;
    };
    let painter = context.layer_painter(control.layer_id).with_clip_rect(control.interact_rect.expand(2.0));
    painter.rect_stroke(control.rect, theme::RADIUS, (1.5, theme::ACCENT), StrokeKind::Middle);
    if control.gained_focus() {
        control.scroll_to_me(None);
    }
}

/// Gives a control with no visible label the name that a screen reader calls it by.
pub fn name(control: &Response, name: &str) {
    control.ctx.accesskit_node_builder(control.id, |node| node.set_label(name));
}

/// A row of a form that only tells.
pub fn fact(ui: &mut Ui, label: &str, help: &str, text: &str) {
    field(ui, label, help, |ui| ui.add(Label::new(RichText::new(text).color(theme::WEAK)).truncate()));
}

/// A list's scroll area, with one row brought to its middle.
pub fn revealing(list: ScrollArea, ui: &Ui, row: Option<usize>) -> ScrollArea {
    let list = list.auto_shrink(false).min_scrolled_height(0.0);
    let Some(row) = row else { return list };
    let rows_above = (ui.available_height() / ListRow::HEIGHT / 2.0) as usize;
    list.vertical_scroll_offset(row.saturating_sub(rows_above) as f32 * ListRow::HEIGHT)
}

/// The control for a channel whose least and greatest values these are: a bar, or a list if it is a choice.
/// It gives the value that the user set on this frame.
pub fn channel_value(
    ui: &mut Ui,
    channel: Channel,
    values: [f32; 2],
    is_own: bool,
    width: f32,
) -> (Response, Option<f32>) {
    let spec = channel.spec();
    if spec.choices.is_empty() {
        let fill = if is_own { theme::ACCENT_FILL } else { theme::HOVERED };
        return ValueBar {
            values,
            allowed: spec.min..=spec.max,
            full: spec.slider_max,
            unit: spec.unit,
            fill,
        }
        .show(ui, width);
    }
    let current = spec.choices.get(values[0] as usize).filter(|_| values[0] == values[1]);
    let mut chosen = None;
    let response = drop_down(ui, spec.label, width, current.unwrap_or(&"Mixed"), |ui| {
        for (index, choice) in spec.choices.iter().enumerate() {
            if ui.selectable_label(Some(choice) == current, *choice).clicked() {
                chosen = Some(index as f32);
            }
        }
    });
    (response, chosen)
}

/// A sunken box that fills what is left of `ui`, for a list.
pub fn well(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    Frame::new().fill(theme::WELL).corner_radius(theme::RADIUS).inner_margin(2).show(ui, |ui| {
        ui.set_min_size(ui.available_size());
        ui.spacing_mut().item_spacing.y = 0.0;
        contents(ui);
    });
}

/// The same, with room for this many rows.
pub fn short_well(ui: &mut Ui, rows: f32, contents: impl FnOnce(&mut Ui)) {
    ui.allocate_ui(vec2(ui.available_width(), rows * ListRow::HEIGHT + 4.0), |ui| well(ui, contents));
}

/// A remark in small, quiet type.
pub fn note(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).small().color(theme::WEAK))
}

/// The same, in the colour of a warning.
pub fn caution(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).small().color(theme::WARNING));
}

/// Paints one line from the left of `rect`. A long one loses its middle, because the names of clips and bones
/// tend to differ at the end. It says whether it was cut.
pub fn paint_cut_text(ui: &Ui, rect: Rect, text: &str, font: FontId, color: Color32) -> bool {
    /// Letters kept from the end.
    const ENDING: usize = 7;
    let lay_out = |text: &str, width: f32| {
        let mut job = LayoutJob::simple_singleline(text.into(), font.clone(), color);
        job.wrap = TextWrapping::truncate_at_width(width.max(0.0));
        ui.painter().layout_job(job)
    };
    let whole = lay_out(text, rect.width());
    let (is_cut, mut corner) = (whole.elided, rect.left_center() - vec2(0.0, whole.size().y / 2.0));
    match text.char_indices().nth_back(ENDING - 1).filter(|_| is_cut) {
        Some((split, _)) => {
            let ending = lay_out(&text[split..], rect.width() / 2.0);
            for part in [lay_out(&text[..split], rect.width() - ending.size().x), ending] {
                let width = part.size().x;
                ui.painter().galley(corner, part, color);
                corner.x += width;
            }
        }
        None => ui.painter().galley(corner, whole, color),
    }
    is_cut
}

/// "1 bone", "2 bones".
pub fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}
