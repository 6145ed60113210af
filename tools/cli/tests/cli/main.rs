//! The program as its users run it. Tests that read `../shared/data` are ignored unless asked for.

mod archives;
mod ataxx;
mod books;
mod bundles;
mod calibration;
mod checkpoints;
mod cpp;
mod downloads;
mod exports;
#[cfg(unix)]
mod faults;
mod files;
mod fixtures;
mod formats;
mod games;
#[cfg(unix)]
mod judges;
mod labels;
#[cfg(unix)]
mod limits;
mod manual;
#[cfg(unix)]
mod matches;
mod measuring;
mod models;
mod nogo;
mod other_games;
mod outputs;
mod own_bot;
mod pages;
mod plans;
#[cfg(unix)]
mod players;
mod protocols;
mod real_data;
mod release;
mod reviews;
mod sandbox;
mod searching;
mod shards;
mod shipped;
#[cfg(unix)]
mod slurm;
#[cfg(unix)]
mod sources;
#[cfg(unix)]
mod suggestions;
mod sweeps;
mod thin_inputs;
mod tournaments;
mod training;
mod variants;
