#include "analysis/form.h"

/* A sum of more terms becomes an atom, which keeps the work linear in the size of the body. */
enum { MAX_TERMS = 24 };

static int64_t wrap(uint64_t value, int bits) { return (int64_t)(value << (64 - bits)) >> (64 - bits); }

static const Form *constant_form(int64_t value) {
  Form *form = NEW(Form);
  form->constant = value;
  return form;
}

static const Form *single_term(Term term) {
  Form *form = NEW(Form);
  PUSH(form->terms, NEW(Term));
  *form->terms.items[0] = term;
  return form;
}

static const Form *atom(Node *node) { return single_term((Term){1, 1, {node}}); }

static int compare_factors(const Node *a, const Node *b) {
  return a->newest != b->newest ? a->newest - b->newest : a->id - b->id;
}

/* Factors rise within a term, so the last one tells how deep in the nest the term belongs. */
static int compare_terms(const Term *a, const Term *b) {
  for (int left = a->degree, right = b->degree; left && right;) {
    int order = compare_factors(a->factors[--left], b->factors[--right]);
    if (order) return order;
  }
  return a->degree - b->degree;
}

/* left + scale * right, modulo 2^bits. */
static const Form *combine(const Form *left, const Form *right, int64_t scale, int bits) {
  Form *sum = NEW(Form);
  sum->constant = wrap((uint64_t)left->constant + (uint64_t)scale * (uint64_t)right->constant, bits);
  for (int a = 0, b = 0; a < left->terms.count || b < right->terms.count;) {
    int order = a == left->terms.count    ? 1
                : b == right->terms.count ? -1
                                          : compare_terms(left->terms.items[a], right->terms.items[b]);
    Term *term = NEW(Term);
    *term = order <= 0 ? *left->terms.items[a] : *right->terms.items[b];
    uint64_t coefficient = order <= 0 ? (uint64_t)left->terms.items[a++]->coefficient : 0;
    if (order >= 0) coefficient += (uint64_t)scale * (uint64_t)right->terms.items[b++]->coefficient;
    term->coefficient = wrap(coefficient, bits);
    if (term->coefficient) PUSH(sum->terms, term);
  }
  return sum;
}

static const Form *scaled(const Form *form, int64_t scale, int bits) {
  return combine(constant_form(0), form, scale, bits);
}

static Term term_product(const Term *left, const Term *right) {
  Term product = {(int64_t)((uint64_t)left->coefficient * (uint64_t)right->coefficient), 0, {0}};
  for (int a = 0, b = 0; a < left->degree || b < right->degree;) {
    bool takes_left =
        b == right->degree || (a < left->degree && compare_factors(left->factors[a], right->factors[b]) < 0);
    product.factors[product.degree++] = takes_left ? left->factors[a++] : right->factors[b++];
  }
  return product;
}

static const Form *product(const Form *left, const Form *right, int bits) {
  if (left->terms.count * right->terms.count > MAX_TERMS) return NULL;
  Form right_terms = {.terms = right->terms};
  const Form *sum = combine(scaled(left, right->constant, bits), &right_terms, left->constant, bits);
  FOR_EACH(a, left->terms)
    FOR_EACH(b, right->terms) {
      if (a->degree + b->degree > MAX_DEGREE) return NULL;
      sum = combine(sum, single_term(term_product(a, b)), 1, bits);
    }
  return sum;
}

/* The polynomial of one arithmetic operation over its operands' forms, or null. */
static const Form *expand(Node *node, const Form *(*operand_form)(Node *), int bits) {
  Node **operands = node->operands;
  switch (node->op) {
  case OP_ADD: return combine(operand_form(operands[0]), operand_form(operands[1]), 1, bits);
  case OP_SUBTRACT: return combine(operand_form(operands[0]), operand_form(operands[1]), -1, bits);
  case OP_MULTIPLY: return product(operand_form(operands[0]), operand_form(operands[1]), bits);
  case OP_NEGATE: return scaled(operand_form(operands[0]), -1, bits);
  case OP_NOT: return combine(operand_form(constant(node->type, -1)), operand_form(operands[0]), -1, bits);
  case OP_SHIFT_LEFT:
    if (!is_constant(operands[1]) || !is_between(operands[1], 0, node->type.bits - 1)) return NULL;
    return scaled(operand_form(operands[0]), (int64_t)((uint64_t)1 << operands[1]->value), bits);
  case OP_CONVERT:
    if (!is_integer(operands[0]->type)) return NULL;
    return scaled((operands[0]->type.bits < node->type.bits ? form_of : operand_form)(operands[0]), 1, bits);
  default: return NULL;
  }
}

static const Form *or_atom(const Form *form, Node *node) {
  return form && form->terms.count <= MAX_TERMS ? form : atom(node);
}

const Form *modular_form(Node *node) {
  if (is_constant(node)) return constant_form(wrap((uint64_t)node->value, node->type.bits));
  if (!node->modular_form) node->modular_form = or_atom(expand(node, modular_form, node->type.bits), node);
  return node->modular_form;
}

const Form *form_of(Node *node) {
  if (is_constant(node)) return constant_form(node->value);
  if (node->type.bits == 64) return modular_form(node);
  if (node->form) return node->form;
  if (node->count && never_wraps(node)) return node->form = or_atom(expand(node, form_of, 64), node);
  const Form *modular = modular_form(node);
  return node->form = range_within(form_range(modular), type_range(node->type)) ? modular : atom(node);
}

static Node *product_of_factors(const Term *term) {
  Node *node = index_constant(1);
  for (int at = 0; at < term->degree; at++) node = multiply(node, to_index(term->factors[at]));
  return node;
}

Node *term_node(const Term *term) { return times(product_of_factors(term), term->coefficient); }

Node *form_node(const Form *form) {
  Node *sum = index_constant(0);
  FOR_EACH(term, form->terms)
    sum = term->coefficient == -1 ? subtract(sum, product_of_factors(term)) : add(sum, term_node(term));
  return plus(sum, form->constant);
}

Range form_range(const Form *form) {
  Range sum = range_between(form->constant, form->constant);
  FOR_EACH(term, form->terms) {
    Range range = range_between(term->coefficient, term->coefficient);
    for (int at = 0; at < term->degree; at++) range = range_multiply(range, range_of(term->factors[at]));
    sum = range_add(sum, range);
  }
  return sum;
}

bool as_linear(const Form *form, Node *counter, Scope *varying, Linear *linear) {
  Node *slope = index_constant(0);
  Form rest = {.constant = form->constant};
  FOR_EACH(term, form->terms) {
    Term others = {.coefficient = term->coefficient};
    for (int at = 0; at < term->degree; at++) {
      if (term->factors[at] == counter) continue;
      if (depends(varying, term->factors[at])) return false;
      others.factors[others.degree++] = term->factors[at];
    }
    if (term->degree - others.degree > 1) return false;
    if (term->degree == others.degree)
      PUSH(rest.terms, term);
    else
      slope = add(slope, term_node(&others));
  }
  *linear = (Linear){canonical(slope), form_node(&rest)};
  return true;
}

Node *divide_evenly(const Form *form, int64_t divisor) {
  if (form->constant % divisor) return NULL;
  Node *sum = index_constant(0);
  FOR_EACH(term, form->terms) {
    if (term->coefficient % divisor) return NULL;
    sum = add(sum, times(product_of_factors(term), term->coefficient / divisor));
  }
  return plus(sum, form->constant / divisor);
}

/* Null unless the divisor's coefficient and factors are all in the term. */
static Node *divide_term(Term term, const Term *divisor) {
  if (term.coefficient == INT64_MIN || term.coefficient % divisor->coefficient) return NULL;
  for (int factor = 0; factor < divisor->degree; factor++) {
    int at = 0;
    while (at < term.degree && term.factors[at] != divisor->factors[factor]) at++;
    if (at == term.degree) return NULL;
    term.factors[at] = term.factors[--term.degree];
  }
  term.coefficient /= divisor->coefficient;
  return term_node(&term);
}

bool is_multiple_of(Node *dividend, Node *divisor) {
  const Form *by = form_of(divisor);
  if (!by->terms.count) return by->constant && divide_evenly(form_of(dividend), by->constant == -1 ? 1 : by->constant);
  const Term *leading = by->terms.items[0];
  FOR_EACH(term, by->terms) leading = term->degree > leading->degree ? term : leading;
  for (int round = 0; round < MAX_TERMS && !is_value(dividend, 0); round++) {
    Node *quotient = NULL;
    FOR_EACH(term, form_of(dividend)->terms) quotient = quotient ?: divide_term(*term, leading);
    if (!quotient) return false;
    dividend = difference(dividend, multiply(quotient, divisor));
  }
  return is_value(dividend, 0);
}

Node *distance(Node *from, Node *to) { return difference(to_index(to), to_index(from)); }

Node *floor_divide(Node *dividend, int64_t positive_divisor) {
  Node *divisor = index_constant(positive_divisor);
  if (!(positive_divisor & (positive_divisor - 1)))
    return binary(OP_SHIFT_RIGHT, dividend, index_constant(__builtin_ctzll(positive_divisor)));
  Node *rounds_up = less(binary(OP_REMAINDER, dividend, divisor), index_constant(0));
  return subtract(binary(OP_DIVIDE, dividend, divisor), to_index(rounds_up));
}
