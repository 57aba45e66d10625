//! Which of a character's bodies pass through each other.
//!
//! A joint with no axes and no contacts turns one pair off. Collision groups and hooks stay the game's.

use super::Sets;
use super::bodies::{Bodies, Part};
use super::colliders::{collider_pose, colliders_of, refresh_contacts};
use crate::binding::bounds::Sleeve;
use crate::collision::clearance;
use crate::constants::KEYED_OVERLAP_MARGIN;
use crate::math::Rigid;
use crate::math::Velocity;
use crate::prefetch::prefetch;
use crate::step::State;
use crate::tuning::file::SelfCollision;
use rapier3d::parry::query;
use rapier3d::prelude::*;

/// Two bodies, the earlier first.
type Pair = [usize; 2];

#[derive(Debug, Clone)]
pub(super) struct Pairs {
    /// The pairs that pass through each other for now. They are kept up only while rapier solves the character.
    waivers: Vec<(Pair, ImpulseJointHandle)>,
    /// Each body's, in the pose that is being searched.
    sleeves: Vec<Sleeve>,
}

/// The bodies, their props, and the colliders of both.
type Shapes<'a> = (&'a [Part], &'a [(usize, usize, ColliderHandle)], &'a ColliderSet);

impl Pairs {
    pub fn new(body_count: usize) -> Self {
        Self { waivers: Vec::new(), sleeves: Vec::with_capacity(body_count) }
    }

    pub fn prefetch(&self) {
        prefetch(&self.sleeves);
    }

    fn is_waived(&self, pair: Pair) -> bool {
        self.waivers.iter().any(|(waived, _)| *waived == pair)
    }

    fn place(&mut self, state: &State, frames: impl Fn(usize) -> Rigid) {
        self.sleeves.clear();
        let bodies = state.binding.bodies.iter().enumerate();
        self.sleeves.extend(bodies.map(|(index, body)| body.sleeve.at(&frames(index))));
    }

    /// Whether a pair is within `gap` in the pose that was placed.
    #[inline]
    fn is_near(
        &self,
        shapes: Shapes,
        state: &State,
        [first, second]: Pair,
        frames: impl Fn(usize) -> Rigid,
        gap: f32,
    ) -> bool {
        let sleeves = [&self.sleeves[first], &self.sleeves[second]];
        !sleeves[0].is_far_from(sleeves[1], gap)
            && sleeves_are_within(
                shapes,
                state,
                [first, second],
                [frames(first), frames(second)],
                sleeves,
                gap,
            )
    }

    /// Whether no two bodies run into each other in a step. Those that overlap in `starts` are passing through
    /// each other already; without it, those that rapier lets through are.
    pub fn stay_apart(
        &mut self,
        shapes: Shapes,
        state: &State,
        starts: Option<&Vec<(Rigid, Velocity)>>,
        ends: &[(Rigid, Velocity)],
    ) -> bool {
        let (margin, targets) = (KEYED_OVERLAP_MARGIN * state.binding.size, &state.targets.end);
        let may_pass = state.binding.tuning.0.solver.self_collision == SelfCollision::UnlessKeyed;
        let is_on_keys = |body: usize| {
            let (frame, target) = (&ends[body].0, &targets[body]);
            let turned = (frame.rotation * target.rotation.conjugate()).xyz().length();
            frame.position.distance(target.position) + 2.0 * turned * state.binding.bodies[body].span
                < 0.5 * margin
        };
        // Bodies this near their keys can touch only where the keys overlap.
        if state.binding.colliding.is_empty() || may_pass && (0..ends.len()).all(is_on_keys) {
            return true;
        }
        self.place(state, |body| ends[body].0);
        state
            .binding
            .colliding_pairs()
            .filter(|&pair| self.is_near(shapes, state, pair, |body| ends[body].0, 0.0))
            .all(|pair| {
                let was_passing = || match starts {
                    Some(starts) => are_within(shapes, state, pair, |body| starts[body].0, 0.0),
                    None => self.is_waived(pair),
                };
                may_pass && (was_passing() || are_within(shapes, state, pair, |body| targets[body], margin))
            })
    }
}

impl Bodies {
    /// Lets through, for good, the pairs that never collide.
    pub(super) fn waive_exempt(&mut self, sets: &mut Sets, state: &State) {
        self.pairs.waivers.reserve(self.parts.len());
        let mut colliding = state.binding.colliding_pairs().peekable();
        for pair in (0..self.parts.len()).flat_map(|second| (0..second).map(move |first| [first, second])) {
            // A motor's joint already parts its two bodies.
            if colliding.next_if_eq(&pair).is_none()
                && self.parts[pair[1]].holder != Some(self.parts[pair[0]].body)
            {
                self.waive(sets, pair);
            }
        }
    }

    /// Lets through the pairs that overlap already, which rapier would throw apart.
    pub(super) fn waive_overlaps(&mut self, sets: &mut Sets, state: &State, frames: impl Fn(usize) -> Rigid) {
        if state.binding.tuning.0.solver.self_collision == SelfCollision::UnlessKeyed {
            self.waive_near(sets, state, frames, 0.0, |_| true);
        }
    }

    pub(super) fn update_pairs(&mut self, sets: &mut Sets, state: &State) {
        if state.binding.tuning.0.solver.self_collision != SelfCollision::UnlessKeyed {
            return;
        }
        let (margin, keyed) =
            (KEYED_OVERLAP_MARGIN * state.binding.size, |body: usize| state.targets.end[body]);
        let is_driven = |body: usize| state.restart || !state.mixer.values[body].is_limp();
        for index in (0..self.pairs.waivers.len()).rev() {
            let ((pair, joint), shapes) =
                (self.pairs.waivers[index], (&self.parts[..], &self.props[..], &*sets.colliders));
            let is_keyed_inside =
                pair.into_iter().all(is_driven) && are_within(shapes, state, pair, keyed, margin);
            if !is_keyed_inside && !are_within(shapes, state, pair, |body| state.bodies[body].simulated, 0.0)
            {
                sets.impulse_joints.remove(joint, false);
                self.refresh(sets, pair[1]);
                self.pairs.waivers.swap_remove(index);
            }
        }
        if (0..self.parts.len()).any(is_driven) {
            self.waive_near(sets, state, keyed, margin, is_driven);
        }
    }

    fn waive_near(
        &mut self,
        sets: &mut Sets,
        state: &State,
        frames: impl Fn(usize) -> Rigid,
        gap: f32,
        is_chosen: impl Fn(usize) -> bool,
    ) {
        self.pairs.place(state, &frames);
        for pair @ [first, second] in state.binding.colliding_pairs() {
            let (pairs, shapes) = (&self.pairs, (&self.parts[..], &self.props[..], &*sets.colliders));
            if !pairs.sleeves[first].is_far_from(&pairs.sleeves[second], gap)
                && is_chosen(first)
                && is_chosen(second)
                && !pairs.is_waived(pair)
                && pairs.is_near(shapes, state, pair, &frames, gap)
            {
                let joint = self.waive(sets, pair);
                self.pairs.waivers.push((pair, joint));
            }
        }
    }

    fn refresh(&self, sets: &mut Sets, body: usize) {
        self.colliders_of(body).for_each(|collider| refresh_contacts(&mut sets.colliders[collider]));
    }

    fn waive(&self, sets: &mut Sets, [first, second]: [usize; 2]) -> ImpulseJointHandle {
        self.refresh(sets, second);
        // Switched off, it still parts the bodies, and the solver never sees it.
        let joint = GenericJoint {
            contacts_enabled: false,
            enabled: JointEnabled::Disabled,
            ..GenericJoint::default()
        };
        sets.impulse_joints.insert(self.parts[first].body, self.parts[second].body, joint, false)
    }
}

fn are_within(
    shapes: Shapes,
    state: &State,
    bodies: Pair,
    frames: impl Fn(usize) -> Rigid,
    gap: f32,
) -> bool {
    let frames = bodies.map(frames);
    let [first, second] = [0, 1].map(|side| state.binding.bodies[bodies[side]].sleeve.at(&frames[side]));
    sleeves_are_within(shapes, state, bodies, frames, [&first, &second], gap)
}

fn sleeves_are_within(
    (parts, props, colliders): Shapes,
    state: &State,
    bodies: [usize; 2],
    frames: [Rigid; 2],
    sleeves: [&Sleeve; 2],
    gap: f32,
) -> bool {
    let bound = bodies.map(|body| &state.binding.bodies[body]);
    clearance::are_within(bound, frames.each_ref(), sleeves, gap).unwrap_or_else(|| {
        let placed = |side: usize| {
            let handles = colliders_of(parts, props, bodies[side]);
            handles.map(move |handle| {
                (collider_pose(&colliders[handle], &frames[side]), colliders[handle].shape())
            })
        };
        placed(0).any(|(first_pose, first)| {
            placed(1).any(|(pose, second)| {
                query::distance(&first_pose, first, &pose, second).is_ok_and(|found| found.distance <= gap)
            })
        })
    })
}
