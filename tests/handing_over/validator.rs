//! The part of JSON Schema that ours uses. The libraries that know all of it take minutes to compile.

use serde_json::Value;

/// It panics at a keyword that it does not know, so that it cannot pass a file by overlooking one.
pub fn is_valid(root: &Value, schema: &Value, value: &Value) -> bool {
    let Some(keywords) = schema.as_object() else { return schema.as_bool().unwrap() };
    let (items, fields) =
        (|| value.as_array().into_iter().flatten(), || value.as_object().into_iter().flatten());
    keywords.iter().all(|(keyword, rule)| {
        let options = || rule.as_array().unwrap().iter();
        let count = value.as_array().map(|items| items.len() as f64);
        match keyword.as_str() {
            "$schema" | "$defs" | "title" | "description" | "default" => true,
            "$ref" => is_valid(root, root.pointer(&rule.as_str().unwrap()[1..]).unwrap(), value),
            "type" if rule.is_array() => options().any(|name| has_type(value, name)),
            "type" => has_type(value, rule),
            "const" => value == rule,
            "enum" => options().any(|option| option == value),
            "anyOf" => options().any(|option| is_valid(root, option, value)),
            "oneOf" => options().filter(|option| is_valid(root, option, value)).count() == 1,
            "minimum" => !value.is_number() || value.as_f64() >= rule.as_f64(),
            "maximum" => value.as_f64() <= rule.as_f64(),
            "minItems" => count.is_none() || count >= rule.as_f64(),
            "maxItems" => count <= rule.as_f64(),
            "items" => items().all(|item| is_valid(root, rule, item)),
            "propertyNames" => fields().all(|(name, _)| is_valid(root, rule, &name.as_str().into())),
            "required" => {
                !value.is_object() || options().all(|name| value.get(name.as_str().unwrap()).is_some())
            }
            "properties" => {
                fields().all(|(name, field)| rule.get(name).is_none_or(|it| is_valid(root, it, field)))
            }
            "additionalProperties" => fields()
                .all(|(name, field)| schema["properties"].get(name).is_some() || is_valid(root, rule, field)),
            unknown => panic!("the validator needs to learn {unknown}"),
        }
    })
}

fn has_type(value: &Value, name: &Value) -> bool {
    match name.as_str().unwrap() {
        "null" => value.is_null(),
        "boolean" => value.is_boolean(),
        "integer" => value.as_f64().is_some_and(|number| number.fract() == 0.0),
        "number" => value.is_number(),
        "string" => value.is_string(),
        "array" => value.is_array(),
        _ => value.is_object(),
    }
}
