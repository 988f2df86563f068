//! Lists the strongest simple facts that hold in all the views of a proof, in the listing's own names.
//!
//! A fact says that one statement about two processes, `p` and `j`, implies another or its opposite.

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::abstraction::{self, Abstraction, Holding, Level, Reading};
use super::layout::Landmark;
use super::search::Cover;
use super::space::Space;
use super::statement::{Predicate, Statement};
use super::subject::Hidden;
use super::value::{Naming, Slot, Value};
use super::view::{Letter, Table, View};
use crate::listing::value::Shape;
use crate::text::Language;

const MAX_FACTS: usize = 40;
/// No facts are sought among more statements than this.
const MAX_STATEMENTS: usize = 150;

/// A statement by its position, whether it is about `j` in place of `p`, and whether it is true.
type Literal = (usize, bool, bool);

pub(super) fn facts(space: &Space, cover: &Cover) -> Vec<String> {
    let (mut statements, mut rows) = (Table::default(), Table::default());
    let mut known = FxHashMap::<(u32, Slot, Slot), Vec<usize>>::default();
    for view in &cover.views {
        let mut true_of = |p: Slot, j: Slot| {
            let mut number = |statement| statements.insert_full(statement).0;
            let local = view.locals[usize::from(p)].value;
            let of_local = || {
                of_local(space, &space.values[local as usize], p, j)
                    .into_iter()
                    .map(&mut number)
                    .collect()
            };
            let mut all = known.entry((local, p, j)).or_insert_with(of_local).clone();
            all.extend(of_view(space, view, p, j).into_iter().map(number));
            BTreeSet::from_iter(all)
        };
        for [p, j] in (0..space.width()).array_combinations() {
            let row = [true_of(p, j), true_of(j, p)];
            rows.insert([row[1].clone(), row[0].clone()]);
            rows.insert(row);
        }
    }
    if statements.len() > MAX_STATEMENTS {
        return Vec::new();
    }
    // The rows in which each literal is true, with one bit for each.
    let column = |(statement, is_of_j, truth): Literal| {
        let truths = rows.iter().map(|row| row[usize::from(is_of_j)].contains(&statement) == truth);
        truths
            .chunks(64)
            .into_iter()
            .map(|chunk| chunk.fold(0u64, |bits, truth| 2 * bits + u64::from(truth)))
            .collect_vec()
    };
    let all = itertools::iproduct!([true, false], [false, true], 0..statements.len());
    let all = all
        .map(|(truth, is_of_j, statement)| (statement, is_of_j, truth))
        .map(|literal| (literal, column(literal)));
    let (literals, columns): (Vec<Literal>, Vec<_>) = all.unzip();
    let text = |&(statement, is_of_j, truth): &Literal| {
        statements[statement].text(truth, if is_of_j { ["j", "p"] } else { ["p", "j"] })
    };
    let topic = |literal: Literal| &statements[literal.0].topic[..];
    let zeros = (0..literals.len())
        .filter(|&at| literals[at].2 && statements[literals[at].0].says_zero())
        .collect_vec();
    let is_zero = |a: Literal| zeros.iter().any(|&zero| columns[zero] == column(a));
    // These follow from the words alone: a variable has one value, there is one process 1, and 0 is the least stamp.
    let is_plain = |a: Literal, b: Literal| {
        topic(a) == topic(b) && (a.1 == b.1 || topic(a) == "layout")
            || topic(b) == "stamps" && is_zero(a)
    };
    let is_never = |at: usize| columns[at].iter().all(|&bits| bits == 0);
    let opposite = |at: usize| (at + literals.len() / 2) % literals.len();
    let own = || 0..statements.len();
    let mut facts =
        own().filter(|&at| is_never(opposite(at))).map(|at| text(&literals[at])).collect_vec();
    // Of several literals that are true together, the first speaks for all.
    let open =
        (0..literals.len()).filter(|&at| !is_never(at) && !is_never(opposite(at))).collect_vec();
    let speakers = open.iter().copied().unique_by(|&at| &columns[at]).collect_vec();
    let mut said = BTreeSet::new();
    let mut is_new = |a: Literal, b: Literal| {
        let turned = |(statement, is_of_j, truth): Literal, swap: bool, negate: bool| {
            (statement, is_of_j != swap, truth != negate)
        };
        let alike = [false, true].into_iter().flat_map(|swap| {
            [
                (turned(a, swap, false), turned(b, swap, false)),
                (turned(b, swap, true), turned(a, swap, true)),
            ]
        });
        !is_plain(a, b) && said.insert(alike.min())
    };
    for (&a, &b) in speakers.iter().filter(|&&at| at < statements.len()).cartesian_product(&open) {
        if a < b && columns[a] == columns[b] && is_new(literals[a], literals[b]) {
            facts.push(say!(
                "fact-equivalence",
                one = text(&literals[a]),
                other = text(&literals[b])
            ));
        }
    }
    let implies =
        |a: usize, b: usize| a != b && columns[a].iter().zip(&columns[b]).all(|(a, b)| a & !b == 0);
    for &a in speakers.iter().filter(|&&at| at < statements.len()) {
        let implied = speakers.iter().copied().filter(|&b| implies(a, b)).collect_vec();
        let strongest =
            implied.iter().filter(|&&b| !implied.iter().any(|&between| implies(between, b)));
        let results =
            strongest.filter(|&&b| is_new(literals[a], literals[b])).map(|&b| text(&literals[b]));
        facts.extend(
            results.map(|result| say!("fact-implication", condition = text(&literals[a]), result)),
        );
    }
    facts.truncate(MAX_FACTS);
    facts
}

/// How a listing would write `value`, which the process `p` holds, unless views may keep too little to tell.
fn written(language: Language, value: &Value, p: Slot, j: Slot) -> Option<String> {
    let process =
        [(p, "{p}"), (j, "{j}")].into_iter().find(|named| value.owner() == Some(Some(named.0)));
    match value {
        Value::None => Some(language.spell("none").to_owned()),
        Value::Infinity => Some(language.spell("infinity").to_owned()),
        Value::Symbol(symbol) => Some(symbol.text().to_owned()),
        Value::Integer(number) => Some(number.to_string()),
        Value::Process(_) => process.map(|named| named.1.to_owned()),
        Value::Id(_) => process.map(|named| format!("{}.id", named.1)),
        _ => None,
    }
}

fn of_value(language: Language, name: &str, value: &Value, p: Slot, j: Slot) -> Vec<Statement> {
    let is_of_j = |member: &&Value| member.key().owner() == Some(Some(j));
    let statement = match value {
        Value::Bool(true) => Some(Statement::new(name, name, Predicate::IsTrue)),
        Value::Count(count) => {
            (count.named >> j & 1 == 1).then(|| Statement::new(name, name, Predicate::CountsOther))
        }
        Value::Many(map) if map.shape == Shape::Map => {
            let entry = |entry: &Value| {
                Some(of_value(
                    language,
                    &format!("{name}[{}]", written(language, entry.key(), p, j)?),
                    &entry.parts()[1],
                    p,
                    j,
                ))
            };
            return map.sure.iter().filter_map(entry).flatten().collect();
        }
        Value::Many(many) => many
            .sure
            .iter()
            .find(is_of_j)
            .and_then(|member| written(language, member, p, j))
            .map(|member| Statement::new(name, &member, Predicate::IsIn(name.to_owned()))),
        other => written(language, other, p, j)
            .map(|value| Statement::new(name, name, Predicate::Equals(value))),
    };
    statement.into_iter().collect()
}

/// What is true of the process `p`, whose state is `local`.
fn of_local(space: &Space, local: &Value, p: Slot, j: Slot) -> Vec<Statement> {
    let (subject, mut statements) = (space.subject, Vec::new());
    for (position, name) in subject.names().enumerate() {
        let mut name = format!("{{p}}.{name}");
        if subject.extreme(position).is_some() {
            name = say!("fact-compared-with", name);
        }
        statements.extend(of_value(
            subject.listing.language,
            &name,
            &local.parts()[position],
            p,
            j,
        ));
    }
    let hidden = [
        (Hidden::IsInside, "stage", Predicate::IsInside),
        (Hidden::IsAsking, "stage", Predicate::IsAsking),
        (Hidden::HasCommitted, "commit", Predicate::HasCommitted),
        (Hidden::HasAborted, "abort", Predicate::HasAborted),
        (Hidden::Vote, "vote", Predicate::VotesYes),
        (Hidden::IsInitiator, "initiator", Predicate::IsInitiator),
    ];
    let is_true = |hidden| {
        subject.varies(hidden) && local.parts()[subject.position(hidden)] == Value::Bool(true)
    };
    let hidden = hidden.into_iter().filter(|row| is_true(row.0));
    statements
        .into_iter()
        .chain(hidden.map(|(_, topic, predicate)| Statement::new(topic, "{p}", predicate)))
        .collect()
}

/// What is true of the process `p`, beyond its local state.
fn of_view(space: &Space, view: &View, p: Slot, j: Slot) -> Vec<Statement> {
    let (abstraction, layout) = (&*space.abstraction, &space.layouts[usize::from(view.layout)]);
    let mut statements = Vec::from_iter(
        view.letters
            .iter()
            .filter(|letter| letter.to == p)
            .filter_map(|letter| of_letter(space, letter, j)),
    );
    for (landmark, _) in
        abstraction.landmarks.iter().zip(&layout.landmarks).filter(|(_, who)| **who == Some(p))
    {
        let predicate = match landmark {
            Landmark::Number(number) => Predicate::IsProcess(number.to_string()),
            Landmark::Last => Predicate::IsProcess("n".to_owned()),
            Landmark::Root => Predicate::IsRoot,
        };
        statements.push(Statement::new("layout", "{p}", predicate));
    }
    statements.extend(
        (view.leaders >> p & 1 == 1).then(|| Statement::new("leader", "{p}", Predicate::IsLeader)),
    );
    statements.extend((space.subject.by_ids && p > j).then(|| {
        Statement::new("layout", "{p}.id", Predicate::Compares([">", "<"], "{j}.id".to_owned()))
    }));
    let is_stamp = |position| {
        let form = &abstraction.forms[Abstraction::form_of(position)];
        form.reading == Reading::Stamp
            && !form.is_any
            && form.tuples.is_empty()
            && form.collections.is_empty()
            && form.constants.iter().all(Value::is_number)
    };
    let stamps =
        space.subject.names().enumerate().filter(|&(position, _)| is_stamp(position)).collect_vec();
    if !stamps.is_empty() {
        let [own, other] = [p, j].map(|slot| space.value(view.locals[usize::from(slot)]));
        for (&(x, left), &(y, right)) in stamps.iter().cartesian_product(&stamps) {
            // Every stamp is above the constants beside it, and comes after them in the order of values.
            let owners = [(&own, "{p}"), (&other, "{j}")].into_iter().skip(usize::from(x == y));
            let below = owners.filter(|(local, _)| own.parts()[x] <= local.parts()[y]);
            statements.extend(below.map(|(_, owner)| {
                Statement::new(
                    "stamps",
                    &format!("{{p}}.{left}"),
                    Predicate::Compares(["<=", ">"], format!("{owner}.{right}")),
                )
            }));
        }
    }
    statements
}

fn of_letter(space: &Space, letter: &Letter, j: Slot) -> Option<Statement> {
    let message = &space.values[letter.message.value as usize];
    let (kind, names) = (abstraction::kind(message), abstraction::names(message).collect_vec());
    let name = &space.subject.algorithm.program.messages[kind].name;
    let what = match (space.abstraction.levels[kind], &names[..]) {
        (Level::Counted, _) => name.clone(),
        (Level::BySender, _) if message.parts()[0] == Value::Process(Some(j)) => {
            say!("fact-message-from", name, sender = "{j}")
        }
        (Level::ByFields, [only])
            if only.projected(Naming::only(j)).is_exact()
                && space.abstraction.has_one_name(kind) =>
        {
            say!(
                "fact-message-with",
                name,
                field = written(space.subject.listing.language, only, letter.to, j)?
            )
        }
        _ => return None,
    };
    let is_for_ever = space.abstraction.holdings[kind] == Holding::ForEver;
    let predicate = if is_for_ever { Predicate::WasSent } else { Predicate::IsOnItsWay };
    Some(Statement::new(name, &what, predicate))
}
