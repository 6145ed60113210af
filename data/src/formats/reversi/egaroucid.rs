//! Takuto Yamana's Egaroucid archives: boards with scores, and the random openings of the transcripts.

use crate::formats::common::boards::Board;
use crate::formats::grammar::{Context, Grammar, Layout};
use crate::records::LabelKind;
use crate::replay::{Parsed, Rules};
use evalsmith_engine::{Color, Error};

pub(super) const GRAMMAR: Grammar = Grammar::new("board-score", Layout::Lines { resembles, parse });

/// The 6.3.0 games open with 10 to 19 random moves, and do not say how many.
const RANDOM_MOVES_6_3_0: usize = 19;
/// From this many moves on, which make 16 discs, a published board has the result of a game and no search score.
const FIRST_RESULT: usize = 12;

fn resembles(rules: &Rules, line: &str) -> bool {
    Board::split(rules, line).is_some_and(|board| !board.has_side() && board.has_score())
}

/// `X`, or in NTest's solver files `b`, is the side to move, whose colour is not stored; it is read as Black.
fn parse(context: &Context, line: &str) -> Parsed {
    let board = Board::split(context.rules, line).filter(Board::has_score);
    let mut board =
        board.ok_or_else(|| Error::new("expected a board of X, O and -, and a score"))?;
    board.side = board.side.or(Some(Color::Black));
    let mut entry = board.parse(context.rules)?;
    let is_published = || {
        ["egaroucid_7_5_1", "egaroucid_train_data"]
            .iter()
            .any(|name| context.path.contains(name))
    };
    if entry.line.ply(0) >= FIRST_RESULT && is_published() {
        entry
            .labels
            .iter_mut()
            .flatten()
            .for_each(|label| label.kind = LabelKind::Result);
    }
    Ok(entry)
}

pub(crate) fn random_opening(path: &str, first_line: &str) -> Option<usize> {
    let path = path.to_lowercase();
    let mut checksum = flate2::Crc::new();
    checksum.update(first_line.to_lowercase().as_bytes());
    if path.contains("egaroucid_6_3_0")
        || path.contains("egaroucid_transcript")
        || FIRST_LINES_6_3_0.contains(&checksum.sum())
    {
        return Some(RANDOM_MOVES_6_3_0);
    }
    // In the v0002 set, a file's folder is named for the number of random moves.
    let folder = path
        .rsplit(['/', '\\'])
        .nth(1)?
        .parse()
        .ok()
        .filter(|moves| (8..60).contains(moves));
    folder.filter(|_| path.contains("v0002") || path.contains("egaroucid"))
}

/// The CRC-32 of the first line of each 6.3.0 file, to know one that was moved or renamed.
const FIRST_LINES_6_3_0: [u32; 200] = [
    0x01c3e60b, 0x02156ed0, 0x053bc717, 0x056831c2, 0x07d0b82c, 0x09d1b9b6, 0x0b899177, 0x0bc1a55e,
    0x0c002b37, 0x0c1baea1, 0x0f4a5ced, 0x0f8ab233, 0x0f93c332, 0x1071947a, 0x11755b16, 0x11f3a2c9,
    0x12309af0, 0x14333199, 0x1479dfc5, 0x18edf858, 0x18f6123a, 0x1978b364, 0x19ac7b44, 0x1a7dcf0f,
    0x229b928a, 0x2361ea41, 0x23c3497d, 0x24267b59, 0x24c72106, 0x265b846d, 0x2a297b45, 0x2bf14c60,
    0x2c24e4fd, 0x2c4fd212, 0x2d35d770, 0x2de393c7, 0x324c5cae, 0x32729891, 0x327d3286, 0x3366c21f,
    0x3485eae1, 0x34d9f72f, 0x353af50d, 0x357d9299, 0x380af707, 0x3ceca323, 0x3d5ccee5, 0x3d74de9f,
    0x3e941a3a, 0x3ed26b34, 0x3f9df120, 0x405ccb99, 0x417dc4a1, 0x41fc00e7, 0x42652eb6, 0x4298ea06,
    0x4454758d, 0x45c78f7d, 0x45e71a64, 0x46c41084, 0x481962e5, 0x483a5401, 0x487b2820, 0x487d11a4,
    0x49c76cb8, 0x4c5db747, 0x4d6b5403, 0x4ebf4cb8, 0x5008c610, 0x501c8b64, 0x52642cf2, 0x53700c7e,
    0x5510d92b, 0x592788c3, 0x5a032556, 0x5c3e8fc4, 0x5c58bc7f, 0x5c796520, 0x5d54831e, 0x5ee7bbfd,
    0x5fa3c046, 0x5ff2c423, 0x6149399c, 0x63441816, 0x635b45ec, 0x637c092a, 0x63a804d3, 0x67e7f5b7,
    0x692f525e, 0x69946b67, 0x69d27f57, 0x6c29bc12, 0x71215280, 0x72442292, 0x744d3e5a, 0x7487c043,
    0x75bde847, 0x76430b4c, 0x7af207b1, 0x7bf573b8, 0x7c12c9e8, 0x821b4c3d, 0x83391f82, 0x8376c730,
    0x838f9d8b, 0x83adda3c, 0x873449c1, 0x8adf3305, 0x8c7cb820, 0x8cdd0485, 0x8dac196b, 0x90476cfb,
    0x915c6ae0, 0x91cd78ca, 0x9384a62f, 0x93c68077, 0x945903a6, 0x951d818d, 0x966e3e94, 0x96f784a0,
    0x974cd8f7, 0x9afc130e, 0x9dccb484, 0x9e642430, 0x9e9c776b, 0x9ec1b4a3, 0xa230efca, 0xa362a6e7,
    0xa3f962aa, 0xa6a17fb0, 0xa7e828ff, 0xa879ec64, 0xa99f0692, 0xaa613845, 0xac13d953, 0xae49d469,
    0xae9cb7f9, 0xaf6972d6, 0xb1e579ac, 0xb2010f7d, 0xb2b9f7a6, 0xb43b9e6c, 0xb71ef09e, 0xb7bd62c6,
    0xb8a80f7d, 0xb9aa7790, 0xbd3790f8, 0xbe58f866, 0xbfb115eb, 0xc0d14baf, 0xc2b285d1, 0xc579aab1,
    0xc5a0aabf, 0xc61fbc15, 0xc641eebe, 0xc6ef2e19, 0xc7a543b3, 0xc7f2d64a, 0xc9fcef3c, 0xcbb23523,
    0xccb3dfa9, 0xcdca01ab, 0xced6c4ee, 0xcfc0c193, 0xcfdd9bcf, 0xd4a5976c, 0xd5f2a240, 0xd6470666,
    0xd77f0a6a, 0xd7dbcc79, 0xdc2bded0, 0xdc7b5001, 0xdd4fe0a1, 0xdd5c38b0, 0xdebd3f0a, 0xdf1121ed,
    0xe0cf6651, 0xe112cd9a, 0xe2b6e048, 0xe3041fa6, 0xe49e7601, 0xe4a2bbb4, 0xe670f93e, 0xeacec135,
    0xece6c32e, 0xf05b3796, 0xf10c51ac, 0xf39dc600, 0xf49df72e, 0xf5d2d442, 0xf89914f7, 0xf9f44b67,
    0xfa825c6b, 0xfc496a13, 0xfc4ad12c, 0xfcbc2ef3, 0xfe4be3cb, 0xfe768280, 0xfed8d574, 0xfef40d5d,
];
