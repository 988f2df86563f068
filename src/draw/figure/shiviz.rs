//! A run as a log for ShiViz: its expression, an empty delimiter, then two lines for each event.

use itertools::Itertools;

use super::timeline;
use crate::text;
use crate::trace::Recording;

const STANDARD: &str = r"(?<host>\S*) (?<clock>{.*})\n(?<event>.*)";
/// The expression for names with spaces. No name holds a tab, since control characters are escaped.
const TABBED: &str = r"(?<host>.*)\t(?<clock>{.*})\n(?<event>.*)";
/// The expression for names that are empty or have a space at either end, which need quotes.
const QUOTED: &str = r#""(?<host>.*)"\t(?<clock>{.*})\n(?<event>.*)"#;

pub(super) fn document(recording: &Recording) -> String {
    let mut hosts =
        recording.processes.iter().map(|process| one_line(&process.shown)).collect_vec();
    if !hosts.iter().all_unique() {
        hosts.iter_mut().zip(1..).for_each(|(host, number)| *host += &format!("#{number}"));
    }
    let keys = hosts.iter().map(|host| serde_json::json!(host).to_string()).collect_vec();
    let is_space = |c: char| c.is_whitespace() || c == '\u{feff}';
    let has_spaces = hosts.iter().any(|host| host.contains(is_space));
    let needs_quotes = |host: &String| host.is_empty() || host.trim_matches(is_space) != host;
    let (expression, before, after) = match has_spaces {
        _ if hosts.iter().any(needs_quotes) => (QUOTED, "\"", "\"\t"),
        true => (TABBED, "", "\t"),
        false => (STANDARD, "", " "),
    };
    let mut log = format!("{expression}\n\n");
    let events = recording.steps.iter().zip(recording.stamps()).zip(timeline::accounts(recording));
    for ((step, stamps), account) in events {
        let Some(stamps) = stamps else { continue };
        let clock =
            stamps.vector.iter().map(|(&p, count)| format!("{}:{count}", keys[p])).join(", ");
        log += &format!(
            "{before}{}{after}{{{clock}}}\n{}\n",
            hosts[step.process],
            one_line(&account.sentence())
        );
    }
    log
}

/// `words` with an escape in place of each character that ends a line in JavaScript.
fn one_line(words: &str) -> String {
    text::printable(words).replace('\u{2028}', "\\u{2028}").replace('\u{2029}', "\\u{2029}")
}
