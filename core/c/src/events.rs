//! What a game learns of a scene: events and rays.

use crate::error::{Outcome, TonusResult};
use crate::handles::{TonusCharacter, TonusScene, TonusShape, TonusThing};
use crate::hosted::Hosted;
use crate::math::{TonusTransform, TonusVec3};
use crate::pointers::{Growing, nth, put, read_struct, write_struct};
use tonus_core::{Event, Transform};
use tonus_play::{ActorId, Other, World};

/// A thing, or a character's bone. The other handle is zero.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct TonusTarget {
    pub thing: TonusThing,
    pub character: TonusCharacter,
    pub bone: u32,
    pub user_data: u64,
}

/// What happened to a character. A later release may add more.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub enum TonusEventKind {
    /// A body touches `other`, on every step that it lasts. It has `point`, `normal`, `impulse` and `began`.
    #[default]
    Contact,
    /// A foot has come down in a stagger.
    Stepped,
    /// It has caught itself, and is back in its clip.
    Recovered,
    Fell,
    GotUp,
    /// It has dropped `item`, which the game's own physics moves from here. It has `place`, `velocity` and `spin`.
    Dropped,
    LostGrip,
    /// Its keyframes put the hips beyond a wall, so it has gone limp.
    GaveUp,
    /// A body was not a number, so it was put back on its keyframes.
    Reset,
    /// While balancing, it has left its ring.
    LeftRing,
}

/// Something that happened in a step. All is in the world.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct TonusEvent {
    pub size: u32,
    pub kind: TonusEventKind,
    /// The character, with the bone that touched, stepped, dropped something or lost its grip.
    pub subject: TonusTarget,
    pub other: TonusTarget,
    pub point: TonusVec3,
    /// Toward the body.
    pub normal: TonusVec3,
    /// Kilograms times the game's units a second.
    pub impulse: f32,
    /// Whether this is the contact's first step.
    pub began: bool,
    pub item: u32,
    /// The frame of the item's bone, without scale.
    pub place: TonusTransform,
    pub velocity: TonusVec3,
    pub spin: TonusVec3,
}

impl Growing for TonusEvent {}

/// A straight way through a scene.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct TonusRay {
    pub size: u32,
    pub origin: TonusVec3,
    /// Its length does not matter.
    pub direction: TonusVec3,
    pub distance: f32,
    /// It meets only what is in one of these layers. 0 stands for all.
    pub layers: u32,
    /// One that it passes through, such as the shooter.
    pub ignored: TonusCharacter,
    /// A solid that goes along it without turning. With none, it is thin.
    pub shape: TonusShape,
}

impl Growing for TonusRay {}

/// Where a ray first meets something.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct TonusRayHit {
    pub size: u32,
    /// If not, all else is zero.
    pub found: bool,
    pub target: TonusTarget,
    pub distance: f32,
    pub point: TonusVec3,
    pub normal: TonusVec3,
}

impl Growing for TonusRayHit {}

fn target(scene: TonusScene, world: &World, other: Other) -> TonusTarget {
    let none = TonusTarget { user_data: world.user_of(other).unwrap_or_default(), ..TonusTarget::default() };
    match other {
        Other::Thing(id) => TonusTarget { thing: TonusThing { scene, id: id.0 }, ..none },
        Other::Actor(id, bone) => {
            TonusTarget { character: TonusCharacter { scene, id: id.0 }, bone: bone as u32, ..none }
        }
    }
}

/// How many events the last frame or step had.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusScene_GetEventCount(scene: TonusScene, count: *mut u32) -> TonusResult {
    scene.with(|hosted| put("count", count, hosted.world.happenings().len() as u32))
}

/// One of those, in their order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusScene_GetEvent(
    scene: TonusScene,
    index: u32,
    event: *mut TonusEvent,
) -> TonusResult {
    scene.with(|hosted| write_struct("event", event, &describe(scene, hosted, index)?))
}

fn describe(scene: TonusScene, Hosted { world, convention, .. }: &Hosted, index: u32) -> Outcome<TonusEvent> {
    let happening = nth("event", world.happenings().iter(), index)?;
    let mut event = TonusEvent {
        subject: target(scene, world, Other::Actor(happening.actor, happening.bone.unwrap_or(0))),
        other: happening.other.map(|other| target(scene, world, other)).unwrap_or_default(),
        ..TonusEvent::default()
    };
    event.kind = match happening.event {
        Event::Contact(it) => {
            (event.point, event.normal) =
                (convention.vector_out(it.point), convention.direction_out(it.normal));
            (event.impulse, event.began) = (convention.length_out(it.impulse), it.began);
            TonusEventKind::Contact
        }
        Event::Dropped(it) => {
            (event.item, event.place) = (it.item as u32, convention.transform_out(&it.frame));
            (event.velocity, event.spin) =
                (convention.vector_out(it.velocity), convention.spin_out(it.angular_velocity));
            TonusEventKind::Dropped
        }
        Event::Stepped { .. } => TonusEventKind::Stepped,
        Event::Recovered => TonusEventKind::Recovered,
        Event::Fell => TonusEventKind::Fell,
        Event::GotUp => TonusEventKind::GotUp,
        Event::LostGrip { .. } => TonusEventKind::LostGrip,
        Event::GaveUp => TonusEventKind::GaveUp,
        Event::Reset => TonusEventKind::Reset,
        Event::LeftRing => TonusEventKind::LeftRing,
        other => return Err(TonusResult::Internal.because(format!("the C API has no kind for {other:?}"))),
    };
    Ok(event)
}

/// The first thing or body on a ray. Characters are where the last step left them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusScene_CastRay(
    scene: TonusScene,
    ray: *const TonusRay,
    hit: *mut TonusRayHit,
) -> TonusResult {
    scene.with(|Hosted { world, convention, shapes, .. }| {
        let ray = read_struct("ray", ray)?;
        let shape =
            (ray.shape.id != 0).then(|| scene.owns("shape", ray.shape.scene).and(shapes.get(ray.shape.id)));
        let from = Transform::from_translation(convention.vector("origin", ray.origin)?);
        let way =
            (convention.vector("direction", ray.direction)?, convention.length("distance", ray.distance)?);
        let ignored = (ray.ignored.scene.id == scene.id).then_some(ActorId(ray.ignored.id));
        let counts = |other, layers: u32| {
            let is_ignored = matches!(other, Other::Actor(id, _) if Some(id) == ignored);
            !is_ignored && layers & if ray.layers == 0 { u32::MAX } else { ray.layers } != 0
        };
        let found = world.cast(shape.transpose()?.map(|it| &it.0), from, way, counts).map(|it| TonusRayHit {
            size: 0,
            found: true,
            target: target(scene, world, it.other),
            distance: convention.length_out(it.found.distance),
            point: convention.vector_out(it.found.point),
            normal: convention.direction_out(it.found.normal),
        });
        write_struct("hit", hit, &found.unwrap_or_default())
    })
}
