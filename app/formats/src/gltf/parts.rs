//! A glTF file taken apart with nothing interpreted, so that it can be put together again.

use super::buffers::read_uri;
use super::{File, container, document};
use crate::error::Parsed;
use crate::files::{Linked, Neighbours};
use crate::{Encoding, limits};
use serde_json::Value;
use std::path::PathBuf;
use tonus_core::{Skeleton, Transform};

pub(crate) struct Parts {
    pub json: Value,
    pub skeleton: Skeleton,
    /// Per bone.
    pub nodes: Vec<usize>,
    /// Per node of the file.
    pub rests: Vec<Transform>,
    /// The node that holds the skeleton's placement, in one of our own files.
    pub placement_node: Option<usize>,
    /// Per buffer view.
    pub views: Vec<ViewBytes>,
    /// Per image: what its URI holds, unless it is in a buffer view.
    pub linked_images: Vec<Option<Parsed<Linked>>>,
}

#[derive(Default)]
pub(crate) struct ViewBytes {
    pub plain: Vec<u8>,
    /// As meshoptimizer compressed them.
    pub packed: Option<Vec<u8>>,
    /// The other file that they are from, if there is one.
    pub file: Option<PathBuf>,
}

impl Parts {
    pub(crate) fn read(
        bytes: &[u8],
        encoding: Encoding,
        shown: Option<usize>,
        neighbours: &mut Neighbours,
    ) -> Parsed<Self> {
        let (rig, File { document, scene, hierarchy, views: stored }) =
            File::open(bytes, encoding, shown, neighbours)?;
        let mut nodes = vec![0; rig.skeleton.bone_count()];
        for node in 0..scene.nodes.len() {
            hierarchy.bone(node).into_iter().for_each(|bone| nodes[bone] = node);
        }
        let rests = scene.nodes.iter().map(|node| node.rest).collect();
        // Every other ancestor of a bone is a bone.
        let placement_node = document.nodes.iter().position(|node| node.children.contains(&nodes[0]));

        let (mut views, mut total) = (Vec::new(), 0);
        for (index, view) in document.buffer_views.iter().enumerate() {
            let plain = stored.get(index, "its buffer views")?;
            limits::BYTES.spend(&mut total, plain.len())?;
            let packed = view.extensions.meshopt.as_ref().map(|packed| stored.packed(packed).to_vec());
            views.push(ViewBytes { plain: plain.to_vec(), packed, file: stored.files[index].clone() });
        }
        let uris =
            document.images.iter().map(|image| image.uri.as_ref().filter(|_| image.buffer_view.is_none()));
        let linked_images = uris.map(|uri| Some(read_uri(uri?, neighbours))).collect();

        let json = document::parse_whole(container::split(bytes)?.0, encoding)?;
        Ok(Self { json, skeleton: rig.skeleton, nodes, rests, placement_node, views, linked_images })
    }
}
