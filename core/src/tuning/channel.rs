//! The channels, each declared once. The inspector, the brush, `--set` and the files all read this table.

/// What is known about a channel.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ChannelSpec {
    /// In files and on the command line.
    pub name: &'static str,
    /// In the editor.
    pub label: &'static str,
    /// Empty for a plain share or ratio.
    pub unit: &'static str,
    /// The least value allowed.
    pub min: f32,
    /// The greatest value allowed.
    pub max: f32,
    /// Where sliders and heat maps end; typed values may go on to `max`.
    pub slider_max: f32,
    /// The value where nothing sets it.
    pub default: f32,
    /// Names of the values 0, 1, … for a channel that is a choice; otherwise empty.
    pub choices: &'static [&'static str],
    /// Hidden from a new user.
    pub advanced: bool,
    /// One sentence in an animator's words.
    pub help: &'static str,
}

macro_rules! channels {
    ($($variant:ident $name:literal $label:literal $unit:literal $min:literal ..= $max:literal, slider $slider:literal,
       default $default:literal, advanced $advanced:literal, $choices:expr, $help:literal;)*) => {
        /// One paintable per-body value.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
        pub enum Channel {
            $(#[doc = $help] #[serde(rename = $name)] $variant,)*
        }

        impl Channel {
            /// Every channel, in the inspector's order.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            /// Its declaration.
            pub const fn spec(self) -> &'static ChannelSpec {
                match self {
                    $(Self::$variant => &ChannelSpec {
                        name: $name, label: $label, unit: $unit, min: $min, max: $max, slider_max: $slider,
                        default: $default, choices: $choices, advanced: $advanced, help: $help,
                    },)*
                }
            }
        }
    };
}

// A new one goes last: snapshots hold the values in this order.
channels! {
    Influence "influence" "Influence" "" 0.0..=1.0, slider 1.0, default 1.0, advanced false, &[],
        "How much of the simulation is drawn: 0 is exactly your keyframes, 1 is all physics.";
    Muscle "muscle" "Muscle" "Hz" 0.0..=60.0, slider 15.0, default 5.0, advanced false, &[],
        "How quickly the joint springs back to its keyframe: 0 is limp, 4 is relaxed, 10 is tense.";
    Damping "damping" "Damping" "×" 0.0..=10.0, slider 2.0, default 1.0, advanced false, &[],
        "How the spring settles: under 1 it overshoots and wobbles, at 1 it just arrives, over 1 it creeps.";
    Pin "pin" "Pin" "Hz" 0.0..=60.0, slider 15.0, default 0.0, advanced false, &[],
        "How firmly the body is held to its keyframed place in the world: 0 leaves it to its joints.";
    Friction "friction" "Friction" "" 0.0..=2.0, slider 2.0, default 0.6, advanced false, &[],
        "How much the body grips what it touches: 0 is ice, 0.6 is clothing, 1 is rubber.";
    Restitution "restitution" "Restitution" "" 0.0..=1.0, slider 1.0, default 0.0, advanced false, &[],
        "How much the body bounces off what it hits: 0 lands dead, 1 keeps all its speed.";
    MaxTorque "max_torque" "Max torque" "×" 0.0..=1000.0, slider 60.0, default 30.0, advanced true, &[],
        "The joint's strength: at 1 it can just hold the limb out level against gravity.";
    Snap "snap" "Snap" "" 0.0..=1.0, slider 1.0, default 0.0, advanced true, &[],
        "The share of the way back to the keyframe that the body is moved every 1/60 s, whatever it weighs.";
    Assist "assist" "Assist" "" 0.0..=1.0, slider 1.0, default 1.0, advanced true, &[],
        "How much the body is helped through the clip's own moves: less gives lag and follow-through.";
    Support "support" "Support" "" 0.0..=1.0, slider 1.0, default 1.0, advanced true, &[],
        "The share of the body's weight that is carried for it, so that a soft limb does not sag.";
    RootInertia "root_inertia" "Root inertia" "" 0.0..=1.0, slider 1.0, default 0.0, advanced true, &[],
        "How much the body is left behind when the whole character starts, stops or turns.";
    MaxDrift "max_drift" "Max drift" "°" 0.0..=180.0, slider 180.0, default 180.0, advanced true, &[],
        "The furthest that the joint may stray from its keyframe: 180 is no limit.";
    MaxLag "max_lag" "Max lag" "cm" 0.0..=200.0, slider 50.0, default 200.0, advanced true, &[],
        "How far a fast move of the clip may leave the body behind, on a character 1.8 m tall: 200 is no limit.";
    JointFriction "joint_friction" "Joint friction" "×" 0.0..=100.0, slider 5.0, default 1.0, advanced true, &[],
        "The stiffness left in a limp joint: 0 swings like a puppet, 1 falls like a body.";
    Drag "drag" "Drag" "1/s" 0.0..=100.0, slider 10.0, default 0.0, advanced true, &[],
        "How much the air holds the body back, and how much wind carries it along.";
    Inertia "inertia" "Inertia" "×" 0.1..=100.0, slider 25.0, default 1.0, advanced true, &[],
        "How hard the body is to turn: more calms a small, shaky body.";
    Mode "mode" "Mode" "" 0.0..=1.0, slider 1.0, default 1.0, advanced true, &["animated", "simulated"],
        "An animated body follows its keys exactly and pushes others; a simulated one can be pushed.";
    Jiggle "jiggle" "Jiggle" "" 0.0..=1.0, slider 1.0, default 0.0, advanced false, &[],
        "How much the flesh bounces about its bone: 0 is firm, 0.3 is a cheek, 0.7 a belly or a pack.";
    Squash "squash" "Squash" "" 0.0..=1.0, slider 1.0, default 0.5, advanced true, &[],
        "How much jiggling flesh stretches and flattens as it moves. Its volume stays the same.";
}

impl<'de> serde::Deserialize<'de> for Channel {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Self::from_name(&name).ok_or_else(|| {
            let known = Self::ALL.map(|channel| channel.spec().name).join(", ");
            serde::de::Error::custom(format!("unknown channel \"{name}\" (the channels are {known})"))
        })
    }
}

impl Channel {
    /// The channel with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|channel| channel.spec().name.eq_ignore_ascii_case(name))
    }

    /// The nearest allowed value.
    pub fn clamp(self, value: f32) -> f32 {
        let spec = self.spec();
        let value = if value.is_nan() { spec.default } else { value.clamp(spec.min, spec.max) };
        if spec.choices.is_empty() { value } else { value.round() }
    }

    /// Reads a number, or the name of a choice. The error says what is allowed.
    pub fn parse(self, text: &str) -> Result<f32, String> {
        let choice = self.spec().choices.iter().position(|choice| choice.eq_ignore_ascii_case(text.trim()));
        match choice.map(|index| index as f32).or_else(|| text.trim().parse().ok()) {
            Some(value) => self.validate(value),
            None => Err(self.refusal(&format!("\"{text}\""))),
        }
    }

    /// Passes an allowed value through. The error says what is allowed.
    pub fn validate(self, value: f32) -> Result<f32, String> {
        if self.clamp(value) == value { Ok(value) } else { Err(self.refusal(&value.to_string())) }
    }

    fn refusal(self, found: &str) -> String {
        let ChannelSpec { name, min, max, choices, .. } = self.spec();
        if choices.is_empty() {
            format!("{name} is {found}, and must be a number from {min} to {max}")
        } else {
            format!("{name} is {found}, and must be {}", choices.join(" or "))
        }
    }
}
