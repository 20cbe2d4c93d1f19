/* Nests of lane loops: which axis becomes the vector, and what happens to the others. */
#ifndef TROWEL_LOWER_NEST_H
#define TROWEL_LOWER_NEST_H

#include "lower/lowering.h"

/* axis.c: emits the loop with its own iterations as the vector's lanes, or declines. */
void lower_axis(const Statement *statement, const Surroundings *surroundings, Block *out);

/* Records on the sites what each mask is made of, before trimming takes it away. */
void name_masks(const Loop *loop);

/* rows.c: turns masks into the bounds of a counted loop and of the lane loops directly inside it. */
void trim_nest(Lowering *lowering);

typedef struct {
  int factor; /* zero if rows are better taken one by one */
  Node *is_worthwhile;
  bool is_short; /* the rows of a group take one register a step */
} Grouping;

/* grouping.c: how many rows to take side by side, and when. */
Grouping choose_grouping(const Loop *rows, const Surroundings *surroundings);
bool has_nested_passes(const Loop *rows);

/* next_group.c: adds prefetches to `groups`, which takes so many of `rows` side by side. */
void prefetch_next_group(const Loop *rows, Loop *groups, int factor, const Surroundings *surroundings);

/* inner_rows.c: the loop over those of its rows that no border reaches, simplified; and when that is right. */
Lowering inner_rows(const Statement *statement);

/* rows.c: emits the loop as a scalar one, around its lowered body. */
void lower_rows(const Statement *statement, const Surroundings *surroundings, Block *out);

/* nest.c: emits the block with every lane loop in it lowered, or left scalar with the reason on its site. */
void lower_block(Block block, const Surroundings *surroundings, Block *out);

#endif
