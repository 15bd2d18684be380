//! Rosters, sheets, a term's marks, and the students' kit.

mod course;
mod faulty_problems;
mod importers;
mod kit;
mod matching;
mod platforms;
mod rosters;

use std::collections::BTreeMap;

use crate::support::*;

const RIGHT: &str = "print(sum(map(int, input().split())))\n";
/// Passes the sample, and fails the hidden case.
const WRONG: &str = "print(3)\n";

type Record = BTreeMap<String, String>;

/// The rows of a comma-separated table, each by its headings.
fn records(text: &str) -> Vec<Record> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

/// One column of the table in a file.
fn column(workspace: &Workspace, file: &str, heading: &str) -> Vec<String> {
    records(&workspace.read(file))
        .iter()
        .map(|record| record[heading].clone())
        .collect()
}

/// Writes `download.zip` as Moodle would, from each folder's `NAME_ID` and source.
fn write_moodle_download(workspace: &Workspace, uploads: &[(&str, &str)]) {
    let entry = |&(folder, source): &(&str, &str)| {
        (
            format!("{folder}_assignsubmission_file/sum.py"),
            source.to_owned(),
        )
    };
    workspace.write("download.zip", zip(uploads.iter().map(entry)));
}

/// A Moodle worksheet with a highest mark of 20, from each participant's number, name and time of upload.
fn worksheet(participants: &[(u32, &str, &str)]) -> String {
    let mut text = String::from(
        "\u{feff}Identifier,\"Full name\",\"Email address\",Grade,\"Maximum Grade\",\"Last modified (submission)\",\"Last modified (grade)\",\"Feedback comments\"\n",
    );
    for (number, name, time) in participants {
        let mailbox = name.split(' ').next().unwrap().to_lowercase();
        text += &format!(
            "\"Participant {number}\",\"{name}\",{mailbox}@example.edu,,20.00,\"{time}\",-,\n"
        );
    }
    text
}
