#include "ir/attempt.h"

#include <setjmp.h>
#include <stddef.h>

#include "ir/target.h"

static jmp_buf *innermost, *outermost;
static const char *failure;
static long remaining;

const char *attempt(void (*work)(void *), void *argument) {
  jmp_buf here, *enclosing = innermost;
  if (setjmp(here) == 0) {
    innermost = &here;
    if (!enclosing) outermost = &here;
    work(argument);
    failure = NULL;
  }
  innermost = enclosing;
  if (!enclosing) outermost = NULL;
  return failure;
}

const char *attempt_within(long budget, void (*work)(void *), void *argument) {
  remaining = budget;
  return attempt(work, argument);
}

static __attribute__((noreturn)) void leave(jmp_buf *to, const char *reason) {
  if (!to) target.fail(reason);
  failure = reason;
  longjmp(*to, 1);
}

void decline(const char *reason) { leave(innermost, reason); }

void give_up(const char *reason) { leave(outermost, reason); }

void spend(long units) {
  if (outermost && (remaining -= units) < 0)
    give_up("its analysis would pass the work budget; split the body into smaller loops or functions");
}
