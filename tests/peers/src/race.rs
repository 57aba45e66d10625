//! Runs some entrants through one case by turns, and times every step.

use crate::cast::{Cast, bodies_of};
use crate::scene::{Case, Part, Scene};
use crate::score::Score;
use crate::{Entrant, Result, World, peer, tonus};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::hash::{DefaultHasher, Hash, Hasher};
use tonus_core::authoring::Rigid;

/// The characters that are scored, so that errors compare between counts. Fewer run as several crowds.
const SCORED: usize = 30;
/// Steps from one scoring to the next. It divides every case's length.
const SCORE_EVERY: usize = 3;
/// Steps that an entrant runs before the next has its turn.
const TURN: usize = 10;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Race {
    case: Case,
    characters: usize,
    threads: usize,
    repeats: usize,
    self_collision: bool,
    entrants: Vec<Entrant>,
    /// In `hit`, the engine at so great an effort that it stands for the true motion.
    reference: Option<Entrant>,
}

#[derive(Default, Serialize)]
pub struct Outcome {
    /// Per character and step: the mean over the steps, of each step's median over the repeats.
    us: f64,
    #[serde(flatten)]
    score: Score,
    /// Of every bit of the last poses.
    hash: String,
    /// Of Rust's heap on the calling thread: per character, and per character and timed step.
    bytes: f64,
    allocations: f64,
}

/// One entrant's worlds, and who is in each.
struct Crowd<'a> {
    worlds: Vec<Box<dyn World + 'a>>,
    parts: Vec<Vec<Part<'a>>>,
}

/// One entrant's totals in one repeat.
#[derive(Clone, Default)]
struct Lap {
    seconds: Vec<f64>,
    score: Score,
    hasher: DefaultHasher,
    bytes: i64,
    allocations: u64,
}

impl Race {
    /// Every step's bodies, for each character that any race scores. Nothing if this race has no reference.
    pub fn play_reference(&self, cast: &Cast) -> Result<Vec<Vec<Vec<Rigid>>>> {
        let Some(entrant) = &self.reference else { return Ok(Vec::new()) };
        let scene = Scene { cast, case: self.case, self_collision: self.self_collision, reference: &[] };
        let play = |part: Part| -> Result<Vec<Vec<Rigid>>> {
            let (mut worlds, mut steps) = (worlds(scene, entrant, &[vec![part]])?, vec![Vec::new()]);
            for frame in 1..self.case.timed().end {
                worlds[0].step(frame)?;
                steps.push(bodies_of(&cast.binding, worlds[0].pose(0), &part.root(frame).to_transform()));
            }
            Ok(steps)
        };
        // Even unstruck, the reference lags its keys by 0.7°. So only what the blows change is taken from it.
        let play = |character: usize| {
            let [part, unstruck] =
                [self.case, Case::Follow].map(|case| Part::new(cast, case, character, 0, 1));
            let (mut steps, calm) = (play(part)?, play(unstruck)?);
            for (frame, (bodies, calm)) in steps.iter_mut().zip(calm).enumerate() {
                for (index, (body, calm)) in bodies.iter_mut().zip(calm).enumerate() {
                    *body = *body * calm.inverse() * part.keyed(frame, index);
                }
            }
            Ok(steps)
        };
        (0..2 * SCORED).map(play).collect()
    }

    pub fn run(&self, cast: &Cast, reference: &[Vec<Vec<Rigid>>]) -> Result<Vec<Outcome>> {
        let reference = if self.reference.is_some() { reference } else { &[] };
        let scene = Scene { cast, case: self.case, self_collision: self.self_collision, reference };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build()?;
        let repeats: Vec<Vec<Lap>> = pool.install(|| {
            (0..self.repeats).map(|repeat| self.laps(scene, repeat == 0)).collect::<Result<_>>()
        })?;
        let characters = (self.crowds() * self.characters) as f64;
        let steps = self.case.timed().len();
        let outcome = |entrant: usize| {
            let median = |step: usize| {
                let mut times: Vec<f64> = repeats.iter().map(|laps| laps[entrant].seconds[step]).collect();
                times.sort_by(f64::total_cmp);
                times[(times.len() - 1) / 2]
            };
            let first = &repeats[0][entrant];
            Outcome {
                us: 1e6 * (0..steps).map(median).sum::<f64>() / steps as f64 / characters,
                score: first.score.mean(),
                hash: format!("{:016x}", first.hasher.finish()),
                bytes: first.bytes as f64 / characters,
                allocations: first.allocations as f64 / steps as f64 / characters,
            }
        };
        Ok((0..self.entrants.len()).map(outcome).collect())
    }

    fn crowds(&self) -> usize {
        SCORED.div_ceil(self.characters)
    }

    fn laps(&self, scene: Scene, scoring: bool) -> Result<Vec<Lap>> {
        let timed = self.case.timed();
        let mut laps = vec![Lap { seconds: vec![0.0; timed.len()], ..Lap::default() }; self.entrants.len()];
        for first in (0..self.crowds()).map(|crowd| crowd * self.characters) {
            let mut crowds = Vec::new();
            for (entrant, lap) in self.entrants.iter().zip(&mut laps) {
                crowds.push(self.gather(scene, entrant, first, lap)?);
            }
            for turn in (1..timed.end).step_by(TURN) {
                for (crowd, lap) in crowds.iter_mut().zip(&mut laps) {
                    for frame in turn..timed.end.min(turn + TURN) {
                        let (seconds, heap) = counted(|| self.step(crowd, frame));
                        let seconds = seconds?;
                        lap.bytes += heap.bytes_current;
                        let Some(step) = frame.checked_sub(timed.start) else { continue };
                        lap.seconds[step] += seconds;
                        lap.allocations += heap.count_total;
                        if scoring && (step + 1) % SCORE_EVERY == 0 {
                            lap.score.add(scene, frame, &crowd.poses().take(SCORED).collect::<Vec<_>>());
                        }
                    }
                }
            }
            for (crowd, lap) in crowds.iter().zip(&mut laps) {
                for bone in crowd.poses().flat_map(|(_, pose)| pose) {
                    (bone.translation.map(f32::to_bits), bone.rotation.map(f32::to_bits))
                        .hash(&mut lap.hasher);
                }
            }
        }
        Ok(laps)
    }

    fn gather<'a>(
        &self,
        scene: Scene<'a>,
        entrant: &Entrant,
        first: usize,
        lap: &mut Lap,
    ) -> Result<Crowd<'a>> {
        let characters: Vec<usize> = (first..first + self.characters).collect();
        let place = |world: &[usize]| {
            let part = |(slot, &character)| Part::new(scene.cast, scene.case, character, slot, world.len());
            world.iter().enumerate().map(part).collect()
        };
        let parts: Vec<Vec<Part>> = characters.chunks(entrant.per_world).map(place).collect();
        let (worlds, heap) = counted(|| worlds(scene, entrant, &parts));
        lap.bytes += heap.bytes_current;
        Ok(Crowd { worlds: worlds?, parts })
    }

    /// Seconds: of this thread's CPU time on one thread, and by the clock on several.
    fn step(&self, crowd: &mut Crowd, frame: usize) -> Result<f64> {
        let clock = if self.threads == 1 { libc::CLOCK_THREAD_CPUTIME_ID } else { libc::CLOCK_MONOTONIC };
        let started = seconds_of(clock);
        if self.threads == 1 {
            crowd.worlds.iter_mut().try_for_each(|world| world.step(frame))?;
        } else {
            crowd.worlds.par_iter_mut().try_for_each(|world| world.step(frame))?;
        }
        Ok(seconds_of(clock) - started)
    }
}

impl<'a> Crowd<'a> {
    fn poses(&self) -> impl Iterator<Item = (Part<'a>, &[tonus_core::Transform])> {
        let worlds = self.worlds.iter().zip(&self.parts);
        worlds
            .flat_map(|(world, parts)| parts.iter().enumerate().map(|(slot, part)| (*part, world.pose(slot))))
    }
}

fn worlds<'a>(
    scene: Scene<'a>,
    entrant: &Entrant,
    parts: &[Vec<Part<'a>>],
) -> Result<Vec<Box<dyn World + 'a>>> {
    match &entrant.library {
        Some(library) => peer::worlds(scene, entrant, library, parts),
        None => tonus::worlds(scene, entrant, parts),
    }
}

fn counted<T>(work: impl FnOnce() -> T) -> (T, allocation_counter::AllocationInfo) {
    let mut result = None;
    let heap = allocation_counter::measure(|| result = Some(work()));
    (result.expect("`measure` runs its closure"), heap)
}

fn seconds_of(clock: libc::clockid_t) -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it only writes to `time`.
    unsafe { libc::clock_gettime(clock, &mut time) };
    time.tv_sec as f64 + 1e-9 * time.tv_nsec as f64
}
