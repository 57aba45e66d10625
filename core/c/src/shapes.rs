//! The shapes of things and of held props.

use crate::convention::Convention;
use crate::error::{Outcome, TonusResult};
use crate::handles::{TonusScene, TonusShape};
use crate::math::TonusVec3;
use crate::pointers::{list, out};
use tonus_core::Solid;
use tonus_core::scene::Shape;

type Made = (Shape, Option<Solid>);

unsafe fn create(
    scene: TonusScene,
    shape: *mut TonusShape,
    make: impl FnOnce(Convention) -> Outcome<Made>,
) -> TonusResult {
    scene.with(|hosted| {
        let answer = out("shape", shape)?;
        answer.write(TonusShape { scene, id: hosted.shapes.add(make(hosted.convention)?)? });
        Ok(())
    })
}

fn solid(solid: Solid) -> Outcome<Made> {
    Ok((Shape::solid(&solid)?, Some(solid)))
}

/// Everything below the level plane through its place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCreateFloor(scene: TonusScene, shape: *mut TonusShape) -> TonusResult {
    create(scene, shape, |_| Ok((Shape::floor(), None)))
}

/// A solid box about `center`, with `half` its size along each axis.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCreateBox(
    scene: TonusScene,
    center: TonusVec3,
    half: TonusVec3,
    shape: *mut TonusShape,
) -> TonusResult {
    create(scene, shape, |it| {
        solid(Solid::cuboid(it.vector("center", center)?, it.vector("half", half)?.map(f32::abs)))
    })
}

/// A solid: all points within `radius` of the line from `a` to `b`. It is a sphere if they are equal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCreateCapsule(
    scene: TonusScene,
    a: TonusVec3,
    b: TonusVec3,
    radius: f32,
    shape: *mut TonusShape,
) -> TonusResult {
    create(scene, shape, |it| {
        solid(Solid::capsule(it.vector("a", a)?, it.vector("b", b)?, it.length("radius", radius)?))
    })
}

/// A solid: the convex hull of 4 to 256 points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCreateHull(
    scene: TonusScene,
    points: *const TonusVec3,
    count: u32,
    shape: *mut TonusShape,
) -> TonusResult {
    create(scene, shape, |it| solid(Solid::hull(it.vectors("points", list("points", points, count)?)?)))
}

/// Triangles, each three `indices` into `vertices`. They are solid from both sides, and have no inside.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCreateMesh(
    scene: TonusScene,
    vertices: *const TonusVec3,
    vertex_count: u32,
    indices: *const u32,
    index_count: u32,
    shape: *mut TonusShape,
) -> TonusResult {
    create(scene, shape, |it| {
        let (triangles, []) = list("indices", indices, index_count)?.as_chunks() else {
            return Err(TonusResult::WrongLength.because("`indices` needs three for each triangle"));
        };
        Ok((
            Shape::mesh(&it.vectors("vertices", list("vertices", vertices, vertex_count)?)?, triangles)?,
            None,
        ))
    })
}

/// Terrain about its place. `heights` are in rows of `columns` along X, and the rows follow each other along the other
/// level axis. The grid spans `width` along X, and `depth` along that one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCreateHeightfield(
    scene: TonusScene,
    heights: *const f32,
    count: u32,
    columns: u32,
    width: f32,
    depth: f32,
    shape: *mut TonusShape,
) -> TonusResult {
    create(scene, shape, |it| {
        let heights = list("heights", heights, count)?.iter().map(|&height| it.length("heights", height));
        let (mut heights, [along, across]) = (heights.collect::<Outcome<Vec<f32>>>()?, it.reverses());
        if across {
            heights.reverse();
        }
        if along != across {
            heights.chunks_mut(columns.max(1) as usize).for_each(<[f32]>::reverse);
        }
        let size = [it.length("width", width)?, it.length("depth", depth)?];
        Ok((Shape::heightfield(&heights, columns as usize, size)?, None))
    })
}

/// Frees a shape. Things that were made with it go on.
#[unsafe(no_mangle)]
pub extern "C" fn tonusDestroyShape(shape: TonusShape) -> TonusResult {
    shape.scene.with(|hosted| hosted.shapes.remove(shape.id).map(drop))
}
