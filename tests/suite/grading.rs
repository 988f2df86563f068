//! Listings on the command line: showing, checking, replaying and grading them.

use serde_json::json;

use crate::commands::Folder;

const RIGHT: &str = include_str!("../listings/ricart-agrawala.jeton");

fn submissions() -> Folder {
    Folder::with(&[
        ("right.jeton", RIGHT),
        ("=tie().jeton", &RIGHT.replace("(last, me) < (k, j)", "last < k")),
        ("stuck.jeton", &RIGHT.replace("send Permission to deferred", "skip")),
        ("broken.jeton", &RIGHT.replace("clock := clock + 1", "clock += 1")),
        ("cheat.jeton", "algorithm cheat\non request: skip"),
        ("endless.jeton", &format!("{RIGHT}\nvar count = 0\nwhen true: count := count + 1")),
        ("looping.jeton", &RIGHT.replace("last := 0", "while true: skip")),
    ])
}

const GRADE: &str = "check right.jeton '=tie().jeton' stuck.jeton broken.jeton cheat.jeton endless.jeton \
    looping.jeton missing.jeton --like ricart-agrawala --costs --max-states 20000";

#[test]
fn each_submission_gets_its_row() {
    let folder = submissions();
    let [table, csv] = ["", " --csv"].map(|form| folder.jeton(&format!("{GRADE}{form}")));
    assert_eq!([table.code, csv.code], [2, 2]);
    assert!(csv.stdout.contains("\n'=tie().jeton,violated,exclusion,"));
    insta::assert_snapshot!(format!("{}\n{}", table.stdout, csv.stdout));
    let results = folder.json(GRADE)["results"].take();
    let verdicts: Vec<_> = results
        .as_array()
        .unwrap()
        .iter()
        .map(|result| result["verdict"].as_str().unwrap())
        .collect();
    assert_eq!(
        verdicts,
        ["holds", "violated", "violated", "error", "violated", "incomplete", "violated", "error"]
    );
    assert_eq!(folder.jeton("check endless.jeton stuck.jeton --max-states 20000").code, 1);
}

#[test]
fn a_deadlock_points_into_the_listing() {
    let picky = "algorithm picky\nsolves broadcast\nmessage Info(k)\nvar least = 3\non start: send Info(1) to neighbours\n\
        on Info(k) when k >= least: announce informed";
    let folder = Folder::with(&[
        ("stuck.jeton", &RIGHT.replace("send Permission to deferred", "skip")),
        ("picky.jeton", picky),
    ]);
    let reports = ["stuck.jeton --on complete:2", "picky.jeton --on path:2"]
        .map(|case| folder.jeton(&format!("check {case}")).stdout);
    insta::assert_snapshot!(reports.join("\n"));
    assert_eq!(
        folder.json("check picky.jeton --on path:2 --effort quick")["counterexample"]["lines"],
        json!([5])
    );
}

#[test]
fn a_saved_counterexample_replays_the_listing_and_not_its_namesake() {
    let text = RIGHT.replace("(last, me) < (k, j)", "(last, me * K) < (k, j * K)") + "const K = 1";
    let folder = Folder::with(&[("mine", &text)]);
    let found = folder.json("check mine --like ricart-agrawala --set K=0 --save bug");
    assert_eq!(
        folder.json("run --schedule bug")["violation"]["message"],
        found["counterexample"]["message"]
    );
    assert_eq!(folder.jeton("check mine --set K=0 --save mine").code, 2);
}

#[test]
fn what_show_prints_runs_the_same_in_both_languages() {
    let folder = Folder::with(&[]);
    for algorithm in jeton::Algorithm::catalogue() {
        let [english, french] = ["", " --french"]
            .map(|flag| folder.jeton(&format!("show {}{flag}", algorithm.name())).stdout);
        assert!(english.starts_with("# ") && french.contains("\nalgorithme "));
        let folder = Folder::with(&[("english.jeton", &english), ("french.jeton", &french)]);
        let [english, french] =
            ["english", "french"].map(|file| folder.json(&format!("run {file}.jeton")));
        assert_eq!(
            [&french["verdict"], &french["messages"]["total"], &french["outcome"]],
            [&json!("holds"), &english["messages"]["total"], &english["outcome"]]
        );
        // The messages may have French names.
        let counts = |run: &serde_json::Value| {
            let mut counts = Vec::from_iter(
                run["messages"]["by_type"]
                    .as_object()
                    .unwrap()
                    .values()
                    .map(|count| count.as_u64()),
            );
            counts.sort();
            counts
        };
        assert_eq!(counts(&french), counts(&english));
    }
}

#[test]
fn a_grader_s_default_looks_past_one_request_and_at_the_cost() {
    let folder = Folder::with(&[("reset.jeton", &RIGHT.replace("last := 0", "clock := 0"))]);
    assert_eq!(
        folder.json("check reset.jeton --like ricart-agrawala --on complete:3 --effort quick")["verdict"],
        "holds"
    );
    assert_eq!(folder.jeton("check reset.jeton").code, 1);
    let found = folder.json("check reset.jeton --like ricart-agrawala");
    assert_eq!(
        [&found["counterexample"]["property"], &found["requests"]],
        [&json!("exclusion"), &json!(2)]
    );

    folder.write("central.jeton", &folder.jeton("show central-mutex").stdout);
    let row = folder.jeton("check central.jeton --like ricart-agrawala --costs --csv").stdout;
    assert!(row.contains("holds,,,6,6,") && row.contains("differs from the textbook"), "{row}");

    folder.write("guess.jeton", "algorithm guess\nsolves election\non start: announce leader(n)");
    assert_eq!(
        folder.json("check guess.jeton --like chang-roberts --ids ascending --initiators all")["verdict"],
        "holds"
    );
    assert_eq!(folder.json("check guess.jeton --like chang-roberts")["verdict"], "violated");
}

#[test]
fn what_a_listing_lacks_altogether_is_named() {
    for (text, note) in [
        ("algorithme a", "`résout exclusion-mutuelle`"),
        ("algorithm a\nsolves mutual-exclusion", "no `on request:`"),
        ("algorithm a\nsolves election", "never says `announce leader`"),
        (
            "algorithm a\nsolves broadcast\nmessage M\non M: announce informed\non start: send M to neighbours",
            "`assumes complete`",
        ),
        ("algorithm a\nsolves stabilising-ring\non start: announce state(0)", "one first state"),
    ] {
        let report = Folder::with(&[("a.jeton", text)]).jeton("check a.jeton").stdout;
        assert!(report.contains(note), "{report}");
    }
}

#[test]
fn a_folder_is_graded_as_a_platform_unpacks_it_and_each_file_gets_a_page() {
    let right = include_str!("../listings/ricart-agrawala.jeton");
    let wrong = include_str!("../../examples/mistakes/ricart-agrawala-no-tie-break.jeton");
    let files = [
        ("class/Zoé Durand/tp 1.JETON", right),
        ("class/b/deep/tp.jeton", wrong),
        ("class/c.jeton", "algorithm c\n<script>\n"),
        ("class/__MACOSX/b/._tp.jeton", "\0"),
        ("class/._c.jeton", "\0"),
        ("class/notes.txt", ""),
    ];
    let folder = Folder::with(&[]);
    for (name, text) in files {
        std::fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        folder.write(name, text);
    }
    let rows = |line: &str| {
        let results =
            folder.json(&format!("check {line} --on complete:2 --effort quick"))["results"].clone();
        Vec::from_iter(
            results
                .as_array()
                .unwrap()
                .iter()
                .map(|row| format!("{} {}", row["file"], row["verdict"])),
        )
    };
    let due = ["holds", "violated", "error"].into_iter().zip(files);
    let due = Vec::from_iter(due.map(|(verdict, (name, _))| format!("{name:?} {verdict:?}")));
    assert_eq!(rows("class --feedback back"), due);
    assert_eq!(rows("class/*/*/*.jeton"), due[1..2]);
    assert_eq!(folder.jeton("check class/*.nothing").code, 2);

    let [holds, violated, error] =
        [0, 1, 2].map(|at| folder.read(&format!("back/{}.html", files[at].0)));
    assert!(
        holds.contains("Verdict: holds")
            && holds.contains("jeton check 'class/Zoé Durand/tp 1.JETON'")
    );
    assert!(
        violated.contains("id=\"scene\"") && violated.contains("jeton check class/b/deep/tp.jeton")
    );
    assert!(error.contains("&lt;script&gt;") && !error.contains("<script>"));
}

#[test]
fn a_teachers_listing_gives_its_problem_its_properties_and_its_costs() {
    let teacher = "algorithm teacher\nsolves broadcast\nassumes complete\nconst SPARE = 1\nmessage Other\nmessage Info\nvar x = 0\n\
        on start: send Info to neighbours\non Info: announce informed\n\
        invariant \"few\": size(in_transit(Info)) <= n - SPARE\ninvariant \"own\": all(p.x = 0 for p in processes)\n";
    let student = |send: &str| {
        format!(
            "algorithm mine\nconst Z = 9\nvar x = 0\nmessage Info\nmessage Ack\non Ack: skip\non start: send Info to neighbours\non Info from j:\n    announce informed\n    {send}\n"
        )
    };
    let folder = Folder::with(&[
        ("teacher.jeton", teacher),
        ("same.jeton", &student("skip")),
        ("acks.jeton", &student("send Ack to j")),
        ("echoes.jeton", &student("if not initiator: send Info to [j, j]")),
    ]);
    let check =
        |file| folder.json(&format!("check {file} --like teacher.jeton --save bug.schedule"));
    let differs =
        |file| check(file)["notes"].to_string().contains("its messages differ from the model's");
    assert_eq!([differs("same.jeton"), differs("acks.jeton")], [false, true]);
    assert_eq!(check("echoes.jeton")["counterexample"]["property"], "few");
    assert_eq!(folder.json("run --schedule bug.schedule")["violation"]["property"], "few");
}
