//! The words of the language, in English and French. A word is known by its key, which is its
//! English spelling.

use std::fmt::Display;
use std::sync::LazyLock;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::model::announcement::ANNOUNCEMENTS;
use crate::model::input::INPUTS;
use crate::problem::Problem;
pub(super) use crate::text::Language;

pub(super) type Key = &'static str;

/// Words that no listing may use as a name. This list can never grow: it would break files.
#[rustfmt::skip]
const RESERVED: [Key; 36] = [
    "algorithm", "solves", "assumes", "enum", "message", "const", "var", "function", "procedure",
    "invariant", "finally", "eventually", "on", "when", "let", "if", "elif", "else", "for", "while",
    "break", "send", "choose", "await", "announce", "assert", "return", "skip", "and", "or", "not",
    "in", "mod", "true", "false", "none",
];

/// The keywords that begin a statement with no block.
pub(super) const SIMPLE: [Key; 9] =
    ["let", "choose", "send", "await", "announce", "assert", "break", "return", "skip"];

/// The keywords that begin a declaration.
#[rustfmt::skip]
pub(super) const OPENINGS: [Key; 32] = [
    "solves", "assumes", "enum", "message", "const", "var", "function", "procedure", "invariant", "finally",
    "eventually", "on", "when", "ghost", "reachable", "whenever", "stable", "tolerates", "waives", "timer",
    "show", "uses", "role", "record", "shared", "may", "owed input", "input", "announcement", "operation", "upon", "chance",
];

/// What may follow `on` in any listing, other than a message.
pub(super) const EVENTS: [Key; 5] = ["start", "timer", "recover", "suspect", "trust"];

/// The French for each keyword and built-in name that differs from the English. `|` separates several
/// spellings, with the usual one first. Problems, inputs and announcements declare their French themselves.
#[rustfmt::skip]
const GRAMMAR: &[(Key, &str)] = &[
    ("algorithm", "algorithme"), ("solves", "résout"), ("assumes", "suppose"),
    ("complete", "complet"), ("ring", "anneau"), ("tree", "arbre"), ("registers", "registres"),
    ("function", "fonction"), ("procedure", "procédure"), ("let", "soit"), ("on", "sur"),
    ("from", "de"), ("when", "quand"), ("after", "dès que"), ("finally", "finalement"),
    ("eventually", "à terme"), ("start", "démarrage"), ("timer", "minuterie"), ("set", "armer"),
    ("cancel", "annuler"), ("if", "si"), ("elif", "sinon si"), ("else", "sinon"),
    ("for", "pour tout|pour"), ("in", "dans"), ("while", "tant que"), ("break", "quitter"),
    ("send", "envoyer"), ("to", "à|vers"), ("choose", "choisir"), ("await", "attendre"),
    ("announce", "annoncer"), ("assert", "vérifier"), ("return", "retourner"), ("skip", "rien"),
    ("and", "et"), ("or", "ou"), ("not", "non"), ("not in", "pas dans|non dans"), ("true", "vrai"),
    ("false", "faux"), ("none", "aucun"), ("infinity", "infini"), ("me", "moi"),
    ("processes", "processus"), ("neighbours", "voisins"), ("neighbors", "voisins"),
    ("initiator", "initiateur"), ("successor", "successeur"), ("predecessor", "prédécesseur"),
    ("weight", "poids"), ("size", "card"), ("sum", "somme"), ("all", "tous"), ("any", "existe"),
    ("head", "tête"), ("tail", "queue"), ("sorted", "trié"), ("in_transit", "en_transit"),
    ("losses", "pertes"), ("crashed", "en_panne"), ("ghost", "fantôme|fantome"),
    ("reachable", "accessible|atteignable"), ("whenever", "chaque fois que"), ("leads to", "mène à"),
    ("all-initiate", "tous-initiateurs"), ("perfect-detector", "détecteur-parfait"),
    ("eventual-detector", "détecteur-ultime"), ("patient-timers", "minuteries-patientes"),
    ("tolerates", "tolère"), ("crashes", "pannes"), ("restarts", "redémarrages"),
    ("duplicates", "doublons"), ("waives", "renonce à"), ("recover", "reprise"),
    ("suspect", "soupçon|soupcon"), ("trust", "confiance"), ("suspected", "suspects"),
    ("proposal", "proposition"), ("show", "afficher|montrer"), ("problem", "problème"),
    ("object", "objet"), ("input", "entrée"), ("owed input", "entrée due"), ("announcement", "annonce"),
    ("operation", "opération"), ("reply", "réponse"), ("shared", "partagée|partagé"),
    ("record", "enregistrement"), ("may", "peut"), ("role", "rôle|role"), ("uses", "utilise"),
    ("as", "comme"), ("propose", "proposer"), ("crash", "panne"), ("last", "dernier"),
    ("path", "chemin"), ("binary", "binaire"), ("anonymous", "anonyme"), ("synchronous", "synchrone"),
    ("shared-state", "état-partagé"), ("central-daemon", "démon-central"), ("fair-daemon", "démon-équitable"),
    ("round", "ronde|tour"), ("next round", "ronde suivante|prochaine ronde|tour suivant|prochain tour"),
    ("toss", "tirer"), ("chance", "probabilité|chance"), ("liars", "menteurs"), ("upon", "dès"),
];

static FRENCH: LazyLock<IndexMap<Key, &str, FxBuildHasher>> = LazyLock::new(|| {
    let problems = Problem::ALL.iter().map(|problem| problem.descriptor());
    (GRAMMAR.iter().copied())
        .chain(INPUTS.map(|kind| (kind.word, kind.french)))
        .chain(ANNOUNCEMENTS.iter().map(|kind| (kind.word, kind.french)))
        .chain(problems.map(|problem| (problem.name, problem.french)))
        .collect()
});

impl Language {
    pub(super) fn other(self) -> Self {
        if self == Self::English { Self::French } else { Self::English }
    }

    /// The ways to write `key`. A spelling may consist of several words.
    pub(super) fn spellings(self, key: &str) -> impl Iterator<Item = &str> {
        let french = (self == Self::French).then(|| FRENCH.get(key).copied());
        french.flatten().unwrap_or(key).split('|')
    }

    pub(super) fn spell(self, key: &str) -> &str {
        self.spellings(key).next().unwrap_or(key)
    }

    /// The one of `keys` that `word` spells.
    pub(super) fn find(self, keys: &[Key], word: &str) -> Option<Key> {
        keys.iter().copied().find(|key| self.spellings(key).any(|spelling| spells(word, spelling)))
    }

    /// Whether `written` in this language is the same input or announcement as `word` in `other`. Those that
    /// the built-in problems also have may be written in either language.
    pub(super) fn means(self, written: &str, other: Self, word: &str) -> bool {
        let spells_both =
            |key: &Key| self.find(&[key], written).and(other.find(&[key], word)).is_some();
        written == word || FRENCH.keys().any(spells_both)
    }

    /// How this language writes the input or the announcement that `other` calls `word`.
    pub(super) fn translated(self, word: &str, other: Self) -> &str {
        let key = FRENCH.keys().find(|key| self != other && other.find(&[key], word).is_some());
        key.map_or(word, |key| self.spell(key))
    }

    /// `text`, with each `<key>` in it replaced by that keyword.
    pub(super) fn filled(self, text: impl Display) -> String {
        let text = text.to_string();
        let parts = text.split(['<', '>']).enumerate();
        parts.map(|(at, part)| if at % 2 == 1 { self.spell(part) } else { part }).collect()
    }

    /// The key of `word`, if it is reserved or begins a reserved phrase.
    pub(super) fn reserved(self, word: &str) -> Option<Key> {
        let keys = || RESERVED.into_iter().chain(["infinity"]);
        let begins = |key: &Key| {
            self.spell(key)
                .split(' ')
                .next()
                .is_some_and(|first| first != "à" && spells(word, first))
        };
        keys().find(|&key| self.find(&[key], word).is_some()).or_else(|| keys().find(begins))
    }

    /// Whether `word` is a keyword, reserved or not, or part of one.
    pub(super) fn knows(self, word: &str) -> bool {
        let spellings = FRENCH.keys().chain(&RESERVED).flat_map(|key| self.spellings(key));
        spellings.flat_map(|spelling| spelling.split(' ')).any(|part| spells(word, part))
    }

    /// The key of `word`, if it is a word of this language that the other language spells differently.
    pub(super) fn own(self, word: &str) -> Option<Key> {
        FRENCH
            .keys()
            .find_map(|key| self.find(&[key], word))
            .or(self.reserved(word))
            .filter(|key| self.spell(key) != self.other().spell(key))
    }

    /// If `word` belongs to the other language, returns a message that says so, and what to write instead.
    pub(super) fn foreign(self, word: &str) -> Option<(String, String)> {
        let key = self.other().own(word)?;
        let message = say!("foreign-word", word, language = self.code());
        let (instead, header) = (self.spell(key), self.other().spell("algorithm"));
        Some((message, say!("foreign-word-help", instead, header)))
    }
}

/// Whether `word` spells `keyword`. The accent on an `e` may be left out, but that on `à` may not.
pub(super) fn spells(word: &str, keyword: &str) -> bool {
    let mut due = keyword.chars();
    let fits = |written, due| written == due || written == 'e' && "éèê".contains(due);
    word.chars().all(|written| due.next().is_some_and(|due| fits(written, due)))
        && due.next().is_none()
}

/// `word` with a capital, as the name of a message has.
pub(super) fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
