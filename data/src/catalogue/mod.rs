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
    /// The address of each file, with the SHA-256 that a copy of it was seen to have.
    pub files: Vec<(String, Option<&'static str>)>,
}

const EGAROUCID: &str = "https://github.com/Nyanyan/Egaroucid/releases/download";

/// Every archive that evalsmith knows of.
pub fn catalogue() -> Vec<Archive> {
    let egaroucid = |name, about, size, files: &[(&str, Option<&'static str>)]| Archive {
        name,
        game: "reversi",
        about,
        size,
        maker: "Takuto Yamana",
        terms: "free to use, also for training; may not be redistributed; credit is welcome",
        files: files
            .iter()
            .map(|(path, sha256)| (format!("{EGAROUCID}/{path}"), *sha256))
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
            files: vec![(
                "https://skatgame.net/mburo/logbook.gam.gz".to_string(),
                Some("c676f3febe491333b93f4a91b04579ea9b5c78917d4f4dcc7e8ab7bcf47b02d8"),
            )],
        },
        egaroucid(
            "egaroucid",
            "2,000,000 games of Egaroucid 6.3.0",
            "241 MB unpacked",
            &[("transcript/Egaroucid_Transcript.zip", None)],
        ),
        egaroucid(
            "egaroucid-boards",
            "25,514,097 scored boards of Egaroucid 7.5.1",
            "402 MB",
            &[("training_data/Egaroucid_Train_Data.zip", None)],
        ),
        egaroucid(
            "egaroucid-v0002",
            "52,000,000 games of Egaroucid 7.8.0 against Edax",
            "2.6 GB",
            &[
                (
                    "training_data_v0002/Egaroucid_Train_Data_v0002_0.zip",
                    Some("7123a56b647985b17f90b864e00ae5851cb015296315432965f4ad224ca7c87a"),
                ),
                (
                    "training_data_v0002/Egaroucid_Train_Data_v0002_1.zip",
                    Some("9bbda568b8c3163c9d7e15c3d5a4b5d47693401d1b094928c1a8077b3538b73b"),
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
            files: (1977..=2025)
                .map(|year| (format!("https://www.ffothello.org/wthor/base/WTH_{year}.wtb"), None))
                .collect(),
        },
        Archive {
            name: "ggs",
            game: "reversi",
            about: "the first ten files of the archive of the Generic Game Server",
            size: "not known; all 155 or so files are said to be several hundred MB",
            maker: "Michael Buro and the server's players",
            terms: "none were found",
            files: (1..=10)
                .map(|part| {
                    (format!("https://skatgame.net/mburo/ggs/game-archive/Othello/Othello.{part:02}e4.ggf.bz2"), None)
                })
                .collect(),
        },
        Archive {
            name: "gomocup-2024",
            game: "gomoku",
            about: "the games of Gomocup 2024, of all rules and sizes",
            size: "not known",
            maker: "Gomocup",
            terms: "published for download; no licence is stated",
            files: vec![(
                "https://gomocup.org/static/tournaments/2024/results/gomocup2024results.zip".to_string(),
                None,
            )],
        },
    ]
}
