// The constants and polynomials of float64. scripts/coefficients.sollya writes this file.

LW_FUNCTION PAIR NAME(ln_2)(void) {
    PAIR value = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
    return value;
}

LW_FUNCTION PAIR NAME(log2_e)(void) {
    PAIR value = {0x1.71547652b82fep0, 0x1.777d0ffda0d24p-56};
    return value;
}

LW_FUNCTION PAIR NAME(log10_e)(void) {
    PAIR value = {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
    return value;
}

LW_FUNCTION PAIR NAME(two_thirds)(void) {
    PAIR value = {0x1.5555555555555p-1, 0x1.5555555555555p-55};
    return value;
}

LW_FUNCTION PAIR NAME(half_pi)(void) {
    PAIR value = {0x1.921fb54442d18p0, 0x1.1a62633145c07p-54};
    return value;
}

LW_FUNCTION T NAME(rest_of_half_pi)(void) { return -0x1.f1976b7ed8fbcp-110; }

LW_CONSTANT const uint64_t NAME(two_over_pi)[] = {
    0x0000000000000000UL, 0xa2f9836e4e441529UL, 0xfc2757d1f534ddc0UL, 0xdb6295993c439041UL,
    0xfe5163abdebbc561UL, 0xb7246e3a424dd2e0UL, 0x06492eea09d1921cUL, 0xfe1deb1cb129a73eUL,
    0xe88235f52ebb4484UL, 0xe99c7026b45f7e41UL, 0x3991d639835339f4UL, 0x9c845f8bbdf9283bUL,
    0x1ff897ffde05980fUL, 0xef2f118b5a0a6d1fUL, 0x6d367ecf27cb09b7UL, 0x4f463f669e5fea2dUL,
    0x7527bac7ebe5f17bUL, 0x3d0739f78a5292eaUL, 0x6bfb5fb11f8d5d08UL, 0x56033046fc7b6babUL,
};

LW_FUNCTION PAIR NAME(log_pi)(void) {
    PAIR value = {0x1.250d048e7a1bdp0, 0x1.7abf2ad8d5088p-57};
    return value;
}

LW_FUNCTION PAIR NAME(stirling_constant)(void) {
    PAIR value = {0x1.acfe390c97d69p-2, 0x1.3494bc9001442p-56};
    return value;
}

LW_FUNCTION PAIR NAME(lgamma_slope_at_two)(void) {
    PAIR value = {0x1.b0ee6072093cep-2, 0x1.6cb90701eabcbp-58};
    return value;
}

// (exp(x) - 1 - x) / x^2. Weighted error: 2^-57.
LW_FUNCTION T NAME(exp_polynomial)(T x) {
    T square = x * x;
    T even = 0x1.28a737b4f8705p-22;
    even = FMA(even, square, 0x1.a019a1ef9e8b1p-16);
    even = FMA(even, square, 0x1.6c16c180abe34p-10);
    even = FMA(even, square, 0x1.5555555551c6bp-5);
    T odd = 0x1.ad22a609e89b8p-26;
    odd = FMA(odd, square, 0x1.71df530f60ac3p-19);
    odd = FMA(odd, square, 0x1.a01a011d7f3f2p-13);
    odd = FMA(odd, square, 0x1.1111111128305p-7);
    T sum = FMA(FMA(odd, x, even), x, 0x1.5555555555503p-3);
    return FMA(sum, x, 0x1.0000000000005p-1);
}

// The same, for exp(x) - 1. Weighted error: 2^-61.
LW_FUNCTION T NAME(expm1_polynomial)(T x) {
    T square = x * x;
    T even = 0x1.1f86da1bc5eaep-29;
    even = FMA(even, square, 0x1.27e4cfb2944c6p-22);
    even = FMA(even, square, 0x1.a01a01ab9b167p-16);
    even = FMA(even, square, 0x1.6c16c16c15698p-10);
    even = FMA(even, square, 0x1.5555555555557p-5);
    T odd = 0x1.af51564f96414p-26;
    odd = FMA(odd, square, 0x1.71de006a2bcc3p-19);
    odd = FMA(odd, square, 0x1.a01a01ac8222ep-13);
    odd = FMA(odd, square, 0x1.111111110ffb9p-7);
    T sum = FMA(FMA(odd, x, even), x, 0x1.5555555555557p-3);
    return FMA(sum, x, 0x1p-1);
}

// (2^x - 1) / x. Weighted error: 2^-57.
LW_FUNCTION T NAME(exp2_polynomial)(T x) {
    T square = x * x;
    T even = 0x1.e9e44ba8783c1p-32;
    even = FMA(even, square, 0x1.b524d6037b375p-24);
    even = FMA(even, square, 0x1.ffcbfc8b9df2dp-17);
    even = FMA(even, square, 0x1.5d87fe78971f6p-10);
    even = FMA(even, square, 0x1.c6b08d704a14dp-5);
    T odd = 0x1.e6111a579eaf7p-28;
    odd = FMA(odd, square, 0x1.62bfcde84f41dp-20);
    odd = FMA(odd, square, 0x1.4309130c28b6fp-13);
    odd = FMA(odd, square, 0x1.3b2ab6fba0fb5p-7);
    T sum = FMA(FMA(odd, x, even), x, 0x1.ebfbdff82c59ep-3);
    return FMA(sum, x, 0x1.62e42fefa39efp-1);
}

// (sinh(r) - r) / r^3 for x = r^2. Weighted error: 2^-60.
LW_FUNCTION T NAME(sinh_polynomial)(T x) {
    T sum = 0x1.af55ac6571298p-26;
    sum = FMA(sum, x, 0x1.71ddfe3c45425p-19);
    sum = FMA(sum, x, 0x1.a01a01ad32d71p-13);
    sum = FMA(sum, x, 0x1.111111110fea5p-7);
    sum = FMA(sum, x, 0x1.5555555555557p-3);
    return sum;
}

// (cosh(r) - 1) / r^2 for x = r^2. Weighted error: 2^-57.
LW_FUNCTION T NAME(cosh_polynomial)(T x) {
    T sum = 0x1.28a72419e9a09p-22;
    sum = FMA(sum, x, 0x1.a019a20ecc642p-16);
    sum = FMA(sum, x, 0x1.6c16c1809f191p-10);
    sum = FMA(sum, x, 0x1.5555555551c98p-5);
    sum = FMA(sum, x, 0x1.0000000000005p-1);
    return sum;
}

// (tanh(r) - r) / r^3 for x = r^2. Weighted error: 2^-58.
LW_FUNCTION T NAME(tanh_polynomial)(T x) {
    T square = x * x;
    T even = -0x1.0d92e96d6d17dp-22;
    even = FMA(even, square, -0x1.48b27cdf127d1p-18);
    even = FMA(even, square, -0x1.4104642d51848p-15);
    even = FMA(even, square, -0x1.f509fc8dce7adp-13);
    even = FMA(even, square, -0x1.7da2767ed6034p-10);
    even = FMA(even, square, -0x1.226e34e6fb837p-7);
    even = FMA(even, square, -0x1.ba1ba1ba0a713p-5);
    T odd = 0x1.950ea2bba48bcp-26;
    odd = FMA(odd, square, 0x1.66b28a0d7c256p-20);
    odd = FMA(odd, square, 0x1.e5e9e79c339p-17);
    odd = FMA(odd, square, 0x1.943d05dd5c321p-14);
    odd = FMA(odd, square, 0x1.354f8f0b148e9p-11);
    odd = FMA(odd, square, 0x1.d6d3beb7a74ddp-9);
    odd = FMA(odd, square, 0x1.664f487eed4cdp-6);
    T sum = FMA(FMA(odd, x, even), x, 0x1.111111111100ep-3);
    return FMA(sum, x, -0x1.5555555555555p-2);
}

// -2 / (1 + x). Weighted error: 2^-56.
LW_FUNCTION T NAME(far_tanh_polynomial)(T x) {
    T square = x * x;
    T even = -0x1.e96759e581dd2p-1;
    even = FMA(even, square, -0x1.f23513b81bccap0);
    even = FMA(even, square, -0x1.ffe16b5c1fc6bp0);
    even = FMA(even, square, -0x1.fffff3be27d5fp0);
    even = FMA(even, square, -0x1.ffffffff66f4dp0);
    T odd = 0x1.b262afee90bc5p0;
    odd = FMA(odd, square, 0x1.fe6b2647b3578p0);
    odd = FMA(odd, square, 0x1.fffe7c0244cc8p0);
    odd = FMA(odd, square, 0x1.ffffffc49ad08p0);
    T sum = FMA(FMA(odd, x, even), x, 0x1.ffffffffff5d6p0);
    return FMA(sum, x, -0x1.ffffffffffffep0);
}

// (log(1 + x) - x) / x^2. Weighted error: 2^-58.
LW_FUNCTION T NAME(log_polynomial)(T x) {
    T square = x * x;
    T even = -0x1.9c63facb2c2f4p-6;
    even = FMA(even, square, -0x1.0097fb31badc2p-4);
    even = FMA(even, square, -0x1.b3ece80418fa9p-5);
    even = FMA(even, square, -0x1.00e101bacf284p-4);
    even = FMA(even, square, -0x1.248723effcf9cp-4);
    even = FMA(even, square, -0x1.55559c8edf7d3p-4);
    even = FMA(even, square, -0x1.9999991be4bd9p-4);
    even = FMA(even, square, -0x1.fffffffc9100cp-4);
    even = FMA(even, square, -0x1.555555555db4p-3);
    even = FMA(even, square, -0x1.fffffffffff6fp-3);
    T odd = 0x1.da945b3c1d395p-5;
    odd = FMA(odd, square, 0x1.b841040c28f66p-5);
    odd = FMA(odd, square, 0x1.dd3ad92d00d7fp-5);
    odd = FMA(odd, square, 0x1.116170408f576p-4);
    odd = FMA(odd, square, 0x1.3b0e0823dd144p-4);
    odd = FMA(odd, square, 0x1.745d52bd015p-4);
    odd = FMA(odd, square, 0x1.c71c7058e4c05p-4);
    odd = FMA(odd, square, 0x1.2492492700866p-3);
    odd = FMA(odd, square, 0x1.9999999995b3dp-3);
    T sum = FMA(FMA(odd, x, even), x, 0x1.5555555555565p-2);
    return FMA(sum, x, -0x1p-1);
}

// 2 (atanh(r) - r - r^3 / 3) / r^5 for x = r^2. Weighted error: 2^-70.
LW_FUNCTION T NAME(atanh_polynomial)(T x) {
    T sum = 0x1.eea58c7e63fcap-4;
    sum = FMA(sum, x, 0x1.dde0d4e5643adp-4);
    sum = FMA(sum, x, 0x1.1121ef82e149ep-3);
    sum = FMA(sum, x, 0x1.3b1360f40ad33p-3);
    sum = FMA(sum, x, 0x1.745d181ca751fp-3);
    sum = FMA(sum, x, 0x1.c71c71c5f1a46p-3);
    sum = FMA(sum, x, 0x1.2492492492a01p-2);
    sum = FMA(sum, x, 0x1.9999999999999p-2);
    return sum;
}

// (1 + x)^(-1/3). Weighted error: 2^-17.
LW_FUNCTION T NAME(cbrt_polynomial)(T x) {
    T sum = -0x1.bab1d3074db45p-4;
    sum = FMA(sum, x, 0x1.4890a505a5d42p-3);
    sum = FMA(sum, x, -0x1.681422a971074p-3);
    sum = FMA(sum, x, 0x1.c5d858c8aa9d5p-3);
    sum = FMA(sum, x, -0x1.55425815139ffp-2);
    sum = FMA(sum, x, 0x1.000040ac7d09ap0);
    return sum;
}

// (sin(r) - r) / r^3 for x = r^2. Weighted error: 2^-60.
LW_FUNCTION T NAME(sin_polynomial)(T x) {
    T sum = -0x1.907dc719bfc73p-41;
    sum = FMA(sum, x, 0x1.60ead5585f6c6p-33);
    sum = FMA(sum, x, -0x1.ae63fd9ef2f15p-26);
    sum = FMA(sum, x, 0x1.71de3a12b8af3p-19);
    sum = FMA(sum, x, -0x1.a01a019fe9201p-13);
    sum = FMA(sum, x, 0x1.111111111101cp-7);
    sum = FMA(sum, x, -0x1.5555555555555p-3);
    return sum;
}

// (cos(r) - 1 + r^2 / 2) / r^4 for x = r^2. Weighted error: 2^-61.
LW_FUNCTION T NAME(cos_polynomial)(T x) {
    T sum = -0x1.9009548182fecp-37;
    sum = FMA(sum, x, 0x1.1eeaa344b8e8cp-29);
    sum = FMA(sum, x, -0x1.27e4f9243640ap-22);
    sum = FMA(sum, x, 0x1.a01a019e4adcap-16);
    sum = FMA(sum, x, -0x1.6c16c16c162aap-10);
    sum = FMA(sum, x, 0x1.5555555555554p-5);
    return sum;
}

// (asin(r) - r) / r^3 for x = r^2. Weighted error: 2^-59.
LW_FUNCTION T NAME(asin_polynomial)(T x) {
    T square = x * x;
    T even = 0x1.01be71873988cp-5;
    even = FMA(even, square, 0x1.4ca1a22c65299p-6);
    even = FMA(even, square, 0x1.5bd7b59d0b984p-7);
    even = FMA(even, square, 0x1.c9fe9936915cdp-7);
    even = FMA(even, square, 0x1.6e8bc9017e651p-6);
    even = FMA(even, square, 0x1.6db6db6fb0aa5p-5);
    T odd = -0x1.388ab3622a03p-6;
    odd = FMA(odd, square, 0x1.1a2731f81764dp-8);
    odd = FMA(odd, square, 0x1.7686bb316aecbp-7);
    odd = FMA(odd, square, 0x1.1c4b630ff501ep-6);
    odd = FMA(odd, square, 0x1.f1c71b6913525p-6);
    T sum = FMA(FMA(odd, x, even), x, 0x1.33333333318f4p-4);
    return FMA(sum, x, 0x1.555555555555ap-3);
}

// (atan(r) - r) / r^3 for x = r^2. Weighted error: 2^-57.
LW_FUNCTION T NAME(atan_polynomial)(T x) {
    T square = x * x;
    T even = -0x1.c98e4b9c93e66p-6;
    even = FMA(even, square, -0x1.a4a11c52507dep-5);
    even = FMA(even, square, -0x1.10f85869c7c78p-4);
    even = FMA(even, square, -0x1.745cff162002p-4);
    even = FMA(even, square, -0x1.24924922f2318p-3);
    T odd = 0x1.5616522513bfap-7;
    odd = FMA(odd, square, 0x1.59a685868bfc8p-5);
    odd = FMA(odd, square, 0x1.e02a1c3980aafp-5);
    odd = FMA(odd, square, 0x1.3b11ce3c0194p-4);
    odd = FMA(odd, square, 0x1.c71c7107ef5a3p-4);
    T sum = FMA(FMA(odd, x, even), x, 0x1.9999999996828p-3);
    return FMA(sum, x, -0x1.555555555554bp-2);
}

// erf(r) / r - 1 for x = r^2. Weighted error: 2^-56.
LW_FUNCTION T NAME(erf_polynomial)(T x) {
    T square = x * x;
    T even = 0x1.2977a2c30dff8p-34;
    even = FMA(even, square, 0x1.fc78c3182e7cap-27);
    even = FMA(even, square, 0x1.b9ee9582a4c0ep-20);
    even = FMA(even, square, 0x1.f9a335389ca7fp-14);
    even = FMA(even, square, 0x1.565bcd12991fdp-8);
    even = FMA(even, square, 0x1.ce2f21a04362dp-4);
    T odd = -0x1.4679284d4ca4bp-30;
    odd = FMA(odd, square, -0x1.5f98285606c6fp-23);
    odd = FMA(odd, square, -0x1.f4d33388dad81p-17);
    odd = FMA(odd, square, -0x1.c02db49b0a021p-11);
    odd = FMA(odd, square, -0x1.b82ce312abf09p-6);
    T sum = FMA(FMA(odd, x, even), x, -0x1.812746b0379fdp-2);
    return FMA(sum, x, 0x1.06eba8214db69p-3);
}

// log(erfc(1 + x)). Weighted error: 2^-58.
LW_FUNCTION T NAME(log_erfc_polynomial)(T x) {
    T square = x * x;
    T even = 0x1.01602219c6cfdp-47;
    even = FMA(even, square, 0x1.b6c03931386f7p-38);
    even = FMA(even, square, 0x1.67542c028bc4dp-31);
    even = FMA(even, square, 0x1.39f2cedc1ce6ap-26);
    even = FMA(even, square, 0x1.d2782ab2f0c45p-24);
    even = FMA(even, square, -0x1.130fc01efa138p-19);
    even = FMA(even, square, -0x1.c79e0b97cd8cp-16);
    even = FMA(even, square, 0x1.f1b38278f7667p-13);
    even = FMA(even, square, 0x1.48c9d3e5a4a7ep-7);
    even = FMA(even, square, -0x1.afabc11a2973p-1);
    T odd = -0x1.5d4fcd930e40dp-42;
    odd = FMA(odd, square, -0x1.52aae3c81df37p-34);
    odd = FMA(odd, square, -0x1.147e031994a54p-28);
    odd = FMA(odd, square, -0x1.fc172fe6f8328p-25);
    odd = FMA(odd, square, 0x1.17b855ebd1403p-23);
    odd = FMA(odd, square, 0x1.4238776cdef7fp-17);
    odd = FMA(odd, square, 0x1.b8dcf67fd7febp-16);
    odd = FMA(odd, square, -0x1.033f654eb2735p-9);
    odd = FMA(odd, square, -0x1.5477f09be0576p-5);
    T sum = FMA(FMA(odd, x, even), x, -0x1.51c9b0006c237p1);
    return FMA(sum, x, -0x1.d97fbf27aa2a1p0);
}

// ((1 + 2a) exp(a^2) erfc(a) - 1) / u for u = x + 1/2 = a / (a + 3). Weighted error: 2^-56.
LW_FUNCTION T NAME(erfc_polynomial)(T x) {
    T square = x * x;
    T even = -0x1.2b1e519c9a109p-7;
    even = FMA(even, square, -0x1.2a537aa5c495dp-11);
    even = FMA(even, square, 0x1.9d68f6fd30a5bp-6);
    even = FMA(even, square, -0x1.bb8ff114e8df1p-5);
    even = FMA(even, square, 0x1.6953e32fd5fb9p-4);
    even = FMA(even, square, -0x1.17b4e89e693fep-3);
    even = FMA(even, square, 0x1.b202e3b78f77bp-3);
    even = FMA(even, square, -0x1.2b7898898351ap-2);
    even = FMA(even, square, 0x1.2387215222e5ep-7);
    even = FMA(even, square, 0x1.79703b43826d3p1);
    even = FMA(even, square, 0x1.5d40a2324c5a7p1);
    T odd = -0x1.73397a461cf89p-6;
    odd = FMA(odd, square, 0x1.644b0304450bep-5);
    odd = FMA(odd, square, -0x1.9d0b6e263cb5bp-5);
    odd = FMA(odd, square, 0x1.9f77ed6f61b28p-5);
    odd = FMA(odd, square, -0x1.cbdfd48200217p-5);
    odd = FMA(odd, square, 0x1.6ac37fc95ce08p-4);
    odd = FMA(odd, square, -0x1.b58ad4110e5a3p-3);
    odd = FMA(odd, square, 0x1.426c152297efcp-1);
    odd = FMA(odd, square, -0x1.86984b2e1b4f2p0);
    odd = FMA(odd, square, -0x1.b0fdddbee46d8p1);
    T sum = FMA(FMA(odd, x, even), x, -0x1.8df4cdbd61a94p0);
    return FMA(sum, x, 0x1.03148b5f9261dp-1);
}

// (lgamma(2 + x) / (x + x^2) - lgamma'(2)) / x. Weighted error: 2^-58.
LW_FUNCTION T NAME(lgamma_polynomial)(T x) {
    T square = x * x;
    T even = -0x1.b6be29421a7c7p-31;
    even = FMA(even, square, 0x1.3f950949bb2efp-29);
    even = FMA(even, square, -0x1.24656fefd1385p-27);
    even = FMA(even, square, -0x1.b2fe098d12758p-30);
    even = FMA(even, square, -0x1.b6fa924137fd1p-25);
    even = FMA(even, square, -0x1.9153544188e7ep-23);
    even = FMA(even, square, -0x1.cb0ec9529ef82p-21);
    even = FMA(even, square, -0x1.02256f6d54f1ap-18);
    even = FMA(even, square, -0x1.2850e6b27dbdep-16);
    even = FMA(even, square, -0x1.5c86b15969f7fp-14);
    even = FMA(even, square, -0x1.a96a402b450a7p-12);
    even = FMA(even, square, -0x1.145121f977cf9p-9);
    even = FMA(even, square, -0x1.95ce223a9ce7p-7);
    T odd = 0x1.e5d227ca077f8p-32;
    odd = FMA(odd, square, -0x1.9e42cba3f2e0dp-30);
    odd = FMA(odd, square, 0x1.6ace03c421ad3p-28);
    odd = FMA(odd, square, -0x1.7a892434263ep-30);
    odd = FMA(odd, square, 0x1.cef4753ef2db5p-26);
    odd = FMA(odd, square, 0x1.75532034f9ae9p-24);
    odd = FMA(odd, square, 0x1.b3c698ed1126ep-22);
    odd = FMA(odd, square, 0x1.e5289ea046abbp-20);
    odd = FMA(odd, square, 0x1.13e5a372e8318p-17);
    odd = FMA(odd, square, 0x1.402f003fdade4p-15);
    odd = FMA(odd, square, 0x1.7ed7341abd726p-13);
    odd = FMA(odd, square, 0x1.dfebcf8cce51cp-11);
    odd = FMA(odd, square, 0x1.47974853abb33p-8);
    T sum = FMA(FMA(odd, x, even), x, 0x1.0e0c9df29352ap-5);
    return FMA(sum, x, -0x1.9ae6509ea109fp-4);
}

// a (lgamma(a) - Stirling's formula) for x = 1 / a^2. Weighted error: 2^-56.
LW_FUNCTION T NAME(stirling_polynomial)(T x) {
    T square = x * x;
    T even = 0x1.1753a9d8d7d1cp-2;
    even = FMA(even, square, 0x1.531812cdbc4abp-4);
    even = FMA(even, square, 0x1.904529e502f62p-8);
    even = FMA(even, square, 0x1.b935786c7f596p-11);
    even = FMA(even, square, 0x1.a01a01045f008p-11);
    T odd = -0x1.b4ad70a37c2bbp-3;
    odd = FMA(odd, square, -0x1.7c5b20d0b18d6p-6);
    odd = FMA(odd, square, -0x1.f40fc0f6e1155p-10);
    odd = FMA(odd, square, -0x1.381324daf68cfp-11);
    T sum = FMA(FMA(odd, x, even), x, -0x1.6c16c16bfd225p-9);
    return FMA(sum, x, 0x1.5555555555554p-4);
}
