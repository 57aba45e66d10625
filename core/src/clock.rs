//! Turns frames of any length into physics steps of one length.

/// Seconds of physics that one frame may ask for. Beyond this the game slows down, where catching up would
/// make the next frame longer still.
const LONGEST_FRAME: f32 = 0.1;

/// A fixed-step clock, for a game that has none.
///
/// ```
/// let mut clock = tonus_core::Clock::new(1.0 / 60.0);
/// assert_eq!(clock.advance(0.04), 2);
/// assert!((clock.share() - 0.4).abs() < 1e-3);
/// assert_eq!(clock.advance(30.0), 6); // A stall is not made up for.
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Clock {
    step_seconds: f32,
    /// Steps owed, less than one.
    owed: f32,
}

impl Clock {
    /// Steps of this length, kept between 1/240 s and 1/30 s.
    pub fn new(step_seconds: f32) -> Self {
        let step_seconds =
            if step_seconds.is_nan() { 1.0 / 60.0 } else { step_seconds.clamp(1.0 / 240.0, 1.0 / 30.0) };
        Self { step_seconds, owed: 0.0 }
    }

    /// How many steps to take for a frame of this length.
    pub fn advance(&mut self, frame_seconds: f32) -> u32 {
        if frame_seconds > 0.0 {
            self.owed += frame_seconds.min(LONGEST_FRAME) / self.step_seconds;
        }
        let steps = self.owed.floor();
        self.owed -= steps;
        steps as u32
    }

    /// How far the frame lies between the last two steps: what [`Character::draw`](crate::Character::draw) takes.
    pub fn share(&self) -> f32 {
        self.owed
    }
}
