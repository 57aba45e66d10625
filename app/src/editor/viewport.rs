//! The viewport: one pane, or up to three with the same camera.

pub mod captions;
mod graphics;
mod header;
pub mod navigation;
mod notices;
mod review;
mod sheet;

pub use graphics::Graphics;
pub use review::{PINNED, Review, echo, toggle};

use super::dialog::Report;
use super::{State, theme, tools};
use crate::staging::{Layer, Layout, Moment};
use eframe::egui::{Panel, PointerButton, Pos2, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2};
use glam::{Vec2, Vec3};
use tonus_core::Transform;
use tonus_render::{Camera, Figure, Ghost, Hit, Look, Scene, Surface};

/// Points between two panes.
const GAP: f32 = 2.0;
/// The share of a pane that framing fills.
const FILL: f32 = 0.84;
const SELECTION_FILL: f32 = 0.55;
/// Radians that the camera looks down on a whole stage.
const STAGE_PITCH: f32 = 38.0_f32.to_radians();

/// What the viewport remembers between frames.
#[derive(Default)]
pub struct Viewport {
    pub graphics: Option<Graphics>,
    pub camera: Camera,
    /// The anchor that the camera was last carried to.
    anchor: Vec3,
    /// To go back to when the character is framed again.
    pitch_before_stage: Option<f32>,
    /// The placement of the rig that was last shown. A rig that is resized or turned is framed again.
    placement: Transform,
    /// The skin that was last picked, kept while its pose holds.
    surface: Option<Surface>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Framing {
    /// The selected bodies, or the whole character, as they are now.
    Selection,
    /// All of the stage, from above.
    Stage,
    /// A new clip: the camera moves only if the motion would leave the view.
    Clip,
    /// A new scenario: all its motion, and its walls from the side.
    Shot,
    /// A new rig: the same, from the usual direction.
    Rig,
}

/// One pane on this frame, as a tool sees it.
pub struct Pane<'a> {
    pub response: Response,
    pub camera: Camera,
    pub layer: Layer,
    pub moment: &'a Moment<'a>,
    /// A tool may add its marks.
    pub scene: Scene,
    /// The figure that the pointer acts on.
    figure: Figure,
    surface: &'a mut Option<Surface>,
}

impl Pane<'_> {
    /// Whether a press at a point of the window is meant for this pane, and not for a dialog, a menu or the
    /// handle of a panel's edge.
    pub fn is_exposed_at(&self, ui: &Ui, point: Pos2) -> bool {
        let inside = self.response.rect.shrink(ui.style().interaction.resize_grab_radius_side);
        inside.contains(point)
            && !ui.any_popup_open()
            && ui.layer_id_at(point).is_none_or(|layer| layer == ui.layer_id())
    }

    fn surface(&mut self) -> &Surface {
        self.surface.take_if(|surface| *surface.figure() != self.figure);
        self.surface.get_or_insert_with(|| Surface::new(self.figure.clone()))
    }

    /// The skin under a point of the window.
    pub fn pick(&mut self, point: Pos2) -> Option<Hit> {
        let rect = self.response.rect;
        let place = (point - rect.center()) / rect.size() * 2.0;
        let ray = self.camera.ray(Vec2::new(place.x, -place.y), rect.aspect_ratio());
        self.surface().pick(ray)
    }
}

impl Viewport {
    pub fn show(&mut self, ui: &mut Ui, state: &mut State) {
        Panel::top("viewport header").frame(theme::panel(8, 5)).show(ui, |ui| header::show(ui, state));
        let bar = Panel::left("tools").frame(theme::panel(4, 6)).resizable(false);
        bar.exact_size(tools::BUTTON_SIDE + 9.0).show(ui, |ui| tools::bar(ui, state));
        if let Some(grid) = state.review.grid.take() {
            state.review.grid = self.show_grid(ui, state, grid);
            return;
        }
        if let Some(sheet) = state.review.sheet.take() {
            state.review.sheet = self.show_sheet(ui, state, sheet);
            return;
        }
        let area = ui.available_rect_before_wrap();
        ui.painter().rect_filled(area, 0, theme::WELL);
        let Some(staged) = state.staged().cloned() else { return notices::why_empty(ui, state, area) };
        let moment = staged.moment(state.playback.time.into());
        let pinned = state.review.pinned.clone();
        let pinned_moment = pinned.as_ref().map(|pinned| pinned.staged.moment(state.playback.time.into()));
        // `None` is the pinned take's pane.
        let layers: Vec<Option<Layer>> = match (state.display.layout, &pinned) {
            (Layout::Split, Some(_)) if state.display.ghost => {
                vec![Some(Layer::Ghost), None, Some(Layer::Simulation)]
            }
            (Layout::Split, Some(_)) => vec![None, Some(Layer::Simulation)],
            (layout, _) => layout.layers().iter().copied().map(Some).collect(),
        };
        let width = (area.width() + GAP) / layers.len() as f32 - GAP;
        if width < 1.0 || area.height() < 1.0 {
            return;
        }
        self.aim(state, &moment, width / area.height());

        let panes: Vec<Response> = (0..layers.len())
            .map(|index| {
                let corner = area.min + vec2(index as f32 * (width + GAP), 0.0);
                let rect = Rect::from_min_size(corner, vec2(width, area.height()));
                let response =
                    ui.interact(rect, ui.scope_id().with(("pane", index)), Sense::CLICK | Sense::DRAG);
                navigation::navigate(ui, &response, &mut self.camera, state.tool.is_passive);
                response
            })
            .collect();
        // A camera that has had to climb a hill comes down again, unless the user has taken it from there.
        let camera = staged.clear_view(self.camera);
        if panes
            .iter()
            .any(|pane| pane.dragged() && (state.tool.is_passive || !pane.dragged_by(PointerButton::Primary)))
        {
            self.camera = camera;
        }
        let mut pointed = None;
        for (index, (response, layer)) in panes.into_iter().zip(layers).enumerate() {
            let Some(layer) = layer else {
                pinned_moment.iter().for_each(|it| self.show_pinned(ui, state, index, &response, it));
                continue;
            };
            let rect = response.rect;
            let (name, color) = if layer == Layer::Ghost {
                ("Keyframes", theme::GHOST)
            } else {
                ("Simulation", theme::ACCENT)
            };
            response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
            let camera = if layer == Layer::Ghost && state.display.follow {
                let target = self.camera.target + moment.anchor_in(layer) - self.anchor;
                staged.clear_view(Camera { target, ..self.camera })
            } else {
                camera
            };
            let mut scene = dressed(state, &moment, layer);
            moment.add_stage(&mut scene, &camera);
            if layer != Layer::Ghost {
                review::echo(state, &moment, state.simulator.analysis(), &mut scene);
            }
            let overlaid = pinned_moment.as_ref().filter(|_| layer == Layer::Both);
            scene.ghosts.extend(overlaid.map(|it| Ghost { figure: it.drawn(), color: PINNED.to_array() }));
            let figure = if layer == Layer::Ghost { moment.ghost() } else { moment.drawn() };
            let mut pane =
                Pane { response, camera, layer, moment: &moment, scene, figure, surface: &mut self.surface };
            pointed = pointed.or((state.tool.work)(ui, state, &mut pane));

            let scene = pane.scene;
            self.paint(ui, state, index, rect, scene, camera);
            let painter = ui.painter_at(rect);
            if layer == Layer::Ghost {
                captions::title(&painter, rect, color, name, "ghost");
                continue;
            }
            let name = state.tool.doing.unwrap_or(if pinned.is_some() { "B" } else { name });
            let title = captions::title(&painter, rect, color, name, &state.pane_detail());
            if let Some(pinned) = overlaid {
                captions::title(
                    &painter,
                    rect.with_min_x(title.right() - 6.0),
                    PINNED,
                    "A",
                    &pinned_name(pinned),
                );
            }
            notices::comparisons(ui, state, [area, rect], camera, &moment);
            if state.shows_heat() {
                let value = pointed.and_then(|bone| {
                    Some(state.painted_value(state.project.bone_of(state.project.binding().body_of(bone)?)))
                });
                captions::legend(&painter, rect, state.heat_channel(), value);
            } else if state.painted_cloth().is_some() {
                captions::legend(&painter, rect, state.heat_channel(), None);
            }
        }
        notices::events(ui, state, area, &staged.take);
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            captions::invitation(ui.painter(), area, "Drop a project, a rig or clips");
        }
    }

    /// Draws a scene on the picture with this number.
    fn paint(
        &mut self,
        ui: &Ui,
        state: &mut State,
        picture: usize,
        rect: Rect,
        mut scene: Scene,
        camera: Camera,
    ) {
        scene.shadows = state.habits.preferences.shadows;
        if let Some(Err(error)) = self.graphics.as_mut().map(|it| it.paint(ui, picture, rect, scene, camera))
        {
            self.graphics = None;
            state.reports.push_back(Report::failure("The viewport cannot be drawn", error));
        }
    }

    /// The pinned take's pane. No tool acts on it, and a camera that follows goes with its own character.
    fn show_pinned(&mut self, ui: &Ui, state: &mut State, picture: usize, pane: &Response, moment: &Moment) {
        pane.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Pinned take"));
        let mut camera = self.camera;
        if state.display.follow {
            camera.target += moment.anchor() - self.anchor;
        }
        let camera = moment.staged.clear_view(camera);
        let mut scene = moment.scene(Layer::Simulation, state.display.marks, &[]);
        moment.add_stage(&mut scene, &camera);
        if let Some(character) = scene.characters.first_mut().filter(|_| !state.display.materials) {
            character.look = Look::Clay;
        }
        review::echo(state, moment, state.review.pinned.as_ref(), &mut scene);
        self.paint(ui, state, picture, pane.rect, scene, camera);
        captions::title(&ui.painter_at(pane.rect), pane.rect, PINNED, "A", &pinned_name(moment));
    }

    /// Carries the camera along with the character, and frames what was asked for.
    fn aim(&mut self, state: &mut State, moment: &Moment, aspect: f32) {
        let (anchor, follows) = (moment.anchor(), state.display.follow);
        if follows {
            self.camera.target += anchor - self.anchor;
        }
        self.anchor = anchor;
        let placement = moment.binding().skeleton.placement();
        if std::mem::replace(&mut self.placement, placement) != placement {
            state.framing.get_or_insert(Framing::Shot);
        }
        let Some(framing) = state.take_framing() else { return };
        let carry = if follows { anchor } else { Vec3::ZERO };
        let whole_take = || moment.staged.extent(follows).into_iter().map(|point| point + carry).collect();
        let selected = state.selection.bodies(moment.binding());
        let (points, fill) = match framing {
            Framing::Selection if selected.is_empty() => (moment.outline(), FILL),
            Framing::Selection => (moment.body_outline(&selected), SELECTION_FILL),
            Framing::Stage => (moment.staged.stage_corners(), 1.0),
            Framing::Clip | Framing::Shot | Framing::Rig => (whole_take(), FILL),
        };
        if framing == Framing::Rig {
            self.camera = Camera::default();
        }
        if framing == Framing::Stage {
            self.pitch_before_stage.get_or_insert(std::mem::replace(&mut self.camera.pitch, STAGE_PITCH));
        } else if let Some(pitch) = self.pitch_before_stage.take() {
            self.camera.pitch = pitch;
        }
        if !matches!(framing, Framing::Selection | Framing::Stage) {
            self.camera.yaw = moment.staged.side_on_yaw().unwrap_or(self.camera.yaw);
        }
        if matches!(framing, Framing::Shot | Framing::Rig) {
            self.camera.pitch = moment.staged.pitch_from(self.camera.pitch);
        }
        let is_in_view =
            |point: &Vec3| self.camera.project(*point, aspect).is_some_and(|at| at.abs().max_element() < 1.0);
        if framing != Framing::Clip || !points.iter().all(is_in_view) {
            self.camera = self.camera.framing(&points, aspect, fill);
        }
        // The same picture, turning about the ground at its middle.
        let middle = (framing == Framing::Stage).then(|| self.camera.ray(Vec2::ZERO, aspect));
        if let Some(target) = middle.and_then(|ray| moment.staged.ground_along(ray)) {
            self.camera = Camera { target, distance: target.distance(self.camera.eye()), ..self.camera };
        }
    }
}

fn pinned_name(moment: &Moment) -> String {
    format!("{}, pinned", moment.staged.take.shot.profile.as_deref().unwrap_or("base"))
}

/// A moment's scene, with the heat map and the selection on its character.
fn dressed(state: &State, moment: &Moment, layer: Layer) -> Scene {
    let layer = if layer == Layer::Both && !state.display.ghost { Layer::Simulation } else { layer };
    let binding = moment.binding();
    let selected = state.selection.bodies(binding);
    let mut scene = moment.scene(layer, state.display.marks, &selected);
    let per_bone = |of_body: &dyn Fn(usize) -> f32| -> Vec<f32> {
        let bodies: Vec<f32> = (0..binding.bodies.len()).map(of_body).collect();
        (0..binding.skeleton.bone_count())
            .map(|bone| binding.body_of(bone).map_or(0.0, |body| bodies[body]))
            .collect()
    };
    if let Some(sheet) = state.painted_cloth() {
        moment.heat_cloth(&sheet.name, &state.tailoring.paint.values(&sheet), &mut scene);
    }
    if let Some(character) = scene.characters.first_mut() {
        character.highlight = per_bone(&|body| f32::from(selected.contains(&body)));
        if state.shows_heat() {
            character.look = Look::Heat(per_bone(&|body| {
                state.heat(&binding.skeleton.names()[binding.bodies[body].bone])
            }));
        } else if !state.display.materials {
            character.look = Look::Clay;
        }
    }
    scene
}

/// What the viewport shows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Display {
    pub layout: Layout,
    pub ghost: bool,
    pub materials: bool,
    pub heat: bool,
    pub marks: crate::staging::Marks,
    pub follow: bool,
}

impl Default for Display {
    fn default() -> Self {
        Self {
            layout: Layout::Split,
            ghost: true,
            materials: true,
            heat: false,
            marks: Default::default(),
            follow: true,
        }
    }
}
