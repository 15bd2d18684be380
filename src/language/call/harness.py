"""Loads a submission as a module, evaluates one call, and writes what came of it to a file.

`mod.rs` describes the arguments, and `outcome.rs` the file. This script starts for every case, so
it imports only modules that are built into Python or already loaded.
"""

# Running a submission and catching all that it raises is the job of this script.
# ruff: noqa: S102, BLE001

import _ast
import builtins
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import CodeType
    from typing import Any, NoReturn

CALL_FILE = "<call>"
# A call may spell these as JavaScript does.
ALIASES = {"true": True, "false": False, "null": None}
BUILT_INS = dict(vars(builtins))
BUILD_FOLDER = os.path.dirname(__file__)
OUTCOME_PATH = os.path.abspath(sys.argv[1])
MAX_DEPTH, MAX_BYTES = int(sys.argv[2]), int(sys.argv[3])
EXPRESSION, SETUP_FILE, MAIN_FILE = sys.argv[4:7]


class Writer:
    """Writes a value as `repr` would, by its real type and without calling any of its methods."""

    def __init__(self) -> None:
        self.room = MAX_BYTES
        self.enclosing: set[int] = set()

    def text(self, value: "Any") -> str:
        kind = type(value)
        if issubclass(kind, (list, tuple, dict, set, frozenset)):
            if id(value) in self.enclosing or len(self.enclosing) >= MAX_DEPTH:
                return "..."
            self.enclosing.add(id(value))
            text = self.container(value, kind)
            self.enclosing.remove(id(value))
            return text
        text = scalar(value, kind)
        self.room -= len(text)
        return text

    def container(self, value: "Any", kind: type) -> str:
        if issubclass(kind, list):
            return "[" + ", ".join(self.items(list.__iter__(value))) + "]"
        if issubclass(kind, tuple):
            items = self.items(tuple.__iter__(value))
            return "(" + ", ".join(items) + (",)" if len(items) == 1 else ")")
        if issubclass(kind, dict):
            texts = self.items(part for entry in dict.items(value) for part in entry)
            entries = (": ".join(texts[at : at + 2]) for at in range(0, len(texts), 2))
            return "{" + ", ".join(entries) + "}"
        base: Any = set if issubclass(kind, set) else frozenset
        items = sorted(self.items(base.__iter__(value)), key=lambda text: (len(text), text))
        if base is frozenset:
            return "frozenset({" + ", ".join(items) + "})" if items else "frozenset()"
        return "{" + ", ".join(items) + "}" if items else "set()"

    def items(self, values: "Iterable[Any]") -> "list[str]":
        texts = []
        for value in values:
            if self.room < 0:
                texts.append("...")
                break
            self.room -= 2
            texts.append(self.text(value))
        return texts


def scalar(value: "Any", kind: type) -> str:
    if value is None or kind is bool:
        return repr(value)
    for base in (int, str, float, bytes):
        if issubclass(kind, base):
            return base.__repr__(value)
    return f"<{kind.__name__} object>"


def finish(outcome: str, error: "BaseException | None" = None) -> "NoReturn":
    with open(OUTCOME_PATH, "wb") as file:
        file.write(outcome[: MAX_BYTES + 1].encode(errors="replace") + b"\n")
    if error is not None:
        show(error)
    sys.exit(0 if error is None else 1)


def show(error: BaseException) -> None:
    """Prints a traceback without this script's frames. The call's stays if it is the only one."""
    trace = error.__traceback__
    while trace and trace.tb_next and trace.tb_frame.f_code.co_filename in (__file__, CALL_FILE):
        trace = trace.tb_next
    sys.stderr = sys.__stderr__
    sys.__excepthook__(type(error), error.with_traceback(trace), trace)


def load(file_name: str, names: "dict[str, Any]") -> "dict[str, Any]":
    """Runs a file as a module that starts with `names`, and returns the module's names."""
    path = os.path.join(BUILD_FOLDER, file_name)
    module = type(sys)(os.path.splitext(os.path.basename(path))[0])
    module.__file__ = path
    vars(module).update((name, value) for name, value in names.items() if name[:2] != "__")
    sys.modules[module.__name__] = module
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec")
    exec(code, vars(module))
    return vars(module)


def missing_name(error: BaseException) -> "str | None":
    """The name that is not defined, if it is the call itself that uses one."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    if type(error) is NameError and trace and trace.tb_frame.f_code.co_filename == CALL_FILE:
        return str(error).split("'")[1]
    return None


def names_in(code: "CodeType") -> "list[str]":
    nested = [constant for constant in code.co_consts if isinstance(constant, type(code))]
    return [*code.co_names, *(name for inner in nested for name in names_in(inner))]


class Scope(dict):  # type: ignore[type-arg]
    """The names that a call sees. It follows the changes that the call makes to the module."""

    def __init__(self, call: "CodeType", module: "dict[str, Any]") -> None:
        self.module = module
        # The global variables that the call uses, and those of them that it calls.
        self.used: list[str] = []
        self.called: list[str] = []
        global_names = set(names_in(call)) - set(ALIASES)
        nodes: list[Any] = [compile(EXPRESSION, CALL_FILE, "eval", _ast.PyCF_ONLY_AST)]
        while nodes:
            node = nodes.pop()
            if isinstance(node, list):
                nodes.extend(reversed(node))
            elif isinstance(node, _ast.Name) and node.id in global_names:
                self.used.append(node.id)
            elif isinstance(node, _ast.AST):
                nodes.append([getattr(node, field, None) for field in node._fields])
                if isinstance(node, _ast.Call) and getattr(node.func, "id", "") in global_names:
                    self.called.append(vars(node.func)["id"])
        # A leftover such as `list = [1, 2]` must not hide a built-in that the call calls.
        for name in self.called:
            if name in BUILT_INS and name in module and not callable(module[name]):
                self[name] = BUILT_INS[name]

    def __missing__(self, name: str) -> "Any":
        return self.module[name]

    def stand_in(self, provided: "dict[str, Any]") -> "str | None":
        """The name that stands in for the submission's, if the call uses none of those."""
        candidates = [name for name in self.called if name not in provided]

        def is_own(name: str) -> bool:
            if name in self or name not in self.module:
                return False
            if name not in provided:
                return True
            # A copy of the set-up data does not make `max(DATA)` the author's work.
            value = self.module[name]
            return value is not provided[name] and (callable(value) or not candidates)

        if not self.used or "__import__" in self.used or any(map(is_own, self.used)):
            return None
        return (candidates or self.used)[0]


def evaluate(call: "CodeType", names: "dict[str, Any]", provided: "dict[str, Any]") -> "NoReturn":
    scope = Scope(call, names)
    # Where the task is to write `max`, the built-in one must not stand in for it.
    stand_in = scope.stand_in(provided)
    try:
        value = eval(call, {**ALIASES, **names, **scope}, scope)
    except BaseException as error:
        name = missing_name(error) or stand_in
        if name:
            finish(f"!missing {name}")
        finish("!raised " + " ".join(kind.__name__ for kind in type(error).__mro__), error)
    if stand_in:
        finish(f"!missing {stand_in}")
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 10 * MAX_DEPTH))
    finish(Writer().text(value))


def main() -> None:
    try:
        call = compile(EXPRESSION, CALL_FILE, "eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        finish("!bad-call")
    # The submission's files are not on the path yet, so they cannot break the set-up code.
    sys.path[:] = [folder for folder in sys.path if folder != os.path.realpath(BUILD_FOLDER)]
    sys.path.append(BUILD_FOLDER)
    try:
        provided = load(SETUP_FILE, {}) if SETUP_FILE else {}
    except BaseException:
        finish("!bad-setup")
    if not MAIN_FILE:
        return
    sys.argv[:] = [os.path.join(BUILD_FOLDER, MAIN_FILE)]
    sys.path.insert(0, os.path.dirname(sys.argv[0]))
    try:
        names = load(MAIN_FILE, provided)
    except SystemExit as error:
        finish("!exited-on-load", error)
    except EOFError as error:
        finish("!read-on-load", error)
    except BaseException as error:
        finish("!failed-on-load", error)
    evaluate(call, names, provided)


main()
