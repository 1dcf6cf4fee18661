//! Kubernetes's quantities, such as `250m`, `1.5Gi` and `2e3`.

const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];

/// One whole unit.
pub const ONE: i64 = 1000;

/// In thousandths, rounded up. None if it is no quantity, or a negative one.
pub fn parse(text: &str) -> Option<i64> {
    let text = text.strip_prefix('+').unwrap_or(text);
    let is_of_number = |c: char| c.is_ascii_digit() || c == '.';
    let (number, suffix) = text.split_at(text.find(|c| !is_of_number(c)).unwrap_or(text.len()));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let mut digits: u128 = [whole, fraction].concat().parse().ok()?;

    let mut exponent = 3 - i32::try_from(fraction.len()).ok()?;
    if let Some(place) = BINARY.iter().position(|known| *known == suffix) {
        digits = digits.saturating_mul(1 << (10 * (place + 1)));
    } else if let Some(place) = DECIMAL.iter().position(|known| *known == suffix) {
        exponent += 3 * (place as i32 - 3);
    } else {
        exponent += i32::from(suffix.strip_prefix(['e', 'E'])?.parse::<i16>().ok()?);
    }
    let scale = 10u128.saturating_pow(exponent.unsigned_abs());
    let thousandths = if exponent < 0 {
        digits.div_ceil(scale)
    } else {
        digits.saturating_mul(scale)
    };
    Some(thousandths.try_into().unwrap_or(i64::MAX))
}

/// As people write it.
pub fn in_words(thousandths: i64) -> String {
    if thousandths % ONE != 0 {
        return format!("{thousandths}m");
    }
    let number = thousandths / ONE;
    let binary = BINARY
        .iter()
        .zip(1..)
        .map(|(suffix, power)| (*suffix, 1024_i64.pow(power)));
    let decimal = [
        ("M", 1_000_000),
        ("G", 1_000_000_000),
        ("T", 1_000_000_000_000),
    ];
    let exact = binary
        .chain(decimal)
        .filter(|(_, unit)| number > 0 && number % unit == 0);
    let (suffix, unit) = exact.max_by_key(|&(_, unit)| unit).unwrap_or(("", 1));
    format!("{}{suffix}", number / unit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_read_exactly() {
        for (text, thousandths) in [
            ("2", 2000),
            ("0.1", 100),
            (".5", 500),
            ("250m", 250),
            ("1500u", 2),
            ("1k", 1_000_000),
            ("1.5Ki", 1_536_000),
            ("+2e3", 2_000_000),
            ("12E-3", 12),
            ("1G", 1_000_000_000_000),
            ("9Ei", i64::MAX),
            ("1e999", i64::MAX),
        ] {
            assert_eq!(parse(text), Some(thousandths), "{text}");
        }
        for text in ["", "m", "-1", "1.2.3", "1GB", "1 Gi", "${CPU}"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }

    #[test]
    fn amounts_are_written_as_they_are_read() {
        for text in ["2500m", "3", "512Mi", "2Gi", "1G", "1500M", "1000", "0"] {
            assert_eq!(in_words(parse(text).unwrap()), text);
        }
    }
}
