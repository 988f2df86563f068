//! The words of the board, in both languages. `|` separates the ways to write one thing, longest first.
//! None of them is reserved.

pub(in crate::listing) const BEGIN: &str = "début|begin";
pub(super) const END: &str = "fin|end";
pub(super) const THEN: &str = "alors|then";
pub(super) const DO: &str = "faire|do";
/// The ways to write `elif` that cannot be taken for an `else` and an `if`.
pub(super) const ELIF: &str = "sinonsi|elif|elsif|elseif";
pub(super) const FOR: &str = "pour tous les|pour tout|pour tous|pour tt|pour chaque|pourtout|for all|for each|for every|forall|foreach";
pub(super) const WHILE: &str = "tantque|tant_que";
pub(super) const IN: &str = "dans|de|parmi|appartenant à|allant de|variant de|in|of|from|∈|:=|←|=";
pub(super) const SUCH_THAT: &str = "tel que|tq|avec|such that|with|where";
pub(super) const TO: &str = "à|vers|jusqu ' à|to";
pub(super) const WAIT: &str = "attendre jusqu ' à ce que|attendre jusqu ' à|attendre que|await until|wait until|wait for|wait";
pub(super) const PROCEDURE: &str = "proc .|proc|procédure";
pub(super) const ON_CALL: &str = "lors d ' un appel à|lors de l ' appel à|upon a call to";
pub(super) const ACQUIRE: &str = "acquérir|acquire";
pub(super) const RELEASE: &str = "libérer|release";

/// The heading of a handler of messages is one of these, one of [`RECEIPT`], and perhaps one of [`OF`].
pub(super) const UPON: &str = "lors de la|lors de|sur la|sur|à la|upon the|upon|on|when";
pub(super) const RECEIPT: &str = "réception|receiving|receipt|receive";
pub(super) const OF: &str = "de la|de l '|de|du|d '|of";
pub(super) const ARTICLE: &str =
    "le message|un message|the message|a message|message|un|une|le|la|l '|the";
pub(super) const FROM: &str =
    "du site|du processus|en provenance de|venant de|provenant de|depuis|de|from";
pub(super) const ARROW: &str = "→|- >";

pub(super) const THE_OTHERS: &str = "tous les autres processus|tous les autres sites|tous les autres|all other processes|\
    all the others|all others|every other process";
pub(super) const EVERYONE: &str = "tous les processus|tous les sites|tout le monde|tous|all the processes|all processes|everyone|all";
pub(super) const EVERY: &str = "tous les|tous ses|tous|tout|chaque|all the|all|every|each";

pub(super) const VARIABLES: &str = "variables locales de p_i|variables de p_i|variables of p_i|variables locales|variables|variable|local variables|vars";
pub(super) const CONSTANTS: &str = "constantes|constante|constants|constant";
pub(super) const INIT: &str = "init .|init|initialisé|initialisée|initialisés|initialisées|initialement|initially|initialised|initialized";
pub(super) const EMPTY: &str = "vide|empty";
pub(super) const INTEGER: &str = "entier|entiers|naturel|integer|integers|int|nat";
pub(super) const BOOLEAN: &str = "booléen|booléens|boolean|booleans|bool";
pub(super) const SET: &str = "ensemble|ensembles|set|sets";
pub(super) const LIST: &str = "liste|file|list|queue";
pub(super) const ARRAY: &str = "tableau|vecteur|array|vector";
pub(super) const PROCESS: &str = "id_proc|idproc|proc|processus|sites|process|processes|pid";

/// What a closing word may close.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Closer {
    If,
    For,
    While,
    /// Either kind of loop.
    Loop,
    Any,
}

pub(super) const CLOSERS: [(Closer, &str); 5] = [
    (Closer::If, "fin si|finsi|fin_si|fsi|end if|endif|end_if|fi"),
    (
        Closer::For,
        "fin pour tout|fin pour tt|fin pour chaque|fin pourtout|fin pour|finpour tout|finpour tt|finpourtout|finpour|\
        fin_pour|fpour|end for all|end for each|end forall|end foreach|end for|endfor|end_for",
    ),
    (
        Closer::While,
        "fin tant que|fin tantque|fin tq|fintant que|fintantque|fin_tant_que|fintq|ftantque|ftq|end while|endwhile|end_while",
    ),
    (Closer::Loop, "fin faire|fait|end do|done|od"),
    (Closer::Any, "fin|finproc|fproc|end|endproc"),
];

/// What may follow the closing word of a handler, besides its name.
pub(super) const AFTER_END: &str = "proc|procédure|fonction|function|lors|de|sur|réception|upon|on";

/// Whether `word`, in any letter case, is one of `words`.
pub(in crate::listing) fn is_among(word: &str, words: &str) -> bool {
    let word = word.to_lowercase();
    words.split('|').any(|known| crate::listing::keywords::spells(&word, known))
}
