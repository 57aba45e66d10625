//! The brush on a cloth, while the Cloth tab is open.

use crate::drawing::Layer;
use crate::editor::Shared;
use crate::editor::tools::Pane;
use eframe::egui::Pos2;
use tonus_lab::edit::cloth::{self, ClothStroke, Sheet};
use tonus_render::Hit;

/// The cloth under a point of the window.
pub fn pick(pane: &Pane, sheet: &Sheet, point: Pos2) -> Option<Hit> {
    let (_, shown, points) = pane.moment.cloth(&sheet.name).filter(|_| pane.layer != Layer::Ghost)?;
    let ray = pane.ray_through(point);
    let [point, normal] = cloth::pick(shown, points, ray.origin, ray.direction)?;
    Some(Hit { point, normal, bone: shown.bone() })
}

pub fn dab(shared: &mut Shared, pane: &Pane, stroke: &mut ClothStroke, hits: &[Hit]) {
    let Some(mut sheet) = shared.painted_cloth().filter(|_| !hits.is_empty()) else { return };
    let Some((_, _, points)) = pane.moment.cloth(&sheet.name) else { return };
    hits.iter().for_each(|hit| stroke.dab(&mut sheet, points, hit.point));
    let label = format!("Paint {}", shared.chosen.cloth_paint.label().to_lowercase());
    shared.edit_cloth(&label, |tuning, _| cloth::put(tuning, sheet));
}
