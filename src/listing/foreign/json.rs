//! The values of a listing as JSON, and back.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use crate::listing::symbol::{FIRST_TEXT, Symbol};
use crate::listing::value::{Parts, Shape, Value};

/// The Python module marks a huge integer and a frozen set so. They pass through a message as maps with one key.
const PYTHON_TAGS: [&str; 2] = ["$int", "$frozenset"];

/// The symbol that stands for each text.
#[derive(Debug)]
pub(super) struct Texts(Mutex<FxHashMap<String, Symbol>>);

impl Texts {
    pub(super) fn new(declared: &[Symbol]) -> Self {
        Self(Mutex::new(
            declared.iter().map(|symbol| (symbol.text().to_owned(), symbol.clone())).collect(),
        ))
    }

    /// A text that does not read as a name is shown in quotes.
    fn symbol(&self, text: &str) -> Value {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_name = text.starts_with(char::is_alphabetic)
            && text.chars().all(|c| c.is_alphanumeric() || c == '_')
            && !["none", "true", "false", "infinity"].contains(&text);
        let index = FIRST_TEXT + known.len() as u32;
        let new =
            || Symbol::new(index, &if is_name { text.to_owned() } else { json!(text).to_string() });
        Value::Symbol(known.entry(text.to_owned()).or_insert_with(new).clone())
    }

    /// The value for code of the language to compare, for which 2.0 is 2 and a frozen set is a set.
    pub(super) fn comparable(&self, json: &Json) -> Value {
        self.value(&plain(json))
    }

    /// A listing has no fractions, so a number that is not whole is kept as its text.
    pub(super) fn value(&self, json: &Json) -> Value {
        let all = |parts: &[Json]| Parts::from_iter(parts.iter().map(|part| self.value(part)));
        match json {
            Json::Null => Value::None,
            Json::Bool(truth) => Value::Bool(*truth),
            Json::Number(number) if let Some(whole) = number.as_i64() => Value::Integer(whole),
            Json::Number(number) => {
                let (mut known, text) =
                    (self.0.lock().unwrap_or_else(PoisonError::into_inner), number.to_string());
                let index = FIRST_TEXT + known.len() as u32;
                Value::Symbol(
                    known
                        .entry(format!("\0{text}"))
                        .or_insert_with(|| Symbol::new(index, &text))
                        .clone(),
                )
            }
            Json::String(text) => self.symbol(text),
            Json::Array(parts) => Value::collect(Shape::List, all(parts)),
            Json::Object(entries) => match entries
                .iter()
                .next()
                .filter(|_| entries.len() == 1)
                .map(|(tag, parts)| (tag.as_str(), parts))
            {
                Some(("$infinity", _)) => Value::Infinity,
                Some(("$set", Json::Array(parts))) => Value::collect(Shape::Set, all(parts)),
                Some(("$tuple", Json::Array(parts))) => Value::collect(Shape::Tuple, all(parts)),
                Some(("$map", Json::Array(pairs))) => Value::collect(
                    Shape::Map,
                    pairs.iter().flat_map(|pair| [0, 1].map(|at| self.value(&pair[at]))).collect(),
                ),
                _ => Value::collect(
                    Shape::Map,
                    entries
                        .iter()
                        .flat_map(|(key, part)| [self.symbol(key), self.value(part)])
                        .collect(),
                ),
            },
        }
    }
}

fn plain(json: &Json) -> Json {
    match json {
        Json::Number(number)
            if let Some(real) = number
                .as_f64()
                .filter(|real| number.is_f64() && real.fract() == 0.0 && real.abs() < 1e15) =>
        {
            json!(real as i64)
        }
        Json::Array(parts) => parts.iter().map(plain).collect(),
        Json::Object(entries) => {
            let entry = |(key, part): (&String, _)| {
                (if key == "$frozenset" { "$set" } else { key }.to_owned(), plain(part))
            };
            entries.iter().map(entry).collect()
        }
        _ => json.clone(),
    }
}

pub(super) fn json(value: &Value) -> Json {
    let whole = match value {
        Value::None => return Json::Null,
        Value::Bool(truth) => return json!(truth),
        Value::Integer(number) => return json!(number),
        Value::Infinity => return json!({ "$infinity": true }),
        Value::Symbol(symbol)
            if symbol.text().starts_with(|c: char| c.is_alphabetic() || c == '_') =>
        {
            return json!(symbol.text());
        }
        Value::Symbol(symbol) => return serde_json::from_str(symbol.text()).unwrap_or_default(),
        Value::Collection(whole) => whole,
    };
    let mut parts = Vec::from_iter(whole.parts().iter().map(json));
    // The symbols of texts are ordered as they were met, which the JSON must not depend on.
    match whole.shape {
        Shape::List => Json::Array(parts),
        Shape::Tuple => json!({ "$tuple": parts }),
        Shape::Set => {
            parts.sort_by_cached_key(Json::to_string);
            json!({ "$set": parts })
        }
        Shape::Map => {
            let pairs = parts.as_chunks_mut::<2>().0;
            pairs.sort_by_cached_key(|pair| pair[0].to_string());
            let entry = |[key, part]: &[Json; 2]| {
                Some((
                    key.as_str()
                        .filter(|key| !key.starts_with('$') || PYTHON_TAGS.contains(key))?
                        .to_owned(),
                    part.clone(),
                ))
            };
            pairs
                .iter()
                .map(entry)
                .collect::<Option<_>>()
                .map_or_else(|| json!({ "$map": pairs }), Json::Object)
        }
    }
}
