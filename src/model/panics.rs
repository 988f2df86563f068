//! Turns a panic in an algorithm's code into a sentence.

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static PANIC_PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

/// The payload with which [`abandon`] unwinds.
struct Abandoned(String);

/// Ends the running handler, which asked for something that has no answer.
#[cold]
pub(crate) fn abandon(failure: String) -> ! {
    panic::resume_unwind(Box::new(Abandoned(failure)))
}

/// Runs an algorithm's code. The error ends a sentence that starts with the process's name.
#[inline(always)]
pub(crate) fn catching_panics<T>(code: impl FnOnce() -> T) -> Result<T, String> {
    let outer = CATCHING.replace(true);
    // A process that panicked takes no further step, so its broken state is never relied on.
    let result = panic::catch_unwind(AssertUnwindSafe(code));
    CATCHING.set(outer);
    result.map_err(describe)
}

#[cold]
fn describe(payload: Box<dyn Any + Send>) -> String {
    if let Some(Abandoned(failure)) = payload.downcast_ref() {
        return failure.clone();
    }
    let message = payload.downcast_ref::<String>().map(String::as_str);
    let message = message.or(payload.downcast_ref::<&str>().copied());
    let message = message.map_or_else(|| say!("panic-without-message"), str::to_owned);
    match PANIC_PLACE.take() {
        Some(place) => say!("panicked-at", place, message),
        None => say!("panicked-somewhere", message),
    }
}

/// Keeps guarded panics off standard error, where they would read as crashes of Jeton.
/// Every other panic still goes to the hook that was there before.
pub(crate) fn silence_caught_panics() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if CATCHING.get() {
                PANIC_PLACE.set(info.location().map(|at| format!("{}:{}", at.file(), at.line())));
            } else {
                previous(info);
            }
        }));
    });
}
