//! Runs a judge as the platform does: afresh for each step, with the whole log, unless it asks to be kept running.

use super::bot::read_json;
use crate::protocols::player::{excerpt, is_fault};
use crate::protocols::program::{Patience, Process, Program, Session};
use evalsmith_engine::Error;
use evalsmith_engine::botzone::KEEP_RUNNING;
use serde_json::{Value, json};
use std::time::Duration;

/// A judge that takes longer for a step is hung.
const SILENCE: Duration = Duration::from_secs(10);
/// How long after its output a judge may take to ask to be kept running.
const GRACE: Duration = Duration::from_secs(1);

/// What a judge has decided.
#[derive(Debug, PartialEq)]
pub(crate) enum Ruling {
    /// The request for each player that is to answer.
    Request([Option<Value>; 2]),
    /// Each player's points.
    Finish([f64; 2]),
}

impl Ruling {
    pub(crate) fn of(output: &Value) -> Result<Ruling, Error> {
        let wrong =
            |cause: &str| Error::new(format!("printed {}, {cause}", excerpt(&output.to_string())));
        let content = output["content"]
            .as_object()
            .filter(|content| !content.is_empty());
        let content = content.ok_or_else(|| wrong("whose \"content\" names no player"))?;
        if let Some(other) = content
            .keys()
            .find(|key| !["0", "1"].contains(&key.as_str()))
        {
            return Err(Error::new(format!(
                "names a player {other:?}; only games of players 0 and 1 can be played"
            )));
        }
        let by_player = ["0", "1"].map(|player| content.get(player));
        match output["command"].as_str() {
            Some("request") => Ok(Ruling::Request(by_player.map(Option::<&Value>::cloned))),
            Some("finish") => match by_player.map(|points| points?.as_f64()) {
                [Some(first), Some(second)] => Ok(Ruling::Finish([first, second])),
                _ => Err(wrong("which does not give points to both players")),
            },
            _ => Err(wrong(
                "whose \"command\" is neither \"request\" nor \"finish\"",
            )),
        }
    }
}

/// A judge in one game.
pub(crate) struct JudgeSession {
    session: Session,
    /// Many judges read to the end of their input, so it is left open only for one that has asked to be kept running.
    keeps_input_open: bool,
    pub(crate) asked_to_keep_running: bool,
}

/// The output, and whether the judge asks to be kept running.
fn read_step(process: &mut Process) -> Result<(Value, bool), Error> {
    let mut text = process.wait_for(|line| (!line.is_empty()).then(|| line.to_string()))?;
    let output = read_json(process, &mut text)?;
    process.begin(Patience::of(SILENCE));
    while output["command"] != "finish"
        && let Some(line) = process.line_within(GRACE)?
    {
        if line == KEEP_RUNNING {
            return Ok((output, true));
        }
    }
    Ok((output, false))
}

impl JudgeSession {
    pub(crate) fn new(program: &Program, keeps_input_open: bool) -> JudgeSession {
        JudgeSession {
            session: Session::new(program),
            keeps_input_open,
            asked_to_keep_running: false,
        }
    }

    /// The judge's output for the log so far. Nothing that it does wrong is a player's fault.
    pub(crate) fn step(&mut self, log: &[Value], initdata: &Value) -> Result<Value, Error> {
        let input = match log.last().filter(|_| self.session.is_running()) {
            Some(responses) => responses.to_string(),
            None => json!({ "log": log, "initdata": initdata }).to_string(),
        };
        let process = self.session.request(Patience::of(SILENCE))?;
        process.send(&input);
        if !self.keeps_input_open {
            process.close_input();
        }
        let (output, keeps_running) =
            read_step(process).map_err(|error| match is_fault(&error) {
                false => error,
                true if process.elapsed() >= SILENCE => {
                    Error::new(format!("gave no answer within {} s", SILENCE.as_secs()))
                }
                true => Error::new(error.to_string()),
            })?;
        self.asked_to_keep_running = keeps_running;
        if !(keeps_running && self.keeps_input_open) {
            self.session.end();
        }
        Ok(output)
    }
}

#[test]
fn a_ruling_is_for_two_players() {
    let ruling = |command: &str, content: Value| {
        Ruling::of(&json!({ "command": command, "content": content }))
    };
    assert_eq!(
        ruling("request", json!({ "1": 7 })).unwrap(),
        Ruling::Request([None, Some(json!(7))])
    );
    assert_eq!(
        ruling("finish", json!({ "0": 0.5, "1": 2 })).unwrap(),
        Ruling::Finish([0.5, 2.0])
    );
    for (command, content, cause) in [
        ("request", json!({ "0": 1, "2": 1 }), "names a player \"2\""),
        ("request", json!({}), "names no player"),
        ("finish", json!({ "0": 2 }), "points to both players"),
        (
            "finish",
            json!({ "0": 2, "1": "none" }),
            "points to both players",
        ),
        ("wait", json!({ "0": 2 }), "neither"),
    ] {
        let error = ruling(command, content).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
