//! Idle, walk and run blended by the root's speed, as a game's blend tree does. Their steps stay in time with each
//! other, and come as often as keeps a planted foot still.

use super::{Shot, Stride};
use crate::model::anatomy::Label;
use crate::model::clips::Motion;
use crate::model::scenario::{Action, RootPath};
use crate::{Error, Library};
use itertools::Itertools;
use std::sync::Arc;
use tonus_core::authoring::Binding;

/// The words in the names of a standing clip, and of each kind of gait.
const STANDING: &str = "idle idling stand standing";
const MOVING: [&str; 3] = ["walk walking", "jog jogging trot run running", "sprint sprinting gallop"];
/// The cosine of the angle within which a gait goes forward.
const FORWARD: f32 = 0.9;
/// Entries a second in the table of phases.
const RATE: f64 = 120.0;

#[derive(Debug, Clone)]
pub struct Gait {
    pub motion: Arc<Motion>,
    pub stride: Stride,
}

impl Gait {
    fn of(binding: &Binding, motion: &Arc<Motion>) -> Self {
        Self { stride: Stride::of(binding, motion), motion: Arc::clone(motion) }
    }

    /// m/s.
    pub fn speed(&self) -> f32 {
        self.stride.velocity.length()
    }

    /// Seconds from one step of a foot to its next.
    fn period(&self) -> f32 {
        self.motion.duration() / self.stride.cycles.max(1) as f32
    }
}

#[derive(Debug, Clone)]
pub struct Gaits {
    /// By rising speed. There is at least one.
    pub list: Vec<Gait>,
    /// The cycles that have been stepped, at even times from 0.
    phases: Vec<f64>,
}

impl Gaits {
    /// For each kind, the loop with the plainest name that steps forward, or that stands still. If no name says so, it
    /// is the first loop that does.
    fn found(binding: &Binding, library: &Library) -> Vec<Gait> {
        let loops = || library.motions.iter().filter(|motion| motion.is_loop());
        let suits = |gait: &Gait, moves: bool| {
            if moves { gait.stride.velocity.z > FORWARD * gait.speed() } else { gait.speed() == 0.0 }
        };
        let named = |words: &str, moves: bool| {
            let named =
                loops().filter(|it| Label::has_word(it.name(), words)).sorted_by_key(|it| it.name().len());
            named.map(|motion| Gait::of(binding, motion)).find(|gait| suits(gait, moves))
        };
        let first =
            |moves: bool| loops().map(|motion| Gait::of(binding, motion)).find(|gait| suits(gait, moves));
        let mut gaits = MOVING.into_iter().filter_map(|words| named(words, true)).collect_vec();
        if gaits.is_empty() {
            gaits.extend(first(true));
        }
        if !gaits.is_empty() {
            gaits.extend(named(STANDING, false).or_else(|| first(false)));
        }
        gaits
    }

    pub(super) fn has(&self, motion: &Arc<Motion>) -> bool {
        self.list.iter().any(|gait| Arc::ptr_eq(&gait.motion, motion))
    }

    /// The two that a speed lies between, each with its share.
    fn shares(&self, speed: f32) -> [(&Gait, f32); 2] {
        let next = self.list.partition_point(|gait| gait.speed() <= speed);
        let slower = &self.list[next.saturating_sub(1)];
        let faster = self.list.get(next).unwrap_or(slower);
        let span = faster.speed() - slower.speed();
        let share = if span > 0.0 { (speed - slower.speed()) / span } else { 0.0 };
        [(slower, 1.0 - share), (faster, share)]
    }

    /// Cycles a second. A blend's stride is the blend of its clips' strides.
    fn cadence(&self, path: &RootPath, time: f64) -> f64 {
        let speed = speed_on(path, time);
        let length: f32 =
            self.shares(speed).iter().map(|(gait, share)| share * gait.speed() * gait.period()).sum();
        if length > 0.0 { f64::from(speed / length) } else { 0.0 }
    }

    /// Works the phases out again after `from`, up to `until`.
    pub(in crate::take) fn pace(&mut self, path: &RootPath, from: f64, until: f64) {
        self.phases.truncate((from * RATE) as usize + 1);
        for entry in self.phases.len()..=(until * RATE).ceil() as usize {
            self.phases.push(self.phases[entry - 1] + self.cadence(path, (entry as f64 - 0.5) / RATE) / RATE);
        }
    }

    fn phase(&self, path: &RootPath, time: f64) -> f64 {
        let entry = ((time * RATE) as usize).min(self.phases.len() - 1);
        let since = entry as f64 / RATE;
        self.phases[entry] + self.cadence(path, time.midpoint(since)) * (time - since)
    }

    /// The clips that play at `time`, the greater share first. Each has its seconds of play, and its share.
    pub(super) fn mix(&self, path: &RootPath, time: f64) -> impl Iterator<Item = (&Arc<Motion>, f64, f32)> {
        let (mut shares, phase) = (self.shares(speed_on(path, time)), self.phase(path, time));
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        shares.into_iter().filter(|(_, share)| *share > 0.0).map(move |(gait, share)| {
            let stepped =
                phase * f64::from(gait.period()) + f64::from(gait.stride.phase * gait.motion.duration());
            (&gait.motion, if gait.speed() > 0.0 { stepped } else { time }, share)
        })
    }
}

fn speed_on(path: &RootPath, time: f64) -> f32 {
    path.motion_at(time).0.with_y(0.0).length()
}

impl Shot {
    /// Measures the clips of a scenario that blends gaits or follows the stride.
    pub(super) fn find_locomotion(&mut self, binding: &Binding) -> Result<(), Error> {
        let (scenario, library) = (&self.scenario, &self.library);
        if scenario.follows_stride {
            let cued = scenario.cues.iter().filter_map(|cue| match &cue.action {
                Action::Play { clip, .. } => library.motion(Some(clip)).ok(),
                _ => None,
            });
            let stride = |motion: Arc<Motion>| (motion.name().to_owned(), Stride::lacking(binding, &motion));
            self.strides = cued.chain([Arc::clone(&self.motion)]).map(stride).collect();
        }
        let Some(names) = scenario.gaits.as_ref().filter(|_| scenario.balance.is_none()) else {
            return Ok(());
        };
        let named =
            names.iter().map(|name| library.motion(Some(name)).map(|motion| Gait::of(binding, &motion)));
        let mut list = if names.is_empty() { Gaits::found(binding, library) } else { named.try_collect()? };
        list.sort_by(|a, b| a.speed().total_cmp(&b.speed()));
        if let Some(slowest) = list.first() {
            self.motion = Arc::clone(&slowest.motion);
            self.gaits = Some(Arc::new(Gaits { list, phases: vec![0.0] }));
        }
        Ok(())
    }

    /// Call it once the shot has its length.
    pub(super) fn pace_gaits(&mut self) {
        if let Some(gaits) = &mut self.gaits {
            Arc::make_mut(gaits).pace(&self.path, 0.0, self.seconds);
        }
    }
}
