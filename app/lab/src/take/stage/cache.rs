//! The stages that were generated last. A stage is a pure function of its recipe, so keeping one changes no result.

use crate::stage::{Error, Progress, Recipe, Stage};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;
use tonus_core::authoring::validate_bytes;

/// Enough for an edit, its undo and another scenario. Stages that differ by a stroke share nearly all their memory.
const KEPT: usize = 4;

/// A heightmap's length and time, which tell that it was exported again.
type Stamp = Option<(u64, SystemTime)>;

/// The last used first.
static RECENT: Mutex<Vec<(Stamp, Arc<Stage>)>> = Mutex::new(Vec::new());
/// Held while generating, so that takes that start together on one stage generate it once.
static TURN: Mutex<()> = Mutex::new(());

/// The stage of a recipe. One that is not kept is made from the nearest that is, so an edit costs only what it changed.
/// It can take seconds: never call it on the interface's thread.
pub fn generate(recipe: &Recipe, progress: Progress) -> Result<Arc<Stage>, Error> {
    let stamp = stamp_of(recipe);
    if let Some(stage) = kept(recipe, stamp) {
        return Ok(stage);
    }
    let _turn = lock(&TURN);
    if let Some(stage) = kept(recipe, stamp) {
        return Ok(stage);
    }
    recipe.heightmap.iter().try_for_each(|heightmap| validate_heightmap(&heightmap.path))?;
    let earlier = nearest(recipe, stamp);
    // A project's paths are absolute in memory.
    let folder = Path::new("");
    let stage = Arc::new(apart(|| match &earlier {
        Some(earlier) => earlier.regenerate(recipe, folder, progress),
        None => Stage::generate(recipe, folder, progress),
    })?);
    let mut recent = lock(&RECENT);
    recent.insert(0, (stamp, Arc::clone(&stage)));
    recent.truncate(KEPT);
    Ok(stage)
}

/// Names what version control left in a heightmap. Generating finds all else that can be wrong with it.
fn validate_heightmap(path: &Path) -> Result<(), Error> {
    let checked = tonus_formats::read_file(path).map_or(Ok(()), |bytes| validate_bytes(&bytes));
    checked.map_err(|left| Error::Heightmap {
        path: path.to_owned(),
        problem: format!("cannot be read: {left}"),
    })
}

/// Runs parallel work in a pool of its own. The shared pool's threads may all be waiting for their turn, and one that
/// held it could pick up a job that waits for it too.
fn apart<T: Send>(work: impl Fn() -> T + Sync) -> T {
    let pooled =
        || rayon::ThreadPoolBuilder::new().build().map_or_else(|_| work(), |pool| pool.install(&work));
    std::thread::scope(|scope| match std::thread::Builder::new().spawn_scoped(scope, pooled) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(_) => work(),
    })
}

fn kept(recipe: &Recipe, stamp: Stamp) -> Option<Arc<Stage>> {
    let mut recent = lock(&RECENT);
    let index = recent.iter().position(|(own, stage)| *own == stamp && stage.recipe() == recipe)?;
    recent[..=index].rotate_right(1);
    Some(Arc::clone(&recent[0].1))
}

/// The last used of those with the most ground in common.
fn nearest(recipe: &Recipe, stamp: Stamp) -> Option<Arc<Stage>> {
    let differences = |other: &Recipe| {
        let ground = |it: &Recipe| (it.size, it.seed, it.relief, it.roughness, it.cliffs);
        (ground(other) != ground(recipe), other.strokes.len().abs_diff(recipe.strokes.len()))
    };
    let recent = lock(&RECENT);
    let stages = recent.iter().filter(|(own, _)| *own == stamp).map(|(_, stage)| stage);
    stages.min_by_key(|stage| differences(stage.recipe())).cloned()
}

fn stamp_of(recipe: &Recipe) -> Stamp {
    let file = recipe.heightmap.as_ref()?.path.metadata().ok()?;
    Some((file.len(), file.modified().ok()?))
}

/// No panic can leave the list half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
