//! The frame of every dialog, and the one that only tells.

use super::icons;
use crate::editor::{theme, widgets};
use eframe::egui::{Context, Event, Frame, Id, Key, Modal, RichText, ScrollArea, Sense, Ui, Vec2, vec2};

const WIDTH: f32 = 480.0;

/// Shows a dialog over a dimmed window. It gives what `contents` gives, or `escaped` on Escape.
pub fn show<T>(
    context: &Context,
    title: &str,
    escaped: T,
    contents: impl FnOnce(&mut Ui) -> Option<T>,
) -> Option<T> {
    let frame = Frame::popup(&context.global_style()).inner_margin(18).corner_radius(2 * theme::RADIUS);
    let modal = Modal::new(Id::unique("dialog").with(title)).frame(frame).backdrop_color(theme::BACKDROP);
    let answer = modal.show(context, |ui| {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.heading(RichText::new(title).color(theme::STRONG));
        contents(ui)
    });
    answer.inner.or(context.input(|input| input.key_pressed(Key::Escape)).then_some(escaped))
}

/// Whether Enter was pressed afresh: one kept down must not run through a row of dialogs.
pub fn is_entered(ui: &Ui) -> bool {
    let is_enter =
        |event: &Event| matches!(event, Event::Key { key: Key::Enter, pressed: true, repeat: false, .. });
    ui.input(|input| input.events.iter().any(is_enter))
}

/// A dialog's buttons, from the right.
pub fn buttons<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    ui.spacing_mut().interact_size = vec2(76.0, 26.0);
    ui.spacing_mut().button_padding.x = 14.0;
    widgets::from_right(ui, contents)
}

/// The buttons of a form. It gives whether the form was accepted, by its button or by `is_entered`, or cancelled.
pub fn accept_or_cancel(ui: &mut Ui, verb: &str, can_accept: bool, is_entered: bool) -> Option<bool> {
    buttons(ui, |ui| {
        let accepts = ui.add_enabled(can_accept, widgets::primary_button(verb)).clicked() || is_entered;
        ui.button("Cancel").clicked().then_some(false).or((accepts && can_accept).then_some(true))
    })
}

/// Something that the user should read: a failure, or what an import did.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Report {
    pub title: String,
    /// A sentence each.
    pub lines: Vec<String>,
    pub warnings: Vec<String>,
}

impl Report {
    pub fn new(title: impl Into<String>, lines: Vec<String>) -> Self {
        Self { title: title.into(), lines, warnings: Vec::new() }
    }

    /// Shows the report, and says whether the user is done with it.
    pub fn show(&self, context: &Context) -> bool {
        let contents = |ui: &mut Ui| {
            ScrollArea::vertical().max_height(context.content_rect().height() / 2.0).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 6.0;
                for line in &self.lines {
                    ui.label(line);
                }
                self.warnings.iter().for_each(|text| warning(ui, text));
            });
            (buttons(ui, |ui| ui.add(widgets::primary_button("OK")).clicked()) || is_entered(ui))
                .then_some(())
        };
        show(context, &self.title, (), contents).is_some()
    }
}

/// A sentence beside a warning sign.
pub fn warning(ui: &mut Ui, text: &str) {
    ui.horizontal_top(|ui| {
        let (rect, _) = ui.allocate_exact_size(Vec2::splat(16.0), Sense::hover());
        icons::paint(ui.painter(), icons::WARNING, rect.center(), theme::WARNING);
        ui.vertical(|ui| ui.label(text));
    });
}
