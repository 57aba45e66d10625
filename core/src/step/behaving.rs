//! After the values are mixed, behaviours turn the keys into what the bodies follow.

use super::{Scratch, State};
use crate::behaviours::director::{Answer, Demand, Director, Situation};
use crate::behaviours::terrain::Terrain;
use crate::buffers::Buffer;
use crate::collision::survey::Search;
use crate::math::{Rigid, turn_between};
use crate::world::World;
use crate::{Stance, Step};
use glam::{Quat, Vec3};

/// Seconds in which a character that is let go loses the values of its behaviours.
const LETTING_GO_SECONDS: f32 = 0.2;

impl State {
    /// Made at once for a tuning with behaviours, and otherwise for the first hit.
    pub fn director(&mut self) -> &mut Director {
        self.mixer.directed.drives.resize(self.bodies.len(), Default::default());
        self.clip_joints.resize(self.bodies.len(), Rigid::IDENTITY);
        self.director.get_or_insert_with(|| {
            let mut director = Box::new(Director::new(&self.binding));
            director.reseed(self.seed);
            director
        })
    }

    pub fn demand(&mut self, demand: Demand, is_given: bool) {
        self.reserve_contacts();
        self.director().demand(demand, is_given);
    }

    pub fn upright_from_world(&self) -> Quat {
        turn_between(self.up, Vec3::Y)
    }

    /// The game has moved the root by this since the last step, which is no motion of the character's.
    pub fn move_root(&mut self, shift: Vec3, turn: Quat) {
        self.root = Rigid::new(self.root.position + shift, (turn * self.root.rotation).normalize());
        (self.targets.root, self.last_keys.1) = (self.root, self.root.to_transform());
    }

    /// Whether the game or a profile has let go of it, so that it has no behaviours.
    pub fn is_abandoned(&self) -> bool {
        self.mixer.is_limp()
            || self.balancer.is_none() && (self.mixer.released.goal > 0.0 || !self.mixer.is_held)
    }

    /// Whether a step may be left out for all that the behaviours care.
    pub(super) fn are_behaviours_quiet(&self) -> bool {
        let is_quiet =
            |it: &Director| it.is_idle() && self.mixer.directed.is_off() || it.is_waiting(&self.binding);
        self.director.as_deref().is_none_or(is_quiet)
    }

    /// Returns whether the game has cut to a clip, with no fade from the one before.
    pub(super) fn note_clips(&mut self, step: &Step) -> bool {
        let mut names = step.clips.iter().map(|(name, _)| crc32fast::hash(name.as_bytes()));
        let earlier = std::mem::replace(&mut self.clip, names.next());
        earlier.zip(self.clip).is_some_and(|(earlier, now)| earlier != now && names.all(|it| it != earlier))
    }

    pub(super) fn behave(
        &mut self,
        step: &Step,
        world: &impl World,
        teleport: Option<Rigid>,
        scratch: &mut Scratch,
    ) {
        self.is_acted = false;
        let Some(mut director) = self.director.take() else { return };
        let (binding, is_fresh) = (std::sync::Arc::clone(&self.binding), self.restart || self.resumed);
        let (settings, is_cut) = (&binding.tuning.0.behaviours, self.note_clips(step));
        let balancing = self.balancer.as_ref().map(|it| it.stance == Stance::Fallen && settings.falling.on);
        if self.is_abandoned() {
            director.stand_down();
            director.only_push(&binding, &self.mixer.severed, self.seconds, &mut self.kicks);
            self.mixer.directed.fade(self.seconds / LETTING_GO_SECONDS);
        } else {
            if is_cut && settings.switches.on && !is_fresh && self.mixer.lying.value() == 0.0 {
                director.switch_clip(settings.switches.half_life_s);
            }
            let is_uneven =
                (self.is_uneven || is_fresh || self.jumped) && settings.feet.on && balancing.is_none();
            if !director.is_idle() || is_uneven || self.mixer.heaviness > 0.0 || balancing == Some(true) {
                let upright = Rigid::new(Vec3::ZERO, self.upright_from_world());
                if let Some(carried) = teleport.or(self.platform_carry) {
                    let rise =
                        (self.root.position - carried.inverse().point(self.root.position)).dot(self.up);
                    director.carry(&(upright * carried * upright.inverse()), rise);
                }
                self.look_ahead(world, director.foresight(), is_fresh, scratch);
                self.direct(&mut director, step, (upright, balancing), scratch);
            }
        }
        self.director = Some(director);
    }

    /// Surveys the bodies' way to their keys, or their ballistic path for `foresight` seconds.
    fn look_ahead(&self, world: &impl World, foresight: f32, is_fresh: bool, scratch: &mut Scratch) {
        let fall = (self.mean_velocity() + self.gravity * 0.5 * foresight) * foresight;
        let frames = self
            .bodies
            .iter()
            .zip(&self.keyed)
            .map(|(body, keyed)| if is_fresh { keyed } else { &body.simulated });
        scratch.paths.refill(
            frames.map(|frame| [frame.position - self.up * 0.3 * self.binding.size, frame.position + fall]),
        );
        scratch.survey.clear();
        world.survey(
            &Search::new(
                &self.binding,
                (&scratch.paths, &mut scratch.swept),
                is_fresh || self.jumped,
                self.seconds,
            ),
            &mut scratch.survey,
        );
    }

    fn direct(
        &mut self,
        director: &mut Director,
        step: &Step,
        (upright, balancing): (Rigid, Option<bool>),
        scratch: &mut Scratch,
    ) {
        let Scratch { starts, survey, mixing, .. } = scratch;
        let bodies = self.bodies.iter().zip(&self.velocities);
        starts.refill(
            bodies.map(|(body, velocity)| (upright * body.simulated, velocity.turned(upright.rotation))),
        );
        self.clip_joints.copy_from_slice(&self.keyed_joints);
        self.keyed_joints[0] = upright * self.keyed_joints[0];
        // The bones between the bodies of a character that is down have stopped following the clip.
        for (joint, body) in
            self.keyed_joints.iter_mut().zip(&self.bodies).skip(1).filter(|_| director.is_down())
        {
            joint.position += (body.frozen_anchor - joint.position) * body.anchor_slack;
        }
        let situation = Situation {
            binding: &self.binding,
            terrain: Terrain {
                obstacles: &survey.obstacles,
                world_from_upright: upright.rotation.conjugate(),
            },
            bodies: starts,
            severed: &self.mixer.severed,
            root: upright * self.root,
            root_velocity: upright.rotation * self.mixer.senses.velocity,
            seconds: self.seconds,
            gravity: self.gravity.length(),
            values: &self.mixer.values,
            heaviness: self.mixer.heaviness,
            is_uneven: !Terrain::is_level(&survey.obstacles, self.up),
            touches: &|body| self.touching.has_any(body),
            is_fresh: self.restart || self.resumed || self.jumped,
            balancing,
        };
        let (kicks, events, directed) = (&mut self.kicks[..], &mut self.events, &mut self.mixer.directed);
        let mut answer = Answer { kicks, events, directed, collapse: None, has_switched: false };
        let history = [&self.targets.start_joints[..], &self.targets.end_joints[..]];
        director.step(&situation, history, (&mut self.keyed_joints, &mut self.keyed), &mut answer);
        let Answer { collapse, has_switched, .. } = answer;
        self.keyed_joints[0] = upright.inverse() * self.keyed_joints[0];
        self.binding.to_world(&self.keyed_joints, &mut self.keyed);
        self.is_acted = self.keyed_joints != self.clip_joints;
        if self.is_acted && (self.restart || self.resumed) {
            self.start_acted();
        }
        if has_switched && director.is_down() {
            // Its new targets have nothing to do with the last.
            self.targets.stand_at(&self.keyed_joints, self.root);
            self.targets.push.reset();
        }
        if let Some(reaction) = collapse {
            self.collapse(reaction);
        }
        if has_switched && self.mixer.remix(&self.binding, step, mixing) {
            self.follow_values();
        }
    }

    /// Does to the pose that it starts from what behaviours have done to this step's, which is then no motion.
    fn start_acted(&mut self) {
        let acted = self.keyed_joints.iter().zip(&self.clip_joints);
        for (start, (acted, clip)) in self.targets.end_joints.iter_mut().zip(acted) {
            *start = Rigid::new(
                start.position + acted.position - clip.position,
                acted.turn_from(clip) * start.rotation,
            );
        }
        self.binding.to_world(&self.targets.end_joints, &mut self.shown.frames);
        self.bodies.iter_mut().zip(&self.shown.frames).for_each(|(body, frame)| body.simulated = *frame);
    }

    /// Lets go as a reaction's collapse says. A reaction that is gone lets go at once.
    pub fn collapse(&mut self, reaction: usize) {
        let tuning = &self.binding.tuning.0;
        let collapse = tuning.reactions.values().nth(reaction).and_then(|it| it.collapse.as_ref());
        let seconds = |body: usize| {
            collapse.map_or(0.0, |it| {
                if it.first.contains(&tuning.ragdoll.bodies[body].bone) { it.first_s } else { it.rest_s }
            })
        };
        self.mixer.go_limp(collapse.map_or(0.0, |it| it.first_s), seconds);
    }
}
