//! How stored files name a player, where that is not by [`Entrant::identity`].

use super::entrant::Entrant;
use crate::games::Playable;
use crate::protocols::{Program, file_name};

impl<G: Playable> Entrant<G> {
    /// The identity with a program's file names in place of their hashes. Release 6e1ec29 stored only this. A match's
    /// header still has it beside the hashes, so that a person can read who played.
    pub fn identity_by_file_names(&self) -> String {
        self.identified_by(|program: &Program| {
            let words: Vec<String> = program.words.iter().map(|word| file_name(word)).collect();
            format!("{} {}", program.protocol.name(), words.join(" "))
        })
    }

    /// Whether a stored identity of that kind is of an outside program with the limits that this one has.
    pub(crate) fn has_limits_of(&self, stored: &str) -> bool {
        let Some(program) = self.program().filter(|_| !stored.starts_with("model ")) else {
            return false;
        };
        // The releases took limits in a Botzone bot's spec, which never reached the bot.
        program.protocol.is_botzone()
            || limits_in(stored) == limits_in(&self.identity_by_file_names())
    }
}

/// The part of an identity in brackets at its end.
fn limits_in(identity: &str) -> Option<&str> {
    Some(identity.rsplit_once('(')?.1)
}
