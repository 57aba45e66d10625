//! Equipment and skin in a step: they follow the keys of bones that have no bodies.

use super::{Scratch, State};
use crate::Event;
use crate::binding::mount::Mount;
use crate::binding::{Binding, Follows};
use crate::event::Dropped;
use crate::math::Rigid;
use crate::targets::surroundings::Tie;
use glam::Vec3;
use std::sync::Arc;

/// Metres at size 1 by which an item's shape may lag its bone's keys.
const ITEM_LAG: f32 = 0.002;
/// Metres at size 1. A hand whose middle is keyed within the first of an item holds it, and one beyond the second is free.
const HOLDING: [f32; 2] = [0.08, 0.2];
/// Metres at size 1 that a free hand may be from the item without being drawn to it.
const FREE_HAND: f32 = 1.0;

impl State {
    /// Where a bone is drawn on its body.
    fn place(&self, mount: &Mount) -> Rigid {
        mount.place(|bone| {
            let keyed = self.last_keys.0[bone];
            match self.binding.follows[bone] {
                Follows::Parent(body) if self.bodies[body].slack > 0.0 => {
                    keyed.lerp(&self.frozen_pose[bone], self.bodies[body].slack * self.bodies[body].influence)
                }
                _ => keyed,
            }
        })
    }

    /// Places the skin of each body that has a wall near.
    pub(super) fn place_skin(&mut self) {
        let mut places = std::mem::take(&mut self.skin);
        let drawn = self.drawn_planes.iter().filter(|_| self.is_drawn_apart);
        let (skin, mut last) = (&self.binding.skin, None);
        for plane in
            self.planes.iter().chain(drawn).filter(|plane| !plane.is_ground && !skin.patches.is_empty())
        {
            if last.replace(plane.body) != Some(plane.body) {
                skin.of_bodies[plane.body]
                    .clone()
                    .for_each(|it| places[it] = self.place(&skin.patches[it].mount));
            }
        }
        self.skin = places;
    }

    pub fn carry(&mut self, is_carried: impl Fn(usize) -> bool) {
        if self.binding.carried.iter().enumerate().any(|(item, &was)| was != is_carried(item)) {
            Arc::make_mut(&mut self.binding).carry(is_carried);
            (self.masses_changed, self.spare_binding) = (true, None);
        }
    }

    /// Has the next step drop the items that are carried and `chosen`.
    pub fn let_fall(&mut self, chosen: impl Fn(usize) -> bool) {
        for item in (0..self.binding.carried.len()).filter(|&item| self.binding.carried[item] && chosen(item))
        {
            if !self.dropping.contains(&item) {
                self.dropping.push(item);
            }
        }
    }

    /// `strength` is in m/s.
    pub fn drop_by_hit(&mut self, strength: f32) {
        let (tuning, size) = (self.binding.tuning.clone(), self.binding.size);
        self.let_fall(|item| tuning.0.equipment[item].is_dropped_by(strength, size));
    }

    /// At a step's start, with the last step's pose still in place.
    pub(super) fn drop_items(&mut self) {
        let is_dead = || {
            // A profile can make it limp too. Its chains keep their own muscles.
            let is_slack = |body: usize| {
                self.mixer.values[body].is_limp()
                    || self.binding.chain(body).any(|it| self.binding.bodies[it].passenger)
            };
            let is_acting =
                self.balancer.is_some() || self.director.as_ref().is_some_and(|it| it.is_in_charge());
            self.mixer.is_limp()
                || self.director.as_ref().is_some_and(|it| it.is_dying())
                || !is_acting && (0..self.bodies.len()).all(is_slack)
        };
        if !self.binding.carried.is_empty() && is_dead() {
            let tuning = self.binding.tuning.clone();
            self.let_fall(|item| tuning.0.equipment[item].drops_on_death);
        }
        // It has no motion to give an item before its first step.
        if self.dropping.is_empty() || self.restart {
            return;
        }
        let (dropping, binding) = (std::mem::take(&mut self.dropping), Arc::clone(&self.binding));
        for &item in dropping.iter().filter(|&&item| binding.carried[item]) {
            let bound = &binding.equipment[item];
            let frame = match bound.body {
                Some(body) => self.shown.frames[body] * self.place(&bound.mount),
                None => {
                    let bone = Rigid::of(&binding.skeleton.world_from_bone(
                        &self.last_keys.0,
                        &self.last_keys.1,
                        bound.bone,
                    ));
                    Rigid::new(bone.position, bone.rotation * bound.mount.bone_from_frame)
                }
            };
            let (body, corners) =
                (bound.body.unwrap_or(0), binding.tuning.0.equipment[item].shape.corners().0);
            let middle = frame.point(corners.iter().sum::<Vec3>() / corners.len() as f32);
            let (velocity, center) =
                (self.velocities[body], self.shown.frames[body].point(binding.bodies[body].center));
            self.events.push(Event::Dropped(Dropped {
                item,
                frame: Rigid::new(frame.position, frame.rotation * bound.mount.bone_from_frame.conjugate())
                    .to_transform(),
                velocity: velocity.at(middle - center).into(),
                angular_velocity: velocity.angular.into(),
            }));
        }
        self.carry(|item| binding.carried[item] && !dropping.contains(&item));
    }

    /// Moves each item's shape to where its bone is keyed.
    pub(super) fn place_items(&mut self, Scratch { goals: moves, .. }: &mut Scratch) {
        let (mut has_moved, binding) = (false, &*self.binding);
        moves.clear();
        for prop in &binding.props {
            let mount = prop.item.map(|item| &binding.equipment[item].mount);
            let moved = mount.map_or(prop.moved, |mount| self.place(mount) * mount.rest.inverse());
            let lag = moved.position.distance(prop.moved.position)
                + moved.angle_to(&prop.moved) * binding.bodies[prop.body].span;
            has_moved |= lag > ITEM_LAG * binding.size;
            moves.push(moved);
        }
        if has_moved {
            let binding = self.own_binding();
            binding.props.iter_mut().zip(&*moves).for_each(|(prop, moved)| prop.moved = *moved);
            for body in 0..binding.bodies.len() {
                if binding.has_item(body) {
                    binding.place_props(body);
                }
            }
        }
    }

    /// A binding that nothing else holds. A scene keeps each for one more step, so two take turns, and neither is copied.
    fn own_binding(&mut self) -> &mut Binding {
        if Arc::get_mut(&mut self.binding).is_none() {
            let spare = self.spare_binding.take().filter(|it| Arc::strong_count(it) == 1);
            let spare = spare.unwrap_or_else(|| Arc::new(Binding::clone(&self.binding)));
            self.spare_binding = Some(std::mem::replace(&mut self.binding, spare));
        }
        Arc::make_mut(&mut self.binding)
    }

    /// Ties each second hand to its item, as the game's own keys have them.
    pub(super) fn tie_hands(&mut self, Scratch { goals: keyed, .. }: &mut Scratch) {
        let binding = &*self.binding;
        for (prop, item) in binding.props.iter().filter_map(|prop| Some((prop, prop.item?))) {
            let (bound, tuned) = (&binding.equipment[item], &binding.tuning.0.equipment[item]);
            let Some(hand) =
                bound.second_hand.filter(|&hand| !self.mixer.severed[hand] && !self.mixer.severed[prop.body])
            else {
                continue;
            };
            binding.to_world(if self.is_acted { &self.clip_joints } else { &self.keyed_joints }, keyed);
            let mut place = keyed[prop.body].seeing(&keyed[hand]);
            let (palm, holder) = (place.point(binding.bodies[hand].center), &binding.bodies[prop.body]);
            let off = match tuned.second_hand.as_ref().and_then(|it| it.point) {
                Some(point) => {
                    place.position += (prop.moved * bound.mount.rest).point(point.into()) - palm;
                    0.0
                }
                None => {
                    let mut held =
                        binding.props.iter().filter(|it| it.body == prop.body).zip(&holder.geometry[1..]);
                    let own = held.find(|(it, _)| it.item == prop.item).map(|(_, geometry)| geometry);
                    let gap = own.map_or(f32::MAX, |it| it.shape.distance_to_point(&it.offset, palm, true))
                        / binding.size;
                    (gap - HOLDING[0]) / (HOLDING[1] - HOLDING[0])
                }
            };
            let freedom = off.max(self.bodies[hand].slack);
            if freedom < 1.0 && self.ties.iter().all(|tie| tie.body != hand) {
                let give = FREE_HAND * binding.size * freedom.powi(2);
                self.ties.push(Tie {
                    body: hand,
                    point: Vec3::ZERO,
                    to: Some(prop.body),
                    place,
                    turns: true,
                    give,
                });
            }
        }
    }
}
