// A kernel that waits for its predecessor by itself (see LW_KERNEL in prelude.h) hangs on a
// programmatic edge, so that its launch overlaps the end of that predecessor.
#include "backends/cuda/graphs.h"

#include "backends/cuda/programs.h"
#include "backends/plugin.h"

#include <stdlib.h>

struct lw_driver_graph {
    CUcontext context;
    CUgraph outline;
    CUgraphExec ready; // NULL until the first launch.
    struct node {
        CUgraphNode handle;
        bool starts_early;
    } nodes[];
};

static void restore_capture_mode(CUstreamCaptureMode *mode) {
    cuda.cuThreadExchangeStreamCaptureMode(mode);
}

// To the end of the scope, calls that allocate or free spoil no capture of the application's.
#define BESIDE_CAPTURES()                                                                          \
    __attribute__((cleanup(restore_capture_mode))) CUstreamCaptureMode mode =                      \
        CU_STREAM_CAPTURE_MODE_RELAXED;                                                            \
    cuda.cuThreadExchangeStreamCaptureMode(&mode)

static lw_status graph_create(lw_driver_device *device, uint64_t count, lw_driver_graph **out,
                              lw_driver_error *error) {
    lw_driver_graph *graph = calloc(1, sizeof *graph + count * sizeof *graph->nodes);
    if (!graph) return OUT_OF_HOST_MEMORY(error);
    graph->context = device->context;

    IN_CONTEXT(device->context);
    lw_status status = CALL(error, cuGraphCreate, &graph->outline, 0);
    if (status != LW_OK) {
        free(graph);
        return status;
    }

    *out = graph;
    return LW_OK;
}

// CUDA frees a graph that is still running once it has ended.
static void graph_destroy(lw_driver_graph *graph) {
    IN_CONTEXT(graph->context);
    BESIDE_CAPTURES();
    if (graph->ready) cuda.cuGraphExecDestroy(graph->ready);
    cuda.cuGraphDestroy(graph->outline);
    free(graph);
}

static lw_status add_node(lw_driver_graph *graph, uint64_t index, const lw_driver_kernel *kernel,
                          const CUDA_KERNEL_NODE_PARAMS_v1 *parameters, lw_driver_error *error) {
    struct node *added = &graph->nodes[index];
    const CUgraphNode *before = index > 0 ? &added[-1].handle : NULL;
    added->starts_early = before && kernel->waits_by_itself && cuda.add_marked_edges;

    size_t plain_edges = before && !added->starts_early;
    TRY(CALL(error, cuGraphAddKernelNode, &added->handle, graph->outline,
             plain_edges ? before : NULL, plain_edges, parameters));
    if (!added->starts_early) return LW_OK;

    const edge_mark early = {.from_port = PROGRAMMATIC_PORT, .type = PROGRAMMATIC_EDGE};
    return cuda_check(cuda.add_marked_edges(graph->outline, before, &added->handle, &early, 1),
                      "cuGraphAddDependencies", error);
}

// A change affects only later launches of the graph.
static lw_status graph_set(lw_driver_graph *graph, uint64_t index, lw_driver_kernel *kernel,
                           const lw_driver_launch *request, lw_driver_error *error) {
    IN_CONTEXT(graph->context);
    prepared_launch prepared;
    TRY(prepare_launch(kernel, request, &prepared, error));
    if (!graph->ready) return add_node(graph, index, kernel, &prepared.parameters, error);

    const struct node *changed = &graph->nodes[index];
    if (changed->starts_early && !kernel->waits_by_itself)
        return FAIL(error, LW_ERROR_UNSUPPORTED, "the kernel would start too early");
    return CALL(error, cuGraphExecKernelNodeSetParams, graph->ready, changed->handle,
                &prepared.parameters);
}

static lw_status instantiate(lw_driver_graph *graph, lw_driver_error *error) {
    BESIDE_CAPTURES();
    CUgraphExec ready = NULL;
    TRY(CALL(error, cuGraphInstantiateWithFlags, &ready, graph->outline, 0));

    graph->ready = ready;
    return LW_OK;
}

static lw_status graph_launch(lw_driver_stream *stream, lw_driver_graph *graph,
                              lw_driver_error *error) {
    IN_CONTEXT(stream->context);
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    TRY(CALL(error, cuStreamIsCapturing, stream->handle, &capture));
    if (capture != CU_STREAM_CAPTURE_STATUS_NONE)
        return FAIL(error, LW_ERROR_UNSUPPORTED, "the application is capturing the stream");

    if (!graph->ready) TRY(instantiate(graph, error));
    return CALL(error, cuGraphLaunch, graph->ready, stream->handle);
}

void graphs_add_slots(lw_driver *table) {
    table->graph_create = graph_create;
    table->graph_set = graph_set;
    table->graph_launch = graph_launch;
    table->graph_destroy = graph_destroy;
}
