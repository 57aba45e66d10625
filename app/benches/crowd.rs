//! What the viewport pays for a crowd with ghosts and shadows: draw calls, and time on the CPU.
//!
//! `cargo bench -p tonus --bench crowd`. Software OpenGL does the GPU's work inside the draw calls; with Mesa,
//! `GALLIUM_NOOP=1` leaves that work out, and what remains is what the CPU pays beside any GPU.

use std::error::Error;
use std::time::{Duration, Instant};
use tonus::drawing::{Layer, Marks, Models};
use tonus_lab::model::scenario::Crowd;
use tonus_lab::take::{Shot, Simulation, TakeRequest};
use tonus_render::{Camera, Headless};

const SIZE: [u32; 2] = [2560, 1440];
const FRAMES: u32 = 15;
const SECONDS: f64 = 0.5;

fn main() -> Result<(), Box<dyn Error>> {
    let sample =
        tonus::samples::ALL.iter().find(|it| it.name == "crowd").ok_or("there is no crowd sample")?;
    let (mut document, mut headless) = (sample.document()?, Headless::new()?);
    let crowd = document.project.scenarios[0].crowd.unwrap_or_default();
    println!(
        "{:>10}{:>12}{:>12}{:>12}   (the fastest of {FRAMES} frames)",
        "characters", "draw calls", "scene ms", "draw ms"
    );
    for count in [1, 100, 1000] {
        document.project.scenarios[0].crowd = (count > 1).then_some(Crowd { count, ..crowd });
        let shot = Shot::new(&document, &TakeRequest { seconds: Some(SECONDS), ..TakeRequest::default() })?;
        let drawable = Models::default().drawable(Simulation::with_crowd(shot)?.finish()?);
        let camera = Camera::default().framing(&drawable.extent(false), SIZE[0] as f32 / SIZE[1] as f32, 0.9);
        let mut fastest = [Duration::MAX; 2];
        for frame in 0..FRAMES {
            let started = Instant::now();
            let moment = drawable.moment(SECONDS * f64::from(frame) / f64::from(FRAMES));
            let scene = moment.scene(Layer::Both, Marks::default(), &[]);
            let built = started.elapsed();
            headless.draw(&scene, &camera, SIZE)?;
            fastest = [fastest[0].min(built), fastest[1].min(started.elapsed() - built)];
        }
        let [scene, draw] = fastest.map(|time| time.as_secs_f64() * 1e3);
        println!("{count:>10}{:>12}{scene:>12.2}{draw:>12.2}", headless.draw_calls());
    }
    Ok(())
}
