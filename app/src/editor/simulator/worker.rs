//! The simulator's thread.

use super::Analysis;
use crate::editor::job::Crashed;
use crate::staging::{Models, Staged};
use eframe::egui::Context;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{Receiver, Sender, TryRecvError};
use std::time::{Duration, Instant};
use tonus_lab::take::{Shot, Simulation, TakeRequest};
use tonus_lab::{Document, Error};

/// How long a take goes on after a newer one is ordered. With none, a drag would show nothing until it stopped.
/// It is also how long a take runs before its first frames are shown.
const GRACE: Duration = Duration::from_millis(120);

pub struct Order {
    pub number: u64,
    pub document: Document,
    pub request: TakeRequest,
}

pub enum Progress {
    /// The take so far, or all of it.
    Take(Arc<Staged>),
    Analysis(Analysis),
    Failure(String),
}

pub struct Worker {
    inbox: Receiver<Order>,
    outbox: Sender<(u64, Progress)>,
    playhead: Arc<AtomicU32>,
    window: Context,
    /// The newest order that has not been started.
    next: Option<Order>,
    models: Models,
}

impl Worker {
    pub fn new(
        inbox: Receiver<Order>,
        outbox: Sender<(u64, Progress)>,
        playhead: Arc<AtomicU32>,
        window: Context,
    ) -> Self {
        Self { inbox, outbox, playhead, window, next: None, models: Models::default() }
    }

    pub fn run(mut self) {
        while let Some(order) =
            self.inbox.try_iter().last().or(self.next.take()).or_else(|| self.inbox.recv().ok())
        {
            match catch_unwind(AssertUnwindSafe(|| self.simulate(&order))) {
                Ok(Ok(())) => {}
                Ok(Err(error)) => self.send(&order, Progress::Failure(error.to_string())),
                Err(_) => self.send(&order, Progress::Failure(Crashed.to_string())),
            }
        }
    }

    fn simulate(&mut self, order: &Order) -> Result<(), Error> {
        let (started, mut next_showing) = (Instant::now(), GRACE);
        let mut simulation = Simulation::new(Shot::new(&order.document, &order.request)?)?;
        while simulation.advance()? {
            let (take, spent) = (simulation.take(), started.elapsed());
            let playhead = f32::from_bits(self.playhead.load(Ordering::Relaxed));
            if spent > next_showing && take.duration() >= playhead.into() {
                let staged = self.models.stage(take.clone());
                self.send(order, Progress::Take(staged.into()));
                // Each showing copies the take, so they grow rarer as it grows.
                next_showing = spent.mul_f32(1.5);
            }
            if spent > GRACE && self.is_superseded() {
                return Ok(());
            }
        }
        let staged = Arc::new(self.models.stage(simulation.into_take()));
        self.send(order, Progress::Take(staged.clone()));
        if let Some(analysis) =
            Analysis::of(&staged.take, || started.elapsed() > GRACE && self.is_superseded())
        {
            self.send(order, Progress::Analysis(analysis));
        }
        Ok(())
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

    fn send(&self, order: &Order, progress: Progress) {
        if self.outbox.send((order.number, progress)).is_ok() {
            self.window.request_repaint();
        }
    }
}
