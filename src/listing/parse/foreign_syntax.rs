//! Recognises notation from other languages, and from the board where it does not fit, and says what to write instead.

use super::Parser;
use crate::listing::diagnostic::Diagnostic;
use crate::listing::keywords::Key;
use crate::listing::lexer::Kind;
use crate::text::{self, Phrase};

#[rustfmt::skip]
const BLOCK_MARKS: [&str; 22] = [
    "end", "endif", "endfor", "endwhile", "fi", "od", "done", "begin", "fin", "fsi", "finsi", "fpour",
    "finpour", "ftq", "ftantque", "fintantque", "fait", "début", "debut", "{", "}", "};",
];

impl Parser<'_> {
    /// If the next token, which is unexpected, is a known habit from elsewhere, returns a diagnostic for it.
    pub(super) fn foreign_syntax(&self) -> Option<Diagnostic> {
        let found = self.text(0);
        let absent = |help: Phrase| (say!("not-in-language", found), self.example(help));
        let write = |key: Key| {
            (say!("not-in-language", found), say!("write-instead", code = self.spell(key)))
        };
        let like = |code: &str| (say!("not-in-language", found), self.write_like(code));
        let (message, help) = match found.to_lowercase().as_str() {
            "&&" => write("and"),
            "||" => write("or"),
            "&" => absent(phrase!("ampersand-help")),
            "|" => absent(phrase!("bar-help")),
            "∀" => like("<all>(j != 0 <for> j <in> s)"),
            "∃" => like("<any>(j != 0 <for> j <in> s)"),
            "u" if found == "U" => write("∪"),
            "les" | "chaque" | "each" | "every" => absent(phrase!("article-help")),
            "!" => write("not"),
            "<>" => write("!="),
            "%" => write("mod"),
            "is" => write("="),
            "a" if self.language.spell("to") != "to" => (say!("bare-a"), say!("bare-a-help")),
            "//" => absent(phrase!("slashes-help")),
            "**" | "^" => absent(phrase!("power-help")),
            ":=" => (say!("misplaced-assignment"), say!("misplaced-assignment-help")),
            "'" | "‘" | "’" => absent(phrase!("apostrophe-help")),
            _ if self.kind(0)? == Kind::Stray && found.starts_with(['"', '“', '«']) => {
                (say!("unclosed-quote"), say!("unclosed-quote-help"))
            }
            _ if self.kind(0)? == Kind::Stray => absent(phrase!("stray-character-help")),
            _ => return self.misspelt_keyword(),
        };
        Some(self.here().wrong(message, help))
    }

    /// Returns a diagnostic if the next word is a keyword of the other language, or has the wrong case.
    fn misspelt_keyword(&self) -> Option<Diagnostic> {
        let (found, lower) = (self.text(0), self.text(0).to_lowercase());
        if lower != found && self.language.reserved(&lower).is_some() {
            return Some(
                self.here().wrong(say!("upper-case-keyword"), say!("write-instead", code = lower)),
            );
        }
        let is_keyword = self.language.other().reserved(&lower).is_some()
            || ["to", "from", "after", "à", "vers", "de"].contains(&&*lower);
        let (message, help) = self.language.foreign(&lower).filter(|_| is_keyword)?;
        Some(self.here().wrong(message, help))
    }

    /// For a line that begins with none of `keys`, returns a diagnostic if its first word is a known
    /// habit from elsewhere, or a misspelling of one of `keys`.
    pub(super) fn foreign_opening(&self, keys: &[Key]) -> Option<Diagnostic> {
        let found = self.text(0);
        let write = |key: Key| {
            (say!("not-in-language", found), say!("write-instead", code = self.spell(key)))
        };
        let (message, help) = match found.to_lowercase().as_str() {
            mark if BLOCK_MARKS.contains(&mark) => {
                (say!("needless-mark", found), say!("needless-mark-help"))
            }
            "def" | "fun" | "func" | "fn" => {
                (say!("not-in-language", found), self.example(phrase!("routine-help")))
            }
            "receive" | "recv" | "lors" | "recevoir" | "réception" | "reception" => {
                (say!("no-handler", found), self.write_like(phrase!("example-handler")))
            }
            "elsif" | "elseif" | "sinonsi" => write("elif"),
            "tantque" => write("while"),
            "pass" | "nop" => write("skip"),
            "wait" => write("await"),
            "continue" => (
                say!("no-such-statement", found = "continue"),
                self.example(phrase!("continue-help")),
            ),
            "broadcast" | "diffuser" => {
                (say!("no-such-statement", found), self.write_like("<send> Info <to> <neighbours>"))
            }
            "import" | "global" | "nonlocal" => {
                (say!("no-such-statement", found), say!("import-help"))
            }
            _ => {
                let near = || {
                    let known: Vec<&str> = keys.iter().map(|key| self.spell(key)).collect();
                    let near = text::nearest(found, &known).filter(|near| **near != found)?;
                    Some(
                        self.here()
                            .wrong(say!("unknown-word", found), say!("did-you-mean", name = near)),
                    )
                };
                return self.foreign_syntax().or_else(near);
            }
        };
        Some(self.here().wrong(message, help))
    }
}
