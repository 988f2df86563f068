//! The page's files, which the binary carries.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value as Json, json};

use super::Scene;
use crate::text::Language;

macro_rules! web {
    ($($name:literal),+ $(,)?) => { &[$(($name, include_str!(concat!("../../web/", $name)))),+] };
}

const INDEX: &str = include_str!("../../web/index.html");
const STYLE: &str = include_str!("../../web/style.css");
const MODULES: &[(&str, &str)] = web![
    "arrows.js",
    "causality.js",
    "check.js",
    "columns.js",
    "diagram.js",
    "dom.js",
    "downloads.js",
    "engine.js",
    "french.js",
    "grid.js",
    "history.js",
    "keys.js",
    "labels.js",
    "lanes.js",
    "layer.js",
    "listing.js",
    "main.js",
    "migration.js",
    "names.js",
    "network.js",
    "notices.js",
    "offers.js",
    "panels.js",
    "pieces.js",
    "player.js",
    "records.js",
    "run.js",
    "scheduler.js",
    "server.js",
    "shapes.js",
    "shelf.js",
    "state.js",
    "steps.js",
    "storage.js",
    "tokens.js",
    "variables.js",
    "verdicts.js",
    "viewer.js",
    "words.js",
    "work.js",
];

/// The page, which is told the language if that is French or has been asked for. Otherwise the browser decides.
fn index() -> String {
    let language = Language::spoken();
    if language == Language::English && Language::imposed().is_none() {
        return INDEX.to_owned();
    }
    INDEX.replace(
        "<html lang=\"en\">",
        &format!("<html lang=\"en\" data-spoken=\"{}\">", language.code()),
    )
}

/// The media type and the text at `path`.
pub(super) fn asset(path: &str) -> Option<(&'static str, String)> {
    match path.strip_prefix('/')? {
        "" => Some(("text/html; charset=utf-8", index())),
        "style.css" => Some(("text/css; charset=utf-8", STYLE.to_owned())),
        path => {
            let module = MODULES.iter().find(|(name, _)| *name == path);
            module.map(|&(_, text)| ("text/javascript; charset=utf-8", text.to_owned()))
        }
    }
}

/// The page with its style, its modules and `scene` inside it, so that it needs no server.
pub(crate) fn offline_page(scene: &Scene) -> String {
    // A module at a `data:` URL cannot use relative imports, so an import map names the others.
    let imports = MODULES.iter().map(|(name, text)| {
        let text = STANDARD.encode(text.replace("from \"./", "from \"jeton/"));
        (format!("jeton/{name}"), format!("data:text/javascript;base64,{text}"))
    });
    let imports = json!({ "imports": imports.collect::<Json>() });
    // Escaping `<` keeps a user's text from closing the script element.
    let scene =
        serde_json::to_string(scene).expect("a scene can be serialised").replace('<', "\\u003c");
    let scripts = format!(
        "<script type=\"importmap\">{imports}</script>\n\
         <script type=\"application/json\" id=\"scene\">{scene}</script>\n\
         <script type=\"module\">import \"jeton/main.js\";</script>"
    );
    index()
        .replace("<link rel=\"stylesheet\" href=\"style.css\">", &format!("<style>{STYLE}</style>"))
        .replace("<script type=\"module\" src=\"main.js\"></script>", &scripts)
}
