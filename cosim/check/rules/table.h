/* The one table of hardware rules, which findings, `cosim explain` and the manual all come from. */
#ifndef COSIM_CHECK_RULES_TABLE_H
#define COSIM_CHECK_RULES_TABLE_H

#include "cosim/base/finding.h"

/* Up to RULE_LAST_NUMBERED, a rule's value is its number. */
enum rule_id {
    RULE_CCR_WITH_CACHE_ON = 10,
    RULE_CACHE_WAY_IN_USE,
    RULE_CACHE_ARRAY_ACCESS,
    RULE_WITHOUT_FM,
    RULE_FM_TAKEN,
    RULE_PALETTE_BYTE,
    RULE_PALETTE_CLOSED,
    RULE_PALETTE_CLOSING,
    RULE_DURING_FILL,
    RULE_BEFORE_FLIP,
    RULE_ZERO_BYTE,
    RULE_FILL_WRAPS,
    RULE_SHIFT_IGNORED,
    RULE_LINE_WRAPS,
    RULE_LINE_COUNT,
    RULE_LAYERS_DIFFER,
    RULE_LATCH_POINT,
    RULE_LOW_ROM_HIDDEN,
    RULE_WINDOW_HIDDEN,
    RULE_INTERRUPT_WITH_RV,
    RULE_SH2_HELD_BY_RV,
    RULE_DMA_WITHOUT_RV,
    RULE_RV_HOLE,
    RULE_RESET_WITH_RV,
    RULE_MAPPER_UNSET = 35,
    RULE_NOTHING_THERE,
    RULE_FOREIGN_ADDRESS,
    RULE_ADAPTER_CONTROL,
    RULE_WORD_ONLY,
    RULE_TOCR_NOT_FLIPPED,
    RULE_FRT_SET_UP,
    RULE_VECTORS_DIFFER,
    RULE_MASK_ZERO,
    RULE_ON_CHIP_LEVEL,
    RULE_NOT_CLEARED,
    RULE_CLEARED_LATE,
    RULE_REQUESTS_MERGE,
    RULE_OTHER_REQUEST,
    RULE_FIFO_UNTESTED = 50,
    RULE_DREQ_LENGTH,
    RULE_FIFO_MISUSED,
    RULE_DMA_SETTINGS,
    RULE_DMA_DELAYS,
    RULE_BOTH_DMA,
    RULE_SH2_TAS,
    RULE_RESERVED_TO_BOOT,
    RULE_SH2_ADDRESS_ERROR,
    RULE_ILLEGAL_SLOT,
    RULE_DIVU_ACCESS,
    RULE_DIVU_IN_HANDLER,
    RULE_TIMER_ACCESS,
    RULE_PWM_BYTE,
    RULE_PWM_MISUSED,
    RULE_START_UP_BLOCK,
    RULE_HEADER,
    RULE_COMM_TOO_EARLY,
    RULE_Z80_WRITES_32X,
    RULE_Z80_PSG_BANK,
    RULE_CAPTURE_DMA,
    RULE_Z80_BUS,
    RULE_Z80_RUNNING,
    RULE_MD_VDP_IN_HANDLER,
    RULE_MD_PORTS,
    RULE_M68K_ADDRESS_ERROR,
    RULE_LAST_NUMBERED = RULE_M68K_ADDRESS_ERROR,

    RULE_ILLEGAL_INSTRUCTION,
    RULE_DIVISION_BY_ZERO,
    RULE_M68K_TRAPPED,
    RULE_DOUBLE_FAULT,
    RULE_CLOBBER,
    RULE_STACK_OVERFLOW,
    RULE_PRIORITY_ZERO,
    RULE_LOST_TAS,
    RULE_CANCELLED_FLIP,
    RULE_ZERO_READ_BACK,
    RULE_FIFO_UNARMED,
    RULE_STALE_DMA_END,
    RULE_NOT_MODELLED,
    RULE_END,
};

enum rule_class {
    CLASS_E = 'E', /* wrong whenever it happens */
    CLASS_R = 'R', /* wrong when the timing is unlucky */
    CLASS_W = 'W', /* forbidden or fragile, but shipped programs do it */
};

enum rule_coverage {
    COVERED,           /* the type's `more`, if any, tells of exceptions and gaps */
    COVERED_ELSEWHERE, /* by the race and cache checks, under types of their own */
    NOT_COVERED,       /* the type's `more` gives the reason */
};

struct rule {
    struct finding_type type;
    enum rule_class class;
    enum severity severity;
    enum rule_coverage coverage;
};

/* Row 0 is empty. */
extern const struct rule rule_table[RULE_END];

/* The types that `cosim explain` lists, and NULL past the last. */
const struct finding_type *rules_type(size_t index);

#endif
