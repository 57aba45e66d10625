//! Loading tunings, and following them as they change.

use crate::error::{Outcome, TonusResult, bad_data, guard, lock};
use crate::handles::{Table, TonusName, TonusTuning};
use crate::pointers::{list, out, put, text};
use std::ffi::c_char;
use std::sync::Mutex;
use tonus_core::{Tuning, Watcher};

static TUNINGS: Mutex<Table<(Tuning, Option<Watcher>)>> = Mutex::new(Table::new("tuning"));

/// The lists of names that a tuning has.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub enum TonusNames {
    Profiles,
    Reactions,
    /// What its rules and layers wait for from tonusCharacter_Signal.
    Events,
    /// What its curves and layers follow from tonusCharacter_SetParameter.
    Parameters,
    /// What its rules and keys look for in tonusCharacter_SetClips.
    Clips,
    Layers,
    /// What its layers and its aim need in TonusRigDef.
    LayerClips,
    EquipmentSets,
    /// The rig's meshes that the animator has hidden for good.
    HiddenMeshes,
    /// The bones of a rig that is made with none, in their order.
    Bones,
}

impl TonusTuning {
    pub(crate) fn get(self) -> Outcome<Tuning> {
        Ok(lock(&TUNINGS).get(self.id)?.0.clone())
    }
}

/// Reads a tuning from a file, whose `path` is UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusLoadTuning(path: *const c_char, tuning: *mut TonusTuning) -> TonusResult {
    guard(|| {
        let (path, answer) = (text("path", path)?, out("tuning", tuning)?);
        if cfg!(target_os = "unknown") {
            return Err(TonusResult::BadData.because("WebAssembly has no files. Call tonusParseTuning"));
        }
        let (watcher, tuning) = Watcher::open(path)?;
        answer.write(TonusTuning { id: lock(&TUNINGS).add((tuning, Some(watcher)))? });
        Ok(())
    })
}

/// Reads a tuning from `size` bytes of its file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusParseTuning(
    json: *const c_char,
    size: usize,
    tuning: *mut TonusTuning,
) -> TonusResult {
    guard(|| {
        let (json, answer) = (str::from_utf8(list("json", json.cast::<u8>(), size)?), out("tuning", tuning)?);
        let json =
            json.map_err(|_| TonusResult::BadData.because("it is not UTF-8 text. Export the tuning again"))?;
        let tuning = Tuning::from_json(json).map_err(bad_data)?;
        answer.write(TonusTuning { id: lock(&TUNINGS).add((tuning, None))? });
        Ok(())
    })
}

/// Frees a tuning. Rigs that were made with it go on.
#[unsafe(no_mangle)]
pub extern "C" fn tonusDestroyTuning(tuning: TonusTuning) -> TonusResult {
    guard(|| lock(&TUNINGS).remove(tuning.id).map(drop))
}

/// For live tuning: call it every frame on a tuning from tonusLoadTuning, and tonusRig_Retune when it has `changed`. It
/// looks five times a second. A broken file fails once, and the tuning stays as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusTuning_Reload(tuning: TonusTuning, changed: *mut bool) -> TonusResult {
    guard(|| {
        let (changed, mut tunings) = (out("changed", changed)?.write(false), lock(&TUNINGS));
        let (tuning, watcher) = tunings.get(tuning.id)?;
        let refusal =
            || TonusResult::InvalidValue.because("the tuning has no file. Make it with tonusLoadTuning");
        if let Some(found) = watcher.as_mut().ok_or_else(refusal)?.poll() {
            (*tuning, *changed) = (found?, true);
        }
        Ok(())
    })
}

/// One name from a TonusNames `list`. Past the list's end it is zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusTuning_GetName(
    tuning: TonusTuning,
    list: u32,
    index: u32,
    name: *mut TonusName,
) -> TonusResult {
    guard(|| {
        let (tuning, index) = (tuning.get()?, index as usize);
        let skeleton = tuning.skeleton();
        let lists = [
            (TonusNames::Profiles, tuning.profiles().nth(index)),
            (TonusNames::Reactions, tuning.reactions().nth(index)),
            (TonusNames::Events, tuning.events().nth(index)),
            (TonusNames::Parameters, tuning.parameters().nth(index)),
            (TonusNames::Clips, tuning.clips().nth(index)),
            (TonusNames::Layers, tuning.layers().nth(index)),
            (TonusNames::LayerClips, tuning.layer_clips().nth(index)),
            (TonusNames::EquipmentSets, tuning.equipment_sets().nth(index)),
            (TonusNames::HiddenMeshes, tuning.hidden_meshes().nth(index)),
            (TonusNames::Bones, skeleton.names().get(index).map(String::as_str)),
        ];
        let found = lists.into_iter().find(|it| it.0 as u32 == list);
        let (_, text) = found.ok_or_else(|| TonusResult::InvalidValue.because("`list` is no TonusNames"))?;
        put("name", name, text.map(TonusName::of).unwrap_or_default())
    })
}
