use super::cpu::Kernels;

/// So a run that asks for an instruction set cannot pass without testing it.
#[test]
fn the_kernels_that_are_asked_for_are_among_those_tested() {
    let name = super::instruction_set().unwrap();
    assert!(Kernels::present().iter().any(|kernels| kernels.0 == name));
}

#[test]
fn aligned_numbers_are_zeros_on_a_cache_line_or_a_huge_page() {
    for (count, alignment) in [
        (1, 64),
        (1000, 64),
        (1 << 19, 2 << 20),
        (3_000_001, 2 << 20),
    ] {
        let numbers = super::AlignedNumbers::zeros(count);
        assert_eq!(numbers.len(), count);
        assert_eq!(numbers.as_ptr() as usize % alignment, 0);
        assert!(numbers.iter().all(|&number| number == 0));
    }
}
