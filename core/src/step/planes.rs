//! Surveying what is around the character, and finding the faces that its poses are kept out of.

use super::{Move, Scratch, State};
use crate::behaviours::terrain::Terrain;
use crate::buffers::Buffer;
use crate::collision::Plane;
use crate::collision::faces::{Approach, MeshSearch};
use crate::collision::survey::Search;
use crate::constants::OBSTACLE_MARGIN;
use crate::draw::{BodyState, blend};
use crate::math::{Rigid, Velocity};
use crate::world::World;
use glam::Vec3;

impl State {
    pub(super) fn find_planes(&mut self, world: &impl World, scratch: &mut Scratch) {
        let mut planes = std::mem::take(&mut self.planes);
        let goals = self.pinned.then_some(&self.keyed[..]);
        self.approach(world, goals, self.restart || self.jumped, scratch, &mut planes);
        self.planes = planes;
        self.is_uneven = self.director.is_some() && !Terrain::is_level(&scratch.survey.obstacles, self.up);
    }

    /// A loose character that is partly drawn as its keys is drawn far from where it is simulated, among other faces.
    pub(super) fn find_drawn_planes(&mut self, world: &impl World, movement: Move, scratch: &mut Scratch) {
        let is_blended = |body: &BodyState| body.influence < 1.0;
        self.is_drawn_apart = !self.pinned && movement == Move::None && self.bodies.iter().any(is_blended);
        if !self.is_drawn_apart {
            return;
        }
        let (mut goals, mut planes) =
            (std::mem::take(&mut scratch.goals), std::mem::take(&mut self.drawn_planes));
        let Scratch { starts, pushing, .. } = scratch;
        self.keyed_joints.clone_into(&mut pushing.joints);
        blend(&self.binding, &self.bodies, &mut pushing.joints);
        self.binding.to_world(&pushing.joints, &mut goals);
        starts.refill(self.shown.frames.iter().map(|frame| (*frame, Velocity::default())));
        self.approach(world, Some(&goals), false, scratch, &mut planes);
        planes.retain(|plane| !self.mixer.severed[plane.body]);
        (scratch.goals, self.drawn_planes) = (goals, planes);
    }

    /// Surveys the way from the scratch's `starts` to `goals`, and finds the faces that stand in it.
    fn approach(
        &self,
        world: &impl World,
        goals: Option<&[Rigid]>,
        is_fresh: bool,
        Scratch { starts, paths, swept, survey, faces, .. }: &mut Scratch,
        planes: &mut Vec<Plane>,
    ) {
        let (binding, seconds) = (&*self.binding, self.seconds);
        let meshes = if goals.is_none() && self.is_adrift() { MeshSearch::Passed } else { MeshSearch::Ahead };
        let approach = Approach { binding, starts, kicks: &self.kicks, goals, meshes, seconds, up: self.up };
        approach.trace(paths);
        survey.clear();
        let search = Search::new(binding, (paths, swept), is_fresh, seconds);
        world.survey(&search, survey);
        survey.flatten(&search, self.up);
        survey.fetch(
            &search,
            binding.size * if meshes == MeshSearch::Ahead { OBSTACLE_MARGIN } else { 0.25 * OBSTACLE_MARGIN },
        );
        faces.find(&approach, paths, survey, planes);
    }

    /// Whether nothing but the solver moves it, and only what is drawn of it needs planes. Strands meet their host's, and
    /// rapier's colliders are woken by them.
    pub(super) fn is_adrift(&self) -> bool {
        !self.pinned
            && self.is_let_go()
            && self.secondary.is_none()
            && !self.binding.tuning.0.solver.always_full
    }

    /// Finds the faces of meshes where a step adrift has ended, if they may change what is drawn.
    pub(super) fn find_last_planes(&mut self, Scratch { starts, paths, survey, faces, .. }: &mut Scratch) {
        let (binding, frame) = (&*self.binding, |body: usize| self.bodies[body].simulated);
        let is_free = || self.planes.is_empty() && !self.shown.push.remainder.is_some();
        if !survey.has_mesh() || is_free() && survey.is_clear_of_meshes(binding, frame, self.up) {
            return;
        }
        starts.refill(self.bodies.iter().map(|body| (body.simulated, Velocity::default())));
        let approach = Approach {
            binding,
            starts,
            kicks: &self.kicks,
            goals: None,
            meshes: MeshSearch::Touching,
            seconds: 0.0,
            up: self.up,
        };
        approach.trace(paths);
        faces.find(&approach, paths, survey, &mut self.planes);
        self.planes.retain(|plane| !self.mixer.severed[plane.body]);
        self.place_skin();
    }

    /// Surveys for a step in which the bodies only coast at this velocity.
    pub fn look_around(&self, world: &impl World, velocity: Vec3, scratch: &mut Scratch) {
        let (Scratch { paths, swept, survey, .. }, seconds) = (scratch, world.conditions().seconds);
        let bodies = self.bodies.iter().zip(&self.binding.bodies);
        let centers = bodies.map(|(body, bound)| body.simulated.point(bound.center));
        paths.refill(centers.map(|center| [center, center + velocity * seconds]));
        survey.clear();
        world.survey(&Search::new(&self.binding, (paths, swept), false, seconds), survey);
    }
}
