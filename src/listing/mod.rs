//! The pseudo-code language. `docs/language.md` is its reference.
//!
//! A listing passes through these stages:
//!
//! 1. `lexer` and `parse` read its text into a syntax tree, and `load` adds those of its problem and its layers.
//! 2. `resolve` finds what each name means, and builds the structured `program`.
//! 3. `infer` gives every name and expression a type, and `stamps` finds which integers are stamps.
//! 4. `code` lays the program out as flat instructions.
//! 5. `run` interprets those, as one more type of process.
//! 6. `views` interprets them abstractly, to prove safety for every number of processes.

mod analysis;
mod assembly;
mod built_in_names;
mod code;
mod declared;
mod diagnostic;
mod document;
mod expression;
mod fingerprint;
#[cfg(feature = "cli")]
mod foreign;
mod glossary;
mod impose;
mod infer;
mod keywords;
mod lexer;
mod liveness;
mod load;
mod message;
mod numbers;
mod parse;
#[cfg(feature = "cli")]
mod print;
mod program;
mod resolve;
mod run;
mod source;
mod stack;
mod stamps;
mod symbol;
mod symmetry;
mod syntax;
mod term;
mod types;
mod value;
mod views;
mod walk;

use std::collections::BTreeSet;
use std::sync::Arc;

#[cfg(feature = "cli")]
pub(crate) use analysis::check_translatable;
pub(crate) use analysis::in_french;
pub(crate) use document::{Document, Severity, WordKind};
#[cfg(feature = "cli")]
pub(crate) use foreign::{Greeting, Sequential, Signature};
pub(crate) use load::Library;
pub(crate) use parse::language_of;
#[cfg(feature = "cli")]
pub(crate) use print::{Face, Handout, Piece, ordinary, skeleton};
pub(crate) use run::Interpreter;
pub(crate) use views::{Claim, Proofs, Terms, prove};

use itertools::Itertools;

use self::analysis::{Analysis, Request};
use self::assembly::Solved;
use self::code::Code;
use self::expression::Statement;
use self::expression::{Fact, Form};
use self::keywords::Language;
use self::liveness::Liveness;
use self::program::{OwnProperty, Route};
use self::run::{Part, Properties, Runnable};
use self::syntax::Draw;
use self::walk::{Node, Walk};
use crate::model::announcement::AnnouncementKind;
use crate::model::features::{Features, Symmetric};
use crate::model::role::Group;
use crate::model::wording::Wording;

use self::stamps::Layout;
use crate::algorithm::Spec;
use crate::error::{Error, Result};
use crate::model::automaton::Factory;
use crate::model::input;
use crate::model::message::Vocabulary;
use crate::model::options::unknown;
use crate::model::stamps::Stamps;
use crate::model::{Fault, System};
use crate::problem::{OwnProperties, Runs, SharedGhosts};

pub(crate) const MAX_KIB: usize = 256;

fn too_large() -> Error {
    Error::new(say!("listing-too-large", most = MAX_KIB))
}

/// A listing without errors.
pub(crate) struct Compiled {
    pub(crate) spec: Spec,
    program: Arc<Runnable>,
    language: Language,
    problem: Solved,
    /// The name of each algorithm that it uses as a layer.
    pub(crate) layers: Vec<String>,
    /// What a reader should know about how it was put together.
    pub(crate) notes: Vec<Wording>,
    pub(crate) symmetry: Option<Arc<Symmetric>>,
}

impl Compiled {
    /// `settings` give constants other values. The problem of a `model` replaces the listing's own, and the
    /// model's properties are added if it is a listing too. A header has declarations only, and needs no handlers.
    pub(crate) fn new(
        (file, text, is_header): (&str, &str, bool),
        library: &dyn Library,
        settings: &[(String, String)],
        model: Option<(&Spec, Option<&Self>)>,
    ) -> Result<Self> {
        if text.len() > MAX_KIB << 10 {
            return Err(too_large().at(file));
        }
        let imposed = model.map(|(spec, model)| {
            model.map_or(Solved::BuiltIn(spec.problem), |model| model.problem.clone())
        });
        let assumptions = model.map(|model| &model.0.assumptions[..]);
        let model = model.and_then(|model| model.1);
        let sources = model.map(|model| model.program.sources.clone()).unwrap_or_default();
        let request = Request {
            sources,
            imposed,
            assumptions,
            is_header,
            ..Request::new(file, text, library)
        };
        let analyse =
            |settings| Analysis::new(Request { settings, ..request.clone() }).without_errors();
        let mut analysis = analyse(&[])?;
        for (position, (name, _)) in settings.iter().enumerate() {
            if !analysis.constants.contains(&*crate::model::name::composed(name)) {
                return Err(unknown(
                    |name| say!("no-such-constant-to-set", name),
                    name,
                    &analysis.constants,
                )
                .at("--set"));
            }
            analysis = analyse(&settings[..=position])
                .map_err(|error| error.at(format_args!("--set {name}")))?;
        }
        let Analysis { tree, problem, mut resolved, unused, .. } = analysis;
        let note = || {
            say!(
                "unused-algorithms",
                names = crate::text::list(unused.iter().map(|name| format!("`{name}`")), 8)
            )
        };
        if let Some(model) = model {
            impose::impose(&model.program, &mut resolved.program)?;
        }
        let mut spec = Spec::new(&tree.name, problem.kind());
        spec.declaration = problem.declared().map(|declared| declared.clone() as _);
        (spec.roles, spec.optional_actions) = (resolved.roles, resolved.optional_actions);
        (spec.assumptions, spec.promises_done) = (resolved.assumptions, resolved.announces_done);
        (spec.action_names, spec.waived) = (resolved.action_names, resolved.waived);
        spec.timer_names = resolved.program.timers.iter().map(|timer| timer.0.clone()).collect();
        spec.recovers = resolved.program.events.iter().any(|event| event.0 == "recover");
        spec.tolerances = resolved
            .program
            .tolerances
            .iter()
            .map(|tolerance| (tolerance.0, None))
            .unique()
            .collect();
        let mut spec = resolved.size.into_iter().fold(spec, Spec::assumes_size);
        let mut program = resolved.program;
        let problem_program = problem.declared().map(|declared| &declared.program);
        let declared_inputs =
            problem_program.iter().flat_map(|problem| &problem.inputs).map(|input| input.is_owed);
        let inputs = Vec::from_iter(
            problem
                .descriptor()
                .inputs
                .iter()
                .map(|input| !input.is_optional)
                .chain(declared_inputs),
        );
        spec.features = Some(Features {
            starts: program.events.iter().any(|event| event.0 == "start"),
            tosses: program.draws(Draw::Toss),
            chooses: program.draws(Draw::Choose),
            has_rules: program.has_rules(),
            has_responses: program.properties.iter().any(|own| own.trigger.is_some()),
            has_history: program.has_shared()
                || problem.declared().is_some_and(|declared| declared.has_history()),
            has_inputs: !inputs.is_empty(),
            has_owed_inputs: inputs.contains(&true),
            starts_anywhere: program.variables.iter().any(|variable| variable.is_chosen),
        });
        // A mismatch is only marked in an editor. It fails in a run, which shows how it is reached.
        infer::infer(&mut program);
        let (stamps, code) = (stamps::find(&mut program), Code::of(&program));
        let layout = stamps.map(|found| Layout::new(found, &program, &code)).unwrap_or_default();
        let (names_processes, part) = (!spec.roles.is_empty(), Part::Algorithm);
        let liveness = Liveness::new(&program);
        let of_problem = match problem.declared() {
            Some(declared) => declared.program.named_processes(),
            None => problem.descriptor().is_symmetric.then(BTreeSet::new),
        };
        let symmetry = of_problem.and_then(|named| {
            let roles = program.roles.iter().copied().map(Some).chain([None]);
            let proposers = roles.filter(|&role| program.reads_proposal(role)).collect();
            Some(Arc::new(Symmetric { named: &named | &program.named_processes()?, proposers }))
        });
        let program = Arc::new(Runnable {
            program,
            code,
            layout,
            liveness,
            foreign: None,
            names_processes,
            part,
        });
        Ok(Self {
            spec,
            program,
            language: tree.language,
            problem,
            layers: resolved.layers,
            notes: Vec::from_iter((!unused.is_empty()).then(|| Wording::in_both(note))),
            symmetry,
        })
    }

    #[cfg(test)]
    fn alone(text: &str) -> Result<Self> {
        Self::new(("a", text, false), &load::Empty, &[], None)
    }

    pub(crate) fn shared_ghosts(&self) -> Option<Arc<dyn SharedGhosts>> {
        self.program.has_shared().then(|| self.program.clone() as _)
    }

    /// Whether its problem is declared, and has inputs that are not owed.
    pub(crate) fn has_optional_inputs(&self) -> bool {
        self.problem
            .declared()
            .is_some_and(|problem| problem.program.inputs.iter().any(|input| !input.is_owed))
    }

    /// The name of each variable, with that of its layer before it if it has one.
    pub(crate) fn variables(&self) -> impl Iterator<Item = &str> {
        self.program.variables.iter().map(|variable| variable.name.as_str())
    }

    /// A number that its copies share, whatever their names. A skeleton has none, and nor has a program.
    pub(crate) fn fingerprint(&self) -> Option<u64> {
        let given = self.problem.declared().map_or(&[][..], |problem| &problem.program.symbols);
        fingerprint::of(&self.program, &self.spec.optional_actions, given)
            .filter(|_| !self.is_foreign())
    }

    /// Whether it is only the header of a program in another language.
    pub(crate) fn is_foreign(&self) -> bool {
        self.program.foreign.is_some()
    }

    /// How that program has broken the protocol, if it has.
    pub(crate) fn fault(&self) -> Option<&Error> {
        self.program.foreign.as_ref()?.fault()
    }

    pub(crate) fn stamps(&self) -> Stamps {
        self.program.layout.stamps.clone()
    }

    /// The most faults of this kind that it tolerates in `system`.
    pub(crate) fn tolerance(&self, fault: Fault, system: &System) -> Result<u64> {
        self.program.tolerance(fault, system).map_err(Error::new)
    }

    /// How many processes may be down at once, or may lie, in each role that says so.
    pub(crate) fn bounds_by_role(
        &self,
        fault: Fault,
        system: &System,
    ) -> Result<Vec<(Group, u64)>> {
        let bounds = self.program.bounds(fault, system).map_err(Error::new)?;
        Ok(bounds.into_iter().filter_map(|(role, most)| Some((role?, most))).collect())
    }

    /// The name of each of its constants, with its value as written.
    pub(crate) fn constants(&self) -> &[(String, String)] {
        &self.program.written_constants
    }

    /// The variables that pictures put first.
    pub(crate) fn shown(&self) -> &[String] {
        &self.program.shown
    }

    pub(crate) fn reads_id(&self) -> bool {
        self.program.reads_id
    }

    pub(crate) fn reads_weights(&self) -> bool {
        self.program.reads_weights
    }

    /// The line of each handler and branch that no process of `system` has run, with the key
    /// "handler" or "branch", by which a message selects its noun.
    pub(crate) fn never_run(&self, system: &System) -> BTreeSet<(u32, &'static str)> {
        self.program.never_run(system)
    }

    /// If `message` reports the failure of an `assert` that gives a reason, returns that reason.
    pub(crate) fn assertion(&self, message: &str) -> Option<&str> {
        let mut assertions = self.program.assertions.iter();
        assertions
            .find(|(_, failure)| message.contains(&failure.to_string()))
            .map(|(words, _)| words.as_str())
    }

    /// The line by which this listing would state an assumption.
    pub(crate) fn assumption(&self, key: &'static str) -> String {
        format!("{} {}", self.language.spell("assumes"), self.language.spell(key))
    }

    pub(crate) fn vocabulary(&self) -> Vocabulary {
        let kinds = || self.program.messages.iter().filter(|kind| kind.route == Route::Channel);
        let mut vocabulary = Vocabulary::named(kinds().map(|kind| kind.name.clone()).collect());
        let processes = |&field: &_| self.program.processes_at(field);
        vocabulary.processes =
            kinds().map(|kind| kind.fields.iter().map(processes).collect()).collect();
        vocabulary
    }

    /// From now on, the processes in its variables, messages and choices are written by name.
    pub(crate) fn name_processes(&mut self) {
        Arc::get_mut(&mut self.program).expect("nothing runs it yet").names_processes = true;
    }

    pub(crate) fn names_processes(&self) -> bool {
        self.program.names_processes
    }

    /// A note for each handler or announcement that the problem needs and the listing does not have.
    pub(crate) fn omissions(&self) -> Vec<String> {
        let (program, spell) = (&self.program, |key| self.language.spell(key));
        let problem = self.spec.problem.descriptor();
        let mut notes = Vec::from_iter(self.notes.iter().map(Wording::to_string));
        if self.is_foreign() {
            return notes;
        }
        match () {
            _ if !problem.is_stated && program.properties.is_empty() => {
                let line = format!("{} {}", spell("solves"), spell("mutual-exclusion"));
                notes.push(say!("omits-problem", line));
            }
            _ if problem.takes(&input::REQUEST)
                && program.events.iter().all(|event| event.0 != "request") =>
            {
                notes.push(say!("omits-request", on = spell("on"), request = spell("request")));
            }
            _ => {}
        }
        let is_unhandled =
            |input: &&&input::InputKind| program.events.iter().all(|event| event.0 != input.word);
        for input in
            problem.inputs.iter().filter(is_unhandled).filter(|_| problem.runs == Runs::Settle)
        {
            notes.push(say!("omits-input", on = spell("on"), input = spell(input.word)));
        }
        let is_needed = |kind: &AnnouncementKind| {
            problem.announcements.first().is_none_or(|first| first.word == kind.word)
        };
        if let Some(needed) = program.announced.first()
            && !program.statements().any(
                |statement| matches!(statement, Statement::Announce(kind, _) if is_needed(kind)),
            )
        {
            notes.push(say!(
                "omits-announcement",
                announce = spell("announce"),
                word = self.language.translated(needed, self.problem.language())
            ));
        }
        if problem.runs == Runs::Stabilise
            && !self.spec.features.is_some_and(|features| features.starts_anywhere)
        {
            notes.push(say!("omits-first-states", keyword = spell("in")));
        }
        notes
    }

    /// Its properties, but for those that are `reachable`.
    pub(crate) fn own_properties(&self) -> Option<Arc<dyn OwnProperties>> {
        Properties::new(&self.program, |property| !property.is_reachable)
            .map(|all| Arc::new(all) as _)
    }

    /// The condition of each `chance`, or else of each `reachable`, as if it were an invariant.
    pub(crate) fn goals(&self, are_chances: bool) -> Vec<Arc<dyn OwnProperties>> {
        let alone =
            |one: &OwnProperty| Properties::new(&self.program, |other| std::ptr::eq(one, other));
        let all = self
            .program
            .properties
            .iter()
            .filter(|property| property.is_reachable && property.is_chance == are_chances);
        all.filter_map(alone).map(|one| Arc::new(one) as _).collect()
    }

    /// Fails unless each field of each message has a domain that liars can draw from.
    pub(crate) fn check_domains(&self, system: &System) -> Result<()> {
        let program = &self.program;
        let fields = program.messages.iter().flat_map(|kind| kind.fields.iter().zip(&kind.domains));
        let open = fields.filter(|field| field.1.is_none()).map(|(&span, _)| {
            let code =
                format!("{} {} {{0, 1}}", program.sources.slice(span), self.language.spell("in"));
            span.wrong(say!("lie-without-domain"), say!("lie-without-domain-help", code))
        });
        match Vec::from_iter(open) {
            open if open.is_empty() || !system.expects_liars => Ok(()),
            open => Err(diagnostic::error(&program.sources, &open)),
        }
    }

    /// Whether a process sets a timer as it starts, and goes on from one expiry to the next.
    pub(crate) fn paces_itself_by_timers(&self) -> bool {
        let program = &self.program;
        let does = |handler, is_it: fn(&Statement) -> bool| {
            let nodes = Walk::new(program).reach(program.roots_of_handler(handler));
            nodes
                .into_iter()
                .any(|node| matches!(node, Node::Statement(_, statement) if is_it(statement)))
        };
        let sets = |statement: &Statement| matches!(statement, Statement::SetTimer(..));
        let of = |word: &'static str| {
            program.events.iter().filter(move |event| event.0 == word).map(|event| &event.1)
        };
        let mut timed = of("timer").chain(program.timers.iter().flat_map(|timer| &timer.1));
        of("start").any(|start| does(start, sets))
            && timed.any(|handler| {
                does(handler, sets)
                    || program
                        .statements()
                        .any(|statement| matches!(statement, Statement::Await(_)))
            })
    }

    /// Whether a handler of each kind of message can tell who sent it.
    pub(crate) fn names_senders(&self) -> Vec<bool> {
        self.program
            .messages
            .iter()
            .map(|kind| kind.handlers.iter().any(|handler| handler.names_sender))
            .collect()
    }

    /// Whether `proposal` is read by anything but the first values of variables.
    pub(crate) fn keeps_reading_proposal(&self) -> bool {
        let program = &self.program;
        let mut roots = Vec::from_iter(
            program.handlers().flat_map(|handler| program.roots_of_handler(handler)),
        );
        roots.extend(program.rules().map(|(.., rule)| Node::Expression(&rule.threshold.body)));
        let mut reads = Walk::new(program).reach(roots).into_iter().filter_map(Node::expression);
        reads.any(|read| matches!(read.form, Form::Fact(Fact::Proposal)))
    }

    pub(crate) fn spell(&self, key: &'static str) -> &'static str {
        self.language.spell(key)
    }

    pub(crate) fn factory(&self) -> Box<Factory<Interpreter>> {
        let program = self.program.clone();
        Box::new(move |site, chooser| Interpreter::new(&program, None, site, chooser))
    }
}
