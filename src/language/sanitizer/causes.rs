//! The tables of what the sanitizers print, and what each message means. In each table, the first
//! text that a message holds wins.

pub const ABORTED: &str = "aborted";
pub const OUT_OF_MEMORY: &str = "asked for more memory than there is";
pub const DEEP_RECURSION: &str = "stack overflow from endless or very deep recursion";
pub const LARGE_FRAME: &str = "stack overflow from a local array that is too large";

const SIGNED_OVERFLOW: &str = "signed overflow";
const DIVISION_BY_ZERO: &str = "division by zero";
const INVALID_POINTER: &str = "used an invalid pointer or index";

pub fn is_undefined_behaviour(cause: &str) -> bool {
    ![ABORTED, OUT_OF_MEMORY, DEEP_RECURSION, LARGE_FRAME].contains(&cause)
}

/// What UndefinedBehaviorSanitizer prints after `runtime error: `.
#[rustfmt::skip]
const UNDEFINED_BEHAVIOUR: &[(&str, &str)] = &[
    ("signed integer overflow", SIGNED_OVERFLOW),
    ("negation of ", SIGNED_OVERFLOW),
    (" by -1 cannot be represented", SIGNED_OVERFLOW),
    ("division by zero", DIVISION_BY_ZERO),
    ("index -", "used a negative index into an array"),
    (" out of bounds for type", "used an index past the end of an array"),
    ("store to null pointer", "wrote through a null pointer"),
    ("load of null pointer", "read through a null pointer"),
    ("null pointer", "used a null pointer"),
    // AddressSanitizer fills new memory with this byte.
    ("misaligned address 0xbebebebe", "used a pointer that was never set"),
    ("misaligned address", "used an invalid or misaligned pointer"),
    ("shift exponent", "shifted by a negative amount, or by the type's width or more"),
    ("left shift of negative value", "shifted a negative number to the left"),
    ("left shift of ", SIGNED_OVERFLOW),
    ("the end of a value-returning function", "a function ended without returning a value"),
    ("variable length array bound", "made an array of zero or negative size"),
    ("is not a valid value for type", "read a bool or an enum that holds no valid value"),
    ("outside the range of representable values", "converted a number to a type too small for it"),
    ("does not point to an object of type", "used an object as a class that it does not have"),
];

/// What AddressSanitizer prints after `ERROR: AddressSanitizer: `, except for an access beside an array.
#[rustfmt::skip]
const MEMORY_ERRORS: &[(&str, &str)] = &[
    ("heap-use-after-free", "used memory after it was freed"),
    ("stack-use-after-", "used a local variable after its block had ended"),
    ("attempting double-free", "freed the same memory twice"),
    ("attempting free on address", "freed a pointer that malloc or new did not return"),
    ("alloc-dealloc-mismatch", "freed memory with the wrong one of free, delete and delete[]"),
    ("new-delete-type-mismatch", "deleted an object through a pointer of another type"),
    ("-param-overlap", "copied between strings or arrays that overlap"),
    ("negative-size-param", "gave a negative size to a library function"),
    ("stack-overflow", LARGE_FRAME),
    ("requested allocation size", OUT_OF_MEMORY),
    ("out of memory", OUT_OF_MEMORY),
    ("SEGV on", INVALID_POINTER),
    ("BUS on", INVALID_POINTER),
    ("FPE on", DIVISION_BY_ZERO),
    ("ILL on", "ran an illegal instruction"),
    ("ABRT on", ABORTED),
];

/// The conditions that libstdc++ checks under `_GLIBCXX_ASSERTIONS`.
#[rustfmt::skip]
const LIBRARY_ASSERTIONS: &[(&str, &str)] = &[
    ("__pos <", "used an index outside a string"),
    ("__n < ", "used an index outside a vector or another container"),
    ("empty()", "took an element from an empty container"),
    ("!= nullptr", "used a null pointer"),
    ("!= pointer()", "used a null pointer"),
];

pub fn of_undefined_behaviour(message: &str) -> &'static str {
    look_up(UNDEFINED_BEHAVIOUR, message).unwrap_or("undefined behaviour")
}

pub fn of_memory_error(headline: &str) -> &'static str {
    look_up(MEMORY_ERRORS, headline).unwrap_or(INVALID_POINTER)
}

pub fn of_library_assertion(condition: &str) -> &'static str {
    look_up(LIBRARY_ASSERTIONS, condition).unwrap_or("broke a rule of the standard library")
}

pub fn of_access_beside_array(is_write: bool, is_before_start: bool) -> &'static str {
    match (is_write, is_before_start) {
        (true, false) => "wrote past the end of an array",
        (true, true) => "wrote before the start of an array",
        (false, false) => "read past the end of an array",
        (false, true) => "read before the start of an array",
    }
}

fn look_up(table: &[(&str, &'static str)], message: &str) -> Option<&'static str> {
    let mut pairs = table.iter();
    pairs.find_map(|&(text, cause)| message.contains(text).then_some(cause))
}
