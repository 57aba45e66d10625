//! Where a take's equipment is: carried, stowed or dropped.

use super::{Frame, Look, Take};
use glam::{Affine3A, Vec3};
use tonus_core::Character;
use tonus_core::authoring::{Item, Rigid, file};

impl Take {
    pub(super) fn record_equipment<Host>(&mut self, character: &Character<Host>, step: usize) {
        let now = || character.equipment().map(|item| item.is_carried);
        if self.carried.last().is_none_or(|(_, last)| !now().eq(last.iter().copied())) {
            self.carried.push((step, now().collect()));
        }
    }

    pub fn equipment(&self) -> &[Item] {
        &file(&self.shot.tuning).equipment
    }

    /// The places in the equipment of what is carried at `time`.
    pub fn carried(&self, time: f64) -> impl Iterator<Item = usize> {
        let step = self.step_at(time).0.max(1);
        let carried = self.carried[..self.carried.partition_point(|(from, _)| *from <= step)].last();
        carried.into_iter().flat_map(|(_, carried)| (0..carried.len()).filter(|&item| carried[item]))
    }

    /// An item's bone, and the item's frame in that bone's frame without scale.
    pub fn socket(&self, item: usize) -> (usize, Rigid) {
        let skeleton = &self.binding.skeleton;
        let bone = skeleton.find(&self.equipment()[item].bone).unwrap_or(0);
        (bone, Rigid::new(Vec3::ZERO, Rigid::of(&self.rest[bone]).rotation.conjugate()))
    }

    /// A carried item's frame in a pose.
    pub fn item_frame(&self, item: usize, bones: &[Affine3A]) -> Rigid {
        let (bone, bone_from_item) = self.socket(item);
        Rigid::of(&bones[bone]) * bone_from_item
    }

    /// Metres: the furthest below the floor that the keyframes put an item that is carried.
    pub fn keyed_equipment_depth(&self) -> f32 {
        let (mut frame, mut deepest) = (Frame::default(), 0.0_f32);
        for time in self.frame_times().filter(|_| !self.equipment().is_empty()) {
            self.frame(time, &mut frame);
            for item in self.carried(time) {
                let (at, (corners, radius)) = (
                    self.item_frame(item, frame.detail().ghost_bones),
                    self.equipment()[item].shape.corners(),
                );
                deepest = corners
                    .iter()
                    .map(|it| self.shot.floor.solid + radius - at.point(*it).y)
                    .fold(deepest, f32::max);
            }
        }
        deepest
    }

    /// Every bone's matrix in the rest pose, moved so that an item is at `frame`.
    pub fn bones_around(&self, item: usize, frame: &Rigid) -> Vec<Affine3A> {
        let moved = frame.to_affine()
            * Affine3A::from_translation((-self.rest[self.socket(item).0].translation).into());
        self.rest.iter().map(|bone| moved * *bone).collect()
    }

    /// The first character's own take, or a guest's.
    pub fn owner(&self, guest: Option<usize>) -> Option<&Self> {
        guest.map_or(Some(self), |place| self.others.iter().filter(|it| it.shot.kind.is_company()).nth(place))
    }

    /// The props that are in the world in a frame, with their places in the list. A ball is not until it is thrown, nor an
    /// item until it is dropped.
    pub fn present_props<'a>(
        &'a self,
        time: f64,
        frame: &'a Frame,
    ) -> impl Iterator<Item = (usize, &'a Rigid)> {
        let step = self.step_at(time).0.max(1);
        let is_present = move |prop: usize| match self.shot.looks.get(&prop) {
            Some(Look::Item { .. }) => self.dropped.iter().any(|&(at, it)| at <= step && it == prop),
            _ => self.shot.is_thrown(prop, time),
        };
        frame.props.iter().enumerate().filter(move |(prop, _)| is_present(*prop))
    }
}
