//! The inspector's tabs. Those here are known to tools, commands or several panels; a panel may declare its own.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tab {
    pub name: &'static str,
    pub help: &'static str,
}

impl Tab {
    pub const BODY: Self = Self::new("Body", "The selected bodies: their channels, shapes and joints.");
    pub const PROFILE: Self =
        Self::new("Profile", "The chosen profile: what it follows, and the rules that switch it on.");
    pub const HITS: Self =
        Self::new("Hits", "Which hit does what, and how the character staggers, falls and gets up.");
    pub const LAYERS: Self =
        Self::new("Layers", "Clips and poses laid over the keyframes, and the hands' aim.");
    pub const BALANCE: Self =
        Self::new("Balance", "How the character stands by itself: its controllers and their gains.");
    pub const CLOTH: Self =
        Self::new("Cloth", "Capes and flags: their cut, their fabric, and what is painted on them.");
    pub const GEAR: Self =
        Self::new("Gear", "The rig's meshes, and the equipment that the character carries.");
    pub const SCENARIO: Self = Self::new("Scenario", "The shot that the character is tested in.");
    pub const STAGE: Self =
        Self::new("Stage", "The ground that the scenario plays on: its map, and the sweep over it.");
    pub const RIG: Self = Self::new("Rig", "The clip, the rig's file and the solver.");
    pub const TUNE: Self =
        Self::new("Tune", "Auto-tune: say what you want, or choose by eye, and Tonus finds the values.");

    pub const fn new(name: &'static str, help: &'static str) -> Self {
        Self { name, help }
    }
}
