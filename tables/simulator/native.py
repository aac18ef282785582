"""Runs a Python function as machine code, which Numba compiles once and later runs load without importing Numba.

Numba's own cache would do, but importing Numba and loading from it take many times as long as a million rounds.
So the function is compiled as a C function (`numba.cfunc`), and llvmlite, Numba's back end, loads its object code.

The function may call other plain functions, and use NumPy's scalar types, named tuples and global integers. It must
not allocate or raise. Its arguments are arrays, NumPy records, integers, booleans and named tuples of these.
"""

import ctypes
import marshal
import os
import sys
from collections.abc import Callable, Iterator
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from inspect import isfunction
from threading import Lock
from typing import Any, TypeVar

import llvmlite.binding as llvm  # type: ignore[import-untyped]
import numpy as np

from tables.simulator import code_cache

AnyFunction = Callable[..., Any]
Function = TypeVar("Function", bound=AnyFunction)

_SYMBOL = "entry"
_C_FUNCTION = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)  # ctypes releases the GIL while it runs
# `_nrt` turns off Numba's runtime, which is missing when the code is loaded without Numba.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
_loading = Lock()


def not_inlined(function: Function) -> Function:
    """Keep a seldom called function out of its callers. All others are inlined."""
    vars(function)["is_inlined"] = False
    return function


class BoundCall:
    """A compiled function with its arguments. It may be called again and again, and sees changes to their arrays.

    A C function cannot take Python objects. So the arguments are passed as a list of addresses and a list of numbers,
    and the compiled code starts with an expression that puts them together again.
    """

    def __init__(self, function: AnyFunction, *arguments: Any) -> None:
        if not (numba := find_spec("numba")):
            raise ModuleNotFoundError("No module named 'numba'", name="numba")
        self._arrays: list[Any] = []  # also keeps them alive
        self._numbers: list[int] = []
        self._types: dict[str, Any] = {}
        call = f"function({', '.join(map(self._expression, arguments))})"
        with _loading:
            self._run = _load(function, call, tuple(self._types.items()), str(numba.origin))
        self._lists = (
            (ctypes.c_void_p * len(self._arrays))(*(array.ctypes.data for array in self._arrays)),
            (ctypes.c_int64 * len(self._numbers))(*self._numbers),
        )

    def __call__(self) -> None:
        self._run(*self._lists)

    def _expression(self, value: Any) -> str:
        if isinstance(value, tuple):
            return f"{self._name(type(value))}({', '.join(map(self._expression, value))})"
        if isinstance(value, np.void):
            return f"{self._expression(np.frombuffer(value.data, value.dtype))}[0]"
        if isinstance(value, np.ndarray):
            if not value.flags.c_contiguous:
                raise ValueError("Compiled code takes only C-contiguous arrays.")
            self._arrays.append(value)
            shape = "".join(f"{self._expression(size)}, " for size in value.shape)
            return f"carray(addresses[{len(self._arrays) - 1}], ({shape}), {self._name(value.dtype)})"
        self._numbers.append(value)
        return f"numbers[{len(self._numbers) - 1}]" + (" != 0" if isinstance(value, bool) else "")

    def _name(self, kind: object) -> str:
        name = f"type_{len(self._types)}"
        self._types[name] = kind
        return name


@cache
def _load(function: AnyFunction, call: str, types: tuple[tuple[str, Any], ...], numba_file: str) -> AnyFunction:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, cpu, features = llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    machine = llvm.Target.from_triple(triple).create_target_machine(cpu, features, opt=3, jit=True)

    # The file is named after all that goes into its code, so stale code is never found.
    tools = sys.version, np.__version__, llvm.llvm_version_info, os.stat(numba_file).st_mtime_ns, _OPTIONS
    layouts = [getattr(kind, "_fields", kind) for _, kind in types]
    sources = [_source(_compile), _source(_register.__wrapped__), *map(_source, _functions(function))]
    inputs = repr((triple, cpu, features, tools, call, layouts, sources, list(_constants(function))))
    name = f"{function.__name__}-{sha256(inputs.encode()).hexdigest()[:32]}.bin"
    if (code := code_cache.read(name)) is None:
        code = _compile(function, call, dict(types), machine)
        code_cache.write(name, code)

    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    run = _C_FUNCTION(engine.get_function_address(_SYMBOL))
    vars(run)["engine"] = engine  # it owns the code's memory
    return run


def _globals_used(function: AnyFunction) -> dict[str, Any]:
    return {name: function.__globals__[name] for name in function.__code__.co_names if name in function.__globals__}


def _functions(function: AnyFunction) -> list[AnyFunction]:
    """Return a function and all that it calls, directly or not."""
    found = [function]
    for each in found:  # the list grows
        found += [value for value in _globals_used(each).values() if isfunction(value) and value not in found]
    return found


def _constants(function: AnyFunction) -> Iterator[object]:
    for each in _functions(function):
        for name, value in _globals_used(each).items():
            if isinstance(value, int) or (isinstance(value, type) and hasattr(value, "_fields")):
                yield getattr(value, "_fields", value)
            elif not (isfunction(value) or value is np):
                raise TypeError(f"Compiled code cannot use the global {name}: the cache would miss changes to it.")


def _source(function: AnyFunction) -> tuple[object, ...]:
    """Describe a function by the code that was imported, since its file may have changed since."""
    # Later versions of marshal's format vary from run to run.
    return marshal.dumps(function.__code__, 2), function.__defaults__, vars(function)


@cache
def _register(function: AnyFunction) -> None:
    from numba.extending import register_jitable

    register_jitable(forceinline=vars(function).get("is_inlined", True), **_OPTIONS)(function)


def _compile(function: AnyFunction, call: str, types: dict[str, Any], machine: Any) -> bytes:
    """Return object code that needs nothing from Numba or Python."""
    from numba import carray, cfunc  # type: ignore[attr-defined]

    for each in _functions(function):
        _register(each)
    scope = {"function": function, "carray": carray, **types}
    exec(f"def entry(addresses, numbers): {call}", scope)
    compiled = cfunc("void(CPointer(voidptr), CPointer(int64))")(scope["entry"])

    # Once all else is private, LLVM sees that nothing raises, and drops Numba's code for reporting exceptions.
    module = llvm.parse_assembly(compiled.inspect_llvm())
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration and each.name != compiled.native_name:
            each.linkage = "internal"
    module.get_function(compiled.native_name).name = _SYMBOL
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    builder.getModulePassManager().run(module, builder)
    if needed := [each.name for each in module.functions if each.is_declaration and not each.name.startswith("llvm.")]:
        raise ImportError(f"The compiled code of {function.__name__} cannot run alone: it calls {', '.join(needed)}.")
    code: bytes = machine.emit_object(module)
    return code
