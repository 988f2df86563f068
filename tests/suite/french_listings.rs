//! What `jeton show --french` prints is the English listing, in other words.

use std::collections::BTreeMap;
use std::path::Path;

use jeton::{Algorithm, Assumption};

use crate::commands::Folder;
use crate::documents::files;

/// The name of each algorithm that has a French file, with the text of that file.
fn french_files() -> BTreeMap<String, String> {
    let families = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/algorithm").read_dir().unwrap();
    let families = families.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let paths = families.flat_map(|family| files(family.to_str().unwrap(), "jeton"));
    let named = paths.filter_map(|path| {
        let name = path.file_name()?.to_str()?.strip_suffix(".fr.jeton")?.replace('_', "-");
        Some((name, std::fs::read_to_string(path).unwrap()))
    });
    named.collect()
}

/// A folder with the listing of `name` as `english.jeton` and as `french.jeton`.
fn shown(name: &str) -> Folder {
    let folder = Folder::with(&[]);
    folder.write("english.jeton", &folder.jeton(&format!("show {name}")).stdout);
    folder.write("french.jeton", &folder.jeton(&format!("show {name} --french")).stdout);
    folder
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The words of a line's code, and what stands around them, which includes its indentation.
fn pieces(line: &str) -> (Vec<&str>, Vec<&str>) {
    let code = line.split('#').next().unwrap().trim_end();
    let [words, signs] = [false, true].map(|cuts_at_words| {
        code.split(|c| is_in_word(c) == cuts_at_words).filter(|piece| !piece.is_empty()).collect()
    });
    (words, signs)
}

#[test]
fn the_first_chapters_have_french_files() {
    let french = french_files();
    for algorithm in Algorithm::catalogue() {
        let (name, problem) = (algorithm.name(), algorithm.problem_name());
        let is_early = ["broadcast", "gather", "mutual-exclusion"].contains(&problem)
            || problem.ends_with("-tree") && problem != "stabilising-tree"
            || name == "chang-roberts";
        assert!(!is_early || french.contains_key(name), "{name}");
    }
}

#[test]
fn a_french_file_differs_from_the_english_only_by_its_names_and_comments() {
    const IN_BOTH_LANGUAGES: [&str; 10] =
        ["abs", "const", "enum", "fifo", "id", "max", "min", "mod", "n", "var"];
    for (name, file) in french_files() {
        let folder = shown(&name);
        let [english, french] = ["english.jeton", "french.jeton"].map(|file| folder.read(file));
        let with_keywords = folder.jeton("show english.jeton --french").stdout;
        assert!(french.ends_with(&file), "{name}: its row does not take its French file");
        assert_eq!(french.lines().count(), english.lines().count(), "{name}");

        let english_words = Vec::from_iter(english.lines().flat_map(|line| pieces(line).0));
        let (mut renamed, mut originals) = (BTreeMap::new(), BTreeMap::new());
        for (before, after) in with_keywords.lines().zip(french.lines()) {
            let [comment, own] = [before, after].map(|line| Some(line.split_once('#')?.1));
            assert!(comment.is_none() || own.is_some() && own != comment, "{name}: {after}");
            let [(words, signs), (own_words, own_signs)] = [before, after].map(pieces);
            assert_eq!((words.len(), signs), (own_words.len(), own_signs), "{name}: {after}");
            for (word, own) in words.into_iter().zip(own_words) {
                // A French keyword may also be a name, as `père` is.
                let is_keyword = !english_words.contains(&word);
                let is_fixed = is_keyword
                    || IN_BOTH_LANGUAGES.contains(&word)
                    || word.starts_with(char::is_numeric);
                assert!(!is_fixed || own == word, "{name}: {after}");
                if !is_keyword {
                    assert_eq!(*renamed.entry(word).or_insert(own), own, "{name}: {after}");
                    assert_eq!(*originals.entry(own).or_insert(word), word, "{name}: {after}");
                }
            }
        }
    }
}

#[test]
fn a_french_file_is_judged_as_the_english_and_passes_like_it() {
    for name in french_files().into_keys() {
        let is_ring = Algorithm::named(&name).unwrap().assumptions().contains(&Assumption::Ring);
        let size = if ["lamport-mutex", "maekawa"].contains(&&*name) { 2 } else { 3 };
        let shape = if is_ring { "ring" } else { "complete" };
        let (folder, case) = (shown(&name), format!("--on {shape}:{size} --effort quick --costs"));
        let [english, french, like] =
            ["english.jeton", "french.jeton", &format!("french.jeton --like {name}")]
                .map(|subject| folder.json(&format!("check {subject} {case}")));
        assert_eq!([&french["verdict"], &like["verdict"]], ["holds"; 2], "{name}");
        for key in ["algorithm", "properties", "states", "messages", "time", "outcomes"] {
            assert_eq!(french[key], english[key], "{name}: {key}");
        }
        let [english, french] = [&english, &french]
            .map(|report| Vec::from_iter(report["constants"].as_object().unwrap().keys()));
        assert_eq!(french, english, "{name}");
    }
}

#[test]
fn every_opening_comment_is_french_and_keeps_the_line_numbers() {
    for (name, opening) in [
        ("echo", "# Explorer tous les voisins"),
        ("le-lann", "# Chaque identifiant fait tout le tour"),
        ("queue", "# Une file premier entré"),
    ] {
        let folder = shown(name);
        let [english, french] = ["english.jeton", "french.jeton"].map(|file| folder.read(file));
        assert!(french.starts_with(opening) && !french.contains("Assumes"), "{french}");
        assert_eq!(french.lines().count(), english.lines().count(), "{name}");
    }
}

#[test]
fn a_french_unit_is_left_as_it_was_written() {
    let french = "algorithme bas\r\nmessage M\r\nsur demarrage:\r\n  pour j ∈ voisins: envoyer M vers\u{a0}j\r\nsur M: rien\r\n";
    let mixed =
        format!("{french}algorithm top\r\non start: skip\r\n{}", french.replace("bas", "fin"));
    let folder = Folder::with(&[("french.jeton", french), ("mixed.jeton", &mixed)]);
    assert_eq!(folder.jeton("show french.jeton --french").stdout, french);
    assert_eq!(
        folder.jeton("show mixed.jeton --french").stdout,
        mixed.replace("algorithm top\r\non start: skip", "algorithme top\r\nsur démarrage: rien")
    );
}
