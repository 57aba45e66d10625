//! What the window shows, and how.

use crate::drawing::Marks;
use crate::editor::action::Action::{self, *};
use std::collections::BTreeMap;

/// The switches that are remembered between runs, with the layout.
const REMEMBERED: [Action; 7] =
    [ShowGhost, ShowMaterials, ShowHeat, ShowBodies, ShowJoints, ShowContacts, Follow];

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Display {
    /// Whether the simulation and its ghost are in one pane, and not side by side.
    pub overlay: bool,
    pub ghost: bool,
    pub materials: bool,
    pub heat: bool,
    pub marks: Marks,
    pub follow: bool,
    pub trails: bool,
    pub onion_skins: bool,
    /// What plays in the viewport's place, by the action that shows it.
    pub sheet: Option<Action>,
    pub lanes: Lanes,
    pub x_ray: bool,
    pub isolates: bool,
    /// Whether the Limit tool moves its joint through its range.
    pub sweeps: bool,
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
            XRay => &mut self.x_ray,
            Isolate => &mut self.isolates,
            SweepLimit => &mut self.sweeps,
            ShowTrails => &mut self.trails,
            ShowOnionSkins => &mut self.onion_skins,
            ShowTable => &mut self.table,
            ShowHistory => &mut self.history,
            ShowProblems => &mut self.problems,
            ShowStart => &mut self.start_screen,
            _ => return None,
        })
    }

    /// What the preferences keep of it, by the actions' names.
    pub fn stored(mut self) -> BTreeMap<String, bool> {
        let layouts = [(Overlay, self.overlay), (SideBySide, !self.overlay)];
        let switches = REMEMBERED.map(|action| (action, self.switch(action).is_some_and(|is_on| *is_on)));
        layouts.into_iter().chain(switches).map(|(action, is_on)| (format!("{action:?}"), is_on)).collect()
    }

    /// What is not stored takes its default.
    pub fn from_stored(stored: &BTreeMap<String, bool>) -> Self {
        let stored = |action: Action| stored.get(&format!("{action:?}")).copied();
        let overlay = stored(Overlay) == Some(true);
        let mut display = Self { overlay, ghost: true, materials: true, follow: true, ..Self::default() };
        for action in REMEMBERED {
            if let Some((switch, is_on)) = display.switch(action).zip(stored(action)) {
                *switch = is_on;
            }
        }
        display
    }
}

/// What the timeline shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Lanes {
    #[default]
    Take,
    Bodies,
    Keys,
}

/// A way to look at the character.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum View {
    Front,
    Back,
    Left,
    Right,
    Top,
    Perspective,
}

/// What the camera brings into view.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Framing {
    /// The selected bodies, or the whole character, as they are now.
    Selection,
    /// The same target from another side.
    From(View),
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
    /// Each with the action that chooses it, and its verb.
    pub const ALL: [(Self, Action, &str); 3] =
        [(Self::Move, MoveMode, "Move"), (Self::Turn, TurnMode, "Turn"), (Self::Size, SizeMode, "Size")];

    pub fn verb(self) -> &'static str {
        Self::ALL[self as usize].2
    }
}
