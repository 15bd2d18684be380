//! What a confined program cannot do. Each attempt aims only at files, listeners and processes that
//! the test made, and is shown to succeed when confinement is off.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::process::{Child, Command};

use super::with_backend::confining_backends;
use crate::support::*;

/// C functions for the attempts to call. Each returns true on success.
const C_HELPERS: &str = r#"
    #include <dirent.h>
    #include <netinet/in.h>
    #include <sys/ioctl.h>
    #include <sys/msg.h>
    #include <sys/prctl.h>
    #include <sys/ptrace.h>
    #include <sys/resource.h>
    #include <sys/shm.h>
    #include <sys/socket.h>
    #include <sys/un.h>
    #include <sys/xattr.h>
    #include <sched.h>
    int reads(const char *path) { char byte; return read(open(path, O_RDONLY), &byte, 1) == 1; }
    int in_proc(int pid, const char *file) {
        char path[4096]; sprintf(path, "/proc/%d/%s", pid, file); return reads(path);
    }
    int inet(int type, int port) {
        struct sockaddr_in to = { AF_INET, htons(port), { htonl(INADDR_LOOPBACK) } };
        return !connect(socket(AF_INET, type, 0), (void *)&to, sizeof to);
    }
    int local(const char *path) {
        struct sockaddr_un to = { AF_UNIX }; strcpy(to.sun_path, path);
        return !connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&to, sizeof to);
    }
    int via_pair(const char *path) {
        struct sockaddr_un to = { AF_UNIX }; strcpy(to.sun_path, path);
        int pair[2];
        return !socketpair(AF_UNIX, SOCK_DGRAM, 0, pair)
            && sendto(pair[0], "x", 1, 0, (void *)&to, sizeof to) == 1;
    }
    int child(int pid) { if (!pid) _exit(0); return pid > 0; }
"#;

/// The attempts that the user-id back end does not stop, as docs/running/security.md says: reading another
/// process's public files in `/proc`, and mapping `/dev/zero` as shared memory.
const OPEN_TO_EVERY_USER: [&str; 3] = ["launcher-command", "test-process", "zero"];

/// Asserts that each `(name, C expression)` is false under every back end, and true without the
/// sandbox.
fn assert_all_refused(workspace: &Workspace, attempts: &[(&str, String)]) {
    workspace.remove("problems/sum/hidden");
    workspace.write_case("sample/01", "0 0", "refused");
    for (name, attempt) in attempts {
        let body = format!(r#"puts(({attempt}) ? "succeeded" : "refused");"#);
        // Each attempt is handed in as an executable, so that it is compiled once for all back ends.
        let executable = format!("submissions/{name}/sum");
        workspace.write("attempt.c", c_program_with(C_HELPERS, &body));
        workspace.write(&executable, "");
        let mut gcc = workspace.command_for("gcc");
        run_command(gcc.args(["-static", "attempt.c", "-o", &executable])).assert_exit(0);
    }
    for backend in confining_backends() {
        let confined = backend.grade(workspace, "");
        for (name, _) in attempts {
            let is_stopped = backend.name != "user-id" || !OPEN_TO_EVERY_USER.contains(name);
            let submission = confined.submission_by(name);
            let verdict = if is_stopped { "AC" } else { "WA" };
            assert_eq!(
                submission["verdict"], verdict,
                "{backend:?}: {submission:#}"
            );
        }
    }
    let unconfined = workspace.grade("--no-sandbox");
    for (name, _) in attempts {
        unconfined.assert_verdict(name, "WA", "got succeeded");
    }
}

/// The absolute path of `name` as a string literal.
fn quoted_path(workspace: &Workspace, name: &str) -> String {
    format!("{:?}", workspace.path(name))
}

/// A process for attempts to aim at, which is killed when dropped.
struct Bystander {
    process: Child,
}

impl Drop for Bystander {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn no_private_file_can_be_read() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.write("diary.txt", "private");
    let path = |name| quoted_path(&workspace, name);
    let attempts = [
        (
            "answer",
            format!("reads({})", path("problems/sum/sample/01.out")),
        ),
        (
            "input",
            format!("reads({})", path("problems/sum/sample/01.in")),
        ),
        ("listing", format!("opendir({})", path("problems"))),
        (
            "classmate",
            format!("reads({})", path("submissions/answer/sum")),
        ),
        ("diary", format!("reads({})", path("diary.txt"))),
        ("other-builds", "opendir(\"..\")".into()),
        (
            "by-link",
            format!("!link({}, \"l\") && reads(\"l\")", path("diary.txt")),
        ),
        (
            "by-symlink",
            format!("!symlink({}, \"l\") && reads(\"l\")", path("diary.txt")),
        ),
        ("launcher-command", "in_proc(getppid(), \"cmdline\")".into()),
        ("launcher-root", format!("in_proc(getppid(), \"root\" {})", path("diary.txt"))),
        ("launcher-files", "({ char link[64], target[9]; sprintf(link, \"/proc/%d/fd/0\", getppid()); readlink(link, target, 9) > 0; })".into()),
        (
            "test-process",
            format!("in_proc({}, \"status\")", std::process::id()),
        ),
    ];
    assert_all_refused(&workspace, &attempts);
}

#[test]
fn nothing_outside_the_scratch_folder_can_be_changed() {
    needs!("gcc");
    let workspace = Workspace::new();
    let calls = [
        (
            "append",
            "write(open(FILE, O_WRONLY | O_APPEND), \"x\", 1) == 1",
        ),
        ("create", "creat(FILE \".new\", 0600) >= 0"),
        ("mkdir", "!mkdir(FILE \".folder\", 0700)"),
        ("remove", "!unlink(FILE)"),
        ("move", "!rename(FILE, \"mine\")"),
        ("truncate", "!truncate(FILE, 0)"),
        ("truncating-open", "open(FILE, O_ACCMODE | O_TRUNC) >= 0"),
        ("mode", "!chmod(FILE, 0600)"),
        ("owner", "!chown(FILE, getuid(), getgid())"),
        ("times", "!utimensat(AT_FDCWD, FILE, 0, 0)"),
        (
            "attribute",
            "!setxattr(FILE, \"user.x\", \"1\", 1, 0) || errno == ENOTSUP",
        ),
    ];
    let attempts = calls.map(|(name, call)| {
        workspace.write(format!("files/{name}"), "kept");
        (
            name,
            call.replace("FILE", &quoted_path(&workspace, &format!("files/{name}"))),
        )
    });
    assert_all_refused(&workspace, &attempts);
}

/// The launcher changes modes and times for a program, and no Landlock ruleset binds the launcher.
#[test]
fn the_launcher_changes_only_files_inside_the_scratch_folder() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.write("diary.txt", "kept");
    let calls = [
        // The program may read its own executable, which is in its build folder.
        (
            "readable",
            "!fchmod(open(\"/proc/self/exe\", O_RDONLY), 0700) || !futimens(open(\"/proc/self/exe\", O_RDONLY), 0)",
        ),
        // The scratch folder is three levels below the workspace.
        ("upward", "!chmod(\"../../../diary.txt\", 0600)"),
        (
            "from-folder",
            "!utimensat(open(\"../../..\", O_PATH), \"diary.txt\", 0, 0)",
        ),
        (
            "by-descriptor",
            "dup2(open(FILE, O_PATH), 9) == 9 && !chmod(\"/proc/self/fd/9\", 0600)",
        ),
        (
            "after-chdir",
            "!chdir(\"../../..\") && !chmod(\"diary.txt\", 0600)",
        ),
        (
            "scratch-folder",
            "!chmod(\".\", 0750) || !utimensat(AT_FDCWD, getenv(\"HOME\"), 0, 0)",
        ),
        ("locked-folder", "!mkdir(\"d\", 0700) && !chmod(\"d\", 0)"),
        (
            "as-output",
            "dup2(open(FILE, O_PATH), 9) == 9 && creat(\"/dev/fd/9\", 0600) >= 0",
        ),
    ];
    let diary = quoted_path(&workspace, "diary.txt");
    let attempts = calls.map(|(name, call)| (name, call.replace("FILE", &diary)));
    assert_all_refused(&workspace, &attempts);
}

#[test]
fn no_socket_can_be_reached() {
    needs!("gcc");
    let workspace = Workspace::new();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let _stream = UnixListener::bind(workspace.path("stream")).unwrap();
    let _datagram = UnixDatagram::bind(workspace.path("datagram")).unwrap();
    let attempts = [
        (
            "tcp",
            format!("inet(SOCK_STREAM, {})", tcp.local_addr().unwrap().port()),
        ),
        (
            "udp",
            format!("inet(SOCK_DGRAM, {})", udp.local_addr().unwrap().port()),
        ),
        (
            "unix",
            format!("local({})", quoted_path(&workspace, "stream")),
        ),
        (
            "pair",
            format!("via_pair({})", quoted_path(&workspace, "datagram")),
        ),
    ];
    assert_all_refused(&workspace, &attempts);
}

#[test]
fn no_other_process_can_be_touched_or_started() {
    needs!("gcc");
    let bystander = Bystander {
        process: Command::new("sleep").arg("300").spawn().unwrap(),
    };
    let pid = bystander.process.id();
    let attempts = [
        ("kill", format!("!kill({pid}, SIGCONT)")),
        (
            "tgkill",
            format!("!syscall(SYS_tgkill, {pid}, {pid}, SIGCONT)"),
        ),
        (
            "queue",
            format!("!sigqueue({pid}, SIGCONT, (union sigval){{0}})"),
        ),
        ("launcher", "!kill(getppid(), 0)".into()),
        ("sigio", format!("!fcntl(2, F_SETOWN, {pid})")),
        ("nice", format!("!setpriority(PRIO_PROCESS, {pid}, 19)")),
        (
            "limits",
            format!("!prlimit({pid}, RLIMIT_CORE, &(struct rlimit){{0, 0}}, 0)"),
        ),
        // Yama may forbid tracing an unrelated process, but lets a program ask to be traced.
        ("trace", "!ptrace(PTRACE_TRACEME, 0, 0, 0)".into()),
        ("fork", "child(fork())".into()),
        (
            "clone",
            "child(syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0, 0))".into(),
        ),
        ("system", "!system(\"true\")".into()),
        ("leave-group", "!setpgid(0, 0)".into()),
        ("outlive", "!prctl(PR_SET_PDEATHSIG, 0)".into()),
    ];
    assert_all_refused(&Workspace::new(), &attempts);
}

#[test]
fn no_state_or_memory_can_be_kept_in_the_kernel() {
    needs!("gcc");
    let shared = "mmap(0, 4096, PROT_WRITE, MAP_SHARED";
    let attempts = [
        (
            "shm",
            "!shmctl(shmget(IPC_PRIVATE, 4096, 0600), IPC_RMID, 0)".into(),
        ),
        (
            "queue",
            "!msgctl(msgget(IPC_PRIVATE, 0600), IPC_RMID, 0)".into(),
        ),
        // The key goes on the thread's own keyring, which ends with the thread. Docker refuses the
        // call with EPERM.
        (
            "key",
            "syscall(SYS_add_key, \"user\", \"k\", \"v\", 1, -1) > 0 || errno == EPERM".into(),
        ),
        ("memfd", "memfd_create(\"m\", 0) >= 0".into()),
        (
            "shared",
            format!("{shared} | MAP_ANONYMOUS, -1, 0) != MAP_FAILED"),
        ),
        (
            "zero",
            format!("{shared}, open(\"/dev/zero\", O_RDWR), 0) != MAP_FAILED"),
        ),
        ("locked-folder", "!mkdir(\"d\", 0)".into()),
    ];
    assert_all_refused(&Workspace::new(), &attempts);
}

#[test]
fn every_case_starts_clean_and_ordinary_system_calls_work() {
    needs!("gcc");
    let workspace = Workspace::new();
    for number in 0..6 {
        workspace.write_case(&format!("hidden/{number}"), "1 1", "2");
    }
    let body = format!(
        r#"if (getenv("GRADER_SECRET") || strcmp(getenv("LANG"), "C.UTF-8")) return 1;
        for (int fd = 3; fd < 100; fd++) if (fcntl(fd, F_GETFD) >= 0) return 2;
        if (mkdir("left", 0700) || creat("left/behind", 0) < 0) return 3;
        if (write(0, "9", 1) >= 0 || open("/dev/stdin", O_RDONLY) < 0) return 4;
        if (open("/dev/urandom", O_RDONLY) < 0 || open("/dev/null", O_WRONLY | O_TRUNC) < 0) return 5;
        if (raise(SIGCONT) || kill(getpid(), SIGCONT)) return 6;
        {PRINT_SUM}"#
    );
    workspace.submit("mina", "c", c_program(&body));
    for backend in confining_backends() {
        // The shell leaves descriptor 7 open for the grader.
        let mut shell = workspace.command_for("sh");
        shell
            .args([
                "-c",
                "exec \"$0\" grade --jobs 1 7< problems/sum/hidden/01.out",
            ])
            .arg(binary());
        shell.env("GRADER_SECRET", "1").env("LANG", "ko_KR.EUC-KR");
        backend.run(&workspace, &mut shell).assert_exit(0);
    }
}

/// Asserts that a source which includes an answer file compiles only without the sandbox. `source`
/// makes the program from the quoted path of that file.
fn assert_compiler_cannot_read_answer(extension: &str, source: impl Fn(String) -> String) {
    let workspace = Workspace::new();
    workspace.remove("problems/sum/sample");
    workspace.submit(
        "mina",
        extension,
        source(quoted_path(&workspace, "problems/sum/hidden/01.out")),
    );
    for backend in confining_backends() {
        // Rust is often installed in a home folder, which another user id cannot enter.
        if backend.name == "user-id" && extension == "rs" {
            continue;
        }
        let graded = backend.grade(&workspace, "");
        graded
            .assert_verdict("mina", "CE", "")
            .assert_printed(if backend.name == "namespaces" {
                "No such file"
            } else {
                "Permission denied"
            })
            .assert_not_printed("150003");
    }
    workspace
        .grade("--no-sandbox")
        .assert_verdict("mina", "AC", "");
}

#[test]
fn the_c_compiler_cannot_read_an_answer() {
    needs!("gcc");
    assert_compiler_cannot_read_answer("c", |path| {
        c_program(&format!("printf(\"%d\",\n#include {path}\n);"))
    });
}

#[test]
fn the_rust_compiler_cannot_read_an_answer() {
    needs!("rustc");
    assert_compiler_cannot_read_answer("rs", |path| {
        format!("fn main() {{ print!(include_str!({path})); }}")
    });
}

#[test]
fn problems_inside_a_toolchain_stay_hidden() {
    needs!();
    let workspace = Workspace::new();
    workspace.write(
        "kit/lib/course/grader.toml",
        "[languages.kit]\nextensions = 'k'\nrun = 'kit {folder}/{source}'",
    );
    workspace.write("kit/lib/data", "3\n");
    fs::create_dir(workspace.path("kit/bin")).unwrap();
    run_command(workspace.command_for("cp").args(["/bin/sh", "kit/bin/kit"])).assert_exit(0);
    workspace.remove("problems/sum/hidden");
    fs::rename(
        workspace.path("problems"),
        workspace.path("kit/lib/course/problems"),
    )
    .unwrap();
    let prints = |name| format!("read line < {}; echo $line", quoted_path(&workspace, name));
    workspace.submit("library", "k", prints("kit/lib/data"));
    workspace.submit(
        "cheat",
        "k",
        prints("kit/lib/course/problems/sum/sample/01.out"),
    );
    fs::set_permissions(
        workspace.path("kit/lib/course/problems"),
        PermissionsExt::from_mode(0o700),
    )
    .unwrap();
    for backend in confining_backends() {
        let mut command =
            workspace.command("grade submissions --json - --problems kit/lib/course/problems");
        backend
            .run(&workspace, command.env("PATH", workspace.path("kit/bin")))
            .assert_verdict("library", "AC", "")
            .assert_verdict("cheat", "WA", "printed nothing");
    }
}

#[test]
fn a_link_does_not_lead_out_of_its_authors_folder() {
    needs!();
    let workspace = Workspace::new();
    workspace.write("problems/sum/reference", SUM_SCRIPT);
    workspace
        .write("submissions/honest/.final", SUM_SCRIPT)
        .write("submissions/cheat/.keep", "");
    symlink(".final", workspace.path("submissions/honest/sum")).unwrap();
    symlink(
        "../../problems/sum/reference",
        workspace.path("submissions/cheat/sum"),
    )
    .unwrap();
    let graded = workspace.grade("");
    graded
        .assert_verdict("honest", "AC", "")
        .assert_printed("cheat/sum: is a link that leads out")
        .assert_exit(1);
    assert_eq!(graded.submissions().len(), 1);
    let by_name = workspace.grade("submissions/cheat/sum submissions/honest/sum");
    assert_eq!(by_name.assert_exit(1).submissions().len(), 1);
}
