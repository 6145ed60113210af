//! The page, its server, and its static files. The server keeps no games, so tabs cannot disturb each other.

mod files;
mod http;
mod routes;
mod site;
#[cfg(test)]
mod tests;

pub use files::write_page;
pub use http::serve;
pub use routes::answer;
pub use site::Site;

/// The port that `play` takes if it is free, and that the links of reports lead to.
pub const USUAL_PORT: u16 = 8064;
