//! A caped character gathers speed, and its cape rises behind it.
//!
//! `cargo run -p tonus-cloth --example cape [X.tuning.json]`

use tonus_cloth::{Cloth, ClothStep};
use tonus_core::private_world::Character;
use tonus_core::{Drawn, Step, Transform, Tuning};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let exported = std::env::args().nth(1).map(std::fs::read_to_string).transpose()?;
    let usual = include_str!("../tests/fixtures/version_1.tuning.json");
    let tuning = Tuning::from_json(exported.as_deref().unwrap_or(usual))?;
    let skeleton = tuning.skeleton();
    let pose = skeleton.rest_pose();
    let mut character = Character::new(&tuning, &skeleton, Step::new(pose, Transform::IDENTITY))?;
    let mut cloths = Cloth::all(&tuning, &skeleton)?;
    let (mut drawn, mut points) = (Drawn::default(), Vec::new());

    for step in 1..=180 {
        let time = step as f32 * tuning.step_seconds();
        let root = Transform::from_translation([0.0, 0.0, time * time]);
        character.step(Step::new(pose, root))?;
        // Cloth follows the character as it is drawn at the step's end.
        character.draw(1.0, pose, root, &mut drawn)?;
        for cloth in &mut cloths {
            cloth
                .step(ClothStep::new(&drawn).in_wind([1.0, 0.0, 0.0]).on_ground([0.0; 3], [0.0, 1.0, 0.0]))?;
            // Each frame: `points`, `cloth.triangles()` and `cloth.uvs()` are the mesh.
            cloth.draw(1.0, &drawn, &mut points)?;
            if step % 30 == 0 {
                let lowest = points.iter().map(|point| point[1]).fold(f32::MAX, f32::min);
                println!("{:.0} m/s: the {} reaches down to {lowest:.2} m", 2.0 * time, cloth.name());
            }
        }
    }
    Ok(())
}
