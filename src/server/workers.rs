//! Bounds the work that goes on at once, and the work that waits.
//!
//! Each job has a pool of threads to itself. In a shared pool, one long check would queue its rules ahead of all others.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::http::StatusCode;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

use super::exchange::{Handled, Refusal};

/// As much as the main thread has, on which the command line checks.
const STACK: usize = 8 << 20;

pub struct Workers {
    places: Arc<Semaphore>,
    turns: Arc<Semaphore>,
    /// Started when first needed. The one that rested last is used next, since its memory is warm.
    idle: Mutex<Vec<Arc<ThreadPool>>>,
    threads_each: usize,
}

/// The right to wait for a worker.
pub struct Place {
    workers: Arc<Workers>,
    permit: OwnedSemaphorePermit,
}

impl Workers {
    pub fn new(jobs: usize, queue: usize, threads_each: usize) -> Arc<Self> {
        let [places, turns] = [jobs + queue, jobs].map(|count| Arc::new(Semaphore::new(count)));
        Arc::new(Self { places, turns, idle: Mutex::default(), threads_each })
    }

    pub fn enter(self: &Arc<Self>) -> Result<Place, Refusal> {
        let full =
            |_| Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "too many requests are waiting", "try again shortly");
        Ok(Place { workers: self.clone(), permit: self.places.clone().try_acquire_owned().map_err(full)? })
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Arc<ThreadPool>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Place {
    /// A job keeps its place and its turn to its end, even if the caller has hung up.
    pub async fn run(self, job: impl FnOnce() -> Handled + Send + 'static) -> Handled {
        let Self { workers, permit } = self;
        let failed = |error: &dyn ToString| Refusal::internal(&error.to_string());
        let turn = workers.turns.clone().acquire_owned().await.map_err(|error| failed(&error))?;
        let start = || ThreadPoolBuilder::new().num_threads(workers.threads_each).stack_size(STACK).build();
        let rested = workers.idle().pop();
        let pool = rested.map_or_else(|| start().map(Arc::new), Ok).map_err(|error| failed(&error))?;
        let (tell, told) = oneshot::channel();
        pool.clone().spawn(move || {
            let handled = catch_unwind(AssertUnwindSafe(job));
            workers.idle().push(pool);
            drop((turn, permit));
            // Nobody may be listening any more.
            let _ = tell.send(handled.unwrap_or_else(|_| Err(Refusal::internal("its log has the cause"))));
        });
        told.await.map_err(|error| failed(&error))?
    }
}
