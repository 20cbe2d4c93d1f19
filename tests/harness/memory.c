#include "memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A storage has room for 2^32 elements of eight bytes on each side of its origin, and as many again. */
#define STORAGE_BYTES (INT64_C(1) << 37)
/* Linux and AddressSanitizer put nothing here. It is not reserved, since that much space costs qemu-user gigabytes. */
#define UNUSED_SPACE ((char *)0x200000000000)
enum { MAX_ACCESSES = 1 << 19, MAX_PAGES = 200, LINE = 64 };

typedef struct {
  int storage, size;
  int64_t offset;
  bool is_write;
} Access;

typedef struct {
  int storage, protection;
  int64_t offset;
} Page;

/* The pages of one side that are open. In the guarded copy, each storage's origin moves by its shift. */
typedef struct {
  char *start;
  int64_t shifts[MAX_BUFFERS];
  Page pages[MAX_PAGES * 3]; /* A page of one side straddles two of the other. */
  int page_count;
} Side;

static const Input *input;
static int64_t page_size;
static Side traced = {.start = UNUSED_SPACE}, guarded = {.start = UNUSED_SPACE + MAX_BUFFERS * STORAGE_BYTES};
static Access accesses[MAX_ACCESSES];
static int access_count;

static char *address_of(const Side *side, int storage, int64_t offset) {
  return side->start + storage * STORAGE_BYTES + STORAGE_BYTES / 2 + side->shifts[storage] + offset;
}

static char *start_of(const Side *side, const Page *page) { return address_of(side, page->storage, page->offset); }

static void require(bool succeeded) {
  if (succeeded) return;
  perror("cannot map a page");
  _exit(EXIT_FAILURE);
}

static void close_pages(Side *side) {
  while (side->page_count > 0) require(munmap(start_of(side, &side->pages[--side->page_count]), page_size) == 0);
}

/* The page that holds a byte, opened and filled if it is new. */
static Page *open_page(Side *side, int storage, int64_t offset) {
  offset = ((offset + side->shifts[storage]) & -page_size) - side->shifts[storage];
  for (Page *page = side->pages + side->page_count; page-- > side->pages;)
    if (page->offset == offset && page->storage == storage) return page;
  Page *page = &side->pages[side->page_count++];
  *page = (Page){storage, PROT_READ, offset};
  char *start = start_of(side, page);
  require(mmap(start, page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) ==
          start);
  input_fill(input, storage, offset, start, page_size);
  return page;
}

static void give_pointers(const Side *side, void **pointers) {
  for (int n = 0; n < input->buffer_count; n++)
    pointers[n] = address_of(side, input->places[n].storage, input->places[n].offset);
}

void memory_start(const Input *next, void **pointers) {
  page_size = sysconf(_SC_PAGESIZE);
  close_pages(&traced);
  input = next;
  access_count = 0;
  give_pointers(&traced, pointers);
}

bool memory_record(const char *address, size_t size, bool is_write) {
  uint64_t storage = ((uintptr_t)address - (uintptr_t)traced.start) / STORAGE_BYTES;
  if (storage >= (uint64_t)input->buffer_count || input->places[storage].storage != (int)storage) return false;
  int64_t offset = address - address_of(&traced, storage, 0);
  if (access_count == MAX_ACCESSES || traced.page_count == MAX_PAGES || imaxabs(offset) > STORAGE_BYTES / 8 * 3)
    return false;
  accesses[access_count++] = (Access){storage, size, offset, is_write};
  open_page(&traced, storage, offset);
  return true;
}

void memory_spans(Span spans[MAX_BUFFERS]) {
  memset(spans, 0, MAX_BUFFERS * sizeof *spans);
  for (const Access *access = accesses; access < accesses + access_count; access++) {
    Span *span = &spans[access->storage];
    bool is_first = span->low == span->high;
    if (is_first || access->offset < span->low) span->low = access->offset;
    if (is_first || access->offset + access->size > span->high) span->high = access->offset + access->size;
    span->is_written |= access->is_write;
  }
}

/* A shift that puts a page's edge after the last access or before the first, of all or of the writes. Sometimes it
   is beside an access in the middle instead, where a gap may be. */
static int64_t choose_shift(int storage) {
  uint64_t bits = mix(input->seed, 400 + storage);
  bool is_before = bits % 3 == 0, prefers_writes = bits & 8, is_inside = bits % 5 == 0;
  const Access *chosen = NULL;
  for (const Access *access = accesses; access < accesses + access_count; access++) {
    if (access->storage != storage) continue;
    if (!chosen) chosen = access;
    bool is_better =
        is_inside ? mix(bits, access - accesses) % 32 == 0 : is_before == (access->offset < chosen->offset);
    if (prefers_writes && access->is_write != chosen->is_write) is_better = access->is_write;
    if (is_better) chosen = access;
  }
  if (!chosen) return 0;
  int alignment = input->kernel->buffers[storage].size;
  int64_t edge = is_before ? chosen->offset : chosen->offset + chosen->size + alignment - 1;
  return -(edge & -alignment) & (page_size - 1);
}

void memory_guard(void **pointers) {
  close_pages(&guarded);
  for (int storage = 0; storage < input->buffer_count; storage++) guarded.shifts[storage] = choose_shift(storage);
  for (const Access *access = accesses; access < accesses + access_count; access++)
    open_page(&guarded, access->storage, access->offset)->protection |= access->is_write ? PROT_WRITE : 0;
  for (const Page *page = guarded.pages; page < guarded.pages + guarded.page_count; page++)
    if (page->protection == PROT_READ) require(mprotect(start_of(&guarded, page), page_size, PROT_READ) == 0);
  give_pointers(&guarded, pointers);
}

void memory_describe(const char *address, char *text, size_t size) {
  uint64_t storage = ((uintptr_t)address - (uintptr_t)guarded.start) / STORAGE_BYTES;
  if (storage >= (uint64_t)input->buffer_count) {
    snprintf(text, size, "%p", (const void *)address);
    return;
  }
  const Buffer *buffer = &input->kernel->buffers[storage];
  snprintf(text, size, "%s[%td]", buffer->name, (address - address_of(&guarded, storage, 0)) / buffer->size);
}

const char *memory_result(int storage, int64_t offset) {
  open_page(&traced, storage, offset);
  return address_of(&traced, storage, offset);
}

static bool page_agrees(int storage, int64_t offset, char *difference, size_t size) {
  open_page(&traced, storage, offset + page_size - 1);
  const Buffer *buffer = &input->kernel->buffers[storage];
  const char *found = address_of(&guarded, storage, offset), *wanted = memory_result(storage, offset);
  if (memcmp(found, wanted, page_size) == 0) return true;
  for (int64_t at = 0; at < page_size; at += buffer->size) {
    long double found_value = element_read(buffer, found + at), wanted_value = element_read(buffer, wanted + at);
    if (memcmp(found + at, wanted + at, buffer->size) == 0 || (isnan(found_value) && isnan(wanted_value))) continue;
    char name[LINE];
    memory_describe(found + at, name, sizeof name);
    snprintf(difference, size, "%s is %.20Lg, not %.20Lg", name, found_value, wanted_value);
    return false;
  }
  return true;
}

bool memory_agrees(char *difference, size_t size) {
  for (const Page *page = guarded.pages; page < guarded.pages + guarded.page_count; page++)
    if (page->protection != PROT_READ && !page_agrees(page->storage, page->offset, difference, size)) return false;
  return true;
}
