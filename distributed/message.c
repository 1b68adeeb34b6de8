#include "message.h"

#include "cuda_aware.h"

#include <lanewise/lanewise.h>

// MPI knows nothing of streams, so the work on the memory must have ended.
static lw_status export_elements(lw_array *packed, lw_device *device, message_side *out) {
    uint64_t offset, start;
    void *memory;
    out->exported = lw_array_buffer(packed, &offset);
    TRY(lw_buffer_native(out->exported, &memory, &start));
    out->address = (char *)memory + start + offset;

    LW_AUTO(lw_stream) *stream = lw_device_stream(device);
    TRY(lw_buffer_touch(out->exported, stream));
    return lw_stream_synchronize(stream);
}

static lw_status send_in_place(lw_array *sent, message *out) {
    LW_AUTO(lw_array) *flat = lw_reshape(sent, 1, (int64_t[]){-1});
    TRY(status_of(flat));

    bool is_packed = lw_array_strides(flat)[0] == lw_dtype_size(out->dtype);
    LW_AUTO(lw_array) *packed = is_packed ? lw_array_retain(flat) : lw_copy(flat);
    return export_elements(packed, out->device, &out->sent);
}

static lw_status receive_in_place(message *out) {
    out->landing = lw_empty(out->device, out->dtype, 1, &out->received_count);
    return export_elements(out->landing, out->device, &out->received);
}

// It at least doubles, so that messages that grow make few of them.
static lw_status provide_stage(stage *kept, lw_device *device, uint64_t bytes) {
    uint64_t present = lw_device_equal(kept->device, device) ? lw_buffer_size(kept->buffer) : 0;
    if (present >= bytes) return LW_OK;

    lw_buffer *larger = lw_buffer_create_pinned(device, bytes > 2 * present ? bytes : 2 * present);
    TRY(status_of(larger));

    stage_clear(kept);
    *kept = (stage){lw_device_retain(device), lw_keep(larger)};
    return LW_OK;
}

static lw_status map_stage(const stage *kept, message_side *out) {
    TRY(lw_buffer_map(kept->buffer, &out->address));
    out->mapped = kept->buffer;
    return LW_OK;
}

static lw_status send_staged(stage *kept, lw_array *sent, message *out) {
    TRY(provide_stage(kept, out->device, (uint64_t)out->sent.bytes));
    TRY(lw_array_copy_to(sent, kept->buffer, 0));
    TRY(lw_array_check(sent));
    return map_stage(kept, &out->sent);
}

static lw_status receive_staged(stage *kept, message *out) {
    TRY(provide_stage(kept, out->device, (uint64_t)out->received.bytes));
    return map_stage(kept, &out->received);
}

static lw_status prepare(lw_mpi_comm *comm, lw_array *sent, message *out) {
    out->device = lw_array_device(sent);
    TRY(status_of(out->device));

    out->dtype = lw_array_dtype(sent);
    out->sent.bytes = (int)(lw_array_size(sent) * lw_dtype_size(out->dtype));
    out->received.bytes = (int)(out->received_count * lw_dtype_size(out->dtype));

    int64_t in_host_memory = 0, in_cuda_memory = 0;
    lw_device_property(out->device, "host_memory", &in_host_memory);
    lw_device_property(out->device, "cuda_memory", &in_cuda_memory);
    bool is_reached =
        !comm->always_stages && (in_host_memory || (in_cuda_memory && mpi_takes_cuda_memory()));
    if (out->sent.bytes > 0)
        TRY(is_reached ? send_in_place(sent, out) : send_staged(&comm->outgoing, sent, out));
    if (out->received.bytes > 0)
        TRY(is_reached ? receive_in_place(out) : receive_staged(&comm->incoming, out));
    if (!is_reached || in_host_memory) return LW_OK;

    TRY(cuda_context_push(out->device));
    out->has_pushed_context = true;
    return LW_OK;
}

bool message_open(collective *call, lw_array *sent, int64_t received_count, message *out) {
    *out = (message){.received_count = received_count};
    if (call->status == LW_OK) note(call, prepare(call->comm, sent, out));
    return agree(call);
}

static void close_side(collective *call, const message_side *side) {
    lw_buffer_release(side->exported);
    if (side->mapped) note(call, lw_buffer_unmap(side->mapped));
}

lw_array *message_close(collective *call, message *done) {
    LW_AUTO(lw_device) *device = done->device;
    LW_AUTO(lw_array) *landing = done->landing;
    if (done->has_pushed_context) cuda_context_pop();
    close_side(call, &done->sent);
    close_side(call, &done->received);
    if (call->status != LW_OK) return NULL;

    const int64_t *count = &done->received_count;
    lw_buffer *staged = done->received.mapped;
    lw_array *received = landing  ? lw_array_retain(landing)
                         : staged ? lw_array_copy_from(device, done->dtype, 1, count, staged, 0)
                                  : lw_empty(device, done->dtype, 1, count);
    note(call, status_of(received));
    return received;
}
