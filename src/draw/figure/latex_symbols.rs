//! The LaTeX for symbols and special letters, in the fonts that every TeX has as outlines.
//!
//! The usual commands, such as `\texteuro` and `\guillemotleft`, need fonts that a small TeX lacks
//! or has only as bitmaps. So these symbols come from the mathematical fonts, or are built up.

/// The names of the Greek letters, in order from U+03B1 and from U+0391. A single letter means that
/// the Latin letter looks the same, so TeX has no command for it.
#[rustfmt::skip]
pub(super) const GREEK: &[&str] = &[
    "alpha", "beta", "gamma", "delta", "varepsilon", "zeta", "eta", "theta", "iota", "kappa",
    "lambda", "mu", "nu", "xi", "o", "pi", "rho", "varsigma", "sigma", "tau", "upsilon", "varphi",
    "chi", "psi", "omega",
];
#[rustfmt::skip]
pub(super) const GREEK_CAPITALS: &[&str] = &[
    "A", "B", "Gamma", "Delta", "E", "Z", "H", "Theta", "I", "K", "Lambda", "M", "N", "Xi", "O",
    "Pi", "P", "Sigma", "Sigma", "T", "Upsilon", "Phi", "X", "Psi", "Omega",
];

/// Each combining mark, with the name of the command that sets it.
#[rustfmt::skip]
pub(super) const ACCENTS_ABOVE: &[(char, &str)] = &[
    ('\u{300}', "`"), ('\u{301}', "'"), ('\u{302}', "^"), ('\u{303}', "~"), ('\u{304}', "="),
    ('\u{306}', "u"), ('\u{307}', "."), ('\u{308}', "\""), ('\u{30a}', "r"), ('\u{30b}', "H"),
    ('\u{30c}', "v"),
];

/// The names of commands that work in text.
#[rustfmt::skip]
pub(super) const TEXT_COMMANDS: &[(char, &str)] = &[
    ('$', "char36"), ('^', "textasciicircum"), ('~', "textasciitilde"), ('ß', "ss"), ('æ', "ae"),
    ('Æ', "AE"), ('œ', "oe"), ('Œ', "OE"), ('ø', "o"), ('Ø', "O"), ('ł', "l"), ('Ł', "L"),
    ('ı', "i"), ('ȷ', "j"), ('…', "dots"), ('–', "textendash"), ('—', "textemdash"),
    ('‘', "textquoteleft"), ('’', "textquoteright"), ('“', "textquotedblleft"),
    ('”', "textquotedblright"), ('¡', "textexclamdown"), ('¿', "textquestiondown"),
    ('\u{2012}', "textendash"), ('\u{2015}', "textemdash"), ('\u{2bc}', "textquoteright"),
    ('\u{2bb}', "textquoteleft"),
];

/// The names of commands that work in mathematics.
#[rustfmt::skip]
pub(super) const MATH_COMMANDS: &[(char, &str)] = &[
    ('\\', "backslash"), ('∞', "infty"), ('∅', "emptyset"), ('⊥', "bot"), ('⊤', "top"), ('→', "to"),
    ('←', "gets"), ('↔', "leftrightarrow"), ('↑', "uparrow"), ('↓', "downarrow"),
    ('↕', "updownarrow"), ('↗', "nearrow"), ('↘', "searrow"), ('↙', "swarrow"), ('↖', "nwarrow"),
    ('↦', "mapsto"), ('⇒', "Rightarrow"), ('⇐', "Leftarrow"), ('⇔', "Leftrightarrow"),
    ('⇑', "Uparrow"), ('⇓', "Downarrow"), ('⟶', "longrightarrow"), ('⟵', "longleftarrow"),
    ('⟹', "Longrightarrow"), ('⇌', "rightleftharpoons"), ('≤', "le"), ('≥', "ge"), ('≠', "ne"),
    ('≈', "approx"), ('≡', "equiv"), ('≃', "simeq"), ('≅', "cong"), ('∼', "sim"), ('∝', "propto"),
    ('≪', "ll"), ('≫', "gg"), ('≺', "prec"), ('≻', "succ"), ('⪯', "preceq"), ('⪰', "succeq"),
    ('≼', "preceq"), ('≽', "succeq"), ('×', "times"), ('÷', "div"), ('±', "pm"), ('∓', "mp"),
    ('·', "cdot"), ('⋅', "cdot"), ('∘', "circ"), ('∗', "ast"), ('⋆', "star"), ('•', "bullet"),
    ('◦', "circ"), ('⋯', "cdots"), ('µ', "mu"), ('¬', "neg"), ('∧', "wedge"), ('∨', "vee"),
    ('∀', "forall"), ('∃', "exists"), ('⊢', "vdash"), ('⊣', "dashv"), ('⊨', "models"), ('∈', "in"),
    ('∋', "ni"), ('⊂', "subset"), ('⊃', "supset"), ('⊆', "subseteq"), ('⊇', "supseteq"),
    ('⊑', "sqsubseteq"), ('⊒', "sqsupseteq"), ('∪', "cup"), ('∩', "cap"), ('⊔', "sqcup"),
    ('⊓', "sqcap"), ('∖', "setminus"), ('⊕', "oplus"), ('⊗', "otimes"), ('∣', "mid"),
    ('∥', "parallel"), ('‖', "Vert"), ('∑', "sum"), ('∏', "prod"), ('∫', "int"), ('√', "surd"),
    ('∂', "partial"), ('∇', "nabla"), ('∆', "Delta"), ('ℓ', "ell"), ('ℵ', "aleph"), ('⟨', "langle"),
    ('⟩', "rangle"), ('⌊', "lfloor"), ('⌋', "rfloor"), ('⌈', "lceil"), ('⌉', "rceil"),
    ('§', "mathsection"), ('¶', "mathparagraph"), ('£', "mathsterling"), ('†', "dagger"),
    ('‡', "ddagger"), ('ϕ', "phi"), ('ϵ', "epsilon"), ('ϑ', "vartheta"), ('♠', "spadesuit"),
    ('♣', "clubsuit"), ('♡', "heartsuit"), ('♢', "diamondsuit"), ('♭', "flat"), ('♯', "sharp"),
    ('△', "bigtriangleup"), ('◇', "diamondsuit"), ('○', "bigcirc"),
];

/// LaTeX to be written as it stands. `\scalebox` comes from `graphicx`, which TikZ loads.
#[rustfmt::skip]
pub(super) const CONSTRUCTIONS: &[(char, &str)] = &[
    ('"', r"\texttt{\char34}"), ('\u{a0}', "~"), ('\u{202f}', "~"), ('\u{ad}', r"\-"),
    ('\u{2010}', "-"), ('\u{2044}', "/"), ('−', "$-$"), ('°', r"$^\circ$"), ('′', "$'$"),
    ('«', r"\raise.1em\hbox{$\scriptscriptstyle\ll$}"),
    ('»', r"\raise.1em\hbox{$\scriptscriptstyle\gg$}"),
    ('‹', r"\raise.1em\hbox{$\scriptscriptstyle<$}"),
    ('›', r"\raise.1em\hbox{$\scriptscriptstyle>$}"), ('‚', "{,}"), ('„', r"{,\kern-.1em,}"),
    ('´', r"\'{}"), ('¨', r#"\"{}"#), ('¯', r"\={}"), ('¸', r"\c{}"),
    ('‰', r"\%\kern-.05em\scalebox{.6}{0}"),
    ('¦', r"\rlap{\kern.1em\vrule height.7em depth-.35em}\kern.1em\vrule height.15em depth.2em\kern.1em{}"),
    ('€', r"\rlap{\rule[.24em]{.45em}{.05em}}\rlap{\rule[.39em]{.5em}{.05em}}\kern.06em C"),
    ('¥', r"\rlap{\kern.13em\rule[.12em]{.4em}{.05em}}\rlap{\kern.13em\rule[.26em]{.4em}{.05em}}Y"),
    ('¢', r"\rlap{\kern.2em\rule[-.1em]{.05em}{.65em}}c"),
    ('¤', r"{\ooalign{$\times$\cr\hidewidth$\circ$\hidewidth\cr}}"),
    ('©', r"{\ooalign{$\bigcirc$\cr\hidewidth\scalebox{.75}{C}\hidewidth\cr}}"),
    ('®', r"{\ooalign{$\bigcirc$\cr\hidewidth\scalebox{.75}{R}\hidewidth\cr}}"),
    ('Đ', r"\rlap{\rule[.32em]{.35em}{.06em}}D"), ('Ð', r"\rlap{\rule[.32em]{.35em}{.06em}}D"),
    ('đ', r"\rlap{\kern.22em\rule[.54em]{.33em}{.05em}}d"),
    ('Ħ', r"\rlap{\rule[.5em]{.72em}{.05em}}H"), ('ħ', r"\rlap{\rule[.54em]{.33em}{.05em}}h"),
    ('Ŧ', r"\rlap{\kern.17em\rule[.3em]{.36em}{.05em}}T"),
    ('ŧ', r"\rlap{\rule[.22em]{.33em}{.05em}}t"),
    ('ð', r"\rlap{\kern.17em\rule[.54em]{.38em}{.05em}}$\partial$"), ('þ', r"\rlap{b}p"),
    ('Þ', r"\rlap{I}\lower.14em\hbox{P}"), ('ə', r"\raise.44em\hbox{\scalebox{-1}{e}}"),
    ('ℕ', r"$\mathbf{N}$"), ('ℤ', r"$\mathbf{Z}$"), ('ℚ', r"$\mathbf{Q}$"), ('ℝ', r"$\mathbf{R}$"),
];
