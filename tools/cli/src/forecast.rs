//! When to say how long a task will take, where no progress bar can be seen.

/// After so many seconds and steps, a task's pace is first judged.
const TRIAL: (f64, u64) = (10.0, 4);
/// A task with fewer seconds left needs no notice.
const LONG: f64 = 120.0;
/// A forecast is corrected once it is off by this factor.
const TOLERANCE: f64 = 1.5;

#[derive(Default)]
pub struct Forecast {
    /// When the pace was last judged. That time doubles, so that a long task writes few lines.
    judged: f64,
    /// The whole length of the task, as last told.
    told: Option<f64>,
}

impl Forecast {
    /// The seconds that are left, if they are news.
    pub fn update(&mut self, seconds: f64, done: u64, steps: u64) -> Option<f64> {
        if seconds < TRIAL.0.max(2.0 * self.judged) || done < TRIAL.1 {
            return None;
        }
        self.judged = seconds;
        let left = seconds * steps.saturating_sub(done) as f64 / done as f64;
        let whole = seconds + left;
        let is_news = self.told.map_or(left >= LONG, |told| {
            told.max(whole) > TOLERANCE * told.min(whole)
        });
        is_news.then(|| {
            self.told = Some(whole);
            left
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(steps: u64, done_after: impl Fn(u64) -> u64) -> Vec<f64> {
        let mut forecast = Forecast::default();
        let seconds = (1..).take_while(|&seconds| done_after(seconds) <= steps);
        seconds
            .filter_map(|seconds| forecast.update(seconds as f64, done_after(seconds), steps))
            .collect()
    }

    #[test]
    fn a_steady_pace_is_told_once_and_only_for_a_long_task() {
        assert_eq!(told(1000, |seconds| seconds), [990.0]);
        assert!(told(100, |seconds| seconds).is_empty());
    }

    #[test]
    fn a_slow_start_is_corrected() {
        let told = told(10_000, |seconds| 10 * seconds.saturating_sub(10) + 4);
        assert_eq!(
            told.iter().map(|left| left.round()).collect::<Vec<_>>(),
            [24_990.0, 1903.0, 1056.0]
        );
    }
}
