//! Colours, type and spacing. Blue means "yours": selected, set here, or being dragged. Orange is the ghost's.
//!
//! The named colours are the dark theme's. Each needs a twin in [`light`].

mod light;
mod scroll_bars;
#[cfg(test)]
mod tests;

use eframe::egui::epaint::text::VariationCoords;
use eframe::egui::{
    self, Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, FontTweak, Margin,
    Shadow, Stroke, TextStyle, Theme, vec2,
};

/// Behind lists, fields and the timeline.
pub const WELL: Color32 = Color32::from_rgb(19, 20, 24);
pub const PANEL: Color32 = Color32::from_rgb(28, 30, 35);
/// Menus, tooltips and dialogs.
pub const POPUP: Color32 = Color32::from_rgb(34, 36, 43);
pub const RAISED: Color32 = Color32::from_rgb(41, 44, 52);
pub const HOVERED: Color32 = Color32::from_rgb(54, 58, 68);
pub const LINE: Color32 = Color32::from_rgb(47, 50, 58);
pub const STRONG: Color32 = Color32::from_rgb(242, 244, 248);
pub const TEXT: Color32 = Color32::from_rgb(205, 209, 217);
pub const WEAK: Color32 = Color32::from_rgb(141, 147, 160);
pub const FAINT: Color32 = Color32::from_rgb(98, 104, 117);
pub const ACCENT: Color32 = Color32::from_rgb(92, 164, 255);
/// The accent as a background for text.
pub const ACCENT_FILL: Color32 = Color32::from_rgb(43, 82, 138);
pub const GHOST: Color32 = {
    let [red, green, blue, _] = tonus_render::Ghost::ORANGE;
    Color32::from_rgb(red, green, blue)
};
pub const WARNING: Color32 = Color32::from_rgb(236, 196, 92);
pub const ERROR: Color32 = Color32::from_rgb(255, 122, 116);
/// Behind text that lies over the viewport.
pub const SCRIM: Color32 = Color32::from_rgba_premultiplied(14, 15, 18, 200);
/// Over the window, behind a dialog.
pub const BACKDROP: Color32 = Color32::from_black_alpha(130);

/// Points. Every row and control is this tall.
pub const ROW: f32 = 22.0;
pub const RADIUS: u8 = 4;

const BODY_SIZE: f32 = 12.5;
const BOLD: &str = "bold";

pub fn body() -> FontId {
    FontId::proportional(BODY_SIZE)
}

pub fn small() -> FontId {
    FontId::proportional(11.0)
}

pub fn bold() -> FontId {
    FontId::new(BODY_SIZE, FontFamily::Name(BOLD.into()))
}

/// The frame of a panel, with this much room inside it.
pub fn panel(horizontal: i8, vertical: i8) -> egui::Frame {
    egui::Frame::new().fill(PANEL).inner_margin(Margin::symmetric(horizontal, vertical))
}

/// Takes effect from the next frame. Scripts that Inter lacks, such as Japanese, come from the system's fonts.
pub fn install(context: &Context) {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families.get(&FontFamily::Proportional).cloned().unwrap_or_default();
    for (name, family, weight) in
        [("Inter", FontFamily::Proportional, 420.0), ("Inter Bold", FontFamily::Name(BOLD.into()), 600.0)]
    {
        let tweak = FontTweak { coords: VariationCoords::new([(b"wght", weight)]), ..FontTweak::default() };
        let data = FontData::from_static(damascene_fonts_inter::INTER_VARIABLE).tweak(tweak);
        fonts.font_data.insert(name.into(), data.into());
        fonts.families.insert(family, [vec![name.into()], fallbacks.clone()].concat());
    }
    context.set_fonts(fonts);
    context.set_theme(Theme::Dark);
    context.add_plugin(light::Lighten);
    context.add_plugin(scroll_bars::NameScrollBars);
    context.all_styles_mut(|style| {
        let heading = FontId { size: 15.0, ..bold() };
        style.text_styles.extend([
            (TextStyle::Body, body()),
            (TextStyle::Button, body()),
            (TextStyle::Small, small()),
            (TextStyle::Heading, heading),
        ]);
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(8.0, 2.0);
        style.spacing.interact_size = vec2(ROW, ROW);
        style.spacing.menu_margin = Margin::same(6);
        style.spacing.tooltip_width = 320.0;
        style.spacing.combo_height = 420.0;
        style.spacing.icon_width = 13.0;
        style.spacing.scroll.dormant_handle_opacity = 0.35;
        color(&mut style.visuals);
    });
}

/// What shows between panels where a scale leaves a hairline.
pub fn clear_color(visuals: &egui::Visuals) -> [f32; 4] {
    if visuals.dark_mode { LINE } else { light::twin(LINE) }.to_normalized_gamma_f32()
}

fn color(visuals: &mut egui::Visuals) {
    visuals.panel_fill = PANEL;
    visuals.window_fill = POPUP;
    visuals.window_stroke = Stroke::new(1.0, HOVERED);
    visuals.window_corner_radius = CornerRadius::same(2 * RADIUS);
    let shade = Color32::from_black_alpha(if visuals.dark_mode { 110 } else { 45 });
    visuals.popup_shadow = Shadow { offset: [0, 6], blur: 18, spread: 0, color: shade };
    visuals.extreme_bg_color = WELL;
    visuals.weak_text_color = Some(WEAK);
    visuals.warn_fg_color = WARNING;
    visuals.error_fg_color = ERROR;
    visuals.selection.bg_fill = ACCENT_FILL;
    visuals.selection.stroke = Stroke::new(1.0, STRONG);
    // A blinking cursor would keep an idle editor repainting.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke.color = ACCENT;
    let widgets = &mut visuals.widgets;
    for (state, fill, text) in [
        (&mut widgets.noninteractive, PANEL, TEXT),
        (&mut widgets.inactive, RAISED, TEXT),
        (&mut widgets.hovered, HOVERED, STRONG),
        (&mut widgets.active, HOVERED, STRONG),
        (&mut widgets.open, HOVERED, STRONG),
    ] {
        (state.bg_fill, state.weak_bg_fill) = (fill, fill);
        (state.bg_stroke, state.fg_stroke) = (Stroke::NONE, Stroke::new(1.3, text));
        state.corner_radius = CornerRadius::same(RADIUS);
        state.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
}
