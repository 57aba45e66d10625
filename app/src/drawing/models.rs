//! The models of a take's characters, levels and equipment, made once per file, and its stage.

use super::Drawable;
use super::stage::DrawnStage;
use glam::Affine3A;
use std::sync::Arc;
use tonus_core::authoring::rest_from_bones;
use tonus_formats::Rig;
use tonus_lab::take::{Look, ModelPart, Take};
use tonus_render::{Model, PosedModel};

/// Models, each with the rig that it was made from.
#[derive(Debug, Clone, Default)]
pub(super) struct Made(Vec<(Arc<Rig>, Arc<Model>)>);

impl Made {
    fn find(&self, rig: &Arc<Rig>) -> Option<&Arc<Model>> {
        self.0.iter().find(|(made_from, _)| Arc::ptr_eq(made_from, rig)).map(|(_, model)| model)
    }

    /// It is made now if the take did not name the rig.
    pub fn of(&self, rig: &Arc<Rig>) -> Arc<Model> {
        self.find(rig).cloned().unwrap_or_else(|| Model::new(rig).into())
    }

    /// Some of a file's meshes, in its own pose.
    pub fn placed(&self, meshes: &ModelPart, world_from_file: Affine3A) -> PosedModel {
        let rig = &meshes.model.rig;
        let bones = rest_from_bones(&rig.skeleton).into_iter().map(|bone| world_from_file * bone).collect();
        let hidden = (0..rig.meshes.len()).filter(|&mesh| !meshes.part.has(&rig.meshes[mesh])).collect();
        PosedModel { hidden, ..PosedModel::new(self.of(rig), bones) }
    }

    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        self.0.iter().flat_map(|(_, model)| &model.warnings)
    }
}

/// What the last drawable take is drawn with.
#[derive(Default)]
pub struct Models {
    made: Made,
    drawn_stage: Option<Arc<DrawnStage>>,
}

/// Those of a character, and of all that its shot has from files.
fn rigs(take: &Take) -> impl Iterator<Item = &Arc<Rig>> {
    let shot = &take.shot;
    let loose =
        shot.looks.values().filter_map(|look| if let Look::Model(it) = look { Some(it) } else { None });
    let files =
        shot.levels.0.iter().map(|level| &level.meshes).chain(loose).chain(shot.item_models.iter().flatten());
    files.map(|it| &it.model.rig).chain([&shot.library.source.rig])
}

impl Models {
    /// Starts from the models of a take that is drawable already.
    pub fn of(drawable: &Drawable) -> Self {
        Self { made: drawable.made.clone(), drawn_stage: drawable.drawn_stage.clone() }
    }

    pub fn drawable(&mut self, take: Take) -> Drawable {
        let stage = take.shot.generated_stage();
        self.drawn_stage = stage.map(|stage| DrawnStage::new(stage, self.drawn_stage.as_deref()).into());
        let earlier = std::mem::take(&mut self.made);
        for rig in [&take].into_iter().chain(&take.others).flat_map(rigs) {
            if self.made.find(rig).is_none() {
                self.made.0.push((rig.clone(), earlier.of(rig)));
            }
        }
        Drawable {
            model: self.made.of(&take.shot.library.source.rig),
            made: self.made.clone(),
            wraps: [&take].into_iter().chain(&take.others).map(|_| Default::default()).collect(),
            drawn_stage: self.drawn_stage.clone(),
            piece_models: super::debris::PieceModels::new(take.wreck()),
            take,
        }
    }
}
