//! Tars, and archives that cannot be read.

use std::io::Write;

use bstr::ByteSlice;
use flate2::{Compression, write::GzEncoder};
use tar::EntryType;

use super::discovery::dry_run_lines;
use crate::support::*;

/// An entry of a tar. The `content` of a link is its target.
struct Member<'a> {
    entry_type: EntryType,
    name: &'a str,
    content: &'a [u8],
}

fn file<'a>(name: &'a str, content: &'a (impl AsRef<[u8]> + ?Sized)) -> Member<'a> {
    special(EntryType::Regular, name, content.as_ref())
}

fn special<'a>(entry_type: EntryType, name: &'a str, content: &'a [u8]) -> Member<'a> {
    Member {
        entry_type,
        name,
        content,
    }
}

fn tar(members: &[Member]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for member in members {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(member.entry_type);
        // The crate's own setter refuses names that lead out.
        header.as_old_mut().name[..member.name.len()].copy_from_slice(member.name.as_bytes());
        let mut content = member.content;
        if matches!(member.entry_type, EntryType::Link | EntryType::Symlink) {
            header.set_link_name_literal(content).unwrap();
            content = b"";
        }
        header.set_size(content.len() as u64);
        header.set_cksum();
        builder.append(&header, content).unwrap();
    }
    builder.into_inner().unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Asserts that a dry run skips one file of `author`, for a reason that contains `reason`.
#[track_caller]
fn assert_skipped(listed: &Finished, author: &str, reason: &str) {
    let json = listed.json();
    let skipped = json["skipped"].as_array().unwrap().iter();
    let reasons: Vec<_> = skipped
        .filter(|file| file["author"] == author)
        .map(|file| file["reason"].as_str().unwrap())
        .collect();
    assert!(
        reasons.len() == 1 && reasons[0].contains(reason),
        "{author}: {:#}",
        json["skipped"]
    );
}

#[test]
fn tars_are_graded_as_paths_and_inside_other_archives() {
    needs!();
    let workspace = Workspace::new();
    let work = tar(&[
        special(EntryType::XGlobalHeader, "pax_global_header", b""),
        special(EntryType::Directory, "./", b""),
        file("./._sum.py", "\0\u{5}"),
        file("./sum", SUM_SCRIPT),
    ]);
    let updated = tar(&[file("sum", "#!/bin/sh\necho 0"), file("./sum", SUM_SCRIPT)]);
    let packed_twice = tar(&[
        file("sum", SUM_SCRIPT),
        special(EntryType::Link, "sum", b"sum"),
    ]);
    let class = tar(&[
        file("class/plain.tar", &work),
        file("class/packed.TAR.GZ", &gzip(&work)),
        file("class/short.tgz", &gzip(&work)),
        file("class/misnamed.tar.gz", &work),
        file("class/again.tar-1.gz", &gzip(&work)),
        file("class/updated.tar", &updated),
        file("class/twice.tar", &packed_twice),
        file("class/zipped.zip", &zip([("work.tgz", gzip(&work))])),
    ]);
    workspace.write("class.tar.gz", gzip(&class));
    let graded = workspace.grade("class.tar.gz");
    assert_eq!(graded.assert_exit(0).submissions().len(), 8);
    for author in "plain packed short misnamed again updated twice zipped".split(' ') {
        graded.assert_verdict(author, "AC", "");
    }

    workspace.write("submissions/mina.tgz", gzip(&updated));
    workspace.write("submissions/expected.toml", "'mina.tgz/sum' = 'AC'");
    workspace
        .grade("")
        .assert_exit(0)
        .assert_not_printed("warning:");
}

#[test]
fn an_unsafe_or_damaged_tar_is_skipped_under_its_authors_name() {
    let workspace = Workspace::new();
    let work = tar(&[file("add.py", "print()"), file("sum.py", "print()")]);
    let mut bad_checksum = gzip(&work);
    let checksum_start = bad_checksum.len() - 8;
    bad_checksum[checksum_start] ^= 1;
    let long_name = special(EntryType::GNULongName, "././@LongLink", &[b'a'; 5000]);
    let nested = (0..4).fold(work.clone(), |inner, _| tar(&[file("more.tar", &inner)]));
    let table = [
        (
            "link",
            tar(&[special(EntryType::Symlink, "sum.py", b"../mina/sum.py")]),
            "is a link",
        ),
        (
            "hard",
            tar(&[special(EntryType::Link, "sum.py", b"../mina/sum.py")]),
            "is a link",
        ),
        (
            "pipe",
            tar(&[special(EntryType::Fifo, "sum.py", b"")]),
            "not a regular file",
        ),
        ("up", tar(&[file("../mina/sum.py", "")]), "leads out"),
        ("absolute", tar(&[file("/mina/sum.py", "")]), "leads out"),
        ("cut between files", work[..1024].to_vec(), "cut short"),
        ("cut in a file", work[..1539].to_vec(), "cut short"),
        ("checksum", bad_checksum, "cannot be unpacked"),
        (
            "long",
            tar(&[long_name, file("sum.py", "")]),
            "cannot be unpacked",
        ),
        ("nothing", Vec::new(), "cannot be unpacked"),
        ("empty", tar(&[]), "holds no files"),
        ("nested", nested, "inside 4 other archives"),
        (
            "bomb",
            gzip(&vec![0; 1 << 20]).repeat(530),
            "more than 512 MiB",
        ),
    ];
    for (author, bytes, _) in &table {
        workspace.write(format!("submissions/{author}.tar"), bytes);
    }
    workspace.submit("mina", "py", "print()");
    let listed = workspace.grade("--dry-run");
    assert_eq!(listed.assert_exit(1).submissions().len(), 1);
    for (author, _, reason) in table {
        assert_skipped(&listed, author, reason);
    }
}

#[test]
fn whoever_handed_in_an_unreadable_archive_has_a_row() {
    needs!();
    let workspace = Workspace::new();
    let mut encrypted = zip([("sum", SUM_SCRIPT)]);
    let flags_in_directory = encrypted.rfind(b"PK\x01\x02").unwrap() + 8;
    encrypted[flags_in_directory] |= 1;
    let table = [
        ("ana", "7z", b"7z".to_vec(), "unpack it"),
        ("bo", "tar.xz", b"xz".to_vec(), "unpack it"),
        ("cy", "zip", b"PK".to_vec(), "cannot be unpacked"),
        ("di", "zip", encrypted, "password"),
        ("ed", "zip", zip([("report.pdf", "")]), "is not a "),
        ("flo", "zip", zip([("README.md", "")]), "is not a program"),
    ];
    workspace.submit("mina", "", SUM_SCRIPT);
    let mut paths = "submissions/mina".to_owned();
    for (id, (author, extension, bytes, _)) in table.iter().enumerate() {
        let path = format!("submissions/{author}.{extension}");
        paths += &format!(" {path}");
        workspace
            .write(path, bytes)
            .write(format!("by_problem/sum/{author}.{extension}"), bytes)
            .write(format!("canvas/{author}_{id}_7_work.{extension}"), bytes)
            .write(
                format!("moodle/{author}_{id}_assignsubmission_file/work.{extension}"),
                bytes,
            )
            .write(format!("other/hw-{author}.{extension}"), bytes);
    }
    let pattern = "other --pattern hw-{author}";
    for arguments in [
        "submissions",
        &paths,
        "by_problem",
        "canvas",
        "moodle",
        pattern,
    ] {
        let listed = workspace.grade(&format!("--dry-run {arguments}"));
        for (author, _, _, reason) in &table {
            assert_skipped(&listed, author, reason);
        }
    }
    let unmatched = dry_run_lines(&workspace, "other --pattern lab-{author}");
    assert_eq!(unmatched, ["? does not match --pattern"; 4]);
    workspace
        .run("grade --csv -")
        .assert_exit(1)
        .assert_printed("\nana,")
        .assert_printed(",cy.zip");
}

#[test]
fn compressed_data_is_no_ones_archive() {
    let workspace = Workspace::new();
    workspace.submit("mina", "py", "print()");
    workspace.write("submissions/sum.csv.gz", gzip(b"1,2"));
    assert_eq!(dry_run_lines(&workspace, ""), ["mina sum"]);
}
