//! Samples the source, and keys the rig's bones to follow it.

use super::body::leg_length;
use super::floor::Floor;
use super::followers;
use super::twist::{self, Twist};
use super::{Actor, Method, Retarget};
use crate::model::clips::keys;
use crate::model::hierarchy::Hierarchy;
use glam::{Affine3A, Mat3A, Quat, Vec3};
use itertools::Itertools;
use tonus_core::authoring::{Rigid, affine};
use tonus_core::{Clip, Curve, Interpolation, Keys, Track, Transform};

/// What one clip needs done to each bone of the rig.
#[derive(Clone)]
pub(super) struct Work {
    /// Tracks that needed no baking.
    pub copied: Vec<Track>,
    /// Per bone, whether its rotation is baked.
    pub turns: Vec<bool>,
    /// Per bone, whether its translation is baked.
    pub places: Vec<bool>,
}

impl Work {
    pub(super) fn new(bones: usize) -> Self {
        Self { copied: Vec::new(), turns: vec![false; bones], places: vec![false; bones] }
    }
}

pub(super) fn bake(retarget: &Retarget, clip: &Clip, mut work: Work) -> Clip {
    let mut twists = twist::find(retarget);
    twists.retain(|twist| work.turns[twist.end]);
    twists.iter().for_each(|twist| work.turns[twist.bone] = true);
    let (own_work, follows) = (work.clone(), followers::find(retarget, &work.places));
    for bone in follows.iter().positions(|&follows| follows) {
        (work.turns[bone], work.places[bone]) = (true, true);
    }
    let mut baker = Baker::new(retarget, clip, &own_work, twists, follows);
    let times = keys::bake_times(&baker.source.clip);
    let mut rotations = work.turns.iter().positions(|&on| on).map(|bone| (bone, Vec::new())).collect_vec();
    let mut translations =
        work.places.iter().positions(|&on| on).map(|bone| (bone, Vec::new())).collect_vec();
    for &time in &times {
        baker.pose(time);
        rotations.iter_mut().for_each(|(bone, values)| values.push(baker.target.pose[*bone].rotation));
        translations.iter_mut().for_each(|(bone, values)| values.push(baker.target.pose[*bone].translation));
    }
    // A curve fails only under a parent of zero scale, where the bone may as well rest.
    for (bone, values) in rotations {
        work.copied.extend(line(&times, values).map(|curve| Track { bone, keys: Keys::Rotation(curve) }));
    }
    for (bone, values) in translations {
        work.copied.extend(line(&times, values).map(|curve| Track { bone, keys: Keys::Translation(curve) }));
    }
    Clip::new(clip.name(), clip.duration(), work.copied)
}

fn line<const N: usize>(times: &[f32], values: Vec<[f32; N]>) -> Option<Curve<N>> {
    Curve::new(Interpolation::Linear, times.to_vec(), values).ok()
}

/// The part of a skeleton that baking needs, which for two exports of one character is often only its top.
struct Posed {
    /// Parents first.
    bones: Vec<usize>,
    clip: Clip,
    pose: Vec<Transform>,
    matrices: Vec<Affine3A>,
    frames: Vec<Rigid>,
}

impl Posed {
    fn new(actor: &Actor, is_needed: &[bool], tracks: &[Track], duration: f32) -> Self {
        let tracks = tracks.iter().filter(|track| is_needed[track.bone]).cloned().collect();
        Self {
            bones: is_needed.iter().positions(|&needed| needed).collect(),
            clip: Clip::new("", duration, tracks),
            pose: actor.skeleton.rest_pose().to_vec(),
            matrices: actor.rest_matrices.clone(),
            frames: actor.rest.clone(),
        }
    }

    fn world_from_parent(&self, actor: &Actor, bone: usize) -> Affine3A {
        actor.parent(bone).map_or_else(|| actor.world_from_model(), |parent| self.matrices[parent])
    }

    fn settle(&mut self, actor: &Actor, bone: usize) {
        self.matrices[bone] = self.world_from_parent(actor, bone) * affine(&self.pose[bone]);
        self.frames[bone] = Rigid::of(&self.matrices[bone]);
    }

    fn play(&mut self, actor: &Actor, time: f32) {
        self.clip.sample(time, &mut self.pose);
        (0..self.bones.len()).for_each(|index| self.settle(actor, self.bones[index]));
    }
}

struct Baker<'a> {
    retarget: &'a Retarget<'a>,
    work: &'a Work,
    anchors: Vec<Option<usize>>,
    twists: Vec<Twist>,
    /// Per bone. Empty if there are no [`followers`].
    follows: Vec<bool>,
    source: Posed,
    target: Posed,
    /// Per bone of the rig, the world frame that it should have.
    goals: Vec<Rigid>,
    /// Where on its floor the source starts.
    origin: Vec3,
    floor: Floor,
}

impl<'a> Baker<'a> {
    fn new(
        retarget: &'a Retarget,
        clip: &Clip,
        work: &'a Work,
        twists: Vec<Twist>,
        follows: Vec<bool>,
    ) -> Self {
        let follows = if follows.contains(&true) { follows } else { Vec::new() };
        let ours =
            retarget.target.leads_to(|bone| work.turns[bone] || work.places[bone] || !follows.is_empty());
        let mut is_followed = vec![false; retarget.source.rest.len()];
        let needed_pairs =
            retarget.pairs.iter().zip(&ours).filter_map(|(pair, &needed)| pair.filter(|_| needed));
        needed_pairs.for_each(|pair| is_followed[pair.source] = true);
        let theirs = retarget.source.leads_to(|bone| is_followed[bone]);
        let mut source = Posed::new(&retarget.source, &theirs, clip.tracks(), clip.duration());
        source.play(&retarget.source, keys::lead_in(clip, &retarget.source.skeleton));
        let origin = match &retarget.method {
            Method::ByRole(body) => body.ground_point(&source.frames),
            Method::ByName { .. } => Vec3::ZERO,
        };
        let floor = match (&retarget.method, leg_length(&retarget.source)) {
            (Method::ByRole(body), Some(leg)) if body.has_measured_floor() => {
                Floor::find(clip.duration(), leg, |time| {
                    source.play(&retarget.source, time);
                    body.footing(&source.frames)
                })
            }
            _ => Floor::default(),
        };
        let target = Posed::new(retarget.target, &ours, &work.copied, clip.duration());
        let (anchors, goals) = (retarget.anchors(), target.frames.clone());
        Self { retarget, work, anchors, twists, follows, source, target, goals, origin, floor }
    }

    fn pose(&mut self, time: f32) {
        let Retarget { source, target, pairs, method } = self.retarget;
        self.source.play(source, time);
        for &bone in &self.target.bones {
            if let Some(pair) = pairs[bone] {
                self.goals[bone] =
                    self.source.frames[pair.source] * Rigid::new(Vec3::ZERO, pair.source_from_target);
            }
        }
        if let Method::ByRole(body) = method {
            body.place(&self.source.frames, self.origin.with_y(self.floor.height(time)), &mut self.goals);
        }
        for twist in &mut self.twists {
            self.goals[twist.bone].rotation = twist.rotation(target, &self.goals);
        }
        self.target.clip.sample(time, &mut self.target.pose);
        self.follow_goals(false);
        if !self.follows.is_empty() {
            let (Work { places, turns, .. }, frames) = (self.work, &self.target.frames);
            followers::place(target, &self.follows, places, turns, frames, &mut self.goals);
            self.follow_goals(true);
        }
    }

    fn follow_goals(&mut self, with_followers: bool) {
        for index in 0..self.target.bones.len() {
            let bone = self.target.bones[index];
            self.follow(bone, with_followers && self.follows[bone]);
            self.target.settle(self.retarget.target, bone);
        }
    }

    /// Sets what is baked of a bone's local transform. Its parent has settled.
    fn follow(&mut self, bone: usize, is_follower: bool) {
        let (actor, is_paired) = (self.retarget.target, self.retarget.pairs[bone].is_some());
        let (turns, places) = (is_follower || self.work.turns[bone], is_follower || self.work.places[bone]);
        // It is keyed only to hold a rest pose that is not the rig's own.
        if !is_paired && !is_follower && self.twists.iter().all(|twist| twist.bone != bone) {
            return;
        }
        if !turns && !places {
            return;
        }
        // An unkeyed anchor holds the rig's rest pose, not the source's, and takes what hangs from it along.
        let goal = match (&self.retarget.method, self.anchors[bone]) {
            (Method::ByName { .. }, Some(anchor)) if !is_follower => {
                self.target.frames[anchor] * self.goals[anchor].inverse() * self.goals[bone]
            }
            _ => self.goals[bone],
        };
        let parent_from_world = self.target.world_from_parent(actor, bone).inverse();
        if places {
            self.target.pose[bone].translation = parent_from_world.transform_point3(goal.position).into();
        }
        if turns {
            // Turning the whole rest matrix, and then taking the bone's own scale off, is right under mirrors too.
            let turn: Quat = goal.rotation * actor.rest[bone].rotation.inverse();
            let unscale = Mat3A::from_diagonal(Vec3::from(actor.skeleton.rest_pose()[bone].scale).recip());
            let rest = actor.rest_matrices[bone].matrix3;
            let matrix3 = parent_from_world.matrix3 * Mat3A::from_quat(turn) * rest * unscale;
            self.target.pose[bone].rotation =
                Rigid::of(&Affine3A { matrix3, ..Affine3A::IDENTITY }).rotation.to_array();
        }
    }
}
