//! How the user likes to work: what is remembered between runs, and the ways in to every command.

pub mod history;
mod home;
mod memory;
pub mod palette;
mod preferences;
pub mod start;

pub use home::Home;
pub use memory::Memory;
pub use preferences::Preferences;

use super::action::Action::{self, *};
use super::keymap::Keymap;
use super::viewport::navigation;
use eframe::egui::{Context, ThemePreference, Vec2, vec2};
use preferences::Appearance;
use tonus_render::Shadows;

/// The steps of the interface's scale.
const SCALES: [f32; 9] = [0.75, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 2.5];
/// Points. The panels need this much, so the interface is scaled up no further than leaves it.
pub const SMALLEST_WINDOW: Vec2 = vec2(1120.0, 600.0);
const APPEARANCES: [(Action, Appearance); 3] =
    [(DarkTheme, Appearance::Dark), (LightTheme, Appearance::Light), (SystemTheme, Appearance::System)];
const SHADOWS: [(Action, Shadows); 3] =
    [(FineShadows, Shadows::High), (FastShadows, Shadows::Low), (NoShadows, Shadows::Off)];

#[derive(Default)]
pub struct Habits {
    pub preferences: Preferences,
    pub palette: Option<palette::Palette>,
    pub shows_history: bool,
    pub shows_start: bool,
    doing: Option<start::Doing>,
}

impl Habits {
    /// Whether an action's setting is on, if it is one of these.
    pub fn is_on(&self, action: Action) -> Option<bool> {
        let preferences = &self.preferences;
        match action {
            Trackpad => Some(preferences.trackpad),
            ShowHistory => Some(self.shows_history),
            ShowStart => Some(self.shows_start),
            FineShadows | FastShadows | NoShadows => Some(shadows_of(action) == Some(preferences.shadows)),
            _ => keymap_of(action)
                .map(|keymap| keymap == preferences.keymap)
                .or(appearance_of(action).map(|appearance| appearance == preferences.theme)),
        }
    }

    /// Performs one of the actions about habits. It gives what the status bar should say, if anything.
    pub fn perform(&mut self, context: &Context, action: Action) -> Option<String> {
        let preferences = &mut self.preferences;
        preferences.keymap = keymap_of(action).unwrap_or(preferences.keymap);
        preferences.theme = appearance_of(action).unwrap_or(preferences.theme);
        preferences.shadows = shadows_of(action).unwrap_or(preferences.shadows);
        match action {
            Palette => self.palette = Some(Default::default()),
            ShowHistory => self.shows_history ^= true,
            ShowStart => self.shows_start ^= true,
            Trackpad => preferences.trackpad ^= true,
            ResetPanels => memory::reset_panels(context, preferences),
            LargerInterface | SmallerInterface | UsualInterface => {
                return Some(self.rescale(context, action));
            }
            _ => {}
        }
        None
    }

    fn rescale(&mut self, context: &Context, action: Action) -> String {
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
        self.preferences.scale = scale;
        format!("Interface at {:.0}%", 100.0 * scale)
    }

    /// Puts the preferences in force.
    pub fn apply(&self, context: &Context) {
        let preferences = &self.preferences;
        preferences.keymap.put_in_force(context);
        navigation::declare_trackpad(context, preferences.trackpad);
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
}

fn keymap_of(action: Action) -> Option<Keymap> {
    Keymap::ALL.into_iter().find(|keymap| keymap.1 == action).map(|keymap| keymap.0)
}

fn appearance_of(action: Action) -> Option<Appearance> {
    APPEARANCES.into_iter().find(|appearance| appearance.0 == action).map(|appearance| appearance.1)
}

fn shadows_of(action: Action) -> Option<Shadows> {
    SHADOWS.into_iter().find(|shadows| shadows.0 == action).map(|shadows| shadows.1)
}

/// The window's size at a scale of 1.
fn window_size(context: &Context) -> Vec2 {
    (context.content_rect().size() * context.zoom_factor()).round()
}

/// The largest step at which the panels fit, and never below 1.
fn largest_scale(context: &Context) -> f32 {
    let room = (window_size(context) / SMALLEST_WINDOW).min_elem();
    SCALES.into_iter().filter(|&scale| scale <= room).fold(1.0, f32::max)
}
