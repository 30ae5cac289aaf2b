//! `abide serve`

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::{env, thread};

use clap::value_parser;

use super::options::Overrides;
use super::{Failure, output};
use crate::diagnostic::Diagnostic;
use crate::files::identity;
use crate::locale::Locale;
use crate::project::Settings;
use crate::report::Outcome;
use crate::server::{Options, Project, Server};

/// Even on one core, a few slow requests must leave a worker for the quick ones.
const FEWEST_JOBS: usize = 8;

const EXAMPLES: &str = "\
The options of abide check apply to the workbench. --max-seconds and --max-nodes also bound each REST request.

Examples:
  abide serve --rules appi
  curl --data-binary @order.bpmn 'http://127.0.0.1:7465/v1/check?name=order.bpmn&rules=gdpr'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The project's folder
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// 0 takes any free one
    #[arg(long, default_value_t = 7465)]
    port: u16,
    /// The address to listen on
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    listen: IpAddr,
    /// Another name by which clients reach the server; may be given several times
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// Offer only the REST service, and read no folder
    #[arg(long, conflicts_with_all = ["folder", "rules", "dictionary", "answers", "waivers", "lang"])]
    no_workbench: bool,
    /// The largest body of a request
    #[arg(long, value_name = "MB", default_value_t = 8, value_parser = value_parser!(u16).range(1..=1024))]
    max_body: u16,
    /// How many REST requests are worked on at once [default: twice the cores, at least 8]
    #[arg(long, value_name = "COUNT", value_parser = value_parser!(u16).range(1..))]
    jobs: Option<u16>,
    /// How many more may wait
    #[arg(long, value_name = "COUNT", default_value_t = 64)]
    queue: u16,
    /// The language of the workbench [default: en]
    #[arg(long, ignore_case = true)]
    lang: Option<Locale>,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(arguments: Arguments) -> Result<Outcome, Failure> {
    let Arguments { folder, port, listen, allow_host, no_workbench, max_body, jobs, queue, lang, overrides } =
        arguments;
    let limits = overrides.clone().over(Settings::default()).options()?.limits;
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let server = Server::bind(Options {
        address: SocketAddr::new(listen, port),
        hosts: allow_host,
        largest_body: usize::from(max_body) << 20,
        jobs: jobs.map_or(FEWEST_JOBS.max(2 * cores), usize::from),
        queue: queue.into(),
        time: limits.time,
        nodes: Some(limits.nodes),
        project: (!no_workbench).then(|| enter(&folder, overrides, lang)).transpose()?,
    })?;

    let url = server.url()?;
    let workbench = server.token().map(|token| format!("Workbench:    {url}/#token={token}\n")).unwrap_or_default();
    let warning = if listen.is_loopback() {
        ""
    } else {
        "Other machines can reach it. Nothing is encrypted, and the REST service asks for no token.\n"
    };
    output::emit(&format!("{workbench}REST service: {url}/openapi.json\n{warning}Ctrl-C stops.\n"), None)?;
    server.run()?;
    Ok(Outcome::Clean)
}

/// Makes the folder the current one, so that every file goes by its name from there.
fn enter(folder: &Path, mut overrides: Overrides, lang: Option<Locale>) -> Result<Project, Diagnostic> {
    let root = identity(folder);
    let rebase = |file: &mut PathBuf| {
        let real = identity(file);
        *file = real.strip_prefix(&root).unwrap_or(&real).to_owned();
        real
    };
    let named = overrides.files().map(rebase).collect();
    env::set_current_dir(folder)
        .map_err(|error| Diagnostic::unreadable(&folder.to_string_lossy(), &error).with_help("name a folder"))?;
    let adjust = move |found: Settings| Settings { lang: lang.unwrap_or(found.lang), ..overrides.clone().over(found) };
    Ok(Project { named, adjust: Box::new(adjust) })
}
