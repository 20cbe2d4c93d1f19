/* The lines of entries that follow a header. */
#ifndef TROWEL_LIB_LINES_H
#define TROWEL_LIB_LINES_H

#include "../storage/entries.h"
#include "header.h"

typedef struct {
  Header header;
  tl_sparse_type type;       /* What the values are parsed to. */
  bool is_guessing_integers; /* Then a value that is not spelled as an i64 is an error. */
  tl_index limits[MAX_RANK]; /* The largest 1-based coordinates that the sizes and the index width allow. */
  int index_bits;
} Syntax;

/* Whole lines that one thread parses. */
typedef struct {
  Text text;
  Entries entries; /* 64-bit and 0-based, by dimension. An array file leaves the coordinates unset. */
  tl_index lines;  /* How many were parsed, so after a failure the line at fault is the next. */
  bool met_real;   /* The failure was a wrong guess of integers. */
} Piece;

/* Replaces the piece's entries with those of its text. More than `allowed` is an error. */
Status trowel_parse_lines(const Syntax *syntax, Piece *piece, tl_index allowed);

#endif
