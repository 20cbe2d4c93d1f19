/* Runs each kernel's subject against its reference on many inputs, and prints one line a check:
   `NAME agrees INPUTS` or `NAME differs WHAT`. */
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "memory.h"
#include "trace.h"

enum { MAX_CHECKS = 1000, TRIALS_AN_INPUT = 4, LAYOUTS_AN_EXAMPLE = 6, SECONDS_A_KERNEL = 10, TEXT = 200 };

static Check checks[MAX_CHECKS];
static int check_count;
static sigjmp_buf escape;
static void *volatile fault_address;

static void leave_kernel(int signal_number, siginfo_t *information, void *context) {
  (void)context;
  fault_address = information->si_addr;
  siglongjmp(escape, signal_number);
}

static void catch_signals(void) {
  static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGFPE};
  struct sigaction action = {.sa_sigaction = leave_kernel, .sa_flags = SA_SIGINFO | SA_NODEFER};
  for (size_t n = 0; n < sizeof signals / sizeof *signals; n++) sigaction(signals[n], &action, NULL);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = SECONDS_A_KERNEL}, NULL);
}

/* Returns the signal that stopped the function, or zero. */
static int call(const Input *input, Function *function, void *const *pointers) {
  int signal_number = sigsetjmp(escape, false);
  if (signal_number == 0) input->kernel->call(function, pointers, input->scalars);
  return signal_number;
}

static bool is_valid(const Input *input) {
  void *pointers[MAX_BUFFERS];
  memory_start(input, pointers);
  trace_start();
  int signal_number = call(input, input->kernel->reference, pointers);
  trace_stop();
  return signal_number == 0;
}

static bool agrees_when_guarded(const Input *input, Function *function, char difference[TEXT]) {
  void *pointers[MAX_BUFFERS];
  memory_guard(pointers);
  int signal_number = call(input, function, pointers);
  if (signal_number == 0) return memory_agrees(difference, TEXT);
  char place[TEXT / 2];
  memory_describe(fault_address, place, sizeof place);
  snprintf(difference, TEXT, "%s at %s", strsignal(signal_number), place);
  return false;
}

/* Whether the reference left what an example says. */
static bool gives(const Input *input, const char *expected, char difference[TEXT]) {
  int storage = 0;
  const char *text = strchr(expected, ':') + 1;
  while (strncmp(input->kernel->buffers[storage].name, expected, text - 1 - expected) != 0) storage++;
  const Buffer *buffer = &input->kernel->buffers[storage];
  for (int n = 0; *(text += strspn(text, " /")); n++, text += strcspn(text, " ")) {
    _Alignas(double) char element[sizeof(double)];
    element_write(buffer, element, *text == '.' ? UNWRITTEN : strtold(text, NULL));
    long double wanted = element_read(buffer, element);
    long double found = element_read(buffer, memory_result(storage, n * buffer->size));
    if (found == wanted || (isnan(found) && isnan(wanted))) continue;
    snprintf(difference, TEXT, "the header alone leaves %s[%d] as %Lg, not %Lg", buffer->name, n, found, wanted);
    return false;
  }
  return true;
}

typedef enum { INVALID, AGREES, DIFFERS } Verdict;

static Verdict judge(const Check *check, const Input *input, char difference[TEXT]) {
  char ignored[TEXT];
  if (!is_valid(input)) return INVALID;
  if (check->expected && !gives(input, check->expected, difference)) return DIFFERS;
  if (agrees_when_guarded(input, check->subject ? check->subject : check->kernel->subject, difference)) return AGREES;
  /* If the reference fails there too, it strayed from one storage into another. */
  return agrees_when_guarded(input, check->kernel->reference, ignored) ? DIFFERS : INVALID;
}

/* Each random input that agrees is tried again with buffers that overlap. */
static void run(const Check *check) {
  const Kernel *kernel = check->kernel;
  int inputs = 0, wanted = check->expected ? LAYOUTS_AN_EXAMPLE : kernel->inputs;
  for (int trial = 0; trial < TRIALS_AN_INPUT * wanted && inputs < wanted; trial++) {
    char difference[TEXT];
    Input input = check->expected ? input_example(check, trial) : input_draw(kernel, trial);
    Verdict verdict = judge(check, &input, difference);
    if (verdict == AGREES && !check->expected) {
      Span spans[MAX_BUFFERS];
      memory_spans(spans);
      inputs++;
      verdict = input_overlap(&input, spans) ? judge(check, &input, difference) : INVALID;
    }
    inputs += verdict == AGREES;
    if (verdict != DIFFERS) continue;
    printf("%s differs %s; trial %d:", kernel->name, difference, trial);
    input_print(&input, stdout);
    printf("\n");
    return;
  }
  printf("%s agrees %d\n", kernel->name, inputs);
}

/* In a process of its own, since a wrong kernel can overwrite anything or never end. */
static bool run_apart(const Check *check) {
  fflush(stdout);
  pid_t child = fork();
  if (child == 0) {
    catch_signals();
    run(check);
    fflush(stdout);
    _exit(EXIT_SUCCESS);
  }
  int status;
  if (child < 0 || waitpid(child, &status, 0) < 0) return false;
  if (WIFSIGNALED(status)) printf("%s differs %s\n", check->kernel->name, strsignal(WTERMSIG(status)));
  return WIFSIGNALED(status) || WEXITSTATUS(status) == EXIT_SUCCESS;
}

void harness_add(const Check *check) {
  if (check_count < MAX_CHECKS) checks[check_count] = *check;
  check_count++;
}

int main(void) {
  bool is_working = check_count <= MAX_CHECKS;
  for (int n = 0; n < check_count && is_working; n++) is_working = run_apart(&checks[n]);
  if (!is_working) fprintf(stderr, "the harness could not run its %d checks\n", check_count);
  return is_working ? EXIT_SUCCESS : EXIT_FAILURE;
}
