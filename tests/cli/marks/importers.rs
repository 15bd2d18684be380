//! Models of what each platform does with an uploaded file. Each follows the rules in the platform's
//! source or help pages, and panics where the platform would reject the file.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use super::records;

/// What an upload does to one student's mark.
#[derive(Debug, PartialEq)]
pub enum Effect {
    Set(f64),
    Excuse,
    Erase,
    Keep,
}

/// Moodle's `mod/assign/feedback/offline/importgradeslib.php`. Gives the effect and the comment, by
/// participant.
pub fn moodle_worksheet(text: &str) -> BTreeMap<u32, (Effect, String)> {
    let mut imported = BTreeMap::new();
    for record in records(text) {
        assert!(record.contains_key("Last modified (grade)"));
        let participant = record["Identifier"]
            .strip_prefix("Participant ")
            .unwrap()
            .parse()
            .unwrap();
        let maximum: f64 = record["Maximum Grade"].parse().unwrap();
        let grade = record["Grade"]
            .parse()
            .ok()
            .filter(|grade| (0.0..=maximum).contains(grade));
        imported.insert(
            participant,
            (
                grade.map_or(Effect::Keep, Effect::Set),
                record["Feedback comments"].clone(),
            ),
        );
    }
    imported
}

/// Moodle's `mod/assign/feedback/file/importziplib.php`. Gives each file's text, by the number of the
/// participant or group.
pub fn moodle_feedback(zip: &[u8]) -> BTreeMap<u32, String> {
    let mut imported = BTreeMap::new();
    for (path, text) in files_of(zip) {
        let parts: Vec<_> = path.splitn(5, '_').collect();
        assert_eq!(
            parts[2..],
            ["assignsubmission", "file", "/feedback.html"],
            "{path}"
        );
        assert!(imported.insert(parts[1].parse().unwrap(), text).is_none());
    }
    imported
}

/// Canvas's `lib/gradebook_importer.rb`. Gives the effect on one assignment, by the user's id.
pub fn canvas_gradebook(text: &str, assignment_id: u32) -> BTreeMap<u32, Effect> {
    assert!(text.starts_with("Student,ID,"));
    let mut imported = BTreeMap::new();
    for record in records(text)
        .iter()
        .filter(|record| !record["ID"].is_empty())
    {
        let mut cells = record.iter();
        let (_, cell) = cells
            .find(|(heading, _)| heading.ends_with(&format!(" ({assignment_id})")))
            .unwrap();
        let effect = match &**cell {
            "" => Effect::Erase,
            "EX" => Effect::Excuse,
            number => Effect::Set(number.parse().unwrap()),
        };
        imported.insert(record["ID"].parse().unwrap(), effect);
    }
    imported
}

/// Canvas's `infer_comment_context_from_filename`. Gives each file's text, by the user's id and the
/// attachment's.
pub fn canvas_feedback(zip: &[u8]) -> BTreeMap<(u32, u32), String> {
    let mut imported = BTreeMap::new();
    for (name, text) in files_of(zip) {
        let numbers: Vec<_> = name
            .split('_')
            .filter_map(|part| part.parse().ok())
            .collect();
        imported.insert((numbers[0], numbers[1]), text);
    }
    imported
}

/// Blackboard's "Work Offline With Grade Data": tab-separated UTF-16, matched by user name and by the
/// column's id. Gives the effect and the feedback, by user name.
pub fn blackboard_sheet(bytes: &[u8], column_id: u32) -> BTreeMap<String, (Effect, String)> {
    assert!(bytes.starts_with(b"\xff\xfe"));
    let (text, _) = encoding_rs::UTF_16LE.decode_with_bom_removal(bytes);
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .from_reader(text.as_bytes());
    let mut imported = BTreeMap::new();
    for record in reader.deserialize::<super::Record>().map(Result::unwrap) {
        let (_, cell) = record
            .iter()
            .find(|(heading, _)| heading.ends_with(&format!("|{column_id}")))
            .unwrap();
        let effect = cell.parse().map_or(Effect::Keep, Effect::Set);
        imported.insert(
            record["Username"].clone(),
            (effect, record["Feedback to Learner"].clone()),
        );
    }
    imported
}

pub fn files_of(zip: &[u8]) -> BTreeMap<String, String> {
    let mut archive = zip::ZipArchive::new(Cursor::new(zip)).unwrap();
    let count = archive.len();
    let read = |index| {
        let mut file = archive.by_index(index).unwrap();
        let mut text = String::new();
        file.read_to_string(&mut text).unwrap();
        (file.name().unwrap().to_string(), text)
    };
    (0..count).map(read).collect()
}
