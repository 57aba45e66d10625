//! Reads rigs and clips, and writes glTF, FBX and BVH.

mod bvh;
mod bvh_writer;
mod encoding;
mod error;
mod euler;
mod fbx;
mod fbx_writer;
mod fence;
mod files;
mod glb_writer;
mod gltf;
mod hash;
mod hierarchy;
mod image_bytes;
pub mod limits;
mod load;
mod product;
mod rig;
mod surface;
mod text;
mod unsimulated;

pub use bvh_writer::write_bvh;
pub use encoding::{Encoding, Undecodable};
pub use error::{Error, Fault};
pub use fbx::FbxNode;
pub use fbx_writer::{Fbx, FbxTake};
pub use fence::Fence;
pub use files::read_file;
pub use glb_writer::{Carried, Glb, SceneryPart, Target, write_glb, write_scenery};
pub use hash::Fnv;
pub use load::{EXTENSIONS, load, load_as, load_bytes, validate_encoding};
pub use product::{Product, Seal};
pub use rig::{BoneKind, Image, MAX_INFLUENCES, Material, Mesh, Rig, SkinJoint, SpringBone, Vrm};
pub use surface::{Influences, smooth_normals};
pub use text::decode as decode_text;
pub use unsimulated::{Kind, OtherKeys, OtherTrack, Subject, Unsimulated};
