#include "core/module/graph.h"

#include "core/base/error.h"

#include <stdlib.h>
#include <string.h>

enum { VALUE_ALIGNMENT = 16 };

// Without addresses, a handle that looks unchanged might be that of newer memory.
bool device_has_graphs(const connection *device) {
    const lw_driver *driver = device->driver;
    return driver->graph_create && driver->graph_set && driver->graph_launch &&
           driver->graph_destroy && device->capabilities.addresses;
}

graph *graph_create(queue *target, size_t count) {
    graph *created = allocate(sizeof *created + count * sizeof *created->nodes);
    if (!created) return NULL;

    const connection *device = target->device;
    lw_driver_error error = {0};
    lw_status status =
        device->driver->graph_create(device->handle, count, &created->handle, &error);
    if (connection_result(device, status, &error) != LW_OK) {
        free(created);
        return NULL;
    }

    created->target = target;
    created->count = count;
    return created;
}

void graph_destroy(graph *unused) {
    unused->target->device->driver->graph_destroy(unused->handle);
    for (graph_node *node = unused->nodes; node < unused->nodes + unused->count; node++) {
        if (node->step.launched) module_end_use(node->step.launched->owner);
        free(node->room);
    }
    free(unused);
}

static bool is_same_argument(const lw_driver_argument *a, const lw_driver_argument *b) {
    if (a->memory != b->memory || a->offset != b->offset || a->size != b->size) return false;
    return a->value && b->value ? memcmp(a->value, b->value, a->size) == 0 : a->value == b->value;
}

static bool is_same_step(const launch_step *held, const launch_step *wanted) {
    const lw_driver_launch *a = &held->request, *b = &wanted->request;
    bool is_alike = held->launched == wanted->launched && a->local_bytes == b->local_bytes &&
                    memcmp(a->groups, b->groups, sizeof a->groups) == 0 &&
                    memcmp(a->group_size, b->group_size, sizeof a->group_size) == 0 &&
                    a->argument_count == b->argument_count;

    for (uint32_t i = 0; is_alike && i < a->argument_count; i++)
        is_alike = is_same_argument(&a->arguments[i], &b->arguments[i]);
    return is_alike;
}

static size_t value_room(const lw_driver_argument *argument) {
    return argument->value ? argument->size + -argument->size % VALUE_ALIGNMENT : 0;
}

static lw_status make_room(graph_node *node, const lw_driver_launch *request) {
    size_t size = request->argument_count * sizeof *request->arguments;
    for (uint32_t i = 0; i < request->argument_count; i++)
        size += value_room(&request->arguments[i]);
    if (node->room && size <= node->room_size) return LW_OK;

    free(node->room);
    node->room = allocate_uncleared(size);
    node->room_size = size;
    return node->room ? LW_OK : LW_ERROR_MEMORY;
}

// The node has room.
static void remember(graph_node *node, const launch_step *step) {
    if (node->step.launched != step->launched) {
        module_add_use(step->launched->owner);
        if (node->step.launched) module_end_use(node->step.launched->owner);
    }

    lw_driver_argument *copies = node->room;
    char *values = (char *)(copies + step->request.argument_count);
    for (uint32_t i = 0; i < step->request.argument_count; i++) {
        copies[i] = step->request.arguments[i];
        if (copies[i].value) copies[i].value = memcpy(values, copies[i].value, copies[i].size);
        values += value_room(&copies[i]);
    }

    node->step = *step;
    node->step.request.arguments = copies;
}

static lw_status set_node(graph *chain, size_t index, const launch_step *step) {
    TRY(make_room(&chain->nodes[index], &step->request));

    const connection *device = chain->target->device;
    lw_driver_error error;
    error.message[0] = '\0';
    lw_status status = device->driver->graph_set(chain->handle, index, step->launched->handle,
                                                 &step->request, &error);
    TRY(connection_result(device, status, &error));

    remember(&chain->nodes[index], step);
    return LW_OK;
}

lw_status graph_run(graph *chain, const launch_step *steps) {
    for (size_t i = 0; i < chain->count; i++)
        if (!is_same_step(&chain->nodes[i].step, &steps[i])) TRY(set_node(chain, i, &steps[i]));

    const connection *device = chain->target->device;
    lw_driver_error error;
    error.message[0] = '\0';
    lw_status status = device->driver->graph_launch(chain->target->handle, chain->handle, &error);
    return connection_result(device, status, &error);
}
