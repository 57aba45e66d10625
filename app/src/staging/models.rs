//! The models of a take's characters, made once per rig.

use super::Staged;
use std::sync::Arc;
use tonus_formats::Rig;
use tonus_lab::take::Take;
use tonus_render::Model;

/// The models of the last take that was staged, each with the rig that it was made from.
#[derive(Default)]
pub struct Models(Vec<(Arc<Rig>, Arc<Model>)>);

impl Models {
    /// Starts from the model of a take that is staged already.
    pub fn of(staged: &Staged) -> Self {
        Self(vec![(staged.take.shot.library.source.rig.clone(), staged.model.clone())])
    }

    pub fn stage(&mut self, take: Take) -> Staged {
        let earlier = std::mem::take(&mut self.0);
        let mut model_of = |take: &Take| {
            let rig = &take.shot.library.source.rig;
            let known = self.0.iter().chain(&earlier).find(|(made_from, _)| Arc::ptr_eq(made_from, rig));
            let model = known.map_or_else(|| Model::new(rig).into(), |(_, model)| model.clone());
            self.0.push((rig.clone(), model.clone()));
            model
        };
        Staged {
            model: model_of(&take),
            other_models: take.others.iter().map(|other| model_of(&other.take)).collect(),
            take,
        }
    }
}
