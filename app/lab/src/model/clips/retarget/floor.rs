//! The height of a capture's floor from moment to moment. A studio's calibration often leaves it sloping by a few
//! centimetres over a walk, which would leave the feet in the air at one end.

use glam::Vec3;

/// Samples a second, and the most of them: an hour's worth.
const RATE: f32 = 20.0;
const MOST_SAMPLES: usize = 72_000;
/// Samples to each side through which a planted foot stays still. In that time a foot at the top of a hop falls 5 cm.
const STAY: usize = 2;
/// Of a leg's length: how far a still foot strays, and the height above which it is standing on something else.
const STILL: f32 = 0.025;
const LOWEST_STEP: f32 = 0.09;
/// Samples averaged to each side, so that a change of foot is not a bump.
const SMOOTHING: usize = 5;

/// The lower foot at one moment.
pub(super) struct Footing {
    /// Both ankles, in the world.
    pub ankles: [Vec3; 2],
    /// Which of them it is.
    pub lower: usize,
    /// Metres above the floor's usual height.
    pub clearance: f32,
}

#[derive(Default)]
pub(super) struct Floor {
    /// Metres, at [`RATE`]. Empty for a level floor.
    heights: Vec<f32>,
}

impl Floor {
    /// Follows the planted foot, and runs straight from one footfall to the next.
    pub(super) fn find(duration: f32, leg_length: f32, mut footing_at: impl FnMut(f32) -> Footing) -> Self {
        let count = ((duration * RATE) as usize).min(MOST_SAMPLES) + 1;
        let footings: Vec<Footing> = (0..count).map(|sample| footing_at(sample as f32 / RATE)).collect();
        let planted = footings.windows(2 * STAY + 1).enumerate().filter_map(|(first, around)| {
            let Footing { ankles, lower, clearance } = around[STAY];
            let is_still =
                around.iter().all(|other| other.ankles[lower].distance(ankles[lower]) < STILL * leg_length);
            (is_still && clearance.abs() < LOWEST_STEP * leg_length).then_some((first + STAY, clearance))
        });
        let mut heights: Vec<f32> = Vec::with_capacity(count);
        for (sample, height) in planted {
            let (from, gap) = (heights.last().copied().unwrap_or(height), sample + 1 - heights.len());
            heights.extend((1..=gap).map(|step| from + (height - from) * step as f32 / gap as f32));
        }
        let mean = |middle: usize| {
            let around =
                &heights[middle.saturating_sub(SMOOTHING)..heights.len().min(middle + SMOOTHING + 1)];
            around.iter().sum::<f32>() / around.len() as f32
        };
        Self { heights: (0..heights.len()).map(mean).collect() }
    }

    pub(super) fn height(&self, time: f32) -> f32 {
        let sample = time * RATE;
        match self.heights.get(sample as usize..) {
            Some([from, to, ..]) => from + (to - from) * sample.fract(),
            _ => self.heights.last().copied().unwrap_or_default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The floor under a leg of 1 m whose foot is `height(time)` up.
    fn under(height: impl Fn(f32) -> f32) -> Floor {
        Floor::find(4.0, 1.0, |time| Footing {
            ankles: [Vec3::Y * height(time); 2],
            lower: 0,
            clearance: height(time),
        })
    }

    #[test]
    fn a_slope_is_followed() {
        assert!((under(|time| 0.02 * time).height(2.0) - 0.04).abs() < 1e-4);
    }

    #[test]
    fn a_hop_and_a_stair_are_not_taken_for_the_floor() {
        let hop = under(|time| (0.07 - 4.9 * (time - 2.0).powi(2)).max(0.0));
        let stair = under(|time| if time > 1.0 { 0.18 } else { 0.0 });
        assert_eq!((hop.height(2.0), stair.height(3.0)), (0.0, 0.0));
    }
}
