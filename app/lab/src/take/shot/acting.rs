//! A shot's layers and aim. They depend on the time alone, so a take scrubs through them.

use crate::Library;
use crate::model::scenario::Action;
use crate::take::{Frame, Shot, Take};
use glam::{Affine3A, Vec3};
use std::sync::Arc;
use tonus_core::authoring::{self, Footage, Rigid, TuningFile, file};
use tonus_core::{Acting, Error, Hand, Layers, Transform, Tuning};

/// One aiming hand at one instant, in the world.
#[derive(Debug, Clone, Copy)]
pub struct Sight {
    pub hand: Hand,
    pub target: Vec3,
    /// The muzzle, with Z along the barrel.
    pub barrel: Rigid,
}

impl Sight {
    /// The angle at the muzzle between the barrel and the target.
    pub fn miss_deg(&self) -> f32 {
        let target = self.barrel.inverse().point(self.target);
        libm::atan2f(target.truncate().length(), target.z).to_degrees()
    }
}

/// Leaves only one layer playing, and no aim.
pub(super) fn solo(tuning: &mut TuningFile, name: &str) {
    tuning.layers.iter_mut().for_each(|layer| layer.muted = layer.name != name);
    tuning.aim = None;
}

/// `None` if the tuning has no layers and no aim.
pub(super) fn bind_layers(tuning: &Tuning, library: &Library) -> Result<Option<Arc<Layers>>, Error> {
    if file(tuning).aim.is_none() && file(tuning).layers.is_empty() {
        return Ok(None);
    }
    let clips: Vec<_> = library.motions.iter().map(|motion| &**motion as &dyn Footage).collect();
    Ok(Some(Arc::new(authoring::layers(tuning, &library.rig.skeleton, &clips)?)))
}

impl Shot {
    /// Lays the layers and the aim over the clips' pose, by the calls that a game makes.
    pub(in crate::take) fn act(&self, time: f64, root: &Rigid, pose: &mut [Transform]) {
        let Some(layers) = &self.layers else { return };
        let signals = self.cues.iter().filter_map(|cue| match &cue.action {
            Action::Signal { name } => Some((name.as_str(), time as f32 - cue.time)),
            _ => None,
        });
        let (events, parameters): (Vec<_>, _) = (signals.collect(), self.scenario.parameters_at(time));
        let acting = Acting::new(root.to_transform(), time).with_parameters(&parameters).since(&events);
        let acting = self
            .targets(time, root)
            .fold(acting, |acting, (hand, at)| acting.aiming(hand, at.to_array(), 1.0));
        let applied = layers.apply(acting, pose);
        debug_assert_eq!(applied, Ok(()), "the pose is of the layers' own skeleton, and no layer is named");
    }

    /// Each of the scenario's targets, in the world.
    pub fn targets(&self, time: f64, root: &Rigid) -> impl Iterator<Item = (Hand, Vec3)> {
        let targets = self.targets.iter();
        targets.map(move |(hand, target)| (*hand, target.world_from_keys(root).point(target.at(time as f32))))
    }

    /// Each aiming hand's bone, and in that bone's frame its muzzle, with Z along the barrel.
    pub fn barrels(&self) -> impl Iterator<Item = (Hand, usize, Rigid)> {
        self.layers.iter().flat_map(|layers| authoring::barrels(layers))
    }
}

impl Take {
    /// Each hand that has a target. `frame` is the take's at `time`, and `bones` are its drawn or its ghost's bones.
    pub fn sights(&self, time: f64, frame: &Frame, bones: &[Affine3A]) -> Vec<Sight> {
        let sight = |(hand, target)| {
            let (_, bone, barrel) = self.shot.barrels().find(|(own, ..)| *own == hand)?;
            Some(Sight { hand, target, barrel: Rigid::of(bones.get(bone)?) * barrel })
        };
        self.shot.targets(time, &frame.root).filter_map(sight).collect()
    }
}
