//! Charges a policy for its own time: what it computes and what it sleeps, and not what a busy
//! machine makes it wait.

use cpu_time::ThreadTime;
use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;
use std::time::Duration;
use tokio::time::{Instant, sleep};

/// None if `work` went past the limit. It has to yield now and then, and to stay on this thread.
pub async fn within<T>(limit: Duration, work: impl Future<Output = T>) -> Option<T> {
    let mut work = pin!(work);
    let mut alarm = pin!(sleep(limit));
    let mut spent = Duration::ZERO;
    let mut paused_at = Instant::now();
    poll_fn(|context| {
        // A policy that only yields is polled again at once, so a pause is its own sleep.
        spent += paused_at.elapsed();
        let resumed_at = ThreadTime::now();
        if let Poll::Ready(answer) = work.as_mut().poll(context) {
            return Poll::Ready(Some(answer));
        }
        spent += resumed_at.elapsed();
        if spent >= limit {
            return Poll::Ready(None);
        }
        alarm.set(sleep(limit - spent));
        let alarm_has_rung = alarm.as_mut().poll(context).is_ready();
        paused_at = Instant::now();
        if alarm_has_rung {
            Poll::Ready(None)
        } else {
            Poll::Pending
        }
    })
    .await
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime;
    use tokio::task::yield_now;

    const LIMIT: Duration = Duration::from_millis(500);

    #[test]
    fn time_off_the_processor_is_not_charged() {
        let descheduled = async {
            std::thread::sleep(2 * LIMIT);
            yield_now().await;
        };
        let answer = runtime::get().block_on(within(LIMIT, descheduled));
        assert_eq!(answer, Some(()));
    }

    #[test]
    fn work_and_sleep_are_charged() {
        let working = async {
            loop {
                yield_now().await;
            }
        };
        assert_eq!(runtime::get().block_on(within::<()>(LIMIT, working)), None);
        let sleeping = std::future::pending::<()>();
        assert_eq!(runtime::get().block_on(within(LIMIT, sleeping)), None);
    }
}
