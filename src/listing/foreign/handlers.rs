//! Takes the steps of a process by asking a program, and reads its answers.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::greeting::Greeting;
use super::json::Texts;
use super::questions;
use crate::error::Error;
use crate::listing::message::Message;
use crate::listing::run::{Foreign, Held, Runnable};
use crate::listing::value::{Parts, Shape, Value};
use crate::model::announcement::{AnnouncementKind, Constructor};
use crate::model::choice::{Chooser, Options};
use crate::model::failure::{Failure, Overrun};
use crate::model::step::Step;
use crate::model::timer::{Timer, TimerId};
use crate::model::value::Value as Shown;
use crate::model::{Context, Pid, Site};
use crate::text;

const MAX_CHOICES: usize = 1000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answer {
    state: Option<Map<String, Json>>,
    #[serde(default)]
    send: Vec<Sent>,
    #[serde(default)]
    announce: Vec<Vec<Json>>,
    /// The delay of each timer that is set. `None` cancels one.
    #[serde(default)]
    timers: BTreeMap<String, Option<u64>>,
    #[serde(default)]
    enabled: Vec<String>,
    choose: Option<Vec<Json>>,
    #[serde(default)]
    decline: bool,
    error: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sent {
    to: i64,
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    fields: Vec<Json>,
}

/// Why a step has no result.
enum Trouble {
    /// The algorithm has failed, which is a violation.
    Failed(Failure),
    /// The program has broken the protocol in this way, which is an error.
    Misbehaved(String),
}

fn misbehaved<T>(did: String) -> Result<T, Trouble> {
    Err(Trouble::Misbehaved(did))
}

fn failed<T>(text: String) -> Result<T, Trouble> {
    Err(Trouble::Failed(text.into()))
}

#[derive(Debug)]
pub(super) struct Handlers {
    pub(super) greeting: Arc<Greeting>,
    pub(super) texts: Texts,
    /// The announcements of the problem, and the number of fields of each if the problem is declared.
    pub(super) kinds: &'static [&'static AnnouncementKind],
    pub(super) arities: Vec<usize>,
}

struct Offered<'a>(&'a [Json], &'a Texts);

impl Options for Offered<'_> {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn value(&self, position: usize) -> Shown {
        self.1.value(&self.0[position]).shown()
    }

    fn values(&self) -> Box<dyn Iterator<Item = Shown> + '_> {
        Box::new((0..self.count()).map(|position| self.value(position)))
    }
}

/// One step of one process, as a program is asked about it.
struct Exchange<'a> {
    handlers: &'a Handlers,
    program: &'a Runnable,
    site: Site<'a>,
    step: Json,
    state: &'a str,
    question: String,
}

impl Exchange<'_> {
    fn ask(&mut self, choices: &[Json]) -> Result<Answer, Trouble> {
        let choices = if choices.is_empty() {
            String::new()
        } else {
            format!(r#","choices":{}"#, json!(choices))
        };
        let site = questions::site(self.program, self.site);
        self.question =
            format!(r#"{{"site":{site},"state":{},"step":{}{choices}}}"#, self.state, self.step);
        let answer =
            self.handlers.greeting.program.ask(&self.question).map_err(Trouble::Misbehaved)?;
        Answer::deserialize(&*answer)
            .map_err(|cause| Trouble::Misbehaved(say!("program-wrong-answer", cause)))
    }

    /// The answer once every choice is made.
    fn settle(&mut self, chooser: &mut dyn Chooser) -> Result<Answer, Trouble> {
        let mut choices = Vec::new();
        loop {
            let answer = self.ask(&choices)?;
            match (&answer.error, &answer.choose) {
                (Some(error), _) => {
                    return failed(say!(
                        "program-failed",
                        error = text::printable(&text::cut(error, 500))
                    ));
                }
                (_, None) if answer.decline => return misbehaved(say!("program-declined")),
                (_, None) => return Ok(answer),
                (_, Some(options)) if options.is_empty() => {
                    return failed(say!("had-nothing-to-choose"));
                }
                (_, Some(options)) => choices
                    .push(options[chooser.pick(&Offered(options, &self.handlers.texts))].clone()),
            }
            if chooser.is_overrun() || choices.len() > MAX_CHOICES {
                return failed(say!("made-too-many-choices"));
            }
        }
    }

    fn held(&self, Answer { state, enabled, .. }: Answer) -> Result<Held, Trouble> {
        let (said, Some(state)) = (&self.handlers.greeting.declarations, state) else {
            return misbehaved(say!("program-no-state"));
        };
        if let Some(name) = said
            .stable
            .iter()
            .chain(self.program.variables.iter().map(|own| &own.name))
            .find(|name| !state.contains_key(*name))
        {
            return misbehaved(say!("program-missing-variable", name));
        }
        if let Some(name) = enabled.iter().find(|name| said.actions().all(|own| own != *name)) {
            return misbehaved(say!("program-unknown-action", name));
        }
        Ok(Held {
            variables: self
                .program
                .variables
                .iter()
                .map(|own| self.handlers.texts.comparable(&state[&own.name]))
                .collect(),
            actions: (1..)
                .zip(said.actions())
                .filter(|own| enabled.contains(own.1))
                .map(|own| own.0)
                .collect(),
            state: Json::Object(state).to_string(),
        })
    }

    fn values(&self, all: &[Json]) -> Parts {
        all.iter().map(|json| self.handlers.texts.value(json)).collect()
    }

    fn act(&self, answer: &Answer, cx: &mut Context<Message>) -> Result<(), Trouble> {
        let program = self.program;
        for Sent { to, kind: name, fields } in &answer.send {
            let Some(kind) = program.messages.iter().position(|kind| kind.name == *name) else {
                return misbehaved(say!("program-unknown-message", name = text::excerpt(name)));
            };
            let declared = program.messages[kind].fields.len();
            if declared != fields.len() {
                return misbehaved(say!("program-other-fields", name, n = fields.len(), declared));
            }
            program
                .send_for(kind as u32, self.values(fields).into(), *to, cx)
                .map_err(Trouble::Failed)?;
        }
        for announced in &answer.announce {
            let Some((Json::String(word), values)) = announced.split_first() else {
                return misbehaved(say!("program-wordless-announcement"));
            };
            let (kind, value) = self.announcement(
                word,
                values.iter().map(|value| self.handlers.texts.comparable(value)).collect(),
            )?;
            program.announce_for(kind, &value, cx).map_err(Trouble::Failed)?;
        }
        for (name, delay) in &answer.timers {
            let mut names =
                ["timer"].into_iter().chain(program.timers.iter().map(|timer| timer.0.as_str()));
            let Some(timer) = names.position(|own| own == name) else {
                return misbehaved(say!("program-unknown-timer", name = text::excerpt(name)));
            };
            cx.change_timer(
                timer as TimerId,
                delay.map_or(Timer::Cancelled, |delay_ticks| Timer::Set { delay_ticks }),
            );
        }
        Ok(())
    }

    /// The kind of an announcement, and its argument as a listing would give it.
    fn announcement(
        &self,
        word: &str,
        mut values: Parts,
    ) -> Result<(&'static AnnouncementKind, Value), Trouble> {
        let Handlers { kinds, arities, .. } = self.handlers;
        let declared = self
            .program
            .announced
            .iter()
            .position(|own| own == word)
            .filter(|_| !arities.is_empty());
        let known = kinds
            .iter()
            .find(|kind| kind.word == word || kind.french == word)
            .filter(|_| arities.is_empty());
        let (kind, arity) = match (declared, known) {
            (Some(position), _) => (&crate::model::announcement::DECLARED, arities[position]),
            (_, Some(&kind)) => {
                (kind, usize::from(!matches!(kind.constructor, Constructor::Bare(_))))
            }
            _ => {
                return misbehaved(say!(
                    "program-unknown-announcement",
                    word = text::excerpt(word)
                ));
            }
        };
        if values.len() != arity {
            return misbehaved(say!("program-other-values", word, n = values.len(), arity));
        }
        let Some(position) = declared else { return Ok((kind, values.pop().unwrap_or_default())) };
        values.insert(0, Value::Integer(position as i64));
        Ok((kind, Value::collect(Shape::Tuple, values)))
    }

    /// A program that has misbehaved seems to overrun its step, which ends any run or check. Its error then replaces the report.
    fn concluded<T>(&self, result: Result<T, Trouble>) -> Result<T, Failure> {
        result.map_err(|trouble| match trouble {
            Trouble::Failed(failure) => failure,
            Trouble::Misbehaved(did) => {
                let when =
                    questions::described(&self.step, &self.site.system.shown(self.site.me()));
                self.handlers.greeting.program.blame(&when, &self.question, &did);
                Failure { text: say!("program-stopped"), overrun: Some(Overrun::Step) }
            }
        })
    }
}

impl Handlers {
    fn exchange<'a>(
        &'a self,
        program: &'a Runnable,
        site: Site<'a>,
        state: &'a str,
        step: Json,
    ) -> Exchange<'a> {
        Exchange { handlers: self, program, site, step, state, question: String::new() }
    }
}

fn entries(held: &Held) -> Map<String, Json> {
    serde_json::from_str(&held.state).expect("it was written as an object")
}

impl Foreign for Handlers {
    fn create(
        &self,
        program: &Runnable,
        site: Site,
        crashed: Option<&Held>,
        chooser: &mut dyn Chooser,
    ) -> Result<Held, Failure> {
        let mut kept = crashed.map(entries).unwrap_or_default();
        kept.retain(|name, _| {
            let is_kept = |own: &crate::listing::program::Variable| {
                own.name == *name && (own.is_stable || own.is_ghost)
            };
            self.greeting.declarations.stable.contains(name)
                || program.variables.iter().any(is_kept)
        });
        let state = json!(Some(&kept).filter(|kept| !kept.is_empty())).to_string();
        let mut exchange = self.exchange(program, site, &state, json!({ "kind": "init" }));
        let result = exchange.settle(chooser).and_then(|answer| {
            if !(answer.send.is_empty() && answer.announce.is_empty() && answer.timers.is_empty()) {
                return misbehaved(say!("program-acts-early"));
            }
            let lost = kept.iter().find(|(name, value)| {
                answer.state.as_ref().is_some_and(|state| state.get(*name) != Some(value))
            });
            if let Some((name, _)) = lost {
                return misbehaved(say!("program-lost-stable", name));
            }
            exchange.held(answer)
        });
        exchange.concluded(result)
    }

    fn take(
        &self,
        program: &Runnable,
        held: &Held,
        step: &Step<Message>,
        cx: &mut Context<Message>,
    ) -> Result<Held, Failure> {
        let site = **cx;
        let step = questions::step(program, &self.greeting.declarations, site, step);
        let mut exchange = self.exchange(program, site, &held.state, step);
        let result = exchange
            .settle(cx.chooser())
            .and_then(|answer| exchange.act(&answer, cx).and_then(|()| exchange.held(answer)));
        exchange.concluded(result)
    }

    fn accepts(
        &self,
        program: &Runnable,
        held: &Held,
        site: Site,
        from: Pid,
        message: &Message,
    ) -> bool {
        let said = &self.greeting.declarations;
        !said.guarded.contains(&program.messages[message.kind as usize].name) || {
            let step = questions::step(
                program,
                said,
                site,
                &Step::Receive { from, message: message.clone() },
            );
            let mut exchange = self.exchange(program, site, &held.state, step);
            let answer = exchange.ask(&[]);
            !exchange.concluded(answer).is_ok_and(|answer| answer.decline)
        }
    }

    fn shown(&self, held: &Held) -> Shown {
        let shown = |(name, value): (String, Json)| {
            (text::printable(&name).into_owned(), self.texts.comparable(&value).shown())
        };
        Shown::Record(entries(held).into_iter().map(shown).collect())
    }

    fn fault(&self) -> Option<&Error> {
        self.greeting.fault()
    }
}
