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
        &["javascript", "js", "mjs", "cjs", "node", "nodejs", "deno"],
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
    /// The name in a spec.
    pub(crate) fn name(self) -> &'static str {
        NAMES[self as usize].1[0]
    }

    /// The CPU time for a turn.
    pub(crate) fn allowed(self, is_first: bool, was_running: bool) -> Duration {
        let seconds = match self {
            Language::Native => 1,
            Language::JavaScript => 2,
            Language::Java if was_running => 2,
            Language::Java => 3,
            Language::CSharp | Language::Python if was_running => 4,
            Language::CSharp | Language::Python => 6,
        };
        Duration::from_secs(if is_first { 2 * seconds } else { seconds })
    }

    /// Why the platform would fail a turn for its time, if it would. Where CPU time is not known, wall time stands in.
    pub(crate) fn too_slow(self, cost: Cost, is_first: bool) -> Option<String> {
        let allowed = self.allowed(is_first, cost.was_running);
        if cost.charged_time() <= allowed {
            return None;
        }
        let took = cost.charged_time().as_secs_f64();
        let kind = if cost.cpu_time.is_some() {
            " of CPU time"
        } else {
            ""
        };
        let turn = if is_first { "its first turn" } else { "a turn" };
        Some(format!(
            "took {took:.3} s{kind} for {turn}, {}",
            over_time(allowed)
        ))
    }
}

/// The verdict on a turn that takes more than `allowed`.
pub(super) fn over_time(allowed: Duration) -> String {
    format!("over Botzone's time limit of {} s (TLE)", allowed.as_secs())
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
    for (name, first, afresh, kept) in [
        ("c++", 2, 1, 1),
        ("js", 4, 2, 2),
        ("java", 6, 3, 2),
        ("c#", 12, 6, 4),
        ("python", 12, 6, 4),
    ] {
        let language: Language = name.parse().unwrap();
        assert_eq!(language.allowed(true, false).as_secs(), first, "{name}");
        assert_eq!(language.allowed(false, false).as_secs(), afresh, "{name}");
        assert_eq!(language.allowed(false, true).as_secs(), kept, "{name}");
    }
}
