//! Reading and writing the game's memory. `what` is a parameter's name in the header.

use crate::error::{Failure, Outcome, TonusResult};
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

/// Bytes. A `size` beyond this was never set.
const LARGEST_STRUCT: usize = 1024;

fn null(what: &str) -> Failure {
    TonusResult::NullPointer.because(format!("`{what}` is null"))
}

pub(crate) unsafe fn optional<T: Copy>(pointer: *const T) -> Option<T> {
    pointer.as_ref().copied()
}

pub(crate) unsafe fn list<'a, T>(
    what: &str,
    pointer: *const T,
    count: impl TryInto<usize>,
) -> Outcome<&'a [T]> {
    match count.try_into().ok().filter(|&count| count < isize::MAX as usize / size_of::<T>()) {
        None => Err(TonusResult::WrongLength.because(format!("`{what}` is longer than memory"))),
        Some(0) => Ok(&[]),
        Some(_) if pointer.is_null() => Err(null(what)),
        Some(count) => Ok(std::slice::from_raw_parts(pointer, count)),
    }
}

pub(crate) fn unless_count(what: &str, count: u32, expected: usize) -> Outcome {
    let refusal =
        || TonusResult::WrongLength.because(format!("`{what}` has {count} items, and needs {expected}"));
    (count as usize == expected).then_some(()).ok_or_else(refusal)
}

pub(crate) fn nth<T>(what: &str, mut items: impl Iterator<Item = T>, index: u32) -> Outcome<T> {
    items
        .nth(index as usize)
        .ok_or_else(|| TonusResult::WrongLength.because(format!("there is no {what} {index}")))
}

/// Writes `items` over a list that must have room for exactly `expected`.
pub(crate) unsafe fn fill<T>(
    (what, pointer, count): (&str, *mut T, u32),
    expected: usize,
    items: impl Iterator<Item = T>,
) -> Outcome {
    unless_count(what, count, expected)?;
    out(what, pointer)?;
    items.take(expected).enumerate().for_each(|(index, item)| pointer.add(index).write(item));
    Ok(())
}

pub(crate) unsafe fn text<'a>(what: &str, pointer: *const c_char) -> Outcome<&'a str> {
    let text = (!pointer.is_null()).then(|| CStr::from_ptr(pointer)).ok_or_else(|| null(what))?;
    text.to_str().map_err(|_| TonusResult::InvalidValue.because(format!("`{what}` is not UTF-8 text")))
}

/// Room for an answer. Take it before changing anything.
pub(crate) unsafe fn out<'a, T>(what: &str, pointer: *mut T) -> Outcome<&'a mut MaybeUninit<T>> {
    pointer.cast::<MaybeUninit<T>>().as_mut().ok_or_else(|| null(what))
}

pub(crate) unsafe fn put<T>(what: &str, pointer: *mut T, value: T) -> Outcome {
    out(what, pointer).map(|room| _ = room.write(value))
}

/// Gives the size of `contents`, and those too unless `bytes` is null.
pub(crate) unsafe fn put_bytes(
    contents: &[u8],
    bytes: *mut u8,
    capacity: usize,
    size: *mut usize,
) -> Outcome {
    put("size", size, contents.len())?;
    if bytes.is_null() {
        return Ok(());
    }
    if capacity < contents.len() {
        let reason = format!("`capacity` is {capacity} bytes, and it needs {}", contents.len());
        return Err(TonusResult::WrongLength.because(reason));
    }
    bytes.copy_from_nonoverlapping(contents.as_ptr(), contents.len());
    Ok(())
}

/// A struct that starts with its size as a `u32`, that is valid when it is all zeros, and to whose end a later release
/// may add.
pub(crate) trait Growing: Copy {
    /// Its size in the first release that had it. Fix this as a number before adding a field.
    const FIRST_SIZE: usize = size_of::<Self>();
}

unsafe fn size_at<T: Growing>(what: &str, pointer: *const T) -> Outcome<usize> {
    let size = optional(pointer.cast::<u32>()).ok_or_else(|| null(what))? as usize;
    let refusal = || {
        TonusResult::WrongLength.because(format!("`{what}->size` is {size}. Set it to the struct's sizeof"))
    };
    (T::FIRST_SIZE..=LARGEST_STRUCT).contains(&size).then_some(size).ok_or_else(refusal)
}

/// What an earlier header lacks is zero. What a later one adds must be.
pub(crate) unsafe fn read_struct<T: Growing>(what: &str, pointer: *const T) -> Outcome<T> {
    let (size, mut value) = (size_at(what, pointer)?, MaybeUninit::<T>::zeroed());
    let known = size.min(size_of::<T>());
    if list(what, pointer.cast::<u8>().add(known), size - known)?.iter().any(|&byte| byte != 0) {
        let reason =
            format!("`{what}` sets a field of a later release. Use the library that came with the header");
        return Err(TonusResult::WrongLength.because(reason));
    }
    value.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(pointer.cast(), known);
    Ok(value.assume_init())
}

/// Leaves `size` as it is, and zeroes what only a later header has.
pub(crate) unsafe fn write_struct<T: Growing>(what: &str, pointer: *mut T, value: &T) -> Outcome {
    let (size, start) = (size_at(what, pointer)?, size_of::<u32>());
    let (known, bytes) = (size.min(size_of::<T>()), pointer.cast::<u8>());
    bytes
        .add(start)
        .copy_from_nonoverlapping(std::ptr::from_ref(value).cast::<u8>().add(start), known - start);
    bytes.add(known).write_bytes(0, size - known);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[repr(C)]
    #[derive(Debug, Clone, Copy, PartialEq)]
    struct Grown([u32; 3]);

    impl Growing for Grown {
        const FIRST_SIZE: usize = 8;
    }

    #[test]
    fn a_struct_of_an_earlier_or_a_later_header_is_read_and_written_within_its_size() {
        // SAFETY: each array is as long as its first number says.
        unsafe {
            let read = |words: &[u32]| read_struct::<Grown>("def", words.as_ptr().cast()).ok();
            assert_eq!(read(&[8, 5, 9]), Some(Grown([8, 5, 0])));
            assert_eq!(read(&[16, 5, 6, 0]), Some(Grown([16, 5, 6])));
            assert_eq!([read(&[16, 5, 6, 1]), read(&[4, 0])], [None; 2]);
            for (mut words, written) in [([8, 9, 9, 9], [8, 1, 9, 9]), ([16, 9, 9, 9], [16, 1, 2, 0])] {
                write_struct("info", words.as_mut_ptr().cast(), &Grown([0, 1, 2])).unwrap();
                assert_eq!(words, written);
            }
        }
    }
}
