//! Results and marks as text without colours, for the reports that other programs display.

mod marks;
mod results;

pub use marks::{class_results, feedback, feedback_notices};
pub use results::{full_result, headline, skipped_files, totals};
