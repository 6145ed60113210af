//! Books: grown, asked, listed, played, trained on, and exchanged with other programs.

use crate::sandbox::*;
use evalsmith_engine::Game;
use evalsmith_engine::reversi::Reversi;
use serde_json::Value;

const GROW: &str = "book reversi --oracle model=reversi-tiny,depth=2,hash=1";
/// Made by Edax 4.5.6, with weights of ours.
const EDAX: &[u8] = include_bytes!("../fixtures/books/edax.dat");
/// That book, as Egaroucid 7.8 converts and saves it.
const EGAROUCID: &[u8] = include_bytes!("../fixtures/books/egaroucid.egbk3");

/// The book's moves in a position, as `MOVE:SCORE` with whole scores.
fn choices(sandbox: &Sandbox, book: &str, moves: &str) -> Vec<String> {
    let found = sandbox.json(&format!(
        "eval reversi '{moves}' --book {book} --model reversi-hand"
    ));
    let choice = |own: &Value| {
        format!(
            "{}:{}",
            own["move"].as_str().unwrap(),
            number(&own["score"]).round() + 0.0
        )
    };
    let variations = found["variations"].as_array().into_iter().flatten();
    variations.map(choice).collect()
}

#[test]
fn a_grown_book_is_listed_asked_played_and_trained_on() {
    let sandbox = Sandbox::for_training(0);
    let grown = sandbox.json(&format!("{GROW} --grow 40 --out a.esb"));
    assert_eq!(grown["positions"], 40);
    let asked = sandbox.json("eval reversi --book a.esb");
    assert_eq!(asked["in_book"], true);
    assert_eq!(asked["score"], grown["score"]);
    assert_eq!(
        sandbox.json("eval reversi d3c3b3d2e1d6d7 --book a.esb")["in_book"],
        false
    );

    sandbox.json("export a.esb --format csv --out a.csv");
    assert_eq!(sandbox.json("inspect a.csv --strict")["games"], 40);

    let played = sandbox.json(
        "match reversi --engine model=reversi-hand,book=a.esb --engine model=reversi-hand,book=a.esb \
         --depth 1 --games 2 --openings none --out match.txt",
    );
    assert!(
        played["engines"][0]
            .as_str()
            .unwrap()
            .contains("book a.esb"),
        "{played}"
    );
    let first = sandbox.games("match.txt").remove(0).replace(' ', "");
    assert!(
        first.starts_with(grown["line"].as_str().unwrap()),
        "{first}"
    );

    let trained = sandbox.json("train reversi a.esb --recipe small.toml --epochs 1");
    assert_eq!(trained["inputs"][0]["formats"][0], "book");
    assert!(
        number(&trained["inputs"][0]["positions"]) > 40.0,
        "{trained}"
    );
}

#[test]
fn the_shipped_book_goes_by_its_name_and_finds_the_start_level() {
    let sandbox = Sandbox::new();
    for name in ["reversi-book", "shipped:reversi-book"] {
        assert!(number(&sandbox.json(&format!("inspect {name}"))["positions"]) > 10_000.0);
        let asked = sandbox.json(&format!("eval reversi f5d6c3d3c4f4 --book {name}"));
        assert_eq!(asked["in_book"], true);
        assert!(number(&asked["score"]).abs() < 2.0, "{asked}");
    }
    let played = sandbox.json(
        "match reversi --engine model=reversi-hand,book=reversi-book --engine model=reversi-hand --depth 1 --games 2",
    );
    assert!(
        played["engines"][0]
            .to_string()
            .contains("book reversi-book")
    );
    sandbox.fails(
        "eval nogo --book reversi-book",
        &["for the game \"reversi\""],
    );
    sandbox.write("reversi-book", "mine");
    sandbox.exits(
        2,
        "eval reversi --book reversi-book",
        &["both a file here and a shipped book"],
    );
}

#[test]
fn a_bot_has_the_shipped_book_unless_it_is_told_otherwise() {
    let sandbox = Sandbox::new();
    let bundle = |flags: &str| sandbox.json(&format!("bundle {flags} --out bot.cpp --overwrite"));
    let has_book = || text(&sandbox.read("bot.cpp")).contains("#define EVALSMITH_HAS_BOOK");
    assert_eq!(bundle("reversi")["default_book"], "reversi-book");
    // The book must not crowd the weights into the packing that is slow to read.
    assert!(has_book() && text(&sandbox.read("bot.cpp")).contains("code_lengths"));
    for flags in [
        "reversi --model reversi-hand --book none",
        "reversi --model reversi-hand --depth 4",
        "nogo",
    ] {
        assert!(
            bundle(flags)["default_book"].is_null() && !has_book(),
            "{flags}"
        );
    }
    bundle("reversi --model reversi-hand --depth 4 --book reversi-book");
    assert!(has_book());
}

#[test]
fn books_are_steps_of_a_plan() {
    let sandbox = Sandbox::new();
    let oracle = "oracle = 'model=nogo-hand,depth=1'";
    sandbox.write(
        "plan.toml",
        format!(
            "game = 'nogo'\n\
             [[step]]\nname = 'first'\njob = 'book'\ngrow = 60\n{oracle}\n\
             [[step]]\nname = 'games'\njob = 'match'\ndepth = 1\ngames = 2\nopenings = 'none'\n\
             engines = ['model=nogo-hand,book=@first', 'model=nogo']\n\
             [[step]]\nname = 'second'\njob = 'book'\nfrom = '@first'\nlearn = ['@games']\n{oracle}\n"
        ),
    );
    assert_eq!(
        sandbox.json("run plan.toml --scale 0.5")["book"],
        "plan-run/second.esb"
    );
    assert_eq!(sandbox.json("inspect plan-run/first.esb")["positions"], 30);
    assert!(number(&sandbox.json("inspect plan-run/second.esb")["positions"]) > 30.0);
}

#[test]
fn an_outside_engine_grows_a_book() {
    let sandbox = Sandbox::new();
    let engine = "engine reversi --protocol nboard --model reversi-tiny";
    let mut command = sandbox.command("book reversi --grow 6 --threads 1 --out a.esb --oracle");
    let output = command
        .arg(format!(
            "protocol=nboard,depth=2,cmd=\"{PROGRAM}\" {engine}"
        ))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    assert_eq!(sandbox.json("inspect a.esb")["positions"], 6);
    assert!(choices(&sandbox, "a.esb", "f5").len() >= 2);
}

#[test]
fn the_saved_searches_of_version_1_are_gone_on_with() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.esb.partial",
        include_bytes!("../fixtures/books/1.partial"),
    );
    let resumed = sandbox
        .json("book reversi --oracle model=reversi-hand,depth=1 --grow 1 --resume --out a.esb");
    // No search gives that, so it is the file's.
    assert_eq!(resumed["score"], 33.5);
}

#[test]
fn edaxs_book_has_the_moves_that_edax_shows_and_is_written_back() {
    let sandbox = Sandbox::new();
    sandbox.write("book.dat", EDAX);
    assert_eq!(sandbox.json("inspect book.dat")["oracle"], "Edax");
    sandbox.json("export book.dat --format edax --out again.dat");
    for book in ["book.dat", "again.dat"] {
        assert_eq!(choices(&sandbox, book, "d3"), ["c5:2", "c3:-3"]);
        assert_eq!(
            choices(&sandbox, book, "d3c5"),
            ["e6:-2", "f6:-2", "c6:-3", "d6:-5"]
        );
    }
    let again = sandbox.read("again.dat");
    assert_eq!(again.len(), EDAX.len());
    // Each position is stored as the image that Edax looks up. The first has a header of 42 bytes before it.
    let boards = |bytes: &[u8]| {
        let mut boards = Vec::new();
        let mut rest = &bytes[42..];
        while !rest.is_empty() {
            boards.push(rest[..16].to_vec());
            rest = &rest[42 + 2 * usize::from(rest[38])..];
        }
        boards.sort();
        boards
    };
    assert_eq!(boards(&again), boards(EDAX));
    assert_eq!(
        sandbox.json(&format!("{GROW} --from book.dat --grow 5 --out a.esb"))["positions"],
        14
    );
    assert_eq!(
        sandbox.json("import reversi book.dat --out a.esd")["games"],
        9
    );
}

#[test]
fn a_damaged_book_of_edax_is_refused_at_its_place() {
    let sandbox = Sandbox::new();
    let changed = |place: usize, byte: u8| {
        let mut bytes = EDAX.to_vec();
        bytes[place] = byte;
        bytes
    };
    for (bytes, cause) in [
        (EDAX[..20].to_vec(), "header"),
        (EDAX[..EDAX.len() - 1].to_vec(), "position 9 of 9"),
        ([EDAX, b"\0"].concat(), "goes on after the 9 positions"),
        (changed(8, 3), "version 3"),
        (changed(42 + 33, 9), "beyond 64 discs"),
    ] {
        sandbox.write("book.dat", bytes);
        sandbox.fails("eval reversi --book book.dat", &["book.dat", cause]);
    }
}

#[test]
fn egaroucids_book_has_the_moves_that_egaroucid_lists() {
    let sandbox = Sandbox::new();
    sandbox.write("book.egbk3", EGAROUCID);
    assert_eq!(choices(&sandbox, "book.egbk3", "d3"), ["c5:2", "c3:-3"]);
    assert_eq!(
        choices(&sandbox, "book.egbk3", "d3c5"),
        ["e6:-2", "f6:-2", "c6:-3", "d6:-5"]
    );
}

/// A book of these positions and scores, as Egaroucid's writer lays one out.
fn egaroucid_book(version: u8, positions: &[(&str, i8)]) -> Vec<u8> {
    let mut bytes = [b"DICUORAGE", &[version][..]].concat();
    bytes.extend((positions.len() as u32).to_le_bytes());
    for &(moves, score) in positions {
        let mut packed = Vec::new();
        Reversi.pack(&Reversi.parse_position(moves).unwrap(), &mut packed);
        for word in packed.as_chunks().0 {
            bytes.extend(u64::from_le_bytes(*word).reverse_bits().to_le_bytes());
        }
        bytes.extend([score.cast_unsigned(), 21]);
        bytes.extend(if version == 2 {
            &[1, 0, 19][..]
        } else {
            &[1, 0, 0, 0, 130, 125, 255]
        });
    }
    bytes
}

#[test]
fn egaroucids_book_is_played_through_a_pass_and_left_where_it_has_only_a_blunder() {
    let sandbox = Sandbox::new();
    let before_pass = "d3c3b3b2f5a3a1";
    let after_pass = format!("{before_pass}c1");
    let positions = [
        ("", 0),
        ("f5", 0),
        ("f5d6", 0),
        ("f5f4", 6),
        ("f5d6c7", 12),
        ("f5f6", -126),
        (before_pass, -20),
        (&after_pass, -20),
    ];
    for version in [2, 3] {
        sandbox.write("book.egbk", egaroucid_book(version, &positions));
        assert_eq!(choices(&sandbox, "book.egbk", "f5"), ["d6:0", "f4:-6"]);
        assert!(choices(&sandbox, "book.egbk", "f5d6").is_empty());
        assert_eq!(choices(&sandbox, "book.egbk", before_pass), ["c1:-20"]);
        assert_eq!(
            sandbox.json("import reversi book.egbk --out a.esd")["positions"],
            7
        );
    }
}
