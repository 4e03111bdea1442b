//! The server, and who may speak to it.
//!
//! **Invariant:** it listens on the loopback address alone, and refuses every request that lacks the
//! token or that names another host or origin. Guarded by `test_strangers_are_refused`.

use super::api::{App, MOST_UPLOAD_BYTES, Request};
use super::assets;
use super::choices::Choices;
use super::problem::Problem;
use super::start::Beginning;
use crate::cli::arguments::Open;
use crate::cli::failure::{Failure, tell};
use crate::cli::output::to_stdout;
use crate::table::{Error, Format, NoteKind, Place};
use axum::extract::{Query, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_TYPE, HOST, ORIGIN};
use axum::http::{HeaderValue, Method, StatusCode, request::Parts};
use axum::response::{IntoResponse, Response};
use std::collections::HashMap;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::{Arc, Mutex};

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; media-src \
         'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

struct Server {
    app: App,
    port: u16,
    token: String,
}

pub(in crate::cli) fn run(open: &Open, flags: Choices, threads: usize) -> Result<(), Failure> {
    let app = app(open, flags, threads)?;
    let refuse = |reason: std::io::Error| {
        Error::at(Place::option("port"), NoteKind::Other, reason)
            .advise("choose another, or leave this option out")
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, open.port)).map_err(refuse)?;
    let port = listener.local_addr().map_err(refuse)?.port();
    let mut secret = [0; 16];
    getrandom::fill(&mut secret)
        .map_err(|reason| Error::new("the system's random numbers", reason))?;
    let token = format!("{:032x}", u128::from_le_bytes(secret));
    let address = format!("http://127.0.0.1:{port}/{token}/");
    to_stdout(|out| writeln!(out, "{address}"))?;
    tell(["Open that address in your browser, and leave this running. Ctrl-C stops it; every \
           result is already saved."]);
    if !open.no_browser {
        // The address is printed, so a missing browser is no reason to stop.
        open::that_detached(&address).ok();
    }
    let router =
        axum::Router::new().fallback(handle).with_state(Arc::new(Server { app, port, token }));
    let serve = async {
        listener.set_nonblocking(true)?;
        axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.and_then(|runtime| runtime.block_on(serve)).map_err(Failure::Stream)
}

fn app(open: &Open, mut flags: Choices, threads: usize) -> Result<App, Failure> {
    let absolute = |path: &Path| {
        std::path::absolute(path).map_err(|reason| Error::new(path.display(), reason))
    };
    let table = open.table.path.as_deref().map(absolute).transpose()?;
    if let Some(path) = table.as_ref().filter(|path| !path.is_file()) {
        return Err(Error::at(
            Place::file(path.display()),
            NoteKind::Missing,
            "there is no such file",
        )
        .advise("name a table, or none")
        .into());
    }
    if let Some(labels) = &open.table.labels {
        flags.set("labels", [absolute(labels)?.display().to_string()]);
    }
    let pool = || {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .map_err(|reason| Error::at(Place::option("threads"), NoteKind::PastLimit, reason))
    };
    let folder = table.as_deref().and_then(Path::parent).map_or_else(
        || std::env::current_dir().map_err(Failure::Stream),
        |folder| Ok(folder.to_owned()),
    )?;
    let app = App {
        folder,
        flags: flags.into(),
        projects: Mutex::default(),
        readers: pool()?.into(),
        fitters: pool()?,
    };
    table.map(|table| app.open(Beginning::of_table(table))).transpose()?;
    Ok(app)
}

async fn handle(State(server): State<Arc<Server>>, request: axum::extract::Request) -> Response {
    let (head, body) = request.into_parts();
    let length = head
        .headers
        .get(CONTENT_LENGTH)
        .and_then(|length| length.to_str().ok()?.parse::<usize>().ok());
    let too_large = || {
        let text = format!(
            "That is past the limit of {} MB. Put the file in the folder, and open it from there.",
            MOST_UPLOAD_BYTES / 1_000_000
        );
        json(StatusCode::PAYLOAD_TOO_LARGE, &Problem::new(text))
    };
    let mut response = match server.admit(&head).map(str::to_owned) {
        None => {
            (StatusCode::FORBIDDEN, "Use the whole address that fewlabel printed when it started.")
                .into_response()
        }
        Some(_) if length > Some(MOST_UPLOAD_BYTES) => too_large(),
        Some(path) => match axum::body::to_bytes(body, MOST_UPLOAD_BYTES).await {
            Err(_) => too_large(),
            Ok(bytes) => tokio::task::spawn_blocking(move || server.route(&head, &path, &bytes))
                .await
                .unwrap_or_else(|_| {
                    json(
                        StatusCode::INTERNAL_SERVER_ERROR,
                        &Problem::new(
                            "fewlabel met a fault of its own. Your saved results are safe; please \
                             report it.",
                        ),
                    )
                }),
        },
    };
    HEADERS.into_iter().for_each(|(name, value)| {
        _ = response.headers_mut().insert(name, HeaderValue::from_static(value))
    });
    response
}

impl Server {
    /// The path after the token, if the request is the page's own.
    fn admit<'a>(&self, head: &'a Parts) -> Option<&'a str> {
        let host = head.headers.get(HOST)?.to_str().ok()?;
        let is_local = ["127.0.0.1", "localhost"].iter().any(|name| {
            host == format!("{name}:{}", self.port) || self.port == 80 && host == *name
        });
        let is_own =
            head.headers.get(ORIGIN).is_none_or(|origin| *origin == format!("http://{host}"));
        let (token, path) = head.uri.path().strip_prefix('/')?.split_once('/')?;
        // Comparing digests takes the same time however much of a guess is right.
        let has_token = fewlabel_datasets::sha256(token.as_bytes())
            == fewlabel_datasets::sha256(self.token.as_bytes());
        (is_local && is_own && has_token).then_some(path)
    }

    fn route(&self, head: &Parts, path: &str, body: &[u8]) -> Response {
        let Query(query) =
            Query::<HashMap<String, String>>::try_from_uri(&head.uri).unwrap_or_default();
        let parameter = |name: &str| query.get(name).map_or("", String::as_str);
        let parse = |bytes: &[u8]| serde_json::from_slice::<Request>(bytes).map_err(Problem::new);
        let reply = |outcome: Result<serde_json::Value, Problem>| match outcome {
            Ok(value) => json(StatusCode::OK, &serde_json::json!({ "value": value })),
            // A fault in the user's table is an answer like any other.
            Err(problem) => json(StatusCode::OK, &problem),
        };
        let file = match (&head.method, path) {
            (&Method::POST, "api") => {
                return reply(parse(body).and_then(|request| self.app.answer(&request)));
            }
            (&Method::POST, "upload") => return reply(self.app.upload(parameter("name"), body)),
            (&Method::GET, "download") => {
                let format = Format::of(Path::new(parameter("name"))).unwrap_or(Format::Csv);
                return match parse(parameter("request").as_bytes())
                    .and_then(|request| self.app.download(&request, format))
                {
                    Ok(bytes) => (
                        [
                            (CONTENT_TYPE, "application/octet-stream"),
                            (CONTENT_DISPOSITION, "attachment"),
                        ],
                        bytes,
                    )
                        .into_response(),
                    Err(problem) => reply(Err(problem)),
                };
            }
            (&Method::GET, "media") => parse(parameter("request").as_bytes())
                .ok()
                .and_then(|request| self.app.media(&request)),
            (&Method::GET, name) => assets::find(name).map(|(kind, text)| (kind, text.into())),
            _ => None,
        };
        file.map_or_else(
            || StatusCode::NOT_FOUND.into_response(),
            |(kind, bytes)| ([(CONTENT_TYPE, kind)], bytes).into_response(),
        )
    }
}

fn json(status: StatusCode, value: &impl serde::Serialize) -> Response {
    (status, [(CONTENT_TYPE, "application/json")], serde_json::to_vec(value).unwrap_or_default())
        .into_response()
}
