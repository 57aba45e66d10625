//! Simulates the take again after every edit, on a thread of its own. The newest edit wins, and the last take
//! stays on show until the next one has reached the playhead.

mod analysis;
mod trial;
mod worker;

pub use analysis::{Analysis, Reading};
pub use trial::{SIDES, Trial, stage_hit};

use crate::drawing::{Drawable, Models};
use crate::editor::job::{self, Crashed};
use eframe::egui::Context;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use tonus_lab::History;
use tonus_lab::stage::Recipe;
use tonus_lab::take::TakeRequest;
use tonus_lab::take::{Live, Shot, Take};
use tonus_lab::{Document, Error};
use worker::{Order, Worker};

pub struct Simulator {
    orders: Sender<Order>,
    progress: Receiver<(u64, Progress)>,
    /// The bits of the playhead's seconds.
    playhead: Arc<AtomicU32>,
    /// The revision, request and trial of the newest order, and its number.
    wanted: Option<(u64, TakeRequest, Option<Trial>)>,
    newest: u64,
    /// The newest order's stage, and the number of the first order that had it. Older ones need not be generated.
    recipe: Option<Recipe>,
    recipe_since: Arc<AtomicU64>,
    /// The share of a slow stage that has been generated.
    generating: Option<f32>,
    /// Each with the number of the order that it answers.
    drawable: Option<(u64, Arc<Drawable>)>,
    analysis: Option<(u64, Arc<Analysis>)>,
    failure: Option<(u64, String)>,
    /// While the take on show is played on the window's own thread.
    live: Option<Live>,
}

impl Simulator {
    /// The threads end when the simulator is dropped.
    pub fn new(context: &Context) -> Self {
        let ((orders, inbox), (sender, progress), playhead) = (channel(), channel(), Arc::default());
        let (outbox, (analyst, takes)) = (Outbox { sender, window: context.clone() }, channel());
        let recipe_since = Arc::default();
        let worker =
            Worker::new(inbox, outbox.clone(), analyst, Arc::clone(&playhead), Arc::downgrade(&recipe_since));
        // With no thread the first order cannot be sent, and is reported.
        let _ = std::thread::Builder::new().name("simulator".into()).spawn(|| worker.run());
        let _ = std::thread::Builder::new()
            .name("analyst".into())
            .spawn(move || analysis::serve(&takes, &outbox));
        Self {
            orders,
            progress,
            playhead,
            wanted: None,
            newest: 0,
            recipe: None,
            recipe_since,
            generating: None,
            drawable: None,
            analysis: None,
            failure: None,
            live: None,
        }
    }

    /// Orders a take, unless it is the one that was ordered last.
    pub fn want(&mut self, history: &History, request: TakeRequest, trial: Option<Trial>, playhead: f32) {
        self.playhead.store(playhead.to_bits(), Ordering::Relaxed);
        let wanted = Some((history.revision(), request.clone(), trial.clone()));
        if self.wanted != wanted {
            (self.wanted, self.newest) = (wanted, self.newest + 1);
            let mut own = history.document().project.scenarios.iter();
            let stage =
                own.find(|it| Some(&it.name) == request.scenario.as_ref()).and_then(|it| it.stage.as_ref());
            if stage.map(|stage| &stage.recipe) != self.recipe.as_ref() {
                self.recipe = stage.map(|stage| stage.recipe.clone());
                self.recipe_since.store(self.newest, Ordering::Relaxed);
            }
            let order = Order { number: self.newest, document: history.document().clone(), request, trial };
            if self.orders.send(order).is_err() {
                self.failure = Some((self.newest, Crashed.to_string()));
            }
        }
    }

    /// Shows a take that is simulated only up to `time`, and then as [`play_live`](Self::play_live) asks.
    pub fn go_live(&mut self, document: &Document, request: &TakeRequest, time: f32) -> Result<(), String> {
        let (live, take) = job::guarded(|| Live::start(Shot::new(document, request)?, time.into()))?;
        let drawable = self.drawable().map(|it| Models::of(it)).unwrap_or_default().drawable(take);
        (self.live, self.wanted, self.analysis, self.newest) = (Some(live), None, None, self.newest + 1);
        self.drawable = Some((self.newest, drawable.into()));
        Ok(())
    }

    /// The take grows in place, so a frame costs the same however long it has become.
    pub fn play_live(
        &mut self,
        play: impl FnOnce(&mut Live, &mut Take) -> Result<(), Error>,
    ) -> Result<(), String> {
        let (Some(live), Some((_, drawable))) = (&mut self.live, &mut self.drawable) else { return Ok(()) };
        let Some(Drawable { take, .. }) = Arc::get_mut(drawable) else {
            return Err("A recording has the take.".into());
        };
        let breaks = take.breaks().count();
        job::guarded(|| play(live, take))?;
        if take.breaks().count() != breaks {
            // New pieces need models.
            *drawable = Models::of(drawable).drawable(drawable.take.clone()).into();
        }
        Ok(())
    }

    pub fn end_live(&mut self) {
        self.live = None;
    }

    /// Takes in what the thread has finished.
    pub fn receive(&mut self) {
        for (number, progress) in self.progress.try_iter().filter(|_| self.live.is_none()) {
            match progress {
                Progress::Generating(share) => self.generating = share,
                Progress::Take(drawable) => self.drawable = Some((number, drawable)),
                Progress::Analysis(analysis) => self.analysis = Some((number, analysis)),
                // The two threads answer in any order.
                Progress::Failure(message) => self.failure = self.failure.take().max(Some((number, message))),
            }
        }
    }

    pub fn drawable(&self) -> Option<&Arc<Drawable>> {
        self.drawable.as_ref().map(|(_, drawable)| drawable)
    }

    pub fn generating(&self) -> Option<f32> {
        self.generating.filter(|_| !self.is_settled())
    }

    /// Of the last take that was simulated to its end.
    pub fn analysis(&self) -> Option<&Arc<Analysis>> {
        self.analysis.as_ref().map(|(_, analysis)| analysis)
    }

    /// Why the newest order gave no take.
    pub fn failure(&self) -> Option<&str> {
        self.answer(&self.failure).map(String::as_str)
    }

    /// Whether the take on show is of the newest order, whole or not.
    pub fn is_current(&self) -> bool {
        self.answer(&self.drawable).is_some()
    }

    /// Whether there is nothing left to do.
    pub fn is_settled(&self) -> bool {
        self.live.is_some() || self.answer(&self.analysis).is_some() || self.failure().is_some()
    }

    fn answer<'a, T>(&self, numbered: &'a Option<(u64, T)>) -> Option<&'a T> {
        numbered.as_ref().filter(|(number, _)| *number == self.newest).map(|(_, answer)| answer)
    }
}

enum Progress {
    /// The share of the stage that is done, until all of it is.
    Generating(Option<f32>),
    /// The take so far, or all of it.
    Take(Arc<Drawable>),
    Analysis(Arc<Analysis>),
    Failure(String),
}

/// The way back to the window.
#[derive(Clone)]
struct Outbox {
    sender: Sender<(u64, Progress)>,
    window: Context,
}

impl Outbox {
    /// Answers the order with this number.
    fn send(&self, number: u64, progress: Progress) {
        if self.sender.send((number, progress)).is_ok() {
            self.window.request_repaint();
        }
    }
}
