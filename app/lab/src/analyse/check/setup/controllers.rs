//! Gains that would throw a self-balancing character off the ground.

use super::Setup;
use crate::Document;
use crate::analyse::balance::{LaunchRisk, launch_risks};
use crate::analyse::check::Case;
use crate::analyse::check::finding::Reading;
use crate::analyse::check::remedies::Remedy;
use crate::model::rule::Rule;
use crate::model::scenario::STAND;
use tonus_core::authoring::Balance;

impl Setup<'_> {
    /// It is laid on the hips, which the controller lifts.
    pub(super) fn launch(&self, document: &Document) -> Option<Reading> {
        let risks = launch_risks(self.tuning.balance.as_ref()?);
        let reading = self.reading(Rule::Launch, 0, risks.len() as f32, || {
            let setting = |risk: &LaunchRisk| {
                Some((Balance::SETTINGS.iter().find(|it| it.name == risk.setting)?, risk.safe_value))
            };
            let settings: Vec<_> = risks.iter().filter_map(setting).collect();
            let changes: Vec<_> =
                settings.iter().map(|(it, value)| format!("{} to {value}", it.label)).collect();
            let calm = Remedy::new(format!("Set the balance's {}", changes.join(" and ")), move |project| {
                let balance = project.tuning.balance.get_or_insert_default();
                settings.iter().for_each(|(setting, value)| *(setting.value)(balance) = *value);
            });
            let stock = Remedy::new("Put the balance back to its stock gains", |project| {
                project.tuning.balance = None
            });
            let messages: Vec<&str> = risks.iter().map(|risk| risk.message.as_str()).collect();
            (messages.join(" "), vec![calm, stock])
        });
        let own = self.project.scenarios.iter().find(|scenario| scenario.balance.is_some());
        let standing = Some(own.map_or(STAND, |it| &it.name))
            .filter(|name| self.project.scenario_names().contains(name));
        Some(reading.amended(|finding| {
            finding.case = standing.map(|name| Case::new(document, Some(name), None, None))
        }))
    }
}
