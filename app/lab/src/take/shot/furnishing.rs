//! Reads the files of a scenario's levels, loose models and equipment, and makes props of all that may come loose.

use super::Shot;
use crate::model::block::map_lengths;
use crate::model::error::invalid;
use crate::model::models::Part;
use crate::model::scenario::{Action, Prop, Thing};
use crate::take::levels::{ModelPart, PlacedLevel};
use crate::{Document, Error};
use glam::Vec3;
use tonus_core::authoring::{Item, file};

/// Character heights. A face further above the start is another storey.
const HIGHEST_STEP: f32 = 0.3;

/// What a prop is drawn as, if not as its shape.
#[derive(Debug, Clone)]
pub enum Look {
    Model(ModelPart),
    /// An item that has been dropped: by the first character, or by the guest at this place.
    Item {
        guest: Option<usize>,
        item: usize,
    },
}

impl Shot {
    /// Whether its levels leave the character room to stand at its start, on the storey of that height.
    pub fn has_room_to_start(&self) -> bool {
        let (start, height) = (Vec3::from(self.scenario.path.start), self.ragdoll().height);
        let feet = start.with_y(self.first_storey());
        feet.y - start.y < HIGHEST_STEP * height && self.levels.has_room(feet, height, height)
    }

    pub(super) fn load_levels(&mut self, document: &Document) -> Result<(), Error> {
        for level in &self.objects.levels {
            let named = |error: Error| invalid(self.scenario.place("levels"), error.to_string());
            let (model, part) =
                (document.model(&level.file).map_err(named)?, level.part(&self.objects.levels));
            let (name, scale, position, turn) = (level.name(), level.scale, level.position, level.turn);
            if let Some(mass) = level.mass {
                let shape = map_lengths(&model.hull(&part)?, |length| length * scale);
                let prop = Prop { name, shape, position, turn, mass, breakable: None };
                prop.validate(&self.scenario.place(&prop.name))?;
                self.looks.insert(self.objects.props.len(), Look::Model(ModelPart { model, part, scale }));
                self.objects.props.push(prop);
            } else if let Some(shape) = model.collider(&part, scale)? {
                self.levels.0.push(PlacedLevel {
                    name,
                    meshes: ModelPart { model, part, scale },
                    frame: level.frame(),
                    shape,
                });
            }
        }
        Ok(())
    }

    /// Per item of a project's equipment, its own file's meshes. One whose file cannot be read is drawn as its shape.
    pub(super) fn item_models(document: &Document) -> Vec<Option<ModelPart>> {
        let model_of = |item: &Item| {
            let model = document.model(document.project.equipment_files.get(&item.name)?).ok()?;
            Some(ModelPart { model, part: Part::ALL, scale: item.model?.scale[0] })
        };
        document.project.tuning.equipment.iter().map(model_of).collect()
    }

    /// Gives each item that may be dropped a prop, which waits outside the world.
    pub(super) fn add_droppable(&mut self) {
        let mut found = Vec::new();
        let guests = self.guests.iter().enumerate().map(|(place, shot)| (Some(place), shot));
        for (guest, shot) in [(None, &*self)].into_iter().chain(guests) {
            let is_told = |name: &String| {
                shot.cues.iter().any(|cue| matches!(&cue.action, Action::Drop { item } if item == name))
            };
            for (item, it) in file(&shot.tuning).equipment.iter().enumerate() {
                if it.drops_on_death || it.drops_at.is_some() || is_told(&it.name) {
                    let (name, shape) = (it.name.clone(), it.shape.clone());
                    found.push((
                        Look::Item { guest, item },
                        Prop {
                            name,
                            shape,
                            position: it.rest,
                            turn: [0.0; 3],
                            mass: it.mass,
                            breakable: None,
                        },
                    ));
                }
            }
        }
        for (look, prop) in found {
            self.looks.insert(self.objects.props.len(), look);
            self.objects.props.push(prop);
        }
    }
}
