//! The structures of `native/peer.h`, and a peer's world behind a safe face.

use crate::Result;
use std::ffi::c_void;
use tonus_core::authoring::Rigid;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Spring {
    pub stiffness: f32,
    pub damping: f32,
    pub max_force: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Frame {
    pub position: [f32; 3],
    pub rotation: [f32; 4],
}

impl From<Rigid> for Frame {
    fn from(frame: Rigid) -> Self {
        Self { position: frame.position.into(), rotation: frame.rotation.into() }
    }
}

/// A body's frame has its origin at its joint.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Body {
    /// −1 for the hips.
    pub parent: i32,
    /// In the world.
    pub start: Frame,
    /// The centre of mass and the axes of the shape and of `inertia`, in the body's frame.
    pub shape: Frame,
    /// A box if `radius` is 0, else a capsule along Y.
    pub half: [f32; 3],
    pub radius: f32,
    pub mass: f32,
    pub inertia: [f32; 3],
    /// The joint, in the parent's frame.
    pub anchor: [f32; 3],
    /// The limit: a cone and a twist about X; and for an engine without those, the greatest turn from its middle.
    pub parent_from_limit: [f32; 4],
    pub child_from_limit: [f32; 4],
    pub swing: f32,
    pub twist: [f32; 2],
    pub turn: f32,
    /// For the hips, the turning half of the hip constraint.
    pub motor: Spring,
    /// Of a limp joint: N·m, and N·m·s.
    pub dry_friction: f32,
    pub viscosity: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Drive {
    /// The spring's target: a rotation in the parent's frame, or for the hips a frame in the world.
    pub target: Frame,
    /// Feed-forward: what to add to the velocities of the centre of mass, in the world.
    pub kick: [f32; 3],
    pub spin_kick: [f32; 3],
    /// The same for reduced coordinates: what to add to the joint's spin, in the body's frame.
    pub joint_kick: [f32; 3],
}

#[repr(C)]
pub struct World {
    pub characters: u32,
    pub body_count: u32,
    pub wall_count: u32,
    pub steps: u32,
    pub iterations: u32,
    pub variant: u32,
    pub is_limp: u32,
    /// Whether its dampers are to pull toward the velocity of their targets.
    pub takes_velocities: u32,
    /// Of the level. Without triangles there is a floor.
    pub vertex_count: u32,
    pub triangle_count: u32,
    pub seconds: f32,
    pub gravity: f32,
    pub friction: f32,
    pub floor_half: f32,
    pub wall_half: [f32; 3],
    /// The moving half of the hip constraint.
    pub hips: Spring,
    /// `body_count` for each character.
    pub bodies: *const Body,
    /// Per pair of one character's bodies, in rows.
    pub collides: *const bool,
    pub walls: *const [f32; 3],
    pub vertices: *const [f32; 3],
    pub triangles: *const [u32; 3],
}

#[derive(Clone, Copy)]
pub struct Engine {
    create: unsafe extern "C" fn(*const World) -> *mut c_void,
    step: unsafe extern "C" fn(*mut c_void, *const Drive, *mut Frame) -> bool,
    destroy: unsafe extern "C" fn(*mut c_void),
}

impl Engine {
    pub fn load(file: &std::path::Path) -> Result<Self> {
        // SAFETY: `run` built the library against `peer.h`, and it is never unloaded.
        unsafe {
            let library = std::mem::ManuallyDrop::new(libloading::Library::new(file)?);
            Ok(Self {
                create: *library.get(b"peer_create")?,
                step: *library.get(b"peer_step")?,
                destroy: *library.get(b"peer_destroy")?,
            })
        }
    }
}

pub struct Native {
    engine: Engine,
    handle: *mut c_void,
    bodies: usize,
}

// SAFETY: a peer's world is tied to no thread between steps.
unsafe impl Send for Native {}

impl Native {
    /// # Safety
    /// The pointers of `world` must hold as many elements as it says. The peer copies what it keeps.
    pub unsafe fn new(engine: Engine, world: &World) -> Result<Self> {
        // SAFETY: the caller's promise.
        let handle = unsafe { (engine.create)(world) };
        if handle.is_null() {
            return Err("a peer could not build its world".into());
        }
        Ok(Self { engine, handle, bodies: (world.characters * world.body_count) as usize })
    }

    pub fn step(&mut self, drives: &[Drive], frames: &mut [Frame]) -> Result<()> {
        assert!(drives.len() == self.bodies && frames.len() == self.bodies);
        // SAFETY: the handle is live, and the lengths were just checked.
        let fitted = unsafe { (self.engine.step)(self.handle, drives.as_ptr(), frames.as_mut_ptr()) };
        if fitted {
            Ok(())
        } else {
            Err("a peer dropped contacts: raise its limits in tests/peers/native".into())
        }
    }
}

impl Drop for Native {
    fn drop(&mut self) {
        // SAFETY: the handle is live, and is not used again.
        unsafe { (self.engine.destroy)(self.handle) }
    }
}
