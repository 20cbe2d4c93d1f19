#include "analysis/inspector.h"

#include "ir/rewrite.h"

typedef struct {
  Rewriter rewriter;
  Node *subject;
  Node *low, *high;
} Builder;

static bool contains(Node *root, const Node *wanted) {
  Nodes nodes = {0};
  Map seen = {0};
  collect_nodes(&nodes, &seen, root);
  return map_get(&seen, wanted);
}

/* Copies a loop with the two extremes carried through it. */
static void copy_measuring(Builder *builder, const Statement *statement, Block *out) {
  Rewriter *rewriter = &builder->rewriter;
  const Loop *loop = statement->loop;
  Node *guard = rewrite(rewriter, statement->guard);
  Loop *copy = open_copy(rewriter, loop, rewrite(rewriter, loop->begin), rewrite(rewriter, loop->end));
  Carried *low = add_carried(copy, builder->low), *high = add_carried(copy, builder->high);
  builder->low = low->inside;
  builder->high = high->inside;
  finish_copy(rewriter, loop, copy);
  low->next = builder->low;
  high->next = builder->high;
  builder->low = low->result;
  builder->high = high->result;
  emit_loop(out, NULL, guard, copy);
}

static void measure_under(Builder *builder, Node *guard) {
  Node *value = rewrite(&builder->rewriter, builder->subject);
  guard = rewrite(&builder->rewriter, guard);
  builder->low = choose(guard, minimum(builder->low, value), builder->low);
  builder->high = choose(guard, maximum(builder->high, value), builder->high);
}

/* The bounds will serve wherever the subject appears: in addresses, and in the ends of inner loops. */
static bool measure_statement(Rewriter *rewriter, Statement *statement, Block *out) {
  Builder *builder = (Builder *)rewriter;
  const Loop *loop = statement->loop;
  if (loop && (contains(loop->begin, builder->subject) || (loop->end && contains(loop->end, builder->subject))))
    measure_under(builder, statement->guard);
  if (loop) copy_measuring(builder, statement, out);
  if (is_access(statement) && contains(to_index(statement->address), builder->subject))
    measure_under(builder, statement->guard);
  return !statement->result;
}

static bool steers(const Statement *load, const Loop *loop, Block repeated) {
  Scope *scope = scope_of_variable(load->result);
  spread_through(scope, loop->body);
  FOR_EACH(carried, loop->carried) scope_add(scope, carried->inside);
  spread_through(scope, loop->body);
  FOR_EACH(other, repeated)
    if (depends(scope, other->guard) || depends(scope, other->address)) return true;
  FOR_EACH(inner, all_statements(loop->body))
    if (inner->loop && (depends(scope, inner->guard) || is_divergent(scope, inner->loop))) return true;
  return false;
}

Inspector inspect(const Statement *loop, Box *box, const Statement *access) {
  bool has_one_narrow_atom = box->unbounded.count == 1 && box->unbounded.items[0]->type.bits <= 32 &&
                             contains(to_index(access->address), box->unbounded.items[0]);
  Node *subject = has_one_narrow_atom ? box->unbounded.items[0] : to_index(access->address);
  Range range = type_range(subject->type);
  Builder builder = {.rewriter.on_statement = measure_statement,
                     .subject = subject,
                     .low = constant(subject->type, big_low(range.high)),
                     .high = constant(subject->type, big_low(range.low))};
  Inspector inspector = {.subject = subject};
  copy_measuring(&builder, loop, &inspector.code);
  inspector.code = without_dead_code(inspector.code, (Nodes){(Node *[]){builder.low, builder.high}, 2});
  inspector.bounds = (Interval){to_index(builder.low), to_index(builder.high)};

  Map kept = {0};
  Block repeated = {0};
  FOR_EACH(load, all_accesses(inspector.code)) map_put(&kept, load->result, load);
  FOR_EACH(load, all_accesses(loop->loop->body))
    if (load->kind == LOAD && map_get(&kept, rewrite(&builder.rewriter, load->result))) PUSH(repeated, load);
  FOR_EACH(load, repeated) {
    Block *list = steers(load, loop->loop, repeated) ? &inspector.steering_loads : &inspector.other_loads;
    PUSH(*list, load);
  }
  FOR_EACH(load, all_accesses(inspector.code)) load->is_unreported = true;
  return inspector;
}
