//! The humanoid maps of VRM 0.x, VRM 1.0 and VRMA, and of our own GLB files.

use super::document::Document;
use crate::Vrm;
use crate::error::{Fault, Parsed, item};
use serde_json::Value;

/// Which kind of VRM a document is, if it is one.
pub(super) fn kind(document: &Document) -> Option<Vrm> {
    let kinds = [("VRMC_vrm", Vrm::Version1), ("VRM", Vrm::Version0), ("VRMC_vrm_animation", Vrm::Animation)];
    kinds.into_iter().find(|(name, _)| document.extensions[name].is_object()).map(|(_, kind)| kind)
}

/// Nodes and their VRM 1.0 role names.
pub(super) fn roles(document: &Document) -> Parsed<Vec<(usize, String)>> {
    let node_of = |bone: &Value| bone["node"].as_u64().and_then(|node| usize::try_from(node).ok());
    let current = ["VRMC_vrm", "VRMC_vrm_animation"].iter().find_map(|name| document.extensions.get(name));
    let roles: Vec<(usize, String)> = if let Some(vrm) = current {
        let major = |version: &str| version.split('.').next()?.parse::<u32>().ok();
        if let Some(found) = vrm["specVersion"].as_str().filter(|version| major(version) > Some(1)) {
            return Err(Fault::Version { format: "VRM", found: found.to_owned(), supported: "0.x and 1.0" });
        }
        let bones = vrm["humanoid"]["humanBones"].as_object().into_iter().flatten();
        bones.filter_map(|(role, bone)| Some((node_of(bone)?, role.clone()))).collect()
    } else if let Some(bones) = document.extensions["VRM"]["humanoid"]["humanBones"].as_array() {
        bones.iter().filter_map(|bone| Some((node_of(bone)?, current_name(bone["bone"].as_str()?)))).collect()
    } else {
        let nodes = document.nodes.iter().enumerate();
        nodes
            .filter_map(|(index, node)| Some((index, node.extras["tonusRole"].as_str()?.to_owned())))
            .collect()
    };
    for (node, role) in &roles {
        item(&document.nodes, *node, "node", format_args!("humanoid bone \"{role}\""))?;
    }
    Ok(roles)
}

/// VRM 1.0 renamed the first two bones of the thumb.
fn current_name(role: &str) -> String {
    role.replace("ThumbProximal", "ThumbMetacarpal").replace("ThumbIntermediate", "ThumbProximal")
}
