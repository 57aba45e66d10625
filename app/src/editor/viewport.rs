//! The viewport: one pane, or up to three with the same camera.

mod axes;
mod captions;
mod framing;
mod graphics;
mod header;
pub mod navigation;
mod notices;
mod sheet;

pub use graphics::Graphics;

use super::Action;
use super::review::{self, PINNED};
use super::tools::{self, Pane, Tools};
use super::{Shared, Tab, theme};
use crate::drawing::{Layer, Moment};
use eframe::egui::Color32;
use eframe::egui::{Panel, PointerButton, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2};
use framing::Framer;
use sheet::{ContactSheet, Grid, HitSheet};
use std::collections::BTreeSet;
use tonus_core::authoring::Binding;
use tonus_render::{Camera, Ghost, Look, Scene, Surface};
use tonus_render::{Color, PosedModel};

/// Points between two panes.
const GAP: f32 = 2.0;
/// The skin, under X-ray.
const X_RAY: Color = [170, 185, 210, 120];

/// What the viewport remembers between frames.
#[derive(Default)]
pub struct Viewport {
    pub graphics: Option<Graphics>,
    framer: Framer,
    /// The skin that was last picked, kept while its pose holds.
    surface: Option<Surface>,
    sheet: ContactSheet,
    hits: HitSheet,
    grid: Grid,
    /// Which of those three was last on show.
    shown: Option<Action>,
}

impl Viewport {
    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared, tools: &mut Tools) {
        Panel::top("viewport header").frame(theme::panel(8, 5)).show(ui, |ui| header::show(ui, shared));
        let bar = Panel::left("tools").frame(theme::panel(4, 6)).resizable(false);
        bar.exact_size(tools::BUTTON_SIDE + 9.0).show(ui, |ui| tools::bar(ui, shared));
        // One that is closed stops its takes, and starts afresh the next time.
        if std::mem::replace(&mut self.shown, shared.display.sheet) != self.shown {
            (self.sheet, self.hits, self.grid) = Default::default();
        }
        match self.shown {
            Some(Action::Variations) => self.grid.show(ui, shared, &mut self.graphics),
            Some(Action::HitSheet) => self.hits.show(ui, shared, &mut self.graphics),
            Some(_) => self.sheet.show(ui, shared, &mut self.graphics),
            None => self.show_panes(ui, shared, tools),
        }
    }

    fn show_panes(&mut self, ui: &Ui, shared: &mut Shared, tools: &mut Tools) {
        let area = ui.available_rect_before_wrap();
        ui.painter().rect_filled(area, 0, theme::WELL);
        let Some(drawable) = shared.drawable().cloned() else { return notices::why_empty(ui, shared, area) };
        let moment = drawable.moment(shared.playback.time.into());
        let pinned = shared.pinned.clone();
        let pinned_moment = pinned.as_ref().map(|pinned| pinned.drawable.moment(shared.playback.time.into()));
        let layers = review::panes(shared);
        let width = (area.width() + GAP) / layers.len() as f32 - GAP;
        if width < 1.0 || area.height() < 1.0 {
            return;
        }
        self.framer.move_camera(shared, &moment, width / area.height());

        let panes: Vec<Response> = (0..layers.len())
            .map(|index| {
                let corner = area.min + vec2(index as f32 * (width + GAP), 0.0);
                let rect = Rect::from_min_size(corner, vec2(width, area.height()));
                let response =
                    ui.interact(rect, ui.scope_id().with(("pane", index)), Sense::CLICK | Sense::DRAG);
                navigation::navigate(ui, &response, shared);
                response
            })
            .collect();
        // A camera that has had to climb a hill comes down again, unless the user has taken it from there.
        let camera = drawable.clear_view(shared.camera);
        if panes.iter().any(|pane| {
            pane.dragged() && (shared.tool.is_passive || !pane.dragged_by(PointerButton::Primary))
        }) {
            shared.camera = camera;
        }
        let (mut pointed, [red, green, blue, _]) = (None, drawable.model.ghost_color);
        for (index, (response, &layer)) in panes.into_iter().zip(layers).enumerate() {
            let Some(layer) = layer else {
                pinned_moment.iter().for_each(|it| self.show_pinned(ui, shared, index, &response, it));
                continue;
            };
            let rect = response.rect;
            let (name, color) = if layer == Layer::Ghost {
                ("Keyframes", Color32::from_rgb(red, green, blue))
            } else {
                ("Simulation", theme::ACCENT)
            };
            response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
            let camera = if layer == Layer::Ghost && shared.display.follow {
                let target = shared.camera.target + moment.anchor_in(layer) - shared.anchor;
                drawable.clear_view(Camera { target, ..shared.camera })
            } else {
                camera
            };
            let mut scene = scene_of(shared, &moment, layer);
            moment.add_stage(&mut scene, &camera);
            if layer != Layer::Ghost {
                review::add_trails_and_skins(shared, &moment, shared.simulator.analysis(), &mut scene);
            }
            let overlaid = pinned_moment.as_ref().filter(|_| layer == Layer::Both);
            scene.ghosts.extend(overlaid.map(|it| Ghost { posed: it.drawn(), color: PINNED.to_array() }));
            let posed = PosedModel {
                hidden_bones: hidden_bones(shared, moment.binding()),
                ..if layer == Layer::Ghost { moment.ghost() } else { moment.drawn() }
            };
            let mut pane =
                Pane { response, camera, layer, moment: &moment, scene, posed, surface: &mut self.surface };
            pointed = pointed.or(tools.work(ui, shared, &mut pane));

            let scene = pane.scene;
            graphics::paint(&mut self.graphics, ui, shared, index, rect, scene, camera);
            let painter = ui.painter_at(rect);
            if layer == Layer::Ghost {
                captions::title(&painter, rect, color, name, "ghost");
                continue;
            }
            let name = shared
                .is_driving()
                .then_some("Driving")
                .or(shared.tool.doing)
                .unwrap_or(if pinned.is_some() { "B" } else { name });
            let title = captions::title(&painter, rect, color, name, &shared.pane_detail());
            if let Some(pinned) = overlaid {
                pinned_title(ui, rect, title.right() - 6.0, pinned);
            }
            notices::comparisons(ui, shared, [area, rect], camera, &moment);
            if index + 1 == layers.len() {
                axes::show(ui, shared, rect);
            }
            if shared.shows_heat() || shared.painted_cloth().is_some() {
                let body = pointed
                    .filter(|_| shared.shows_heat())
                    .and_then(|it| shared.project.binding().body_of(it));
                let value = body.map(|body| shared.painted_value(shared.project.bone_of(body)));
                captions::legend(&painter, rect, shared.heat_channel(), value);
            }
        }
        notices::events(ui, shared, area, &drawable.take);
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            captions::invitation(ui.painter(), area, "Drop a project, a rig, clips or a level");
        }
    }

    /// The pinned take's pane. No tool acts on it, and a camera that follows goes with its own character.
    fn show_pinned(
        &mut self,
        ui: &Ui,
        shared: &mut Shared,
        picture: usize,
        pane: &Response,
        moment: &Moment,
    ) {
        pane.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Pinned take"));
        let mut camera = shared.camera;
        if shared.display.follow {
            camera.target += moment.anchor() - shared.anchor;
        }
        let camera = moment.drawable.clear_view(camera);
        let mut scene = moment.scene(Layer::Simulation, shared.display.marks, &[]);
        moment.add_stage(&mut scene, &camera);
        if let Some(character) = scene.characters.first_mut().filter(|_| !shared.display.materials) {
            character.look = Look::Clay;
        }
        review::add_trails_and_skins(shared, moment, shared.pinned.as_ref(), &mut scene);
        graphics::paint(&mut self.graphics, ui, shared, picture, pane.rect, scene, camera);
        pinned_title(ui, pane.rect, pane.rect.left(), moment);
    }
}

fn pinned_title(ui: &Ui, pane: Rect, left: f32, moment: &Moment) {
    let detail = format!("{}, pinned", moment.drawable.take.shot.profile.as_deref().unwrap_or("base"));
    captions::title(&ui.painter_at(pane), pane.with_min_x(left), PINNED, "A", &detail);
}

/// A moment's scene, with the heat map and the selection on its character.
fn scene_of(shared: &Shared, moment: &Moment, layer: Layer) -> Scene {
    let layer = if layer == Layer::Both && !shared.display.ghost { Layer::Simulation } else { layer };
    let binding = moment.binding();
    let selected = shared.selection.bodies(binding);
    let mut marks = shared.display.marks;
    (marks.bodies, marks.joints) =
        (marks.bodies || shared.display.x_ray, marks.joints || shared.display.x_ray);
    marks.only_selected = shared.display.isolates && !selected.is_empty();
    let mut scene = moment.scene(layer, marks, &selected);
    if let Some(sheet) = shared.painted_cloth() {
        moment.heat_cloth(&sheet.name, &shared.chosen.cloth_paint.values(&sheet), &mut scene);
    }
    let meshes = moment.drawable.take.shot.library.rig.meshes.iter().enumerate();
    let others: BTreeSet<usize> =
        meshes.clone().filter(|(_, it)| it.name != shared.chosen.mesh).map(|it| it.0).collect();
    if shared.chosen.isolates && shared.tab == Tab::GEAR && others.len() < meshes.len() {
        scene.characters.truncate(1);
        scene.ghosts.truncate(1);
        let (ghost, character) = (scene.ghosts.first_mut(), scene.characters.first_mut());
        for posed in ghost.map(|it| &mut it.posed).into_iter().chain(character.map(|it| &mut it.posed)) {
            posed.hidden.clone_from(&others);
        }
    }
    if let Some(character) = scene.characters.first_mut() {
        character.highlight = review::per_bone(binding, |body| f32::from(selected.contains(&body)));
        if shared.shows_heat() || !shared.display.materials {
            character.look = review::look(shared, binding);
        }
    }
    let skins = scene
        .characters
        .iter_mut()
        .take(1)
        .map(|it| &mut it.posed)
        .chain(scene.ghosts.iter_mut().take(1).map(|it| &mut it.posed));
    skins.for_each(|posed| posed.hidden_bones = hidden_bones(shared, binding));
    if shared.display.x_ray && !scene.characters.is_empty() {
        let skin = Ghost { posed: scene.characters.remove(0).posed, color: X_RAY };
        scene.ghosts = vec![skin];
    }
    scene
}

/// While the selection is isolated: per bone, whether it is outside it.
fn hidden_bones(shared: &Shared, binding: &Binding) -> Vec<bool> {
    if !shared.display.isolates || shared.selection.is_empty() {
        return Vec::new();
    }
    let selected = shared.selection.bodies(binding);
    (0..binding.skeleton.bone_count())
        .map(|bone| binding.body_of(bone).is_none_or(|body| !selected.contains(&body)))
        .collect()
}
