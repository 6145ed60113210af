//! Which game a file is for, as far as its first lines and its folder say.

use crate::Input;
use crate::container::{self, Origin, Visitor};
use crate::formats::{botzone, championship, offsets, pgn, psq, sgf, transcript, wthor};
use crate::lines::{Lines, TextLine, peek};
use evalsmith_engine::amazons::Amazons;
use evalsmith_engine::gomoku::Gomoku;
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Error, Game};
use std::io::Read;

/// A game, with its size and rule where the file gives them.
pub(crate) struct Claim {
    name: String,
    size: Option<usize>,
    rule: Option<&'static str>,
}

const RULES: [&str; 4] = ["freestyle", "standard", "renju", "caro"];

impl Claim {
    fn new(name: &str, size: Option<usize>) -> Claim {
        Claim { name: name.to_string(), size, rule: None }
    }

    fn usual_size(&self) -> usize {
        if self.name == "gomoku" { 15 } else { 8 }
    }

    pub(crate) fn fits<G: Game>(&self, game: &G) -> bool {
        let rule = if game.variant().ends_with("-standard") { "standard" } else { "freestyle" };
        self.name == game.name()
            && self.size.is_none_or(|size| size == game.size())
            && self.rule.is_none_or(|own| own == rule)
    }

    /// As [`Game::variant`] has it.
    pub(crate) fn variant(&self) -> String {
        let size = self.size.filter(|&size| size != self.usual_size()).map(|size| format!("-{size}"));
        let rule = self.rule.filter(|&rule| rule != RULES[0]).map(|rule| format!("-{rule}"));
        format!("{}{}{}", self.name, size.unwrap_or_default(), rule.unwrap_or_default())
    }

    /// What the games are, and how to read them.
    pub(crate) fn advice(&self) -> String {
        let size =
            self.size.filter(|_| self.name != "reversi").map(|size| format!(" --size {size}")).unwrap_or_default();
        match self.rule {
            Some(rule @ ("renju" | "caro")) => {
                format!("{rule} games, going by the folder, and {rule} is not supported")
            }
            rule => format!(
                "games of `{}{size}{}`",
                self.name,
                rule.map(|rule| format!(" --rule {rule}")).unwrap_or_default()
            ),
        }
    }
}

/// The rule, and any size after it, in the innermost part of a path that names one: Gomocup's files do not say.
fn from_folder(path: &str) -> (Option<&'static str>, Option<usize>) {
    let named = |part: &str| {
        let (rule, after) = RULES.iter().find_map(|rule| Some((*rule, part.split_once(rule)?.1)))?;
        let is_word = !after.starts_with(|letter: char| letter.is_alphabetic());
        is_word.then(|| (Some(rule), [15, 20].into_iter().find(|size| after.starts_with(&size.to_string()))))
    };
    path.to_lowercase().rsplit(['/', '\\']).take(3).find_map(named).unwrap_or_default()
}

/// The values that an SGF or GGF property has in these lines.
fn values<'a>(head: &'a [TextLine], key: &'a str) -> impl Iterator<Item = &'a str> {
    head.iter().flat_map(move |line| line.text.split(key).skip(1).filter_map(|rest| Some(rest.split_once(']')?.0)))
}

pub(crate) fn claim(origin: &Origin, head: &[TextLine]) -> Option<Claim> {
    let any = |test: &dyn Fn(&str) -> bool| head.iter().any(|line| test(&line.text));
    if let Some(variant) = head.iter().find_map(|line| transcript::variant(&line.text)) {
        let mut claim = Claim::new(variant.split('-').next().unwrap_or_default(), None);
        let size = variant.split('-').find_map(|part| part.parse().ok());
        claim.size = size.or(["gomoku", "amazons"].contains(&claim.name.as_str()).then_some(claim.usual_size()));
        claim.rule = (claim.name == "gomoku").then_some(RULES[usize::from(variant.ends_with("-standard"))]);
        return Some(claim);
    }
    if psq::recognises(head) {
        let (rule, named_size) = from_folder(&origin.full_path);
        let size = head.iter().find_map(|line| psq::header(&line.text)?.split(['x', 'X']).next()?.parse().ok());
        return Some(Claim { rule, ..Claim::new("gomoku", size.or(named_size)) });
    }
    if any(&botzone::resembles) {
        let has = |key: &str| any(&|line| line.contains(key));
        let name = if has("\"x0\"") {
            "amazons"
        } else if has("\"color\"") {
            "gomoku"
        } else {
            return None;
        };
        let claim = Claim::new(name, None);
        return Some(Claim { size: Some(claim.usual_size()), rule: (name == "gomoku").then_some(RULES[0]), ..claim });
    }
    if any(&championship::is_header) {
        return Some(Claim::new("amazons", Some(10)));
    }
    // Each line of its moves would pass for a short game of Gomoku.
    if pgn::recognises(head) {
        return Some(Claim::new("reversi", None));
    }
    // A collection of several games or sizes is sorted out record by record.
    let first = values(head, "GM[").next()?;
    let (name, _, usual_size) =
        sgf::GAMES.iter().find(|game| game.1 == first || (game.1 == "2" && first.eq_ignore_ascii_case("othello")))?;
    let size = values(head, "SZ[").next().and_then(|size| size.parse().ok()).unwrap_or(*usual_size);
    let is_uniform = values(head, "SZ[").all(|other| other == size.to_string()) && *name != "reversi";
    values(head, "GM[").all(|game| game == first).then(|| Claim::new(name, is_uniform.then_some(size)))
}

/// The game whose moves the lines seem to be, where the file does not say.
fn guess(head: &[TextLine]) -> Option<String> {
    fn suits<G: Game>(game: &G, lines: &[&str], test: &dyn Fn(&str) -> bool) -> Option<String> {
        let sound = lines.iter().filter(|line| test(line) && transcript::parse_archive_line(game, line).is_ok());
        (2 * sound.count() > lines.len()).then(|| game.variant())
    }
    let lines: Vec<&str> = head.iter().filter(|line| !line.is_comment()).map(|line| line.text.as_str()).collect();
    // A broken Reversi game is often a sound Gomoku game.
    let unlike_reversi = |line: &str| {
        Reversi
            .parse_moves(line)
            .map_or(true, |moves| moves.first().is_some_and(|&first| Reversi.play(&Reversi.start(), first).is_none()))
    };
    let offsets = 2 * lines.iter().filter(|line| offsets::resembles(line)).count() > lines.len();
    let amazons = [8, 10].into_iter().find_map(|size| suits(&Amazons::new(size).ok()?, &lines, &|_| true));
    amazons.or_else(|| suits(&Gomoku::default(), &lines, &unlike_reversi)).or(offsets.then(|| "gomoku".to_string()))
}

struct Survey {
    variants: Vec<String>,
    has_others: bool,
}

impl Visitor for Survey {
    fn stream(&mut self, origin: &Origin, bytes: &mut dyn Read) -> Result<bool, Error> {
        let (start, bytes) = peek(bytes).map_err(|error| Error::at(&origin.name, container::describe(&error)))?;
        let head = if wthor::recognises(&start) { Vec::new() } else { Lines::new(bytes).head().0 };
        match claim(origin, &head).map(|claim| claim.variant()).or_else(|| guess(&head)) {
            Some(variant) if !self.variants.contains(&variant) => self.variants.push(variant),
            Some(_) => {}
            None => self.has_others = true,
        }
        Ok(false)
    }

    fn bad_file(&mut self, _: Error) -> Result<(), Error> {
        self.has_others = true;
        Ok(())
    }
}

/// The [variants](Game::variant) that an input's files say they are for, and whether some file does not say.
/// Most Reversi files do not.
pub fn survey(input: &Input) -> Result<(Vec<String>, bool), Error> {
    let mut survey = Survey { variants: Vec::new(), has_others: false };
    container::walk(input, &mut survey)?;
    Ok((survey.variants, survey.has_others))
}
