//! The playhead.

/// Seconds. A longer frame, as after a pause or a stall, moves the playhead only this far.
const LONGEST_FRAME: f32 = 0.25;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Playback {
    /// Seconds into the take.
    pub time: f32,
    pub playing: bool,
    /// 1 is real time.
    pub speed: f32,
}

impl Default for Playback {
    fn default() -> Self {
        Self { time: 0.0, playing: true, speed: 1.0 }
    }
}

impl Playback {
    /// Plays on by `elapsed` seconds of real time, round and round a take of `duration` seconds.
    pub fn advance(&mut self, elapsed: f32, duration: f32) {
        if self.playing && duration > 0.0 {
            self.time = (self.time + elapsed.min(LONGEST_FRAME) * self.speed) % duration;
        }
    }

    pub fn pause_at(&mut self, time: f32) {
        (self.time, self.playing) = (time, false);
    }

    /// Pauses, and moves by whole frames within the take.
    pub fn step(&mut self, frames: f32, fps: f32, duration: f32) {
        self.playing = false;
        self.time = (((self.time.min(duration) * fps).round() + frames) / fps).clamp(0.0, duration);
    }
}
