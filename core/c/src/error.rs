//! Results and their messages, and the edge at which a panic stops.

use std::cell::RefCell;
use std::ffi::{CString, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tonus_core::Error;

/// How a call ended.
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TonusResult {
    Ok,
    /// A pointer that the call needs is null.
    NullPointer,
    /// A handle or a name is zero, has been destroyed, or belongs to another scene.
    StaleHandle,
    /// A count, an index or a struct's `size` does not fit.
    WrongLength,
    /// A number is not finite or is out of range, or the call makes no sense for its subject.
    InvalidValue,
    /// The tuning has nothing of that name. The message lists what it has.
    UnknownName,
    /// A file or some bytes are missing, damaged or from a later release.
    BadData,
    /// The skeleton is not the one that was tuned.
    Misfit,
    /// The scene is in the middle of a step.
    Busy,
    /// A fault in Tonus. Destroy the scene, and report the message.
    Internal,
}

/// Hears of each failure, on the thread of the call that failed.
pub type TonusErrorHandler =
    Option<unsafe extern "C" fn(result: TonusResult, message: *const c_char, user: *mut c_void)>;

#[derive(Debug)]
pub(crate) struct Failure(pub TonusResult, pub String);

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl TonusResult {
    pub(crate) fn because(self, message: impl Into<String>) -> Failure {
        Failure(self, message.into())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let result = match &error {
            Error::UnknownName { .. } => TonusResult::UnknownName,
            Error::PoseLength { .. } => TonusResult::WrongLength,
            Error::MissingBones(_) | Error::WrongSize { .. } => TonusResult::Misfit,
            Error::Invalid { .. } => TonusResult::InvalidValue,
            _ => TonusResult::BadData,
        };
        Self(result, error.to_string())
    }
}

/// For an error in what was read, which is never the fault of the call's own numbers.
pub(crate) fn bad_data(error: Error) -> Failure {
    TonusResult::BadData.because(error.to_string())
}

thread_local! {
    static LAST_MESSAGE: RefCell<CString> = RefCell::default();
}

/// With the address of its `user`.
static HANDLER: Mutex<(TonusErrorHandler, usize)> = Mutex::new((None, 0));

/// A panic has been reported already, and must not make every later call fail.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

pub(crate) fn without_panic(work: impl FnOnce() -> Outcome) -> Outcome {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(TonusResult::Internal.because(format!("a fault in Tonus: {}", text.unwrap_or("unknown"))))
    })
}

/// The body of every exported function.
pub(crate) fn guard<Work: FnOnce() -> Outcome>(work: Work) -> TonusResult {
    // A closure's type is named after the function that it is written in, and after any closure that it wraps.
    without_panic(work)
        .map_or_else(|failure| report(std::any::type_name::<Work>(), failure), |()| TonusResult::Ok)
}

#[cold]
fn report(path: &str, Failure(result, message): Failure) -> TonusResult {
    let call = path
        .split("::")
        .find(|it| it.strip_prefix("tonus").is_some_and(|it| it.starts_with(char::is_uppercase)));
    let message = c_text(&format!("{}: {message}", call.unwrap_or("tonus")));
    // A thread that is ending has no last message to keep.
    _ = LAST_MESSAGE.try_with(|last| last.replace(message.clone()));
    let (handler, user) = *lock(&HANDLER);
    if let Some(handler) = handler {
        // SAFETY: the game gave this function for this use.
        unsafe { handler(result, message.as_ptr(), std::ptr::with_exposed_provenance_mut(user)) };
    }
    result
}

/// The cause and the remedy of this thread's last failure. It is valid until the next, and empty before the first.
#[unsafe(no_mangle)]
pub extern "C" fn tonusGetLastError() -> *const c_char {
    LAST_MESSAGE.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Has every failure reported to `handler`, so that a game can log them in one place. Null ends that.
#[unsafe(no_mangle)]
pub extern "C" fn tonusSetErrorHandler(handler: TonusErrorHandler, user: *mut c_void) {
    *lock(&HANDLER) = (handler, user.expose_provenance());
}

/// The library's release, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn tonusGetVersion() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_result_with_its_message() {
        assert_eq!(guard(|| panic!("{} is wrong", 7)), TonusResult::Internal);
        assert!(
            LAST_MESSAGE.with_borrow(|last| last.to_string_lossy().ends_with("a fault in Tonus: 7 is wrong"))
        );
    }
}
