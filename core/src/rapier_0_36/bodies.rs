//! A character's rigid bodies: making them, reading them and removing them.

use super::calming::Calming;
use super::joints::Joints;
use super::part::{Part, body_collider, set_velocity};
use super::{Sets, to_pose};
use crate::Error;
use crate::collision::pairs::Pair;
use crate::step::State;
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

/// A prop's bone, and its place in the equipment if it has one.
type PropName = (usize, Option<usize>);

/// What the world was last shown of a character that solves itself.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Showing {
    pub is_absent: bool,
    pub is_asleep: bool,
    pub is_watched: bool,
}

/// A character's share of a rapier world. It holds only handles.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Bodies {
    pub(super) parts: Vec<Part>,
    /// Each prop's name, body and collider.
    pub(super) props: Vec<(PropName, usize, ColliderHandle)>,
    /// Whether rapier solves them. Otherwise they are kinematic, and only show where the character is.
    pub(super) is_dynamic: bool,
    pub(super) showing: Showing,
    /// The rest is for bodies that rapier solves. First the fixed body that pins hang from, and the stand-ins.
    pub(super) helpers: Vec<RigidBodyHandle>,
    pub(super) joints: Joints,
    /// The pairs that pass through each other for now.
    pub(super) waivers: Vec<(Pair, ImpulseJointHandle)>,
    #[serde(skip)]
    pub(super) calming: Calming,
}

impl Bodies {
    pub(crate) fn insert(sets: &mut Sets, state: &State, is_dynamic: bool) -> Self {
        let mut helpers = Vec::from_iter(is_dynamic.then(|| sets.bodies.insert(RigidBodyBuilder::fixed())));
        let mut parts = Vec::<Part>::with_capacity(state.bodies.len());
        let placed = |body: usize| {
            RigidBodyBuilder::kinematic_position_based().pose(to_pose(&state.bodies[body].simulated))
        };
        for (index, bound) in state.binding.bodies.iter().enumerate() {
            // A sword swing turns more than the 45° a step that rapier otherwise allows.
            let body =
                sets.bodies.insert(placed(index).allow_fast_rotation(true).gyroscopic_forces_enabled(false));
            let collider = body_collider(&bound.geometry[0]);
            let collider = sets.colliders.insert_with_parent(collider, body, sets.bodies);
            let holder = bound.parent.filter(|_| is_dynamic).map(|parent| {
                if !state.binding.is_passenger_root(index) {
                    return parts[parent].body;
                }
                helpers.push(sets.bodies.insert(placed(parent)));
                helpers[helpers.len() - 1]
            });
            parts.push(Part { body, collider, holder, anchor: state.targets.end_joints[index].position });
        }
        let (props, showing, joints, waivers, calming) = Default::default();
        let mut bodies = Self { parts, props, is_dynamic, showing, helpers, joints, waivers, calming };
        bodies.follow_props(sets, state);
        if is_dynamic {
            bodies.hand_to_rapier(sets, state);
        } else {
            bodies.describe(sets, state);
        }
        bodies
    }

    fn hand_to_rapier(&mut self, sets: &mut Sets, state: &State) {
        for (index, part) in self.parts.iter().enumerate() {
            self.apply_values(sets, state, index);
            let body = &mut sets.bodies[part.body];
            // Contacts move a passenger and never what it touches.
            body.set_dominance_group(-i8::from(state.binding.bodies[index].passenger));
            set_velocity(body, state.velocities[index]);
        }
        self.joints = Joints::insert(sets, state, &self.parts, self.helpers[0]);
        self.waive_exempt(sets, state);
        self.waive_overlaps(sets, state, &mut Default::default(), |body| state.bodies[body].simulated);
    }

    pub(crate) fn remove(self, sets: &mut Sets) {
        for body in self.parts.iter().map(|part| part.body).chain(self.helpers) {
            sets.remove_body(body);
        }
    }

    /// After this, indexing the sets with the handles of the first `count` bodies cannot panic. A step that touches
    /// none looks at one, which tells the wrong world.
    pub(super) fn validate_present(&self, sets: &Sets, count: usize) -> Result<(), Error> {
        let bodies = self.parts.iter().map(|part| &part.body).chain(&self.helpers);
        let props = self.props.iter().map(|(.., collider)| collider);
        let colliders = self.parts.iter().map(|part| &part.collider).chain(props);
        let is_present = bodies.take(count).all(|&body| sets.bodies.contains(body))
            && colliders.take(count).all(|&collider| sets.colliders.contains(collider));
        let reason = "its bodies are not in this world. Pass the world that it was spawned in";
        Error::unless(is_present, "the character", reason)
    }
}
