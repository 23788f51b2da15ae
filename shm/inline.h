/* For hot paths, and for handlers that the compiler specialises from constant arguments. */
#ifndef SHM_INLINE_H
#define SHM_INLINE_H

/* Without optimisation no constant is folded, and each handler would hold all of the others. */
#ifdef __OPTIMIZE__
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#else
#define ALWAYS_INLINE static inline
#endif

#define NEVER_INLINE static __attribute__((noinline))
/* A function that takes in all that it calls, so that its constants reach everywhere; and one that
 * is to stay out of those. */
#define SPECIALISED static __attribute__((noinline, flatten))
#define OUT_OF_LINE __attribute__((noinline))
#define MAYBE_UNUSED __attribute__((unused))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#endif
