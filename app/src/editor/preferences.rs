//! `preferences.json`. Nothing in it can stop the editor: what cannot be read takes its default.

mod home;

pub use home::Home;

use super::action::Action::{self, *};
use super::action::Keymap;
use eframe::egui::{Context, Vec2, vec2};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use tonus_render::Shadows;

const MOST_RECENT: usize = 10;
/// Points. No screen is larger, and a window that is cannot be drawn.
const LARGEST_SIDE: f32 = 8192.0;

/// Points. The panels need this much, so the interface is scaled up no further than leaves it.
pub const SMALLEST_WINDOW: Vec2 = vec2(1120.0, 600.0);
const APPEARANCES: [(Action, Appearance); 3] =
    [(DarkTheme, Appearance::Dark), (LightTheme, Appearance::Light), (SystemTheme, Appearance::System)];
const SHADOWS: [(Action, Shadows); 3] =
    [(FineShadows, Shadows::High), (FastShadows, Shadows::Low), (NoShadows, Shadows::Off)];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Appearance {
    Dark,
    Light,
    System,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub keymap: Keymap,
    pub trackpad: bool,
    pub theme: Appearance,
    pub scale: f32,
    pub shadows: Shadows,
    pub start_screen: bool,
    /// Projects and rigs, newest first.
    pub recent: Vec<PathBuf>,
    /// Width and height in points, when it is not maximized.
    pub window: [f32; 2],
    pub maximized: bool,
    /// Each panel's width and height in points.
    pub panels: BTreeMap<String, [f32; 2]>,
    /// The view's switches, by their actions' names.
    pub view: BTreeMap<String, bool>,
    /// By project: the file that its edits are exported to.
    pub exports_on_change: BTreeMap<String, String>,
    /// By recent file.
    pub bookmarks: BTreeMap<String, Bookmark>,
}

/// Where the user was in a project.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    pub scenario: String,
    pub clip: Option<String>,
    pub profile: String,
    pub tab: String,
    /// Its target, from the character if it follows that; then its yaw, its pitch and its distance.
    pub camera: [f32; 6],
    pub is_flat: bool,
    #[serde(default)]
    pub selected: Vec<String>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            keymap: Keymap::default(),
            trackpad: false,
            theme: Appearance::Dark,
            scale: 1.0,
            shadows: Shadows::default(),
            start_screen: true,
            recent: Vec::new(),
            window: [1500.0, 900.0],
            maximized: false,
            panels: BTreeMap::new(),
            view: BTreeMap::new(),
            exports_on_change: BTreeMap::new(),
            bookmarks: BTreeMap::new(),
        }
    }
}

impl Preferences {
    pub fn read(file: &Path) -> Self {
        Self::of_entries(entries_in(file))
    }

    /// A bad entry costs only itself.
    fn of_entries(mut entries: Map<String, Value>) -> Self {
        let parse =
            |entries| serde_json::from_value::<Self>(Value::Object(entries)).ok().filter(Self::is_sane);
        entries.retain(|name, value| parse(Map::from_iter([(name.clone(), value.clone())])).is_some());
        parse(entries).unwrap_or_default()
    }

    fn is_sane(&self) -> bool {
        let mut sides = self.panels.values().chain([&self.window]).flatten().chain([&self.scale]);
        sides.all(|side| (0.0..=LARGEST_SIDE).contains(side))
    }

    /// Sets the keymap, the theme or the shadows that an action names.
    pub fn choose(&mut self, action: Action) {
        let keymaps = Keymap::ALL.map(|(keymap, action, _)| (action, keymap));
        self.keymap = named(action, keymaps).unwrap_or(self.keymap);
        self.theme = named(action, APPEARANCES).unwrap_or(self.theme);
        self.shadows = named(action, SHADOWS).unwrap_or(self.shadows);
    }

    pub fn has_chosen(&self, action: Action) -> bool {
        Keymap::ALL.iter().any(|&(keymap, own, _)| (own, keymap) == (action, self.keymap))
            || APPEARANCES.contains(&(action, self.theme))
            || SHADOWS.contains(&(action, self.shadows))
    }

    pub fn add_recent(&mut self, file: &Path) {
        // JSON has no way to write any other.
        if file.to_str().is_some() {
            self.recent.retain(|other| other != file);
            self.recent.insert(0, file.to_owned());
            self.recent.truncate(MOST_RECENT);
            self.bookmarks.retain(|file, _| self.recent.contains(&file.into()));
        }
    }

    /// Writes only what has changed since `earlier`, so that another editor's choices and unknown entries stay.
    pub fn write_changes(&self, earlier: &Self, file: &Path) -> Result<(), tonus_lab::Error> {
        let mut entries = entries_in(file);
        let mut merged = self.clone();
        let Self { recent: theirs, mut bookmarks, .. } = Self::of_entries(entries.clone());
        bookmarks.extend(
            self.bookmarks.clone().into_iter().filter(|(file, own)| earlier.bookmarks.get(file) != Some(own)),
        );
        let is_their_news = |file: &PathBuf| !self.recent.contains(file) && !earlier.recent.contains(file);
        let place = merged.recent.len().min(1);
        merged.recent.splice(place..place, theirs.into_iter().filter(is_their_news));
        merged.recent.truncate(MOST_RECENT);
        merged.bookmarks =
            bookmarks.into_iter().filter(|(file, _)| merged.recent.contains(&file.into())).collect();
        let unchanged = earlier.entries();
        entries
            .extend(merged.entries().into_iter().filter(|(name, value)| unchanged.get(name) != Some(value)));
        tonus_lab::deliver::save::write_bytes(file, format!("{:#}\n", Value::Object(entries)).as_bytes())
    }

    fn entries(&self) -> Map<String, Value> {
        serde_json::to_value(self).and_then(serde_json::from_value).unwrap_or_default()
    }
}

fn named<T>(action: Action, choices: [(Action, T); 3]) -> Option<T> {
    choices.into_iter().find(|choice| choice.0 == action).map(|choice| choice.1)
}

/// The window's size at a scale of 1.
pub fn window_size(context: &Context) -> Vec2 {
    (context.content_rect().size() * context.zoom_factor()).round()
}

fn entries_in(file: &Path) -> Map<String, Value> {
    let bytes = tonus_formats::read_file(file).ok();
    bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}
