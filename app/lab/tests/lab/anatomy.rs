//! The automatic ragdoll, on synthetic and real rigs.

mod creatures;
mod fitting;
mod humans;
mod odd_rigs;
mod real_rigs;
mod variants;

use crate::sketch::Sketch;
use glam::{Quat, Vec3};
use std::collections::BTreeMap;
use tonus_core::authoring::{Body, Limit, Ragdoll, Rigid, rest_from_bones};
use tonus_formats::Rig;
use tonus_lab::edit::fitting::{Convex, fit_ragdoll};
use tonus_lab::model::anatomy::{PlacementGuess, Role, find_roles, guess_placement};

/// A rig taken through the whole automatic set-up.
struct Fitted {
    rig: Rig,
    roles: Vec<Option<Role>>,
    guess: PlacementGuess,
    ragdoll: Ragdoll,
}

impl Fitted {
    fn new(mut rig: Rig) -> Self {
        let roles = find_roles(&rig, &BTreeMap::new());
        let guess = guess_placement(&rig, &roles);
        let placement = guess.placement.apply(rig.skeleton.placement());
        rig.skeleton = rig.skeleton.with_placement(placement);
        let ragdoll = fit_ragdoll(&rig, &roles).unwrap();
        Self { rig, roles, guess, ragdoll }
    }

    fn body(&self, role: Role) -> &Body {
        let found = self.ragdoll.bodies.iter().find(|body| body.role.as_deref() == Some(role.name()));
        found.unwrap_or_else(|| panic!("no body is the {}", role.name()))
    }

    fn mass(&self) -> f32 {
        self.ragdoll.bodies.iter().map(|body| body.mass).sum()
    }

    fn solids(&self) -> Vec<Convex> {
        let at_rest = |body: &Body| body.shape.moved(&Rigid::new(body.rest.into(), Quat::IDENTITY));
        self.ragdoll.bodies.iter().map(|body| Convex::new(&at_rest(body)).unwrap()).collect()
    }

    /// The share of vertices within 3 cm, at human size, of a shape.
    fn coverage(&self) -> f32 {
        let (rest, solids) = (rest_from_bones(&self.rig.skeleton), self.solids());
        let skin: Vec<Vec3> = self.rig.meshes.iter().flat_map(|mesh| mesh.skinned_positions(&rest)).collect();
        let near = |point: &&Vec3| {
            solids.iter().any(|solid| solid.distance_to_point(**point) < 0.03 * self.ragdoll.size())
        };
        skin.iter().filter(near).count() as f32 / skin.len() as f32
    }

    /// Whether a joint may turn so far from rest.
    fn allows(&self, role: Role, axis: Vec3, degrees: f32) -> bool {
        within(&self.body(role).limit.unwrap(), Quat::from_axis_angle(axis, degrees.to_radians()))
    }
}

/// Whether a body's turn from rest, in its parent's frame, is inside a limit.
fn within(limit: &Limit, turn: Quat) -> bool {
    let frame = Quat::from_array(limit.frame);
    let turn = (Quat::from_array(limit.center) * frame).inverse() * turn * frame;
    let twist = 2.0 * (turn.x / turn.w).atan().to_degrees();
    (turn * Vec3::X).angle_between(Vec3::X).to_degrees() <= limit.swing + 0.1
        && (limit.twist[0] - 0.1..=limit.twist[1] + 0.1).contains(&twist)
}

/// Checks every role of a sketch, with and without its names and its skin.
fn assert_roles(sketch: &Sketch, what: &str) {
    let unnamed = sketch.clone().unnamed();
    for (variant, rig) in [
        ("named and skinned", sketch.rig(true)),
        ("named", sketch.rig(false)),
        ("skinned", unnamed.rig(true)),
        ("bare", unnamed.rig(false)),
    ] {
        let roles = find_roles(&rig, &BTreeMap::new());
        let wrong = sketch.joints.iter().zip(roles).filter(|(joint, role)| joint.role != *role);
        let wrong: Vec<_> = wrong.map(|(joint, role)| (joint.name.as_str(), role)).collect();
        assert!(wrong.is_empty(), "{what}, {variant}: {wrong:?}");
    }
}
