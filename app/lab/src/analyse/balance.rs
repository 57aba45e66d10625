//! Checks on the gains of a character that stands by itself.

use tonus_core::authoring::{Balance, HUMAN_LEG};

/// m/s²: the gains are stated against the weight, so their limits are those under Earth's gravity.
const GRAVITY: f32 = 9.81;

/// A setting that would throw the character off the ground.
#[derive(Debug, Clone, PartialEq)]
pub struct LaunchRisk {
    /// Its name in [`Balance::SETTINGS`].
    pub setting: &'static str,
    /// What would happen, and what to do about it.
    pub message: String,
    /// A value at which it would not.
    pub safe_value: f32,
}

impl LaunchRisk {
    /// Gives the setting its safe value.
    pub fn fix(&self, balance: &mut Balance) {
        for setting in Balance::SETTINGS.iter().filter(|setting| setting.name == self.setting) {
            *(setting.value)(balance) = self.safe_value;
        }
    }
}

/// The settings of the hip-height controller that would launch the character, whatever its mass and size.
pub fn launch_risks(balance: &Balance) -> Vec<LaunchRisk> {
    let usual = Balance::default();
    let risk = |setting, safe_value, message: String| LaunchRisk { setting, message, safe_value };
    if balance.carry >= 1.0 {
        let message = format!(
            "Carry lifts more than the character weighs, so its feet lose the ground. Keep it near {}.",
            usual.carry
        );
        return vec![risk("carry", usual.carry, message)];
    }
    // Routh's criterion for the hips as a free mass under the controller.
    let most_integral = GRAVITY / HUMAN_LEG * balance.height_p * balance.height_d;
    let spare = 1.0 - balance.carry;
    if balance.windup <= spare || balance.height_i <= most_integral {
        return Vec::new();
    }
    let message = format!(
        "After a dip, as in getting up, Integral keeps lifting and throws the character into the air. \
         Keep Windup limit under {spare:.2}."
    );
    vec![risk("windup", usual.windup.min(spare / 2.0), message)]
}
