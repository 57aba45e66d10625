//! The node, and its part in Godot's frame.
//!
//! It is processed after all other nodes, and keeps the skeleton's keyframes then. Godot runs modifiers after that, so
//! the first character to be modified takes the steps for all of them.

mod calls;

use crate::convert::{to_godot, vector};
use crate::hub::Hub;
use crate::rigs::{self, Rigs};
use crate::running::{Running, Settings};
use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, FileAccess, ISkeletonModifier3D, Node3D, SkeletonModifier3D};
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use tonus_core::{Error, Event};
use tonus_play::Happening;

/// Calls that are kept for a character that has not started. Later ones are dropped.
const MOST_WAITING: usize = 64;

/// Physics layer 20, which little else uses.
const BONE_LAYER: u32 = 1 << 19;

/// Frames between looks at the tuning's file in Godot's editor.
const EDITOR_FRAMES: u64 = 30;

type Call = Box<dyn FnOnce(&mut Running) -> Result<(), Error>>;

/// Makes a skeleton physical over whatever animates it, as it was tuned in Tonus.
///
/// Put it under a [Skeleton3D], after any modifiers whose result it should follow, and choose its [member tuning]. It
/// finds the level's collision by itself, pushes [RigidBody3D]s and is pushed by them, and meets other characters.
///
/// A bone is given as its index in the skeleton, by its name, or by its role in Tonus, such as `"chest"`. Points and directions are global.
#[derive(GodotClass)]
#[class(tool, init, base = SkeletonModifier3D)]
pub struct TonusCharacter {
    /// The `.tuning.json` that Tonus exported. While the game runs from Godot's editor, the character follows each new
    /// export.
    #[export(file = "*.json")]
    tuning: GString,
    /// The node that carries the character, and that it never collides with. If this is empty, it is the nearest
    /// [CharacterBody3D] above. With neither, the character walks back to its place after a stagger.
    #[export]
    body: Option<Gd<Node3D>>,
    /// Whether staggers and falls move [member body].
    #[export]
    #[init(val = true)]
    root_motion: bool,
    /// The physics layers of the bodies, grid maps and CSG that it collides with.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: u32,
    /// The physics layer in which rays find its bones, or none. It starts as layer 20. A ray's `collider` is then this node, and
    /// [method get_bone_of] gives the bone. Keep it out of the masks of bodies.
    #[export(flags_3d_physics)]
    #[init(val = BONE_LAYER)]
    bone_layer: u32,
    /// Whether it collides with other characters that have this on.
    #[export]
    #[init(val = true)]
    meets_characters: bool,
    /// Draws its shapes while the game runs. Debug > Visible Collision Shapes does the same.
    #[export]
    show_shapes: bool,

    hub: Option<Rc<RefCell<Hub>>>,
    running: Option<Running>,
    /// The last tuning that it was given, with its version, whether or not that fitted.
    offered: Option<(GString, u32)>,
    waiting: Vec<Call>,
    /// Whether an earlier modifier changes the pose, which can then be read only at its own turn.
    follows_modifiers: bool,
    /// In Godot's editor: what its warnings were worked out from.
    warned_for: Option<(GString, u64, i32, Vector3)>,
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ISkeletonModifier3D for TonusCharacter {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE if !Engine::singleton().is_editor_hint() => {
                self.base_mut().set_process_priority(i32::MAX);
                self.base_mut().set_physics_process_priority(i32::MAX);
                self.hub = self.base().get_world_3d().and_then(Hub::of);
            }
            Node3DNotification::EXIT_TREE => (self.running, self.hub, self.offered) = (None, None, None),
            Node3DNotification::DISABLED => self.running.iter_mut().for_each(Running::withdraw),
            _ => {}
        }
    }

    fn physics_process(&mut self, seconds: f64) {
        match (&mut self.running, &self.hub) {
            (Some(running), _) => running.tick(seconds),
            (None, Some(hub)) => _ = hub.borrow_mut().tick(seconds),
            (None, None) => {}
        }
    }

    fn process(&mut self, _: f64) {
        if Engine::singleton().is_editor_hint() {
            return self.refresh_warnings();
        }
        if !self.base().is_active() {
            return self.running.iter_mut().for_each(Running::withdraw);
        }
        self.follow_tuning();
        let (settings, siblings) = (self.settings(), self.base().get_parent());
        let earlier = (0..self.base().get_index()).filter_map(|index| siblings.as_ref()?.get_child(index));
        self.follows_modifiers =
            earlier.filter_map(|it| it.try_cast::<SkeletonModifier3D>().ok()).any(|it| it.is_active());
        self.running.iter_mut().for_each(|running| running.attend(&settings));
        if !self.follows_modifiers {
            self.record();
        }
    }

    fn process_modification_with_delta(&mut self, _: f64) {
        if self.follows_modifiers {
            self.record();
        }
        let (settings, mut running) = (self.settings(), self.running.take());
        // Moving its body and adding its meshes notify this node too.
        let shift = {
            let _reentrant = self.base_mut();
            running.as_mut().and_then(|it| it.show(&settings))
        };
        self.running = running;
        shift.iter().for_each(|shift| self.emit("displaced", vslice![*shift]));
        self.emit_happenings();
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        // The scene tree's tooltip does not wrap.
        let broken = |it: &GString| {
            [". ", "; ", ": "]
                .iter()
                .fold(it.to_string(), |text, mark| text.replace(mark, &mark.replace(' ', "\n")))
        };
        self.get_warnings().as_slice().iter().map(|it| GString::from(&broken(it))).collect()
    }
}

#[godot_api]
impl TonusCharacter {
    /// A body has begun to touch `other`, which is a body, a grid map, a CSG shape or another [TonusCharacter]. The
    /// `impulse` is in newton-seconds, and suits the volume of a sound.
    #[signal]
    fn touched(bone: i64, other: Option<Gd<Node>>, point: Vector3, normal: Vector3, impulse: f32);

    /// A foot has come down in a stagger.
    #[signal]
    fn stepped(bone: i64);

    /// It has caught itself, and is back in its clip.
    #[signal]
    fn recovered();

    /// It has lost its feet.
    #[signal]
    fn fell();

    /// It is standing again after a fall.
    #[signal]
    fn got_up();

    /// Its keyframes put its hips beyond a wall, so it has gone limp.
    #[signal]
    fn gave_up();

    /// A stagger or a fall has moved [member body] by `shift`.
    #[signal]
    fn displaced(shift: Vector3);

    /// It has dropped an item, whose mesh is now hidden. Spawn a [RigidBody3D] at `place`, which is the item's bone's.
    #[signal]
    fn dropped(item: GString, place: Transform3D, velocity: Vector3, spin: Vector3);

    /// A grip has broken, or what it held is gone.
    #[signal]
    fn lost_grip(bone: i64);

    /// Why it cannot play, or what will not play as it did in Tonus. The scene tree shows the same.
    #[func]
    fn get_warnings(&self) -> PackedStringArray {
        let Some(skeleton) = self.base().get_skeleton().filter(|it| it.is_inside_tree()) else {
            return [GString::from(
                "It must be a child of a Skeleton3D. Turn on Editable Children to reach a model's.",
            )]
            .into();
        };
        let found = Rigs::default()
            .rig(&self.tuning, &skeleton)
            .map_or_else(|it| vec![it], |rig| rigs::warnings(&rig, &skeleton));
        found.iter().map(|warning| GString::from(&sentence(warning))).collect()
    }
}

/// With a capital, unless it starts with a path.
fn sentence(text: &str) -> String {
    let (first, rest) = text.split_at_checked(1).filter(|_| !text.contains("://")).unwrap_or(("", text));
    format!("{}{rest}.", first.to_uppercase())
}

impl TonusCharacter {
    fn settings(&self) -> Settings {
        let &Self { collision_mask, bone_layer, meets_characters, root_motion, show_shapes, .. } = self;
        let show_shapes = show_shapes
            || self.base().get_tree_or_null().is_some_and(|tree| tree.is_debugging_collisions_hint());
        Settings {
            collision_mask,
            bone_layer,
            meets_characters,
            root_motion,
            show_shapes,
            body: self.body.clone(),
        }
    }

    fn complain(&self, trouble: impl std::fmt::Display) {
        let who = if self.base().is_inside_tree() {
            self.base().get_path().to_string()
        } else {
            self.base().get_name().to_string()
        };
        godot_error!("Tonus, {who}: {trouble}");
    }

    fn refresh_warnings(&mut self) {
        if !Engine::singleton().get_process_frames().is_multiple_of(EDITOR_FRAMES)
            && self.warned_for.is_some()
        {
            return;
        }
        let (skeleton, path) = (self.base().get_skeleton(), rigs::path_of(&self.tuning));
        let changed = if FileAccess::file_exists(&path) { FileAccess::get_modified_time(&path) } else { 0 };
        let (bones, scale) =
            skeleton.map(|it| (it.get_bone_count(), it.get_global_basis().get_scale())).unwrap_or_default();
        let now = (path, changed, bones, scale);
        if self.warned_for.replace(now.clone()) != Some(now) {
            self.base_mut().update_configuration_warnings();
        }
    }

    /// Starts the character, or gives it the tuning that has changed.
    fn follow_tuning(&mut self) {
        let Some(hub) = self.hub.clone() else { return };
        hub.borrow_mut().frame();
        let offer = (self.tuning.clone(), hub.borrow_mut().rigs.version(&self.tuning));
        if self.offered.replace(offer.clone()) == Some(offer) {
            return;
        }
        let Some(skeleton) = self.base().get_skeleton() else {
            return self.complain("it must be a child of a Skeleton3D");
        };
        let rig = hub.borrow_mut().rigs.rig(&self.tuning, &skeleton);
        let outcome = rig.and_then(|rig| {
            // Characters that share a rig have the same to say.
            let warnings =
                if Arc::strong_count(&rig) <= 2 { rigs::warnings(&rig, &skeleton) } else { Vec::new() };
            let mismatch = rig.tuning().mismatch(hub.borrow().world.step_seconds(), rig.tuning().gravity());
            let mismatch = mismatch.filter(|_| self.running.is_none() && !hub.borrow().seats.is_empty());
            warnings
                .iter()
                .chain(&mismatch)
                .for_each(|it| godot_warn!("Tonus, {}: {it}", self.base().get_path()));
            let (node, running) = (self.base().clone().upcast(), self.running.take());
            let (running, outcome) = {
                let _reentrant = self.base_mut();
                match running {
                    Some(mut running) => {
                        let outcome = running.retune(rig);
                        (Some(running), outcome)
                    }
                    None => Running::start(hub, node, skeleton, rig)
                        .map_or_else(|it| (None, Err(it)), |it| (Some(it), Ok(()))),
                }
            };
            self.running = running;
            outcome.map_err(|error| error.to_string())
        });
        let result =
            if self.running.is_some() { "it keeps its old tuning" } else { "it plays only its keyframes" };
        outcome.unwrap_or_else(|trouble| self.complain(format_args!("{result}: {trouble}")));
    }

    /// Keeps the keyframes, and makes the calls that have waited for them.
    fn record(&mut self) {
        let Some(mut running) = self.running.take() else { return };
        if running.record().is_err() {
            // Its skeleton has gained or lost a bone, so it starts again.
            self.offered = None;
            return;
        }
        let calls = std::mem::take(&mut self.waiting);
        let errors = {
            let _reentrant = self.base_mut();
            Vec::from_iter(calls.into_iter().filter_map(|call| call(&mut running).err()))
        };
        self.running = Some(running);
        errors.into_iter().for_each(|error| self.complain(error));
    }

    /// Makes a call now, or when the character has started and earlier calls have been made.
    fn call(&mut self, call: impl FnOnce(&mut Running) -> Result<(), Error> + 'static) {
        match self.running.as_mut().filter(|_| self.waiting.is_empty()) {
            Some(running) => call(running).unwrap_or_else(|error| self.complain(error)),
            None if self.waiting.len() < MOST_WAITING => self.waiting.push(Box::new(call)),
            None => {}
        }
    }

    /// After the skeleton's update, so that the game may do anything in answer.
    fn emit(&mut self, signal: &str, arguments: &[Variant]) {
        let all = [&[StringName::from(signal).to_variant()], arguments].concat();
        self.base_mut().call_deferred("emit_signal", &all);
    }

    fn emit_happenings(&mut self) {
        let Some((hub, id)) = self.running.as_ref().map(|it| (Rc::clone(&it.hub), it.id)) else { return };
        let hub = &mut *hub.borrow_mut();
        for Happening { event, bone, other, .. } in
            hub.seats.get_mut(&id).into_iter().flat_map(|seat| seat.happenings.drain(..))
        {
            let bone = bone.map_or(-1, |bone| bone as i64);
            match event {
                Event::Contact(it) if it.began && self.base().has_connections("touched") => {
                    let owner = other.and_then(|it| InstanceId::try_from_i64(hub.world.user_of(it)? as i64));
                    let other = owner.and_then(|id| Gd::<Node>::try_from_instance_id(id).ok());
                    self.emit(
                        "touched",
                        vslice![bone, other.to_variant(), vector(it.point), vector(it.normal), it.impulse],
                    );
                }
                Event::Dropped(it) => {
                    let item =
                        hub.world.get(id).and_then(|(character, _)| character.equipment().nth(it.item));
                    let name = item.map_or("", |item| item.name);
                    self.emit(
                        "dropped",
                        vslice![name, to_godot(&it.frame), vector(it.velocity), vector(it.angular_velocity)],
                    );
                }
                Event::Stepped { .. } => self.emit("stepped", vslice![bone]),
                Event::LostGrip { .. } => self.emit("lost_grip", vslice![bone]),
                Event::Recovered => self.emit("recovered", &[]),
                Event::Fell => self.emit("fell", &[]),
                Event::GotUp => self.emit("got_up", &[]),
                Event::GaveUp => self.emit("gave_up", &[]),
                _ => {}
            }
        }
    }
}
