#include "kernel.h"

#include "ir/verify.h"

static Site *new_site(Region *region, SiteKind kind, int alignment) {
  Site *site = NEW(Site);
  *site = (Site){.kind = kind, .alignment = alignment};
  PUSH(region->sites, site);
  return site;
}

static Lanes emit_lanes(Region *region, Block *block, Node *count) {
  Loop *loop = new_loop(index_constant(0), count);
  loop->is_lane = true;
  loop->source = loop;
  return (Lanes){region, emit_loop(block, new_site(region, SITE_LOOP, 0), truth(true), loop), loop, loop->counter};
}

Lanes add_lanes(Region *region, Node *count) { return emit_lanes(region, &region->body, count); }
Lanes add_inner_lanes(Lanes outer, Node *count) { return emit_lanes(outer.region, &outer.loop->body, count); }

Array pointer_to(Type type) { return (Array){argument(ADDRESS_TYPE), type}; }

Array restrict_pointer_to(Type type) { return (Array){new_input(ADDRESS_TYPE, NULL, true), type}; }

Array local_array(Type type, int count) {
  Object *object = NEW(Object);
  *object = (Object){.bytes = type_bytes(type) * count, .is_local = true};
  return (Array){new_input(ADDRESS_TYPE, object, false), type};
}

static Node *element(Array array, Node *index) {
  return displace(array.base, times(to_index(index), type_bytes(array.type)));
}

Statement *load_if(Lanes lanes, Node *mask, Array array, Node *index) {
  Site *site = new_site(lanes.region, SITE_LOAD, type_bytes(array.type));
  Statement *access = emit_load(&lanes.loop->body, site, mask, array.type, element(array, index));
  access->order = lanes.loop->body.count;
  return access;
}

Statement *store_if(Lanes lanes, Node *mask, Array array, Node *index, Node *value) {
  Site *site = new_site(lanes.region, SITE_STORE, type_bytes(array.type));
  Statement *access = emit_store(&lanes.loop->body, site, mask, element(array, index), value);
  access->order = lanes.loop->body.count;
  return access;
}

Carried *accumulator(Lanes lanes, Type type) {
  Carried *carried = add_carried(lanes.loop, constant(type, 0));
  PUSH(lanes.region->outputs, carried->result);
  return carried;
}

bool optimise(Region *region) {
  bool has_changed = optimise_region(region, NULL);
  CU_ASSERT(!has_changed || !find_fault(region));
  return has_changed;
}

Block fast_accesses(Block block, Array array) {
  Block found = {0};
  FOR_EACH(statement, block) {
    Node *base = is_access(statement) ? base_of(statement->address) : NULL;
    while (base && base->op == OP_OPAQUE) base = base_of(base->operands[0]);
    if (base == array.base) PUSH(found, statement);
    if (statement->loop && !statement->loop->is_fallback)
      FOR_EACH(inner, fast_accesses(statement->loop->body, array)) PUSH(found, inner);
  }
  return found;
}
