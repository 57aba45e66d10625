//! Splits a biped's feet at the ball.
//!
//! A foot in one piece puts its tip 5 cm through the floor whenever the heel lifts, and the whole character
//! would hop over it.

use super::plan::Plan;
use crate::model::anatomy::{Part, Role};
use glam::{Quat, Vec3};
use tonus_core::authoring::{Body, Limit, Rigid, Shape};

/// Where along the foot, from the heel, a joint can be its ball. Further on, it only marks the tip.
const BALL: std::ops::RangeInclusive<f32> = 0.4..=0.88;
/// Of the foot's mass and of its height.
const MASS_SHARE: f32 = 0.25;
const HEIGHT_SHARE: f32 = 0.6;
/// Degrees that toes bend up, and down.
const BEND: [f32; 2] = [-60.0, 20.0];

/// Gives toes bodies of their own, if both feet have them and there is room.
pub(super) fn split_feet(plan: &Plan, bodies: &mut Vec<Body>) {
    let split: Vec<_> =
        (0..bodies.len()).filter_map(|foot| Some((foot, split_foot(plan, foot, &bodies[foot])?))).collect();
    if plan.upright && split.len() == 2 && bodies.len() + split.len() <= plan.budget() {
        for (foot, [heel, toes]) in split {
            bodies[foot] = heel;
            bodies.push(toes);
        }
    }
}

fn split_foot(plan: &Plan, index: usize, foot: &Body) -> Option<[Body; 2]> {
    let (Role::Sided(side, Part::Foot), &Shape::Box { center, rotation, half }) =
        (plan.segments[index].role, &foot.shape)
    else {
        return None;
    };
    let role = Role::Sided(side, Part::Toes);
    let bone = role.find(plan.roles).filter(|&bone| plan.owner[bone] == Some(index))?;
    let name = &plan.geometry.rig.skeleton.names()[bone];
    let (axes, half, rest) =
        (Quat::from_array(rotation), Vec3::from(half), plan.geometry.rest[bone].position);
    let from_ankle = rest - Vec3::from(foot.rest);
    let ball = axes.conjugate() * (from_ankle - Vec3::from(center));
    if !BALL.contains(&(0.5 + 0.5 * ball.z / half.z)) || foot.riders.contains(name) {
        return None;
    }
    let part = |min: Vec3, max: Vec3, origin: Vec3| Shape::Box {
        center: (Vec3::from(center) + axes * min.midpoint(max) - origin).into(),
        rotation,
        half: ((max - min) / 2.0).into(),
    };
    let top = (2.0 * HEIGHT_SHARE - 1.0) * half.y;
    let middle = Quat::from_axis_angle(axes * Vec3::X, BEND[0].midpoint(BEND[1]).to_radians());
    let range = (BEND[1] - BEND[0]) / 2.0;
    // A rest pose that is not a standing one has the toes turned against the foot.
    let turn = plan.geometry.rest_from_figure(bone)
        * plan.geometry.rest_from_figure(plan.segments[index].bone).conjugate();
    let (frame, center) = ((turn * axes).to_array(), (middle * turn.conjugate()).to_array());
    let toes = Body {
        bone: name.clone(),
        parent: Some(foot.bone.clone()),
        role: Some(role.name().to_owned()),
        rest: rest.into(),
        mass: foot.mass * MASS_SHARE,
        shape: part((-half).with_z(ball.z), half.with_y(top), from_ankle)
            .moved(&Rigid::new(Vec3::ZERO, turn)),
        limit: Some(Limit { frame, center, swing: 5.0, twist: [-range, range] }),
        riders: Vec::new(),
        passenger: false,
        strand: None,
    };
    let heel = part(-half, half.with_z(ball.z), Vec3::ZERO);
    Some([Body { mass: foot.mass - toes.mass, shape: heel, ..foot.clone() }, toes])
}
