//! The command line: the only place that prints or chooses an exit status.

mod check;
mod fence;
mod fix;
mod inputs;
mod mesh;
mod options;
mod pack;
mod render;
mod terminal;
mod tuning;
mod unpack;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// How a command that ran to its end came out. One that did not returns an error, which is status 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Fine = 0,
    /// A shader is broken, or under `--strict` something was warned of.
    Broken = 1,
    /// Something could not be read or run, and has been reported.
    Failed = 2,
}

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Render(render::Args),
    Check(check::Args),
    Fix(fix::Args),
    Pack(pack::Args),
    Unpack(unpack::Args),
    Mesh(mesh::Args),
    Fence(fence::Args),
}

pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Render(args) => render::run(args),
        Command::Check(args) => check::run(args),
        Command::Fix(args) => fix::run(args),
        Command::Pack(args) => pack::run(args),
        Command::Unpack(args) => unpack::run(args),
        Command::Mesh(args) => mesh::run(args),
        Command::Fence(args) => fence::run(args),
    };
    ExitCode::from(outcome.unwrap_or_else(|error| {
        terminal::error(format_args!("{error:#}"));
        Outcome::Failed
    }) as u8)
}
