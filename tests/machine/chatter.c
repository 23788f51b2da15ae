#include "tests/machine/chatter.h"

#include "cosim/base/bytes.h"
#include "cosim/base/text.h"
#include "tests/support/cosim.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS = 24 };

/* In a step, N is a random number from 0 to 255. */
static const char *const M68K_STEPS[] = {
    "move.w d7,COMM0+N%7*2",
    "move.b d7,COMM0+N%14",
    "add.w COMM0+N%8*2,d7; rol.l #3,d7",
    "add.l COMM0+N%4*4,d7",
    "addq.w #1,COMM0+N%7*2",
    "put_word INT_REQUEST, N%4",
    "add.w INT_REQUEST,d7",
    "spend N*20",
    "move.w COMM7,d0; 2: cmp.w COMM7,d0; beq.s 2b",
    "move.w COMM0+N%7*2,d0; move.w #N,d1; 2: cmp.w COMM0+N%7*2,d0; dbne d1,2b; add.w d1,d7",
    "move.b #N&FM,ACCESS",
    "move.b #FM,ACCESS",
    "move.w d7,FRAME_BUFFER+0x200+N%32*2",
    "add.w FRAME_BUFFER+0x200+N%32*2,d7",
    "move.w d7,PALETTE+N%4*2",
    "add.w FB_CONTROL,d7",
    "move.w #64,DREQ_LENGTH; move.b #DREQ_68S,DREQ_CONTROL",
    ".rept 4; move.w d7,FIFO; .endr; add.b DREQ_CONTROL,d7",
    "jsr with_rv",
    "move.b #N%2,MAPPER_CONTROL+2",
    "add.w PWM_MONO,d7",
};

static const char *const M68K_POLLS[] = {
    "move.w #N%2*0x8000+SR_OPEN,sr",
    "add.w COMM0+N%8*2,d7; rol.l #3,d7",
    "move.w COMM0+N%7*2,d0; move.w #N,d1; 2: cmp.w COMM0+N%7*2,d0; dbne d1,2b; add.w d1,d7",
    "move.w #N,d1; 2: move.w d7,COMM0+N%7*2; move.b d7,COMM0+N%13; dbra d1,2b",
    "move.w #N,d1; 2: addq.w #1,COMM0+N%7*2; dbra d1,2b",
    ("lea COMM0+N%7*2,a0; move.w COMM0+N%5*2,d0; move.w #N,d1;"
     "2: bsr.w post; cmp.w COMM0+N%5*2,d0; dbne d1,2b; add.w d1,d7"),
    "move.w #N,d1; 2: move.w d7,COMM0+N%7*2; tst.w FB_CONTROL; dbmi d1,2b; add.w d1,d7",
};

static const char *const SH2_STEPS[] = {
    "mov r8,r0; mov.w r0,@(COMM0+N%7*2,gbr)",
    "mov r8,r0; mov.l r0,@(COMM0+N%3*4,gbr)",
    "mov.w @(COMM0+N%8*2,gbr),r0; add r0,r8; rotl r8",
    "mov.l r8,@(N%16*4,r9)",
    "mov.l r8,@(N%16*4,r10)",
    "mov r8,r0; mov.b r0,@(N%16,r10)",
    "mov.l @(N%16*4,r9),r0; add r0,r8; rotl r8",
    "mov.l @(N%16*4,r10),r0; add r0,r8; rotl r8",
    "li shared+N%4*16,r1; purge_line r1",
    "tas.b @r9; rotcl r8",
    "spend N*40+4",
    "mov.w @(COMM7,gbr),r0; mov r0,r1; 2: mov.w @(COMM7,gbr),r0; cmp/eq r0,r1; bt 2b",
    "li tick+THROUGH,r2; mov.l @r2,r1; 2: mov.l @r2,r0; cmp/eq r0,r1; bt 2b",
    "li N*4+1,r2; mov.l @r9,r1; 2: mov.l @r9,r0; cmp/eq r0,r1; bf 3f; dt r2; bf 2b; 3: add r2,r8",
    "li N+1,r2; mov.l @r10,r1; 2: mov.l @r10,r0; cmp/eq r0,r1; bf 3f; dt r2; bf 2b; 3: add r2,r8",
    "li N+1,r2; 2: mov.b @(COMM0+N%14,gbr),r0; add #1,r0; mov.b r0,@(COMM0+N%14,gbr); dt r2; bf 2b",
    "2: mov.w @(FB_CONTROL,gbr),r0; tst #FEN,r0; bf 2b",
    "2: mov.w @(FB_CONTROL,gbr),r0; cmp/pz r0; bt 2b",
    "enable_interrupts INT_V+N%8",
    "put_word H_COUNT, N%64+8",
    "mov #FM-256,r0; mov.b r0,@(ACCESS,gbr)",
    "mov.l r8,@(N%16*4,r11)",
    "mov r8,r0; mov.b r0,@(N%16,r11)",
    "mov.l @(N%16*4,r11),r0; add r0,r8",
    "put_word FILL_LENGTH, N; put_word FILL_ADDRESS, 0x100+N; mov r8,r0; mov.w r0,@(FILL_DATA,gbr)",
    "put_word FB_CONTROL, N%2",
    "li PALETTE+N%4*2,r1; mov.w @r1,r0; add r0,r8",
    "li SH2_ROM+0x80000+N*4,r1; mov.l @r1,r0; add r0,r8",
    "li SH2_ROM+THROUGH+N*4,r1; mov.l @r1,r0; add r0,r8",
    "li inbox+THROUGH+N%64*4,r1; mov.l @r1,r0; add r0,r8",
    ("li DMAC1,r1; mov.l @(CHCR,r1),r0; mov #0,r0; mov.l r0,@(CHCR,r1); mov.l r10,@(SAR,r1);"
     "li inbox,r0; mov.l r0,@(DAR,r1); mov #N%32+1,r0; mov.l r0,@(TCR,r1);"
     "li CHCR_COPY+CHCR_DE,r0; mov.l r0,@(CHCR,r1)"),
    ("li DMAC0,r1; mov.l @(CHCR,r1),r0; mov #0,r0; mov.l r0,@(CHCR,r1); mov.l r10,@(DAR,r1);"
     "li SYSTEM_BASE+FIFO,r0; mov.l r0,@(SAR,r1); mov #N%32+1,r0; mov.l r0,@(TCR,r1);"
     "li CHCR_FIFO+CHCR_DE,r0; mov.l r0,@(CHCR,r1)"),
};

static void write_body(const char *path, const char *const steps[], size_t count, unsigned *seed)
{
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    for (unsigned i = 0; i < STEPS; i++) {
        fprintf(file, "N = %d\n", rand_r(seed) % 256);
        fprintf(file, "%s\n", steps[(size_t)rand_r(seed) % count]);
    }
    ck_assert_int_eq(fclose(file), 0);
}

void chatter_build(unsigned seed)
{
    if (seed >= CHATTER_POLLING_SEEDS)
        write_body("m68k-body.s", M68K_POLLS, COUNT_OF(M68K_POLLS), &seed);
    else
        write_body("m68k-body.s", M68K_STEPS, COUNT_OF(M68K_STEPS), &seed);
    write_body("master-body.s", SH2_STEPS, COUNT_OF(SH2_STEPS), &seed);
    write_body("slave-body.s", SH2_STEPS, COUNT_OF(SH2_STEPS), &seed);
    struct outcome *built = outcome_wait(outcome_start(
        (const char *const[]){SOURCE_DIR "/scenarios/lib/build-rom",
                              SOURCE_DIR "/tests/machine/chatter.s", "chatter", NULL}));
    ck_assert_status(built, 0);
    outcome_free(built);
}

void chatter_write_faults(unsigned seed)
{
    static const char *const faults[] = {
        "'stall', 'cpu': 'm68k'",
        "'comm-drop', 'cpu': 'm68k'",
        "'comm-tear', 'cpu': 'm68k'",
        "'comm-double', 'cpu': 'm68k', 'times': 3",
        "'fifo-drop', 'cpu': 'm68k'",
        "'bit-flip', 'cpu': 'm68k', 'address': '0xA15123', 'bits': 4",
        "'stall', 'cpu': 'm68k', 'at': 'm68k_vblank', 'span': 20000",
        "'comm-read-drop', 'cpu': 'm68k'",
        "'comm-read-late', 'cpu': 'm68k', 'address': '0xA15122'",
        "'lost-interrupt', 'cpu': 'm68k', 'span': 20000",
        "'spurious-interrupt', 'cpu': 'm68k', 'level': 6",
        /* The rest go to either SH-2. */
        "'stall', 'cycles': 4096",
        "'freeze', 'cycles': 9000",
        "'stall', 'at': 'master_h+2', 'span': 3000, 'times': 2",
        "'late-interrupt'",
        "'evict', 'address': '0x06000000', 'bytes': 262144",
        "'retain', 'address': 'shared', 'bytes': 64, 'span': 2000",
        "'slow-bus', 'cycles': 9, 'span': 9000",
        "'slow-fill'",
        "'comm-late', 'times': 2",
        "'comm-drop', 'span': 5000",
        "'lost-interrupt'",
        "'spurious-interrupt', 'level': 10",
        "'erratum', 'cycles': 300, 'span': 9000",
        "'bit-flip', 'address': 'shared+7', 'bits': 1",
        "'comm-read-late', 'address': '0x2000402E', 'times': 2",
        "'comm-read-tear', 'address': '0x20004020'",
        "'wrong-vector', 'span': 50000",
    };
    char list[4000] = "";
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const char *cpu = rand_r(&seed) % 2 ? ", 'cpu': 'msh2'" : ", 'cpu': 'ssh2'";
        text_append(list, sizeof list, "%s{'kind': %s%s, 'frame': 4, 'rate': 2, 'seed': %d}",
                    i ? ", " : "", faults[i], strstr(faults[i], "'cpu'") ? "" : cpu, rand_r(&seed));
    }
    scratch_text("chatter.json",
                 "{'rom': 'chatter.32x', 'frames': 8, 'faults': [%s],"
                 " 'symbols': {'m68k': 'chatter.m68k.elf', 'sh2': 'chatter.sh2.elf'}}",
                 list);
}
