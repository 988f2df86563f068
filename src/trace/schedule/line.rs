//! One line of a schedule.

use crate::error::{Error, Result, refuse};
use crate::model::faults::Fault;
use crate::model::input::{INPUTS, InputKind};
use crate::model::options::{unknown, whole};
use crate::model::{Network, Pid, name};
use crate::text;
use crate::trace::verbs::VERBS;

/// The error for a step called `word`, where a declared problem has these `inputs`.
pub(crate) fn unknown_step(word: &str, inputs: &[&str]) -> Error {
    let built_in = INPUTS.map(|kind| kind.word);
    unknown(
        |name| say!("schedule-unknown-step", name),
        word,
        VERBS.iter().chain(if inputs.is_empty() { &built_in } else { inputs }),
    )
}

pub(crate) enum Line<'a> {
    Step(WrittenStep<'a>),
    /// The steps from here to the end repeat for ever.
    Cycle,
}

/// A step as written. Its messages and choices are still text.
pub(crate) struct WrittenStep<'a> {
    pub(crate) process: Pid,
    pub(crate) verb: Verb<'a>,
    pub(crate) choices: Vec<&'a str>,
    pub(crate) time_ticks: Option<u64>,
    /// Whether it is taken at the same instant as the next step.
    pub(crate) is_joint: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Verb<'a> {
    /// Not a step: the line gives the choices made in creating the process.
    Init,
    Start,
    /// With the neighbour, if the input is addressed. Its value is not written.
    Input(&'static InputKind, Option<Pid>),
    /// Any other word, with its fields. It may be an input of a declared problem.
    Declared(&'a str),
    /// Receives a message, or strikes it with `fault`: the oldest that matches, after `skipped` others.
    Channel {
        fault: Option<Fault>,
        from: Pid,
        message: Option<&'a str>,
        skipped: usize,
    },
    Action(u32),
    Lie {
        to: Pid,
        message: &'a str,
    },
    /// With the name of the timer, if it has one.
    Timer(Option<&'a str>),
    Recover,
    Suspect(Pid),
    Trust(Pid),
    /// Unless `before_start` is set, an initiator that has taken no step starts before it crashes.
    Crash {
        before_start: bool,
    },
    Restart,
}

pub(super) fn uncommented(text: &str) -> &str {
    let comment = name::outside_quotes(text).find(|&(_, c)| c == '#');
    &text[..comment.map_or(text.len(), |(at, _)| at)]
}

/// The words of `text` before any comment.
pub(super) fn words(text: &str) -> Result<Vec<&str>> {
    name::split(uncommented(text), char::is_whitespace)
}

/// A message or a choice in a form that can be compared: without the spaces that do not matter, and
/// with one spelling for each name that has accents.
pub(crate) fn squeezed(text: &str, network: &Network) -> String {
    let respelt = |word: &str| match name::unquoted(word) {
        Ok(written) if !written.is_ascii() => {
            // The network may have two processes whose names differ only in how they are stored.
            let own = network.process(&written).map(|process| network.name(process));
            let own = own.ok().filter(|own| name::composed(own) == name::composed(&written));
            name::quoted(&own.unwrap_or_else(|| name::composed(&written))).into_owned()
        }
        _ => word.to_owned(),
    };
    let is_between = |&(_, c): &(usize, char)| !name::is_letter(c) && !matches!(c, '-' | '.' | '"');
    let (mut squeezed, mut start) = (String::new(), 0);
    for (at, c) in name::outside_quotes(text).filter(is_between) {
        squeezed += &respelt(&text[start..at]);
        squeezed.extend(Some(c).filter(|c| !c.is_whitespace()));
        start = at + c.len_utf8();
    }
    squeezed + &respelt(&text[start..])
}

impl<'a> Line<'a> {
    /// `None` for a line that is blank or a comment.
    pub(super) fn read(text: &'a str, network: &Network) -> Result<Option<Self>> {
        let process = |word: &str| network.process(&name::unquoted(word)?);
        let words = words(text)?;
        let (who, verb, mut rest) = match words.as_slice() {
            [] => return Ok(None),
            [mark] if mark.eq_ignore_ascii_case("cycle") => return Ok(Some(Self::Cycle)),
            [word] => {
                return Err(Error::new(say!("schedule-no-step", word = text::excerpt(word)))
                    .with_help(say!("schedule-no-step-help")));
            }
            [who, verb, rest @ ..] => (process(who)?, verb.to_lowercase(), rest),
        };
        // An input of a declared problem may be called `lie` too, but it has no such arguments.
        let is_lie = rest
            .first()
            .is_some_and(|word| !word.starts_with('@') && !word.eq_ignore_ascii_case("choose"));
        let mut argument = |example: &str| match rest.split_off_first() {
            Some(&word) => Ok(word),
            None => Err(Error::new(say!("schedule-lacks-argument", verb))
                .with_help(say!("write-it-like", code = example))),
        };
        let verb = match verb.as_str() {
            "init" => Verb::Init,
            "input" => Verb::Declared(argument("1 input put(1, 2)")?),
            "start" => Verb::Start,
            word if let Some(kind) = InputKind::named(word) => {
                let to = kind.is_addressed.then(|| process(argument(&format!("1 {word} 2"))?));
                Verb::Input(kind, to.transpose()?)
            }
            "crash" => match rest {
                [before, start, details @ ..]
                    if before.eq_ignore_ascii_case("before")
                        && start.eq_ignore_ascii_case("start") =>
                {
                    rest = details;
                    Verb::Crash { before_start: true }
                }
                _ => Verb::Crash { before_start: false },
            },
            "restart" => Verb::Restart,
            "lie" if is_lie => Verb::Lie {
                to: process(argument("4 lie 2 Echo(1)")?)?,
                message: argument("4 lie 2 Echo(1)")?,
            },
            "receive" | "lose" | "duplicate" => Verb::Channel {
                fault: verb.parse().ok(),
                from: process(argument(&format!("2 {verb} 1"))?)?,
                message: None,
                skipped: 0,
            },
            "action" => Verb::Action(whole(argument("2 action 1")?, u32::MAX.into())? as u32),
            "suspect" => Verb::Suspect(process(argument("1 suspect 2")?)?),
            "trust" => Verb::Trust(process(argument("1 trust 2")?)?),
            "recover" => Verb::Recover,
            "timer" => match rest.first() {
                Some(word) if !word.starts_with('@') && !word.eq_ignore_ascii_case("choose") => {
                    Verb::Timer(rest.split_off_first().map(|name| name.trim_matches('"')))
                }
                _ => Verb::Timer(None),
            },
            _ => Verb::Declared(words[1]),
        };
        let mut step = WrittenStep {
            process: who,
            verb,
            choices: Vec::new(),
            time_ticks: None,
            is_joint: false,
        };
        let details = step.read_details(rest);
        // No input has such details, so the verb is misspelt.
        if details.is_err() && matches!(verb, Verb::Declared(word) if !word.contains('(')) {
            return Err(unknown_step(&words[1].to_lowercase(), &[]));
        }
        details?;
        Ok(Some(Self::Step(step)))
    }
}

impl<'a> WrittenStep<'a> {
    /// Reads `[MESSAGE [copy K]] [choose VALUE]... [@TIME]`.
    fn read_details(&mut self, mut words: &[&'a str]) -> Result<()> {
        while let Some(&word) = words.split_off_first() {
            match (word, words.first(), &mut self.verb) {
                _ if word.starts_with('@') => self.time_ticks = Some(whole(&word[1..], u64::MAX)?),
                // A message may be called `Choose`, so here only the lower-case word is the keyword.
                (_, _, Verb::Channel { message: message @ None, .. }) if word != "choose" => {
                    *message = Some(word);
                }
                (_, Some(&value), _) if word.eq_ignore_ascii_case("choose") => {
                    self.choices.push(value);
                    words = &words[1..];
                }
                (_, Some(next), Verb::Action(_))
                    if word.eq_ignore_ascii_case("with") && next.eq_ignore_ascii_case("next") =>
                {
                    self.is_joint = true;
                    words = &words[1..];
                }
                (_, Some(copy), Verb::Channel { skipped, .. })
                    if word.eq_ignore_ascii_case("copy") =>
                {
                    *skipped = (whole(copy, u32::MAX.into())? as usize).saturating_sub(1);
                    words = &words[1..];
                }
                _ => refuse!("schedule-stray-word", word = text::excerpt(word)),
            }
        }
        Ok(())
    }
}
