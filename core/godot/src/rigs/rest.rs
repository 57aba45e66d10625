//! A skeleton's rest pose as Tonus saw it. Of an FBX file, Godot keeps the pose that the file was saved in, and Tonus the
//! one that its skin was bound in.

use crate::convert::{to_godot, to_tonus};
use godot::classes::{MeshInstance3D, Skeleton3D};
use godot::prelude::*;
use tonus_core::{Bone, Skeleton, Tuning};

/// Godot's own rest pose, unless a skin's fits the tuning better.
pub fn bones(skeleton: &Gd<Skeleton3D>, tuning: &Tuning, scale: [f32; 3]) -> Vec<Bone> {
    let own = bones_at(skeleton, &[]);
    let fit = |bones: &[Bone]| {
        let fitted = tuning.fit(&Skeleton::in_any_order(bones.to_vec()).ok()?.0, scale);
        Some((tuning.misfits(&fitted).len(), to_godot(&fitted.placement())))
    };
    let Some((misfits @ 1.., placement)) = fit(&own) else { return own };
    let meshes = Vec::from_iter(
        skeleton.get_children().iter_shared().filter_map(|it| it.try_cast::<MeshInstance3D>().ok()),
    );
    let trials =
        meshes.iter().flat_map(|mesh| bound_in(skeleton, mesh)).map(|places| bones_at(skeleton, &places));
    let best = trials.filter_map(|bones| Some((fit(&bones)?, bones))).min_by_key(|((count, _), _)| *count);
    let Some(((_, found), mut bones)) = best.filter(|((count, _), _)| *count < misfits) else { return own };
    // A mesh may have other axes than its skeleton, in which the clips are.
    for bone in bones.iter_mut().filter(|bone| bone.parent.is_none()) {
        bone.rest = to_tonus(placement.affine_inverse() * found * to_godot(&bone.rest));
    }
    bones
}

/// Where a mesh's skin has each bone. The mesh's own space is lost on import, so this gives two guesses at it: the
/// skeleton's, and the one in which the topmost bone is at rest.
fn bound_in(skeleton: &Gd<Skeleton3D>, mesh: &Gd<MeshInstance3D>) -> Vec<Vec<Option<Transform3D>>> {
    let Some(skin) = mesh.get_skin() else { return Vec::new() };
    let mut places = vec![None; skeleton.get_bone_count() as usize];
    for bind in 0..skin.get_bind_count() {
        let bone =
            skeleton.find_bone(&GString::from(&skin.get_bind_name(bind))).max(skin.get_bind_bone(bind));
        let pose = Some(skin.get_bind_pose(bind)).filter(|it| it.basis.determinant() != 0.0);
        if let Some(place) = usize::try_from(bone).ok().and_then(|bone| places.get_mut(bone)) {
            *place = pose.map(|it| it.affine_inverse());
        }
    }
    let Some((top, bound)) = (0..).zip(&places).find_map(|(bone, place)| Some((bone, (*place)?))) else {
        return Vec::new();
    };
    let aligned = skeleton.get_bone_global_rest(top) * bound.affine_inverse();
    let sized = Transform3D::IDENTITY.scaled(aligned.basis.get_scale());
    [sized, aligned].map(|space| places.iter().map(|place| place.map(|it| space * it)).collect()).into()
}

/// A bone that has no place in the skeleton's space rests on its parent as Godot has it.
fn bones_at(skeleton: &Gd<Skeleton3D>, places: &[Option<Transform3D>]) -> Vec<Bone> {
    fn place_of(skeleton: &Gd<Skeleton3D>, places: &[Option<Transform3D>], bone: i32) -> Transform3D {
        let on_its_parent =
            || place_of(skeleton, places, skeleton.get_bone_parent(bone)) * skeleton.get_bone_rest(bone);
        usize::try_from(bone)
            .map_or(Transform3D::IDENTITY, |index| places[index].unwrap_or_else(on_its_parent))
    }
    let bone = |index: i32| {
        let (parent, place) =
            (skeleton.get_bone_parent(index), places.get(index as usize).copied().flatten());
        let rest = place.map_or(skeleton.get_bone_rest(index), |it| {
            place_of(skeleton, places, parent).affine_inverse() * it
        });
        Bone {
            name: skeleton.get_bone_name(index).to_string(),
            parent: parent.try_into().ok(),
            rest: to_tonus(rest),
        }
    };
    (0..skeleton.get_bone_count()).map(bone).collect()
}
