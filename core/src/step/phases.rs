//! Hands each phase of a step its inputs from the state, and the buffers that it writes.

use super::{Move, Scratch, State};
use crate::behaviours::terrain::Terrain;
use crate::binding::limits::Limits;
use crate::buffers::Buffer;
use crate::collision::Plane;
use crate::collision::faces::{Approach, MeshSearch};
use crate::collision::survey::Search;
use crate::constants::{GIVE_UP_FADE_SECONDS, OBSTACLE_MARGIN, STILL_SPEED};
use crate::draw::settle::allow_deep_overlaps;
use crate::draw::{BodyState, blend};
use crate::math::{Rigid, Velocity};
use crate::solver::grounding;
use crate::targets::bending::Wanted;
use crate::values::fade::ease;
use crate::world::World;
use crate::{Detail, Event};
use glam::Vec3;

/// Borrows only the fields that it names, which leaves the others to be written.
macro_rules! wanted {
    ($state:expr) => {
        Wanted {
            binding: &$state.binding,
            values: &$state.mixer.values,
            keyed: &$state.keyed,
            keyed_joints: &$state.keyed_joints,
            lying: (&$state.lying_joints, $state.mixer.lying.value()),
            planes: &$state.planes,
            skin: &$state.skin,
            ties: &$state.ties,
            pinned: $state.pinned,
            is_left_alone: $state.is_left_alone,
            is_down: $state.has_fallen() || !$state.pinned && $state.is_at_ease(),
            is_animated: $state.is_animated(),
            seconds: $state.seconds,
        }
    };
}

impl State {
    pub(super) fn ease(&mut self, scratch: &mut Scratch) {
        self.eased = None;
        let Some(mut easing) = self.easing.take_if(|_| !self.restart) else { return };
        let (share, kick) =
            easing.advance(&self.binding, &mut self.bodies, self.seconds, &mut scratch.starts);
        self.kicks.iter_mut().for_each(|it| it.linear += kick);
        self.general.iter_mut().for_each(|it| it.memory.rest.stir());
        if easing.is_still {
            self.velocities.iter_mut().for_each(|velocity| *velocity = *velocity * (1.0 - share));
            self.general.iter_mut().for_each(|it| it.memory.rest.set(ease(easing.progress)));
        }
        self.eased = Some(easing.is_still && easing.progress == 1.0);
        self.easing = (easing.progress < 1.0).then_some(easing);
    }

    /// Each body's frame and velocity at the last step's end.
    pub(super) fn gather(&self, scratch: &mut Scratch) {
        let frames = self.bodies.iter().map(|body| body.simulated);
        scratch.starts.refill(frames.zip(self.velocities.iter().copied()));
    }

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
    fn is_adrift(&self) -> bool {
        !self.pinned
            && self.is_let_go()
            && self.secondary.is_none()
            && !self.binding.tuning.0.solver.always_full
    }

    /// Finds the faces of meshes where a step adrift has ended, if they may change what is drawn.
    fn find_last_planes(&mut self, Scratch { starts, paths, survey, faces, .. }: &mut Scratch) {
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

    /// Whether it follows keys that have moved since the last step. It is asked only of a pose that is bent.
    fn is_animated(&self) -> bool {
        let joints = if self.is_acted { &self.clip_joints } else { &self.keyed_joints };
        let moves = |(joint, earlier): (&Rigid, &BodyState)| {
            joint.angle_to(&earlier.keyed.get()) > STILL_SPEED * self.seconds
        };
        let is_bent = self.targets.push.remainder.is_some() || self.shown.push.remainder.is_some();
        is_bent && self.pinned && joints.iter().zip(&self.earlier).any(moves)
    }

    pub(super) fn make_targets(&mut self, scratch: &mut Scratch) {
        // A severed limb is drawn where it lies, and must not push the rest about.
        self.planes.retain(|plane| !self.mixer.severed[plane.body]);
        self.was_kicked = self.is_kicked();
        let is_moved = scratch.survey.has_neighbour || scratch.survey.any_moves;
        self.is_left_alone = !is_moved && self.grips.is_empty() && self.eased.is_none() && !self.was_kicked;
        let (wanted, is_first) = (wanted!(self), self.restart || self.resumed);
        let anchors = |body: usize| (self.bodies[body].frozen_anchor, self.bodies[body].anchor_slack);
        let targets = &mut self.targets;
        targets.advance(&wanted, anchors, is_first, &mut self.open, &mut scratch.pushing);
        targets.measure(&self.binding, self.root, self.platform_carry, self.seconds);
        if is_first {
            targets.earlier_motion.copy_from(&targets.motion);
        }
        if !self.mixer.is_limp() && targets.is_blocked(&wanted) {
            if self.restart || self.director.as_ref().is_some_and(|it| it.is_down()) {
                // Its targets are still being bent out of the wall, which is no motion to start with.
                targets.motion.stop();
                targets.earlier_motion.stop();
            }
            if let Some(director) = self.director.as_mut().filter(|it| it.is_in_charge()) {
                return director.stop();
            }
            self.events.push(Event::GaveUp);
            self.mixer.go_limp(GIVE_UP_FADE_SECONDS, |_| GIVE_UP_FADE_SECONDS);
            self.mixer.released.start(1.0, 0.0);
        }
    }

    /// `is_pushed` is whether the game has changed the bodies' velocities since the last step.
    pub(super) fn keep_grounded(&mut self, is_pushed: bool, scratch: &Scratch) {
        let is_pushed = is_pushed || scratch.survey.has_neighbour || scratch.survey.any_moves;
        self.grounding = self.grounding.updated(&grounding::Task {
            drives: self.drives(),
            bodies: &scratch.starts,
            kicks: self.was_kicked.then_some(&self.kicks),
            restarts_moving: (self.restart || self.resumed).then_some(self.pinned || self.resumed),
            is_moved: is_pushed
                || !self.grips.is_empty()
                || self.jumped
                || self.balancer.is_some()
                || self.wind.dot(self.up) > 0.0,
            was_touching: self.was_touching,
        });
    }

    /// The substeps that the character wants, or `least` if those are more.
    pub(super) fn choose_substeps(&mut self, least: u32) {
        let solver = &self.binding.tuning.0.solver;
        // A small body falls through its own height sooner, and needs finer steps to land as calmly.
        let limp = (solver.limp_substeps as f32 / self.binding.size.sqrt().clamp(0.25, 1.0)).round() as u32;
        let wanted = if self.pinned { solver.substeps } else { limp.max(solver.substeps) };
        let wanted = if self.detail == Detail::Full { wanted } else { wanted.div_ceil(2) };
        self.substeps = wanted.max(least).max(1);
    }

    pub(super) fn settle(&mut self, scratch: &mut Scratch) {
        let restarts = std::mem::take(&mut self.restart) | std::mem::take(&mut self.resumed);
        self.feel_grips();
        if self.is_adrift() && !self.is_drawn_apart {
            self.find_last_planes(scratch);
        }
        if self.was_general && (!self.pinned && self.is_let_go() || self.has_fallen()) {
            allow_deep_overlaps(&self.binding, &self.bodies, &mut self.planes);
        }
        let planes = if self.is_drawn_apart { &self.drawn_planes } else { &self.planes };
        if self.binding.tuning.0.solver.always_full {
            // Other characters have used the scratch since this one's targets were made.
            scratch.pushing.room.separation.forget();
        }
        // Drawing starts from the game's own keys.
        let keyed_joints = if self.is_acted { &self.clip_joints } else { &self.keyed_joints };
        let (wanted, target_joints) =
            (Wanted { planes, keyed_joints, ..wanted!(self) }, &self.targets.end_joints);
        let limits = Limits { bound: &self.binding.limits.each, open: &self.open };
        self.shown.settle(&wanted, target_joints, limits, &mut self.bodies, &mut scratch.pushing);
        if self.is_acted && self.director.as_ref().is_some_and(|it| it.has_left_keys()) {
            self.bodies.iter_mut().for_each(|body| body.following = 0.0);
        }
        self.move_secondary(restarts, scratch);
    }
}
