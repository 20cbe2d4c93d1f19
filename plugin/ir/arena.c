#include "ir/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ir/attempt.h"

enum { CHUNK_BYTES = 1 << 16, FIRST_LIST_CAPACITY = 4 };

typedef struct Chunk {
  struct Chunk *previous;
  size_t used, size;
  int64_t bytes[];
} Chunk;

struct MapSlot {
  const void *key, *value;
};

static Chunk *newest;

void *arena_allocate(size_t bytes) {
  bytes = (bytes + 7) & ~(size_t)7;
  spend(1 + (long)(bytes / 24));
  if (!newest || newest->used + bytes > newest->size) {
    size_t size = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
    Chunk *chunk = calloc(1, sizeof(Chunk) + size);
    if (!chunk) give_up("the compiler ran out of memory");
    chunk->previous = newest;
    chunk->size = size;
    newest = chunk;
  }
  newest->used += bytes;
  return (char *)newest->bytes + newest->used - bytes;
}

void arena_release(void) {
  while (newest) {
    Chunk *previous = newest->previous;
    free(newest);
    newest = previous;
  }
}

const char *arena_format(const char *format, ...) {
  char text[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  size_t size = strlen(text) + 1;
  return memcpy(arena_allocate(size), text, size);
}

/* The capacity is implied: the next power of two at or above the count. */
void *list_make_room(void *items, int count, size_t item_size) {
  if (count == 0) return arena_allocate(FIRST_LIST_CAPACITY * item_size);
  if (count < FIRST_LIST_CAPACITY || (count & (count - 1))) return items;
  return memcpy(arena_allocate(2 * (size_t)count * item_size), items, (size_t)count * item_size);
}

static struct MapSlot *find_slot(const Map *map, const void *key) {
  size_t at = (size_t)(((uint64_t)(uintptr_t)key * 0x9E3779B97F4A7C15U) >> 32);
  for (;; at++) {
    struct MapSlot *slot = &map->slots[at & (map->capacity - 1)];
    if (!slot->key || slot->key == key) return slot;
  }
}

void *map_get(const Map *map, const void *key) { return map->count ? (void *)find_slot(map, key)->value : NULL; }

static void grow(Map *map) {
  Map larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 16};
  larger.slots = NEW_ARRAY(struct MapSlot, larger.capacity);
  for (size_t at = 0; at < map->capacity; at++)
    if (map->slots[at].key) *find_slot(&larger, map->slots[at].key) = map->slots[at];
  *map = larger;
}

void map_put(Map *map, const void *key, const void *value) {
  if (4 * map->count >= 3 * map->capacity) grow(map);
  struct MapSlot *slot = find_slot(map, key);
  map->count += !slot->key;
  *slot = (struct MapSlot){key, value};
}

Map map_copy(const Map *map) {
  Map copy = {NEW_ARRAY(struct MapSlot, map->capacity), map->count, map->capacity};
  for (size_t at = 0; at < map->capacity; at++) copy.slots[at] = map->slots[at];
  return copy;
}
