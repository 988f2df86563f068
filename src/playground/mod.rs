//! What the playground's WebAssembly module calls. It is public only so that the `playground` crate
//! can, and nothing here is promised.

mod editor;
mod exercise;

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use self::exercise::Exercise;
use crate::api::Algorithm;
use crate::error::Result;
use crate::host::Host;
use crate::listing;
use crate::model::limits::{Limits, Tally};
use crate::text::Language;

/// What the core would otherwise ask of an operating system.
pub struct Browser {
    /// The time since some fixed moment.
    pub now_ms: fn() -> f64,
    /// The size of the module's memory.
    pub used_bytes: fn() -> u64,
    /// It is told how many states a check has found.
    pub progress: fn(u64),
}

impl Host for Browser {
    fn now(&self) -> Duration {
        Duration::from_secs_f64((self.now_ms)() / 1000.0)
    }

    fn used_bytes(&self) -> Option<u64> {
        Some((self.used_bytes)())
    }
}

#[derive(Deserialize)]
struct Request {
    route: String,
    body: String,
    exercise: Exercise,
    /// The language of the page, `en` or `fr`.
    language: String,
    max_bytes: u64,
}

impl Request {
    /// The language of the answer. It is French if the page or the listing is, unless the options say otherwise.
    fn spoken(&self) -> Language {
        match self.exercise.imposed_language() {
            _ if self.route == "check-json" => self.language_of_json(),
            Some(language) => language,
            None if self.language == Language::French.code() => Language::French,
            None => listing::language_of(&self.exercise.listing),
        }
    }

    /// The language of the report that `jeton check --json` prints with the same options.
    fn language_of_json(&self) -> Language {
        self.exercise.imposed_language().unwrap_or(Language::English)
    }
}

/// The JSON for a request in JSON: `{"answer": …}` or `{"error": TEXT}`.
pub fn answer(request: &[u8], browser: &'static Browser) -> String {
    let answer = serde_json::from_slice(request).map_err(|cause| cause.to_string()).and_then(
        |request: Request| {
            // An error is put into words here, since its punctuation has a language too.
            request
                .spoken()
                .during(|| try_answer(request, browser).map_err(|error| error.to_string()))
        },
    );
    match answer {
        Ok(answer) => format!("{{\"answer\":{answer}}}"),
        Err(error) => json!({ "error": error }).to_string(),
    }
}

fn try_answer(request: Request, browser: &'static Browser) -> Result<String> {
    let language_of_json = request.language_of_json();
    let Request { route, body, exercise, max_bytes, .. } = request;
    let (memory_bytes, progress) = (Some(max_bytes), Some(Tally::new(Arc::new(browser.progress))));
    let limits = Limits { memory_bytes, progress, ..Limits::on(browser) };
    let is_for_check = matches!(route.as_str(), "check" | "check-json");
    let handler = || exercise.handler(limits, is_for_check);
    match route.as_str() {
        "catalogue" => Ok(catalogue().to_string()),
        "run" => Ok(json!(handler()?.first_scene(None)?).to_string()),
        _ if is_for_check => handler()?.check(language_of_json),
        _ if let Some(question) = route.strip_prefix("editor/") => {
            Ok(editor::answer(question, &exercise.listing, body.parse().unwrap_or(0)).to_string())
        }
        _ => handler()?.answer(&route, &body),
    }
}

/// Each algorithm's listing as `jeton show` prints it, in both languages.
fn catalogue() -> Json {
    let entry = |algorithm: &Algorithm| {
        json!({
            "name": algorithm.name(),
            "problem": algorithm.problem_name(),
            "en": algorithm.annotated_listing(false),
            "fr": algorithm.annotated_listing(true),
        })
    };
    Algorithm::catalogue().iter().map(entry).collect()
}
