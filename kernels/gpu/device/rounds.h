// Runs a chained tile in ROUNDS. The wait for earlier tiles bounds a scan's speed, and the more
// elements can wait at once, the less so. Local memory holds as many again as the registers do, and
// without bringing the compiler near its limit.
//
// Takes SCAN(function), and the scan's ELEMENTS and CARRIES among the values. `park` and `unpark`
// move what a lane holds from before the scan to after it, but for what `replay` computes again
// from that. No lane reads what another has parked.

LW_FUNCTION void run_tile(tile *t, values *v) {
    SCAN(progress) so_far;
    SCAN(start)(&so_far);

    _Pragma("unroll 1") for (int step = 0; step < ROUNDS; step++) {
        t->round = SCAN(round)(step);
        before_scan(t, v);
        SCAN(take)(t, v->ELEMENTS, &so_far);
        if (step < ROUNDS - 1) park(t, v, step);
    }

    SCAN(meet)(t, v->CARRIES, &so_far);
    between_stages(t, v);

    _Pragma("unroll 1") for (int step = ROUNDS - 1; step >= 0; step--) {
        t->round = SCAN(round)(step);
        if (step < ROUNDS - 1) unpark(t, v, step);
        replay(t, v);
        SCAN(give)(t, v->ELEMENTS, &so_far);
        after_scan(t, v);
    }
}
