//! `--shard` and `merge`.

use crate::sandbox::*;

const SELFPLAY: &str = "selfplay reversi --model reversi-hand --games 31 --depth 2 --exact 6";

fn play_shards(sandbox: &Sandbox, command: &str, extension: &str) {
    for index in 0..3 {
        sandbox.json(&format!(
            "{command} --shard {index}/3 --out part-{index}.{extension}"
        ));
    }
}

#[test]
fn shards_merge_into_the_bytes_of_one_run() {
    let sandbox = Sandbox::for_training(300);
    for (command, extension) in [
        (SELFPLAY, "txt"),
        ("selfplay amazons --games 2 --depth 0", "txt"),
        (
            "label reversi games.txt --oracle model=reversi-hand,depth=1",
            "gz",
        ),
        (
            "match gomoku --engine depth=1 --engine depth=2 --games 14",
            "txt",
        ),
    ] {
        let whole = sandbox.json(&format!("{command} --out whole.{extension}"));
        play_shards(&sandbox, command, extension);
        // A finished shard stays as it is.
        sandbox.json(&format!(
            "{command} --shard 1/3 --out part-1.{extension} --resume"
        ));
        let merged = sandbox.json(&format!(
            "merge part-2.{extension} part-[01]*.{extension} --out merged.{extension}"
        ));
        assert!(
            sandbox.read(&format!("merged.{extension}"))
                == sandbox.read(&format!("whole.{extension}")),
            "{command}"
        );
        assert!(
            ["games", "wins", "elo_low"]
                .iter()
                .all(|key| merged[key] == whole[key]),
            "{merged} {whole}"
        );
    }
}

#[test]
fn a_bad_set_of_shards_is_named_and_nothing_is_written() {
    let sandbox = Sandbox::for_training(9);
    play_shards(&sandbox, SELFPLAY, "txt");
    play_shards(&sandbox, SELFPLAY, "gz");
    sandbox.json(&format!("{SELFPLAY} --shard 2/3 --seed 2 --out seed.txt"));
    sandbox.json(&format!("{SELFPLAY} --shard 2/4 --out fourth.txt"));
    let last = text(&sandbox.read("part-2.txt"));
    let lines: Vec<&str> = last.split_inclusive('\n').collect();
    sandbox.write("short.txt", lines[..lines.len() - 2].concat());
    sandbox.write("holed.txt", last.replacen(lines[3], "", 1));
    sandbox.write("longer.txt", format!("{last}{}", lines[3]));
    sandbox.write("short.gz", &sandbox.read("part-2.gz")[..500]);
    for (third, cause) in [
        ("", "shard 2/3 is missing"),
        (
            "part-2.txt part-1.gz",
            "part-1.gz: it is shard 1/3, as is part-1.txt",
        ),
        (
            "seed.txt",
            "seed.txt: it is of another run: it has seed=2, and part-0.txt has seed=1",
        ),
        ("fourth.txt", "it has shards=4"),
        ("short.txt", "short.txt: the shard is cut off"),
        ("short.gz", "short.gz: the shard is cut off"),
        ("holed.txt", "holed.txt: the shard is damaged"),
        ("longer.txt", "longer.txt: the shard is damaged"),
        ("games.txt", "games.txt: it does not open as a shard"),
    ] {
        sandbox.fails(
            &format!("merge part-0.txt part-1.txt {third} --out merged.txt"),
            &[cause],
        );
    }
    let label = "label reversi games.txt --oracle model=reversi-hand,depth=0";
    play_shards(&sandbox, label, "txt");
    sandbox.write("games.txt", transcripts(&random_games(2, 9)));
    sandbox.json(&format!("{label} --shard 2/3 --out part-2.txt"));
    sandbox.fails(
        "merge part-?.txt --out merged.txt",
        &["part-2.txt: it is of another run: it has input-hashes="],
    );
    assert!(!sandbox.path("merged.txt").exists());
}
