//! A game with several characters and props, which rapier moves. The characters live in that world or in a scene.

use crate::game::*;
use glam::{Quat, Vec3};
use rapier3d::prelude::*;
use tonus_core::scene::{self, LooseBody, Scene, Shape};
use tonus_core::{Solid, Step, Transform, Tuning, rapier_0_36};

pub enum Cast {
    Guests(Vec<rapier_0_36::Character>),
    Scene(Box<Scene>, Vec<(RigidBodyHandle, LooseBody)>),
}

pub struct Yard {
    pub world: PhysicsWorld,
    pub cast: Cast,
    /// Each character's pose and root.
    pub keys: Vec<(Vec<Transform>, Transform)>,
}

/// Calls a method that every host has.
macro_rules! on {
    ($yard:expr, $index:expr, |$it:ident| $call:expr) => {
        match &mut $yard.cast {
            $crate::yard::Cast::Guests(guests) => {
                let $it = &mut guests[$index];
                $call
            }
            $crate::yard::Cast::Scene(scene, _) => {
                let $it = &mut scene.characters_mut()[$index];
                $call
            }
        }
    };
}
pub(crate) use on;

pub fn placed(place: Vec3, turn: Quat) -> Transform {
    Transform::new(place.to_array(), turn.to_array())
}

/// A root at which the mannequin lies on its back, with its hips at `hips`.
pub fn lying(hips: Vec3, yaw: f32) -> Transform {
    let turn = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-90.0_f32.to_radians());
    placed(hips - turn * Vec3::Y, turn)
}

pub fn floored_scene() -> Scene {
    let mut scene = Scene::like(&tuning());
    scene.add_obstacle(&Shape::floor(), Transform::IDENTITY).unwrap();
    scene
}

/// Steps every character toward the rest pose at its root.
pub fn step_at(scene: &mut Scene, roots: &[Transform]) {
    scene.step(|characters, view| {
        characters.iter_mut().zip(roots).for_each(|(it, root)| hold(it, view, *root))
    });
}

pub fn hold(character: &mut scene::Character, view: &scene::View, root: Transform) {
    let pose: [Transform; 20] = character.skeleton().rest_pose().try_into().unwrap();
    character.step(view, Step::new(&pose, root)).unwrap();
}

pub fn always_full() -> Tuning {
    Tuning::from_json(&changed(|tuning| tuning["solver"]["always_full"] = true.into())).unwrap()
}

impl Yard {
    pub fn of_each_host() -> [(&'static str, Self); 2] {
        [("rapier", Cast::Guests(Vec::new())), ("scene", Cast::Scene(Box::new(floored_scene()), Vec::new()))]
            .map(|(host, cast)| (host, Self { world: floored_world(), cast, keys: Vec::new() }))
    }

    pub fn spawn(&mut self, tuning: &Tuning, root: Transform) -> usize {
        let skeleton = tuning.skeleton();
        let start = Step::new(skeleton.rest_pose(), root);
        match &mut self.cast {
            Cast::Guests(guests) => {
                guests.push(rapier_0_36::Character::spawn(&mut self.world, tuning, &skeleton, start).unwrap())
            }
            Cast::Scene(scene, _) => drop(scene.spawn(tuning, &skeleton, start).unwrap()),
        }
        self.keys.push((skeleton.rest_pose().to_vec(), root));
        self.keys.len() - 1
    }

    pub fn corpse(&mut self, root: Transform) -> usize {
        let index = self.spawn(&tuning(), root);
        on!(self, index, |it| it.go_limp(0.0));
        index
    }

    pub fn add_crate(&mut self, half: Vec3, mass: f32, place: Vec3) -> RigidBodyHandle {
        let collider = ColliderBuilder::cuboid(half.x, half.y, half.z).mass(mass).friction(1.0);
        let (body, _) = self.world.insert(RigidBodyBuilder::dynamic().translation(place), collider);
        if let Cast::Scene(scene, mirrored) = &mut self.cast {
            let shape = Shape::solid(&Solid::cuboid([0.0; 3], half.to_array())).unwrap();
            mirrored.push((body, scene.add_loose_body(&shape, mass, placed(place, Quat::IDENTITY)).unwrap()));
        }
        body
    }

    pub fn run(&mut self, steps: usize) {
        let Self { world, cast, keys } = self;
        let keys = || keys.iter().map(|(pose, root)| Step::new(pose, *root));
        for _ in 0..steps {
            match cast {
                Cast::Guests(guests) => {
                    guests
                        .iter_mut()
                        .zip(keys())
                        .for_each(|(it, keys)| it.before_step(&mut *world, keys).unwrap());
                    world.step();
                    guests.iter_mut().for_each(|it| it.after_step(&mut *world).unwrap());
                }
                Cast::Scene(scene, mirrored) => {
                    for &(body, mirror) in &*mirrored {
                        let body = &world.bodies[body];
                        let place = placed(body.translation(), *body.rotation());
                        scene
                            .set_loose_body(mirror, place, body.linvel().to_array(), body.angvel().to_array())
                            .unwrap();
                    }
                    scene.step(|all, view| {
                        all.iter_mut().zip(keys()).for_each(|(it, keys)| it.step(view, keys).unwrap())
                    });
                    for &(body, mirror) in &*mirrored {
                        let (body, impulse) = (&mut world.bodies[body], scene.impulse_on(mirror));
                        body.reset_forces(true);
                        body.reset_torques(true);
                        body.add_force(Vec3::from(impulse.linear) / scene.step_seconds(), true);
                        body.add_torque(Vec3::from(impulse.angular) / scene.step_seconds(), true);
                    }
                    world.step();
                }
            }
        }
    }

    /// A simulated body's place and velocity.
    pub fn body(&mut self, character: usize, bone: &str) -> (Vec3, Vec3) {
        let body = on!(self, character, |it| it.body(it.skeleton().find(bone).unwrap()).unwrap());
        (body.frame.translation.into(), body.velocity.into())
    }

    pub fn are_all_asleep(&mut self) -> bool {
        (0..self.keys.len()).all(|index| on!(self, index, |it| it.is_asleep()))
    }
}
