//! `tonus simulate`: a take's metrics, and its trace.

use super::take::TakeArgs;
use super::{Force, print, print_json};
use anyhow::Result;
use serde::Serialize;
use serde_json::Value;
use std::path::PathBuf;
use tonus_lab::analyse::metrics::Metrics;
use tonus_lab::analyse::recoil::Recoil;
use tonus_lab::deliver::output::{Author, Kind, Outputs, opening};

/// A trace may be too large to read, so it is known by its first two members.
const TRACE: Kind = Kind {
    recognise: |file, _| {
        let opening = opening(file);
        let second = opening.split(|&byte| byte == b',').nth(1).unwrap_or_default();
        Author::tonus_if(opening.starts_with(b"{\"fps\":") && second.starts_with(b"\"step_hz\":"))
    },
    refusal: "it is not a trace that Tonus wrote",
};

#[derive(Debug, clap::Args)]
pub struct SimulateArgs {
    #[command(flatten)]
    take: TakeArgs,
    /// Write every frame of the take to this file
    #[arg(long, value_name = "T.json")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    scenario: &'a str,
    clip: &'a str,
    profile: Option<&'a str>,
    seconds: f32,
    steps: usize,
    step_us: f32,
    #[serde(flatten)]
    metrics: Metrics,
    #[serde(flatten)]
    recoil: Recoil,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    others: Vec<OtherReport<'a>>,
    #[serde(flatten)]
    crowd: Option<CrowdReport>,
}

/// Both count the first character too.
#[derive(Serialize)]
struct CrowdReport {
    crowd_count: usize,
    crowd_step_us: f32,
}

#[derive(Serialize)]
struct OtherReport<'a> {
    label: &'a str,
    step_us: f32,
    #[serde(flatten)]
    metrics: Metrics,
}

pub fn run(args: &SimulateArgs) -> Result<()> {
    let (document, take) = args.take.simulate()?;
    if let Some(file) = &args.trace {
        let consent = args.force.consent();
        let mut outputs = Outputs::new(&document, &consent);
        outputs.plan([(file, &TRACE)])?;
        outputs.write_with(file, |out| take.write_trace(out))?;
        outputs.commit()?;
    }
    let others = take.labelled_others().map(|(label, other)| OtherReport {
        label,
        step_us: other.step_us as f32,
        metrics: other.metrics(),
    });
    let report = Report {
        scenario: &take.shot.scenario.name,
        clip: take.shot.motion.name(),
        profile: take.shot.profile.as_deref(),
        seconds: take.duration() as f32,
        steps: take.steps(),
        step_us: take.step_us as f32,
        metrics: take.metrics(),
        recoil: take.recoil()?,
        others: others.collect(),
        crowd: take.crowd().next().map(|_| CrowdReport {
            crowd_count: 1 + take.crowd().count(),
            crowd_step_us: take.crowd().chain([&take]).map(|member| member.step_us as f32).sum(),
        }),
    };
    if args.json { print_json(&report) } else { print_fields(&serde_json::to_value(&report)?) }
}

fn print_fields(fields: &Value) -> Result<()> {
    for (name, value) in fields.as_object().into_iter().flatten() {
        match value {
            Value::Null => {}
            Value::String(text) => print(format_args!("{name:<15} {text}"))?,
            Value::Array(others) => {
                others.iter().try_for_each(|other| print("").and_then(|()| print_fields(other)))?
            }
            number if number.is_f64() => {
                print(format_args!("{name:<15} {:.4}", number.as_f64().unwrap_or_default()))?
            }
            other => print(format_args!("{name:<16}{other}"))?,
        }
    }
    Ok(())
}
