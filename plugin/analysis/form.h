/* Index forms: integers as polynomials over opaque atoms, so that equal indices have one spelling.
   Coefficients are residues modulo 2^64, which is exactly how addresses behave. */
#ifndef TROWEL_ANALYSIS_FORM_H
#define TROWEL_ANALYSIS_FORM_H

#include "analysis/scope.h"
#include "ir/range.h"

enum { MAX_DEGREE = 4 };

typedef struct {
  int64_t coefficient;
  int degree;
  Node *factors[MAX_DEGREE];
} Term;

/* Terms stand outermost first, so that a sum's invariant part comes out of loops. None is constant or zero. */
typedef struct Form {
  LIST(Term *) terms;
  int64_t constant;
} Form;

/* Congruent to the node's value modulo 2^64. It stops at any narrower operation that may wrap. */
const Form *form_of(Node *node);

/* Congruent to the node's value modulo 2^bits of its own type. It sees through wrapping. */
const Form *modular_form(Node *node);

/* These return nodes of the index type. */
Node *form_node(const Form *form);
Node *term_node(const Term *term);
static inline Node *canonical(Node *node) { return form_node(form_of(node)); }
static inline Node *difference(Node *left, Node *right) { return canonical(subtract(left, right)); }

Range form_range(const Form *form);

/* The form as slope * counter + rest. */
typedef struct {
  Node *slope, *rest;
} Linear;

/* Succeeds if the counter appears to the first power only, and nothing else in the form depends on `varying`. */
bool as_linear(const Form *form, Node *counter, Scope *varying, Linear *linear);

/* The form divided by a constant, or null unless that divides every coefficient. */
Node *divide_evenly(const Form *form, int64_t divisor);

/* Whether the dividend is the divisor times some polynomial. False means "not shown". */
bool is_multiple_of(Node *dividend, Node *divisor);

/* The distance in bytes from one pointer to another, as an index. */
Node *distance(Node *from, Node *to);

Node *floor_divide(Node *dividend, int64_t positive_divisor);

#endif
