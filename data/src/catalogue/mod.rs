//! The public archives that can be downloaded.

/// One archive, as its maker offers it.
#[derive(Clone, Debug)]
pub struct Archive {
    /// Its name in commands.
    pub name: &'static str,
    /// The game.
    pub game: &'static str,
    /// What it holds.
    pub about: &'static str,
    /// Its size, as far as that is known.
    pub size: &'static str,
    /// Who made it.
    pub maker: &'static str,
    /// The terms, as found.
    pub terms: &'static str,
    /// Its files.
    pub files: Vec<ArchiveFile>,
}

/// One file of an archive.
#[derive(Clone, Debug)]
pub struct ArchiveFile {
    /// Where its maker offers it.
    pub address: String,
    /// How it is told from any other file.
    pub known: Known,
}

impl ArchiveFile {
    fn new(address: impl Into<String>, known: Known) -> ArchiveFile {
        ArchiveFile {
            address: address.into(),
            known,
        }
    }

    /// The last part of its address.
    pub fn name(&self) -> &str {
        self.address.rsplit('/').next().unwrap_or_default()
    }
}

/// The surest thing that is known of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Known {
    /// The SHA-256 of its bytes.
    Sha256(&'static str),
    /// The number of its sound records.
    Records(u64),
    /// A lower bound on that, for a file that is still revised or was seen only in part.
    LeastRecords(u64),
}

const EGAROUCID: &str = "https://github.com/Nyanyan/Egaroucid/releases/download";

/// The games in WTHOR's file for each year from 1977, as of its edition with 137,548.
const WTHOR_GAMES: [u64; 49] = [
    12, 8, 11, 160, 153, 110, 199, 587, 954, 1440, 1386, 1823, 2186, 2986, 3152, 3347, 3484, 4343,
    4968, 5852, 7681, 8077, 7685, 4253, 5575, 5423, 3858, 9113, 4199, 2942, 2478, 2232, 4348, 2172,
    1891, 2208, 2396, 1817, 1926, 2013, 2449, 2429, 1983, 896, 680, 1374, 2478, 2891, 2920,
];

fn wthor_file((year, games): (u32, u64)) -> ArchiveFile {
    // The federation adds games, and now and then removes a wrong one.
    ArchiveFile::new(
        format!("https://www.ffothello.org/wthor/base/WTH_{year}.wtb"),
        Known::LeastRecords(games - games / 50),
    )
}

fn ggs_file(part: u32) -> ArchiveFile {
    // By its name a file has 10,000 games, of which an unknown share are of other sizes or unfinished.
    ArchiveFile::new(
        format!("https://skatgame.net/mburo/ggs/game-archive/Othello/Othello.{part:02}e4.ggf.bz2"),
        Known::LeastRecords(1000),
    )
}

/// Every archive that evalsmith knows of.
pub fn catalogue() -> Vec<Archive> {
    let egaroucid = |name, about, size, files: &[(&str, Known)]| Archive {
        name,
        game: "reversi",
        about,
        size,
        maker: "Takuto Yamana",
        terms: "free to use, also for training; may not be redistributed; credit is welcome",
        files: files
            .iter()
            .map(|(path, known)| ArchiveFile::new(format!("{EGAROUCID}/{path}"), *known))
            .collect(),
    };
    vec![
        Archive {
            name: "logistello",
            game: "reversi",
            about: "121,123 close games of Logistello's opening book",
            size: "3.3 MB",
            maker: "Michael Buro",
            terms: "offered for study and training; no licence is named",
            files: vec![ArchiveFile::new(
                "https://skatgame.net/mburo/logbook.gam.gz",
                Known::Sha256("c676f3febe491333b93f4a91b04579ea9b5c78917d4f4dcc7e8ab7bcf47b02d8"),
            )],
        },
        egaroucid(
            "egaroucid",
            "2,000,000 games of Egaroucid 6.3.0",
            "241 MB unpacked",
            &[(
                "transcript/Egaroucid_Transcript.zip",
                Known::Records(2_000_000),
            )],
        ),
        egaroucid(
            "egaroucid-boards",
            "25,514,097 scored boards of Egaroucid 7.5.1",
            "402 MB",
            &[(
                "training_data/Egaroucid_Train_Data.zip",
                Known::Records(25_514_097),
            )],
        ),
        egaroucid(
            "egaroucid-v0002",
            "52,000,000 games of Egaroucid 7.8.0 against Edax",
            "2.6 GB",
            &[
                (
                    "training_data_v0002/Egaroucid_Train_Data_v0002_0.zip",
                    Known::Sha256(
                        "7123a56b647985b17f90b864e00ae5851cb015296315432965f4ad224ca7c87a",
                    ),
                ),
                (
                    "training_data_v0002/Egaroucid_Train_Data_v0002_1.zip",
                    Known::Sha256(
                        "9bbda568b8c3163c9d7e15c3d5a4b5d47693401d1b094928c1a8077b3538b73b",
                    ),
                ),
            ],
        ),
        Archive {
            name: "wthor",
            game: "reversi",
            about: "137,548 tournament games of 1977-2025, solved at 24 empties",
            size: "9.4 MB",
            maker: "Fédération Française d'Othello",
            terms: "a free download; no licence is stated",
            files: (1977..).zip(WTHOR_GAMES).map(wthor_file).collect(),
        },
        Archive {
            name: "ggs",
            game: "reversi",
            about: "the first ten files of the archive of the Generic Game Server",
            size: "not known; all 155 or so files are said to be several hundred MB",
            maker: "Michael Buro and the server's players",
            terms: "none were found",
            files: (1..=10).map(ggs_file).collect(),
        },
        Archive {
            name: "gomocup-2024",
            game: "gomoku",
            about: "the games of Gomocup 2024, of all rules and sizes",
            size: "not known",
            maker: "Gomocup",
            terms: "published for download; no licence is stated",
            files: vec![ArchiveFile::new(
                "https://gomocup.org/static/tournaments/2024/results/gomocup2024results.zip",
                // Its two freestyle leagues on 15x15.
                Known::LeastRecords(4776),
            )],
        },
    ]
}
