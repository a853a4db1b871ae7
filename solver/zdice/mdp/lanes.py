"""`Lanes`: a few neighbouring lanes of a row, which compiled code adds and multiplies as if they were one number.

Most rows are short, and a loop over a short row spends its time finding out where it ends. So the hot loops take
`AT_ONCE` lanes at a time, in the processor's vector registers. The functions here can be called from compiled code
only; each says what instructions Numba is to write in its place.

No index is checked, so an array that `Lanes` are read from needs `AT_ONCE` spare entries at its end.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_jitable, register_model

AT_ONCE = 8

Lanes = Any  # as an annotation

_DOUBLES, _FLOATS, _PLACES = (
    ir.VectorType(kind, AT_ONCE) for kind in (ir.DoubleType(), ir.FloatType(), ir.IntType(32))
)
_BITS, _WORD, _NO = ir.IntType(AT_ONCE), ir.IntType(64), ir.IntType(1)(0)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _DOUBLES))
_LANES, _ROW = _LanesType("Lanes"), types.float64[::1]


@register_jitable(forceinline=True)  # type: ignore[untyped-decorator]
def rounded_up(lanes: int) -> int:
    """A number of lanes made a multiple of `AT_ONCE`. It can be called from Python too."""
    return (lanes + AT_ONCE - 1) & -AT_ONCE


def _instructions(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a function for compiled code out of one that is given a builder and the arguments, and writes its body."""

    def define(write: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            unwrapped = [
                context.make_array(kind)(context, builder, argument).data if isinstance(kind, types.Array) else argument
                for kind, argument in zip(signature.args, arguments, strict=True)
            ]
            result = write(builder, *unwrapped)
            return context.get_dummy_value() if result is None else result

        typings = (  # Numba counts a function's arguments by those of its typing
            lambda typing, a: (signature, generate),
            lambda typing, a, b: (signature, generate),
            lambda typing, a, b, c: (signature, generate),
            lambda typing, a, b, c, d: (signature, generate),
        )
        return intrinsic(typings[len(signature.args) - 1])

    return define


def _address(builder: Any, row: Any, at: Any, kind: Any = _DOUBLES) -> Any:
    return builder.bitcast(builder.gep(row, [at]), kind.as_pointer())


def _repeated(builder: Any, kind: Any, value: Any) -> Any:
    alone = builder.insert_element(kind(ir.Undefined), value, _PLACES.element(0))
    return builder.shuffle_vector(alone, alone, _PLACES([0] * AT_ONCE))


def _first_of(builder: Any, count: Any, these: Any, others: Any) -> Any:
    early = builder.icmp_signed("<", _PLACES(list(range(AT_ONCE))), _repeated(builder, _PLACES, count))
    return builder.select(early, these, others)


@_instructions(_LANES(_ROW, types.int64))
def load(builder: Any, row: Any, at: Any) -> Any:
    """`row[at:][:AT_ONCE]`."""
    return builder.load(_address(builder, row, at), align=8)


@_instructions(types.void(_ROW, types.int64, _LANES))
def store(builder: Any, row: Any, at: Any, lanes: Any) -> None:
    """`row[at:][:AT_ONCE] = lanes`."""
    builder.store(lanes, _address(builder, row, at), align=8)


@_instructions(types.void(_ROW, types.int64, _LANES))
def add(builder: Any, row: Any, at: Any, lanes: Any) -> None:
    """`row[at:][:AT_ONCE] += lanes`."""
    address = _address(builder, row, at)
    builder.store(builder.fadd(builder.load(address, align=8), lanes), address, align=8)


@_instructions(types.void(types.float32[::1], types.int64, _LANES))
def add_roughly(builder: Any, row: Any, at: Any, lanes: Any) -> None:
    """The same, to a row of 32-bit numbers."""
    address = _address(builder, row, at, _FLOATS)
    builder.store(builder.fadd(builder.load(address, align=4), builder.fptrunc(lanes, _FLOATS)), address, align=4)


@_instructions(_LANES(types.float64))
def each(builder: Any, number: Any) -> Any:
    """The same number in each lane."""
    return _repeated(builder, _DOUBLES, number)


@_instructions(_LANES(types.int32, _LANES, _LANES))
def first_of(builder: Any, count: Any, these: Any, others: Any) -> Any:
    """The first `count` lanes of these, and the rest of the others."""
    return _first_of(builder, count, these, others)


@_instructions(_LANES(_ROW, types.int64, types.int64, types.boolean))
def load_until(builder: Any, row: Any, at: Any, end: Any, repeat: Any) -> Any:
    """`row[at:end][:AT_ONCE]`, filled up with zeros; or with `repeat`, with `row[end - 1]`."""
    final = builder.load(builder.gep(row, [builder.sub(end, builder.zext(repeat, _WORD))]))
    last = builder.select(repeat, final, _DOUBLES.element(0))
    lanes = builder.load(_address(builder, row, builder.select(builder.icmp_signed("<", at, end), at, end)), align=8)
    count = builder.trunc(builder.sub(end, at), _PLACES.element)
    return _first_of(builder, count, lanes, _repeated(builder, _DOUBLES, last))


@_instructions(_LANES(_LANES, _LANES))
def larger(builder: Any, one: Any, other: Any) -> Any:
    """The larger of two, lane by lane."""
    return builder.select(builder.fcmp_ordered(">", one, other), one, other)


@_instructions(_LANES(_LANES, _LANES, _LANES, _LANES))
def if_above(builder: Any, one: Any, other: Any, these: Any, others: Any) -> Any:
    """These, in the lanes where one is above the other, and elsewhere the others."""
    return builder.select(builder.fcmp_ordered(">", one, other), these, others)


@_instructions(types.int64(_LANES, _LANES))
def above_until(builder: Any, one: Any, other: Any) -> Any:
    """How many lanes there are up to the last in which one is above the other; 0 if there is none."""
    bits = builder.zext(builder.bitcast(builder.fcmp_ordered(">", one, other), _BITS), _WORD)
    return builder.sub(_WORD(_WORD.width), builder.ctlz(bits, _NO))


@_instructions(types.int64(_LANES, _LANES))
def equal_until(builder: Any, one: Any, other: Any) -> Any:
    """How many lanes there are before the first in which they differ."""
    return builder.zext(builder.cttz(builder.bitcast(builder.fcmp_ordered("!=", one, other), _BITS), _NO), _WORD)


@_instructions(types.float64(_LANES))
def largest(builder: Any, lanes: Any) -> Any:
    """The number in whichever lane has the largest."""
    most, *rest = [builder.extract_element(lanes, _PLACES.element(lane)) for lane in range(AT_ONCE)]
    for number in rest:
        most = builder.select(builder.fcmp_ordered(">", number, most), number, most)
    return most


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(typing: Any, array: Any, at: Any) -> Any:
    """Start fetching `array.flat[at]` from memory, as it will soon be needed. Any index is harmless."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        entry = builder.gep(context.make_array(array)(context, builder, arguments[0]).data, [arguments[1]])
        byte, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        fetch = builder.module.declare_intrinsic(
            "llvm.prefetch", [byte], ir.FunctionType(ir.VoidType(), [byte, *[word] * 3])
        )
        builder.call(fetch, [builder.bitcast(entry, byte), word(0), word(3), word(1)])  # to read, to keep, as data
        return context.get_dummy_value()

    return types.void(array, types.int64), generate


def _define(instruction: str, *operators: Callable[[Any, Any], Any]) -> None:
    operate = _instructions(_LANES(_LANES, _LANES))(lambda builder, a, b: getattr(builder, instruction)(a, b))
    for symbol in operators:
        overload(symbol)(lambda a, b: (lambda a, b: operate(a, b)) if a == b == _LANES else None)


_define("fadd", operator.add, operator.iadd)
_define("fsub", operator.sub)
_define("fmul", operator.mul)
_define("fdiv", operator.truediv)
