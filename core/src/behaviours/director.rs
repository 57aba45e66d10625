//! Decides which behaviour has the character, and runs them in order over its keys.

mod down;
mod driving;
mod modes;
mod struck;
mod upright;

use super::blows::Blows;
use super::context::Context;
use super::dying::Death;
use super::falling::{FORESIGHT, Fall};
use super::feet::Feet;
use super::figure::Figure;
use super::limb::Chain;
use super::pose::Pose;
use super::recoil::Recoil;
use super::rising::Rise;
use super::stagger::{Move, Stagger};
use super::switch::Switch;
use super::terrain::Terrain;
use super::wound::Wound;
use crate::Event;
use crate::binding::Binding;
use crate::math::{Rigid, Velocity, about_y};
use crate::tuning::body_values::BodyValues;
use crate::tuning::channel::Channel;
use crate::tuning::reaction::Outcome;
use crate::values::directed::Directed;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// What a character, or a part of it, is doing besides its clip.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Behaviour {
    /// Catching a push in steps.
    Stagger,
    /// Stepping back into its clip, or to the root that the game has left behind.
    Returning,
    /// On its way down.
    Falling,
    /// Down, until it gets up or is told to.
    Lying,
    /// On its way up.
    GettingUp,
    /// Holding a wound.
    Wound,
    /// Playing a death, after which it is limp.
    Dying,
    /// Following uneven ground.
    Feet,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
enum Mode {
    Clip,
    Stagger(Stagger),
    Fall(Fall),
    Rise(Rise),
}

/// What a hit or a reaction asks for. It is taken up in the next step, which can see the world.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Demand {
    pub outcome: Outcome,
    pub body: usize,
    /// In that body's frame, if it makes a wound.
    pub wound: Option<Vec3>,
    /// What the centre of mass gains, in the world.
    pub velocity: Vec3,
    /// The way of the blow, in the world. A reaction may have one and give no velocity.
    pub direction: Vec3,
    /// The reaction that kills it, and the row of the table whose clip it plays.
    pub death: Option<usize>,
    pub row: Option<usize>,
}

/// What the director is told of one step, in upright space unless it says otherwise.
pub(crate) struct Situation<'a> {
    pub binding: &'a Binding,
    pub terrain: Terrain<'a>,
    pub bodies: &'a [(Rigid, Velocity)],
    pub severed: &'a [bool],
    /// The game's.
    pub root: Rigid,
    pub root_velocity: Vec3,
    pub seconds: f32,
    pub gravity: f32,
    pub values: &'a [BodyValues],
    pub heaviness: f32,
    /// Whether there is ground near that the feet must follow.
    pub is_uneven: bool,
    /// Whether a body touched anything in the last step.
    pub touches: &'a dyn Fn(usize) -> bool,
    /// Whether the bodies start this step afresh.
    pub is_fresh: bool,
    /// For a character that balances, whether it has fallen. It then gets only a fall's reflexes.
    pub balancing: Option<bool>,
}

impl Situation<'_> {
    fn has_pinned_hands(&self, context: &Context) -> bool {
        let is_pinned = |arm: &Option<Chain>| arm.is_some_and(|arm| self.values[arm.end].is_pinned());
        context.figure.biped.as_ref().is_some_and(|biped| biped.arms.iter().all(is_pinned))
    }

    /// Whether it hangs or climbs.
    fn holds_on(&self, context: &Context) -> bool {
        let (values, mut arms) = (self.values, context.figure.biped.iter().flat_map(|it| it.arms).flatten());
        self.has_pinned_hands(context)
            && (!values[0].is_pinned()
                || arms.all(|arm| values[arm.end][Channel::Pin] > values[0][Channel::Pin]))
    }
}

/// What it answers with, besides the pose.
pub(crate) struct Answer<'a> {
    pub kicks: &'a mut [Velocity],
    pub events: &'a mut Vec<Event>,
    pub directed: &'a mut Directed,
    /// The reaction whose collapse has come.
    pub collapse: Option<usize>,
    /// Whether another behaviour has taken over the whole body.
    pub has_switched: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Director {
    pub figure: Figure,
    conduct: Conduct,
}

/// All that changes.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Conduct {
    mode: Mode,
    demand: Option<Demand>,
    luck: u32,
    blows: Blows,
    /// m/s that collisions have given it, and that no reaction has taken up yet.
    pressed: Vec3,
    /// rad/s that a fall has yet to be given.
    toppling: Vec3,
    /// While it gets up: where its clip has a foot, and how fast that has lately moved.
    restless: (Vec3, f32),
    recoil: Recoil,
    feet: Feet,
    switch: Switch,
    wound: Option<Wound>,
    death: Option<Death>,
    /// The row of the table whose clip is playing, and for how many seconds.
    overlay: Option<(usize, f32)>,
    /// From the game's root to the one that the keys stand on.
    displaced: Move,
    /// That root's height, once it has met another level than the game's.
    ground: Option<f32>,
    /// Where it is while the character is down, wherever the game's goes.
    anchor: Vec3,
    /// Whether the game has told it to get up, and whether something has stopped its keys.
    is_told_up: bool,
    is_stopped: bool,
    /// From 0 to 1: how far behaviours drive the whole body.
    grip: f32,
    /// Whether it ran in the last step.
    was_running: bool,
    /// Head, trunk, left arm, right arm, legs.
    owners: [Option<Behaviour>; 5],
}

impl Conduct {
    fn new(figure: &Figure) -> Self {
        Self {
            mode: Mode::Clip,
            demand: None,
            luck: 0,
            blows: Blows::default(),
            pressed: Vec3::ZERO,
            toppling: Vec3::ZERO,
            restless: (Vec3::ZERO, 0.0),
            recoil: Recoil::default(),
            feet: Feet::new(figure),
            switch: Switch::new(figure.zones.len()),
            wound: None,
            death: None,
            overlay: None,
            displaced: Move::default(),
            ground: None,
            anchor: Vec3::ZERO,
            is_told_up: false,
            is_stopped: false,
            grip: 0.0,
            was_running: false,
            owners: [None; 5],
        }
    }
}

impl Director {
    pub fn new(binding: &Binding) -> Self {
        let figure = Figure::new(binding);
        Self { conduct: Conduct::new(&figure), figure }
    }

    /// The same conduct under another tuning. With other bodies, one that was down falls afresh.
    pub fn retuned(&self, binding: &Binding, is_same_tree: bool) -> Self {
        let (mut new, old) = (Self::new(binding), &self.conduct);
        if is_same_tree && new.figure.legs.len() == self.figure.legs.len() {
            new.conduct = Conduct { overlay: None, ..old.clone() };
        } else {
            let mode = if self.is_down() { Mode::Fall(Fall::new(Vec3::ZERO)) } else { Mode::Clip };
            let Conduct { displaced, anchor, death, luck, grip, .. } = *old;
            new.conduct = Conduct { mode, displaced, anchor, death, luck, grip, ..new.conduct };
        }
        new
    }

    /// Whether it has nothing to do on level ground.
    pub fn is_idle(&self) -> bool {
        let it = &self.conduct;
        !it.was_running
            && it.demand.is_none()
            && !it.is_told_up
            && !it.switch.is_running()
            && it.blows.are_over()
    }

    /// Whether it lies limp, and waits for the game.
    pub fn is_waiting(&self, binding: &Binding) -> bool {
        let it = &self.conduct;
        let can_rise =
            self.figure.biped.is_some() || !binding.tuning.0.behaviours.getting_up.clips.is_empty();
        matches!(it.mode, Mode::Fall(fall) if fall.has_gone_limp())
            && !(can_rise && (it.is_told_up || binding.tuning.0.behaviours.getting_up.on))
            && it.demand.is_none()
            && it.death.is_none()
    }

    pub fn is_down(&self) -> bool {
        matches!(self.conduct.mode, Mode::Fall(_) | Mode::Rise(_))
    }

    /// The same, until it has passed from its get-up into its clip.
    pub fn is_down_or_rising(&self) -> bool {
        self.is_down() || matches!(self.conduct.mode, Mode::Stagger(_)) && self.conduct.switch.is_running()
    }

    pub fn is_dying(&self) -> bool {
        self.conduct.death.is_some() || self.conduct.demand.is_some_and(|it| it.death.is_some())
    }

    /// Whether a behaviour has the whole body.
    pub fn is_in_charge(&self) -> bool {
        !matches!(self.conduct.mode, Mode::Clip)
    }

    /// Whether the way that the keys take between two steps says nothing of the bodies'.
    pub fn has_left_keys(&self) -> bool {
        self.conduct.grip > 0.0 || self.conduct.switch.is_running()
    }

    /// How far it has turned from the game's root.
    pub fn facing(&self) -> Quat {
        about_y(self.conduct.displaced.turn)
    }

    pub fn owners(&self) -> [Option<Behaviour>; 5] {
        self.conduct.owners
    }

    #[cfg(feature = "authoring")]
    pub fn feet(&self) -> &Feet {
        &self.conduct.feet
    }

    /// Seconds of its ballistic path that it needs to see.
    pub fn foresight(&self) -> f32 {
        if matches!(self.conduct.mode, Mode::Fall(_)) { FORESIGHT * self.figure.pace } else { 0.0 }
    }

    /// The strength of the recent hits and this one together.
    pub fn add_up(&mut self, strength: f32) -> f32 {
        self.conduct.blows.reeling += strength;
        self.conduct.blows.reeling
    }

    /// `is_given` is whether the bodies have had the push already.
    pub fn demand(&mut self, mut demand: Demand, is_given: bool) {
        let it = &mut self.conduct;
        if is_given {
            it.pressed += demand.velocity;
        } else {
            it.blows.add(demand.body, demand.velocity);
        }
        if let Some(earlier) = it.demand {
            (demand.outcome, demand.death) =
                (demand.outcome.max(earlier.outcome), demand.death.or(earlier.death));
            demand.velocity += earlier.velocity;
        }
        it.demand = Some(demand);
    }

    pub fn tell_up(&mut self, is_limp: bool) {
        let it = &mut self.conduct;
        if is_limp {
            it.mode = Mode::Fall(Fall::new(Vec3::ZERO));
        }
        (it.is_told_up, it.death) = (matches!(it.mode, Mode::Fall(_)), None);
    }

    /// Its keys run on where its legs or its hips cannot.
    pub fn stop(&mut self) {
        self.conduct.is_stopped = true;
    }

    pub fn switch_clip(&mut self, half_life: f32) {
        if !self.is_down() {
            self.conduct.switch.start(half_life);
        }
    }

    /// Ends every behaviour, for a character that is limp or that the game takes in hand. Pushes go on.
    pub fn stand_down(&mut self) {
        let it = &mut self.conduct;
        (it.mode, it.demand, it.wound, it.death, it.overlay, it.ground) =
            (Mode::Clip, None, None, None, None, None);
        (it.recoil, it.pressed, it.owners, it.grip) = Default::default();
        (it.is_told_up, it.is_stopped, it.was_running) = Default::default();
        it.switch.stop();
        it.feet.reset();
    }

    /// The whole of a step without behaviours: it gives the bodies what is left of the blows.
    pub fn only_push(&mut self, binding: &Binding, severed: &[bool], seconds: f32, kicks: &mut [Velocity]) {
        let whole = self.conduct.blows.deliver(binding, severed, seconds, kicks);
        kicks
            .iter_mut()
            .zip(severed)
            .filter(|(_, severed)| !**severed)
            .for_each(|(kick, _)| kick.linear += whole);
    }

    /// The shift and the radians of turn that the game has not taken yet, which it now does.
    pub fn take_displacement(&mut self) -> (Vec3, f32) {
        let Move { shift, turn } = std::mem::take(&mut self.conduct.displaced);
        (shift, turn)
    }

    /// For a teleport, a platform's move or a new origin. `rise` is how far that takes the root up.
    pub fn carry(&mut self, new_from_old: &Rigid, rise: f32) {
        let it = &mut self.conduct;
        (it.displaced.shift, it.anchor) =
            (new_from_old.rotation * it.displaced.shift, new_from_old.point(it.anchor));
        it.ground.iter_mut().for_each(|height| *height += rise);
        it.feet.shift(rise);
        it.switch.carry(new_from_old);
        match &mut it.mode {
            Mode::Stagger(stagger) if new_from_old.rotation != Quat::IDENTITY => {
                stagger.turn(new_from_old.rotation)
            }
            Mode::Rise(rise) => rise.place = *new_from_old * rise.place,
            _ => {}
        }
    }

    /// Turns the keys in `joints` and `frames` into what the bodies are to follow. `history` is the targets of the
    /// last two steps in the world, the older first.
    pub fn step(
        &mut self,
        situation: &Situation,
        history: [&[Rigid]; 2],
        (joints, frames): (&mut [Rigid], &mut Vec<Rigid>),
        answer: &mut Answer,
    ) {
        let Situation { binding, terrain, bodies, severed, root, root_velocity, seconds, gravity, .. } =
            *situation;
        let (Self { figure, conduct }, settings) = (self, &binding.tuning.0.behaviours);
        if !conduct.was_running {
            let upright = Rigid::new(Vec3::ZERO, terrain.world_from_upright.conjugate());
            for (own, targets) in conduct.switch.history.iter_mut().zip(history) {
                own.copy_from_slice(targets);
                own[0] = upright * own[0];
            }
        }
        let luck = conduct.luck;
        let mut context = Context {
            binding,
            settings,
            figure,
            terrain,
            bodies,
            severed,
            root,
            root_velocity,
            seconds,
            gravity,
            luck,
        };
        let mut pose = Pose { binding, figure, joints, frames };
        Conduct::displace(conduct.displaced, &mut context, &mut pose);
        conduct.run(situation, context, &mut pose, answer);
    }

    pub fn reseed(&mut self, seed: u32) {
        self.conduct.luck = seed.rotate_left(12);
    }
}

impl Conduct {
    /// Moves the root and the pose on it.
    fn displace(Move { shift, turn }: Move, context: &mut Context, pose: &mut Pose) {
        if shift != Vec3::ZERO || turn != 0.0 {
            let (origin, turn) = (context.root.position, about_y(turn));
            let moved = |it: Rigid| {
                Rigid::new(origin + shift + turn * (it.position - origin), (turn * it.rotation).normalize())
            };
            (context.root, pose.joints[0]) = (moved(context.root), moved(pose.joints[0]));
        }
        pose.place();
    }
}
