//! `tonus tune`: values that reach some goals.

use super::take::TakeArgs;
use super::writing::Revision;
use super::{exit_status, in_file, print, print_json, reporting, tell};
use anyhow::{Result, bail};
use serde::Serialize;
use std::process::ExitCode;
use std::time::Duration;
use tonus_core::authoring::Channel;
use tonus_lab::analyse::progress::Progress;
use tonus_lab::analyse::tune::{Goal, GoalResult, Outcome, Scope, other_profiles, tune};
use tonus_lab::{Document, Project};

/// Between lines of progress.
const PROGRESS_PERIOD: Duration = Duration::from_secs(1);

#[derive(Debug, clap::Args)]
pub struct TuneArgs {
    #[command(flatten)]
    take: TakeArgs,
    /// tracking_deg, peak_deg, recover_s, overshoot, stagger_steps, distance_m or penetration_m; METRIC<=VALUE is a ceiling; or solver=cheapest
    #[arg(long = "goal", value_name = "METRIC=VALUE", required = true, num_args = 1..)]
    goals: Vec<Goal>,
    /// Vary and measure only this group or bone, and its other side [default: all]
    #[arg(long, value_name = "BODIES")]
    bodies: Vec<String>,
    /// The channels to vary [default: muscle,damping,assist]
    #[arg(long, value_name = "CHANNEL,…", value_delimiter = ',', value_parser = channel_named)]
    vary: Vec<Channel>,
    /// Let a goal for a hit change the reactions that fire, in every profile
    #[arg(long)]
    vary_reactions: bool,
    /// Leave alone BODIES.CHANNEL, BODIES, reaction.VALUE or reaction, besides the project's locks and each --set
    #[arg(long = "lock", value_name = "WHAT")]
    locks: Vec<String>,
    /// Tune on this clip too; a goal is then for the take with the largest figure
    #[arg(long, value_name = "NAME|INDEX")]
    also_clip: Vec<String>,
    /// Tune in this scenario too, with every clip
    #[arg(long, value_name = "NAME")]
    also_scenario: Vec<String>,
    /// Chooses where to look again if the first search misses
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write the values into the project as this profile, with any change to a reaction or the solver
    #[arg(long, value_name = "PROFILE")]
    save: Option<String>,
    /// Let --save replace a profile other than the one that plays, or change a chain's as well
    #[arg(long)]
    force: bool,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    outcome: &'a Outcome,
    saved: bool,
    seed: u64,
}

fn channel_named(name: &str) -> Result<Channel, String> {
    let known = || Channel::ALL.map(|channel| channel.spec().name).join(", ");
    Channel::from_name(name).ok_or_else(|| format!("the channels are {}", known()))
}

pub fn run(args: &TuneArgs) -> Result<ExitCode> {
    let file = &args.take.project.file;
    if args.save.is_some() && !Project::is_project(file) {
        bail!("{}: --save needs a project. Make one with `tonus new`", file.display());
    }
    let (revision, mut document) = Revision::open(file, &args.take.project.reading)?;
    let outcome = args.search(&document).map_err(in_file(file))?;
    if let Some(profile) = &args.save {
        if outcome.replaces_another_profile && !args.force {
            bail!(
                "{}: profile \"{profile}\" has values of its own, and saving would replace them with another's. \
                 Save under a new name, tune that profile itself with --profile, or give --force",
                file.display()
            );
        }
        document.project.tuning = outcome.tuning.clone();
        revision.save(&document)?;
    }
    if args.json {
        print_json(&Report { outcome: &outcome, saved: args.save.is_some(), seed: args.seed })?;
    } else {
        print_outcome(&outcome)?;
    }
    for missed in outcome.goals.iter().filter(|goal| !goal.met) {
        let (name, goal, nearest) = (missed.metric.name(), missed.goal, missed.after);
        tell(format_args!(
            "missed {name}={goal}: the nearest, with no more sag or foot slide, is {nearest:.4}. \
             Ask for less, unlock something, or vary more with --vary or --vary-reactions"
        ));
    }
    match &args.save {
        Some(profile) => tell(format_args!("wrote profile \"{profile}\" to {}", file.display())),
        None => tell(format_args!("nothing was written; --save PROFILE keeps these values")),
    }
    outcome.notes.iter().for_each(|note| tell(format_args!("note: {note}")));
    Ok(exit_status(outcome.met))
}

impl TuneArgs {
    fn scope(&self, project: &Project) -> Result<Scope> {
        let mut scope = Scope {
            profile: self.save.clone(),
            varies_reactions: self.vary_reactions,
            ..Scope::of(self.take.request())
        };
        scope.widen(&self.also_clip, &self.also_scenario);
        scope.bodies.extend(project.bodies_in(&self.bodies)?);
        self.locks.iter().try_for_each(|lock| scope.locks.add(project, lock))?;
        if !self.vary.is_empty() {
            scope.channels.clone_from(&self.vary);
        }
        Ok(scope)
    }

    /// Searches, with a line of progress every second. Ctrl+C cancels it, and nothing is written before the end.
    fn search(&self, document: &Document) -> Result<Outcome> {
        let (scope, progress) = (self.scope(&document.project)?, &Progress::default());
        if let Some(saved) = self.save.as_ref().filter(|_| !self.force)
            && let Some(other) = other_profiles(document, &scope)?.first()
        {
            bail!(
                "--save {saved}: it would also change profile \"{other}\", which holds values of these bodies. \
                 Tune that one by itself with --save {other}, leave its bodies out of --bodies and --set, or give --force"
            );
        }
        let report = || {
            if progress.done() > 1 {
                let (trials, miss) = (progress.done(), 100.0 * progress.miss());
                tell(format_args!("tuning: {trials} tried, the best is {miss:.0}% off"));
            }
        };
        Ok(reporting(PROGRESS_PERIOD, report, || tune(document, &scope, &self.goals, self.seed, progress))?)
    }
}

fn print_outcome(outcome: &Outcome) -> Result<()> {
    for GoalResult { metric, goal, before, after, met } in &outcome.goals {
        let (name, verdict) = (metric.name(), if *met { "met" } else { "missed" });
        print(format_args!("{name:<16}{before:.4} -> {after:.4}  goal {goal}, {verdict}"))?;
    }
    let (before, after) = (&outcome.before, &outcome.after);
    print(format_args!("{:<16}{:.4} -> {:.4}", "sag_m", before.sag_m, after.sag_m))?;
    print(format_args!("{:<16}{:.4} -> {:.4}", "foot_slide_m", before.foot_slide_m, after.foot_slide_m))?;
    print("")?;
    if outcome.changes.is_empty() {
        return print("no value changes");
    }
    let places: Vec<String> = outcome.changes.iter().map(|change| change.place.to_string()).collect();
    let width = places.iter().map(|place| place.chars().count()).max().unwrap_or(0);
    let mut lines = places.iter().zip(&outcome.changes);
    lines.try_for_each(|(place, change)| {
        print(format_args!("{place:<width$}  {} -> {}", change.before, change.after))
    })
}
