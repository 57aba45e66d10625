//! The playhead, the range that it loops in, and the part of the take that the timeline shows.

/// Seconds. A longer frame, as after a pause or a stall, moves the playhead only this far.
pub(super) const LONGEST_FRAME: f32 = 0.25;
/// Seconds: the least that the timeline shows.
const LEAST_VIEW: f32 = 0.1;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Playback {
    /// Seconds into the take.
    pub time: f32,
    pub playing: bool,
    /// 1 is real time.
    pub speed: f32,
    /// The seconds that it loops in, and those on the timeline. `None` is the whole take.
    range: Option<[f32; 2]>,
    view: Option<[f32; 2]>,
}

impl Default for Playback {
    fn default() -> Self {
        Self { time: 0.0, playing: true, speed: 1.0, range: None, view: None }
    }
}

impl Playback {
    /// For another take.
    pub fn rewind(&mut self) {
        (self.time, self.range, self.view) = (0.0, None, None);
    }

    /// Plays on by `elapsed` seconds of real time, round and round a take of `duration` seconds.
    pub fn advance(&mut self, elapsed: f32, duration: f32) {
        if self.playing && duration > 0.0 {
            let [from, until] = self.range(duration).unwrap_or([0.0, duration]);
            self.time = from
                + (self.time.max(from) - from + elapsed.min(LONGEST_FRAME) * self.speed) % (until - from);
        }
    }

    pub fn pause_at(&mut self, time: f32) {
        (self.time, self.playing) = (time, false);
    }

    /// Pauses, and moves by whole frames within the take. The timeline follows.
    pub fn step(&mut self, frames: f32, fps: f32, duration: f32) {
        self.playing = false;
        self.time = (((self.time.min(duration) * fps).round() + frames) / fps).clamp(0.0, duration);
        let [from, until] = self.view(duration);
        self.pan(self.time - self.time.max(from).min(until), duration);
    }

    /// What a take of this length leaves of it.
    pub fn range(&self, duration: f32) -> Option<[f32; 2]> {
        self.range.map(|ends| ends.map(|end| end.clamp(0.0, duration))).filter(|[from, until]| from < until)
    }

    /// The ends may be in either order.
    pub fn set_range(&mut self, ends: Option<[f32; 2]>) {
        self.range = ends.map(|[a, b]| [a.min(b), a.max(b)]);
    }

    pub fn view(&self, duration: f32) -> [f32; 2] {
        let [from, until] = self.view.unwrap_or([0.0, duration]);
        let span = (until - from).min(duration);
        let from = from.min(duration - span).max(0.0);
        [from, from + span]
    }

    /// Makes things `factor` times as wide, and leaves the time `about` where it is.
    pub fn zoom(&mut self, factor: f32, about: f32, duration: f32) {
        let [from, until] = self.view(duration);
        let span = ((until - from) / factor).max(LEAST_VIEW);
        let start = about - span * ((about - from) / (until - from)).clamp(0.0, 1.0);
        self.view = (span < duration).then_some([start, start + span]);
    }

    pub fn pan(&mut self, seconds: f32, duration: f32) {
        self.view = self.view.map(|_| self.view(duration).map(|end| end + seconds));
    }
}
