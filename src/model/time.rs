//! Instants and spans. The only module that uses chrono.

use std::fmt;
use std::time::{Duration, SystemTime};

use chrono::{DateTime, NaiveDate, NaiveDateTime, SecondsFormat, SubsecRound, TimeDelta, Utc};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub const MINUTE: Duration = Duration::from_secs(60);
pub const HOUR: Duration = Duration::from_secs(60 * 60);
pub const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// An instant, to the millisecond, written as RFC 3339 in UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(DateTime<Utc>);

impl Time {
    /// Reads a date, with or without a time, in any spelling that is not ambiguous. No zone means
    /// UTC.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let zoned = DateTime::parse_from_rfc3339(text)
            .or_else(|_| DateTime::parse_from_rfc2822(text))
            .or_else(|_| DateTime::parse_from_str(text, "%Y-%m-%dT%H:%M:%S%.f%z"));
        if let Ok(time) = zoned {
            return Some(Self(time.to_utc()));
        }
        let plain = text
            .trim_end_matches(['Z', 'z'])
            .trim_end_matches(" UTC")
            .replace('/', "-");
        parse_without_zone(&plain).map(|time| Self(time.and_utc()))
    }

    pub fn plus(self, span: Duration) -> Self {
        TimeDelta::from_std(span)
            .ok()
            .and_then(|span| self.0.checked_add_signed(span))
            .map_or(self, Self)
    }

    pub fn minus(self, span: Duration) -> Self {
        TimeDelta::from_std(span)
            .ok()
            .and_then(|span| self.0.checked_sub_signed(span))
            .map(Self)
            .unwrap_or_default()
    }

    /// The time since `earlier`; zero if that is later.
    pub fn since(self, earlier: Self) -> Duration {
        (self.0 - earlier.0).to_std().unwrap_or_default()
    }

    pub fn start_of_day(self) -> Self {
        Self(
            self.0
                .date_naive()
                .and_time(chrono::NaiveTime::MIN)
                .and_utc(),
        )
    }

    /// For people: `2026-01-02 03:04 UTC`.
    pub fn to_the_minute(self) -> String {
        self.0.format("%Y-%m-%d %H:%M UTC").to_string()
    }

    /// `03:04:05Z`.
    pub fn time_of_day(self) -> String {
        self.0.format("%H:%M:%SZ").to_string()
    }

    /// For file names: `20260102T030405Z`.
    pub fn compact(self) -> String {
        self.0.format("%Y%m%dT%H%M%SZ").to_string()
    }
}

fn parse_without_zone(text: &str) -> Option<NaiveDateTime> {
    // Without a four-digit year in front, only a month's name rules out a second reading.
    let year_first = text.bytes().take_while(u8::is_ascii_digit).count() >= 4;
    if !year_first {
        return parse_date(text, &["%d %B %Y", "%B %d, %Y", "%B %d %Y", "%d-%B-%Y"]);
    }
    for format in [
        "%Y-%m-%dT%H:%M:%S%.f",
        "%Y-%m-%d %H:%M:%S%.f",
        "%Y-%m-%dT%H:%M",
        "%Y-%m-%d %H:%M",
    ] {
        if let Ok(time) = NaiveDateTime::parse_from_str(text, format) {
            return Some(time);
        }
    }
    parse_date(text, &["%Y-%m-%d", "%Y.%m.%d", "%Y%m%d", "%Y年%m月%d日"])
}

/// The start of that day.
fn parse_date(text: &str, formats: &[&str]) -> Option<NaiveDateTime> {
    let date = formats
        .iter()
        .find_map(|format| NaiveDate::parse_from_str(text, format).ok())?;
    date.and_hms_opt(0, 0, 0)
}

impl From<SystemTime> for Time {
    fn from(time: SystemTime) -> Self {
        Self(DateTime::<Utc>::from(time).trunc_subsecs(3))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.to_rfc3339_opts(SecondsFormat::Millis, true))
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Self::parse(&text)
            .ok_or_else(|| serde::de::Error::custom(format!("`{text}` is not a date")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_read_as_people_spell_them() {
        for text in [
            "2026-02-03",
            "2026/2/3",
            "2026.02.03",
            "20260203",
            "2026年2月3日",
            "3 Feb 2026",
            "February 3, 2026",
            "2026-02-03 00:00",
            "2026-02-03T00:00:00",
            "2026-02-03T09:00:00+09:00",
            "2026-02-03T09:00:00+0900",
            "Tue, 3 Feb 2026 00:00:00 +0000",
        ] {
            assert_eq!(
                Time::parse(text).map(|t| t.to_string()).as_deref(),
                Some("2026-02-03T00:00:00.000Z"),
                "{text}"
            );
        }
    }

    #[test]
    fn an_ambiguous_date_is_not_guessed() {
        for text in [
            "03/02/2026",
            "3-2-26",
            "03.02.2026",
            "01/02/03 10:00",
            "soon",
        ] {
            assert_eq!(Time::parse(text), None, "{text}");
        }
    }
}
