/* The command line. */
#include "../support/convert.h"

#include "base/memory.h"

#include <unistd.h>

static const char TWO[] = "chunk length=100000\n"
                          "jdk.ExecutionSample at=1000 stack=a/A.run;a/A$$Lambda.0x7f01.get\n"
                          "jdk.ExecutionSample at=95000 stack=a/A.run;b/B.put";

static void every_spelling_of_a_time_means_the_same(void **state)
{
    static const char *const spellings[] = {"--from 90000",
                                            "--from 90s",
                                            "--from 1m30s",
                                            "--from -10s",
                                            "--from 1700000090000",
                                            "--from 22:14:50",
                                            "--from 2023-11-14T22:14:50",
                                            "--from=2023-11-14T23:14:50+01:00"};
    for (size_t i = 0; i < LENGTH(spellings); i++)
        assert_collapsed(spellings[i], TWO, "a/A.run;b/B.put 1\n");
}

static void patterns_match_whole_names(void **state)
{
    assert_collapsed("-I b/B\\.put", TWO, "a/A.run;b/B.put 1\n");
    assert_collapsed("-X .*Lambda.* -X nothing", TWO, "a/A.run;b/B.put 1\n");
    assert_int_equal(convert("-I put", TWO).status, EXIT_NOTHING_WRITTEN);
}

static void names_and_stacks_are_styled(void **state)
{
    assert_collapsed("--norm --dot --skip 1", TWO, "a.A$$Lambda.get 1\nb.B.put 1\n");
    assert_collapsed("--simple --reverse --from 2s", TWO, "B.put;A.run 1\n");
}

static void what_cannot_apply_is_an_error(void **state)
{
    static const char *const wrong[] = {"--grain 0",        "-o xlsx",
                                        "--title x",        "--cpu --alloc",
                                        "--tail 5%",        "--alloc --state sleeping",
                                        "--from noon",      "-I (",
                                        "--jobs 0",         "--frobnicate",
                                        "--from 2s --to 1s"};
    for (size_t i = 0; i < LENGTH(wrong); i++)
        assert_int_equal(convert(wrong[i], TWO).status, EXIT_USAGE);
}

static void a_recording_is_never_overwritten(void **state)
{
    write_recording("a.jfr", TWO);
    write_recording("disguised.html", TWO);
    assert_int_equal(run_with("a.jfr disguised.html").status, EXIT_USAGE);
    assert_int_equal(run_with("--force a.jfr disguised.html").status, EXIT_USAGE);
    assert_contains(run_with("disguised.html out.collapsed").output, "a/A.run;b/B.put 1\n");
}

static void the_output_is_named_after_the_input(void **state)
{
    write_recording("rec.jfr", TWO);
    assert_int_equal(run_with("rec.jfr").status, EXIT_DONE);
    assert_int_equal(access("rec.html", F_OK), 0);
    assert_int_equal(run_with("rec.jfr rec.jfr").status, EXIT_DONE);
    assert_int_equal(access("heatmap.html", F_OK), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_of_a_time_means_the_same),
        cmocka_unit_test(patterns_match_whole_names),
        cmocka_unit_test(names_and_stacks_are_styled),
        cmocka_unit_test(what_cannot_apply_is_an_error),
        cmocka_unit_test(a_recording_is_never_overwritten),
        cmocka_unit_test(the_output_is_named_after_the_input),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
