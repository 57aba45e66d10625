//! Where a value comes from.

use crate::editor::Shared;
use tonus_core::authoring::Channel;

/// The layers that a value falls through, from the bottom.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Default,
    Base,
    /// The profile's value for every body.
    Profile,
    /// The profile's value for this body.
    Body,
}

impl Source {
    pub fn of(shared: &Shared, body: usize, channel: Channel) -> Self {
        let (tuning, bone) = (shared.project.tuning(), shared.project.bone_of(body));
        let values = tuning.profiles.get(&shared.chosen.profile).map(|profile| &profile.values);
        if values.is_some_and(|values| values.own(bone, channel).is_some()) {
            Self::Body
        } else if values.is_some_and(|values| values.get(bone, channel).is_some()) {
            Self::Profile
        } else if tuning.base.get(bone, channel).is_some() {
            Self::Base
        } else {
            Self::Default
        }
    }

    /// Fits the inspector's narrow column.
    pub fn tag(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Base => "base",
            Self::Profile => "profile",
            Self::Body => "body",
        }
    }

    pub fn explanation(self, profile: &str) -> String {
        match self {
            Self::Default => "Nothing sets it, so it has the channel's default.".into(),
            Self::Base => format!("From the base values, because “{profile}” leaves it unset."),
            Self::Profile => format!("Set for every body in “{profile}”."),
            Self::Body => format!("Set body by body in “{profile}”."),
        }
    }
}
