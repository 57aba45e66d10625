//! When a channel does nothing, and why.

use tonus_core::authoring::Channel::{self, *};

/// Why a channel has no effect on a body whose values `value` gives, if it has none.
pub fn why_idle(channel: Channel, is_root: bool, value: impl Fn(Channel) -> f32) -> Option<&'static str> {
    let is_off = |other| value(other) == 0.0;
    Some(match channel {
        Mode | Friction | Restitution => return None,
        _ if is_off(Mode) => "the body's mode is animated, so it follows its keys exactly",
        Muscle | MaxTorque | MaxDrift | JointFriction if is_root => {
            "the root body has no joint. Pin is what holds it"
        }
        Damping if is_off(Pin) && (is_root || is_off(Muscle)) => "there is no muscle or pin to damp",
        MaxTorque if is_off(Muscle) => "muscle is 0, so the joint does not pull",
        JointFriction if value(Muscle) >= 1.0 => "it only acts once muscle is under 1 Hz",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn idle(is_root: bool, changed: (Channel, f32)) -> Vec<Channel> {
        let value = |channel: Channel| if channel == changed.0 { changed.1 } else { channel.spec().default };
        Channel::ALL.into_iter().filter(|&channel| why_idle(channel, is_root, value).is_some()).collect()
    }

    #[test]
    fn a_limp_joint_trades_damping_and_torque_for_friction() {
        assert_eq!(idle(false, (Muscle, 5.0)), [JointFriction]);
        assert_eq!(idle(false, (Muscle, 0.0)), [Damping, MaxTorque]);
    }

    #[test]
    fn a_pinned_root_is_damped_but_has_no_joint() {
        assert_eq!(idle(true, (Pin, 4.0)), [Muscle, MaxTorque, MaxDrift, JointFriction]);
    }
}
