//! Takes as FBX's stacks of curves, with a key on every frame of each curve that moves.

use super::nodes::{CHANNELS, Channels, Nodes};
use super::record::{Id, NUMBER, Objects, Record, TIME, field, properties, property};
use tonus_core::Transform;

const TICKS_PER_SECOND: f64 = 46_186_158_000.0;
/// A curve that stays this near its first value is still: as a share of the value, or of 1 if that is more.
const STILL: f64 = 1e-6;
/// A key's flags for straight lines, and the data of its unused tangents: two slopes, packed weights and velocities.
const LINEAR: i32 = 0x104;
const TANGENTS: [f32; 4] = [0.0, 0.0, f32::from_bits(0x0d05_0d05), 0.0];

pub struct FbxTake<'a> {
    pub name: &'a str,
    /// Of the rig's bones, `frame_time` seconds apart.
    pub poses: &'a [Vec<Transform>],
    pub frame_time: f64,
    /// By bone, whether it gets keys.
    pub is_keyed: &'a [bool],
}

impl FbxTake<'_> {
    fn tick(&self, frame: usize) -> i64 {
        (frame as f64 * self.frame_time * TICKS_PER_SECOND).round() as i64
    }

    pub(super) fn end(&self) -> i64 {
        self.tick(self.poses.len().saturating_sub(1))
    }

    /// Its entry in the file's list of takes.
    pub(super) fn summary(&self) -> Record {
        let span = |name| field(name, 0_i64).value(self.end());
        let file = field("FileName", format!("{}.tak", self.name));
        field("Take", self.name).with([file, span("LocalTime"), span("ReferenceTime")])
    }

    /// Every channel of a keyed node has a curve, so that no pose is left over from another take.
    pub(super) fn write(&self, nodes: &Nodes, ids: &[Id], objects: &mut Objects) {
        let mut frames: Vec<Vec<Channels>> = Vec::with_capacity(self.poses.len());
        for pose in self.poses {
            frames.push(nodes.channels(pose, frames.last().unwrap_or(&nodes.rest)));
        }
        let span = [
            ("LocalStart", 0),
            ("LocalStop", self.end()),
            ("ReferenceStart", 0),
            ("ReferenceStop", self.end()),
        ];
        let span = properties(span.map(|(name, tick)| property(name, TIME, tick)));
        let stack = objects.add(["AnimationStack", "AnimStack", ""], self.name, [span]);
        let weight = properties([property("Weight", NUMBER, 100.0)]);
        let layer = objects.add(["AnimationLayer", "AnimLayer", ""], "BaseLayer", [weight]);
        objects.connect(layer, stack);
        for (node, &id) in ids.iter().enumerate().filter(|(node, _)| self.is_keyed[nodes.list[*node].bone]) {
            for (channel, (name, letter)) in CHANNELS.into_iter().zip(["T", "R", "S"]).enumerate() {
                let axes = ["d|X", "d|Y", "d|Z"].into_iter().enumerate();
                let rest =
                    axes.clone().map(|(axis, name)| property(name, NUMBER, nodes.rest[node][channel][axis]));
                let curves =
                    objects.add(["AnimationCurveNode", "AnimCurveNode", ""], letter, [properties(rest)]);
                objects.connect(curves, layer);
                objects.connect_to_property(curves, id, name);
                for (axis, name) in axes {
                    let values = frames.iter().map(|frame| frame[node][channel][axis]).collect();
                    let curve = objects.add(["AnimationCurve", "AnimCurve", ""], "", self.curve(values));
                    objects.connect_to_property(curve, curves, name);
                }
            }
        }
    }

    fn curve(&self, values: Vec<f64>) -> [Record; 7] {
        let first = values.first().copied().unwrap_or_default();
        let is_still = values.iter().all(|value| (value - first).abs() <= STILL * first.abs().max(1.0));
        // Some readers take a take's length from its keys, so a still curve keeps its last one too.
        let is_kept = |frame: &usize| !is_still || *frame == 0 || frame + 1 == values.len();
        let kept = (0..values.len()).filter(is_kept);
        let (ticks, keys): (Vec<i64>, Vec<f32>) =
            kept.map(|frame| (self.tick(frame), values[frame] as f32)).unzip();
        let count = vec![keys.len() as i32];
        [
            field("Default", first),
            field("KeyVer", 4008),
            field("KeyTime", ticks),
            field("KeyValueFloat", keys),
            field("KeyAttrFlags", vec![LINEAR]),
            field("KeyAttrDataFloat", TANGENTS.to_vec()),
            field("KeyAttrRefCount", count),
        ]
    }
}
