//! `abide serve`: the REST service, and the workbench on a folder.
//!
//! `routes` lists all that can be asked for, and `openapi` describes that list. A request comes over one of the
//! `connections`, passes the `guard`, and waits for one of the `workers`. The `service` knows only what is posted to it.
//! The `workbench` knows the current folder, and nothing outside it; its page is in `assets` and `web/`.

mod assets;
mod connections;
mod dispatch;
mod exchange;
mod guard;
mod openapi;
mod routes;
mod service;
mod workbench;
mod workers;

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

pub use workbench::Project;

use crate::diagnostic::Diagnostic;
use guard::Guard;
use service::Service;
use workbench::Workbench;
use workers::Workers;

/// Enough for a page to go on being served while a check and a repair take their time.
const WORKBENCH_JOBS: usize = 4;

pub struct Options {
    pub address: SocketAddr,
    /// The names by which it may be reached, beside its own address.
    pub hosts: Vec<String>,
    /// In bytes.
    pub largest_body: usize,
    /// How many requests to the service are worked on at once, and how many more may wait.
    pub jobs: usize,
    pub queue: usize,
    /// The most that a request to the service may use.
    pub time: Duration,
    pub nodes: Option<usize>,
    /// Without it, there is no workbench.
    pub project: Option<Project>,
}

pub struct Server {
    listener: TcpListener,
    shared: Arc<Shared>,
}

/// What all requests have in common.
struct Shared {
    guard: Guard,
    largest_body: usize,
    service: Staffed<Service>,
    workbench: Option<Staffed<Workbench>>,
}

/// Each part has workers of its own, so that neither can starve the other.
struct Staffed<T> {
    part: Arc<T>,
    workers: Arc<Workers>,
}

impl Server {
    pub fn bind(options: Options) -> Result<Self, Diagnostic> {
        let Options { address, hosts, largest_body, jobs, queue, time, nodes, project } = options;
        let listener = TcpListener::bind(address).map_err(|error| {
            Diagnostic::new(format!("cannot listen on {address}: {error}")).with_help("choose another --port")
        })?;
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let workbench = project.map(Workbench::open).transpose()?;
        let shared = Shared {
            guard: Guard::new(address.ip(), hosts)?,
            largest_body,
            service: Staffed { part: Arc::new(Service::new(time, nodes)), workers: Workers::new(jobs, queue, 1) },
            workbench: workbench.map(|part| Staffed { part, workers: Workers::new(WORKBENCH_JOBS, queue, cores) }),
        };
        Ok(Self { listener, shared: Arc::new(shared) })
    }

    /// Where a program on this machine finds it.
    pub fn url(&self) -> Result<String, Diagnostic> {
        let mut address = self.listener.local_addr().map_err(broken)?;
        if address.ip().is_unspecified() {
            address.set_ip(IpAddr::V4(Ipv4Addr::LOCALHOST));
        }
        Ok(format!("http://{address}"))
    }

    /// What opens the workbench, if there is one.
    pub fn token(&self) -> Option<&str> {
        self.shared.workbench.as_ref().map(|_| self.shared.guard.token())
    }

    /// Until the process is ended.
    pub fn run(self) -> Result<(), Diagnostic> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(broken)?;
        self.listener.set_nonblocking(true).map_err(broken)?;
        runtime.block_on(connections::serve(self.listener, dispatch::router(&self.shared))).map_err(broken)
    }
}

fn broken(error: io::Error) -> Diagnostic {
    Diagnostic::new(format!("the server cannot run: {error}"))
}
