// The mock driver's graphs, which must be chains. They check each launch, but keep no arguments.
#include "tests/backends/mock/mock_parts.h"

#include <stdlib.h>

struct CUgraphNode_st {
    CUgraph owner;
    CUgraphNode earlier, awaited;
    CUDA_KERNEL_NODE_PARAMS_v1 parameters;
};

struct CUgraph_st {
    CUgraphNode latest;
};

struct CUgraphExec_st {
    CUgraph outline;
};

static _Thread_local CUstreamCaptureMode capture_mode;

// What allocates or frees would spoil a capture on any stream.
#define BESIDE_CAPTURE()                                                                           \
    REQUIRE(!mock.is_capturing || capture_mode == CU_STREAM_CAPTURE_MODE_RELAXED,                  \
            CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED)

static CUresult exchange_capture_mode(CUstreamCaptureMode *mode) {
    CUstreamCaptureMode earlier = capture_mode;
    capture_mode = *mode;
    *mode = earlier;
    return CUDA_SUCCESS;
}

static CUresult is_capturing(CUstream stream, CUstreamCaptureStatus *status) {
    ON_STREAM("cuStreamIsCapturing", stream);
    *status = mock.is_capturing ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
    return CUDA_SUCCESS;
}

static CUresult graph_create(CUgraph *graph, unsigned flags) {
    IN_CONTEXT("cuGraphCreate");
    REQUIRE(flags == 0, CUDA_ERROR_INVALID_VALUE);
    *graph = create_object(sizeof **graph);
    return CUDA_SUCCESS;
}

static CUresult graph_destroy(CUgraph graph) {
    BESIDE_CAPTURE();
    for (CUgraphNode node = graph->latest, earlier; node; node = earlier) {
        earlier = node->earlier;
        destroy_object(node);
    }
    return destroy_object(graph);
}

static CUresult add_node(CUgraphNode *node, CUgraph graph, const CUgraphNode *awaited, size_t count,
                         const CUDA_KERNEL_NODE_PARAMS_v1 *parameters) {
    IN_CONTEXT("cuGraphAddKernelNode");
    REQUIRE(count <= 1 && is_valid_launch(parameters), CUDA_ERROR_INVALID_VALUE);

    *node = create_object(sizeof **node);
    **node = (struct CUgraphNode_st){graph, graph->latest, count ? *awaited : NULL, *parameters};
    graph->latest = *node;
    return CUDA_SUCCESS;
}

// A mark's first bytes are its two ports and its type.
static CUresult add_marked_edges(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                 const unsigned char *marks, size_t count) {
    IN_CONTEXT("cuGraphAddDependencies");
    REQUIRE(count == 1 && (*to)->owner == graph && !(*to)->awaited, CUDA_ERROR_INVALID_VALUE);
    REQUIRE(memcmp(marks, (char[8]){1, 0, 1}, 8) == 0, CUDA_ERROR_INVALID_VALUE);

    (*to)->awaited = *from;
    mock.early_edges++;
    return CUDA_SUCCESS;
}

static CUresult instantiate(CUgraphExec *ready, CUgraph graph, unsigned long long flags) {
    IN_CONTEXT("cuGraphInstantiateWithFlags");
    BESIDE_CAPTURE();
    for (CUgraphNode node = graph->latest; node; node = node->earlier)
        REQUIRE(flags == 0 && node->awaited == node->earlier, CUDA_ERROR_INVALID_VALUE);

    *ready = create_object(sizeof **ready);
    (*ready)->outline = graph;
    return CUDA_SUCCESS;
}

static CUresult ready_destroy(CUgraphExec ready) {
    BESIDE_CAPTURE();
    return destroy_object(ready);
}

static CUresult set_node(CUgraphExec ready, CUgraphNode node,
                         const CUDA_KERNEL_NODE_PARAMS_v1 *parameters) {
    IN_CONTEXT("cuGraphExecKernelNodeSetParams");
    REQUIRE(node->owner == ready->outline && is_valid_launch(parameters), CUDA_ERROR_INVALID_VALUE);

    node->parameters = *parameters;
    mock.patched_nodes++;
    return CUDA_SUCCESS;
}

static CUresult graph_launch(CUgraphExec ready, CUstream stream) {
    ON_STREAM("cuGraphLaunch", stream);
    if (mock.is_capturing) abort(); // The application's capture would be lost.

    for (CUgraphNode node = ready->outline->latest; node; node = node->earlier)
        REQUIRE(is_valid_launch(&node->parameters), CUDA_ERROR_INVALID_VALUE);
    return CUDA_SUCCESS;
}

const entry graph_entries[] = {
    {"cuGraphAddDependencies", 12030, add_marked_edges},
    ENTRY(cuGraphAddKernelNode, 10000, add_node),
    ENTRY(cuGraphCreate, 10000, graph_create),
    ENTRY(cuGraphDestroy, 10000, graph_destroy),
    ENTRY(cuGraphExecDestroy, 10000, ready_destroy),
    ENTRY(cuGraphExecKernelNodeSetParams, 10010, set_node),
    ENTRY(cuGraphInstantiateWithFlags, 11040, instantiate),
    ENTRY(cuGraphLaunch, 10000, graph_launch),
    ENTRY(cuStreamIsCapturing, 10000, is_capturing),
    ENTRY(cuThreadExchangeStreamCaptureMode, 10010, exchange_capture_mode),
    {0},
};
