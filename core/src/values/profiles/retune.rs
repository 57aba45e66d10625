//! Carries the profiles' weights over to another tuning.

use super::{BoundRule, Profiles};

impl Profiles {
    /// Call on profiles that are new, and so have only their default on. That stays on only in place of a
    /// profile that the game had chosen and that is gone.
    pub fn resume(&mut self, old: &Self) {
        let default = self.weights.iter().position(|weight| weight.by_game.goal > 0.0);
        for (layer, weight) in self.layers.iter().zip(&mut self.weights) {
            let before = old.layers.iter().position(|before| before.name == layer.name);
            *weight = before.map(|index| old.weights[index]).unwrap_or_default();
        }
        let mut chosen = old.layers.iter().zip(&old.weights).filter(|(_, weight)| weight.by_game.goal > 0.0);
        let lost_one = chosen.any(|(gone, _)| self.layers.iter().all(|layer| layer.name != gone.name));
        if let Some(default) = default.filter(|_| lost_one) {
            let priority = self.layers[default].priority;
            let mut peers = self.layers.iter().zip(&self.weights).filter(|(it, _)| it.priority == priority);
            if peers.all(|(_, weight)| weight.by_game.goal == 0.0) {
                self.weights[default].by_game.start(1.0, 0.0);
            }
        }
        for (bound, hold) in self.rules.iter().zip(&mut self.holds) {
            let is_same =
                |it: &BoundRule| it.rule.when == bound.rule.when && it.rule.profile == bound.rule.profile;
            *hold = old.rules.iter().position(is_same).and_then(|index| old.holds[index]);
        }
    }
}
