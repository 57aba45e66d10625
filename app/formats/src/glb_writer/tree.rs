//! Ways into somebody else's JSON that cannot fail: what is missing or of the wrong kind is made.

use serde_json::{Map, Value};

pub(super) fn member<'a>(object: &'a mut Value, name: &str) -> &'a mut Value {
    if !object.is_object() {
        *object = Map::new().into();
    }
    &mut object[name]
}

pub(super) fn remove(object: &mut Value, name: &str) -> Option<Value> {
    object.as_object_mut()?.shift_remove(name)
}

/// A list's items, and none if there is no such list.
pub(super) fn items<'a>(object: &'a mut Value, name: &str) -> &'a mut [Value] {
    object.get_mut(name).and_then(Value::as_array_mut).map_or(&mut [], Vec::as_mut_slice)
}

/// Takes a list's items, and leaves it its place among the members.
pub(super) fn take(object: &mut Value, name: &str) -> Vec<Value> {
    object.get_mut(name).and_then(Value::as_array_mut).map(std::mem::take).unwrap_or_default()
}

/// glTF forbids an empty list, so none is written.
pub(super) fn put(object: &mut Value, name: &str, list: Vec<Value>) {
    if list.is_empty() {
        remove(object, name);
    } else {
        *member(object, name) = list.into();
    }
}

/// Adds an item to a list, and gives its index.
pub(super) fn push(object: &mut Value, name: &str, item: Value) -> usize {
    let mut list = take(object, name);
    let index = list.len();
    list.push(item);
    put(object, name, list);
    index
}

pub(super) fn index(value: &Value) -> Option<usize> {
    usize::try_from(value.as_u64()?).ok()
}

pub(super) fn indices(list: &Value) -> impl Iterator<Item = usize> {
    list.as_array().into_iter().flatten().filter_map(index)
}
