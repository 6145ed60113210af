//! Containers, encodings and every format of games.

use evalsmith_data::{
    Archived, Event, Input, ReadOptions, Wanted, archive_line, parse_archive_line, read, survey,
};
use evalsmith_engine::amazons::Amazons;
use evalsmith_engine::ataxx::Ataxx;
use evalsmith_engine::gomoku::{Gomoku, Rule};
use evalsmith_engine::nogo::NoGo;
use evalsmith_engine::reversi::Reversi;
use flate2::Compression;
use std::io::Read;

const FORMATS: [&str; 13] = [
    "transcript",
    "csv",
    "pgn",
    "sgf",
    "botzone",
    "obf",
    "board-score",
    "ggf",
    "quest",
    "psq",
    "renjunet",
    "championship",
    "samples",
];

/// Whatever is accepted has to survive being written and read again.
fn reads<G: Archived>(game: &G, input: &Input) -> bool {
    let summary = read(game, input, &ReadOptions::default(), &mut |event| {
        if let Event::Record(record) = event {
            let text = archive_line(game, &record);
            let again =
                parse_archive_line(game, &text).unwrap_or_else(|error| panic!("{text}: {error}"));
            assert_eq!(
                again.line.placements(game),
                record.line.placements(game),
                "{text}"
            );
            // A written board leaves out Ataxx's count of plies.
            let [start, start_again] =
                [&record, &again].map(|own| game.board_text(own.line.start()));
            assert_eq!(start_again, start, "{text}");
        }
        Ok(())
    });
    summary.is_ok_and(|summary| summary.records > 0)
}

pub fn run(bytes: &[u8]) -> bool {
    let (_folder, path) = crate::file("games", bytes);
    let input = Input::new(path);
    drop(survey(&input, &Wanted::default()));
    let amazons = [8, 10].map(|size| Amazons::new(size).is_ok_and(|game| reads(&game, &input)));
    let gomoku = [Rule::Freestyle, Rule::Standard]
        .map(|rule| Gomoku::new(15, rule).is_ok_and(|game| reads(&game, &input)));
    // A named format is read without being recognised first.
    let mut forced = input.clone();
    forced.format = Some(FORMATS[bytes.len() % FORMATS.len()].to_string());
    forced.encoding = bytes.len().is_multiple_of(7).then(|| "gbk".to_string());
    reads(&Reversi, &forced);
    reads(&Gomoku::default(), &forced);
    reads(&Reversi, &input)
        | reads(&NoGo, &input)
        | reads(&Ataxx::default(), &input)
        | gomoku.contains(&true)
        | amazons.contains(&true)
}

pub fn seeds() -> Vec<Vec<u8>> {
    const BOARD: &str = "---------------------------OX------XO---------------------------";
    let texts = [
        "d3c3b3d2e1d6d7e3f4\n1. F5, D6 # two\n".to_string(),
        format!("# evalsmith games 1 reversi by=match\nf5d6 | start {BOARD} X | trust 1 | group f | scores 1 ? =2 | note x\n"),
        "+d3-c3+b3-d2+e1-d6+d7-e3+f4: +64 10\n".to_string(),
        format!("{BOARD} X; F5:+0; D3:-2;\n"),
        format!("{BOARD} 4\n"),
        format!("(;GM[Othello]TY[s8k]KM[0.5]DT[1]RE[?]BO[8 {} *]B[f5//1]W[d6/1.0/2];)\n", BOARD.replace('X', "*")),
        "[Variant \"xot\"]\n[FEN \"8/8/8/3pP3/3Pp3/8/8/8 w - - 0 1\"]\n[Result \"*\"]\n1. f4 {a} (1. c5) f3! $1 *\n".to_string(),
        "(;GM[2]AB[e4][d5]AW[d4][ee:ee]PL[W]RE[B+2](;W[f4])(;W[]))".to_string(),
        "(;FF[4]GM[4]SZ[15]C[\\]];B[hh];W[ii])".to_string(),
        "(;GM[18];B[djddgd])".to_string(),
        "id;winner;moves\n\"a\nb\";1;d3c3b3d2e1d6d7e3f4\n".to_string(),
        r#"{"log":[{"output":{}},{"0":{"verdict":"OK","response":{"x":5,"y":4}}},{"1":{"response":"{\"x\":3,\"y\":5}"}}]}"#.to_string(),
        "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,15\n8,9,7\nA.zip\n-1\n1,Freestyle\n".to_string(),
        "0,0, 1,1, -1,2\n".to_string(),
        "#[AM][A][B][先手胜][2][3];\n1 d1d7(g7) a7d4(a7)\n".to_string(),
        "h8 i9 h9\n".to_string(),
        "c8-c2/f5\n".to_string(),
        "# evalsmith games 1 nogo\nd4 f6 j9\n".to_string(),
        "x5o/7/7/7/7/7/o5x o 0 1 moves g7e7 b6\n".to_string(),
        "Game 1: d3-c3-b3-d2-e1-d6-d7-e3-f4 +64\n['f5', 'd6']\nF5f4\tParallel (a name)\n".to_string(),
        format!("{BOARD} X;F5D6\n2,{BOARD},white,-2\n{BOARD}X f5 +1\n"),
        format!("position,to_move,stage,label,split\n{BOARD} X,black,0,2,training\nmoves,id\nf5d6,1\n"),
        "game 1,ann,f5d6c3\n#2,\"bo\",f5f6e6\n".to_string(),
        "h8h9,i8,2\nh8h9i8,i9,0\n".to_string(),
        "(;FF[4]GM[4]RU[1]SZ[15]RE[B+1];B[hh]C[opening move];W[hi])".to_string(),
        "(;EV[null]SO[littlegolem];W[d1-h5/h4];B[g10-h10/g10])".to_string(),
        "[Event “a” ]\n[GameType \"61,15\"]\n1. h8 h9 2. i8 white 3. -- i9 1-0\n".to_string(),
        "1. h8 h9\n2. i8 i9\n".to_string(),
        "[\n {\n  \"output\": {}\n },\n {\"0\": {\"response\": {\"x\": 7, \"y\": 7}}}\n]\n".to_string(),
        r#"{"requests":[{"x":-1,"y":-1},{"x":3,"y":5}],"responses":[{"x":5,"y":4}]}"#.to_string(),
        r#"{"position":{"startPos":"f5","moves":[{"m":"d6"},{"s":"RESIGN"}]}}"#.to_string(),
        "{[C5][甲][乙][先手胜][2020][x];B(H,8);W(J,10)}\n".to_string(),
        "<database><rules><rule id=\"7\" name=\"Gomoku\"/></rules><!-- x -->\n<game rule=\"7\" bresult=\"1\">\n<move>h8 h9</move></game>".to_string(),
    ];
    let mut wthor = vec![
        20, 26, 2, 24, 1, 0, 0, 0, 0, 0, 233, 7, 8, 0, 58, 0, 0, 0, 0, 0, 0, 0, 64, 40,
    ];
    wthor.extend([34, 33, 32, 24, 15, 64, 74, 35, 46]);
    let mut padded = wthor.clone();
    padded.resize(16 + 68, 92);
    wthor.resize(16 + 68, 0);
    let mut gzip = Vec::new();
    flate2::read::GzEncoder::new(texts[0].as_bytes(), Compression::none())
        .read_to_end(&mut gzip)
        .expect("it is in memory");
    let utf16 = format!("\u{feff}{}", texts[0])
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let packed = [
        &include_bytes!("../seeds/games.zip")[..],
        include_bytes!("../seeds/games.bz2"),
    ]
    .map(<[u8]>::to_vec);
    texts
        .map(String::into_bytes)
        .into_iter()
        .chain([wthor, padded, gzip, utf16])
        .chain(packed)
        .collect()
}
