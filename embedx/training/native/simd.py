"""Vectors of float32 as values in Numba code.

They are LLVM's own vectors, which it lowers to whatever the processor has, so nothing here is tied to x86 or Arm.
Memory is named by plain integer addresses, and never checked.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, config
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
# The updates hold a dozen vectors at once, which must fit in the registers.
LANES = 16 if "+avx512f" in _FEATURES else 8
STEP = 4 * LANES  # bytes
_FLOAT, _INT = ir.FloatType(), ir.IntType(32)


class Vector(types.Type):
    def __init__(self, lanes: int) -> None:
        self.lanes = lanes
        super().__init__(f"Vector{lanes}")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(_FLOAT, vector.lanes))


WIDE, EIGHT = Vector(LANES), Vector(8)


def _emits(returns: Any, *arguments: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make an intrinsic from a function of (builder, *values). None stands for the first argument's own type."""

    def decorate(emit: Callable[..., Any]) -> Any:
        def typed(*given: Any) -> Any:
            def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
                result = emit(builder, *values)
                return context.get_dummy_value() if returns is types.void else result

            return (returns or given[0])(*(wanted or given[0] for wanted in arguments)), generate

        # Numba reads the number of arguments from the function's signature.
        by_count = [lambda _, a: typed(a), lambda _, a, b: typed(a, b), lambda _, a, b, c: typed(a, b, c)]
        return intrinsic(by_count[len(arguments) - 1])

    return decorate


def _call(builder: Any, name: str, *values: Any) -> Any:
    kind = values[0].type
    signature = ir.FunctionType(kind, [kind] * len(values))
    return builder.call(
        cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{kind.count}f32"), values
    )


def _pick(builder: Any, a: Any, b: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.Constant(ir.VectorType(_INT, len(lanes)), lanes))


def _splat(builder: Any, value: Any, lanes: int) -> Any:
    one = builder.insert_element(ir.Constant(ir.VectorType(_FLOAT, 1), ir.Undefined), value, _INT(0))
    return _pick(builder, one, one, [0] * lanes)


def _polynomial(builder: Any, x: Any, coefficients: list[float]) -> Any:
    """The highest power comes first."""
    total = x.type([coefficients[0]] * 8)
    for coefficient in coefficients[1:]:
        total = _call(builder, "fmuladd", total, x, x.type([coefficient] * 8))
    return total


@_emits(WIDE, types.int64)
def load(builder: Any, address: Any) -> Any:
    kind = ir.VectorType(_FLOAT, LANES)
    return builder.load(builder.inttoptr(address, kind.as_pointer()), align=4)


@_emits(WIDE, types.int64)
def load_one(builder: Any, address: Any) -> Any:
    """The float at this address, in every lane."""
    return _splat(builder, builder.load(builder.inttoptr(address, _FLOAT.as_pointer())), LANES)


@_emits(types.void, None, types.int64)
def store(builder: Any, vector: Any, address: Any) -> None:
    builder.store(vector, builder.inttoptr(address, vector.type.as_pointer()), align=4)


@_emits(types.void, types.int64)
def prefetch(builder: Any, address: Any) -> None:
    """Ask for this cache line, to be written soon."""
    pointer = builder.inttoptr(address, ir.IntType(8).as_pointer())
    signature = ir.FunctionType(ir.VoidType(), [pointer.type, _INT, _INT, _INT])
    function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    builder.call(function, [pointer, _INT(1), _INT(3), _INT(1)])


@_emits(WIDE, types.float32)
def wide(builder: Any, value: Any) -> Any:
    return _splat(builder, value, LANES)


@_emits(EIGHT, types.float32)
def eight(builder: Any, value: Any) -> Any:
    return _splat(builder, value, 8)


@_emits(EIGHT, types.int64)
def ones_at(builder: Any, bits: Any) -> Any:
    """1 in each lane whose bit is set, and 0 in the others."""
    flags = builder.bitcast(builder.trunc(bits, ir.IntType(8)), ir.VectorType(ir.IntType(1), 8))
    return builder.uitofp(flags, ir.VectorType(_FLOAT, 8))


@_emits(None, None, None, None)
def fma(builder: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c"""
    return _call(builder, "fmuladd", a, b, c)


@_emits(EIGHT, types.UniTuple(WIDE, 6))
def sums(builder: Any, six: Any) -> Any:
    """Lane `i` is the sum of vector `i`. Folding the vectors together in pairs costs far less than one by one."""
    vectors = cgutils.unpack_tuple(builder, six, 6)
    if LANES == 16:
        low, high = list(range(8)), list(range(8, 16))
        vectors = [builder.fadd(_pick(builder, v, v, low), _pick(builder, v, v, high)) for v in vectors]

    def fold(a: Any, b: Any, lanes: list[int], apart: int) -> Any:
        return builder.fadd(_pick(builder, a, b, lanes), _pick(builder, a, b, [lane + apart for lane in lanes]))

    pairs = [fold(vectors[i], vectors[i + 1], [0, 2, 8, 10, 4, 6, 12, 14], 1) for i in (0, 2, 4)]
    fours = [fold(a, b, [0, 2, 8, 10, 4, 6, 12, 14], 1) for a, b in (pairs[:2], (pairs[2], pairs[2]))]
    return fold(fours[0], fours[1], [0, 1, 2, 3, 8, 9, 10, 11], 4)


@_emits(types.float32, EIGHT)
def total(builder: Any, vector: Any) -> Any:
    for half in (4, 2, 1):
        lanes = list(range(2 * half))
        vector = builder.fadd(
            _pick(builder, vector, vector, lanes[:half]), _pick(builder, vector, vector, lanes[half:])
        )
    return builder.extract_element(vector, _INT(0))


@_emits(types.UniTuple(EIGHT, 2), EIGHT)
def sigmoid_and_softplus(builder: Any, x: Any) -> Any:
    """1 / (1 + exp(-x)) and log(1 + exp(x)), each to within 2e-5, from exp(-|x|)."""
    kind, whole = x.type, ir.VectorType(_INT, 8)
    size = _call(builder, "fabs", x)
    # Capped so that no gradient is small enough to make denormal numbers, which are slow.
    size = builder.select(builder.fcmp_ordered("<", size, kind([20.0] * 8)), size, kind([20.0] * 8))
    power = builder.fmul(size, kind([-1.4426950408889634] * 8))
    exponent = builder.fptosi(power, whole)
    fraction = builder.fsub(power, builder.sitofp(exponent, kind))
    scale = builder.bitcast(builder.shl(builder.add(exponent, whole([127] * 8)), whole([23] * 8)), kind)
    small = builder.fmul(_polynomial(builder, fraction, _POWER_OF_TWO), scale)
    positive, one = builder.fcmp_ordered(">", x, kind([0.0] * 8)), kind([1.0] * 8)
    sigmoid = builder.fdiv(builder.select(positive, one, small), builder.fadd(one, small))
    softplus = _call(
        builder, "fmuladd", _polynomial(builder, small, _LOG_RATIO), small, builder.select(positive, x, kind([0.0] * 8))
    )
    return cgutils.pack_array(builder, [sigmoid, softplus])


# Least-squares fits at Chebyshev nodes: 2**x on [-1, 0], and log(1 + x) / x on [0, 1].
_POWER_OF_TWO = [0.00684199, 0.05322683, 0.23943921, 0.69305067, 0.99999809]
_LOG_RATIO = [-0.02397957, 0.10150005, -0.21029369, 0.32529514, -0.4993726, 0.99999183]


def _define(operation: Any, instruction: str) -> None:
    type_callable(operation)(lambda context: lambda a, b: a if isinstance(a, Vector) and a == b else None)
    lower_builtin(operation, Vector, Vector)(lambda context, builder, _, values: getattr(builder, instruction)(*values))


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
