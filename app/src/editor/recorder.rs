//! Records the viewport. The window's context draws one frame of the film for each of its own, and another
//! thread encodes them, so work goes on meanwhile. What is recorded is the take and the view as they were.

use super::State;
use super::job::Job;
use crate::film::{Captions, Dress, Film, Reel};
use crate::staging::Layer;
use eframe::egui::{Context, Vec2};
use image::RgbaImage;
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, TrySendError, sync_channel};
use tonus_render::{Camera, Canvas, Headless, Look, RenderError, Renderer, Scene};

/// Pixels. A GIF is for a chat or a ticket, where a larger one is too heavy.
const WIDEST_GIF: f32 = 960.0;
/// Frames that may wait for the encoder.
const QUEUE: usize = 2;
const FAILURE: &str = "The viewport was not recorded";

#[derive(Default)]
pub struct Recorder {
    /// The window's context. Without one, a context with no window is made.
    pub gl: Option<Arc<eframe::glow::Context>>,
    /// Made for the first recording, and kept: a canvas's texture lasts as long as its context.
    easel: Option<Easel>,
    /// What was asked for, until the take is whole.
    asked: Option<Reel>,
    recording: Option<Recording>,
}

enum Easel {
    Window(Box<(Canvas, Renderer)>),
    Headless(Box<Headless>),
}

struct Recording {
    film: Film,
    /// Dropping it before the last frame cancels the writing.
    frames: SyncSender<RgbaImage>,
    sent: usize,
    /// Drawn, but the encoder had no room for it.
    held: Option<RgbaImage>,
    /// It gives what it wrote, in words.
    writing: Job<Result<String, tonus_lab::Error>>,
}

impl Easel {
    fn new(gl: Option<Arc<eframe::glow::Context>>) -> Result<Self, RenderError> {
        let Some(gl) = gl else { return Ok(Self::Headless(Headless::new()?.into())) };
        let renderer = Renderer::new(gl)?;
        Ok(Self::Window((Canvas::new(&renderer)?, renderer).into()))
    }

    fn draw(&mut self, scene: &Scene, camera: &Camera, size: [u32; 2]) -> Result<RgbaImage, RenderError> {
        match self {
            Self::Window(parts) => {
                let (canvas, renderer) = &mut **parts;
                renderer.draw(scene, camera, canvas, size, 1.0).map(|()| canvas.read())
            }
            Self::Headless(headless) => headless.picture(scene, camera, size),
        }
    }
}

impl Recorder {
    pub fn ask(&mut self, reel: Reel) {
        self.asked = Some(reel);
    }

    pub fn cancel(&mut self) {
        (self.asked, self.recording) = (None, None);
    }

    /// The share that is done, while there is a recording.
    pub fn progress(&self) -> Option<f32> {
        let share = self.recording.as_ref().map(|it| it.sent as f32 / it.film.frame_count() as f32);
        share.or(self.asked.as_ref().map(|_| 0.0))
    }

    /// Does this frame's share of the work. The viewport has this camera, and this size in points.
    pub fn work(&mut self, context: &Context, state: &mut State, camera: Camera, size: Vec2) {
        let is_ready = self.recording.is_none() && state.simulator.is_settled();
        if let Some(reel) = self.asked.take_if(|_| is_ready) {
            match Recording::start(context, state, reel, camera, size) {
                Ok(recording) => self.recording = Some(recording),
                Err(reason) => state.refuse(FAILURE, reason),
            }
        }
        let Some(mut recording) = self.recording.take() else { return };
        match recording.writing.poll() {
            Some(Ok(Ok(written))) => state.notice = format!("Recorded {written}"),
            Some(Ok(Err(error))) => state.refuse(FAILURE, error),
            Some(Err(crashed)) => state.refuse(FAILURE, crashed),
            None => match self.feed(context, &mut recording) {
                Ok(()) => return self.recording = Some(recording),
                Err(error) => state.refuse(FAILURE, error),
            },
        }
        context.request_repaint();
    }

    fn feed(&mut self, context: &Context, recording: &mut Recording) -> Result<(), RenderError> {
        if recording.sent == recording.film.frame_count() {
            return Ok(());
        }
        let easel = self.easel.take().map_or_else(|| Easel::new(self.gl.clone()), Ok)?;
        let easel = self.easel.insert(easel);
        let draw = || {
            recording.film.frame(recording.sent, &mut |scene, camera, size| easel.draw(scene, camera, size))
        };
        match recording.frames.try_send(recording.held.take().map_or_else(draw, Ok)?) {
            Ok(()) => {
                recording.sent += 1;
                context.request_repaint();
            }
            // The encoder wakes the window when it takes a frame, and when it fails.
            Err(TrySendError::Full(frame) | TrySendError::Disconnected(frame)) => {
                recording.held = Some(frame)
            }
        }
        Ok(())
    }
}

impl Recording {
    fn start(
        context: &Context,
        state: &State,
        reel: Reel,
        camera: Camera,
        size: Vec2,
    ) -> Result<Self, String> {
        let staged = state.staged().filter(|_| state.simulator.is_current()).cloned();
        let staged = staged.ok_or("There is no take to record. The status bar says why")?;
        let (display, moment) = (state.display, staged.moment(state.time().into()));
        let camera = if display.follow {
            Camera { target: camera.target - moment.anchor(), ..camera }
        } else {
            camera
        };
        let without_ghost =
            |&layer| if layer == Layer::Both && !display.ghost { Layer::Simulation } else { layer };
        let (binding, names) = (moment.binding(), moment.binding().skeleton.names());
        let heat =
            |bone| binding.body_of(bone).map_or(0.0, |body| state.heat(&names[binding.bodies[body].bone]));
        let look = match (state.shows_heat(), display.materials) {
            (true, _) => Look::Heat((0..names.len()).map(heat).collect()),
            (false, true) => Look::Materials,
            (false, false) => Look::Clay,
        };
        let mut size = size * context.pixels_per_point();
        if matches!(reel, Reel::Gif(_)) {
            size *= (WIDEST_GIF / size.x).min(1.0);
        }
        let fps = reel.fps(staged.take.shot.fps);
        let film = Film {
            staged,
            layers: display.layout.layers().iter().map(without_ghost).collect(),
            dress: Dress { marks: display.marks, look, captions: Captions::new() },
            camera,
            follows: display.follow,
            // Video encoders take only even sides.
            size: [size.x, size.y].map(|side| 2 * (side / 2.0).round() as u32),
            rate: fps / f64::from(state.playback.speed),
        };
        let count = film.frame_count();
        reel.check(state.document(), count).map_err(|error| error.to_string())?;
        let ((frames, inbox), window) = (sync_channel(QUEUE), context.clone());
        let writing = Job::spawn(context, move || {
            let next = |_| inbox.recv().inspect(|_| window.request_repaint()).map_err(std::io::Error::other);
            reel.write(fps, (0..count).map(next)).map(|()| reel.describe(count))
        });
        Ok(Self { film, frames, sent: 0, held: None, writing })
    }
}
