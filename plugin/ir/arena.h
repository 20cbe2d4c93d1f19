/* Memory for one region: everything the core allocates lives until arena_release. */
#ifndef TROWEL_IR_ARENA_H
#define TROWEL_IR_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returns zeroed memory. */
void *arena_allocate(size_t bytes);
void arena_release(void);
const char *arena_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define NEW(type) ((type *)arena_allocate(sizeof(type)))
#define NEW_ARRAY(type, count) ((type *)arena_allocate(sizeof(type) * (size_t)(count)))

/* A growable array; all zeros is empty. A copy shares its items, so push to only one of the two. */
#define LIST(type) \
  struct {         \
    type *items;   \
    int count;     \
  }
#define PUSH(list, item)                                                                                 \
  do {                                                                                                   \
    __typeof__(*(list).items) pushed = (item);                                                           \
    (list).items = (__typeof__((list).items))list_make_room((list).items, (list).count, sizeof(pushed)); \
    (list).items[(list).count++] = pushed;                                                               \
  } while (0)
void *list_make_room(void *items, int count, size_t item_size);

/* Walks a list of pointers, none of them null. The list is evaluated once. */
#define FOR_EACH(item, list)                                                          \
  for (INFERRED item##_list = (list); item##_list.count >= 0; item##_list.count = -1) \
    for (__typeof__(*item##_list.items) item = 0; item##_list.count-- > 0 && (item = *item##_list.items++);)
#ifdef __cplusplus
#define INFERRED auto
#else
#define INFERRED __auto_type
#endif

/* A hash table from pointers to pointers; all zeros is empty. */
typedef struct {
  struct MapSlot *slots;
  size_t count, capacity;
} Map;

/* Returns null for a key that is absent. */
void *map_get(const Map *map, const void *key);
void map_put(Map *map, const void *key, const void *value);
Map map_copy(const Map *map);

#endif
