//! The tuning's schema and its page, against the reader.

use super::example;
use super::validator::is_valid;
use crate::harness::*;
use serde_json::{Value, json};
use tonus_core::Tuning;

fn committed() -> String {
    std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/tuning.schema.json")).unwrap()
}

/// The pointer to every value below `value`.
fn pointers(value: &Value, at: &str, found: &mut Vec<String>) {
    let fields = value.as_object().into_iter().flatten().map(|(name, field)| (name.clone(), field));
    let items =
        value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (index.to_string(), item));
    for (name, child) in fields.chain(items) {
        found.push(format!("{at}/{name}"));
        pointers(child, &format!("{at}/{name}"), found);
    }
}

#[test]
fn the_committed_schema_is_the_one_that_the_types_give() {
    let printed = succeed(&std::env::temp_dir(), "schema");
    assert!(printed == committed(), "run `tonus schema > docs/tuning.schema.json`");
}

#[test]
fn the_fixtures_and_every_sample_are_valid() {
    let schema: Value = serde_json::from_str(&committed()).unwrap();
    let files = [
        include_str!("../../core/tests/fixtures/version_1.tuning.json"),
        include_str!("../../core/tests/fixtures/version_1_with_layers.tuning.json"),
        include_str!("../../core/examples/mannequin.tuning.json"),
    ];
    let samples =
        tonus::samples::ALL.iter().map(|it| (it.name, it.document().unwrap().tuning().unwrap().to_json()));
    for (name, text) in files.map(|text| ("a fixture", text.to_owned())).into_iter().chain(samples) {
        assert!(is_valid(&schema, &schema, &serde_json::from_str(&text).unwrap()), "{name}");
    }
}

#[test]
fn the_schema_and_the_reader_agree_on_every_range_and_unknown_field() {
    let (schema, example): (Value, Value) = (serde_json::from_str(&committed()).unwrap(), example());
    let verdicts =
        |file: &Value| (is_valid(&schema, &schema, file), Tuning::from_json(&file.to_string()).is_ok());
    assert_eq!(verdicts(&example), (true, true));
    let mut places = Vec::new();
    pointers(&example, "", &mut places);
    let probes = json!([-2, -1, 0, 1, 2, 33, 51, 65, 181, 241, 1001, 10_001, 36_001, 2_000_000_000]);
    let mut refused = 0;
    for place in &places {
        let original = example.pointer(place).unwrap();
        // The numbers of a vector, a curve or a mask are checked together, which a schema cannot say.
        let is_alone = !place.ends_with(char::is_numeric) && !place.contains("/mask/bones/");
        let mut changes = Vec::new();
        if original.is_number() && is_alone {
            changes.clone_from(probes.as_array().unwrap());
        } else if original.is_object() {
            changes.push(original.clone());
            changes[0]["novelty"] = json!(true);
        }
        for change in changes {
            let mut file = example.clone();
            *file.pointer_mut(place).unwrap() = change.clone();
            let (by_schema, by_reader) = verdicts(&file);
            assert_eq!(by_schema, by_reader, "{place} = {change}");
            refused += usize::from(!by_schema);
        }
    }
    let third_arm = example.to_string().replace("\"right\"", "\"middle\"");
    assert_eq!(verdicts(&serde_json::from_str(&third_arm).unwrap()), (false, false));
    assert!(refused > 300, "{refused}");
}

#[test]
fn the_formats_page_has_every_field() {
    // It leaves the lists of channels and behaviours to their own pages.
    let page = concat!(
        include_str!("../../docs/reference/tuning-format.md"),
        include_str!("../../docs/reference/channels.md"),
        include_str!("../../docs/reference/behaviours.md")
    );
    let mut places = Vec::new();
    pointers(&serde_json::from_str(&committed()).unwrap(), "", &mut places);
    let fields = places.iter().filter_map(|place| Some(place.rsplit_once("/properties/")?.1));
    let missing: Vec<_> =
        fields.filter(|name| !name.contains('/') && !page.contains(&format!("`{name}`"))).collect();
    assert_eq!(missing, [""; 0]);
}
