//! Folders, zips, and the end of a reading.

use crate::harness::*;
use evalsmith_data::{Input, ReadOptions, read};
use evalsmith_engine::ErrorKind;
use evalsmith_engine::reversi::Reversi;
use std::io::{Cursor, Write};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zip(members: &[(&str, &[u8])]) -> Input {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        writer.write_all(bytes).unwrap();
    }
    text(writer.finish().unwrap().into_inner())
}

#[test]
fn scratch_files_are_read_only_by_name() {
    let folder = tempfile::tempdir().unwrap();
    for name in [
        "a.txt",
        "a.txt.partial",
        "a.txt.partial.1",
        "a.tmp",
        "a.checkpoint",
        "a.lock",
        ".a",
    ] {
        std::fs::write(folder.path().join(name), WIPEOUT).unwrap();
    }
    let found = reading(&Reversi, &Input::new(folder.path()));
    assert_eq!(found.counts(), [1, 9, 0]);
    assert_eq!(found.warnings.as_str(), "");
    assert_eq!(
        reading(&Reversi, &Input::new(folder.path().join("a.txt.partial"))).counts(),
        [1, 9, 0]
    );
}

#[test]
fn an_unusable_side_file_costs_a_zip_only_itself() {
    let puzzles = [20, 26, 2, 24, 1, 0, 0, 0, 0, 0, 233, 7, 8, 1, 24, 0];
    let sides: [&[u8]; 4] = [
        b"f5a1\nf5b1\nf5c1\n",
        b"PK\x03\x04 cut off",
        &puzzles,
        b"[Event \"1\"]\n1. d4 Nf6 1-0\n",
    ];
    for side in sides {
        let found = reading(
            &Reversi,
            &zip(&[("a", side), ("b", WIPEOUT.as_bytes()), ("c", side)]),
        );
        assert!(found.results() == [64], "{}", found.warnings);
        assert!(found.warnings.contains("games/a"), "{}", found.warnings);
        assert!(refusal(&Reversi, &zip(&[("a", side)])).contains("no games"));
    }
    let games = gzip(format!("{WIPEOUT}\n").repeat(5000).as_bytes());
    assert!(refusal(&Reversi, &zip(&[("a.gz", &games[..games.len() - 1])])).contains("cut off"));
}

#[test]
fn a_cancelled_reading_ends_at_the_next_record() {
    let input = text(format!("{WIPEOUT}\n").repeat(100));
    let mut options = ReadOptions::default();
    let mut events = 0;
    options.keep_going = true;
    let outcome = read(&Reversi, &input, &options, &mut |_| {
        events += 1;
        input.cancel.cancel();
        Ok(())
    });
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(events, 1);
    assert_eq!(
        read(&Reversi, &input, &options, &mut |_| Ok(()))
            .unwrap_err()
            .kind(),
        ErrorKind::Cancelled
    );
}

#[test]
fn a_file_that_unpacks_without_end_is_refused() {
    assert!(
        refusal(&Reversi, &text(gzip(&vec![b'x'; 16 << 20]).repeat(40)))
            .contains("unpacks to more than 256 MiB")
    );
}
