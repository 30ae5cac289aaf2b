//! Links the program at a fixed address on Linux.
//!
//! Otherwise the loader patches over a hundred pages of pointers at every start, which takes longer than checking an
//! ordinary model.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let has = |name: &str, value: &str| env::var(name).is_ok_and(|given| given.contains(value));
    let is_usual_linux = has("TARGET", "-linux-gnu") && !has("CARGO_CFG_TARGET_FEATURE", "crt-static");
    if is_usual_linux && has("PROFILE", "release") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
