//! Timestamps, without the weight of a date library in every policy.

/// Seconds since the Unix epoch for a time as the API server writes it: `2026-01-05T10:00:00Z`.
pub(crate) fn parse(text: &str) -> Option<i64> {
    let number = |from: usize, to: usize| text.get(from..to)?.parse::<i64>().ok();
    let (year, month, day) = (number(0, 4)?, number(5, 7)?, number(8, 10)?);
    let (hour, minute, second) = (number(11, 13)?, number(14, 16)?, number(17, 19)?);
    let days = day_number(year, month, day) - day_number(1970, 1, 1);
    Some(days * 86_400 + hour * 3600 + minute * 60 + second)
}

/// Counts days from March of the year 0. Starting each year in March puts its leap day last.
fn day_number(year: i64, month: i64, day: i64) -> i64 {
    let (years, months) = if month > 2 {
        (year, month - 3)
    } else {
        (year - 1, month + 9)
    };
    let leap_days = years / 4 - years / 100 + years / 400;
    // From March on, the lengths of months repeat every five months, which have 153 days.
    let days_before_month = (153 * months + 2) / 5;
    years * 365 + leap_days + days_before_month + day
}

#[test]
fn agrees_with_known_instants() {
    assert_eq!(parse("1970-01-01T00:00:00Z"), Some(0));
    assert_eq!(parse("2024-02-29T12:30:15Z"), Some(1_709_209_815));
    assert_eq!(parse("yesterday"), None);
}
