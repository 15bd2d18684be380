//! `grader course` with everything cached, against the `grade` runs that it stands for.

use std::io::{Cursor, Write};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::course::Course;
use crate::measure::{compare, cores, time_of};

const ASSIGNMENTS: usize = 10;
const CASES: usize = 5;
/// Students share this many different programs, which keeps the first, uncached run short.
const PROGRAMS: usize = 30;

pub fn cached() -> Result<()> {
    let term = write_term(300)?;
    grade_course(&term)?;
    compare(
        "300 students, 10 assignments, cached; the floor is ten `grade` runs that write the same files",
        7,
        Box::new(|| {
            (0..ASSIGNMENTS)
                .map(|number| grade_assignment(&term, number))
                .sum()
        }),
        vec![("course", Box::new(|| grade_course(&term)))],
    )?;

    let large_term = write_term(3000)?;
    grade_course(&large_term)?;
    compare(
        "3,000 students; the floor is `course` on 300",
        3,
        Box::new(|| grade_course(&term)),
        vec![("course", Box::new(|| grade_course(&large_term)))],
    )
}

fn grade_course(term: &Course) -> Result<Duration> {
    let mut grader = Command::new(env!("CARGO_BIN_EXE_grader"));
    grader.current_dir(term.path(""));
    time_of(grader.args([
        "course",
        "--cache-dir",
        "cache",
        "--jobs",
        &cores().to_string(),
    ]))
}

fn grade_assignment(term: &Course, number: usize) -> Result<Duration> {
    let arguments = format!(
        "hw{number}.zip --problem ex{number} --roster hw{number}.csv --sheet out/{number}.csv \
         --feedback out/{number}.zip --json out/{number}.json --html out/{number}.html"
    );
    time_of(term.grader(cores()).args(arguments.split_whitespace()))
}

/// Writes a term of Moodle downloads and worksheets. One student in twenty is absent, and some are late.
fn write_term(student_count: usize) -> Result<Course> {
    let term = Course::of_sums(0)?;
    term.write("out/.keep", "")?;
    let person = |student: usize| format!("First{student} Last{student},s{student}@example.edu");
    let roster: String = (0..student_count)
        .map(|student| format!("{student},{}\n", person(student)))
        .collect();
    term.write("roster.csv", format!("id,name,email\n{roster}"))?;

    let mut course_file = String::from("roster = 'roster.csv'\n");
    for number in 0..ASSIGNMENTS {
        for case in 0..CASES {
            term.write(
                format!("problems/ex{number}/hidden/{case}.in"),
                format!("{number} {case}\n"),
            )?;
            term.write(
                format!("problems/ex{number}/hidden/{case}.out"),
                format!("{}\n", number + case),
            )?;
        }
        let mut download = ZipWriter::new(Cursor::new(Vec::new()));
        let mut worksheet = String::from(
            "Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (submission),Last modified (grade),Feedback comments\n",
        );
        for student in 0..student_count {
            let participant = number * student_count + student;
            let mut time = String::from("-");
            if student % 20 != 0 {
                let path = format!(
                    "First{student} Last{student}_{participant}_assignsubmission_file/main.py"
                );
                download.start_file(path, SimpleFileOptions::default())?;
                writeln!(
                    download,
                    "# {}\nprint(sum(map(int, input().split())))",
                    student % PROGRAMS
                )?;
                time = format!("2026-03-0{} 12:00", 1 + student % 5);
            }
            worksheet += &format!(
                "Participant {participant},{},,10,{time},-,\n",
                person(student)
            );
        }
        term.write(format!("hw{number}.zip"), download.finish()?.into_inner())?;
        term.write(format!("hw{number}.csv"), worksheet)?;
        course_file += &format!(
            "[assignments.hw{number}]\nsubmissions = 'hw{number}.zip'\nsheet = 'hw{number}.csv'\n\
             problems = {{ ex{number} = 10 }}\ndue = 2026-03-04\nlate = {{ percent_per_day = 10 }}\n"
        );
    }
    term.write("course.toml", course_file)?;
    Ok(term)
}
