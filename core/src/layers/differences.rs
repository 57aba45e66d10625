//! A clip's differences from a base pose, as straight spans on one timeline.
//!
//! A turn is stored as its axis times its angle, so a weight multiplies the angle exactly, past 1 too. One
//! timeline means one search per layer, whatever curves the clip had.

use super::constants::{MOST_DIFFERENCES, MOST_HALVINGS, NO_DIFFERENCE, RESAMPLING_ERROR};
use super::turns::Turns;
use crate::Transform;
use crate::math::lanes::Rotations;
use crate::math::turn_vector;
use glam::{Quat, Vec3A, Vec4};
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

/// Four columns of rotations. The last group repeats its last bone to fill up.
#[derive(Debug, Clone, Copy)]
struct Group {
    bones: [usize; 4],
    masks: Vec4,
    base: Rotations,
}

fn lanes<T, U>(chunk: &[T], part: impl Fn(&T) -> U) -> [U; 4] {
    std::array::from_fn(|lane| part(&chunk[lane.min(chunk.len() - 1)]))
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
    groups: Vec<Group>,
    /// Each span's start, then the last one's end.
    times: Vec<f32>,
    /// Per span and group: the differences at the span's start, and their change to the end.
    turn_lines: Vec<[Turns; 2]>,
    /// The same per span and column of translations and scales.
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
        let columns: [Vec<Column>; 3] = [0, 1, 2].map(|property| {
            let bones = (0..base.len()).filter(|&bone| mask[bone] > 0.0 && wanted[bone][property]);
            bones.map(|bone| Column { bone, mask: mask[bone] }).collect()
        });
        let group = |chunk: &[Column]| {
            let bones = lanes(chunk, |column| column.bone);
            let masks = lanes(chunk, |column| column.mask).into();
            Group { bones, masks, base: Rotations::read(&base, &bones) }
        };
        let groups = columns[0].chunks(4).map(group).collect();
        let mut differences =
            Self { base, columns, groups, times: vec![0.0], turn_lines: Vec::new(), lines: Vec::new() };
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
            let lines: Vec<[Vec3A; 2]> = from.iter().zip(&to).map(|(&from, &to)| [from, to - from]).collect();
            let (turns, others) = lines.split_at(self.columns[0].len());
            let grouped = |chunk: &[[Vec3A; 2]]| {
                [0, 1].map(|end| [0, 1, 2].map(|axis| Vec4::from(lanes(chunk, |line| line[end][axis]))))
            };
            self.turn_lines.extend(turns.chunks(4).map(grouped));
            self.lines.extend_from_slice(others);
            self.times.push(end);
        }
    }

    /// The span that `time` is in, and how far through it.
    fn place_of(&self, time: f32) -> (usize, f32) {
        let span = self.times[1..self.times.len() - 1].partition_point(|&start| start <= time);
        let seconds = self.times[span + 1] - self.times[span];
        (span, if seconds > 0.0 { ((time - self.times[span]) / seconds).clamp(0.0, 1.0) } else { 0.0 })
    }

    #[inline(always)]
    fn turns(&self, (span, share): (usize, f32)) -> impl Iterator<Item = (&Group, Turns)> {
        let lines = self.groups.iter().zip(&self.turn_lines[span * self.groups.len()..]);
        lines.map(move |(group, &[[x, y, z], by])| {
            (group, [x + by[0] * share, y + by[1] * share, z + by[2] * share])
        })
    }

    /// The columns of translations and of scales, each with its difference.
    #[inline(always)]
    fn changes(&self, (span, share): (usize, f32)) -> [impl Iterator<Item = (&Column, Vec3A)>; 2] {
        let [_, translations, scales] = &self.columns;
        let first = span * (translations.len() + scales.len());
        [(translations, first), (scales, first + translations.len())].map(|(columns, first)| {
            let lines = columns.iter().zip(&self.lines[first..]);
            lines.map(move |(column, &[from, by])| (column, from + by * share))
        })
    }

    /// Adds the differences to a pose.
    pub fn add(&self, time: f32, weight: f32, pose: &mut [Transform]) {
        let place = self.place_of(time);
        for (Group { bones, masks, .. }, turns) in self.turns(place) {
            (Rotations::read(pose, bones) * Rotations::weighted(turns, *masks * weight)).write(pose, bones);
        }
        let add = |value: &mut [f32; 3], change: Vec3A, mask: f32| {
            *value = (Vec3A::from(*value) + change * (mask * weight)).to_array();
        };
        let [translations, scales] = self.changes(place);
        translations
            .for_each(|(column, change)| add(&mut pose[column.bone].translation, change, column.mask));
        scales.for_each(|(column, change)| add(&mut pose[column.bone].scale, change, column.mask));
    }

    /// Moves a pose toward the base plus the differences.
    pub fn replace(&self, time: f32, weight: f32, pose: &mut [Transform]) {
        let place = self.place_of(time);
        for (Group { bones, masks, base }, turns) in self.turns(place) {
            let (under, goal) = (Rotations::read(pose, bones), *base * Rotations::weighted(turns, Vec4::ONE));
            (under * Rotations::weighted((under.inverse() * goal).turns().0, *masks * weight))
                .write(pose, bones);
        }
        let mix = |value: &mut [f32; 3], base: [f32; 3], change: Vec3A, mask: f32| {
            *value = Vec3A::from(*value).lerp(Vec3A::from(base) + change, mask * weight).to_array();
        };
        let [translations, scales] = self.changes(place);
        for (&Column { bone, mask }, change) in translations {
            mix(&mut pose[bone].translation, self.base[bone].translation, change, mask);
        }
        for (&Column { bone, mask }, change) in scales {
            mix(&mut pose[bone].scale, self.base[bone].scale, change, mask);
        }
    }
}
