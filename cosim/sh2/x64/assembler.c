#include "cosim/sh2/x64/assembler.h"

#include <Zydis/Zydis.h>
#include <assert.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

bool x64_open(struct assembler *a)
{
    int file = memfd_create("sh2-code", MFD_CLOEXEC);
    if (file < 0)
        return false;
    bool sized = ftruncate(file, X64_CODE_BYTES) == 0;
    a->writable = mmap(NULL, X64_CODE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    a->runnable = mmap(NULL, X64_CODE_BYTES, PROT_READ | PROT_EXEC, MAP_SHARED, file, 0);
    close(file);
    if (sized && a->writable != MAP_FAILED && a->runnable != MAP_FAILED)
        return true;
    x64_close(a);
    return false;
}

void x64_close(struct assembler *a)
{
    munmap(a->writable, X64_CODE_BYTES);
    munmap((void *)a->runnable, X64_CODE_BYTES);
}

static ZydisRegister zydis_register(unsigned reg, unsigned size)
{
    /* Zydis lists AH to BH before SPL. */
    if (size == 1)
        return reg < RSP ? ZYDIS_REGISTER_AL + reg : ZYDIS_REGISTER_SPL + reg - RSP;
    return reg + (size == 2   ? ZYDIS_REGISTER_AX
                  : size == 4 ? ZYDIS_REGISTER_EAX
                              : ZYDIS_REGISTER_RAX);
}

static ZydisEncoderOperand zydis_operand(const struct x64_operand *operand)
{
    if (operand->kind == X64_REGISTER)
        return (ZydisEncoderOperand){.type = ZYDIS_OPERAND_TYPE_REGISTER,
                                     .reg.value = zydis_register(operand->reg, operand->size)};
    if (operand->kind == X64_IMMEDIATE)
        return (ZydisEncoderOperand){.type = ZYDIS_OPERAND_TYPE_IMMEDIATE, .imm.s = operand->value};
    return (ZydisEncoderOperand){
        .type = ZYDIS_OPERAND_TYPE_MEMORY,
        .mem = {.base =
                    operand->reg == NO_BASE ? ZYDIS_REGISTER_NONE : zydis_register(operand->reg, 8),
                .index = operand->scale ? zydis_register(operand->index, 8) : ZYDIS_REGISTER_NONE,
                .scale = operand->scale,
                .displacement = operand->value,
                .size = operand->size}};
}

static void encode(struct x64_encoding *encoding, ZydisMnemonic mnemonic,
                   const struct x64_operand operands[2])
{
    ZydisEncoderRequest request = {.machine_mode = ZYDIS_MACHINE_MODE_LONG_64,
                                   .mnemonic = mnemonic};
    for (unsigned n = 0; n < 2 && operands[n].kind != X64_NONE; n++)
        request.operands[request.operand_count++] = zydis_operand(&operands[n]);
    /* Only a jump or a call begins with a number, and x64_aim() needs it to be of full width. */
    if (operands[0].kind == X64_IMMEDIATE) {
        request.branch_type = ZYDIS_BRANCH_TYPE_NEAR;
        request.branch_width = ZYDIS_BRANCH_WIDTH_32;
    }
    ZyanUSize length = sizeof encoding->bytes;
    ZyanStatus status = ZydisEncoderEncodeInstruction(&request, encoding->bytes, &length);
    assert(ZYAN_SUCCESS(status));
    encoding->length = length;
}

static uint64_t shape(const struct x64_operand *operand)
{
    return operand->kind | operand->size << 4 | operand->reg << 8 | operand->index << 16 |
           operand->scale << 20;
}

void x64_emit(struct assembler *a, ZydisMnemonic mnemonic, const struct x64_operand operands[2])
{
    const uint64_t key[4] = {mnemonic, shape(&operands[0]) << 32 | shape(&operands[1]),
                             operands[0].value, operands[1].value};
    uint64_t hash = 0;
    for (unsigned n = 0; n < 4; n++)
        hash = (hash ^ hash >> 29 ^ key[n]) * UINT64_C(0x9e3779b97f4a7c15);
    struct x64_encoding *encoding = &a->encodings[(hash >> 48) % X64_ENCODINGS];
    if (memcmp(encoding->key, key, sizeof key) != 0) {
        memcpy(encoding->key, key, sizeof key);
        encode(encoding, mnemonic, operands);
    }
    memcpy(&a->writable[a->at], encoding->bytes, encoding->length);
    a->at += encoding->length;
}

#define CONDITIONS(prefix)                                                                        \
    prefix##O, prefix##NO, prefix##B, prefix##NB, prefix##Z, prefix##NZ, prefix##NBE, prefix##BE, \
        prefix##S, prefix##NS, prefix##L, prefix##NL, prefix##NLE, prefix##LE

void x64_set(struct assembler *a, enum x64_condition condition, struct x64_operand byte)
{
    static const ZydisMnemonic mnemonics[] = {CONDITIONS(ZYDIS_MNEMONIC_SET)};
    x64_emit(a, mnemonics[condition], (struct x64_operand[2]){byte});
}

uint32_t x64_jump(struct assembler *a, enum x64_condition condition, uint32_t target)
{
    static const ZydisMnemonic mnemonics[] = {CONDITIONS(ZYDIS_MNEMONIC_J), ZYDIS_MNEMONIC_JMP};
    x64_emit(a, mnemonics[condition], (struct x64_operand[2]){x64_imm(0)});
    x64_aim(a, a->at, target);
    return a->at;
}

void x64_call(struct assembler *a, uint32_t target)
{
    X64(a, CALL, x64_imm(0));
    x64_aim(a, a->at, target);
}

void x64_aim(struct assembler *a, uint32_t jump, uint32_t target)
{
    uint32_t distance = target - jump;
    memcpy(&a->writable[jump - sizeof distance], &distance, sizeof distance);
}

void x64_divert(struct assembler *a, uint32_t place, uint32_t target)
{
    uint32_t at = a->at;
    a->at = place;
    x64_jump(a, ALWAYS, target);
    a->at = at;
}
