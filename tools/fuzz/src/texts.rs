//! What users type: positions, recipes, players, parameters, and the table that `fit` reads.

use evalsmith_arena::{Knob, Spec, Sprt};
use evalsmith_engine::amazons::{self, Amazons};
use evalsmith_engine::ataxx::{self, Ataxx};
use evalsmith_engine::gomoku::{self, Gomoku, Rule};
use evalsmith_engine::nogo::{self, NoGo};
use evalsmith_engine::reversi::{self, Reversi};
use evalsmith_engine::{Game, Limits, SearchOptions, Searcher, Weights};
use evalsmith_models::shipped_recipes;
use evalsmith_trainer::{Recipe, Shard, Sheet, SheetOptions};
use std::path::Path;
use std::time::Duration;

/// Any position that is accepted has to be printable, storable and playable.
fn check_position<G: Game>(game: &G, searcher: &mut G::Searcher, text: &str) -> bool {
    let Ok(position) = game.parse_position(text) else {
        return false;
    };
    assert_eq!(
        game.parse_position(&game.board_text(&position)),
        Ok(position)
    );
    let mut packed = Vec::new();
    game.pack(&position, &mut packed);
    assert_eq!(game.unpack(&packed), Some(position));
    assert!(game.ply(&position) <= game.max_ply());
    let mut limits = Limits::time(Duration::from_millis(5));
    limits.depth = Some(1);
    let best = searcher.search(&position, &limits).best;
    assert_eq!(
        best.and_then(|best| game.play(&position, best)).is_some(),
        game.result(&position).is_none()
    );
    true
}

type Check = Box<dyn FnMut(&str) -> bool>;

fn checks<G: Game>(game: G, weights: &Weights) -> Check {
    let options = SearchOptions {
        table_megabytes: 1,
        ..SearchOptions::default()
    };
    let searcher = game
        .evaluator(weights)
        .and_then(|evaluator| game.searcher(&evaluator, &options));
    let mut searcher = searcher.expect("the hand-set weights are sound");
    Box::new(move |text| {
        let is_recipe = Recipe::parse(Path::new("recipe"), text)
            .is_ok_and(|recipe| recipe.features(&game).is_ok());
        is_recipe || check_position(&game, &mut searcher, text)
    })
}

thread_local! {
    static GAMES: std::cell::RefCell<Vec<Check>> = {
        let mut games = vec![checks(Reversi, &reversi::hand_weights()), checks(NoGo, &nogo::hand_weights())];
        let boards = [Gomoku::new(15, Rule::Freestyle), Gomoku::new(5, Rule::Standard)];
        games.extend(boards.into_iter().flatten().map(|game| checks(game, &gomoku::hand_weights())));
        games.extend([ataxx::Rule::Botzone, ataxx::Rule::Standard].map(|rule| checks(Ataxx(rule), &ataxx::hand_weights())));
        games.extend([8, 10].into_iter().flat_map(Amazons::new).map(|game| checks(game, &amazons::hand_weights())));
        games.into()
    };
}

pub fn run(bytes: &[u8]) -> bool {
    let (_folder, path) = crate::file("text", bytes);
    let is_table = Sheet::open(&path, &SheetOptions::default()).is_ok_and(|sheet| {
        assert!(
            sheet
                .rows
                .iter()
                .all(|row| row.values.len() == sheet.features.len()),
            "{:?}",
            sheet.loss
        );
        true
    });
    let text = evalsmith_data::read_text(&path).unwrap_or_default();
    let is_argument = text.parse::<Spec>().is_ok()
        | text.parse::<Knob>().is_ok()
        | text.parse::<Sprt>().is_ok()
        | text.parse::<Shard>().is_ok();
    GAMES.with_borrow_mut(|games| {
        games
            .iter_mut()
            .fold(is_table | is_argument, |any, check| any | check(&text))
    })
}

pub fn seeds() -> Vec<Vec<u8>> {
    fn board<G: Game>(game: &G, moves: &str) -> String {
        game.board_text(&game.parse_position(moves).expect("the moves are legal"))
    }
    let mut texts = vec![
        board(&Reversi, "f5d6"),
        board(&Gomoku::default(), "h8 i9"),
        "XO-X-\n-----\n-OOX-\n-----\n----- X".into(),
    ];
    texts.extend(
        [8, 10]
            .into_iter()
            .flat_map(Amazons::new)
            .map(|game| board(&game, "")),
    );
    texts.push(board(&NoGo, "d4 f6"));
    texts.push("x5o/7/2-1-2/7/7/7/o5x o 3 9 moves g7e7 b6".to_string());
    texts.push(board(&Reversi, "f5") + "; d6 c3");
    let typed = [
        "1. f5 d6, C3 d3",
        "h8 i9 h9 i10",
        "c8-c2/f5",
        "model=a.esm,time=10,clock=1000+10,hash=1,probcut=0.5",
        "protocol=gtp,timeout=5,cmd=\"a b\" c",
        "c=0.3:0.01:1",
        "-5,20",
        "1/4",
        "f5-d6 -> c3",
        "My table\n,label,a,who\n0,2.5,\"1,031\",Ann\n,label,a,who\n1,−3,1 234.5,Bo\n",
        "stage;label;split;group;\"a\"\n0;1;training;1;0,5\n0;0;training;1;2\n",
        "game='reversi'\nstages=2\npatterns=['a1 b2']\nterms=['mobility']\n[[input]]\npath='a'\nweight=2",
    ];
    texts.extend(
        typed
            .into_iter()
            .chain(shipped_recipes().iter().map(|recipe| recipe.1))
            .map(String::from),
    );
    texts.into_iter().map(String::into_bytes).collect()
}
