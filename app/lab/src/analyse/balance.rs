//! Checks on the gains of a character that stands by itself.

use tonus_core::authoring::{Balance, HUMAN_LEG, Setting};

/// m/s²: the gains are stated against the weight, so their limits are those under Earth's gravity.
const GRAVITY: f32 = 9.81;

/// A setting that would throw the character off the ground.
#[derive(Debug, Clone)]
pub struct LaunchRisk {
    pub setting: &'static Setting<Balance>,
    /// What would happen, and what to do about it.
    pub message: String,
    /// A value at which it would not.
    pub safe_value: f32,
}

impl LaunchRisk {
    /// Gives the setting its safe value.
    pub fn fix(&self, balance: &mut Balance) {
        *(self.setting.value)(balance) = self.safe_value;
    }
}

/// The setting of the hip-height controller that would launch the character, whatever its mass and size.
pub fn launch_risk(balance: &Balance) -> Option<LaunchRisk> {
    let usual = Balance::default();
    let risk = |name: &str, safe_value, message: String| {
        let setting = Balance::SETTINGS.iter().find(|setting| setting.name == name)?;
        Some(LaunchRisk { setting, message, safe_value })
    };
    if balance.carry >= 1.0 {
        let message = format!(
            "Carry lifts more than the character weighs, so its feet lose the ground. Keep it near {}.",
            usual.carry
        );
        return risk("carry", usual.carry, message);
    }
    // Routh's criterion for the hips as a free mass under the controller.
    let most_integral = GRAVITY / HUMAN_LEG * balance.height_p * balance.height_d;
    let spare = 1.0 - balance.carry;
    if balance.windup <= spare || balance.height_i <= most_integral {
        return None;
    }
    let message = format!(
        "After a dip, as in getting up, Integral keeps lifting and throws the character into the air. \
         Keep Windup limit under {spare:.2}."
    );
    risk("windup", usual.windup.min(spare / 2.0), message)
}
