//! Data augmentation: what a search meets and good games lack, made by the game's strongest model before a fit.

use crate::games::AnyGame;
use crate::text::{count, quoted};
use evalsmith_arena::{Entrant, Spec};
use evalsmith_data::Input;
use evalsmith_engine::Error;
use evalsmith_trainer::{Labelling, Progress, Reporter, SelfPlay, Training};
use std::path::{Path, PathBuf};

/// The plies left from which a game is played perfectly, and from which a single position is solved.
const EXACT_IN_GAMES: u32 = 11;
const EXACT_OFF_PATH: u32 = 9;

#[derive(Clone, Copy, Debug, Default)]
pub struct Augmentation {
    /// Positions to label off the path of each game, those of self-play included.
    pub off_path: Option<u32>,
    /// Games of self-play that open with random moves.
    pub selfplay: Option<u64>,
}

impl Augmentation {
    /// The archives of the games and of the positions, for a model at `out`.
    pub fn files(&self, out: &Path) -> [Option<PathBuf>; 2] {
        [
            self.selfplay.map(|_| out.with_extension("selfplay.txt.gz")),
            self.off_path.map(|_| out.with_extension("off-path.txt.gz")),
        ]
    }

    /// Writes the archives, or with `training.resume` goes on with them, and adds them to the inputs.
    pub fn apply(
        &self,
        game: &AnyGame,
        training: &mut Training,
        report: Reporter,
    ) -> Result<(), Error> {
        if self.off_path.is_some()
            && training
                .inputs
                .iter()
                .any(|input| input.path == Path::new("-"))
        {
            return Err(Error::new(
                "--off-path reads the games twice, so save standard input to a file first",
            ));
        }
        // Many shallow labels teach more than a few deep ones.
        let depth = game.about().depths.selfplay.div_ceil(2);
        let [games, positions] = self.files(&training.out);
        if let Some((games, out)) = self.selfplay.zip(games) {
            let mut run = SelfPlay::new(games, out.clone());
            (run.depth, run.exact_within) = (depth, EXACT_IN_GAMES);
            run.random_moves = Some(2..=game.about().usual_plies as usize * 7 / 8);
            (run.seed, run.resume, run.cancel) =
                (training.seed, training.resume, training.cancel.clone());
            let games = game.selfplay(&game.model(None)?, &run, report)?;
            report(Progress::Note(&format!(
                "wrote {}: {} games",
                quoted(&out),
                count(games)
            )));
            training.inputs.push(Input::new(out));
        }
        if let Some((off_path, out)) = self.off_path.zip(positions) {
            let spec: Spec = format!("depth={depth},exact={EXACT_OFF_PATH},hash=1").parse()?;
            let oracle = Entrant::new(game, &spec, training.cancel.flag())?;
            let mut run = Labelling::new(training.inputs.clone(), out.clone(), oracle.identity());
            run.inputs
                .iter_mut()
                .for_each(|input| input.cancel = training.cancel.clone());
            run.read = training.read;
            (run.off_path, run.seed, run.resume) = (off_path, training.seed, training.resume);
            let positions = game.label(&run, &oracle, report)?.1;
            report(Progress::Note(&format!(
                "wrote {}: {} positions",
                quoted(&out),
                count(positions)
            )));
            training.inputs.push(Input::new(out));
        }
        Ok(())
    }
}
