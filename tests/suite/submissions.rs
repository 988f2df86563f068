//! Which files of a class are graded, and what a student without a listing is told.

use std::fs;
use std::io::{Cursor, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

use crate::commands::Folder;

const RIGHT: &[u8] = include_bytes!("../listings/ricart-agrawala.jeton");
const WRONG: &[u8] = include_bytes!("../../examples/mistakes/ricart-agrawala-no-tie-break.jeton");
const PDF: &[u8] = b"%PDF-1.7\n\xe2\xe3\xcf\xd3\n";

type Files<'a> = [(&'a str, &'a [u8])];

/// A name that ends with a slash is that of an empty folder.
fn zip(files: &Files) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        if name.ends_with('/') {
            zip.add_directory(*name, SimpleFileOptions::default()).unwrap();
        } else {
            zip.start_file(*name, SimpleFileOptions::default()).unwrap();
            zip.write_all(bytes).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

fn unpacked(files: &Files) -> Folder {
    let folder = Folder::with(&[]);
    for (name, bytes) in files {
        fs::create_dir_all(folder.path().join(name.rsplit_once('/').unwrap_or_default().0))
            .unwrap();
        if !name.ends_with('/') {
            fs::write(folder.path().join(name), bytes).unwrap();
        }
    }
    folder
}

/// For each row, its file and then its error or else its verdict.
fn rows(folder: &Folder, arguments: &str) -> Vec<String> {
    let report = folder.json(&format!("check {arguments} --like ricart-agrawala --on complete:2"));
    let row = |row: &serde_json::Value| {
        assert_eq!(row["error"].is_string(), row["verdict"] == "error");
        let outcome = row["error"].as_str().or(row["verdict"].as_str()).unwrap();
        format!("{}: {outcome}", row["file"].as_str().unwrap()).replace('\\', "/")
    };
    report["results"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn every_student_has_a_row_on_the_disk_and_in_a_zip() {
    let text = str::from_utf8(RIGHT).unwrap().replace('\n', "\r\n");
    let utf16 =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let own = zip(&[("tp1.jeton", WRONG), ("__MACOSX/._tp1.jeton", b"\0"), ("notes.pdf", PDF)]);
    let files: &Files = &[
        ("class/.DS_Store", b"\0"),
        ("class/README.md", b"The second practical."),
        ("class/alice/tp1.jeton.txt", &utf16),
        ("class/alice/tp1.txt~", WRONG),
        ("class/alice/why.txt", b"Algorithm of Ricart and Agrawala\non a complete network"),
        ("class/bob/.git/ORIG", RIGHT),
        ("class/bob/tp1", WRONG),
        ("class/carol/tp.zip", &own),
        ("class/dan/tp1.pdf", PDF),
        ("class/eve/", b""),
        ("class/fay/tp1.docx", &zip(&[("[Content_Types].xml", b"")])),
        ("class/gus/tp.zip", &zip(&[("src/Main.java", b"")])),
        ("class/hal/My answers.pdf", PDF),
        ("class/hal/ex1/a.txt", RIGHT),
        ("class/hal/ex2/b.txt", RIGHT),
        ("class/hal/img/run.png", b""),
        ("class/marks.csv", b""),
    ];
    let due = [
        "class/alice/tp1.jeton.txt: holds",
        "class/bob/tp1: violated",
        "class/carol/tp.zip/tp1.jeton: violated",
        "class/dan: no listing: found tp1.pdf",
        "class/eve: no listing: the folder is empty",
        "class/fay: no listing: found tp1.docx",
        "class/gus: no listing: found tp.zip/src/Main.java",
        "class/hal/ex1/a.txt: holds",
        "class/hal/ex2/b.txt: holds",
    ];
    let folder = unpacked(files);
    assert_eq!(rows(&folder, "class"), due);
    assert_eq!(rows(&folder, "class/alice class/carol class/dan"), [due[0], due[2], due[3]]);
    assert_eq!(rows(&folder, "class/[a-g]*"), due[..7]);
    let printed = folder.jeton("check class --on complete:2");
    assert!(printed.code == 2 && printed.stderr.contains("why.txt"), "{}", printed.stderr);

    let folder = unpacked(&[("all.zip", &zip(files))]);
    assert_eq!(rows(&folder, "all.zip"), due.map(|row| format!("all.zip/{row}")));
}

#[test]
fn flat_files_and_groups_are_told_apart_by_student() {
    let folder = unpacked(&[
        ("flat/alice-report.pdf", PDF),
        ("flat/alice.pdf", PDF),
        ("flat/alice.txt", RIGHT),
        ("flat/bob.pdf", PDF),
        ("flat/carol.txt", b""),
        ("moodle/g1/Al_1_assignsubmission_file_answers.pdf", PDF),
        ("moodle/g1/Al_1_assignsubmission_file_tp.txt", RIGHT),
        ("moodle/g1/Bo_2_assignsubmission_file_README.txt", b"Sorry."),
        ("moodle/g2/Cy_3_assignsubmission_file_/tp.jeton", RIGHT),
        ("moodle/g2/Cy_3_assignsubmission_onlinetext_/onlinetext.html", b"<p>Here."),
        ("moodle/g2/Di_4_assignsubmission_file_/", b""),
        ("groups/a/al/tp.jeton", RIGHT),
        ("groups/a/bo/tp.jeton", RIGHT),
        ("groups/a/cy/tp.pdf", PDF),
        ("groups/b/di/tp.pdf", PDF),
    ]);
    assert_eq!(
        rows(&folder, "flat"),
        [
            "flat/alice.txt: holds",
            "flat/bob.pdf: no listing: found bob.pdf",
            "flat/carol.txt: no listing: found carol.txt",
        ]
    );
    let readme = "Bo_2_assignsubmission_file_README.txt";
    assert_eq!(
        rows(&folder, "moodle"),
        [
            "moodle/g1/Al_1_assignsubmission_file_tp.txt: holds",
            &format!("moodle/g1/{readme}: no listing: found {readme}"),
            "moodle/g2/Cy_3_assignsubmission_file_/tp.jeton: holds",
            "moodle/g2/Di_4_assignsubmission_file_: no listing: the folder is empty",
        ]
    );
    assert_eq!(
        rows(&folder, "groups")[2..],
        ["groups/a/cy: no listing: found tp.pdf", "groups/b: no listing: found di/tp.pdf"]
    );
}

#[test]
fn earlier_feedback_is_no_student_and_a_page_s_command_works() {
    let folder = unpacked(&[
        ("class/alice/tp.zip", &zip(&[("tp1.jeton", WRONG)])),
        ("class/bob/tp1.pdf", PDF),
        ("class/carol.jeton", RIGHT),
        ("class/first/", b""),
    ]);
    let due = [
        "class/alice/tp.zip/tp1.jeton: violated",
        "class/bob: no listing: found tp1.pdf",
        "class/carol.jeton: holds",
    ];
    for pages in ["class/first", "class/second", ".", "."] {
        assert_eq!(rows(&folder, &format!("class --feedback {pages}")), due, "{pages}");
    }
    assert!(folder.read("class/first/class/bob.html").contains("found tp1.pdf"));
    let command = "check class/alice/tp.zip/tp1.jeton";
    assert!(folder.read("class/first/class/alice/tp.zip/tp1.jeton.html").contains(command));
    assert_eq!(folder.jeton(&format!("{command} --save bug.schedule")).code, 1);
    assert_eq!(folder.jeton("run --schedule bug.schedule").code, 1);
    assert!(folder.jeton("check class/alice/tp.zip/x.jeton").stderr.contains("no such file"));
}

#[test]
fn a_bad_zip_spoils_only_its_own_row_and_writes_nothing_elsewhere() {
    let whole = zip(&[("tp.jeton", RIGHT)]);
    let deep = (0..4).fold(whole.clone(), |inner, _| zip(&[("z.zip", &inner)]));
    let folder = unpacked(&[
        ("class/a.zip", &whole[..whole.len() / 2]),
        ("class/b.zip", &deep),
        ("class/c.zip", &zip(&[("tp.jeton", &vec![b' '; 2 << 20])])),
        (
            "class/d.zip",
            &zip(&[("../../../x.jeton", RIGHT), ("/y.jeton", RIGHT), ("y.jeton", WRONG)]),
        ),
        ("class/e.zip", &zip(&[])),
    ]);
    let rows = rows(&folder, "class --feedback back");
    assert!(rows[0].starts_with("class/a.zip: cannot read: "), "{rows:?}");
    assert!(rows[1].ends_with("z.zip: cannot read: zips lie more than 4 deep"), "{rows:?}");
    assert!(rows[2].ends_with("larger than the limit of 1 MiB"), "{rows:?}");
    assert_eq!(
        rows[3..],
        [
            "class/d.zip/__/__/__/x.jeton: holds",
            "class/d.zip/member 3/y.jeton: violated",
            "class/d.zip/y.jeton: holds",
            "class/e.zip: no listing: the zip is empty",
        ]
    );
    assert!(folder.read("back/class/d.zip/__/__/__/x.jeton.html").contains("Verdict: holds"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn a_link_to_a_student_s_folder_is_followed_and_one_within_it_is_not() {
    let folder = unpacked(&[("elsewhere/tp.jeton", RIGHT), ("class/bob/", b"")]);
    for (target, link) in [("../elsewhere", "class/alice"), ("../alice", "class/bob/copy")] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    for class in ["class", "class/*", "class/alice class/bob"] {
        let due = ["class/alice/tp.jeton: holds", "class/bob: no listing: found copy"];
        assert_eq!(rows(&folder, class), due);
    }
}

const FRENCH: &[u8] = include_bytes!("../listings/board/permissions.jeton");
const QUICK: &str = "--like ricart-agrawala --on complete:2 --effort quick";

fn french_class() -> Folder {
    unpacked(&[
        ("class/ada.jeton", FRENCH),
        ("class/bob.zip", &zip(&[("tp.jeton", b"algorithme bob\nsur demande: annoncer dedans")])),
        ("class/cy.jeton", b"algorithme cy\nsur demande"),
        ("class/di.jeton", RIGHT),
        ("class/ed.pdf", PDF),
    ])
}

#[test]
fn each_page_is_in_the_language_of_its_listing_unless_one_is_asked_for() {
    let folder = french_class();
    let pages = |options: &str| {
        let printed = folder.jeton(&format!("check class {QUICK} --feedback class/back {options}"));
        assert!(printed.code == 2 && !printed.stdout.contains("back"), "{}", printed.stdout);
        ["ada.jeton", "bob.zip/tp.jeton", "cy.jeton", "di.jeton", "ed.pdf"]
            .map(|file| folder.read(&format!("class/back/class/{file}.html")))
    };
    let is_french = |page: &String| page.contains("<html lang=\"fr\"");
    for options in ["", "--csv", "--json"] {
        let all @ [ada, bob, cy, di, ed] = &pages(options);
        assert_eq!(all.each_ref().map(is_french), [true, true, true, false, true], "{options}");
        assert!(ada.contains("Pour refaire la vérification") && !ada.contains("--lang"));
        assert!(bob.contains("Une propriété est violée") && di.contains("To repeat the check"));
        assert!(cy.contains("n'a pas pu être vérifiée") && !cy.contains("colon"), "{cy}");
        assert!(ed.contains("pas de listing"));
    }
    for (code, in_french) in [("en", false), ("fr", true)] {
        let all = pages(&format!("--csv --lang {code}"));
        assert_eq!(all.each_ref().map(is_french), [in_french; 5]);
        assert!(all[0].contains(&format!("--lang {code}")));
    }
}

#[test]
fn the_teacher_reads_one_language() {
    let folder = french_class();
    let printed = |line: &str| folder.jeton(&format!("check {line}")).stdout;
    for (options, is_french) in [
        ("", true),
        ("--lang en", false),
        ("--csv", false),
        ("--json", false),
        ("--csv --lang fr", true),
    ] {
        let rows = printed(&format!("class {QUICK} {options}"));
        for english in ["no listing", "a colon is missing", "FIFO channels"] {
            assert_eq!(rows.contains(english), !is_french, "{rows}");
        }
        assert!(!rows.contains("erreur :") && !rows.contains("error: "), "{rows}");
    }
    assert!(printed(&format!("class {QUICK} --csv --lang fr")).contains("ada.jeton,holds,"));
    let half = "class/cy.jeton class/di.jeton --on complete:2 --effort quick";
    assert!(printed(half).starts_with("  file "));
    assert!(printed(&format!("{half} --like class/ada.jeton")).starts_with("  fichier "));
}

#[test]
fn every_command_follows_its_listing_and_a_printed_one_keeps_the_language_asked_for() {
    let folder = unpacked(&[("a.jeton", FRENCH), ("wrong.jeton", WRONG)]);
    assert!(folder.jeton("run a.jeton --save a.schedule").stdout.contains("graine 0"));
    assert!(folder.jeton("run --schedule a.schedule").stdout.contains("selon un ordonnancement"));
    for line in [
        "run a.jeton --save a.jeton",
        "check a.jeton --save a.jeton",
        "faults a.jeton --on ring:x",
        "sweep a.jeton --on ring:x",
        "view a.schedule --on ring:x",
        "draw a.jeton -o a.png",
        "node a.jeton --config none.toml",
    ] {
        assert!(folder.jeton(line).stderr.starts_with("erreur : "), "{line}");
        assert!(folder.jeton(&format!("{line} --lang en")).stderr.starts_with("error: "), "{line}");
    }
    let report = folder.jeton("--lang fr check wrong.jeton --on complete:2").stdout;
    assert!(
        report.contains("Pour l'enregistrer : jeton check wrong.jeton --on complete:2 --lang fr")
    );
}
