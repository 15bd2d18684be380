//! Recognises the errors that the sandbox causes, and says what the program was not allowed to do.

use std::fmt;

use bstr::ByteSlice;

use crate::language::build::FileInfo;
use crate::sandbox::Refusal;

/// What the sandbox did not let a program do.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Refused {
    Known(Refusal),
    /// The sandbox does not notice this refusal, so it is known only from the program's error.
    FileAccess,
    MemoryUsage,
    OtherCall,
}

const PROCESS: Refused = Refused::Known(Refusal::Process);
const NETWORK: Refused = Refused::Known(Refusal::Network);

/// Pairs of a text that a runtime prints and what was refused. The first pair that matches wins.
#[rustfmt::skip]
const ERRORS: &[(&str, Refused)] = &[
    ("Cannot fork", PROCESS),
    ("fork: Function not implemented", PROCESS),
    ("in _execute_child", PROCESS),
    ("os.fork()", PROCESS),
    ("Cannot run program", PROCESS),
    ("spawnSync", PROCESS),
    ("/multiprocessing/", PROCESS),
    ("System.Diagnostics.Process.Start", PROCESS),
    ("System.Net.Sockets.SocketException", NETWORK),
    ("java.net.SocketException", NETWORK),
    ("java.net.UnknownHostException", NETWORK),
    ("\nsocket.gaierror", NETWORK),
    ("Error: getaddrinfo", NETWORK),
    ("uv_resident_set_memory", Refused::MemoryUsage),
    // EACCES, as Python, Java, Node, Rust, C++, C# and Ruby report it
    ("[Errno 13] Permission denied", Refused::FileAccess),
    ("java.nio.file.AccessDeniedException", Refused::FileAccess),
    ("java.io.IOException: Permission denied", Refused::FileAccess),
    (" (Permission denied)", Refused::FileAccess),
    ("Error: EACCES", Refused::FileAccess),
    ("Os { code: 13,", Refused::FileAccess),
    (": Permission denied [", Refused::FileAccess),
    // EROFS, which a read-only mount gives
    ("Read-only file system", Refused::FileAccess),
    ("Error: EROFS", Refused::FileAccess),
    ("System.UnauthorizedAccessException", Refused::FileAccess),
    ("(Errno::EACCES)", Refused::FileAccess),
    // These look a user up in /etc/passwd.
    ("getpwuid(): uid not found", Refused::FileAccess),
    ("uv_os_get_passwd", Refused::FileAccess),
    // ENOSYS
    ("Function not implemented", Refused::OtherCall),
    ("ENOSYS", Refused::OtherCall),
];

/// The refusal that a runtime's `report` is about, if any. `noticed` is the sandbox's own record.
pub fn reported(report: &[u8], noticed: Option<Refusal>) -> Option<Refused> {
    let &(_, refused) = ERRORS.iter().find(|(text, _)| report.contains_str(text))?;
    Some(match (refused, noticed) {
        (Refused::FileAccess, Some(Refusal::WriteOutside)) => Refused::Known(Refusal::WriteOutside),
        (Refused::OtherCall, Some(refusal)) if refusal != Refusal::WriteOutside => {
            Refused::Known(refusal)
        }
        _ => refused,
    })
}

/// The sandbox's record of a refusal, unless the runtime may have caused it unasked. The JVM tries
/// to open a socket as soon as a program uses `java.nio`.
pub fn noticed(refusal: Option<Refusal>, source_files: &[FileInfo]) -> Option<Refusal> {
    let runs_on_jvm = |file: &FileInfo| {
        let extensions = [".java", ".kt"];
        extensions
            .iter()
            .any(|extension| file.built_as.ends_with(extension))
    };
    refusal.filter(|&refusal| refusal != Refusal::Network || !source_files.iter().any(runs_on_jvm))
}

impl fmt::Display for Refused {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let action = match self {
            Self::Known(Refusal::Process) => "start another process",
            Self::Known(Refusal::Network) => "use the network",
            Self::Known(Refusal::SharedMemory) => "create shared memory",
            Self::Known(Refusal::SpecialFile) => "create a symbolic link or a named pipe",
            Self::Known(Refusal::WriteOutside) => "write a file outside its working folder",
            Self::Known(Refusal::ChangeOutside) => {
                "change the mode or times of a file that it did not create"
            }
            Self::Known(Refusal::LockFolder) => "take away its own access to a folder",
            Self::FileAccess => "use a file that is read-only or outside its working folder",
            Self::MemoryUsage => "read its own memory usage",
            Self::OtherCall => "make a system call",
        };
        write!(formatter, "the sandbox refused to let it {action}")
    }
}
