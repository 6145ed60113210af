//! Functions whose last digits are the same on every platform, as those of `std` are not.
//! Node counts depend on them.

/// e to the power `x`, within 1% for `x` from -8 to 8.
pub(crate) fn exp(x: f64) -> f64 {
    (0..12).fold(1.0 + x / 4096.0, |power, _| power * power)
}

/// The natural logarithm of a number of at least 1, within 0.006.
pub(crate) fn log(x: f32) -> f32 {
    let bits = x.to_bits();
    let exponent = (bits >> 23) as f32 - 127.0;
    let fraction = (bits & 0x7f_ffff) as f32 / 8_388_608.0;
    std::f32::consts::LN_2 * (exponent + fraction + 0.346 * fraction * (1.0 - fraction))
}
