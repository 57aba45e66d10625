//! The stage that a scenario plays on, and where on it.

use super::Scenario;
use crate::model::block::rotation_of;
use crate::model::error::{ensure, invalid};
use crate::stage::{Recipe, Stage};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::str::FromStr;
use tonus_core::Error;
use tonus_core::authoring::Rigid;

/// A stage in place of the floor.
///
/// The scenario's own lengths stay as they are on the floor: the world's origin is the ground at `place`, and its +Z
/// is the way that `place` faces. The stage is moved under the scenario, by [`Place::world_from_stage`].
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StageSetup {
    pub recipe: Recipe,
    pub place: Place,
}

/// Where on a stage or a level a scenario's origin is. As text, `X,Z[,FACING[,HEIGHT]]`.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Place {
    /// Metres along the stage's X and Z, from its middle.
    pub at: [f32; 2],
    /// Degrees of yaw: 0 faces the stage's +Z, and 90 its +X.
    pub facing: f32,
    /// On a level, which may have several storeys: the height of the one that is meant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<f32>,
}

impl Place {
    /// From the stage's space, in which a [`Stage`] is, to a take's world. It only turns about Y.
    pub fn world_from_stage(&self, generated: &Stage) -> Rigid {
        let [x, z] = self.at;
        Rigid::new(Vec3::new(x, generated.height_at(x, z), z), rotation_of([self.facing, 0.0, 0.0])).inverse()
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{},{},{}", self.at[0], self.at[1], self.facing)?;
        self.height.iter().try_for_each(|height| write!(formatter, ",{height}"))
    }
}

impl FromStr for Place {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let numbers: Result<Vec<f32>, _> = text.split(',').map(|number| number.trim().parse()).collect();
        match numbers.as_deref() {
            Ok(&[x, z]) => Ok(Self { at: [x, z], ..Self::default() }),
            Ok(&[x, z, facing]) => Ok(Self { at: [x, z], facing, height: None }),
            Ok(&[x, z, facing, height]) => Ok(Self { at: [x, z], facing, height: Some(height) }),
            _ => Err(invalid(
                text,
                "write a place as X,Z or X,Z,FACING or X,Z,FACING,HEIGHT, like 12.5,-40,90",
            )),
        }
    }
}

impl Scenario {
    pub(super) fn validate_stage(&self) -> Result<(), Error> {
        let Some(StageSetup { recipe, place }) = &self.stage else { return Ok(()) };
        let scenario = format!("scenario \"{}\"", self.name);
        recipe.validate().map_err(|error| invalid(&scenario, error.to_string()))?;
        let half = recipe.size as f32 / 2.0;
        let is_on_stage = place.at.iter().all(|along| along.abs() <= half) && place.facing.is_finite();
        let reason = format!("it is {place}, and X and Z must be on the stage: from -{half} to {half}");
        ensure(is_on_stage, &self.place("stage place"), &reason)
    }
}
