//! How a take is drawn for review, in the viewport and in recordings: its colours, trails and onion skins.

use super::Shared;
use super::Tab;
use super::shared::simulator::Analysis;
use crate::drawing::{Layer, Moment};
use eframe::egui::Color32;
use glam::Vec3;
use std::sync::Arc;
use tonus_core::authoring::Binding;
use tonus_render::{Color, Ghost, Look, Scene};

/// The pinned take's, in the viewport and the timeline. It is as far from the ghost's orange as from the blue.
pub const PINNED: Color32 = Color32::from_rgb(186, 120, 240);
const TRAIL: Color = [240, 243, 248, 255];
const EARLIER: Color = [90, 160, 255, 255];
const LATER: Color = [110, 220, 130, 255];
/// A foot's slide, and the seconds for which it stays on the ground.
const SKID: Color = [255, 72, 88, 230];
const SKID_SECONDS: f32 = 1.0;
/// Seconds of trail on each side of the playhead.
const TRAIL_SECONDS: f32 = 0.4;
/// Each onion skin's seconds from the playhead, and its opacity.
const SKINS: [(f64, u8); 4] = [(-0.2, 100), (0.2, 100), (-0.1, 170), (0.1, 170)];

/// What each pane shows, from the left. `None` is the pinned take.
pub fn panes(shared: &Shared) -> &'static [Option<Layer>] {
    match (shared.display.overlay, shared.pinned.is_some(), shared.display.ghost) {
        (true, ..) => &[Some(Layer::Both)],
        (false, false, _) => &[Some(Layer::Ghost), Some(Layer::Simulation)],
        (false, true, true) => &[Some(Layer::Ghost), None, Some(Layer::Simulation)],
        (false, true, false) => &[None, Some(Layer::Simulation)],
    }
}

/// A value for each bone, from that of the body that moves it.
pub fn per_bone(binding: &Binding, of_body: impl Fn(usize) -> f32) -> Vec<f32> {
    let bodies: Vec<f32> = (0..binding.bodies.len()).map(of_body).collect();
    (0..binding.skeleton.bone_count())
        .map(|bone| binding.body_of(bone).map_or(0.0, |body| bodies[body]))
        .collect()
}

pub fn look(shared: &Shared, binding: &Binding) -> Look {
    let heat = |body: usize| shared.heat(&binding.skeleton.names()[binding.bodies[body].bone]);
    match (shared.shows_heat(), shared.display.materials) {
        (true, _) => Look::Heat(per_bone(binding, heat)),
        (false, true) => Look::Materials,
        (false, false) => Look::Clay,
    }
}

/// Adds the trails, the skids and the onion skins that are on to the scene of a moment of `analysis`'s take, or a newer one.
pub fn add_trails_and_skins(
    shared: &Shared,
    moment: &Moment,
    analysis: Option<&Arc<Analysis>>,
    scene: &mut Scene,
) {
    if shared.display.onion_skins {
        let whole = 0.0..=moment.drawable.take.duration();
        for (offset, alpha) in SKINS.into_iter().filter(|(offset, _)| whole.contains(&(moment.time + offset)))
        {
            let [red, green, blue, _] = if offset < 0.0 { EARLIER } else { LATER };
            let posed = moment.drawable.moment(moment.time + offset).drawn();
            scene.ghosts.push(Ghost { posed, color: [red, green, blue, alpha] });
        }
    }
    let shows_skids = shared.tab == Tab::LOCOMOTION || shared.display.marks.contacts;
    for skid in analysis
        .iter()
        .filter(|_| shows_skids)
        .flat_map(|it| &it.skids)
        .filter(|it| it.from <= moment.time as f32)
    {
        let share = ((moment.time as f32 - skid.from) / (skid.until - skid.from)).min(1.0);
        if moment.time as f32 - skid.until < SKID_SECONDS {
            scene.overlay.line(skid.start, skid.start + skid.slide * share, 4.0, SKID);
        }
    }
    if let Some(analysis) = analysis.filter(|_| shared.display.trails) {
        trails(shared, analysis, moment.time as f32, scene);
    }
}

/// The paths of the selected bodies, or of the ragdoll's ends: as simulated with a dot a frame, and as keyed.
fn trails(shared: &Shared, analysis: &Analysis, time: f32, scene: &mut Scene) {
    let binding = &analysis.drawable.take.binding;
    let mut bodies = shared.selection.bodies(binding);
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
        scene.overlay.path(&keyed, 1.2, analysis.drawable.model.ghost_color);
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
