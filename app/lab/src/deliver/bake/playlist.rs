//! Which clips a take played and when, for whatever must stay in time with its keys.

use crate::model::clips::Motion;
use crate::take::Take;
use std::sync::Arc;

/// Seconds. A time this little past the end of a loop is still that end.
const SLACK: f64 = 1e-4;

/// A take's clips, in the order in which they came on. There is at least one.
#[derive(Debug, Clone)]
pub(super) struct Playlist {
    entries: Vec<Entry>,
    seconds: f64,
    frame_time: f64,
}

#[derive(Debug, Clone)]
struct Entry {
    motion: Arc<Motion>,
    /// The take's times after which it plays, and at which its clip is at its start.
    from: f64,
    clip_start: f64,
    /// Seconds over which it fades in.
    fade: f64,
}

/// One run through a clip or through part of it, in seconds.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pass<'a> {
    pub motion: &'a Motion,
    /// In the take. A clip that does not loop holds its last pose after `end`.
    pub start: f64,
    pub end: f64,
    /// The take's time at which the untrimmed clip would be at 0.
    delay: f64,
}

impl Pass<'_> {
    /// The take's time for one in the untrimmed clip.
    pub fn time_of(&self, clip_time: f64) -> f64 {
        clip_time / f64::from(self.motion.speed()) + self.delay
    }

    /// Whether those two differ.
    pub fn is_retimed(&self) -> bool {
        self.delay != 0.0 || self.motion.speed() != 1.0
    }
}

impl Playlist {
    /// For the seconds from `start` to `end`. Its times count from `start`.
    pub fn of(take: &Take, [start, end]: [f64; 2]) -> Self {
        let mut entries: Vec<Entry> = Vec::new();
        for step in 0..=take.steps() {
            let (motion, clip_start, fade) = take.cued_at(step as f64 / take.shot.step_hz());
            let goes_on = |last: &Entry| Arc::ptr_eq(&last.motion, motion) && last.clip_start == clip_start;
            if !entries.last().is_some_and(goes_on) {
                entries.push(Entry { motion: motion.clone(), from: clip_start.max(0.0), clip_start, fade });
            }
        }
        entries.truncate(entries.partition_point(|entry| entry.from <= end).max(1));
        for entry in &mut entries {
            (entry.from, entry.clip_start) = (entry.from - start, entry.clip_start - start);
        }
        Self { entries, seconds: end - start, frame_time: take.shot.fps.recip() }
    }

    pub fn motions(&self) -> impl Iterator<Item = &Motion> {
        self.entries.iter().map(|entry| &*entry.motion)
    }

    /// The clips that make the pose at `time`, from the oldest. Each has the seconds into its untrimmed self, and its
    /// share over those before it.
    pub fn mix_at(&self, time: f64) -> Vec<(&Motion, f64, f32)> {
        let begun = self.entries.partition_point(|entry| entry.from + SLACK < time).max(1);
        let mut mix = Vec::new();
        for entry in self.entries[..begun].iter().rev() {
            let progress =
                if entry.fade > 0.0 { ((time - entry.clip_start) / entry.fade).clamp(0.0, 1.0) } else { 1.0 };
            let trim = entry.motion.trim();
            let clip_time = ((time - self.delay(entry, time)) * f64::from(entry.motion.speed()))
                .clamp((*trim.start()).into(), (*trim.end()).into());
            mix.push((&*entry.motion, clip_time, (progress * progress * (3.0 - 2.0 * progress)) as f32));
            if progress == 1.0 {
                break;
            }
        }
        mix.reverse();
        mix
    }

    /// Each lap of each clip, until the next clip is cued.
    pub fn passes(&self) -> Vec<Pass<'_>> {
        let ends = self.entries.iter().skip(1).map(|next| next.from).chain([self.seconds]);
        let mut passes = Vec::new();
        for (entry, until) in self.entries.iter().zip(ends) {
            let mut start = entry.from.max(0.0);
            // A clip that is replaced as the take starts never plays.
            while start + 2.0 * SLACK < until || (passes.is_empty() && until == self.seconds) {
                let delay = self.delay(entry, start + 2.0 * SLACK);
                let end = (delay + f64::from(entry.motion.trim().end() / entry.motion.speed()))
                    .min(until)
                    .max(start);
                passes.push(Pass { motion: &entry.motion, start, end, delay });
                if !self.repeats(entry) {
                    break;
                }
                start = end.max(start + SLACK);
            }
        }
        passes
    }

    /// A loop that is shorter than a frame cannot be shown, and holds.
    fn repeats(&self, entry: &Entry) -> bool {
        entry.motion.is_loop() && f64::from(entry.motion.duration()) >= self.frame_time
    }

    /// That of the pass which holds `time`. The instant at which a loop wraps counts as its end.
    fn delay(&self, entry: &Entry, time: f64) -> f64 {
        let (duration, played) = (f64::from(entry.motion.duration()), time - entry.clip_start);
        let laps = if self.repeats(entry) { ((played - SLACK) / duration).floor().max(0.0) } else { 0.0 };
        entry.clip_start + laps * duration - f64::from(entry.motion.trim().start() / entry.motion.speed())
    }
}
