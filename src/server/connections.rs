//! Accepts connections, and closes those that stay silent. `axum::serve` would keep them for ever.

use std::time::Duration;
use std::{io, net};

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;

/// For the head of a request, counted from the start of the connection or from the last answer.
const LONGEST_SILENCE: Duration = Duration::from_secs(10);

pub async fn serve(listener: net::TcpListener, router: Router) -> io::Result<()> {
    let mut listener = TcpListener::from_std(listener)?;
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(LONGEST_SILENCE);
    loop {
        let (stream, _) = Listener::accept(&mut listener).await;
        // A connection that cannot be hurried is only slower.
        let _ = stream.set_nodelay(true);
        tokio::spawn(http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router.clone())));
    }
}
