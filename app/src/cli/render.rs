//! `tonus render`: a picture or a filmstrip of a take.

use super::Failure;
use super::take::TakeArgs;

#[derive(Debug, clap::Args)]
pub struct RenderArgs {
    #[command(flatten)]
    take: TakeArgs,
}

pub fn run(args: RenderArgs) -> Result<(), Failure> {
    args.take.simulate()?;
    Err(Failure::new("rendering is not built yet"))
}
