//! Texts as numbers. They belong to no tuning, so they outlive live tuning.

use crate::error::{Outcome, c_text, guard, lock};
use crate::handles::{TonusName, stale};
use crate::pointers;
use std::collections::BTreeMap;
use std::ffi::{CString, c_char};
use std::sync::{Arc, Mutex};

struct Names {
    /// From id 1.
    texts: Vec<(Arc<str>, CString)>,
    ids: BTreeMap<Arc<str>, u32>,
}

static NAMES: Mutex<Names> = Mutex::new(Names { texts: Vec::new(), ids: BTreeMap::new() });

impl TonusName {
    pub(crate) fn of(text: &str) -> Self {
        let Names { texts, ids } = &mut *lock(&NAMES);
        let id = ids.get(text).copied().unwrap_or_else(|| {
            texts.push((text.into(), c_text(text)));
            *ids.entry(text.into()).or_insert(texts.len() as u32)
        });
        Self { id }
    }

    pub(crate) fn text(self) -> Outcome<Arc<str>> {
        let found = lock(&NAMES).texts.get((self.id as usize).wrapping_sub(1)).map(|it| Arc::clone(&it.0));
        found.ok_or_else(|| stale("name"))
    }
}

/// The number for a profile, reaction, event, parameter, clip, layer, item or set, as the editor spells it. The same
/// text always gives the same, in every tuning. Names are never freed. On an error it gives zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tonusName(text: *const c_char) -> TonusName {
    let mut name = TonusName::default();
    guard(|| pointers::text("text", text).map(|text| name = TonusName::of(text)));
    name
}

/// A name's text, which is valid for ever. It is empty if there is no such name.
#[unsafe(no_mangle)]
pub extern "C" fn tonusName_GetText(name: TonusName) -> *const c_char {
    lock(&NAMES).texts.get((name.id as usize).wrapping_sub(1)).map_or(c"".as_ptr(), |it| it.1.as_ptr())
}
