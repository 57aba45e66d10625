//! The node's methods for scripts.

use super::TonusCharacter;
use crate::convert::{rigid, to_godot, vector};
use crate::running::Running;
use godot::classes::{PhysicsBody3D, Skeleton3D};
use godot::prelude::*;
use tonus_core::scene::Character;
use tonus_core::{Behaviour, Detail, Error, Grip, Hand};
use tonus_play::{Actor, Other, Rig};

/// The skeleton's index of a bone that is given as one, by either of its names, or by its role.
fn index_in(skeleton: &Gd<Skeleton3D>, rig: Option<&Rig>, bone: &Variant) -> Option<usize> {
    let name = bone.stringify();
    let own = bone.try_to::<i32>().ok().or_else(|| Some(rig?.find(&name.to_string())? as i32));
    let own = own.unwrap_or_else(|| skeleton.find_bone(&name));
    usize::try_from(own).ok().filter(|_| own < skeleton.get_bone_count())
}

impl Running {
    fn bone(&self, bone: &Variant) -> Result<usize, Error> {
        self.with(|_, actor| index_in(&self.skeleton, Some(actor.rig()), bone)).flatten().ok_or_else(|| {
            let known = self.with(|character, _| character.tuning().skeleton().names().to_vec());
            Error::UnknownName { kind: "bone", name: bone.to_string(), known: known.unwrap_or_default() }
        })
    }

    fn runtime_bone(&self, bone: &Variant) -> Result<usize, Error> {
        let own = self.bone(bone)?;
        self.with(|_, actor| actor.rig().to_runtime(own)).unwrap_or(Ok(own))
    }
}

impl TonusCharacter {
    fn try_tell(&mut self, call: impl FnOnce(&mut Character, &mut Actor) -> Result<(), Error> + 'static) {
        self.call(|running| running.with(call).unwrap_or(Ok(())));
    }

    fn tell(&mut self, call: impl FnOnce(&mut Character, &mut Actor) + 'static) {
        self.try_tell(|character, actor| {
            call(character, actor);
            Ok(())
        });
    }

    fn tell_bone(
        &mut self,
        bone: Variant,
        call: impl FnOnce(&mut Character, usize) -> Result<(), Error> + 'static,
    ) {
        self.call(move |running| {
            let bone = running.runtime_bone(&bone)?;
            running.with(|character, _| call(character, bone)).unwrap_or(Ok(()))
        });
    }

    fn ask<T: Default>(&self, question: impl FnOnce(&Character) -> T) -> T {
        self.running.as_ref().and_then(|it| it.with(|character, _| question(character))).unwrap_or_default()
    }

    fn keyed_before_start(&self, bone: &Variant) -> Option<Transform3D> {
        let (hub, skeleton) =
            self.hub.as_ref().filter(|_| self.running.is_none()).zip(self.base().get_skeleton())?;
        let rig = hub.try_borrow_mut().ok()?.rigs.rig(&self.tuning, &skeleton).ok();
        let own = index_in(&skeleton, rig.as_deref(), bone)?;
        Some(rigid(skeleton.get_global_transform() * skeleton.get_bone_global_pose(own as i32)))
    }

    fn choose<T: Copy>(&self, kind: &'static str, name: &GString, choices: &[(&str, T)]) -> Option<T> {
        let found = choices.iter().find(|it| *name == it.0).map(|it| it.1);
        if found.is_none() {
            self.complain(Error::UnknownName {
                kind,
                name: name.to_string(),
                known: choices.iter().map(|it| it.0.into()).collect(),
            });
        }
        found
    }
}

#[godot_api(secondary)]
impl TonusCharacter {
    /// Hits a bone, and lets the tuning's table choose the reaction. `strength` is the m/s that the character gains: with
    /// a new tuning, about 0.3 is a flinch, 1.5 a stagger and 4 a fall.
    #[func]
    fn hit(&mut self, bone: Variant, point: Vector3, direction: Vector3, strength: f32) {
        self.tell_bone(bone, move |it, bone| it.hit(bone, point.to_array(), direction.to_array(), strength));
    }

    /// Fires one of the tuning's reactions, such as `"death"`. `scale` multiplies its impulse.
    #[func]
    fn react(
        &mut self,
        reaction: GString,
        bone: Variant,
        point: Vector3,
        direction: Vector3,
        #[opt(default = 1.0)] scale: f32,
    ) {
        self.tell_bone(bone, move |it, bone| {
            it.react(&reaction.to_string(), bone, point.to_array(), direction.to_array(), scale)
        });
    }

    /// Pushes one bone's body, in newton-seconds. Unlike a hit, it weakens nothing.
    #[func]
    fn apply_impulse(&mut self, bone: Variant, point: Vector3, impulse: Vector3) {
        self.tell_bone(bone, move |it, bone| {
            it.apply_impulse(bone, point.to_array(), impulse.to_array());
            Ok(())
        });
    }

    /// Adds a velocity to every body.
    #[func]
    fn add_velocity(&mut self, velocity: Vector3) {
        self.tell(move |it, _| it.add_velocity(velocity.to_array()));
    }

    /// Fades a profile in, and the others of its priority out.
    #[func]
    fn set_profile(&mut self, profile: GString, #[opt(default = 0.2)] seconds: f32) {
        self.try_tell(move |it, _| it.set_profile(&profile.to_string(), seconds));
    }

    /// Fades one profile to a `weight` from 0 to 1, and leaves the others as they are.
    #[func]
    fn set_profile_weight(&mut self, profile: GString, weight: f32, #[opt(default = 0.2)] seconds: f32) {
        self.try_tell(move |it, _| it.set_profile_weight(&profile.to_string(), weight, seconds));
    }

    /// Tells the tuning's rules and layers that a game event happened.
    #[func]
    fn send_event(&mut self, event: GString) {
        self.tell(move |it, actor| actor.signal(it, event.to_string().into()));
    }

    /// Sets a named number for the tuning's curves and layers to follow.
    #[func]
    fn set_parameter(&mut self, parameter: GString, value: f32) {
        self.tell(move |_, actor| actor.set_parameter(parameter.to_string().into(), value));
    }

    /// Sets a layer's weight, from -1 to 2, in place of the tuning's.
    #[func]
    fn set_layer_weight(&mut self, layer: GString, weight: f32) {
        self.try_tell(move |_, actor| actor.set_layer_weight(layer.to_string().into(), weight));
    }

    /// Points the `"left"` or the `"right"` hand at a place, until it is told another. A `weight` of 0 lowers the arm.
    #[func]
    fn aim(&mut self, hand: GString, target: Vector3, #[opt(default = 1.0)] weight: f32) {
        if let Some(hand) = self.choose("hand", &hand, &[("left", Hand::Left), ("right", Hand::Right)]) {
            self.tell(move |_, actor| actor.aim(hand, target.to_array(), weight));
        }
    }

    /// Sets the air's velocity around it and its cloth.
    #[func]
    fn set_wind(&mut self, velocity: Vector3) {
        self.tell(move |_, actor| actor.set_wind(velocity.to_array()));
    }

    /// Characters with different seeds stagger, fall and die differently. Each starts with its own.
    #[func]
    fn set_seed(&mut self, seed: i64) {
        self.tell(move |it, _| it.set_seed(seed as u32));
    }

    /// How much work it gets: `"full"`, `"reduced"`, or `"keys"` for its keyframes alone. A change fades in.
    #[func]
    fn set_detail(&mut self, detail: GString) {
        let choices = [("full", Detail::Full), ("reduced", Detail::Reduced), ("keys", Detail::KeysOnly)];
        if let Some(detail) = self.choose("detail", &detail, &choices) {
            self.tell(move |it, _| it.set_detail(detail));
        }
    }

    /// Hands over to a free ragdoll. The muscles fade over `seconds`.
    #[func]
    fn go_limp(&mut self, #[opt(default = 0.2)] seconds: f32) {
        self.tell(move |it, _| it.go_limp(seconds));
    }

    /// Tells a character that is down or limp to get up in one of the tuning's ways, once it lies still.
    #[func]
    fn stand_up(&mut self) {
        self.tell(|it, _| it.stand_up());
    }

    /// Gets up with a clip of the game's own, which is to start in the same frame with no blend. [member body], or else
    /// the model, is moved so that the clip begins where the character lies.
    #[func]
    fn get_up(&mut self, #[opt(default = 0.5)] seconds: f32) {
        // It needs that clip's first pose.
        self.waiting.push(Box::new(move |running| running.get_up(seconds)));
    }

    /// Says that its node jumps in this frame, so that its bodies jump too. A long jump is noticed without this.
    #[func]
    fn teleport(&mut self) {
        self.tell(|_, actor| actor.teleport());
    }

    /// Starts afresh on its keyframes, as when it enters the tree. Call it on a character that is taken from a pool.
    #[func]
    fn restart(&mut self) {
        (self.running, self.offered, self.waiting) = (None, None, Vec::new());
    }

    /// Makes it carry one of the tuning's sets of equipment, and hides the meshes of the other items.
    #[func]
    fn equip(&mut self, set: GString) {
        self.try_tell(move |it, _| it.equip(&set.to_string()));
    }

    /// Lets an item fall. [signal dropped] follows.
    #[func]
    fn drop_item(&mut self, item: GString) {
        self.try_tell(move |it, _| it.drop_item(&item.to_string()));
    }

    /// Draws a bone to a point, and holds it there. The point is on `other`, which must be near, or is fixed if that is
    /// null. The grip breaks under `breaks_at` newtons, or with 0 never.
    #[func]
    fn grip(
        &mut self,
        bone: Variant,
        to: Vector3,
        other: Option<Gd<PhysicsBody3D>>,
        #[opt(default = 0.0)] breaks_at: f32,
    ) {
        let other = other.map(|body| (body.get_rid(), body.get_name()));
        self.call(move |running| {
            let (bone, hub) = (running.runtime_bone(&bone)?, &mut *running.hub.borrow_mut());
            let far = |name| Error::Invalid {
                place: "a grip".into(),
                reason: format!("{name} is not near, or not in Collision Mask"),
            };
            let other =
                other.map(|(rid, name)| hub.level.thing_of(rid).map(Other::Thing).ok_or_else(|| far(name)));
            let from = hub
                .world
                .get(running.id)
                .and_then(|(it, _)| it.body(bone))
                .map_or([0.0; 3], |it| it.frame.translation);
            let grip = Grip::new(bone, from).drawn_to(to.to_array());
            hub.world.grip(
                running.id,
                if breaks_at > 0.0 { grip.breaking_at(breaks_at) } else { grip },
                other.transpose()?,
            )
        });
    }

    /// Ends a bone's grip.
    #[func]
    fn let_go(&mut self, bone: Variant) {
        self.tell_bone(bone, |it, bone| {
            it.let_go(bone);
            Ok(())
        });
    }

    /// What has its whole body: `"stagger"`, `"returning"`, `"falling"`, `"lying"`, `"getting_up"`, `"wound"` or
    /// `"dying"`. It is empty while its clips have. Stop steering it during all but a wound.
    #[func]
    fn get_behaviour(&self) -> StringName {
        StringName::from(match self.ask(Character::behaviour) {
            Some(Behaviour::Stagger) => "stagger",
            Some(Behaviour::Returning) => "returning",
            Some(Behaviour::Falling) => "falling",
            Some(Behaviour::Lying) => "lying",
            Some(Behaviour::GettingUp) => "getting_up",
            Some(Behaviour::Wound) => "wound",
            Some(Behaviour::Dying) => "dying",
            _ => "",
        })
    }

    /// Whether it has started, which is in its first frame if its tuning fits.
    #[func]
    fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Whether it is limp, or going limp.
    #[func]
    fn is_limp(&self) -> bool {
        self.ask(Character::is_limp)
    }

    /// Whether it lies limp and still.
    #[func]
    fn is_asleep(&self) -> bool {
        self.ask(Character::is_asleep)
    }

    /// For choosing a clip for [method get_up].
    #[func]
    fn is_face_up(&self) -> bool {
        self.ask(Character::is_face_up)
    }

    /// The bone that a ray has found, from its result's `rid`, or -1.
    #[func]
    fn get_bone_of(&self, rid: Rid) -> i64 {
        self.running.as_ref().and_then(|it| it.bone_of(rid)).map_or(-1, |bone| bone as i64)
    }

    /// What a ray must exclude to pass through it.
    #[func]
    fn get_rids(&self) -> Array<Rid> {
        self.running.as_ref().map(Running::rids).unwrap_or_default()
    }

    /// Where a bone is drawn, without scale. Outside its update, the skeleton itself has only the keyframes.
    #[func]
    fn get_bone_transform(&self, bone: Variant) -> Transform3D {
        let shown = self.running.as_ref().and_then(|running| {
            let (bone, hub) =
                (running.bone(&bone).map_err(|error| self.complain(error)).ok()?, running.hub.borrow());
            hub.world.get(running.id)?.1.shown_bone(hub.world.shown_time(), bone)
        });
        shown.as_ref().map(to_godot).or_else(|| self.keyed_before_start(&bone)).unwrap_or_default()
    }

    /// The velocity of the body that moves a bone.
    #[func]
    fn get_bone_velocity(&self, bone: Variant) -> Vector3 {
        let bone = self
            .running
            .as_ref()
            .and_then(|it| it.runtime_bone(&bone).map_err(|error| self.complain(error)).ok());
        vector(self.ask(|it| Some(it.body(bone?)?.velocity)).unwrap_or_default())
    }

    /// Where its bodies are, in about 150 bytes, to send to another machine several times a second.
    #[func]
    fn get_compact_pose(&self) -> PackedByteArray {
        self.ask(Character::compact_pose).into()
    }

    /// Makes up the difference to another machine's [method get_compact_pose] over `seconds`.
    #[func]
    fn ease_toward(&mut self, pose: PackedByteArray, #[opt(default = 0.25)] seconds: f32) {
        self.try_tell(move |it, _| it.ease_toward(pose.as_slice(), seconds));
    }
}
