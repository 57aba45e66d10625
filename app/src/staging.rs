//! From a take to the renderer's scenes. The viewport and `tonus render` both go through here.

mod marks;

pub use marks::Marks;

use glam::Vec3;
use std::sync::Arc;
use tonus_core::authoring::{Binding, Ragdoll, Rigid, Shape, file};
use tonus_lab::take::{Frame, Take};
use tonus_render::{Camera, Color, Figure, Ghost, Model, Scene, Solid};

const STATIC_COLOR: Color = [84, 87, 94, 255];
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

impl Layout {
    /// Its panes, from the left.
    pub fn layers(self) -> &'static [Layer] {
        match self {
            Self::Overlay => &[Layer::Both],
            Self::Split => &[Layer::Ghost, Layer::Simulation],
        }
    }
}

/// A take with the model of its rig.
#[derive(Debug)]
pub struct Staged {
    pub take: Take,
    pub model: Arc<Model>,
}

impl Staged {
    pub fn moment(&self, time: f64) -> Moment<'_> {
        let (mut frame, time) = (Frame::default(), time.clamp(0.0, self.take.duration()));
        self.take.frame(time, &mut frame);
        Moment { staged: self, time, frame }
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

    pub fn ragdoll(&self) -> &Ragdoll {
        &file(&self.take.shot.tuning).ragdoll
    }

    /// The camera yaw that looks along the face of the nearest wall, if there is one.
    pub fn side_on_yaw(&self) -> Option<f32> {
        let start = self.moment(0.0).hips();
        let statics = self.take.shot.scenario.statics.iter();
        let walls = statics.filter(|block| block.center[1] + block.half[1] > start.y);
        let wall = walls
            .min_by(|a, b| start.distance(a.center.into()).total_cmp(&start.distance(b.center.into())))?;
        let thin_axis = wall.frame().rotation * if wall.half[0] < wall.half[2] { Vec3::X } else { Vec3::Z };
        let out = thin_axis * thin_axis.dot(start - Vec3::from(wall.center)).signum();
        let turn = std::f32::consts::FRAC_PI_2 - WALL_GLANCE;
        let nearness = |yaw: &f32| (yaw - Camera::default().yaw).cos();
        [turn, -turn]
            .map(|turn| out.x.atan2(out.z) + turn)
            .into_iter()
            .max_by(|a, b| nearness(a).total_cmp(&nearness(b)))
    }
}

/// One instant of a staged take.
pub struct Moment<'a> {
    pub staged: &'a Staged,
    /// Seconds.
    pub time: f64,
    pub frame: Frame,
}

impl Moment<'_> {
    pub fn binding(&self) -> &Binding {
        &self.staged.take.binding
    }

    pub fn drawn(&self) -> Figure {
        Figure { model: self.staged.model.clone(), world_from_bones: self.frame.detail().bones.to_vec() }
    }

    pub fn ghost(&self) -> Figure {
        Figure {
            model: self.staged.model.clone(),
            world_from_bones: self.frame.detail().ghost_bones.to_vec(),
        }
    }

    /// The bodies of the pose that a pane is about.
    pub fn bodies(&self, layer: Layer) -> &[Rigid] {
        let detail = self.frame.detail();
        if layer == Layer::Ghost { detail.ghost_bodies } else { detail.bodies }
    }

    fn hips(&self) -> Vec3 {
        self.bodies(Layer::Simulation).first().map_or(Vec3::ZERO, |root| root.position)
    }

    /// The point on the floor that a following camera is carried with. It depends on this moment alone, so
    /// scrubbing shows the same view as playing.
    pub fn anchor(&self) -> Vec3 {
        let hips = self.hips().with_y(0.0);
        let slack = FOLLOW_SLACK * self.staged.ragdoll().height;
        hips + (self.frame.root.position.with_y(0.0) - hips).clamp_length_max(slack)
    }

    /// Points around the character, its ghost, and the floor under it.
    pub fn outline(&self) -> Vec<Vec3> {
        let mut points: Vec<Vec3> = self.drawn().outline().collect();
        let reach = GHOST_FRAMED_WITHIN * self.staged.ragdoll().height;
        if self.bodies(Layer::Ghost).first().is_some_and(|root| root.position.distance(self.hips()) < reach) {
            points.extend(self.ghost().outline());
        }
        if self.hips().y < reach {
            points.push(self.hips().with_y(0.0));
        }
        points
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
        let mut scene = Scene::new(self.staged.ragdoll().height);
        scene.solids.extend(self.staged.take.shot.scenario.statics.iter().map(|block| Solid {
            shape: Shape::Box { center: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], half: block.half },
            world_from_shape: block.frame(),
            color: STATIC_COLOR,
            is_prop: false,
        }));
        if layer != Layer::Simulation {
            scene.ghosts.push(Ghost { figure: self.ghost(), color: Ghost::ORANGE });
        }
        if layer != Layer::Ghost {
            scene.characters.push(self.drawn().into());
            scene.overlay = marks.overlay(self, selected);
        }
        scene
    }
}
