//! Scoped parallelism under one thread limit, shared by nested work: the cases of a run, and the
//! subtrees of one case.
//!
//! A thread is spawned only when an item is pending and a core is free. No thread idles waiting for
//! work, so a limit above the core count has no cost.

use std::iter::Peekable;
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, mpsc};
use std::thread::{self, Scope};

use crate::system::ticket_lock::{PanicGuard, ReorderBuffer};

#[derive(Default)]
pub struct Threads {
    max_count: Option<usize>,
    /// Initialized lazily, because `available_parallelism` reads files.
    count: OnceLock<usize>,
    /// The number of running threads, excluding blocked ones, minus 1 for the initial thread.
    worker_count: AtomicIsize,
}

impl Threads {
    /// Limits the thread count to the minimum of `max_count` and the core count.
    pub fn with_max_count(max_count: usize) -> Threads {
        Threads {
            max_count: Some(max_count),
            ..Threads::default()
        }
    }

    /// Sets the thread count to `count`, regardless of the core count.
    pub fn with_count(count: usize) -> Threads {
        Threads {
            count: count.into(),
            ..Threads::default()
        }
    }

    pub fn get_count(&self) -> usize {
        *self.count.get_or_init(|| {
            let core_count = thread::available_parallelism().map_or(1, usize::from);
            core_count.min(self.max_count.unwrap_or(core_count)).max(1)
        })
    }

    fn try_acquire_core(&self) -> bool {
        let count = self.get_count() as isize;
        let increment =
            |worker_count: isize| (worker_count + 1 < count).then_some(worker_count + 1);
        self.worker_count
            .try_update(Relaxed, Relaxed, increment)
            .is_ok()
    }

    /// Calls `wait`, which blocks, and releases this thread's core to other work until it returns.
    pub fn run_blocking<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.worker_count.fetch_sub(1, Relaxed);
        let result = wait();
        self.worker_count.fetch_add(1, Relaxed);
        result
    }

    /// Calls `task` on each of `items` in parallel. Items are started in order, on every core that
    /// is or becomes free.
    pub fn for_each<I>(&self, items: I, task: impl Fn(I::Item) + Sync)
    where
        I: Iterator<Item: Send> + Send,
    {
        let items = Mutex::new(items.peekable());
        thread::scope(|scope| {
            self.run_worker(scope, &items, &task);
            // This thread now blocks on the workers, so it releases its core for their nested work.
            self.worker_count.fetch_sub(1, Relaxed);
        });
        self.worker_count.fetch_add(1, Relaxed);
    }

    /// Processes `items` until none is left, and spawns a worker whenever another item is pending
    /// and a core is free.
    fn run_worker<'scope, I>(
        &'scope self,
        scope: &'scope Scope<'scope, '_>,
        items: &'scope Mutex<Peekable<I>>,
        task: &'scope (impl Fn(I::Item) + Sync),
    ) where
        I: Iterator<Item: Send> + Send,
    {
        loop {
            let mut queue = items.lock().unwrap();
            let Some(item) = queue.next() else { return };
            let has_pending_item = queue.peek().is_some();
            drop(queue);
            if has_pending_item && self.try_acquire_core() {
                spawn_thread(scope, move || {
                    self.run_worker(scope, items, task);
                    self.worker_count.fetch_sub(1, Relaxed);
                });
            }
            task(item);
        }
    }

    /// Calls `produce` on each index in `0..count` in parallel, and passes the results to `consume`
    /// in index order. Stops at the first error from `consume`, and returns it.
    pub fn map_in_order<T: Send, E: Send>(
        &self,
        count: usize,
        produce: impl Fn(usize) -> T + Sync,
        consume: impl FnMut(usize, T) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let has_failed = AtomicBool::new(false);
        let buffer = ReorderBuffer::new((consume, Ok(())), u64::MAX);
        let indexes = (0..count).take_while(|_| !has_failed.load(Relaxed));
        self.for_each(indexes, |index| {
            let _guard = PanicGuard(|| has_failed.store(true, Relaxed));
            let item = (index, produce(index));
            buffer.submit_result(index as u64, item, |(consume, result), (index, value)| {
                if result.is_ok() {
                    *result = consume(index, value);
                    has_failed.fetch_or(result.is_err(), Relaxed);
                }
            });
        });
        buffer.consumer.into_inner().1
    }
}

/// If spawning fails, `task` is dropped, its core stays acquired, and the existing threads process
/// the remaining items.
fn spawn_thread<'scope>(scope: &'scope Scope<'scope, '_>, task: impl FnOnce() + Send + 'scope) {
    let (start_sender, start_receiver) = mpsc::sync_channel::<()>(0);
    let run = move || {
        drop(start_sender);
        task();
    };
    thread::Builder::new().spawn_scoped(scope, run).ok();
    // Linux may schedule a new thread on its parent's core for milliseconds, but moves a waking
    // thread to an idle core. So the parent blocks until the new thread has started.
    start_receiver.recv().ok();
}

/// Runs `task` on a new thread with a stack of `stack_bytes`. Returns `None` if spawning fails.
pub fn run_with_stack_size<T: Send>(
    stack_bytes: usize,
    task: impl FnOnce() -> T + Send,
) -> Option<T> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(stack_bytes);
        let result = builder.spawn_scoped(scope, task).ok()?.join();
        Some(result.unwrap_or_else(|payload| std::panic::resume_unwind(payload)))
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn runs_one_item_per_thread_concurrently() {
        const THREAD_COUNT: usize = 32;
        let threads = Threads::with_count(THREAD_COUNT);
        let barrier = Barrier::new(THREAD_COUNT);
        let thread_ids = Mutex::new(HashSet::new());
        threads.for_each(0..10 * THREAD_COUNT, |index| {
            thread_ids.lock().unwrap().insert(thread::current().id());
            // Each of the first items blocks its thread until all of them have started.
            if index < THREAD_COUNT {
                barrier.wait();
            }
        });
        assert_eq!(thread_ids.into_inner().unwrap().len(), THREAD_COUNT);
        assert_eq!(threads.worker_count.load(Relaxed), 0);
    }

    #[test]
    fn starts_no_thread_for_a_single_item() {
        let caller_id = thread::current().id();
        let threads = Threads::with_count(1024);
        let mut thread_ids = Vec::new();
        let consume = |_, id| {
            thread_ids.push(id);
            Ok::<_, ()>(())
        };
        threads
            .map_in_order(1, |_| thread::current().id(), consume)
            .unwrap();
        assert_eq!(thread_ids, [caller_id]);
    }

    #[test]
    #[should_panic]
    fn propagates_a_panic_and_skips_the_remaining_items() {
        let produce = |index| assert_ne!(index, 100);
        Threads::with_count(7)
            .map_in_order(usize::MAX, produce, |_, ()| Ok::<_, ()>(()))
            .unwrap();
    }

    #[test]
    fn consumes_results_in_order_until_the_first_error() {
        let mut consumed = Vec::new();
        let consume = |index, square| {
            consumed.push(square);
            if index == 500 { Err(index) } else { Ok(()) }
        };
        let result = Threads::with_count(7).map_in_order(1000, |index| index * index, consume);
        assert_eq!(result, Err(500));
        assert!(
            consumed
                .into_iter()
                .eq((0..=500).map(|index| index * index))
        );
    }
}
