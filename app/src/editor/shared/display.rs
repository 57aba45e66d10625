//! What the window shows, and how.

use crate::editor::action::Action::{self, *};
use crate::staging::{Layout, Marks};
use std::collections::BTreeMap;

/// The switches that are remembered between runs, with the layout.
const REMEMBERED: [Action; 7] =
    [ShowGhost, ShowMaterials, ShowHeat, ShowBodies, ShowJoints, ShowContacts, Follow];
const LAYOUTS: [(Action, Layout); 2] = [(Overlay, Layout::Overlay), (SideBySide, Layout::Split)];

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Display {
    pub layout: Layout,
    pub ghost: bool,
    pub materials: bool,
    pub heat: bool,
    pub marks: Marks,
    pub follow: bool,
    pub trails: bool,
    pub onion_skins: bool,
    /// At most one of these two is on, in the viewport's place.
    pub contact_sheet: bool,
    pub variations: bool,
    /// Whether the timeline shows keys, in place of deviation.
    pub keys: bool,
    pub table: bool,
    pub history: bool,
    pub problems: bool,
    pub start_screen: bool,
}

impl Display {
    /// The setting that an action turns on and off.
    pub fn switch(&mut self, action: Action) -> Option<&mut bool> {
        Some(match action {
            ShowGhost => &mut self.ghost,
            ShowMaterials => &mut self.materials,
            ShowHeat => &mut self.heat,
            ShowBodies => &mut self.marks.bodies,
            ShowJoints => &mut self.marks.joints,
            ShowContacts => &mut self.marks.contacts,
            Follow => &mut self.follow,
            ShowTrails => &mut self.trails,
            ShowOnionSkins => &mut self.onion_skins,
            ContactSheet => &mut self.contact_sheet,
            Variations => &mut self.variations,
            ShowTable => &mut self.table,
            ShowHistory => &mut self.history,
            ShowProblems => &mut self.problems,
            ShowStart => &mut self.start_screen,
            _ => return None,
        })
    }

    /// What the preferences keep of it, by the actions' names.
    pub fn stored(mut self) -> BTreeMap<String, bool> {
        let layouts = LAYOUTS.map(|(action, layout)| (action, layout == self.layout));
        let switches = REMEMBERED.map(|action| (action, self.switch(action).is_some_and(|is_on| *is_on)));
        layouts.into_iter().chain(switches).map(|(action, is_on)| (format!("{action:?}"), is_on)).collect()
    }

    /// What is not stored takes its default.
    pub fn from_stored(stored: &BTreeMap<String, bool>) -> Self {
        let stored = |action: Action| stored.get(&format!("{action:?}")).copied();
        let layout = if stored(Overlay) == Some(true) { Layout::Overlay } else { Layout::Split };
        let mut display = Self {
            layout,
            ghost: true,
            materials: true,
            heat: false,
            marks: Marks::default(),
            follow: true,
            trails: false,
            onion_skins: false,
            contact_sheet: false,
            variations: false,
            keys: false,
            table: false,
            history: false,
            problems: false,
            start_screen: false,
        };
        for action in REMEMBERED {
            if let Some((switch, is_on)) = display.switch(action).zip(stored(action)) {
                *switch = is_on;
            }
        }
        display
    }
}

/// What the camera brings into view.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Framing {
    /// The selected bodies, or the whole character, as they are now.
    Selection,
    /// All of the stage, from above.
    Stage,
    /// A new clip: the camera moves only if the motion would leave the view.
    Clip,
    /// A new scenario: all its motion, and its walls from the side.
    Shot,
    /// A new rig: the same, from the usual direction.
    Rig,
}

/// What a drag of the gizmo does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum GizmoMode {
    #[default]
    Move,
    Turn,
    Size,
}

impl GizmoMode {
    pub const ALL: [Self; 3] = [Self::Move, Self::Turn, Self::Size];

    pub fn action(self) -> Action {
        match self {
            Self::Move => MoveMode,
            Self::Turn => TurnMode,
            Self::Size => SizeMode,
        }
    }

    pub fn verb(self) -> &'static str {
        match self {
            Self::Move => "Move",
            Self::Turn => "Turn",
            Self::Size => "Size",
        }
    }
}
