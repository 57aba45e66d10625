//! A request resolved against a document: everything that a take depends on.

mod acting;
mod climbing;
mod floor;
mod footing;
mod furnishing;
mod gaits;
pub(super) mod keys;
mod others;
mod resolve;
mod rise;
mod run_up;
mod start;
mod stride;
mod walls;

pub use acting::Sight;
pub use floor::Floor;
pub use furnishing::Look;
pub use gaits::{Gait, Gaits};
pub use others::CharacterKind;
pub use stride::Stride;

use super::PlacedStage;
use super::levels::{Levels, ModelPart};
use crate::Library;
use crate::model::anatomy::Role;
use crate::model::clips::Motion;
use crate::model::error::unknown;
use crate::model::scenario::{Cue, Detail, Objects, Release, Route, Scenario, Target};
use crate::stage::Stage;
use footing::Footing;
use glam::Vec3;
use others::Seat;
use std::collections::BTreeMap;
use std::sync::Arc;
use tonus_core::Tuning;
use tonus_core::authoring::{Ragdoll, file};

/// The name of the endless floor, which every scenario without a stage has.
pub const FLOOR: &str = "floor";
/// Seconds that a loop plays before time 0, so that its first frame already has its lag.
const LOOP_PRE_ROLL: f64 = 1.0;
/// Seconds that any other clip holds its first pose, to come out of the floor.
const HOLD_PRE_ROLL: f64 = 0.25;

/// One character's part in a scenario.
#[derive(Debug, Clone)]
pub struct Shot {
    pub kind: CharacterKind,
    pub library: Arc<Library>,
    /// With the request's assignments in it.
    pub tuning: Tuning,
    /// As it is saved, on the stage that was asked for. All the characters of a take share it, and each has its own
    /// version of the next seven fields.
    pub scenario: Arc<Scenario>,
    pub objects: Objects,
    /// Raised for a release.
    pub path: Route,
    pub release: Option<Release>,
    pub cues: Vec<Cue>,
    pub targets: BTreeMap<tonus_core::Hand, Target>,
    pub detail: Detail,
    pub seed: u32,
    pub motion: Arc<Motion>,
    /// What is blended by speed while one of them is the clip.
    pub gaits: Option<Arc<Gaits>>,
    /// By clip: the velocity at which it carries the root, if the scenario follows the stride.
    pub(super) strides: BTreeMap<String, Vec3>,
    pub profile: Option<String>,
    pub fps: f64,
    pub seconds: f64,
    /// The scenario's stage, if it has one.
    pub stage: Option<Arc<PlacedStage>>,
    pub levels: Levels,
    /// By prop.
    pub looks: BTreeMap<usize, Look>,
    /// Per item of the equipment, if it is from a file of its own.
    pub item_models: Vec<Option<ModelPart>>,
    /// If it has no stage.
    pub floor: Floor,
    /// `None` on a floor with nothing to climb, and for a companion, whose feet are not on the ground.
    pub(super) footing: Option<Arc<Footing>>,
    /// The further characters that have a world of their own, but for the crowd.
    pub(super) others: Vec<Shot>,
    /// Those that share this one's world.
    pub(super) guests: Vec<Shot>,
    /// Whether the scenario's grips are this character's.
    pub(super) holds_on: bool,
    /// A companion's.
    pub(crate) seat: Option<Seat>,
    /// The time at which the first clip is at its start: 0, except for a member of a crowd.
    pub(super) clip_start: f64,
    /// `None` if the tuning has no layers and no aim.
    pub(super) layers: Option<Arc<tonus_core::Layers>>,
    /// Before their first step.
    pub(crate) cloths: Vec<crate::model::cloth::Cloth>,
}

impl Shot {
    /// Whether it rides another character.
    pub fn is_companion(&self) -> bool {
        self.kind == CharacterKind::First && self.scenario.carrier.is_some()
    }

    pub fn ragdoll(&self) -> &Ragdoll {
        &file(&self.tuning).ragdoll
    }

    /// A bone by its name, or else by its role. `chest` is the highest body of the trunk, whatever the rig has.
    pub fn bone(&self, name_or_role: &str) -> Result<usize, tonus_core::Error> {
        let (skeleton, roles, bodies) =
            (&self.library.rig.skeleton, &self.library.roles, &self.ragdoll().bodies);
        let role = Role::from_name(name_or_role);
        if role == Some(Role::Chest) {
            let with_body = |role: Role| {
                role.find(roles).filter(|&bone| self.ragdoll().find(&skeleton.names()[bone]).is_some())
            };
            let trunk = [Role::UpperChest, Role::Chest, Role::Spine].into_iter().find_map(with_body);
            if let Some(bone) = trunk.or_else(|| skeleton.find(&bodies[bodies.len().min(2) - 1].bone)) {
                return Ok(bone);
            }
        }
        let found = skeleton.find(name_or_role).or_else(|| role?.find(roles));
        found.ok_or_else(|| unknown("bone or role", name_or_role, bodies.iter().map(|body| &body.bone)))
    }

    /// As [`bone`](Self::bone), but a bone that is called `chest` is that bone.
    pub fn named_bone(&self, name_or_role: &str) -> Result<usize, tonus_core::Error> {
        self.library.rig.skeleton.find(name_or_role).map_or_else(|| self.bone(name_or_role), Ok)
    }

    /// The bone of a hit. One that has a point on a bone means that very bone.
    pub fn hit_bone(&self, name_or_role: &str, has_point: bool) -> Result<usize, tonus_core::Error> {
        if has_point { self.named_bone(name_or_role) } else { self.bone(name_or_role) }
    }

    /// The stage that it plays on, in the stage's own space. [`Shot::stage`] says where that is in the world.
    pub fn generated_stage(&self) -> Option<&Arc<Stage>> {
        self.stage.as_ref().map(|stage| &stage.generated)
    }

    /// The height of the stage's ground under or over a point, or of the floor.
    pub fn ground_under(&self, point: Vec3) -> f32 {
        self.stage.as_ref().map_or(self.floor.solid, |stage| stage.height(point))
    }

    /// The step that starts nearest to a time.
    pub(super) fn step_of(&self, time: f32) -> isize {
        (f64::from(time) * self.step_hz()).round() as isize
    }

    pub fn step_hz(&self) -> f64 {
        f64::from(file(&self.tuning).world.step_hz)
    }

    /// The steps from time 0 to the end.
    pub fn steps(&self) -> usize {
        ((self.seconds * self.step_hz() - super::STEP_SNAP).ceil() as usize).max(1)
    }

    /// The steps before time 0.
    pub fn pre_roll_steps(&self) -> usize {
        let seconds = if self.motion.is_loop() { LOOP_PRE_ROLL } else { HOLD_PRE_ROLL };
        // A second earlier, the loop may be deep in its wall. Rapier would throw the character out, or jam it there.
        let is_rapiers = tonus_core::authoring::file(&self.tuning).solver.always_full;
        if self.release.is_some() {
            0
        } else if is_rapiers && self.motion.is_loop() && self.scenario.wall_in_reach.is_some() {
            1
        } else {
            self.clear_run_up((seconds * self.step_hz()).round() as usize)
        }
    }
}
