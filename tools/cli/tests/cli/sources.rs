//! Bots that are given as source, and Botzone's limits.

use crate::sandbox::*;

/// A NoGo bot for the simple interaction, which takes the first legal point from `START` on.
const BOT: &str = r#"
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>
#ifndef _BOTZONE_ONLINE
#error not built as on the platform
#endif
#define START 0 // where to look first
int board[81], seen[81];
bool breathes(int p) {
    seen[p] = 1;
    int next[] = {p % 9 ? p - 1 : -1, p % 9 < 8 ? p + 1 : -1, p - 9, p < 72 ? p + 9 : -1};
    for (int q : next)
        if (q >= 0 && (!board[q] || (board[q] == board[p] && !seen[q] && breathes(q)))) return true;
    return false;
}
bool legal(int p) {
    if (board[p]) return false;
    bool fine = board[p] = 1;
    for (int q = 0; q < 81; q++) memset(seen, 0, sizeof seen), fine &= !board[q] || breathes(q);
    board[p] = 0;
    return fine;
}
int main() {
    int turns, x, y;
    if (scanf("%d", &turns) != 1) return 1;
    for (int i = 0; i < 2 * turns - 1; i++) {
        if (scanf("%d %d", &x, &y) != 2) return 1;
        if (x >= 0) board[9 * y + x] = i % 2 ? 1 : -1;
    }
#ifdef MEGABYTES
    if (turns == 9) {
        volatile char *held = (char *)malloc(MEGABYTES << 20);
        for (int i = 0; i < MEGABYTES << 20; i += 4096) held[i] = 1;
        usleep(100000);
    }
#endif
#ifdef PAUSE
    if (turns == 9) usleep(PAUSE * 1000);
#endif
    for (int i = 0, p; i < 81; i++)
        if (legal(p = (i + (int)(START)) % 81)) return printf("%d %d\n", p % 9, p / 9), 0;
}
"#;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("bot.cpp", BOT);
    sandbox
}

#[test]
#[ignore = "needs g++"]
fn a_source_is_built_and_its_interaction_is_found() {
    let sandbox = sandbox();
    let result = sandbox.json("match nogo --engine cmd=bot.cpp --engine level=1 --games 2");
    assert!(result["faults"] == 0 && result["games"] == 2, "{result}");
    sandbox.write("broken.cpp", "int main() { return absent; }\n");
    sandbox.fails(
        "match nogo --engine cmd=broken.cpp --engine level=1 --games 2",
        &["broken.cpp", "absent"],
    );
}

#[test]
#[ignore = "needs g++"]
fn a_jsoncpp_beside_the_source_is_compiled_once_whether_or_not_its_header_includes_it() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "bot.cpp",
        format!("#include \"jsoncpp/json.h\"\nint used = library();\n{BOT}"),
    );
    sandbox.write("jsoncpp.cpp", "int library() { return 1; }\n");
    for header in ["int library();\n", "#include \"../jsoncpp.cpp\"\n"] {
        sandbox.write("jsoncpp/json.h", header);
        assert_eq!(
            sandbox.json("match nogo --engine cmd=bot.cpp --engine level=1 --games 2")["faults"],
            0
        );
    }
}

#[test]
#[ignore = "needs g++"]
#[cfg(target_os = "linux")]
fn what_botzone_would_fail_is_a_warning_or_with_its_limits_a_forfeit() {
    let sandbox = sandbox();
    for (flag, verdict) in [("-DMEGABYTES=300", "(MLE)"), ("-DPAUSE=1200", "(TLE)")] {
        let command =
            format!("match nogo --engine 'cmd=bot.cpp {flag}' --engine level=1 --games 2");
        let (result, warnings) = sandbox.run(&command);
        assert!(
            result["faults"] == 0 && warnings.contains(verdict),
            "{warnings}"
        );
        let (result, warnings) = sandbox.run(&format!("{command} --limits botzone"));
        assert!(
            result["faults_by_engine"][0] == 2 && warnings.contains(verdict),
            "{warnings}"
        );
    }
    let slower =
        "match nogo --engine 'language=java,cmd=bot.cpp -DPAUSE=1200' --engine level=1 --games 2";
    assert_eq!(
        sandbox.json(&format!("{slower} --limits botzone"))["faults"],
        0
    );
}

#[test]
#[ignore = "needs g++"]
fn a_define_is_tuned_and_the_source_is_left_alone() {
    let sandbox = sandbox();
    let tune = "tune nogo --engine cmd=bot.cpp --games 8 --out tuned.txt";
    sandbox.fails(&format!("{tune} --param BEGIN=10:0:30"), &["#define BEGIN"]);
    let result = sandbox.json("tune nogo --engine cmd=bot.cpp --games 16 --param START=10:0:30");
    assert!(
        (0.0..=30.0).contains(&number(&result["values"]["START"])),
        "{result}"
    );
    assert_eq!(text(&sandbox.read("bot.cpp")), BOT);
}

#[test]
#[ignore = "needs g++"]
fn a_bot_that_reports_only_moves_is_judged_by_what_they_lose() {
    let sandbox = sandbox();
    sandbox.json("match nogo --engine level=2 --engine level=3 --games 4 --out games.txt");
    let result = sandbox
        .json("accuracy nogo games.txt --engine cmd=bot.cpp --engine depth=2 --oracle depth=3");
    let [bot, ours] = [0, 1].map(|index| &result["models"][index]);
    assert!(
        bot["mae"].is_null() && number(&bot["discs_lost"]) > number(&ours["discs_lost"]),
        "{result}"
    );
}
