//! The table of what runtimes print when a program crashes, and what each message or signal means.

/// How Python begins the report of an exception.
pub const PYTHON_TRACEBACK: &str = "Traceback (most recent call last)";

/// How .NET and Mono begin the report of an exception.
pub const DOTNET_HEADER: &str = "Unhandled exception. ";
pub const MONO_HEADER: &str = "Unhandled Exception:";

const NIL_RECEIVER: &str = "a method was called on nil (NoMethodError)";
const NO_MAIN: &str = "it has no main method to start in";

/// Pairs of a text that a runtime prints and its meaning. The first pair whose text is in a report
/// wins, so specific texts come before general ones.
#[rustfmt::skip]
pub const MESSAGES: &[(&str, &str)] = &[
    ("has overflowed its stack", "stack overflow"),
    // C#
    ("\nStackOverflowException", "stack overflow"),
    ("Stack overflow.\nRepeat", "stack overflow"),
    ("System.StackOverflowException", "stack overflow"),
    ("at System.ConsolePal.ReadKey", "Console.ReadKey() needs a keyboard, and fails"),
    ("System.DivideByZeroException", "division by zero (DivideByZeroException)"),
    ("System.IndexOutOfRangeException", "index out of range (IndexOutOfRangeException)"),
    ("System.ArgumentOutOfRangeException", "ArgumentOutOfRangeException"),
    ("System.NullReferenceException", "NullReferenceException"),
    ("System.ArgumentNullException", "ArgumentNullException"),
    ("System.FormatException", "a number could not be parsed (FormatException)"),
    ("System.OverflowException", "OverflowException"),
    ("System.InvalidOperationException", "InvalidOperationException"),
    ("System.InvalidCastException", "InvalidCastException"),
    ("Generic.KeyNotFoundException", "KeyNotFoundException"),
    ("System.IO.FileNotFoundException", "FileNotFoundException"),
    (DOTNET_HEADER, "uncaught exception"),
    (MONO_HEADER, "uncaught exception"),
    // Rust
    ("attempt to divide by zero", "division by zero"),
    ("with a divisor of zero", "division by zero"),
    ("index out of bounds", "index out of bounds"),
    ("out of range for slice", "slice range out of bounds"),
    ("with overflow", "arithmetic overflow"),
    ("unwrap()` on a `None` value", "unwrap of None"),
    ("ParseIntError", "a number could not be parsed"),
    ("ParseFloatError", "a number could not be parsed"),
    ("unwrap()` on an `Err` value", "unwrap of an error"),
    ("entered unreachable code", "reached unreachable!()"),
    ("assertion failed", "assertion failed"),
    ("assertion `left", "assertion failed"),
    ("panicked at", "panic"),
    // C and C++
    (": Assertion `", "assertion failed"),
    ("stack smashing detected", "a local array was overrun"),
    ("double free", "heap corrupted"),
    ("free(): invalid", "heap corrupted"),
    ("malloc(): ", "heap corrupted"),
    ("'std::out_of_range'", "uncaught std::out_of_range"),
    ("'std::length_error'", "uncaught std::length_error"),
    ("'std::invalid_argument'", "uncaught std::invalid_argument"),
    ("'std::bad_array_new_length'", "uncaught std::bad_array_new_length"),
    ("'std::logic_error'", "uncaught std::logic_error"),
    ("'std::runtime_error'", "uncaught std::runtime_error"),
    ("terminate called", "uncaught exception"),
    ("error while loading shared libraries", "a shared library is missing"),
    // Java and Kotlin
    ("StackOverflowError", "stack overflow (StackOverflowError)"),
    ("ArithmeticException: / by zero", "division by zero (ArithmeticException)"),
    ("IndexOutOfBoundsException", "index out of bounds (IndexOutOfBoundsException)"),
    ("NullPointerException", "NullPointerException"),
    ("NumberFormatException", "a number could not be parsed (NumberFormatException)"),
    ("InputMismatchException", "a number could not be parsed (InputMismatchException)"),
    ("NoSuchElementException", "nothing was left to take or read (NoSuchElementException)"),
    ("NegativeArraySizeException", "NegativeArraySizeException"),
    ("ConcurrentModificationException", "ConcurrentModificationException"),
    ("FileNotFoundException", "FileNotFoundException"),
    ("Main method not found", NO_MAIN),
    ("Main method is not static", NO_MAIN),
    ("Could not find or load main class", NO_MAIN),
    ("no main manifest attribute", NO_MAIN),
    ("Exception in thread \"", "uncaught exception"),
    // Go
    ("goroutine stack exceeds", "stack overflow"),
    ("integer divide by zero", "division by zero"),
    ("error: index out of range", "index out of range"),
    ("nil pointer dereference", "nil pointer"),
    ("all goroutines are asleep", "deadlock"),
    ("\ngoroutine ", "panic"),
    // JavaScript, which shares some names with Python
    ("Maximum call stack size exceeded", "stack overflow (RangeError)"),
    ("\nRangeError", "RangeError"),
    ("\nReferenceError", "ReferenceError"),
    ("\nSyntaxError", "SyntaxError"),
    ("Cannot find module", "a module is missing"),
    ("Error: ENOENT", "a file is missing (ENOENT)"),
    // Python
    ("\nRecursionError", "stack overflow (RecursionError)"),
    ("\nZeroDivisionError", "division by zero (ZeroDivisionError)"),
    ("\nIndexError", "index out of range (IndexError)"),
    ("\nEOFError", "read past the end of the input (EOFError)"),
    ("\nKeyError", "KeyError"),
    ("\nValueError", "ValueError"),
    ("\nTypeError", "TypeError"),
    ("\nNameError", "NameError"),
    ("\nUnboundLocalError", "UnboundLocalError"),
    ("\nAttributeError", "AttributeError"),
    ("\nAssertionError", "AssertionError"),
    ("\nOverflowError", "OverflowError"),
    ("\nStopIteration", "StopIteration"),
    ("\nModuleNotFoundError", "ModuleNotFoundError"),
    ("\nImportError", "ImportError"),
    ("\nFileNotFoundError", "FileNotFoundError"),
    ("\nPermissionError", "PermissionError"),
    (PYTHON_TRACEBACK, "uncaught exception"),
    ("\nNode.js v", "uncaught exception"),
];

/// Like [`MESSAGES`], for the end of the first line of Ruby's report. Ruby shares many names with Python.
#[rustfmt::skip]
pub const RUBY_MESSAGES: &[(&str, &str)] = &[
    ("(SystemStackError)", "stack overflow (SystemStackError)"),
    ("(ZeroDivisionError)", "division by zero (ZeroDivisionError)"),
    ("for nil:NilClass (NoMethodError)", NIL_RECEIVER),
    ("for nil (NoMethodError)", NIL_RECEIVER),
    ("(NoMethodError)", "NoMethodError"),
    ("(NameError)", "NameError"),
    ("(TypeError)", "TypeError"),
    ("(ArgumentError)", "ArgumentError"),
    ("(IndexError)", "index out of range (IndexError)"),
    ("(KeyError)", "KeyError"),
    ("(RangeError)", "RangeError"),
    ("(FloatDomainError)", "FloatDomainError"),
    ("(Math::DomainError)", "Math::DomainError"),
    ("(FrozenError)", "FrozenError"),
    ("(EOFError)", "read past the end of the input (EOFError)"),
    ("(LoadError)", "a library is missing (LoadError)"),
    ("(Errno::ENOENT)", "a file is missing (ENOENT)"),
];

/// The meanings in [`MESSAGES`] whose real cause may be a refusal by the sandbox.
pub const VAGUE_MEANINGS: [&str; 8] = [
    "uncaught exception",
    "uncaught std::runtime_error",
    "panic",
    "unwrap of an error",
    "assertion failed",
    "AssertionError",
    "FileNotFoundError",
    "FileNotFoundException",
];

/// What runtimes print when their heap is full, or when the kernel refuses a very large request.
pub const OUT_OF_MEMORY: [&str; 6] = [
    "\nMemoryError",
    "java.lang.OutOfMemoryError",
    "runtime: out of memory",
    "Array buffer allocation failed",
    "OutOfMemoryException",
    "failed to allocate memory (NoMemoryError)",
];

/// Like [`OUT_OF_MEMORY`], for runtimes that abort afterwards. These texts count only if the
/// program did abort.
pub const OUT_OF_MEMORY_BEFORE_ABORT: [&str; 5] = [
    " bytes failed\n",
    "'std::bad_alloc'",
    "heap out of memory",
    "invalid size error",
    "Out of memory.\n",
];

/// What it usually means when `signal` ends a program.
pub fn signal_meaning(signal: i32) -> Option<&'static str> {
    let meaning = match signal {
        libc::SIGSEGV => "segmentation fault (SIGSEGV): a bad index or pointer",
        libc::SIGFPE => "division by zero, or a division that overflows (SIGFPE)",
        libc::SIGABRT => "aborted (SIGABRT)",
        libc::SIGBUS => "bus error (SIGBUS): a bad pointer",
        libc::SIGILL => "illegal instruction (SIGILL): often a function that lacks a return",
        libc::SIGTRAP => "trap (SIGTRAP): often undefined behaviour",
        libc::SIGPIPE => "wrote to a closed pipe (SIGPIPE)",
        libc::SIGKILL => "killed (SIGKILL)",
        libc::SIGSYS => "made a system call of another architecture (SIGSYS)",
        _ => return None,
    };
    Some(meaning)
}
