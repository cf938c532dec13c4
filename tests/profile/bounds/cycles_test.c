/* The cycles of known loops of machine code, and the sizes that sampled addresses suggest. */
#include "profile/bounds/cycles.h"
#include "profile/bounds/footprint.h"
#include "profile/events/code/mix.h"
#include "support/unit_support.h"

#include <string.h>

enum { LONGEST = 16, MEGABYTE = 1 << 20 };

typedef struct {
    Cycles cycles;
    bool is_scattered, divides;
} Finding;

/* With all data in main memory. */
static Finding study(Arena *arena, MachineCode machine, const char *hex)
{
    uint8_t bytes[8 * LONGEST];
    const size_t size = strlen(hex) / 2;
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)((g_ascii_xdigit_value(hex[2 * i]) << 4) +
                             g_ascii_xdigit_value(hex[(2 * i) + 1]));
    Decoder *decoder = mix_decoder(arena, machine);
    Instruction body[LONGEST];
    MemoryLevel levels[LONGEST] = {0};
    bool is_scattered[LONGEST] = {0};
    int count = 0;
    for (size_t at = 0; at < size; at += (size_t)body[count++].size) {
        assert_true(mix_decode(decoder, bytes, size, at, &body[count]));
        levels[count] = body[count].loads || body[count].stores ? LEVEL_MAIN : LEVEL_UNKNOWN;
    }
    cycles_find_scattered(body, count, is_scattered);
    Finding finding = {.cycles = cycles_estimate(body, count, levels, is_scattered)};
    for (int i = 0; i < count; i++) {
        finding.is_scattered |= is_scattered[i];
        finding.divides |= body[i].divides;
    }
    return finding;
}

static void a_sum_is_a_chain(void **state)
{
    /* addsd xmm0, [rax]; add rax, 8; cmp rax, rdx; jne */
    const Finding x86 = study(*state, MACHINE_X86, "f20f58004883c0084839d075f3");
    assert_float_equal(x86.cycles.chain, 3, 0);
    assert_true(x86.cycles.traffic < x86.cycles.chain && !x86.is_scattered);
    /* ldr d1, [x0]; add x0, x0, 8; fadd d0, d0, d1; cmp x0, x1; b.ne */
    const Finding arm = study(*state, MACHINE_ARM, "010040fd002000910028611e1f0001eb81ffff54");
    assert_float_equal(arm.cycles.chain, 3, 0);
    assert_false(arm.is_scattered);
}

static void a_chain_may_pass_through_memory(void **state)
{
    /* movsd xmm0, [rdi]; addsd xmm0, [rax]; movsd [rdi], xmm0; add rax, 8; jne */
    const Finding sum = study(*state, MACHINE_X86, "f20f1007f20f5800f20f11074883c00875ee");
    assert_float_equal(sum.cycles.chain, 8, 0);
}

static void independent_divisions_are_no_chain(void **state)
{
    /* movsd xmm0, [rax]; divsd xmm0, xmm1; movsd [rax], xmm0; add rax, 8; jne */
    const Finding scale = study(*state, MACHINE_X86, "f20f1000f20f5ec1f20f11004883c00875ee");
    assert_true(scale.divides);
    assert_float_equal(scale.cycles.chain, 1, 0);
}

static void long_strides_and_subscripts_from_memory_scatter(void **state)
{
    /* addsd xmm0, [rax]; add rax, 8000; jne */
    assert_true(study(*state, MACHINE_X86, "f20f58004805401f000075f4").is_scattered);
    /* movsxd rcx, [rax]; addsd xmm0, [rsi + 8 rcx]; add rax, 4; jne */
    const Finding gather = study(*state, MACHINE_X86, "486308f20f5804ce4883c00475f2");
    assert_true(gather.is_scattered);
    assert_float_equal(gather.cycles.missed_chain, 3, 0);
    /* mov rax, [rax]; test rax, rax; jne */
    assert_true(study(*state, MACHINE_X86, "488b004885c075f8").cycles.missed_chain > 100);
}

static void the_space_between_arrays_is_not_counted(void **state)
{
    Addresses addresses = {0};
    Extents extents = {0};
    VECTOR_PUSH(*state, &addresses, 0);
    assert_true(footprint_add(*state, &addresses, &extents) < 0);
    for (uint64_t i = 1; i < 200; i++)
        VECTOR_PUSH(*state, &addresses, ((i % 2) << 40) + (i * 7919 % 200 * MEGABYTE / 200));
    assert_float_equal(footprint_add(*state, &addresses, &extents) / MEGABYTE, 2, 0.1);
    footprint_add(*state, &addresses, &extents);
    assert_float_equal(footprint_bytes(&extents) / MEGABYTE, 2, 0.1);
    const Caches caches = {32 << 10, MEGABYTE, INT64_C(32) * MEGABYTE};
    assert_int_equal(footprint_level(&caches, 2.0 * MEGABYTE), LEVEL_L3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_sum_is_a_chain),
        ARENA_TEST(a_chain_may_pass_through_memory),
        ARENA_TEST(independent_divisions_are_no_chain),
        ARENA_TEST(long_strides_and_subscripts_from_memory_scatter),
        ARENA_TEST(the_space_between_arrays_is_not_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
