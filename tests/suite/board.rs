//! The board's notation means what the ordinary listing means, and what is ambiguous is refused.

use jeton::{Algorithm, Listing, Search, Verdict};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::commands::Folder;
use crate::scripted::on;

const HANDOUTS: [&str; 3] = [
    include_str!("../listings/board/permissions.jeton"),
    include_str!("../listings/board/kept-permissions.jeton"),
    include_str!("../listings/board/stamps.jeton"),
];

fn shown(text: &str, options: &str) -> String {
    let printed = Folder::with(&[("a.jeton", text)]).jeton(&format!("show a.jeton {options}"));
    assert_eq!(printed.code, 0, "{text}\n{}", printed.stderr);
    printed.stdout
}

/// Each line of code with its indentation, and without its other spaces.
fn code(text: &str) -> Vec<String> {
    // A handler's one statement may follow its colon.
    let split = |line: &str| {
        if line.starts_with("on ") { line.replacen(": ", ":\n    ", 1) } else { line.to_owned() }
    };
    let text = String::from_iter(
        text.lines().map(|line| split(line.split('#').next().unwrap().trim_end()) + "\n"),
    );
    let (mut lines, mut depth) = (Vec::<String>::new(), 0);
    for line in text.lines().filter(|line| !line.is_empty()) {
        lines.extend((depth == 0).then(|| line[..line.len() - line.trim_start().len()].to_owned()));
        lines.last_mut().unwrap().extend(line.split_whitespace());
        depth =
            depth + line.matches(['(', '[', '{']).count() - line.matches([')', ']', '}']).count();
    }
    // A property's condition may stand on a line of its own.
    lines.dedup_by(|next, line| {
        line.ends_with("\":") && !line.trim().starts_with("may") && {
            *line += next.trim();
            true
        }
    });
    lines
}

fn outcome(text: &str) -> (Verdict, u64, Option<(u64, Option<u64>)>) {
    let algorithm = Listing::new(text).compile().unwrap_or_else(|error| panic!("{error}"));
    let check = algorithm.check_with(&on("complete:3"), &Search::new().costs()).unwrap();
    (
        check.verdict(),
        check.states(),
        check.costs().map(|costs| (costs.min_messages(), costs.max_messages())),
    )
}

#[test]
fn a_handout_holds_as_it_is_and_like_its_ordinary_listing() {
    for (text, messages) in HANDOUTS.into_iter().zip([12, 6, 12]) {
        let (found, ordinary) = (outcome(text), shown(text, ""));
        assert_eq!((found.0, found.2), (Verdict::Holds, Some((messages, Some(12)))));
        assert_eq!(outcome(&ordinary), found);
        assert_eq!(shown(&ordinary, ""), ordinary);
        let flat: String = text.lines().flat_map(|line| [line.trim(), "\r\n"]).collect();
        for variant in [flat, text.to_uppercase(), text.replace("\n", "\n\n\t")] {
            assert_eq!(outcome(&variant), found, "{variant}");
        }
    }
    insta::assert_snapshot!(HANDOUTS.map(|text| shown(text, "")).join("\n"));
}

#[test]
fn a_wrong_handout_is_shown_wrong_at_its_own_lines() {
    let wrong = HANDOUTS[0].replace("(date_i, i) < (k, j)", "date_i < k");
    let report = Folder::with(&[("a.jeton", &wrong)]).json("check a.jeton");
    assert_eq!(report["counterexample"]["property"], "exclusion");
    let lines = report["counterexample"]["lines"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|line| line.as_u64());
    let lines = Vec::from_iter(lines.map(|line| wrong.lines().nth(line as usize - 1).unwrap()));
    assert!(
        lines.contains(&"proc acquérir") && lines.contains(&"lors de réception requête(k, j)"),
        "{lines:?}"
    );
}

/// `listing` with closing words in place of its colons, and with no indentation but that of a role's declarations.
fn on_the_board(listing: &str) -> String {
    let (mut text, mut open) = (String::new(), Vec::<(usize, &str)>::new());
    for line in listing
        .lines()
        .map(|line| line.split('#').next().unwrap().trim_end())
        .filter(|line| !line.is_empty())
    {
        let (margin, word) = (
            line.len() - line.trim_start().len(),
            line.split([' ', ':']).find(|word| !word.is_empty()).unwrap(),
        );
        while let Some((own, closer)) = open.pop_if(|block| block.0 >= margin) {
            text += if own == margin && ["elif", "else"].contains(&word) { "" } else { closer };
        }
        let (mark, closer) = match word {
            "if" | "elif" => (" THEN", "END IF\n"),
            "else" => ("", "END IF\n"),
            "for" => (" do", "end for;\n"),
            "while" => (" Do", "End\n"),
            "on" | "when" | "may" | "upon" | "procedure" => ("\nbegin", "end\n"),
            _ => ("", ""),
        };
        let written = if open.is_empty() { line } else { line.trim() };
        match written.strip_suffix(':').filter(|_| !closer.is_empty()) {
            Some(heading) => {
                text += &format!("{heading}{mark}\n");
                open.push((margin, closer));
            }
            None => text += &format!("{written}\n"),
        }
    }
    text + &open.iter().rev().map(|block| block.1).collect::<String>()
}

#[test]
fn every_listing_of_the_catalogue_survives_the_board() {
    for algorithm in Algorithm::catalogue() {
        let listing = algorithm.listing().unwrap();
        for text in [format!("{listing};"), on_the_board(listing)] {
            let ordinary = shown(&text, "");
            assert_eq!(code(&ordinary), code(listing), "{ordinary}");
            Listing::new(&text).compile().unwrap_or_else(|error| panic!("{error}"));
        }
    }
}

#[test]
fn each_form_means_its_ordinary_one() {
    let (prelude, ordinary) =
        ("algorithme a\nvar x_i : entier init 0\nsur démarrage\ndébut\n", "sur démarrage:\n");
    for (written, meant) in [
        (
            "si x = 0 alors x := 1 sinon x := 2 fin si; x := 3",
            "si x = 0:|    x := 1|sinon:|    x := 2|x := 3",
        ),
        ("si x = 0 alors début x := 1 fin; x := 3", "si x = 0:|    x := 1|x := 3"),
        (
            "si x = 0 alors x := 1 fin si x = 1 alors x := 2 fin",
            "si x = 0:|    x := 1|si x = 1:|    x := 2",
        ),
        (
            "si x = 0 alors rien sinon si x = 1 alors rien fsi; x := 3",
            "si x = 0:|    rien|sinon si x = 1:|    rien|x := 3",
        ),
        (
            "si x = 0 alors rien sinon si x = 1 alors rien fsi; x := 3 fsi",
            "si x = 0:|    rien|sinon:|    si x = 1:|        rien|    x := 3",
        ),
        (
            "si non initiateur alors x := 1\nsi non\nx := 2 fsi",
            "si non initiateur:|    x := 1|sinon:|    x := 2",
        ),
        (
            "si x = 0 alors x := 1 si x > 0 sinon 2 sinon fsi",
            "si x = 0:|    x := 1 si x > 0 sinon 2|sinon:|    rien",
        ),
        ("Tant que x < 2 Faire xᵢ ← x_i +\n1 FTQ", "tant que x < 2:|    x ← x + 1"),
        (
            "pour j de 1 à n, j ≠ i faire x := j fait",
            "pour tout j dans 1..n:|    si j ≠ moi:|        x := j",
        ),
        ("pour tout j ≠ i faire x := j fpour", "pour tout j dans processus - {moi}:|    x := j"),
        ("x := |{i + 1, i + 2, ..., n - 1, n} U voisins_i|", "x := card((moi + 1..n) ∪ voisins)"),
        (
            "envoyer <m, 1> à P_{i mod n + 1}; envoyer le message M(2) à tous les voisins",
            "envoyer M(1) à (moi mod n + 1)|envoyer M(2) à voisins",
        ),
        ("envoyer fin à C_1 (* fin *) ; // si", "envoyer Fin à 1"),
        (
            "envoyer m(j) à tout j de voisins; envoyer m(1) à tous les voisins de i",
            "pour tout j dans voisins:|    envoyer M(j) à j|envoyer M(1) à voisins",
        ),
        (
            "pour tout k ≠ 1 de voisins faire x := k fin pour x := 1",
            "pour tout k dans voisins - {1}:|    x := k|x := 1",
        ),
        (
            "pour tout site j ∈ [1..n], faire x_{i} : = [0, j][1] Fin-pour",
            "pour tout j dans 1..n:|    x := [0, j][1]",
        ),
        (
            "si x = 0 /\\ vrai alors rien Si non x ≔ 1 fsi",
            "si x = 0 ∧ vrai:|    rien|sinon:|    x := 1",
        ),
        (
            "si vrai alors\n  si faux alors début x := 1 fin\nfsi\nx := 2",
            "si vrai:|    si faux:|        x := 1|x := 2",
        ),
        (
            "pour tout j de voisins faire soit S_j = 1; envoyer m(S_j) à j fait",
            "pour tout j dans voisins:|    soit S_j = 1|    envoyer M(S_j) à j",
        ),
    ] {
        let printed = shown(&format!("{prelude}{written}\nfin"), "");
        let meant: String = meant.split('|').flat_map(|line| ["    ", line, "\n"]).collect();
        assert_eq!(code(printed.split_once(ordinary).unwrap().1), code(&meant), "{written}");
    }
}

#[test]
fn a_subscript_keeps_a_variable_apart_from_its_bare_name() {
    let text = "algorithme a\nvar h_i, max_i, id_i : entier init 7\nsur démarrage faire envoyer m(1) à i fin\n\
        lors de réception m(h) faire vérifier (h, h_i, max(max_i, 0), id_i, id) = (1, 7, 7, 7, i); h_i := h fin\n\
        finalement \"reçu\": tous(p.h = 1 pour p dans processus)";
    assert_eq!(outcome(text).0, Verdict::Holds);
    assert_eq!(outcome(&shown(text, "")).0, Verdict::Holds);
    assert_eq!(outcome(&text.replace("h_i := h", "h_i := h_i")).0, Verdict::Violated);
}

#[test]
fn no_code_is_passed_over_in_silence() {
    let joined = "algorithme a proc acquérir début rien fin";
    assert!(Listing::new(joined).compile().unwrap_err().message().contains("would never run"));
    assert_eq!(outcome(&HANDOUTS[0].replace('\n', "\u{b}")), outcome(HANDOUTS[0]));
    let both = Folder::with(&[("a.jeton", &[HANDOUTS[0], HANDOUTS[2]].concat())])
        .json("check a.jeton --effort quick");
    assert!(both["notes"][0].as_str().unwrap().contains("not `Ricart et Agrawala`"));
}

#[test]
fn the_empty_set_is_also_the_empty_queue() {
    let text = "1 - Algo a (1981)\nvar q_i : file init ∅ (file vide)\n\
        lors du démarrage début vérifier q_i = ∅; q_i := q_i + [1]; vérifier q_i ≠ ∅; q_i := ∅; vérifier q_i = [] fin";
    assert_eq!(outcome(text).0, Verdict::Holds);
}

#[test]
fn a_name_that_is_a_french_word_is_not_translated() {
    let folder = Folder::with(&[(
        "a.jeton",
        "algorithm a\nvar queue = [1]\non start: queue := tail(queue)",
    )]);
    assert!(folder.jeton("show a.jeton --french").stderr.contains("`queue` would be"));
}

#[test]
fn a_field_that_is_named_as_the_sender_must_be_the_sender() {
    let wrong = HANDOUTS[1].replace("requete(date_i, i)", "requete(date_i, j)");
    let check = Listing::new(&wrong).compile().unwrap().check(&on("complete:2")).unwrap();
    assert_eq!(check.violation().unwrap().property(), "no-error");
}

#[test]
fn slips_and_ambiguities_are_refused() {
    let prelude = "algorithme a\nvar h_i : entier init 0\n";
    let diagnosed = |mistake: &str| {
        let printed =
            Folder::with(&[("a.jeton", &format!("{prelude}{mistake}"))]).jeton("check a.jeton");
        assert_eq!(printed.code, 2, "{mistake}");
        printed.stderr + "\n"
    };
    insta::assert_snapshot!(
        [
            "lors de réception m(k, j)\ndébut h_j := max(h_i, k) fin",
            "R_i : ensemble de id_proc init {j | i ∈ R_j}",
            "x_i : entier",
            "R_i : ensemble de id_proc init 0\nt_i : tableau[1..n] d'entiers init [0] * n\nu_i : tableau d'entiers init 0",
            "R_i : ensemble init {1, 3, …, n}\nS_i : ensemble init {n, …, 1}",
            "proc acquérir\ndébut\n  si h_i = 0 alors\n    h_i := 1;\n  h_i := 2\nfin",
            "proc acquérir\n  si h_i = 0 alors h_i := 1;\n  h_i := 2\nfin",
            "proc acquérir\n  si h_i = 0 alors rien sinon si h_i = 1 alors rien fin\n  h_i := 2\n  fin",
            "proc acquérir début pour tout j de voisins faire si j = 1 alors rien fin pour fin",
            "proc acquérir début si h_i = 0 rien fsi fin",
            "proc acquérir début rien fin\nfin",
            "proc acquérir\nrien fsi",
            "proc demander début h_i := 1 fin",
            "proc acquérir début envoyer m à tous fin",
            "proc acquérir début envoyer requête(h_i) à C_1 fin\nlors de réception requête(k, j) début rien fin",
            "proc acquérir début envoyer requête à C_1 fin\nlors de réception requette début rien fin",
            "proc acquérir début pour tout i de voisins faire h_i := 1 fin pour fin",
            "proc acquérir début h_i := 4 // 2 fin",
"x_i : \" \" 0",
"proc acquérir\nsi h_i = 0 alors h_i := 1\nh_i := 2\nfin",
"proc acquérir\n  h_i := 1\n  quand h_i = 1: rien",
"proc demander début demander fin",
"v_i : (oui, peut_être) init oui\nlors de réception vote(oui) début rien fin",
"lors de réception m de successeur début rien fin",
"lors de réception m(h_i) début rien fin",
"lors de réception id début si id = id_i alors rien fsi fin",
"t_i : tableau[1..n] d'entiers init 0\nproc acquérir début h_i := max(t_i) fin",
"proc acquérir début pour j de n à 1 faire rien fait fin\nproc libérer début pour tout j ∈ [1, n] faire rien fait fin",
"proc acquérir début envoyer m à N_i; h_i = h_i = 0; h_i := {j : j ≠ i} fin\nlors de réception m début rien fin",
        ]
        .map(diagnosed)
        .concat()
    );
}

#[test]
fn a_skeleton_keeps_the_declarations_and_none_of_the_code() {
    insta::assert_snapshot!(shown(
        &HANDOUTS[0].replace("\nfin\n", "\n# La solution.\nfin\n"),
        "--skeleton"
    ));
    for algorithm in Algorithm::catalogue() {
        let skeleton = shown(algorithm.listing().unwrap(), "--skeleton");
        let is_effect = |line: &String| {
            ["send", "announce", "await"].iter().any(|word| line.trim().starts_with(word))
        };
        assert!(!code(&skeleton).iter().any(is_effect), "{skeleton}");
        Listing::new(&skeleton).compile().unwrap_or_else(|error| panic!("{error}"));
    }
    assert_eq!(outcome(&shown(HANDOUTS[0], "--skeleton")).0, Verdict::Violated);
}

#[test]
fn only_an_indented_comment_makes_a_block() {
    let compiles = |block: &str| {
        Listing::new(&format!("algorithm a\nvar x = 0\non start:{block}")).compile().is_ok()
    };
    assert!(
        compiles("  # Later.")
            && compiles("\n  # Later.\non timer: skip")
            && compiles("\n  if x = 0:\n    /* Later. */\n  x := 1")
    );
    assert!(Listing::new("algorithme a\nproc libérer\n  # Plus tard.").compile().is_ok());
    assert!(!compiles("\n# Later.") && !compiles("\n  if x = 0:  # Why.\n  x := 1"));
}

#[test]
fn a_listing_is_typeset_with_the_signs_of_the_board() {
    let folder =
        Folder::with(&[("a.jeton", &format!("# 100% \\end{{document}}\n{}", HANDOUTS[0]))]);
    assert_eq!(folder.jeton("show a.jeton -o a.tex").code, 0);
    let latex = folder.read("a.tex");
    for part in [
        r"\textbf{pour tout}",
        r"\textit{h}$_{i}$ $\gets$",
        r"$\cup$",
        r"$\emptyset$",
        r"$\ne$",
        r"100\% $\backslash$end",
    ] {
        assert!(latex.contains(part), "{part} is not in {latex}");
    }
}

#[test]
fn deep_nesting_is_refused() {
    for part in ["si vrai alors ", "début ", "pour j de S faire ", "x := {(", "\nrôle a(1):\n "] {
        let text = format!("algorithme a\nproc acquérir début {}", part.repeat(3000));
        assert!(Listing::new(&text).compile().unwrap_err().to_string().len() < 20_000);
    }
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_handout_is_diagnosed_or_compiled(pick: prop::sample::Index, edits: [(prop::sample::Index, prop::sample::Index, bool); 3]) {
        let mut words: Vec<&str> = pick.get(&HANDOUTS).split_inclusive(|c: char| !c.is_alphanumeric()).collect();
        for (at, from, drops) in edits {
            let (at, other) = (at.index(words.len()), *from.get(&words));
            words[at] = if drops { "" } else { other };
        }
        if let Err(error) = Listing::new(&words.concat()).compile() {
            prop_assert!(error.message().starts_with("listing:") && error.help().is_some());
        }
    }
}
