//! Every message has its English and its French, and the code gives it the arguments that it needs.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement};
use proc_macro2::{TokenStream, TokenTree};

type Names = BTreeSet<String>;

/// The files below `folder`, which is relative to the project.
fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// Adds the arguments that `pattern` reads, each as `$name`, and the messages that it includes.
fn read_by(pattern: &Pattern<&str>, names: &mut Names) {
    fn inline(expression: &InlineExpression<&str>, names: &mut Names) {
        match expression {
            InlineExpression::VariableReference { id } => _ = names.insert(format!("${}", id.name)),
            InlineExpression::MessageReference { id, .. } => _ = names.insert(id.name.to_owned()),
            InlineExpression::FunctionReference { id, arguments } => {
                assert_eq!(id.name, "NUMBER");
                arguments.positional.iter().for_each(|argument| inline(argument, names));
            }
            InlineExpression::StringLiteral { .. } => {}
            other => panic!("{other:?} is not checked here"),
        }
    }
    for element in &pattern.elements {
        match element {
            PatternElement::TextElement { .. } => {}
            PatternElement::Placeable { expression: Expression::Inline(one) } => inline(one, names),
            PatternElement::Placeable { expression: Expression::Select { selector, variants } } => {
                inline(selector, names);
                variants.iter().for_each(|variant| read_by(&variant.value, names));
            }
        }
    }
}

/// What each message of a language reads.
fn messages(language: &str, faults: &mut Vec<String>) -> BTreeMap<String, Names> {
    let mut all = BTreeMap::new();
    for file in files(&Path::new("locales").join(language)) {
        let (text, file) = (fs::read_to_string(&file).unwrap(), file.display());
        faults.extend((!text.ends_with('\n')).then(|| format!("{file}: no line end at its end")));
        for entry in fluent_syntax::parser::parse(&*text).unwrap_or_else(|(read, _)| read).body {
            match entry {
                Entry::Message(message) => {
                    let (id, mut names) = (message.id.name, Names::new());
                    read_by(&message.value.unwrap(), &mut names);
                    let is_repeated = all.insert(id.to_owned(), names).is_some();
                    faults.extend(is_repeated.then(|| format!("{file}: {id} stands twice")));
                }
                Entry::Junk { content } => faults.push(format!("{file}: cannot read {content}")),
                _ => {}
            }
        }
    }
    all
}

/// What the code holds, tests aside.
#[derive(Default)]
struct Code {
    /// Each message that it names, with its arguments. Those of a phrase are not known.
    uses: Vec<(String, Option<Names>)>,
    /// The strings that read like a sentence, and that are not there for a failed assertion or for `--help`.
    sentences: Vec<String>,
}

impl Code {
    fn of(file: &Path) -> Self {
        let (text, mut code) = (fs::read_to_string(file).unwrap(), Self::default());
        let is_test = file.iter().any(|part| part.to_str().unwrap().contains("tests"));
        if !is_test && file.extension().is_some_and(|extension| extension == "rs") {
            code.read(text.split("\nmod tests {").next().unwrap().parse().unwrap());
        }
        code
    }

    fn read(&mut self, tokens: TokenStream) {
        const FOR_DEVELOPERS: [&str; 8] = [
            "#",
            "expect",
            "panic",
            "unreachable",
            "assert",
            "assert_eq",
            "debug_assert",
            "include_str",
        ];
        let (mut before, mut is_help) = (String::new(), false);
        for token in tokens {
            match &token {
                TokenTree::Group(group) if ["say", "refuse", "phrase"].contains(&&*before) => {
                    self.note_use(group.stream(), before == "phrase");
                    self.read(group.stream());
                }
                TokenTree::Group(group) => {
                    let known = self.sentences.len();
                    self.read(group.stream());
                    self.sentences.truncate(if FOR_DEVELOPERS.contains(&&*before) {
                        known
                    } else {
                        usize::MAX
                    });
                }
                TokenTree::Literal(literal) if !is_help && is_sentence(&literal.to_string()) => {
                    self.sentences.push(literal.to_string());
                }
                _ => {}
            }
            match token {
                TokenTree::Group(_) => before.clear(),
                _ if token.to_string() == "!" => {}
                _ => before = token.to_string(),
            }
            is_help = before.ends_with("EXAMPLES") || is_help && before != ";";
        }
    }

    fn note_use(&mut self, tokens: TokenStream, is_phrase: bool) {
        let words = Vec::from_iter(tokens.into_iter().map(|token| token.to_string()));
        let Some(id) = words.first().and_then(|id| id.strip_prefix('"')?.strip_suffix('"')) else {
            return;
        };
        let is_argument =
            |piece: &&[String]| piece.len() == 1 || piece.get(1).is_some_and(|sign| sign == "=");
        let arguments = words.split(|word| word == ",").skip(1).filter(is_argument);
        let arguments = arguments.map(|piece| format!("${}", piece[0])).collect();
        self.uses.push((id.to_owned(), (!is_phrase).then_some(arguments)));
    }
}

/// Whether `literal` has three words in a row.
fn is_sentence(literal: &str) -> bool {
    let is_word = |word: &str| {
        let word = word.trim_matches(['"', ',', '.', ':', ';']);
        !word.is_empty() && word.chars().all(char::is_alphabetic)
    };
    let words = Vec::from_iter(literal.split(' ').map(is_word));
    words.windows(3).any(|three| three == [true; 3])
}

#[test]
fn every_message_has_both_languages_and_its_arguments() {
    let mut faults = Vec::new();
    let languages = ["en", "fr"].map(|language| (language, messages(language, &mut faults)));
    let mut used = Names::new();
    for file in files(Path::new("src")) {
        for (id, given) in Code::of(&file).uses {
            let mut read = Names::new();
            for (language, messages) in &languages {
                let mut pending = vec![id.clone()];
                while let Some(name) = pending.pop() {
                    match messages.get(&name) {
                        _ if name.starts_with('$') => _ = read.insert(name.clone()),
                        Some(names) => pending.extend(names.iter().cloned()),
                        None => {
                            faults.push(format!("{}: {name} lacks its {language}", file.display()))
                        }
                    }
                    used.insert(name);
                }
            }
            if given.as_ref().map_or(read.iter().any(|name| name != "$n"), |given| *given != read) {
                faults.push(format!("{}: {id} reads {read:?}, and gets {given:?}", file.display()));
            }
        }
    }
    for (language, messages) in &languages {
        let unused = messages.keys().filter(|id| !used.contains(*id));
        faults.extend(unused.map(|id| format!("locales/{language}: {id} is not used")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn no_sentence_stands_in_the_code() {
    // The lock has no listing, and speaks English. The others hold keywords, or LaTeX.
    const EXEMPT: [&str; 7] = [
        "src/lock/",
        "src/cli/lock",
        "src/cli/agent",
        "src/listing/keywords",
        "src/listing/parse/board/words",
        "src/listing/print/typeset",
        "src/draw/handout",
    ];
    let mut found = Vec::new();
    for file in files(Path::new("src")) {
        let name = file.display().to_string().replace('\\', "/");
        if !EXEMPT.iter().any(|exempt| name.starts_with(exempt)) {
            found.extend(Code::of(&file).sentences.iter().map(|one| format!("{name}: {one}")));
        }
    }
    assert!(found.is_empty(), "move these to `locales/`:\n{}", found.join("\n"));
}
