//! Orders the work of several threads by *ticket*: the index of the item that a thread holds.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;

/// A critical section is usually shorter than sleeping and being woken, so a waiter yields first.
const YIELD_COUNT: usize = 200;
/// Set in the count of served tickets once a ticket's holder has panicked.
const POISON_BIT: u64 = 1 << 63;

/// A mutex that is acquired in ticket order.
pub struct TicketLock<T> {
    value: Mutex<T>,
    served_count: AtomicU64,
    sleeper_count: Mutex<usize>,
    advanced: Condvar,
}

impl<T> TicketLock<T> {
    pub fn new(value: T) -> Self {
        TicketLock {
            value: Mutex::new(value),
            served_count: AtomicU64::new(0),
            sleeper_count: Mutex::new(0),
            advanced: Condvar::new(),
        }
    }

    pub fn into_inner(self) -> T {
        self.value.into_inner().unwrap()
    }

    /// Blocks until every ticket before `ticket` has been served. Panics if the lock is poisoned.
    pub fn wait_for_ticket(&self, ticket: u64) {
        let is_blocked = || self.served_count.load(Acquire) < ticket;
        for _ in (0..YIELD_COUNT).take_while(|_| is_blocked()) {
            thread::yield_now();
        }
        if is_blocked() {
            let mut sleeper_count = self.sleeper_count.lock().unwrap();
            *sleeper_count += 1;
            sleeper_count = self
                .advanced
                .wait_while(sleeper_count, |_| is_blocked())
                .unwrap();
            *sleeper_count -= 1;
        }
        assert!(
            self.served_count.load(Acquire) < POISON_BIT,
            "another thread has panicked"
        );
    }

    /// Waits for `ticket`, and calls `task` on the value without admitting the next ticket.
    pub fn run_and_keep_ticket<R>(&self, ticket: u64, task: impl FnOnce(&mut T) -> R) -> R {
        self.wait_for_ticket(ticket);
        task(&mut self.value.lock().unwrap())
    }

    /// Waits for `ticket`, calls `task` on the value, and admits the next ticket.
    pub fn run_in_order<R>(&self, ticket: u64, task: impl FnOnce(&mut T) -> R) -> R {
        let result = self.run_and_keep_ticket(ticket, task);
        self.served_count.fetch_add(1, Release);
        self.wake_sleepers();
        result
    }

    /// Makes every waiter panic, since some ticket will never be served.
    pub fn poison(&self) {
        self.served_count.fetch_or(POISON_BIT, Release);
        self.wake_sleepers();
    }

    fn wake_sleepers(&self) {
        let sleeper_count = self
            .sleeper_count
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        // A notification is a system call, even if no thread sleeps.
        if *sleeper_count > 0 {
            self.advanced.notify_all();
        }
    }
}

/// Calls its function if it is dropped during a panic.
pub struct PanicGuard<F: Fn()>(pub F);

impl<F: Fn()> Drop for PanicGuard<F> {
    fn drop(&mut self) {
        if thread::panicking() {
            (self.0)();
        }
    }
}

/// Passes results to a consumer in ticket order. An early result is stored, and is consumed by the
/// thread that consumes its predecessor.
pub struct ReorderBuffer<T, R> {
    pub consumer: TicketLock<T>,
    pending: Mutex<BTreeMap<u64, R>>,
    /// A thread blocks rather than store a result that is more than this many tickets early.
    max_lookahead: u64,
}

impl<T, R> ReorderBuffer<T, R> {
    pub fn new(consumer: T, max_lookahead: u64) -> Self {
        ReorderBuffer {
            consumer: TicketLock::new(consumer),
            pending: Mutex::default(),
            max_lookahead,
        }
    }

    /// Stores `result`, then calls `consume` on each stored result that is next in order.
    pub fn submit_result(&self, ticket: u64, result: R, mut consume: impl FnMut(&mut T, R)) {
        self.consumer
            .wait_for_ticket(ticket.saturating_sub(self.max_lookahead));
        self.pending.lock().unwrap().insert(ticket, result);
        while let Some((ticket, result)) = self.remove_next_result() {
            self.consumer
                .run_in_order(ticket, |consumer| consume(consumer, result));
        }
    }

    fn remove_next_result(&self) -> Option<(u64, R)> {
        let mut pending = self.pending.lock().unwrap();
        pending.remove_entry(&self.consumer.served_count.load(Acquire))
    }
}

#[test]
fn consumes_results_in_order_with_bounded_lookahead() {
    let next_ticket = AtomicU64::new(0);
    let buffer = ReorderBuffer::new(Vec::new(), 8);
    let submit_results = || {
        for _ in 0..2000 {
            let ticket = next_ticket.fetch_add(1, Release);
            buffer.submit_result(ticket, ticket, |consumed, result| {
                assert!(buffer.pending.lock().unwrap().len() <= 8);
                consumed.push(result);
            });
        }
    };
    thread::scope(|scope| {
        for _ in 0..5 {
            scope.spawn(submit_results);
        }
    });
    assert!(buffer.consumer.into_inner().into_iter().eq(0..10_000));
}

#[test]
fn a_panic_wakes_the_threads_that_wait_for_its_ticket() {
    let lock = TicketLock::new(());
    thread::scope(|scope| {
        let waiter = scope.spawn(|| lock.run_in_order(1, |()| {}));
        let holder = scope.spawn(|| {
            let _guard = PanicGuard(|| lock.poison());
            lock.run_in_order(0, |()| panic!("injected"))
        });
        assert!(holder.join().is_err());
        assert!(waiter.join().is_err());
    });
}
