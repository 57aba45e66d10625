//! The models of a take's characters, made once per rig, and its landscape.

use super::Staged;
use super::landscape::Landscape;
use std::sync::Arc;
use tonus_formats::Rig;
use tonus_lab::take::Take;
use tonus_render::Model;

/// The models of the last take that was staged, each with the rig that it was made from.
#[derive(Default)]
pub struct Models {
    rigs: Vec<(Arc<Rig>, Arc<Model>)>,
    landscape: Option<Arc<Landscape>>,
}

impl Models {
    /// Starts from the model of a take that is staged already.
    pub fn of(staged: &Staged) -> Self {
        let rigs = vec![(staged.take.shot.library.source.rig.clone(), staged.model.clone())];
        Self { rigs, landscape: staged.landscape.clone() }
    }

    pub fn stage(&mut self, take: Take) -> Staged {
        self.landscape = take.shot.land().map(|land| Landscape::new(land, self.landscape.as_deref()).into());
        let earlier = std::mem::take(&mut self.rigs);
        let mut model_of = |take: &Take| {
            let rig = &take.shot.library.source.rig;
            let known = self.rigs.iter().chain(&earlier).find(|(made_from, _)| Arc::ptr_eq(made_from, rig));
            let model = known.map_or_else(|| Model::new(rig).into(), |(_, model)| model.clone());
            self.rigs.retain(|(made_from, _)| !Arc::ptr_eq(made_from, rig));
            self.rigs.push((rig.clone(), model.clone()));
            model
        };
        Staged {
            model: model_of(&take),
            other_models: take.others.iter().map(model_of).collect(),
            landscape: self.landscape.clone(),
            piece_models: super::debris::PieceModels::new(take.wreck()),
            take,
        }
    }
}
