//! Random games, written in each format and saved in each way, come back as they were. Damage costs only its record.

use crate::harness::*;
use crate::writers::{self, Writer};
use evalsmith_data::{Archived, Input};
use evalsmith_engine::botzone::BotzoneGame;
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Game, Line, Random};

const GAMES: usize = 8;

fn encoded(bytes: Vec<u8>, encoding: &str) -> Input {
    let mut input = text(bytes);
    input.encoding = Some(encoding.to_string());
    input
}

fn ways_of_saving(clean: &str, format: &str) -> Vec<Input> {
    let named = |name: &[u8]| {
        clean
            .split("NAME")
            .map(str::as_bytes)
            .collect::<Vec<_>>()
            .join(name)
    };
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let mut ways = vec![
        text(clean),
        text(format!("\u{feff}{}", clean.replace('\n', "\r\n"))),
        text(clean.trim_end_matches('\n').replace('\n', "\r")),
        text(format!(
            "My games of 2024\n\n# a comment\n{}",
            clean.replace('\n', " \n\n")
        )),
        text(format!("```text\n{clean}```\n")),
        text(utf16(&format!("\u{feff}{clean}"), u16::to_be_bytes)),
        encoded(utf16(clean, u16::to_le_bytes), "utf-16le"),
        text(named(b"Ren\xe9")),
        text(named(b"\xd5\xc5\xc8\xfd")),
    ];
    if clean.is_ascii() {
        // In GBK the second bytes of these letters are `]` and `\`.
        ways.push(encoded(named(b"\xd5\xc5\x81\x5d\x81\x5c"), "gbk"));
    }
    if !["botzone", "quest", "renjunet"].contains(&format) {
        ways.push(text(clean.to_uppercase()));
    }
    ways
}

/// Overwrites two letters of a line, or cuts the line short.
fn damage(record: &str, random: &mut Random) -> String {
    let mut lines: Vec<Vec<char>> = record.lines().map(|line| line.chars().collect()).collect();
    let long: Vec<usize> = (0..lines.len())
        .filter(|&index| lines[index].len() > 4)
        .collect();
    let line = &mut lines[*random.pick(&long).unwrap()];
    let place = line.len() / 4 + random.below(line.len() / 2);
    if random.below(2) == 0 {
        line.truncate(place);
    } else {
        line[place..place + 2].fill('~');
    }
    lines
        .iter()
        .map(|line| String::from_iter(line) + "\n")
        .collect()
}

/// What went wrong with each writer.
fn faults<G: Archived>(game: &G, writers: Vec<Writer<G>>, names_its_game: bool) -> Vec<String> {
    let games = random_games(game, 5, GAMES as u64);
    let check = |Writer {
                     format,
                     frame: [header, footer],
                     record,
                 }: &Writer<G>| {
        let records: Vec<String> = games.iter().map(|line| record(game, line)).collect();
        let clean = format!("{header}{}{footer}", records.concat());
        if names_its_game && variants(&text(&clean)) != [game.variant()] {
            return Err(format!("it is taken for {:?}", variants(&text(&clean))));
        }
        for (index, way) in ways_of_saving(&clean, format).iter().enumerate() {
            let found =
                try_reading(game, way, false).map_err(|error| format!("way {index}: {error}"))?;
            if found.lines() != games
                || found.summary.rejected > 0
                || found.summary.formats != [*format]
            {
                return Err(format!(
                    "way {index}: {:?}\n{}",
                    found.summary, found.warnings
                ));
            }
        }
        let mut random = Random::new(6, 0);
        for _ in 0..20 {
            let victim = random.below(GAMES);
            let mut records = records.clone();
            // A header is no record.
            let (own_header, body) =
                records[victim].split_at(records[victim].find("moves\n").map_or(0, |end| end + 6));
            records[victim] = format!("{own_header}{}", damage(body, &mut random));
            let shown =
                |error: String| format!("record {victim} as {:.600}: {error}", records[victim]);
            let found = try_reading(
                game,
                &text(format!("{header}{}{footer}", records.concat())),
                false,
            )
            .map_err(shown)?;
            let mut lines = found.lines();
            let others_are_read =
                (0..GAMES).all(|index| index == victim || lines.contains(&games[index]));
            lines.retain(|line| !games.contains(line));
            // A list that breaks off is a shorter game, whose last row may have lost a digit.
            let is_start = |line: &Line<G>| {
                games[victim]
                    .moves()
                    .starts_with(&line.moves()[..line.moves().len().saturating_sub(1)])
            };
            // What is left of an empty board is a row of dashes.
            let titles = found.warnings.matches("--\" is taken for a title").count();
            if !others_are_read
                || !lines.iter().all(is_start)
                || found.counts()[0] + found.counts()[2] + titles != GAMES
            {
                return Err(shown(format!("{:?}\n{}", found.counts(), found.warnings)));
            }
        }
        Ok(())
    };
    let described = |(index, writer): (usize, &Writer<G>)| {
        Some(format!(
            "{} ({index}): {}",
            writer.format,
            check(writer).err()?
        ))
    };
    writers.iter().enumerate().filter_map(described).collect()
}

#[track_caller]
fn check<G: Archived>(game: &G, writers: Vec<Writer<G>>, names_its_game: bool) {
    let faults = faults(game, writers, names_its_game);
    assert!(
        faults.is_empty(),
        "{}: {}",
        game.variant(),
        faults.join("\n\n")
    );
}

#[test]
fn reversi_survives_every_format() {
    check(&Reversi, writers::common(), true);
    check(&Reversi, writers::reversi(), true);
}

#[test]
fn gomoku_survives_every_format() {
    check(&gomoku(), writers::common(), true);
    check(&gomoku(), writers::gomoku(), true);
    check(&standard(), writers::standard_gomoku(), true);
}

#[test]
fn amazons_survives_every_format() {
    check(&amazons(8), writers::common(), true);
    check(&amazons(10), writers::amazons(), true);
}

#[test]
fn every_game_survives_botzones_json() {
    check(&Reversi, writers::botzone(), true);
    check(&gomoku(), writers::botzone(), true);
    check(&amazons(8), writers::botzone(), true);
}

/// Checks lines that each give a position of a random game and its score, whole and damaged.
fn check_positions<G: Archived>(game: &G, header: &str, write: &dyn Fn(&Line<G>, i32) -> String) {
    let mut random = Random::new(8, 0);
    let mut lines = random_games(game, 7, 20);
    lines
        .iter_mut()
        .for_each(|line| line.truncate(4 + random.below(4)));
    let scores: Vec<i32> = (0..lines.len())
        .map(|_| random.below(41) as i32 - 20)
        .collect();
    let mut rows: Vec<String> = lines
        .iter()
        .zip(&scores)
        .map(|(line, &score)| write(line, score) + "\n")
        .collect();
    let found = reading(game, &text(format!("{header}{}", rows.concat())));
    assert_eq!(
        found.scores(),
        Vec::from_iter(scores.iter().map(|&score| score as f32)),
        "{}{}",
        rows[0],
        found.warnings
    );
    assert!(
        found
            .records
            .iter()
            .zip(&lines)
            .all(|(record, line)| record.line.end() == line.end()),
        "{}",
        rows[0]
    );
    for victim in [0, 7, 19] {
        rows[victim] = damage(&rows[victim], &mut random);
    }
    let found = reading(game, &text(format!("{header}{}", rows.concat())));
    let titles = found.warnings.matches("--\" is taken for a title").count();
    assert_eq!(
        found.counts()[0] + found.counts()[2] + titles,
        rows.len(),
        "{}{}",
        rows.concat(),
        found.warnings
    );
}

fn check_boards<G: Archived>(game: &G) {
    for mark in [" ", "\t", ",", ", ", ";", "; ", " | ", ":"] {
        check_positions(game, "", &|line, score| {
            format!(
                "{}{mark}{score:+}",
                game.board_text(line.end()).replace(' ', mark)
            )
        });
        check_positions(game, "", &|line, score| {
            format!("{}{mark}{score}.0", game.board_text(line.end()))
        });
    }
    let cells = |line: &Line<G>| {
        game.board_text(line.end())
            .split(' ')
            .next()
            .unwrap()
            .to_string()
    };
    let side = |line: &Line<G>| game.to_move(line.end()).name();
    check_positions(game, "", &|line, score| {
        format!("3,Ann,{},{},{score}", cells(line), side(line))
    });
    check_positions(game, "", &|line, score| {
        format!("{} {score} {}", cells(line), side(line))
    });
    check_positions(game, "", &|line, score| {
        format!(
            "{} {score} a name",
            game.board_text(line.end()).replace(' ', "")
        )
    });
    check_positions(game, "depth;Side;score;board\n", &|line, score| {
        format!("9;{};{score},0;{}", side(line), cells(line))
    });
    check_positions(game, "position,eval\n", &|line, score| {
        format!("{},{score}", game.moves_text(line.moves()))
    });
}

#[test]
fn boards_with_scores_survive_every_separator() {
    check_boards(&Reversi);
    check_boards(&gomoku());
    check_boards(&amazons(8));
}

#[test]
fn problems_samples_and_offsets_survive_and_add_up() {
    let mut random = Random::new(9, 0);
    let mut check = |mut rows: Vec<String>, read: &dyn Fn(&Input) -> [usize; 3]| {
        assert_eq!(read(&text(rows.concat()))[0], rows.len());
        for victim in [0, 5, 11] {
            rows[victim] = damage(&rows[victim], &mut random);
        }
        let [games, _, rejected] = read(&text(rows.concat()));
        assert_eq!(games + rejected, rows.len(), "{}", rows.concat());
    };
    let problem = |line: &Line<Reversi>| {
        format!(
            "{}; {}:+2;\n",
            Reversi.board_text(&line.positions()[9]),
            Reversi.move_text(line.moves()[9])
        )
    };
    check(
        random_games(&Reversi, 1, 12).iter().map(problem).collect(),
        &|input| reading(&Reversi, input).counts(),
    );
    let game = gomoku();
    let games = random_games(&gomoku(), 1, 12);
    let offsets = |line: &Line<_>| {
        let offset = |&played| {
            game.coordinates(played)
                .iter()
                .map(|place| (place - 7).to_string())
                .collect::<Vec<_>>()
                .join(",")
        };
        line.moves()
            .iter()
            .map(offset)
            .collect::<Vec<_>>()
            .join(", ")
            + "\n"
    };
    assert!(reading(&game, &text(games.iter().map(offsets).collect::<String>())).lines() == games);
    check(games.iter().map(offsets).collect(), &|input| {
        reading(&game, input).counts()
    });
    let sample = |line: &Line<_>| {
        format!(
            "{},{},1\n",
            game.moves_text(&line.moves()[..7]).replace(' ', ""),
            game.move_text(line.moves()[7])
        )
    };
    let samples = reading(&game, &text(games.iter().map(sample).collect::<String>()));
    assert!(
        samples
            .records
            .iter()
            .zip(&games)
            .all(|(record, line)| record.line.positions() == &line.positions()[7..9])
    );
    check(games.iter().map(sample).collect(), &|input| {
        reading(&game, input).counts()
    });
}

#[test]
fn wthor_gives_its_games_and_its_exact_scores() {
    let games = random_games(&Reversi, 7, 20);
    assert!(reading(&Reversi, &text(writers::wthor(&games, 92))).lines() == games);
    let mut bytes = writers::wthor(&games, 0);
    let found = reading(&Reversi, &text(&bytes));
    assert!(found.lines() == games);
    for record in &found.records {
        let index = record.labels.len() - 1;
        let position = &record.line.positions()[index];
        assert_eq!(Reversi.ply(position), 36);
        assert_eq!(
            record.label(index).unwrap().score,
            16.0 * Reversi.to_move(position).sign() as f32
        );
    }
    assert!(
        refusal(&Reversi, &text(&bytes[..bytes.len() - 1]))
            .contains("game 20 of 20: the file is cut off")
    );
    assert!(refusal(&Reversi, &text([&bytes[..], &[0]].concat())).contains("goes on after"));
    bytes[16 + 6] ^= 1;
    bytes[16 + 68 + 20] = 90;
    bytes[16 + 2 * 68 + 9] = 11;
    let summary = reading(&Reversi, &text(&bytes)).summary;
    assert_eq!(
        summary.skipped,
        [
            ("score differs from the moves", 1),
            ("malformed", 1),
            ("illegal move", 1)
        ]
        .into()
    );
    assert_eq!(summary.records, 17);
    bytes[12] = 10;
    assert!(refusal(&Reversi, &text(&bytes)).contains("size 10"));
}
