//! What a check finds: one thing that is wrong, its fix, and all that one take showed.

use super::Case;
use super::remedies::Remedy;
use crate::model::rule::{Rule, Severity};
use serde::Serialize;
use serde::ser::SerializeStruct;

#[derive(Debug, Clone)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    pub bone: Option<String>,
    /// The take in which it shows.
    pub case: Option<Case>,
    /// Seconds into that take.
    pub time: Option<f32>,
    /// The rule's figure.
    pub value: f32,
    /// What is seen and why, in an animator's words.
    pub message: String,
    pub fix: Option<Fix>,
    /// What is worth trying, the likeliest first.
    pub(super) remedies: Vec<Remedy>,
}

impl Finding {
    pub(super) fn is_like(&self, other: &Self) -> bool {
        (self.rule, self.severity, &self.bone) == (other.rule, other.severity, &other.bone)
    }

    /// The take that found it. One that only shows a fault of the set-up does not count.
    pub(super) fn watched_case(&self) -> Option<&Case> {
        self.case.as_ref().filter(|_| !self.rule.is_of_setup())
    }

    /// "leftHand, wall · punch · natural at 0.52 s".
    pub fn place(&self) -> String {
        let at = self.time.map(|time| format!(" at {time:.2} s")).unwrap_or_default();
        let take = self.case.as_ref().map(|case| format!("{case}{at}"));
        self.bone.iter().cloned().chain(take).collect::<Vec<_>>().join(", ")
    }
}

impl Serialize for Finding {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut fields, case) = (serializer.serialize_struct("Finding", 10)?, self.case.as_ref());
        fields.serialize_field("rule", &self.rule)?;
        fields.serialize_field("severity", &self.severity)?;
        fields.serialize_field("bone", &self.bone)?;
        fields.serialize_field("scenario", &case.map(|case| &case.scenario))?;
        fields.serialize_field("time", &self.time)?;
        fields.serialize_field("message", &self.message)?;
        fields.serialize_field("fix", &self.fix)?;
        fields.serialize_field("clip", &case.map(|case| &case.clip))?;
        fields.serialize_field("profile", &case.map(|case| &case.profile))?;
        fields.serialize_field("value", &self.value)?;
        fields.end()
    }
}

/// A rule's figure, whether or not it is too high.
#[derive(Debug, Clone)]
pub(super) struct Reading {
    pub rule: Rule,
    /// The set-up is read per bone, and a take for its worst one.
    pub bone: Option<String>,
    pub value: f32,
    pub finding: Option<Finding>,
}

impl Reading {
    /// `tell` gives the message and the remedies, and is asked only if the figure is too high for this size.
    pub fn new(
        rule: Rule,
        bone: Option<&str>,
        value: f32,
        size: f32,
        tell: impl FnOnce() -> (String, Vec<Remedy>),
    ) -> Self {
        let bone = bone.map(str::to_owned);
        let finding = rule.judge(value, size).map(|severity| {
            let (message, remedies) = tell();
            let bone = bone.clone();
            Finding { rule, severity, bone, case: None, time: None, value, message, fix: None, remedies }
        });
        Self { rule, bone, value, finding }
    }

    pub fn unplayable(message: String) -> Self {
        Self::new(Rule::Unplayable, None, 1.0, 1.0, || (message, Vec::new()))
    }

    /// Says when in its take the finding shows.
    pub fn at(self, time: f32) -> Self {
        self.amended(|finding| finding.time = Some(time))
    }

    pub fn amended(mut self, amend: impl FnOnce(&mut Finding)) -> Self {
        self.finding.as_mut().map(amend);
        self
    }

    /// Whether it reads what that rule read on that bone. In a take, the worst bone may change.
    pub fn is_of(&self, rule: Rule, bone: &Option<String>) -> bool {
        self.rule == rule && (!rule.is_of_setup() || self.bone == *bone)
    }

    pub fn severity(&self) -> Option<Severity> {
        self.finding.as_ref().map(|finding| finding.severity)
    }
}

/// An edit that has been simulated.
#[derive(Debug, Clone, Serialize)]
pub struct Fix {
    /// What it does: "Raise the substeps from 4 to 8".
    pub action: String,
    /// "stretch 9.1 cm → 0.4 cm, +6 µs".
    pub effect: String,
    /// The rule's figure.
    pub before: f32,
    pub after: f32,
    /// Microseconds added to each step.
    pub cost_us: f32,
    /// Whether the finding is gone, and not only smaller.
    pub clears: bool,
    /// Whether it undoes something that the user set, so that only the user may apply it.
    pub changes_your_value: bool,
    /// What it makes worse, in the set-up or in the take that it was tried on.
    pub worsens: Vec<&'static str>,
    #[serde(skip)]
    pub(super) remedy: Remedy,
}

/// The worst body's figure on every frame of a take.
#[derive(Debug, Clone)]
pub struct Curve {
    /// `None` is the degrees from the keyframes.
    pub rule: Option<Rule>,
    pub values: Vec<f32>,
}

/// What one take showed.
#[derive(Debug, Clone)]
pub struct Outcome {
    pub case: Case,
    pub seconds: f32,
    /// The mean angle from the keyframes, while nothing disturbs the character.
    pub(super) tracking_deg: f32,
    /// The distance from the keyframes, then each rule that found something.
    pub curves: Vec<Curve>,
    pub(super) readings: Vec<Reading>,
}

impl Outcome {
    /// Each rule's figure.
    pub fn figures(&self) -> impl Iterator<Item = (Rule, f32)> {
        self.readings.iter().map(|reading| (reading.rule, reading.value))
    }
}
