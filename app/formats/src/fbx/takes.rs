//! Takes, baked to linear keys that start at time 0.

use super::nodes::{Order, quaternion, vector};
use crate::error::{Fault, Parsed};
use crate::hierarchy::{Hierarchy, Node};
use crate::{Kind, OtherKeys, limits};
use tonus_core::{Clip, Curve, Interpolation, Keys, Track};

/// Keys a second that stand in for curved or Euler motion between sparse keys.
const RESAMPLE_RATE: f64 = 60.0;
/// The most keys that one gap between keys becomes: ten seconds at the full rate.
const MOST_KEYS_PER_GAP: usize = 600;
/// Exporters key every object. One that stays this near its rest, in the file's units, is not animated.
const STILL: f32 = 1e-4;

/// A take whose tracks still name nodes, not bones.
pub(super) struct Take {
    name: String,
    duration: f32,
    tracks: Vec<Track>,
    /// Of blend shapes, by their channels' ids.
    pub weights: Vec<(u32, OtherKeys)>,
}

impl Take {
    pub(super) fn into_clip(self, hierarchy: &Hierarchy) -> Clip {
        let on_bone = |track: Track| Some(Track { bone: hierarchy.bone(track.bone)?, ..track });
        Clip::new(self.name, self.duration, self.tracks.into_iter().filter_map(on_bone).collect())
    }
}

pub(super) fn bake(scene: &ufbx::Scene, order: &Order) -> Parsed<Vec<Take>> {
    let mut keys = 0;
    let take = |stack: &ufbx::AnimStack| {
        let options = ufbx::BakeOpts {
            temp_allocator: super::allocator(),
            result_allocator: super::allocator(),
            resample_rate: RESAMPLE_RATE,
            max_keyframe_segments: MOST_KEYS_PER_GAP,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(scene, &stack.anim, options).map_err(|error| super::fault(&error))?;
        let span = if stack.time_end > stack.time_begin || baked.nodes.is_empty() {
            Span { start: stack.time_begin, end: stack.time_end }
        } else {
            Span { start: baked.key_time_min, end: baked.key_time_max }
        };
        let mut tracks = Vec::new();
        for node in &baked.nodes {
            let Some(bone) = order.index(node.typed_id) else { continue };
            let count = node.translation_keys.len() + node.rotation_keys.len() + node.scale_keys.len();
            limits::KEYS.spend(&mut keys, count)?;
            for keys in span.keys(node) {
                let place = || {
                    format!("take \"{}\", node \"{}\"", stack.element.name, order.nodes[bone].element.name)
                };
                tracks.push(Track { bone, keys: keys.map_err(|error| Fault::invalid(place(), error))? });
            }
        }
        let mut weights = Vec::new();
        for element in &baked.elements {
            let Some(percent) = element.props.iter().find(|it| it.name == "DeformPercent") else { continue };
            limits::KEYS.spend(&mut keys, percent.keys.len())?;
            weights.extend(span.weights(&percent.keys).map(|keys| (element.element_id, keys)));
        }
        Ok(Take {
            name: stack.element.name.to_string(),
            duration: (span.end - span.start) as f32,
            tracks,
            weights,
        })
    };
    scene.anim_stacks.into_iter().map(take).collect()
}

/// The part of the file's timeline that a take plays, in seconds.
struct Span {
    start: f64,
    end: f64,
}

impl Span {
    fn keys(&self, node: &ufbx::BakedNode) -> [Result<Keys, tonus_core::Error>; 3] {
        let vectors = |keys: &[ufbx::BakedVec3]| {
            let all = keys.iter().map(|key| (key.time, vector(key.value)));
            self.curve(all, |time| vector(ufbx::evaluate_baked_vec3(keys, time)))
        };
        let rotations = node.rotation_keys.iter().map(|key| (key.time, quaternion(key.value)));
        let rotation_at = |time| quaternion(ufbx::evaluate_baked_quat(&node.rotation_keys, time));
        [
            vectors(&node.translation_keys).map(Keys::Translation),
            self.curve(rotations, rotation_at).map(Keys::Rotation),
            vectors(&node.scale_keys).map(Keys::Scale),
        ]
    }

    fn weights(&self, percents: &[ufbx::BakedVec3]) -> Option<OtherKeys> {
        let weight = |value: ufbx::Vec3| [(value.x / 100.0) as f32];
        let keys = percents.iter().map(|key| (key.time, weight(key.value)));
        percents.first()?;
        let curve = self.curve(keys, |time| weight(ufbx::evaluate_baked_vec3(percents, time))).ok()?;
        let (times, values) = (curve.times().to_vec(), curve.values().as_flattened().to_vec());
        Some(OtherKeys { kind: Kind::List, interpolation: Interpolation::Linear, times, values, width: 1 })
    }

    /// The keys inside the span, and one at each end of it. A constant curve is one key.
    fn curve<const N: usize>(
        &self,
        keys: impl Iterator<Item = (f64, [f32; N])>,
        value_at: impl Fn(f64) -> [f32; N],
    ) -> Result<Curve<N>, tonus_core::Error> {
        let inside = keys.filter(|(time, _)| self.start < *time && *time < self.end);
        let [first, last] = [self.start, self.end.max(self.start)].map(|time| (time, value_at(time)));
        let keys = [first].into_iter().chain(inside).chain([last]);
        let (mut times, mut values): (Vec<f32>, Vec<[f32; N]>) =
            keys.map(|(time, value)| ((time - self.start) as f32, value)).unzip();
        if values.iter().all(|value| *value == values[0]) {
            (times, values) = (vec![0.0], vec![values[0]]);
        }
        Curve::new(Interpolation::Linear, times, values)
    }
}

/// Cameras and lights move too, but are no part of a character.
pub(super) fn mark_animated(takes: &[Take], order: &Order, nodes: &mut [Node]) {
    fn leaves<const N: usize>(curve: &Curve<N>, rest: [f32; N]) -> bool {
        let is_off =
            |value: &[f32; N]| value.iter().zip(rest).any(|(part, rest)| (part - rest).abs() > STILL);
        curve.values().iter().any(is_off)
    }
    for track in takes.iter().flat_map(|take| &take.tracks) {
        let (node, declared) = (&mut nodes[track.bone], order.nodes[track.bone]);
        node.animated |= declared.camera.is_none()
            && declared.light.is_none()
            && match &track.keys {
                Keys::Translation(curve) => leaves(curve, node.rest.translation),
                Keys::Scale(curve) => leaves(curve, node.rest.scale),
                Keys::Rotation(curve) => {
                    leaves(curve, node.rest.rotation) && leaves(curve, node.rest.rotation.map(|part| -part))
                }
            };
    }
}
