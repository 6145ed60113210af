//! Bots that are given as source, and Botzone's limits.

use crate::sandbox::*;

/// A NoGo bot for the simple interaction, which takes the first legal point from `START` on.
const BOT: &str = r#"
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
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
#ifdef WORK
    while (turns == 9 && clock() < WORK * (CLOCKS_PER_SEC / 1000)) {}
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
    assert!(result["faults"] == 0, "{result}");
    assert!(result["games"] == 2, "{result}");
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
    for (flag, verdict) in [("-DMEGABYTES=300", "(MLE)"), ("-DWORK=1200", "(TLE)")] {
        let command =
            format!("match nogo --engine 'cmd=bot.cpp {flag}' --engine level=1 --games 2");
        let (result, warnings) = sandbox.run(&command);
        assert!(result["faults"] == 0, "{warnings}");
        assert!(warnings.contains(verdict), "{warnings}");
        let (result, warnings) = sandbox.run(&format!("{command} --limits botzone"));
        assert!(result["faults_by_engine"][0] == 2, "{warnings}");
        assert!(warnings.contains(verdict), "{warnings}");
    }
    let in_time =
        "match nogo --engine 'cmd=bot.cpp -DWORK=980' --engine level=1 --games 2 --limits botzone";
    assert_eq!(sandbox.json(in_time)["faults"], 0);
    let slower =
        "match nogo --engine 'language=java,cmd=bot.cpp -DWORK=1200' --engine level=1 --games 2";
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
    assert!(bot["mae"].is_null(), "{result}");
    assert!(
        number(&bot["discs_lost"]) > number(&ours["discs_lost"]),
        "{result}"
    );
}

/// A Gomoku bot for the simple interaction, less its `START`. It plays the first free point from there.
const FIRST_FREE: &str = r#"
#include <cstdio>
int main() {
    bool taken[225] = {};
    int turn, x, y, point = START;
    if (scanf("%d", &turn) != 1) return 1;
    for (int i = 0; i < 2 * turn - 1; i++)
        if (scanf("%d %d", &x, &y) == 2 && x >= 0) taken[15 * y + x] = true;
    while (taken[point % 225]) point++;
    printf("%d %d\n", point % 15, point % 225 / 15);
}
"#;

fn with_bots() -> Sandbox {
    let sandbox = Sandbox::new();
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/bots");
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(entry.path(), sandbox.path("").join(entry.file_name())).unwrap();
    }
    sandbox
}

/// The first move of a Gomoku bot, which has to play two games with no fault.
fn first_move(sandbox: &Sandbox, command: &str) -> String {
    let rest = "--engine model=gomoku-hand,depth=2 --games 2 --openings none --out games.txt";
    let result = sandbox.json(&format!("match gomoku --engine 'cmd={command}' {rest}"));
    assert_eq!(result["faults"], 0, "{result}");
    sandbox.games("games.txt")[0]
        .split(' ')
        .next()
        .unwrap()
        .to_string()
}

#[test]
#[ignore = "needs g++"]
fn a_flag_wins_over_the_define_of_a_source_or_its_header_and_keeps_its_type() {
    let sandbox = with_bots();
    assert_eq!(first_move(&sandbox, "defines.cpp"), "a1");
    assert_eq!(
        first_move(
            &sandbox,
            "defines.cpp -DSTART=112 -DBIG=5 -DWEIGHT=3 -DSTEP=2"
        ),
        "h8"
    );
    // With a byte-order mark, Windows line ends and a comment in GBK.
    sandbox.write(
        "my inc/config.h",
        b"\xef\xbb\xbf#pragma once\r\n#define START /* \xc6\xf0\r\n*/ 0\r\n",
    );
    sandbox.write(
        "src/near.cpp",
        format!("#include \"../my inc/config.h\"{FIRST_FREE}"),
    );
    sandbox.write("src/far.cpp", format!("#include <config.h>{FIRST_FREE}"));
    assert_eq!(first_move(&sandbox, "src/near.cpp -D START=112"), "h8");
    assert_eq!(
        first_move(&sandbox, "src/far.cpp \"-Imy inc\" -DSTART=112"),
        "h8"
    );
}

#[test]
#[ignore = "needs g++"]
fn an_error_names_the_users_file_and_line() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "my.cpp",
        "#define N \\\n 1\n#define M 1\nstatic_assert(N + M < 9, \"large\");\nint main() {}\n",
    );
    let own = sandbox.path("my.cpp:4:").display().to_string();
    let engine = "--engine 'protocol=botzone,cmd=my.cpp -DN=5";
    sandbox.fails(
        &format!("match gomoku {engine} -DM=5' --engine level=1 --games 2"),
        &[&own],
    );
    sandbox.fails(
        &format!("tune gomoku {engine}' --param M=2:1:9 --games 2"),
        &[&own],
    );
    sandbox.write("eigen.cpp", "#include <Eigen/Absent>\n");
    sandbox.fails(
        "match gomoku --engine cmd=eigen.cpp --engine level=1 --games 2",
        &["libeigen3-dev"],
    );
}

#[test]
#[ignore = "needs g++"]
fn tuned_macros_and_constants_keep_their_types_and_reach_the_bot() {
    let sandbox = with_bots();
    let tune = "tune gomoku --games 2 --match-games 2";
    let result = sandbox.json(&format!(
        "{tune} --engine cmd=defines.cpp --param BIG=9:1:99 WEIGHT=2:1:4 STEP=2:1:3"
    ));
    assert_eq!(result["match"]["faults"], 0, "{result}");

    let constants = "#include <cstdio>\nconstexpr int START = 0, OTHER = 1;\nstatic const float SHARE = 2.5f;\n\
        int logged = fprintf(fopen(\"seen\", \"a\"), \"%d %g\\n\", START, SHARE);\n";
    // With an array of that length, each value takes a build.
    for array in ["", "int array[START + 1];"] {
        sandbox.write("bot.cpp", format!("{constants}{array}{FIRST_FREE}"));
        sandbox.write("seen", "");
        sandbox.json(&format!(
            "{tune} --engine cmd=bot.cpp --param START=50:40:60 SHARE=0.5:0.25:0.75"
        ));
        assert!(text(&sandbox.read("seen")).contains("50 0.5\n"), "{array}");
    }
    sandbox.fails(
        &format!("{tune} --engine cmd=bot.cpp --param START=0.5:0:1"),
        &["START is declared as a whole number"],
    );
}

#[test]
#[ignore = "needs g++, Python, Node and a JDK"]
fn several_sources_scripts_and_java_play() {
    let sandbox = with_bots();
    sandbox.write(
        "bot.js",
        "require('readline').createInterface({input: process.stdin}).once('line', line => {
            const {requests, responses} = JSON.parse(line);
            const taken = new Set(requests.concat(responses).map(move => 15 * move.y + move.x));
            let point = 1;
            while (taken.has(point)) point++;
            console.log(JSON.stringify({response: {x: point % 15, y: Math.floor(point / 15)}}));
            process.exit();
        });",
    );
    sandbox.write(
        "bot.java",
        "import java.util.*;
        public class Main { public static void main(String[] words) {
            Scanner in = new Scanner(System.in);
            Set<Integer> taken = new HashSet<>();
            for (int left = 2 * in.nextInt() - 1; left > 0; left--) taken.add(in.nextInt() + 15 * in.nextInt());
            int point = 2;
            while (taken.contains(point)) point++;
            System.out.println(point % 15 + \" \" + point / 15);
        } }",
    );
    assert_eq!(
        first_move(&sandbox, "two_files_main.cpp two_files_pick.cpp"),
        "a1"
    );
    assert_eq!(first_move(&sandbox, "bot_script.py"), "a1");
    assert_eq!(first_move(&sandbox, "bot.js"), "b1");
    assert_eq!(first_move(&sandbox, "bot.java"), "c1");
    sandbox.write("bot.java", "public class Main {\n int broken = absent; }");
    sandbox.fails(
        "match gomoku --engine cmd=bot.java --engine level=1 --games 2",
        &["bot.java:2: error"],
    );
}
