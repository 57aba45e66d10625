//! Everything that a menu item, a button or a shortcut can ask for, each declared once.

use super::widgets::{self, icons::Icon};
use super::{State, theme};
use eframe::egui::{
    Button, Color32, Context, Event, Key, KeyboardShortcut, Modifiers, Popup, Response, RichText, Ui,
};

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const COMMAND: Modifiers = Modifiers::COMMAND;
const COMMAND_SHIFT: Modifiers = COMMAND.plus(SHIFT);

macro_rules! actions {
    ($($variant:ident $label:literal [$($modifiers:ident $key:ident),*] $help:literal;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Action {
            $(#[doc = $help] $variant,)*
        }

        impl Action {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn label(self) -> &'static str {
                match self { $(Self::$variant => $label,)* }
            }

            pub fn help(self) -> &'static str {
                match self { $(Self::$variant => $help,)* }
            }

            /// The first is the one on show.
            fn shortcuts(self) -> &'static [KeyboardShortcut] {
                match self {
                    $(Self::$variant => const { &[$(KeyboardShortcut::new($modifiers, Key::$key)),*] },)*
                }
            }
        }
    };
}

actions! {
    Open "Open…" [COMMAND O] "Opens a project, or starts one from a rig.";
    OpenPath "Open path…" [COMMAND L] "Opens a project or a rig whose path you type or paste.";
    Revert "Reopen" [] "Goes back to the project as it was last saved.";
    AddClips "Add clips…" [COMMAND I] "Adds the clips in some files. The rig stays as it is.";
    AddClipFolder "Add folder of clips…" [COMMAND_SHIFT I] "Adds the clips of every file in a folder.";
    CopyTuning "Copy tuning from…" [] "Takes the profiles of another project, matching bodies by role.";
    Save "Save" [COMMAND S] "Saves the project.";
    SaveAs "Save as…" [COMMAND_SHIFT S] "Saves the project under another name.";
    Export "Export tuning…" [COMMAND E] "Writes the tuning file that a game loads.";
    Quit "Quit" [COMMAND Q] "Closes the editor.";
    Undo "Undo" [COMMAND Z] "Takes back the last edit.";
    Redo "Redo" [COMMAND_SHIFT Z, COMMAND Y] "Makes the undone edit again.";
    SelectAll "Select all" [COMMAND A] "Selects every body.";
    SelectNone "Select none" [PLAIN Escape] "Clears the selection, so that values apply to every body.";
    SelectChain "Select chain" [PLAIN C] "Adds every body below the selected ones.";
    SelectMirror "Select other side" [PLAIN M] "Adds the bodies opposite the selected ones.";
    SelectTool "Select" [PLAIN V] "Click a body to select it; Shift adds. Drag to orbit.";
    PaintTool "Paint" [PLAIN B] "Drag over the character to paint a channel.";
    SmallerBrush "Smaller brush" [PLAIN OpenBracket] "Makes the brush smaller.";
    LargerBrush "Larger brush" [PLAIN CloseBracket] "Makes the brush larger.";
    Overlay "Overlay" [PLAIN Num1] "Shows the simulation and its ghost in one place.";
    SideBySide "Side by side" [PLAIN Num2] "Shows the keyframes and the simulation apart, with linked cameras.";
    ShowGhost "Ghost" [PLAIN G] "Shows the keyframed pose over the simulation.";
    ShowMaterials "Materials" [PLAIN T] "Shows the character's own colours, in place of plain grey.";
    ShowHeat "Heat map" [PLAIN H] "Colours the character by the chosen channel. Painting always does.";
    ShowBodies "Bodies" [SHIFT B] "Shows the shapes that collide.";
    ShowJoints "Joints" [SHIFT J] "Shows each joint, its limits and where it is within them.";
    ShowContacts "Contacts" [SHIFT C] "Shows where the character presses on something.";
    Follow "Follow" [SHIFT F] "Keeps the camera with the character as it travels.";
    Frame "Frame" [PLAIN F] "Brings the selection, or the whole character, into view.";
    Play "Play or pause" [PLAIN Space] "Starts or stops the take.";
    StepBack "Previous frame" [PLAIN ArrowLeft] "Pauses one frame earlier.";
    StepForward "Next frame" [PLAIN ArrowRight] "Pauses one frame later.";
    ToStart "Go to start" [PLAIN Home] "Moves the playhead to the first frame.";
    ToEnd "Go to end" [PLAIN End] "Pauses on the last frame.";
}

impl Action {
    /// The actions whose shortcuts were pressed on this frame, in order.
    pub fn pressed(context: &Context) -> Vec<Self> {
        let is_typing = context.text_edit_focused();
        let is_in_menu = Popup::is_any_open(context);
        let bound = |event: &Event| {
            let &Event::Key { key, modifiers, pressed: true, .. } = event else { return None };
            // Some layouts need Shift or AltGr for digits and brackets.
            let is_symbol = matches!(key, Key::Num1 | Key::Num2 | Key::OpenBracket | Key::CloseBracket);
            let matches = |shortcut: &KeyboardShortcut| {
                shortcut.logical_key == key && (is_symbol || modifiers.matches_exact(shortcut.modifiers))
            };
            let action = Self::ALL.iter().copied().find(|action| action.shortcuts().iter().any(matches))?;
            let is_editing_key = matches!(action, Self::Undo | Self::Redo | Self::SelectAll);
            let is_for_others = (is_typing || is_in_menu) && (!modifiers.command || is_editing_key);
            (!is_for_others).then_some(action)
        };
        let mut actions = Vec::new();
        context.input_mut(|input| {
            input.events.retain(|event| bound(event).map(|it| actions.push(it)).is_none())
        });
        if !actions.is_empty() {
            Popup::close_all(context);
        }
        actions
    }

    fn shortcut_text(self, context: &Context) -> String {
        self.shortcuts().first().map(|shortcut| context.format_shortcut(shortcut)).unwrap_or_default()
    }

    /// An item of a menu. In one that `has_ticks`, it leaves room for one, and has it if it is a setting that is on.
    pub fn menu_item(self, ui: &mut Ui, state: &mut State, has_ticks: bool) {
        let label =
            state.subject_of(self).map_or(self.label().into(), |edit| format!("{} {edit}", self.label()));
        let color = if state.is_on(self) == Some(true) { theme::ACCENT } else { Color32::TRANSPARENT };
        let button = if has_ticks {
            Button::new((RichText::new("✓").color(color), &label))
        } else {
            Button::new(&label)
        };
        let button = button.shortcut_text(self.shortcut_text(ui.ctx()));
        let response = ui.add_enabled(state.allows(self), button).on_hover_text(self.help());
        widgets::name(&response, &label);
        self.ask_if_clicked(&response, state);
    }

    /// A square button `side` points wide, lit if it is a setting that is on.
    pub fn icon_button(self, ui: &mut Ui, state: &mut State, icon: Icon, side: f32) {
        let response = widgets::icon_button(ui, icon, self.label(), state.is_on(self) == Some(true), side);
        self.ask_if_clicked(&self.explain(response), state);
    }

    /// Gives a control this action's tooltip.
    pub fn explain(self, response: Response) -> Response {
        response.on_hover_ui(|ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new(self.label()).font(theme::bold()).color(theme::STRONG));
                ui.weak(self.shortcut_text(ui.ctx()));
            });
            ui.label(self.help());
        })
    }

    pub fn ask_if_clicked(self, response: &Response, state: &mut State) {
        if response.clicked() {
            state.asked.push(self);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_actions_share_a_shortcut() {
        let shortcuts: Vec<_> = Action::ALL.iter().flat_map(|action| action.shortcuts()).collect();
        assert_eq!(shortcuts.iter().collect::<std::collections::HashSet<_>>().len(), shortcuts.len());
    }
}
