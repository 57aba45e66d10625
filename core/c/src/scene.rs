//! Making and stepping a scene.

use crate::convention::{Convention, finite, positive_or};
use crate::error::{Outcome, TonusResult, guard, lock, without_panic};
use crate::handles::{Table, TonusScene, TonusTuning};
use crate::hosted::{Hosted, TonusRunJobs};
use crate::math::TonusVec3;
use crate::pointers::{Growing, optional, out, read_struct};
use std::ffi::c_void;
use std::sync::Mutex;
use tonus_core::Error;
use tonus_play::{Jobs, World};

/// How a game measures its world. All zeros is Y up, right-handed and in metres, as glTF and Godot are. Unity sets
/// `leftHanded`. Unreal sets `zUp`, `leftHanded` and 100 `unitsPerMeter`.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct TonusSceneDef {
    pub size: u32,
    pub z_up: bool,
    pub left_handed: bool,
    /// 0 stands for 1.
    pub units_per_meter: f32,
    /// The scene has the step and the gravity that this was previewed with. With none, those are 60 Hz and 9.81 m/s².
    pub like: TonusTuning,
    /// Another rate, from 10 to 1,000, unless it is 0.
    pub step_hz: f32,
    /// Another gravity, unless it is null.
    pub gravity: *const TonusVec3,
    /// The game's job system. With none, a step stays on the thread that asks for it.
    pub run_jobs: TonusRunJobs,
    pub jobs_user: *mut c_void,
}

impl Growing for TonusSceneDef {}

/// Makes an empty scene, which has no floor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCreateScene(def: *const TonusSceneDef, scene: *mut TonusScene) -> TonusResult {
    guard(|| {
        let (def, answer) = (read_struct("def", def)?, out("scene", scene)?);
        let convention = Convention::new(
            def.z_up,
            def.left_handed,
            positive_or("unitsPerMeter", def.units_per_meter, 1.0)?,
        );
        let like = (def.like.id != 0).then(|| def.like.get()).transpose()?;
        let (seconds, gravity) =
            like.map_or((1.0 / 60.0, [0.0, -9.81, 0.0]), |it| (it.step_seconds(), it.gravity()));
        let seconds = if def.step_hz == 0.0 { seconds } else { def.step_hz.recip() };
        let gravity = optional(def.gravity).map_or(Ok(gravity), |it| convention.vector("gravity", it))?;
        let hosted = Hosted {
            world: World::new(seconds, gravity, 0.0)?,
            convention,
            gravity,
            jobs: (def.run_jobs, def.jobs_user.expose_provenance()),
            shapes: Table::new("shape"),
            rigs: Table::new("rig"),
            wraps: Table::new("wrap"),
            pose: Vec::new(),
        };
        answer.write(hosted.register()?);
        Ok(())
    })
}

/// Frees a scene, and all that was made in it.
#[unsafe(no_mangle)]
pub extern "C" fn tonusDestroyScene(scene: TonusScene) -> TonusResult {
    guard(|| scene.destroy())
}

/// Plays a frame of any length, toward the poses and places that were set for its end. It takes the steps that are due,
/// and shows an instant at most one step earlier. A frame counts as 0.1 s at most.
#[unsafe(no_mangle)]
pub extern "C" fn tonusScene_Advance(scene: TonusScene, seconds: f32) -> TonusResult {
    scene.stepping(|hosted| {
        let seconds = finite("seconds", seconds)?;
        on_the_games_jobs(hosted, |world, jobs| world.advance(seconds, jobs))
    })
}

/// For a game with a fixed step of the same length: takes exactly one step, and shows its end.
#[unsafe(no_mangle)]
pub extern "C" fn tonusScene_Step(scene: TonusScene) -> TonusResult {
    scene.stepping(|hosted| on_the_games_jobs(hosted, World::step))
}

/// For such a game's frames: shows the instant that is `share` of the way through the last step, from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn tonusScene_Show(scene: TonusScene, share: f32) -> TonusResult {
    scene.with(|hosted| finite("share", share).map(|share| hosted.world.show_share(share)))
}

/// Makes `origin` the world's origin. Nothing feels that. From then on, pass places from the new origin.
#[unsafe(no_mangle)]
pub extern "C" fn tonusScene_ShiftOrigin(scene: TonusScene, origin: TonusVec3) -> TonusResult {
    scene.with(|hosted| Ok(hosted.world.shift_origin(hosted.convention.vector("origin", origin)?)?))
}

/// What a [`crate::hosted::TonusTask`]'s context points to.
struct Job<'a> {
    task: &'a (dyn Fn() + Sync),
    outcome: &'a Mutex<Outcome>,
}

unsafe extern "C" fn work_on(context: *mut c_void) {
    let Some(Job { task, outcome }) = context.cast::<Job>().as_ref() else { return };
    if let Err(failure) = without_panic(|| {
        task();
        Ok(())
    }) {
        *lock(outcome) = Err(failure);
    }
}

fn on_the_games_jobs(
    hosted: &mut Hosted,
    work: impl FnOnce(&mut World, Jobs) -> Result<(), Error>,
) -> Outcome {
    let ((run_jobs, user), outcome) = (hosted.jobs, Mutex::new(Ok(())));
    work(&mut hosted.world, &|count, task| {
        let (mut job, user) = (Job { task, outcome: &outcome }, std::ptr::with_exposed_provenance_mut(user));
        if let Some(run_jobs) = run_jobs {
            // SAFETY: the game's function returns only when every task has, so `job` outlives them.
            unsafe { run_jobs(Some(work_on), (&raw mut job).cast(), count as u32, user) };
        }
    })?;
    std::mem::replace(&mut lock(&outcome), Ok(()))
}
