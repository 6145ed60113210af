use super::cpu::Kernels;

/// So a run that asks for an instruction set cannot pass without testing it.
#[test]
fn the_kernels_that_are_asked_for_are_among_those_tested() {
    let name = super::instruction_set().unwrap();
    assert!(Kernels::present().iter().any(|kernels| kernels.0 == name));
}
