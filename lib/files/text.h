/* Fields and numbers in a line of text. Every line ends in '\n', and TEXT_PADDING readable bytes follow the last. */
#ifndef TROWEL_LIB_TEXT_H
#define TROWEL_LIB_TEXT_H

#include "../storage/value.h"

enum { TEXT_PADDING = 48 };

typedef struct {
  const char *start, *end;
} Text;

/* For printf's "%.*s": the start of a field that may be very long, or hold null bytes. */
enum { LONGEST_QUOTE = 40 };
#define QUOTE(text) LONGEST_QUOTE, trowel_quote((char[LONGEST_QUOTE]){0}, text)
const char *trowel_quote(char to[LONGEST_QUOTE], Text text);

static inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
static inline bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }
static inline bool ends_field(char letter) { return letter == '\n' || is_blank(letter); }
static inline bool is_empty(Text text) { return text.start == text.end; }

static inline const char *skip_blanks(const char *cursor) {
  while (is_blank(*cursor)) cursor++;
  return cursor;
}

/* The next field on the line, which is empty at the line's end. */
static inline Text take_field(const char **cursor) {
  const char *start = skip_blanks(*cursor), *end = start;
  while (!ends_field(*end)) end++;
  *cursor = end;
  return (Text){start, end};
}

tl_index trowel_count_fields(const char *line);

/* Does the text start with, or wholly spell, this lower-case word in any letter case? */
bool trowel_starts_with(Text text, const char *word);
bool trowel_spells(Text text, const char *word);

/* Does the path end in this extension, or in it and ".gz", in any letter case? */
bool trowel_has_extension(const char *path, const char *extension);

/* Parses a whole number exactly, however it is spelled: 12, +12, 12.0 and 1.2D+01 are the same.
   `what` names the field in a message. */
Status trowel_parse_whole(Text field, const char *what, int64_t *number);

/* Parses a real, rounded once to double or to float. */
Status trowel_parse_real(Text field, bool is_single, double *number);

/* Eight bytes of text as a number whose lowest byte comes first. */
static inline uint64_t in_text_order(uint64_t word) {
  return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}

static const uint64_t powers_of_ten[] = {1,   1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,
                                         1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17};

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

#endif
