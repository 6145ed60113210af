//! Constants in C.

use crate::export::source::features::Constant;
use std::fmt::Display;

pub(super) fn define(name: &str, value: impl Display) -> String {
    format!("#define EVALSMITH_{name} {value}\n")
}

pub(super) fn array<T: ToString>(
    kind: &str,
    name: &str,
    numbers: impl IntoIterator<Item = T>,
) -> String {
    let numbers: Vec<String> = numbers
        .into_iter()
        .map(|number| number.to_string())
        .collect();
    let lines: Vec<String> = numbers.chunks(24).map(|line| line.join(",")).collect();
    format!(
        "static const {kind} evalsmith_{name}[] = {{\n{}\n}};\n",
        lines.join(",\n")
    )
}

/// No string may need an escape.
pub(super) fn strings(name: &str, strings: &[impl Display]) -> String {
    let lines: String = strings
        .iter()
        .map(|string| format!("\"{string}\",\n"))
        .collect();
    format!("static const char *const evalsmith_{name}[] = {{\n{lines}}};\n")
}

pub(super) fn constant(constant: &Constant) -> String {
    match constant {
        Constant::Comment(text) => format!("/* {text} */\n"),
        Constant::Number(name, value @ ..0) => define(name, format!("({value})")),
        Constant::Number(name, value) => define(name, value),
        Constant::Array(name, numbers) => array("int", name, numbers),
    }
}
