//! What a C or C++ bot's compiler is given.

use std::path::PathBuf;

#[derive(clap::Args)]
pub struct CompilerArgs {
    /// Define a macro, or replace the value of the source's #define
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// Look for headers in this folder too
    #[arg(short = 'I', value_name = "DIR")]
    includes: Vec<PathBuf>,
}

impl CompilerArgs {
    pub fn flags(&self) -> Vec<String> {
        let defines = self.defines.iter().map(|define| format!("-D{define}"));
        let includes = self
            .includes
            .iter()
            .map(|folder| format!("-I{}", folder.display()));
        defines.chain(includes).collect()
    }
}
