//! A clip's differences from a base pose, as straight spans on one timeline.
//!
//! A turn is stored as its axis times its angle, so a weight multiplies the angle exactly, past 1 too. One
//! timeline means one search per layer, whatever curves the clip had.

use super::constants::{MOST_DIFFERENCES, MOST_HALVINGS, NO_DIFFERENCE, RESAMPLING_ERROR};
use super::turns;
use crate::Transform;
use crate::transform::math::turn_vector;
use glam::{Quat, Vec3A};
use std::f32::consts::{PI, TAU};

/// Writes a pose at a time, over the rest pose.
pub(super) type Sampler<'a> = &'a dyn Fn(f32) -> Vec<Transform>;

/// One property of one bone.
#[derive(Debug, Clone, Copy)]
struct Column {
    bone: usize,
    /// The bone's share of the layer.
    mask: f32,
}

/// What a layer's differences are worked out from.
pub(super) struct Recipe<'a> {
    pub sample: Sampler<'a>,
    /// Rising, from 0 to the end. At least one.
    pub key_times: Vec<f32>,
    pub base: Vec<Transform>,
    /// Per bone.
    pub mask: Vec<f32>,
    /// Whether the rotations, the translations and the scales are stored even where they equal the base's.
    pub keeps_equal: [bool; 3],
}

#[derive(Debug, Clone)]
pub(super) struct Differences {
    base: Vec<Transform>,
    /// Of rotations, translations and scales.
    columns: [Vec<Column>; 3],
    /// Each span's start, then the last one's end.
    times: Vec<f32>,
    /// Per span and column: the difference at the span's start, and its change to the end.
    lines: Vec<[Vec3A; 2]>,
}

fn difference(property: usize, base: &Transform, posed: &Transform) -> Vec3A {
    match property {
        0 => {
            turn_vector(Quat::from_array(base.rotation).conjugate() * Quat::from_array(posed.rotation)).into()
        }
        1 => Vec3A::from(posed.translation) - Vec3A::from(base.translation),
        _ => Vec3A::from(posed.scale) - Vec3A::from(base.scale),
    }
}

impl Differences {
    pub fn new(recipe: Recipe) -> Self {
        let Recipe { sample, key_times, base, mask, keeps_equal } = recipe;
        let mut wanted = vec![keeps_equal; base.len()];
        let middles = key_times.windows(2).map(|span| span[0].midpoint(span[1]));
        for pose in key_times.iter().copied().chain(middles).map(sample) {
            for ((wanted, base), posed) in wanted.iter_mut().zip(&base).zip(&pose) {
                for (property, wanted) in wanted.iter_mut().enumerate().filter(|(_, wanted)| !**wanted) {
                    *wanted = difference(property, base, posed).length() > NO_DIFFERENCE;
                }
            }
        }
        let columns = [0, 1, 2].map(|property| {
            let bones = (0..base.len()).filter(|&bone| mask[bone] > 0.0 && wanted[bone][property]);
            bones.map(|bone| Column { bone, mask: mask[bone] }).collect()
        });
        let mut differences = Self { base, columns, times: vec![0.0], lines: Vec::new() };
        let room = MOST_DIFFERENCES / (key_times.len() * differences.width()).max(1);
        let halvings = room.max(1).ilog2().min(MOST_HALVINGS);
        for span in key_times.windows(2) {
            differences.add_spans(sample, [span[0], span[1]], halvings);
        }
        // The last pose has a span of its own: it may be a step, or the only pose.
        differences.add_spans(sample, [differences.duration(); 2], 0);
        differences
    }

    /// Seconds; 0 for a single pose.
    pub fn duration(&self) -> f32 {
        self.times.last().copied().unwrap_or(0.0)
    }

    fn width(&self) -> usize {
        self.columns.iter().map(Vec::len).sum()
    }

    /// Every column's difference. Turns go the same way round as those of `near`.
    fn row(&self, pose: &[Transform], near: &[Vec3A]) -> Vec<Vec3A> {
        let of_property = |(property, columns): (usize, &Vec<Column>)| {
            let bones = columns.iter().map(|column| column.bone);
            bones.map(|bone| difference(property, &self.base[bone], &pose[bone])).collect::<Vec<_>>()
        };
        let mut row: Vec<Vec3A> = self.columns.iter().enumerate().flat_map(of_property).collect();
        for (turn, near) in row.iter_mut().zip(near).take(self.columns[0].len()) {
            let long_way = *turn - turn.normalize_or_zero() * TAU;
            if turn.distance(*near) > PI && long_way.distance(*near) < turn.distance(*near) {
                *turn = long_way;
            }
        }
        row
    }

    fn add_spans(&mut self, sample: Sampler, [start, end]: [f32; 2], halvings: u32) {
        let from = self.row(&sample(start), &[]);
        // Just short of the end, where a stepped curve has not yet jumped.
        let to = self.row(&sample(end.next_down().max(start)), &from);
        let is_straight_at = |share: f32| {
            let exact = self.row(&sample(start + (end - start) * share), &from);
            exact.iter().zip(from.iter().zip(&to)).all(|(exact, (from, to))| {
                exact.distance(from.lerp(*to, share)) <= RESAMPLING_ERROR * (1.0 + exact.length())
            })
        };
        if halvings > 0 && !(is_straight_at(0.5) && is_straight_at(0.25)) {
            let middle = start.midpoint(end);
            self.add_spans(sample, [start, middle], halvings - 1);
            self.add_spans(sample, [middle, end], halvings - 1);
        } else {
            self.lines.extend(from.iter().zip(&to).map(|(&from, &to)| [from, to - from]));
            self.times.push(end);
        }
    }

    /// For each property: its bones, each with its weight and its difference at `time`.
    #[inline]
    fn at(&self, time: f32, weight: f32) -> [impl Iterator<Item = (usize, f32, Vec3A)>; 3] {
        let span = self.times[1..self.times.len() - 1].partition_point(|&start| start <= time);
        let seconds = self.times[span + 1] - self.times[span];
        let share = if seconds > 0.0 { ((time - self.times[span]) / seconds).clamp(0.0, 1.0) } else { 0.0 };
        let mut lines = &self.lines[span * self.width()..];
        self.columns.each_ref().map(|columns| {
            let own;
            (own, lines) = lines.split_at(columns.len());
            let pairs = columns.iter().zip(own);
            pairs.map(move |(column, &[from, change])| {
                (column.bone, column.mask * weight, from + change * share)
            })
        })
    }

    /// Adds the differences to a pose.
    pub fn add(&self, time: f32, weight: f32, pose: &mut [Transform]) {
        let [rotations, translations, scales] = self.at(time, weight);
        for (bone, weight, turn) in rotations {
            let rotation = &mut pose[bone].rotation;
            *rotation = (Quat::from_array(*rotation) * turns::rotation(turn * weight)).to_array();
        }
        let add = |value: &mut [f32; 3], change: Vec3A| *value = (Vec3A::from(*value) + change).to_array();
        translations.for_each(|(bone, weight, change)| add(&mut pose[bone].translation, change * weight));
        scales.for_each(|(bone, weight, change)| add(&mut pose[bone].scale, change * weight));
    }

    /// Moves a pose toward the base plus the differences.
    pub fn replace(&self, time: f32, weight: f32, pose: &mut [Transform]) {
        let [rotations, translations, scales] = self.at(time, weight);
        for (bone, weight, turn) in rotations {
            let goal = Quat::from_array(self.base[bone].rotation) * turns::rotation(turn);
            let under = Quat::from_array(pose[bone].rotation);
            let partly = || under * turns::rotation(turns::shortest(under.conjugate() * goal) * weight);
            pose[bone].rotation = if weight == 1.0 { goal } else { partly() }.to_array();
        }
        let mix = |value: &mut [f32; 3], base: [f32; 3], change: Vec3A, weight: f32| {
            *value = Vec3A::from(*value).lerp(Vec3A::from(base) + change, weight).to_array();
        };
        for (bone, weight, change) in translations {
            mix(&mut pose[bone].translation, self.base[bone].translation, change, weight);
        }
        for (bone, weight, change) in scales {
            mix(&mut pose[bone].scale, self.base[bone].scale, change, weight);
        }
    }
}
