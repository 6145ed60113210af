use crate::Epoch;

/// News from long work. The libraries print nothing themselves.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// A task begins, with so many steps if that is known.
    Task(&'a str, Option<u64>),
    /// So many more steps of it are done.
    Steps(u64),
    /// How the task stands, in place of its name.
    Status(&'a str),
    /// Something worth knowing.
    Note(&'a str),
    /// Something was skipped, or may not be what the user wants.
    Warning(&'a str),
    /// A pass over the data has ended.
    Epoch(&'a Epoch),
}

/// Takes the news, from any thread.
pub type Reporter<'a> = &'a (dyn Fn(Progress) + Sync);
