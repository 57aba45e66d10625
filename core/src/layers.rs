//! Layers and aim: they make the pose that the physics then follows.

pub(crate) mod acting;
pub(crate) mod aim;
mod constants;
mod differences;
pub(crate) mod footage;
mod layer;
mod turns;

use crate::binding::Binding;
use crate::{Clip, Error, Skeleton, Transform, Tuning};
use acting::Acting;
use aim::BoundAim;
use footage::{Footage, Sources};
use layer::BoundLayer;

/// A tuning's layers and aim, bound to a skeleton and its clips, with every difference worked out.
///
/// It holds no state, so a crowd shares one, and any instant can be evaluated in any order.
///
/// ```
/// # use tonus_core::{Acting, Clip, Error, Hand, Layers, Skeleton, Transform, Tuning};
/// # fn act(tuning: &Tuning, skeleton: &Skeleton, clips: &[Clip], pose: &mut [Transform]) -> Result<(), Error> {
/// # let (root, seconds) = (Transform::IDENTITY, 0.0);
/// let layers = Layers::new(tuning, skeleton, clips)?;
/// // After sampling the base clip, both for a physics step and for a frame:
/// let acting = Acting::new(root, seconds).since(&[("shot", 0.1)]).aiming(Hand::Right, [2.0, 1.5, 6.0], 1.0);
/// layers.apply(acting, pose)
/// # }
/// ```
#[derive(Debug, Clone)]
pub struct Layers {
    tuning: Tuning,
    skeleton: Skeleton,
    /// Those that are not muted, with the ones over the aim last.
    layers: Vec<BoundLayer>,
    under_aim: usize,
    pub(crate) aim: Option<BoundAim>,
}

impl Layers {
    /// `clips` must hold those that [`Tuning::layer_clips`] names. They are not needed afterward.
    ///
    /// # Errors
    /// If a clip or a bone is missing, or the skeleton is not the one that was tuned.
    pub fn new<'a>(
        tuning: &Tuning,
        skeleton: &Skeleton,
        clips: impl IntoIterator<Item = &'a Clip>,
    ) -> Result<Self, Error> {
        let clips: Vec<&dyn Footage> = clips.into_iter().map(|clip| clip as &dyn Footage).collect();
        Self::from_footage(tuning, skeleton, &clips)
    }

    pub(crate) fn from_footage(
        tuning: &Tuning,
        skeleton: &Skeleton,
        clips: &[&dyn Footage],
    ) -> Result<Self, Error> {
        let (binding, sources) = (Binding::new(tuning, skeleton)?, Sources { skeleton, clips });
        let mut unmuted: Vec<_> = tuning.0.layers.iter().filter(|layer| !layer.muted).collect();
        unmuted.sort_by_key(|layer| layer.over_aim);
        let layers = unmuted.iter().map(|layer| BoundLayer::new(layer, &binding, &sources));
        Ok(Self {
            layers: layers.collect::<Result<_, _>>()?,
            under_aim: unmuted.partition_point(|layer| !layer.over_aim),
            aim: tuning.0.aim.as_ref().map(|aim| BoundAim::new(aim, &sources)).transpose()?,
            tuning: binding.tuning,
            skeleton: binding.skeleton,
        })
    }

    /// Lays the layers and the aim over `pose`, which has one transform per bone. It does not allocate.
    ///
    /// # Errors
    /// If the pose has another length, or a weight is given for a layer that the tuning lacks. The pose is then
    /// left as it was.
    pub fn apply(&self, acting: Acting, pose: &mut [Transform]) -> Result<(), Error> {
        Error::unless_pose_fits(pose, self.skeleton.bone_count())?;
        let names = || self.tuning.0.layers.iter().map(|layer| &layer.name);
        if let Some((name, _)) = acting.weights.iter().find(|(name, _)| names().all(|known| known != name)) {
            return Err(Error::unknown("layer", name, names()));
        }
        let (under, over) = self.layers.split_at(self.under_aim);
        under.iter().for_each(|layer| layer.apply(&acting, pose));
        if let Some(aim) = &self.aim {
            aim.apply(&self.skeleton, &acting, pose);
        }
        over.iter().for_each(|layer| layer.apply(&acting, pose));
        Ok(())
    }
}

impl Tuning {
    /// The layers' names, from the lowest.
    pub fn layers(&self) -> impl Iterator<Item = &str> {
        self.0.layers.iter().map(|layer| layer.name.as_str())
    }

    /// The clips that [`Layers::new`] needs, in alphabetical order.
    pub fn layer_clips(&self) -> impl Iterator<Item = &str> {
        let layers = self.0.layers.iter().filter(|layer| !layer.muted);
        let sources = layers.flat_map(|layer| [Some(&layer.source), layer::base_of(layer)]).flatten();
        let poses = self.0.aim.iter().flat_map(|aim| aim.poses.values());
        let clips = sources.chain(poses).filter_map(|source| source.clip());
        clips.collect::<std::collections::BTreeSet<_>>().into_iter()
    }
}
