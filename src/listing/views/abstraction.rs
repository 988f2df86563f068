//! What the views keep. An attempt starts by keeping much, and starts again whenever it must keep less.
//!
//! Each place that holds a value has a *form*, under which a true value has just one abstract value.
//! So two views of one state agree wherever they overlap.

use itertools::Itertools;

use super::layout::Landmark;
use super::subject::{Hidden, Subject};
use super::value::{Many, Slot, Tag, Value};
use crate::listing::source::Span;
use crate::listing::value::Shape;

/// A form allows at most this many patterns for the members of a collection. Past that they may be anything.
const MAX_PATTERNS: usize = 64;

/// One step of the ladder of attempts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Precision {
    /// How many processes a view names.
    pub(super) width: Slot,
    /// Whether a view may keep some messages of a kind, if it cannot keep them all.
    pub(super) keeps_some: bool,
    pub(super) keeps_stamps: bool,
    /// Whether a process remembers which kinds of message it has sent.
    pub(super) keeps_sent: bool,
}

/// A rule that a test leaves out, to show that the result is then wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Rule {
    UnnamedSenders,
    UnkeptMessages,
    UnnamedMembers,
    EqualStamps,
    Copies,
    DistinctSenders,
    SmallSystems,
    CommonMembers,
}

/// How the integers of one place are kept. A reading only ever gives way to a later one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reading {
    /// They are a few constants.
    #[default]
    Exact,
    Process,
    Id,
    /// They count distinct processes.
    Counter,
    Stamp,
    /// Nothing is known of them.
    Number,
}

/// Which messages of one kind the inboxes of a view hold. A level only ever gives way to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    /// All of them, as long as one inbox never holds two that differ.
    Counted,
    /// Those whose fields mention no unnamed process.
    ByFields,
    /// Those from a named process.
    BySender,
    Free,
}

/// How faithfully an inbox holds the messages of one kind that it keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holding {
    /// In the order of their channel.
    InLine,
    Unordered,
    /// A message stays once it has come, and may be delivered any number of times.
    ForEver,
}

pub(super) type FormId = usize;

#[derive(Clone, Debug, Default)]
pub(super) struct Form {
    /// Whether nothing at all is kept of its values.
    pub(super) is_any: bool,
    pub(super) is_variable: bool,
    /// Whether it is within a collection, so that views depend on the list of all that it allows.
    pub(super) is_member: bool,
    pub(super) depth: u8,
    /// The values that it keeps as they are.
    pub(super) constants: Vec<Value>,
    pub(super) reading: Reading,
    pub(super) tuples: Vec<(Tag, Vec<FormId>)>,
    pub(super) collections: Vec<CollectionForm>,
}

impl Form {
    /// Whether its values lose more than the names of unnamed processes.
    pub(super) fn is_vague(&self) -> bool {
        self.is_any
            || self.reading == Reading::Number
            || self.collections.iter().any(|own| !own.is_listed)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct CollectionForm {
    pub(super) shape: Shape,
    pub(super) member: FormId,
    /// Whether a view lists all its exact members. Otherwise it lists none.
    pub(super) is_listed: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Abstraction {
    pub(super) precision: Precision,
    /// The first is that of messages. Then comes one for each part of a local state, and then those within.
    pub(super) forms: Vec<Form>,
    /// For each kind of message, which are kept, and how.
    pub(super) levels: Vec<Level>,
    pub(super) holdings: Vec<Holding>,
    pub(super) landmarks: Vec<Landmark>,
    /// An announcement whose leader may be no id. If there is one, the views keep no leaders.
    pub(super) odd_leader: Option<Span>,
    /// Always `None` outside tests.
    pub(super) omitted: Option<Rule>,
}

impl Abstraction {
    pub(super) const MESSAGES: FormId = 0;

    /// The abstraction that keeps the most, at this `precision`.
    pub(super) fn new(subject: &Subject, precision: Precision) -> Self {
        let variables = subject.matters.iter().map(|&matters| Form {
            is_any: !matters,
            is_variable: true,
            ..Form::default()
        });
        let hidden = (0..=Hidden::Sent as usize).map(|_| Form::default());
        let level = match precision.width {
            2 => Level::Counted,
            _ if subject.is_ring => Level::ByFields,
            _ => Level::BySender,
        };
        let holding = |&is_kept_aside: &bool| {
            if subject.is_fifo && !is_kept_aside { Holding::InLine } else { Holding::Unordered }
        };
        Self {
            precision,
            forms: [Form::default()].into_iter().chain(variables).chain(hidden).collect(),
            levels: vec![level; subject.is_kept_aside.len()],
            holdings: subject.is_kept_aside.iter().map(holding).collect(),
            landmarks: Vec::new(),
            odd_leader: None,
            omitted: None,
        }
    }

    /// The form of the part of a local state at `position`.
    pub(super) fn form_of(position: usize) -> FormId {
        1 + position
    }

    pub(super) fn applies(&self, rule: Rule) -> bool {
        self.omitted != Some(rule)
    }

    pub(super) fn keeps_majorities(&self, subject: &Subject) -> bool {
        self.precision.width > 2 && subject.has_majorities
    }

    pub(super) fn level(&self, message: &Value) -> Level {
        self.levels[kind(message)]
    }

    /// Whether an inbox of a view holds `message`.
    pub(super) fn keeps(&self, message: &Value) -> bool {
        match self.level(message) {
            Level::Counted => true,
            Level::ByFields => names(message).all(|name| name.owner() != Some(None)),
            Level::BySender => message.parts()[0] != Value::OTHER,
            Level::Free => false,
        }
    }

    /// Whether just one field of the messages of this kind ever holds a process or an id.
    pub(super) fn has_one_name(&self, kind: usize) -> bool {
        let tuples = self.forms[Self::MESSAGES]
            .tuples
            .iter()
            .filter(|tuple| tuple.0 == Tag::Message(kind as u32));
        let fields = tuples.flat_map(|tuple| &tuple.1[1..]);
        fields
            .filter(|&&field| matches!(self.forms[field].reading, Reading::Process | Reading::Id))
            .count()
            == 1
    }

    /// Whether some view would keep `message`, by naming the right processes beside its receiver.
    pub(super) fn may_keep(&self, message: &Value) -> bool {
        match self.level(message) {
            Level::Counted | Level::BySender => true,
            Level::ByFields => names(message).count() < usize::from(self.precision.width),
            Level::Free => false,
        }
    }

    /// Whether a view that does not name `sender` may keep `message`. If a view keeps a message from an
    /// unnamed process, one of the views that name the sender in place of another process says yes to this.
    pub(super) fn is_telling(&self, message: &Value, sender: Slot) -> bool {
        let has_room = names(message).count() + 2 <= usize::from(self.precision.width);
        let is_other = |name: &Value| name.owner() != Some(Some(sender));
        match self.level(message) {
            Level::Counted => true,
            Level::ByFields => names(message).all(is_other) && (!has_room || self.keeps(message)),
            Level::BySender | Level::Free => false,
        }
    }

    /// Whether a second copy of a message of this kind is too many. Copies would multiply the views of three processes.
    pub(super) fn refuses_copies(&self, kind: usize) -> bool {
        self.precision.width > 2 && self.holdings[kind] != Holding::ForEver
    }

    /// Keeps less of the messages of the kind of `message`: first it holds them less faithfully, and then it keeps fewer.
    pub(super) fn lower(&mut self, message: &Value) {
        let kind = kind(message);
        if self.refuses_copies(kind) {
            self.holdings[kind] = Holding::ForEver;
            return;
        } else if self.level(message) != Level::Counted && self.holdings[kind] == Holding::InLine {
            self.holdings[kind] = Holding::Unordered;
            return;
        }
        self.levels[kind] = match self.level(message) {
            _ if !self.precision.keeps_some => Level::Free,
            Level::Counted if names(message).count() > 0 => Level::ByFields,
            Level::Counted | Level::ByFields => Level::BySender,
            Level::BySender | Level::Free => Level::Free,
        };
    }

    pub(super) fn parts_of(&self, form: FormId, tag: &Tag, length: usize) -> Option<&[FormId]> {
        let mut tuples = self.forms[form].tuples.iter();
        tuples.find(|(own, parts)| own == tag && parts.len() == length).map(|tuple| &tuple.1[..])
    }

    pub(super) fn collection_of(&self, form: FormId, shape: Shape) -> Option<CollectionForm> {
        self.forms[form].collections.iter().find(|own| own.shape == shape).copied()
    }

    /// A value of a view, with patterns for the members that the view does not list.
    pub(super) fn opened(&self, form: FormId, value: &Value, width: Slot) -> Value {
        match value {
            Value::Tuple(tuple) => {
                let forms =
                    self.parts_of(form, &tuple.tag, tuple.parts.len()).expect("it has this form");
                let parts = forms
                    .iter()
                    .zip(&tuple.parts)
                    .map(|(&form, part)| self.opened(form, part, width));
                Value::tuple(tuple.tag.clone(), parts.collect())
            }
            Value::Many(many) => {
                let form = self.collection_of(form, many.shape).expect("it has this form");
                let sure = many.sure.iter().map(|member| self.opened(form.member, member, width));
                Many { sure: sure.collect(), ..self.unlisted(form, width) }.into()
            }
            leaf => leaf.clone(),
        }
    }

    /// A collection that covers all the members which a view of this `form` does not list.
    pub(super) fn unlisted(&self, form: CollectionForm, width: Slot) -> Many {
        let mut many = Many::empty(form.shape);
        for pattern in self.patterns(form.member, width) {
            if !form.is_listed || !pattern.is_exact() && self.applies(Rule::UnnamedMembers) {
                many.allow(pattern.unstamped());
            }
        }
        many
    }

    /// Values that together cover all that `form` allows. One stamp stands for any.
    fn patterns(&self, form: FormId, width: Slot) -> Vec<Value> {
        let form = &self.forms[form];
        if form.is_any {
            return vec![Value::Any];
        }
        let mut patterns = form.constants.clone();
        match form.reading {
            Reading::Exact => {}
            Reading::Process => {
                patterns.extend((0..width).map(Some).chain([None]).map(Value::Process))
            }
            Reading::Id => patterns.extend((0..=2 * width).map(Value::Id)),
            Reading::Stamp => patterns.push(Value::Stamp(0)),
            Reading::Counter | Reading::Number => patterns.push(Value::NUMBER),
        }
        for (tag, parts) in &form.tuples {
            let mut parts = parts.iter().map(|&part| self.patterns(part, width)).collect_vec();
            if parts
                .iter()
                .map(Vec::len)
                .try_fold(1, usize::checked_mul)
                .is_none_or(|all| all > MAX_PATTERNS)
            {
                parts.fill(vec![Value::Any]);
            }
            patterns.extend(
                parts
                    .into_iter()
                    .multi_cartesian_product()
                    .map(|parts| Value::tuple(tag.clone(), parts)),
            );
        }
        let bag = |&form| self.unlisted(CollectionForm { is_listed: false, ..form }, width).into();
        patterns.extend(form.collections.iter().map(bag));
        patterns
    }

    /// Whether `form` or any within it passes `test`.
    pub(super) fn has_form(&self, form: FormId, test: &impl Fn(&Form) -> bool) -> bool {
        let form = &self.forms[form];
        let mut within = form
            .tuples
            .iter()
            .flat_map(|tuple| &tuple.1)
            .chain(form.collections.iter().map(|own| &own.member));
        test(form) || within.any(|&part| self.has_form(part, test))
    }
}

pub(super) fn kind(message: &Value) -> usize {
    match message {
        Value::Tuple(tuple) if let Tag::Message(kind) = tuple.tag => kind as usize,
        _ => unreachable!("a message is a tuple with its kind"),
    }
}

/// The fields of `message` that are processes or ids.
pub(super) fn names(message: &Value) -> impl Iterator<Item = &Value> {
    message.parts()[1..].iter().filter(|field| field.owner().is_some())
}
