//! A cache of static values. Ordering, pruning and deepening all ask for the same ones, and a net's are costly.

/// Small enough to leave most of the processor's second-level cache to the net.
const ENTRIES: usize = 1 << 14;

/// Each entry is 48 bits of a position's hash, and then its value.
pub(crate) struct EvaluationCache(Box<[u64]>);

impl EvaluationCache {
    pub(crate) fn new() -> EvaluationCache {
        // Not 0, which may be the hash of an empty board.
        EvaluationCache(vec![crate::mix(1, 1); ENTRIES].into_boxed_slice())
    }

    /// The value of the position with this hash. It has to fit 16 bits.
    #[inline(always)]
    pub(crate) fn get_or<F: FnOnce() -> i32>(&mut self, hash: u64, evaluate: F) -> i32 {
        let entry = &mut self.0[hash as usize % ENTRIES];
        let check = hash >> 16;
        if *entry >> 16 != check {
            *entry = check << 16 | u64::from(evaluate() as u16);
        }
        i32::from(*entry as i16)
    }
}
