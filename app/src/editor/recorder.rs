//! Records the viewport. The window's context draws one frame of the film for each of its own, and another
//! thread encodes them, so work goes on meanwhile. What is recorded is the take and the view as they were.

use super::State;
use super::files::Output;
use super::job::Job;
use super::simulator::Analysis;
use super::viewport::{PINNED, echo};
use crate::film::{Captions, Column, Dress, Film, Reel};
use crate::staging::{Layer, Layout, Moment};
use eframe::egui::{Context, Vec2};
use image::RgbaImage;
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, TrySendError, sync_channel};
use tonus_lab::deliver::output::Consent;
use tonus_render::{Camera, Canvas, Ghost, Headless, Look, RenderError, Renderer, Scene};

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
    asked: Option<(Reel, Consent)>,
    recording: Option<Recording>,
}

enum Easel {
    Window(Box<(Canvas, Renderer)>),
    Headless(Box<Headless>),
}

struct Recording {
    reel: Reel,
    film: Film,
    /// Of the take, and of the pinned one.
    analysis: Arc<Analysis>,
    pinned: Option<Arc<Analysis>>,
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
    pub fn ask(&mut self, reel: Reel, consent: Consent) {
        self.asked = Some((reel, consent));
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

    /// Does this frame's share of the work. The viewport has this camera, and this size in points.
    pub fn work(&mut self, context: &Context, state: &mut State, camera: Camera, size: Vec2) {
        let is_ready = self.recording.is_none() && state.simulator.is_settled();
        if let Some((reel, consent)) = self.asked.take_if(|_| is_ready) {
            match Recording::start(context, state, reel, consent, camera, size) {
                Ok(recording) => self.recording = Some(recording),
                Err(reason) => state.refuse(FAILURE, reason),
            }
        }
        let Some(mut recording) = self.recording.take() else { return };
        match recording.writing.poll() {
            Some(Ok(Ok(written))) => state.notice = format!("Recorded {written}"),
            Some(Ok(Err(error))) => match recording.reel {
                Reel::Gif(name) => state.refuse_output(FAILURE, error, name, Output::Gif),
                Reel::Frames(name) => state.refuse_output(FAILURE, error, name, Output::Frames),
            },
            Some(Err(crashed)) => state.refuse(FAILURE, crashed),
            None => match self.feed(context, state, &mut recording) {
                Ok(()) => return self.recording = Some(recording),
                Err(error) => state.refuse(FAILURE, error),
            },
        }
        context.request_repaint();
    }

    fn feed(
        &mut self,
        context: &Context,
        state: &State,
        recording: &mut Recording,
    ) -> Result<(), RenderError> {
        if recording.sent == recording.film.frame_count() {
            return Ok(());
        }
        let easel = self.easel.take().map_or_else(|| Easel::new(self.gl.clone()), Ok)?;
        let easel = self.easel.insert(easel);
        let Recording { film, analysis, pinned, sent, .. } = recording;
        let mut draw = |moment: &Moment, layer, mut scene: Scene, camera: &Camera, size| {
            if layer != Layer::Ghost {
                let of_moment = pinned.as_ref().filter(|it| std::ptr::eq(&*it.staged, moment.staged));
                echo(state, moment, of_moment.or(Some(analysis)), &mut scene);
            }
            let overlaid = pinned
                .iter()
                .filter(|_| layer == Layer::Both)
                .map(|it| it.staged.moment(moment.time).drawn());
            scene.ghosts.extend(overlaid.map(|figure| Ghost { figure, color: PINNED.to_array() }));
            easel.draw(&scene, camera, size)
        };
        let frame = recording.held.take().map_or_else(|| film.frame(*sent, &mut draw), Ok)?;
        match recording.frames.try_send(frame) {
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

/// The viewport's panes: the keyframes, take A and take B, as far as each is on show.
fn columns(state: &State, analysis: &Analysis) -> Vec<Column> {
    let (has_ghost, pinned) = (state.display.ghost, state.review.pinned.as_deref());
    let column = |of: &Analysis, layer, prefix| Column { staged: of.staged.clone(), layer, prefix };
    if state.display.layout == Layout::Overlay {
        return vec![column(analysis, if has_ghost { Layer::Both } else { Layer::Simulation }, "")];
    }
    let keyframes = (has_ghost || pinned.is_none()).then(|| column(analysis, Layer::Ghost, ""));
    let simulation = column(analysis, Layer::Simulation, if pinned.is_some() { "B: " } else { "" });
    keyframes
        .into_iter()
        .chain(pinned.map(|it| column(it, Layer::Simulation, "A: ")))
        .chain([simulation])
        .collect()
}

impl Recording {
    fn start(
        context: &Context,
        state: &State,
        reel: Reel,
        consent: Consent,
        camera: Camera,
        size: Vec2,
    ) -> Result<Self, String> {
        let analysis = state.simulator.analysis().filter(|_| state.simulator.failure().is_none()).cloned();
        let analysis = analysis.ok_or("There is no take to record. The status bar says why")?;
        let (staged, pinned) = (&analysis.staged, state.review.pinned.clone());
        let (display, moment) = (state.display, staged.moment(state.time().into()));
        let camera = if display.follow {
            Camera { target: camera.target - moment.anchor(), ..camera }
        } else {
            camera
        };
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
            columns: columns(state, &analysis),
            dress: Dress {
                marks: display.marks,
                look,
                shadows: state.habits.preferences.shadows,
                captions: Captions::new(),
            },
            camera,
            follows: display.follow,
            // Video encoders take only even sides.
            size: [size.x, size.y].map(|side| 2 * (side / 2.0).round() as u32),
            rate: fps / f64::from(state.playback.speed),
        };
        let (count, document, target) = (film.frame_count(), state.document().clone(), reel.clone());
        let ((frames, inbox), window) = (sync_channel(QUEUE), context.clone());
        let writing = Job::spawn(context, move || {
            let next = |_| inbox.recv().inspect(|_| window.request_repaint()).map_err(std::io::Error::other);
            target.write(&document, &consent, fps, (0..count).map(next)).map(|()| target.describe(count))
        });
        Ok(Self { reel, film, analysis, pinned, frames, sent: 0, held: None, writing })
    }
}
