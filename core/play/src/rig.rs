//! An engine's skeleton, fitted to a tuning.

use crate::invalid;
use crate::place::{matrix, under, undo, unscaled};
use std::sync::Arc;
use tonus_cloth::{Cloth, Wrap};
use tonus_core::scene::Scene;
use tonus_core::{
    Bone, Clip, Curve, Error, Interpolation, Keys, Layers, MisfitKind, Skeleton, Step, Track, Transform,
    Tuning,
};

/// Bones that one note lists.
const MISFITS_SHOWN: usize = 3;

/// The share by which rounding may make two bones' ratios differ.
const SAME_RATIO: f32 = 0.005;

/// Frames a second at which [`SampledClip::of`] asks for poses. It meets the keys of clips at 24, 30 and 60.
const SAMPLE_RATE: f32 = 120.0;

/// A clip that a layer or the aim plays.
#[derive(Debug, Clone, PartialEq)]
pub struct SampledClip {
    /// What the tuning calls it.
    pub name: String,
    /// Its length.
    pub seconds: f32,
    /// Whole poses at even times, from its start to its end.
    pub poses: Vec<Transform>,
}

impl SampledClip {
    /// `sample` writes what the clip keys at a time over a copy of the rest pose.
    pub fn of(
        name: &str,
        seconds: f32,
        bones: &[Bone],
        mut sample: impl FnMut(f32, &mut [Transform]),
    ) -> Self {
        let (spans, mut poses) = ((seconds * SAMPLE_RATE).round() as usize, Vec::new());
        for frame in 0..=spans {
            poses.extend(bones.iter().map(|bone| bone.rest));
            sample(seconds * frame as f32 / spans.max(1) as f32, &mut poses[frame * bones.len()..]);
        }
        Self { name: name.to_owned(), seconds, poses }
    }

    fn clip(&self, listed: &[usize]) -> Result<Clip, Error> {
        let frames = self.poses.len() / listed.len();
        let times: Vec<f32> =
            (0..frames).map(|it| self.seconds * it as f32 / (frames - 1).max(1) as f32).collect();
        let mut tracks = Vec::new();
        for (bone, &own) in listed.iter().enumerate() {
            let keys = || self.poses.chunks_exact(listed.len()).map(|pose| pose[own]);
            let moves =
                Curve::new(Interpolation::Linear, times.clone(), keys().map(|it| it.translation).collect());
            let turns =
                Curve::new(Interpolation::Linear, times.clone(), keys().map(|it| it.rotation).collect());
            let sizes = Curve::new(Interpolation::Linear, times.clone(), keys().map(|it| it.scale).collect());
            let all = [Keys::Translation(moves?), Keys::Rotation(turns?), Keys::Scale(sizes?)];
            tracks.extend(all.map(|keys| Track { bone, keys }));
        }
        Ok(Clip::new(&self.name, self.seconds, tracks))
    }
}

/// What all characters of one tuning and one skeleton share.
#[derive(Debug, Clone)]
pub struct Rig {
    tuning: Tuning,
    /// Parents first, with the tuning's names.
    pub(crate) skeleton: Skeleton,
    /// For each bone of that, the engine's index; and the other way round.
    listed: Arc<[usize]>,
    pub(crate) sorted: Vec<usize>,
    pub(crate) layers: Option<Layers>,
    cloths: Vec<Cloth>,
    notes: Vec<String>,
}

impl Rig {
    /// `bones` are in the engine's order, and it shows them at `scale`. `clips` are those of [`Tuning::layer_clips`].
    ///
    /// # Errors
    /// If no character could be made of it.
    pub fn new(
        tuning: &Tuning,
        bones: &[Bone],
        scale: [f32; 3],
        clips: &[SampledClip],
    ) -> Result<Self, Error> {
        let (skeleton, order) = Skeleton::in_any_order(bones.iter().cloned())?;
        Self::bound(tuning, tuning.fit(&skeleton, scale), order.listed().into(), clips)
    }

    /// The same skeleton under another tuning.
    ///
    /// # Errors
    /// If that does not fit it.
    pub fn retuned(&self, tuning: &Tuning, clips: &[SampledClip]) -> Result<Self, Error> {
        Self::bound(tuning, self.skeleton.clone(), self.listed.clone(), clips)
    }

    fn bound(
        tuning: &Tuning,
        skeleton: Skeleton,
        listed: Arc<[usize]>,
        clips: &[SampledClip],
    ) -> Result<Self, Error> {
        let at_rest = Step::new(skeleton.rest_pose(), Transform::IDENTITY);
        Scene::like(tuning).spawn(tuning, &skeleton, at_rest).map_err(|error| match error {
            Error::WrongSize { ratio } => {
                invalid("the rig", resizing(size_ratio(tuning, &skeleton).unwrap_or(ratio)))
            }
            other => other,
        })?;
        let mut notes = Vec::from_iter(misfits(tuning, &skeleton));
        let layers = (clips.iter().map(|it| it.clip(&listed)).collect::<Result<Vec<_>, _>>())
            .and_then(|clips| Layers::new(tuning, &skeleton, &clips))
            .map_err(|error| notes.push(format!("it plays without its layers and its aim: {error}")));
        let cloths =
            Cloth::all(tuning, &skeleton).map_err(|error| notes.push(format!("it has no cloth: {error}")));
        let mut sorted = vec![0; listed.len()];
        listed.iter().enumerate().for_each(|(bone, &own)| sorted[own] = bone);
        let (layers, cloths) = (layers.ok(), cloths.unwrap_or_default());
        Ok(Self { tuning: tuning.clone(), skeleton, listed, sorted, layers, cloths, notes })
    }

    /// Whether the two differ only by [retuning](Self::retuned).
    pub fn is_version_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.listed, &other.listed)
    }

    /// The scale at which the engine shows it.
    pub fn scale(&self) -> [f32; 3] {
        self.skeleton.placement().scale
    }

    /// Fastens a mesh to a cloth. Its vertices are in the engine's skeleton's own space, in the rest pose.
    pub fn wrap(&self, cloth: usize, vertices: &[[f32; 3]]) -> Option<Wrap> {
        let placement = matrix(&self.skeleton.placement());
        let placed =
            Vec::from_iter(vertices.iter().map(|&it| placement.transform_point3(it.into()).to_array()));
        Some(self.cloths.get(cloth)?.wrap(&placed))
    }

    /// What it was made with.
    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    /// What will not play as it did in the editor, each with its remedy.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// For their names and their triangles. Each character has its own copies.
    pub fn cloths(&self) -> &[Cloth] {
        &self.cloths
    }

    /// How many transforms a pose has.
    pub fn bone_count(&self) -> usize {
        self.listed.len()
    }

    /// The bone that the editor calls `name`, or else whose body has that role.
    pub fn find(&self, name: &str) -> Option<usize> {
        Some(
            self.listed[self
                .skeleton
                .find(name)
                .or_else(|| self.skeleton.find(self.tuning.bone_with_role(name)?))?],
        )
    }

    /// The index by which the runtime's own calls know one of the engine's bones.
    ///
    /// # Errors
    /// If there is no such bone.
    pub fn to_runtime(&self, bone: usize) -> Result<usize, Error> {
        let beyond = || invalid(format!("bone {bone}"), format!("the rig has {} bones", self.bone_count()));
        self.sorted.get(bone).copied().ok_or_else(beyond)
    }

    /// The engine's index of a bone that the runtime has named.
    pub fn to_engine(&self, bone: usize) -> usize {
        self.listed[bone]
    }

    /// In the engine's order.
    pub fn rest_pose(&self) -> impl ExactSizeIterator<Item = Transform> {
        self.sorted.iter().map(|&bone| self.skeleton.rest_pose()[bone])
    }

    /// The runtime's root, which is Y up and faces +Z, for a skeleton that the engine has at `place`.
    pub(crate) fn root_at(&self, place: &Transform) -> Transform {
        under(place, &undo(&self.skeleton.placement()))
    }

    /// The other way round, without scale.
    pub(crate) fn place_of(&self, root: &Transform) -> Transform {
        under(root, &unscaled(&self.skeleton.placement()))
    }
}

/// The share by which most of a skeleton's bones are longer than they were tuned, if it is one share. A pose does not
/// change it.
fn size_ratio(tuning: &Tuning, skeleton: &Skeleton) -> Option<f32> {
    let mut ratios = Vec::from_iter(tuning.misfits(skeleton).into_iter().filter_map(|it| match it.kind {
        MisfitKind::Length { tuned, found } => Some(found / tuned),
        _ => None,
    }));
    ratios.sort_by(f32::total_cmp);
    let median = *ratios.get(ratios.len() / 2)?;
    let alike = ratios.iter().filter(|it| (*it / median - 1.0).abs() < SAME_RATIO).count();
    (3 * alike > tuning.skeleton().bone_count()).then_some(median)
}

fn resizing(ratio: f32) -> String {
    let [ratio, factor] = [ratio, ratio.recip()].map(|it| format!("{it:.3e}").parse::<f32>().unwrap_or(it));
    format!("it is {ratio} times the size at which it was tuned. Multiply its scale by {factor}")
}

fn misfits(tuning: &Tuning, skeleton: &Skeleton) -> Option<String> {
    if let Some(ratio) = size_ratio(tuning, skeleton) {
        return Some(resizing(ratio));
    }
    let misfits = tuning.misfits(skeleton);
    let shown: Vec<String> = misfits.iter().take(MISFITS_SHOWN).map(ToString::to_string).collect();
    (!shown.is_empty()).then(|| {
        format!(
            "the skeleton differs from the rig that was tuned, so the shapes will not fit it: {} ({} in all). \
             Use the rig that was tuned, or export the tuning again",
            shown.join("; "),
            misfits.len()
        )
    })
}
