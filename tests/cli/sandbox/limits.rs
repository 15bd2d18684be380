//! The limits on time, memory, output, files and threads, each reached by a real program.

use std::thread::available_parallelism;

use crate::support::*;

/// A C function that runs `work` on `count` threads with small stacks, and joins them.
const START_THREADS: &str = "
    void start(int count, void *(*work)(void *)) {
        pthread_t threads[count];
        pthread_attr_t small; pthread_attr_init(&small); pthread_attr_setstacksize(&small, 1 << 17);
        for (int i = 0; i < count; i++) if (pthread_create(threads + i, &small, work, 0)) exit(7);
        for (int i = 0; i < count; i++) pthread_join(threads[i], 0);
    }";

/// A C program that runs `work` on `count` threads, and then prints the correct answer.
fn with_threads(count: u32, work: &str) -> String {
    let definitions = format!("{START_THREADS} void *work(void *unused) {{ {work} return 0; }}");
    c_program_with(&definitions, &format!("start({count}, work); {PRINT_SUM}"))
}

/// A C program that runs `body`, and then prints the correct answer.
fn then_answer(body: &str) -> String {
    c_program(&format!("{body} {PRINT_SUM}"))
}

#[test]
fn time_is_cpu_time_over_all_threads_with_a_wall_clock_cap() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.configure("time_limit = 0.3");
    let over_cpu_limit = "more than 0.3 s of CPU time";
    let table = [
        ("within", then_answer("burn(0.15);"), "AC", ""),
        (
            "just-over",
            then_answer("burn(0.33);"),
            "TLE",
            over_cpu_limit,
        ),
        ("endless", then_answer("burn(20);"), "TLE", over_cpu_limit),
        (
            "deaf",
            then_answer("for (int s = 1; s < 32; s++) signal(s, SIG_IGN); burn(20);"),
            "TLE",
            over_cpu_limit,
        ),
        (
            "threads",
            with_threads(4, "burn(0.15);"),
            "TLE",
            over_cpu_limit,
        ),
        ("few-threads", with_threads(8, ""), "AC", ""),
        ("naps", then_answer("usleep(400000);"), "AC", ""),
        ("sleeps", then_answer("sleep(30);"), "TLE", "wall-clock"),
        (
            "stops",
            then_answer("close(1); close(2); raise(SIGSTOP);"),
            "TLE",
            "wall-clock",
        ),
        (
            "slow-crash",
            c_program("burn(0.33); abort();"),
            "TLE",
            over_cpu_limit,
        ),
    ];
    let graded = assert_verdicts(&workspace, "c", &table);
    assert!(
        graded.submission_by("endless")["cases"][0]["cpu_ms"]
            .as_f64()
            .unwrap()
            < 5000.0
    );
    workspace
        .grade("submissions/just-over --time-factor 2")
        .assert_exit(0);
}

#[test]
fn memory_is_the_programs_own_resident_peak() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.configure("memory_limit = 64");
    let over_memory_limit = "more than 64 MiB";
    let late_allocator =
        "void *work(void *unused) { usleep(50000); touch(malloc(1L << 30), 1024); return 0; }";
    let table = [
        (
            "within",
            then_answer("touch(malloc(50 << 20), 50);"),
            "AC",
            "",
        ),
        (
            "reserves",
            then_answer("touch(malloc(1L << 30), 1);"),
            "AC",
            "",
        ),
        (
            "heap",
            then_answer("touch(malloc(1L << 30), 1024);"),
            "MLE",
            over_memory_limit,
        ),
        (
            "globals",
            then_answer("static char all[80 << 20]; touch(all, 80);"),
            "MLE",
            over_memory_limit,
        ),
        (
            "brief",
            then_answer("char *p = malloc(66 << 20); touch(p, 66); free(p);"),
            "MLE",
            over_memory_limit,
        ),
        (
            "then-crash",
            c_program("touch(malloc(66 << 20), 66); abort();"),
            "MLE",
            over_memory_limit,
        ),
        (
            "main-leaves",
            c_program_with(
                late_allocator,
                "pthread_t t; pthread_create(&t, 0, work, 0); pthread_exit(0);",
            ),
            "MLE",
            over_memory_limit,
        ),
        ("aborts", c_program("abort();"), "RE", "SIGABRT"),
    ];
    let graded = assert_verdicts(&workspace, "c", &table);
    let peak_mib = |author| {
        graded.submission_by(author)["cases"][0]["memory_kib"]
            .as_u64()
            .unwrap()
            >> 10
    };
    assert!(
        (50..55).contains(&peak_mib("within")),
        "{}",
        peak_mib("within")
    );
    assert!(
        peak_mib("heap") < 900 && peak_mib("main-leaves") < 900,
        "they were not stopped"
    );
}

#[test]
fn a_peak_that_is_too_small_to_measure_is_shown_as_a_bound() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.submit("small", "c", c_program(PRINT_SUM));
    let large = format!("if (a > 1) touch(malloc(40 << 20), 40); {PRINT_SUM}");
    workspace.submit("large", "c", c_program(&large));
    let graded = workspace.grade("");
    let small = &graded.submission_by("small")["cases"][0];
    assert!(small["memory_kib"].as_u64().unwrap() < small["memory_below_kib"].as_u64().unwrap());
    let large = &graded.submission_by("large")["cases"];
    assert!(large[0]["memory_below_kib"].is_u64() && large[1].get("memory_below_kib").is_none());
    for row in [r"\nsmall .* <\d+ MiB\n", r"\nlarge .* 4\d\.\d MiB\n"] {
        let has_row = regex_lite::Regex::new(row)
            .unwrap()
            .is_match(&graded.stderr);
        assert!(has_row, "{}", graded.stderr);
    }
}

#[test]
fn the_launchers_memory_is_not_charged_under_a_small_limit() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.configure("memory_limit = 3");
    let table = [
        ("small", c_program(PRINT_SUM), "AC", ""),
        // This is more than the launcher of a debug build, which can have 30 MiB resident.
        (
            "large",
            then_answer("touch(malloc(80 << 20), 80);"),
            "MLE",
            "",
        ),
    ];
    assert_verdicts(&workspace, "c", &table);
}

#[test]
fn the_stack_may_grow_to_the_memory_limit() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.configure("memory_limit = 128");
    let recursion = |depth: u64, frame: u32| {
        let dive = format!(
            "__attribute__((noinline)) int dive(long n) {{
                volatile char pad[{frame}]; pad[0] = 0; return n ? dive(n - 1) + pad[0] : 0; }}"
        );
        c_program_with(&dive, &format!("a += dive({depth}); {PRINT_SUM}"))
    };
    let in_thread = |depth| {
        let source = recursion(depth, 32).replace("int main(void)", "int work(void)");
        source
            + "void *start(void *_) { work(); exit(0); }
        int main(void) { pthread_t t; pthread_create(&t, 0, start, 0); pause(); }"
    };
    let heap = "volatile char local[40 << 20]; local[0] = 0; touch(malloc(200 << 20), 200);";
    let huge_globals = c_program_with(
        "int table[1 << 20][1 << 20];",
        "table[a][b] = 1; printf(\"%d\", table[b][a]);",
    );
    let table = [
        ("thread", in_thread(1_000_000), "AC", ""),
        (
            "endless-thread",
            in_thread(1 << 40),
            "MLE",
            "stack overflow",
        ),
        ("heap", then_answer(heap), "MLE", "used more than"),
        ("vast", huge_globals, "MLE", "global arrays"),
        ("million", recursion(1_000_000, 32), "AC", ""),
        ("endless", recursion(1 << 40, 32), "MLE", "stack overflow"),
        (
            "big-frames",
            recursion(1 << 40, 100_000),
            "MLE",
            "stack overflow",
        ),
    ];
    assert_verdicts(&workspace, "c", &table);
}

#[test]
fn output_is_bounded_and_no_stream_blocks() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.configure("output_limit = 1");
    workspace.write_case(
        "sample/01",
        format!("1 2\n{}", "unread\n".repeat(500_000)),
        "3",
    );
    let print_padded = |bytes: u32| {
        format!(
            r#"if (a == 1) printf("3%{}s", ""); else {PRINT_SUM}"#,
            bytes - 1
        )
    };
    let flood = "static char block[1 << 16]; for (int i = 0; i < 3000; i++)";
    let table = [
        ("at-limit", c_program(&print_padded(1 << 20)), "AC", ""),
        (
            "one-over",
            c_program(&print_padded((1 << 20) + 1)),
            "OLE",
            "more than 1 MiB",
        ),
        (
            "endless",
            c_program(r#"for (;;) puts("again");"#),
            "OLE",
            "",
        ),
        (
            "deaf",
            c_program(r#"signal(SIGXFSZ, SIG_IGN); for (;;) puts("again");"#),
            "OLE",
            "",
        ),
        (
            "stderr",
            then_answer(&format!("{flood} write(2, block, sizeof block);")),
            "AC",
            "",
        ),
        (
            "reopens",
            c_program(&format!(
                r#"freopen("/dev/stdout", "w", stdout); {PRINT_SUM}"#
            )),
            "AC",
            "",
        ),
    ];
    assert_verdicts(&workspace, "c", &table);
}

#[test]
fn files_and_threads_are_bounded() {
    needs!("gcc");
    let writes_files = |count: u32, mib: u32, after_each: &str| {
        c_program(&format!(
            r#"static char block[1 << 20]; char name[16];
            for (int i = 0; i < {count}; i++) {{
                sprintf(name, "%d", i);
                int fd = open(name, O_CREAT | O_RDWR, 0600);
                for (int j = 0; j < {mib}; j++) write(fd, block, sizeof block);
                {after_each}
            }}
            usleep(300000); {PRINT_SUM}"#
        ))
    };
    let mapped = "mmap(0, 4096, PROT_READ, MAP_PRIVATE, fd, 0); unlink(name); close(fd);";
    let unshared = r#"syscall(SYS_close_range, 100, 100, 2);
        for (int i = 0; i < 10; i++) {
            ftruncate(open("f", O_CREAT | O_RDWR, 0600), 10 << 20); unlink("f");
        }
        usleep(300000);"#;
    let nested = r#"for (int i = 0; i < 3000; i++) { mkdir("d", 0700); chdir("d"); }"#;
    let table = [
        ("modest", writes_files(4, 4, "close(fd);"), "AC", ""),
        (
            "temporary",
            writes_files(
                1,
                1,
                "unlink(name); mmap(0, 4096, PROT_READ, MAP_SHARED, fd, 0);",
            ),
            "AC",
            "",
        ),
        ("one-large", writes_files(1, 100, ""), "OLE", "scratch"),
        (
            "many-large",
            writes_files(10, 10, "close(fd);"),
            "OLE",
            "scratch",
        ),
        (
            "many-empty",
            writes_files(6000, 0, "close(fd);"),
            "OLE",
            "scratch",
        ),
        (
            "nameless",
            writes_files(10, 10, "unlink(name);"),
            "OLE",
            "scratch",
        ),
        ("own-table", with_threads(1, unshared), "OLE", "scratch"),
        ("mapped", writes_files(10, 10, mapped), "OLE", "scratch"),
        ("nested", then_answer(nested), "OLE", "scratch"),
        (
            "threads",
            with_threads(2500, "sleep(3);"),
            "RE",
            "too many threads",
        ),
    ];
    let workspace = Workspace::new();
    workspace.configure("time_limit = 10");
    assert_verdicts(&workspace, "c", &table);
    assert_eq!(workspace.path("tmp").read_dir().unwrap().count(), 0);
}

#[test]
fn compilers_have_limits_too() {
    needs!("gcc", "g++");
    let workspace = Workspace::new();
    workspace.write("grader.toml", "[build]\nmemory_limit = 128");
    let endless_include = [(
        "hungry",
        "#include \"/dev/zero\"".to_owned(),
        "CE",
        "memory limit of 128 MiB",
    )];
    assert_verdicts(&workspace, "c", &endless_include);

    workspace.remove("submissions");
    workspace.write("grader.toml", "[build]\ntime_limit = 0.5");
    let endless =
        "template <int A, int B> struct S { static constexpr long v = S<A - 1, B * 2 % 1000003>::v
        + S<A - 1, (B * 2 + 1) % 1000003>::v % 7; };
        template <int B> struct S<0, B> { static constexpr long v = 1; };
        int main() { return S<400, 1>::v; }";
    assert_verdicts(
        &workspace,
        "cpp",
        &[("endless", endless.to_owned(), "CE", "time limit of 0.5 s")],
    );
}

#[test]
fn unconfined_children_count_toward_the_limits() {
    if !check_available("gcc", which::which("gcc").is_ok()) {
        return;
    }
    let workspace = Workspace::new();
    workspace.configure("time_limit = 0.3\nmemory_limit = 64");
    let in_four_children = |work: &str| {
        then_answer(&format!(
            "for (int i = 0; i < 4; i++) if (!fork()) {{ {work} _exit(0); }} while (wait(0) > 0);"
        ))
    };
    workspace.submit("time", "c", in_four_children("burn(0.15);"));
    workspace.submit(
        "memory",
        "c",
        in_four_children("touch(malloc(30 << 20), 30); sleep(1);"),
    );
    workspace
        .grade("--no-sandbox")
        .assert_verdict("time", "TLE", "CPU")
        .assert_verdict("memory", "MLE", "");
}

#[test]
fn verdicts_are_stable_with_eight_jobs_per_core() {
    needs!("gcc");
    let jobs = (8 * available_parallelism().unwrap().get()).min(64);
    let workspace = Workspace::new();
    workspace.configure("time_limit = 0.1");
    for number in 0..jobs {
        workspace.write_case(&format!("hidden/{number}"), "1 1", "2");
    }
    workspace.submit("AC", "c", then_answer("burn(0.06);"));
    workspace.submit("TLE", "c", then_answer("burn(0.15);"));
    let graded = workspace.grade(&format!("--all-cases --jobs {jobs}"));
    // Each author is named after the verdict that every case should get.
    for submission in graded.submissions() {
        let cases = submission["cases"].as_array().unwrap();
        let as_expected = cases
            .iter()
            .filter(|case| case["verdict"] == submission["author"]);
        assert_eq!(as_expected.count(), jobs + 2, "{submission:#}");
    }
}
