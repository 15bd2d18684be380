//! Zips whose names are in a legacy encoding, as Windows Explorer writes them.

use bstr::ByteSlice;

use super::discovery::dry_run_lines;
use crate::support::*;

const NOTO: &[u8] = b"\x94\\\x93o";
const NODA: &[u8] = b"\x94\\\x93c";
/// `アユミ` in Shift JIS, whose last byte looks like the `~` of an editor's backup.
const AYUMI: &[u8] = b"\x83A\x83\x86\x83~";

const MADE_ON_WINDOWS: u8 = 0;
const MADE_ON_UNIX: u8 = 3;

/// A zip of small programs, with exactly these bytes as their names and no mark of UTF-8.
fn unmarked_zip(system: u8, names: &[Vec<u8>]) -> Vec<u8> {
    let stand_in = |index: usize| format!("{index:Q<width$}", width = names[index].len());
    let mut bytes = zip((0..names.len()).map(|index| (stand_in(index), "print()")));
    for (index, name) in names.iter().enumerate() {
        bytes = bytes.replace(stand_in(index), name);
    }
    let headers: Vec<_> = bytes.find_iter(b"PK\x01\x02").collect();
    for header in headers {
        bytes[header + 5] = system;
    }
    bytes
}

/// Writes `class.zip`, in which each of `people` has a file named `template` with them for `@`.
fn write_class(workspace: &Workspace, template: &str, people: &[&[u8]]) {
    let name_of = |person: &&[u8]| template.as_bytes().replace("@", person);
    let names: Vec<_> = people.iter().map(name_of).collect();
    workspace.write("class.zip", unmarked_zip(MADE_ON_WINDOWS, &names));
}

#[test]
fn a_byte_that_looks_like_a_backslash_never_merges_two_people() {
    let workspace = Workspace::new();
    for template in ["@/sum.py", "@\\sum.py", "sum/@.py", "sum\\@.py", "@.py"] {
        write_class(&workspace, template, &[NOTO, NODA, AYUMI]);
        let mut lines = dry_run_lines(&workspace, "class.zip --problem sum");
        lines.dedup();
        assert_eq!(lines.len(), 3, "{template}: {lines:?}");
        assert_eq!(
            dry_run_lines(
                &workspace,
                "class.zip --problem sum --zip-encoding shift_jis"
            ),
            ["アユミ sum", "能田 sum", "能登 sum"],
            "{template}"
        );
    }
    write_class(&workspace, "@/sum.py", &[NOTO, NODA]);
    assert_eq!(
        dry_run_lines(&workspace, "class.zip --zip-encoding cp437"),
        ["ö\\ôc sum", "ö\\ôo sum"]
    );
}

#[test]
fn a_backslash_after_an_accented_letter_still_separates_folders() {
    let workspace = Workspace::new();
    write_class(&workspace, "@\\sum.py", &[b"Jos\x82", b"ann"]);
    assert_eq!(
        dry_run_lines(&workspace, "class.zip"),
        ["Jos\\x82 sum", "ann sum"]
    );
}

#[test]
fn encodings_go_by_the_names_that_people_type() {
    let workspace = Workspace::new();
    for (encodings, bytes, name) in [
        ("CP932 Shift-JIS sjis 932", NOTO, "能登"),
        // These two bytes are valid UTF-8 too.
        ("cp949 MS949 euc_kr", b"\xc8\xab", "홍"),
        ("cp936 GBK gb2312", b"\xcd\xf5", "王"),
        ("cp950 Big5", b"\xb3\\", "許"),
        ("cp866", b"\x9f\xad", "Ян"),
        ("cp1252 windows-1252 latin1", b"Zo\xeb", "Zoë"),
        ("cp437 IBM850 cp852", b"Zo\x89", "Zoë"),
    ] {
        write_class(&workspace, "@/sum.py", &[bytes]);
        for encoding in encodings.split(' ') {
            let lines = dry_run_lines(&workspace, &format!("class.zip --zip-encoding {encoding}"));
            assert_eq!(lines, [format!("{name} sum")], "{encoding}");
        }
    }
    for encoding in ["klingon", "utf-16"] {
        workspace
            .run(&format!("grade class.zip --zip-encoding {encoding}"))
            .assert_exit(2)
            .assert_printed("expected an encoding such as");
    }
}

#[test]
fn each_inner_zip_has_its_own_encoding_and_the_warning_comes_once() {
    let workspace = Workspace::new();
    let legacy = unmarked_zip(MADE_ON_WINDOWS, &[[NOTO, b"/sum.py"].concat()]);
    let from_macos = unmarked_zip(MADE_ON_UNIX, &["é/sum.py".into()]);
    workspace.write(
        "class.zip",
        zip([
            ("Zoë.zip", &legacy),
            ("bo.zip", &legacy),
            ("cy.zip", &from_macos),
        ]),
    );
    let warned = workspace.run("grade class.zip --dry-run");
    assert_eq!(warned.stderr.matches("--zip-encoding").count(), 1);
    warned.assert_printed("legacy encoding");
    workspace
        .run("grade class.zip --dry-run --zip-encoding cp932")
        .assert_printed("class.zip/Zoë.zip/能登/sum.py")
        .assert_printed("class.zip/cy.zip/é/sum.py")
        .assert_not_printed("--zip-encoding");
    workspace
        .run("grade class.zip --dry-run --zip-encoding cp949")
        .assert_printed("another encoding than --zip-encoding says");
}
