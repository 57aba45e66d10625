//! Reads rigs and clips, and writes glTF, FBX and BVH.

mod bvh;
mod bvh_writer;
mod constraint;
mod encoding;
mod error;
mod euler;
mod fbx;
mod fbx_node;
mod fbx_writer;
mod fence;
mod files;
mod glb_writer;
mod gltf;
mod hash;
mod hierarchy;
mod image_bytes;
pub mod in_use;
pub mod limits;
mod load;
mod morph;
mod part;
pub mod paths;
mod product;
mod rig;
mod surface;
mod text;
mod unsimulated;

pub use bvh_writer::write_bvh;
pub use constraint::{Constraint, ConstraintKind};
pub use encoding::{Encoding, Undecodable};
pub use error::{Error, Fault};
pub use fbx_node::FbxNode;
pub use fbx_writer::{Fbx, FbxTake};
pub use fence::Fence;
pub use files::read_file;
pub use glb_writer::{Carried, Glb, SceneryPart, Target, write_glb, write_scenery};
pub use hash::Fnv;
pub use load::{EXTENSIONS, load, load_as, load_bytes, load_model, load_scene, validate_encoding};
pub use morph::{Morph, MorphTarget, MorphTrack};
pub use product::{Product, Seal};
pub use rig::{
    BoneKind, Image, MAX_INFLUENCES, Material, Mesh, Rig, Scene, SkinJoint, SpringBone, SpringCollider, Vrm,
    Wrap,
};
pub use surface::{Influences, smooth_normals};
pub use text::decode as decode_text;
pub use unsimulated::{Kind, OtherKeys, OtherTrack, Subject, Unsimulated};
