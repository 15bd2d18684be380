//! Wrappers that change how a TOML value is read. Each has the schema of the type that it wraps.

use std::borrow::{Borrow, Cow};
use std::marker::PhantomData;
use std::ops::Range;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};

/// A value with its place in the file. This wraps `toml::Spanned`, which has no schema.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(transparent)]
pub struct Spanned<T>(toml::Spanned<T>);

impl<T> Spanned<T> {
    pub fn new(span: Range<usize>, value: T) -> Self {
        Self(toml::Spanned::new(span, value))
    }

    /// The offsets of the value's bytes.
    pub fn span(&self) -> Range<usize> {
        self.0.span()
    }

    pub fn get_ref(&self) -> &T {
        self.0.get_ref()
    }

    pub fn into_inner(self) -> T {
        self.0.into_inner()
    }
}

impl Borrow<str> for Spanned<String> {
    fn borrow(&self) -> &str {
        self.get_ref()
    }
}

/// A value that is read as a `T` only when it is needed, so that a mistake in it does not make the
/// whole file unreadable.
pub struct Deferred<T> {
    pub written: toml::Value,
    read_as: PhantomData<T>,
}

impl<T: DeserializeOwned> Deferred<T> {
    /// The error is the cause, without the file and the line.
    pub fn read(&self) -> Result<T, String> {
        T::deserialize(self.written.clone()).map_err(|error| error.message().to_owned())
    }
}

impl<'de, T> Deserialize<'de> for Deferred<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self {
            written: toml::Value::deserialize(deserializer)?,
            read_as: PhantomData,
        })
    }
}

macro_rules! schema_of_wrapped_type {
    ($wrapper:ident) => {
        impl<T: JsonSchema> JsonSchema for $wrapper<T> {
            fn schema_name() -> Cow<'static, str> {
                T::schema_name()
            }

            fn schema_id() -> Cow<'static, str> {
                T::schema_id()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                T::json_schema(generator)
            }
        }
    };
}

schema_of_wrapped_type!(Spanned);
schema_of_wrapped_type!(Deferred);
