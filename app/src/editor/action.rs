//! Everything that a menu item, a button or a shortcut can ask for, each declared once.

mod keymap;

pub use keymap::{Keymap, PLAIN, SHIFT};

use super::widgets::Icon;
use super::{Tab, Workspace, theme};
use eframe::egui::{Context, Event, Key, KeyboardShortcut, Modifiers, Popup, Response, RichText};
use keymap::{COMMAND, COMMAND_SHIFT};

macro_rules! actions {
    ($($variant:ident $label:literal [$($modifiers:ident $key:ident),*] $help:literal;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq)]
        pub enum Action {
            $(#[doc = $help] $variant,)*
            /// Takes up a tool.
            Tool(&'static ToolInfo),
        }

        impl Action {
            /// Those that take up a tool are made from the list of tools.
            pub const BUT_TOOLS: &[Self] = &[$(Self::$variant),*];

            pub fn label(self) -> &'static str {
                match self { $(Self::$variant => $label,)* Self::Tool(tool) => tool.name }
            }

            pub fn help(self) -> &'static str {
                match self { $(Self::$variant => $help,)* Self::Tool(tool) => tool.help }
            }
        }

        /// Tonus's own keymap. An action's first shortcut is the one on show.
        const SHORTCUTS: &[(Action, Modifiers, Key)] = &[$($((Action::$variant, $modifiers, Key::$key),)*)*];
    };
}

actions! {
    Open "Open…" [COMMAND O] "Opens a project, or starts one from a rig.";
    OpenPath "Open path…" [COMMAND L] "Opens a project or a rig whose path you type or paste.";
    Revert "Reopen" [] "Goes back to the project as it was last saved.";
    AddClips "Add clips…" [COMMAND I] "Adds the clips in some files. The rig stays as it is.";
    AddClipFolder "Add folder of clips…" [COMMAND_SHIFT I] "Adds the clips of every file in a folder.";
    AddLevel "Add level…" [] "Puts the geometry of a glTF or FBX file in this scenario, to walk on and to hit.";
    AddLooseModel "Add loose model…" [] "Puts a model in this scenario as a prop that can be pushed.";
    AddCharacter "Add character…" [] "Puts another project's character in this scenario. The two collide.";
    AddCarrier "Ride another character…" [] "Seats this character on another project's, as its companion in this scenario.";
    AddEquipment "Add equipment…" [] "Puts a weapon from a file of its own in the character's hand.";
    LocateFile "Locate missing file…" [] "Says where a level, a model or another character has moved to.";
    CopyTuning "Copy tuning from…" [] "Takes the whole tuning of another project, matching bodies by role.";
    LoadRoles "Load roles…" [] "Takes the roles from a saved mapping, for the skeleton that the Roles tool is on.";
    SaveRoles "Save roles…" [] "Saves the roles that the Roles tool shows, to use them on other files.";
    Save "Save" [COMMAND S] "Saves the project.";
    SaveAs "Save as…" [COMMAND_SHIFT S] "Saves the project under another name.";
    Export "Export tuning…" [COMMAND E] "Writes the tuning file that a game loads, and a page for its programmer.";
    ExportOnChange "Export on change" [] "Exports the tuning after every edit, so that a running game follows along.";
    Bake "Bake to clips…" [COMMAND B] "Writes takes as ordinary keyframes, to GLB, FBX, VRM, VRMA or BVH, for any engine.";
    ExportRagdoll "Export ragdoll…" [] "Writes the rig with its bodies and joints as glTF physics, for any engine.";
    BakeStage "Bake the stage…" [] "Writes the stage as GLB tiles, with its heightmap and its map.";
    UseHeightmap "Stage from a heightmap…" [] "Takes the ground of this scenario's stage from a 16-bit grey PNG.";
    RecordGif "Record a GIF…" [COMMAND R] "Writes the take, as the viewport frames it, to an animated GIF.";
    RecordFrames "Record PNG frames…" [COMMAND_SHIFT R] "Writes the take, as the viewport frames it, to numbered pictures.";
    Recover "Recover unsaved work…" [] "Offers the work of an editor that was killed or crashed.";
    ShowHistory "History" [COMMAND H, COMMAND_SHIFT H] "Lists every edit. Click one to go back or forward to it.";
    ShowProblems "Problems" [COMMAND_SHIFT M] "Finds what is wrong with the ragdoll and its takes, and offers fixes.";
    Palette "Find a command…" [COMMAND K, COMMAND P, PLAIN F3] "Runs any command by its name.";
    ShowStart "Start screen" [] "Shows the samples and the recent files.";
    ToRagdoll "Ragdoll workspace" [COMMAND Num1] "Fit the bodies and the joints, and set up chains, gear and cloth.";
    ToClips "Clips workspace" [COMMAND Num2] "Sort and review the clips, and give each a profile.";
    ToFeel "Feel workspace" [COMMAND Num3] "Tune how physics plays over the keyframes.";
    ToHits "Hits workspace" [COMMAND Num4] "Tune how the character takes hits, falls and gets up.";
    ToTest "Test workspace" [COMMAND Num5] "Try the character in shots like the game's, or drive it yourself.";
    ToDeliver "Deliver workspace" [COMMAND Num6] "Check the project, and export or bake it.";
    Tutorial "Tutorial" [PLAIN F1] "Opens a five-minute tour in your browser.";
    Manual "Manual" [] "Opens the manual in your browser.";
    FighterGuide "Guide: a fighter for a game" [] "From a rig with weapons to hits, a death and a get-up.";
    LocomotionGuide "Guide: weighty locomotion" [] "Give many clips weight, and review them all.";
    TailGuide "Guide: a baked tail" [] "Make a tail swing, and bake it back to FBX.";
    KeysPage "Keys and mouse" [] "Opens the page of shortcuts in your browser.";
    TonusKeys "Tonus keymap" [] "Right drag orbits, and so does any drag with the select tool.";
    BlenderKeys "Blender keymap" [] "Middle drag orbits, A selects all, and F3 finds a command.";
    MayaKeys "Maya keymap" [] "Alt and the three buttons move the camera, Z undoes, and Alt+V plays.";
    Trackpad "Trackpad" [] "Makes scrolling orbit, and pan with Shift. A pinch, or Ctrl, zooms.";
    DarkTheme "Dark theme" [] "Light text on dark panels.";
    LightTheme "Light theme" [] "Dark text on light panels.";
    SystemTheme "System's theme" [] "Light or dark, as the system is.";
    FineShadows "Fine shadows" [] "Draws soft, detailed shadows.";
    FastShadows "Fast shadows" [] "Draws coarser shadows, for a slow graphics card or none.";
    NoShadows "No shadows" [] "Draws no shadows, which is fastest.";
    LargerInterface "Larger interface" [COMMAND Equals, COMMAND Plus] "Scales up all text and controls.";
    SmallerInterface "Smaller interface" [COMMAND Minus] "Scales down all text and controls.";
    UsualInterface "Interface at 100%" [COMMAND Num0] "Puts text and controls back to their usual scale.";
    ResetPanels "Reset the panels" [] "Puts every panel of the layout back to its usual size.";
    Quit "Quit" [COMMAND Q] "Closes the editor.";
    Undo "Undo" [COMMAND Z] "Takes back the last edit.";
    Redo "Redo" [COMMAND_SHIFT Z, COMMAND Y] "Makes the undone edit again.";
    SelectAll "Select all" [COMMAND A] "Selects every body.";
    SelectNone "Select none" [PLAIN Escape] "Clears the selection, so that values apply to every body.";
    SelectChain "Select chain" [PLAIN C] "Adds every body below the selected ones.";
    SelectMirror "Select other side" [PLAIN M] "Adds the bodies opposite the selected ones.";
    Sweep "Sweep the stage" [] "Plays this take at many places on the stage or the level, and marks where it goes wrong.";
    MoveMode "Gizmo moves" [PLAIN W] "The gizmo's arrows move what it holds.";
    TurnMode "Gizmo turns" [PLAIN E] "The gizmo's rings turn what it holds.";
    SizeMode "Gizmo sizes" [PLAIN R] "The gizmo's knobs size what it holds.";
    CopyValues "Copy values" [COMMAND C] "Copies every channel of the selected bodies.";
    PasteValues "Paste values" [COMMAND V] "Gives the selected bodies the copied values, in this profile.";
    ShowTable "Table of values" [SHIFT V] "Lists every body by every channel.";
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
    XRay "X-ray" [SHIFT X] "Shows the bodies and the joints through a see-through skin.";
    Isolate "Isolate the selection" [PLAIN Slash] "Hides all the skin but that of the selected bodies.";
    SweepLimit "Sweep the joint" [] "Moves the selected body through the whole range of its limit.";
    FrontView "Front view" [PLAIN Num3] "Looks at the character's front, without perspective. Again, at its back.";
    SideView "Side view" [PLAIN Num4] "Looks at its left side, without perspective. Again, at its right.";
    TopView "Top view" [PLAIN Num5] "Looks straight down, without perspective.";
    Perspective "Perspective view" [PLAIN Num0] "Goes back to the three-quarter view.";
    Follow "Follow" [SHIFT F] "Keeps the camera with the character as it travels.";
    Frame "Frame" [PLAIN F] "Brings the selection, or the whole character, into view.";
    FrameStage "Frame the stage" [SHIFT N] "Brings the whole stage into the viewport. F goes back to the character.";
    Play "Play or pause" [PLAIN Space] "Starts or stops the take.";
    StepBack "Previous frame" [PLAIN ArrowLeft] "Pauses one frame earlier.";
    StepForward "Next frame" [PLAIN ArrowRight] "Pauses one frame later.";
    ToStart "Go to start" [PLAIN Home] "Moves the playhead to the first frame.";
    ToEnd "Go to end" [PLAIN End] "Pauses on the last frame.";
    PreviousClip "Previous clip" [PLAIN ArrowUp] "Plays the clip above this one in the list.";
    NextClip "Next clip in the list" [PLAIN ArrowDown] "Plays the clip below this one in the list.";
    ReviewClip "Reviewed, next" [SHIFT R] "Ticks the selected clips as reviewed, and plays the next that is not.";
    Drive "Drive" [PLAIN P] "Moves the character with the keyboard, and keeps the run as a scenario.";
    LoopRange "Loop a range" [SHIFT L] "Plays a part of the take round and round. Shift+drag on the ruler sets it too.";
    LoopFrom "Loop from here" [SHIFT Home] "Starts the loop at the playhead.";
    LoopUntil "Loop until here" [SHIFT End] "Ends the loop at the playhead.";
    ZoomIn "Zoom in on the playhead" [PLAIN Plus, PLAIN Equals] "Shows less of the timeline, larger. So does scrolling over it.";
    ZoomOut "Zoom out of the timeline" [PLAIN Minus] "Shows more of the timeline.";
    DeleteChosen "Delete keys or cue" [PLAIN Delete, PLAIN Backspace] "Deletes the keys that are boxed on the timeline, or the chosen cue.";
    SetKey "Set key" [PLAIN K] "Keys the chosen channel of the selected bodies at the playhead.";
    RemoveKey "Remove key" [SHIFT K] "Removes the chosen channel's key at the playhead from the selected bodies.";
    PinTake "Pin take" [SHIFT P] "Keeps this take as A, to compare with B as you go on editing.";
    ShowTrails "Motion trails" [SHIFT T] "Draws the paths of the selected bodies: white as simulated, orange as keyed.";
    ShowOnionSkins "Onion skins" [SHIFT O] "Shows the pose a moment earlier in blue, and a moment later in green.";
    HitSheet "Every hit" [] "Plays each row of the table of hits side by side, on this clip.";
    Variations "Grid of variations" [] "Plays nine variations around the present values, to choose from by eye.";
    ContactSheet "Contact sheet" [SHIFT S] "Plays this profile and scenario on every clip at once, worst first.";
}

/// Each workspace with the action that opens it, and its name.
pub const WORKSPACES: [(Workspace, Action, &str); 6] = [
    (Workspace::Ragdoll, Action::ToRagdoll, "Ragdoll"),
    (Workspace::Clips, Action::ToClips, "Clips"),
    (Workspace::Feel, Action::ToFeel, "Feel"),
    (Workspace::Hits, Action::ToHits, "Hits"),
    (Workspace::Test, Action::ToTest, "Test"),
    (Workspace::Deliver, Action::ToDeliver, "Deliver"),
];

/// All that the rest of the editor knows of a tool. Each tool declares its own.
#[derive(Debug)]
pub struct ToolInfo {
    /// No two tools have the same.
    pub name: &'static str,
    pub help: &'static str,
    /// Its shortcut in Tonus's keymap, and in any other that differs.
    pub keys: &'static [(Keymap, Modifiers, Key)],
    pub icon: Icon,
    /// What the mouse does, for the status bar. The keymap adds the camera's part.
    pub hints: &'static [&'static str],
    /// The tab that it opens, and the only one that shows its settings. It is offered all through that workspace.
    pub tab: Option<Tab>,
    /// For one with no tab of its own: those on which it is offered. With none, it is on all.
    pub offered_on: &'static [Tab],
    /// What the viewport says is being done.
    pub doing: Option<&'static str>,
    /// Whether it leaves dragging with the main button to the camera.
    pub is_passive: bool,
    /// Whether it paints values, and so needs the heat map.
    pub paints: bool,
}

impl ToolInfo {
    /// For the fields that a tool leaves out.
    pub const DEFAULT: Self = Self {
        name: "",
        help: "",
        keys: &[],
        icon: &[],
        hints: &[],
        tab: None,
        offered_on: &[],
        doing: None,
        is_passive: false,
        paints: false,
    };

    pub fn suits(&self, tab: Tab) -> bool {
        match self.tab {
            Some(own) => own.workspace == tab.workspace,
            None => self.offered_on.is_empty() || self.offered_on.contains(&tab),
        }
    }
}

impl PartialEq for ToolInfo {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Action {
    /// The actions whose shortcuts were pressed on this frame, in order.
    pub fn pressed(context: &Context) -> Vec<Self> {
        let is_typing = context.text_edit_focused();
        let bindings = keymap::in_force(context);
        let is_in_menu = Popup::is_any_open(context);
        let bound = |event: &Event| {
            let &Event::Key { key, modifiers, pressed: true, .. } = event else { return None };
            // Some layouts need Shift or AltGr for digits and brackets.
            let is_digit = key.name().starts_with(|letter: char| letter.is_ascii_digit());
            let is_symbol = is_digit
                || matches!(key, Key::OpenBracket | Key::CloseBracket | Key::Plus | Key::Equals | Key::Slash);
            let matches = |shortcut: KeyboardShortcut| {
                let is_near = is_symbol && (modifiers.alt || modifiers.command == shortcut.modifiers.command);
                shortcut.logical_key == key && (is_near || modifiers.matches_exact(shortcut.modifiers))
            };
            let action = bindings.iter().find(|(_, shortcut)| matches(*shortcut))?.0;
            let is_editing_key = matches!(
                action,
                Self::Undo | Self::Redo | Self::SelectAll | Self::CopyValues | Self::PasteValues
            );
            let is_for_others = (is_typing || is_in_menu) && (!modifiers.command || is_editing_key);
            (!is_for_others).then_some(action)
        };
        let mut actions = Vec::new();
        context.input_mut(|input| {
            // What is typed after the palette's shortcut is its query.
            let mut take = |event: &Event| match actions.last() {
                Some(Self::Palette) => None,
                _ => bound(event).map(|it| actions.push(it)),
            };
            input.events.retain(|event| take(event).is_none())
        });
        if !actions.is_empty() {
            Popup::close_all(context);
        }
        actions
    }

    /// In the keymap that is in force.
    pub fn shortcut_text(self, context: &Context) -> String {
        let shortcut = keymap::in_force(context).iter().find(|(action, _)| *action == self).map(|it| it.1);
        let text = |shortcut: KeyboardShortcut| {
            // A mark reads better as itself than by its name: "Ctrl+=", not "Ctrl+Equals".
            let key = shortcut.logical_key;
            let mark = Some(key.symbol_or_name()).filter(|mark| mark.is_ascii() || key == Key::Minus);
            context.format_shortcut(&shortcut).replace(key.name(), mark.unwrap_or(key.name()))
        };
        shortcut.map(text).unwrap_or_default()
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
}
