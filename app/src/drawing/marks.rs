//! Bodies, joints and contacts, as marks over the character.

use super::{Layer, Moment};
use glam::Vec3;
use tonus_render::{Color, Overlay};

const BODY: Color = [70, 222, 190, 255];
const OTHER_BODY: Color = [70, 222, 190, 90];
const ITEM: Color = [240, 205, 90, 255];
const SELECTED: Color = [110, 178, 255, 255];
const JOINT: Color = [240, 243, 248, 255];
const LINK: Color = [240, 243, 248, 120];
const LIMIT: Color = [196, 150, 255, 220];
const CONTACT: Color = [255, 84, 112, 255];
/// In character heights.
const LIMIT_LENGTH: f32 = 0.055;
const CONTACT_LENGTH: f32 = 0.05;

/// Which marks are shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, clap::Args)]
pub struct Marks {
    /// Show the shapes that collide
    #[arg(long)]
    pub bodies: bool,
    /// Show the joints and their limits
    #[arg(long)]
    pub joints: bool,
    /// Show where the character presses on something
    #[arg(long)]
    pub contacts: bool,
    /// Whether the bodies that are not selected have none.
    #[arg(skip)]
    pub only_selected: bool,
}

impl Marks {
    pub(super) fn overlay(self, moment: &Moment, selected: &[usize]) -> Overlay {
        let (ragdoll, frames) = (moment.drawable.ragdoll(), moment.bodies(Layer::Simulation));
        let mut overlay = Overlay::default();
        let bodies = || ragdoll.bodies.iter().zip(&moment.binding().bodies).zip(frames).enumerate();
        for (index, ((body, bound), frame)) in bodies() {
            let is_selected = selected.contains(&index);
            if self.only_selected && !is_selected {
                continue;
            }
            if self.bodies {
                overlay.shape(
                    &body.shape,
                    frame,
                    if is_selected {
                        SELECTED
                    } else if selected.is_empty() {
                        BODY
                    } else {
                        OTHER_BODY
                    },
                );
            }
            let Some(parent) = bound.parent.map(|parent| frames[parent]).filter(|_| self.joints) else {
                continue;
            };
            overlay.line(parent.position, frame.position, 1.0, LINK);
            // With a selection, only its limits are drawn, and larger.
            if let Some(limit) = body.limit.filter(|_| is_selected || selected.is_empty()) {
                let length = LIMIT_LENGTH * ragdoll.height * if is_selected { 2.0 } else { 1.0 };
                overlay.limit(&limit, parent.rotation, frame, bound.center, length, LIMIT);
            }
        }
        let (take, bones) = (&moment.drawable.take, moment.frame.detail().bones);
        for item in take.carried(moment.time).filter(|_| self.bodies && selected.is_empty()) {
            overlay.shape(&take.equipment()[item].shape, &take.item_frame(item, bones), ITEM);
        }
        if self.joints && !self.only_selected {
            frames.iter().for_each(|frame| overlay.dot(frame.position, 5.0, JOINT));
        }
        for contact in moment.drawable.take.contacts(moment.time).filter(|_| self.contacts) {
            let point = Vec3::from(contact.point);
            let tip = point + Vec3::from(contact.normal) * CONTACT_LENGTH * ragdoll.height;
            overlay.line(point, tip, 2.0, CONTACT);
            overlay.dot(point, 7.0, CONTACT);
        }
        overlay
    }
}
