//! The settings of a recipe that a run will not apply.

use super::document::Recipe;
use super::settings::Kind;
use evalsmith_engine::Scale;

/// What decides that, beside the recipe.
pub(crate) struct Circumstances {
    pub(crate) scale: Scale,
    /// Whether the run starts from a model.
    pub(crate) is_continued: bool,
    pub(crate) has_policy: bool,
    pub(crate) only_datasets: bool,
}

impl Recipe {
    /// A warning for each reason. A setting at its default asks for nothing, and a model's own recipe spells out
    /// every default, so those are passed over.
    pub(crate) fn unapplied(&self, run: &Circumstances) -> Vec<String> {
        let (is_net, is_margin) = (self.kind() == Kind::Net, run.scale == Scale::Margin);
        let fits_pruning = self.pruning.positions > 0;
        let searches = ["pruning.depth", "pruning.exact", "pruning.thorough"];
        let reasons: [(bool, &[&str], &str); 10] = [
            (is_net, &["tables."], "the kind is net"),
            (!is_net, &["net."], "the kind is tables"),
            (
                !self.net.layers.is_empty(),
                &["net.width", "net.hidden"],
                "net.layers gives the sizes",
            ),
            (
                !run.has_policy,
                &["net.policy_weight"],
                "the net has no policy head",
            ),
            (
                self.shape().stages == 1 && self.tables.smoothing > 0.0,
                &["tables.smoothing"],
                "there is only one stage",
            ),
            (!is_margin, &["fit.clip"], "this game is fitted by log loss"),
            (
                !is_margin && fits_pruning,
                &["pruning."],
                "only a game that is scored by its margin has Multi-ProbCut",
            ),
            (!fits_pruning, &searches, "pruning.positions is 0"),
            (
                run.only_datasets,
                &["fit.validation"],
                "a dataset keeps the split that it was imported with",
            ),
            (
                !run.only_datasets && self.fit.validation == 0.0,
                &["fit.patience"],
                "fit.validation is 0",
            ),
        ];
        let mut set: Vec<String> = self
            .with_default_settings()
            .differences(self)
            .into_iter()
            .map(|difference| difference.key)
            .collect();
        let mut warnings = Vec::new();
        for (_, prefixes, reason) in reasons.into_iter().filter(|reason| reason.0) {
            let keys: Vec<String> = set
                .extract_if(.., |key| {
                    prefixes.iter().any(|prefix| key.starts_with(prefix))
                })
                .collect();
            let verb = if keys.len() == 1 { "is" } else { "are" };
            warnings.extend(
                (!keys.is_empty())
                    .then(|| format!("{} {verb} not applied, since {reason}", keys.join(", "))),
            );
        }
        // Even its default changes the model, and the size of the file above all.
        if !is_net && run.is_continued && self.tables.thrift > 0.0 {
            warnings.push(
                "tables.thrift is not applied, since the fit starts from a model; the file may be larger".to_string(),
            );
        }
        warnings
    }
}
