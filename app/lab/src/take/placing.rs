//! Where each item of a scenario is, and what a gizmo's nudge does to it.

use super::{Frame, Take};
use crate::model::block::{Block, Nudge, shift, tidy, turned};
use crate::model::scenario::{Action, Anchor, Item, LEAST_HALF, Mover, Scenario};
use glam::{Quat, Vec3};
use tonus_core::authoring::Rigid;

/// An item as a gizmo holds it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Placed {
    /// The frame that the block and its nudges are given in.
    pub world_from_parent: Rigid,
    /// It has no size if the item has none.
    pub block: Block,
    /// Whether it is shown as an arrow from its parent.
    pub is_arrow: bool,
}

impl Placed {
    pub fn in_world(&self) -> Block {
        Block { frame: self.world_from_parent * self.block.frame, ..self.block }
    }
}

impl Scenario {
    /// Where an item is on a frame of this scenario's take; `None` for one that has no place.
    pub fn place_of(&self, item: Item, take: &Take, frame: &Frame) -> Option<Placed> {
        let on = |world_from_parent, block| Some(Placed { world_from_parent, block, is_arrow: false });
        let point = Block::at;
        let boxed = |center, turn, half| on(Rigid::IDENTITY, Block::new(center, turn, half));
        let grounded = |block: Block| {
            on(Rigid::new(Vec3::Y * take.shot.ground_under(block.frame.position), Quat::IDENTITY), block)
        };
        let on_path = |mover: Mover, time: f32, block| match (mover, &self.platform) {
            (Mover::Root, Some(platform)) => on(platform.path.at(time.into()), block),
            (Mover::Root, None) => grounded(block),
            (Mover::Platform, _) => on(Rigid::IDENTITY, block),
        };
        let body = |bone: usize| frame.detail().bodies.get(take.binding.body_of(bone)?).copied();
        match item {
            Item::Start => on_path(Mover::Root, 0.0, point(self.path.start.into())),
            Item::Key(mover, index) => {
                let path = self.path_of(mover)?;
                let time = path.keys.get(index)?.time;
                on_path(mover, time, Block { frame: path.at(time.into()), half: Vec3::ZERO })
            }
            Item::Thing(kind, index) => match self.thing(kind, index)?.handle()? {
                (Anchor::World, block) => on(Rigid::IDENTITY, block),
                (Anchor::Ground, block) => grounded(block),
                (Anchor::Bone(bone), block) => {
                    on(Rigid::of(frame.detail().bones.get(take.shot.bone(bone).ok()?)?), block)
                }
                (Anchor::Root, block) => on(frame.root, block),
                (Anchor::Hips, block) => {
                    let world_from_parent =
                        Rigid::new(frame.detail().bodies.first()?.position, Quat::IDENTITY);
                    Some(Placed { world_from_parent, block, is_arrow: true })
                }
            },
            Item::Parameter(_) => None,
            Item::Cue(index) => match &self.cues.get(index)?.action {
                Action::React { bone, .. } | Action::Hit { bone, point: None, .. } => {
                    let bone = take.shot.bone(bone).ok()?;
                    let middle = body(bone)?.point(take.binding.bodies[take.binding.body_of(bone)?].center);
                    on(Rigid::new(middle, frame.root.rotation), point(Vec3::ZERO))
                }
                Action::Poke { bone, point: at, .. } | Action::Hit { bone, point: Some(at), .. } => {
                    let at = body(take.shot.named_bone(bone).ok()?)?.point((*at).into());
                    on(Rigid::new(at, frame.root.rotation), point(Vec3::ZERO))
                }
                Action::Drag { path, .. } => {
                    path.last().and_then(|&[_, x, y, z]| boxed([x, y, z], [0.0; 3], [0.0; 3]))
                }
                Action::Throw { to, radius, .. } => boxed(*to, [0.0; 3], [*radius; 3]),
                Action::Order(order) => boxed(*order.clone().points_mut().first()?, [0.0; 3], [0.0; 3]),
                Action::Teleport { by, yaw } => {
                    boxed((frame.root.position + Vec3::from(*by)).into(), [*yaw, 0.0, 0.0], [0.0; 3])
                }
                _ => None,
            },
        }
    }

    /// Applies a nudge that is given as [`place_of`](Self::place_of) gives the item. What the item has no use
    /// for does nothing.
    pub fn nudge(&mut self, item: Item, nudge: Nudge, take: &Take, frame: &Frame) -> Option<()> {
        match (item, nudge) {
            (Item::Start, Nudge::Move(by)) => shift(&mut self.path.start, by),
            (Item::Start, Nudge::Turn(by)) => self.path.turn(by),
            (Item::Key(mover, index), _) => self.path_of_mut(mover)?.nudge_key(index, nudge)?,
            (Item::Thing(kind, index), _) => self.thing_mut(kind, index)?.nudge(nudge),
            (Item::Cue(index), _) => nudge_cue(&mut self.cues.get_mut(index)?.action, nudge, take, frame)?,
            _ => {}
        }
        Some(())
    }
}

fn nudge_cue(action: &mut Action, nudge: Nudge, take: &Take, frame: &Frame) -> Option<()> {
    match (action, nudge) {
        (
            Action::Hit { direction, .. } | Action::React { direction, .. } | Action::Poke { direction, .. },
            Nudge::Turn(by),
        ) => {
            *direction = tidy(by * Vec3::from(*direction));
        }
        (
            Action::Poke { bone, point, .. } | Action::Hit { bone, point: Some(point), .. },
            Nudge::Move(by),
        ) => {
            let body = frame.detail().bodies.get(take.binding.body_of(take.shot.named_bone(bone).ok()?)?)?;
            shift(point, body.rotation.conjugate() * frame.root.rotation * by);
        }
        (Action::Drag { path, .. }, Nudge::Move(by)) => {
            // The start stays where the body was taken hold of.
            let seconds = path.last()?[0].max(f32::MIN_POSITIVE);
            for [time, x, y, z] in path {
                [*x, *y, *z] = tidy(Vec3::new(*x, *y, *z) + by * (*time / seconds));
            }
        }
        (Action::Throw { from, to, .. }, Nudge::Move(by)) => {
            [from, to].into_iter().for_each(|end| shift(end, by))
        }
        (Action::Throw { from, to, .. }, Nudge::Turn(by)) => {
            *from = tidy(Vec3::from(*to) + by * (Vec3::from(*from) - Vec3::from(*to)));
        }
        (Action::Throw { radius, .. }, Nudge::Grow(by)) => {
            *radius = (*radius + by.element_sum()).max(LEAST_HALF)
        }
        (Action::Order(order), Nudge::Move(by)) => order.points_mut().iter_mut().for_each(|it| shift(it, by)),
        (Action::Teleport { by: offset, .. }, Nudge::Move(by)) => shift(offset, by),
        (Action::Teleport { yaw, .. }, Nudge::Turn(by)) => *yaw = turned([*yaw, 0.0, 0.0], by)[0],
        _ => {}
    }
    Some(())
}
