//! The record of what broke, from which any instant can be drawn. Pieces cost memory only while they move.

use crate::{Fracture, Piece};
use glam::{Quat, Vec3};
use rapier3d::prelude::Pose;
use smart_default::SmartDefault;
use std::sync::Arc;

/// Bytes of keys: a thousand pieces that never rest, for half a minute at 60 Hz.
const MEMORY_BUDGET: usize = 64 << 20;
const NEVER: u32 = u32::MAX;

/// A thing's first break.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Break {
    pub thing: usize,
    /// The first step at whose end it is broken.
    pub step: u32,
    pub point: Vec3,
    /// The blow, in N·s.
    pub impulse: f32,
}

/// A piece at one instant.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Placed {
    pub thing: usize,
    /// Its place among the pieces of the thing's fracture.
    pub piece: usize,
    /// Of its centre.
    pub pose: Pose,
    /// Still part of a fixed thing.
    pub is_standing: bool,
}

/// Plain numbers, which take less room than aligned vectors.
#[derive(Debug, Clone, Copy)]
struct Key {
    step: u32,
    position: [f32; 3],
    rotation: [f32; 4],
}

impl Key {
    fn pose(&self) -> Pose {
        Pose::from_parts(self.position.into(), Quat::from_array(self.rotation))
    }
}

/// One life of a piece, standing or loose.
#[derive(Debug, Clone)]
struct Life {
    thing: usize,
    piece: usize,
    is_standing: bool,
    from: u32,
    until: u32,
    keys: Vec<Key>,
}

#[derive(Debug, Clone, SmartDefault)]
pub struct Wreck {
    /// One for each thing, in the order in which they were added.
    pub fractures: Vec<Arc<Fracture>>,
    /// In order of time.
    pub breaks: Vec<Break>,
    lives: Vec<Life>,
    /// The steps recorded so far.
    pub(crate) steps: u32,
    /// A moving piece keeps a key in this many steps. It doubles whenever the budget is spent.
    #[default(1)]
    stride: u32,
    keys: usize,
    #[default(MEMORY_BUDGET / size_of::<Key>())]
    most_keys: usize,
}

impl Wreck {
    /// An empty record that keeps its keys within `bytes`, or to four keys a piece if that is more.
    pub fn within(bytes: usize) -> Self {
        Self { most_keys: bytes / size_of::<Key>(), ..Self::default() }
    }

    /// Those that its keys take.
    pub fn bytes(&self) -> usize {
        self.keys * size_of::<Key>()
    }

    pub fn piece(&self, placed: &Placed) -> &Piece {
        &self.fractures[placed.thing].pieces[placed.piece]
    }

    /// Every piece that exists in `step`, `share` of the way through it.
    pub fn at(&self, step: u32, share: f32) -> impl Iterator<Item = Placed> {
        self.lives.iter().filter(move |life| (life.from..life.until).contains(&step)).map(move |life| {
            let next = life.keys.partition_point(|key| key.step < step).min(life.keys.len() - 1);
            let (from, to) = (&life.keys[next.saturating_sub(1)], &life.keys[next]);
            let left = (to.step as f32 - step as f32 + 1.0 - share) / (to.step - from.step).max(1) as f32;
            let (from, mut pose) = (from.pose(), to.pose());
            if left > 0.0 && from != pose {
                pose.translation = pose.translation.lerp(from.translation, left);
                pose.rotation = pose.rotation.slerp(from.rotation, left);
            }
            Placed { thing: life.thing, piece: life.piece, pose, is_standing: life.is_standing }
        })
    }

    /// Those of [`at`](Self::at) that are still part of a fixed thing.
    pub fn standing(&self, step: u32) -> impl Iterator<Item = Placed> {
        let lives = self.lives.iter().filter(move |it| it.is_standing && (it.from..it.until).contains(&step));
        lives.map(|it| Placed {
            thing: it.thing,
            piece: it.piece,
            pose: it.keys[0].pose(),
            is_standing: true,
        })
    }

    /// The pieces of a thing that ever exist, in order.
    pub fn pieces_seen(&self, thing: usize) -> Vec<usize> {
        let lives = self.lives.iter().filter(|life| life.thing == thing && life.from < life.until);
        let seen: std::collections::BTreeSet<usize> = lives.map(|life| life.piece).collect();
        seen.into_iter().collect()
    }

    /// Starts a piece's life with the coming step, or with the record if it is the whole. Returns its number.
    pub(crate) fn begin(&mut self, thing: usize, piece: usize, is_standing: bool, pose: &Pose) -> usize {
        let from = if piece == 0 { 0 } else { self.steps + 1 };
        // Unequal, so that the lists of pieces that broke off together do not all grow in the same step.
        let keys = Vec::with_capacity(if is_standing { 1 } else { 8 + piece % 8 });
        self.lives.push(Life { thing, piece, is_standing, from, until: NEVER, keys });
        self.place(self.lives.len() - 1, pose);
        self.lives.len() - 1
    }

    /// Ends a life before the coming step.
    pub(crate) fn end(&mut self, life: usize) {
        self.lives[life].until = self.steps + 1;
    }

    pub(crate) fn note_break(&mut self, thing: usize, point: Vec3, impulse: f32) {
        if self.breaks.iter().all(|it| it.thing != thing) {
            self.breaks.push(Break { thing, step: self.steps + 1, point, impulse });
        }
    }

    /// Notes where a piece is at the last step's end.
    pub(crate) fn place(&mut self, life: usize, pose: &Pose) {
        let (keys, step) = (&mut self.lives[life].keys, self.steps);
        let key = Key { step, position: pose.translation.to_array(), rotation: pose.rotation.to_array() };
        let before = keys.len();
        match keys[..] {
            [.., last] if last.pose() == *pose => return,
            [.., last] if last.step == step => _ = keys.pop(),
            // It has lain still since its last key.
            [.., last] if last.step + self.stride < step => keys.push(Key { step: step - 1, ..last }),
            [.., earlier, last] if last.step - earlier.step < self.stride => _ = keys.pop(),
            _ => {}
        }
        keys.push(key);
        self.keys += keys.len() - before;
        if self.keys > self.most_keys.max(4 * self.lives.len()) {
            self.thin_out();
        }
    }

    /// Drops every other key, but for each piece's first and last.
    fn thin_out(&mut self) {
        self.stride = self.stride.saturating_mul(2).min(NEVER / 2);
        for Life { keys, .. } in &mut self.lives {
            let last = keys.len() - 1;
            *keys = (0..last).step_by(2).chain([last]).map(|index| keys[index]).collect();
        }
        self.keys = self.lives.iter().map(|life| life.keys.len()).sum();
    }
}
