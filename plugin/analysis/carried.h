/* What a lane loop does with each value that it carries from lane to lane. */
#ifndef TROWEL_ANALYSIS_CARRIED_H
#define TROWEL_ANALYSIS_CARRIED_H

#include "analysis/scope.h"

/* next = guard ? op(inside, term) : inside */
typedef struct {
  Op op;
  Node *guard, *term;
  Node *combined; /* the node of op(inside, term) */
  bool may_reorder;
} Fold;

typedef enum {
  REDUCTION,  /* only its final value is used */
  SCAN,       /* a fold whose running value is used */
  RECURRENCE, /* a value of the previous lane, which does not depend on earlier ones of its own */
  SELECTION   /* the value at one winning lane: the first or last extreme of a key, or the last lane to assign */
} RoleKind;

typedef struct Role Role;
struct Role {
  RoleKind kind;
  Carried *carried;
  Fold fold;       /* a reduction has only `op`; a selection's key has OP_MIN or OP_MAX */
  Node *condition; /* selection: where a lane takes the lead */
  Node *value;     /* selection: what it then assigns */
  Role *leader;    /* selection: the first role with this condition, which is the key if there is one */
  bool is_key, keeps_last;
};

typedef LIST(Role *) Roles;

/* One role for each carried value, in order. Declines a loop in which a lane needs the one before it. */
Roles find_roles(const Loop *loop);

/* Whether the loop only folds terms into the value, in any order, looks at it nowhere, and never drops what an inner
 * loop added. */
bool is_plain_reduction(const Loop *loop, Carried *carried);

bool as_fold(const Carried *carried, Node *next, Fold *fold);

/* The value that `op` leaves everything unchanged with. */
Node *identity_of(Op op, Type type);

/* Applies a fold's operation to scalars or vectors. A float minimum or maximum skips a NaN term. */
Node *apply_fold(Op op, Node *accumulator, Node *term);

#endif
