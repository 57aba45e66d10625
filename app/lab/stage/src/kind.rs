//! The kinds of plant and rock, and how each is best drawn.

use strum::{EnumCount, IntoStaticStr, VariantArray};

/// `kind as usize` is its index in [`Kind::ALL`].
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, EnumCount, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Pine,
    Oak,
    Birch,
    Bush,
    Grass,
    Daisies,
    Poppies,
    Lupins,
    Reeds,
    Boulder,
    /// Too small to collide with.
    Stone,
}

impl Kind {
    pub const ALL: [Self; Self::COUNT] = *Self::VARIANTS.as_array().unwrap();

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn is_plant(self) -> bool {
        !matches!(self, Self::Boulder | Self::Stone)
    }

    pub fn is_tree(self) -> bool {
        matches!(self, Self::Pine | Self::Oak | Self::Birch)
    }

    /// Metres beyond which it is too small to be missed.
    pub fn draw_distance(self) -> f32 {
        match self {
            Self::Pine | Self::Oak | Self::Birch => f32::INFINITY,
            Self::Bush | Self::Boulder => 400.0,
            Self::Reeds | Self::Stone => 90.0,
            Self::Grass | Self::Daisies | Self::Poppies | Self::Lupins => 70.0,
        }
    }

    /// Metres that a point a metre above its origin waves in the breeze.
    pub fn sway(self) -> f32 {
        match self {
            Self::Boulder | Self::Stone => 0.0,
            Self::Pine | Self::Oak | Self::Birch => 0.004,
            Self::Bush => 0.02,
            Self::Grass | Self::Daisies | Self::Poppies | Self::Lupins | Self::Reeds => 0.1,
        }
    }

    /// How mottled it is: 0 for paint, and 1 for rock.
    pub fn grain(self) -> f32 {
        match self {
            Self::Boulder | Self::Stone => 0.8,
            Self::Pine | Self::Oak | Self::Birch | Self::Bush => 0.35,
            _ => 0.0,
        }
    }

    pub fn casts_shadow(self) -> bool {
        self.is_tree() || matches!(self, Self::Bush | Self::Boulder | Self::Stone | Self::Reeds)
    }

    /// The height and radius of the part of a tree that a body can hit, at a scale of 1.
    pub(crate) fn trunk(self) -> Option<(f32, f32)> {
        match self {
            Self::Pine => Some((6.0, 0.19)),
            Self::Oak => Some((3.6, 0.27)),
            Self::Birch => Some((5.0, 0.13)),
            _ => None,
        }
    }
}
