"""A warm interpreter, which forks a process for each run of a Python program.

`mod.rs` describes the messages. The server itself never reads a request and never runs a program's
code: both happen only in a child, so no run can find anything of another in its memory.

A child must behave as `python3 -B SCRIPT` does. This script works on CPython 3.8 and later. If it
fails before a program has started, the launcher starts that program in the ordinary way.
"""

# Running a program and catching all that it raises is the job of this script.
# ruff: noqa: S102, BLE001

import sys

# The working folder is on the path, and nothing may be imported from it.
del sys.path[0]
# Python 3.13 puts this script's lines there, and would show them in a traceback of any `eval`.
linecache = sys.modules.pop("linecache", None)
INITIAL_MODULES = set(sys.modules)

import _imp
import _socket
import _thread
import _weakref
import builtins
import ctypes
import gc
import io
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

# Modules that programs often import, and that behave the same whenever they are imported.
PRELOADED = ["bisect", "collections", "copy", "functools", "heapq", "itertools", "math", "random"]
PRELOADED += ["re", "string"]
# With more memory blocks than this in use, a real shutdown costs little beside the run itself.
MAX_BLOCKS_TO_INSPECT = 30_000
# How much deeper than in a fresh interpreter a program's code runs: this script's frame and, before
# Python 3.12, the call of `exec`.
EXTRA_DEPTH = 2 if sys.version_info < (3, 12) else 1

PR_SET_PDEATHSIG, PR_SET_NAME, SIGKILL, SECCOMP_SET_MODE_FILTER = 1, 15, 9, 1
STDIO_AND_RULESET_BYTES = 4 * 4

SERVER_NAME, PRECOMPILED_SOURCE = sys.argv[1].encode(), os.fsencode(sys.argv[2])
SYS_LANDLOCK_RESTRICT_SELF, SYS_SECCOMP = int(sys.argv[3]), int(sys.argv[4])
SIGNAL_FILTER, PID_PLACEHOLDER = bytes.fromhex(sys.argv[5]), bytes.fromhex(sys.argv[6])
OWN_NAME = os.fsencode(os.path.basename(sys.executable))

libc = ctypes.CDLL(None)
prctl, syscall = libc.prctl, libc.syscall
prctl.argtypes = [ctypes.c_int] + [ctypes.c_void_p] * 4
syscall.argtypes = [ctypes.c_void_p] * 4
exit_now, real_set_limit, real_get_limit = os._exit, sys.setrecursionlimit, sys.getrecursionlimit
main_module, module_type = sys.modules["__main__"], type(sys)
loader_type = sys.modules["_frozen_importlib_external"].SourceFileLoader
FILE_TYPES = (io.FileIO, io.BufferedReader, io.BufferedWriter, io.BufferedRandom, io.TextIOWrapper)


class FilterProgram(ctypes.Structure):
    """The kernel's `sock_fprog`. An instruction has 8 bytes."""

    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def send_numbers(*numbers: int) -> None:
    channel.sendall(b"".join(number.to_bytes(8, sys.byteorder) for number in numbers))


def serve() -> None:
    """Returns only in a new child."""
    while channel.recv(1):
        child = os.fork()
        if child == 0:
            return
        send_numbers(child)
        _, status, usage = os.wait4(child, 0)
        send_numbers(status, round((usage.ru_utime + usage.ru_stime) * 1e6), usage.ru_maxrss)
    exit_now(0)


def receive_request() -> "tuple[list[str], list[int]]":
    header, ancillary, _, _ = channel.recvmsg(8, _socket.CMSG_SPACE(STDIO_AND_RULESET_BYTES))
    body = channel.recv(int.from_bytes(header, sys.byteorder), _socket.MSG_WAITALL)
    return os.fsdecode(body).split("\0"), list(memoryview(ancillary[0][2]).cast("i"))


def confine(ruleset: int) -> None:
    results = [
        prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0),
        prctl(PR_SET_NAME, OWN_NAME, 0, 0, 0),
        syscall(SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0),
    ]
    if SIGNAL_FILTER:
        code = SIGNAL_FILTER.replace(PID_PLACEHOLDER, os.getpid().to_bytes(4, sys.byteorder))
        program = FilterProgram(len(code) // 8, code)
        results.append(syscall(SYS_SECCOMP, SECCOMP_SET_MODE_FILTER, 0, ctypes.byref(program)))
    if any(results):
        exit_now(1)


def open_standard_stream(descriptor: int, name: str, mode: str) -> "Any":
    """Makes a stream as the interpreter does at its start, for the file that is now behind it."""
    old = getattr(sys, name)
    buffer: Any = open(descriptor, mode + "b", closefd=False)  # noqa: SIM115
    buffer.raw.name = f"<{name}>"
    is_line_buffered = buffer.isatty() or (name == "stderr" and sys.version_info >= (3, 9))
    stream: Any = io.TextIOWrapper(buffer, old.encoding, old.errors, "\n", is_line_buffered)
    stream.mode = mode
    setattr(sys, name, stream)
    setattr(sys, f"__{name}__", stream)
    return stream


def become_program() -> None:
    """Takes a request, confines this process, and makes it look like a fresh interpreter."""
    (folder, module_names, script, *arguments), descriptors = receive_request()
    for target in range(3):
        os.dup2(descriptors[target], target)
    os.chdir(folder)
    confine(descriptors[3])
    for descriptor in descriptors:
        os.close(descriptor)

    os.environ["HOME"] = os.environ["TMPDIR"] = folder
    streams.extend(open_standard_stream(*stream) for stream in STANDARD_STREAMS)
    sys.argv[:] = [script, *arguments]
    if hasattr(sys, "orig_argv"):
        sys.orig_argv[2:] = sys.argv
    sys.path.insert(0, os.path.dirname(script))
    # A program's own `random.py` shadows the library's, even for other modules of the library.
    if not preloaded_packages.isdisjoint(module_names.split("/")):
        for name in preloaded_modules:
            del sys.modules[name]

    module = sys.modules["__main__"] = module_type("__main__")
    names = vars(module)
    names.update(fresh_names, __loader__=loader_type("__main__", script))
    names.update(__file__=script, __cached__=None)

    send_numbers(0, 0, 0)
    channel.close()


def compile_script(script: str) -> "CodeType":
    with io.FileIO(script) as file:
        source = file.readall()
    if source != PRECOMPILED_SOURCE:
        return compile(source, script, "exec", dont_inherit=True)
    _imp._fix_co_filename(precompiled, script)  # type: ignore[attr-defined]
    return precompiled


def set_recursion_limit(limit: int, /) -> None:
    is_in_range = type(limit) is int and 0 < limit < 2**31
    real_set_limit(min(limit + EXTRA_DEPTH, 2**31 - 1) if is_in_range else limit)


def get_recursion_limit() -> int:
    return real_get_limit() - EXTRA_DEPTH


def flush_streams() -> bool:
    """Flushes as the interpreter does when a script ends. Returns whether that worked."""
    worked = True
    for name in ("stderr", "stdout"):
        try:
            getattr(sys, name).flush()
        except BaseException:
            worked = False
    return worked


def is_idle_at_shutdown(value: "Any", own_ids: "set[int]") -> bool:
    """Whether destroying an object that has a finalizer would do nothing that can be seen."""
    if type(value) is _weakref.ref:
        # The caches of abstract classes use `_destroy`.
        return value.__callback__ is None or value.__callback__.__name__ == "_destroy"
    is_file = type(value) in FILE_TYPES
    return is_file and (id(value) in own_ids or value.closed or not value.writable())


def needs_shutdown() -> bool:
    """Whether the interpreter's shutdown may still run code or write a file.

    That shutdown takes longer than most test cases, so it is skipped if it would do neither.
    """
    atexit = sys.modules.get("atexit")
    if (
        sys.getallocatedblocks() > initial_blocks + MAX_BLOCKS_TO_INSPECT
        or _thread._count()
        or (atexit and atexit._ncallbacks())
        # With these, a program can fill the C library's buffers, or hide objects from the list below.
        or not {"ctypes", "gc"}.isdisjoint(sys.modules)
        or [sys.stdout, sys.stderr] != streams[1:]
    ):
        return True
    # This lists only the objects that were made since the fork, because the others are frozen.
    objects = gc.get_objects()
    kinds = {kind for kind in set(map(type, objects)) if hasattr(kind, "__del__")}
    kinds.add(_weakref.ref)
    own_ids = {id(part) for stream in streams for part in (stream, stream.buffer, stream.buffer.raw)}
    return not all(is_idle_at_shutdown(value, own_ids) for value in objects if type(value) in kinds)


def prepare_shutdown() -> None:
    """Lets go of what a fresh interpreter would destroy, and so flush, as it shuts down."""
    flush_streams()
    streams.clear()
    gc.unfreeze()


def exit_early(code: "Any") -> None:
    """Ends the process with `code`, unless the interpreter's own shutdown is needed."""
    try:
        # The flush comes last, because a thread may have printed until just now.
        if type(code) is int and 0 <= code < 256 and not needs_shutdown() and flush_streams():
            exit_now(code)
    except BaseException:
        return


STANDARD_STREAMS = [(0, "stdin", "r"), (1, "stdout", "w"), (2, "stderr", "w")]
channel = _socket.socket(fileno=os.dup(0))
streams: "list[Any]" = []
precompiled = compile(PRECOMPILED_SOURCE, "", "exec", dont_inherit=True)
fresh_names: "dict[str, Any]" = {"__builtins__": builtins}
if sys.version_info < (3, 14):
    fresh_names["__annotations__"] = {}

# This script's own modules are hidden, and the old streams are kept, so that none is destroyed.
kept = [sys.modules.pop(name) for name in set(sys.modules) - INITIAL_MODULES]
kept += [sys.stdin, sys.stdout, sys.stderr]  # type: ignore[list-item]
for module_name in PRELOADED:
    __import__(module_name)
preloaded_modules = set(sys.modules) - INITIAL_MODULES
preloaded_packages = {name.partition(".")[0] for name in preloaded_modules}

set_recursion_limit(real_get_limit())
sys.setrecursionlimit, sys.getrecursionlimit = set_recursion_limit, get_recursion_limit
initial_blocks = sys.getallocatedblocks()
prctl(PR_SET_NAME, SERVER_NAME, 0, 0, 0)
gc.collect()
gc.freeze()
send_numbers(0)
serve()

try:
    become_program()
except BaseException:
    exit_now(1)
# The program runs from the top of this script, so that only one frame lies above its own. With `*`,
# the interpreter never optimises the call, which would change how much depth it takes.
try:
    exec(*(compile_script(sys.argv[0]), vars(sys.modules["__main__"])))
except SystemExit as system_exit:
    exit_early(0 if system_exit.code is None else system_exit.code)
    raise
except BaseException as error:
    flush_streams()
    error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
    if sys.excepthook is not sys.__excepthook__ or isinstance(error, KeyboardInterrupt):
        raise
    sys.last_type, sys.last_value, sys.last_traceback = type(error), error, error.__traceback__
    sys.excepthook(type(error), error, error.__traceback__)
    exit_early(1)
    raise SystemExit(1) from None
else:
    exit_early(0)
finally:
    prepare_shutdown()
