//! What a scene's handle stands for, and reaching it from any thread.

use crate::convention::Convention;
use crate::error::{Outcome, TonusResult, guard, lock, without_panic};
use crate::handles::{Table, TonusCharacter, TonusScene, TonusThing, stale};
use std::ffi::{CString, c_void};
use std::sync::{Arc, Mutex};
use tonus_cloth::Wrap;
use tonus_core::scene::{Character, Shape};
use tonus_core::{Solid, Transform};
use tonus_play::{Actor, ActorId, Other, Rig, SampledClip, ThingId, World};

/// Work that Tonus hands to the game's job system.
pub type TonusTask = Option<unsafe extern "C" fn(context: *mut c_void)>;

/// Calls `task(context)` on up to `count` threads, and returns when all those calls have. Each works until nothing is
/// left, so the results are the same however many there are.
pub type TonusRunJobs =
    Option<unsafe extern "C" fn(task: TonusTask, context: *mut c_void, count: u32, user: *mut c_void)>;

pub(crate) struct HostedRig {
    pub rig: Arc<Rig>,
    pub clips: Vec<SampledClip>,
    pub warnings: CString,
}

pub(crate) struct Hosted {
    pub world: World,
    pub convention: Convention,
    pub gravity: [f32; 3],
    /// With the address of its `user`.
    pub jobs: (TonusRunJobs, usize),
    pub shapes: Table<(Shape, Option<Solid>)>,
    pub rigs: Table<HostedRig>,
    pub wraps: Table<(u32, Wrap)>,
    /// Room for a pose on its way in.
    pub pose: Vec<Transform>,
}

/// It is empty during a step, so that a call from the game's jobs is refused, where a lock would hang it.
type Slot = Arc<Mutex<Option<Box<Hosted>>>>;

static SCENES: Mutex<Table<Slot>> = Mutex::new(Table::new("scene"));

const BUSY: &str = "the scene is in the middle of a step. Call it before or after";

/// A character, for the length of one call.
pub(crate) struct Subject<'a> {
    pub character: &'a mut Character,
    pub actor: &'a mut Actor,
    pub convention: Convention,
    pub shown_time: f64,
    pub pose: &'a mut Vec<Transform>,
}

impl Subject<'_> {
    /// The runtime's index of one of the game's bones.
    pub fn bone(&self, bone: u32) -> Outcome<usize> {
        self.actor
            .rig()
            .to_runtime(bone as usize)
            .map_err(|error| TonusResult::WrongLength.because(error.to_string()))
    }
}

impl Hosted {
    pub fn register(self) -> Outcome<TonusScene> {
        Ok(TonusScene { id: lock(&SCENES).add(Arc::new(Mutex::new(Some(Box::new(self)))))? })
    }

    pub fn thing(&self, thing: TonusThing) -> Outcome<ThingId> {
        let id = ThingId(thing.id);
        self.world.user_of(Other::Thing(id)).map(|_| id).ok_or_else(|| stale("thing"))
    }

    pub fn subject(&mut self, character: TonusCharacter) -> Outcome<Subject<'_>> {
        let shown_time = self.world.shown_time();
        let (character, actor) =
            self.world.get_mut(ActorId(character.id)).ok_or_else(|| stale("character"))?;
        Ok(Subject { character, actor, convention: self.convention, shown_time, pose: &mut self.pose })
    }
}

impl TonusScene {
    fn slot(self) -> Outcome<Slot> {
        lock(&SCENES).get(self.id).cloned()
    }

    pub(crate) fn destroy(self) -> Outcome {
        let slot = lock(&SCENES).remove(self.id);
        slot.map(drop)
    }

    pub(crate) fn with(self, work: impl FnOnce(&mut Hosted) -> Outcome) -> TonusResult {
        guard(|| self.try_with(work))
    }

    /// For a call that has its own guard.
    pub(crate) fn try_with(self, work: impl FnOnce(&mut Hosted) -> Outcome) -> Outcome {
        work(lock(&*self.slot()?).as_mut().ok_or_else(|| TonusResult::Busy.because(BUSY))?)
    }

    /// The same without holding its lock.
    pub(crate) fn stepping(self, work: impl FnOnce(&mut Hosted) -> Outcome) -> TonusResult {
        guard(|| {
            let slot = self.slot()?;
            let mut hosted = lock(&slot).take().ok_or_else(|| TonusResult::Busy.because(BUSY))?;
            let outcome = without_panic(|| work(&mut hosted));
            *lock(&slot) = Some(hosted);
            outcome
        })
    }

    /// Refuses a handle of another scene.
    pub(crate) fn owns(self, kind: &str, other: Self) -> Outcome {
        (self.id == other.id).then_some(()).ok_or_else(|| stale(kind))
    }
}

impl TonusCharacter {
    pub(crate) fn with(self, work: impl FnOnce(Subject) -> Outcome) -> TonusResult {
        self.scene.with(|hosted| work(hosted.subject(self)?))
    }
}

impl TonusThing {
    pub(crate) fn with(self, work: impl FnOnce(&mut World, ThingId, Convention) -> Outcome) -> TonusResult {
        self.scene
            .with(|hosted| hosted.thing(self).and_then(|id| work(&mut hosted.world, id, hosted.convention)))
    }
}
