//! Capes, flags and skirts. A scene steps them with their characters.

use crate::error::{Outcome, TonusResult};
use crate::handles::{TonusCharacter, TonusName, TonusRig, TonusWrap};
use crate::hosted::Subject;
use crate::math::TonusVec3;
use crate::pointers::{Growing, fill, list, nth, out, write_struct};

/// One of a rig's `clothCount` cloths.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct TonusCloth {
    pub size: u32,
    pub name: TonusName,
    /// The rig's mesh that it moves, or zero. Draw that through a TonusWrap, in place of the cloth's own triangles.
    pub mesh: TonusName,
    pub point_count: u32,
    pub index_count: u32,
    /// sRGB, as 0xRRGGBB.
    pub color: u32,
}

impl Growing for TonusCloth {}

/// What a cloth is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusRig_GetCloth(rig: TonusRig, index: u32, cloth: *mut TonusCloth) -> TonusResult {
    rig.scene.with(|hosted| {
        let own = nth("cloth", hosted.rigs.get(rig.id)?.rig.cloths().iter(), index)?;
        let [red, green, blue] = own.color();
        let found = TonusCloth {
            size: 0,
            name: TonusName::of(own.name()),
            mesh: own.mesh().map(TonusName::of).unwrap_or_default(),
            point_count: own.uvs().len() as u32,
            index_count: 3 * own.triangles().len() as u32,
            color: u32::from_be_bytes([0, red, green, blue]),
        };
        write_struct("cloth", cloth, &found)
    })
}

/// Its triangles, whose both sides are to be drawn, and two texture coordinates for each point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusRig_GetClothMesh(
    rig: TonusRig,
    index: u32,
    indices: *mut u32,
    index_count: u32,
    uvs: *mut f32,
    uv_count: u32,
) -> TonusResult {
    rig.scene.with(|hosted| {
        let own = nth("cloth", hosted.rigs.get(rig.id)?.rig.cloths().iter(), index)?;
        let (corners, coordinates) = (own.triangles().as_flattened(), own.uvs().as_flattened());
        fill(("indices", indices, index_count), corners.len(), corners.iter().copied())?;
        fill(("uvs", uvs, uv_count), coordinates.len(), coordinates.iter().copied())
    })
}

impl Subject<'_> {
    fn cloth_points(&self, index: u32) -> Outcome<(usize, impl Iterator<Item = [f32; 3]>)> {
        let count = nth("cloth", self.actor.rig().cloths().iter(), index)?.uvs().len();
        let undraped = std::iter::repeat(self.actor.place().translation);
        Ok((count, self.actor.shown_cloth(self.shown_time, index as usize).chain(undraped).take(count)))
    }
}

/// Where a cloth's points are shown, in the world. Until its first step they are all at the root.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCharacter_GetClothPoints(
    character: TonusCharacter,
    index: u32,
    points: *mut TonusVec3,
    count: u32,
) -> TonusResult {
    character.with(|it| {
        let (expected, own) = it.cloth_points(index)?;
        fill(("points", points, count), expected, own.map(|point| it.convention.vector_out(point)))
    })
}

/// Fastens a mesh to a cloth. Its `vertices` are relative to the root, in the rest pose. Make it again after retuning.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCreateWrap(
    rig: TonusRig,
    cloth: u32,
    vertices: *const TonusVec3,
    count: u32,
    wrap: *mut TonusWrap,
) -> TonusResult {
    rig.scene.with(|hosted| {
        let (answer, vertices) =
            (out("wrap", wrap)?, hosted.convention.vectors("vertices", list("vertices", vertices, count)?)?);
        let made = hosted.rigs.get(rig.id)?.rig.wrap(cloth as usize, &vertices);
        let made =
            made.ok_or_else(|| TonusResult::WrongLength.because(format!("there is no cloth {cloth}")))?;
        answer.write(TonusWrap { scene: rig.scene, id: hosted.wraps.add((cloth, made))? });
        Ok(())
    })
}

/// Frees a wrap.
#[unsafe(no_mangle)]
pub extern "C" fn tonusDestroyWrap(wrap: TonusWrap) -> TonusResult {
    wrap.scene.with(|hosted| hosted.wraps.remove(wrap.id).map(drop))
}

/// Moves the mesh's `vertices` with the cloth. They come skinned to the pose that is shown, and are in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCharacter_DeformMesh(
    character: TonusCharacter,
    wrap: TonusWrap,
    vertices: *mut TonusVec3,
    count: u32,
) -> TonusResult {
    character.scene.with(|hosted| {
        character.scene.owns("wrap", wrap.scene)?;
        let (convention, cloth) = (hosted.convention, hosted.wraps.get(wrap.id)?.0);
        let points = Vec::from_iter(hosted.subject(character)?.cloth_points(cloth)?.1);
        let mut moved = convention.vectors("vertices", list("vertices", vertices, count)?)?;
        let deformed = hosted.wraps.get(wrap.id)?.1.deform(&points, &mut moved);
        deformed.map_err(|error| TonusResult::WrongLength.because(error.to_string()))?;
        fill(
            ("vertices", vertices, count),
            moved.len(),
            moved.iter().map(|&vertex| convention.vector_out(vertex)),
        )
    })
}
