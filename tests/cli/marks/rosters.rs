//! Rosters as people save them.

use std::fs;

use super::*;

/// A class in which José is right, Ann is wrong, and nobody else handed in work.
fn graded_class() -> Workspace {
    let workspace = Workspace::new();
    workspace.submit("José Núñez", "py", RIGHT);
    workspace.submit("0042", "py", WRONG);
    workspace.run("grade --json report.json");
    workspace
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

/// The smallest workbook that holds `rows`. A cell that is all digits becomes a number.
fn workbook(rows: &[&[&str]]) -> Vec<u8> {
    let cell = |text: &&str| match text.parse::<u32>() {
        Ok(number) => format!("<c><v>{number}</v></c>"),
        Err(_) => format!("<c t=\"inlineStr\"><is><t>{text}</t></is></c>"),
    };
    let rows: String = rows
        .iter()
        .map(|row| format!("<row>{}</row>", String::from_iter(row.iter().map(cell))))
        .collect();
    let relationship = |kind: &str, target: &str| {
        format!(
            "<Relationships><Relationship Id=\"r1\" Type=\"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}\" Target=\"{target}\"/></Relationships>"
        )
    };
    zip([
        ("_rels/.rels", relationship("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", "<workbook xmlns:r=\"http://schemas.openxmlformats.org/officeDocument/2006/relationships\"><sheets><sheet name=\"A\" sheetId=\"1\" r:id=\"r1\"/></sheets></workbook>".into()),
        ("xl/_rels/workbook.xml.rels", relationship("worksheet", "worksheets/sheet1.xml")),
        ("xl/worksheets/sheet1.xml", format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ])
}

#[test]
fn every_usual_form_gives_the_marks_of_a_clean_file_and_comes_back_in_that_form() {
    let workspace = graded_class();
    // Each `@` stands for a mark's cell, which is empty before and holds 100, 0 and 0 after.
    for form in [
        "id,name,grade\n1,José Núñez,@\n0042,Ann Lee,@\n3,Cy Diaz,@\nTotal,,\n",
        "\u{feff}ID;NAME;Grade\r\n1;José Núñez;@\r\n42;Ann Lee;@\r\n3;Cy Diaz;@",
        "Student ID\tFull Name\tMark\n1\tJose\u{301} Nu\u{301}n\u{303}ez\t@\n=\"0042\"\tAnn Lee\t@\n3\tCy Diaz\t@\n",
        "Class list 2026,,\n,,\n\n id , name ,score\n1,\"Núñez, José\",@\n,,\n'0042,\"Lee, Ann\",@\n3,\"Diaz, Cy\",@\n,,\n",
        "Last name,First name,ID,Points\rNÚÑEZ,José,1,@\rLee,Ann,0042,@\rDiaz,Cy,3,@\r",
    ] {
        let marked = form.replacen('@', "100", 1).replace('@', "0");
        let encodings: [fn(&str) -> Vec<u8>; 2] = [
            |text| text.into(),
            |text| utf16(text.trim_start_matches('\u{feff}')),
        ];
        for encode in encodings {
            workspace.write("roster.csv", encode(&form.replace('@', "")));
            workspace
                .run("merge report.json --roster roster.csv --sheet marked.csv")
                .assert_exit(1);
            assert_eq!(
                fs::read(workspace.path("marked.csv")).unwrap(),
                encode(&marked),
                "{form}"
            );
        }
    }
}

#[test]
fn a_workbook_is_read_and_comes_back_as_csv() {
    let workspace = graded_class();
    workspace.write(
        "roster.xlsx",
        workbook(&[
            &["Class list"],
            &["ID", "Name"],
            &["1", "José Núñez"],
            &["42", "=Ann Lee"],
        ]),
    );
    workspace
        .run("merge report.json --roster roster.xlsx --sheet marked.xlsx")
        .assert_exit(2)
        .assert_printed(".csv");
    workspace
        .run("merge report.json --roster roster.xlsx --sheet marked.csv")
        .assert_exit(1);
    assert_eq!(
        workspace.read("marked.csv"),
        "\u{feff}Class list,\r\nID,Name,Grade\r\n1,José Núñez,100\r\n42,'=Ann Lee,0\r\n"
    );
}

#[test]
fn a_roster_that_cannot_be_trusted_is_refused_with_its_cause() {
    let workspace = graded_class();
    let rosters: [(&[u8], _); _] = [
        (b"", "has no headings"),
        (b"1,Jose\n42,Ann Lee\n", "has no headings"),
        (b"id,name\n", "lists nobody"),
        (
            b"id,name\n1,Jos\xe9\n",
            "roster.csv:2: this line is not UTF-8",
        ),
        (
            b"id,name\n1,Lee, Ann\n",
            "roster.csv:2: this row has more cells",
        ),
        (
            b"id,name\n1,\"Ann\n2,Bob\n",
            "a quotation mark is not closed",
        ),
        (b"id,name\n1,Ann\n1,Bob\n", "`1` is on line 2 too"),
        (
            b"id,name\n2.02612E+11,Ann\n",
            "a spreadsheet has rounded an id",
        ),
        (b"id,name\n8,Pat Quinn\n", "none of the work matches anyone"),
        (b"id,max\n1,1.000\n", "can be read in two ways"),
        (
            b"id,max\n1,10\n42,\n",
            "roster.csv:3: this row has no highest mark",
        ),
        (b"id\n42\n0042\n", "is on line 2 too"),
        (b"PK\x03\x04 cut short", "as an .xlsx workbook"),
    ];
    for (roster, message) in rosters {
        workspace.write("roster.csv", roster);
        workspace
            .run("merge report.json --roster roster.csv --sheet marked.csv")
            .assert_exit(2)
            .assert_printed(message);
        assert!(!workspace.path("marked.csv").exists());
    }
}
