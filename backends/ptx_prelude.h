
// The part of the dialect that is written in PTX, for CUDA and for NVIDIA's OpenCL. LW_PTX is the
// major number of the GPU's compute capability.
#ifdef LW_PTX

#define lw_signal_load(signal) (*(volatile LW_GLOBAL uint64_t *)(signal))
#define lw_signal_store(signal, value) (*(volatile LW_GLOBAL uint64_t *)(signal) = (value))

LW_FUNCTION void lw_prefetch(LW_GLOBAL const char *address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

LW_FUNCTION uint32_t lw_shuffle(uint32_t word, uint32_t lane) {
    uint32_t other;
    asm volatile("shfl.sync.idx.b32 %0, %1, %2, 31, -1;" : "=r"(other) : "r"(word), "r"(lane));
    return other;
}

LW_FUNCTION uint32_t lw_ballot(uint32_t condition) {
    uint32_t lanes;
    asm volatile("{ .reg .pred holds; setp.ne.u32 holds, %1, 0;"
                 "  vote.sync.ballot.b32 %0, holds, -1; }"
                 : "=r"(lanes)
                 : "r"(condition));
    return lanes;
}

LW_FUNCTION void lw_warp_barrier(void) {
    asm volatile("bar.warp.sync -1;" ::: "memory");
}

// The lanes whose lowest byte equals this lane's. A vote for each bit is quicker than `match`.
// The logic unit is the bottleneck, so a vote is inverted on the multiplier, by a -1 that the
// compiler cannot see through, and three are joined at a time.
LW_FUNCTION uint32_t lw_match_byte(uint32_t byte) {
    uint32_t minus_one, alike[8];
    asm("{ .reg .b32 a, b; mov.u32 a, %%lanemask_le; mov.u32 b, %%lanemask_gt; or.b32 %0, a, b; }"
        : "=r"(minus_one));
    LW_UNROLL for (int i = 0; i < 8; i++) {
        // The output is written last, as it may share an input's register: NVRTC 12.0 has no "=&r".
        asm volatile("{ .reg .pred is_set; .reg .b32 votes; setp.ne.u32 is_set, %1, 0;"
                     "  vote.sync.ballot.b32 votes, is_set, -1;"
                     "  @!is_set mad.lo.s32 votes, votes, %2, %2; mov.b32 %0, votes; }"
                     : "=r"(alike[i])
                     : "r"(byte & 1 << i), "r"(minus_one));
    }

    uint32_t peers = alike[0] & alike[1];
    LW_UNROLL for (int i = 2; i < 8; i += 2) {
        asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(peers) : "r"(alike[i]), "r"(alike[i + 1]));
    }
    return peers;
}

LW_FUNCTION float lw_widen_half(uint16_t bits) {
    float wide;
    asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(bits));
    return wide;
}

LW_FUNCTION uint16_t lw_narrow_to_half(float wide) {
    uint16_t bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(wide));
    return bits;
}

#define LW_HALF_TO_FLOAT lw_widen_half
#define LW_FLOAT_TO_HALF lw_narrow_to_half

#if LW_PTX >= 8
LW_FUNCTION float lw_float_maximum(float a, float b) {
    float larger;
    asm("max.NaN.f32 %0, %1, %2;" : "=f"(larger) : "f"(a), "f"(b));
    return larger;
}

LW_FUNCTION float lw_float_minimum(float a, float b) {
    float smaller;
    asm("min.NaN.f32 %0, %1, %2;" : "=f"(smaller) : "f"(a), "f"(b));
    return smaller;
}

#define LW_FLOAT_MAXIMUM lw_float_maximum
#define LW_FLOAT_MINIMUM lw_float_minimum
#endif

#endif
