//! Which model a name stands for, and models that have to be refused.

use crate::sandbox::*;
use evalsmith_models::{Model, shipped_models};
use std::io::{Cursor, Read, Write};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

const OWN: &[u8] = include_bytes!("../fixtures/1/gomoku.esm");

#[test]
fn a_name_that_is_both_a_file_and_a_shipped_model_is_refused_with_both_spellings() {
    let sandbox = Sandbox::new();
    let score =
        |flags: &str| sandbox.json(&format!("eval gomoku h8 i9 h9 {flags}"))["score"].clone();
    let shipped = score("--model gomoku");
    std::fs::create_dir(sandbox.path("gomoku")).unwrap();
    assert_eq!(score("--model gomoku"), shipped);
    std::fs::remove_dir(sandbox.path("gomoku")).unwrap();

    sandbox.write("gomoku", OWN);
    for command in [
        "eval gomoku --model gomoku",
        "inspect gomoku",
        "export gomoku --format c --out model.h",
        "match gomoku --engine model=gomoku --engine model=gomoku-hand --games 2 --depth 1",
    ] {
        sandbox.exits(2, command, &["./gomoku", "shipped:gomoku"]);
    }
    assert_eq!(score("--model shipped:gomoku"), shipped);
    assert_ne!(score("--model ./gomoku"), shipped);
    sandbox.json(
        "match gomoku --engine model=./gomoku --engine model=shipped:gomoku --games 2 --depth 1",
    );
    sandbox.exits(
        2,
        "inspect shipped:gomok",
        &["no such shipped model", "gomoku-renju"],
    );
}

#[test]
fn no_file_changes_a_default_or_the_ladder() {
    let sandbox = Sandbox::new();
    let results = || {
        let contest =
            sandbox.json("match gomoku --engine level=1 --engine depth=1 --games 2 --seed 1");
        [
            contest["score"].clone(),
            sandbox.json("eval gomoku h8 i9 --depth 2")["nodes"].clone(),
        ]
    };
    let before = results();
    for name in shipped_models() {
        sandbox.write(name, "not a model");
    }
    assert_eq!(results(), before);
    sandbox.json("bundle gomoku --out bot.rs");
}

/// The `.npz` with every item of an array set to these bytes.
fn filled(npz: &[u8], array: &str, item: &[u8]) -> Vec<u8> {
    let mut old = ZipArchive::new(Cursor::new(npz)).unwrap();
    let mut new = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..old.len() {
        let mut member = old.by_index(index).unwrap();
        let mut bytes = Vec::new();
        member.read_to_end(&mut bytes).unwrap();
        if member.name() == format!("{array}.npy") {
            let start = 10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]));
            for place in bytes[start..].chunks_exact_mut(item.len()) {
                place.copy_from_slice(item);
            }
        }
        new.start_file(member.name(), SimpleFileOptions::default())
            .unwrap();
        new.write_all(&bytes).unwrap();
    }
    new.finish().unwrap().into_inner()
}

#[test]
fn an_npz_whose_sums_overflow_is_refused_by_its_array() {
    let sandbox = Sandbox::new();
    sandbox.json("export amazons --format npz --out sound.npz");
    let large_units = filled(
        &sandbox.read("sound.npz"),
        "dense5_bias",
        &(1i32 << 27).to_le_bytes(),
    );
    sandbox.write(
        "large.npz",
        filled(&large_units, "value7_weights", &i16::MAX.to_le_bytes()),
    );
    sandbox.json("eval amazons --model sound.npz");
    for command in [
        "eval amazons --model large.npz",
        "export large.npz --format c --out model.h",
        "bundle amazons --model large.npz --out bot.rs",
    ] {
        sandbox.fails(
            command,
            &["large.npz", "the array value7_weights", "overflow"],
        );
    }
}

#[test]
fn a_classic_net_keeps_its_arrays_through_an_npz() {
    let sandbox = Sandbox::new();
    sandbox.write("net.esm", include_bytes!("../fixtures/1/net.esm"));
    sandbox.json("export net.esm --format npz --out net.npz");
    let zip = ZipArchive::new(Cursor::new(sandbox.read("net.npz"))).unwrap();
    for array in [
        "rows",
        "sum_bias",
        "hidden_weights",
        "hidden_bias",
        "output_weights",
        "output_bias",
    ] {
        assert!(
            zip.index_for_name(&format!("{array}.npy")).is_some(),
            "{array}"
        );
    }
    let [stored, exported] =
        ["net.esm", "net.npz"].map(|name| Model::open(sandbox.path(name)).unwrap());
    assert_eq!(exported.weights, stored.weights);
}
