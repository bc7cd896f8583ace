/* The threaded path on real recordings, for TSan above all. */
#include "../support/convert.h"

#include <stdio.h>
#include <unistd.h>

static void many_jobs_give_what_one_gives(void **state)
{
    assert_int_equal(symlink(SAMPLES, "samples"), 0);
    Buffer chunks = {0};
    for (int i = 0; i < 12; i++)
        buffer_printf(
            &chunks,
            "chunk start=%d000\njdk.ExecutionSample at=%d000 stack=A.a;A.m%d times=20000\n"
            "jdk.ExecutionSample at=%d500 stackkey=2 times=20000\n%s",
            i, i, i, i, i % 2 ? "" : "jdk.ExecutionSample stack=B.b\n");
    write_recording("long.jfr", buffer_as_string(&chunks));
    free(chunks.data);
    char *alone = strdup(run_with("-t --jobs 1 samples/ long.jfr out.collapsed").output);
    assert_contains(alone, "B.b");
    assert_string_equal(run_with("-t --jobs 8 samples/ long.jfr out.collapsed").output, alone);
    assert_int_equal(run_with("--jobs 8 samples/ long.jfr out.html").status, EXIT_DONE);
    free(alone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_jobs_give_what_one_gives),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
