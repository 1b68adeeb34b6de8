"""The lines that hold each function of lanewise.numpy to NumPy's: see drawn_calls.py."""


def each(names, *forms):
    return [form.replace("$", name) for name in names.split() for form in forms]


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


UFUNCS = [
    *each(
        """negative positive sign square absolute abs isnan isinf isfinite sqrt exp
        expm1 sin cos tan sinh cosh tanh rint logical_not log log2 log10 log1p""",
        "np.$(x)",
        "np.$(e)",
    ),
    *each(
        """fabs cbrt exp2 arcsin asin arccos acos arctan atan arcsinh asinh arccosh acosh arctanh
        atanh deg2rad radians rad2deg degrees floor ceil trunc signbit spacing modf frexp""",
        "np.$(e)",
    ),
    *each("add subtract multiply equal not_equal logical_and logical_or logical_xor", "np.$(x, y)"),
    *each(
        """add divide true_divide remainder mod fmod maximum minimum fmax fmin heaviside arctan2
        atan2 hypot logaddexp logaddexp2 copysign nextafter less less_equal greater greater_equal
        float_power""",
        "np.$(e, g)",
        "np.$(s, r)",
    ),
    *each("conjugate conj", "np.$(x * 1)"),
    *each("floor_divide divmod", "np.$(r, s)"),
    *each("power pow", "np.$(x, n)", "np.$(f, s)"),
    *each("invert bitwise_not bitwise_invert bitwise_count", "np.$(r)"),
    *each(
        """bitwise_and bitwise_or bitwise_xor left_shift bitwise_left_shift right_shift
        bitwise_right_shift gcd lcm""",
        "np.$(i, j)",
    ),
    *each(
        "add multiply maximum minimum fmax fmin logical_and logical_or logical_xor subtract hypot",
        "np.$.reduce(r, axes, keepdims=flag)",
        "np.$.accumulate(f, axis)",
        "np.$.outer(v, r)",
        "np.$.at(v, places, 2); v",
        "np.$.reduceat(m, np.abs(places) % len(m))",
    ),
    *each("bitwise_and bitwise_or bitwise_xor gcd", "np.$.reduce(i, axes)", "np.$.accumulate(i)"),
    *lines("""
        np.reciprocal(x[x != 0])
        np.ldexp(e, j)
        np.ldexp(f, [-1080, -1070, -150, -140, 126, 1021][n % 6])
        np.frexp(f * np.finfo(f.dtype).smallest_normal / 16)
        np.add(2, 3.5), np.sqrt([1, 4]), np.multiply(x, (2,))
        np.add(r, s, out)
        np.add(r, s, out=out, where=b)
        np.multiply(r, s, out=out, casting="unsafe")
        np.less(r, s, out=out, dtype=bool)
        np.add(r, s, dtype=dtype)
        np.sqrt(np.abs(r), dtype=dtype)
        np.modf(f, out, f)
        np.add.reduce(r, axes, dtype, initial=n, where=b)
        np.subtract.reduce(f, initial=1)
        np.logaddexp.reduce(f, axes)
        np.add.at(m, (places, 0), v[places]); m
        np.maximum.at(m, places, m[0]); m
        np.negative.at(v, places); v
        np.add.reduceat(m, [0, len(m) // 2], 0)
    """),
]

ELEMENTS = lines("""
    np.where(b, x, y), np.where(r, s, 2.5), np.where(b, 1, 0)
    np.where(x)
    np.select([b, r > 1], [x, f], 1)
    np.piecewise(v, [v < 0, v > 2], [-1, np.abs, lambda each: 2 * each])
    np.clip(e, s, 3), np.clip(r, None, s), np.clip(r, max=s)
    np.clip(f, -1, 1, out), np.clip(i, -1000, 1000)
    np.round(x, k), np.around(f)
    np.fix(e)
    np.nan_to_num(e), np.nan_to_num(e, flag, 1, 2, 3), np.nan_to_num(x)
    np.real(x), np.imag(x), np.iscomplex(x), np.isreal(x), np.real_if_close(x + 0j)
    np.angle(x, flag)
    np.isposinf(e), np.isneginf(e)
    np.isclose(e, g, 0.5, 0.25, flag), np.allclose(x, y, atol=9)
    np.array_equal(e, e, flag), np.array_equal(x, y), np.array_equiv(x, y), np.array_equiv(v, w)
    np.sinc(f), np.i0(f), np.i0(i * 7.0)
""")

TYPES = [
    *each(
        """bool bool_ int8 byte int16 short int32 intc int64 int_ intp long longlong uint8 ubyte
        uint16 ushort uint32 uintc uint64 uint uintp ulong ulonglong float16 half float32 single
        float64 double complex64 csingle complex128 cdouble""",
        "np.$(n), np.$(np.abs(r)), isinstance(np.$(n), np.$), np.dtype(np.$), r.dtype == np.$",
    ),
    *lines("""
        np.result_type(x, y), np.can_cast(x, out.dtype), np.isdtype(x.dtype, "integral")
        np.iscomplexobj(y), np.isrealobj(y), np.isscalar(y), np.isscalar(x.sum())
        np.issubdtype(x.dtype, np.floating), np.issubdtype(x.dtype, np.float32)
        np.finfo(f.dtype).eps, np.iinfo(np.int32).max, np.promote_types(x.dtype, r.dtype)
        x.dtype.kind, x.dtype.type, x.dtype.str, x.dtype.char, x.dtype.names, x.itemsize
        np.ndarray(shape, dtype).shape, isinstance(x, np.ndarray)
    """),
]

CREATION = [
    *each("array asarray asanyarray ascontiguousarray asfortranarray", "np.$(r, dtype), np.$(s)"),
    *each("zeros ones", "np.$(shape), np.$(n, dtype, order)"),
    *each("zeros_like ones_like", "np.$(y), np.$(x, dtype, shape=n)"),
    *each("tril_indices triu_indices", "np.$(n, k), np.$(n, k, 4), np.$_from(m, k)"),
    *each("bartlett blackman hamming hanning", "np.$(n)"),
    *lines("""
        np.array([x, x]), np.array([v.tolist(), v]), np.array([v[0], 1]), np.array(x, ndmin=2)
        a = np.array(x, order=order); a[...] = 1; a.flags.f_contiguous
        a = np.asarray(x); a[...] = 1; a
        a = np.copy(x); a[...] = 1; np.astype(r, dtype), np.from_dlpack(x)
        np.empty(shape, dtype, order).shape, np.empty_like(x, dtype).dtype
        np.full(shape, s, dtype), np.full(shape, s, order=order), np.full_like(x, 2.5)
        np.arange(n), np.arange(k, n, 0.5), np.arange(n, k, -1, dtype), np.arange(stop=n)
        np.linspace(k, 7, n, flag, other_flag, dtype)
        np.linspace(f, s, n, flag, axis=k // 2)
        np.logspace(k, 2, n, flag, 2), np.logspace(0, 1, n, base=np.abs(v) + 1.0, axis=-1)
        np.geomspace(1, 1000, n, flag), np.geomspace(-8.0, -np.abs(v) - 1.0, n)
        np.eye(n, 3, k, dtype), np.identity(n, dtype), np.tri(n, 3, k, dtype)
        np.meshgrid(u, w, v, sparse=flag, indexing="xy" if other_flag else "ij")
        np.indices(shape, sparse=flag), np.fromfunction(lambda p, q: p + 2 * q, (n, 2))
        np.ix_(places, v > 0)
        np.mgrid[k:n + 2, 0:3], np.mgrid[0:1:5j], np.ogrid[:n, -1:1:0.5], np.mgrid[:2, 0:1:3j]
        np.r_[v, 1, 0:3], np.r_[0:1:3j, 2.5], np.c_[u, v], np.c_[m, v]
        np.diag_indices(n, 3), np.diag_indices_from(M), np.mask_indices(n, np.triu, k)
        np.unravel_index(np.abs(places), (3, 4), order)
        np.ravel_multi_index((places, 1), (4, 3), mode, order)
        np.kaiser(n, 14)
    """),
]

SHAPES = lines("""
    np.shape(y), np.ndim(y), np.size(x, some)
    np.reshape(x, -1, order), np.reshape(t, (k // 2, 6)), np.ravel(x, order), np.ravel(t, "K")
    np.resize(x, (n, 2))
    np.transpose(x), np.transpose(t, (1, 2, 0)), np.permute_dims(x)
    np.matrix_transpose(x)
    np.swapaxes(x, axis, 0), np.moveaxis(x, axis, -1), np.rollaxis(t, k, n % 4)
    np.expand_dims(x, k), np.squeeze(x)
    np.squeeze(x, axis)
    np.atleast_1d(y), np.atleast_2d(x, y), np.atleast_3d(x)
    np.broadcast_to(y, shape), np.broadcast_arrays(x, y), np.broadcast_shapes(shape, 1)
    np.tile(y, n), np.tile(x, (2, n))
    np.repeat(x, n, some), np.repeat(v, np.abs(v).astype(int)), np.repeat(y, [2])
    np.flip(x, axes), np.flipud(m), np.fliplr(m), np.rot90(t, k, (2, 0))
    np.roll(x, k, some), np.roll(t, (1, k), (0, 2))
    np.lib.stride_tricks.sliding_window_view(v, 2)
    np.concatenate([x, r], some), np.concat((u, [1, 2]), dtype=dtype), np.concatenate(t)
    np.stack([x, r], k), np.stack([u, v], out=np.zeros((2, len(v))))
    np.vstack([x, r]), np.hstack([x, r]), np.dstack([x, r]), np.column_stack([x, r])
    np.hstack([1, v]), np.vstack([u, v], dtype=dtype), np.column_stack([m, v])
    np.block([[m, v[:, None]], [m, u[:, None]]]), np.block([1, v])
    np.unstack(x, axis=axis)
    np.array_split(x, n, axis), np.split(v, [1, k])
    np.split(t, n + 1, k)
    np.hsplit(t, [1]), np.vsplit(t, 2), np.dsplit(t, 2), np.hsplit(v, 1)
    np.append(x, y), np.append(m, m, k)
    np.delete(x[None], k, some)
    np.delete(m, places, 0), np.delete(v, np.s_[::2]), np.delete(v, u > 0)
    np.insert(m, k, 7, 1), np.insert(v, 1, w)
    np.insert(m, 0, v, 1), np.insert(m, [0], v[:, None], 1)
    np.insert(v, places, np.arange(len(places))), np.insert(v, np.s_[::2], 0)
    np.trim_zeros(v // 3, "fb" if flag else "b"), np.trim_zeros(m // 4)
    np.pad(r, n), np.pad(m, (1, 2), "edge"), np.pad(v, 2, constant_values=1.5), np.pad(m, {-1: 2})
""")

INDEXING = lines("""
    np.take(m, places, 0), np.take(t, i, some if flag else None, mode=mode), np.take(z, k)
    np.take_along_axis(r[None], np.argsort(r[None], some), some)
    np.choose(i, [r, s, 7], mode=mode)
    np.choose(i, [r, s, 7, 1, 2, 3])
    np.compress(u > 0, m, 0), np.compress([0, 1], t, k), np.extract(b, x)
    np.nonzero(x), np.flatnonzero(x)
    np.argwhere(x)
    np.put(m, places, w), np.put(t, [30, -50], 1, mode)
    np.put_along_axis(m, np.argmax(m, 1, keepdims=True), 9.5, 1)
    np.putmask(x, b, [1, 2]), np.place(r, b, [3, 4, 5])
    np.copyto(out, s, where=b)
    np.diagonal(t, k, 2, 0), np.trace(t, k, 1, 2), np.trace(m, dtype=dtype)
    np.diag(z, k), np.diag(m, k), np.diagflat(x, k)
    np.fill_diagonal(m, w, flag), np.fill_diagonal(M, 0)
    np.tril(x[None], k), np.triu(x[None], k)
    np.packbits(b, some), np.packbits(i, bitorder="little")
    np.unpackbits(i.astype(np.uint8) * 37, some, None if flag else 5 * k)
    x[...] = abs(s); r[b] = 2.7; i[...] = abs(f); b[...] = s; x
    v[places] = 1.5; u[0] = f.sum(); m[:, 0] = [2.5] * len(m); v
""")

REDUCTIONS = [
    *each(
        "sum prod mean",
        "np.$(x, axes, keepdims=flag)",
        "np.$(f, axes, complex, where=b), np.$(r, axes, float)",
    ),
    *each("sum prod", "np.$(r, axes, dtype, where=b)"),
    *each("sum prod mean cumsum", "np.$(f, dtype=dtype if dtype != 'i4' else None, axis=some)"),
    *each("var std", "np.$(r, dtype=float, ddof=0)"),
    *each("sum prod nansum nanprod", "np.$(h, axes, initial=2)"),
    *each("all any", "np.$(x, axes, keepdims=flag), np.$(r, where=b)"),
    *each(
        "max min amax amin nanmax nanmin",
        "np.$(h, axes, keepdims=flag)",
        "np.$(r, axes, initial=1, where=b)",
    ),
    *each("argmax argmin nanargmax nanargmin", "np.$(h, some, keepdims=flag)"),
    *each("cumsum cumprod nancumsum nancumprod", "np.$(x, some), np.$(h, some, float)"),
    *each("cumulative_sum cumulative_prod", "np.$(x, axis=some, include_initial=flag)"),
    *each(
        "var std nanvar nanstd",
        "np.$(x, axes, keepdims=flag)",
        "np.$(h[..., None] + [0, 1], -1, ddof=1), np.$(f, where=b), np.$(v, mean=np.ones(1))",
    ),
    *each("median nanmedian nanmean", "np.$(h, axes, keepdims=flag)"),
    *each("quantile nanquantile", "np.$(m, [0.25, 1], k // 2), np.$(v, 0.3)"),
    *each("percentile nanpercentile", 'np.$(m, 30, method="nearest", keepdims=flag)'),
    *lines("""
        np.sum(m, 1, out=v), np.mean(m, 1, None, u)
        np.count_nonzero(x, axes, keepdims=flag)
        np.ptp(r, axes)
        np.average(m, 0, np.abs(v) + 1, flag), np.average(m, returned=flag)
        np.average(r, axes, f)
        np.cov(t[0]), np.cov(t[0], t[1], flag, ddof=0), np.corrcoef(np.arange(4), [1, 3, 2, 7])
        np.bincount(np.abs(places), minlength=n), np.bincount(np.arange(len(v)) % 3, v)
        np.histogram(r, 4), np.histogram(v, [-3, 0, 1, 4], weights=u), np.histogram(v, density=True)
        np.histogram_bin_edges(v, ["auto", "fd", "scott", "rice", "sturges", "sqrt"][n % 6])
        np.histogram2d(u, v, 2, density=flag), np.histogramdd(m[:, :2], 2, weights=v)
    """),
]

SORTING = [
    *each("union1d intersect1d setdiff1d setxor1d", "np.$(r, w)"),
    *each("unique_all unique_counts unique_inverse", "np.$(r)"),
    *lines("""
        np.sort(e, some), np.sort(x), np.argsort(x, some, "stable"), np.sort_complex(z)
        np.lexsort((u, v // 2)), np.lexsort(m)
        np.partition(v, k)[k], v[np.argpartition(v, k)[k]]
        np.searchsorted(np.sort(v), s, "right" if flag else "left")
        np.digitize(r, np.sort(v)[:: 1 if flag else -1], other_flag)
        np.unique(h, True, flag, other_flag), np.unique(x), np.sort(np.unique_values(r))
        np.unique(m // 3, True, True, True, k // 2)
        np.isin(r, w, invert=flag), np.intersect1d(u, w, return_indices=True)
    """),
]

NUMERICAL = lines("""
    np.dot(m.T, v), np.dot(x, 2), np.inner(z, v), np.outer(x, w), np.vdot(x, r), np.vecdot(z, v)
    np.matmul(v, m), np.matmul(m.T, m, dtype=dtype), np.matvec(m.T, z), np.vecmat(z, m)
    np.dot(x, y)
    np.tensordot(t, t.T, 1), np.tensordot(t, t, ([0, 2], [0, 2])), np.kron(x, y)
    np.cross(t[0].T, t[1, :, 0]), np.cross(t, t[::-1], axis=1)
    np.einsum("ij,i->j", m, z), np.einsum(m, [0, 1], m, [0, 2]), np.einsum("ii", M, optimize=True)
    np.diff(x, n % 3, axis), np.diff(v, prepend=0, append=[1, 2]), np.ediff1d(v, 1, [2, 3])
    np.gradient(m * 1.0), np.gradient(v, 0.5)
    np.trapezoid(f, dx=0.5, axis=axis), np.trapezoid(m, v, axis=0)
    np.interp(r, np.arange(len(v)), v, 7), np.interp(0.5, [0, 1], [2, 4])
    np.convolve(z, w, "same"), np.correlate(z, w, "full")
    np.unwrap(v * 2.0), np.unwrap(m, axis=0, period=3)
    np.vander(v, n, flag), np.polyval(w, s), np.polyadd(v, w), np.polysub(v, w), np.polymul(v, w)
    np.polydiv(v, [2, 1, 3])
    np.polyder(v, n % 3), np.polyint(v, n % 3, 1), np.poly(w), np.poly([1j, -1j])
    np.sort(np.roots([0, 1, -3, 2, 0])), np.sort(np.roots([1, 0, 4]).imag)
    np.polyfit(np.arange(len(m)), m * 1.0, 0, w=np.abs(v) + 1.0, full=flag)
    np.polyfit(np.arange(5), [1, 3, 2, 7, 9], 1, cov=True)
    np.apply_along_axis(lambda row: row[:2] + row.sum(), k, t)
    np.apply_over_axes(np.sum, t, [0, 2])
    np.vectorize(lambda p, q: p if p > q else q, [float])(r, s), np.vectorize(divmod)(places, 3)
    list(np.ndenumerate(m))
    np.fromiter(range(n), float), np.frombuffer(bytes(8)), np.fromstring("1 2", sep=" ")
    np.loadtxt(["1 2", "3 4"]), np.genfromtxt(["1,", "3,4"], delimiter=",")
    np.array2string(x, precision=2), np.array_str(x), np.array_repr(x)
""")

LINALG = [
    *each("det slogdet inv pinv svdvals trace diagonal matrix_transpose", "np.linalg.$(A)"),
    *lines("""
        np.linalg.det(x)
        np.linalg.inv(M * 0)  # An error
        np.linalg.cholesky(M @ M.conj().T, upper=flag), np.linalg.matrix_power(A, k)
        np.linalg.solve(A, M), np.linalg.solve(M, M[0]), np.linalg.lstsq(M, M[0])
        q = np.linalg.qr(A); q.Q @ q.R, np.abs(np.linalg.qr(M, "r"))
        np.linalg.svd(A, False).S, np.linalg.svd(M, compute_uv=False, hermitian=flag)
        np.linalg.eigh(A, "U").eigenvalues, np.linalg.eigvalsh(A)
        np.sort(np.abs(np.linalg.eigvals(A))), np.sort(np.linalg.eig(np.triu(M))[0].real)
        np.linalg.norm(x), np.linalg.norm(m, [1, 2, np.inf][k], 0, flag), np.linalg.norm(M, "nuc")
        np.linalg.matrix_norm(A, ord=1), np.linalg.vector_norm(x, axis=axes, ord=3)
        np.linalg.matrix_rank(A), np.linalg.matrix_rank(m, 0.01), np.linalg.matrix_rank(v)
        np.linalg.cond(A, [None, 1, -2][k]), np.linalg.cond(M * 0, 1)
        np.linalg.multi_dot([v, m, M, m.T]), np.linalg.matmul(m, M), np.linalg.vecdot(u, v)
        np.linalg.outer(z, w), np.linalg.tensordot(M, M), np.linalg.cross(t[0].T, t[1].T)
        np.linalg.tensorinv(M[None], 2), np.linalg.tensorsolve(M[:, None], M[0])
    """),
]

FFT = [
    *each("fft ifft irfft hfft", "np.fft.$(x, n or None, axis)"),
    *each("rfft ihfft", 'np.fft.$(r, None, axis, "ortho")'),
    *each("fft2 ifft2 irfft2 fftn ifftn irfftn", "np.fft.$(t), np.fft.$(t, (3, n), (0, 2))"),
    *each("rfft2 rfftn", 'np.fft.$(m, norm="forward")'),
    *each("fftfreq rfftfreq", "np.fft.$(n + 1, 0.5)"),
    *each("fftshift ifftshift", "np.fft.$(t, None if flag else k)"),
]

METHODS = [
    *each("all any sum prod mean std var max min", "r.$(axes, keepdims=flag)"),
    *each("argmax argmin cumsum cumprod", "r.$(some)"),
    *each("conj conjugate copy flatten ravel squeeze transpose tobytes view round", "x.$()"),
    *lines("""
        r.astype(dtype), abs(r).astype(x.dtype, copy=False), x.real, x.imag
        r.astype(dtype, casting="safe")
        t.reshape(6, -1), t.reshape((4, 6), order=order), t.transpose(1, 0, 2), t.swapaxes(0, k)
        r.clip(0, s), m.compress(v > 0, 0), m.diagonal(k), m.trace(), v.dot(m), v.nonzero()
        v.repeat(n), m.take(places, 0), v.argsort(stable=True), (i % 2).choose([r, s])
        m.sort(k // 2); v.partition(0); r.fill(s); u.put(places, 1); v[1:].sort()
        u[u.argpartition(0)[0]]
        v.sort(); v.searchsorted(s)
        x.real = 1; out.flat = w; m.flat[::2] = 0; m.flat[-1], list(t.flat), t.flat[places]
        a = t.copy(); a.shape = 24; a.shape = (-1, 2); a.shape = 24; a[0] = 1; a
        x.flags.c_contiguous, x.flags["F_CONTIGUOUS"], x.flags.writeable
        divmod(r, 3), divmod(7, v), round(v[0] / 3), round(v[0] / 3, 1), {v[0]: 1}[v[0].item()]
        k0 = np.argmax(v); m[k0][0] += 1; row = m[k0]; row -= 1; t[:, k0 % 3].fill(2)
        a = 0 + v[v.argmax()]; kept = a; a += 1; kept, np.isscalar(m[v.argmin(), 0])
        a = 0 + np.where(v[0] > 1, 1, 2); kept = a; a += 1; kept, np.isscalar(divmod(v[0], 2)[0])
        a = v.sum(); np.ravel(a).fill(9); a[None].fill(8); a.reshape(1).fill(7); a
        v[0].reshape(1).fill(6), m[[0], v.argmax() * 0]
        [0] * (v > 0).sum(), len((v > 0).sum() * (1, 2)), str(v[0] * np.float64(1234567.891))
        a = v[0].squeeze(); c = v[0].T; kept = a, c; a += 1; c += 1; kept
        m[:, 0].ravel().fill(9); u[::2].ravel().fill(9); np.ravel(t).fill(9)
        np.mean(m, dtype=int), np.mean(abs(m) * 25, 0, np.uint8), v[0].astype(float).is_integer()
        np.array(["1.5", None], float), np.array("7 8".split(), int), np.common_type(x * 1, f)
        np.sum(m, 0, axis=1)  # An error
        total = x.sum(); kept = total; total += 1; kept
        twice = v[0] * 2; kept = twice; twice -= 1; kept
    """),
]

ALL = [
    *UFUNCS,
    *ELEMENTS,
    *TYPES,
    *CREATION,
    *SHAPES,
    *INDEXING,
    *REDUCTIONS,
    *SORTING,
    *NUMERICAL,
    *LINALG,
    *FFT,
    *METHODS,
]
