//! Makes the program start quickly: parses the shipped rule files, and on Linux links the optimised build with care.
//!
//! Starting would otherwise take longer than checking an ordinary model. `docs/speed.md` has the figures.

#[path = "src/rules/tree.rs"]
mod tree;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use pest::Parser;

/// The libraries that the standard library asks the linker for, besides the unwinder.
const C_LIBRARIES: [&str; 6] = ["c", "m", "dl", "pthread", "rt", "util"];
/// Written by `tools/order_functions.py`.
const FIRST_FUNCTIONS: &str = "tools/first-functions.txt";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=ABIDE_SHARED_LIBC");
    let setting = |name: &str| env::var(name).unwrap_or_default();
    parse_regulations(Path::new(&setting("OUT_DIR")))?;
    let is_usual_linux =
        setting("TARGET").contains("-linux-gnu") && !setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    if !is_usual_linux || setting("PROFILE") != "release" {
        return Ok(());
    }
    // At a fixed address, no pointer has to be patched.
    link_with("-no-pie");

    // Another linker may not read these scripts.
    let has_usual_linker = setting("TARGET") == setting("HOST")
        && setting("RUSTC_LINKER").is_empty()
        && setting("CARGO_ENCODED_RUSTFLAGS").is_empty();
    if has_usual_linker {
        let scripts = PathBuf::from(setting("OUT_DIR"));
        order_functions(&scripts)?;
        if setting("ABIDE_SHARED_LIBC").is_empty() && C_LIBRARIES.into_iter().chain(["gcc_eh"]).all(has_archive) {
            link_statically(&scripts)?;
        }
    }
    Ok(())
}

/// Leaves the tree of `gdpr.rules` as `gdpr.tree`, and so on.
fn parse_regulations(trees: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-changed=regulations");
    for entry in fs::read_dir("regulations")? {
        let path = entry?.path();
        let Some(name) = path.file_name().filter(|_| path.extension() == Some("rules".as_ref())) else { continue };
        let text = fs::read_to_string(&path)?;
        let file = tree::Grammar::parse(tree::Syntax::file, &text).ok().and_then(|mut parsed| parsed.next());
        let file = file.ok_or_else(|| io::Error::other(format!("{} does not parse", path.display())))?;
        fs::write(trees.join(name).with_extension("tree"), tree::pack(&tree::flatten(file)))?;
    }
    Ok(())
}

fn link_with(argument: &str) {
    println!("cargo::rustc-link-arg-bins={argument}");
}

/// Puts the functions of an ordinary check side by side, so that few pages are mapped. An outdated name does no harm.
fn order_functions(scripts: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-changed={FIRST_FUNCTIONS}");
    let mut sections = String::new();
    for name in fs::read_to_string(FIRST_FUNCTIONS)?.lines().filter(|line| !line.starts_with('#')) {
        let _ = writeln!(sections, "*(.text.{name}* .text.unlikely.{name}*)");
    }
    let script = scripts.join("order.ld");
    fs::write(&script, format!("SECTIONS {{ .text.first : {{\n{sections}}} }} INSERT BEFORE .text;\n"))?;
    link_with(&format!("-T{}", script.display()));
    Ok(())
}

fn has_archive(library: &str) -> bool {
    // The compiler gives the bare name back if it finds no such file.
    let found = Command::new("cc").arg(format!("-print-file-name=lib{library}.a")).output();
    found.is_ok_and(|found| found.stdout.starts_with(b"/"))
}

/// Cargo cannot set `crt-static` for one program alone, so each shared library gets a stand-in that names its archive.
fn link_statically(scripts: &Path) -> io::Result<()> {
    const UNWINDER: &str = "-l:libgcc_eh.a -l:libgcc.a";
    fs::write(scripts.join("libgcc_s.so"), format!("GROUP({UNWINDER})"))?;
    for library in C_LIBRARIES {
        fs::write(scripts.join(format!("lib{library}.so")), format!("GROUP(-l:lib{library}.a {UNWINDER})"))?;
    }
    link_with(&format!("-L{}", scripts.display()));
    link_with("-static");
    Ok(())
}
