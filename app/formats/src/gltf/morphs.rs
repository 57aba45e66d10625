//! Morph targets, their usual weights and their tracks. None is worth refusing a rig for.

use super::File;
use super::document::{Primitive, index, list};
use super::unsimulated::Reader;
use crate::error::{Fault, Parsed};
use crate::{Kind, Mesh, Morph, MorphTarget, MorphTrack, Rig, limits};
use glam::Vec3;
use serde_json::Value;
use std::collections::HashMap;
use std::ops::Range;

/// Which of the rig's morphs each node has.
#[derive(Default)]
pub(super) struct Morphs {
    of_nodes: HashMap<usize, Range<usize>>,
    /// Vertices read so far, once for each target.
    spent: usize,
}

impl Morphs {
    /// Gives a node's primitive its targets.
    pub(super) fn add(
        &mut self,
        file: &File,
        node: usize,
        primitive: &Primitive,
        mesh: &mut Mesh,
        rig: &mut Rig,
    ) {
        let (targets, declared) = (list(&primitive.targets), &file.document.nodes[node]);
        let Some(shape) =
            declared.mesh.filter(|_| !targets.is_empty()).map(|mesh| &file.document.meshes[mesh])
        else {
            return;
        };
        let morphs = self.of_nodes.entry(node).or_insert_with(|| {
            let weights = if declared.weights.is_array() { &declared.weights } else { &shape.weights };
            let morph = |target: usize| {
                let name = [&shape.extras, &primitive.extras]
                    .into_iter()
                    .find_map(|it| it["targetNames"][target].as_str());
                let usual = weights[target].as_f64().map(|it| it as f32).filter(|it| it.is_finite());
                Morph {
                    name: name.map_or(format!("#{target}"), Into::into),
                    owner: mesh.name.clone(),
                    usual: usual.unwrap_or(0.0),
                }
            };
            rig.morphs.extend((0..targets.len()).map(morph));
            rig.morphs.len() - targets.len()..rig.morphs.len()
        });
        let read = |(morph, target)| read_target(file, morph, target, mesh, &mut self.spent);
        match morphs.clone().zip(targets).map(read).collect() {
            Ok(targets) => mesh.targets = targets,
            Err(fault) => rig.warn_once(&format!("Morph targets are left out: {fault}.")),
        }
        mesh.take_usual_weights(&rig.morphs);
    }

    pub(super) fn read_tracks(&self, file: &File, rig: &mut Rig) {
        let mut reader = Reader { file, keys: 0 };
        for (clip, animation) in file.document.animations.iter().enumerate() {
            for channel in animation.channels.iter().filter(|channel| channel.target.path == "weights") {
                let Some(morphs) = channel.target.node.and_then(|node| self.of_nodes.get(&node)) else {
                    continue;
                };
                let keys = reader.keys(&animation.samplers[channel.sampler], Some(Kind::List));
                match keys.ok().flatten().filter(|keys| keys.width == morphs.len()) {
                    Some(keys) => rig.morph_tracks.push(MorphTrack { clip, first_morph: morphs.start, keys }),
                    None => rig.warn_once("A morph track is left out: its keys do not fit its mesh."),
                }
            }
        }
    }
}

fn read_target(
    file: &File,
    morph: usize,
    target: &Value,
    mesh: &Mesh,
    spent: &mut usize,
) -> Parsed<MorphTarget> {
    let (count, place) = (mesh.positions.len(), format!("mesh \"{}\"", mesh.name));
    limits::MORPHED.spend(spent, count)?;
    let offsets = |name: &str| {
        let Some(accessor) = index(&target[name]) else { return Ok(vec![[0.0; 3]; count]) };
        let fits = file.accessor(accessor, &place)?.count == count;
        Fault::unless(fits, &place, "a morph target has another number of vertices")?;
        file.floats::<3>(accessor, &place)
    };
    let offsets = (0..).zip(offsets("POSITION")?).zip(offsets("NORMAL")?);
    Ok(MorphTarget::new(
        morph,
        offsets.map(|((vertex, shift), turn)| (vertex, Vec3::from(shift), Vec3::from(turn))),
    ))
}
