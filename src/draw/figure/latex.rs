//! Text for pdflatex, in any font encoding and with no package but TikZ.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::latex_symbols::{
    ACCENTS_ABOVE, CONSTRUCTIONS, GREEK, GREEK_CAPITALS, MATH_COMMANDS, TEXT_COMMANDS,
};

/// `words` as LaTeX. Unsupported characters are left out, so a figure first has `Charset::Latex` replace them.
pub(crate) fn escaped(words: &str) -> String {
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

/// The LaTeX for `c`, or `None` if it cannot be made from the basic fonts.
pub(super) fn character(c: char) -> Option<String> {
    let listed = |table: &'static [(char, &str)]| table.iter().find(|e| e.0 == c).map(|e| e.1);
    let greek = |names: &[&str], first: char| match *names.get(c as usize - first as usize)? {
        letter if letter.len() == 1 => Some(letter.to_owned()),
        name => Some(format!("$\\{name}$")),
    };
    match c {
        '#' | '%' | '&' | '_' => Some(format!("\\{c}")),
        '<' | '>' | '|' => Some(format!("${c}$")),
        '{' | '}' => Some(format!("$\\{c}$")),
        _ if let Some(name) = listed(TEXT_COMMANDS) => Some(format!("\\{name}{{}}")),
        _ if let Some(name) = listed(MATH_COMMANDS) => Some(format!("$\\{name}$")),
        _ if let Some(latex) = listed(CONSTRUCTIONS) => Some(latex.to_owned()),
        ' '..='~' => Some(c.into()),
        'α'..='ω' => greek(GREEK, 'α'),
        'Α'..='Ω' => greek(GREEK_CAPITALS, 'Α'),
        'ª' | 'º' | '¹' | '²' | '³' | '™' | 'ʰ'..='ʸ' | 'ᵃ'..='ᵛ' | '⁰'..='ⁿ' => {
            Some(format!("\\textsuperscript{{{}}}", plain_form(c)?))
        }
        '₀'..='ₜ' | 'ᵢ'..='ᵥ' | 'ⱼ' => {
            Some(format!("\\textsubscript{{{}}}", plain_form(c)?))
        }
        '¼'..='¾' | '⅐'..='⅞' => {
            let fraction = plain_form(c)?;
            let (above, below) = fraction.split_once('/')?;
            Some(format!("\\textsuperscript{{{above}}}/\\textsubscript{{{below}}}"))
        }
        // Ligatures, digraphs, spaces, abbreviations, Roman numerals and full-width forms.
        'ﬀ'..='ﬆ' | 'Ĳ' | 'ĳ' | 'Ŀ' | 'ŀ' | 'ŉ' | 'ſ' | 'Ǆ'..='ǌ' => plain_form(c),
        '\u{2000}'..='\u{200a}' | '\u{3000}' | '‑' | '″' | '‼' | '℃' | '℉' | '№' => {
            plain_form(c)
        }
        'Ⅰ'..='ⅿ' | '！'..='～' => plain_form(c),
        _ => accented(c).or_else(|| negated(c)),
    }
}

/// The LaTeX for the ordinary characters that `c` is a form of, such as `2` for `²`.
fn plain_form(c: char) -> Option<String> {
    let parts = std::iter::once(c).nfkc();
    parts.map(|part| if part == c { None } else { character(part) }).collect()
}

/// A relation with a stroke through it, such as `∉`.
fn negated(c: char) -> Option<String> {
    let (relation, '\u{338}') = std::iter::once(c).nfd().collect_tuple()? else { return None };
    Some(format!("$\\not{}$", character(relation)?.trim_matches('$')))
}

/// A letter with one accent or more.
fn accented(c: char) -> Option<String> {
    let parts = std::iter::once(c).nfd().collect_vec();
    let (&base, marks @ [_, ..]) = parts.split_first()? else { return None };
    let mut letter = character(base).filter(|_| base.is_alphabetic())?;
    if let Some(greek) = letter.strip_prefix('$').and_then(|rest| rest.strip_suffix('$')) {
        let mark = |letter: String, mark: &char| match mark {
            '\u{301}' => Some(format!("\\acute{{{letter}}}")),
            '\u{308}' => Some(format!("\\ddot{{{letter}}}")),
            _ => None,
        };
        return Some(format!("${}$", marks.iter().try_fold(greek.to_owned(), mark)?));
    }
    // TeX's own accents go on a bare letter only, so the marks above come first.
    let above = |mark: &char| ACCENTS_ABOVE.iter().find(|e| e.0 == *mark).map(|e| e.1);
    for (level, accent) in marks.iter().filter_map(above).enumerate() {
        letter = match level {
            0 if letter == "i" => format!("\\{accent}{{\\i}}"),
            0 => format!("\\{accent}{{{letter}}}"),
            _ => {
                let height = if base.is_uppercase() { ".48em" } else { ".23em" };
                overlaid(&letter, &format!("\\raise{height}\\hbox{{\\{accent}{{}}}}\\hidewidth"))
            }
        };
    }
    marks.iter().filter(|mark| above(mark).is_none()).try_fold(letter, |letter, mark| match mark {
        '\u{31b}' => {
            let height = if base.is_uppercase() { ".66em" } else { ".42em" };
            Some(format!("{letter}\\kern-.14em\\raise{height}\\hbox{{,}}\\kern-.08em{{}}"))
        }
        '\u{323}' => Some(format!("\\d{{{letter}}}")),
        '\u{326}' => Some(overlaid(&letter, r"\lower.17em\hbox{,}\hidewidth")),
        '\u{327}' => Some(format!("\\c{{{letter}}}")),
        '\u{328}' => Some(overlaid(&letter, r"\reflectbox{\c{}}\kern.14em")),
        '\u{331}' => Some(format!("\\b{{{letter}}}")),
        '\u{309}' => {
            let is_high = base.is_uppercase() || marks.iter().any(|mark| above(mark).is_some());
            let height = if is_high { ".75em" } else { ".55em" };
            let hook = format!(r"\raise{height}\hbox{{\scalebox{{.5}}{{$\supset$}}}}\hidewidth");
            Some(overlaid(&letter, &hook))
        }
        _ => None,
    })
}

/// `mark` printed over `letter`, at its right edge, or centred if `mark` ends in `\hidewidth`.
fn overlaid(letter: &str, mark: &str) -> String {
    format!("{{\\ooalign{{{letter}\\cr\\hidewidth{mark}\\cr}}}}")
}
