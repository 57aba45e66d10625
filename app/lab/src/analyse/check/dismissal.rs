//! Findings that the user has looked at and accepts.

use super::{Diagnosis, Finding};
use crate::Project;
use crate::model::rule::{Dismissal, Rule};
use std::str::FromStr;

impl Dismissal {
    fn covers(&self, finding: &Finding) -> bool {
        (self.rule, &self.bone) == (finding.rule, &finding.bone) && finding.severity <= self.severity
    }
}

impl Project {
    pub fn has_dismissed(&self, finding: &Finding) -> bool {
        self.dismissed.iter().any(|dismissal| dismissal.covers(finding))
    }

    pub fn dismiss(&mut self, finding: &Finding) {
        if !self.has_dismissed(finding) {
            let Finding { rule, bone, severity, .. } = finding.clone();
            self.dismissed.retain(|it| (it.rule, &it.bone) != (rule, &bone));
            self.dismissed.push(Dismissal { rule, bone, severity });
        }
    }
}

impl Diagnosis {
    /// Moves the findings that the project has dismissed out of the others.
    pub fn set_aside(&mut self, project: &Project) {
        self.dismissed.extend(self.findings.extract_if(.., |finding| project.has_dismissed(finding)));
    }
}

/// `RULE` or `RULE:BONE`.
#[derive(Debug, Clone, PartialEq)]
pub struct FindingFilter {
    rule: Rule,
    bone: Option<String>,
}

impl FindingFilter {
    pub fn is(&self, rule: Rule, bone: &Option<String>) -> bool {
        self.rule == rule && (self.bone.is_none() || self.bone == *bone)
    }
}

impl std::fmt::Display for FindingFilter {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.rule.name())?;
        self.bone.iter().try_for_each(|bone| write!(formatter, ":{bone}"))
    }
}

impl FromStr for FindingFilter {
    type Err = tonus_core::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (rule, bone) =
            text.split_once(':').map_or((text, None), |(rule, bone)| (rule, Some(bone.to_owned())));
        Ok(Self { rule: rule.parse()?, bone })
    }
}
