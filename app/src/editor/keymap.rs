//! Which keys and buttons do what: Tonus's own way, or as in the tool that the animator knows.

use super::action::Action::{self, *};
use eframe::egui::{Context, Id, Key, KeyboardShortcut, Modifiers};
use serde::{Deserialize, Serialize};

pub const PLAIN: Modifiers = Modifiers::NONE;
pub const SHIFT: Modifiers = Modifiers::SHIFT;
pub const ALT: Modifiers = Modifiers::ALT;
pub const COMMAND: Modifiers = Modifiers::COMMAND;
pub const COMMAND_SHIFT: Modifiers = COMMAND.plus(SHIFT);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Keymap {
    #[default]
    Tonus,
    Blender,
    Maya,
}

type Bindings = &'static [(Action, Modifiers, Key)];

const BLENDER: Bindings = &[
    (Palette, PLAIN, Key::F3),
    (SelectAll, PLAIN, Key::A),
    (SelectNone, ALT, Key::A),
    (SelectChain, PLAIN, Key::L),
    (SelectTool, PLAIN, Key::W),
    (MoveMode, PLAIN, Key::G),
    (TurnMode, PLAIN, Key::R),
    (SizeMode, PLAIN, Key::S),
    (ShapeTool, PLAIN, Key::E),
    (ShowGhost, ALT, Key::G),
    (AimTool, SHIFT, Key::I),
    (SetKey, PLAIN, Key::I),
    (RemoveKey, ALT, Key::I),
    (Frame, PLAIN, Key::Period),
    (Frame, PLAIN, Key::Home),
    (ToStart, SHIFT, Key::ArrowLeft),
    (ToEnd, SHIFT, Key::ArrowRight),
    (RecordGif, COMMAND, Key::F12),
];

const MAYA: Bindings = &[
    (Palette, COMMAND, Key::F),
    (Undo, PLAIN, Key::Z),
    (Redo, SHIFT, Key::Z),
    (SelectAll, COMMAND_SHIFT, Key::A),
    (SelectNone, ALT, Key::D),
    (SelectTool, PLAIN, Key::Q),
    (SetKey, PLAIN, Key::S),
    (ShapeTool, PLAIN, Key::F8),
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

    /// The one in force. It is kept in the context, so that any tooltip can name a shortcut.
    pub fn of(context: &Context) -> Self {
        context.data(|data| data.get_temp(Id::NULL)).unwrap_or_default()
    }

    pub fn put_in_force(self, context: &Context) {
        context.data_mut(|data| data.insert_temp(Id::NULL, self));
    }

    /// An action's shortcuts, with the one to show first: this keymap's own, then those of Tonus's keymap that
    /// it has not put to another use.
    pub fn shortcuts(self, action: Action) -> impl Iterator<Item = KeyboardShortcut> {
        let bindings = match self {
            Self::Tonus => &[],
            Self::Blender => BLENDER,
            Self::Maya => MAYA,
        };
        let own =
            bindings.iter().map(|&(action, modifiers, key)| (action, KeyboardShortcut::new(modifiers, key)));
        let taken = own.clone();
        let is_free = move |usual: &KeyboardShortcut| taken.clone().all(|(_, shortcut)| shortcut != *usual);
        own.filter_map(move |(bound, shortcut)| (bound == action).then_some(shortcut))
            .chain(action.shortcuts().iter().copied().filter(is_free))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_no_keymap_does_an_action_share_a_shortcut_or_lose_its_only_one() {
        for (keymap, ..) in Keymap::ALL {
            let mut owners = std::collections::HashMap::new();
            for &action in Action::ALL {
                let has_one = keymap.shortcuts(action).next().is_some();
                assert!(has_one || action.shortcuts().is_empty(), "{action:?} in {keymap:?}");
                for shortcut in keymap.shortcuts(action) {
                    assert_eq!(owners.insert(shortcut, action), None, "{action:?} in {keymap:?}");
                }
            }
        }
    }
}
