//! Reads glTF 2, GLB, VRM and VRMA.

mod accessors;
mod buffers;
mod clips;
mod constraints;
pub(crate) mod container;
pub(crate) mod document;
mod draco;
mod humanoid;
mod materials;
mod meshes;
mod meshopt;
mod morphs;
mod nodes;
pub(crate) mod parts;
mod springs;
pub(crate) mod unsimulated;

use crate::error::Parsed;
use crate::files::Neighbours;
use crate::hierarchy::{self, Hierarchy};
use crate::{Encoding, Rig};

/// What every reading of a file starts from.
struct File<'a> {
    document: document::Document,
    scene: nodes::Scene,
    hierarchy: Hierarchy,
    views: buffers::Views<'a>,
}

impl<'a> File<'a> {
    /// With a rig that has only its skeleton and its humanoid map.
    fn open(
        bytes: &'a [u8],
        encoding: Encoding,
        scene: Option<usize>,
        neighbours: &mut Neighbours,
    ) -> Parsed<(Rig, Self)> {
        let (json, binary) = container::split(bytes)?;
        let mut document = document::parse(json, encoding)?;
        document.scene = scene.or(document.scene);
        let roles = humanoid::roles(&document)?;
        let scene = nodes::read(&document, &roles)?;
        let (mut rig, hierarchy) = hierarchy::build(&scene.nodes, scene.placement)?;
        rig.humanoid.extend(roles.into_iter().filter_map(|(node, role)| Some((hierarchy.bone(node)?, role))));
        rig.humanoid.sort();
        let views = buffers::Views::read(&document, binary, neighbours)?;
        Ok((rig, Self { document, scene, hierarchy, views }))
    }
}

pub(crate) fn read(bytes: &[u8], encoding: Encoding, neighbours: &mut Neighbours) -> Parsed<Rig> {
    read_scene(bytes, encoding, None, neighbours)
}

/// With no `scene`, the one that the file opens on.
pub(crate) fn read_scene(
    bytes: &[u8],
    encoding: Encoding,
    scene: Option<usize>,
    neighbours: &mut Neighbours,
) -> Parsed<Rig> {
    let (mut rig, file) = File::open(bytes, encoding, scene, neighbours)?;
    let document = &file.document;
    (rig.scenes, rig.other_scene) = (nodes::scenes(document, &file.hierarchy), scene);
    name_extensions(document, &mut rig);
    constraints::read(&file, &mut rig);
    rig.vrm = humanoid::kind(document);
    springs::read(&file, &mut rig);
    let is_baked = |animation: &document::Animation| animation.extras[document::BAKED] == true;
    rig.is_baked = !document.animations.is_empty() && document.animations.iter().all(is_baked);
    clips::read(&file, &mut rig)?;
    meshes::read(&file, &mut rig)?;
    materials::read(&file, neighbours, &mut rig);
    rig.undrawn.extend((!rig.morphs.is_empty()).then_some("its blend shapes"));
    let uris = document.buffers.iter().map(|it| &it.uri).chain(document.images.iter().map(|it| &it.uri));
    for uri in uris.flatten().filter(|uri| buffers::data_of(uri).is_none()) {
        rig.links.extend(neighbours.paths(&buffers::spellings(uri)));
    }
    Ok(rig)
}

/// Says which of the file's extensions Tonus does not follow.
fn name_extensions(document: &document::Document, rig: &mut Rig) {
    let required = document.extensions_required.iter().map(String::as_str);
    rig.unhonoured = required.clone().filter(|name| !document::is_honoured(name)).map(Into::into).collect();
    let used =
        document::list(&document.extensions_used).iter().filter_map(|name| name.as_str()).chain(required);
    let left_out: std::collections::BTreeSet<&str> =
        used.filter(|name| !document::is_honoured(name)).collect();
    if !left_out.is_empty() {
        let names = Vec::from_iter(left_out).join(", ");
        rig.warnings
            .push(format!("Tonus does not show these extensions, which a bake to GLB keeps: {names}."));
    }
}
