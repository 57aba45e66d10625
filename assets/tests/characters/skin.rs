use crate::{MANNEQUIN, extent, rigs, skinned};
use glam::Vec3;
use tonus_formats::write_glb;

#[test]
fn each_character_stands_on_the_floor_at_its_stated_height() {
    for (rig, height) in rigs().into_iter().zip([1.8, 0.72, 0.45]) {
        let skin = skinned(rig, rig.skeleton.rest_pose());
        assert!(extent(&skin, Vec3::NEG_Y).abs() < 0.001);
        assert!((extent(&skin, Vec3::Y) - height).abs() < 0.005, "{}", extent(&skin, Vec3::Y));
    }
}

#[test]
fn the_mannequin_keeps_to_its_triangle_budget() {
    let triangles: usize = MANNEQUIN.meshes.iter().map(|mesh| mesh.indices.len() / 3).sum();
    assert!((8_000..=16_000).contains(&triangles), "{triangles}");
}

#[test]
fn weights_sum_to_one_strongest_first_and_normals_have_unit_length() {
    for mesh in rigs().into_iter().flat_map(|rig| &rig.meshes) {
        for (weights, &normal) in mesh.weights.iter().zip(&mesh.normals) {
            assert!((weights.iter().sum::<f32>() - 1.0).abs() < 1e-5);
            assert!(weights.is_sorted_by(|a, b| a >= b));
            assert!(Vec3::from(normal).is_normalized());
        }
    }
}

#[test]
fn shells_face_outward_on_both_sides_of_the_body() {
    for rig in rigs() {
        let shell = &rig.meshes[0];
        let (mut volume, mut agreeing) = (0.0, 0);
        for triangle in shell.indices.chunks(3) {
            let [a, b, c] = [0, 1, 2].map(|corner| Vec3::from(shell.positions[triangle[corner] as usize]));
            let normal: Vec3 =
                triangle.iter().map(|&corner| Vec3::from(shell.normals[corner as usize])).sum();
            volume += a.dot(b.cross(c));
            agreeing += usize::from((b - a).cross(c - a).dot(normal) > 0.0);
        }
        assert!(volume > 0.0);
        // A few slivers in the sharpest creases may disagree with their smoothed normals.
        assert!(agreeing * 100 >= shell.indices.len() / 3 * 99);
    }
}

#[test]
fn generation_is_deterministic() {
    let again = [tonus_assets::mannequin(), tonus_assets::quadruped(), tonus_assets::droid()];
    for (first, second) in rigs().into_iter().zip(&again) {
        assert!(write_glb(first) == write_glb(second));
    }
}
