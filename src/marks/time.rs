//! Reads due dates and the times of uploads, and counts the days between them.

use anyhow::{Context, Result, bail};
use jiff::civil::{DateTime, Time};
use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone};
use jiff::{Span, ZonedDateTime};

/// How Moodle's English language packs write a time, after the day of the week.
const MOODLE_FORMATS: [&str; 4] = [
    "%d %B %Y, %I:%M %p",
    "%B %d, %Y, %I:%M %p",
    "%d %B %Y, %H:%M",
    "%B %d, %Y, %H:%M",
];

/// A time as it was written.
#[derive(Clone, Copy)]
pub struct WrittenTime {
    clock: DateTime,
    /// The offset from UTC, if one was written.
    offset: Option<Offset>,
}

/// The time zone in which a course's times are compared.
pub enum CourseZone {
    Named(TimeZone),
    /// No zone is named, and the due date has this offset.
    Fixed(Offset),
    /// No zone is named, so times are compared as the platform's clock showed them.
    PlatformClock,
}

impl WrittenTime {
    /// A date alone means the end of that day.
    pub fn parse_due(text: &str) -> Option<Self> {
        Self::parse_iso(text, jiff::civil::time(23, 59, 59, 0))
    }

    /// A date alone means the start of that day.
    pub fn parse_upload(text: &str) -> Option<Self> {
        Self::parse_iso(text, Time::MIN).or_else(|| {
            let words = Vec::from_iter(text.split_once(',')?.1.split_whitespace()).join(" ");
            let clock = MOODLE_FORMATS
                .iter()
                .find_map(|format| DateTime::strptime(format, &words).ok())?;
            Some(Self {
                clock,
                offset: None,
            })
        })
    }

    fn parse_iso(text: &str, default_time: Time) -> Option<Self> {
        let text = text
            .trim()
            .replace(" UTC", "Z")
            .replace(" +", "+")
            .replace(" -", "-");
        let pieces = Pieces::parse(&text).ok()?;
        Some(Self {
            clock: pieces
                .date()
                .to_datetime(pieces.time().unwrap_or(default_time)),
            offset: pieces.to_numeric_offset(),
        })
    }
}

impl CourseZone {
    pub fn new(named: Option<&TimeZone>, due: WrittenTime) -> Self {
        match (named, due.offset) {
            (Some(zone), _) => Self::Named(zone.clone()),
            (None, Some(offset)) => Self::Fixed(offset),
            (None, None) => Self::PlatformClock,
        }
    }

    /// Fails if the time can be compared with the due date only by guessing a time zone.
    pub fn place(&self, time: WrittenTime) -> Result<ZonedDateTime> {
        let zone = match (self, time.offset) {
            (Self::Named(zone), _) => zone.clone(),
            (Self::Fixed(offset), Some(_)) => TimeZone::fixed(*offset),
            (Self::PlatformClock, None) => TimeZone::UTC,
            _ => bail!(
                "only one of {} and the due date has an offset from UTC; name the platform's time zone at the top of course.toml, as in time_zone = \"Europe/Berlin\"",
                time.clock
            ),
        };
        let placed = match time.offset {
            Some(offset) => offset
                .to_timestamp(time.clock)
                .map(|instant| instant.to_zoned_datetime(zone)),
            None => time.clock.to_zoned_datetime(zone),
        };
        placed.with_context(|| format!("{} is out of range", time.clock))
    }

    /// Gives `2026-03-01 23:59 (Europe/Berlin)`.
    pub fn describe(&self, time: &ZonedDateTime) -> String {
        let format = if time.second() == 0 {
            "%Y-%m-%d %H:%M"
        } else {
            "%Y-%m-%d %H:%M:%S"
        };
        let zone = match self {
            Self::Named(zone) => zone.iana_name().unwrap_or("UTC").to_owned(),
            Self::Fixed(_) => format!("UTC{}", time.strftime("%:z")),
            Self::PlatformClock => "in the platform's time zone".into(),
        };
        format!("{} ({zone})", time.strftime(format))
    }
}

/// The number of days from `due` to `upload`, rounded up. A day ends at the due date's time on the
/// clock, so it has 23 or 25 hours when the clocks change.
pub fn days_late(due: &ZonedDateTime, upload: &ZonedDateTime) -> Result<u32> {
    if upload <= due {
        return Ok(0);
    }
    let calendar_days = due.date().until(upload.date())?.get_days();
    let same_time_that_day = due.checked_add(Span::new().days(calendar_days))?;
    Ok(calendar_days.unsigned_abs() + u32::from(*upload > same_time_that_day))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn days(zone: Option<&str>, due: &str, upload: &str) -> Result<u32> {
        let due = WrittenTime::parse_due(due).unwrap();
        let zone = CourseZone::new(zone.map(|name| TimeZone::get(name).unwrap()).as_ref(), due);
        let upload = WrittenTime::parse_upload(upload).unwrap();
        days_late(&zone.place(due)?, &zone.place(upload)?)
    }

    #[test]
    fn each_day_begun_counts_in_every_form_of_time() {
        for (upload, expected) in [
            ("2026-02-01T10:00:00", 0),
            ("2026-03-01T23:59:00", 0),
            ("2026-03-01T23:59:01", 1),
            ("2026-03-02 23:59", 1),
            ("2026-03-03", 2),
            ("Monday, 2 March 2026, 12:05 AM", 1),
            ("Tuesday, March 3, 2026, 12:05\u{202f}PM", 2),
            ("Sunday, 1 March 2026, 11:59 PM", 0),
            ("Thursday, 5 March 2026, 13:00", 4),
        ] {
            assert_eq!(
                days(None, "2026-03-01T23:59:00", upload).unwrap(),
                expected,
                "{upload}"
            );
        }
        assert_eq!(days(None, "2026-03-01", "2026-03-01T23:59:59").unwrap(), 0);
        assert!(WrittenTime::parse_upload("02/03/2026 10:00").is_none());
    }

    #[test]
    fn a_day_follows_the_clock_when_the_clocks_change() {
        let berlin = |due, upload| days(Some("Europe/Berlin"), due, upload).unwrap();
        // 29 March has 23 hours, so the second day begins 23 hours after the due date.
        assert_eq!(berlin("2026-03-28T23:59:00", "2026-03-29T21:59:00Z"), 1);
        assert_eq!(berlin("2026-03-28T23:59:00", "2026-03-29T22:30:00Z"), 2);
        // 25 October has 25 hours.
        assert_eq!(
            berlin("2026-10-24T23:59:00", "2026-10-25 23:30:00 +0100"),
            1
        );
        assert_eq!(berlin("2026-10-24T23:59:00", "2026-10-25T23:30:00"), 1);
        assert_eq!(berlin("2026-10-24T23:59:00", "2026-10-25 23:00:00 UTC"), 2);
    }

    #[test]
    fn a_time_zone_is_never_guessed() {
        assert!(days(None, "2026-03-01T23:59:00", "2026-03-02T04:00:00Z").is_err());
        assert!(days(None, "2026-03-01T23:59:00-05:00", "2026-03-02T04:00:00").is_err());
        assert_eq!(
            days(None, "2026-03-01T23:59:00-05:00", "2026-03-02T04:00:00Z").unwrap(),
            0
        );
    }
}
