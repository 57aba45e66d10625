//! Which of a character's bodies touch each other.

use super::clearance;
use crate::binding::Binding;
use crate::binding::bounds::{Capsule, FourCapsules, Gap};
use crate::buffers::Buffer;
use crate::collision::extent::{Extent, Extents};
use crate::constants::{HULL_SKIN, KEYED_OVERLAP_MARGIN};
use crate::math::lanes::{bits_of, keep_lanes};
use crate::math::{Rigid, Velocity};
use rapier3d::parry::query::{self, ClosestPoints};

/// Two bodies, the earlier first.
pub(crate) type Pair = [usize; 2];

/// Each body's capsule in the pose that is being searched.
#[derive(Debug, Default)]
pub(crate) struct Capsules {
    placed: Vec<Capsule>,
    /// Around the same, and the pairs that were last found near.
    extents: Extents,
    near: Vec<Pair>,
}

impl Capsules {
    pub fn reserve(&mut self, body_count: usize) {
        self.placed.make_room(body_count);
        self.extents.make_room(body_count);
        self.near.make_room(8 * body_count);
    }

    pub fn place(&mut self, binding: &Binding, frames: impl Fn(usize) -> Rigid) {
        self.placed
            .refill(binding.bodies.iter().enumerate().map(|(index, body)| body.capsule.at(&frames(index))));
    }

    /// Moves them to new frames, and returns the furthest that any went.
    pub fn follow(&mut self, binding: &Binding, frames: &[Rigid]) -> f32 {
        let mut furthest = 0.0_f32;
        for ((capsule, body), frame) in self.placed.iter_mut().zip(&binding.bodies).zip(frames) {
            let earlier = std::mem::replace(capsule, body.capsule.at(frame));
            furthest = furthest.max(earlier.way_to(capsule));
        }
        furthest
    }

    /// The first test, which parts most pairs. Gives the number of those that may collide and whose capsules are within `gap`.
    pub fn find_near(&mut self, binding: &Binding, gap: f32) -> usize {
        let Self { placed, extents, near } = self;
        extents.make_room(placed.len());
        extents.extend(placed.len(), |body| Extent::of_capsule(&placed[body]));
        near.clear();
        for (second, (capsule, fours)) in placed.iter().zip(&binding.colliding).enumerate() {
            let extent = Extent::of_capsule(capsule).loosened(gap);

            for (word, &collides) in fours.iter().enumerate() {
                let fours = 16 * word..second.div_ceil(4).min(16 * word + 16);
                let meets = extents.meeting_bits(fours, &extent);
                near.extend(bits_of(meets & collides).map(|bit| [64 * word + bit, second]));
            }
        }
        keep_lanes(near, |pairs| {
            let [first, second] = [0, 1].map(|side| FourCapsules::of(pairs.map(|pair| pair[side]), placed));
            first.within(&second, gap)
        });
        near.len()
    }

    /// One of those.
    pub fn near(&self, place: usize) -> Pair {
        self.near[place]
    }

    /// Places a pose, and gives the pairs that may collide and are within `gap` in it.
    pub fn pairs_within(
        &mut self,
        binding: &Binding,
        frames: impl Fn(usize) -> Rigid,
        gap: f32,
    ) -> impl Iterator<Item = Pair> {
        self.place(binding, &frames);
        self.find_near(binding, gap);
        let placed = &*self;
        placed.near.iter().copied().filter(move |&pair| {
            let (bodies, capsules) =
                (pair.map(|body| &binding.bodies[body]), pair.map(|body| &placed.placed[body]));
            clearance::are_within(bodies, pair.map(&frames).each_ref(), capsules, gap)
        })
    }

    /// The [quick measure](clearance::gap_between) of a pair in `frames`, which were placed.
    #[inline]
    pub fn rough_gap(&self, binding: &Binding, pair: Pair, frames: &[Rigid], within: f32) -> Option<Gap> {
        let (bodies, capsules) =
            (pair.map(|body| &binding.bodies[body]), pair.map(|body| &self.placed[body]));
        clearance::gap_between(bodies, pair.map(|body| &frames[body]), capsules, within)
    }

    /// Where a pair is nearest in `frames`, which were placed, if that is under `within`.
    #[inline]
    pub fn gap(&self, binding: &Binding, pair: Pair, frames: &[Rigid], within: f32) -> Option<Gap> {
        let skin = HULL_SKIN * binding.size;
        let gap = self.rough_gap(binding, pair, frames, within + skin)?;
        let (bodies, is_capsule) =
            (pair.map(|body| &binding.bodies[body]), pair.map(|body| self.placed[body].is_exact));
        let is_box =
            |side: usize| matches!(&bodies[side].geometry[..], [only] if only.shape.as_cuboid().is_some());
        if (0..2).any(|side| is_capsule[side] && (is_capsule[1 - side] || is_box(1 - side))) {
            return gap.normal.is_normalized().then_some(gap);
        }
        let mut nearest: Option<Gap> = None;
        let frames = pair.map(|body| &frames[body]);
        for [(first_pose, first), (pose, second)] in clearance::shape_pairs(bodies, frames) {
            let found = match query::closest_points(&first_pose, first, &pose, second, within + skin) {
                Ok(ClosestPoints::WithinMargin(point, other)) if point.distance(other) > 0.1 * skin => {
                    let (normal, distance) = (other - point).normalize_and_length();
                    Gap { distance, point, normal }
                }
                // Parry would allocate to measure an overlap. The way between their bounds parts them too.
                Ok(ClosestPoints::WithinMargin(..) | ClosestPoints::Intersecting) => {
                    Gap { distance: 0.0, ..gap }
                }
                _ => continue,
            };
            nearest = nearest.filter(|it| it.distance < found.distance).or(Some(found));
        }
        Some(nearest.filter(|it| it.normal.is_normalized())?.beyond(skin))
    }

    /// Whether no two bodies run into each other in a step that has these `ends`. Those that `were_passing` through
    /// each other may go on, and so may those that overlap in `targets`.
    pub fn stay_apart(
        &mut self,
        binding: &Binding,
        targets: &[Rigid],
        ends: &[(Rigid, Velocity)],
        were_passing: impl Fn(Pair) -> bool,
    ) -> bool {
        let margin = KEYED_OVERLAP_MARGIN * binding.size;
        let may_pass = binding.allows_keyed_overlaps();
        let is_on_keys = |body: usize| {
            let (frame, target) = (&ends[body].0, &targets[body]);
            let turned = (frame.rotation * target.rotation.conjugate()).xyz().length();
            frame.position.distance(target.position) + 2.0 * turned * binding.bodies[body].span < 0.5 * margin
        };
        // Bodies this near their keys can touch only where the keys overlap.
        if binding.colliding.is_empty() || may_pass && (0..ends.len()).all(is_on_keys) {
            return true;
        }
        self.pairs_within(binding, |body| ends[body].0, 0.0).all(|pair| {
            may_pass && (were_passing(pair) || are_within(binding, pair, |body| targets[body], margin))
        })
    }
}

/// Whether a pair is within `gap` in a pose that was not placed.
pub(crate) fn are_within(binding: &Binding, pair: Pair, frames: impl Fn(usize) -> Rigid, gap: f32) -> bool {
    let frames = pair.map(frames);
    let [first, second] = [0, 1].map(|side| binding.bodies[pair[side]].capsule.at(&frames[side]));
    clearance::are_within(pair.map(|body| &binding.bodies[body]), frames.each_ref(), [&first, &second], gap)
}
