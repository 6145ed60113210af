//! How much data each task of a plan makes at a scale, worked out without running it.

use super::schedule::Schedule;
use crate::games::Playable;
use crate::jobs::{Job, positions_by_ply};
use evalsmith_engine::Error;

/// No scale leaves a step with fewer games, since a fit needs some to learn from and some to validate on.
const FEWEST_GAMES: u64 = 20;

/// The size of an archive.
#[derive(Clone, Copy, Debug, Default)]
struct Volume {
    records: f64,
    positions: f64,
}

/// The amounts of a plan's data.
#[derive(Clone)]
pub(super) struct Volumes {
    usual_plies: f64,
    /// For each step, the games that it reads from outside the plan.
    outside_games: Vec<u64>,
    /// For each step that labels a whole opening, its positions up to each ply.
    openings: Vec<Vec<usize>>,
}

/// No scale takes a count below `fewest`, or raises a smaller one to it.
fn scaled(count: u64, scale: f64, fewest: u64) -> u64 {
    ((count as f64 * scale).round() as u64).max(count.min(fewest))
}

fn scaled_games(games: u64, scale: f64) -> u64 {
    scaled(games, scale, FEWEST_GAMES)
}

/// Each position that a book grows takes deep searches, which are slow with the poor model of a small run.
fn scaled_growth(positions: u32, scale: f64) -> u32 {
    scaled(positions.into(), scale, 1).min(u32::MAX.into()) as u32
}

impl Volumes {
    pub(super) fn new<G: Playable>(
        game: &G,
        schedule: &Schedule,
        outside_games: Vec<u64>,
    ) -> Result<Volumes, Error> {
        let mut openings = Vec::new();
        for step in &schedule.plan.steps {
            let plies = if let Job::Label(label) = &step.job {
                label.opening
            } else {
                None
            };
            let counts = plies.map(|plies| positions_by_ply(game, plies)).transpose();
            openings.push(
                counts
                    .map_err(|error| step.blame(error))?
                    .unwrap_or_default(),
            );
        }
        Ok(Volumes {
            usual_plies: game.facts().usual_plies.into(),
            outside_games,
            openings,
        })
    }

    /// Multiplies the amounts of a step's job. What it reads from earlier steps has been scaled there.
    pub(super) fn scale(&self, step: usize, job: &mut Job, scale: f64) {
        match job {
            Job::SelfPlay(play) => play.games = scaled_games(play.games, scale),
            Job::Take(take) => take.games = take.games.map(|games| scaled_games(games, scale)),
            // A match only decides between two models, which takes no more games in a larger run.
            Job::Match(contest) => {
                contest.games = scaled_games(contest.games.into(), scale.sqrt().min(1.0)) as u32
            }
            Job::Label(label) if label.opening.is_some() => {
                let counts = &self.openings[step];
                let most = counts[counts.len() - 1] as f64 * scale;
                label.opening = Some(
                    counts
                        .iter()
                        .rposition(|&count| count as f64 <= most)
                        .unwrap_or(0),
                );
            }
            Job::Book(book) => {
                let positions = scaled_games(book.positions.into(), scale);
                book.positions = positions.min(u32::MAX.into()) as u32;
                book.grow = book.grow.map(|positions| scaled_growth(positions, scale));
            }
            Job::Label(_) | Job::Fit(_) | Job::Calibrate(_) => {}
        }
    }

    /// For each task, the number that its time grows with: its games, its searches, or the positions that it fits.
    pub(super) fn work(&self, schedule: &Schedule, scale_of: &dyn Fn(usize) -> f64) -> Vec<f64> {
        let mut volumes: Vec<Volume> = Vec::new();
        let mut work = Vec::new();
        for (index, task) in schedule.tasks.iter().enumerate() {
            let mut job = schedule.step(index).job.clone();
            self.scale(task.step, &mut job, scale_of(index));
            let mut read = self.games(self.outside_games[task.step] as f64, None);
            let mut needs: Vec<usize> = task.needs().collect();
            needs.sort_unstable();
            needs.dedup();
            for earlier in needs {
                read.records += volumes[earlier].records;
                read.positions += volumes[earlier].positions;
            }
            let made = self.made(task.step, &job, read);
            volumes.push(made);
            work.push(match job {
                Job::SelfPlay(_) | Job::Take(_) | Job::Match(_) => made.records,
                Job::Label(_) => made.positions,
                Job::Fit(_) | Job::Calibrate(_) => read.positions,
                Job::Book(book) => {
                    let common = if book.source.is_empty() {
                        0
                    } else {
                        book.positions
                    };
                    f64::from(common) + f64::from(book.grow.unwrap_or(0))
                }
            });
        }
        work
    }

    fn games(&self, games: f64, until: Option<usize>) -> Volume {
        let plies = until.map_or(self.usual_plies, |until| self.usual_plies.min(until as f64));
        Volume {
            records: games,
            positions: games * plies,
        }
    }

    fn made(&self, step: usize, job: &Job, read: Volume) -> Volume {
        let single = |positions: f64| Volume {
            records: positions,
            positions,
        };
        match job {
            Job::SelfPlay(play) => self.games(play.games as f64, play.until),
            Job::Match(contest) => self.games(contest.games.into(), None),
            Job::Take(take) => {
                let drawn = take.share.unwrap_or(1.0);
                let share = take
                    .games
                    .map_or(drawn, |games| (games as f64 / read.records).min(drawn));
                Volume {
                    records: read.records * share,
                    positions: read.positions * share,
                }
            }
            Job::Label(label) => match (label.opening, label.off_path) {
                (Some(plies), _) => {
                    single(self.openings[step][..=plies].iter().sum::<usize>() as f64)
                }
                (None, Some(count)) => single(read.records * f64::from(count) * label.share),
                (None, None) => Volume {
                    records: read.records,
                    positions: read.positions * label.share,
                },
            },
            // Each position of a book has a leaf.
            Job::Book(book) => single(2.0 * f64::from(book.grow.unwrap_or(book.positions))),
            Job::Fit(_) | Job::Calibrate(_) => Volume::default(),
        }
    }

    /// The games that the steps other than `take` read from outside the plan, which no scale makes fewer.
    pub(super) fn unscaled_games(&self, schedule: &Schedule) -> u64 {
        let steps = schedule.plan.steps.iter().zip(&self.outside_games);
        steps
            .filter(|(step, _)| !matches!(step.job, Job::Take(_)))
            .map(|(_, games)| games)
            .sum()
    }

    /// The scale at which the largest step has a few dozen games.
    pub(super) fn least_scale(schedule: &Schedule) -> f64 {
        let games = schedule
            .plan
            .steps
            .iter()
            .filter_map(|step| match &step.job {
                Job::SelfPlay(play) => Some(play.games),
                Job::Take(take) => take.games,
                Job::Book(book) => book.grow.map(u64::from),
                Job::Label(_) | Job::Fit(_) | Job::Calibrate(_) | Job::Match(_) => None,
            });
        (2.0 * FEWEST_GAMES as f64 / games.max().unwrap_or(1) as f64).min(1.0)
    }
}

#[test]
fn a_small_scale_leaves_enough_games_to_fit_but_grows_a_book_by_one_position() {
    let scales = [2.0, 0.01, 0.00001];
    assert_eq!(
        scales.map(|scale| scaled_games(5000, scale)),
        [10_000, 50, 20]
    );
    assert_eq!(
        scales.map(|scale| scaled_growth(5000, scale)),
        [10_000, 50, 1]
    );
    assert_eq!((scaled_games(5, 0.1), scaled_growth(0, 0.1)), (5, 0));
}
