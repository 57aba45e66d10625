//! Ten light links and a heavy weight: the settings that calm joints, side by side.

use super::characters::project_of;
use super::parts::forward_path;
use tonus_assets::chain::{ANCHOR, LINK_LENGTH, LINK_RADIUS, LINKS};
use tonus_core::authoring::Channel::*;
use tonus_core::authoring::{Body, Profile, Ragdoll, SelfCollision, Shape, Solver, TuningFile};
use tonus_lab::model::scenario::{Comparison, Held, Length, RootPath, Scenario};
use tonus_lab::{Document, Error};

const PROFILE: &str = "hanging";
/// Metres between the chains.
const SPACING: f32 = 0.55;
/// Metres: enough to keep the weight of a stretched chain off the floor.
const RAISED: f32 = 0.9;

pub(super) fn chain() -> Result<Document, Error> {
    let mut document = project_of("chain", &tonus_assets::chain::chain())?;
    let project = &mut document.project;
    let plain = Solver {
        self_collision: SelfCollision::Off,
        max_mass_ratio: 0.0,
        always_full: true,
        ..Solver::default()
    };
    let mut hanging = Profile::default();
    hanging.values.all.0.extend([(Muscle, 0.0), (Assist, 0.0), (Support, 0.0), (RootInertia, 1.0)]);
    hanging.values.set(ANCHOR, Mode, 0.0);
    project.tuning = TuningFile {
        solver: Solver { substeps: 16, rope: true, ..plain },
        profiles: [(PROFILE.to_owned(), hanging)].into(),
        default_profile: Some(PROFILE.to_owned()),
        ..TuningFile::new(links(&project.tuning.ragdoll))
    };
    project.scenarios = vec![yank(10.0, 0.1, plain), yank(100.0, 0.17, plain)];
    Ok(document)
}

/// The fitted bodies as plain rods of 1 kg, on joints without limits.
fn links(fitted: &Ragdoll) -> Ragdoll {
    let shape = Shape::Capsule {
        a: [0.0, -LINK_RADIUS, 0.0],
        b: [0.0, LINK_RADIUS - LINK_LENGTH, 0.0],
        radius: LINK_RADIUS,
    };
    let link = |body: &Body| match body.parent {
        Some(_) => Body { mass: 1.0, shape: shape.clone(), limit: None, ..body.clone() },
        None => Body { mass: 1.0, ..body.clone() },
    };
    Ragdoll { bodies: fitted.bodies.iter().map(link).collect(), ..fitted.clone() }
}

fn yank(kilograms: f32, radius: f32, plain: Solver) -> Scenario {
    let center = [0.0, -LINK_LENGTH - 0.5 * radius, 0.0];
    let ball = Shape::Capsule { a: center, b: center, radius };
    let settings = [
        ("plain", plain, None),
        ("8 iterations", Solver { iterations: 8, ..plain }, None),
        ("32 substeps", Solver { substeps: 32, ..plain }, None),
        ("inertia × 25", plain, Some("all.inertia=25")),
        ("mass ratio 1.2", Solver { max_mass_ratio: 1.2, ..plain }, None),
        ("rope", Solver { rope: true, ..plain }, None),
        ("projection", Solver { projection: true, ..plain }, None),
        ("exact joints", Solver { reduced_coordinates: true, ..plain }, None),
    ];
    let compare = |(place, (label, solver, set)): (u8, (&str, Solver, Option<&str>))| Comparison {
        label: label.to_owned(),
        solver,
        set: set.map(str::to_owned).into_iter().collect(),
        offset: [SPACING * f32::from(place), 0.0, 0.0],
    };
    Scenario {
        name: format!("{kilograms}-kg"),
        about: format!(
            "The anchor moves 2 m in a quarter of a second, with {kilograms} kg on the chain's end."
        ),
        length: Length::Seconds(2.5),
        path: RootPath {
            start: [0.0, RAISED, 0.0],
            ..forward_path(&[[0.25, 0.0, 0.0], [0.375, 16.0, 0.0], [0.5, 0.0, 0.0]])
        },
        held: vec![Held { bone: LINKS[LINKS.len() - 1].to_owned(), shape: ball, mass: kilograms }],
        comparisons: (1..).zip(settings).map(compare).collect(),
        ..Scenario::default()
    }
}
