//! Proves the safety of a listing for every number of processes, by view abstraction.
//!
//! `docs/checker.md` has the argument. In short, a `view` holds a few named processes, and the `search` adds
//! views until they cover any few processes of any reachable state. A `certificate` pass then confirms that.

mod abstraction;
mod attempt;
mod certificate;
mod facts;
mod judge;
mod layout;
mod majorities;
mod maxima;
mod offers;
mod outsiders;
mod search;
mod space;
mod statement;
mod step;
mod subject;
#[cfg(test)]
mod tests;
mod value;
mod view;

use itertools::Itertools;

use self::abstraction::{Abstraction, Form, Level, Precision, Reading};
use self::search::Doubt;
use self::subject::{Goal, Starters, Subject};
use self::value::Value;
use super::Compiled;
use super::source::Span;
use crate::algorithm::{Assumption, Spec};
use crate::model::limits::{Limit, Watch};
use crate::problem::Problem;
use crate::text::{self, Phrase};

const PAIRS: Precision =
    Precision { width: 2, keeps_some: true, keeps_stamps: false, keeps_sent: false };
/// The percentage of the work for an attempt that seldom succeeds.
const LONG_SHOT: u64 = 10;
/// The attempts, cheapest first, each with the percentage of the work that it may take.
const LADDER: [(Precision, u64); 5] = [
    (Precision { keeps_some: false, ..PAIRS }, 50),
    (PAIRS, 20),
    (Precision { keeps_stamps: true, ..PAIRS }, 100),
    (Precision { keeps_sent: true, ..PAIRS }, LONG_SHOT),
    (Precision { width: 3, ..PAIRS }, 100),
];

/// What is known of one property for every number of processes.
#[derive(Clone, Debug)]
pub(crate) struct Claim {
    pub(crate) property: String,
    pub(crate) is_proved: bool,
    /// For a proof, what it consists of. Otherwise, what was beyond the method.
    pub(crate) reason: String,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Proofs {
    pub(crate) claims: Vec<Claim>,
    /// What a proof covers beside every n, as in `any number of requests`, and what it assumes.
    covers: Vec<Phrase>,
    assumes: Vec<Phrase>,
    /// Simple facts that hold in all the views of a proof, if they were asked for.
    pub(crate) facts: Vec<String>,
    /// If some view may break a property, the integers in the listing. A slip may show only past one of them.
    pub(crate) suspects: Option<Vec<i64>>,
}

impl Proofs {
    /// What a proof is worth, as in `for every n and any number of requests, assuming no faults`.
    pub(crate) fn scope(&self) -> String {
        let covers = [phrase!("proof-every-n")].iter().chain(&self.covers);
        let (covers, assumes) =
            (text::list(covers, usize::MAX), text::list(&self.assumes, usize::MAX));
        say!("proof-scope", covers, assumes)
    }

    /// The reason of `claim`, with the scope of a proof.
    pub(crate) fn reason(&self, claim: &Claim) -> String {
        if claim.is_proved {
            format!("{}, {}", claim.reason, self.scope())
        } else {
            claim.reason.clone()
        }
    }
}

/// How to try a proof.
#[derive(Clone, Copy)]
pub(crate) struct Terms {
    pub(crate) is_fifo: bool,
    /// Whether an option names the initiators. The proof is then for any, unless the listing assumes all.
    pub(crate) names_initiators: bool,
    pub(crate) lists_facts: bool,
    /// The most work for all the searches, in units of about a nanosecond.
    pub(crate) work: u64,
}

/// Tries to prove each safety property that the method has a rule for. `spec` says what may be assumed.
pub(crate) fn prove(listing: &Compiled, spec: &Spec, terms: Terms, watch: &mut Watch) -> Proofs {
    let mut subject = Subject::new(listing, spec, terms.is_fifo);
    if terms.names_initiators && !spec.relies_on(Assumption::AllInitiate) {
        subject.starters = Starters::Any;
    }
    let subject = &subject;
    let obstacle = subject.obstacle();
    let unknown = |goal: &Goal| Claim {
        property: goal.name().to_owned(),
        is_proved: false,
        reason: obstacle.clone().unwrap_or_default(),
    };
    let (covers, assumes) = scope(subject, spec);
    let mut proofs = Proofs {
        claims: subject.goals.iter().map(unknown).collect(),
        covers,
        assumes,
        ..Proofs::default()
    };
    let (end, mut sends_integers) = (watch.work + terms.work, false);
    for (precision, share) in LADDER.into_iter().filter(|_| obstacle.is_none()) {
        if proofs.claims.iter().all(|claim| claim.is_proved)
            || precision.keeps_stamps && !sends_integers
        {
            continue;
        }
        let abstraction = &mut Abstraction::new(subject, precision);
        let mut doubts = proofs
            .claims
            .iter()
            .map(|claim| claim.is_proved.then_some(Doubt::Limit(Limit::Work)))
            .collect_vec();
        // Views of three processes seldom help without a ring or a majority, and there are very many.
        let is_long_shot = precision.keeps_sent
            || precision.width > 2 && !subject.is_ring && !subject.has_majorities;
        let share = if is_long_shot { LONG_SHOT } else { share };
        let (deadline, mut views, mut facts) =
            (end.min(watch.work + terms.work / 100 * share), 0, Vec::new());
        attempt::attempt(
            subject,
            abstraction,
            (watch, deadline),
            &mut doubts,
            &mut |space, cover| {
                if !space.is_whole {
                    views = cover.views.len();
                    facts = if terms.lists_facts { facts::facts(space, cover) } else { Vec::new() };
                }
            },
        );
        sends_integers = abstraction.has_form(Abstraction::MESSAGES, &|form| {
            form.reading == Reading::Number || form.constants.iter().any(Value::is_number)
        });
        let n = precision.width;
        for (claim, doubt) in
            proofs.claims.iter_mut().zip(doubts).filter(|(claim, _)| !claim.is_proved)
        {
            claim.is_proved = doubt.is_none();
            claim.reason = match doubt {
                None => {
                    proofs.facts = proofs.facts.drain(..).chain(facts.drain(..)).unique().collect();
                    say!("proof-found", views, n)
                }
                // An earlier attempt has left a better reason.
                Some(_) if is_long_shot => continue,
                Some(Doubt::BadView(guess)) => {
                    proofs.suspects = Some(subject.integers());
                    say!("proof-bad-view", n) + &losses(subject, abstraction, guess)
                }
                Some(Doubt::Beyond(reason)) => reason,
                Some(Doubt::Limit(Limit::Work)) => {
                    say!("proof-too-many-views", n)
                }
                Some(Doubt::Limit(limit)) => say!("proof-at-limit", limit),
            };
        }
    }
    proofs.suspects.take_if(|_| proofs.claims.iter().all(|claim| claim.is_proved));
    proofs
}

/// A further sentence on what the views lack, if they lack anything. `guess` is the last condition that they did not settle.
fn losses(subject: &Subject, abstraction: &Abstraction, guess: Option<Span>) -> String {
    let sources = &subject.algorithm.program.sources;
    let is_vague = |&(position, _): &(usize, &str)| {
        subject.matters[position]
            && abstraction.has_form(Abstraction::form_of(position), &Form::is_vague)
    };
    let vague = subject
        .names()
        .enumerate()
        .filter(is_vague)
        .map(|(_, name)| format!("`{name}`"))
        .collect_vec();
    let guess = guess.map(|span| {
        say!(
            "proof-lacks-condition",
            condition = text::excerpt(sources.slice(span)),
            place = sources.place(span)
        )
    });
    let vague =
        (!vague.is_empty()).then(|| say!("proof-lacks-variables", names = text::list(vague, 4)));
    let kinds = subject.algorithm.program.messages.iter().zip(&abstraction.levels);
    let unkept = kinds
        .filter(|kind| *kind.1 != Level::Counted)
        .map(|kind| format!("`{}`", kind.0.name))
        .collect_vec();
    let unkept =
        (!unkept.is_empty()).then(|| say!("proof-lacks-counts", names = text::list(unkept, 4)));
    match (guess, vague.or(unkept)) {
        (None, None) => String::new(),
        (Some(lack), None) | (None, Some(lack)) => format!(". {}", say!("proof-one-lack", lack)),
        (Some(one), Some(other)) => format!(". {}", say!("proof-two-lacks", one, other)),
    }
}

/// What a proof covers beside every n, and what it assumes.
fn scope(subject: &Subject, spec: &Spec) -> (Vec<Phrase>, Vec<Phrase>) {
    let inputs = match spec.problem {
        Problem::MutualExclusion => Some(phrase!("proof-any-requests")),
        Problem::AtomicCommit => Some(phrase!("proof-any-votes")),
        _ => subject.has_inputs().then_some(phrase!("proof-any-inputs")),
    };
    let initiators = match subject.starters {
        Starters::Any => Some(phrase!("proof-any-initiators")),
        Starters::One => Some(phrase!("proof-any-one-initiator")),
        Starters::All => None,
    };
    let covers = [inputs, subject.by_ids.then_some(phrase!("proof-any-ids")), initiators];
    let assumes = [
        subject.is_complete.then_some(phrase!("proof-complete")),
        subject.is_ring.then_some(phrase!("proof-ring")),
        subject.is_fifo.then_some(phrase!("proof-fifo")),
        (subject.starters == Starters::All
            && (spec.relies_on(Assumption::AllInitiate) || subject.has_start()))
        .then_some(phrase!("proof-all-initiate")),
        Some(phrase!("proof-no-faults")),
    ];
    (covers.into_iter().flatten().collect(), assumes.into_iter().flatten().collect())
}
