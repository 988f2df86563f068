//! `jeton lsp`, mostly with an editor that breaks the protocol. `tests/editors/run` has a real editor.

use std::fs::File;

use serde_json::{Value, json};

use crate::commands::Folder;

const INITIALIZE: &[u8] = br#"{"id":1,"method":"initialize","params":{}}"#;
const SHUTDOWN: &[u8] = br#"{"id":2,"method":"shutdown"}"#;
const EXIT: &[u8] = br#"{"method":"exit"}"#;

/// The exit code and the messages of a server that is sent `input`.
fn served(input: &[u8]) -> (Option<i32>, Vec<Value>) {
    served_by("lsp", input)
}

fn served_by(command: &str, input: &[u8]) -> (Option<i32>, Vec<Value>) {
    let folder = Folder::with(&[]);
    let path = folder.path().join("input");
    std::fs::write(&path, input).unwrap();
    let output = folder.command(command).stdin(File::open(path).unwrap()).output().unwrap();
    let (mut rest, mut messages) = (str::from_utf8(&output.stdout).unwrap(), Vec::new());
    while let Some((header, after)) = rest.split_once("\r\n\r\n") {
        let length = header.strip_prefix("Content-Length: ").unwrap().parse().unwrap();
        messages.push(serde_json::from_str(&after[..length]).unwrap());
        rest = &after[length..];
    }
    (output.status.code(), messages)
}

fn framed(bodies: &[&[u8]]) -> Vec<u8> {
    let frame = |body: &&[u8]| {
        [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
    };
    bodies.iter().flat_map(frame).collect()
}

#[test]
fn a_bad_message_gets_its_error_and_the_server_goes_on() {
    let deep = "[".repeat(100_000);
    let cases: [(&[u8], Value, i32); 12] = [
        (b"{not json", json!(null), -32700),
        (b"", json!(null), -32700),
        (b"\"\xff\"", json!(null), -32700),
        (deep.as_bytes(), json!(null), -32700),
        (b"[]", json!(null), -32600),
        (br#"{"id":7}"#, json!(7), -32600),
        (br#"{"id":{},"method":"shutdown"}"#, json!(null), -32600),
        (INITIALIZE, json!(1), -32600),
        (br#"{"id":"x","method":"nothing"}"#, json!("x"), -32601),
        (br#"{"id":7,"method":"textDocument/hover"}"#, json!(7), -32602),
        (br#"{"id":7,"method":"textDocument/completion","params":3}"#, json!(7), -32602),
        (
            br#"{"id":7,"method":"textDocument/definition","params":
                {"textDocument":{"uri":"a"},"position":{"line":-1,"character":0}}}"#,
            json!(7),
            -32602,
        ),
    ];
    for (body, id, error) in cases {
        let (code, replies) = served(&framed(&[INITIALIZE, body, SHUTDOWN, EXIT]));
        assert_eq!((code, replies.len()), (Some(0), 3), "{replies:?}");
        assert_eq!(
            (replies[1].get("id"), &replies[1]["error"]["code"]),
            (Some(&id), &json!(error))
        );
        assert_eq!(replies[2], json!({ "jsonrpc": "2.0", "id": 2, "result": null }));
    }
}

#[test]
fn requests_are_refused_before_initialize_and_after_shutdown() {
    let ignored = br#"{"method":"textDocument/didOpen","params":[]}"#;
    let (code, replies) =
        served(&framed(&[SHUTDOWN, b"{", INITIALIZE, ignored, SHUTDOWN, SHUTDOWN]));
    let errors: Value = replies.iter().map(|reply| reply["error"]["code"].clone()).collect();
    assert_eq!((code, errors), (Some(0), json!([-32002, -32700, null, null, -32600])));
}

#[test]
fn the_exit_code_says_how_the_editor_left() {
    for (input, code) in [
        (framed(&[INITIALIZE, SHUTDOWN, EXIT]), 0),
        (framed(&[INITIALIZE, EXIT, SHUTDOWN]), 1),
        (framed(&[INITIALIZE]), 1),
        (framed(&[EXIT]), 1),
        (Vec::new(), 2),
        (b"hello\n".into(), 2),
        (b"Content-Length: 18446744073709551615\r\n\r\n{}".into(), 2),
    ] {
        assert_eq!(served(&input).0, Some(code), "{}", String::from_utf8_lossy(&input));
    }
}

#[test]
fn a_mismatch_is_a_warning_and_a_hover_has_the_type() {
    let text = "algorithm a\nmessage Ack\nvar missing = neighbours\non Ack from j:\n missing := missing - j";
    let file = json!({ "uri": "a", "text": text });
    let open = json!({ "method": "textDocument/didOpen", "params": { "textDocument": file } });
    let place = json!({ "textDocument": file, "position": { "line": 4, "character": 2 } });
    let hover = json!({ "id": 7, "method": "textDocument/hover", "params": place });
    let [open, hover] = [open, hover].map(|message| message.to_string().into_bytes());
    let (_, replies) = served(&framed(&[INITIALIZE, &open, &hover, SHUTDOWN, EXIT]));
    let mark = json!({
        "range": { "start": { "line": 4, "character": 12 }, "end": { "line": 4, "character": 23 } },
        "severity": 2,
        "source": "jeton",
        "message": "`-` does not work on `set of process` and `process`\nwrite `{j}` for the set of that one member",
    });
    assert_eq!(replies[1]["params"]["diagnostics"], json!([mark]));
    assert_eq!(
        replies[2]["result"]["contents"]["value"],
        "var missing = neighbours\nmissing: set of process"
    );
}

#[cfg(unix)]
#[test]
fn a_problem_is_found_beside_the_open_file() {
    let folder = Folder::with(&[("lab.jeton", "problem lab\nannouncement ready:\n    skip\n")]);
    let marks = |word: &str| {
        let text = format!("algorithm a\nsolves lab\non start: announce {word}");
        let file = json!({ "uri": format!("file://{}/my%20answer.jeton", folder.path().display()), "text": text });
        let open = json!({ "method": "textDocument/didOpen", "params": { "textDocument": file } });
        served(&framed(&[INITIALIZE, open.to_string().as_bytes(), SHUTDOWN, EXIT])).1[1]["params"]["diagnostics"].take()
    };
    assert_eq!(marks("ready"), json!([]));
    assert!(marks("redy")[0]["message"].as_str().unwrap().contains("it has `ready`"));
}

#[test]
fn each_file_is_answered_in_its_own_language_unless_one_is_asked_for() {
    let texts = [
        ("fr", "algorithme a\nvar x = voisins + y"),
        ("en", "algorithm a\nvar x = neighbours + y"),
    ];
    let files = texts.map(|(uri, text)| json!({ "uri": uri, "text": text }));
    let opens = files.iter().map(
        |file| json!({ "method": "textDocument/didOpen", "params": { "textDocument": file } }),
    );
    let hovers = files.iter().map(|file| {
        let place = json!({ "textDocument": file, "position": { "line": 1, "character": 9 } });
        json!({ "id": 7, "method": "textDocument/hover", "params": place })
    });
    let bodies = Vec::from_iter(opens.chain(hovers).map(|body| body.to_string().into_bytes()));
    let input = framed(&[INITIALIZE, &bodies[0], &bodies[1], &bodies[2], &bodies[3]]);
    let (french, english) = ("voisins : l'ensemble des processus", "neighbours: the set of");
    for (command, hovers, is_same) in [
        ("lsp", [french, english], false),
        ("lsp --lang en", ["voisins: the set of", english], true),
        ("lsp --lang fr", [french, "neighbours : l'ensemble"], true),
    ] {
        let replies = served_by(command, &input).1;
        let error = |at: usize| {
            replies[at]["params"]["diagnostics"][0]["message"].as_str().unwrap().lines().next()
        };
        assert_eq!(error(1) == error(2), is_same, "{replies:?}");
        for (reply, hover) in replies[3..].iter().zip(hovers) {
            assert!(
                reply["result"]["contents"]["value"].as_str().unwrap().starts_with(hover),
                "{reply}"
            );
        }
    }
}
