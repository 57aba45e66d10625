//! The models of a take's characters, made once per rig, and its stage.

use super::Drawable;
use super::stage::DrawnStage;
use std::sync::Arc;
use tonus_formats::Rig;
use tonus_lab::take::Take;
use tonus_render::Model;

/// The models of the last drawable take, each with the rig that it was made from.
#[derive(Default)]
pub struct Models {
    rigs: Vec<(Arc<Rig>, Arc<Model>)>,
    drawn_stage: Option<Arc<DrawnStage>>,
}

impl Models {
    /// Starts from the model of a take that is drawable already.
    pub fn of(drawable: &Drawable) -> Self {
        let rigs = vec![(drawable.take.shot.library.source.rig.clone(), drawable.model.clone())];
        Self { rigs, drawn_stage: drawable.drawn_stage.clone() }
    }

    pub fn drawable(&mut self, take: Take) -> Drawable {
        let stage = take.shot.generated_stage();
        self.drawn_stage = stage.map(|stage| DrawnStage::new(stage, self.drawn_stage.as_deref()).into());
        let earlier = std::mem::take(&mut self.rigs);
        let mut model_of = |take: &Take| {
            let rig = &take.shot.library.source.rig;
            let known = self.rigs.iter().chain(&earlier).find(|(made_from, _)| Arc::ptr_eq(made_from, rig));
            let model = known.map_or_else(|| Model::new(rig).into(), |(_, model)| model.clone());
            self.rigs.retain(|(made_from, _)| !Arc::ptr_eq(made_from, rig));
            self.rigs.push((rig.clone(), model.clone()));
            model
        };
        Drawable {
            model: model_of(&take),
            other_models: take.others.iter().map(model_of).collect(),
            drawn_stage: self.drawn_stage.clone(),
            piece_models: super::debris::PieceModels::new(take.wreck()),
            take,
        }
    }
}
