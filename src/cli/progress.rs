//! A progress bar, for runs on a terminal that take long enough to need one.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(400);

/// Runs `work`, which calls its argument after each of `total` models.
pub fn showing<T>(total: usize, work: impl FnOnce(&(dyn Fn() + Sync)) -> T) -> T {
    if !io::stderr().is_terminal() {
        return work(&|| {});
    }
    let style = ProgressStyle::with_template("Checking {wide_bar} {pos}/{len} models, {elapsed}");
    let bar = &ProgressBar::with_draw_target(Some(total as u64), ProgressDrawTarget::hidden())
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    thread::scope(|scope| {
        let (_working, done) = mpsc::channel::<()>();
        scope.spawn(move || {
            if done.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                while done.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                    bar.tick();
                }
                bar.finish_and_clear();
            }
        });
        work(&|| bar.inc(1))
    })
}
