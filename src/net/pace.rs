//! How fast one host is asked. It slows down by itself when the host struggles.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::{Instant, sleep_until};

use crate::sync::lock;

const FIRST_PENALTY: Duration = Duration::from_millis(200);
const LONGEST_PENALTY: Duration = Duration::from_secs(5);
/// Under this, a slower answer is noise and no sign of strain.
const STRAINED_LATENCY: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub struct Pace {
    slots: Semaphore,
    sharers: Sharers,
    state: Mutex<State>,
}

/// How many crawls and sweeps ask the host at once. Each takes that fraction of its pace, so that together
/// they ask no more than the boldest would alone.
#[derive(Debug, Clone, Default)]
pub struct Sharers(Arc<AtomicU32>);

impl Sharers {
    pub fn set(&self, count: u32) {
        self.0.store(count, Ordering::Relaxed);
    }

    fn count(&self) -> u32 {
        self.0.load(Ordering::Relaxed).max(1)
    }
}

#[derive(Debug)]
struct State {
    concurrency: u32,
    next_start: Instant,
    /// The gap that the user or robots.txt asks for.
    least_gap: Duration,
    /// The gap earned by 429 and 503 answers.
    penalty: Duration,
    penalised_at: Instant,
    /// Timeouts since the last answer.
    silences: u32,
    /// A moving average, and the lowest it has been.
    latency: Option<(Duration, Duration)>,
}

impl Pace {
    pub fn new(concurrency: u32, least_gap: Duration) -> Self {
        let now = Instant::now();
        Self {
            slots: Semaphore::new(concurrency as usize),
            sharers: Sharers::default(),
            state: Mutex::new(State {
                concurrency,
                next_start: now,
                least_gap,
                penalty: Duration::ZERO,
                penalised_at: now,
                silences: 0,
                latency: None,
            }),
        }
    }

    pub fn shared_by(self, sharers: Sharers) -> Self {
        Self { sharers, ..self }
    }

    /// Waits until a request may start. The permit is held until it ends.
    pub async fn turn(&self) -> Option<SemaphorePermit<'_>> {
        let weight = self.sharers.count().min(self.state().concurrency);
        let slot = self.slots.acquire_many(weight).await.ok();
        while let Some(later) = self.try_start() {
            sleep_until(later).await;
        }
        slot
    }

    fn try_start(&self) -> Option<Instant> {
        let mut state = self.state();
        let now = Instant::now();
        if now < state.next_start {
            return Some(state.next_start);
        }
        state.next_start = now + state.gap() * self.sharers.count();
        None
    }

    pub fn keep_gap(&self, gap: Duration) {
        let mut state = self.state();
        state.least_gap = state.least_gap.max(gap);
    }

    pub fn answered(&self, latency: Duration) {
        let mut state = self.state();
        state.penalty =
            if state.penalty < FIRST_PENALTY / 8 { Duration::ZERO } else { state.penalty * 3 / 4 };
        state.silences = 0;
        let (average, best) = state.latency.unwrap_or((latency, latency));
        let average = (average * 7 + latency) / 8;
        state.latency = Some((average, best.min(average)));
    }

    pub fn timed_out(&self) {
        self.state().silences += 1;
    }

    pub fn is_silent(&self) -> bool {
        self.state().silences >= 3
    }

    /// The host said that it is overloaded: nothing starts for `pause`, and less often after.
    pub fn throttled(&self, pause: Duration) {
        let mut state = self.state();
        let now = Instant::now();
        state.next_start = state.next_start.max(now + pause);
        // Requests that were in flight together are one complaint.
        if now >= state.penalised_at + state.penalty {
            state.penalty = (state.penalty * 2).clamp(FIRST_PENALTY, LONGEST_PENALTY);
            state.penalised_at = now;
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }
}

impl State {
    fn gap(&self) -> Duration {
        let strain = match self.latency {
            // This gap halves the number of requests in flight.
            Some((average, best)) if average > STRAINED_LATENCY.max(best * 3) => {
                (average * 2 / self.concurrency).min(LONGEST_PENALTY)
            }
            _ => Duration::ZERO,
        };
        self.least_gap.max(self.penalty).max(strain)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_that_gets_slower_is_asked_less_often_until_it_recovers() {
        let pace = Pace::new(4, Duration::ZERO);
        let gap_after = |millis| {
            (0..40).for_each(|_| pace.answered(Duration::from_millis(millis)));
            pace.state().gap()
        };
        assert_eq!(gap_after(100), Duration::ZERO);
        assert!(gap_after(2_000) > Duration::from_millis(900));
        assert_eq!(gap_after(100), Duration::ZERO);
    }

    #[test]
    fn a_host_that_was_always_slow_keeps_its_pace() {
        let pace = Pace::new(4, Duration::ZERO);
        (0..40).for_each(|_| pace.answered(Duration::from_secs(2)));
        assert_eq!(pace.state().gap(), Duration::ZERO);
    }

    #[test]
    fn a_burst_of_refusals_counts_once_and_successes_clear_it() {
        let pace = Pace::new(4, Duration::ZERO);
        pace.throttled(Duration::ZERO);
        pace.state().penalised_at += Duration::from_secs(3_600);
        pace.throttled(Duration::ZERO);
        assert_eq!(pace.state().gap(), FIRST_PENALTY);
        (0..10).for_each(|_| pace.answered(Duration::ZERO));
        assert_eq!(pace.state().gap(), Duration::ZERO);
    }
}
