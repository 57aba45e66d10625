//! Changing the preferences, and putting them in force.

use crate::editor::action::Action::{self, *};
use crate::editor::preferences::{Appearance, Preferences, SMALLEST_WINDOW, window_size};
use crate::editor::tools;
use eframe::egui::{Context, PanelState, ThemePreference};

/// The steps of the interface's scale.
const SCALES: [f32; 9] = [0.75, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 2.5];

/// It gives what the status bar should say, if anything.
pub fn change(context: &Context, preferences: &mut Preferences, action: Action) -> String {
    match action {
        LargerInterface | SmallerInterface | UsualInterface => return rescale(context, preferences, action),
        Trackpad => preferences.trackpad ^= true,
        ResetPanels => {
            preferences.panels.clear();
            context.data_mut(|data| data.remove_by_type::<PanelState>());
        }
        _ => preferences.choose(action),
    }
    String::new()
}

fn rescale(context: &Context, preferences: &mut Preferences, action: Action) -> String {
    let present = context.zoom_factor();
    let scale = match action {
        LargerInterface => SCALES.into_iter().find(|&scale| scale > present),
        SmallerInterface => SCALES.into_iter().rfind(|&scale| scale < present),
        _ => Some(1.0),
    };
    let scale = scale.unwrap_or(present);
    if scale > largest_scale(context) {
        return "The window has no room for a larger interface".into();
    }
    preferences.scale = scale;
    format!("Interface at {:.0}%", 100.0 * scale)
}

pub fn apply(context: &Context, preferences: &Preferences) {
    preferences.keymap.put_in_force(context, &tools::list());
    let theme = match preferences.theme {
        Appearance::Dark => ThemePreference::Dark,
        Appearance::Light => ThemePreference::Light,
        Appearance::System => ThemePreference::System,
    };
    if context.options(|options| options.theme_preference) != theme {
        context.set_theme(theme);
        context.request_repaint();
    }
    context.set_zoom_factor(preferences.scale.clamp(SCALES[0], largest_scale(context)));
}

/// The largest step at which the panels fit, and never below 1.
fn largest_scale(context: &Context) -> f32 {
    let room = (window_size(context) / SMALLEST_WINDOW).min_elem();
    SCALES.into_iter().filter(|&scale| scale <= room).fold(1.0, f32::max)
}
