//! Puts a character and its scenario's things where they start.

use super::Shot;
use super::footing::Footing;
use super::keys::Segment;
use super::others::facing_the_origin;
use crate::model::scenario::{Action, Cue, Ground, Prop, Release, Static};
use crate::{Document, Error};
use glam::Vec3;
use std::sync::Arc;
use tonus_core::authoring::{Binding, Shape, collider_for, world_from_bones};

/// Metres within which a release is at its height.
const TOLERANCE: f32 = 0.002;
/// Metres at size 1 by which a character is raised at a time to get out of a rock, and how often.
const NUDGE: f32 = 0.1;
const MOST_NUDGES: usize = 100;
/// Heights from the origin at which wrestlers start, if the scenario starts nearer.
const LEAST_START: f32 = 0.4;
/// The share of the ring's radius within which their weapons move them back.
const MOST_START: f32 = 0.85;

impl Shot {
    pub(super) fn place(&mut self, document: &Document, binding: &Binding) -> Result<(), Error> {
        let (scenario, stage) = (Arc::clone(&self.scenario), self.stage.clone());
        let height = stage.as_ref().map(|stage| |point| stage.height(point));
        let ground = height.as_ref().map(|height| height as Ground);
        self.objects = scenario.objects(ground);
        self.load_levels(document)?;
        if scenario.balance.is_some_and(|balancing| balancing.bout.is_some()) {
            self.take_corner(binding);
        }
        if let Some(release) = self.release {
            self.path.start[1] = self.first_storey().max(self.path.start[1]);
            self.path.start[1] +=
                release.height + self.reach(binding, &Segment::first(self), 0.0, &[Vec3::NEG_Y])[0];
        }
        // A companion's world has no loose things in it, and its feet are not on the ground.
        if !self.is_companion() {
            self.add_droppable();
            self.objects.props.extend(scenario.cues.iter().filter_map(ball_of));
            self.find_footing(binding);
        }
        if let Some(kind) = scenario.wall_in_reach {
            for wall in self.walls_in_reach(binding, kind) {
                let middle = wall.center;
                self.objects.statics.push(wall.seated(ground, middle));
            }
        }
        self.floor = self.floor_for(binding);
        let standing = self.objects.statics.iter_mut().filter(|block| block.stands_on_floor());
        standing.for_each(|block| block.grow_down(-self.floor.solid));
        let mut guests = std::mem::take(&mut self.guests);
        guests.iter_mut().try_for_each(|guest| guest.join(self))?;
        self.guests = guests;
        Ok(())
    }

    /// Puts a guest among the first character's things.
    fn join(&mut self, first: &Self) -> Result<(), Error> {
        (self.levels, self.floor) = (first.levels.clone(), first.floor);
        self.objects.statics =
            first.objects.statics.iter().filter(|it| it.breakable.is_none()).cloned().collect();
        self.find_footing(&Binding::new(&self.tuning, &self.library.rig.skeleton)?);
        Ok(())
    }

    /// Lets the keyframes follow ground that is not level.
    pub(super) fn find_footing(&mut self, binding: &Binding) {
        if self.stage.is_some()
            || self.walks_on_levels()
            || self.objects.statics.iter().any(Static::is_walkable)
        {
            self.footing = Some(Arc::new(Footing::new(binding)));
            self.clear_the_ground(binding);
        }
    }

    /// Stands a bout's first wrestler still, and facing the origin.
    fn take_corner(&mut self, binding: &Binding) {
        let (start, mut armed) = (Vec3::from(self.path.start), binding.clone());
        armed.carry_usual();
        // Two that started with their weapons in each other would be thrown apart.
        self.path = facing_the_origin(Vec3::NEG_Z).into();
        let reach = 1.0 + self.reach(&armed, &Segment::first(self), 0.0, &[Vec3::Z])[0];
        let ring = self.scenario.balance.and_then(|it| it.ring).unwrap_or(f32::MAX);
        let least = reach.min(MOST_START * ring).max(LEAST_START * self.ragdoll().height);
        let level =
            start.with_y(0.0).try_normalize().unwrap_or(Vec3::NEG_Z) * start.with_y(0.0).length().max(least);
        self.path = facing_the_origin(level.with_y(start.y)).into();
    }

    /// Raises a release until every body is its height above the ground under it, and none is in a rock or a fence.
    fn clear_the_ground(&mut self, binding: &Binding) {
        let Some((stage, Release { height, .. })) = self.stage.clone().zip(self.release) else {
            return;
        };
        let colliders: Vec<_> = self.ragdoll().bodies.iter().map(|body| collider_for(&body.shape)).collect();
        let (mut pose, mut frames) = (Vec::new(), Vec::new());
        for _ in 0..MOST_NUDGES {
            let root = Segment::first(self).sample(self, 0.0, &mut pose).to_transform();
            binding.place_bodies(&world_from_bones(&binding.skeleton, &pose, &root), &mut frames);
            let (short, nudge) = (height - stage.least_clearance(binding, &frames), NUDGE * binding.size);
            let is_caught = |body: usize| {
                stage.depth(&binding.bodies[body], &frames[body], &colliders[body]) > nudge / 4.0
            };
            self.path.start[1] += match short > TOLERANCE {
                true => short,
                false if (0..frames.len()).any(is_caught) => nudge,
                false => return,
            };
        }
    }
}

fn ball_of(cue: &Cue) -> Option<Prop> {
    let Action::Throw { from: position, radius, mass, .. } = cue.action else { return None };
    let shape = Shape::Capsule { a: [0.0; 3], b: [0.0; 3], radius };
    Some(Prop { name: "ball".to_owned(), shape, position, turn: [0.0; 3], mass, breakable: None })
}
