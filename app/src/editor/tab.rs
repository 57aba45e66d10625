//! The workspaces, in the order of the work, and the inspector's tabs in each.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Workspace {
    Ragdoll,
    Clips,
    Feel,
    Hits,
    Test,
    Deliver,
}

impl Workspace {
    pub fn tabs(self) -> impl Iterator<Item = Tab> {
        Tab::ALL.iter().copied().filter(move |tab| tab.workspace == self)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tab {
    /// No two have the same.
    pub name: &'static str,
    pub help: &'static str,
    pub workspace: Workspace,
}

macro_rules! tabs {
    ($($constant:ident $workspace:ident $name:literal $help:literal;)*) => {
        impl Tab {
            $(pub const $constant: Self = Self { name: $name, help: $help, workspace: Workspace::$workspace };)*
            pub const ALL: &[Self] = &[$(Self::$constant),*];
        }
    };
}

tabs! {
    BODY Ragdoll "Body" "The selected bodies: their shapes, their joints and what they collide with.";
    RIG Ragdoll "Rig" "The rig's file, its size and its roles, and the solver.";
    GEAR Ragdoll "Gear" "The rig's meshes, and the equipment that the character carries.";
    CLOTH Ragdoll "Cloth" "Capes and flags: their cut, their fabric, and what is painted on them.";
    CLIP Clips "Clip" "The selected clips: their profile, their group, how they play, and their problems.";
    LAYERS Clips "Layers" "Clips and poses laid over the keyframes, and the hands' aim.";
    VALUES Feel "Values" "How loose, heavy and bouncy the selected bodies are in the chosen profile.";
    PROFILE Feel "Profile" "The chosen profile: what it follows, and the rules that switch it on. Presets too.";
    TUNE Feel "Tune" "Auto-tune: say what you want, or choose by eye, and Tonus finds the values.";
    REACTIONS Hits "Reactions" "What a hit does to the character.";
    HITS Hits "Table" "Which hit gets which reaction.";
    BEHAVIOURS Hits "Behaviours" "How the character staggers, falls, dies and gets up.";
    BALANCE Hits "Balance" "How the character stands by itself: its controllers and their gains.";
    SCENARIO Test "Scenario" "The shot that the character is tested in.";
    LOCOMOTION Test "Locomotion" "How the character gets about: by a path, by its stride, or from the keyboard.";
    STAGE Test "Stage" "The ground that the scenario plays on: its map, and the sweep over it.";
    CHECKS Test "Checks" "What a check holds this scenario to, and what stands beside it for comparison.";
    DELIVER Deliver "Deliver" "What goes to the game, or to another tool.";
}
