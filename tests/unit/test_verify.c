/* The check that keeps a faulty plan from the compiler. */
#include "ir/verify.h"
#include "kernel.h"

static const char *fault_of_output(Node *value) { return find_fault(&(Region){.outputs = {&value, 1}}); }

/* A sound loop that sums an array, for each test to spoil. */
static Lanes sound_sum(void) {
  Lanes lanes = lone_lanes(int_argument());
  Carried *total = accumulator(lanes, I32);
  total->next = add(total->inside, lane_value(lanes, I32));
  CU_ASSERT(!find_fault(lanes.region));
  return lanes;
}

TEST(verifier_rejects_a_use_before_the_definition) {
  Lanes lanes = sound_sum();
  store(lanes, pointer_to(I32), lanes.lane, lanes.loop->carried.items[0]->result);
  ASSERT_SAYS(find_fault(lanes.region), "a use before its definition");
  ASSERT_SAYS(fault_of_output(variable(I32)), "a use before its definition");
}

TEST(verifier_rejects_a_use_after_the_loop) {
  Lanes lanes = sound_sum();
  PUSH(lanes.region->outputs, lanes.loop->carried.items[0]->next);
  ASSERT_SAYS(find_fault(lanes.region), "a use outside its loop");
}

TEST(verifier_rejects_a_use_in_the_next_loop) {
  Lanes first = sound_sum(), second = add_lanes(first.region, int_argument());
  load(second, pointer_to(I32), add(first.lane, second.lane));
  ASSERT_SAYS(find_fault(first.region), "a use outside its loop");
}

TEST(verifier_rejects_a_second_definition) {
  Lanes lanes = sound_sum();
  emit_copy(&lanes.loop->body, lanes.loop->body.items[0]);
  ASSERT_SAYS(find_fault(lanes.region), "a second definition");
}

TEST(verifier_rejects_operands_of_the_wrong_type) {
  Node *number = argument(F32), *four = splat(number, 4), *eight = splat(number, 8);
  Node *faulty[] = {add(number, argument(F64)),
                    add(four, eight),
                    less(number, argument(I32)),
                    choose(argument(I32), number, argument(F32)),
                    choose(less(eight, unary(OP_NEGATE, eight)), four, unary(OP_NEGATE, four)),
                    displace(argument(ADDRESS_TYPE), argument(I32)),
                    bitcast(F64, number),
                    convert(with_lanes(I32, 8), four),
                    extract(eight, 6, 4)};
  for (int at = 0; at < COUNT(faulty); at++) ASSERT_SAYS(fault_of_output(faulty[at]), "operands of the wrong type");
  CU_ASSERT(!fault_of_output(add(four, extract(eight, 4, 4))));
}

TEST(verifier_rejects_statements_with_fields_of_the_wrong_type) {
  Lanes lanes = sound_sum();
  Statement *access = lanes.loop->body.items[0];
  Carried *total = lanes.loop->carried.items[0];
  Node **fields[] = {&access->guard,   &access->address,   &access->mask,   &lanes.loop->begin,
                     &lanes.loop->end, &lanes.loop->again, &total->initial, &total->next};
  for (int at = 0; at < COUNT(fields); at++) {
    Node *sound = *fields[at];
    *fields[at] = argument(F32);
    ASSERT_SAYS(find_fault(lanes.region), "a statement's operand of the wrong type");
    *fields[at] = sound;
  }
}

TEST(verifier_keeps_a_faulty_region_as_written) {
  Lanes lanes = sound_sum();
  PUSH(lanes.region->outputs, lanes.lane);
  CU_ASSERT(!optimise(lanes.region) && lanes.statement->site->is_declined);
  ASSERT_SAYS(remark_on(lanes.statement), "faulty plan (a use outside its loop");
}
