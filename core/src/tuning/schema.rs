//! The tuning's JSON Schema, generated from the types that read it.

use super::Tuning;
use super::aim::AimPose;
use super::balance::Balance;
use super::behaviours::Behaviours;
use super::channel::Channel;
use super::file::{TUNING_FORMAT, TUNING_VERSION, TuningFile};
use super::hits::MOST_STRENGTH;
use super::layer::LAYER_WEIGHTS;
use super::profile::ChannelValues;
use super::ranges::{SECONDS, SHARE};
use super::validate::MAX_BODIES;
use crate::Hand;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};
use std::borrow::Cow;
use std::ops::RangeInclusive;

/// By definition and field: the ranges that a plain number's type does not tell. A test holds them to the reader's.
const RANGES: &[(&str, &[&str], RangeInclusive<f32>)] = &[
    ("HitRule", &["strength"], 0.0..=MOST_STRENGTH),
    ("Reaction", &["shove"], 0.0..=MOST_STRENGTH),
    ("Acted", &["time_s"], SECONDS),
    ("Recording", &["seconds"], SECONDS),
    ("World", &["step_hz"], 30.0..=240.0),
    ("Solver", &["substeps", "limp_substeps"], 1.0..=64.0),
    ("Solver", &["iterations"], 1.0..=32.0),
    ("Solver", &["max_mass_ratio"], 0.0..=1000.0),
    ("Ragdoll", &["height"], 1e-3..=1e4),
    ("Body", &["mass"], 1e-9..=1e9),
    ("Shape", &["radius"], 1e-6..=1e4),
    ("Limit", &["swing"], 0.0..=180.0),
    ("Rule", &["fade_s"], SECONDS),
    ("Trigger", &["hold_s"], SECONDS),
    ("Reaction", &["impulse"], 0.0..=50.0),
    ("Reaction", &["spread", "weakening", "unpinning", "influence"], SHARE),
    ("Reaction", &["hold_s", "recovery_s"], SECONDS),
    ("Collapse", &["first_s", "rest_s"], SECONDS),
    ("Layer", &["weight"], LAYER_WEIGHTS),
    ("Layer", &["fade_s"], SECONDS),
    ("Source", &["time_s"], SECONDS),
    ("Mask", &["all"], SHARE),
    ("Aim", &["trunk_share", "head_share"], SHARE),
];

impl Tuning {
    /// The JSON Schema (draft 2020-12) of a tuning file. It cannot say that names must resolve, so a file that it
    /// passes may still be refused. Needs the feature `schema`.
    pub fn json_schema() -> String {
        let mut schema = schemars::schema_for!(TuningFile).to_value();
        schema["title"] = json!("Tonus tuning");
        schema["description"] = json!("X.tuning.json: how physics plays over a character's keyframed clips.");
        schema["properties"]["format"] = json!({"const": TUNING_FORMAT});
        schema["properties"]["version"] = json!({"type": "integer", "minimum": 1, "maximum": TUNING_VERSION});
        schema["properties"]["$schema"] = json!({"description": "Ignored.", "type": "string"});
        schema["required"] = json!(["format", "version", "ragdoll"]);
        let definitions = &mut schema["$defs"];
        let bodies = &mut definitions["Ragdoll"]["properties"]["bodies"];
        (bodies["minItems"], bodies["maxItems"]) = (json!(1), json!(MAX_BODIES));
        // Schemars leaves out a map's keys when they are documented.
        let (aim, generator) = (&mut definitions["Aim"]["properties"], &mut SchemaGenerator::default());
        aim["arms"]["propertyNames"] = Hand::json_schema(generator).to_value();
        aim["poses"]["propertyNames"] = AimPose::json_schema(generator).to_value();
        for (definition, fields, range) in RANGES {
            fields.iter().for_each(|field| bound(&mut definitions[definition], field, range));
        }
        for setting in Balance::SETTINGS {
            bound(&mut definitions["Balance"], setting.name, &(setting.min..=setting.max));
        }
        for spec in Behaviours::ALL {
            let reference =
                definitions["Behaviours"]["properties"][spec.name]["$ref"].as_str().unwrap_or_default();
            let definition = reference.trim_start_matches("#/$defs/").to_owned();
            for setting in spec.settings {
                bound(&mut definitions[&definition], setting.name, &(setting.min..=setting.max));
            }
        }
        tidy(&mut schema);
        format!("{schema:#}\n")
    }
}

/// Bounds each property called `field`, in whichever variant of the definition it is.
fn bound(schema: &mut Value, field: &str, range: &RangeInclusive<f32>) {
    if let Some(number) = schema.pointer_mut(&format!("/properties/{field}")) {
        (number["minimum"], number["maximum"]) = (json!(range.start()), json!(range.end()));
        return;
    }
    children(schema).for_each(|child| bound(child, field, range));
}

/// An `f32` widens to 0.10000000149, which as a minimum would refuse 0.1. Validators warn of Rust's formats.
fn tidy(value: &mut Value) {
    if let Some(wide) = value.as_f64().filter(|_| value.is_f64()) {
        *value = json!((wide as f32).to_string().parse().unwrap_or(wide));
    } else if let Some(object) = value.as_object_mut() {
        object.retain(|key, value| !(key == "format" && value.is_string()));
    }
    children(value).for_each(tidy);
}

fn children(value: &mut Value) -> Box<dyn Iterator<Item = &mut Value> + '_> {
    match value {
        Value::Object(object) => Box::new(object.values_mut()),
        Value::Array(items) => Box::new(items.iter_mut()),
        _ => Box::new(std::iter::empty()),
    }
}

impl JsonSchema for Channel {
    fn schema_name() -> Cow<'static, str> {
        "Channel".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let names = Self::ALL.map(|channel| channel.spec().name);
        json_schema!({"description": "One paintable per-body value.", "enum": names})
    }
}

impl JsonSchema for ChannelValues {
    fn schema_name() -> Cow<'static, str> {
        "ChannelValues".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let property = |channel: Channel| {
            let spec = channel.spec();
            let unit = if spec.unit.is_empty() { String::new() } else { format!(" Unit: {}.", spec.unit) };
            let mut schema = match spec.choices.get(spec.default as usize) {
                Some(default) => json!({"enum": spec.choices, "default": default}),
                None => {
                    json!({"type": "number", "minimum": spec.min, "maximum": spec.max, "default": spec.default})
                }
            };
            schema["description"] = json!(format!("{}{unit}", spec.help));
            (spec.name.to_owned(), schema)
        };
        let properties: Map<String, Value> = Channel::ALL.into_iter().map(property).collect();
        json_schema!({
            "description": "Values of some channels. One that is left out falls through, in the end to its default.",
            "type": "object",
            "properties": properties,
            "additionalProperties": false,
        })
    }
}
