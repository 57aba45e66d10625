//! Reads glTF 2, GLB, VRM and VRMA.

mod accessors;
pub(crate) mod buffers;
mod clips;
pub(crate) mod container;
pub(crate) mod document;
mod draco;
mod humanoid;
mod materials;
mod meshes;
mod meshopt;
mod nodes;
pub(crate) mod parts;
mod springs;
pub(crate) mod unsimulated;

use crate::error::Parsed;
use crate::files::Neighbours;
use crate::{Encoding, Rig, hierarchy};
use percent_encoding::percent_decode_str;

pub(crate) fn read(bytes: &[u8], encoding: Encoding, neighbours: &mut Neighbours) -> Parsed<Rig> {
    let (json, binary) = container::split(bytes)?;
    let document = document::parse(json, encoding)?;
    let roles = humanoid::roles(&document)?;
    let scene = nodes::read(&document, &roles)?;
    let (mut rig, hierarchy) = hierarchy::build(&scene.nodes, scene.placement)?;
    rig.humanoid = roles.into_iter().filter_map(|(node, role)| Some((hierarchy.bone(node)?, role))).collect();
    rig.humanoid.sort();
    rig.vrm = humanoid::kind(&document);
    springs::read(&document, &hierarchy, &mut rig);
    let is_baked = |animation: &document::Animation| animation.extras[document::BAKED] == true;
    rig.is_baked = !document.animations.is_empty() && document.animations.iter().all(is_baked);
    let views = buffers::Views::read(&document, binary, neighbours)?;
    let accessors = accessors::Accessors { document: &document, views: &views };
    clips::read(&accessors, &hierarchy, &mut rig)?;
    meshes::read(&accessors, &hierarchy, &scene.shown, &mut rig)?;
    materials::read(&document, &views, neighbours, &mut rig);
    let uris = document.buffers.iter().map(|it| &it.uri).chain(document.images.iter().map(|it| &it.uri));
    for uri in uris.flatten().filter(|uri| buffers::data_of(uri).is_none()) {
        rig.links.extend(neighbours.paths(&[&percent_decode_str(uri).decode_utf8_lossy(), uri]));
    }
    Ok(rig)
}
