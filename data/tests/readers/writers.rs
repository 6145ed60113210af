//! Writes games in each format. `NAME` stands for a player's name.

use crate::harness::START;
use evalsmith_engine::amazons::Amazons;
use evalsmith_engine::botzone::{BotzoneGame, Interaction};
use evalsmith_engine::gomoku::Gomoku;
use evalsmith_engine::reversi::{Move, Reversi};
use evalsmith_engine::{Color, Game, Line};
use serde_json::{Value, json};

pub struct Writer<G: Game> {
    pub format: &'static str,
    /// What comes before the records, and after them.
    pub frame: [&'static str; 2],
    pub record: fn(&G, &Line<G>) -> String,
}

fn writer<G: Game>(
    format: &'static str,
    header: &'static str,
    record: fn(&G, &Line<G>) -> String,
) -> Writer<G> {
    Writer {
        format,
        frame: [header, ""],
        record,
    }
}

fn black_score<G: Game>(game: &G, line: &Line<G>) -> i32 {
    game.result(line.end()).unwrap() * game.to_move(line.end()).sign()
}

fn joined<G: Game>(game: &G, line: &Line<G>, mark: &str) -> String {
    line.placements(game)
        .into_iter()
        .map(|played| game.move_text(played))
        .collect::<Vec<_>>()
        .join(mark)
}

fn colored<G: Game>(game: &G, line: &Line<G>, write: impl Fn(char, G::Move) -> String) -> String {
    let letter = |position| {
        if game.to_move(position) == game.to_move(&game.start()) {
            'B'
        } else {
            'W'
        }
    };
    line.positions()
        .iter()
        .zip(line.moves())
        .map(|(position, &played)| write(letter(position), played))
        .collect()
}

fn numbered(turns: impl IntoIterator<Item = String>, mark: &str) -> String {
    let turns: Vec<String> = turns.into_iter().collect();
    turns
        .chunks(2)
        .zip(1..)
        .map(|(pair, number): (_, u32)| format!("{number}{mark} {}\n", pair.join(" ")))
        .collect()
}

fn turns<G: Game>(game: &G, line: &Line<G>) -> Vec<String> {
    line.moves()
        .iter()
        .map(|&played| game.move_text(played))
        .collect()
}

fn sgf_moves<G: BotzoneGame>(game: &G, line: &Line<G>) -> String {
    let letters = |played| {
        let places = game
            .coordinates(played)
            .into_iter()
            .filter(|&place| place >= 0);
        places
            .map(|place| char::from(b'a' + place as u8))
            .collect::<String>()
    };
    colored(game, line, |color, played| {
        format!(";{color}[{}]\n", letters(played))
    })
}

fn sgf<G: BotzoneGame>(game: &G, root: &str, line: &Line<G>) -> String {
    let moves = sgf_moves(game, line);
    format!(
        "(;FF[4]{root}SZ[{}]PB[NAME]C[a \\] and a (;\nline]\n({moves})(;B[aa]))\n",
        game.size()
    )
}

fn log<G: BotzoneGame>(game: &G, line: &Line<G>) -> Value {
    let turn = |(&played, seat): (&G::Move, usize)| {
        let written = Interaction::Json.write(game, &line.positions()[seat], played);
        let response: Value = serde_json::from_str(&written).unwrap();
        [
            json!({ "output": { "display": "{NAME" } }),
            json!({ (seat % 2).to_string(): { "verdict": "OK", "response": response } }),
        ]
    };
    line.moves().iter().zip(0..).flat_map(turn).collect()
}

pub fn botzone<G: BotzoneGame>() -> Vec<Writer<G>> {
    vec![
        writer("botzone", "", |game, line| {
            format!(
                "{}\n",
                json!({ "players": [{ "bot": "NAME" }], "log": log(game, line) })
            )
        }),
        writer("botzone", "", |game, line| {
            format!("{:#}\n", json!({ "logs": log(game, line) }))
        }),
        writer("botzone", "", |game, line| format!("{}\n", log(game, line))),
        writer("botzone", "", |game, line| {
            format!("{:#}\n", log(game, line))
        }),
        Writer {
            format: "botzone",
            frame: ["[\n", "]\n"],
            record: |game, line| format!("  {},\n", json!({ "log": log(game, line) })),
        },
        writer("botzone", "", |game, line| {
            let moves = Interaction::Json.history(game, line, line.moves().len());
            let side = |skip: usize| {
                moves
                    .iter()
                    .skip(skip)
                    .step_by(2)
                    .cloned()
                    .collect::<Vec<_>>()
                    .join(",")
            };
            format!(
                "{{\"requests\":[{}],\"responses\":[{}]}}\n",
                side(0),
                side(1)
            )
        }),
    ]
}

pub fn common<G: Game>() -> Vec<Writer<G>> {
    vec![
        writer("transcript", "", |game, line| {
            joined(game, line, " ") + " # by NAME\n"
        }),
        writer("transcript", "", |game, line| {
            joined(game, line, "-") + "  NAME\n"
        }),
        writer("transcript", "", |game, line| {
            format!("Game 7: {} (1-0)\n", joined(game, line, " → "))
        }),
        writer("transcript", "", |game, line| {
            format!("['{}']\n", joined(game, line, "', '"))
        }),
        writer("transcript", "", |game, line| {
            format!(
                "{} {:+}\n",
                joined(game, line, "|"),
                black_score(game, line)
            )
        }),
        writer("transcript", "", |game, line| {
            numbered(turns(game, line), ".").replace('\n', ", ") + "\n"
        }),
        writer("transcript", "", |game, line| {
            game.moves_text(line.moves()) + " | trust 2 | scores ? =0 | note NAME\n"
        }),
        writer("transcript", "", |game, line| {
            format!(
                "{};{}\n",
                game.board_text(line.start()),
                joined(game, line, "")
            )
        }),
        writer("csv", "id,winner,game_moves\n", |game, line| {
            format!(
                "NAME,{},{}\n",
                black_score(game, line).signum(),
                game.moves_text(line.moves())
            )
        }),
        writer("csv", "Moves;Note;Winner\n", |game, line| {
            format!(
                "\"{}\";\"NAME; said \"\"hi\"\"\nand left\";\n",
                game.moves_text(line.moves())
            )
        }),
        writer("csv", "player\tmoves\tnote\n", |game, line| {
            format!("NAME\t{}\t\n", game.moves_text(line.moves()))
        }),
        writer("csv", "", |game, line| {
            let opening = game.moves_text(&line.moves()[..4]);
            format!(
                ",opening_moves,n_moves,moves\n7,{opening},60,\"{}\"\n",
                joined(game, line, ",")
            )
        }),
        writer("csv", "", |game, line| {
            format!("#1 NAME,2024,{}\n", joined(game, line, " ")).replacen('#', "No ", 1)
        }),
        writer("pgn", "", |game, line| {
            format!(
                "[Event “x” ]\n[ Black  'NAME']\n[Date \"1\"]\n[Date \"2\"]\n\n{}1-0 A fine game\n",
                numbered(turns(game, line), ".")
            )
        }),
    ]
}

pub fn reversi() -> Vec<Writer<Reversi>> {
    vec![
        writer("ggf", "", |game, line| {
            let moves = colored(game, line, |color, played| {
                format!("{color}[{}//1.5]", game.move_text(played))
            });
            format!(
                "1 (;GM[Othello]PB[NAME]TY[8]RE[{:+}.00]BO[8 {START} *]{moves};)\n",
                black_score(game, line)
            )
        }),
        writer("pgn", "", |game, line| {
            let moves = numbered(turns(game, line), ".").replace(&game.move_text(Move::Pass), "--");
            let black = 32 + black_score(game, line) / 2;
            format!(
                "[Event \"x\"]\n[Black \"NAME\"]\n[Result \"{black}-{}\"]\n{{a comment\nf5}} {moves}",
                64 - black
            )
        }),
        writer("sgf", "", |game, line| sgf(game, "GM[2]", line)),
        writer("logistello", "", |game, line| {
            let sign = |color| if color == 'B' { '+' } else { '-' };
            let moves = colored(game, line, |color, played| match played {
                Move::Pass => String::new(),
                _ => format!("{}{}", sign(color), game.move_text(played)),
            });
            let [black, white] = [Color::Black, Color::White]
                .map(|color| line.end().discs(color).count_ones() as i32);
            format!("{moves}: {:+03} 10\n", black - white)
        }),
        writer("quest", "", |game, line| format!("{}\n", quest(game, line))),
        writer("quest", "", |game, line| {
            format!("{:#}\n", quest(game, line))
        }),
    ]
}

fn quest(game: &Reversi, line: &Line<Reversi>) -> Value {
    let moves = line.placements(game);
    let turns = moves[2..]
        .iter()
        .map(|&played| json!({ "m": game.move_text(played), "t": 9 }));
    let turns: Value = turns.chain([json!({ "s": "SCORE:2" })]).collect();
    json!({ "players": [{ "name": "NAME" }], "position": { "startPos": game.moves_text(&moves[..2]), "moves": turns } })
}

/// Each point as a letter and a row from the bottom.
fn from_the_bottom(game: &Gomoku, line: &Line<Gomoku>, mark: &str) -> Vec<String> {
    let point = |place: Vec<i32>| {
        format!(
            "{}{mark}{}",
            char::from(b'a' + place[0] as u8),
            15 - place[1]
        )
    };
    line.moves()
        .iter()
        .map(|&played| point(game.coordinates(played)))
        .collect()
}

pub fn gomoku() -> Vec<Writer<Gomoku>> {
    vec![
        writer("psq", "", |game, line| {
            let moves = colored(game, line, |_, played| {
                format!(
                    "{},{},7\n",
                    game.coordinates(played)[0] + 1,
                    game.coordinates(played)[1] + 1
                )
            });
            format!("Piskvorky 15x15, 11:11, 0\n{moves}NAME.zip\n-1\n1,Freestyle\n")
        }),
        writer("sgf", "", |game, line| sgf(game, "GM[4]RU[0]", line)),
        writer("sgf", "", |game, line| sgf(game, "GM[1]", line)),
        writer("championship", "", |game, line| {
            let points = from_the_bottom(game, line, ",")
                .into_iter()
                .zip(["B", "W"].iter().cycle());
            let moves: String = points
                .map(|(point, side)| format!(";{side}({})", point.to_uppercase()))
                .collect();
            format!("{{[C5][NAME][B][1][2020.08.01 10:00][C]{moves}}}\n")
        }),
    ]
}

pub fn standard_gomoku() -> Vec<Writer<Gomoku>> {
    let renjunet = "<?xml version=\"1.0\"?>\n<database>\n<rules><rule id=\"1\" name=\"RIF\"/>\n\
        <rule id=\"7\" name=\"Gomoku\"><info>Exactly five</info></rule></rules>\n<games>\n";
    vec![
        writer("sgf", "", |game, line| sgf(game, "GM[4]RU[1]", line)),
        writer("pgn", "", |game, line| {
            let mut turns = from_the_bottom(game, line, "");
            turns.splice(3..3, ["white".to_string(), "--".to_string()]);
            format!(
                "[Event \"?\"]\n[Black \"NAME\"]\n[GameType \"61,15\"]\n\n{}1-0\n",
                numbered(turns, ".")
            )
        }),
        Writer {
            format: "renjunet",
            frame: [renjunet, "</games>\n</database>\n"],
            record: |game, line| {
                let points = f64::from(black_score(game, line).signum() + 1) / 2.0;
                let moves = from_the_bottom(game, line, "");
                format!(
                    "<game id=\"1\" rule='7'\n  bresult=\"{points}\">\n<move>{}</move>\n<info>NAME</info>\n</game>\n",
                    moves.join(" ")
                )
            },
        },
    ]
}

pub fn amazons() -> Vec<Writer<Amazons>> {
    vec![
        writer("championship", "", |game, line| {
            let turns = turns(game, line)
                .into_iter()
                .map(|turn| turn.replace('-', "").replace('/', "(") + ")");
            format!("#[AM][NAME][B][1][2][3];\n{}", numbered(turns, ""))
        }),
        writer("sgf", "", |game, line| sgf(game, "GM[18]", line)),
        writer("sgf", "", |game, line| {
            let side = |color| if color == 'B' { 'W' } else { 'B' };
            let moves = colored(game, line, |color, played| {
                format!(";{}[{}]", side(color), game.move_text(played))
            });
            format!("(;EV[null]PB[NAME]SO[http://www.littlegolem.com]{moves})\n")
        }),
    ]
}

pub fn wthor(games: &[Line<Reversi>], padding: u8) -> Vec<u8> {
    let record = |line: &Line<Reversi>| {
        let places = line
            .placements(&Reversi)
            .into_iter()
            .map(|played| Reversi.coordinates(played));
        let facts = [
            1,
            0,
            2,
            0,
            3,
            0,
            (32 + black_score(&Reversi, line) / 2) as u8,
            40,
        ];
        let moves = places.map(|place| (10 * place[1] + place[0] + 11) as u8);
        facts
            .into_iter()
            .chain(moves)
            .chain([padding; 60])
            .take(68)
            .collect::<Vec<u8>>()
    };
    let header = [
        20,
        26,
        2,
        24,
        games.len() as u8,
        0,
        0,
        0,
        0,
        0,
        233,
        7,
        8,
        0,
        24,
        0,
    ];
    header
        .into_iter()
        .chain(games.iter().flat_map(record))
        .collect()
}
