//! The remarks of grading: on copies, and on patterns of messages that the model cannot have.

use jeton::{Algorithm, Assumption};
use serde_json::{Value, json};

use crate::commands::Folder;

const RIGHT: &str = include_str!("../listings/ricart-agrawala.jeton");
const BOARD: &str = include_str!("../listings/board/permissions.jeton");
const PADDED: &str = include_str!("../listings/verdicts/padded-arbiter.jeton");
const QUICK: &str = "--like ricart-agrawala --effort quick";

/// The catalogue's Ricart-Agrawala, with other names, keywords and order.
const DISGUISED: &str = "algorithme le-mien
enum dedans_, dehors, demandeur
message Oui
message Demande(date)
var différés ← {}
var attendus ← {}
var ma_date ← 0
var h ← 0
var état ← dehors
sur Oui de k: attendus ← attendus - {k}  # Un de moins.
sur Demande(d) de k:
    h ← max(h, d)
    si état ≠ dehors et (ma_date, moi) < (d, k): différés ← différés + {k}
    sinon: envoyer Oui à k
sur sortie:
    envoyer Oui à différés
    différés ← {}
    ma_date ← 0
    état ← dehors
sur demande:
    état ← demandeur
    h ← (h + 1)
    ma_date ← h
    attendus ← voisins
    envoyer Demande(ma_date) à voisins
    attendre attendus = {}
    état ← dedans_
    annoncer dedans
";

fn column(report: &Value, key: &str) -> Value {
    report["results"].as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

/// Whether Jeton takes the two listings for the same code.
fn are_same(one: &str, other: &str) -> bool {
    let folder = Folder::with(&[("a.jeton", one), ("b.jeton", other)]);
    let report = folder.json("check a.jeton b.jeton --on complete:2 --effort quick");
    assert_eq!(column(&report, "error"), json!([null, null]));
    column(&report, "same_as") == json!(["b.jeton", "a.jeton"])
}

#[test]
fn a_disguised_copy_of_the_catalogue_or_the_model_is_named_and_still_holds() {
    let own = RIGHT.replace("clock + 1", "clock + 2");
    let folder = Folder::with(&[("a.jeton", DISGUISED), ("model.jeton", &own), ("b.jeton", &own)]);
    let printed = folder.jeton(&format!("check a.jeton {QUICK} --lang en"));
    assert_eq!(printed.code, 0);
    assert!(printed.stdout.contains("a copy of the catalogue's ricart-agrawala"));
    let copy_of = |line| folder.json(&format!("check {line} --effort quick"))["copy_of"].take();
    assert_eq!(copy_of("a.jeton --like lamport-mutex"), "ricart-agrawala");
    assert_eq!(copy_of("b.jeton --like model.jeton"), "model.jeton");
    for line in ["b.jeton --like ricart-agrawala", "model.jeton --like ./model.jeton"] {
        assert_eq!(copy_of(line), Value::Null, "{line}");
    }
}

#[test]
fn a_changed_constant_operator_or_branch_is_no_copy() {
    for (old, new) in [
        ("var clock = 0", "var clock = 1"),
        ("(last, me) < (k, j)", "(last, me) <= (k, j)"),
        ("max(clock, k)", "min(clock, k)"),
        ("state != out and", "state != inside and"),
        ("last := clock", "clock := last"),
        ("    else:\n        send Permission to j", "    send Permission to j"),
    ] {
        assert!(RIGHT.contains(old) && !are_same(RIGHT, &RIGHT.replace(old, new)), "{new}");
    }
}

#[test]
fn an_order_counts_only_where_it_means_something() {
    let listing = |lines: [&str; 2]| {
        let head = "algorithm a\nmessage M\nvar x = 0\non start: send M to neighbours";
        format!("{head}\n{}\n{}\n", lines[0], lines[1])
    };
    let is_free = |[a, b]: [&str; 2]| are_same(&listing([a, b]), &listing([b, a]));
    assert!(is_free(["when x = 0: x := 1\non M: skip", "when x = 1: x := 2"]));
    assert!(!is_free(["on M when x = 0: x := 1", "on M when x < 2: x := 2"]));
    let [rising, falling] = ["enum low, high", "enum high, low"];
    for (test, is_free) in [("low != high", true), ("low < high", false)] {
        let handler = format!("on M:\n    if {test}: x := 1");
        assert_eq!(are_same(&listing([rising, &handler]), &listing([falling, &handler])), is_free);
    }
    let [bare, named] =
        ["", " from j"].map(|from| format!("on M{from}:\n    let y = 1\n    x := y"));
    assert!(are_same(&listing([&bare, ""]), &listing([&named, ""])));
}

#[test]
fn a_class_s_copies_are_told_to_the_teacher_alone() {
    let folder = Folder::with(&[("board.jeton", BOARD)]);
    let skeleton = folder.jeton("show ricart-agrawala --skeleton").stdout;
    std::fs::create_dir(folder.path().join("class")).unwrap();
    for (student, text) in [
        ("ada", BOARD),
        ("bob", &folder.jeton("show board.jeton").stdout.replace("retenus", "plus_tard")),
        ("cy", &BOARD.replace("manque", "reste")),
        ("di", &skeleton),
        ("ed", &skeleton),
        ("flo", "algorithm flo\non start"),
        ("gus", "algorithm flo\non start"),
        ("hal", RIGHT),
    ] {
        folder.write(&format!("class/{student}.jeton"), text);
    }
    let line = format!("check class {QUICK} --on complete:2 --lang en");
    let report = folder.json(&format!("{line} --feedback back"));
    let same_as = column(&report, "same_as").to_string().replace("\\\\", "/");
    let [ada, bob] = ["class/ada.jeton", "class/bob.jeton"];
    assert_eq!(same_as, json!([bob, ada, ada, null, null, null, null, null]).to_string());
    assert_eq!(column(&report, "copy_of")[7], "ricart-agrawala");
    assert_eq!(column(&report, "pattern"), json!(vec![Value::Null; 8]));
    assert!(!folder.read("back/class/bob.jeton.html").contains("ada.jeton"));
    assert!(folder.jeton(&line).stdout.contains("bob.jeton and 1 more, up to names and comments"));
    let rows = folder.jeton(&format!("{line} --csv")).stdout;
    assert!(rows.contains(",every_n,copy_of,same_as,pattern\n"), "{rows}");
    assert!(rows.ends_with(",ricart-agrawala,,\n"), "{rows}");

    let twice = folder.json("check board.jeton ./board.jeton echo echo --effort quick");
    let remarks = ["copy_of", "same_as"].map(|key| column(&twice, key));
    assert_eq!(remarks, [0; 2].map(|_| json!([null, null, null, null])));
}

#[test]
fn padded_messages_hold_with_a_remark_on_their_pattern() {
    let folder = Folder::with(&[("a.jeton", PADDED), ("b.jeton", BOARD)]);
    let remark = "in a run on complete:3, process 1 sends 7 messages to process 2, against 2 in";
    for options in ["", "--costs", "b.jeton", "--csv", "--crashes 0 --on complete:3"] {
        let printed = folder.jeton(&format!("check a.jeton {options} {QUICK} --lang en"));
        assert_eq!((printed.code, printed.stdout.matches(remark).count()), (0, 1), "{options}");
    }
    let report = folder.json(&format!("check a.jeton {QUICK} --costs"));
    assert_eq!([&report["verdict"], &report["messages"]["max"]], [&json!("holds"), &json!(12)]);
    assert!(report["notes"].as_array().unwrap().contains(&report["pattern"]));
    let french = folder.jeton(&format!("check a.jeton {QUICK}")).stdout;
    assert!(french.contains("le processus 1 envoie 7 messages au processus 2"), "{french}");
}

#[test]
fn each_entry_is_a_copy_of_itself_alone_and_has_its_own_pattern() {
    for algorithm in Algorithm::catalogue() {
        let (name, folder) = (algorithm.name(), Folder::with(&[]));
        folder.write("a.jeton", &folder.jeton(&format!("show {name} --french")).stdout);
        let is_tree = algorithm.assumptions().contains(&Assumption::Tree);
        let check = |network| {
            let options = format!("--like {name} --on {network} --effort quick --max-states 5000");
            folder.json(&format!("check a.jeton {options}"))
        };
        let mut report = check(if is_tree { "path:3" } else { "complete:3" });
        // Only a listing that holds is compared.
        if report["verdict"] != "holds" && !algorithm.assumptions().contains(&Assumption::Ring) {
            report = check("complete:2");
        }
        assert_eq!([&report["copy_of"], &report["pattern"]], [&json!(name), &Value::Null]);
    }
}

#[test]
fn another_algorithm_for_the_same_problem_has_another_pattern() {
    for (name, model) in [
        ("central-mutex", "ricart-agrawala"),
        ("suzuki-kasami", "naimi-trehel"),
        ("le-lann", "chang-roberts"),
        ("eager-broadcast", "lazy-broadcast"),
        ("three-phase-commit", "two-phase-commit"),
    ] {
        let folder = Folder::with(&[]);
        folder.write("a.jeton", &folder.jeton(&format!("show {name}")).stdout);
        let report = folder.json(&format!("check a.jeton --like {model} --effort quick"));
        assert!(report["verdict"] == "holds" && report["pattern"].is_string(), "{name}: {report}");
    }
}

#[test]
fn a_pattern_is_compared_whole_and_only_with_a_model_whose_runs_end() {
    let listing = |start: &str, reply: &str| {
        format!(
            "algorithm a\nassumes complete\nmessage M\non start:\n    {start}\non M from j: {reply}\n"
        )
    };
    let either = listing("choose j in neighbours\n    if me = 1: send M to j", "skip");
    let both = listing("if me = 1: send M to neighbours", "skip");
    let endless = listing("if me = 1: send M to 2", "send M to j");
    let folder = Folder::with(&[
        ("either.jeton", &either),
        ("both.jeton", &both),
        ("endless.jeton", &endless),
    ]);
    let pattern = |model| {
        let line = format!("check both.jeton --like {model} --on complete:3 --effort quick");
        folder.json(&line)["pattern"].take()
    };
    let sends = "1 sends 1 message to process 2 and process 1 sends 1 message to process 3, which";
    assert!(pattern("either.jeton").as_str().unwrap().contains(sends));
    assert_eq!(pattern("endless.jeton"), Value::Null);
}
