//! The settings of a character that stands by itself, each declared once.
//!
//! Forces are in body weights and lengths in leg lengths. Seconds and hertz are those of a human, and scale
//! with the square root of the leg's length. A setting therefore means the same at any mass and size.

use super::setting::Setting;
use crate::Error;
use serde::{Deserialize, Serialize};

macro_rules! settings {
    ($($name:ident $group:literal $label:literal $unit:literal $min:literal ..= $max:literal, $default:literal,
       $help:literal;)*) => {
        /// The gains of a character that stands by itself.
        #[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(default, deny_unknown_fields)]
        pub struct Balance {
            $(#[doc = $help] pub $name: f32,)*
        }

        impl Default for Balance {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Balance {
            /// Every setting, in the editor's order.
            pub const SETTINGS: &[Setting<Self>] = &[$(Setting {
                name: stringify!($name), group: $group, label: $label, unit: $unit, min: $min, max: $max,
                help: $help, value: |balance| &mut balance.$name,
            },)*];
        }
    };
}

settings! {
    hip_height "Posture" "Hip height" "legs" 0.6..=0.99, 0.96,
        "How straight the legs stand: 0.96 is at ease, 0.8 is a wrestler's crouch.";
    stance_width "Posture" "Stance width" "legs" 0.0..=0.6, 0.06,
        "How much further apart the feet stand than the hips are wide.";
    lean "Posture" "Lean" "°" -15.0..=45.0, 2.0,
        "How far the trunk leans forward.";
    leg_muscle "Posture" "Leg muscle" "Hz" 1.0..=20.0, 6.5,
        "How firmly the legs hold their pose and follow a step.";
    trunk_muscle "Posture" "Trunk muscle" "Hz" 0.5..=20.0, 4.0,
        "How firmly the back and the neck hold their pose.";
    arm_muscle "Posture" "Arm muscle" "Hz" 0.5..=20.0, 2.0,
        "How firmly an idle arm holds its pose: less lets it swing.";
    carry "Height" "Carry" "weights" 0.0..=1.5, 0.4,
        "The share of the weight that is always lifted while a foot is down. The legs bear the rest.";
    height_p "Height" "Proportional" "" 0.0..=60.0, 8.0,
        "How hard low hips are lifted: weights for each leg length that they are too low.";
    height_i "Height" "Integral" "" 0.0..=1000.0, 15.0,
        "How quickly the lift grows while the hips stay low. Too much launches the character.";
    height_d "Height" "Derivative" "" 0.0..=10.0, 1.5,
        "How much the hips' rise and fall is damped. Too little makes them bob.";
    windup "Height" "Windup limit" "weights" 0.0..=5.0, 0.2,
        "The most lift that the integral may build up.";
    brace "Bracing" "Brace" "Hz" 0.0..=4.0, 0.6,
        "How quickly the body is brought back over its feet, or up to walking speed.";
    max_brace "Bracing" "Max brace" "weights" 0.0..=2.0, 0.25,
        "The hardest push that is resisted. Beyond it the character has to step.";
    upright "Bracing" "Upright" "Hz" 0.0..=8.0, 2.5,
        "How quickly the trunk is turned back upright.";
    max_spin "Bracing" "Max spin" "rad/s" 1.0..=60.0, 20.0,
        "The fastest that any body may turn.";
    step_s "Steps" "Step time" "s" 0.15..=1.0, 0.38,
        "How long a foot is in the air.";
    step_height "Steps" "Step height" "legs" 0.02..=0.4, 0.12,
        "How high a foot is lifted.";
    step_after "Steps" "Step after" "legs" 0.05..=0.6, 0.16,
        "How far a foot may be from where it is needed before it steps.";
    walk_speed "Steps" "Walk speed" "legs/s" 0.1..=2.0, 1.1,
        "How fast the character walks to a goal.";
    look "Head and hands" "Look" "Hz" 0.1..=8.0, 1.5,
        "How quickly the head turns to what it looks at.";
    look_limit "Head and hands" "Look limit" "°" 0.0..=120.0, 70.0,
        "The furthest that the head turns from the chest. The neck's own limits hold too.";
    reach_force "Head and hands" "Reach force" "weights" 0.0..=3.0, 0.4,
        "The most force that moves a reaching hand or foot, or a weapon.";
    strike_force "Head and hands" "Strike force" "weights" 0.0..=5.0, 1.0,
        "The most force behind a strike.";
    recovery_s "Damage" "Recovery" "s" 0.1..=60.0, 3.0,
        "How long it takes for two thirds of the passing damage to wear off.";
    lasting "Damage" "Lasting share" "" 0.0..=1.0, 0.15,
        "The share of all damage that never wears off.";
    down_s "Damage" "Time down" "s" 0.0..=30.0, 1.5,
        "The least time that a fallen character lies before it gets up.";
    rise_s "Damage" "Rise time" "s" 0.8..=6.0, 2.2,
        "How long getting up takes.";
}

impl Balance {
    pub(super) fn validate(mut self) -> Result<(), Error> {
        Self::SETTINGS.iter().try_for_each(|setting| setting.validate("balance", &mut self))
    }
}
