//! The statics and props of a scenario that can break.

use super::{Item, Prop, Scenario, Static};
use crate::model::error::invalid;
use glam::Vec3;
use tonus_core::Error;
use tonus_core::authoring::collider_for;
use tonus_shatter::Breakable;

/// Over all of a scenario's things: each chunk is cut into as many as a hundred pieces before every take.
const MAX_CHUNKS_IN_ALL: usize = 1024;

/// A static or a prop that can break.
#[derive(Debug, Clone, Copy)]
pub struct Fragile<'a> {
    pub item: Item,
    pub name: &'a str,
    pub settings: Breakable,
    /// Its whole size along its own axes.
    pub extent: Vec3,
    /// Kilograms, if it is a prop.
    pub mass: Option<f32>,
}

impl Static {
    pub fn extent(&self) -> Vec3 {
        2.0 * Vec3::from(self.half)
    }
}

impl Prop {
    pub fn extent(&self) -> Vec3 {
        collider_for(&self.shape).shape().compute_local_aabb().extents()
    }
}

impl Scenario {
    /// Statics, then props. A take's wreck numbers its things in this order.
    pub fn breakables(&self) -> impl Iterator<Item = Fragile<'_>> {
        let statics = self.statics.iter().enumerate().filter_map(|(index, it)| {
            let (item, settings) = (Item::Static(index), it.breakable?);
            Some(Fragile { item, name: &it.name, settings, extent: it.extent(), mass: None })
        });
        let props = self.props.iter().enumerate().filter_map(|(index, it)| {
            let (item, settings) = (Item::Prop(index), it.breakable?);
            Some(Fragile { item, name: &it.name, settings, extent: it.extent(), mass: Some(it.mass) })
        });
        statics.chain(props)
    }

    pub(crate) fn refusal_to_break(&self, name: &str, reason: impl ToString) -> Error {
        invalid(format!("scenario \"{}\", {name}, breakable", self.name), reason.to_string())
    }

    /// Shapes must have been checked first.
    pub(super) fn check_breakables(&self) -> Result<(), Error> {
        if let Some(block) = self.statics.iter().find(|it| it.triangles && it.breakable.is_some()) {
            let reason = "a mesh of triangles has no inside to break. Turn off triangles";
            return Err(self.refusal_to_break(&block.name, reason));
        }
        self.breakables().try_for_each(|it| {
            it.settings.validate(it.extent).map_err(|why| self.refusal_to_break(it.name, why))
        })
    }

    /// `size` is the character's, against a human.
    pub(crate) fn check_chunks(&self, size: f32) -> Result<(), Error> {
        let chunks: usize = self.breakables().map(|it| it.settings.chunk_count(it.extent, size)).sum();
        if chunks <= MAX_CHUNKS_IN_ALL {
            return Ok(());
        }
        let reason = format!(
            "they have {chunks} chunks, and may have at most {MAX_CHUNKS_IN_ALL}. \
             Make fewer things breakable, or raise their chunk_size"
        );
        Err(invalid(format!("scenario \"{}\", breakables", self.name), reason))
    }
}
