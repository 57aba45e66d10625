//! Reads Biovision Hierarchy motion capture, which has no units: lengths stay as they are written.

mod joints;
mod motion;
mod words;

use crate::error::Parsed;
use crate::files::Neighbours;
use crate::{Encoding, Rig, hierarchy, text};
use tonus_core::Transform;

pub(crate) fn read(bytes: &[u8], encoding: Encoding, _: &mut Neighbours) -> Parsed<Rig> {
    let text = text::decode(bytes, encoding)?;
    let mut words = words::Words::new(&text);
    let (nodes, channels) = joints::read(&mut words)?;
    // Every node is a bone and follows its parent, so node and bone indices are the same.
    let (mut rig, _) = hierarchy::build(&nodes, Transform::IDENTITY)?;
    motion::read(&mut words, &channels, &mut rig)?;
    Ok(rig)
}
