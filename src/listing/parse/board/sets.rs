//! Rewrites the board's ways to write a set: `{1, 2, …, n}` and `{j ∈ S | j < i}`.

use itertools::Itertools;

use super::reader::Reader;
use super::tokens::{is_key, symbol, word};
use super::words::is_among;
use crate::listing::lexer::{Kind, Token};

const TESTS: [&str; 8] = ["=", "!=", "<", "<=", ">", ">=", "in", "not in"];

/// The positions of the tokens that stand outside all brackets.
pub(super) fn outermost(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    (0..tokens.len()).filter(move |&at| {
        depth += tokens[at].opens();
        depth == 0 && tokens[at].opens() == 0
    })
}

/// The items between the outermost commas.
pub(super) fn items(tokens: &[Token]) -> Vec<&[Token]> {
    let cuts = outermost(tokens).filter(|&at| tokens[at].is(",")).map(|at| at + 1);
    let cuts = [0].into_iter().chain(cuts).chain([tokens.len() + 1]);
    cuts.tuple_windows()
        .map(|(start, end)| &tokens[start..end - 1])
        .filter(|item| !item.is_empty())
        .collect()
}

/// An item as what it adds a number to, and that number: `n - 1` gives `n` and -1.
fn offset(item: &[Token]) -> (Vec<&str>, i128) {
    let number = |token: &Token| token.text.parse::<i64>().ok().map(i128::from);
    let (base, added) = match item {
        [only] if let Some(number) = number(only) => (&item[..0], number),
        [base @ .., sign, last]
            if let Some(number) = number(last).filter(|_| sign.is("+") || sign.is("-")) =>
        {
            (base, if sign.is("-") { -number } else { number })
        }
        _ => (item, 0),
    };
    (base.iter().map(|token| &*token.text).collect(), added)
}

/// Whether it is plain that a range from `first` to `last` is meant to go down.
pub(super) fn goes_down(first: &[Token], last: &[Token]) -> bool {
    let (first, last) = (offset(first), offset(last));
    first.0 == last.0 && first.1 > last.1 || first.0 == ["n"] && last.0.is_empty()
}

impl Reader<'_> {
    /// `tokens` are a pair of braces or square brackets, with what they hold. If the set `is_of_processes`, `{j | …}` draws on those.
    pub(super) fn set(&mut self, tokens: Vec<Token>, is_of_processes: bool) -> Vec<Token> {
        let [opening, inside @ .., closing] = &tokens[..] else { return tokens };
        let (language, outer) = (self.text.language, outermost(inside).collect_vec());
        let is = |token: &Token, key| is_key(language, token, &[key]);
        if outer.iter().any(|&at| is(&inside[at], "for")) {
            return tokens;
        }
        let bar = outer.iter().copied().find(|&at| {
            inside[at].is(":") || is_among(&inside[at].text, "tq|tel") || inside[at].text == "|"
        });
        if let Some(bar) = bar {
            let processes = [word(language.spell("processes"), inside[bar].span)];
            let (name, members) = match &inside[..bar] {
                [name, within, members @ ..] if is(within, "in") => (name, members),
                [name] if is_of_processes => (name, &processes[..]),
                // `{j : j ≠ i}` is no map, so the parser is made to refuse it.
                [name]
                    if inside[bar + 1..].iter().any(|token| token.text == name.text)
                        && outer
                            .iter()
                            .any(|&at| TESTS.iter().any(|test| is(&inside[at], test))) =>
                {
                    return [
                        &tokens[..=bar],
                        &[Token { kind: Kind::Stray, ..word("|", inside[bar].span) }],
                        &tokens[bar + 2..],
                    ]
                    .concat();
                }
                _ => return tokens,
            };
            let condition = &inside[bar
                + 1
                + usize::from(is_among(&inside[bar].text, "tel") && bar + 1 < inside.len())..];
            let implied = |key| self.keyword(key, name.span.ending());
            let binding = [
                opening.clone(),
                word(&name.text, name.span.beginning()),
                implied("for"),
                name.clone(),
                implied("in"),
            ];
            return [&binding, members, &[implied("if")], condition, std::slice::from_ref(closing)]
                .concat();
        }
        let Ok(dots) = outer.iter().copied().filter(|&at| inside[at].is("..")).exactly_one() else {
            return tokens;
        };
        let (before, after) = (items(&inside[..dots]), items(&inside[dots + 1..]));
        let goes_up_by_one = |items: &[&[Token]]| {
            items
                .iter()
                .map(|item| offset(item))
                .tuple_windows()
                .all(|(a, b)| a.0 == b.0 && a.1 + 1 == b.1)
        };
        let whole = opening.span.to(closing.span);
        let is_regular = goes_up_by_one(&before) && goes_up_by_one(&after);
        let Some((first, last)) = before
            .first()
            .zip(after.last())
            .filter(|ends| is_regular && !goes_down(ends.0, ends.1))
        else {
            self.diagnostics.push(whole.wrong(
                say!("irregular-ellipsis"),
                language.filled(phrase!("irregular-ellipsis-help")),
            ));
            return vec![symbol("∅", whole)];
        };
        [
            &[symbol("(", opening.span)],
            *first,
            &inside[dots..=dots],
            *last,
            &[symbol(")", closing.span)],
        ]
        .concat()
    }
}
