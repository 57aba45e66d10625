//! The buffers that a step works in.

use crate::buffers::Buffer;
use crate::collision::Plane;
use crate::collision::extent::Extents;
use crate::collision::faces::Faces;
use crate::collision::pairs::Capsules;
use crate::collision::survey::Survey;
use crate::constants::PLANES_PER_BODY;
use crate::event::ThingId;
use crate::math::{Rigid, Velocity};
use crate::solver::{Outcome, following, general};
use crate::targets::Motions;
use crate::targets::push_out::PushWork;
use crate::values::mixer::MixWork;
use glam::{Affine3A, Vec3};
use std::cell::Cell;

/// Nothing in it outlasts a call, so characters share one, and a crowd fits the cache.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    /// Bones' matrices, on the way to the bodies' frames.
    pub bones: Vec<Affine3A>,
    /// Per body: the scale of its bone, and its keyed joint and frame until they are known to be usable.
    pub scales: Vec<f32>,
    pub keyed: [Vec<Rigid>; 2],
    pub mixing: MixWork,
    /// Per body: its frame and its velocity at the step's start.
    pub starts: Vec<(Rigid, Velocity)>,
    /// Per body: the m/s that lift and bracing add over the step. Empty unless it balances.
    pub efforts: Vec<Vec3>,
    pub goals: Vec<Rigid>,
    pub paths: Vec<[Vec3; 2]>,
    pub swept: Extents,
    pub survey: Survey,
    pub faces: Faces,
    pub capsules: Capsules,
    pub pushing: PushWork,
    pub following: following::Work,
    pub general: general::Work,
    pub secondary: crate::secondary::Work,
    pub outcomes: Vec<Outcome>,
    pub(super) lent: Lent,
}

/// Those that a [`State`](super::State) has only during its step.
#[derive(Debug, Default)]
pub(super) struct Lent {
    pub keyed: Vec<Rigid>,
    pub target_starts: Vec<Rigid>,
    pub target_ends: Vec<Rigid>,
    pub earlier_motion: Motions,
    pub planes: Vec<Plane>,
    pub drawn_planes: Vec<Plane>,
    pub touched: Vec<(u32, ThingId)>,
}

impl Scratch {
    /// Lends this thread's, for the public calls that are given none.
    pub fn lend<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local! {
            static SPARE: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
        }
        // Taken, not borrowed: with rapier's `parallel` feature, a thread that waits in one step may start another.
        let mut scratch = SPARE.take().unwrap_or_default();
        let result = work(&mut scratch);
        SPARE.set(Some(scratch));
        result
    }

    /// Makes room in the buffers that only some steps use, so that those allocate nothing.
    pub(super) fn reserve(&mut self, body_count: usize) {
        self.faces.reserve();
        self.lent.planes.make_room(PLANES_PER_BODY * body_count);
        self.lent.touched.make_room(PLANES_PER_BODY * body_count);
        self.capsules.reserve(body_count);
        self.pushing.reserve(body_count);
        self.following.clear(body_count);
        self.general.resize(body_count);
    }
}
