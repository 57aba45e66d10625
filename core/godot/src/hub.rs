//! What the characters of one `World3D` share: a world, its level and its clock. It lives as long as any of them, so it
//! needs no node, stands still while they are paused, and goes with their scene.

use crate::convert::{ancestors, vector};
use crate::level::{Interest, Level};
use crate::rigs::Rigs;
use godot::classes::{Engine, World3D};
use godot::prelude::*;
use rayon::prelude::*;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use tonus_play::{ActorId, Happening, World};

/// Characters that are worth waking a thread for.
const FOR_EACH_THREAD: usize = 8;

thread_local! {
    static HUBS: RefCell<Vec<(InstanceId, Weak<RefCell<Hub>>)>> = RefCell::default();
}

/// What the hub knows of a character.
pub struct Seat {
    /// The frame in which its node was last processed.
    pub heard: u64,
    /// The bone of its root body.
    pub hips: usize,
    pub reach: f32,
    pub mask: u32,
    /// Its skeleton, and the body that carries it. No character meets those, or what is under the skeleton.
    pub skeleton: InstanceId,
    pub body: Option<InstanceId>,
    pub happenings: Vec<Happening>,
}

pub struct Hub {
    pub world: World,
    pub rigs: Rigs,
    pub level: Level,
    pub seats: BTreeMap<ActorId, Seat>,
    space: Gd<World3D>,
    /// The last physics tick: its number, when it ended, and its length.
    tick: (Option<u64>, f64, f64),
    /// The last frame: its number and its time.
    frame: (Option<u64>, f64),
    has_stepped: bool,
}

impl Hub {
    pub fn of(space: Gd<World3D>) -> Option<Rc<RefCell<Self>>> {
        HUBS.with_borrow_mut(|hubs| {
            hubs.retain(|(_, hub)| hub.strong_count() > 0);
            let id = space.instance_id();
            if let Some((_, hub)) = hubs.iter().find(|it| it.0 == id) {
                return hub.upgrade();
            }
            // The first character brings its tuning's step and gravity.
            let world = World::new(1.0 / 60.0, [0.0; 3], 0.0).ok()?;
            let (rigs, level, seats, tick, frame) =
                (Rigs::default(), Level::default(), BTreeMap::new(), (None, 0.0, 0.0), (None, 0.0));
            let hub = Rc::new(RefCell::new(Self {
                world,
                rigs,
                level,
                seats,
                space,
                tick,
                frame,
                has_stepped: true,
            }));
            hubs.push((id, Rc::downgrade(&hub)));
            Some(hub)
        })
    }

    /// The time at which this physics tick ends. The first call in each reads the level.
    pub fn tick(&mut self, seconds: f64) -> f64 {
        let number = Some(Engine::singleton().get_physics_frames());
        if self.tick.0 != number {
            self.tick = (number, self.tick.1 + seconds, seconds);
            let Self { world, level, seats, space, .. } = self;
            let interests = |world: &World| {
                let present = seats.iter().filter_map(|(&id, seat)| Some((world.get(id)?.1, seat)));
                let near = |(actor, seat): (&tonus_play::Actor, &Seat)| {
                    let places =
                        actor.shown_bone(world.shown_time(), seat.hips).into_iter().chain([actor.place()]);
                    let &Seat { reach, mask, .. } = seat;
                    places.map(move |place| Interest { center: vector(place.translation), reach, mask })
                };
                present.filter(|it| !it.0.is_absent()).flat_map(near).collect()
            };
            let is_ignored = |node: &Gd<Node>| {
                let is_skeleton = |it: Gd<Node>| {
                    it.is_class("Skeleton3D") && seats.values().any(|seat| seat.skeleton == it.instance_id())
                };
                seats.values().any(|seat| seat.body == Some(node.instance_id()))
                    || ancestors(node.clone()).any(is_skeleton)
            };
            level.tick((world, self.tick.1), space, interests, is_ignored);
        }
        self.tick.1
    }

    /// This frame's number and time.
    pub fn frame(&mut self) -> (u64, f64) {
        let (engine, (_, ticked, tick)) = (Engine::singleton(), self.tick);
        let number = engine.get_process_frames();
        if self.frame.0 != Some(number) {
            self.frame =
                (Some(number), self.frame.1.max(ticked + tick * engine.get_physics_interpolation_fraction()));
            self.has_stepped = false;
            self.rigs.poll();
        }
        (number, self.frame.1)
    }

    /// The time of the last frame that was begun.
    pub fn now(&self) -> f64 {
        self.frame.1
    }

    /// Once in each frame, after every node has been processed.
    pub fn step(&mut self) {
        if std::mem::replace(&mut self.has_stepped, true) {
            return;
        }
        for (id, _, actor) in self.world.all_mut() {
            actor.set_absent(self.seats.get(&id).map(|seat| seat.heard) != self.frame.0);
        }
        let jobs = |count: usize, task: &(dyn Fn() + Sync)| {
            let threads = (count / FOR_EACH_THREAD).min(rayon::current_num_threads());
            (0..if threads > 1 { threads } else { 0 }).into_par_iter().for_each(|_| task());
        };
        if let Err(error) = self.world.step_until(self.tick.1, &jobs) {
            godot_error!("Tonus: {error}");
        }
        self.world.show(self.frame.1, self.tick.2);
        self.level.push(&self.world);
        for happening in self.world.happenings() {
            self.seats.get_mut(&happening.actor).iter_mut().for_each(|seat| seat.happenings.push(*happening));
        }
    }
}
