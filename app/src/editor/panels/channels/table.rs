//! Every body by every channel, in a window of its own.

use super::source::Source;
use crate::editor::widgets::{self, ListRow, icons};
use crate::editor::{Shared, theme};
use eframe::egui::{Context, Id, Label, RichText, ScrollArea, Sense, Ui, Window, pos2, vec2};
use tonus_core::authoring::Channel;

/// Points.
const NAME_WIDTH: f32 = 128.0;
const VALUE_WIDTH: f32 = 62.0;
const RESET_WIDTH: f32 = 18.0;
/// Channels side by side, so that the window fits a small screen.
const COLUMNS: usize = 6;

pub fn show(context: &Context, shared: &mut Shared, page: &mut usize) {
    let mut is_open = shared.display.table;
    let window =
        Window::new(RichText::new(format!("Values in “{}”", shared.chosen.profile)).font(theme::bold()))
            .id(Id::unique("channel table"))
            .open(&mut is_open)
            .collapsible(false)
            .resizable([false, true])
            .default_pos(pos2(275.0, 72.0))
            .default_size(vec2(NAME_WIDTH + COLUMNS as f32 * (VALUE_WIDTH + RESET_WIDTH + 4.0), 400.0));
    window.show(context, |ui| contents(ui, shared, page));
    shared.display.table &= is_open;
}

fn contents(ui: &mut Ui, shared: &mut Shared, page: &mut usize) {
    ui.horizontal(|ui| {
        let pages = [
            (0, "Main", "The first six channels."),
            (1, "Advanced", "The next six."),
            (2, "More", "The rest."),
        ];
        *page = widgets::segmented(ui, 200.0, Some(*page), &pages).1.unwrap_or(*page);
        widgets::note(ui, "Blue values are set for that body in this profile. The arrow resets one.");
    });
    let channels = Channel::ALL.chunks(COLUMNS).nth(*page).unwrap_or_default();
    let mut bodies = Vec::from_iter(0..shared.project.binding().bodies.len());
    let filter = widgets::Filter::over(ui, "the table", bodies.len());
    bodies.retain(|&body| filter.admits(&[shared.project.bone_of(body)]));
    ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
    ui.horizontal(|ui| {
        // Each title is centred over its value, and not over that and the arrow.
        ui.allocate_exact_size(vec2(NAME_WIDTH - RESET_WIDTH / 2.0 - 1.0, theme::ROW), Sense::hover());
        for spec in channels.iter().map(|channel| channel.spec()) {
            let title = Label::new(RichText::new(spec.label).small()).truncate();
            ui.add_sized([VALUE_WIDTH + RESET_WIDTH + 2.0, theme::ROW], title).on_hover_text(spec.help);
        }
    });
    ScrollArea::vertical().auto_shrink([false, true]).show_rows(
        ui,
        theme::ROW,
        bodies.len(),
        |ui, in_view| {
            for &body in bodies.get(in_view).unwrap_or_default() {
                let bone = shared.project.bone_of(body).to_owned();
                ui.push_id(body, |ui| {
                    ui.horizontal(|ui| {
                        let name = ListRow::new(icons::BODY, &bone, "", shared.selection.contains(&bone));
                        if ui.allocate_ui(vec2(NAME_WIDTH, theme::ROW), |ui| name.show(ui)).inner.clicked() {
                            shared.selection.click(
                                &bone,
                                ui.input(|input| input.modifiers.command || input.modifiers.shift),
                            );
                        }
                        channels.iter().for_each(|&channel| cell(ui, shared, body, &bone, channel));
                    })
                });
            }
        },
    );
}

fn cell(ui: &mut Ui, shared: &mut Shared, body: usize, bone: &str, channel: Channel) {
    let source = Source::of(shared, body, channel);
    let (is_own, name) = (source == Source::Body, channel.spec().label.to_lowercase());
    let width = if channel.spec().choices.is_empty() { VALUE_WIDTH } else { 2.0 * VALUE_WIDTH };
    let (control, value) =
        widgets::channel_value(ui, channel, [shared.value(body, channel); 2], is_own, width);
    widgets::name(&control, &format!("{bone} {name}"));
    control.on_hover_text(source.explanation(&shared.chosen.profile));
    if let Some(value) = value {
        shared.edit_profile(&format!("Set {name}"), |values| values.set(bone, channel, value));
    }
    if !is_own {
        ui.allocate_exact_size(vec2(RESET_WIDTH, RESET_WIDTH), Sense::hover());
    } else if widgets::icon_button(ui, icons::RESET, &format!("Reset {bone} {name}"), false, RESET_WIDTH)
        .clicked()
    {
        shared.edit_profile(&format!("Reset {name}"), |values| values.unset(bone, channel));
    }
}
