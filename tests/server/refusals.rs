//! Who is turned away, and the limits on bodies and on waiting.

use std::io::{Read, Write};

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::json;

use crate::client::{Response, Served};
use crate::notation::xml;
use crate::{SOUND, unapproved};

const CHECK: &str = "POST /v1/check?name=a.bpmn";

#[test]
fn a_foreign_host_is_refused_everywhere() {
    let served = Served::start(&[], &["--allow-host", "abide.test"]);
    let token = format!("Authorization: Bearer {}", served.token);
    for request in ["GET /", "GET /openapi.json", "GET /api/state", "GET /nothing", CHECK] {
        for host in ["other.test", "localhost.other.test", "127.0.0.1.other.test:80", "other.test@localhost", ""] {
            served.send(request, &[&format!("Host: {host}"), &token], b"").assert(403, "not this server's name");
        }
        served.send(request, &[&token], b"").assert(403, "not this server's name");
        served.send(request, &[&served.host(), "Host: other.test", &token], b"").assert(403, "not this server's name");
    }
    for host in ["localhost:1", "LOCALHOST", "[::1]:7465", "abide.test"] {
        served.send("GET /", &[&format!("Host: {host}")], b"").assert(200, "<title>abide");
    }
}

#[test]
fn a_foreign_origin_is_refused_even_with_the_token() {
    let served = unapproved();
    let (host, token) = (served.host(), format!("Authorization: Bearer {}", served.token));
    let own = format!("http://127.0.0.1:{}", served.port);
    for origin in ["http://other.test", "null", "http://127.0.0.1:1", "http://127.0.0.1", &format!("{own}.other.test")]
    {
        for request in ["GET /api/state", "OPTIONS /v1/check", CHECK] {
            let response = served.send(request, &[&host, &token, &format!("Origin: {origin}")], b"");
            response.assert(403, "other origins");
            assert_eq!(response.header("access-control-allow-origin"), "");
        }
    }
    served.send("GET /api/state", &[&host, &token, &format!("Origin: {own}")], b"").assert(200, "pay.md");
}

#[test]
fn only_the_token_of_this_run_opens_the_folder() {
    let (served, other) = (unapproved(), Served::start(&[], &[]));
    let [own, stranger] = [&served.token, &other.token];
    assert!(own.len() >= 32 && own != stranger);
    for wrong in
        [format!("Bearer {stranger}"), format!("Bearer {}", &own[1..]), "Bearer ".into(), format!("Basic {own}")]
    {
        let response =
            served.send("GET /api/file?name=pay.md", &[&served.host(), &format!("Authorization: {wrong}")], b"");
        response.assert(401, "needs the token");
        assert_eq!(response.header("www-authenticate"), "Bearer");
    }
    served.send(&format!("GET /api/state?token={own}"), &[&served.host()], b"").assert(401, "needs the token");
    let page = served.send("GET /", &[&served.host()], b"");
    assert!(!page.text.contains(own) && !page.text.contains("pay.md"));
}

#[test]
fn every_response_forbids_foreign_and_inline_content() {
    let served = Served::start(&[], &[]);
    for response in [served.get("/"), served.get("/api/state"), served.get("/nothing"), served.send("GET /", &[], b"")]
    {
        let policy = response.header("content-security-policy");
        assert!(
            policy.starts_with("default-src 'none'; script-src 'self';") && policy.contains("frame-ancestors 'none'")
        );
        assert!(!policy.contains("unsafe"));
        assert_eq!(
            (response.header("x-content-type-options"), response.header("cache-control")),
            ("nosniff", "no-store")
        );
    }
}

#[test]
fn a_large_body_is_refused_whether_or_not_it_is_announced() {
    let served = Served::start(&[], &["--max-body", "1"]);
    let (host, token) = (served.host(), format!("Authorization: Bearer {}", served.token));
    for request in [CHECK, "POST /api/drop"] {
        Response::read(served.open(request, &[&host, &token, "Content-Length: 1048577"]))
            .assert(413, "larger than 1 MB");
        let mut stream = served.open(request, &[&host, &token, "Transfer-Encoding: chunked"]);
        stream.write_all(format!("100001\r\n{}", " ".repeat(0x10_0001)).as_bytes()).unwrap();
        Response::read(stream).assert(413, "larger than 1 MB");
    }
    let mut largest = xml(SOUND).into_bytes();
    largest.resize(1 << 20, b' ');
    served.call(CHECK, &largest).assert(200, "satisfied");
}

#[test]
fn a_full_queue_turns_requests_away_until_there_is_room() {
    let (served, model) = (Served::start(&[], &["--jobs", "1", "--queue", "1"]), xml(SOUND));
    let waiting = [served.begin(CHECK, model.len()), served.begin(CHECK, model.len())];
    let refused = served.call(CHECK, model.as_bytes());
    refused.assert(503, "too many requests");
    assert_eq!(refused.header("retry-after"), "1");
    served.post("/api/discard", &json!({"name": "a.md"})).assert(200, "");
    for mut stream in waiting {
        stream.write_all(model.as_bytes()).unwrap();
        Response::read(stream).assert(200, "satisfied");
    }
    served.call(CHECK, model.as_bytes()).assert(200, "satisfied");
}

#[test]
fn a_connection_whose_request_never_comes_is_closed() {
    let served = Served::start(&[], &["--no-workbench"]);
    let (silent, mut slow) = (served.connect(), served.connect());
    slow.write_all(b"GET /openapi.json HTTP/1.1\r\nHo").unwrap();
    for mut stream in [silent, slow] {
        assert_eq!(stream.read(&mut [0]).unwrap(), 0);
    }
    served.get("/openapi.json").assert(200, "abide");
}

#[test]
fn without_the_workbench_there_is_no_folder() {
    let served = Served::start(&[("a.bpmn", &xml(SOUND))], &["--no-workbench"]);
    ["/", "/api/state", "/api/file?name=a.bpmn"].iter().for_each(|path| served.get(path).assert(404, "nothing at"));
}

#[test]
fn a_server_that_cannot_start_says_why() {
    let served = Served::start(&[("abide.toml", ""), ("inner/a.bpmn", &xml(SOUND))], &[]);
    for (arguments, part) in [
        (&["--port", &served.port.to_string()][..], "choose another --port"),
        (&["--port", "0", "missing"], "missing does not exist"),
        (&["--port", "0", "inner"], "the settings of this folder lie outside it"),
        (&["--port", "0", "--allow-host", "abide.test:80"], "is no host name"),
    ] {
        let mut command = cargo_bin_cmd!("abide");
        command.current_dir(served.path("")).timeout(std::time::Duration::from_secs(60));
        let output = command.arg("serve").args(arguments).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && said.contains(part), "{said}");
    }
}
