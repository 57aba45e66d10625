//! What a game would write round a peer: bone poses to motor targets and feed-forward, and bodies back to bones.

mod abi;
mod posing;
mod ragdoll;

use crate::level::Level;
use crate::scene::{Part, Scene, WALL_HALF};
use crate::{Entrant, Result, World};
use abi::{Body, Drive, Engine, Frame, Native};
use glam::{Quat, Vec3};
use posing::Posing;
use std::collections::hash_map::{Entry, HashMap};
use tonus_core::Transform;
use tonus_core::authoring::{Rigid, turn_vector};

/// m: the floor beyond the furthest character, for a peer whose floor is a box.
const FLOOR_MARGIN: f32 = 10.0;

pub fn worlds<'a>(
    scene: Scene<'a>,
    entrant: &Entrant,
    library: &std::path::Path,
    parts: &[Vec<Part<'a>>],
) -> Result<Vec<Box<dyn World + 'a>>> {
    let engine = Engine::load(library)?;
    let mut by_clip = HashMap::<_, Vec<Body>>::new();
    let mut worlds: Vec<Box<dyn World + 'a>> = Vec::new();
    for parts in parts {
        let mut bodies = Vec::new();
        for part in parts {
            bodies.extend_from_slice(match by_clip.entry(std::ptr::from_ref(part.clip)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(ragdoll::bodies(scene, entrant, part.clip)?),
            });
        }
        worlds.push(Box::new(Peer::new(scene, entrant, engine, parts, bodies)?));
    }
    Ok(worlds)
}

/// One body's keys at the last step's end, and their velocities over that step.
#[derive(Clone, Copy, Default)]
struct Keyed {
    parent: usize,
    anchor: Vec3,
    center: Vec3,
    frame: Rigid,
    joint: Quat,
    velocity: Vec3,
    spin: Vec3,
    joint_spin: Vec3,
}

struct Peer<'a> {
    native: Native,
    parts: Vec<Part<'a>>,
    posing: Posing,
    is_limp: bool,
    feed_forward: bool,
    seconds: f32,
    leads: [f32; 2],
    /// The body that blows land on, and its mass.
    struck: (usize, f32),
    /// One character's.
    scratch: Vec<Rigid>,
    /// Of every character's bodies.
    keyed: Vec<Keyed>,
    drives: Vec<Drive>,
    frames: Vec<Frame>,
    poses: Vec<Vec<Transform>>,
}

impl<'a> Peer<'a> {
    fn new(
        scene: Scene,
        entrant: &Entrant,
        engine: Engine,
        parts: &[Part<'a>],
        mut bodies: Vec<Body>,
    ) -> Result<Self> {
        let binding = &scene.cast.binding;
        let (count, seconds) = (binding.bodies.len(), binding.tuning.step_seconds());
        let mut keyed: Vec<Keyed> = Vec::new();
        for (index, body) in bodies.iter_mut().enumerate() {
            let mut frame = parts[index / count].keyed(0, index % count);
            let (parent, anchor) = (body.parent.max(0) as usize, Vec3::from(body.anchor));
            let mut joint = frame.rotation;
            if body.parent >= 0 {
                let above = keyed[index / count * count + parent].frame;
                (frame.position, joint) = (above.point(anchor), above.rotation.conjugate() * joint);
            }
            body.start = frame.into();
            keyed.push(Keyed {
                parent,
                anchor,
                center: body.shape.position.into(),
                frame,
                joint,
                ..Keyed::default()
            });
        }
        let walls: Vec<[f32; 3]> = parts.iter().filter_map(|part| Some(part.wall?.into())).collect();
        let collides: Vec<bool> =
            scene.cast.collides.iter().map(|&pair| pair && scene.self_collision).collect();
        let furthest = parts.iter().map(|part| part.root(0).position.abs().max_element()).fold(0.0, f32::max);
        let level = Level::under(parts);
        let world = abi::World {
            characters: parts.len() as u32,
            body_count: count as u32,
            wall_count: walls.len() as u32,
            steps: entrant.steps,
            iterations: entrant.iterations,
            variant: entrant.variant,
            is_limp: scene.case.is_limp().into(),
            takes_velocities: entrant.takes_velocities.into(),
            vertex_count: level.vertices.len() as u32,
            triangle_count: level.triangles.len() as u32,
            seconds,
            gravity: ragdoll::GRAVITY,
            friction: scene.case.friction(),
            floor_half: furthest + FLOOR_MARGIN,
            wall_half: WALL_HALF.into(),
            hips: ragdoll::hip_spring(scene.cast),
            bodies: bodies.as_ptr(),
            collides: collides.as_ptr(),
            walls: walls.as_ptr(),
            vertices: level.vertices.as_ptr(),
            triangles: level.triangles.as_ptr(),
        };
        Ok(Self {
            // SAFETY: the counts are those of the vectors above, which outlive the call.
            native: unsafe { Native::new(engine, &world) }?,
            parts: parts.to_vec(),
            posing: Posing::new(binding),
            is_limp: scene.case.is_limp(),
            feed_forward: entrant.feed_forward,
            seconds,
            leads: ragdoll::leads(entrant, seconds),
            struck: (scene.cast.chest, binding.bodies[scene.cast.chest].mass),
            scratch: vec![Rigid::IDENTITY; count],
            drives: vec![Drive::default(); keyed.len()],
            frames: vec![Frame::default(); keyed.len()],
            poses: parts.iter().map(|part| part.pose(0).to_vec()).collect(),
            keyed,
        })
    }

    fn aim(&mut self, frame: usize) {
        let (count, rate) = (self.scratch.len(), self.seconds.recip());
        let characters = self.keyed.chunks_mut(count).zip(self.drives.chunks_mut(count));
        for (part, (keyed, drives)) in self.parts.iter().zip(characters) {
            self.posing.read(part.pose(frame), &part.root(frame), &mut self.scratch);
            for (body, (keyed, drive)) in keyed.iter_mut().zip(&mut *drives).enumerate() {
                let (mut now, lead) = (self.scratch[body], self.leads[usize::from(body > 0)]);
                let mut joint = now.rotation;
                if body > 0 {
                    let parent = self.scratch[keyed.parent];
                    (now.position, joint) = (parent.point(keyed.anchor), parent.rotation.conjugate() * joint);
                    self.scratch[body] = now;
                }
                if !self.feed_forward {
                    drive.target = Rigid::new(now.position, joint).into();
                    continue;
                }
                let joint_spin = turn_vector(keyed.joint.conjugate() * joint) * rate;
                let spin = turn_vector(now.rotation * keyed.frame.rotation.conjugate()) * rate;
                let velocity = (now.point(keyed.center) - keyed.frame.point(keyed.center)) * rate;
                let ahead = now.position + (now.position - keyed.frame.position) * (rate * lead);
                *drive = Drive {
                    target: Rigid::new(ahead, joint * Quat::from_scaled_axis(joint_spin * lead)).into(),
                    kick: (velocity - keyed.velocity).into(),
                    spin_kick: (spin - keyed.spin).into(),
                    joint_kick: (joint_spin - keyed.joint_spin).into(),
                };
                *keyed = Keyed { frame: now, joint, velocity, spin, joint_spin, ..*keyed };
            }
            if let Some(impulse) = part.blow(frame) {
                let (body, mass) = self.struck;
                drives[body].kick = (Vec3::from(drives[body].kick) + impulse / mass).into();
            }
        }
    }
}

impl World for Peer<'_> {
    fn step(&mut self, frame: usize) -> Result<()> {
        if !self.is_limp {
            self.aim(frame);
        }
        self.native.step(&self.drives, &mut self.frames)?;
        let characters = self.frames.chunks(self.scratch.len()).zip(&mut self.poses);
        for (part, (bodies, out)) in self.parts.iter().zip(characters) {
            self.posing.write(part.pose(frame), &part.root(frame), bodies, out);
        }
        Ok(())
    }

    fn pose(&self, character: usize) -> &[Transform] {
        &self.poses[character]
    }
}
