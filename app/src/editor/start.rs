//! The start screen. It stands in the inspector's place, so the sample plays in full view, and it makes way as
//! soon as there is something to inspect.

use super::action::{Keymap, ToolInfo};
use super::files::{Files, file_name};
use super::widgets::{self, ListRow, icons};
use super::{Action, Shared, Tab, theme};
use crate::samples::{self, Sample};
use eframe::egui::{Align, Button, Frame, Layout, Margin, RichText, ScrollArea, Ui, vec2};
use eframe::egui::{
    Align2, Color32, ColorImage, Context, Panel, Rect, Role, Sense, TextureHandle, TextureId, TextureOptions,
    Vec2, WidgetInfo,
};

/// Points, of a sample's picture; and how many lie across their sheet.
const PICTURE: Vec2 = vec2(80.0, 60.0);
const COLUMNS: usize = 6;

#[derive(Default)]
pub struct StartScreen {
    /// The project's revision, the tool, the inspector's tab and the selected bone, as they were last seen.
    seen: Option<(u64, &'static ToolInfo, Tab, Option<String>)>,
    /// The samples' pictures on one sheet, row by row in the order of their list.
    pictures: Option<TextureHandle>,
}

impl StartScreen {
    /// Closes it on Escape, and when the user begins to work.
    pub fn make_way(&mut self, shared: &mut Shared) {
        let selected = shared.selection.active().map(str::to_owned);
        let now = (shared.project.history().revision(), shared.tool, shared.tab, selected);
        let has_begun = self.seen.replace(now.clone()).is_some_and(|earlier| earlier != now);
        shared.display.start_screen &= !has_begun && !shared.asked.contains(&Action::SelectNone);
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared, files: &mut Files) {
        let pictures = self.pictures.get_or_insert_with(|| load_pictures(ui.ctx())).id();
        Panel::bottom("start controls").frame(theme::panel(14, 6)).show(ui, |ui| controls(ui, shared));
        Frame::new()
            .inner_margin(Margin { left: 14, right: 14, top: 10, bottom: 0 })
            .show(ui, |ui| welcome(ui, shared));
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            Frame::new().inner_margin(Margin::symmetric(14, 0)).show(ui, |ui| {
                recent(ui, shared, files);
                title(ui, "Samples");
                for (index, sample) in samples::ALL.iter().enumerate() {
                    if card(ui, sample, pictures, index, shared.project.sample_name() == Some(sample.name)) {
                        files.open_sample(ui.ctx(), *sample);
                    }
                }
            });
        });
    }
}

fn title(ui: &mut Ui, text: &str) {
    ui.add_space(10.0);
    widgets::heading(ui, text, |_| {});
}

fn list(ui: &mut Ui, rows: impl FnOnce(&mut Ui)) {
    ui.allocate_ui(vec2(ui.available_width(), ListRow::HEIGHT), |ui| widgets::well(ui, rows));
}

fn welcome(ui: &mut Ui, shared: &mut Shared) {
    ui.horizontal(|ui| {
        ui.heading(RichText::new("Welcome to Tonus").color(theme::STRONG));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let close = widgets::icon_button(ui, icons::CLOSE, "Close the start screen", false, theme::ROW);
            Action::ShowStart.ask_if_clicked(&close.on_hover_text("Close, and show the inspector."), shared);
        });
    });
    ui.weak("The ghost plays the keyframes. The solid character plays them with physics.");
    ui.add_space(6.0);
    let size = [ui.available_width(), 28.0];
    let open = ui.add_sized(size, widgets::primary_button("Open a rig or a project…"));
    Action::Open.ask_if_clicked(&Action::Open.explain(open), shared);
    ui.columns_const(|[left, right]: &mut [Ui; 2]| {
        for (ui, label, action) in
            [(left, "Tune this one", Action::ShowStart), (right, "Tutorial", Action::Tutorial)]
        {
            action.ask_if_clicked(&ui.add_sized([ui.available_width(), size[1]], Button::new(label)), shared);
        }
    });
    widgets::note(ui, "Or drop a glTF, VRM, FBX or BVH file here.");
}

fn recent(ui: &mut Ui, shared: &Shared, files: &mut Files) {
    const MOST_SHOWN: usize = 4;
    let recent = &shared.preferences.recent;
    if recent.is_empty() {
        return;
    }
    title(ui, "Recent");
    list(ui, |ui| {
        for file in recent.iter().take(MOST_SHOWN) {
            let row = ListRow::new(icons::PROFILE, &file_name(file), "", false).show(ui);
            if row.on_hover_text(file.display().to_string()).clicked() {
                files.open(ui.ctx(), vec![file.clone()]);
            }
        }
    });
}

fn load_pictures(context: &Context) -> TextureHandle {
    let sheet =
        image::load_from_memory(include_bytes!("../samples/pictures.jpg")).unwrap_or_default().into_rgb8();
    let sheet = ColorImage::from_rgb([sheet.width(), sheet.height()].map(|side| side as usize), &sheet);
    context.load_texture("samples", sheet, TextureOptions::LINEAR)
}

/// It says whether it was clicked.
fn card(ui: &mut Ui, sample: &Sample, pictures: TextureId, index: usize, is_open: bool) -> bool {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), PICTURE.y + 8.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_open, sample.title));
    if ui.is_rect_visible(rect) {
        ui.painter().rect_filled(
            rect,
            theme::RADIUS,
            if is_open {
                theme::ACCENT_FILL
            } else if response.hovered() {
                theme::RAISED
            } else {
                theme::WELL
            },
        );
        let picture = Rect::from_min_size(rect.min + vec2(4.0, 4.0), PICTURE);
        let (corner, size) = (
            vec2((index % COLUMNS) as f32, (index / COLUMNS) as f32),
            vec2(COLUMNS as f32, samples::ALL.len().div_ceil(COLUMNS) as f32),
        );
        ui.painter().image(
            pictures,
            picture,
            Rect::from_min_size((corner / size).to_pos2(), Vec2::splat(1.0) / size),
            Color32::WHITE,
        );
        let left = picture.right_top() + vec2(9.0, 1.0);
        ui.painter().text(left, Align2::LEFT_TOP, sample.title, theme::bold(), theme::STRONG);
        let color = if is_open { theme::TEXT } else { theme::WEAK };
        ui.painter().galley(
            left + vec2(0.0, 18.0),
            ui.painter().layout(sample.about.into(), theme::small(), color, rect.right() - left.x - 4.0),
            color,
        );
    }
    response.on_hover_text(format!("Try this: {}", sample.to_try)).clicked()
}

fn controls(ui: &mut Ui, shared: &mut Shared) {
    widgets::note(ui, "Keys and mouse as in");
    let keymaps = Keymap::ALL.map(|(_, action, name)| (action, name, action.help()));
    let current = keymaps.iter().map(|keymap| keymap.0).find(|&action| shared.is_on(action) == Some(true));
    let (_, chosen) = widgets::segmented(ui, ui.available_width(), current, &keymaps);
    shared.asked.extend(chosen);
    let preferences = &mut shared.preferences;
    ui.horizontal(|ui| {
        ui.checkbox(&mut preferences.trackpad, "I use a trackpad").on_hover_text(Action::Trackpad.help());
        ui.checkbox(&mut preferences.start_screen, "Show this at start");
    });
    widgets::note(ui, format!("{} finds any command by name.", Action::Palette.shortcut_text(ui.ctx())));
}
