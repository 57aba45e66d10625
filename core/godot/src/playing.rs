//! The clips of the `AnimationPlayer` or the `AnimationTree` that moves a skeleton, under the tuning's names.

mod tree;

use crate::convert::{ancestors, letters};
use godot::classes::animation::TrackType;
use godot::classes::{Animation, AnimationMixer, AnimationPlayer, AnimationTree, Skeleton3D};
use godot::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;
use tonus_core::{Bone, Transform, Tuning};
use tonus_play::{Playing, SampledClip};

/// How far above a skeleton its mixers may be: an armature, a model, a pivot and a body.
const LEVELS: usize = 5;

pub struct Mixers {
    /// The nearest first.
    mixers: Vec<Gd<AnimationMixer>>,
    /// Those that the tuning's rules and keys look for.
    tuned: Vec<Arc<str>>,
    known: HashMap<StringName, Option<Arc<str>>>,
}

/// A clip that makes part of the pose, under Godot's name.
struct Heard {
    name: StringName,
    seconds: f64,
    speed: f32,
    weight: f32,
}

/// Godot puts a library's name before a clip's, and its importer takes a mark of looping off either end.
fn is_same_clip(own: &str, tuned: &str) -> bool {
    let (own, tuned) = (letters(own.rsplit('/').next().unwrap_or(own)), letters(tuned));
    let unmarked =
        ["loop", "cycle"].into_iter().flat_map(|mark| [tuned.strip_suffix(mark), tuned.strip_prefix(mark)]);
    own == tuned || unmarked.flatten().any(|it| it == own)
}

impl Mixers {
    pub fn of(skeleton: &Gd<Skeleton3D>, tuning: &Tuning) -> Self {
        let near = ancestors(skeleton.clone().upcast())
            .take(LEVELS)
            .flat_map(|it| Vec::from_iter(it.get_children().iter_shared()));
        let moves_it = |mixer: &Gd<AnimationMixer>| {
            mixer.get_node_or_null(&mixer.get_root_node()).is_some_and(|root| root.is_ancestor_of(skeleton))
        };
        let mixers = near.filter_map(|node| node.try_cast().ok()).filter(moves_it).collect();
        Self { mixers, tuned: tuning.clips().map(Arc::from).collect(), known: HashMap::new() }
    }

    pub fn find(&self, tuned: &str) -> Option<Gd<Animation>> {
        self.mixers.iter().find_map(|mixer| {
            let names = Vec::from_iter(mixer.get_animation_list().as_slice().iter().map(GString::to_string));
            let own = names.iter().filter(|own| is_same_clip(own, tuned)).min_by_key(|own| *own != tuned)?;
            mixer.get_animation(own.as_str())
        })
    }

    pub fn sample(&self, tuned: &str, skeleton: &Gd<Skeleton3D>, bones: &[Bone]) -> Option<SampledClip> {
        let clip = self.find(tuned)?;
        let bone_of = |track| {
            skeleton.find_bone(&GString::from(&clip.track_get_path(track).get_concatenated_subnames()))
        };
        let tracks = (0..clip.get_track_count())
            .filter_map(|track| Some((track, usize::try_from(bone_of(track)).ok()?)));
        let tracks = Vec::from_iter(tracks.map(|(track, bone)| (track, clip.track_get_type(track), bone)));
        Some(SampledClip::of(tuned, clip.get_length(), bones, |time, pose| {
            for &(track, kind, bone) in &tracks {
                let (Transform { translation, rotation, scale }, time) = (&mut pose[bone], time.into());
                match kind {
                    TrackType::POSITION_3D => {
                        *translation = (clip.position_track_interpolate(track, time)
                            * skeleton.get_motion_scale())
                        .to_array();
                    }
                    TrackType::ROTATION_3D => {
                        let Quaternion { x, y, z, w } = clip.rotation_track_interpolate(track, time);
                        *rotation = [x, y, z, w];
                    }
                    TrackType::SCALE_3D => *scale = clip.scale_track_interpolate(track, time).to_array(),
                    _ => {}
                }
            }
        }))
    }

    /// The heaviest first.
    pub fn playing(&mut self) -> Vec<Playing> {
        let mut heard = Vec::new();
        let active = self
            .mixers
            .iter()
            .filter(|it| !self.tuned.is_empty() && it.is_instance_valid() && it.is_active());
        let trees =
            Vec::from_iter(active.clone().filter_map(|mixer| mixer.clone().try_cast::<AnimationTree>().ok()));
        trees.iter().for_each(|it| tree::listen(it, &mut heard));
        for player in
            active.filter(|_| trees.is_empty()).filter_map(|it| it.clone().try_cast::<AnimationPlayer>().ok())
        {
            // One that has ended holds its last pose, and has no position.
            let name = player.get_assigned_animation();
            if let Some(clip) = (!name.is_empty()).then(|| player.get_animation(&name)).flatten() {
                let seconds = if player.is_animation_active() {
                    player.get_current_animation_position()
                } else {
                    clip.get_length().into()
                };
                heard.push(Heard { name, seconds, speed: player.get_playing_speed(), weight: 1.0 });
            }
        }
        heard.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let named = heard.into_iter().filter_map(|Heard { name, seconds, speed, .. }| {
            let tuned = self.known.entry(name).or_insert_with_key(|own| {
                let own = own.to_string();
                self.tuned
                    .iter()
                    .filter(|tuned| is_same_clip(&own, tuned))
                    .min_by_key(|tuned| ***tuned != own)
                    .cloned()
            });
            Some(Playing { name: tuned.clone()?, seconds: seconds as f32, speed })
        });
        named.collect()
    }
}
