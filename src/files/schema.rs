//! Derives a JSON Schema from the type that reads or writes a file.
//!
//! The doc comments of such a type and of its fields become the descriptions that an editor shows,
//! so they are written for users. The schemas follow draft 7, which Taplo and Tombi both read.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

/// Implements `JsonSchema` for a type that has no fields to derive it from.
macro_rules! literal_schema {
    ($name:ident, $schema:tt) => {
        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn schema_id() -> std::borrow::Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!($schema)
            }
        }
    };
}
pub(crate) use literal_schema;

/// The schema of a JSON file that holds a `T`.
pub fn of_json<T: JsonSchema>() -> Schema {
    common_settings().into_generator().root_schema_for::<T>()
}

/// The schema of a TOML file that is read as a `T`.
pub fn of_toml<T: JsonSchema>() -> Schema {
    common_settings()
        // Taplo does not show a description that stands beside a reference.
        .with(|settings| settings.inline_subschemas = true)
        .with_transform(RecursiveTransform(remove_null))
        .with_transform(RecursiveTransform(describe_range_and_default))
        .into_generator()
        .root_schema_for::<T>()
}

fn common_settings() -> SchemaSettings {
    SchemaSettings::draft07()
        .with_transform(RecursiveTransform(join_description_lines))
        .with_transform(RecursiveTransform(remove_number_format))
}

fn join_description_lines(schema: &mut Schema) {
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
}

/// Formats such as `uint32` are not in the standard, and strict validators refuse them.
fn remove_number_format(schema: &mut Schema) {
    let is_number = |format: &str| format.contains("int") || format == "double";
    if (schema.get("format").and_then(Value::as_str)).is_some_and(is_number) {
        schema.remove("format");
    }
}

/// TOML has no null. An optional key is left out, and an editor must not suggest null for it.
fn remove_null(schema: &mut Schema) {
    let Some(keywords) = schema.as_object_mut() else {
        return;
    };
    keywords.retain(|_, value| !value.is_null());
    if let Some(Value::Array(choices)) = keywords.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
        if let [Value::Object(only_choice)] = &choices[..] {
            let only_choice = only_choice.clone();
            keywords.remove("anyOf");
            for (keyword, value) in only_choice {
                keywords.entry(keyword).or_insert(value);
            }
        }
    }
    if let Some(Value::Array(values)) = keywords.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(Value::Array(types)) = keywords.get_mut("type") {
        types.retain(|name| name != "null");
        if let [only_type] = &types[..] {
            keywords["type"] = only_type.clone();
        }
    }
}

/// Taplo's tooltip shows only the description, so that must give the range and the default too.
fn describe_range_and_default(schema: &mut Schema) {
    let plain = |value: &Value| match value.as_f64() {
        Some(number) => number.to_string(),
        None => format!("`{value}`"),
    };
    let mut sentences = String::new();
    if let (Some(min), Some(max)) = (schema.get("minimum"), schema.get("maximum")) {
        sentences += &format!(" The range is {} to {}.", plain(min), plain(max));
    }
    let empty_values = [json!(""), json!([]), json!({})];
    if let Some(default) = (schema.get("default")).filter(|value| !empty_values.contains(value)) {
        sentences += &format!(" The default is {}.", plain(default));
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description += &sentences;
    }
}
