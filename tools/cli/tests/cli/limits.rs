//! Too little disk or memory, and a kill in the middle of a write.

use crate::sandbox::*;
use evalsmith_models::{FileKind, FrameWriter, Provenance};
use std::process::{Command, Output};

/// Runs the program after a shell's `prelude`.
pub fn under(sandbox: &Sandbox, prelude: &str, line: &str) -> Output {
    let mut shell = Command::new("sh");
    shell
        .arg("-c")
        .arg(format!("{prelude}; exec \"$0\" {line}"))
        .arg(PROGRAM)
        .current_dir(sandbox.path(""));
    shell.output().unwrap()
}

/// A limit on a file's size fails a write as a full disk does, or by its signal kills the process in that write.
#[test]
fn a_failed_or_killed_write_leaves_the_earlier_file_whole() {
    let sandbox = Sandbox::for_training(300);
    sandbox.json(
        "selfplay reversi --model reversi-hand --depth 1 --exact 0 --games 20 --out played.txt",
    );
    for command in [
        "train reversi games.txt --recipe small.toml --epochs 1",
        "import reversi games.txt",
        "book reversi games.txt --min-games 2 --oracle model=reversi-hand,depth=1",
        "selfplay reversi --model reversi-hand --depth 1 --exact 0 --games 20",
        "label reversi games.txt --oracle model=reversi-hand,depth=0",
        "match reversi --engine model=reversi-hand --engine model=reversi-hand --depth 1 --games 20",
        "merge played.txt",
        "export gomoku --format npz",
        "bundle gomoku",
    ] {
        sandbox.write("kept", "earlier");
        let failed = under(
            &sandbox,
            "trap '' XFSZ; ulimit -f 1",
            &format!("{command} --out kept"),
        );
        let message = text(&failed.stderr);
        assert!(failed.status.code() == Some(1), "{command}: {message}");
        assert!(message.contains("kept"), "{command}: {message}");
        assert!(
            message.contains("cannot write it: File too large"),
            "{command}: {message}"
        );
        let killed = under(
            &sandbox,
            "ulimit -c 0; ulimit -f 1",
            &format!("{command} --out kept"),
        );
        assert!(killed.status.code().is_none(), "{command}");
        assert!(sandbox.read("kept") == b"earlier", "{command}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn what_is_past_a_limit_is_refused_within_a_gigabyte() {
    let sandbox = Sandbox::for_training(5);
    let sparse = |name: &str, start: &[u8]| {
        sandbox.write(name, start);
        std::fs::File::options()
            .append(true)
            .open(sandbox.path(name))
            .unwrap()
            .set_len(1200 << 20)
            .unwrap();
    };
    let model = |sections: &[Vec<u8>]| {
        let mut writer = FrameWriter::new(Vec::new(), FileKind::Model).unwrap();
        writer.value(&Provenance::default()).unwrap();
        writer.value(&vec!["tables"; sections.len()]).unwrap();
        sections
            .iter()
            .for_each(|section| writer.bytes(section).unwrap());
        writer.finish().unwrap()
    };
    sandbox.write("large.esm", model(&[vec![0; 129 << 20]]));
    sparse("line.txt", b"f5d6");
    sparse("long.esm", &model(&[])[..16]);
    let header = &FrameWriter::new(Vec::new(), FileKind::Dataset)
        .unwrap()
        .finish()
        .unwrap()[..16];
    sparse(
        "long.esd",
        &[header, &(1100u32 << 20).to_le_bytes()].concat(),
    );
    sparse("long.npz", b"PK\x03\x04");
    sandbox.write("deep.sgf", format!("(;GM[2]{}", "(;".repeat(3 << 20)));
    sandbox.write("deep.json", format!("{{\"log\":{}", "[".repeat(1 << 20)));
    sandbox.write(
        "pattern.toml",
        "game = 'reversi'\nstages = 1\npatterns = ['a1 b1 c1 d1 e1 f1 g1 h1 a2 b2 c2']",
    );
    let patterns = ["c", "d", "e"]
        .map(|file| format!("'a1 b1 c1 d1 e1 f1 g1 h1 a2 {file}2'"))
        .join(",");
    sandbox.write(
        "wide.toml",
        format!(
            "game = 'reversi'\nkind = 'net'\nstages = 1\nnet.width = 256\npatterns = [{patterns}]"
        ),
    );
    for (command, cause) in [
        ("inspect large.esm", "more than 128 MiB"),
        ("inspect long.esm", "damaged"),
        ("eval reversi --model long.npz", "larger than 512 MiB"),
        ("inspect long.esd", "larger than 256 MiB"),
        ("inspect line.txt", "4194304 bytes"),
        ("inspect deep.sgf", "4194304 bytes"),
        ("inspect deep.json", "malformed JSON"),
        (
            "train reversi games.txt --recipe line.txt",
            "larger than 1 MiB",
        ),
        (
            "train reversi games.txt --recipe pattern.toml",
            "a pattern has 1 to 10",
        ),
        (
            "train reversi games.txt --recipe wide.toml",
            "a model may have 40000000",
        ),
    ] {
        let output = under(
            &sandbox,
            "ulimit -v 1000000; export RAYON_NUM_THREADS=2",
            command,
        );
        let message = text(&output.stderr);
        assert!(output.status.code() == Some(1), "{command}: {message}");
        assert!(message.contains(cause), "{command}: {message}");
    }
}
