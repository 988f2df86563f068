//! A language server for listings: diagnostics, completion, hover and go-to-definition.

mod framing;
mod open_file;

use std::collections::HashMap;
use std::io;

use serde_json::{Value as Json, json};

use self::open_file::File;
use crate::error::{Error, Result};

/// The protocol's codes for errors.
const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const NOT_INITIALIZED: i32 = -32002;

/// The result of a request, or the code and the message of its error.
type Answer = Result<Json, (i32, String)>;

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Uninitialized,
    Serving,
    ShutDown,
}

#[derive(Default)]
struct Server {
    phase: Phase,
    has_exited: bool,
    /// The open files, by their URI.
    files: HashMap<String, File>,
}

impl Server {
    /// The message to send back, if there is one.
    fn receive(&mut self, body: &[u8]) -> Option<Json> {
        let message: Json = match serde_json::from_slice(body) {
            Ok(message) => message,
            Err(cause) => {
                return Some(response(&Json::Null, Err((PARSE_ERROR, cause.to_string()))));
            }
        };
        let id = message.get("id");
        let usable_id = id.filter(|id| id.is_number() || id.is_string());
        let is_response = message.get("result").or(message.get("error")).is_some();
        match (message["method"].as_str(), usable_id) {
            (Some(method), Some(id)) => Some(response(id, self.answer(method, &message["params"]))),
            (Some(method), None) if id.is_none() => self.note(method, &message["params"]),
            (None, _) if is_response => None,
            _ => {
                let cause = say!("lsp-no-request");
                Some(response(usable_id.unwrap_or(&Json::Null), Err((INVALID_REQUEST, cause))))
            }
        }
    }

    fn answer(&mut self, method: &str, params: &Json) -> Answer {
        let refuse = |code, cause| Err((code, cause));
        let question = match (self.phase, method) {
            (Phase::Uninitialized, "initialize") => {
                self.phase = Phase::Serving;
                return Ok(json!({ "capabilities": {
                    "textDocumentSync": 1,
                    "completionProvider": {},
                    "hoverProvider": true,
                    "definitionProvider": true,
                } }));
            }
            (Phase::Uninitialized, _) => {
                return refuse(NOT_INITIALIZED, say!("lsp-not-initialized"));
            }
            (Phase::ShutDown, _) => return refuse(INVALID_REQUEST, say!("lsp-shut-down")),
            (_, "initialize") => return refuse(INVALID_REQUEST, say!("lsp-initialized-twice")),
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                return Ok(Json::Null);
            }
            (_, "textDocument/completion") => File::completions,
            (_, "textDocument/hover") => File::hover,
            (_, "textDocument/definition") => File::definition,
            _ => return refuse(METHOD_NOT_FOUND, method.to_owned()),
        };
        let position = ["line", "character"].map(|key| params["position"][key].as_u64());
        let (Some(uri), [Some(line), Some(units)]) =
            (params["textDocument"]["uri"].as_str(), position)
        else {
            return refuse(INVALID_PARAMS, say!("lsp-bad-parameters"));
        };
        let file = self.files.get(uri).inspect(|file| file.language.follow());
        Ok(json!(file.and_then(|file| Some(question(file, file.offset(line, units)?, uri)))))
    }

    /// The diagnostics to publish, if a file has changed. The protocol has no way to refuse a
    /// notification, so one that is malformed is ignored.
    fn note(&mut self, method: &str, params: &Json) -> Option<Json> {
        self.has_exited |= method == "exit";
        if self.phase != Phase::Serving {
            return None;
        }
        let (file, uri) = (&params["textDocument"], params["textDocument"]["uri"].as_str()?);
        let text = match method {
            "textDocument/didOpen" => Some(file["text"].as_str()?),
            "textDocument/didChange" => {
                Some(params["contentChanges"].as_array()?.last()?["text"].as_str()?)
            }
            "textDocument/didClose" => None,
            _ => return None,
        };
        self.files.remove(uri);
        self.files.extend(text.map(|text| (uri.to_owned(), File::new(uri, text))));
        let diagnostics = self.files.get(uri).map_or(json!([]), File::diagnostics);
        let params = json!({ "uri": uri, "diagnostics": diagnostics });
        Some(
            json!({ "jsonrpc": "2.0", "method": "textDocument/publishDiagnostics", "params": params }),
        )
    }
}

fn response(id: &Json, answer: Answer) -> Json {
    match answer {
        Ok(result) => json!({ "jsonrpc": "2.0", "id": id, "result": result }),
        Err((code, message)) => {
            json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
        }
    }
}

/// Serves one editor over standard input and output, until that says `exit` or leaves. Returns
/// whether it had asked for a shutdown first.
pub(crate) fn serve() -> Result<bool> {
    converse().map_err(|cause| {
        Error::new(say!("lsp-broke-off", cause)).with_help(say!("lsp-broke-off-help"))
    })
}

fn converse() -> io::Result<bool> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let mut server = Server::default();
    while !server.has_exited {
        match framing::read(&mut input)? {
            Some(body) => {
                if let Some(reply) = server.receive(&body) {
                    framing::write(&mut output, &reply)?;
                }
            }
            None if server.phase == Phase::Uninitialized => {
                return Err(io::Error::other(say!("lsp-never-initialized")));
            }
            None => break,
        }
    }
    Ok(server.phase == Phase::ShutDown)
}
