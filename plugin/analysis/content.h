/* What a tile holds, as a formula of its coordinates. */
#ifndef TROWEL_ANALYSIS_CONTENT_H
#define TROWEL_ANALYSIS_CONTENT_H

#include "analysis/path.h"

/* The coordinates are the counters of the nest that stored it. */
typedef struct {
  Layout layout;
  Statement *store;
  Node *guard;     /* under which the nest ran */
  Node *facts;     /* and the loops around it; set by the caller */
  Node *in_memory; /* the elements of which nothing is known: false for an index tile, the mask of a padded one */
  Node *value;     /* of the others */
  Block sources;   /* the loads from other tiles that the value takes */
  bool is_whole;
  bool is_observed; /* something may read from memory what the formula covers */
  bool is_replaced; /* a later store overwrites all of it */
} Content;

/* What a loop nest leaves in the tile that the path's store writes, or null if it is no tidy box of elements. */
Content *content_of(const Path *path, Scope *nest);

/* A load from a tile, in terms of its content. */
typedef struct {
  Node *in_memory, *value;
  Block sources; /* the loads to make first */
} Lookup;

/* `around` are the loops around the load, and `facts` holds wherever it runs. */
bool look_up(const Content *content, const Statement *load, Loops around, Node *facts, Lookup *lookup);

/* The other content's formula in this one's coordinates, or null if their boxes differ. */
Node *in_coordinates_of(const Content *content, const Content *other);

Scope *coordinates_of(const Content *content);

#endif
