// Tells a tile how many keys of each digit its row has in earlier tiles, within one launch.
// Follows keys.h.
//
// A tile has a signal for each digit. It first announces its own count there, as early as it can.
// Later it adds up the signals before it, back to one that holds the END of a tile's keys, and
// announces its own end. Counts are exact, so it does not matter how far back that was.
//
// Waiting is safe because groups take their tiles from a counter: a group waits only for lower
// numbers, which have started, and this device keeps started groups running.
//
// A signal is a count above two bits of state, written at once, so that it needs no fence. States
// count on from pass to pass, so that one pass's END is the next one's SILENT.

enum { SILENT, OWN_COUNT, END, STATES = 4 };

typedef volatile LW_GLOBAL place_t *signal_pointer;

LW_FUNCTION uint32_t state_bits(uint32_t pass, uint32_t state) {
    return (pass * END + state) % STATES;
}

LW_FUNCTION void announce(signal_pointer signal, uint32_t pass, uint32_t state, place_t count) {
    *signal = count * STATES + state_bits(pass, state);
}

// Reads WINDOW signals at once, as the trips through memory are what takes the time. A row's first
// tile announces only its end, so what is read from before that is never used.
LW_FUNCTION place_t look_back(signal_pointer signal, uint32_t pass) {
    place_t earlier = 0;
    bool has_ended = false;
    while (!has_ended) {
        place_t seen[WINDOW];
        EACH (i, WINDOW) seen[i] = *(signal - (i + 1) * DIGITS);

        bool goes_on = true;
        EACH (i, WINDOW) {
            uint32_t state = (uint32_t)seen[i] % STATES;
            goes_on &= !has_ended & (state != state_bits(pass, SILENT));
            if (goes_on) {
                earlier += seen[i] / STATES;
                has_ended = state == state_bits(pass, END);
                signal -= DIGITS;
            }
        }
    }
    return earlier;
}
