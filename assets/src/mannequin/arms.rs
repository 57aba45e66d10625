//! A sword, a club and a shield, as meshes of the rig that each ride on one bone.

use super::RIGHT_GRIP;
use super::bones::{ELBOW, WRIST};
use crate::armature::Armature;
use crate::sculpt::Finish::{Accent, Joint, Shell};
use crate::sculpt::{Loft, Sculpture, Skinning, ring};
use tonus_formats::Mesh;

pub(super) fn meshes(armature: &Armature) -> impl Iterator<Item = Mesh> {
    let items = [("sword", sword as fn(&mut Sculpture)), ("club", club), ("shield", shield)];
    items.into_iter().flat_map(|(name, sculpt)| {
        let mut sculpture = Sculpture::new(armature);
        sculpt(&mut sculpture);
        sculpture.into_item(name)
    })
}

/// So far forward of the middle of the right fist.
fn held(ahead: f32) -> [f32; 3] {
    [RIGHT_GRIP[0] - WRIST[0], RIGHT_GRIP[1] + WRIST[1], WRIST[2] + ahead]
}

fn sword(item: &mut Sculpture) {
    let (hand, [x, y, z]) = (Skinning::rigid("rightHand"), held(0.07));
    let blade = [ring(held(0.08), 0.026, 0.005), ring(held(0.68), 0.02, 0.004)];
    item.add(Shell, &hand, &Loft::forward([0.002, 0.08], &blade).grid(8, 2, 3));
    item.add(Shell, &hand, &Loft::rod(([x - 0.08, y, z], 0.011), ([x + 0.08, y, z], 0.011)).grid(8, 1, 2));
    item.add(Shell, &hand, &Loft::rod((held(-0.08), 0.017), (held(0.07), 0.014)).grid(8, 1, 2));
}

fn club(item: &mut Sculpture) {
    item.add(
        Joint,
        &Skinning::rigid("rightHand"),
        &Loft::rod((held(-0.08), 0.016), (held(0.5), 0.045)).grid(12, 2, 4),
    );
}

fn shield(item: &mut Sculpture) {
    let middle = [ELBOW[0].midpoint(WRIST[0]), ELBOW[1] + 0.06, ELBOW[2]];
    item.add(
        Accent,
        &Skinning::rigid("leftLowerArm"),
        &Loft::upright([0.004, 0.05], &[ring(middle, 0.22, 0.22)]).grid(28, 0, 5),
    );
}
