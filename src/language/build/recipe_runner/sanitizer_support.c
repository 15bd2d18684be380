/* Linked into every program that is built with the sanitizers. It must compile as C89 and as C++.
 *
 * The sanitizers read their options from /proc/self/environ, and the bounds of the stack from
 * /proc/self/maps. A confined program may read neither, so this file supplies both. */

#include <stdlib.h>
#include <sys/resource.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A report ends with SIGABRT, and lists each call as its bare address. Naming the calls would take
 * another process, as would the search for leaks. The sandbox has already turned core dumps off,
 * and refuses to change that limit. */
#define COMMON_OPTIONS \
    "abort_on_error=1:symbolize=0:stack_trace_format=@%p:color=never:disable_coredump=0"

const char *__asan_default_options(void) {
    return COMMON_OPTIONS ":detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0"
        ":allocator_may_return_null=1:detect_stack_use_after_return=0:malloc_context_size=0"
        ":quarantine_size_mb=64:detect_odr_violation=0";
}

const char *__ubsan_default_options(void) {
    return COMMON_OPTIONS ":print_stacktrace=1";
}

extern char **environ;
void __sanitizer_start_switch_fiber(void **, const void *, size_t);
void __sanitizer_finish_switch_fiber(void *, const void **, size_t *);

/* Limits the stack, so that endless recursion ends in a report, and tells AddressSanitizer where the
 * stack is. Without that, it would report false faults after an exception or a longjmp. */
__attribute__((constructor(101))) static void grader_set_up_stack(void) {
    const char *wanted = getenv("GRADER_STACK_BYTES");
    /* The kernel puts the environment just above the first frame. */
    size_t top = (size_t)environ;
    struct rlimit limit;

    if (getrlimit(RLIMIT_STACK, &limit) != 0) abort();
    if (wanted) limit.rlim_cur = strtoul(wanted, NULL, 10);
    if (limit.rlim_cur > limit.rlim_max) limit.rlim_cur = limit.rlim_max;
    if (setrlimit(RLIMIT_STACK, &limit) != 0) abort();
    __sanitizer_start_switch_fiber(NULL, (const void *)(top - limit.rlim_cur), limit.rlim_cur);
    __sanitizer_finish_switch_fiber(NULL, NULL, NULL);
}

#ifdef __cplusplus
}
#endif
