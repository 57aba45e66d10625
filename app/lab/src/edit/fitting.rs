//! The automatic ragdoll: [`fit_ragdoll`] turns the roles of a placed rig into bodies.

mod feet;
mod limits;
mod mass;
mod plan;
mod proportions;
mod refit;
mod shapes;
mod skin;
mod solids;
mod toes;

pub(super) use limits::ball;
pub use refit::{ShapeKind, refit_shapes};
pub(crate) use shapes::mirrored;
pub use solids::Convex;

use crate::model::anatomy::{Landmarks, Part, Role, figure, opposites, rounded};
use crate::model::block::map_lengths;
use crate::model::error::FitError;
use crate::{Error, Library};
use glam::Quat;
use itertools::Itertools;
use limits::fit_limits;
use mass::fit_masses;
use plan::Plan;
use shapes::fit_shapes;
use toes::split_feet;
use tonus_core::authoring::{Body, Limit, Ragdoll, Rigid, Shape, TuningFile};
use tonus_formats::Rig;

/// Of the rig's height: 1.5 cm on a human. Bodies this close at rest would rub at the first move.
const TOUCHING: f32 = 0.008;
/// Enough for a hundredth of a millimetre on a human, and short enough to read.
const DIGITS: i32 = 5;

/// The bodies for a rig whose skeleton has its final placement. `roles` has one entry per bone.
pub fn fit_ragdoll(rig: &Rig, roles: &[Option<Role>]) -> Result<Ragdoll, FitError> {
    let names = rig.skeleton.names();
    if names.is_empty() {
        return Err(FitError::NoBones);
    }
    let mut roles = roles.to_vec();
    roles.resize(names.len(), None);
    let mut geometry = figure(rig, &roles);
    if geometry.posed_by_clip
        && let Some(left) = (Landmarks { geometry: &geometry, roles: &roles }).across(Part::UpperLeg)
    {
        geometry.turn(Quat::from_rotation_y(libm::atan2f(left.z, left.x)));
    }
    let plan = Plan::new(&geometry, &roles);
    let segments = &plan.segments;

    let places: Vec<_> = segments.iter().map(|s| (names[s.bone].as_str(), Some(s.role), s.start)).collect();
    let shapes = fit_shapes(&plan, &opposites(&places));
    let volumes: Vec<f32> =
        shapes.iter().map(|shape| Convex::new(shape).map_or(0.0, |solid| solid.volume())).collect();
    let masses = fit_masses(&plan, &shapes, &volumes);
    let limits = fit_limits(&plan, &geometry.sample_clips().concat());

    let length = |metres: f32| to_step(metres, plan.height);
    let body = |index: usize| {
        let segment = &segments[index];
        let turn = geometry.rest_from_figure(segment.bone);
        let body_from_figure = Rigid::new(turn * -segment.start, turn);
        let in_rest_space = |(limit, parent): (Limit, usize)| {
            let parents_turn = geometry.rest_from_figure(segments[parent].bone);
            let center = (parents_turn * Quat::from_array(limit.center) * turn.conjugate()).to_array();
            Limit { frame: (turn * Quat::from_array(limit.frame)).to_array(), center, ..limit }
        };
        Body {
            bone: names[segment.bone].clone(),
            parent: segment.parent.map(|parent| names[segments[parent].bone].clone()),
            role: Some(segment.role.name().to_owned()),
            rest: geometry.rest[segment.bone].position.into(),
            mass: masses[index],
            shape: shapes[index].moved(&body_from_figure),
            limit: limits[index].zip(segment.parent).map(in_rest_space),
            riders: segment.riders.iter().map(|&bone| names[bone].clone()).collect(),
            passenger: false,
            strand: None,
        }
    };
    let mut bodies: Vec<Body> = (0..segments.len()).map(body).collect();
    split_feet(&plan, &mut bodies);
    let tidy = |body: Body| Body {
        rest: body.rest.map(length),
        mass: rounded(body.mass, DIGITS - 1),
        shape: tidy_shape(&body.shape, length),
        limit: body.limit.map(tidy_limit),
        ..body
    };
    let mut ragdoll = Ragdoll {
        height: rounded(plan.height, DIGITS),
        placement: rig.skeleton.placement(),
        bodies: bodies.into_iter().map(tidy).collect(),
        no_collision: Vec::new(),
    };
    TuningFile::new(ragdoll.clone()).validated().map_err(FitError::OutOfRange)?;
    ragdoll.no_collision = touching_pairs(&ragdoll);
    Ok(ragdoll)
}

/// The same for a library's rig, with its file named in any error.
pub(super) fn fit_library(library: &Library, roles: &[Option<Role>]) -> Result<Ragdoll, Error> {
    fit_ragdoll(&library.fitted_rig(), roles)
        .map_err(|source| Error::Fit { file: library.source.path.clone(), source })
}

/// The bodies that overlap or nearly touch at rest, other than a body and its parent.
pub fn touching_pairs(ragdoll: &Ragdoll) -> Vec<[String; 2]> {
    let at_rest = |body: &Body| Convex::new(&body.shape.moved(&Rigid::new(body.rest.into(), Quat::IDENTITY)));
    let bodies = &ragdoll.bodies;
    let solids: Vec<Option<Convex>> = bodies.iter().map(at_rest).collect();
    let touch = |&[a, b]: &[usize; 2]| {
        let gap = solids[a].as_ref().zip(solids[b].as_ref()).map(|(a, b)| a.distance_to(b));
        ragdoll.parent_of(b) != Some(a) && gap.is_some_and(|gap| gap < TOUCHING * ragdoll.height)
    };
    let pairs = (0..ragdoll.solid_count()).array_combinations().filter(touch);
    pairs.map(|pair| pair.map(|body| bodies[body].bone.clone())).collect()
}

/// `value` to the decimal places that `scale` has at [`DIGITS`], so that rounding noise is written as 0.
fn to_step(value: f32, scale: f32) -> f32 {
    let steps = 10f64.powi(DIGITS - libm::log10f(scale).floor() as i32);
    ((f64::from(value) * steps).round() / steps) as f32 + 0.0
}

fn tidy_rotation(rotation: [f32; 4]) -> [f32; 4] {
    rotation.map(|part| to_step(part, 1.0))
}

fn tidy_shape(shape: &Shape, length: impl Fn(f32) -> f32) -> Shape {
    let mut shape = map_lengths(shape, length);
    if let Shape::Box { rotation, .. } = &mut shape {
        *rotation = tidy_rotation(*rotation);
    }
    shape
}

fn tidy_limit(limit: Limit) -> Limit {
    let degrees = |angle: f32| rounded(angle, DIGITS - 1);
    Limit {
        frame: tidy_rotation(limit.frame),
        center: tidy_rotation(limit.center),
        swing: degrees(limit.swing),
        twist: limit.twist.map(degrees),
    }
}
