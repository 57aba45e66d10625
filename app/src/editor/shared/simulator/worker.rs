//! The simulator's thread.

use super::{Outbox, Progress, Trial};
use crate::drawing::{Drawable, Models};
use crate::editor::job::Crashed;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, TryRecvError};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};
use tonus_lab::take::{Retakes, Shot, TakeRequest};
use tonus_lab::{Document, Error, stage};

/// How long a take goes on after a newer one is ordered. With none, a drag would show nothing until it stopped.
/// It is also how long a take runs before its first frames are shown.
const GRACE: Duration = Duration::from_millis(120);
/// The same for generating a stage: longer than a brush stroke takes, so that one shows as it is drawn.
const STAGE_GRACE: Duration = Duration::from_millis(700);

pub struct Order {
    pub number: u64,
    pub document: Document,
    pub request: TakeRequest,
    pub trial: Option<Trial>,
}

pub(super) struct Worker {
    inbox: Receiver<Order>,
    outbox: Outbox,
    /// Takes each whole take.
    analyst: Sender<(u64, Arc<Drawable>)>,
    playhead: Arc<AtomicU32>,
    /// The number of the first order with the newest stage. It goes with the simulator.
    recipe_since: Weak<AtomicU64>,
    /// The newest order that has not been started.
    next: Option<Order>,
    models: Models,
    retakes: Retakes,
}

impl Worker {
    pub(super) fn new(
        inbox: Receiver<Order>,
        outbox: Outbox,
        analyst: Sender<(u64, Arc<Drawable>)>,
        playhead: Arc<AtomicU32>,
        recipe_since: Weak<AtomicU64>,
    ) -> Self {
        Self {
            inbox,
            outbox,
            analyst,
            playhead,
            recipe_since,
            next: None,
            models: Models::default(),
            retakes: Retakes::default(),
        }
    }

    pub fn run(mut self) {
        while let Some(order) =
            self.inbox.try_iter().last().or(self.next.take()).or_else(|| self.inbox.recv().ok())
        {
            let number = order.number;
            match catch_unwind(AssertUnwindSafe(|| self.simulate(order))) {
                Ok(Ok(()) | Err(Error::Stage(stage::Error::Cancelled))) => {}
                Ok(Err(error)) => self.outbox.send(number, Progress::Failure(error.to_string())),
                Err(_) => self.outbox.send(number, Progress::Failure(Crashed.to_string())),
            }
        }
    }

    fn simulate(&mut self, order: Order) -> Result<(), Error> {
        let Order { number, mut document, request, trial } = order;
        if let Some((trial, scenario)) = trial.zip(request.scenario.as_ref()) {
            trial.apply(&mut document.project, scenario)?;
        }
        let shot = self.shot(number, &document, &request)?;
        let (started, mut next_showing) = (Instant::now(), GRACE);
        let mut simulation = self.retakes.start(&document, &request, shot)?;
        while self.retakes.advance(&mut simulation)? {
            let (take, spent) = (simulation.take(), started.elapsed());
            let playhead = f32::from_bits(self.playhead.load(Ordering::Relaxed));
            if spent > next_showing && take.duration() >= playhead.into() {
                let drawable = self.models.drawable(take.clone());
                self.outbox.send(number, Progress::Take(drawable.into()));
                // Each showing copies the take, so they grow rarer as it grows.
                next_showing = spent.mul_f32(1.5);
            }
            if spent > GRACE && self.is_superseded() {
                return Ok(());
            }
        }
        let drawable = Arc::new(self.models.drawable(simulation.into_take()));
        self.outbox.send(number, Progress::Take(drawable.clone()));
        if self.analyst.send((number, drawable)).is_err() {
            self.outbox.send(number, Progress::Failure(Crashed.to_string()));
        }
        Ok(())
    }

    /// Generates the stage if that has not been done, and tells how far it has come if that is slow.
    fn shot(&self, number: u64, document: &Document, request: &TakeRequest) -> Result<Shot, Error> {
        let (started, told) = (Instant::now(), AtomicU32::new(0));
        let (outbox, recipe_since) = (&self.outbox, &self.recipe_since);
        let shot = Shot::with_progress(document, request, &|share| {
            let (spent, percent) = (started.elapsed(), (100.0 * share) as u32);
            if spent > GRACE && told.fetch_max(percent, Ordering::Relaxed) < percent {
                outbox.send(number, Progress::Generating(Some(share)));
            }
            spent < STAGE_GRACE
                || recipe_since.upgrade().is_some_and(|it| it.load(Ordering::Relaxed) <= number)
        });
        if told.into_inner() > 0 {
            outbox.send(number, Progress::Generating(None));
        }
        shot
    }

    /// Whether there is a newer order, or nobody left to give one.
    fn is_superseded(&mut self) -> bool {
        match self.inbox.try_recv() {
            Ok(order) => self.next = Some(order),
            Err(TryRecvError::Disconnected) => return true,
            Err(TryRecvError::Empty) => {}
        }
        self.next.is_some()
    }
}
