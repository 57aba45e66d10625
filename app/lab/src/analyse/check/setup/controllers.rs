//! Gains that would throw a self-balancing character off the ground.

use super::Setup;
use crate::Document;
use crate::analyse::balance::launch_risk;
use crate::analyse::check::Case;
use crate::analyse::check::finding::Reading;
use crate::analyse::check::remedies::Remedy;
use crate::model::rule::Rule;
use crate::model::scenario::STAND;

impl Setup<'_> {
    /// It is laid on the hips, which the controller lifts.
    pub(super) fn launch(&self, document: &Document) -> Option<Reading> {
        let Some(risk) = launch_risk(self.tuning.balance.as_ref()?) else {
            return Some(self.reading(Rule::Launch, 0, 0.0, Default::default));
        };
        let action = format!("Set the balance's {} to {}", risk.setting.label, risk.safe_value);
        let message = risk.message.clone();
        let remedies = vec![
            Remedy::new(action, move |project| risk.fix(project.tuning.balance.get_or_insert_default())),
            Remedy::new("Put the balance back to its stock gains", |project| project.tuning.balance = None),
        ];
        let reading = self.reading(Rule::Launch, 0, 1.0, || (message, remedies));
        let own = self.project.scenarios.iter().find(|scenario| scenario.balance.is_some());
        let standing = Some(own.map_or(STAND, |it| &it.name))
            .filter(|name| self.project.scenario_names().contains(name));
        Some(reading.amended(|finding| finding.case = standing.map(|name| Case::of_scenario(document, name))))
    }
}
