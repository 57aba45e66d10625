//! The stopwatch of the benchmark. `run` sends it one race a line, as JSON, and gets one line of results back.

mod cast;
mod level;
mod peer;
mod race;
mod scene;
mod score;
mod tonus;

use serde::Deserialize;
use std::path::PathBuf;
use tonus_core::Transform;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// One engine at one setting. Each engine reads the fields that it has a use for.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entrant {
    /// A peer's shared library. Without one it is Tonus.
    library: Option<PathBuf>,
    /// Characters in one world. Tonus's is a scene, or if `shared` a game's rapier world.
    per_world: usize,
    shared: bool,
    /// Substeps of each 60 Hz step, and solver passes of each.
    steps: u32,
    iterations: u32,
    /// Jolt's position passes, MuJoCo's integrator, or Box3D's bits for firm contacts (1) and swept ones (2).
    variant: u32,
    /// The joints' natural frequency in Hz, and their damping ratio.
    muscle: f32,
    damping: f32,
    /// Multiplies every body's inertia, as the channel does.
    inertia: f32,
    feed_forward: bool,
    /// Jolt's motors are given the keys' velocity, in place of a target that leads them.
    takes_velocities: bool,
    influence: f32,
}

/// Some characters that are stepped together.
trait World: Send {
    /// All that a game pays for in a frame: bone poses in, one step, bone poses out.
    fn step(&mut self, frame: usize) -> Result<()>;
    /// One transform per bone, relative to its parent.
    fn pose(&self, character: usize) -> &[Transform];
}

fn main() -> Result<()> {
    let file = std::env::args_os().nth(1).ok_or("name the cast's file, or use tests/peers/run")?;
    let cast = cast::Cast::read(file.as_ref())?;
    println!("{}", cast.summary());
    let mut reference = Vec::new();
    for line in std::io::stdin().lines() {
        let race: race::Race = serde_json::from_str(&line?)?;
        if reference.is_empty() {
            reference = race.play_reference(&cast)?;
        }
        println!("{}", serde_json::to_string(&race.run(&cast, &reference)?)?);
    }
    Ok(())
}
