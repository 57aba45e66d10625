//! A chain of links that hangs from an anchor: the test piece for calming joints.

use crate::armature::{Armature, Joint};
use crate::sculpt::{Finish, Loft, Sculpture, Skinning, ring};
use glam::Vec3;
use tonus_formats::Rig;

/// The links' bones, from the top.
pub const LINKS: [&str; 10] =
    ["link1", "link2", "link3", "link4", "link5", "link6", "link7", "link8", "link9", "link10"];
/// The bone that the first link hangs from.
pub const ANCHOR: &str = "anchor";
/// Metres from one link's joint to the next.
pub const LINK_LENGTH: f32 = 0.3;
/// Metres.
pub const LINK_RADIUS: f32 = 0.045;
/// The Y of the first link's joint, in metres.
const TOP: f32 = 3.0;

/// Ten links of [`LINK_LENGTH`] that hang straight down to the floor. It has no clips.
pub fn chain() -> Rig {
    let height = |link: usize| TOP - LINK_LENGTH * link as f32;
    let mut joints: Vec<Joint> = vec![(ANCHOR, "", [0.0, TOP + 0.06, 0.0])];
    for (link, name) in LINKS.into_iter().enumerate() {
        joints.push((name, joints[link].0, [0.0, height(link), 0.0]));
    }
    let armature = Armature::new(&joints, &[]);
    let mut skin = Sculpture::new(&armature);
    let block = [TOP + 0.03, TOP + 0.1].map(|y| ring([0.0, y, 0.0], 0.11, 0.11).square(4.0));
    skin.add(Finish::Joint, &Skinning::rigid(ANCHOR), &Loft::upright([0.015; 2], &block).grid(24, 1, 3));
    for (link, name) in LINKS.into_iter().enumerate() {
        let (joint, bone) = (Vec3::Y * height(link), Skinning::rigid(name));
        let [top, bottom] = [0.075, LINK_LENGTH - 0.075].map(|down| (joint - Vec3::Y * down).to_array());
        skin.add(Finish::Accent, &bone, &Loft::ball(joint.into(), 0.036).grid(12, 0, 3));
        skin.add(Finish::Shell, &bone, &Loft::rod((bottom, LINK_RADIUS), (top, LINK_RADIUS)).grid(14, 1, 3));
    }
    skin.into_rig(Vec::new())
}
