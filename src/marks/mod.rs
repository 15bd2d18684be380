//! Adds a roster and a course's rules to a report: which work is whose, how late it was, and what
//! the teacher overrode. The gradebook in `report/` turns those facts into marks.

mod class;
mod course;
mod lateness;
mod time;

mod matching;

mod roster;

pub use class::Class;
pub use course::{Course, CourseAssignment};
pub use roster::{ColumnChoice, Roster, Sheet, SheetEntry};
