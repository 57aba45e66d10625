//! The names of clips, which a tuning's rules and keys go by and an `AnimationClip` does not hold.

use bevy_animation::AnimationClip;
use bevy_app::App;
use bevy_asset::{AssetId, Handle, LoadContext};
use bevy_ecs::prelude::*;
use bevy_gltf::extensions::{ErasedGltfExtensionHandler, GltfExtensionHandler, GltfExtensionHandlers};
use bevy_platform::collections::{HashMap, HashSet};
use std::sync::{Arc, PoisonError, RwLock};

/// What the tuning calls each clip. A clip from a glTF file has its name there, unless the game gives it another.
#[derive(Resource, Debug, Clone, Default)]
pub struct ClipNames(Arc<RwLock<HashMap<AssetId<AnimationClip>, Arc<str>>>>);

impl ClipNames {
    /// Names a clip that was renamed in the editor, or that comes from no glTF file.
    pub fn insert(&self, clip: impl Into<AssetId<AnimationClip>>, name: &str) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(clip.into(), name.into());
    }

    /// The name under which the tuning is told that the clip plays.
    pub fn get(&self, clip: impl Into<AssetId<AnimationClip>>) -> Option<Arc<str>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get(&clip.into()).cloned()
    }
}

/// Takes the names while a file loads: the `Gltf` that lists them is dropped if a game holds only scenes and clips.
impl GltfExtensionHandler for ClipNames {
    fn dyn_clone(&self) -> Box<dyn ErasedGltfExtensionHandler> {
        Box::new(self.clone())
    }

    fn on_animations_collected(
        &mut self,
        _: &mut LoadContext<'_>,
        _: &[Handle<AnimationClip>],
        named: &HashMap<Box<str>, Handle<AnimationClip>>,
        _: &HashSet<usize>,
    ) {
        let mut names = self.0.write().unwrap_or_else(PoisonError::into_inner);
        for (name, clip) in named {
            names.entry(clip.id()).or_insert_with(|| Arc::from(&**name));
        }
    }
}

pub(crate) fn install(app: &mut App) {
    let names = ClipNames::default();
    let handlers = app.world_mut().get_resource_or_init::<GltfExtensionHandlers>().0.clone();
    // Only a file that is loading holds this lock, and none is before the app runs.
    match handlers.try_write() {
        Some(mut handlers) => handlers.push(Box::new(names.clone())),
        None => tracing::error!("clips will have no names. Add TonusPlugin before loading any glTF file"),
    }
    app.insert_resource(names);
}
