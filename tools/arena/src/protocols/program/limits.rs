//! What Botzone allows a bot.

use crate::protocols::player::Cost;
use evalsmith_engine::Error;
use std::str::FromStr;
use std::time::Duration;

/// The platform's runner allows this much, though its English manual says twice that.
const MOST_KILOBYTES: u64 = 256 << 10;

/// What a bot is written in, which decides its time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Language {
    #[default]
    Native,
    JavaScript,
    Java,
    CSharp,
    Python,
}

/// Each language's names in a spec, its interpreters and its files' extensions.
const NAMES: [(Language, &[&str]); 5] = [
    (Language::Native, &["native", "c", "c++", "cpp", "rust"]),
    (
        Language::JavaScript,
        &["javascript", "js", "mjs", "node", "nodejs", "deno"],
    ),
    (Language::Java, &["java", "jar"]),
    (Language::CSharp, &["c#", "csharp", "mono", "dotnet"]),
    (Language::Python, &["python", "py", "pypy"]),
];

impl FromStr for Language {
    type Err = Error;

    fn from_str(name: &str) -> Result<Language, Error> {
        let found = NAMES
            .iter()
            .find(|(_, names)| names.iter().any(|own| own.eq_ignore_ascii_case(name)));
        let known = || NAMES.map(|language| language.1[0]).join(", ");
        found
            .map(|language| language.0)
            .ok_or_else(|| Error::new(format!("{name:?} is not one of {}", known())))
    }
}

impl Language {
    /// The time for a turn.
    fn allowed(self, is_first: bool, was_running: bool) -> Duration {
        let seconds = match self {
            Language::Native => 1,
            Language::JavaScript => 2,
            Language::Java => 3,
            Language::Python if was_running => 4,
            Language::CSharp | Language::Python => 6,
        };
        Duration::from_secs(if is_first { 2 * seconds } else { seconds })
    }

    /// Why the platform would fail a turn for its time, if it would.
    pub(crate) fn too_slow(self, cost: Cost, is_first: bool) -> Option<String> {
        let allowed = self.allowed(is_first, cost.was_running);
        let turn = if is_first { "its first turn" } else { "a turn" };
        (cost.time > allowed).then(|| {
            let (took, allowed) = (cost.time.as_secs_f64(), allowed.as_secs());
            format!("took {took:.3} s for {turn}, over Botzone's time limit of {allowed} s (TLE)")
        })
    }
}

/// Why the platform would fail a bot that holds so much memory, if it would.
pub(crate) fn too_large(kilobytes: Option<u64>) -> Option<String> {
    let held = kilobytes
        .filter(|&kilobytes| kilobytes > MOST_KILOBYTES)?
        .div_ceil(1024);
    Some(format!(
        "held {held} MB, over Botzone's memory limit of {} MB (MLE)",
        MOST_KILOBYTES >> 10
    ))
}

#[test]
fn each_language_has_the_platforms_time() {
    let cases = [
        ("c++", false, false, 1),
        ("c++", true, false, 2),
        ("js", false, true, 2),
        ("java", true, false, 6),
    ];
    let python = [
        ("python", false, false, 6),
        ("python", true, false, 12),
        ("python", false, true, 4),
    ];
    for (name, is_first, was_running, seconds) in cases.into_iter().chain(python) {
        assert_eq!(
            name.parse::<Language>()
                .unwrap()
                .allowed(is_first, was_running)
                .as_secs(),
            seconds,
            "{name}"
        );
    }
}
