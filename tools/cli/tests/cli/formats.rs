//! Random games, written in each format and saved in each way, have to come back as they were.

use crate::sandbox::*;
use evalsmith_data::{Archived, Event, Input, ReadOptions, Summary, read};
use evalsmith_engine::amazons::Amazons;
use evalsmith_engine::botzone::{BotzoneGame, Interaction};
use evalsmith_engine::gomoku::Gomoku;
use evalsmith_engine::reversi::{Move, Reversi};
use evalsmith_engine::{Color, Game, Line, Random};
use serde_json::json;
use std::io::Write;

const START: &str = "-------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *";

fn read_back<G: Archived>(game: &G, bytes: &[u8]) -> Result<(Vec<Line<G>>, Summary), String> {
    let (sandbox, mut lines) = (Sandbox::new(), Vec::new());
    sandbox.write("棋 谱", bytes);
    let summary = read(game, &Input::new(sandbox.path("棋 谱")), &ReadOptions::default(), &mut |event| {
        if let Event::Record(record) = event {
            lines.push(record.line);
        }
        Ok(())
    });
    summary.map(|summary| (lines, summary)).map_err(|error| error.to_string())
}

fn black_score<G: Game>(game: &G, line: &Line<G>) -> i32 {
    game.result(line.end()).unwrap() * game.to_move(line.end()).sign()
}

fn colored<G: Game>(game: &G, line: &Line<G>, write: impl Fn(char, G::Move) -> String) -> String {
    let letter = |position| if game.to_move(position) == game.to_move(&game.start()) { 'B' } else { 'W' };
    line.positions().iter().zip(line.moves()).map(|(position, &played)| write(letter(position), played)).collect()
}

fn numbered<G: Game>(line: &Line<G>, mark: &str, write: impl Fn(G::Move) -> String) -> String {
    let pair = |(pair, number): (&[G::Move], u32)| {
        format!("{number}{mark} {}\n", pair.iter().map(|&played| write(played)).collect::<Vec<_>>().join(" "))
    };
    line.moves().chunks(2).zip(1..).map(pair).collect()
}

fn sgf<G: BotzoneGame>(game: &G, number: u32, line: &Line<G>) -> String {
    let letters = |played| {
        game.coordinates(played)
            .iter()
            .filter(|&&place| place >= 0)
            .map(|&place| char::from(b'a' + place as u8))
            .collect::<String>()
    };
    let moves = colored(game, line, |color, played| format!(";{color}[{}]\n", letters(played)));
    format!("(;FF[4]GM[{number}]SZ[{}]PB[NAME]C[a \\] and a (;\nline]\n({moves})(;B[aa]))\n", game.size())
}

fn botzone<G: BotzoneGame>(game: &G, line: &Line<G>) -> String {
    let turn = |color, played| {
        format!(
            r#"{{"output":{{}}}},{{"{}":{{"verdict":"OK","response":{}}}}},"#,
            u8::from(color == 'W'),
            Interaction::Json.write(game, Some(played))
        )
    };
    format!("{{\"players\":[{{\"bot\":\"NAME\"}}],\"log\":[{}{{}}]}}\n", colored(game, line, turn))
}

/// A format's name, what comes before its records, and the record of a game.
type Writer<G> = (&'static str, &'static str, fn(&G, &Line<G>) -> String);

fn shared_writers<G: BotzoneGame>() -> Vec<Writer<G>> {
    vec![
        ("transcript", "", |game, line| game.moves_text(&line.placements(game)) + " # by NAME\n"),
        ("transcript", "", |game, line| {
            numbered(line, ".", |played| game.move_text(played)).replace('\n', ", ") + "\n"
        }),
        ("transcript", "", |game, line| game.moves_text(line.moves()) + " | trust 2 | scores ? =0 | note NAME\n"),
        ("botzone", "", botzone),
        ("csv", "id,winner,game_moves\n", |game, line| {
            format!("NAME,{},{}\n", black_score(game, line).signum(), game.moves_text(line.moves()))
        }),
        ("csv", "Moves;Note;Winner\n", |game, line| {
            format!("\"{}\";\"NAME; said \"\"hi\"\"\nand left\";\n", game.moves_text(line.moves()))
        }),
        ("csv", "player\tmoves\tnote\n", |game, line| format!("NAME\t{}\t\n", game.moves_text(line.moves()))),
    ]
}

fn check<G: Archived + BotzoneGame>(game: &G, own: &[Writer<G>]) {
    let games = random_lines(game, 5, 12);
    for (format, header, write) in own {
        let sandbox = Sandbox::new();
        sandbox.write("games", format!("{header}{}", games.iter().map(|line| write(game, line)).collect::<String>()));
        let counts = sandbox.json("inspect games");
        assert!(counts["games"] == 12 && counts["rejected"] == 0, "{format}, with no game named: {counts}");
    }
    for (format, header, write) in shared_writers().iter().chain(own) {
        // Botzone plays Amazons on 8x8 alone.
        if *format == "botzone" && game.variant() == "amazons-10" {
            continue;
        }
        let records: Vec<String> = games.iter().map(|line| write(game, line)).collect();
        let clean = format!("{header}{}", records.concat());
        let named = |name: &[u8]| clean.split("NAME").map(str::as_bytes).collect::<Vec<_>>().join(name);
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        let mut bzip2 = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
        bzip2.write_all(clean.as_bytes()).unwrap();
        let forms = [
            clean.clone().into_bytes(),
            format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(),
            clean.trim_end_matches('\n').replace('\n', "\r").into_bytes(),
            format!("My games of 2024\n\n# a comment\n{}", clean.replace('\n', "\n\n")).into_bytes(),
            if *format == "botzone" { clean.clone() } else { clean.to_uppercase() }.into_bytes(),
            utf16(&format!("\u{feff}{clean}"), u16::to_be_bytes),
            utf16(&clean, u16::to_le_bytes),
            named(b"Ren\xe9"),
            // In GBK the second bytes of these letters are `]` and `\`.
            named(b"\xd5\xc5\x81\x5d\x81\x5c"),
            bzip2.finish().unwrap(),
        ];
        for (index, form) in forms.iter().enumerate() {
            let (lines, summary) =
                read_back(game, form).unwrap_or_else(|error| panic!("{format}, form {index}: {error}"));
            assert!(
                lines == games && summary.rejected == 0 && summary.formats == [*format],
                "{format}, form {index}: {summary:?}"
            );
        }
        // A record that breaks off, or has a hole, may cost itself and nothing else.
        let mut random = Random::new(6, 0);
        for trial in 0..40 {
            let (victim, mut records) = (1 + random.below(10), records.clone());
            let (record, length) = (records[victim].clone(), records[victim].len());
            let cut = length / 4 + random.below(length / 2);
            records[victim] = format!(
                "{}{}",
                &record[..cut],
                if trial % 2 == 0 { "\n".to_string() } else { format!("~{}", &record[cut + 2..]) }
            );
            let (lines, summary) = read_back(game, format!("{header}{}", records.concat()).as_bytes()).unwrap();
            let others = games.iter().enumerate().filter(|(index, _)| *index != victim);
            assert!(others.into_iter().all(|(_, line)| lines.contains(line)), "{format}: {}", records[victim]);
            let is_sound = |line: &Line<G>| {
                games.contains(line) || games[victim].moves().starts_with(&line.moves()[..line.moves().len() - 1])
            };
            assert!(
                lines.iter().all(is_sound) && lines.len() as u64 + summary.rejected >= 12,
                "{format}: {}",
                records[victim]
            );
        }
    }
}

#[test]
fn reversi_survives_every_format_and_way_of_saving() {
    let ggf: Writer<Reversi> = ("ggf", "", |game, line| {
        let moves = colored(game, line, |color, played| format!("{color}[{}//1.5]", game.move_text(played)));
        format!("1 (;GM[Othello]PB[NAME]TY[8]RE[{:+}.00]BO[8 {START}]{moves};)\n", black_score(game, line))
    });
    let pgn: Writer<Reversi> = ("pgn", "", |game, line| {
        let moves =
            numbered(line, ".", |played| if played == Move::Pass { "--".into() } else { game.move_text(played) });
        let black = 32 + black_score(game, line) / 2;
        format!("[Event \"x\"]\n[Black \"NAME\"]\n[Result \"{black}-{}\"]\n{{a comment\nf5}} {moves}", 64 - black)
    });
    check(&Reversi, &[ggf, pgn, ("sgf", "", |game, line| sgf(game, 2, line))]);
}

#[test]
fn gomoku_survives_every_format_and_way_of_saving() {
    let psq: Writer<Gomoku> = ("psq", "", |game, line| {
        let moves = colored(game, line, |_, played| {
            format!("{},{},7\n", game.coordinates(played)[0] + 1, game.coordinates(played)[1] + 1)
        });
        format!("Piskvorky 15x15, 11:11, 0\n{moves}NAME.zip\n-1\n1,Freestyle\n")
    });
    check(&Gomoku::default(), &[psq, ("sgf", "", |game, line| sgf(game, 4, line))]);
}

#[test]
fn amazons_survives_every_format_and_way_of_saving() {
    let championship: Writer<Amazons> = ("championship", "", |game, line| {
        format!(
            "#[AM][NAME][B][1][2][3];\n{}",
            numbered(line, "", |played| game.move_text(played).replace('-', "").replace('/', "(") + ")")
        )
    });
    check(&Amazons::new(10).unwrap(), &[championship, ("sgf", "", |game, line| sgf(game, 18, line))]);
    check(&Amazons::new(8).unwrap(), &[]);
}

fn wthor(games: &[Line<Reversi>]) -> Vec<u8> {
    let record = |line: &Line<Reversi>| {
        let moves = line
            .placements(&Reversi)
            .into_iter()
            .map(|played| Reversi.coordinates(played))
            .map(|place| (10 * place[1] + place[0] + 11) as u8);
        [0, 0, 0, 0, 0, 0, (32 + black_score(&Reversi, line) / 2) as u8, 40]
            .into_iter()
            .chain(moves)
            .chain([0; 60])
            .take(68)
            .collect::<Vec<u8>>()
    };
    [20, 26, 2, 24, games.len() as u8, 0, 0, 0, 0, 0, 233, 7, 8, 0, 24, 0]
        .into_iter()
        .chain(games.iter().flat_map(record))
        .collect()
}

#[test]
fn wthor_gives_its_games_and_its_exact_scores() {
    let (sandbox, games) = (Sandbox::new(), random_games(7, 20));
    let mut bytes = wthor(&games);
    assert!(read_back(&Reversi, &bytes).unwrap().0 == games);
    sandbox.write("a.wtb", &bytes);
    sandbox.json("accuracy reversi a.wtb --model reversi-hand --csv rows.csv");
    let rows = text(&sandbox.read("rows.csv"));
    assert!(
        rows.lines().skip(1).all(|row| row.contains(" X,24,16,") || row.contains(" O,24,-16,"))
            && rows.lines().count() > 18,
        "{rows}"
    );
    assert!(read_back(&Reversi, &bytes[..bytes.len() - 1]).unwrap_err().contains("game 20 of 20: the file is cut off"));
    assert!(read_back(&Reversi, &[&bytes[..], &[0]].concat()).unwrap_err().contains("goes on after"));
    (bytes[16 + 6], bytes[16 + 68 + 20], bytes[16 + 2 * 68 + 9]) = (bytes[16 + 6] ^ 1, 90, 11);
    sandbox.write("a.wtb", &bytes);
    assert_eq!(
        sandbox.json("inspect a.wtb")["skipped"],
        json!({ "score differs from the moves": 1, "malformed": 1, "illegal move": 1 })
    );
    bytes[12] = 10;
    assert!(read_back(&Reversi, &bytes).unwrap_err().contains("size 10"));
}

#[test]
fn set_up_starts_are_used_and_other_variants_are_counted_by_reason() {
    let sandbox = Sandbox::new();
    let game = |kind: &str, result: &str, board: &str, moves: &str| {
        format!("(;GM[Othello]TY[{kind}]RE[{result}]BO[{board}]{moves};)\n")
    };
    let (usual, white_first) = (format!("8 {START}"), format!("8 {}O", &START[..72]));
    let games = [
        game("s8r19", "?", &white_first, "W[f4]B[f3]"),
        game("8a", "?", &usual, "B[f5]"),
        game("4", "?", "4 ---- -O*- -*O- ---- *", "B[a2]"),
        game("8", "+64:r", &usual, "B[f5]"),
        game("8", "?", &usual, "B[f5]B[f6]"),
    ];
    sandbox.write("a.ggf", games.concat());
    let counts = sandbox.json("inspect a.ggf");
    let causes = json!({ "other game or variant": 1, "other board size": 1, "resigned, agreed or lost on time": 1, "illegal move": 1 });
    assert_eq!((&counts["moves"], &counts["skipped"]), (&json!(2), &causes));
    let starts = ["(;GM[2]AB[e4][d5]AW[d4][ee]PL[W];W[f4])", "[FEN \"8/8/8/3pP3/3Pp3/8/8/8 w - - 0 1\"]\n1. f4 *"];
    for start in starts {
        assert_eq!(
            read_back(&Reversi, start.as_bytes()).unwrap().0[0].start(),
            &Reversi.parse_position(&white_first[2..]).unwrap(),
            "{start}"
        );
    }
    let amazons = Amazons::new(10).unwrap();
    let line = &read_back(&amazons, b"(;GM[18];B[djddgd])").unwrap().0[0];
    assert_eq!(
        (amazons.moves_text(line.moves()), amazons.to_move(line.start())),
        ("d1-d7/g7".to_string(), Color::White)
    );
}

#[test]
fn files_of_another_game_size_or_rule_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write("mixed/Standard1/1.psq", "8,8\n9,9\n");
    sandbox.write("mixed/20.psq", "Piskvorky 20x20, 11:11, 0\n18,8,0\n");
    sandbox.write("mixed/games.txt", WIPEOUT);
    sandbox.write("renju/1.psq", "8,8\n9,9\n");
    assert_eq!(sandbox.json("inspect mixed")["variants"], json!(["gomoku-20", "gomoku-standard", "reversi"]));
    assert_eq!(sandbox.json("import reversi mixed --out a.esd")["inputs"][0]["other_files"], 2);
    sandbox.fails("import gomoku mixed/Standard1 --out b.esd", &["--rule standard"]);
    sandbox.fails("import gomoku mixed/20.psq --out b.esd", &["--size 20"]);
    sandbox.fails("import gomoku renju --out b.esd", &["renju is not supported"]);
    sandbox.fails("inspect renju", &["renju is not supported"]);
    sandbox.fails("train gomoku a.esd", &["the dataset is for the game \"reversi\""]);
}

#[test]
fn a_file_that_unpacks_without_end_is_refused() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(&vec![b'x'; 16 << 20]).unwrap();
    assert!(
        read_back(&Reversi, &encoder.finish().unwrap().repeat(40))
            .unwrap_err()
            .contains("unpacks to more than 256 MiB")
    );
}
