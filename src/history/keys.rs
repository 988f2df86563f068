//! The keys of a history: where they are written, and whether the object takes them.

use serde_json::Value as Json;

use super::objects::Object;
use super::operations::{Recorded, written};
use crate::error::{Error, Result};

fn pair(value: &Json) -> Option<&[Json; 2]> {
    value.as_array()?.as_slice().try_into().ok()
}

/// Gives each operation its key, if each value is a pair `[key value]`, as in Jepsen's tests of independent keys.
/// `file` is where the `history` has been read.
pub(crate) fn separate_keys(object: &Object, file: &str, history: &mut [Recorded]) -> Result<()> {
    let at = |line: usize| move |error: Error| error.at(format_args!("{file}:{line}"));
    // A pair may also be a value of the object, or the two arguments of an operation.
    let (mut is_sure, mut doubt) = (object.holds_texts(), None);
    for own in &*history {
        let Some([_, value]) = pair(&own.value).filter(|_| own.key.is_null()) else {
            return Ok(());
        };
        match object.signature(own).map_err(at(own.line))?.1.arity {
            0 if value.is_null() => is_sure = true,
            0 => doubt = doubt.or(Some(own.line)),
            1 => {}
            arity if value.as_array().is_some_and(|parts| parts.len() == arity) => {
                is_sure |= own.value[0].is_number() || own.value[0].is_string()
            }
            _ => return Ok(()),
        }
    }
    if !is_sure {
        let unclear =
            Error::new(say!("history-unclear-pair")).with_help(say!("history-unclear-pair-help"));
        return doubt.map_or(Ok(()), |line| Err(at(line)(unclear)));
    }
    for own in history {
        (own.key, own.value) = (own.value[0].take(), own.value[1].take());
        let signature = object.signature(own)?.1;
        let Some(reply) = &mut own.reply else { continue };
        match pair(reply) {
            Some([key, value]) if *key == own.key => *reply = value.clone(),
            None if !signature.has_result || signature.is_test => {}
            _ => {
                let error = Error::new(say!("history-reply-without-key", key = written(&own.key)));
                return Err(at(own.reply_line.unwrap_or(own.line))(error));
            }
        }
    }
    Ok(())
}

/// Whether the one `object` takes each key as its first argument. If not, each key has an object of its own.
pub(super) fn takes_key(object: &Object, history: &[Recorded]) -> bool {
    if history.is_empty() || history.iter().any(|own| own.key.is_null()) {
        return false;
    }
    // One answered operation that has only its key for an argument is enough. Otherwise all must agree.
    let has_only_key = |own: &&Recorded| own.value.is_null() && own.reply.is_some();
    let fits = |own| object.takes_key(own);
    history.iter().filter(has_only_key).any(fits) || history.iter().all(fits)
}
