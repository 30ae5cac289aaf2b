//! Who may ask. Any page in the user's browser can send requests to loopback, and so can other users of the machine.

use std::net::IpAddr;

use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use itertools::Itertools;

use super::exchange::Refusal;
use crate::diagnostic::Diagnostic;

const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

/// Every response has these.
pub const HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub struct Guard {
    hosts: Vec<String>,
    token: String,
}

impl Guard {
    pub fn new(address: IpAddr, mut hosts: Vec<String>) -> Result<Self, Diagnostic> {
        if let Some(odd) = hosts.iter().find(|host| !host.parse::<Authority>().is_ok_and(|it| it.host() == *host)) {
            return Err(Diagnostic::new(format!("'{odd}' is no host name")).with_help("leave out scheme and port"));
        }
        let own = if address.is_ipv6() { format!("[{address}]") } else { address.to_string() };
        hosts.extend(LOOPBACK.map(str::to_owned).into_iter().chain((!address.is_unspecified()).then_some(own)));
        let mut secret = [0; 24];
        getrandom::fill(&mut secret).map_err(|error| Diagnostic::new(format!("no token can be made: {error}")))?;
        Ok(Self { hosts, token: URL_SAFE_NO_PAD.encode(secret) })
    }

    pub fn token(&self) -> &str {
        &self.token
    }

    /// A foreign `Host` is how a name that was rebound to loopback shows, and a foreign `Origin` how another site does.
    pub fn admit(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let host = headers.get_all(HOST).iter().exactly_one().ok().and_then(|it| it.to_str().ok()).unwrap_or_default();
        let is_own = |it: Authority| self.hosts.iter().any(|own| own.eq_ignore_ascii_case(it.host()));
        if host.contains('@') || !host.parse().is_ok_and(is_own) {
            let help = "use the address that abide serve printed, or start it with --allow-host NAME";
            return Err(Refusal::new(StatusCode::FORBIDDEN, format!("'{host}' is not this server's name"), help));
        }
        let is_same = |origin: &str| {
            let rest = origin.strip_prefix("http://").or_else(|| origin.strip_prefix("https://"));
            rest.is_some_and(|rest| rest.eq_ignore_ascii_case(host))
        };
        if !headers.get_all(ORIGIN).iter().all(|origin| origin.to_str().is_ok_and(is_same)) {
            let help = "call it from its own page, or from a program";
            return Err(Refusal::new(StatusCode::FORBIDDEN, "pages of other origins may not call this server", help));
        }
        Ok(())
    }

    pub fn authorise(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let given = headers.get(AUTHORIZATION).and_then(|it| it.to_str().ok()?.split_once(' '));
        // Hashes are compared in constant time.
        let fits = |(scheme, token): (&str, &str)| {
            scheme.eq_ignore_ascii_case("bearer")
                && blake3::hash(token.as_bytes()) == blake3::hash(self.token.as_bytes())
        };
        given.is_some_and(fits).then_some(()).ok_or_else(|| {
            let help = "open the whole address that abide serve printed, or send 'Authorization: Bearer TOKEN'";
            Refusal::new(StatusCode::UNAUTHORIZED, "this needs the token of this run", help)
        })
    }
}
