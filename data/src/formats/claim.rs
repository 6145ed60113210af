//! What a file says of its game, size and rule.

use crate::records::{Cause, Skip, Wanted};
use crate::replay::Rules;
use evalsmith_engine::Variant;

/// The rule that a [`Variant`] leaves unsaid.
pub(super) const FREESTYLE: &str = "freestyle";
pub(super) const STANDARD: &str = "standard";
pub(super) const RENJU: &str = "renju";
pub(super) const CARO: &str = "caro";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Claim {
    pub(crate) game: String,
    size: Option<usize>,
    rule: Option<String>,
    scope: Scope,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Scope {
    /// What it leaves unsaid may be anything.
    Stated,
    /// What it leaves unsaid is the usual.
    Whole,
    /// The size and the rule are those of some records, and the others are sorted out one by one.
    Some,
}

impl Claim {
    pub(crate) fn new(game: &str, size: Option<usize>, rule: Option<&str>) -> Claim {
        Claim {
            game: game.to_string(),
            size,
            rule: rule.map(str::to_string),
            scope: Scope::Stated,
        }
    }

    /// The claim to be of this variant and no other.
    pub(crate) fn whole(variant: Variant) -> Claim {
        Claim {
            game: variant.name,
            size: variant.size,
            rule: variant.rule,
            scope: Scope::Whole,
        }
    }

    /// The same, for a file whose records may differ in size and rule.
    pub(super) fn of_some(self) -> Claim {
        Claim {
            scope: Scope::Some,
            ..self
        }
    }

    /// What a file claims by the claims of its first records. There is none if they are of several games.
    pub(super) fn of_records(claims: &[Option<Claim>]) -> Option<Claim> {
        let first = claims.first()?.clone()?;
        let is_one_game = claims
            .iter()
            .all(|claim| claim.as_ref().is_some_and(|claim| claim.game == first.game));
        let is_uniform = claims.iter().flatten().all(|claim| *claim == first);
        is_one_game.then(|| if is_uniform { first } else { first.of_some() })
    }

    pub(crate) fn fits(&self, rules: &Rules) -> bool {
        match self.scope {
            Scope::Whole => {
                Variant::new(&self.game, self.size, self.rule.as_deref()).to_string()
                    == rules.variant()
            }
            Scope::Some => self.game == rules.name,
            Scope::Stated => {
                self.game == rules.name && self.has_size(rules) && self.has_rule(rules)
            }
        }
    }

    fn has_size(&self, rules: &Rules) -> bool {
        self.size.is_none_or(|size| size == rules.size)
    }

    fn has_rule(&self, rules: &Rules) -> bool {
        self.rule.as_ref().is_none_or(|rule| {
            let own = rules
                .variant()
                .parse::<Variant>()
                .ok()
                .and_then(|variant| variant.rule);
            rule == own.as_deref().unwrap_or(FREESTYLE)
        })
    }

    /// Refuses a record that makes this claim, unless it fits.
    pub(super) fn check(&self, rules: &Rules) -> Result<(), Skip> {
        if self.fits(rules) {
            return Ok(());
        }
        let cause = if self.game == rules.name && !self.has_size(rules) {
            Cause::OtherSize
        } else {
            Cause::OtherVariant
        };
        Err(cause.because(format!(
            "it is one of the {}, not {}",
            self.advice(),
            rules.variant()
        )))
    }

    /// The variant to read the file as, or `None` if it is not what the user wants.
    pub(crate) fn variant(&self, wanted: &Wanted, usual_size: Option<usize>) -> Option<Variant> {
        let (size, rule) = match self.scope {
            Scope::Whole => (
                self.size.or(usual_size),
                self.rule.as_deref().or(Some(FREESTYLE)),
            ),
            Scope::Stated => (
                self.size.or(wanted.size),
                self.rule.as_deref().or(wanted.rule.as_deref()),
            ),
            Scope::Some => (
                wanted.size.or(self.size),
                wanted.rule.as_deref().or(self.rule.as_deref()),
            ),
        };
        let is_wanted = wanted.game.as_ref().is_none_or(|game| *game == self.game)
            && (wanted.size.is_none() || wanted.size == size)
            && (wanted.rule.is_none() || wanted.rule.as_deref() == rule);
        let size = size.filter(|&size| Some(size) != usual_size);
        is_wanted.then(|| Variant::new(&self.game, size, rule.filter(|&rule| rule != FREESTYLE)))
    }

    /// What the games are, and how to read them.
    pub(crate) fn advice(&self) -> String {
        let size = self
            .size
            .map(|size| format!(" --size {size}"))
            .unwrap_or_default();
        match self.rule.as_deref() {
            Some(rule @ CARO) => format!("{rule} games ({rule} is not supported)"),
            Some(rule) => format!("games of `{}{size} --rule {rule}`", self.game),
            None => format!("games of `{}{size}`", self.game),
        }
    }
}
