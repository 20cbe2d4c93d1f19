/* Accesses with a short stride. Each lane has a record of `stride` elements, and each access takes one slot of it. */
#ifndef TROWEL_LOWER_VECTOR_RECORDS_H
#define TROWEL_LOWER_VECTOR_RECORDS_H

#include "lower/vector/step.h"

typedef struct {
  int lanes, stride;
  bool is_reversed; /* lane 0 has the last record */
  Lanes memory;     /* by rising address */
  int shortfall;    /* the last vector starts this many elements early, so as to end with the last slot in use */
} Records;

typedef struct {
  const Records *records;
  int slot;
} Field;

/* arrange.c */

/* A value in the order of its lanes, as the one field of records. */
Field plain_field(Lanes value);

/* The memory of records of the given shape, whose slots hold the fields. The last vector may have lanes to spare. */
Lanes arranged(const Records *shape, const Field *fields);

/* `count` of the lanes, from `first` on, in the registers that such a value has. */
Lanes lanes_from(Lanes value, int first, int count);

/* If records are no wider than `bits`: the field, extended to integers as wide as they are. Else no lanes. */
Lanes field_in_words(const Field *field, int bits);

/* record_order.c: the memory of records whose slots hold the scalar values. */
Lanes records_of(Step *step, const Records *shape, Node **values);

/* records.c */

/* Makes the group's accesses as whole vectors, or returns false if the target cannot. */
bool widen_interleaved(Step *step, const Group *group, Walk walk);

void set_loaded_field(Step *step, const Statement *load, const Records *records, int slot);

/* Elements from the group's first member to this one. */
int slot_of(const Group *group, const Statement *member);

bool have_one_guard(Step *step, const Statement *first, const Statement *second);

#endif
