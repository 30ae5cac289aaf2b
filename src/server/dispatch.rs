//! Takes a request through the guard and the limits to the handler of its route.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Bytes, HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, on};
use tokio::time::timeout;

use super::exchange::{Call, Handled, Refusal};
use super::guard::HEADERS;
use super::routes::{self, Verb, Work};
use super::{Shared, Staffed};

/// A body that stalls gives up its place in the queue after this long.
const LONGEST_UPLOAD: Duration = Duration::from_secs(30);

pub fn router(shared: &Arc<Shared>) -> Router {
    let routed = routes::all(shared.workbench.is_some()).fold(Router::new(), |router, route| {
        let (shared, work) = (shared.clone(), route.work);
        let method = if route.verb == Verb::Get { MethodFilter::GET } else { MethodFilter::POST };
        router.route(route.path, on(method, move |request| async move { handle(&shared, work, request).await }))
    });
    routed
        .fallback(async || unrouted(StatusCode::NOT_FOUND, "there is nothing at this address"))
        .method_not_allowed_fallback(async || unrouted(StatusCode::METHOD_NOT_ALLOWED, "this takes another method"))
        .layer(from_fn_with_state(shared.clone(), guard))
}

pub fn unrouted(status: StatusCode, message: &str) -> Refusal {
    Refusal::new(status, message, "/openapi.json lists what can be asked")
}

async fn guard(State(shared): State<Arc<Shared>>, request: Request, next: Next) -> Response {
    let mut response = match shared.guard.admit(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn handle(shared: &Shared, work: Work, request: Request) -> Handled {
    if work.needs_token() {
        shared.guard.authorise(request.headers())?;
    }
    let bare = Call { uri: request.uri().clone(), body: Bytes::new() };
    match (work, &shared.workbench) {
        (Work::Description, workbench) => super::openapi::document(workbench.is_some()),
        (Work::Catalogue, _) => super::service::regulations(),
        (Work::Service(handler), _) => shared.service.work(handler, request, shared.largest_body).await,
        (Work::Asset(handler), _) => handler(&bare),
        (Work::Folder(handler), Some(workbench)) => workbench.work(handler, request, shared.largest_body).await,
        (Work::News, Some(workbench)) => workbench.part.news(&bare).await,
        (Work::Folder(_) | Work::News, None) => Err(unrouted(StatusCode::NOT_FOUND, "there is no workbench")),
    }
}

impl<T: Send + Sync + 'static> Staffed<T> {
    /// A body is read only once there is a place for it, which bounds the memory that bodies take.
    async fn work(&self, handler: fn(&T, &Call) -> Handled, request: Request, largest: usize) -> Handled {
        let too_large = || {
            let message = format!("the body is larger than {} MB", largest >> 20);
            Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message, "send less, or start abide serve with --max-body")
        };
        let (head, body) = request.into_parts();
        if body.size_hint().lower() > largest as u64 {
            return Err(too_large());
        }
        let place = self.workers.enter()?;
        let stalled = |_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "the body did not arrive in time", "send it again");
        let body = timeout(LONGEST_UPLOAD, to_bytes(body, largest)).await.map_err(stalled)?.map_err(|_| too_large())?;
        let part = self.part.clone();
        place.run(move || handler(&part, &Call { uri: head.uri, body })).await
    }
}
