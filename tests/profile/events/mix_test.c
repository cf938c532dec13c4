/* What loops of machine code do, for both processors on either. */
#include "profile/events/code/mix.h"
#include "support/unit_support.h"

/* A branch at the end goes back to the start. */
static const struct {
    MachineCode machine;
    Activity activity;
    const char *hex;
} loops[] = {
    /* rep movsb */
    {MACHINE_X86, ACTIVITY_COPY, "f3a4"},
    /* rep stosq */
    {MACHINE_X86, ACTIVITY_STORE, "f348ab"},
    /* mov rax, [rsi+rcx*8]; mov [rdi+rcx*8], rax; dec rcx; jne */
    {MACHINE_X86, ACTIVITY_COPY, "488b04ce488904cf48ffc975f3"},
    /* mov rax, [rsi+rcx*8]; inc rax; mov [rdi+rcx*8], rax; dec rcx; jne */
    {MACHINE_X86, ACTIVITY_SCALAR, "488b04ce48ffc0488904cf48ffc975f0"},
    /* vmovdqu8 zmm17, [rsi+rcx]; vmovntdq [rdi+rcx], zmm17; sub rcx, 64; jne */
    {MACHINE_X86, ACTIVITY_COPY, "62e17f486f0c0e62e17d48e70c0f4883e94075ec"},
    /* vmovupd zmm0, [rsi]; vpermt2pd zmm0, zmm1, [rsi+64]; vmovupd [rdi], zmm0; jne */
    {MACHINE_X86, ACTIVITY_COPY, "62f1fd48100662f2f5487f460162f1fd48110775eb"},
    /* vmovdqa64 [rdi], zmm16; add rdi, 64; cmp rdi, rdx; jb */
    {MACHINE_X86, ACTIVITY_STORE, "62e1fd487f074883c7404839d772f1"},
    /* vfmadd231pd zmm0, zmm20, [rsi+rax]; kmovd k1, eax; add rax, 64; jne */
    {MACHINE_X86, ACTIVITY_VECTOR, "62f2dd40b80406c5fb92c84883c04075ef"},
    /* vfmadd231sd xmm20, xmm1, [rsi]; andpd xmm0, xmm2; xorpd xmm0, xmm3; jne */
    {MACHINE_X86, ACTIVITY_SCALAR, "62e2f508b926660f54c2660f57c375f0"},
    /* mov rdi, [rbx]; call rax; add rbx, 8; cmp rbx, r12; jne */
    {MACHINE_X86, ACTIVITY_CONTROL, "488b3bffd04883c3084c39e375f2"},
    /* mov eax, [rbx]; add rbx, 4; and eax, 127; jmp [r12+rax*8]: an interpreter's dispatch */
    {MACHINE_X86, ACTIVITY_CONTROL, "8b034883c30483e07f41ff24c4"},
    /* ldp q0, q1, [x1], 32; stp q0, q1, [x0], 32; subs x2, x2, 32; b.ne */
    {MACHINE_ARM, ACTIVITY_COPY, "2004c1ac000481ac428000f1a1ffff54"},
    /* str xzr, [x0], 8; subs x2, x2, 32; b.ne */
    {MACHINE_ARM, ACTIVITY_STORE, "1f8400f8428000f1c1ffff54"},
    /* fadd d0, d0, d1; subs w0, w0, 1; b.ne */
    {MACHINE_ARM, ACTIVITY_SCALAR, "0028611e00040071c1ffff54"},
    /* fadd v0.2d, v0.2d, v0.2d; subs w0, w0, 1; b.ne */
    {MACHINE_ARM, ACTIVITY_VECTOR, "00d4604e00040071c1ffff54"},
};

static void knows_each_loop(void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(loops); i++) {
        uint8_t bytes[64];
        size_t size = 0;
        for (const char *hex = loops[i].hex; *hex; hex += 2)
            bytes[size++] =
                (uint8_t)((16 * g_ascii_xdigit_value(hex[0])) + g_ascii_xdigit_value(hex[1]));
        Mix mix = mix_around(mix_decoder(*state, loops[i].machine), bytes, size, 0);
        if (mix.activity != loops[i].activity)
            fail_msg("%s is activity %d", loops[i].hex, mix.activity);
    }
}

static void measures_the_whole_loop_from_its_middle(void **state)
{
    /* movsd xmm0, [rsi]; mulsd xmm0, xmm1; movsd [rdi], xmm0; jne; ret */
    static const uint8_t bytes[] = {0xf2, 0x0f, 0x10, 0x06, 0xf2, 0x0f, 0x59, 0xc1,
                                    0xf2, 0x0f, 0x11, 0x07, 0x75, 0xf2, 0xc3};
    Mix mix = mix_around(mix_decoder(*state, MACHINE_X86), bytes, sizeof bytes, 8);
    assert_float_equal(mix.loads, 0.25, 0);
    assert_float_equal(mix.stores, 0.25, 0);
    assert_float_equal(mix.scalar, 0.25, 0);
    assert_float_equal(mix.vector, 0, 0);
}

static void gives_shares_for_any_bytes(void **state)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    uint8_t bytes[2000];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = i % 16 == 0 ? 0x62 : (uint8_t)g_rand_int(dice);
    for (MachineCode machine = MACHINE_X86; machine <= MACHINE_UNKNOWN; machine++) {
        Decoder *decoder = mix_decoder(*state, machine);
        for (size_t at = 0; at <= sizeof bytes; at++) {
            Mix mix = mix_around(decoder, bytes, sizeof bytes, at);
            assert_true(mix.loads <= 1 && mix.stores <= 1 && mix.scalar + mix.vector <= 1.001);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(knows_each_loop),
        ARENA_TEST(measures_the_whole_loop_from_its_middle),
        ARENA_TEST(gives_shares_for_any_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
