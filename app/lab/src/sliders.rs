//! The three plain sliders. Each sets a few channels, and reads its position back from the first of them, so
//! nothing is stored but the channels.

use crate::paint::values_mut;
use tonus_core::authoring::Channel::{self, *};
use tonus_core::authoring::TuningFile;

/// Hz, at the loose and the tight end. Looser than this is limp, which is a profile's job.
const FREQUENCY: [f32; 2] = [1.0, 15.0];
/// Degrees of `max_drift` from the middle to the tight end; toward the loose end it opens fully.
const DRIFT: f32 = 25.0;
/// The damping ratio at the bouncy and the dead end.
const DAMPING: [f32; 2] = [0.2, 2.0];
const BOUNCIEST: f32 = 0.7;
/// What is left of `support` at the heavy end.
const LEAST_SUPPORT: f32 = 0.5;

/// Each runs from 0 at its first word to 1 at its second.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Slider {
    LooseToTight,
    LightToHeavy,
    BouncyToDead,
}

impl Slider {
    pub const ALL: [Self; 3] = [Self::LooseToTight, Self::LightToHeavy, Self::BouncyToDead];

    pub fn ends(self) -> [&'static str; 2] {
        match self {
            Self::LooseToTight => ["Loose", "Tight"],
            Self::LightToHeavy => ["Light", "Heavy"],
            Self::BouncyToDead => ["Bouncy", "Dead"],
        }
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::LooseToTight => {
                "How closely it keeps to your keyframes. It sets muscle and max drift, and the root body's pin."
            }
            Self::LightToHeavy => {
                "How much it lags, follows through and sags. It sets assist, root inertia and support."
            }
            Self::BouncyToDead => "How long it wobbles and rebounds. It sets damping and restitution.",
        }
    }

    /// What it sets at a position. The root body has no joint, so its pin stands for its muscle.
    fn settings(self, position: f32, is_root: bool) -> Vec<(Channel, f32)> {
        let (lower_half, upper_half) = ((2.0 * position).min(1.0), (2.0 * position - 1.0).max(0.0));
        let frequency = FREQUENCY[0] + (FREQUENCY[1] - FREQUENCY[0]) * position * position;
        match self {
            Self::LooseToTight if is_root => vec![(Pin, frequency), (Muscle, frequency)],
            Self::LooseToTight => {
                vec![
                    (Muscle, frequency),
                    (MaxDrift, (DRIFT + (180.0 - DRIFT) * (1.0 - lower_half).powi(2)).round()),
                ]
            }
            Self::LightToHeavy => vec![
                (Assist, 1.0 - position),
                (RootInertia, lower_half),
                (Support, 1.0 - (1.0 - LEAST_SUPPORT) * upper_half),
            ],
            Self::BouncyToDead => vec![
                (Damping, DAMPING[0] * (DAMPING[1] / DAMPING[0]).powf(position)),
                (Restitution, BOUNCIEST * (1.0 - lower_half)),
            ],
        }
    }

    /// Where it stands for one body, in a profile or in the base values.
    pub fn position(self, tuning: &TuningFile, profile: Option<&str>, body: usize) -> f32 {
        let bone = tuning.ragdoll.bodies.get(body).map_or("", |body| &body.bone);
        let value = |channel| tuning.value(profile, bone, channel);
        let position = match self {
            Self::LooseToTight => {
                let frequency = value(if body == 0 { Pin } else { Muscle });
                ((frequency - FREQUENCY[0]).max(0.0) / (FREQUENCY[1] - FREQUENCY[0])).sqrt()
            }
            Self::LightToHeavy => 1.0 - value(Assist),
            Self::BouncyToDead => (value(Damping) / DAMPING[0]).ln() / (DAMPING[1] / DAMPING[0]).ln(),
        };
        position.clamp(0.0, 1.0)
    }

    pub fn set(self, tuning: &mut TuningFile, profile: Option<&str>, bodies: &[usize], position: f32) {
        for &body in bodies {
            let Some(bone) = tuning.ragdoll.bodies.get(body).map(|body| body.bone.clone()) else { continue };
            for (channel, value) in self.settings(position.clamp(0.0, 1.0), body == 0) {
                let value = (value * 1000.0).round() / 1000.0;
                if tuning.value(profile, &bone, channel) != value {
                    values_mut(tuning, profile).set(&bone, channel, value);
                }
            }
        }
    }
}
