//! One layer, bound to a skeleton: when it plays, and how strongly on each bone.

use super::acting::Acting;
use super::differences::{Differences, Recipe};
use super::footage::Sources;
use crate::binding::{Binding, Follows};
use crate::input::lookup;
use crate::tuning::layer::{Blend, LAYER_WEIGHTS, Layer, Mask, Source};
use crate::{Error, Transform};
use glam::FloatExt;

#[derive(Debug, Clone)]
pub(super) struct BoundLayer {
    layer: Layer,
    differences: Differences,
}

pub(super) fn base_of(layer: &Layer) -> Option<&Source> {
    if let Blend::Additive { base } = &layer.blend { Some(base) } else { None }
}

impl BoundLayer {
    pub fn new(layer: &Layer, binding: &Binding, sources: &Sources) -> Result<Self, Error> {
        let place = format!("layer \"{}\"", layer.name);
        let still = sources.pose(&place, &layer.source)?;
        let clip =
            if let Source::Clip(name) = &layer.source { Some(sources.clip(&place, name)?) } else { None };
        let sample = |time: f32| {
            let mut pose = still.clone();
            clip.inspect(|clip| clip.sample(time, &mut pose));
            pose
        };
        let mut key_times = vec![0.0];
        if let Some(clip) = clip {
            key_times
                .extend(clip.key_times().into_iter().filter(|time| (0.0..clip.duration()).contains(time)));
            key_times.push(clip.duration());
        }
        key_times.sort_by(f32::total_cmp);
        key_times.dedup();

        // An embedded pose has only rotations, and says nothing of the rest.
        let (overrides, is_embedded) =
            (layer.blend == Blend::Override, matches!(layer.source, Source::Pose(_)));
        let mut base = sources.pose(&place, base_of(layer).unwrap_or(&Source::Rest))?;
        if is_embedded || matches!(base_of(layer), Some(Source::Pose(_))) {
            base.iter_mut()
                .zip(&still)
                .for_each(|(base, still)| *base = Transform { rotation: base.rotation, ..*still });
        }
        let keeps_equal = [overrides, overrides && !is_embedded, overrides && !is_embedded];
        let recipe =
            Recipe { sample: &sample, key_times, base, mask: per_bone(&layer.mask, binding), keeps_equal };
        Ok(Self { layer: layer.clone(), differences: Differences::new(recipe) })
    }

    pub fn apply(&self, acting: &Acting, pose: &mut [Transform]) {
        let Self { layer, differences } = self;
        let followed =
            layer.parameter.as_ref().map_or(1.0, |name| lookup(acting.parameters, name).unwrap_or(0.0));
        let weight = lookup(acting.weights, &layer.name).unwrap_or(layer.weight) * followed;
        let weight = weight.clamp(*LAYER_WEIGHTS.start(), *LAYER_WEIGHTS.end());
        let mut play = |time: f32, weight: f32| match layer.blend {
            _ if weight == 0.0 => {}
            Blend::Override => differences.replace(time, weight, pose),
            Blend::Additive { .. } => differences.add(time, weight, pose),
        };
        let duration = differences.duration();
        let Some(event) = &layer.event else {
            let time = if duration > 0.0 { acting.seconds.rem_euclid(duration.into()) as f32 } else { 0.0 };
            return play(time, weight);
        };
        // A single pose, or a clip too short for its fades, stays until they are done.
        let lasts = duration.max(2.0 * layer.fade_s);
        let recent = acting.events.iter().filter(|(_, since)| (0.0..=lasts).contains(since));
        for &(_, since) in recent.filter(|(name, _)| name == event) {
            let fade =
                if layer.fade_s > 0.0 { since.min(lasts - since).smoothstep(0.0, layer.fade_s) } else { 1.0 };
            play(since, weight * fade);
        }
    }
}

fn per_bone(mask: &Mask, binding: &Binding) -> Vec<f32> {
    let (names, parents) = (binding.skeleton.names(), binding.skeleton.parents());
    let mut shares: Vec<f32> = Vec::new();
    for (bone, name) in names.iter().enumerate() {
        let inherited = match (binding.follows[bone], parents[bone]) {
            (Follows::Parent(_), Some(parent)) => shares[parent],
            (follows, _) => mask.of(&names[binding.bodies[follows.body().unwrap_or(0)].bone]),
        };
        shares.push(mask.bones.get(name).copied().unwrap_or(inherited));
    }
    shares
}
