//! JSON values as slices of the file, so that decimals stay exact and errors can name a line.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::format::draft::whole_number;
use crate::format::limits::{MAX_DEPTH, too_deep};
use crate::format::source::Source;

/// A well-formed value: a slice of the file's text.
#[derive(Clone, Copy)]
pub(super) struct Value<'a>(&'a str);

#[derive(Default)]
pub(super) struct Object<'a>(BTreeMap<String, &'a RawValue>);

/// Checks the depth, and quotes the `NaN` and `Infinity` that Python writes though JSON has none.
pub(super) fn standardised(source: Source<'_>) -> Result<Cow<'_, str>> {
    let text = source.text;
    let (mut standard, mut copied) = (String::new(), 0);
    let (mut depth, mut in_string, mut escaped) = (0usize, false, false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            _ if in_string || at < copied => {}
            b'[' | b'{' if depth == MAX_DEPTH => return Err(source.place(at, too_deep())),
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            b'N' | b'I' | b'-' => {
                let words = ["NaN", "Infinity", "-Infinity"];
                if let Some(word) = words.into_iter().find(|word| text[at..].starts_with(word)) {
                    standard.extend([&text[copied..at], "\"", word, "\""]);
                    copied = at + word.len();
                }
            }
            _ => {}
        }
    }
    Ok(if copied == 0 { text.into() } else { (standard + &text[copied..]).into() })
}

impl<'a> Value<'a> {
    pub(super) fn parse(source: Source<'a>) -> Result<Self> {
        let raw: &RawValue = serde_json::from_str(source.text).map_err(|error| {
            if error.is_eof() {
                return source.truncated(source.text.len(), say!("json-inside-value"));
            }
            let cause = error.to_string().replace(&format!(" line {}", error.line()), "");
            source.place_line(error.line(), Error::new(say!("json-malformed", cause)))
        })?;
        Ok(Self(raw.get()))
    }

    pub(super) fn offset(self, source: Source) -> usize {
        self.0.as_ptr().addr() - source.text.as_ptr().addr()
    }

    pub(super) fn is_string(self) -> bool {
        self.0.starts_with('"')
    }

    pub(super) fn object(self) -> Option<Object<'a>> {
        self.0.starts_with('{').then(|| serde_json::from_str(self.0).ok().map(Object))?
    }

    pub(super) fn array(self) -> Option<Vec<Self>> {
        let items: Vec<&RawValue> =
            self.0.starts_with('[').then(|| serde_json::from_str(self.0).ok())??;
        Some(items.into_iter().map(|item| Self(item.get())).collect())
    }

    /// The contents of a string, nothing for `null`, and any other value as it is written.
    pub(super) fn text(self) -> Cow<'a, str> {
        match self.0 {
            "null" => "".into(),
            raw if !self.is_string() => raw.into(),
            raw if !raw.contains('\\') => raw[1..raw.len() - 1].into(),
            raw => serde_json::from_str::<String>(raw).map_or(raw.into(), Cow::from),
        }
    }

    /// The value as a process's name. An array, which is a NetworkX tuple, loses its spaces.
    pub(super) fn name(self) -> Cow<'a, str> {
        match self.array() {
            Some(items) => {
                let names: Vec<_> = items.into_iter().map(Self::name).collect();
                format!("[{}]", names.join(",")).into()
            }
            None => whole_number(self.0).map_or_else(|| self.text(), Cow::from),
        }
    }

    /// The value as a place in an array.
    pub(super) fn index(self) -> Option<usize> {
        whole_number(self.0)?.parse().ok()
    }
}

impl<'a> Object<'a> {
    /// The first of `keys` that is there and not null; failing that, the same in any letter case.
    pub(super) fn get(&self, keys: &[&str]) -> Option<Value<'a>> {
        let find = |same: fn(&str, &str) -> bool| {
            let named =
                |key| self.fields().find(|(name, value)| same(name, key) && value.0 != "null");
            keys.iter().copied().find_map(named)
        };
        find(|a, b| a == b).or_else(|| find(str::eq_ignore_ascii_case)).map(|(_, value)| value)
    }

    pub(super) fn fields(&self) -> impl Iterator<Item = (&str, Value<'a>)> {
        self.0.iter().map(|(name, raw)| (name.as_str(), Value(raw.get())))
    }

    /// Lifts the fields that Cytoscape, graphology and the JSON Graph Format keep one level down.
    pub(super) fn flattened(mut self) -> Self {
        for wrapper in ["data", "attributes", "metadata"] {
            let inner = self.0.get(wrapper).and_then(|raw| Value(raw.get()).object());
            for (name, raw) in inner.unwrap_or_default().0 {
                // graphology's `key` is the id, even if the attributes have an `id` of their own.
                if !(wrapper == "attributes" && name == "id" && self.0.contains_key("key")) {
                    self.0.entry(name).or_insert(raw);
                }
            }
        }
        self
    }
}
