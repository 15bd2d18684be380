//! Builds the Landlock ruleset that a program enters.

use std::ffi::{CStr, CString};
use std::os::fd::OwnedFd;

use anyhow::{Context, Result};
use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr,
    RulesetCreatedAttr, Scope, make_bitflags,
};
use rustix::fs::{FileType, Mode, OFlags, fstat, open};

/// The first version that keeps signals inside the domain. Later ones add only what the seccomp
/// filter refuses already.
pub const SCOPED_VERSION: u32 = 6;

/// Links, sockets, pipes and devices are left out: the grader reads these folders afterwards.
const WORKING_FOLDER: BitFlags<AccessFs> = make_bitflags!(AccessFs::{
    ReadFile | ReadDir | WriteFile | Truncate | MakeReg | MakeDir | RemoveFile | RemoveDir | Refer
});

pub fn build<'a>(
    version: u32,
    readable: impl Iterator<Item = &'a CString>,
    writable: &'a CStr,
) -> Result<OwnedFd> {
    let abi = ABI::from(version.min(SCOPED_VERSION).cast_signed());
    let mut ruleset = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(abi))?;
    if version >= SCOPED_VERSION {
        ruleset = ruleset.scope(Scope::from_all(abi))?;
    }
    let mut ruleset = ruleset.create()?;

    let grants = readable
        .map(|path| (path.as_c_str(), AccessFs::from_read(abi)))
        .chain([(writable, WORKING_FOLDER), (c"/dev/null", WORKING_FOLDER)]);
    for (path, access) in grants {
        let fd = open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())
            .with_context(|| format!("cannot open {}", path.to_string_lossy()))?;
        let possible = match FileType::from_raw_mode(fstat(&fd)?.st_mode) {
            FileType::Directory => AccessFs::from_all(abi),
            _ => AccessFs::from_file(abi),
        };
        ruleset = ruleset.add_rule(PathBeneath::new(fd, access & possible))?;
    }
    Option::from(ruleset).context("the kernel made no Landlock ruleset")
}
