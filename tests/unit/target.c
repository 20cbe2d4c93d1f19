#include "unit.h"

static bool has_operation(Op op, Type type) { return type.bits >= 16 && (op != OP_SCALE || target.has_mask_registers); }
static bool has_gather(Type type) { return target.vector_bytes >= 32 && type.bits >= 32; }
static bool has_masked_access(Type type) { return target.has_mask_registers || has_gather(type); }

/* An input's handle points to whether it is apart from all others. */
static bool inputs_may_alias(const Node *first, const Node *second) {
  return !*(bool *)first->handle && !*(bool *)second->handle;
}

static bool sites_may_meet(const Site *first, const Site *second) {
  (void)first;
  (void)second;
  return true;
}

static __attribute__((noreturn)) void fail(const char *reason) {
  CU_assertImplementation(CU_FALSE, __LINE__, reason, __FILE__, "", CU_TRUE);
  __builtin_trap();
}

void set_target(int vector_bytes) {
  target = (Target){.vector_bytes = vector_bytes,
                    .vector_registers = vector_bytes == 64 ? 32 : 16,
                    .has_streaming_stores = true,
                    .has_mask_registers = vector_bytes == 64,
                    .has_byte_shuffles = vector_bytes > 16,
                    .may_read_gaps = true,
                    .has_operation = has_operation,
                    .has_masked_access = has_masked_access,
                    .has_gather = has_gather,
                    .inputs_may_alias = inputs_may_alias,
                    .sites_may_alias = sites_may_meet,
                    .load_may_see_store = sites_may_meet,
                    .fail = fail};
}

Node *new_input(Type type, Object *object, bool is_restrict) {
  bool *is_apart = NEW(bool);
  *is_apart = is_restrict || object;
  return input(type, is_apart, object);
}
