//! The games that an input holds.

use super::candidate::Candidate;
use super::sniff::{Sniffer, named};
use super::stream::peek;
use crate::containers::{Origin, Visitor, walk};
use crate::records::{Input, Wanted};
use crate::text::Lines;
use evalsmith_engine::Error;
use std::io::Read;

struct Survey<'a> {
    known: &'a [Candidate],
    input: &'a Input,
    wanted: &'a Wanted,
    variants: Vec<String>,
}

impl Visitor for Survey<'_> {
    fn stream(&mut self, origin: &Origin, bytes: &mut dyn Read) -> Result<bool, Error> {
        let (start, bytes) = peek(origin, bytes)?;
        let mut lines = Lines::new(&origin.name, bytes, self.input.encoding.as_deref())?;
        let sniffer = Sniffer::new(self.known, named(self.known, self.wanted), origin, false);
        let variant = sniffer.variant(self.wanted, &start, lines.head());
        self.variants
            .extend(variant.filter(|variant| !self.variants.contains(variant)));
        Ok(false)
    }

    /// The reading that follows will report it.
    fn bad_file(&mut self, _: Error) -> Result<(), Error> {
        Ok(())
    }
}

pub(crate) fn survey(
    known: &[Candidate],
    input: &Input,
    wanted: &Wanted,
) -> Result<Vec<String>, Error> {
    let mut survey = Survey {
        known,
        input,
        wanted,
        variants: Vec::new(),
    };
    walk(input, &mut survey)?;
    Ok(survey.variants)
}
