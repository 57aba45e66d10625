//! From a take to the renderer's scenes. The viewport and `tonus render` both go through here.

mod balance;
mod cloth;
mod debris;
mod figures;
mod marks;
mod models;
mod others;
mod outdoors;
mod planting;
mod sight;
mod stage;
mod targets;
mod things;

pub use balance::ORDER_COLOR;
pub use marks::Marks;
pub use models::Models;
pub use targets::target_color;

use glam::{Affine3A, Vec3};
use std::sync::{Arc, OnceLock};
use tonus_core::authoring::{Binding, Ragdoll, Rigid, piece_bones};
use tonus_lab::take::{Frame, Take};
use tonus_render::{Camera, Ghost, Model, PosedModel, Scene};

/// Character heights that the hips may stray before a following camera moves, so that it ignores their sway.
const FOLLOW_SLACK: f32 = 0.25;
/// Character heights. A ghost further off than this has left the character behind, and is not framed.
const GHOST_FRAMED_WITHIN: f32 = 1.5;
/// Radians that the camera stands out from a wall's face: enough to see the face, and still see what crosses it.
const WALL_GLANCE: f32 = 12.0_f32.to_radians();
/// Moments that stand for a whole take when it is framed.
const SURVEY_MOMENTS: usize = 24;

/// How the keyframes and the simulation are compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Layout {
    /// The simulation and its ghost in one place
    Overlay,
    /// The keyframes on the left and the simulation on the right
    Split,
}

/// What one pane shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    Ghost,
    Simulation,
    Both,
}

impl Layer {
    /// The bones of the pose that it is about.
    fn bones(self, frame: &Frame) -> &[Affine3A] {
        if self == Self::Ghost { frame.detail().ghost_bones } else { frame.detail().bones }
    }
}

impl Layout {
    /// Its panes, from the left.
    pub fn layers(self) -> &'static [Layer] {
        match self {
            Self::Overlay => &[Layer::Both],
            Self::Split => &[Layer::Ghost, Layer::Simulation],
        }
    }
}

/// A take with the models of its characters.
#[derive(Debug)]
pub struct Drawable {
    pub take: Take,
    pub model: Arc<Model>,
    made: models::Made,
    /// Per character, from when it is first drawn.
    wraps: Vec<OnceLock<figures::Wraps>>,
    piece_models: debris::PieceModels,
    drawn_stage: Option<Arc<stage::DrawnStage>>,
}

impl Drawable {
    /// Textures that could not be read, a sentence each.
    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        self.made.warnings()
    }

    pub fn moment(&self, time: f64) -> Moment<'_> {
        let (mut frame, time) = (Frame::default(), time.clamp(0.0, self.take.duration()));
        self.take.frame(time, &mut frame);
        Moment { drawable: self, time, frame, other_frames: OnceLock::new() }
    }

    /// `count` evenly spaced moments from the first frame to the last.
    pub fn moments(&self, count: usize) -> impl Iterator<Item = Moment<'_>> {
        let gaps = count.saturating_sub(1).max(1) as f64;
        (0..count).map(move |index| self.moment(self.take.duration() * index as f64 / gaps))
    }

    /// Enough moments to tell how much room the take needs.
    pub fn survey(&self) -> impl Iterator<Item = Moment<'_>> {
        self.moments(SURVEY_MOMENTS)
    }

    /// Points around all the motion. For a camera that `follows`, they are from each moment's anchor.
    pub fn extent(&self, follows: bool) -> Vec<Vec3> {
        let carried = |moment: Moment| {
            let anchor = if follows { moment.anchor() } else { Vec3::ZERO };
            // A swung prop may leave the view: the character matters more.
            let points = if moment.time == 0.0 { moment.outline() } else { moment.shapes_outline() };
            let points: Vec<Vec3> = points.into_iter().chain(moment.cloth_outline()).collect();
            points.into_iter().map(move |point| point - anchor)
        };
        self.survey().flat_map(carried).collect()
    }

    pub fn ragdoll(&self) -> &Ragdoll {
        self.take.shot.ragdoll()
    }

    /// The tallest character's, in metres.
    pub fn height(&self) -> f32 {
        let others = self.take.others.iter().map(|other| other.shot.ragdoll().height);
        others.fold(self.ragdoll().height, f32::max)
    }

    /// The camera yaw that looks along the nearest wall, or else past a stage's hills and trees.
    pub fn side_on_yaw(&self) -> Option<f32> {
        self.wall_yaw().or_else(|| self.open_yaw())
    }

    fn wall_yaw(&self) -> Option<f32> {
        let start = self.moment(0.0).hips();
        let statics = self.take.shot.objects.statics.iter();
        let walls = statics.filter(|block| block.center[1] + block.half[1] > start.y);
        let wall = walls
            .min_by(|a, b| start.distance(a.center.into()).total_cmp(&start.distance(b.center.into())))?;
        let thin_axis = wall.frame().rotation * if wall.half[0] < wall.half[2] { Vec3::X } else { Vec3::Z };
        let out = thin_axis * thin_axis.dot(start - Vec3::from(wall.center)).signum();
        let turn = std::f32::consts::FRAC_PI_2 - wall.breakable.map_or(WALL_GLANCE, debris::glance_at);
        let nearness = |yaw: &f32| (yaw - Camera::default().yaw).cos();
        let yaws = [turn, -turn].map(|turn| out.x.atan2(out.z) + turn);
        yaws.into_iter().max_by(|a, b| nearness(a).total_cmp(&nearness(b)))
    }
}

/// One instant of a drawable take.
pub struct Moment<'a> {
    pub drawable: &'a Drawable,
    /// Seconds.
    pub time: f64,
    pub frame: Frame,
    other_frames: OnceLock<Vec<Frame>>,
}

impl Moment<'_> {
    pub fn binding(&self) -> &Binding {
        &self.drawable.take.binding
    }

    pub fn drawn(&self) -> PosedModel {
        PosedModel { moved: self.draped(0, &self.drawable.take, &self.frame), ..self.piece(0) }
    }

    fn piece(&self, piece: usize) -> PosedModel {
        let world_from_bones = piece_bones(self.binding(), &self.frame.drawn, piece).collect();
        self.figure(&self.drawable.take, world_from_bones)
    }

    fn severed_limbs(&self) -> impl Iterator<Item = PosedModel> {
        self.frame.drawn.pieces().skip(1).map(|piece| self.piece(piece))
    }

    pub fn ghost(&self) -> PosedModel {
        self.figure(&self.drawable.take, self.ghost_bones())
    }

    /// The bodies of the pose that a pane is about.
    pub fn bodies(&self, layer: Layer) -> &[Rigid] {
        let detail = self.frame.detail();
        if layer == Layer::Ghost { detail.ghost_bodies } else { detail.bodies }
    }

    fn hips(&self) -> Vec3 {
        self.hips_in(Layer::Simulation)
    }

    fn hips_in(&self, layer: Layer) -> Vec3 {
        self.bodies(layer).first().map_or(Vec3::ZERO, |root| root.position)
    }

    /// The point on the ground that a following camera is carried with. It depends on this moment alone, so
    /// scrubbing shows the same view as playing.
    pub fn anchor(&self) -> Vec3 {
        self.anchor_in(Layer::Simulation)
    }

    /// The same for one pane. The keyframes' pane stays with the ghost when the character leaves it behind.
    pub fn anchor_in(&self, layer: Layer) -> Vec3 {
        // A companion's root bobs with its carrier's every step.
        let carrier = self.frame.carrier.as_deref();
        let (root, hips) = (carrier.unwrap_or(&self.frame).root.position, self.hips_in(layer).with_y(0.0));
        let place = hips + (root.with_y(0.0) - hips).clamp_length_max(FOLLOW_SLACK * self.drawable.height());
        place.with_y(self.anchor_height(place, self.hips_in(layer).y))
    }

    /// Points around the characters, the ghost, and the ground under them.
    pub fn outline(&self) -> Vec<Vec3> {
        let mut points: Vec<Vec3> = self.piece(0).outline().collect();
        points.extend(self.near_targets().chain(self.others_outline()).chain(self.cloth_outline()));
        points.extend(self.near_breakables());
        let reach = GHOST_FRAMED_WITHIN * self.drawable.ragdoll().height;
        if self.bodies(Layer::Ghost).first().is_some_and(|root| root.position.distance(self.hips()) < reach) {
            points.extend(self.ghost().outline());
        }
        let ground = self.hips().with_y(self.drawable.take.shot.ground_under(self.hips()));
        points.extend((self.hips().y - ground.y < reach).then_some(ground));
        points.extend(self.surroundings());
        points
    }

    /// Points around every body's shape.
    pub fn shapes_outline(&self) -> Vec<Vec3> {
        self.body_outline(&Vec::from_iter(0..self.binding().bodies.len()))
    }

    /// Points around some bodies' shapes.
    pub fn body_outline(&self, bodies: &[usize]) -> Vec<Vec3> {
        let placed = bodies.iter().filter_map(|&body| {
            self.binding().bodies.get(body).zip(self.bodies(Layer::Simulation).get(body))
        });
        let sides = [Vec3::AXES, Vec3::AXES.map(|axis| -axis)].concat();
        placed.flat_map(|(body, frame)| sides.iter().map(|side| body.deepest_point(frame, *side))).collect()
    }

    /// One pane's scene. The marks of `selected` bodies stand out.
    pub fn scene(&self, layer: Layer, marks: Marks, selected: &[usize]) -> Scene {
        let mut scene = Scene::new(self.drawable.height());
        scene.floor = Some(self.drawable.take.shot.floor.seen);
        scene.primitives = self.primitives(layer);
        scene.primitives.extend(self.ring());
        // Over a character that is down, an upright ghost says nothing and hides the fall.
        let is_down = || {
            use tonus_core::Behaviour::{Dying, Falling, GettingUp, Lying};
            matches!(self.drawable.take.owners(self.time)[1], Some(Falling | Lying | GettingUp | Dying))
        };
        if layer == Layer::Ghost || layer == Layer::Both && !is_down() {
            scene.ghosts.push(Ghost { posed: self.ghost(), color: self.drawable.model.ghost_color });
        }
        if layer != Layer::Ghost {
            scene.characters.push(self.drawn().into());
            scene.characters.extend(self.severed_limbs().map(Into::into));
            scene.overlay = marks.overlay(self, selected);
            self.mark_swings(&mut scene.overlay);
        }
        self.add_breakables(layer, &mut scene);
        self.add_others(layer, &mut scene);
        self.add_equipment(layer, &mut scene);
        self.add_levels_and_props(layer, &mut scene);
        self.add_cloths(layer, &mut scene);
        self.add_targets(layer, &mut scene);
        scene
    }
}
