/* Chunks, keys, clocks and merging. */
#include "../support/convert.h"

#define SAMPLE "jdk.ExecutionSample "

static void stacks_have_kinds_lines_and_threads(void **state)
{
    const char *text = SAMPLE "stack=a/A.run:3_[0];a/A.put:9_[i] times=2 thread=x;y%0Az\n" SAMPLE
                              "stack=a/A.run:4_[0];libc.so!write\n" SAMPLE "at=5";
    assert_collapsed("", text, "[no stack] 1\na/A.run_[0];write 1\na/A.run_[0];a/A.put_[i] 2\n");
    assert_contains(convert("--lines --threads", text).output,
                    "[x:y z tid=2];a/A.run:3_[0];a/A.put:9_[i] 2\n");
}

static void equal_keys_in_two_chunks_stay_apart(void **state)
{
    assert_collapsed("",
                     "chunk\n" SAMPLE "stack=A.a\nchunk start=1000\n" SAMPLE "at=1000 stack=B.b",
                     "A.a 1\nB.b 1\n");
}

/* From the fifth chunk on, async-profiler's stacks are recognised by their bytes. */
static void equal_bytes_with_other_meanings_stay_apart(void **state)
{
    Buffer text = {0};
    for (int i = 0; i < 12; i++)
        buffer_printf(&text,
                      "chunk producer=asprof start=%d000\n" SAMPLE
                      "at=%d000 stack=A.%s state=STATE_DEFAULT\n",
                      i, i,
                      i < 7   ? "a_[j]"
                      : i < 9 ? "b_[j]"
                              : "b_[i]");
    assert_collapsed("--jobs 1", buffer_as_string(&text), "A.a_[j] 7\nA.b_[j] 2\nA.b_[i] 3\n");
    free(text.data);
}

static void a_missing_key_is_looked_up_only_in_the_direct_predecessor(void **state)
{
    assert_collapsed("",
                     "chunk\n" SAMPLE "stack=A.a\nchunk start=1000\n" SAMPLE "at=1000 stackkey=1",
                     "A.a 2\n");
    assert_collapsed("",
                     "chunk\n" SAMPLE "stack=A.a\nchunk start=1500\n" SAMPLE "at=1500 stackkey=1",
                     "[no stack] 1\nA.a 1\n");
    assert_collapsed(
        "", "chunk\n" SAMPLE "stack=A.a\nchunk start=1000 pid=2\n" SAMPLE "at=1000 stackkey=1",
        "[no stack] 1\nA.a 1\n");
}

static void a_repeated_chunk_counts_once_in_its_best_copy(void **state)
{
    write_recording("early.jfr", "chunk length=500 state=1\n" SAMPLE "stack=A.a");
    write_recording("late.jfr", "chunk\n" SAMPLE "stack=A.a times=3\nchunk start=1000\n" SAMPLE
                                "at=1200 stack=B.b");
    assert_string_equal(run_with("early.jfr late.jfr out.collapsed").output, "A.a 3\nB.b 1\n");
    assert_string_equal(run_with("late.jfr early.jfr late.jfr out.collapsed").output,
                        "A.a 3\nB.b 1\n");
}

static void processes_that_overlap_both_count(void **state)
{
    assert_collapsed("", "chunk pid=1\n" SAMPLE "stack=A.a\nchunk pid=2\n" SAMPLE "stack=A.a",
                     "A.a 2\n");
}

static void an_unfinished_chunk_is_no_damage(void **state)
{
    Result result = convert("", "chunk state=3\n" SAMPLE "stack=A.a");
    assert_int_equal(result.status, EXIT_DONE);
    assert_string_equal(result.output, "A.a 1\n");
    assert_contains(result.messages, "unfinished");
}

static void a_wrong_clock_rate_is_corrected_from_the_next_header(void **state)
{
    const char *text = "chunk length=10000 rate=800000000\n" SAMPLE "at=7000 stack=A.a\n"
                       "chunk start=10000 rate=800000000\n" SAMPLE "at=10100 stack=B.b";
    assert_collapsed("--from 6990 --to 7010", text, "A.a 1\n");
}

static void a_wild_timestamp_lands_in_the_last_bucket(void **state)
{
    assert_collapsed("--from -20ms", SAMPLE "stack=A.a\n" SAMPLE "at=999999999999 stack=B.b",
                     "B.b 1\n");
}

static void aligning_lays_sources_over_each_other(void **state)
{
    const char *text =
        "chunk\n" SAMPLE "at=100 stack=A.a\nchunk pid=2 start=60000\n" SAMPLE "at=60100 stack=B.b";
    assert_collapsed("--to 200", text, "A.a 1\n");
    assert_collapsed("--to 200 --align start", text, "A.a 1\nB.b 1\n");
}

static void a_chunk_with_many_slices_loses_nothing(void **state)
{
    const char *text = "chunk length=50000\n" SAMPLE "stack=A.a times=40000 every=1\n" SAMPLE
                       "stack=B.b times=30000 every=1";
    assert_collapsed("--jobs 4 --from 10000", text, "A.a 30000\nB.b 20000\n");
}

static void more_than_two_to_the_eighteenth_names_stay_distinct(void **state)
{
    enum { NAMES = 270000, DEPTH = 1000 };
    Buffer text = {0};
    for (int i = 0; i < NAMES; i++)
        buffer_printf(&text, "%sA.m%d", i % DEPTH ? ";" : "\n" SAMPLE "stack=", i);
    const char *output = convert("", buffer_as_string(&text)).output;
    assert_contains(output, ";A.m269998;A.m269999 1\n");
    assert_int_equal(strlen(output), text.size - (NAMES / DEPTH) * (strlen(SAMPLE "stack=") - 2));
    free(text.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stacks_have_kinds_lines_and_threads),
        cmocka_unit_test(equal_keys_in_two_chunks_stay_apart),
        cmocka_unit_test(equal_bytes_with_other_meanings_stay_apart),
        cmocka_unit_test(a_missing_key_is_looked_up_only_in_the_direct_predecessor),
        cmocka_unit_test(a_repeated_chunk_counts_once_in_its_best_copy),
        cmocka_unit_test(processes_that_overlap_both_count),
        cmocka_unit_test(an_unfinished_chunk_is_no_damage),
        cmocka_unit_test(a_wrong_clock_rate_is_corrected_from_the_next_header),
        cmocka_unit_test(a_wild_timestamp_lands_in_the_last_bucket),
        cmocka_unit_test(aligning_lays_sources_over_each_other),
        cmocka_unit_test(a_chunk_with_many_slices_loses_nothing),
        cmocka_unit_test(more_than_two_to_the_eighteenth_names_stay_distinct),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
