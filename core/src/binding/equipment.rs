//! The tuning's equipment on a skeleton. What is carried is among the binding's props.

use super::mount::Mount;
use super::{Binding, HeldProp};
use crate::math::Rigid;
use glam::Affine3A;
use rapier3d::parry::math::Pose;

/// An item, with its names resolved.
#[derive(Debug)]
pub(crate) struct BoundItem {
    pub bone: usize,
    /// The body that moves that bone. With none, the item is only seen.
    pub body: Option<usize>,
    pub mount: Mount,
    /// The second hand's body.
    pub second_hand: Option<usize>,
}

impl Binding {
    /// One for each of the tuning's items, all of whose bones the skeleton has.
    pub(super) fn bind_equipment(&self, rest: &[Affine3A]) -> Vec<BoundItem> {
        let items = self.tuning.0.equipment.iter().map(|item| {
            let bone = self.skeleton.find(&item.bone).unwrap_or(0);
            let body = self.body_of(bone);
            let hand =
                item.second_hand.as_ref().and_then(|hand| self.body_of(self.skeleton.find(&hand.bone)?));
            let mount =
                Mount::new(&self.skeleton, rest, body.map_or(bone, |body| self.bodies[body].bone), bone);
            BoundItem { bone, body, mount, second_hand: hand.filter(|&hand| hand > 0 && Some(hand) != body) }
        });
        items.collect()
    }

    /// Makes it carry these of the tuning's items, and no others.
    pub fn carry(&mut self, is_carried: impl Fn(usize) -> bool) {
        self.carried = (0..self.equipment.len()).map(is_carried).collect();
        let items = self.tuning.0.equipment.iter().zip(&*self.equipment).enumerate();
        let props = items.filter(|(index, _)| self.carried[*index]).filter_map(|(index, (item, bound))| {
            let earlier = self.props.iter().find(|prop| prop.item == Some(index));
            Some(HeldProp {
                bone: bound.bone,
                body: bound.body?,
                shape: item.shape.moved(&bound.mount.rest),
                mass: item.mass,
                item: Some(index),
                moved: earlier.map_or(Rigid::IDENTITY, |prop| prop.moved),
            })
        });
        let mut props: Vec<HeldProp> = props.collect();
        self.change_props(|all| {
            props.extend(all.drain(..).filter(|prop| prop.item.is_none()));
            *all = props;
        });
    }

    /// Makes it carry what a character starts with.
    pub fn carry_usual(&mut self) {
        let tuning = self.tuning.clone();
        if !tuning.0.equipment.is_empty() {
            self.carry(|item| !tuning.0.equipment[item].stowed);
        }
    }

    pub(crate) fn has_item(&self, body: usize) -> bool {
        self.props.iter().any(|prop| prop.body == body && prop.item.is_some())
    }

    /// Puts a body's props where their `moved` says. Its mass stays spread as it is in the rest pose.
    pub(crate) fn place_props(&mut self, index: usize) {
        let body = &mut self.bodies[index];
        let props = self.props.iter().filter(|prop| prop.body == index);
        let mut first = body.corners.len() - body.props_at_rest.iter().map(|(_, it)| it.len()).sum::<usize>();
        for ((prop, (offset, corners)), geometry) in
            props.zip(&body.props_at_rest).zip(&mut body.geometry[1..])
        {
            geometry.offset = Pose::from_parts(prop.moved.position, prop.moved.rotation) * *offset;
            for ((placed, _), corner) in body.corners[first..].iter_mut().zip(corners) {
                *placed = prop.moved.point(*corner);
            }
            first += corners.len();
        }
        body.enclose();
    }
}
