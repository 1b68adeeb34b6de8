// Lookup by key bytes. A zeroed table is empty. Its owner does any locking.
#ifndef LANEWISE_CORE_BASE_HASH_TABLE_H
#define LANEWISE_CORE_BASE_HASH_TABLE_H

#include <lanewise/base.h>

#include <stddef.h>

typedef struct hash_table {
    struct hash_entry **slots;
    size_t capacity; // Zero or a power of two.
    size_t count;
} hash_table;

// The value stored for `key`, or NULL.
void *hash_table_find(const hash_table *table, const void *key, size_t key_size);

// Stores `value` for a copy of `key`, which must be new.
lw_status hash_table_add(hash_table *table, const void *key, size_t key_size, void *value);

// Removes the one entry that has `value`, by a search of the whole table.
void hash_table_remove(hash_table *table, const void *value);

// Empties the table, calling `free_value`, unless that is NULL, for each value.
void hash_table_free(hash_table *table, void (*free_value)(void *value));

// A table by names, which owns none of its values. Adding a name again keeps its first value.
typedef hash_table name_table;
void *name_table_find(const name_table *table, const char *name);
lw_status name_table_add(name_table *table, const char *name, const void *value);
void name_table_free(name_table *table);

// Declares an empty one that is freed at the end of its scope.
#define AUTO_NAME_TABLE(name) __attribute__((cleanup(name_table_free))) name_table name = {0}

#endif
