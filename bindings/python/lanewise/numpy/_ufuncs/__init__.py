"""NumPy's ufuncs. Those of the main namespace are called with no Python in between."""

import math

import lanewise as lw

from . import _composed
from ._ufunc import Algebra, define
from ._ufunc import ufunc as ufunc

# Arithmetic

add = define("add", 2, lw.add, Algebra(0, "sum"))
subtract = define("subtract", 2, lw.subtract)
multiply = define("multiply", 2, lw.multiply, Algebra(1, "prod"))
divide = true_divide = define("divide", 2, lw.divide)
floor_divide = define("floor_divide", 2, lw.floor_divide)
remainder = mod = define("remainder", 2, lw.remainder)
fmod = define("fmod", 2, _composed.fmod)
divmod = define("divmod", 2, _composed.divmod, nout=2)
power = pow = define("power", 2, lw.pow)
float_power = define("float_power", 2, _composed.float_power)
negative = define("negative", 1, lw.negative)
positive = define("positive", 1, lw.positive)
sign = define("sign", 1, lw.sign)
square = define("square", 1, lw.square)
sqrt = define("sqrt", 1, lw.sqrt)
cbrt = define("cbrt", 1, lw.cbrt)
absolute = abs = define("absolute", 1, lw.abs)
fabs = define("fabs", 1, _composed.fabs)
reciprocal = define("reciprocal", 1, _composed.reciprocal)
conjugate = conj = define("conjugate", 1, lw.conj)
maximum = define("maximum", 2, lw.maximum, Algebra(fold="max"))
minimum = define("minimum", 2, lw.minimum, Algebra(fold="min"))
fmax = define("fmax", 2, _composed.fmax, Algebra())
fmin = define("fmin", 2, _composed.fmin, Algebra())
heaviside = define("heaviside", 2, _composed.heaviside)
gcd = define("gcd", 2, _composed.gcd, Algebra(0))
lcm = define("lcm", 2, _composed.lcm, Algebra())

# Elementary functions

exp = define("exp", 1, lw.exp)
exp2 = define("exp2", 1, lw.exp2)
expm1 = define("expm1", 1, lw.expm1)
log = define("log", 1, lw.log)
log2 = define("log2", 1, lw.log2)
log10 = define("log10", 1, lw.log10)
log1p = define("log1p", 1, lw.log1p)
sin = define("sin", 1, lw.sin)
cos = define("cos", 1, lw.cos)
tan = define("tan", 1, lw.tan)
sinh = define("sinh", 1, lw.sinh)
cosh = define("cosh", 1, lw.cosh)
tanh = define("tanh", 1, lw.tanh)
arcsin = asin = define("arcsin", 1, lw.asin)
arccos = acos = define("arccos", 1, lw.acos)
arctan = atan = define("arctan", 1, lw.atan)
arcsinh = asinh = define("arcsinh", 1, lw.asinh)
arccosh = acosh = define("arccosh", 1, lw.acosh)
arctanh = atanh = define("arctanh", 1, lw.atanh)
arctan2 = atan2 = define("arctan2", 2, lw.atan2)
hypot = define("hypot", 2, lw.hypot, Algebra(0))
logaddexp = define("logaddexp", 2, lw.logaddexp, Algebra(-math.inf))
logaddexp2 = define("logaddexp2", 2, _composed.logaddexp2, Algebra(-math.inf))
deg2rad = define("deg2rad", 1, _composed.scaled_by(math.pi / 180))
radians = define("radians", 1, _composed.scaled_by(math.pi / 180))
rad2deg = define("rad2deg", 1, _composed.scaled_by(180 / math.pi))
degrees = define("degrees", 1, _composed.scaled_by(180 / math.pi))

# Floats

floor = define("floor", 1, lw.floor)
ceil = define("ceil", 1, lw.ceil)
trunc = define("trunc", 1, lw.trunc)
isnan = define("isnan", 1, lw.isnan)
isinf = define("isinf", 1, lw.isinf)
isfinite = define("isfinite", 1, lw.isfinite)
signbit = define("signbit", 1, lw.signbit)
rint = define("rint", 1, _composed.rint)
spacing = define("spacing", 1, _composed.spacing)
modf = define("modf", 1, _composed.modf, nout=2)
frexp = define("frexp", 1, _composed.frexp, nout=2)
ldexp = define("ldexp", 2, _composed.ldexp)
copysign = define("copysign", 2, lw.copysign)
nextafter = define("nextafter", 2, lw.nextafter)

# Truths and bits

equal = define("equal", 2, lw.equal)
not_equal = define("not_equal", 2, lw.not_equal)
less = define("less", 2, lw.less)
less_equal = define("less_equal", 2, lw.less_equal)
greater = define("greater", 2, lw.greater)
greater_equal = define("greater_equal", 2, lw.greater_equal)
logical_and = define("logical_and", 2, lw.logical_and, Algebra(True, "min", is_logical=True))
logical_or = define("logical_or", 2, lw.logical_or, Algebra(False, "max", is_logical=True))
logical_xor = define("logical_xor", 2, lw.logical_xor, Algebra(False, is_logical=True))
logical_not = define("logical_not", 1, lw.logical_not)
bitwise_and = define("bitwise_and", 2, lw.bitwise_and, Algebra(-1))
bitwise_or = define("bitwise_or", 2, lw.bitwise_or, Algebra(0))
bitwise_xor = define("bitwise_xor", 2, lw.bitwise_xor, Algebra(0))
invert = bitwise_not = bitwise_invert = define("invert", 1, lw.bitwise_invert)
left_shift = bitwise_left_shift = define("left_shift", 2, lw.bitwise_left_shift)
right_shift = bitwise_right_shift = define("right_shift", 2, lw.bitwise_right_shift)
bitwise_count = define("bitwise_count", 1, _composed.bitwise_count)
