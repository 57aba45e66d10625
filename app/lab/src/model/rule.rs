//! The rules, each declared once with the figures at which it speaks.

use super::error::unknown;
use serde::{Deserialize, Serialize};
use std::str::FromStr;

/// What a rule's figure is in. Lengths are judged against the character's size.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Unit {
    Metres,
    Degrees,
    Times,
    Percent,
    Count,
}

/// A rule that gives no warning, or no error.
const NEVER: f32 = f32::INFINITY;

macro_rules! rules {
    ($($variant:ident $name:literal $title:literal $figure:literal $unit:ident $warning:expr, $error:expr;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
        pub enum Rule {
            $(#[doc = $title] #[serde(rename = $name)] $variant,)*
        }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// In JSON and on the command line.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn title(self) -> &'static str {
                match self { $(Self::$variant => $title,)* }
            }

            /// What its figure is called.
            pub fn figure(self) -> &'static str {
                match self { $(Self::$variant => $figure,)* }
            }

            fn unit(self) -> Unit {
                match self { $(Self::$variant => Unit::$unit,)* }
            }

            /// The figures above which it is a warning and an error, for a character of this size.
            pub fn limits(self, size: f32) -> [f32; 2] {
                let scale = if self.unit() == Unit::Metres { size } else { 1.0 };
                match self { $(Self::$variant => [$warning, $error],)* }.map(|limit: f32| limit * scale)
            }
        }
    };
}

// A warning starts where a fault can be seen, and above what the automatic ragdoll gives on captured and keyed
// clips. An error starts where a player would call it a bug.
rules! {
    Anatomy "anatomy" "Parts out of place" "parts" Count NEVER, 0.0;
    UnsureRole "unsure-role" "Role in doubt" "doubts" Count 0.0, NEVER;
    TornSkin "torn-skin" "Skin that tears" "gap" Metres 0.15, 0.4;
    LeftBehind "left-behind" "Part that no body carries" "share of the skin" Percent 0.0, 5.0;
    MassRatio "mass-ratio" "Uneven masses" "mass ratio" Times 10.0, 50.0;
    TinyInertia "tiny-inertia" "Tiny inertia" "inertia short by" Times 2.0, NEVER;
    Overlap "overlap" "Overlap at rest" "overlap" Metres 0.002, NEVER;
    ShapeFit "shape-fit" "Shape off its mesh" "misfit" Times 3.0, NEVER;
    ClipLimit "clip-limit" "Limit too narrow" "past the limit" Degrees 25.0, NEVER;
    Asymmetry "asymmetry" "Left and right differ" "difference" Percent 30.0, NEVER;
    FastMuscle "fast-muscle" "Muscle too fast" "muscle compared with the solver's limit" Times 1.0, NEVER;
    MissingBone "missing-bone" "Values for a lost bone" "places" Count 0.0, NEVER;
    Launch "launch" "Controller launches" "unsafe gains" Count NEVER, 0.0;
    WeakMotor "weak-motor" "Motor too weak" "lag" Degrees 10.0, NEVER;
    Flying "flying" "Flying" "rise" Metres NEVER, 0.5;
    Stray "stray" "Far from the keyframes" "distance" Metres 0.4, 0.6;
    Penetration "penetration" "Penetration" "penetration" Metres 0.02, 0.05;
    Tunnelling "tunnelling" "Tunnelling" "beyond the wall" Metres NEVER, 0.0;
    Stretch "stretch" "Stretch" "stretch" Metres 0.06, 0.2;
    Jitter "jitter" "Jitter" "shake" Degrees 1.0, 30.0;
    EnergyGain "energy-gain" "Energy gain" "energy gained, as height" Metres 0.1, 0.5;
    Pop "pop" "Pop" "jump" Metres 0.08, 0.4;
    FootSlide "foot-slide" "Foot sliding" "slide" Metres 0.06, NEVER;
    Corkscrew "corkscrew" "Corkscrewing" "twist" Degrees 170.0, 360.0;
    Expectation "expectation" "Expectation missed" "expectations missed" Count NEVER, 0.0;
    Approval "approved-take" "Unlike the approved take" "difference over the tolerance" Times NEVER, 1.0;
    Unplayable "unplayable" "Cannot be played" "faults" Count NEVER, 0.0;
}

impl Rule {
    /// Whether it reads the project, and not a take.
    pub fn is_of_setup(self) -> bool {
        self <= Self::Launch
    }

    /// Whether it is mended by correcting roles.
    pub fn is_of_roles(self) -> bool {
        self <= Self::LeftBehind
    }

    /// A figure with its unit: "9.1 cm".
    pub fn quantity(self, value: f32) -> String {
        match self.unit() {
            Unit::Metres => length(value),
            Unit::Degrees if value < 10.0 => format!("{value:.1}°"),
            Unit::Degrees => format!("{value:.0}°"),
            Unit::Times if value < 10.0 => format!("{value:.1}×"),
            Unit::Times => format!("{value:.0}×"),
            Unit::Percent => format!("{value:.0}%"),
            Unit::Count => format!("{value:.0}"),
        }
    }

    pub(crate) fn judge(self, value: f32, size: f32) -> Option<Severity> {
        let [warning, error] = self.limits(size);
        (value > error).then_some(Severity::Error).or((value > warning).then_some(Severity::Warning))
    }
}

pub(crate) fn length(metres: f32) -> String {
    match metres {
        ..0.0995 => format!("{:.1} cm", metres * 100.0),
        ..1.0 => format!("{:.0} cm", metres * 100.0),
        _ => format!("{metres:.1} m"),
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Warning,
    /// It fails `tonus check`.
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        if self == Self::Error { "error" } else { "warning" }
    }
}

/// One rule on one bone, in every take. A warning that grows into an error comes back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dismissal {
    pub rule: Rule,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bone: Option<String>,
    pub severity: Severity,
}

impl FromStr for Rule {
    type Err = tonus_core::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = Self::ALL.iter().copied().find(|rule| rule.name() == name);
        found.ok_or_else(|| unknown("rule", name, Self::ALL.iter().map(|rule| rule.name())))
    }
}

impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
