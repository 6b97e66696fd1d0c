"""Portable machine operations that Numba lacks. Callers keep `PADDING` readable bytes past their data.

They are written in LLVM because the first three as plain Numba loops make a whole build about a fifth slower.
`benchmarks/intrinsics.py` measures that.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import extending, types

WINDOW = 64
"""How many bytes `places_of` looks at."""
PADDING = WINDOW
intrinsic: Callable[[Any], Any] = extending.intrinsic


def _load(context: Any, builder: Any, signature: Any, arguments: Any, kind: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.load(builder.bitcast(builder.gep(data, [arguments[1]]), kind.as_pointer()), align=1)


@intrinsic
def eight_bytes(typing: Any, data: Any, at: Any) -> Any:
    """`data[at : at + 8]` as one little-endian number."""
    return types.uint64(data, types.int64), partial(_load, kind=ir.IntType(64))


@intrinsic
def places_of(typing: Any, data: Any, at: Any, byte: Any) -> Any:
    """A bit for each of the 64 bytes from `at` on, set where it equals `byte`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), WINDOW)
        first = builder.insert_element(ir.Constant(vector, None), arguments[2], ir.IntType(32)(0))
        wanted = builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(ir.IntType(32), WINDOW), None))
        equal = builder.icmp_unsigned("==", _load(context, builder, signature, arguments, vector), wanted)
        return builder.bitcast(equal, ir.IntType(64))

    return types.int64(data, types.int64, types.uint8), generate


@intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, _, given: builder.cttz(given[0], ir.IntType(1)(0))


@intrinsic
def prefetch(typing: Any, array: Any, at: Any) -> Any:
    """Start to load `array[at]` into the processor's cache. Any index is harmless."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address, number = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer()), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(function, [address, number(0), number(3), number(1)])  # to read, to keep, and of data
        return context.get_dummy_value()

    return types.none(array, types.int64), generate
