//! The HTTP server. It answers only its own page, on loopback. `docs/view.md` lists the routes.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::json;

use super::{Watched, page};
use crate::error::{Error, Result};
use crate::model::limits::Tally;
use crate::text::Language;

/// The longest schedule that the page may send.
const MAX_BYTES: usize = 64 << 20;
const POLICY: &str = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'";

/// How long the page's check may search, unless `--max-time` says.
const CHECK_TIME: Duration = Duration::from_secs(20);

/// The HTTP header that identifies a browser tab, so that each tab has a check of its own.
const TAB: &str = "jeton-tab";

struct Shared {
    watched: Watched,
    /// The latest check of each tab, the newest last.
    checks: Mutex<Vec<RunningCheck>>,
}

#[derive(Clone, Default)]
struct RunningCheck {
    tab: Option<HeaderValue>,
    is_cancelled: Arc<AtomicBool>,
    states: Arc<AtomicU64>,
}

impl Shared {
    fn checks(&self) -> MutexGuard<'_, Vec<RunningCheck>> {
        self.checks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The latest check of the tab that asks or, if no tab is named, of any.
    fn check_of(&self, headers: &HeaderMap) -> RunningCheck {
        let is_own = |check: &&RunningCheck| {
            headers.get(TAB).is_none_or(|tab| check.tab.as_ref() == Some(tab))
        };
        self.checks().iter().rfind(is_own).cloned().unwrap_or_default()
    }

    fn handle(&self, route: &str, headers: &HeaderMap, body: &str) -> Result<Response> {
        let no_algorithm = || Error::new(say!("viewer-no-algorithm"));
        let mut handler = self.watched.loaded()?.handler.clone().ok_or_else(no_algorithm)?;
        if matches!(route, "check" | "check-json") {
            let check = RunningCheck { tab: headers.get(TAB).cloned(), ..RunningCheck::default() };
            self.checks().retain(|other| other.tab != check.tab);
            self.checks().push(check.clone());
            let limits = &mut handler.scenario.limits;
            limits.time.get_or_insert(CHECK_TIME);
            limits.interrupted = Some(check.is_cancelled);
            limits.progress =
                Some(Tally::new(Arc::new(move |done| check.states.store(done, Ordering::Relaxed))));
        }
        let language_of_json = Language::imposed().unwrap_or(Language::English);
        let answer = match route {
            "check" => handler.check(language_of_json),
            "check-json" => handler.check_in(language_of_json),
            _ => handler.answer(route, body),
        }?;
        Ok(([(header::CONTENT_TYPE, "application/json")], answer).into_response())
    }
}

pub(crate) struct Server {
    listener: TcpListener,
    port: u16,
}

impl Server {
    /// Listens on `port`, or on any free port if it is 0.
    pub(crate) fn bind(port: u16) -> Result<Self> {
        let bind = || {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            listener.set_nonblocking(true)?;
            Ok(Self { port: listener.local_addr()?.port(), listener })
        };
        bind().map_err(|cause: std::io::Error| {
            Error::new(say!("viewer-cannot-listen", port, cause))
                .with_help(say!("viewer-cannot-listen-help"))
        })
    }

    pub(crate) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Serves until the program is ended.
    pub(crate) fn serve(self, watched: Watched) -> Result<()> {
        let plain = |work: fn(&Shared, &HeaderMap) -> Result<Response>| {
            move |State(shared), headers: HeaderMap| {
                answer(shared, move |shared| work(shared, &headers))
            }
        };
        let handled =
            |State(shared), Path(route): Path<String>, headers: HeaderMap, body: String| {
                answer(shared, move |shared| shared.handle(&route, &headers, &body))
            };
        let progress = plain(|shared, headers| Ok(reply(&*shared.check_of(headers).states)));
        let cancel = plain(|shared, headers| {
            shared.check_of(headers).is_cancelled.store(true, Ordering::Relaxed);
            Ok(reply(()))
        });
        let router = Router::new()
            .route("/api/version", get(plain(|shared, _| Ok(reply(shared.watched.version())))))
            .route("/api/run", get(plain(|shared, _| Ok(reply(&shared.watched.loaded()?.scene)))))
            .route("/api/progress", get(progress))
            .route("/api/cancel", post(cancel))
            .route("/api/{*route}", post(handled))
            .fallback(get(asset))
            .layer(DefaultBodyLimit::max(MAX_BYTES))
            .layer(middleware::from_fn(guard))
            .with_state(Arc::new(Shared { watched, checks: Mutex::default() }));
        let serve = || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            runtime.block_on(async {
                axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router).await
            })
        };
        serve().map_err(|cause| Error::new(say!("viewer-cannot-serve", cause)))
    }
}

fn reply(body: impl serde::Serialize) -> Response {
    Json(body).into_response()
}

/// Does `work` off the server's thread, so that a check keeps no other request waiting.
async fn answer(
    shared: Arc<Shared>,
    work: impl FnOnce(&Shared) -> Result<Response> + Send + 'static,
) -> Response {
    let (status, error) = match tokio::task::spawn_blocking(move || work(&shared)).await {
        Ok(Ok(response)) => return response,
        Ok(Err(error)) => (StatusCode::UNPROCESSABLE_ENTITY, error.to_string()),
        Err(failure) => (StatusCode::INTERNAL_SERVER_ERROR, failure.to_string()),
    };
    (status, Json(json!({ "error": error }))).into_response()
}

async fn asset(uri: Uri) -> Response {
    match page::asset(uri.path()) {
        Some((kind, text)) => ([(header::CONTENT_TYPE, kind)], text).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

/// Refuses requests from another site's page, whether by DNS rebinding (a foreign `Host`) or
/// cross-origin (a foreign `Origin`). Any port is accepted, since a tunnel may change it.
async fn guard(request: Request, next: Next) -> Response {
    let headers = request.headers();
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let name = host.split_once(':').map_or(host, |(name, _)| name);
    let is_own = |origin: &HeaderValue| *origin == format!("http://{host}");
    if !matches!(name, "127.0.0.1" | "localhost") || !headers.get(header::ORIGIN).is_none_or(is_own)
    {
        return (StatusCode::FORBIDDEN, say!("viewer-foreign-page") + "\n").into_response();
    }
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, next.run(request).await).into_response()
}
