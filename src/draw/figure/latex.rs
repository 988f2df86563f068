//! Text for pdflatex, in any font encoding and with no package.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

/// From U+03B1 and U+0391. A single letter stands for itself.
const GREEK: &str = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi o \
    pi rho varsigma sigma tau upsilon varphi chi psi omega";
const GREEK_CAPITALS: &str =
    "A B Gamma Delta E Z H Theta I K Lambda M N Xi O Pi P Sigma Sigma T Upsilon Phi X Psi Omega";

/// `words` as LaTeX. [`Alphabet::Latex`](super::lettering::Alphabet) has spelt out what it lacks.
pub(super) fn escaped(words: &str) -> String {
    let mut latex = String::new();
    for c in words.chars() {
        let makes_ligature = match c {
            '-' | '\'' | ',' => latex.ends_with(c),
            _ => c == '`' && latex.ends_with(['`', '!', '?']),
        };
        latex.extend(makes_ligature.then_some("{}"));
        latex.extend(character(c));
    }
    latex
}

/// `None` for a character that LaTeX's basic fonts lack.
pub(super) fn character(c: char) -> Option<String> {
    let command = |name: &str| Some(format!("\\{name}{{}}"));
    let symbol = |name: &str| Some(format!("$\\{name}$"));
    let greek =
        |names: &str, first: char| match names.split(' ').nth(c as usize - first as usize)? {
            letter if letter.len() == 1 => Some(letter.to_owned()),
            name => symbol(name),
        };
    match c {
        '#' | '%' | '&' | '_' => Some(format!("\\{c}")),
        // The usual commands for these borrow from fonts that may be missing, or bitmaps.
        '$' => command("char36"),
        '<' | '>' | '|' => Some(format!("${c}$")),
        '{' | '}' => Some(format!("$\\{c}$")),
        '\\' => symbol("backslash"),
        '"' => Some("\\texttt{\\char34}".to_owned()),
        '^' => command("textasciicircum"),
        '~' => command("textasciitilde"),
        ' '..='~' => Some(c.into()),
        '\u{a0}' | '\u{202f}' => Some("~".to_owned()),
        'ß' => command("ss"),
        'æ' => command("ae"),
        'Æ' => command("AE"),
        'œ' => command("oe"),
        'Œ' => command("OE"),
        'ø' => command("o"),
        'Ø' => command("O"),
        'ł' => command("l"),
        'Ł' => command("L"),
        'ı' => command("i"),
        '…' => command("dots"),
        '–' => command("textendash"),
        '—' => command("textemdash"),
        '‘' => command("textquoteleft"),
        '’' => command("textquoteright"),
        '“' => command("textquotedblleft"),
        '”' => command("textquotedblright"),
        '∞' => symbol("infty"),
        '∅' => symbol("emptyset"),
        '⊥' => symbol("bot"),
        '→' => symbol("to"),
        '←' => symbol("gets"),
        '≤' => symbol("le"),
        '≥' => symbol("ge"),
        '≠' => symbol("ne"),
        '×' => symbol("times"),
        '·' => symbol("cdot"),
        'µ' => symbol("mu"),
        '−' => Some("$-$".to_owned()),
        'α'..='ω' => greek(GREEK, 'α'),
        'Α'..='Ω' => greek(GREEK_CAPITALS, 'Α'),
        _ => accented(c),
    }
}

/// A letter with one accent. TeX cannot stack two.
fn accented(c: char) -> Option<String> {
    let (base, mark) = std::iter::once(c).nfd().collect_tuple()?;
    let accent = match mark {
        '\u{300}' => '`',
        '\u{301}' => '\'',
        '\u{302}' => '^',
        '\u{303}' => '~',
        '\u{304}' => '=',
        '\u{306}' => 'u',
        '\u{307}' => '.',
        '\u{308}' => '"',
        '\u{30a}' => 'r',
        '\u{30b}' => 'H',
        '\u{30c}' => 'v',
        '\u{323}' => 'd',
        // The cedilla is the nearest that the basic fonts have to a comma below or an ogonek.
        '\u{326}'..='\u{328}' => 'c',
        _ => return None,
    };
    let letter = character(base).filter(|_| base.is_alphabetic())?;
    Some(match letter.strip_prefix('$').and_then(|rest| rest.strip_suffix('$')) {
        Some(greek) if accent == '\'' => format!("$\\acute{{{greek}}}$"),
        Some(_) => return None,
        None if letter == "i" && !"cd".contains(accent) => format!("\\{accent}{{\\i}}"),
        None => format!("\\{accent}{{{letter}}}"),
    })
}
