//! Rewrites the board's names: `i` for this process, `x_i` for its variable, and `P_j` for process j.
//! It also puts keywords in lower case, unless they are names here.

use std::collections::{HashMap, HashSet};

use super::Board;
use super::tokens::{is_i, is_key, process_of, subscripted, symbol, variable, without_i};
use crate::listing::built_in_names::is_built_in;
use crate::listing::diagnostic::Diagnostic;
use crate::listing::keywords::{Key, Language};
use crate::listing::lexer::{Kind, Line, Token};
use crate::listing::source::Source;

type Words = HashSet<String>;

/// The lines whose words are names of units, problems or options.
const VERBATIM: [Key; 8] =
    ["algorithm", "problem", "object", "solves", "assumes", "uses", "waives", "tolerates"];
/// The headings that bind the names after their own, and the statements that bind names.
const HEADINGS: [Key; 8] =
    ["on", "upon", "procedure", "function", "input", "owed input", "announcement", "operation"];
const BINDERS: [Key; 4] = ["for", "let", "choose", "toss"];

fn begins_with(line: &Line, keys: &[Key]) -> bool {
    keys.iter().any(|key| line.tokens[0].is(key))
}

struct Names<'a> {
    source: &'a Source,
    language: Language,
    /// Each way to write a variable, with its name in the ordinary listing.
    variables: HashMap<String, String>,
    /// The name of each variable without its subscript, with its name in the ordinary listing.
    bases: HashMap<String, String>,
    /// All else that is declared.
    declared: Words,
    /// The locals of the declaration that is being rewritten.
    bound: Words,
    diagnostics: &'a mut Vec<Diagnostic>,
}

pub(super) fn rewrite(board: &mut Board, source: &Source, language: Language) {
    let Board { lines, diagnostics, .. } = board;
    merge_enums(lines);
    let (variables, bases, declared, bound) = Default::default();
    let mut names = Names { source, language, variables, bases, declared, bound, diagnostics };
    names.declare(lines);
    names.rewrite_all(lines);
}

/// Drops each implied `enum` that adds no symbol, since several variables may have one type.
fn merge_enums(lines: &mut Vec<Line>) {
    let is_implied = |line: &Line| line.tokens[0].is("enum") && line.tokens[0].span.is_empty();
    let written = lines.iter().filter(|line| line.tokens[0].is("enum") && !is_implied(line));
    let mut seen = Words::from_iter(
        written.flat_map(|line| &line.tokens[1..]).map(|token| token.text.clone()),
    );
    // A role cannot declare symbols, so those of its variables go before it.
    for mut line in std::mem::take(lines) {
        let mut moved = Vec::from_iter(line.block.extract_if(.., |inner| is_implied(inner)));
        moved.push(line);
        for line in moved {
            // A type that only shares some symbols with another is refused later, for declaring them again.
            let is_known = |token: &Token| token.kind != Kind::Word || seen.contains(&token.text);
            if is_implied(&line) && line.tokens.iter().all(is_known) {
                continue;
            }
            seen.extend(
                line.tokens.iter().filter(|_| is_implied(&line)).map(|token| token.text.clone()),
            );
            lines.push(line);
        }
    }
}

impl Names<'_> {
    fn is(&self, token: &Token, keys: &[Key]) -> bool {
        is_key(self.language, token, keys)
    }

    /// The locals that `line` binds.
    fn bound_by<'l>(&self, line: &'l Line) -> impl Iterator<Item = &'l str> {
        let is_heading = begins_with(line, &HEADINGS);
        let (mut is_binding, mut is_rule) =
            (is_heading && !line.tokens[0].is("upon"), line.tokens[0].is("upon"));
        let tokens = line.tokens.iter().skip(if is_binding { 2 } else { 0 }).filter(move |token| {
            if self.is(token, &["in", "=", "!=", ":=", ":", "when"])
                || self.is(token, &[if is_heading { "after" } else { "from" }])
            {
                is_binding = false;
            }
            // A quorum rule binds the names after its message, which has a capital and at least one more letter.
            let begins = self.is(token, &BINDERS)
                || is_rule
                    && token.text.starts_with(char::is_uppercase)
                    && token.text.contains(char::is_lowercase);
            is_rule &= !begins;
            let binds = is_binding
                && token.kind == Kind::Word
                && !self.is(token, &["from", "to", "as"])
                && !token.text.eq_ignore_ascii_case("tout");
            is_binding |= begins;
            binds
        });
        tokens.map(|token| &*token.text)
    }

    /// The locals of a declaration. One that is written `P_j` is `j`, unless that is another local or `let` binds it.
    fn locals(&self, declaration: &Line) -> Words {
        let lines = || Line::all(std::slice::from_ref(declaration));
        let written = HashSet::<&str>::from_iter(lines().flat_map(|line| self.bound_by(line)));
        let local = |line: &Line, name| {
            process_of(name)
                .filter(|process| !written.contains(process) && !line.tokens[0].is("let"))
                .unwrap_or(name)
                .to_owned()
        };
        lines().flat_map(|line| self.bound_by(line).map(move |name| local(line, name))).collect()
    }

    fn declare(&mut self, lines: &[Line]) {
        for line in Line::all(lines) {
            let count = match () {
                () if begins_with(line, &["enum", "timer"]) => usize::MAX,
                () if begins_with(
                    line,
                    &["message", "const", "function", "procedure", "record", "role"],
                ) =>
                {
                    1
                }
                () => 0,
            };
            let layer = line
                .tokens
                .iter()
                .skip_while(|token| !self.is(token, &["as"]))
                .nth(1)
                .filter(|_| line.tokens[0].is("uses"));
            let names = Vec::from_iter(line.tokens.iter().skip(1).take(count).chain(layer));
            self.declared.extend(names.into_iter().map(|name| without_i(&name.text).to_owned()));
        }
        let written = Vec::from_iter(Line::all(lines).filter_map(variable).map(|name| &*name.text));
        let locals =
            HashSet::<&str>::from_iter(Line::all(lines).flat_map(|line| self.bound_by(line)));
        let words = Line::all(lines)
            .flat_map(|line| line.tokens.windows(2))
            .filter(|pair| !pair[0].is("."));
        let (words, exact) = (
            Words::from_iter(words.map(|pair| pair[1].text.to_lowercase())),
            HashSet::<&str>::from_iter(written.iter().copied()),
        );
        let mut names = Vec::new();
        for name in written {
            let base = without_i(name);
            let lower = base.to_lowercase();
            // A variable keeps its subscript if its bare name means something else.
            let is_taken = locals.contains(base)
                || self.declared.contains(base)
                || exact.contains(base)
                || self.language.reserved(base).is_some()
                || is_i(base)
                || base == self.language.spell("me")
                || is_built_in(self.language, &lower) && words.contains(&lower);
            names.push((
                name.to_owned(),
                base.to_owned(),
                if is_taken { name } else { base }.to_owned(),
            ));
        }
        for (written, base, name) in names {
            self.variables.extend([(written, name.clone()), (name.clone(), name.clone())]);
            self.bases.entry(base).or_insert(name);
        }
    }

    fn rewrite_all(&mut self, declarations: &mut [Line]) {
        for declaration in declarations.iter_mut().filter(|line| !begins_with(line, &VERBATIM)) {
            if declaration.tokens[0].is("role") {
                self.rewrite_all(&mut declaration.block);
                continue;
            }
            let all = std::slice::from_mut(declaration);
            self.bound = self.locals(&all[0]);
            Line::change_all(all, &mut |line| self.rewrite(line));
        }
    }

    fn rewrite(&mut self, line: &mut Line) {
        let (is_first_value, mut tokens) = (variable(line).is_some(), Vec::<Token>::new());
        let mut rest = std::mem::take(&mut line.tokens).into_iter().peekable();
        // The brackets of a subscript, as in `P_{i + 1}`, each by the depth outside it.
        let (mut depth, mut subscripts) = (0, Vec::new());
        while let Some(mut token) = rest.next() {
            let is_process =
                token.text.ends_with('_') && process_of(&format!("{}j", token.text)) == Some("j");
            if let Some(bracket) = rest.next_if(|next| is_process && next.opens() > 0) {
                subscripts.push(depth);
                token = symbol("(", token.span.to(bracket.span));
            }
            depth += token.opens();
            if subscripts.pop_if(|outside| *outside == depth).is_some() {
                token = symbol(")", token.span);
            }
            match tokens.last() {
                _ if token.kind != Kind::Word => {}
                Some(last) if last.is(".") => {
                    token.text = self
                        .variables
                        .get(&token.text)
                        .or(self.bases.get(&token.text))
                        .unwrap_or(&token.text)
                        .clone()
                }
                Some(last) if last.is("announce") => {
                    let lower = token.text.to_lowercase();
                    token.text = if self.language.knows(&lower) { lower } else { token.text };
                }
                Some(last) if last.is("on") || last.is("send") || last.is("message") => {}
                Some(_) if tokens[0].is("message") && tokens[0].span.is_empty() => {
                    token.text = process_of(&token.text).unwrap_or(&token.text).to_owned();
                }
                _ => {
                    let is_within = self.is(&token, &["from"])
                        && tokens
                            .iter()
                            .rev()
                            .skip(1)
                            .take(2)
                            .any(|before| self.is(before, &["for"]));
                    token.text = if is_within {
                        self.language.spell("in").to_owned()
                    } else {
                        self.renamed(&token.text, &token, is_first_value)
                    };
                    token.kind = if token.text.starts_with(|c: char| c.is_ascii_digit()) {
                        Kind::Number
                    } else {
                        Kind::Word
                    };
                }
            }
            tokens.push(token);
        }
        line.tokens = tokens;
    }

    fn is_name(&self, word: &str) -> bool {
        self.bound.contains(word)
            || self.declared.contains(word)
            || self.variables.contains_key(word)
    }

    /// The ordinary spelling of `word`, which is `token` or its subscript.
    fn renamed(&mut self, word: &str, token: &Token, is_first_value: bool) -> String {
        let (language, (base, subscript)) = (self.language, subscripted(word));
        let is_implied =
            word == token.text && !token.span.is_empty() && self.source.slice(token.span) != word;
        if is_implied && is_built_in(language, word) && self.is_name(word) {
            self.diagnostics.push(
                token.span.wrong(say!("hidden-built-in", word), say!("hidden-built-in-help", word)),
            );
        }
        // A local that is written as a variable is refused later, for hiding it.
        if self.bound.contains(word) && !self.variables.contains_key(word)
            || self.declared.contains(word)
        {
            return word.to_owned();
        }
        let own =
            self.variables.get(word).or(self.bases.get(base).filter(|_| is_i(subscript))).cloned();
        if let Some(name) = own {
            if is_i(subscript) && self.bound.contains(subscript) {
                self.diagnostics
                    .push(token.span.wrong(say!("rebound-i", word), say!("rebound-i-help")));
            }
            return name;
        }
        if let Some(process) =
            process_of(word).filter(|_| word == token.text && !self.bases.contains_key(&word[..1]))
        {
            return self.renamed(process, token, is_first_value);
        }
        let is_process = subscript.chars().count() == 1 || self.bound.contains(subscript);
        if let Some(name) = self.bases.get(base).filter(|_| is_process).cloned() {
            let help = match is_first_value {
                true => say!("foreign-first-value-help"),
                false => say!(
                    "foreign-variable-help",
                    own = format!("{base}_i"),
                    field = format!("{subscript}.{name}")
                ),
            };
            self.diagnostics
                .push(token.span.wrong(say!("foreign-variable", word, process = subscript), help));
            return name;
        }
        let (lower, me) = (word.to_lowercase(), language.spell("me"));
        match word {
            // `N_i` is not `n`.
            _ if is_i(subscript)
                && !self.bound.contains(base)
                && !self.bound.contains(subscript)
                && without_i(base) == base
                && base != "N" =>
            {
                self.renamed(base, token, is_first_value)
            }
            _ if is_i(word) && !self.is_name(me) => me.to_owned(),
            _ if ["nil", "null"].contains(&&*lower) => language.spell("none").to_owned(),
            _ if (language.knows(&lower) || is_built_in(language, &lower))
                && !self.is_name(&lower) =>
            {
                lower
            }
            _ => word.to_owned(),
        }
    }
}
