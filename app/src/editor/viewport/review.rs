//! Ways to look at a take: against a pinned one, with trails and onion skins, and on every clip at once.

use super::sheet::{Grid, Sheet};
use crate::editor::State;
use crate::editor::action::Action;
use crate::editor::simulator::Analysis;
use crate::staging::Moment;
use eframe::egui::Color32;
use glam::Vec3;
use std::sync::Arc;
use tonus_render::{Color, Ghost, Scene};

/// The pinned take's, in the viewport and the timeline. It is as far from the ghost's orange as from the blue.
pub const PINNED: Color32 = Color32::from_rgb(186, 120, 240);
const TRAIL: Color = [240, 243, 248, 255];
const EARLIER: Color = [90, 160, 255, 255];
const LATER: Color = [110, 220, 130, 255];
/// Seconds of trail on each side of the playhead.
const TRAIL_SECONDS: f32 = 0.4;
/// Each onion skin's seconds from the playhead, and its opacity.
const SKINS: [(f64, u8); 4] = [(-0.2, 100), (0.2, 100), (-0.1, 170), (0.1, 170)];

#[derive(Default)]
pub struct Review {
    /// Take A. The one that follows the edits is then B.
    pub pinned: Option<Arc<Analysis>>,
    trails: bool,
    onion_skins: bool,
    pub(super) sheet: Option<Sheet>,
    pub(super) grid: Option<Grid>,
}

impl Review {
    /// Whether an action's setting is on, if it is one of these.
    pub fn is_on(&self, action: Action) -> Option<bool> {
        Some(match action {
            Action::PinTake => self.pinned.is_some(),
            Action::ShowTrails => self.trails,
            Action::ShowOnionSkins => self.onion_skins,
            Action::ContactSheet => self.sheet.is_some(),
            Action::Variations => self.grid.is_some(),
            _ => return None,
        })
    }
}

/// Turns one of these settings on or off.
pub fn toggle(state: &mut State, action: Action) {
    let review = &mut state.review;
    match action {
        Action::PinTake => {
            review.pinned = state.simulator.analysis().filter(|_| review.pinned.is_none()).cloned();
            state.framing = Some(super::Framing::Clip);
        }
        Action::ShowTrails => review.trails ^= true,
        Action::ShowOnionSkins => review.onion_skins ^= true,
        Action::ContactSheet => {
            (review.sheet, review.grid) = (review.sheet.is_none().then(Sheet::default), None)
        }
        Action::Variations => {
            (review.grid, review.sheet) = (review.grid.is_none().then(Grid::default), None);
            state.tab = crate::editor::panels::Tab::Tune;
        }
        _ => {}
    }
}

/// Adds the trails and the onion skins that are on to the scene of a moment of `analysis`'s take, or a newer one.
pub fn echo(state: &State, moment: &Moment, analysis: Option<&Arc<Analysis>>, scene: &mut Scene) {
    if state.review.onion_skins {
        let whole = 0.0..=moment.staged.take.duration();
        for (offset, alpha) in SKINS.into_iter().filter(|(offset, _)| whole.contains(&(moment.time + offset)))
        {
            let [red, green, blue, _] = if offset < 0.0 { EARLIER } else { LATER };
            let figure = moment.staged.moment(moment.time + offset).drawn();
            scene.ghosts.push(Ghost { figure, color: [red, green, blue, alpha] });
        }
    }
    if let Some(analysis) = analysis.filter(|_| state.review.trails) {
        trails(state, analysis, moment.time as f32, scene);
    }
}

/// The paths of the selected bodies, or of the ragdoll's ends: as simulated with a dot a frame, and as keyed.
fn trails(state: &State, analysis: &Analysis, time: f32, scene: &mut Scene) {
    let binding = &analysis.staged.take.binding;
    let mut bodies = state.selection.bodies(binding);
    if bodies.is_empty() {
        let is_end = |body: &usize| binding.bodies.iter().all(|other| other.parent != Some(*body));
        bodies.extend((0..binding.bodies.len()).filter(is_end));
    }
    let [first, now, last] =
        [-TRAIL_SECONDS, 0.0, TRAIL_SECONDS].map(|offset| analysis.frame_at(time + offset));
    for body in bodies {
        let readings =
            analysis.frames().skip(first).take(last - first + 1).filter_map(|frame| frame.get(body));
        let (drawn, keyed): (Vec<Vec3>, Vec<Vec3>) = readings.map(|it| (it.drawn, it.keyed)).unzip();
        scene.overlay.path(&keyed, 1.2, Ghost::ORANGE);
        scene.overlay.path(&drawn, 1.2, TRAIL);
        for (frame, point) in (first..).zip(drawn) {
            let (width, color) = match frame.cmp(&now) {
                std::cmp::Ordering::Less => (3.0, EARLIER),
                std::cmp::Ordering::Equal => (7.0, TRAIL),
                std::cmp::Ordering::Greater => (3.0, LATER),
            };
            scene.overlay.line(point, point, width, color);
        }
    }
}
