//! The form of a scenario's crowd, and of its level of detail.

use crate::editor::widgets::form::{self, Scale};
use eframe::egui::Ui;
use tonus_lab::model::scenario::{Crowd, Detail, Scenario};

/// `size` is the character's, against a human.
pub fn show(ui: &mut Ui, size: f32, scenario: &mut Scenario) {
    let levels = [
        (Detail::Full, "Full", "As you tuned it."),
        (Detail::Reduced, "Reduced", "Cheaper physics, for characters at a distance."),
        (Detail::Keys, "Keys", "Only the keyframes, unless it is limp or stands by itself."),
    ];
    let help = "Previews a level of detail, which a game chooses for each character.";
    form::choice(ui, "Detail", help, &levels, &mut scenario.detail);

    let mut has_crowd = scenario.crowd.is_some();
    ui.add_enabled_ui(has_crowd || scenario.can_have_crowd(), |ui| {
        let help =
            "Puts more of the character around it, each simulated. A companion or a bout cannot have one.";
        form::switch(ui, "Crowd", help, &mut has_crowd);
    });
    let usual = Crowd { spacing: Crowd::default().spacing * size, ..Crowd::default() };
    scenario.crowd = has_crowd.then(|| scenario.crowd.unwrap_or(usual));
    let Some(crowd) = &mut scenario.crowd else { return };

    let (least, most) = Crowd::COUNTS.into_inner();
    let scale = Scale { allowed: least as f32..=most as f32, full: 200.0, unit: "" };
    let help = "How many there are, with the one in the middle. Every edit simulates them all.";
    crowd.count = form::whole(ui, "Characters", help, scale, crowd.count as f32) as u32;
    let scale = Scale { allowed: 0.0..=1000.0, full: 5.0 * size, unit: "m" };
    let help = "How far apart neighbours start. They do not collide with each other.";
    form::number(ui, "Spacing", help, scale, &mut crowd.spacing);
    let scale = Scale { allowed: 0.0..=180.0, full: 180.0, unit: "°" };
    form::number(ui, "Facing within", "How far each may face to either side.", scale, &mut crowd.turn);
    let mut by_distance = crowd.full_within.is_some();
    form::switch(
        ui,
        "By distance",
        "Gives less detail to those who are far from the middle.",
        &mut by_distance,
    );
    crowd.full_within = by_distance.then(|| crowd.full_within.unwrap_or(2.0 * crowd.spacing));
    if let Some(reach) = &mut crowd.full_within {
        let scale = Scale { allowed: 0.0..=1000.0, full: 20.0 * size, unit: "m" };
        let help = "Beyond this they are reduced, and beyond twice this they have only their keyframes.";
        form::number(ui, "Full within", help, scale, reach);
    }
    let scale = Scale { allowed: 0.0..=9999.0, full: 100.0, unit: "" };
    let help = "Another number gives other places, directions and timing.";
    let seed = form::whole(ui, "Crowd seed", help, scale, crowd.seed as f32);
    // A large seed from a file is rounded on its way to the field.
    if seed != crowd.seed as f32 {
        crowd.seed = seed as u32;
    }
}
