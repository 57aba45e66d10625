//! Reads rigs and clips, and writes glTF and BVH.

mod bvh;
mod bvh_writer;
mod error;
mod fbx;
mod files;
mod glb_writer;
mod gltf;
mod hierarchy;
pub mod limits;
mod load;
mod product;
mod rig;
mod surface;
mod text;

pub use bvh_writer::write_bvh;
pub use error::{Error, Fault};
pub use files::read_file;
pub use glb_writer::{Glb, SceneryPart, write_glb, write_scenery};
pub use load::{EXTENSIONS, load, load_bytes};
pub use product::Seal;
pub use rig::{BoneKind, Image, MAX_INFLUENCES, Material, Mesh, Rig, SkinJoint, SpringBone};
pub use text::decode as decode_text;
