//! `tonus check`: what is wrong with a project, for a person or for a game's CI.

mod filmstrip;
mod html;
mod junit;
mod markup;
mod plot;

use super::writing::Revision;
use super::{Force, ProjectArgs, exit_status, in_file, print, print_json, tell, tell_written};
use anyhow::{Result, bail};
use serde_json::{Map, Value, json};
use std::path::PathBuf;
use std::process::ExitCode;
use tonus_lab::analyse::check::{
    self, Case, Diagnosis, Expectation, Finding, FindingFilter, Outcome, Plan, Shard,
};
use tonus_lab::analyse::progress::Progress;
use tonus_lab::deliver::output::Outputs;
use tonus_lab::model::rule::Severity;
use tonus_lab::{Document, Project};

#[derive(Debug, clap::Args)]
pub struct CheckArgs {
    /// Check one take, in this scenario [default: the project's own, every clip, and the stock trials]
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    /// Check one take, of this clip
    #[arg(long, value_name = "NAME|INDEX")]
    clip: Option<String>,
    /// Check one take, in this profile
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Apply the fixes that make nothing else worse and change no value that you set, and save
    #[arg(long)]
    fix: bool,
    /// Save the take as the one to stay like; with no take named, every one that was approved before
    #[arg(long, conflicts_with = "fix")]
    approve: bool,
    /// Save a bound on the take, like 'penetration_m<=0.01' or 'peak_deg>=10'
    #[arg(long, value_name = "METRIC<=VALUE")]
    expect: Vec<Expectation>,
    /// Stop reporting what this rule finds now, on one bone or on all, and save
    #[arg(long, value_name = "RULE[:BONE]", conflicts_with = "fix")]
    dismiss: Vec<FindingFilter>,
    /// Report dismissed findings again, and save
    #[arg(long, value_name = "RULE[:BONE]")]
    restore: Vec<FindingFilter>,
    /// Check only the Ith of N parts, so that N machines can share the work
    #[arg(long, value_name = "I/N", conflicts_with_all = ["fix", "approve", "expect", "dismiss", "restore"])]
    shard: Option<Shard>,
    /// Write a report with plots and filmstrips, in one file
    #[arg(long, value_name = "R.html")]
    html: Option<PathBuf>,
    /// Write JUnit XML
    #[arg(long, value_name = "R.xml")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    force: Force,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

/// Written field by field, as a `Value` would give each figure a double's digits.
#[derive(serde::Serialize)]
struct Report<'a> {
    findings: &'a [Finding],
    fixed: &'a [Finding],
    setup: bool,
    takes: Vec<Value>,
    dismissed: &'a [Finding],
}

pub fn run(args: &CheckArgs) -> Result<ExitCode> {
    let (file, progress) = (&args.project.file, Progress::default());
    let has_edits = !(args.expect.is_empty() && args.dismiss.is_empty() && args.restore.is_empty());
    if (args.fix || args.approve || has_edits) && !Project::is_project(file) {
        let reason = "it is not a project, so nothing can be saved in it. Make one with `tonus new`";
        bail!("{}: {reason}", file.display());
    }
    let ((revision, opened), consent) = (Revision::open(file, &args.project.reading)?, args.force.consent());
    let (mut document, mut reports) = (opened.clone(), Outputs::new(&opened, &consent));
    let junit = args.junit.iter().map(|output| (output, &junit::REPORT));
    reports.plan(junit.chain(args.html.iter().map(|output| (output, &html::REPORT))))?;
    let plan = args.prepare(&mut document).map_err(in_file(file))?;
    let (fixed, mut diagnosis) = if args.fix {
        let repair = check::repair(&document, &plan, &progress)?;
        document = repair.document;
        (repair.fixed, repair.diagnosis)
    } else {
        (Vec::new(), check::diagnose(&document, &plan, &progress)?)
    };
    for filter in &args.dismiss {
        let findings = diagnosis.findings.iter().chain(&diagnosis.dismissed);
        let found: Vec<&Finding> = findings.filter(|it| filter.is(it.rule, &it.bone)).collect();
        if found.is_empty() {
            let remedy = "Check without --dismiss to see the rules and bones that there are";
            bail!("{}: there is no finding \"{filter}\" to dismiss. {remedy}", file.display());
        }
        found.into_iter().for_each(|finding| document.project.dismiss(finding));
    }
    diagnosis.set_aside(&document.project);
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    if let Some(output) = &args.junit {
        reports.write(output, junit::report(&name, &diagnosis).as_bytes())?;
    }
    if let Some(output) = &args.html {
        reports.write(output, html::report(&name, &document, &diagnosis).as_bytes())?;
    }
    if document.project != opened.project {
        revision.save(&document)?;
        tell_written(file);
    }
    reports.commit()?;
    args.junit.iter().chain(&args.html).for_each(tell_written);
    if args.json {
        let Diagnosis { findings, dismissed, has_setup, outcomes } = &diagnosis;
        let takes = outcomes.iter().map(take_json).collect();
        print_json(&Report { findings, fixed: &fixed, setup: *has_setup, takes, dismissed })?;
    } else {
        print_findings(&fixed, &diagnosis)?;
    }
    Ok(exit_status(diagnosis.count(Severity::Error) == 0))
}

impl CheckArgs {
    /// Puts the approvals and expectations that are asked for into the document, and says what to check.
    fn prepare(&self, document: &mut Document) -> Result<Plan, tonus_lab::Error> {
        document
            .project
            .dismissed
            .retain(|it| !self.restore.iter().any(|filter| filter.is(it.rule, &it.bone)));
        let is_one = self.scenario.is_some() || self.clip.is_some() || self.profile.is_some();
        let mut case =
            Case::new(document, self.scenario.as_deref(), self.clip.as_deref(), self.profile.as_deref());
        if is_one {
            case.shot(document)?;
        }
        if !self.expect.is_empty() {
            let name = check::own_scenario(document, &case, |it| {
                self.expect.iter().for_each(|bound| bound.add_to(it))
            })?;
            case = Case::of_scenario(document, &name);
        }
        if self.approve {
            let earlier =
                document.project.scenarios.iter().filter(|scenario| scenario.approved.is_some() && !is_one);
            let earlier: Vec<Case> =
                earlier.map(|scenario| Case::of_scenario(document, &scenario.name)).collect();
            for approved in if earlier.is_empty() { vec![case.clone()] } else { earlier } {
                let name = check::approve(document, &approved)?;
                tell(format_args!("approved the take of scenario \"{name}\""));
                case = Case::of_scenario(document, &name);
            }
        }
        let plan = if is_one { Plan::only(case) } else { Plan::whole(document) };
        Ok(match self.shard {
            Some(shard) => plan.shard(shard),
            None => plan,
        })
    }
}

fn take_json(outcome: &Outcome) -> Value {
    let tidy = |value: f32| (f64::from(value) * 1e4).round() / 1e4;
    let figures: Map<String, Value> =
        outcome.figures().map(|(rule, value)| (rule.name().to_owned(), tidy(value).into())).collect();
    let Case { scenario, clip, profile } = &outcome.case;
    json!({"scenario": scenario, "clip": clip, "profile": profile, "seconds": tidy(outcome.seconds), "figures": figures})
}

/// A finding in three lines or so: where, what, and the fix.
fn describe(finding: &Finding) -> Vec<String> {
    let Finding { severity, rule, message, fix, .. } = finding;
    let mut lines = vec![format!("{}[{}] {}", severity.name(), rule.name(), finding.place())];
    lines.push(format!("    {message}"));
    if let Some(fix) = fix {
        lines.push(format!("    Fix: {} ({}).", fix.action, fix.effect));
        lines.extend(fix.caveat().map(|caveat| format!("    {caveat}")));
    }
    lines
}

fn print_findings(fixed: &[Finding], diagnosis: &Diagnosis) -> Result<()> {
    for fix in fixed.iter().filter_map(|finding| finding.fix.as_ref()) {
        print(format_args!("fixed: {} ({})", fix.action, fix.effect))?;
    }
    for (worst, rest) in diagnosis.groups().filter_map(<[Finding]>::split_first) {
        describe(worst).iter().try_for_each(print)?;
        if !rest.is_empty() {
            print(format_args!("    It shows in {} takes, and is worst in this one.", rest.len() + 1))?;
        }
    }
    print(format_args!("{}.", diagnosis.summary()))
}
