//! Source code for the problem `sum`, which asks for the sum of two numbers.

/// A C program that reads the numbers `a` and `b`, and then runs `body`.
pub fn c_program(body: &str) -> String {
    c_program_with("", body)
}

/// Like [`c_program`], with `definitions` before `main`.
///
/// Both can call `burn(seconds)`, which spins until the thread has used that much CPU time, and
/// `touch(memory, mib)`, which makes that much memory resident.
pub fn c_program_with(definitions: &str, body: &str) -> String {
    let headers = [
        "errno",
        "fcntl",
        "pthread",
        "signal",
        "stdio",
        "stdlib",
        "string",
        "sys/mman",
        "sys/stat",
        "sys/syscall",
        "sys/wait",
        "time",
        "unistd",
    ];
    let includes = headers
        .map(|name| format!("#include <{name}.h>\n"))
        .concat();
    format!(
        "#define _GNU_SOURCE\n{includes}
        static inline void burn(double seconds) {{
            struct timespec t;
            do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t); while (t.tv_sec + t.tv_nsec / 1e9 < seconds);
        }}
        static inline void touch(volatile char *memory, long mib) {{
            for (long i = 0; i < mib << 20; i += 4096) memory[i] = 1;
        }}
        {definitions}
        int main(void) {{
            int a, b;
            if (scanf(\"%d %d\", &a, &b) != 2) return 99;
            {body}
        }}\n"
    )
}

/// A C statement that prints the correct answer.
pub const PRINT_SUM: &str = r#"printf("%d\n", a + b);"#;

/// A correct solution that needs no compiler.
pub const SUM_SCRIPT: &str = "#!/bin/sh\nread a b; echo $((a + b))\n";

/// A solution that is wrong exactly when the first number matches the shell pattern `pattern`.
pub fn failing_on(pattern: &str) -> String {
    format!("#!/bin/sh\nread a b; case $a in {pattern}) echo no;; *) echo $((a + b));; esac")
}
