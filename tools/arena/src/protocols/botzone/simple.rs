//! The simple interaction in a game that we do not know. The platform has code for each game to turn its JSON into
//! lines, and in board games that code always lists the coordinates: `x y`, or `x0 y0 x1 y1` and so on.

use serde_json::Value;

/// The keys of a move in the order of its line, unless it is more than coordinates.
fn keys(request: &Value) -> Option<Vec<&str>> {
    let mut keys = Vec::new();
    for (key, value) in request.as_object()? {
        let number = key.strip_prefix(['x', 'y'])?;
        if !value.is_i64() || !number.bytes().all(|letter| letter.is_ascii_digit()) {
            return None;
        }
        keys.push((number, key.as_str()));
    }
    keys.sort();
    Some(Vec::from_iter(keys.into_iter().map(|(_, key)| key))).filter(|keys| !keys.is_empty())
}

pub(super) fn request_line(request: &Value) -> Option<String> {
    let numbers = keys(request)?
        .into_iter()
        .map(|key| request[key].to_string());
    Some(Vec::from_iter(numbers).join(" "))
}

/// The move in a line, which has the keys of the request.
pub(super) fn response(request: &Value, line: &str) -> Option<Value> {
    let keys = keys(request)?;
    let numbers: Vec<i64> = line
        .split_whitespace()
        .map(|word| word.parse().ok())
        .collect::<Option<_>>()?;
    (numbers.len() == keys.len()).then(|| Value::from_iter(keys.into_iter().zip(numbers)))
}

#[test]
fn coordinates_go_point_by_point() {
    use serde_json::json;
    let request = json!({ "x0": 1, "x1": 3, "y0": 2, "y1": -4 });
    assert_eq!(request_line(&request).unwrap(), "1 2 3 -4");
    assert_eq!(response(&request, " 1 2  3 -4").unwrap(), request);
    for line in ["1 2 3", "1 2 3 4 5", "1 2 3 x", "1 2 3 4.5", ""] {
        assert_eq!(response(&request, line), None, "{line}");
    }
    assert_eq!(request_line(&json!({ "x": 1, "y": 1, "width": 9 })), None);
}
