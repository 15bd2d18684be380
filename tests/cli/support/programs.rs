//! Source code for the problem `sum`, which asks for the sum of two numbers.

/// A C program that has read the two numbers `a` and `b` before `body`.
pub fn c(body: &str) -> String {
    c_with("", body)
}

pub fn c_with(definitions: &str, body: &str) -> String {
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

/// Prints the right answer to the problem `sum`.
pub const ANSWER: &str = r#"printf("%d\n", a + b);"#;

/// A right solution to `sum` that needs no compiler.
pub const SCRIPT: &str = "#!/bin/sh\nread a b; echo $((a + b))\n";

/// A solution that fails where the first number is one of `inputs`.
pub fn failing_on(inputs: &str) -> String {
    format!("#!/bin/sh\nread a b; case $a in {inputs}) echo no;; *) echo $((a + b));; esac")
}
