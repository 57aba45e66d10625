//! Where each item of a scenario is, and what a gizmo's nudge does to it.

use super::{Action, Item, Mover, RootPath, Scenario, rotation_of};
use crate::model::block::{Block, Nudge, nudged, tidy};
use crate::take::{Frame, Take};
use glam::{EulerRot, Quat, Vec3};
use tonus_core::authoring::Rigid;

/// Seconds: the wind's arrow is as long as the air travels in this time.
const WIND_ARROW: f32 = 0.1;
/// Seconds. A key that has had less time than this to act cannot be moved by its velocity.
const LEAST_LEVER: f32 = 0.02;

/// An item as a gizmo holds it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Placed {
    /// The frame that the block and its nudges are given in.
    pub world_from_parent: Rigid,
    /// It has no size if the item has none.
    pub block: Block,
}

impl Placed {
    pub fn in_world(&self) -> Block {
        Block { frame: self.world_from_parent * self.block.frame, ..self.block }
    }
}

fn turned(turn: [f32; 3], by: Quat) -> [f32; 3] {
    let (yaw, pitch, roll) = (by * rotation_of(turn)).to_euler(EulerRot::YXZ);
    // Each angle stays near what it was, or a path would spin the long way round between keys.
    let near = |(new, old): (f32, f32)| old + (new.to_degrees() - old + 180.0).rem_euclid(360.0) - 180.0;
    [(yaw, turn[0]), (pitch, turn[1]), (roll, turn[2])].map(|pair| (near(pair) * 100.0).round() / 100.0 + 0.0)
}

fn shift(point: &mut [f32; 3], by: Vec3) {
    *point = tidy(Vec3::from(*point) + by);
}

fn nudge_box(center: &mut [f32; 3], turn: &mut [f32; 3], half: &mut [f32; 3], nudge: Nudge) {
    match nudge {
        Nudge::Move(by) => shift(center, by),
        Nudge::Turn(by) => *turn = turned(*turn, by),
        Nudge::Grow(_) => {
            *half = tidy(Block { frame: Rigid::IDENTITY, half: (*half).into() }.nudged(nudge).half)
        }
    }
}

/// A key is moved by changing its velocity by as much as gets the path there in time.
fn nudge_key(path: &mut RootPath, index: usize, nudge: Nudge) -> Option<()> {
    let earlier = index.checked_sub(1).and_then(|earlier| path.keys.get(earlier)).map(|key| key.time);
    let key = path.keys.get_mut(index)?;
    let lever = earlier.map_or(key.time, |earlier| (key.time - earlier) / 2.0);
    match nudge {
        Nudge::Move(by) if lever < LEAST_LEVER => shift(&mut path.start, by),
        Nudge::Move(by) => shift(&mut key.velocity, rotation_of(key.turn).conjugate() * by / lever),
        Nudge::Turn(by) => key.turn = turned(key.turn, by),
        Nudge::Grow(_) => {}
    }
    Some(())
}

impl Scenario {
    /// Where an item is on a frame of this scenario's take; `None` for one that has no place.
    pub fn place_of(&self, item: Item, take: &Take, frame: &Frame) -> Option<Placed> {
        let on = |world_from_parent, block| Some(Placed { world_from_parent, block });
        let point = |at: Vec3| Block { frame: Rigid::new(at, Quat::IDENTITY), half: Vec3::ZERO };
        let boxed = |center: [f32; 3], turn, half: [f32; 3]| {
            on(
                Rigid::IDENTITY,
                Block { frame: Rigid::new(center.into(), rotation_of(turn)), half: half.into() },
            )
        };
        let ground = |mover: Mover, time: f32| match &self.platform {
            Some(platform) if mover == Mover::Root => platform.path.at(time.into()),
            _ => Rigid::IDENTITY,
        };
        let body = |bone: usize| frame.detail().bodies.get(take.binding.body_of(bone)?).copied();
        match item {
            Item::Start => on(ground(Mover::Root, 0.0), point(self.path.start.into())),
            Item::Key(mover, index) => {
                let path = self.path_of(mover)?;
                let time = path.keys.get(index)?.time;
                on(ground(mover, time), Block { frame: path.at(time.into()), half: Vec3::ZERO })
            }
            Item::Static(index) => self.statics.get(index).and_then(|it| boxed(it.center, it.turn, it.half)),
            Item::Stairs(index) => self.stairs.get(index).and_then(|it| boxed(it.center, it.turn, it.half)),
            Item::Prop(index) => {
                let prop = self.props.get(index)?;
                let (own, block) =
                    (Rigid::new(prop.position.into(), rotation_of(prop.turn)), Block::around(&prop.shape));
                on(Rigid::IDENTITY, Block { frame: own * block.frame, ..block })
            }
            Item::Held(index) => {
                let held = self.held.get(index)?;
                on(
                    Rigid::of(frame.detail().bones.get(take.shot.bone(&held.bone).ok()?)?),
                    Block::around(&held.shape),
                )
            }
            Item::Platform => {
                let platform = self.platform.as_ref()?;
                let block = Block::around(&platform.shape());
                on(Rigid::IDENTITY, Block { frame: platform.path.at(0.0) * block.frame, ..block })
            }
            Item::Wind => {
                let hips = Rigid::new(frame.detail().bodies.first()?.position, Quat::IDENTITY);
                on(hips, point(Vec3::from(self.wind?.velocity) * WIND_ARROW))
            }
            Item::Parameter(_) => None,
            Item::Cue(index) => match &self.cues.get(index)?.action {
                Action::React { bone, .. } => {
                    let bone = take.shot.bone(bone).ok()?;
                    let middle = body(bone)?.point(take.binding.bodies[take.binding.body_of(bone)?].center);
                    on(Rigid::new(middle, frame.root.rotation), point(Vec3::ZERO))
                }
                Action::Poke { bone, point: at, .. } => {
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
            (Item::Start | Item::Platform, Nudge::Turn(by)) => {
                let keys = &mut self
                    .path_of_mut(if item == Item::Start { Mover::Root } else { Mover::Platform })?
                    .keys;
                keys.extend(keys.is_empty().then(super::PathKey::default));
                keys.iter_mut().for_each(|key| key.turn = turned(key.turn, by));
            }
            (Item::Key(mover, index), _) => nudge_key(self.path_of_mut(mover)?, index, nudge)?,
            (Item::Static(index), _) => {
                let block = self.statics.get_mut(index)?;
                nudge_box(&mut block.center, &mut block.turn, &mut block.half, nudge);
            }
            (Item::Stairs(index), _) => {
                let stairs = self.stairs.get_mut(index)?;
                nudge_box(&mut stairs.center, &mut stairs.turn, &mut stairs.half, nudge);
            }
            (Item::Prop(index), _) => {
                let prop = self.props.get_mut(index)?;
                match nudge {
                    Nudge::Move(by) => shift(&mut prop.position, by),
                    Nudge::Turn(by) => prop.turn = turned(prop.turn, by),
                    Nudge::Grow(_) => prop.shape = nudged(&prop.shape, nudge),
                }
            }
            (Item::Held(index), _) => {
                let held = self.held.get_mut(index)?;
                held.shape = nudged(&held.shape, nudge);
            }
            (Item::Platform, _) => {
                let platform = self.platform.as_mut()?;
                nudge_box(&mut platform.path.start, &mut [0.0; 3], &mut platform.half, nudge);
            }
            (Item::Wind, Nudge::Move(by)) => shift(&mut self.wind.as_mut()?.velocity, by / WIND_ARROW),
            (Item::Wind, Nudge::Turn(by)) => {
                let wind = self.wind.as_mut()?;
                wind.velocity = tidy(by * Vec3::from(wind.velocity));
            }
            (Item::Cue(index), _) => nudge_cue(&mut self.cues.get_mut(index)?.action, nudge, take, frame)?,
            _ => {}
        }
        Some(())
    }
}

fn nudge_cue(action: &mut Action, nudge: Nudge, take: &Take, frame: &Frame) -> Option<()> {
    match (action, nudge) {
        (Action::React { direction, .. } | Action::Poke { direction, .. }, Nudge::Turn(by)) => {
            *direction = tidy(by * Vec3::from(*direction));
        }
        (Action::Poke { bone, point, .. }, Nudge::Move(by)) => {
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
            *radius = (*radius + by.element_sum()).max(super::LEAST_HALF)
        }
        (Action::Order(order), Nudge::Move(by)) => order.points_mut().iter_mut().for_each(|it| shift(it, by)),
        (Action::Teleport { by: offset, .. }, Nudge::Move(by)) => shift(offset, by),
        (Action::Teleport { yaw, .. }, Nudge::Turn(by)) => *yaw = turned([*yaw, 0.0, 0.0], by)[0],
        _ => {}
    }
    Some(())
}
