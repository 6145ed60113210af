//! The flags that say how a job runs, which go into its context.

use crate::interrupt::cancel_token;
use anyhow::{Result, anyhow};
use evalsmith_trainer::{Context, Shard};

#[derive(clap::Args)]
pub struct Threads {
    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub fn count(&self) -> usize {
        self.or(std::thread::available_parallelism().map_or(1, usize::from))
    }

    pub fn or(&self, default: usize) -> usize {
        self.threads.map_or(default, usize::from)
    }

    /// Sets the size of the pool that work outside a job is done on.
    pub fn start_pool(&self) -> Result<()> {
        let count = self.count();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count);
        pool.build_global()
            .map_err(|cause| anyhow!("cannot start {count} threads: {cause}"))
    }

    /// The context of a job that ends by itself at Ctrl-C.
    pub fn context<'a>(&self, base: &Context<'a>) -> Result<Context<'a>> {
        self.start_pool()?;
        Ok(Context {
            cancel: cancel_token(),
            threads: self.count(),
            ..base.clone()
        })
    }
}

#[derive(clap::Args)]
pub struct ResumeArg {
    /// Go on from an interrupted run with the same settings, or extend finished games to more
    #[arg(long)]
    resume: bool,
    #[command(flatten)]
    threads: Threads,
}

impl ResumeArg {
    pub fn context<'a>(&self, base: &Context<'a>) -> Result<Context<'a>> {
        Ok(Context {
            resume: self.resume,
            ..self.threads.context(base)?
        })
    }
}

#[derive(clap::Args)]
pub struct RunArgs {
    /// Do only part I, from 0, of N parts of the games
    #[arg(long, value_name = "I/N", requires = "out")]
    shard: Option<Shard>,
    #[command(flatten)]
    rest: ResumeArg,
}

impl RunArgs {
    pub fn context<'a>(&self, base: &Context<'a>) -> Result<Context<'a>> {
        Ok(Context {
            shard: self.shard.unwrap_or(Shard::WHOLE),
            ..self.rest.context(base)?
        })
    }
}
