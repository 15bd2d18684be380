//! What a program cannot do. Each attempt aims only at files, listeners and processes that the
//! test made, and is shown to succeed when confinement is off.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::symlink;
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::process::{Child, Command};

use crate::support::*;

/// The newest, and each older one that leaves another gap for seccomp to close.
const LANDLOCK_VERSIONS: [&str; 4] = ["99", "5", "2", "1"];

const HELPERS: &str = r#"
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
        char path[64]; sprintf(path, "/proc/%d/%s", pid, file); return reads(path);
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

/// Each attempt is a C expression that is true if it got through.
fn all_are_refused(workspace: &Workspace, attempts: &[(&str, String)]) {
    workspace.remove("problems/sum/hidden");
    workspace.case("sample/01", "0 0", "refused");
    for (name, attempt) in attempts {
        let body = format!(r#"puts(({attempt}) ? "succeeded" : "refused");"#);
        workspace.submit(name, "c", c_with(HELPERS, &body));
    }
    let grade = |flags: &str, version| {
        let mut command = workspace.command(&format!("grade --json - {flags}"));
        finish(
            command
                .env("GRADER_LANDLOCK_ABI", version)
                .env("GRADER_SECRET", "1"),
        )
    };
    for version in LANDLOCK_VERSIONS {
        let confined = grade("", version);
        let used = confined.exited(0).json()["protection"]["landlock"]
            .as_u64()
            .unwrap();
        assert!(used <= version.parse().unwrap());
    }
    let unconfined = grade("--no-sandbox", "0");
    for (name, _) in attempts {
        unconfined.gave(name, "WA", "got succeeded");
    }
}

fn quoted(workspace: &Workspace, name: &str) -> String {
    format!("{:?}", workspace.path(name))
}

/// A process for attempts to aim at.
struct Bystander(Child);

impl Drop for Bystander {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn nothing_of_the_users_can_be_read() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.write("diary.txt", "private");
    let path = |name| quoted(&workspace, name);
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
            format!("reads({})", path("submissions/answer/sum.c")),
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
        ("launcher", "in_proc(getppid(), \"cmdline\")".into()),
        (
            "test-process",
            format!("in_proc({}, \"status\")", std::process::id()),
        ),
    ];
    all_are_refused(&workspace, &attempts);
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
            call.replace("FILE", &quoted(&workspace, &format!("files/{name}"))),
        )
    });
    all_are_refused(&workspace, &attempts);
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
        ("unix", format!("local({})", quoted(&workspace, "stream"))),
        (
            "pair",
            format!("via_pair({})", quoted(&workspace, "datagram")),
        ),
    ];
    all_are_refused(&workspace, &attempts);
}

#[test]
fn no_other_process_can_be_touched_or_started() {
    needs!("gcc");
    let bystander = Bystander(Command::new("sleep").arg("300").spawn().unwrap());
    let pid = bystander.0.id();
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
        // Yama may refuse a stranger, but lets a program name its own tracer.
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
    all_are_refused(&Workspace::new(), &attempts);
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
        // On the thread's own keyring, which ends with it. Docker refuses the call with EPERM.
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
    all_are_refused(&Workspace::new(), &attempts);
}

#[test]
fn every_case_starts_clean_and_ordinary_things_work() {
    needs!("gcc");
    let workspace = Workspace::new();
    (0..6).for_each(|number| workspace.case(&format!("hidden/{number}"), "1 1", "2"));
    let body = format!(
        r#"if (getenv("GRADER_SECRET") || strcmp(getenv("LANG"), "C.UTF-8")) return 1;
        for (int fd = 3; fd < 100; fd++) if (fcntl(fd, F_GETFD) >= 0) return 2;
        if (mkdir("left", 0700) || creat("left/behind", 0) < 0) return 3;
        if (write(0, "9", 1) >= 0 || open("/dev/stdin", O_RDONLY) < 0) return 4;
        if (open("/dev/urandom", O_RDONLY) < 0 || open("/dev/null", O_WRONLY | O_TRUNC) < 0) return 5;
        if (raise(SIGCONT) || kill(getpid(), SIGCONT)) return 6;
        {ANSWER}"#
    );
    workspace.submit("mina", "c", c(&body));
    for version in LANDLOCK_VERSIONS {
        // The shell leaves descriptor 7 open for the grader.
        let mut shell = workspace.command_for("sh");
        shell
            .args([
                "-c",
                "exec \"$0\" grade --jobs 1 7< problems/sum/hidden/01.out",
            ])
            .arg(binary());
        shell.env("GRADER_SECRET", "1").env("LANG", "ko_KR.EUC-KR");
        finish(shell.env("GRADER_LANDLOCK_ABI", version)).exited(0);
    }
}

fn including_is_a_compile_error(extension: &str, source: impl Fn(String) -> String) {
    let workspace = Workspace::new();
    workspace.remove("problems/sum/sample");
    workspace.submit(
        "mina",
        extension,
        source(quoted(&workspace, "problems/sum/hidden/01.out")),
    );
    for version in ["99", "1"] {
        let graded = finish(
            workspace
                .command("grade --json -")
                .env("GRADER_LANDLOCK_ABI", version),
        );
        graded
            .gave("mina", "CE", "")
            .said("Permission denied")
            .never_said("150003");
    }
    workspace.grade("--no-sandbox").gave("mina", "AC", "");
}

#[test]
fn the_c_compiler_cannot_read_an_answer() {
    needs!("gcc");
    including_is_a_compile_error("c", |path| {
        c(&format!("printf(\"%d\",\n#include {path}\n);"))
    });
}

#[test]
fn the_rust_compiler_cannot_read_an_answer() {
    needs!("rustc");
    including_is_a_compile_error("rs", |path| {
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
    finish(workspace.command_for("cp").args(["/bin/sh", "kit/bin/kit"])).exited(0);
    workspace.remove("problems/sum/hidden");
    fs::rename(
        workspace.path("problems"),
        workspace.path("kit/lib/course/problems"),
    )
    .unwrap();
    let prints = |name| format!("read line < {}; echo $line", quoted(&workspace, name));
    workspace.submit("library", "k", prints("kit/lib/data"));
    workspace.submit(
        "cheat",
        "k",
        prints("kit/lib/course/problems/sum/sample/01.out"),
    );
    let mut command =
        workspace.command("grade submissions --json - --problems kit/lib/course/problems");
    let graded = finish(command.env("PATH", workspace.path("kit/bin")));
    graded
        .gave("library", "AC", "")
        .gave("cheat", "WA", "printed nothing");
}

#[test]
fn a_link_does_not_lead_out_of_its_authors_folder() {
    needs!();
    let workspace = Workspace::new();
    workspace.write("problems/sum/reference", SCRIPT);
    workspace
        .write("submissions/honest/.final", SCRIPT)
        .write("submissions/cheat/.keep", "");
    symlink(".final", workspace.path("submissions/honest/sum")).unwrap();
    symlink(
        "../../problems/sum/reference",
        workspace.path("submissions/cheat/sum"),
    )
    .unwrap();
    let graded = workspace.grade("");
    graded
        .gave("honest", "AC", "")
        .said("cheat/sum: is a link that leads out")
        .exited(1);
    assert_eq!(graded.submissions().len(), 1);
    let by_name = workspace.grade("submissions/cheat/sum submissions/honest/sum");
    assert_eq!(by_name.exited(1).submissions().len(), 1);
}

#[test]
fn a_kernel_that_cannot_confine_is_refused_once() {
    let workspace = Workspace::new();
    workspace.submit("mina", "", SCRIPT);
    let without_landlock = |flags| finish(workspace.command(flags).env("GRADER_LANDLOCK_ABI", "0"));
    let refused = without_landlock("grade");
    refused.exited(2).said("Landlock").said("--no-sandbox");
    assert_eq!(
        (refused.stdout.len(), refused.stderr.lines().count()),
        (0, 1)
    );
    let trusted = without_landlock("grade --no-sandbox --json -");
    assert_eq!(trusted.exited(0).json()["protection"]["confined"], false);
}
