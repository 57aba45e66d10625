//! Simulates every clip for the contact sheet, one after another, on a thread of its own.

use crate::drawing::{Drawable, Models};
use crate::editor::Shared;
use crate::editor::job::{self, Task};
use eframe::egui::Context;
use glam::Vec3;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use tonus_lab::analyse::metrics::Metrics;
use tonus_lab::analyse::progress::Progress;
use tonus_lab::take::{Shot, TakeRequest};
use tonus_lab::{Document, Error};
use tonus_render::Camera;

/// Seconds of each clip, at most: a library of long captures must fit in memory all at once.
const LONGEST: f32 = 30.0;

pub struct Tile {
    pub clip: String,
    pub outcome: Result<Played, String>,
}

pub struct Played {
    pub drawable: Drawable,
    pub metrics: Metrics,
    /// The direction to see it from.
    pub camera: Camera,
    /// The corners of the box that its motion needs, from its anchor.
    pub extent: [Vec3; 8],
}

/// Dropping it cancels it, within a step.
pub struct Run {
    tiles: Receiver<Tile>,
    _task: Task<()>,
}

impl Run {
    pub fn start(context: &Context, shared: &Shared, request: TakeRequest) -> Self {
        let document = shared.document();
        let order = |motion: &Arc<tonus_lab::model::clips::Motion>| {
            let (clip, seconds) =
                (motion.name().to_owned(), (motion.duration() > LONGEST).then_some(LONGEST.into()));
            (clip.clone(), document.clone(), TakeRequest { clip: Some(clip), seconds, ..request.clone() })
        };
        Self::of(context, shared, document.library.motions.iter().map(order).collect())
    }

    /// Any takes, each with its tile's name.
    pub fn of(context: &Context, shared: &Shared, orders: Vec<(String, Document, TakeRequest)>) -> Self {
        let mut models = shared.drawable().map(|drawable| Models::of(drawable)).unwrap_or_default();
        let ((sender, tiles), window, mut task) = (channel(), context.clone(), Task::default());
        // With no thread the sender is dropped, and the run is over with no tiles.
        task.start(context, move |progress| {
            for (clip, document, request) in orders {
                let outcome = job::guarded(|| play(&document, &request, &mut models, progress));
                if progress.is_cancelled() || sender.send(Tile { clip, outcome }).is_err() {
                    return;
                }
                window.request_repaint();
            }
        });
        Self { tiles, _task: task }
    }

    /// The tiles that are done since it was last asked, and whether they are the last.
    pub fn arrivals(&self) -> (Vec<Tile>, bool) {
        let mut tiles = Vec::new();
        loop {
            match self.tiles.try_recv() {
                Ok(tile) => tiles.push(tile),
                Err(error) => return (tiles, error == TryRecvError::Disconnected),
            }
        }
    }
}

fn play(
    document: &Document,
    request: &TakeRequest,
    models: &mut Models,
    progress: &Progress,
) -> Result<Played, Error> {
    let drawable = models.drawable(progress.simulate(Shot::new(document, request)?)?);
    let mut camera = Camera::default();
    camera.yaw = drawable.side_on_yaw().unwrap_or(camera.yaw);
    // The box is in the camera's axes, where it wastes least of the tile.
    let seen = drawable.extent(true).into_iter().map(|point| camera.rotation().conjugate() * point);
    let (low, high) =
        seen.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), it| (low.min(it), high.max(it)));
    let corner =
        |index: usize| Vec3::select(glam::BVec3::new(index & 1 > 0, index & 2 > 0, index & 4 > 0), low, high);
    let extent = std::array::from_fn(|index| camera.rotation() * corner(index));
    Ok(Played { metrics: drawable.take.metrics(), drawable, camera, extent })
}
