//! The messages of a listing.

use serde::ser::SerializeTupleVariant;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use super::symbol::Symbol;
use super::value::{Shape, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Message {
    pub(super) kind: Symbol,
    pub(super) fields: SmallVec<[Value; 1]>,
}

/// A value in a binary format, which must say what kind each part is.
#[derive(Serialize, Deserialize)]
enum Tagged {
    None,
    Bool(bool),
    Integer(i64),
    Infinity,
    Symbol(u32, String),
    Collection(Shape, Vec<Tagged>),
}

impl From<&Value> for Tagged {
    fn from(value: &Value) -> Self {
        match value {
            Value::None => Self::None,
            Value::Bool(truth) => Self::Bool(*truth),
            Value::Integer(number) => Self::Integer(*number),
            Value::Infinity => Self::Infinity,
            Value::Symbol(symbol) => Self::Symbol(symbol.index(), symbol.text().to_owned()),
            Value::Collection(whole) => {
                Self::Collection(whole.shape, whole.parts().iter().map(Self::from).collect())
            }
        }
    }
}

impl From<Tagged> for Value {
    fn from(tagged: Tagged) -> Self {
        match tagged {
            Tagged::None => Self::None,
            Tagged::Bool(truth) => Self::Bool(truth),
            Tagged::Integer(number) => Self::Integer(number),
            Tagged::Infinity => Self::Infinity,
            Tagged::Symbol(index, text) => Self::Symbol(Symbol::new(index as usize, &text)),
            Tagged::Collection(shape, parts) => {
                Self::collect(shape, parts.into_iter().map(Self::from).collect())
            }
        }
    }
}

/// For people, a message looks like a variant of a Rust enum, and so costs the same bits.
/// Only the binary form can be read back.
impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (index, name) = (self.kind.index(), self.kind.text());
        if !serializer.is_human_readable() {
            return (index, name, self.fields.iter().map(Tagged::from).collect::<Vec<_>>())
                .serialize(serializer);
        }
        let mut variant = serializer.serialize_tuple_variant("", index, name, self.fields.len())?;
        self.fields.iter().try_for_each(|field| variant.serialize_field(field))?;
        variant.end()
    }
}

impl<'de> Deserialize<'de> for Message {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (index, name, fields) = <(u32, String, Vec<Tagged>)>::deserialize(deserializer)?;
        Ok(Self {
            kind: Symbol::new(index as usize, &name),
            fields: fields.into_iter().map(Value::from).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_survives_a_binary_format() {
        let members =
            [Value::Infinity, Value::None, Value::Symbol(Symbol::new(1, "out")), Value::Bool(true)];
        let set = Value::collect(Shape::Set, members.into_iter().collect());
        let map = Value::collect(Shape::Map, [Value::Integer(-3), set].into_iter().collect());
        let message = Message {
            kind: Symbol::new(2, "Token"),
            fields: [map, Value::None].into_iter().collect(),
        };
        let bytes = postcard::to_stdvec(&message).unwrap();
        assert_eq!(postcard::from_bytes::<Message>(&bytes).unwrap(), message);
    }
}
