//! The limits of a search, as the command `go` has them.

use evalsmith_engine::{Clock, Color, Error, Limits};
use std::fmt::Write;
use std::time::Duration;

/// The command for these limits. Only the mover's clock is known, so it stands for both.
pub(super) fn write(limits: &Limits) -> String {
    let milliseconds = |time: Duration| time.as_millis().max(1);
    let remaining = limits.clock.map(|clock| milliseconds(clock.remaining));
    let increment = limits.clock.map(|clock| clock.increment.as_millis());
    let given = [
        ("btime", remaining),
        ("wtime", remaining),
        ("binc", increment),
        ("winc", increment),
        ("depth", limits.depth.map(|depth| depth.max(1).into())),
        ("nodes", limits.nodes.map(u128::from)),
        ("movetime", limits.move_time.map(milliseconds)),
    ];
    let mut command = "go".to_string();
    for (name, value) in given {
        if let Some(value) = value {
            let _ = write!(command, " {name} {value}");
        }
    }
    command
}

fn least<T: Ord>(own: Option<T>, other: T) -> Option<T> {
    own.into_iter().chain([other]).min()
}

/// The user's `limits`, narrowed by the words after `go`.
pub(super) fn read(words: &[&str], to_move: Color, mut limits: Limits) -> Result<Limits, Error> {
    // Some managers call the sides red and blue, and then `b` is the second.
    let mover = match (to_move, words.contains(&"rtime")) {
        (Color::Black, false) | (Color::White, true) => "b",
        (Color::Black, true) => "r",
        (Color::White, false) => "w",
    };
    let mut remaining = None;
    let mut increment = Duration::ZERO;
    let mut words = words.iter();
    while let Some(&name) = words.next() {
        let mut number = || {
            let number = words.next().and_then(|word| word.parse::<i64>().ok());
            // A clock that has run out may be sent as less than 0.
            let number = number.map(|number| number.max(0) as u64);
            number.ok_or_else(|| Error::new(format!("{name} needs a whole number")))
        };
        match (name, name.strip_prefix(mover)) {
            ("depth", _) => limits.depth = least(limits.depth, number()?.clamp(1, 1000) as u32),
            ("nodes", _) => limits.nodes = least(limits.nodes, number()?),
            ("movetime", _) => {
                limits.move_time = least(limits.move_time, Duration::from_millis(number()?))
            }
            (_, Some("time")) => remaining = Some(Duration::from_millis(number()?)),
            (_, Some("inc")) => increment = Duration::from_millis(number()?),
            // As in UCI, what is not known is passed over.
            _ => {}
        }
    }
    limits.clock = remaining.map(|remaining| Clock {
        remaining,
        increment,
    });
    Ok(limits)
}

#[test]
fn each_side_reads_its_own_clock_under_either_pair_of_names() {
    let remaining = |text: &str, color| {
        let words = Vec::from_iter(text.split(' '));
        let clock = read(&words, color, Limits::default())
            .unwrap()
            .clock
            .unwrap();
        (clock.remaining.as_millis(), clock.increment.as_millis())
    };
    for text in [
        "btime 100 wtime 200 binc 1 winc 2",
        "rtime 100 btime 200 rinc 1 binc 2 movestogo 9",
    ] {
        assert_eq!(remaining(text, Color::Black), (100, 1));
        assert_eq!(remaining(text, Color::White), (200, 2));
    }
    assert!(read(&["depth", "deep"], Color::Black, Limits::default()).is_err());
}
