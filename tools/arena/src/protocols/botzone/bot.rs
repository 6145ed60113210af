//! Runs a bot as the platform does: afresh each turn, unless it asks to be kept running. Moves are only text here.

use crate::protocols::player::{Cost, excerpt, fault};
use crate::protocols::program::{BotInput, Patience, Process, Program, Session};
use evalsmith_engine::Error;
use evalsmith_engine::botzone::{Interaction, KEEP_RUNNING};
use serde_json::Value;
use std::time::Duration;

/// A bot that is silent for so long on its very first turn may be waiting for the end of its input.
const FIRST_SILENCE: Duration = Duration::from_secs(2);
/// How long after its move a bot may take to ask to be kept running: at first or if it has before, and otherwise.
const LONG_GRACE: Duration = Duration::from_secs(1);
const SHORT_GRACE: Duration = Duration::from_millis(200);

/// A bot in one game after another.
pub(super) struct Bot {
    interaction: Interaction,
    pub(super) session: Session,
    has_moved: bool,
    /// What it gets back on its next turn of this game.
    data: Value,
    /// What it gets back on all later turns.
    global_data: Value,
}

/// A bot's output for one turn.
pub(super) struct Answer {
    /// The move, as [`Interaction::read_response`] takes it.
    pub(super) response: String,
    /// What it printed, for an error message.
    pub(super) excerpt: String,
    pub(super) cost: Cost,
    pub(super) keeps_running: bool,
    /// What it wants in the log.
    pub(super) debug: Option<Value>,
    data: Option<Value>,
    global_data: Option<Value>,
}

impl Bot {
    pub(super) fn new(interaction: Interaction, program: &Program) -> Bot {
        Bot {
            interaction,
            session: Session::new(program),
            has_moved: false,
            data: "".into(),
            global_data: "".into(),
        }
    }

    pub(super) fn new_game(&mut self) {
        self.session.end();
        self.has_moved = false;
        self.data = "".into();
    }

    /// Plays a turn. `history` has each request and response in turn, and ends with the new request.
    pub(super) fn take_turn(&mut self, history: &[String]) -> Result<Answer, Error> {
        let was_running = self.session.is_running();
        let mut answer = if was_running {
            let interaction = self.interaction;
            let process = self.begin_turn()?;
            process.send(&history[history.len() - 1]);
            read_answer(process, interaction, LONG_GRACE)?
        } else {
            self.start_afresh(&self.full_input(history))?
        };
        if answer.keeps_running {
            self.session.pause();
        } else {
            self.session.end();
        }
        self.has_moved = true;
        answer.cost.was_running = was_running;
        // The platform forgets `data` after a turn that gives none, and keeps `globaldata`.
        self.data = answer.data.take().unwrap_or_else(|| "".into());
        self.global_data = answer
            .global_data
            .take()
            .unwrap_or_else(|| self.global_data.take());
        Ok(answer)
    }

    fn patience(&self) -> Patience {
        self.session.program.botzone_patience(!self.has_moved)
    }

    /// Starts or wakes the bot. CPU time that it has used since its last move counts towards this one.
    fn begin_turn(&mut self) -> Result<&mut Process, Error> {
        let enforced = self.session.program.enforced;
        let limit =
            enforced.map(|language| language.allowed(!self.has_moved, self.session.is_running()));
        let process = self.session.request(self.patience())?;
        process.limit_cpu_time(limit);
        Ok(process)
    }

    /// One bot waits for the end of its input, and another needs it open for later turns. Its first turn shows which.
    fn start_afresh(&mut self, input: &str) -> Result<Answer, Error> {
        let needs = self.session.program.observed().bot_input;
        let patience = self.patience();
        let interaction = self.interaction;
        let grace = if self.has_moved {
            SHORT_GRACE
        } else {
            LONG_GRACE
        };
        let process = self.begin_turn()?;
        process.send(input);
        let mut is_closed = needs == BotInput::Closed;
        if needs == BotInput::Unknown {
            match process.line_within(FIRST_SILENCE.min(patience.silence / 2))? {
                Some(line) => process.put_back(line),
                None => {
                    is_closed = true;
                    // It may not have begun to think.
                    process.begin(patience);
                }
            }
        }
        if is_closed {
            process.close_input();
        }
        let answer = read_answer(process, interaction, grace)?;
        let mut observed = self.session.program.observed();
        if !is_closed || answer.keeps_running {
            observed.bot_input = BotInput::Open;
        } else if observed.bot_input == BotInput::Unknown {
            observed.bot_input = BotInput::Closed;
        }
        drop(observed);
        if is_closed && (answer.keeps_running || needs == BotInput::Unknown) {
            // It has the turn again. If it was only slow, its time is not known, and one that is kept running may not
            // be able to take up a game in the middle.
            self.session.end();
            return self.start_afresh(input);
        }
        Ok(answer)
    }

    fn full_input(&self, history: &[String]) -> String {
        let every_other = |first: usize| {
            history
                .iter()
                .skip(first)
                .step_by(2)
                .cloned()
                .collect::<Vec<_>>()
                .join(",")
        };
        match self.interaction {
            Interaction::Json => format!(
                r#"{{"requests":[{}],"responses":[{}],"data":{},"globaldata":{}}}"#,
                every_other(0),
                every_other(1),
                self.data,
                self.global_data
            ),
            Interaction::Simple => format!(
                "{}\n{}\n{}\n{}",
                history.len().div_ceil(2),
                history.join("\n"),
                self.data.as_str().unwrap_or_default(),
                self.global_data.as_str().unwrap_or_default()
            ),
        }
    }
}

fn read_answer(
    process: &mut Process,
    interaction: Interaction,
    grace: Duration,
) -> Result<Answer, Error> {
    let mut text = process.wait_for(|line| (!line.is_empty()).then(|| line.to_string()))?;
    let json = if interaction == Interaction::Json {
        Some(read_json(process, &mut text)?)
    } else {
        None
    };
    let cost = process.cost();

    // The move has come in time, whatever follows it.
    process.begin(Patience::of(10 * grace));
    let mut rest = Vec::new();
    while rest.last().is_none_or(|last| last != KEEP_RUNNING)
        && let Some(line) = process.line_within(grace)?
    {
        rest.push(line);
    }
    let keeps_running = rest.pop_if(|last| last == KEEP_RUNNING).is_some();

    let excerpt = excerpt(&text);
    let debug = match &json {
        Some(output) => output.get("debug").cloned(),
        None => rest.first().map(|line| line.as_str().into()),
    };
    let (response, stored) = match json {
        // A line of debugging comes first.
        None => (
            text,
            [rest.get(1..2), rest.get(2..)].map(|lines| Some(lines?.join("\n").trim_end().into())),
        ),
        Some(output) => match output.get("response").or_else(|| output.get("content")) {
            Some(response) => (
                wrap(response),
                ["data", "globaldata"].map(|key| output.get(key).cloned()),
            ),
            None => (wrap(&output), [None, None]),
        },
    };
    let [data, global_data] =
        stored.map(|value: Option<Value>| value.filter(|value| !value.is_null() && value != ""));
    Ok(Answer {
        response,
        excerpt,
        cost,
        keeps_running,
        debug: debug.filter(|debug| debug != ""),
        data,
        global_data,
    })
}

fn wrap(played: &Value) -> String {
    format!("{{\"response\":{played}}}")
}

/// The value that `text` begins, which may go on for more lines. They are added to `text`.
pub(super) fn read_json(process: &mut Process, text: &mut String) -> Result<Value, Error> {
    loop {
        let error = match serde_json::from_str(text) {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        match if error.is_eof() {
            process.line_within(Duration::MAX)?
        } else {
            None
        } {
            Some(line) => *text += &format!("\n{line}"),
            None => {
                return Err(fault(format!(
                    "answered {}, which is not JSON: {error}",
                    excerpt(text)
                )));
            }
        }
    }
}
