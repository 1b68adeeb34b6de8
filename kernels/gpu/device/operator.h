// An operator's elements as words. Included once for each instruction that has an operator, with:
//
//     T, NAME(function)
//     COMBINE(a, b)    the operator, in which `a` is the earlier element
//     IDENTITY_WORDS   the bits of its identity

#define WORDS ((int)(sizeof(T) + 3) / 4)

typedef union {
    uint32_t word[WORDS];
    T value;
} NAME(words);

LW_FUNCTION T NAME(identity)(void) {
    NAME(words) identity = {{IDENTITY_WORDS}};
    return identity.value;
}

LW_FUNCTION NAME(words) NAME(words_of)(T value) {
    NAME(words) words = {{0}};
    words.value = value;
    return words;
}
