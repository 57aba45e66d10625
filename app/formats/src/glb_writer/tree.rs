//! Ways into somebody else's JSON that cannot fail: what is missing or of the wrong kind is made.

pub(super) use crate::gltf::document::index;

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

pub(super) fn indices(list: &Value) -> impl Iterator<Item = usize> {
    list.as_array().into_iter().flatten().filter_map(index)
}

/// Every value at the end of any of these paths, such as `skins/*/joints`. `*` is every item of a list, or member of
/// an object.
pub(super) fn find<'a>(value: &'a mut Value, paths: &[&str]) -> Vec<&'a mut Value> {
    if paths.contains(&"") {
        return vec![value];
    }
    let onward = |name: &str, child: &'a mut Value| {
        let steps = paths.iter().map(|path| path.split_once('/').unwrap_or((path, "")));
        let rests: Vec<&str> = steps.filter(|(step, _)| ["*", name].contains(step)).map(|it| it.1).collect();
        if rests.is_empty() { Vec::new() } else { find(child, &rests) }
    };
    match value {
        Value::Array(list) => list.iter_mut().flat_map(|item| onward("*", item)).collect(),
        Value::Object(members) => members.iter_mut().flat_map(|(name, child)| onward(name, child)).collect(),
        _ => Vec::new(),
    }
}
