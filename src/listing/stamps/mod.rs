//! Finds a listing's stamps, and renames them in its processes and messages.
//!
//! `docs/checker.md` says what makes a class of integers a class of stamps.

mod classes;
mod flows;

use rustc_hash::FxHashMap;

use self::classes::{Class, Classes};
use self::flows::{Flows, Stack};

use super::code::{Code, Instruction, Path};
use super::message::Message;
use super::program::Program;
use super::source::Span;
use super::types::Type;
use super::value::{Shape, Value};
use crate::listing::syntax::Draw;
use crate::model::stamps::{Renaming, StampClass, Stamps};

/// What the stamp analysis has found in a program.
pub(super) struct Found(Flows, Vec<StampClass>);

/// Finds the stamps of a typed program without errors, and gives them the type "stamp".
/// It finds none if the program is recursive, or too large to follow through its calls.
pub(super) fn find(program: &mut Program) -> Option<Found> {
    // A search renames stamps only in processes and messages, and shared ghosts are in neither.
    // The argument for stamps covers none of the other features.
    let is_covered = !program.has_shared()
        && !program.is_lockstep()
        && !program.has_rules()
        && !program.draws(Draw::Toss)
        && program.domains().next().is_none();
    let mut flows = is_covered.then(|| flows::of(program))??;
    let stamps = flows.classes.settle();
    let mut marked = FxHashMap::<Span, Type>::default();
    for &(span, class) in flows.visited.iter().filter(|_| !stamps.is_empty()) {
        let known = marked.entry(span).or_default();
        *known = known.or(&flows.classes.with_stamps(program.types.of(span), Some(class)));
    }
    program.types.0.extend(marked);
    Some(Found(flows, stamps))
}

/// Where the stamps are in a listing's processes and messages.
#[derive(Debug, Default)]
pub(super) struct Layout {
    pub(super) stamps: Stamps,
    classes: Classes,
    variables: Vec<Class>,
    /// For each kind of message, the class of the tuple of its fields.
    messages: Vec<Class>,
    /// The stack of a suspended handler, for each path at which one can be suspended.
    stacks: FxHashMap<Path, Stack>,
}

impl Layout {
    pub(super) fn new(Found(flows, stamps): Found, program: &Program, code: &Code) -> Self {
        let Flows { classes, variables, messages, stacks, .. } = flows;
        let obstacles = program.variables.iter().zip(classes.obstacles(&variables));
        let obstacles =
            obstacles.filter_map(|(variable, line)| Some((variable.name.clone(), line?)));
        let mut receivers = program.messages.iter().flat_map(|message| &message.handlers);
        let has_guards = receivers.any(|handler| handler.guard.is_some());
        let stamps = Stamps { obstacles: obstacles.collect(), classes: stamps, has_guards };

        // A path holds the position of its `await`, and the position just after each call.
        let positions =
            code.iter().enumerate().filter_map(
                |(position, (instruction, span))| match instruction {
                    Instruction::Await(_) => Some((*span, position)),
                    Instruction::Call { .. } => Some((*span, position + 1)),
                    _ => None,
                },
            );
        let positions = FxHashMap::from_iter(positions);
        let stacks = stacks
            .into_iter()
            .map(|(spans, stack)| (spans.iter().map(|span| positions[span]).collect(), stack));
        Self { stamps, stacks: stacks.collect(), classes, variables, messages }
    }

    pub(super) fn rename_variables(&self, variables: &mut [Value], renaming: &mut Renaming) {
        for (value, &of) in variables.iter_mut().zip(&self.variables) {
            *value = self.renamed(value, Some(of), renaming);
        }
    }

    pub(super) fn rename_stack(
        &self,
        path: &[usize],
        stack: &mut [Value],
        renaming: &mut Renaming,
    ) {
        for (value, &of) in stack.iter_mut().zip(self.stacks.get(path).into_iter().flatten()) {
            *value = self.renamed(value, of, renaming);
        }
    }

    pub(super) fn renamed_message(&self, message: &Message, renaming: &mut Renaming) -> Message {
        let tuple = self.messages.get(message.kind as usize);
        let fields = message.fields.iter().enumerate().map(|(position, field)| {
            let of = tuple.and_then(|&tuple| self.classes.of_part(tuple, Shape::Tuple, position));
            self.renamed(field, of, renaming)
        });
        Message { kind: message.kind, fields: fields.collect() }
    }

    fn renamed(&self, value: &Value, of: Option<Class>, renaming: &mut Renaming) -> Value {
        match (value, of) {
            (&Value::Integer(number), Some(of))
                if let Some(class) = self.classes.stamp(of)
                    && number > self.stamps.classes[class].anchor =>
            {
                Value::Integer(renaming((class, number)))
            }
            (Value::Collection(whole), Some(of)) => value.with_parts(|(position, part)| {
                self.renamed(part, self.classes.of_part(of, whole.shape, position), renaming)
            }),
            _ => value.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::listing::Compiled;

    /// The anchor of each class of stamps, and each variable that is raised but is not a stamp, with
    /// the line that needs its exact value.
    fn found(body: &str) -> (Vec<i64>, Vec<(String, u32)>) {
        let text =
            format!("algorithm a\nmessage M(k)\nvar x = 0\nvar y = {{}}\non M(k) from j:\n {body}");
        let stamps = Compiled::alone(&text).unwrap().stamps();
        (stamps.classes.iter().map(|class| class.anchor).collect(), stamps.obstacles)
    }

    #[test]
    fn what_is_only_compared_and_raised_is_a_stamp() {
        assert_eq!(found("x := max(x, k) + 1\n send M(x) to j"), (vec![0], vec![]));
        assert_eq!(found("x := 2 + x\n if x > 7: y := y + {(x, j)}"), (vec![7], vec![]));
        assert_eq!(
            found("x := x + 1\n y := y + {(x, j)}\n send M(0) to min(y)[1]"),
            (vec![0], vec![])
        );
        assert_eq!(found("x := k"), (vec![], vec![]));
    }

    #[test]
    fn any_other_use_keeps_it_exact_and_names_the_line() {
        #[rustfmt::skip]
        let uses = [
            "if x mod 2 = 0: skip", "x := x - 1", "x := x + k", "x := 2 * x", "x := -x", "x := abs(x)",
            "set timer x", "send M(0) to x", "send M(0) to [x]", "if x = me: skip", "if x < n: skip",
            "let z = [true, false][x]", "let z = (true, false)[x]", "let z = sum({x})", "let z = 1..x",
            "let z = [true] * x", "if x = size(y): skip", "if x in neighbours: skip",
            "send M(0) to min({(x, j)})[0]", "send M(0) to (x, j)[k]", "send M(0) to head((x, j))",
            "send M(0) to ((me, me) + (me, x))[3]", "send M(0) to {0: x}[0]", "send M(0) to sorted({x})[0]",
            "for z in {x: 0}: set timer z", "for (a, b) in [[me, x]]: set timer b",
        ];
        for used in uses {
            let (classes, obstacles) = found(&format!("x := x + 1\n {used}"));
            assert_eq!((classes, obstacles), (vec![], vec![("x".to_owned(), 7)]), "{used}");
        }
        assert_eq!(found("x := x + 1\nconst K = 1 + 2\non timer: x := K").1, [("x".to_owned(), 7)]);
        for outside in
            ["when x + 1 > 5: skip", "invariant \"i\": all(p.x + 1 > 0 for p in processes)"]
        {
            assert_eq!(found(&format!("x := x + 1\n{outside}")).1, [("x".to_owned(), 7)]);
        }
    }
}
