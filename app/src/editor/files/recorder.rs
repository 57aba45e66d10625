//! Records the viewport. The window's context draws one frame of the film for each of its own, and another
//! thread encodes them, so work goes on meanwhile. What is recorded is the take and the view as they were.

use super::output::{Conflicts, Output};
use crate::drawing::{Layer, Moment};
use crate::editor::Shared;
use crate::editor::job::Job;
use crate::editor::review::{self, PINNED};
use crate::editor::shared::simulator::Analysis;
use crate::film::{Captions, Column, Destination, Film, Style};
use eframe::egui::{Context, Vec2};
use glam::Vec3;
use image::RgbaImage;
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, TrySendError, sync_channel};
use tonus_lab::deliver::output::Consent;
use tonus_render::{Camera, Canvas, Ghost, Headless, RenderError, Renderer, Scene};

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
    offscreen: Option<Offscreen>,
    /// What was asked for, until the take is whole.
    asked: Option<(Destination, Consent)>,
    recording: Option<Recording>,
}

enum Offscreen {
    Window(Box<(Canvas, Renderer)>),
    Headless(Box<Headless>),
}

struct Recording {
    destination: Destination,
    film: Film,
    /// Of the take, and of the pinned one.
    analysis: Arc<Analysis>,
    pinned: Option<Arc<Analysis>>,
    /// Dropping it before the last frame cancels the writing.
    frames: SyncSender<RgbaImage>,
    sent: usize,
    /// Drawn, but the encoder had no room for it.
    unsent: Option<RgbaImage>,
    /// It gives what it wrote, in words.
    writing: Job<Result<String, tonus_lab::Error>>,
}

impl Offscreen {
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
    pub fn ask(&mut self, destination: Destination, consent: Consent) {
        self.asked = Some((destination, consent));
    }

    pub fn cancel(&mut self) {
        (self.asked, self.recording) = (None, None);
    }

    /// Cancels, and waits the moment that the encoder needs to remove its unfinished files.
    pub fn abandon(&mut self) {
        let Some(Recording { frames, writing, .. }) = self.recording.take() else { return };
        drop(frames);
        while writing.poll().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    }

    /// The share that is done, while there is a recording.
    pub fn progress(&self) -> Option<f32> {
        let share = self.recording.as_ref().map(|it| it.sent as f32 / it.film.frame_count() as f32);
        share.or(self.asked.as_ref().map(|_| 0.0))
    }

    pub(super) fn work(
        &mut self,
        context: &Context,
        shared: &mut Shared,
        conflicts: &mut Conflicts,
        size: Vec2,
    ) {
        let is_ready = self.recording.is_none() && shared.simulator.is_settled();
        if let Some((destination, consent)) = self.asked.take_if(|_| is_ready) {
            match Recording::start(context, shared, destination, consent, size) {
                Ok(recording) => self.recording = Some(recording),
                Err(reason) => shared.refuse(FAILURE, reason),
            }
        }
        let Some(mut recording) = self.recording.take() else { return };
        match recording.writing.poll() {
            Some(Ok(Ok(written))) => shared.notice = format!("Recorded {written}"),
            Some(Ok(Err(error))) => match recording.destination {
                Destination::Gif(name) => conflicts.refuse(shared, FAILURE, error, name, Output::Gif),
                Destination::Frames(name) => conflicts.refuse(shared, FAILURE, error, name, Output::Frames),
            },
            Some(Err(crashed)) => shared.refuse(FAILURE, crashed),
            None => match self.feed(context, shared, &mut recording) {
                Ok(()) => return self.recording = Some(recording),
                Err(error) => shared.refuse(FAILURE, error),
            },
        }
        context.request_repaint();
    }

    fn feed(
        &mut self,
        context: &Context,
        shared: &Shared,
        recording: &mut Recording,
    ) -> Result<(), RenderError> {
        if recording.sent == recording.film.frame_count() {
            return Ok(());
        }
        let offscreen = self.offscreen.take().map_or_else(|| Offscreen::new(self.gl.clone()), Ok)?;
        let offscreen = self.offscreen.insert(offscreen);
        let Recording { film, analysis, pinned, sent, .. } = recording;
        let mut draw = |moment: &Moment, layer, mut scene: Scene, camera: &Camera, size| {
            if layer != Layer::Ghost {
                let of_moment = pinned.as_ref().filter(|it| std::ptr::eq(&*it.drawable, moment.drawable));
                review::add_trails_and_skins(shared, moment, of_moment.or(Some(analysis)), &mut scene);
            }
            let overlaid = pinned
                .iter()
                .filter(|_| layer == Layer::Both)
                .map(|it| it.drawable.moment(moment.time).drawn());
            scene.ghosts.extend(overlaid.map(|posed| Ghost { posed, color: PINNED.to_array() }));
            offscreen.draw(&scene, camera, size)
        };
        let frame = recording.unsent.take().map_or_else(|| film.frame(*sent, &mut draw), Ok)?;
        match recording.frames.try_send(frame) {
            Ok(()) => {
                recording.sent += 1;
                context.request_repaint();
            }
            // The encoder wakes the window when it takes a frame, and when it fails.
            Err(TrySendError::Full(frame) | TrySendError::Disconnected(frame)) => {
                recording.unsent = Some(frame)
            }
        }
        Ok(())
    }
}

/// The viewport's panes: the keyframes, take A and take B, as far as each is on show.
fn columns(shared: &Shared, analysis: &Analysis) -> Vec<Column> {
    let column = |pane: &Option<Layer>| {
        let (of, layer, prefix) = match *pane {
            None => (shared.pinned.as_deref()?, Layer::Simulation, "A: "),
            Some(Layer::Simulation) if shared.pinned.is_some() => (analysis, Layer::Simulation, "B: "),
            Some(Layer::Both) if !shared.display.ghost => (analysis, Layer::Simulation, ""),
            Some(layer) => (analysis, layer, ""),
        };
        Some(Column { drawable: of.drawable.clone(), layer, prefix })
    };
    review::panes(shared).iter().filter_map(column).collect()
}

impl Recording {
    fn start(
        context: &Context,
        shared: &Shared,
        destination: Destination,
        consent: Consent,
        size: Vec2,
    ) -> Result<Self, String> {
        let analysis = shared.simulator.analysis().filter(|_| shared.simulator.failure().is_none()).cloned();
        let analysis = analysis.ok_or("There is no take to record. The status bar says why")?;
        let (drawable, pinned) = (&analysis.drawable, shared.pinned.clone());
        let (display, moment) = (shared.display, drawable.moment(shared.time().into()));
        let carry = if display.follow { moment.anchor() } else { Vec3::ZERO };
        let camera = Camera { target: shared.camera.target - carry, ..shared.camera };
        let look = review::look(shared, moment.binding());
        let mut size = size * context.pixels_per_point();
        if matches!(destination, Destination::Gif(_)) {
            size *= (WIDEST_GIF / size.x).min(1.0);
        }
        let fps = destination.fps(drawable.take.shot.fps);
        let film = Film {
            columns: columns(shared, &analysis),
            style: Style {
                marks: display.marks,
                look,
                shadows: shared.preferences.shadows,
                captions: Captions::new(),
                camera,
                follows: display.follow,
            },
            // Video encoders take only even sides.
            size: [size.x, size.y].map(|side| 2 * (side / 2.0).round() as u32),
            rate: fps / f64::from(shared.playback.speed),
        };
        let (count, document, target) = (film.frame_count(), shared.document().clone(), destination.clone());
        let ((frames, inbox), window) = (sync_channel(QUEUE), context.clone());
        let writing = Job::spawn(context, move || {
            let next = |_| inbox.recv().inspect(|_| window.request_repaint()).map_err(std::io::Error::other);
            target.write(&document, &consent, fps, (0..count).map(next)).map(|()| target.describe(count))
        });
        Ok(Self { destination, film, analysis, pinned, frames, sent: 0, unsent: None, writing })
    }
}
