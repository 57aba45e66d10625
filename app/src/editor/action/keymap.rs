//! Which keys and buttons do what: Tonus's own way, or as in the tool that the animator knows.

use super::Action::{self, *};
use super::{SHORTCUTS, ToolInfo};
use eframe::egui::{Context, Id, Key, KeyboardShortcut, Modifiers};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub const PLAIN: Modifiers = Modifiers::NONE;
pub const SHIFT: Modifiers = Modifiers::SHIFT;
pub const ALT: Modifiers = Modifiers::ALT;
pub const COMMAND: Modifiers = Modifiers::COMMAND;
pub const COMMAND_SHIFT: Modifiers = COMMAND.plus(SHIFT);

/// It hides the program, and never reaches the window.
const TAKEN_ON_MAC: KeyboardShortcut = KeyboardShortcut::new(COMMAND, Key::H);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Keymap {
    #[default]
    Tonus,
    Blender,
    Maya,
}

type Table = &'static [(Action, Modifiers, Key)];

const BLENDER: Table = &[
    (Palette, PLAIN, Key::F3),
    (SelectAll, PLAIN, Key::A),
    (SelectNone, ALT, Key::A),
    (SelectChain, PLAIN, Key::L),
    (MoveMode, PLAIN, Key::G),
    (TurnMode, PLAIN, Key::R),
    (SizeMode, PLAIN, Key::S),
    (ShowGhost, ALT, Key::G),
    (SetKey, PLAIN, Key::I),
    (RemoveKey, ALT, Key::I),
    (Frame, PLAIN, Key::Period),
    (Frame, PLAIN, Key::Home),
    (ToStart, SHIFT, Key::ArrowLeft),
    (ToEnd, SHIFT, Key::ArrowRight),
    (RecordGif, COMMAND, Key::F12),
];

const MAYA: Table = &[
    (Palette, COMMAND, Key::F),
    (Undo, PLAIN, Key::Z),
    (Redo, SHIFT, Key::Z),
    (SelectAll, COMMAND_SHIFT, Key::A),
    (SelectNone, ALT, Key::D),
    (SetKey, PLAIN, Key::S),
    (Frame, PLAIN, Key::F),
    (Frame, PLAIN, Key::A),
    (ShowMaterials, PLAIN, Key::Num6),
    (Play, ALT, Key::V),
    (StepBack, ALT, Key::Comma),
    (StepForward, ALT, Key::Period),
    (ToStart, ALT.plus(SHIFT), Key::V),
];

impl Keymap {
    /// Each with the action that chooses it, and its name.
    pub const ALL: [(Self, Action, &str); 3] = [
        (Self::Tonus, TonusKeys, "Tonus"),
        (Self::Blender, BlenderKeys, "Blender"),
        (Self::Maya, MayaKeys, "Maya"),
    ];

    /// This keymap's own shortcuts, then those of Tonus's keymap that it has not put to another use.
    pub fn bindings(self, tools: &[&'static ToolInfo]) -> Vec<(Action, KeyboardShortcut)> {
        let table = match self {
            Self::Tonus => SHORTCUTS,
            Self::Blender => BLENDER,
            Self::Maya => MAYA,
        };
        let bind = |(action, modifiers, key)| (action, KeyboardShortcut::new(modifiers, key));
        let mut bindings: Vec<_> = table.iter().copied().map(bind).collect();
        for &tool in tools {
            let keys = tool.keys.iter().filter(|(keymap, ..)| *keymap == self);
            bindings.extend(keys.map(|&(_, modifiers, key)| bind((Tool(tool), modifiers, key))));
        }
        if self != Self::Tonus {
            let mut usual = Self::Tonus.bindings(tools);
            usual.retain(|(_, shortcut)| bindings.iter().all(|(_, taken)| taken != shortcut));
            bindings.append(&mut usual);
        }
        bindings
    }

    /// The bindings are kept in the context, so that any tooltip can name a shortcut.
    pub fn put_in_force(self, context: &Context, tools: &[&'static ToolInfo]) {
        let (mut bindings, is_mac) = (self.bindings(tools), context.os().is_mac());
        bindings.retain(|(_, shortcut)| !is_mac || *shortcut != TAKEN_ON_MAC);
        context.data_mut(|data| data.insert_temp(Id::NULL, Arc::new(bindings)));
    }
}

/// The bindings that are in force.
pub(super) fn in_force(context: &Context) -> Arc<Vec<(Action, KeyboardShortcut)>> {
    context.data(|data| data.get_temp(Id::NULL)).unwrap_or_default()
}
