//! What a run of a plan gives.

use crate::play::MatchResult;
use serde::Serialize;
use std::path::PathBuf;

/// How a run stands.
#[derive(Clone, Debug)]
pub struct RunResult {
    /// The plan's model, once it is made.
    pub model: Option<PathBuf>,
    /// Its last book, likewise.
    pub book: Option<PathBuf>,
    /// The tasks that are done, in order.
    pub steps: Vec<StepResult>,
    /// The finished rounds that have a match.
    pub rounds: Vec<Round>,
    /// The scale of its first step.
    pub scale: f64,
    /// The time of this call, times its threads.
    pub core_hours: f64,
}

impl RunResult {
    /// The scale in words. A run that is held to its hours has several.
    pub fn scale_text(&self) -> String {
        let scales = self.steps.iter().map(|step| step.scale);
        let least = scales.clone().fold(self.scale, f64::min);
        let most = scales.fold(self.scale, f64::max);
        if least == most {
            format!("scale {least}")
        } else {
            format!("scales from {least} to {most}")
        }
    }
}

/// A step that is done, in one round.
#[derive(Clone, Debug, Serialize)]
pub struct StepResult {
    /// The step's name, after that of its round's folder.
    pub name: String,
    /// Its job, such as `selfplay`.
    pub job: &'static str,
    /// The scale that it had.
    pub scale: f64,
    /// Its time; `None` if an earlier call did it.
    pub seconds: Option<f64>,
}

/// How one round went.
#[derive(Clone, Debug, Serialize)]
pub struct Round {
    /// From 1.
    pub number: u32,
    /// The new model against the best before it.
    pub result: MatchResult,
    /// Whether it won, and so became the best.
    pub kept: bool,
}

#[test]
fn a_run_whose_scale_changed_names_the_range() {
    let text = |scales: &[f64]| {
        let step = |&scale: &f64| StepResult {
            name: "games".into(),
            job: "selfplay",
            scale,
            seconds: None,
        };
        let result = RunResult {
            model: None,
            book: None,
            steps: scales.iter().map(step).collect(),
            rounds: Vec::new(),
            scale: scales[0],
            core_hours: 1.0,
        };
        result.scale_text()
    };
    assert_eq!(text(&[0.5, 0.5]), "scale 0.5");
    assert_eq!(text(&[0.04, 0.12, 0.03]), "scales from 0.03 to 0.12");
}
