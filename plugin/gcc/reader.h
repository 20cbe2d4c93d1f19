/* GIMPLE to IR, one statement at a time. read.cc adds the control flow. */
#ifndef TROWEL_GCC_READER_H
#define TROWEL_GCC_READER_H

#include "gcc/bridge.h"

namespace trowel {

/* Obstacles that several kinds of statement have. */
extern const char *const unknown_operation, *const ordered_access;

class StatementReader {
 public:
  virtual ~StatementReader() = default;

  /* Appends what the statement does under the guard. Returns null, or why the IR cannot express it. */
  const char *read_statement(gimple *statement, Node *guard, Block *out);

  /* These return null for what the IR cannot express. */
  Node *read_value(tree value);
  Node *read_operation(tree_code code, tree result_type, const tree *trees);

 protected:
  /* The value of a name that the region defines, else null. */
  virtual Node *defined_value(tree) { return nullptr; }
  virtual bool is_local(tree) { return false; }
  virtual bool is_repeated() { return true; }

  Site *new_site(SiteKind kind, gimple *statement);
  Node *read_object(tree declared);

  std::unordered_map<tree, Node *> values;
  Sites sites = {};

 private:
  Node *read_constant(tree value, Type type);
  Node *read_input(tree name, Type type);
  Node *read_address(tree reference);

  Node *read_builtin(gcall *call);
  const char *read_assignment(gassign *assignment, Node *guard, Block *out);
  const char *read_access(gassign *assignment, Node *guard, Block *out);
  const char *read_call(gcall *call, Node *guard, Block *out);
  const char *read_prefetch(const gcall *call, Node *guard, Block *out);
  const char *read_dot(gcall *call, Node *guard, Block *out);
  const char *read_function(gcall *call, Node *guard, Block *out);
  bool read_arguments(const gcall *call, Nodes *arguments);
  bool read_fill(tree destination, tree source, HOST_WIDE_INT bytes, Node *guard, Block *out);

  std::unordered_map<tree, Node *> inputs;
  int input_depth = 0;
};

} // namespace trowel

#endif
