/* Backing out of work. Passes never change their input and the arena owns all memory, so a pass that meets an
   obstacle, however deep, can simply jump back to where it began. */
#ifndef TROWEL_IR_ATTEMPT_H
#define TROWEL_IR_ATTEMPT_H

/* Runs `work`. Returns null if it finishes, else the reason that it gave to decline(). */
const char *attempt(void (*work)(void *), void *argument);

/* Like attempt(), as the outermost one; it also ends by give_up() or when `budget` units of work are spent. */
const char *attempt_within(long budget, void (*work)(void *), void *argument);

/* Leaves the innermost attempt. The reason reads "obstacle; what to change". */
void decline(const char *reason) __attribute__((noreturn));

/* Leaves the outermost attempt. */
void give_up(const char *reason) __attribute__((noreturn));

void spend(long units);

#endif
