//! What a character does by itself over its clips, each behaviour declared once.
//!
//! As in [`balance`](super::balance), lengths are in leg lengths and times are a human's.

use super::recording::Acted;
use super::setting::Setting;
use crate::Error;
use serde::{Deserialize, Serialize};

/// What is known about one behaviour.
#[derive(Debug, Clone, Copy)]
#[cfg_attr(not(feature = "authoring"), expect(dead_code, reason = "only the editor shows the labels"))]
pub struct BehaviourSpec {
    /// In files.
    pub name: &'static str,
    /// In the editor.
    pub label: &'static str,
    /// One sentence in an animator's words.
    pub help: &'static str,
    /// Its switch.
    pub on: fn(&mut Behaviours) -> &mut bool,
    /// Its numbers.
    pub settings: &'static [Setting<Behaviours>],
}

macro_rules! behaviours {
    ($($field:ident: $Type:ident $title:literal $about:literal {
        $($name:ident $label:literal $unit:literal $min:literal ..= $max:literal, $default:literal, $help:literal;)*
        $(+ $extra:ident: $Extra:ty, $extra_help:literal;)?
    })*) => {
        $(
            #[doc = $about]
            #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
            #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
            #[serde(default, deny_unknown_fields)]
            pub struct $Type {
                /// Its switch.
                pub on: bool,
                $(#[doc = $help] pub $name: f32,)*
                $(#[doc = $extra_help] #[serde(skip_serializing_if = "is_default")] pub $extra: $Extra,)?
            }

            impl Default for $Type {
                fn default() -> Self {
                    Self { on: false, $($name: $default,)* $($extra: Default::default(),)? }
                }
            }
        )*

        /// What a character does by itself over its clips. Each behaviour is off unless it says so.
        #[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(default, deny_unknown_fields)]
        pub struct Behaviours {
            $(#[doc = $about] #[serde(skip_serializing_if = "is_default")] pub $field: $Type,)*
        }

        impl Behaviours {
            /// Every behaviour, in the editor's order.
            pub const ALL: &[BehaviourSpec] = &[$(BehaviourSpec {
                name: stringify!($field), label: $title, help: $about, on: |all| &mut all.$field.on,
                settings: &[$(Setting {
                    name: stringify!($name), group: $title, label: $label, unit: $unit, min: $min, max: $max,
                    help: $help, value: |all| &mut all.$field.$name,
                },)*],
            },)*];

            pub(crate) fn any(&self) -> bool {
                $(self.$field.on)||*
            }
        }
    };
}

behaviours! {
    stagger: Stagger "Stagger" "It catches a hit in steps, and goes on with its clip where it then stands." {
        steadiness "Steadiness" "" 0.0..=1.0, 0.25,
            "How soon it is caught: 0 reels on like a drunk, 1 digs in.";
        stride "Stride" "" 0.2..=1.0, 0.5,
            "How far each foot reaches out. Less gives more and smaller steps.";
        step_s "Step time" "s" 0.15..=0.6, 0.3,
            "How long a foot is in the air.";
        step_height "Step height" "legs" 0.04..=0.3, 0.13,
            "How high a foot is lifted.";
        lean "Lean" "°" 0.0..=40.0, 20.0,
            "How far the trunk leans the way that it was pushed.";
        arms "Arms" "" 0.0..=1.0, 0.9,
            "How freely the arms swing for balance. At 0 they keep to the clip.";
        + pose: Option<Acted>, "What the upper body acts, in place of the swinging arms.";
    }
    falling: Falling "Falling" "It breaks a fall with its arms, and keeps its head off the ground." {
        reach "Reach out" "" 0.0..=1.0, 1.0,
            "How far the hands go out to the ground or a wall.";
        protect "Protect head" "" 0.0..=1.0, 1.0,
            "How well the head is tucked in and held back from the impact.";
        flail "Flail" "" 0.0..=1.0, 0.8,
            "How wildly the limbs circle in a long fall.";
        curl "Curl" "" 0.0..=1.0, 0.8,
            "How tightly it curls up in a tumble.";
        trip_speed "Trips above" "m/s" 0.5..=20.0, 2.0,
            "The speed from which a caught foot brings it down.";
        + pose: Option<Acted>, "What it braces with, in place of reaching out.";
    }
    wounds: Wounds "Wounds" "A free hand goes to where it was hit." {
        delay_s "Delay" "s" 0.0..=2.0, 0.15,
            "How long after the hit the hand sets off.";
        hold_s "Hold" "s" 0.0..=30.0, 1.0,
            "How long the hand stays on the wound.";
        fold "Fold" "°" 0.0..=45.0, 12.0,
            "How far the back folds over a wound.";
        + pose: Option<Acted>, "What the upper body clutches with, in place of the reaching hand.";
    }
    dying: Dying "Dying" "It acts a death before it collapses. To see one, try the reaction that kills it." {
        seconds "Time" "s" 0.3..=20.0, 2.0,
            "About how long it takes to die.";
        staggers "Staggers" "" 0.0..=1.0, 1.0,
            "How often it reels a few steps before it drops.";
        sinks "Sinks" "" 0.0..=1.0, 1.0,
            "How often it sinks to its knees and keels over.";
        writhes "Writhes" "" 0.0..=1.0, 1.0,
            "How often it drops at once, and writhes on the ground.";
        + pose: Option<Acted>, "What it writhes with on the ground.";
    }
    getting_up: GettingUp "Getting up" "It gets up by itself after a fall. If that is off, it waits for the game." {
        down_s "Time down" "s" 0.0..=30.0, 0.4,
            "How long it lies still first.";
        speed "Speed" "×" 0.25..=3.0, 1.0,
            "How fast it gets up.";
        + clips: Vec<String>, "The clips that it may get up with. A biped also has two ways of its own.";
    }
    weight: Weight "Weight" "A heavy character's hips sink, and its landings compress." {
        sink "Sink" "legs" 0.0..=0.3, 0.07,
            "How far the hips sink when the profile is at its heaviest.";
        landing "Landings" "" 0.0..=3.0, 1.0,
            "How much further the legs then give at each landing.";
    }
    feet: Feet "Feet" "The feet follow stairs, slopes and rocks." {
        step_up "Highest step" "legs" 0.1..=0.7, 0.5,
            "The most that a foot is raised or lowered. Anything higher is an obstacle.";
    }
    switches: Switches "Clip switches" "A cut from one clip to another is smoothed over." {
        half_life_s "Blend" "s" 0.01..=0.5, 0.07,
            "The time in which half of the jump between the two poses is gone.";
    }
    collisions: Collisions "Collisions" "Props and other characters hit it through the table of hits." {
        least "Ignores under" "m/s" 0.05..=10.0, 0.25,
            "The weakest collision that counts as a hit.";
    }
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Behaviours {
    /// The poses of those that take one, each with its behaviour's name.
    pub fn poses_mut(&mut self) -> [(&'static str, &mut Option<Acted>); 4] {
        [
            ("stagger", &mut self.stagger.pose),
            ("falling", &mut self.falling.pose),
            ("wounds", &mut self.wounds.pose),
            ("dying", &mut self.dying.pose),
        ]
    }

    pub(super) fn validate(mut self) -> Result<(), Error> {
        for spec in Self::ALL {
            let place = format!("behaviours.{}", spec.name);
            spec.settings.iter().try_for_each(|setting| setting.validate(&place, &mut self))?;
        }
        self.poses_mut().into_iter().try_for_each(|(name, pose)| {
            pose.iter().try_for_each(|pose| pose.validate(&format!("behaviours.{name}.pose")))
        })
    }
}
