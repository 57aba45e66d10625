//! Switching and dropping the tuning's equipment.

use super::Character;
use crate::math::Rigid;
use crate::{Error, Solid, Transform};
use glam::Vec3;

/// One item of a character's equipment.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Equipment<'a> {
    /// Unless it has a `model`, this is also the name of its mesh in the rig.
    pub name: &'a str,
    /// The index in the skeleton of the bone that carries it.
    pub bone: usize,
    /// Kilograms.
    pub mass: f32,
    /// Show its mesh on the character only while this holds.
    pub is_carried: bool,
    /// For an item from a file of its own: that model's place in the bone's frame without scale, as
    /// [`Drawn::world`](crate::Drawn::world) gives it.
    pub model: Option<Transform>,
    shape: &'a crate::tuning::ragdoll::Shape,
    bone_from_item: Rigid,
}

impl Equipment<'_> {
    /// Its shape in that same frame, for the loose body that it becomes when it is [dropped](crate::Event::Dropped).
    pub fn solid(&self) -> Solid {
        Solid(self.shape.moved(&self.bone_from_item))
    }
}

impl<Host> Character<Host> {
    /// Every item that the tuning has, in its order, whether or not it is carried.
    pub fn equipment(&self) -> impl ExactSizeIterator<Item = Equipment<'_>> {
        let binding = &*self.state.binding;
        let items = binding.tuning.0.equipment.iter().zip(&*binding.equipment).zip(&binding.carried);
        items.map(|((item, bound), &is_carried)| {
            let bone_from_item = Rigid::new(Vec3::ZERO, bound.mount.bone_from_frame);
            let placed = |it: Transform| Transform {
                scale: it.scale,
                ..(bone_from_item * Rigid::from(&it)).to_transform()
            };
            let (name, mass, shape) = (item.name.as_str(), item.mass, &item.shape);
            Equipment {
                name,
                bone: bound.bone,
                mass,
                is_carried,
                model: item.model.map(placed),
                shape,
                bone_from_item,
            }
        })
    }

    /// Makes it carry one of the tuning's sets, and nothing else of its equipment.
    ///
    /// # Errors
    /// If the tuning has no such set.
    pub fn equip(&mut self, set: &str) -> Result<(), Error> {
        let tuning = self.state.binding.tuning.clone();
        let sets = &tuning.0.equipment_sets;
        let names = sets.get(set).ok_or_else(|| Error::unknown("equipment set", set, sets.keys()))?;
        self.state.carry(|item| names.contains(&tuning.0.equipment[item].name));
        Ok(())
    }

    /// Drops an item in the next step, if it is carried. That step raises [`Event::Dropped`](crate::Event::Dropped).
    ///
    /// # Errors
    /// If the tuning has no such item.
    pub fn drop_item(&mut self, name: &str) -> Result<(), Error> {
        let names = || self.state.binding.tuning.0.equipment.iter().map(|item| &item.name);
        let index = names().position(|it| it == name).ok_or_else(|| Error::unknown("item", name, names()))?;
        self.state.let_fall(|item| item == index);
        Ok(())
    }
}
