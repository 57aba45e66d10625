//! The light theme. Panels paint in the named colours, which are the dark theme's; here each is swapped for its
//! light twin as the frame leaves for the screen. So no panel needs to know which theme is in force.

use super::*;
use eframe::egui::epaint::ClippedShape;
use eframe::egui::epaint::shape_transform::adjust_colors;
use eframe::egui::{FullOutput, Plugin, Rect, TextureId};

/// Each named colour, and what it is in the light theme.
pub(super) const TWINS: &[(Color32, Color32)] = &[
    (WELL, Color32::from_rgb(253, 253, 254)),
    (PANEL, Color32::from_rgb(238, 240, 243)),
    (POPUP, Color32::from_rgb(248, 249, 251)),
    (RAISED, Color32::from_rgb(221, 224, 230)),
    (HOVERED, Color32::from_rgb(203, 208, 217)),
    (LINE, Color32::from_rgb(210, 214, 221)),
    (STRONG, Color32::from_rgb(14, 17, 23)),
    (TEXT, Color32::from_rgb(41, 46, 56)),
    (WEAK, Color32::from_rgb(88, 95, 109)),
    (FAINT, Color32::from_rgb(135, 142, 155)),
    (ACCENT, Color32::from_rgb(17, 95, 200)),
    (ACCENT_FILL, Color32::from_rgb(168, 202, 250)),
    (GHOST, Color32::from_rgb(176, 74, 0)),
    (WARNING, Color32::from_rgb(138, 94, 0)),
    (ERROR, Color32::from_rgb(190, 36, 32)),
];

/// Points by which a clip rectangle may differ from the picture that it was made for, through rounding.
const SAME_EDGE: f32 = 1.5;

pub(super) struct Lighten;

impl Plugin for Lighten {
    fn debug_name(&self) -> &'static str {
        "light theme"
    }

    fn output_hook(&mut self, context: &Context, output: &mut FullOutput) {
        if context.theme() == Theme::Dark {
            return;
        }
        // A pane of the viewport is dark in both themes, and so is what is painted on it.
        let is_picture = |it: &&ClippedShape| matches!(it.shape.texture_id(), TextureId::User(_));
        let panes: Vec<Rect> =
            output.shapes.iter().filter(is_picture).map(|it| it.shape.visual_bounding_rect()).collect();
        for ClippedShape { clip_rect, shape, .. } in &mut output.shapes {
            let is_on = |pane: &Rect| {
                pane.min.distance(clip_rect.min).max(pane.max.distance(clip_rect.max)) < SAME_EDGE
            };
            if !panes.iter().any(is_on) {
                adjust_colors(shape, |color| *color = twin(*color));
            }
        }
    }
}

/// A named colour's twin, faded as it was. Any other colour, such as the heat map's, stays.
pub(super) fn twin(color: Color32) -> Color32 {
    let [red, green, blue, alpha] = color.to_array();
    if alpha == u8::MAX {
        return TWINS.iter().find(|(dark, _)| *dark == color).map_or(color, |(_, light)| *light);
    }
    if color == SCRIM {
        return twin(PANEL).gamma_multiply_u8(alpha);
    }
    if color == BACKDROP {
        return Color32::from_black_alpha(alpha / 2);
    }
    if red == green && green == blue {
        // A shadow stays one, and a white wash becomes one.
        return Color32::from_black_alpha(alpha);
    }
    let error = |dark: Color32| {
        let faded = dark.gamma_multiply_u8(alpha);
        [faded.r().abs_diff(red), faded.g().abs_diff(green), faded.b().abs_diff(blue)].into_iter().max()
    };
    // Each fading may round a part by one level.
    let nearest =
        TWINS.iter().min_by_key(|(dark, _)| error(*dark)).filter(|(dark, _)| error(*dark) <= Some(2));
    nearest.map_or(color, |(_, light)| light.gamma_multiply_u8(alpha))
}
