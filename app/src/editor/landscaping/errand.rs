//! Slow work on a stage, on another thread: making a new one, sweeping it and baking it.

use super::Swept;
use crate::cli::Failure;
use crate::editor::State;
use crate::editor::dialog::Report;
use crate::editor::files::Output;
use crate::editor::job::Job;
use crate::stage_files;
use eframe::egui::Context;
use glam::Vec2;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::time::Duration;
use tonus_lab::analyse::progress::Progress;
use tonus_lab::analyse::sweep;
use tonus_lab::deliver::output::Consent;
use tonus_lab::land::{Land, Recipe};
use tonus_lab::model::scenario::{Place, Setting};
use tonus_lab::take::{TakeRequest, lands};

/// How often a progress bar is drawn while nothing else wakes the window.
const PROGRESS_EVERY: Duration = Duration::from_millis(100);
/// Metres around a new stage's start that are dry and clear, and rise by less than `START_GRADE` of that.
const START_ROOM: f32 = 3.0;
const START_GRADE: f32 = 0.2;
/// Places that are tried for it, on a spiral with one to each three square metres or so.
const START_TRIES: u32 = 4000;
const GOLDEN_ANGLE: f32 = 2.399_963;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Task {
    Generating,
    Sweeping,
    Baking,
}

impl Task {
    pub fn doing(self) -> &'static str {
        match self {
            Self::Generating => "Making the stage",
            Self::Sweeping => "Sweeping",
            Self::Baking => "Baking the stage",
        }
    }

    fn failure(self) -> &'static str {
        match self {
            Self::Generating => "The stage was not made",
            Self::Sweeping => "The stage was not swept",
            Self::Baking => "The stage was not baked",
        }
    }
}

/// Dropping one cancels it.
pub struct Errand {
    pub task: Task,
    watch: Arc<Watch>,
    job: Job<Result<Option<Outcome>, Failure>>,
}

#[derive(Default)]
struct Watch {
    /// The bits of the share that is done, where places are not being counted.
    share: AtomicU32,
    places: Progress,
    is_cancelled: AtomicBool,
}

impl Watch {
    fn proceed(&self, share: f32) -> bool {
        self.share.store(share.to_bits(), Relaxed);
        !self.is_cancelled.load(Relaxed)
    }
}

enum Outcome {
    /// For the scenario with this name.
    Stage(String, Setting),
    Swept(Swept),
    Baked(Report),
    /// Why the stage is not in this folder.
    Unwritten(PathBuf, tonus_lab::Error),
}

impl Errand {
    pub fn share(&self) -> f32 {
        let [done, expected] = self.watch.places.counts();
        if expected > 0 {
            done as f32 / expected as f32
        } else {
            f32::from_bits(self.watch.share.load(Relaxed))
        }
    }
}

impl Drop for Errand {
    fn drop(&mut self) {
        self.watch.is_cancelled.store(true, Relaxed);
        self.watch.places.cancel();
    }
}

impl State {
    pub(in crate::editor) fn errand(&self, task: Task) -> Option<&Errand> {
        self.landscaping.errands.iter().find(|errand| errand.task == task)
    }

    pub(in crate::editor) fn cancel_errand(&mut self, task: Task) {
        self.landscaping.errands.retain(|errand| errand.task != task);
    }

    fn start_errand(
        &mut self,
        context: &Context,
        task: Task,
        run: impl FnOnce(&Watch) -> Result<Option<Outcome>, Failure> + Send + 'static,
    ) {
        self.cancel_errand(task);
        let watch = Arc::new(Watch::default());
        let shared = Arc::clone(&watch);
        self.landscaping.errands.push(Errand { task, watch, job: Job::spawn(context, move || run(&shared)) });
    }

    /// The scenario gets the stage only once it has been generated, so a bad heightmap changes nothing.
    pub(in crate::editor) fn make_stage(&mut self, context: &Context, recipe: Recipe) {
        let scenario = self.shot.scenario.clone();
        self.start_errand(context, Task::Generating, move |watch| {
            let land = lands::land_of(&recipe, &|share| watch.proceed(share))?;
            Ok(Some(Outcome::Stage(scenario, Setting { recipe, place: level_start(&land) })))
        });
    }

    pub(in crate::editor) fn sweep_stage(&mut self, context: &Context) {
        let (document, revision) = (self.document().clone(), self.project.history().revision());
        let (request, plan) = (TakeRequest { place: None, ..self.request() }, self.landscaping.plan);
        self.tab = crate::editor::panels::Tab::Stage;
        self.start_errand(context, Task::Sweeping, move |watch| {
            let sweep = sweep::sweep(&document, &request, plan, &watch.places)?;
            Ok(sweep.map(|sweep| Outcome::Swept(Swept { sweep, request, revision })))
        });
    }

    pub(in crate::editor) fn bake_stage(&mut self, context: &Context, folder: PathBuf, consent: Consent) {
        let Some(recipe) = self.stage().map(|stage| stage.recipe.clone()) else { return };
        let document = self.document().clone();
        self.start_errand(context, Task::Baking, move |watch| {
            let land = lands::land_of(&recipe, &|_| watch.proceed(0.0))?;
            let manifest =
                match stage_files::bake(&document, &land, &folder, &consent, &|it| watch.proceed(it)) {
                    Ok(manifest) => manifest,
                    Err(error) => return Ok(Some(Outcome::Unwritten(folder, error))),
                };
            Ok(manifest.map(|manifest| {
                let lines =
                    vec![format!("It is {manifest}."), format!("The files are in {}.", folder.display())];
                Outcome::Baked(Report { title: "Baked the stage".into(), lines, warnings: Vec::new() })
            }))
        });
    }
}

/// Takes in the errands that have finished.
pub fn work(context: &Context, state: &mut State) {
    for errand in std::mem::take(&mut state.landscaping.errands) {
        let Some(ended) = errand.job.poll() else {
            state.landscaping.errands.push(errand);
            context.request_repaint_after(PROGRESS_EVERY);
            continue;
        };
        match ended.map_err(Failure::from).flatten() {
            Ok(Some(Outcome::Stage(scenario, stage))) => {
                if scenario != state.shot.scenario {
                    state.choose_scenario(scenario);
                }
                state.replace_stage("New stage", Some(stage));
            }
            Ok(Some(Outcome::Swept(swept))) => {
                // The place on show stays so if it is in the new sweep too.
                let place = state.visit().map(|visit| visit.place);
                state.landscaping.visiting = swept.sweep.visits.iter().position(|it| Some(it.place) == place);
                state.notice = swept.sweep.summary();
                state.landscaping.swept = Some(swept);
            }
            Ok(Some(Outcome::Baked(report))) => state.reports.push_back(report),
            Ok(Some(Outcome::Unwritten(folder, error))) => {
                state.refuse_output(errand.task.failure(), error, folder, Output::Stage)
            }
            Ok(None) => {}
            Err(failure) => state.refuse(errand.task.failure(), failure),
        }
    }
}

/// The nearest place to the middle where a character can stand at ease, or else the middle.
fn level_start(land: &Land) -> Place {
    let suits = |at: &Vec2| {
        let level = land.height_at(at.x, at.y);
        let is_easy = |side: Vec2| {
            let Vec2 { x, y: z } = *at + side * START_ROOM;
            let rise = (land.height_at(x, z) - level).abs();
            land.contains(x, z) && land.water_at(x, z).is_none() && rise < START_GRADE * START_ROOM
        };
        [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().all(is_easy)
            && land.obstacles_near(at.x, at.y, START_ROOM).is_empty()
    };
    let spiral = |index: u32| (Vec2::from_angle(GOLDEN_ANGLE * index as f32) * (index as f32).sqrt()).round();
    Place { at: ((0..START_TRIES).map(spiral).find(suits).unwrap_or_default() + 0.0).into(), facing: 0.0 }
}
