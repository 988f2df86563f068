//! Reads a unit, and then the problem and the layers that it names.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use itertools::Itertools;

use super::assembly::{Assembly, Layers, Solved};
use super::declared::Declared;
use super::diagnostic::Diagnostic;
use super::numbers::{self, Numbers};
use super::source::{Sources, is_in_word};
use super::syntax::{Declaration, Expression, Form, Name, Operator, Tree, Unit, Uses};
use super::{MAX_KIB, lexer, parse, resolve};
use crate::error::Result;
use crate::model::name::composed;
use crate::model::role::Group;
use crate::problem::Problem;
use crate::text;

/// The most layers under one algorithm, counting each of a range, and how deep they may stand on each other.
const MAX_LAYERS: usize = 64;
const MAX_DEPTH: usize = 8;
/// The most text that all those layers may have together.
const MAX_LAYERS_KIB: usize = 4 * MAX_KIB;
/// The most processes in all roles together.
const MAX_PROCESSES: i64 = 1000;

/// Where to look for a unit that is not in the file which names it.
pub(crate) trait Library {
    /// The name and the text of the file for `name`, which is of a problem or an object if `is_problem`.
    fn find(&self, name: &str, is_problem: bool) -> Result<Option<(String, String)>>;
    /// The names that it knows without looking at any file, for a suggestion.
    fn names(&self, are_problems: bool) -> Vec<String>;
}

pub(super) struct Loader<'a> {
    pub(super) sources: Sources,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// The first byte of any file that was not UTF-8.
    pub(super) undecoded: Option<Diagnostic>,
    library: &'a dyn Library,
    /// Each constant that is to have another value, with that value as written.
    settings: &'a [(String, String)],
    /// Each name by which a setting can reach some constant.
    pub(super) constants: BTreeSet<String>,
    /// Those of the algorithm and its problem, which a setting prefers to those of layers.
    own_constants: BTreeSet<String>,
    /// The problems read so far, under the layer that named them and their name.
    problems: HashMap<(String, String), Solved>,
    /// The file and the name of each algorithm that is being read, outermost first.
    path: Vec<(String, String)>,
    layers: usize,
    layers_bytes: usize,
}

/// The position of the last unit that is of the wanted kind, and has the `name` if one is given.
fn position(units: &[Tree], name: Option<&str>, is_problem: bool) -> Option<usize> {
    units.iter().rposition(|tree| {
        (tree.unit != Unit::Algorithm) == is_problem && name.is_none_or(|name| tree.name == name)
    })
}

impl<'a> Loader<'a> {
    pub(super) fn new(
        sources: Sources,
        library: &'a dyn Library,
        settings: &'a [(String, String)],
    ) -> Self {
        let (diagnostics, undecoded, constants, own_constants, problems, path) = Default::default();
        Self {
            sources,
            diagnostics,
            undecoded,
            library,
            settings,
            constants,
            own_constants,
            problems,
            path,
            layers: 0,
            layers_bytes: 0,
        }
    }

    pub(super) fn read(&mut self, file: &str, text: &str) -> Vec<Tree> {
        let source = self.sources.add(file, text);
        self.undecoded = self.undecoded.take().or_else(|| lexer::undecoded(&source));
        parse::parse(&source, &mut self.diagnostics)
    }

    /// The unit at `position`, with what it names. `prefix` is empty, or names it as a layer, as in `rb.`.
    pub(super) fn assemble(
        &mut self,
        mut units: Vec<Tree>,
        position: usize,
        prefix: &str,
        imposed: Option<Solved>,
    ) -> Assembly {
        let mut tree = units.remove(position);
        if tree.unit != Unit::Algorithm {
            self.set_constants(&mut tree, prefix);
            return Assembly {
                tree,
                problem: Solved::Unknown,
                roles: Vec::new(),
                layers: Vec::new(),
            };
        }
        let problem = imposed.unwrap_or_else(|| self.problem(&tree, &mut units, prefix));
        let inherited =
            problem.declared().into_iter().flat_map(|declared| &declared.program.written_constants);
        self.constants.extend(inherited.map(|constant| constant.0.clone()));
        self.set_constants(&mut tree, prefix);
        if prefix.is_empty() {
            self.own_constants = self.constants.clone();
        }
        let numbers = numbers::of(
            &tree,
            problem.declared().map(|declared| declared.numbers.clone()).unwrap_or_default(),
        );
        self.path.push((tree.source.name.clone(), tree.name.clone()));
        // One role too many is an error already, and the rest would only take time.
        let mut count = 0;
        tree.declarations.retain(|declaration| {
            count += i64::from(matches!(declaration, Declaration::Role(..)));
            count <= MAX_PROCESSES + 1
        });
        let roles = self.roles(&tree, &numbers);
        let layers = tree.all_declarations().filter_map(|declaration| match declaration {
            Declaration::Uses(uses) => Some(self.layers(uses, (&tree, &units), &numbers, prefix)),
            _ => None,
        });
        let layers = layers.collect();
        self.path.pop();
        Assembly { tree, problem, roles, layers }
    }

    /// Gives the constants of `tree` the values of the settings that name them.
    fn set_constants(&mut self, tree: &mut Tree, prefix: &str) {
        for declaration in &mut tree.declarations {
            let Declaration::Constant(name, value) = declaration else { continue };
            let bare = (prefix.is_empty() || !self.own_constants.contains(&name.text))
                .then(|| name.text.clone());
            let names = Vec::from_iter(bare.into_iter().chain([format!("{prefix}{}", name.text)]));
            if let Some((name, written)) = self
                .settings
                .iter()
                .rfind(|setting| names.contains(&composed(&setting.0).into_owned()))
            {
                let source = self.sources.add(name, &written.replace(['\n', '\r'], " "));
                match parse::lone_expression(&source, tree.language) {
                    Ok(expression) => *value = expression,
                    Err(diagnostic) => self.diagnostics.push(diagnostic),
                }
            }
            self.constants.extend(names);
        }
    }

    fn problem(&mut self, tree: &Tree, units: &mut Vec<Tree>, prefix: &str) -> Solved {
        let mut names = tree.declarations.iter().filter_map(|declaration| match declaration {
            Declaration::Solves(name) => Some(name),
            _ => None,
        });
        let Some(name) = names.next() else {
            let is_unread = tree
                .unread
                .iter()
                .any(|word| ["solves", "résout", "resout"].contains(&&*word.to_lowercase()));
            return if is_unread { Solved::Unknown } else { Solved::BuiltIn(Problem::None) };
        };
        let others =
            names.map(|other| other.span.wrong(say!("two-problems"), say!("two-problems-help")));
        self.diagnostics.extend(others);
        // A layer that solves the same problem as the whole has the same constants.
        let prefix = if self.problems.contains_key(&(String::new(), name.text.clone())) {
            ""
        } else {
            prefix
        };
        let (key, is_here) =
            ((prefix.to_owned(), name.text.clone()), position(units, Some(&name.text), true));
        let is_meant = |problem: &Problem| {
            tree.language.find(&[problem.descriptor().name], &name.text).is_some()
        };
        if let Some(built_in) = stated_problems().find(is_meant).filter(|_| is_here.is_none()) {
            return Solved::BuiltIn(built_in);
        } else if let Some(known) = self.problems.get(&key) {
            return known.clone();
        }
        let found = match is_here {
            Some(position) => Some(units.remove(position)),
            None => self
                .find(name, (tree, units), true)
                .map(|(mut units, position)| units.remove(position)),
        };
        let problem = found.map_or(Solved::Unknown, |found| {
            let assembly = self.assemble(vec![found], 0, prefix, None);
            Solved::Declared(Arc::new(self.declared(&assembly)))
        });
        self.problems.entry(key).or_insert(problem).clone()
    }

    /// Compiles a problem or an object.
    pub(super) fn declared(&mut self, assembly: &Assembly) -> Declared {
        let program =
            resolve::resolve(&self.sources, assembly, None, &mut self.diagnostics).program;
        Declared::new(
            &assembly.tree,
            program,
            numbers::of(&assembly.tree, Numbers::new()),
            &mut self.diagnostics,
        )
    }

    /// Reads the file that the library has for `name`, and finds the unit there. The `user` names it, and has
    /// `others` in its own file.
    fn find(
        &mut self,
        name: &Name,
        (user, others): (&Tree, &[Tree]),
        is_problem: bool,
    ) -> Option<(Vec<Tree>, usize)> {
        let (unit, shown) =
            (if is_problem { "problem" } else { "algorithm" }, text::excerpt(&name.text));
        let is_plain = name.text.chars().all(|c| is_in_word(c) || c == '-');
        let (message, help) = match is_plain.then(|| self.library.find(&name.text, is_problem)) {
            None if name.text.contains(['/', '\\', '.']) => {
                (say!("unit-name-is-path", name = shown), say!("unit-name-is-path-help"))
            }
            Some(Err(error)) => (
                error.message().to_owned(),
                error.help().map_or_else(|| say!("unit-file-unreadable-help"), str::to_owned),
            ),
            Some(Ok(Some((file, text)))) if text.len() > MAX_KIB << 10 => (
                say!("unit-file-too-large", file, most = MAX_KIB),
                say!("unit-file-too-large-help"),
            ),
            Some(Ok(Some((file, text)))) => {
                let units = self.read(&file, &text);
                match position(&units, Some(&name.text), is_problem)
                    .or(position(&units, None, is_problem))
                {
                    Some(position) => return Some((units, position)),
                    None => (
                        say!("file-lacks-unit", file, unit),
                        say!(
                            "file-lacks-unit-help",
                            keyword = user.language.spell(unit),
                            name = shown
                        ),
                    ),
                }
            }
            None | Some(Ok(None)) => {
                let built_in = stated_problems()
                    .filter(|_| is_problem)
                    .map(|problem| user.language.spell(problem.descriptor().name));
                let here =
                    others.iter().filter(|tree| (tree.unit != Unit::Algorithm) == is_problem);
                let known = here.map(|tree| tree.name.clone()).chain(built_in.map(str::to_owned));
                let known = known.chain(self.library.names(is_problem)).collect_vec();
                let help = match text::nearest(&name.text, &known) {
                    Some(near) => say!("did-you-mean", name = near),
                    None if is_problem => say!(
                        "problem-not-found-help",
                        name = shown,
                        known = text::list(&known, known.len())
                    ),
                    None => say!("algorithm-not-found-help", name = shown),
                };
                let foreign = user.language.foreign(&name.text).filter(|_| is_problem);
                foreign.unwrap_or((say!("unit-not-found", unit, name = shown), help))
            }
        };
        self.diagnostics.push(name.span.wrong(message, help));
        None
    }

    /// The value of `expression`, which must be known before any run.
    fn number(&mut self, expression: &Expression, numbers: &Numbers) -> Option<i64> {
        let number = numbers::value(expression, numbers);
        self.diagnostics.extend(number.is_none().then(|| {
            expression.span.wrong(say!("number-not-constant"), say!("number-not-constant-help"))
        }));
        number
    }

    fn roles(&mut self, tree: &Tree, numbers: &Numbers) -> Vec<Group> {
        let (mut roles, mut total) = (Vec::new(), 0);
        for declaration in &tree.declarations {
            let Declaration::Role(_, written, _) = declaration else { continue };
            let mut count = self.number(written, numbers).unwrap_or(1);
            if !(1..=MAX_PROCESSES - total).contains(&count) {
                let message = say!("role-size-out-of-range", most = MAX_PROCESSES);
                self.diagnostics
                    .push(written.span.wrong(message, say!("role-size-out-of-range-help", count)));
                count = 1;
            }
            roles.push(Group { first: total as u32 + 1, count: count as u32 });
            total += count;
        }
        roles
    }

    fn layers(
        &mut self,
        uses: &Uses,
        (user, others): (&Tree, &[Tree]),
        numbers: &Numbers,
        prefix: &str,
    ) -> Layers {
        let mut layers = Layers { name: uses.name.span, numbers: None, instances: Vec::new() };
        let mut count = 1;
        if let Some(range) = &uses.range {
            let help = || say!("layers-range-help");
            let Form::Binary(Operator::Range, ends) = &range.form else {
                self.diagnostics.push(range.span.wrong(say!("layers-need-range"), help()));
                return layers;
            };
            let [Some(first), Some(last)] = ends.each_ref().map(|end| self.number(end, numbers))
            else {
                return layers;
            };
            self.diagnostics.extend(
                (first > last).then(|| range.span.wrong(say!("layers-range-empty"), help())),
            );
            (layers.numbers, count) = (
                Some(first..=last),
                if first > last { 0 } else { last.abs_diff(first).saturating_add(1) },
            );
        }
        let prefix = format!("{prefix}{}.", uses.name.text);
        let instances = (0..count).map(|_| self.layer(uses, (user, others), &prefix));
        layers.instances = instances.collect::<Option<_>>().unwrap_or_default();
        layers
    }

    /// Each layer is read afresh, as a file of its own, so that no two pieces of code have the same span.
    fn layer(
        &mut self,
        Uses { algorithm, .. }: &Uses,
        (user, others): (&Tree, &[Tree]),
        prefix: &str,
    ) -> Option<Assembly> {
        self.layers += 1;
        let excess = match () {
            _ if self.layers > MAX_LAYERS => Some(say!("layers-too-many", most = MAX_LAYERS)),
            _ if self.path.len() > MAX_DEPTH => Some(say!("layers-too-deep", most = MAX_DEPTH)),
            _ if self.layers_bytes > MAX_LAYERS_KIB << 10 => {
                Some(say!("layers-too-large", most = MAX_LAYERS_KIB))
            }
            _ => None,
        };
        if let Some(excess) = excess {
            self.diagnostics.push(algorithm.span.wrong(excess, say!("fewer-layers-help")));
            return None;
        }
        let (units, position) = if user.name == algorithm.text
            || position(others, Some(&algorithm.text), false).is_some()
        {
            let units = self.read(&user.source.name, user.source.written());
            position(&units, Some(&algorithm.text), false).map(|position| (units, position))?
        } else {
            self.find(algorithm, (user, others), false)?
        };
        let tree = &units[position];
        self.layers_bytes += tree.source.text.len();
        if let Some(start) =
            self.path.iter().position(|user| (&user.0, &user.1) == (&tree.source.name, &tree.name))
        {
            let uses = user.language.spell("uses");
            let circle = self.path[start..]
                .iter()
                .map(|user| &user.1)
                .chain([&tree.name])
                .join(&format!(" {uses} "));
            self.diagnostics.push(algorithm.span.wrong(
                say!("layer-on-itself", name = tree.name, circle),
                say!("layer-on-itself-help", uses),
            ));
            return None;
        }
        if tree.declarations.iter().any(|declaration| matches!(declaration, Declaration::Role(..)))
        {
            let message = say!("layer-has-roles", name = tree.name);
            self.diagnostics.push(algorithm.span.wrong(message, say!("layer-has-roles-help")));
            return None;
        }
        Some(self.assemble(units, position, prefix, None))
    }
}

/// The built-in problems that may follow `solves`.
pub(super) fn stated_problems() -> impl Iterator<Item = Problem> {
    Problem::ALL.iter().copied().filter(|problem| problem.descriptor().is_stated)
}

/// A library with nothing in it.
#[cfg(test)]
pub(super) struct Empty;

#[cfg(test)]
impl Library for Empty {
    fn find(&self, _: &str, _: bool) -> Result<Option<(String, String)>> {
        Ok(None)
    }

    fn names(&self, _: bool) -> Vec<String> {
        Vec::new()
    }
}
