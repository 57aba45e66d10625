//! `X.tuning.json` as an asset.

use crate::Trouble;
use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetEvent, AssetLoadError, AssetLoadFailedEvent, AssetLoader, Assets, LoadContext};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use std::collections::HashSet;
use std::sync::Arc;
use tonus_core::Tuning;

/// An exported `X.tuning.json`. When it changes, its characters carry on under the new values.
#[derive(Asset, TypePath, Debug, Clone)]
pub struct TuningAsset(Arc<Tuning>);

impl TuningAsset {
    /// For the names of its profiles and reactions, its step and its placement.
    pub fn tuning(&self) -> &Tuning {
        &self.0
    }

    /// Whether both come from one load, which is cheap enough to ask every frame.
    pub(crate) fn is_same_load(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl From<Tuning> for TuningAsset {
    fn from(tuning: Tuning) -> Self {
        Self(Arc::new(tuning))
    }
}

#[derive(TypePath)]
pub(crate) struct TuningLoader;

impl AssetLoader for TuningLoader {
    type Asset = TuningAsset;
    type Settings = ();
    type Error = Box<dyn std::error::Error + Send + Sync>;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        _: &mut LoadContext<'_>,
    ) -> Result<TuningAsset, Self::Error> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let text = String::from_utf8(bytes).map_err(|_| "it is not UTF-8 text. Export the tuning again")?;
        Ok(Tuning::from_json(&text)?.into())
    }

    fn extensions(&self) -> &[&str] {
        &["tuning.json"]
    }
}

/// Bevy tries a failed reload twice, so a message is repeated only after a load that succeeded.
pub(crate) fn report_failures(
    mut failures: MessageReader<AssetLoadFailedEvent<TuningAsset>>,
    mut changes: MessageReader<AssetEvent<TuningAsset>>,
    tunings: Res<Assets<TuningAsset>>,
    mut said: Local<HashSet<String>>,
    mut troubles: MessageWriter<Trouble>,
) {
    if changes.read().count() > 0 {
        said.clear();
    }
    for failure in failures.read() {
        let outcome = if tunings.contains(failure.id) {
            "the last good tuning stays in force"
        } else {
            "its characters play their keyframes until `tonus export` writes it"
        };
        let cause = match &failure.error {
            AssetLoadError::AssetLoaderError(error) => error.error().to_string(),
            other => other.to_string(),
        };
        // Further lines are a backtrace.
        let cause = cause.lines().next().unwrap_or_default();
        let message = format!("{} cannot be loaded, so {outcome}: {cause}", failure.path);
        if said.insert(message.clone()) {
            troubles.write(Trouble::logged(None, message));
        }
    }
}
