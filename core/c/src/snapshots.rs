//! Rollback, saved games and other machines.

use crate::convention::finite;
use crate::error::{TonusResult, bad_data, guard, lock};
use crate::handles::{Table, TonusCharacter, TonusScene, TonusSnapshot};
use crate::pointers::{list, out, put_bytes};
use std::sync::{Arc, Mutex};
use tonus_play::World;

static SNAPSHOTS: Mutex<Table<(TonusScene, World)>> = Mutex::new(Table::new("snapshot"));

/// Copies a scene's things, characters and cloth, for rollback. It shares the level's shapes, so it is cheap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCreateSnapshot(scene: TonusScene, snapshot: *mut TonusSnapshot) -> TonusResult {
    scene.with(|hosted| {
        let (answer, world) = (out("snapshot", snapshot)?, hosted.world.clone());
        answer.write(TonusSnapshot { id: lock(&SNAPSHOTS).add((scene, world))? });
        Ok(())
    })
}

/// Frees a snapshot, which outlives its scene.
#[unsafe(no_mangle)]
pub extern "C" fn tonusDestroySnapshot(snapshot: TonusSnapshot) -> TonusResult {
    guard(|| lock(&SNAPSHOTS).remove(snapshot.id).map(drop))
}

/// Puts a scene back as it was. The same calls then give the same bits, and the same handles. Forget those of the things
/// and characters that were made since the snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn tonusScene_Restore(scene: TonusScene, snapshot: TonusSnapshot) -> TonusResult {
    scene.with(|hosted| {
        let mut snapshots = lock(&SNAPSHOTS);
        let (own, world) = snapshots.get(snapshot.id)?;
        scene.owns("snapshot", *own).map(|()| hosted.world.clone_from(world))
    })
}

/// Writes a scene's things and characters as `bytes`, for a saved game, and gives their `size`. With null `bytes`, it
/// gives only that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusScene_Save(
    scene: TonusScene,
    bytes: *mut u8,
    capacity: usize,
    size: *mut usize,
) -> TonusResult {
    scene.with(|hosted| put_bytes(&hosted.world.to_bytes(), bytes, capacity, size))
}

/// Replaces a scene's things and characters with saved ones. Make their rigs in it first. Each keeps its handle's `id`,
/// and cloth is draped afresh. A checksum finds damage but not forgery, so load nothing from a machine that you do not
/// trust.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusScene_Load(scene: TonusScene, bytes: *const u8, size: usize) -> TonusResult {
    scene.with(|hosted| {
        let rigs = Vec::from_iter(hosted.rigs.values().map(|it| Arc::clone(&it.rig)));
        hosted.world = World::from_bytes(list("bytes", bytes, size)?, &rigs).map_err(bad_data)?;
        Ok(())
    })
}

/// Where its bodies are, in about 150 `bytes` for a biped, to send to another machine several times a second. With null
/// `bytes`, it gives only their `size`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCharacter_GetCompactPose(
    character: TonusCharacter,
    bytes: *mut u8,
    capacity: usize,
    size: *mut usize,
) -> TonusResult {
    character.with(|it| put_bytes(&it.character.compact_pose(), bytes, capacity, size))
}

/// Makes up the difference to another machine's compact pose over `seconds`, while it goes on moving. Both machines
/// still make the same calls. Any bytes are safe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusCharacter_EaseToward(
    character: TonusCharacter,
    bytes: *const u8,
    size: usize,
    seconds: f32,
) -> TonusResult {
    character.with(|it| {
        it.character.ease_toward(list("bytes", bytes, size)?, finite("seconds", seconds)?).map_err(bad_data)
    })
}
