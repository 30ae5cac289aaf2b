//! Keeps Ctrl-C from leaving a draft behind, or only some of a command's files changed.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::SIGINT;
use signal_hook::{flag, low_level};

/// Whether Ctrl-C ends the program at once. Each Ctrl-C sets it, so a second one always does.
static IS_FATAL: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let is_fatal = Arc::new(AtomicBool::new(true));
    // Without the handlers, each file is still replaced whole or not at all.
    let _ = flag::register_conditional_default(SIGINT, is_fatal.clone())
        .and_then(|_| flag::register(SIGINT, is_fatal.clone()));
    is_fatal
});

/// A Ctrl-C during `write` takes effect after it.
pub fn postponed<T>(write: impl FnOnce() -> T) -> T {
    IS_FATAL.store(false, Ordering::SeqCst);
    let written = write();
    if IS_FATAL.swap(true, Ordering::SeqCst) {
        let _ = low_level::emulate_default_handler(SIGINT);
    }
    written
}
