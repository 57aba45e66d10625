//! A character from its first frame in the tree until it leaves: what is read from Godot.

mod hitboxes;
mod meshes;
mod showing;

use crate::convert::{ancestors, to_tonus, trs, vector};
use crate::hub::{Hub, Seat};
use crate::level::level_layers;
use crate::playing::Mixers;
use godot::classes::{Node3D, Skeleton3D};
use godot::prelude::*;
use meshes::Changing;
use showing::Dressing;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use tonus_core::scene::{Character, CollisionLayers};
use tonus_core::{Error, Transform};
use tonus_play::{Actor, ActorId, Rig};

/// Of a character's height: a move of its node in one frame that can only be a jump.
const JUMP: f32 = 1.5;

/// The node's properties, as a frame reads them.
pub struct Settings {
    pub collision_mask: u32,
    pub bone_layer: u32,
    pub meets_characters: bool,
    pub root_motion: bool,
    pub show_shapes: bool,
    pub body: Option<Gd<Node3D>>,
}

pub struct Running {
    pub hub: Rc<RefCell<Hub>>,
    pub id: ActorId,
    pub skeleton: Gd<Skeleton3D>,
    node: Gd<Node>,
    body: Option<Gd<Node3D>>,
    mixers: Mixers,
    dressing: Option<Dressing>,
    /// With their places among the rig's.
    cloths: Vec<(usize, Changing)>,
    hidden: Vec<Gd<Node3D>>,
    /// When it was last shown awake.
    stirred: f64,
}

fn pose_of(skeleton: &Gd<Skeleton3D>) -> impl ExactSizeIterator<Item = Transform> {
    (0..skeleton.get_bone_count()).map(|it| {
        trs(
            skeleton.get_bone_pose_position(it),
            skeleton.get_bone_pose_rotation(it),
            skeleton.get_bone_pose_scale(it),
        )
    })
}

impl Running {
    pub fn start(
        hub: Rc<RefCell<Hub>>,
        node: Gd<Node>,
        skeleton: Gd<Skeleton3D>,
        rig: Arc<Rig>,
    ) -> Result<Self, Error> {
        let (place, user) = (to_tonus(skeleton.get_global_transform()), node.instance_id().to_i64() as u64);
        let actor = Actor::new(Arc::clone(&rig), &Vec::from_iter(pose_of(&skeleton)), place, user)?;
        let id = {
            let hub = &mut *hub.borrow_mut();
            let (heard, now) = hub.frame();
            let id = hub.world.spawn(actor, now)?;
            let (hips, reach, happenings) = (0, 0.0, Vec::new());
            hub.seats.insert(
                id,
                Seat {
                    heard,
                    hips,
                    reach,
                    mask: 0,
                    skeleton: skeleton.instance_id(),
                    body: None,
                    happenings,
                },
            );
            hub.level.survey_soon();
            id
        };
        let (mixers, (body, dressing, cloths, hidden)) =
            (Mixers::of(&skeleton, rig.tuning()), Default::default());
        let mut running =
            Self { hub, id, skeleton, node, body, mixers, dressing, cloths, hidden, stirred: 0.0 };
        running.adopt(&rig)?;
        Ok(running)
    }

    pub fn retune(&mut self, rig: Arc<Rig>) -> Result<(), Error> {
        self.with(|character, actor| actor.retune(character, Arc::clone(&rig))).transpose()?;
        self.mixers = Mixers::of(&self.skeleton, rig.tuning());
        self.adopt(&rig)
    }

    fn adopt(&mut self, rig: &Rig) -> Result<(), Error> {
        self.make_cloths(rig);
        let (hub, tuning, bones) = (&mut *self.hub.borrow_mut(), rig.tuning(), rig.tuning().skeleton());
        if let Some(seat) = hub.seats.get_mut(&self.id) {
            (seat.hips, seat.reach) = (rig.find(&bones.names()[0]).unwrap_or_default(), tuning.height());
        }
        if hub.seats.keys().next() == Some(&self.id) {
            hub.world.set_conditions(tuning.step_seconds(), tuning.gravity())?;
        }
        Ok(())
    }

    pub fn with<T>(&self, work: impl FnOnce(&mut Character, &mut Actor) -> T) -> Option<T> {
        self.hub.borrow_mut().world.get_mut(self.id).map(|(character, actor)| work(character, actor))
    }

    fn body(&self) -> Option<Gd<Node3D>> {
        self.body.clone().filter(Gd::is_instance_valid)
    }

    pub fn bone_of(&self, rid: Rid) -> Option<usize> {
        self.dressing.as_ref()?.hitboxes.bone_of(rid)
    }

    pub fn rids(&self) -> Array<Rid> {
        self.dressing.as_ref().map(|it| it.hitboxes.rids()).unwrap_or_default()
    }

    /// Until it is next shown, rays find nothing of it.
    pub fn withdraw(&mut self) {
        self.dressing = None;
    }

    /// The skeleton's place. A jump is taken for a teleport.
    fn read_place(&self, hub: &mut Hub) -> Transform {
        let place = to_tonus(self.skeleton.get_global_transform());
        if let Some((_, actor)) = hub.world.get_mut(self.id)
            && vector(place.translation).distance_to(vector(actor.place().translation))
                > JUMP * actor.rig().tuning().height()
        {
            actor.teleport();
            hub.level.survey_soon();
        }
        place
    }

    pub fn tick(&mut self, seconds: f64) {
        let hub = &mut *self.hub.borrow_mut();
        let (time, place) = (hub.tick(seconds), self.read_place(hub));
        hub.world.get_mut(self.id).iter_mut().for_each(|(_, actor)| actor.record_tick(time, place));
    }

    /// In each frame in which its node is processed.
    pub fn attend(&mut self, settings: &Settings) {
        let carrier =
            || ancestors(self.node.clone()).find(|it| it.is_class("CharacterBody3D"))?.try_cast().ok();
        self.body = settings.body.clone().filter(Gd::is_instance_valid).or_else(carrier);
        let (body, hub) = (self.body.as_ref().map(Gd::instance_id), &mut *self.hub.borrow_mut());
        let (heard, _) = hub.frame();
        if let Some((seat, (_, actor))) = hub.seats.get_mut(&self.id).zip(hub.world.get_mut(self.id)) {
            (seat.heard, seat.mask, seat.body) = (heard, settings.collision_mask, body);
            let (is_in, others) = if settings.meets_characters { (1 << 31, 1 << 31) } else { (1 << 30, 0) };
            actor.set_collision_layers(CollisionLayers {
                is_in,
                meets: level_layers(settings.collision_mask) | others,
            });
        }
    }

    /// Keeps this frame's keyframes.
    pub fn record(&mut self) -> Result<(), Error> {
        let hub = &mut *self.hub.borrow_mut();
        let (place, now) = (self.read_place(hub), hub.now());
        let Some((_, actor)) = hub.world.get_mut(self.id) else { return Ok(()) };
        actor.set_pose(pose_of(&self.skeleton))?;
        actor.set_clips(self.mixers.playing());
        actor.set_place(place);
        actor.record(now);
        Ok(())
    }

    /// Takes the ragdoll back into the pose that was last recorded, and moves its node under it.
    pub fn get_up(&mut self, seconds: f32) -> Result<(), Error> {
        let place = self.with(|character, actor| actor.get_up(character, seconds)).transpose()?;
        place.iter().for_each(|place| self.move_to(place));
        Ok(())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.hide(Vec::new());
        let hub = &mut *self.hub.borrow_mut();
        hub.world.remove(self.id);
        hub.seats.remove(&self.id);
    }
}
