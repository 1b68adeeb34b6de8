// Open addressing with linear probing, at most half full.
#include "core/base/hash_table.h"

#include "core/base/error.h"
#include "core/base/hash.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 64 };

typedef struct hash_entry {
    uint64_t hash;
    void *value;
    size_t key_size;
    unsigned char key[];
} hash_entry;

static bool has_key(const hash_entry *entry, uint64_t hash, const void *key, size_t key_size) {
    return entry->hash == hash && entry->key_size == key_size &&
           memcmp(entry->key, key, key_size) == 0;
}

void *hash_table_find(const hash_table *table, const void *key, size_t key_size) {
    if (table->count == 0) return NULL;

    uint64_t hash = hash_bytes(key, key_size);
    size_t mask = table->capacity - 1;
    for (size_t slot = hash & mask; table->slots[slot]; slot = (slot + 1) & mask) {
        if (has_key(table->slots[slot], hash, key, key_size)) return table->slots[slot]->value;
    }
    return NULL;
}

static void insert(hash_entry **slots, size_t capacity, hash_entry *entry) {
    size_t slot = entry->hash & (capacity - 1);
    while (slots[slot]) slot = (slot + 1) & (capacity - 1);
    slots[slot] = entry;
}

static lw_status grow(hash_table *table) {
    size_t capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY;
    hash_entry **slots = allocate(capacity * sizeof(hash_entry *));
    if (!slots) return LW_ERROR_MEMORY;

    for (size_t slot = 0; slot < table->capacity; slot++) {
        if (table->slots[slot]) insert(slots, capacity, table->slots[slot]);
    }

    free(table->slots);
    table->slots = slots;
    table->capacity = capacity;
    return LW_OK;
}

lw_status hash_table_add(hash_table *table, const void *key, size_t key_size, void *value) {
    if (2 * table->count >= table->capacity) TRY(grow(table));

    hash_entry *entry = allocate(sizeof *entry + key_size);
    if (!entry) return LW_ERROR_MEMORY;

    entry->hash = hash_bytes(key, key_size);
    entry->value = value;
    entry->key_size = key_size;
    memcpy(entry->key, key, key_size);

    insert(table->slots, table->capacity, entry);
    table->count++;
    return LW_OK;
}

void hash_table_remove(hash_table *table, const void *value) {
    size_t slot = 0;
    while (!table->slots[slot] || table->slots[slot]->value != value) slot++;

    free(table->slots[slot]);
    table->slots[slot] = NULL;
    table->count--;

    // The entries that follow may have been placed past this one.
    size_t mask = table->capacity - 1;
    for (slot = (slot + 1) & mask; table->slots[slot]; slot = (slot + 1) & mask) {
        hash_entry *moved = table->slots[slot];
        table->slots[slot] = NULL;
        insert(table->slots, table->capacity, moved);
    }
}

void hash_table_free(hash_table *table, void (*free_value)(void *value)) {
    for (size_t slot = 0; slot < table->capacity; slot++) {
        if (table->slots[slot] && free_value) free_value(table->slots[slot]->value);
        free(table->slots[slot]);
    }

    free(table->slots);
    *table = (hash_table){0};
}

void *name_table_find(const name_table *table, const char *name) {
    return hash_table_find(table, name, strlen(name));
}

lw_status name_table_add(name_table *table, const char *name, const void *value) {
    if (name_table_find(table, name)) return LW_OK;
    return hash_table_add(table, name, strlen(name), (void *)value);
}

void name_table_free(name_table *table) {
    hash_table_free(table, NULL);
}
