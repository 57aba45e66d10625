//! Many of the character around the first, each in a place, a direction and a phase of its own.

use super::{Detail, Scenario, validate_numbers};
use crate::model::error::ensure;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;
use tonus_core::Error;

/// Radians between one place and the next on a sunflower's spiral, which fills a disc evenly at any count.
const GOLDEN_ANGLE: f32 = 2.399_963;
/// Spacings from the middle to the first place. Neighbours on the spiral are then about one spacing apart.
const FIRST_RADIUS: f32 = 0.59;
/// Spacings that a member strays along each axis, so that the spiral does not show.
const STRAY: f32 = 0.14;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Crowd {
    /// With the first character, which stands in the middle.
    pub count: u32,
    /// Metres between neighbours, about.
    pub spacing: f32,
    /// The most degrees that a member faces to either side of the first.
    pub turn: f32,
    pub seed: u32,
    /// Metres. A member that starts further from the first character is reduced, and at twice this has keys only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub full_within: Option<f32>,
}

impl Default for Crowd {
    fn default() -> Self {
        Self::USUAL
    }
}

/// How one of a crowd differs from the first character.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Member {
    pub offset: Vec3,
    /// Degrees.
    pub yaw: f32,
    /// From 0 to 1: how far out of step it is.
    pub phase: f32,
}

impl Crowd {
    pub const USUAL: Self = Self { count: 25, spacing: 1.8, turn: 20.0, seed: 0, full_within: None };
    /// Each member has a physics world of its own while it is simulated.
    pub const COUNTS: RangeInclusive<u32> = 2..=1000;

    pub fn detail_of(&self, member: &Member) -> Detail {
        match self.full_within {
            Some(reach) if member.offset.length() > 2.0 * reach => Detail::Keys,
            Some(reach) if member.offset.length() > reach => Detail::Reduced,
            _ => Detail::Full,
        }
    }

    /// All but the first character, from the middle outward. A larger count only adds to them.
    pub fn members(&self) -> impl Iterator<Item = Member> + use<> {
        let (Self { count, spacing, turn, .. }, mut random) =
            (*self, fastrand::Rng::with_seed(self.seed.into()));
        (1..count).map(move |index| {
            let [x, z, yaw] = [(); 3].map(|()| 2.0 * random.f32() - 1.0);
            // Starting further out gives the first character as much room as any other.
            let radius = FIRST_RADIUS * (index as f32 + 1.5).sqrt();
            let place = Vec2::from_angle(GOLDEN_ANGLE * index as f32) * radius + STRAY * Vec2::new(x, z);
            let offset = spacing * Vec3::new(place.x, 0.0, place.y);
            Member { offset, yaw: turn * yaw, phase: random.f32() }
        })
    }
}

impl Scenario {
    pub(super) fn validate_crowd(&self) -> Result<(), Error> {
        let Some(crowd) = &self.crowd else { return Ok(()) };
        let place = self.place("crowd");
        let (least, most) = Crowd::COUNTS.into_inner();
        let reason = format!("its count is {}, and must be from {least} to {most}", crowd.count);
        ensure(Crowd::COUNTS.contains(&crowd.count), &place, &reason)?;
        let reason = "a companion or a bout cannot have one. Remove the one or the other";
        ensure(self.can_have_crowd(), &place, reason)?;
        validate_numbers(&format!("{place} spacing"), &[crowd.spacing], 0.0)?;
        validate_numbers(&format!("{place} full_within"), crowd.full_within.as_slice(), 0.0)?;
        validate_numbers(&format!("{place} turn"), &[crowd.turn], 0.0)
    }

    /// Not where the character needs a second one: a carrier or a rival.
    pub fn can_have_crowd(&self) -> bool {
        self.carrier.is_none() && self.balance.is_none_or(|balancing| balancing.bout.is_none())
    }
}
