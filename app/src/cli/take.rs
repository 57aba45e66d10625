//! `X.tonus TAKE`: the arguments that choose a take.

use super::{ProjectArgs, in_file};
use anyhow::Result;
use tonus_lab::Document;
use tonus_lab::model::scenario::{Detail, Place};
use tonus_lab::take::{Assignment, Shot, Simulation, Take, TakeRequest};

#[derive(Debug, clap::Args)]
pub struct TakeArgs {
    /// The shot to test on [default: the project's first]
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    /// The clip to play [default: the scenario's, else the first that moves]
    #[arg(long, value_name = "NAME|INDEX")]
    clip: Option<String>,
    /// The profile to play it in [default: the scenario's, else natural]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Frames per second; the physics step belongs to the tuning [default: 60]
    #[arg(long, value_name = "N")]
    fps: Option<f64>,
    /// The take's length [default: the scenario's]
    #[arg(long, value_name = "S")]
    seconds: Option<f64>,
    /// The level of detail, as a game would choose it [default: the scenario's, else full]
    #[arg(long, value_name = "full|reduced|keys", value_parser = parse_detail)]
    detail: Option<Detail>,
    /// Play on the stage of this other scenario
    #[arg(long, value_name = "NAME")]
    stage: Option<String>,
    /// Where on the stage or the level, in metres and degrees [default: the scenario's]
    #[arg(long, value_name = "X,Z[,FACING[,HEIGHT]]", allow_hyphen_values = true)]
    at: Option<Place>,
    /// Override a channel on all, a group (arms, legs, spine, head, tail, upper, lower) or a bone
    #[arg(long = "set", value_name = "BODIES.CHANNEL=VALUE")]
    assignments: Vec<Assignment>,
    #[command(flatten)]
    pub project: ProjectArgs,
}

fn parse_detail(text: &str) -> Result<Detail, &'static str> {
    serde_json::from_value(text.into()).map_err(|_| "write full, reduced or keys")
}

impl TakeArgs {
    pub fn request(&self) -> TakeRequest {
        TakeRequest {
            scenario: self.scenario.clone(),
            clip: self.clip.clone(),
            profile: self.profile.clone(),
            fps: self.fps,
            seconds: self.seconds,
            assignments: self.assignments.clone(),
            solo: None,
            stage_of: self.stage.clone(),
            place: self.at,
            detail: self.detail,
        }
    }

    pub fn simulate(&self) -> Result<(Document, Take)> {
        let document = self.project.open()?;
        let started = Shot::new(&document, &self.request()).and_then(Simulation::with_crowd);
        let take = started.and_then(Simulation::finish);
        Ok((document, take.map_err(in_file(&self.project.file))?))
    }
}
