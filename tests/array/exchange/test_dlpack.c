// Tensors to and from DLPack. The tests stand in for the other library.
#include "array/exchange/dlpack/structs.h"
#include "tests/support/arrays.h"

static int deletions;

static void count_deletion(__attribute__((unused)) dlpack_versioned *self) {
    deletions++;
}

static dlpack_versioned *exported(lw_array *x) {
    dlpack_versioned *tensor = lw_to_dlpack(x, LW_DLPACK_DEFAULT_STREAM);
    assert_made(tensor);
    return tensor;
}

static dlpack_legacy *exported_legacy(lw_array *x) {
    dlpack_legacy *tensor = lw_to_dlpack_legacy(x, LW_DLPACK_NO_STREAM);
    assert_made(tensor);
    return tensor;
}

// Another producer's tensor over the same memory.
static dlpack_versioned lent(const dlpack_versioned *real) {
    deletions = 0;
    return (dlpack_versioned){1, 3, NULL, count_deletion, 0, real->tensor};
}

ARRAY_TEST(the_structs_have_the_layout_of_the_specification) {
    assert_int_equal(sizeof(dlpack_tensor), 48);
    assert_int_equal(offsetof(dlpack_tensor, dtype), 20);
    assert_int_equal(offsetof(dlpack_versioned, tensor), 32);
    assert_int_equal(offsetof(dlpack_legacy, deleter), 56);
}

ARRAY_TEST(a_view_goes_round_with_its_offset_and_strides) {
    lw_array *x = counting(SHAPE(3, 4));
    dlpack_versioned *tensor = exported(formula("x[1:, ::-2]", x, NULL));
    assert_memory_equal(tensor->tensor.strides, ((int64_t[]){4, -2}), 2 * sizeof(int64_t));
    assert_int_equal(tensor->flags, 0);

    lw_array *back = keep(lw_from_dlpack(device, tensor));
    assert_elements(back, int32_t, 7, 5, 11, 9);

    assert_ok(lw_array_write(keep(lw_index(keep(lw_index(x, 0, 1)), 0, 3)), &(int32_t){70}, 4));
    assert_elements(back, int32_t, 70, 5, 11, 9);
}

ARRAY_TEST(a_tensor_is_marked_and_deleted_without_its_struct) {
    dlpack_versioned *real = exported(counting(SHAPE(2)));
    dlpack_versioned other = lent(real);
    lw_dlpack_mark_copy(&other);
    lw_dlpack_delete(&other);
    assert_int_equal(other.flags, DLPACK_IS_COPY);
    assert_int_equal(deletions, 1);

    lw_dlpack_delete(real);
    lw_dlpack_delete_legacy(exported_legacy(counting(SHAPE(2))));
    lw_dlpack_mark_copy(NULL);
    lw_dlpack_delete(NULL);
    lw_dlpack_delete_legacy(NULL);
}

ARRAY_TEST(an_import_honours_the_byte_offset_and_strides_that_are_left_out) {
    dlpack_versioned *whole = exported(counting(SHAPE(3, 4)));
    dlpack_versioned part = lent(whole);
    part.tensor.byte_offset += 28;
    part.tensor.shape = (int64_t[]){2, 2};
    part.tensor.strides = (int64_t[]){4, -2};
    assert_elements(keep(lw_from_dlpack(device, &part)), int32_t, 7, 5, 11, 9);

    part.tensor.strides = (int64_t[]){4, (int64_t)((uint64_t)-8 / 4)}; // As CuPy writes -2.
    assert_elements(keep(lw_from_dlpack(device, &part)), int32_t, 7, 5, 11, 9);

    part.tensor.strides = NULL;
    assert_elements(keep(lw_from_dlpack(device, &part)), int32_t, 7, 8, 9, 10);

    assert_int_equal(deletions, 0);
    release_kept(NULL);
    assert_int_equal(deletions, 3);
    whole->deleter(whole);
}

ARRAY_TEST(every_number_type_and_an_empty_array_go_round_in_the_legacy_struct) {
    static const uint8_t codes[] = {6, 0, 0, 0, 0, 1, 1, 1, 1, 2, 4, 2, 2, 5, 5};

    for (lw_dtype dtype = LW_BOOL; dtype <= LW_COMPLEX128; dtype++) {
        if (!property("float64") && (dtype == LW_FLOAT64 || dtype == LW_COMPLEX128)) continue;

        lw_array *x = keep(lw_empty(device, dtype, SHAPE(dtype % 2, 3)));
        dlpack_legacy *tensor = exported_legacy(x);
        assert_int_equal(tensor->tensor.dtype.code, codes[dtype - LW_BOOL]);
        assert_int_equal(tensor->tensor.dtype.bits, 8 * lw_dtype_size(dtype));
        assert_int_equal(tensor->tensor.data != NULL, dtype % 2);

        lw_array *back = keep(lw_from_dlpack_legacy(device, tensor));
        assert_int_equal(lw_array_dtype(back), dtype);
        assert_shape(back, dtype % 2, 3);
    }
}

ARRAY_TEST(read_only_travels_both_ways) {
    lw_array *repeated = keep(lw_broadcast_to(INT32S(1, 2), SHAPE(3, 2)));
    assert_error(!lw_to_dlpack_legacy(repeated, 0), LW_ERROR_UNSUPPORTED, "read-only");
    dlpack_versioned *tensor = exported(repeated);
    assert_int_equal(tensor->flags, DLPACK_READ_ONLY);

    tensor->tensor.shape[0] = 1;
    lw_array *row = keep(lw_from_dlpack(device, tensor));
    assert_error(lw_assign(row, row), LW_ERROR_ARGUMENT, "the imported tensor is read-only");
}

ARRAY_TEST(the_deleter_ends_an_export_and_frees_its_memory) {
    int64_t before = counter("live_bytes");
    dlpack_versioned *tensor = exported(counting(SHAPE(1000)));
    release_kept(NULL);
    assert_true(counter("live_bytes") >= before + 4000);

    tensor->deleter(tensor);
    assert_int_equal(counter("live_bytes"), before);
}

ARRAY_TEST(a_tensor_that_is_refused_stays_the_callers) {
    dlpack_versioned *real = exported(counting(SHAPE(4)));

    dlpack_versioned bad = lent(real);
    bad.major = 2;
    assert_error(!lw_from_dlpack(device, &bad), LW_ERROR_UNSUPPORTED, "major version 2");

    bad = lent(real);
    bad.tensor.dtype.lanes = 4;
    assert_error(!lw_from_dlpack(device, &bad), LW_ERROR_UNSUPPORTED, "4 lanes");

    bad = lent(real);
    bad.tensor.device_type = 7;
    assert_error(!lw_from_dlpack(device, &bad), LW_ERROR_UNSUPPORTED, "device (7, ");

    bad = lent(real);
    bad.tensor.strides = (int64_t[]){(int64_t)1 << 60};
    assert_error(!lw_from_dlpack(device, &bad), LW_ERROR_OVERFLOW, "strides");

    bad = lent(real);
    bad.tensor.shape = (int64_t[]){2};
    bad.tensor.byte_offset += 1;
    assert_error(!lw_from_dlpack(device, &bad), LW_ERROR_ARGUMENT, "multiples of 4");

    assert_int_equal(deletions, 0);
    real->deleter(real);
}

ARRAY_TEST(what_dlpack_cannot_say_is_refused) {
    lw_array *pairs = keep(lw_empty(device, affine_dtype(), SHAPE(2)));
    assert_error(!lw_to_dlpack(pairs, 0), LW_ERROR_UNSUPPORTED, "no structs");
    assert_error(!lw_to_dlpack(INT32S(1), -2), LW_ERROR_ARGUMENT, "no stream with the number -2");
    assert_error(!lw_to_dlpack(keep(lw_int(1)), 0), LW_ERROR_ARGUMENT, "scalars alone");

    lw_dtype odd = lw_dtype_struct("odd", 2, (lw_field[]){{"z", LW_COMPLEX64}, {"w", LW_FLOAT32}});
    lw_array *field = keep(lw_array_field(keep(lw_empty(device, odd, SHAPE(2))), "z"));
    assert_error(!lw_to_dlpack(field, 0), LW_ERROR_UNSUPPORTED, "stride of 12 bytes");
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
