//! `jeton judge`: its readers, its objects and its reports.

use serde_json::{Value, json};

use crate::commands::Folder;

const STALE: &str = include_str!("../../examples/history.edn");

fn judged(text: &str, object: &str) -> Value {
    Folder::with(&[("h", text)]).json(&format!("judge h --object {object}"))
}

/// Lines of a log, from events such as `0 invoke write 1`.
fn log(events: &str) -> String {
    let line = |event: &str| {
        let words = Vec::from_iter(event.trim().splitn(4, ' '));
        format!("INFO  jepsen.util - {}\t:{}\t:{}\t{}\n", words[0], words[1], words[2], words[3])
    };
    events.split(';').map(line).collect()
}

#[test]
fn a_stale_read_is_shown_with_what_it_could_have_returned() {
    let folder = Folder::with(&[("h.edn", STALE)]);
    let report = folder.json("judge h.edn --object cas-register");
    assert_eq!([&report["verdict"], &report["operations"]], [&json!("violated"), &json!(5)]);
    assert_eq!(report["violation"]["possible"], json!([2, 3]));
    assert_eq!(report["violation"]["operation"]["reply_line"], 14);
    assert_eq!(folder.jeton("judge h.edn --object cas-register --draw t.svg").code, 1);
    assert!(folder.read("t.svg").contains("read() → 1"));
    assert_eq!(folder.jeton("judge h.edn --object cas-register --draw h.edn").code, 2);
    assert_eq!(
        judged(&STALE.replace(":read, :value 1}", ":read, :value 2}"), "cas-register")["verdict"],
        "holds"
    );
}

#[test]
fn every_way_to_write_a_history_gives_the_same_verdict() {
    let events = [
        (0, "invoke", "write", "1"),
        (0, "ok", "write", "1"),
        (1, "invoke", "read", "nil"),
        (1, "ok", "read", "2"),
    ];
    let edn = events.map(|(process, kind, f, value)| {
        format!("{{:process {process}, :type :{kind}, :f :{f}, :value {value}}}")
    });
    let json = events.map(|(process, kind, f, value)| {
        format!(
            r#"{{"process": {process}, "type": "{kind}", "f": "{f}", "value": {}, "time": 1.5}}"#,
            value.replace("nil", "null")
        )
    });
    let log = log(
        "0 invoke write 1; 0 ok write 1; :nemesis info start #<Error>; 1 invoke read nil; 1 ok read 2",
    );
    for text in [
        edn.join("\n"),
        edn.join("\r"),
        format!("\u{feff}A test of Tuesday\r\n\r\n{}\r\n", edn.join("\r\n\r\n")),
        format!("[{}]", edn.join(" ")),
        format!("; why\n(\n{}\n)\n", edn.join(" ; so\n")),
        edn.join("\n").replace('{', "#jepsen.history.Op{"),
        edn.join("\n").replace(":value ", ":value [:k ").replace('}', "]}"),
        edn.join("\n").replace(":ok", ":OK"),
        json.join("\n"),
        format!("[\n{}\n]", json.join(",\n")),
        format!("INFO  jepsen.core - Running\n{log}INFO  jepsen.core - Run complete\n"),
        log.replace("INFO  jepsen.util - ", "").replace('\t', "  "),
    ] {
        let report = judged(&text, "cas-register");
        assert_eq!(
            [&report["operations"], &report["violation"]["possible"]],
            [&json!(2), &json!([1])],
            "{text}"
        );
    }
}

#[test]
fn a_malformed_line_is_an_error_with_its_place() {
    let first = "{:process 0, :type :invoke, :f :write, :value 1}\n";
    for (second, cause) in [
        ("{:process 0, :type :ok, :f :write", "never closed"),
        ("{:process 0, :type :done, :f :write}", "unknown type `done`"),
        ("{:process 1, :type :ok, :f :write}", "no operation open"),
        ("{:process 0, :type :invoke, :f :read}", "line 1 is open"),
        ("{:process 0, :type :ok, :f :read}", "another operation"),
        ("{:process 1, :type :invoke, :f :swap}", "unknown operation `swap`"),
        ("{:process 1, :type :invoke, :f :cas, :value 3}", "list of 2 values"),
        ("{:type :invoke, :f :read}", "needs a `process`"),
        ("oops", "an event is a map"),
        (
            &format!(
                "{{:process 1, :type :invoke, :f :write, :value {}{}}}",
                "[".repeat(99),
                "]".repeat(99)
            ),
            "deeper",
        ),
    ] {
        let printed = Folder::with(&[("h", &format!("{first}{second}"))])
            .jeton("judge h --object cas-register");
        assert!(
            printed.code == 2 && printed.stderr.contains("h:2: ") && printed.stderr.contains(cause),
            "{}",
            printed.stderr
        );
    }
    for text in [
        "",
        "no events\n",
        &format!("[{first}"),
        &(log("0 invoke read nil") + "INFO  jepsen.util - 0\t:o"),
    ] {
        assert_eq!(
            Folder::with(&[("h", text)]).jeton("judge h --object cas-register").code,
            2,
            "{text}"
        );
    }
}

#[test]
fn a_failed_operation_did_not_happen_and_an_unanswered_one_may_happen_late() {
    let verdict = |ending: &str| {
        let events = format!(
            "0 invoke write 7; 0 {ending} write 7; 1 invoke read nil; 1 ok read nil; 1 invoke read nil; 1 ok read 7"
        );
        judged(&log(&events), "cas-register")["verdict"].clone()
    };
    assert_eq!(["info", "fail", "ok"].map(verdict), ["holds", "violated", "violated"]);
}

#[test]
fn keys_are_judged_apart_and_start_as_the_empty_text() {
    let history = |last: &str| {
        let calls =
            [("append", "a", "x"), ("get", "b", ""), ("append", "a", "y"), ("get", "a", last)];
        let events = calls.iter().flat_map(|(f, key, value)| {
            ["invoke", "ok"].map(|kind| {
                format!(
                    "{}\n",
                    json!({ "process": 0, "type": kind, "f": f, "key": key, "value": value })
                )
            })
        });
        judged(&events.collect::<String>(), "kv")
    };
    assert_eq!(history("xy")["verdict"], "holds");
    assert_eq!(history("yx")["violation"]["possible"], json!(["xy"]));
}

#[test]
fn an_object_of_one_s_own_takes_values_beyond_its_domains() {
    let object = "object counter\nvar total = 0\noperation add(k in {1}):\n total := total + k\n return total\n";
    for (reply, code) in [(90, 0), (50, 1)] {
        let history =
            log(&format!("0 invoke add 40; 1 invoke add 50; 0 ok add 40; 1 ok add {reply}"));
        assert_eq!(
            Folder::with(&[("c.jeton", object), ("h", &history)])
                .jeton("judge h --object c.jeton")
                .code,
            code
        );
    }
}

#[test]
fn a_search_that_runs_out_is_incomplete() {
    let calls = |kind| {
        (1..=14).map(|client| format!("{client} {kind} enqueue {client};")).collect::<String>()
    };
    let history =
        log(&format!("{}{} 0 invoke dequeue nil; 0 ok dequeue 99", calls("invoke"), calls("ok")));
    let report = judged(&history, "queue --max-time 100ms");
    assert_eq!([&report["verdict"], &report["limit"]], ["incomplete", "time"]);
}

/// Each unanswered pair of operations may have happened in any round, or never.
#[test]
fn a_late_violation_is_found_without_trying_every_earlier_order() {
    let calls = |kind: &str, value: &dyn Fn(u32) -> String| {
        (1..=16).map(|client| format!("{client} {kind} {};", value(client))).collect::<String>()
    };
    let take = |client| format!("cas [0 {client}]");
    let undo = |client| format!("cas [{client} 0]");
    let open = [
        calls("invoke", &take),
        calls("info", &take),
        calls("invoke", &undo),
        calls("info", &undo),
    ]
    .concat();
    let round =
        |value| format!("0 invoke write 0; 0 ok write 0; 0 invoke read nil; 0 ok read {value};");
    let rounds: String = (1..=12).map(round).collect();
    for (last, verdict) in [("16", "holds"), ("nil", "violated")] {
        let history = log(&format!(
            "{open}{rounds} 0 invoke write 0; 0 ok write 0; 0 invoke read nil; 0 ok read {last}"
        ));
        assert_eq!(judged(&history, "cas-register")["verdict"], verdict);
    }
}

/// The exit code for operations such as `write 1 -> 1`, which come one after the other.
fn code_in_sequence(object: &str, operations: &str) -> i32 {
    let events = operations.split("; ").map(|operation| {
        let ((f, rest), line) = (operation.split_once(' ').unwrap(), |kind, f, value| {
            format!("{{:process 0 :type :{kind} :f :{f} :value {value}}}\n")
        });
        let (value, reply) = rest.split_once(" -> ").unwrap_or((rest, rest));
        line("invoke", f, value) + &line("ok", f, reply)
    });
    Folder::with(&[("h", &events.collect::<String>())])
        .jeton(&format!("judge h --object {object}"))
        .code
}

#[test]
fn a_value_of_any_kind_is_read_back() {
    for (written, read, code) in [
        ("\"a b\"", "\"a b\"", 0),
        (":a", ":a", 0),
        (":a", ":b", 1),
        ("1.5", "1.5", 0),
        ("1.5", "2.5", 1),
        ("1.0", "1", 0),
        ("[\"a\" 1]", "[\"a\" 1]", 0),
        ("#{:a :b}", "#{:b :a}", 0),
    ] {
        assert_eq!(
            code_in_sequence("cas-register", &format!("write {written}; read nil -> {read}")),
            code,
            "{written}"
        );
        assert_eq!(
            code_in_sequence("queue", &format!("enqueue {written}; dequeue nil -> {read}")),
            code,
            "{written}"
        );
    }
}

#[test]
fn a_pair_is_a_key_with_its_value_only_where_it_cannot_be_a_value() {
    for (object, operations, code) in [
        ("cas-register", "write [1 1]; write [2 2]; read [1 nil] -> [1 1]", 0),
        ("cas-register", "write [1 1]; write [2 2]; read nil -> [1 1]", 1),
        ("cas-register", "write [1 1]; write [2 2]; read [1 nil] -> [2 2]", 2),
        ("cas-register", "write [1 1]; write [2 2]; read [1 1]", 2),
        (
            "cas-register",
            "write [1 1] -> nil; write [2 2]; cas [1 [1 3]] -> true; cas [1 [3 4]]",
            0,
        ),
        ("cas-register", "cas [nil 1]; cas [1 2]", 0),
        ("cas-register", "write 1 :key 7; write nil :key 7; read nil :key 7", 0),
        ("cas-register", "write 1; cas [1 2] -> 0", 1),
        ("queue", "enqueue [1 5]; enqueue [2 6]; dequeue [2 nil] -> [2 6]", 0),
        ("kv", "put [:a :x]; get [:b \"\"]", 0),
    ] {
        assert_eq!(code_in_sequence(object, operations), code, "{operations}");
    }
}

#[test]
fn no_event_is_dropped_and_none_is_made_up() {
    let read = log("1 invoke read nil; 1 ok read 2");
    for (text, code) in [
        (format!("{}; 2 :invoke :write 2\n{read}", log("0 invoke write 1")), 1),
        (
            format!(
                "{read}12:00 INFO [main] jepsen.core: Analyzing {{:index 3 :type :ok :f :read}}"
            ),
            1,
        ),
        (format!("]\n{read}"), 1),
        ("[[0 :invoke :write 1] [0 :ok :write 1]]".to_owned(), 2),
        ("0 :invoke :read nil 0 :ok :read 2".to_owned(), 2),
        (format!("history: {}", STALE.split_once('\n').unwrap().1), 2),
        ("[\n]\n".to_owned(), 0),
    ] {
        assert_eq!(
            Folder::with(&[("h", &text)]).jeton("judge h --object cas-register").code,
            code,
            "{text}"
        );
    }
}
