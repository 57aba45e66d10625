//! One cape on a sprinting figure: this crate against rapier's soft bodies, with no air, which those do not model.
//!
//! `cargo bench -p tonus-cloth --bench soft_body`.

use glam::{Quat, Vec3};
use rapier3d::prelude::*;
use serde_json::Value;
use std::time::Instant;
use tonus_cloth::{Cloth, ClothStep};
use tonus_core::private_world::Character;
use tonus_core::{Detail, Drawn, Step, Transform, Tuning};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const STEPS: usize = 180;
/// m/s, which it reaches in a second.
const SPEED: f32 = 7.0;

fn main() -> Outcome<()> {
    let mut file: Value = serde_json::from_str(include_str!("../tests/fixtures/version_1.tuning.json"))?;
    let sheet = &mut file["extensions"]["tonus_cloth"]["cloths"][0];
    (sheet["drag"], sheet["freedom"], sheet["stiffening"]) =
        (0.into(), Value::Array(vec![]), Value::Array(vec![]));
    let tuning = Tuning::from_json(&file.to_string())?;
    let (poses, mut cape, mut rest) =
        (sprint(&tuning)?, Cloth::all(&tuning, &tuning.skeleton())?.remove(0), vec![]);
    cape.draw(1.0, &poses[0], &mut rest)?;
    let columns = cape.uvs().iter().filter(|uv| uv[1] == 0.0).count();
    let (rest, bone): (Vec<Vec3>, _) = (rest.into_iter().map(Vec3::from).collect(), cape.bone());

    let (ours, stretch) = measure(&poses, &rest, columns, |drawn| {
        let mut points = Vec::new();
        cape.step(ClothStep::new(drawn))?;
        cape.draw(1.0, drawn, &mut points)?;
        Ok(points.into_iter().map(Vec3::from).collect())
    })?;
    println!("{:<44} {:>6.1}% stretch, {ours:>7.0} µs", "tonus-cloth", 100.0 * stretch);
    for (hertz, substeps) in [(30.0, 4), (1000.0, 8), (1000.0, 32)] {
        let mut world = PhysicsWorld::new();
        world.integration_parameters.num_solver_iterations = substeps;
        let bodies =
            file["ragdoll"]["bodies"].as_array().into_iter().flatten().enumerate().map(|(bone, body)| {
                let placed = RigidBodyBuilder::kinematic_position_based().pose(pose_of(&poses[0], bone));
                Ok(world.insert(placed, collider(&body["shape"])?.friction(0.0)).0)
            });
        let bodies: Vec<RigidBodyHandle> = bodies.collect::<Outcome<_>>()?;
        let material =
            SoftBodyMaterial { edge_softness: SpringCoefficients::new(hertz, 1.0), ..Default::default() };
        let grid = SoftBodyBuilder::cloth(Vec3::ZERO, Vec3::Y, Vec3::X, rest.len() / columns, columns);
        let grid = grid.positions(rest.clone()).material(material).mass(0.4).particle_radius(0.025);
        let cloth = world.insert_soft_body(grid.pinned_particles(0..columns as u32));
        let (cost, stretch) = measure(&poses, &rest, columns, |drawn| {
            for (bone, &body) in bodies.iter().enumerate() {
                world.bodies[body].set_next_kinematic_position(pose_of(drawn, bone));
            }
            let carried = pose_of(drawn, bone) * pose_of(&poses[0], bone).inverse();
            for (point, &at) in rest[..columns].iter().enumerate() {
                world.soft_bodies[cloth].set_particle_kinematic_target(point, carried * at);
            }
            world.step();
            Ok(world.soft_bodies[cloth].particle_positions().collect())
        })?;
        let case = format!("rapier, edges of {hertz} Hz, {substeps} substeps");
        println!("{case:<44} {:>6.1}% stretch, {cost:>7.0} µs, {:.1} of ours", 100.0 * stretch, cost / ours);
    }
    Ok(())
}

/// The drawn figure after each step, from the rest pose.
fn sprint(tuning: &Tuning) -> Outcome<Vec<Drawn>> {
    let skeleton = tuning.skeleton();
    let (mut pose, mut root) = (skeleton.rest_pose().to_vec(), Transform::IDENTITY);
    let mut character = Character::new(tuning, &skeleton, Step::new(&pose, root))?;
    character.set_detail(Detail::KeysOnly);
    let mut poses = vec![Drawn::default(); STEPS];
    for (step, drawn) in poses.iter_mut().enumerate() {
        let time = step as f32 * tuning.step_seconds();
        root.translation[2] += SPEED * time.min(1.0) * tuning.step_seconds();
        for (side, swing) in [("left", (10.0 * time).sin()), ("right", -(10.0 * time).sin())] {
            for (part, angle) in [("UpperLeg", 0.7 * swing), ("LowerLeg", 0.7 + 0.7 * swing)] {
                let bone = skeleton.find(&format!("{side}{part}")).ok_or("the fixture has no legs")?;
                pose[bone].rotation = Quat::from_rotation_x(angle * time.min(1.0)).to_array();
            }
        }
        character.step(Step::new(&pose, root))?;
        character.draw(1.0, &pose, root, drawn)?;
    }
    Ok(poses)
}

/// The median microseconds of a step, and the most that any thread stretches.
fn measure(
    poses: &[Drawn],
    rest: &[Vec3],
    columns: usize,
    mut step: impl FnMut(&Drawn) -> Outcome<Vec<Vec3>>,
) -> Outcome<(f64, f32)> {
    let (mut costs, mut most) = (Vec::new(), 0.0_f32);
    for drawn in poses {
        let started = Instant::now();
        let points = step(drawn)?;
        costs.push(started.elapsed().as_secs_f64() * 1e6);
        for point in columns..rest.len() {
            for other in [point - columns].into_iter().chain((point % columns > 0).then_some(point - 1)) {
                most =
                    most.max(points[point].distance(points[other]) / rest[point].distance(rest[other]) - 1.0);
            }
        }
    }
    costs.sort_by(f64::total_cmp);
    Ok((costs[costs.len() / 2], most))
}

fn pose_of(drawn: &Drawn, bone: usize) -> Pose {
    let Transform { translation, rotation, .. } = drawn.world(bone).unwrap_or_default();
    Pose::from_parts(translation.into(), Quat::from_array(rotation))
}

/// The fixture's boxes are not turned.
fn collider(shape: &Value) -> Outcome<ColliderBuilder> {
    let point = |value: &Value| serde_json::from_value::<[f32; 3]>(value.clone()).map(Vec3::from);
    if let Some(capsule) = shape.get("capsule") {
        let radius = serde_json::from_value(capsule["radius"].clone())?;
        return Ok(ColliderBuilder::capsule_from_endpoints(
            point(&capsule["a"])?,
            point(&capsule["b"])?,
            radius,
        ));
    }
    let half = point(&shape["box"]["half"])?;
    Ok(ColliderBuilder::cuboid(half.x, half.y, half.z).translation(point(&shape["box"]["center"])?))
}
