//! What a clip holds besides its bones' motion. Only a bake needs it, so it is read from the file then.

use glam::{Quat, Vec4};
use serde_json::Value;
use tonus_core::{Curve, Interpolation, Keys, Track};

/// Of one clip.
#[derive(Debug, Clone, Default)]
pub struct Unsimulated {
    pub tracks: Vec<OtherTrack>,
    /// Null if it has none.
    pub extras: Value,
    /// The tracks that cannot be read, each as a noun and the reason.
    pub unread: Vec<String>,
}

/// The keys of something that Tonus does not simulate.
#[derive(Debug, Clone)]
pub struct OtherTrack {
    pub subject: Subject,
    pub keys: OtherKeys,
}

/// What a track moves, in the terms of its own file.
#[derive(Debug, Clone)]
pub enum Subject {
    Node {
        /// Unless the file is not glTF, or the node is one of its bones.
        index: Option<usize>,
        name: String,
        /// `translation`, `rotation`, `scale` or `weights`.
        path: String,
        /// Its mesh's `targetNames`, or null.
        morph_names: Value,
        vrm_role: Option<Box<VrmRole>>,
    },
    /// Any other property, by `KHR_animation_pointer`.
    Pointer(String),
}

/// The expression or the gaze that a node of a VRM animation stands for.
#[derive(Debug, Clone)]
pub struct VrmRole {
    /// The members that lead to it from the extension.
    pub(crate) path: Vec<String>,
    pub(crate) object: Value,
}

impl OtherTrack {
    /// A track of a bone that another rig has as a plain node.
    pub fn of_bone(name: &str, track: &Track) -> Self {
        fn keys<const N: usize>(curve: &Curve<N>, kind: Kind) -> OtherKeys {
            let (times, values) = (curve.times().to_vec(), curve.values().as_flattened().to_vec());
            OtherKeys { kind, interpolation: curve.interpolation(), times, values, width: N }
        }
        let (path, keys) = match &track.keys {
            Keys::Translation(curve) => ("translation", keys(curve, Kind::Place)),
            Keys::Rotation(curve) => ("rotation", keys(curve, Kind::Rotation)),
            Keys::Scale(curve) => ("scale", keys(curve, Kind::Vector)),
        };
        let (name, path) = (name.to_owned(), path.to_owned());
        Self {
            subject: Subject::Node { index: None, name, path, morph_names: Value::Null, vrm_role: None },
            keys,
        }
    }
}

impl Subject {
    /// Whether its numbers are in the units and axes of its own file's nodes.
    pub fn is_transform(&self) -> bool {
        matches!(self, Self::Node { path, vrm_role: None, .. } if path != "weights")
    }
}

impl std::fmt::Display for Subject {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Node { name, path, .. } if path == "weights" => {
                write!(out, "the morph track of \"{name}\"")
            }
            Self::Node { name, path, .. } => write!(out, "the {path} of \"{name}\""),
            Self::Pointer(pointer) => write!(out, "the track of {pointer}"),
        }
    }
}

/// Keys of `width` numbers each, laid out as a [`Curve`]'s. There is at least one, and time never runs backward.
#[derive(Debug, Clone, PartialEq)]
pub struct OtherKeys {
    pub kind: Kind,
    pub interpolation: Interpolation,
    pub times: Vec<f32>,
    pub values: Vec<f32>,
    pub width: usize,
}

/// What a key's numbers are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A node's translation, which may travel.
    Place,
    Rotation,
    Vector,
    /// Any number of scalars, as a mesh's morph weights are.
    List,
    /// Off at 0, and else on.
    Switch,
}

impl Kind {
    /// The value that is a `share` of the way from one to another.
    pub fn between(self, from: &[f32], to: &[f32], share: f32) -> Vec<f32> {
        match self {
            _ if from == to => to.to_vec(),
            Self::Switch => to.to_vec(),
            Self::Rotation => rotation(from).slerp(rotation(to), share).to_array().into(),
            _ => from.iter().zip(to).map(|(from, to)| from + (to - from) * share).collect(),
        }
    }
}

fn rotation(numbers: &[f32]) -> Quat {
    Quat::from_vec4(Vec4::from_slice(numbers).normalize_or(Vec4::W))
}

impl OtherKeys {
    /// It holds its first and last value beyond its ends.
    pub fn at(&self, time: f32) -> Vec<f32> {
        let item = |index: usize| &self.values[index * self.width..][..self.width];
        let key = |index: usize| {
            item(if self.interpolation == Interpolation::Cubic { 3 * index + 1 } else { index })
        };
        let next = self.times.partition_point(|&key_time| key_time <= time);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return key(next.saturating_sub(1)).to_vec();
        }
        let (from, to, span) = (key(next - 1), key(next), self.times[next] - self.times[next - 1]);
        let t = (time - self.times[next - 1]) / span;
        if self.interpolation == Interpolation::Linear {
            return self.kind.between(from, to, t);
        }
        let (leaving, arriving, eased) = (item(3 * next - 1), item(3 * next), t * t * (3.0 - 2.0 * t));
        let hermite = |part: usize| {
            let tangents = t * (1.0 - t) * ((1.0 - t) * leaving[part] - t * arriving[part]);
            from[part] + eased * (to[part] - from[part]) + span * tangents
        };
        let value: Vec<f32> = (0..self.width).map(hermite).collect();
        if self.kind == Kind::Rotation { rotation(&value).to_array().into() } else { value }
    }
}
