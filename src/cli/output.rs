//! Standard output, standard error, and files. Colour follows the terminal and `NO_COLOR`.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressState, ProgressStyle};
use serde::Serialize;

use super::destination::{self, Destination};
use crate::draw::style::{BAD, STRONG, paint, width};
use crate::error::{Error, Result, cannot_write, refuse};
use crate::model::limits::{Progress, Tally};
use crate::text;

/// How long a job runs before it shows progress.
const PATIENCE: Duration = Duration::from_millis(200);

pub(super) fn text(report: &str) -> Result<()> {
    delivered(anstream::stdout().write_all(report.as_bytes()))
}

pub(super) fn json(report: &impl Serialize) -> Result<()> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    let written = serde_json::to_writer(&mut stdout, report).map_err(io::Error::from);
    delivered(written.and_then(|()| writeln!(stdout)).and_then(|()| stdout.flush()))
}

pub(super) fn csv<const N: usize>(
    columns: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Result<()> {
    // A spreadsheet takes a cell that begins with one of these for a formula.
    let as_text = |cell: String| {
        if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    let written = [columns.map(str::to_owned)]
        .into_iter()
        .chain(rows.map(|row| row.map(as_text)))
        .try_for_each(|row| writer.write_record(row));
    let bytes =
        written.ok().and_then(|()| writer.into_inner().ok()).expect("memory can be written");
    text(&String::from_utf8_lossy(&bytes))
}

/// A reader that has stopped reading is no error, and leaves the exit code to the verdict.
fn delivered(written: io::Result<()>) -> Result<()> {
    match written {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(say!("command-cannot-write-report", cause)))
        }
        _ => Ok(()),
    }
}

/// Writes to standard error, whose failure could be reported nowhere.
pub(super) fn aside(lines: &str) {
    let _ = anstream::stderr().write_all(lines.as_bytes());
}

pub(super) fn error(error: &Error) {
    let (label, help_label) = (say!("command-error-label"), say!("command-help-label"));
    let help_label = paint(STRONG, format!("{help_label:>0$}", width(&label)));
    let label = paint(BAD, label);
    if let details @ [_, ..] = error.details() {
        let details = Vec::from_iter(details.iter().map(|detail| format!("{label} {detail}\n")));
        return aside(&details.join("\n"));
    }
    let help = error.help().map(|help| format!("{help_label} {help}\n"));
    aside(&format!("{label} {}\n{}", error.message(), help.unwrap_or_default()));
}

/// A flag, and the file that it names if it was given.
type Named<'a> = (&'static str, &'a Option<PathBuf>);

/// Refuses to write over a file that the command reads, or to write one twice. An input that no flag names
/// has `the listing`, `the model`, `the history` or `the input` in place of one, which selects the wording.
pub(super) fn check_distinct(
    inputs: &[(&'static str, Option<PathBuf>)],
    outputs: &[Named],
) -> Result<()> {
    let inputs: Vec<Named> = inputs.iter().map(|(flag, path)| (*flag, path)).collect();
    for (position, (flag, path)) in outputs.iter().enumerate() {
        let Some(path) = path.as_ref().filter(|path| path.is_file() || !path.exists()) else {
            continue;
        };
        let is_same = |(_, other): &&Named| {
            other.as_ref().is_some_and(|other| destination::is_same(other, path))
        };
        // Several outputs may follow each other in one stream.
        let is_kept =
            |other: &PathBuf| destination::is_stream(path) && destination::is_stream(other);
        let earlier = outputs[..position].iter().filter(|(_, other)| !other.iter().any(is_kept));
        if let Some((other, _)) = inputs.iter().chain(earlier).find(is_same) {
            refuse!(
                "command-would-overwrite",
                flag,
                file = path.display(),
                other = other.replace(' ', "-")
            );
        }
    }
    Ok(())
}

/// Saves the output of `write` as a shell's `>` would, but changes a file only once the output is complete.
pub(super) fn file(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    // With this handler, a write past `ulimit -f` returns an error rather than ending the program.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());

    let written = Destination::open(path).map_err(cannot_write).and_then(|mut destination| {
        let mut buffered = BufWriter::new(destination.writer());
        write(&mut buffered).and_then(|()| buffered.flush().map_err(cannot_write))?;
        drop(buffered);
        destination.finish().map_err(cannot_write)
    });
    written.map_err(|error| error.at(path.display()))
}

/// A count on standard error while a job lasts, if that is a terminal.
pub(super) struct Spinner(ProgressBar);

impl Spinner {
    /// In a message, this stands for the count.
    pub(super) const COUNT: &str = "{count}";

    /// `counted` says what the [count](Self::COUNT) is of.
    pub(super) fn new(counted: &str) -> Self {
        Self::with(ProgressBar::new_spinner(), &format!("{{spinner}} {counted}, {{elapsed}}"))
    }

    /// With a bar, for a job whose `length` is known. `unit` selects the wording.
    pub(super) fn bar(unit: &str, length: u64) -> Self {
        let words = say!("progress-with-bar", count = Self::COUNT, length, unit, time = "{eta}");
        Self::with(ProgressBar::new(length), &format!("{{bar:30}} {words}"))
    }

    fn with(bar: ProgressBar, template: &str) -> Self {
        let count = |state: &ProgressState, line: &mut dyn std::fmt::Write| {
            _ = line.write_str(&text::grouped(state.pos()));
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        Self(bar.with_style(style.with_key("count", count)))
    }

    pub(super) fn tally(&self) -> Tally {
        Tally::new(self.progress())
    }

    pub(super) fn progress(&self) -> Progress {
        let bar = self.0.clone();
        Arc::new(move |done| {
            if done > 0 && bar.elapsed() > PATIENCE {
                bar.set_position(done);
            }
        })
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

/// The shell command that runs this program with `arguments`.
/// An empty word is left out, since it is the name of a program that `--exec` gives.
pub(super) fn command(arguments: &[String]) -> String {
    let invoked = std::env::args_os().next().unwrap_or_default();
    let is_jeton = Path::new(&invoked).file_stem().is_none_or(|name| name == "jeton");
    let program = if is_jeton { "jeton".into() } else { invoked.to_string_lossy() };
    text::command(
        [program.into_owned()]
            .into_iter()
            .chain(arguments.iter().filter(|word| !word.is_empty()).cloned()),
    )
}
