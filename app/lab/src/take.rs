//! One simulated scenario. A take is a pure function of its shot: it stores bodies, and derives bones on demand.

mod clip_place;
mod conduct;
mod cues;
mod drivers;
mod equipment;
mod levels;
mod live;
mod placing;
mod player;
mod recording;
mod request;
mod retakes;
mod shot;
mod simulation;
pub mod stage;
mod systems;
mod world;

pub use clip_place::ClipPlace;
pub use conduct::{Owners, PARTS, Spell, behaviour_label};
pub use drivers::{Driver, DriverKind};
pub use levels::{Levels, ModelPart, PlacedLevel};
pub use live::Live;
pub use placing::Placed;
pub use recording::ProfileSwitch;
pub use request::{Assignment, TakeRequest};
pub use retakes::Retakes;
pub use shot::{CharacterKind, FLOOR, Floor, Gait, Gaits, Look, Shot, Sight, Stride};
pub use simulation::Simulation;
pub use stage::PlacedStage;
pub use systems::{Verdict, weapon_of};

use shot::keys::Keys;
use std::sync::Arc;
use tonus_core::authoring::{self, Binding, BodyState, DrawnDetail, Rigid, Steps};
use tonus_core::{Contact, Drawn, Event, Transform};

/// A time this near a step, in steps, is that step, so that frame rates agree at the times that they share.
const STEP_SNAP: f64 = 1e-4;

#[derive(Debug, Clone)]
pub struct Take {
    pub shot: Arc<Shot>,
    pub binding: Arc<Binding>,
    /// Every body at time 0, then after each step.
    pub(crate) states: Vec<BodyState>,
    /// The bodies at the start of each step in which they were teleported or reset.
    jumps: Vec<(usize, Box<[BodyState]>)>,
    keys: Keys,
    /// Every bone's matrix in the rest pose.
    rest: Arc<[glam::Affine3A]>,
    conduct: conduct::Conduct,
    /// Only the first character has them.
    drivers: drivers::Record,
    /// Per item whether it is carried, from each step at which that changed.
    carried: Vec<(usize, Vec<bool>)>,
    /// Each item that has been dropped: the step, which is 0 for all of the pre-roll, and its prop.
    dropped: Vec<(usize, usize)>,
    controlled: systems::Controlled,
    /// Every prop at time 0, then after each step.
    props: Vec<Rigid>,
    pub(crate) wreck: tonus_shatter::Wreck,
    /// One for each of the shot's cloths.
    pub(crate) cloths: Vec<systems::Shapes>,
    /// The profiles that are on at time 0, then each change.
    pub switches: Vec<ProfileSwitch>,
    /// The further characters, in the order of [`CharacterKind`]. Only [`Simulation::with_crowd`] adds the crowd.
    pub others: Vec<Take>,
    /// The frozen pose, from each step at which it changed.
    frozen_poses: Vec<(usize, Arc<[Transform]>)>,
    /// With the step at whose end each happened.
    events: Vec<(usize, Event)>,
    /// The mean time of a step, in microseconds. It is a measurement, and the only part that differs between runs.
    pub step_us: f64,
}

/// One instant of a take. Keep one and reuse it.
#[derive(Debug, Clone, Default)]
pub struct Frame {
    pose: Vec<Transform>,
    /// The character's root.
    pub root: Rigid,
    pub drawn: Drawn,
    /// The frame of each of the scenario's props.
    pub props: Vec<Rigid>,
    /// Each cloth's points in the world.
    pub cloths: Vec<Vec<[f32; 3]>>,
    /// The same instant of the character that this one rides.
    pub carrier: Option<Box<Frame>>,
}

impl Frame {
    /// The keyed pose.
    pub(crate) fn keys(&self) -> &[Transform] {
        &self.pose
    }

    /// The ghost's and the drawn pose's bones and bodies, and the simulated bodies.
    pub fn detail(&self) -> DrawnDetail<'_> {
        authoring::detail(&self.drawn)
    }

    /// Per body: the angle in degrees between its drawn and its keyed rotation in the world.
    pub fn deviations(&self) -> impl Iterator<Item = f32> {
        let detail = self.detail();
        detail.bodies.iter().zip(detail.ghost_bodies).map(|(drawn, keyed)| drawn.angle_to(keyed).to_degrees())
    }

    /// Per body: the metres between its drawn and its keyed place.
    pub fn distances(&self) -> impl Iterator<Item = f32> {
        let detail = self.detail();
        detail
            .bodies
            .iter()
            .zip(detail.ghost_bodies)
            .map(|(drawn, keyed)| drawn.position.distance(keyed.position))
    }
}

impl Take {
    /// Simulates a whole shot, without its crowd. [`Simulation`] does it in pieces.
    pub fn simulate(shot: Shot) -> Result<Self, crate::Error> {
        Simulation::new(shot)?.finish()
    }

    /// The steps simulated so far, without the pre-roll.
    pub fn steps(&self) -> usize {
        self.states.len() / self.binding.bodies.len() - 1
    }

    /// The seconds simulated so far.
    pub fn duration(&self) -> f64 {
        self.shot.seconds.min(self.steps() as f64 / self.shot.step_hz())
    }

    /// The time of every frame: frame k is at exactly k / fps.
    pub fn frame_times(&self) -> impl ExactSizeIterator<Item = f64> + use<> {
        let fps = self.shot.fps;
        (0..(self.duration() * fps + STEP_SNAP) as usize + 1).map(move |frame| frame as f64 / fps)
    }

    /// The step that ends at or after `time`, and how far through it `time` is.
    fn step_at(&self, time: f64) -> (usize, f32) {
        let position = (time * self.shot.step_hz()).clamp(0.0, self.steps() as f64);
        let step = (position - STEP_SNAP).ceil().max(0.0);
        let behind = step - position;
        (step as usize, if behind < STEP_SNAP { 1.0 } else { 1.0 - behind as f32 })
    }

    /// Whether the bodies were teleported or reset between two times.
    pub(crate) fn has_jumped(&self, from: f64, until: f64) -> bool {
        self.jumps.iter().any(|(step, _)| (self.step_at(from).0..=self.step_at(until).0).contains(step))
    }

    fn states_after(&self, step: usize) -> &[BodyState] {
        let count = self.binding.bodies.len();
        &self.states[step * count..][..count]
    }

    /// Draws the take at `time`, by the code that a game draws with.
    pub fn frame(&self, time: f64, frame: &mut Frame) {
        self.draw(time, true, frame);
    }

    /// Without `bones`, its [`Frame::detail`] is of the bodies alone.
    pub(crate) fn draw(&self, time: f64, bones: bool, frame: &mut Frame) {
        let time = time.clamp(0.0, self.duration());
        let (step, share) = self.step_at(time);
        let frozen = self.frozen_poses.partition_point(|(from, _)| *from <= step).saturating_sub(1);
        let jump = self.jumps.iter().find(|(at, _)| *at == step);
        let steps = Steps {
            earlier: jump.map_or(self.states_after(step.saturating_sub(1)), |(_, states)| states),
            later: self.states_after(step),
            share,
            frozen_pose: &self.frozen_poses[frozen].1,
        };
        frame.root = self.keys.at(&self.shot, time).sample(&self.shot, time, &mut frame.pose);
        frame.carrier = self.shot.seat.zip(self.carrier()).map(|(seat, carrier)| {
            let mut carried_by = frame.carrier.take().unwrap_or_default();
            carrier.frame(time, &mut carried_by);
            frame.root = seat.on(&carried_by.drawn);
            carried_by
        });
        self.pose_ghost(step, share, frame);
        authoring::draw(&self.binding, steps, &frame.pose, &frame.root.to_transform(), &mut frame.drawn);
        if bones {
            authoring::place_bones(&self.binding, &frame.pose, &mut frame.drawn);
        }
        self.tread_ghost(step, share, frame);
        self.draw_cloths(step, share, frame);
        self.draw_props(step, share, frame);
    }

    /// Per morph of the rig, how far the clips have it from its usual weight at `time`. It may be cut short.
    pub fn morphs(&self, time: f64) -> Vec<f32> {
        let mut changes = Vec::new();
        for (motion, played, share) in self.keys.at(&self.shot, time).mix(&self.shot, time) {
            motion.add_morphs(played, share, &mut changes);
        }
        changes
    }

    /// The character that this one rides.
    pub fn carrier(&self) -> Option<&Take> {
        self.others.iter().find(|other| other.shot.kind == CharacterKind::Carrier)
    }

    /// The members of the crowd, without the first character.
    pub fn crowd(&self) -> impl Iterator<Item = &Take> {
        self.others.iter().filter(|other| other.shot.kind == CharacterKind::Crowd)
    }

    /// Each further character but the crowd, with its label.
    pub fn labelled_others(&self) -> impl Iterator<Item = (&str, &Take)> {
        self.others.iter().filter_map(|other| Some((other.shot.kind.label()?, other)))
    }

    /// Every event, with its time.
    pub fn events(&self) -> impl Iterator<Item = (f64, &Event)> {
        self.events.iter().map(|(step, event)| (*step as f64 / self.shot.step_hz(), event))
    }

    /// What the character touches at `time`.
    pub fn contacts(&self, time: f64) -> impl Iterator<Item = &Contact> {
        let step = self.step_at(time).0;
        let first = self.events.partition_point(|(at, _)| *at < step);
        let during = self.events[first..].iter().take_while(move |(at, _)| *at == step);
        during.filter_map(|(_, event)| if let Event::Contact(contact) = event { Some(contact) } else { None })
    }
}
