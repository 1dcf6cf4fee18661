//! The one spelling in which the server stores an amount: `0.5` is `500m`, and `1024Mi` is `1Gi`.

use serde_json::Value;

/// Each is a thousand times the one before. Amounts are counted in the first.
const DECIMAL: [&str; 8] = ["n", "u", "m", "", "k", "M", "G", "T"];
const BINARY: [&str; 5] = ["", "Ki", "Mi", "Gi", "Ti"];
const ONE: u128 = 1_000_000_000;

/// None for a spelling that is not known here.
pub fn canonical(value: &Value) -> Option<String> {
    let text = match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    let suffix = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number = text.strip_suffix(suffix)?;
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits: u128 = format!("{whole}{fraction}").parse().ok()?;
    let divisor = 10_u128.checked_pow(fraction.len().try_into().ok()?)?;

    let power_in = |suffixes: &[&str]| {
        (0..)
            .zip(suffixes)
            .find(|(_, known)| **known == suffix)
            .map(|(power, _)| power)
    };
    let unit = match power_in(&DECIMAL) {
        Some(power) => 1000_u128.pow(power),
        None => 1024_u128.pow(power_in(&BINARY)?) * ONE,
    };
    let amount = digits.checked_mul(unit)?.div_ceil(divisor);
    if amount == 0 {
        return Some("0".into());
    }
    let stays_binary = suffix.ends_with('i') && amount >= 1024 * ONE && amount.is_multiple_of(ONE);
    if stays_binary {
        Some(in_largest_unit(amount / ONE, 1024, &BINARY))
    } else {
        Some(in_largest_unit(amount, 1000, &DECIMAL))
    }
}

fn in_largest_unit(mut amount: u128, step: u128, suffixes: &[&str]) -> String {
    let mut power = 0;
    while amount.is_multiple_of(step) && power + 1 < suffixes.len() {
        amount /= step;
        power += 1;
    }
    format!("{amount}{}", suffixes[power])
}
