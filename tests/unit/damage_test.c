/* Bad input ends with a message, never with a crash. The sanitizers watch. */
#include "../support/convert.h"

#include "jfr/header.h"

#include <unistd.h>

#define FIRST "chunk\njdk.ExecutionSample stack=A.a:1;A.b_[j] state=STATE_RUNNABLE times=2\n"
#define SECOND                                                                                     \
    "chunk start=1050 producer=asprof\n"                                                           \
    "jdk.ExecutionSample at=1100 stack=B.b state=STATE_DEFAULT\n"                                  \
    "profiler.WallClockSample at=1100 stack=B.b samples=9 timeSpan=400000000\n"                    \
    "jdk.JavaMonitorEnter at=1200 for=300 stack=B.b monitorClass=a/B\n"                            \
    "jdk.ObjectAllocationSample at=1300 stack=B.b objectClass=[B weight=9\n"                       \
    "profiler.Malloc at=1400 stack=malloc size=1 address=8\n"
#define THIRD "chunk start=5000\njdk.ExecutionSample at=5000 stack=C.c"

static size_t size_of(const char *text)
{
    Buffer bytes = recording_from_text(text);
    free(bytes.data);
    return bytes.size;
}

static void a_cut_at_any_byte_keeps_the_chunks_before_it(void **state)
{
    Buffer bytes = recording_from_text(FIRST SECOND);
    for (size_t size = 0, first = size_of(FIRST); size < bytes.size; size++) {
        write_file("cut.jfr", bytes.data, size);
        Result result = run_with("--jobs 1 cut.jfr out.collapsed");
        if (size >= first)
            assert_contains(result.output, "A.a;A.b_[j] 2\n");
        if (size >= first + JFR_MAGIC_BYTES)
            assert_int_equal(result.status, EXIT_DAMAGED_INPUT);
        if (result.status != EXIT_DONE)
            assert_contains(result.messages, "cut.jfr");
    }
    free(bytes.data);
}

static void a_mutated_chunk_costs_only_itself(void **state)
{
    uint64_t seed = 5;
    size_t from = size_of(FIRST), length = size_of(SECOND);
    for (int round = 0; round < 1500; round++) {
        Buffer bytes = recording_from_text(FIRST SECOND THIRD);
        /* Events and constants come first, and are the more interesting half. */
        for (int i = 0; i <= round % 4; i++)
            bytes.data[from + next_random(&seed) % (round % 2 ? length : 500)] =
                (uint8_t)next_random(&seed);
        write_file("mutant.jfr", bytes.data, bytes.size);
        free(bytes.data);
        assert_int_not_equal(run_with("mutant.jfr out.html").status, EXIT_NOTHING_WRITTEN);
        Result result = run_with("--event jdk.ExecutionSample mutant.jfr out.collapsed");
        assert_contains(result.output, "A.a;A.b_[j] 2\n");
        assert_contains(result.output, "C.c 1\n");
    }
}

static void sources_that_claim_a_year_each_cost_little(void **state)
{
    Buffer text = {0};
    for (int pid = 1; pid <= 2000; pid++)
        buffer_printf(&text, "chunk pid=%d length=31000000000\njdk.ExecutionSample stack=A.a\n",
                      pid);
    write_recording("years.jfr", buffer_as_string(&text));
    free(text.data);
    assert_contains(run_with("years.jfr out.html").messages, "recorded in 2000 sources");
}

static void other_data_is_named_and_leaves_no_output(void **state)
{
    write_file("notes.txt", "hello\n", 6);
    Result result = run_with("notes.txt notes.html");
    assert_int_equal(result.status, EXIT_NOTHING_WRITTEN);
    assert_contains(result.messages, "notes.txt: not a JFR recording");
    assert_int_equal(access("notes.html", F_OK), -1);
}

static void a_message_holds_no_control_characters(void **state)
{
    assert_null(strchr(run_with("\033[2J.jfr").messages, '\033'));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_at_any_byte_keeps_the_chunks_before_it),
        cmocka_unit_test(a_mutated_chunk_costs_only_itself),
        cmocka_unit_test(sources_that_claim_a_year_each_cost_little),
        cmocka_unit_test(other_data_is_named_and_leaves_no_output),
        cmocka_unit_test(a_message_holds_no_control_characters),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
