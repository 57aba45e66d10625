//! Carries what Tonus does not simulate from the clips into a bake, and says what the bake cannot hold.

use super::Format;
use super::extras::Extras;
use super::losses::listed;
use super::retiming::Retiming;
use super::takes::Baked;
use crate::model::clips::Motion;
use crate::model::source::Source;
use crate::{Document, Error, Library};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::PathBuf;
use tonus_core::Clip;
use tonus_formats::{Carried, Fence, Glb, OtherKeys, OtherTrack, Rig, Target, Unsimulated};

/// Of a bone's length. Two files whose bones agree this well have the same units and axes.
const SAME_BONE: f32 = 1e-3;

/// What one clip has that the bake can hold.
#[derive(Default)]
struct Kept {
    tracks: BTreeMap<Target, OtherKeys>,
    extras: Value,
}

/// The unsimulated parts of every clip that a bake plays.
pub(super) struct Passthrough {
    /// By the clip's file and its place there.
    played: BTreeMap<(PathBuf, usize), Kept>,
    /// The rig's own clips that move no bone, and so have no take.
    boneless: Vec<(Clip, Kept)>,
}

/// Where a bake's tracks go.
pub(super) struct Destination<'a> {
    /// `None` for BVH and FBX.
    pub glb: Option<&'a mut Glb>,
    pub format: Format,
}

impl Passthrough {
    /// With `every_clip`, the clips that move no bone are loaded too.
    pub(super) fn load(
        library: &Library,
        baked: &[Baked],
        every_clip: bool,
        mut destination: Destination,
        fence: &mut Fence,
        warnings: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let mut passthrough = Self { played: BTreeMap::new(), boneless: Vec::new() };
        let motions: Vec<&Motion> = baked.iter().flat_map(|take| take.playlist.motions()).collect();
        for (number, source) in std::iter::once(&library.source).chain(&library.clip_sources).enumerate() {
            let Source { path, rig, unsaved, .. } = source;
            let origins = motions.iter().filter(|motion| is_from(motion, source));
            let mut wanted: BTreeMap<usize, Option<&Motion>> =
                origins.map(|motion| (motion.origin().index, Some(*motion))).collect();
            let boneless =
                (0..rig.clips.len()).filter(|&clip| every_clip && rig.clips[clip].tracks().is_empty());
            wanted.extend(boneless.map(|clip| (clip, None)));
            if every_clip && number > 0 && !library.motions.iter().any(|motion| is_from(motion, source)) {
                warnings
                    .push(format!("{} has no clip that moves this rig, so it has no take.", path.display()));
            }
            if wanted.is_empty() {
                continue;
            }
            warnings
                .extend(destination.format.loss(path.file_name().unwrap_or_default().display(), &rig.unread));
            let indices: Vec<usize> = wanted.keys().copied().collect();
            let read = Unsimulated::read(rig, path, unsaved.as_deref(), &indices, fence)?;
            let relation = match number {
                0 => Relation::Own,
                _ if has_same_axes(&library.source.rig, rig) => Relation::SameSkeleton,
                _ => Relation::OtherSkeleton,
            };
            for ((index, motion), unsimulated) in wanted.into_iter().zip(read) {
                let clip = &rig.clips[index];
                let (kept, lost) = destination.take(unsimulated, clip, rig, relation);
                warnings.extend(destination.format.loss(motion.map_or(clip.name(), Motion::name), &lost));
                match motion {
                    Some(motion) => drop(passthrough.played.entry(key_of(motion)).or_insert(kept)),
                    None if kept.tracks.is_empty() => {}
                    None => passthrough.boneless.push((clip.clone(), kept)),
                }
            }
        }
        Ok(passthrough)
    }

    /// In time with a take, with warnings. Like a bone, whatever another clip moves stays at rest.
    pub(super) fn of_take(&self, take: &Baked, glb: &Glb) -> (Carried, Vec<String>) {
        let kept = |motion: &Motion| self.played.get(&key_of(motion));
        let all: BTreeMap<&Target, &OtherKeys> = self.played.values().flat_map(|kept| &kept.tracks).collect();
        let track = |(target, like): (&Target, &OtherKeys)| {
            let keys_of =
                |motion: &Motion| kept(motion)?.tracks.get(target).filter(|it| it.width == like.width);
            let first = || Some(take.playlist.motions().find_map(keys_of)?.at(0.0));
            let rest = glb.rest_of(target, like.width).or_else(first)?;
            let retiming = Retiming { playlist: &take.playlist, frames: &take.times, keys_of, like, rest };
            Some((target.clone(), retiming.keys(take.report.bend.is_some())))
        };
        let mut extras = Extras::default();
        for pass in take.playlist.passes() {
            kept(pass.motion).into_iter().for_each(|kept| extras.add(&kept.extras, &pass));
        }
        let (name, mut warnings) = (&take.report.name, Vec::new());
        if extras.has_clash {
            warnings.push(format!("Where the extras of {name}'s clips disagree, the first clip's are kept."));
        }
        if extras.has_stale_times {
            warnings.push(format!(
                "The extras of {name} have times that are not seconds into their clip, so they were not moved with it."
            ));
        }
        (Carried { tracks: all.into_iter().filter_map(track).collect(), extras: extras.merged }, warnings)
    }

    /// Each as its file has it.
    pub(super) fn into_boneless(self) -> impl Iterator<Item = (Clip, Carried)> {
        let carried = |Kept { tracks, extras }| Carried { tracks: tracks.into_iter().collect(), extras };
        self.boneless.into_iter().map(move |(clip, kept)| (clip, carried(kept)))
    }
}

/// What a clip's file is to the rig.
#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Own,
    SameSkeleton,
    /// Its transforms mean nothing on the rig's nodes.
    OtherSkeleton,
}

impl Destination<'_> {
    /// What it can keep of a clip of `rig`, and a noun for each thing that it cannot.
    fn take(&mut self, read: Unsimulated, clip: &Clip, rig: &Rig, relation: Relation) -> (Kept, Vec<String>) {
        let Some(glb) = &mut self.glb else { return (Kept::default(), nouns(read)) };
        let (mut kept, mut lost) = (Kept::default(), read.unread);
        // A node is a bone in the file that animates it, and may be none in the rig's.
        for track in clip.tracks().iter().filter(|_| relation == Relation::SameSkeleton) {
            let track = OtherTrack::of_bone(&rig.skeleton.names()[track.bone], track);
            kept.tracks.extend(glb.target_of(&track, false).map(|target| (target, track.keys)));
        }
        let has_same_nodes = relation == Relation::Own && self.format != Format::Vrma;
        for track in read.tracks {
            let can_cross = relation != Relation::OtherSkeleton || !track.subject.is_transform();
            match can_cross.then(|| glb.target_of(&track, has_same_nodes)).flatten() {
                Some(target) => drop(kept.tracks.insert(target, track.keys)),
                None => lost.extend(moves(&track.keys).then(|| track.subject.to_string())),
            }
        }
        (Kept { extras: read.extras, ..kept }, lost)
    }
}

/// A layer moves only bones. This gives a warning for each whose clip has more.
pub(super) fn left_by_layers(document: &Document, fence: &mut Fence) -> Result<Vec<String>, Error> {
    let (library, mut warnings) = (&document.library, Vec::new());
    for layer in document.project.tuning.layers.iter().filter(|layer| !layer.muted) {
        let Some(motion) = layer.source.clip().and_then(|clip| library.motion(Some(clip)).ok()) else {
            continue;
        };
        let mut sources = std::iter::once(&library.source).chain(&library.clip_sources);
        let Some(Source { path, rig, unsaved, .. }) = sources.find(|source| is_from(&motion, source)) else {
            continue;
        };
        let read = Unsimulated::read(rig, path, unsaved.as_deref(), &[motion.origin().index], fence)?;
        let lost: Vec<String> = read.into_iter().flat_map(nouns).collect();
        if !lost.is_empty() {
            let (layer, clip, lost) = (&layer.name, motion.name(), listed(&lost));
            warnings.push(format!("The layer {layer} moves only bones, without these of {clip}: {lost}."));
        }
    }
    Ok(warnings)
}

/// One for each thing in it that would be missed.
fn nouns(Unsimulated { tracks, extras, mut unread }: Unsimulated) -> Vec<String> {
    unread.extend(tracks.iter().filter(|track| moves(&track.keys)).map(|track| track.subject.to_string()));
    unread.extend((!extras.is_null()).then(|| "its extras".to_owned()));
    unread
}

/// A rig's own clips know its file by the name that it was opened with.
fn is_from(motion: &Motion, source: &Source) -> bool {
    [Some(&source.path), source.rig.files.first()].contains(&Some(&motion.origin().file))
}

fn key_of(motion: &Motion) -> (PathBuf, usize) {
    (motion.origin().file.clone(), motion.origin().index)
}

/// False for morph weights that stay at 0, which exporters write for every mesh.
fn moves(keys: &OtherKeys) -> bool {
    keys.kind != tonus_formats::Kind::List || keys.values.iter().any(|&value| value != 0.0)
}

/// Whether most of the rig's bones have a namesake in `other` with the same offset.
fn has_same_axes(rig: &Rig, other: &Rig) -> bool {
    let offset = |rig: &Rig, bone: usize| glam::Vec3::from(rig.skeleton.rest_pose()[bone].translation);
    let agrees = |&(bone, name): &(usize, &String)| {
        let own = offset(rig, bone);
        let twin = other.skeleton.find(name);
        twin.is_some_and(|twin| offset(other, twin).distance(own) <= SAME_BONE * own.length())
    };
    2 * rig.skeleton.names().iter().enumerate().filter(agrees).count() > rig.skeleton.bone_count()
}
