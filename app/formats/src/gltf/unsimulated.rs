//! The channels of an animation that move no bone, and its extras.

use super::document::{self, Channel, NODE_PATHS, Sampler};
use super::{File, clips};
use crate::error::{Fault, Parsed};
use crate::files::Neighbours;
use crate::unsimulated::{Kind, OtherKeys, OtherTrack, Subject, Unsimulated, VrmRole};
use crate::{Fence, Rig, limits};
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::Path;
use tonus_core::Interpolation;

pub(crate) const VRM_ANIMATION: &str = "VRMC_vrm_animation";
const UNSIGNED_BYTE: u32 = 5121;

/// Of the `wanted` animations of the file at `path`, whose content is `bytes`.
pub(crate) fn read(
    bytes: &[u8],
    rig: &Rig,
    path: &Path,
    wanted: &[usize],
    fence: &mut Fence,
) -> Parsed<Vec<Unsimulated>> {
    let (_, file) = File::open(bytes, rig.encoding, rig.other_scene, &mut Neighbours::of(path))?;
    let File { document, views, .. } = &file;
    let mut reader = Reader { file: &file, keys: 0 };
    let read_one = |&index: &usize| {
        let name = rig.clips.get(index).map(|clip| clip.name());
        let is_same = |it: &&document::Animation| name == Some(it.name.as_deref().unwrap_or_default());
        let animation = document.animations.get(index).filter(is_same).ok_or(Fault::Changed)?;
        let keys = animation.samplers.iter().flat_map(|sampler| [sampler.input, sampler.output]);
        let key_views = keys.filter_map(|accessor| document.accessors.get(accessor)).flat_map(|accessor| {
            let sparse =
                accessor.sparse.iter().flat_map(|it| [it.indices.buffer_view, it.values.buffer_view]);
            sparse.chain(accessor.buffer_view)
        });
        let files: BTreeSet<&Path> = key_views.filter_map(|view| views.files.get(view)?.as_deref()).collect();
        files.into_iter().try_for_each(|source| fence.admit(source, path, || false))?;

        let mut clip = Unsimulated { extras: animation.extras.clone(), ..Unsimulated::default() };
        if let Some(extras) = clip.extras.as_object_mut() {
            extras.shift_remove(document::BAKED);
            if extras.is_empty() {
                clip.extras = Value::Null;
            }
        }
        for channel in &animation.channels {
            let sampler = animation.samplers.get(channel.sampler).ok_or(Fault::Changed)?;
            match reader.track(channel, sampler) {
                Ok(track) => clip.tracks.extend(track),
                Err(unread) => clip.unread.push(unread),
            }
        }
        Ok(clip)
    };
    wanted.iter().map(read_one).collect()
}

pub(super) struct Reader<'a> {
    pub file: &'a File<'a>,
    /// Read so far.
    pub keys: usize,
}

impl Reader<'_> {
    /// `None` for one that the rig's clip has. The error is a noun and the reason.
    fn track(&mut self, channel: &Channel, sampler: &Sampler) -> Result<Option<OtherTrack>, String> {
        let target = &channel.target;
        let direct = target.node.zip(NODE_PATHS.into_iter().find(|known| *known == target.path));
        let (subject, kind) = match (direct, target.pointer()) {
            (Some((node, path)), _) if node < self.file.scene.nodes.len() => {
                let subject = self.subject(node, path);
                if path != "weights" && self.file.hierarchy.bone(node).is_some() {
                    return Ok(None);
                }
                let kinds = [Kind::Place, Kind::Rotation, Kind::Vector, Kind::List];
                (subject, NODE_PATHS.into_iter().zip(kinds).find(|(known, _)| *known == path).map(|it| it.1))
            }
            (None, Some(pointer)) => (Subject::Pointer(pointer.to_owned()), None),
            _ => return Err(format!("a track of {:?} (its target is unknown)", target.path)),
        };
        match self.keys(sampler, kind) {
            Ok(Some(keys)) => Ok(Some(OtherTrack { subject, keys })),
            _ => Err(format!("{subject} (its keys are damaged)")),
        }
    }

    fn subject(&self, node: usize, path: &str) -> Subject {
        let document = &self.file.document;
        let mesh = document.nodes[node].mesh.and_then(|mesh| document.meshes.get(mesh));
        let vrm = &document.extensions[VRM_ANIMATION];
        let expressions = ["preset", "custom"].into_iter().flat_map(|group| {
            let named = vrm["expressions"][group].as_object().into_iter().flatten();
            named.map(move |(name, role)| (vec!["expressions", group, name], role))
        });
        let vrm_role =
            expressions.chain([(vec!["lookAt"], &vrm["lookAt"])]).find(|(_, role)| role["node"] == node);
        Subject::Node {
            index: Some(node),
            name: self.file.scene.nodes[node].name.clone(),
            path: path.to_owned(),
            morph_names: mesh.map_or(Value::Null, |mesh| mesh.extras["targetNames"].clone()),
            vrm_role: vrm_role.map(|(path, role)| {
                Box::new(VrmRole {
                    path: path.into_iter().map(str::to_owned).collect(),
                    object: role.clone(),
                })
            }),
        }
    }

    /// With no `kind`, the accessor's type decides it. `None` if the times and the values do not fit.
    pub(super) fn keys(&mut self, sampler: &Sampler, kind: Option<Kind>) -> Parsed<Option<OtherKeys>> {
        const PLACE: &str = "a track";
        let output = self.file.accessor(sampler.output, PLACE)?;
        limits::KEYS
            .spend(&mut self.keys, output.count.max(self.file.accessor(sampler.input, PLACE)?.count))?;
        let is_switch = output.component_type == UNSIGNED_BYTE && !output.normalized;
        let (own_kind, values) = match output.shape.as_str() {
            "VEC2" => (Kind::Vector, self.file.floats::<2>(sampler.output, PLACE)?.into_flattened()),
            "VEC3" => (Kind::Vector, self.file.floats::<3>(sampler.output, PLACE)?.into_flattened()),
            "VEC4" => (Kind::Vector, self.file.floats::<4>(sampler.output, PLACE)?.into_flattened()),
            _ => {
                let kind = if is_switch { Kind::Switch } else { Kind::List };
                (kind, self.file.floats::<1>(sampler.output, PLACE)?.into_flattened())
            }
        };
        let times = self.file.floats::<1>(sampler.input, PLACE)?.into_flattened();
        let interpolation = clips::interpolation(sampler, PLACE)?;
        let items = times.len() * if interpolation == Interpolation::Cubic { 3 } else { 1 };
        let width = values.len().checked_div(items).unwrap_or(0);
        let fits = match kind {
            Some(Kind::Place | Kind::Vector) => width == 3,
            Some(Kind::Rotation) => width == 4,
            _ => width > 0 && (own_kind != Kind::Vector || output.count == items),
        };
        let is_valid = fits
            && width * items == values.len()
            && times.is_sorted()
            && times.iter().chain(&values).all(|number| number.is_finite());
        let kind = kind.unwrap_or(own_kind);
        Ok(is_valid.then_some(OtherKeys { kind, interpolation, times, values, width }))
    }
}
