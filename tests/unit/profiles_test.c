/* Which events count in which profile, and with what weight. */
#include "../support/convert.h"

#define ASPROF "chunk producer=asprof\n"
#define INTERVAL "jdk.ActiveSetting id=@jdk.ExecutionSample name=interval value=5000000\n"
#define LOCK_CLASS "java/util/concurrent/locks/ReentrantLock$NonfairSync"

static void cpu_is_never_native_or_wall_samples(void **state)
{
    assert_collapsed("--cpu",
                     "jdk.ExecutionSample stack=A.run\njdk.NativeMethodSample stack=A.read",
                     "A.run 1\n");
    const char *text = ASPROF "jdk.ExecutionSample stack=A.run state=STATE_DEFAULT\n"
                              "jdk.ExecutionSample stack=A.idle state=STATE_SLEEPING";
    assert_collapsed("--cpu", text, "A.run 1\n");
    assert_collapsed("--wall", text, "A.idle 1\n");
    assert_collapsed("--state sleeping", text, "A.idle 1\n");
}

static void one_cpu_family_counts_for_each_process_and_period(void **state)
{
    const char *text =
        "chunk length=9000\njdk.ExecutionSample stack=A.jdk times=9 every=1000 at=500\n"
        "chunk producer=asprof start=3000 length=3000\n"
        "jdk.ExecutionSample stack=A.asprof state=STATE_DEFAULT at=4000";
    assert_collapsed("--cpu", text, "A.asprof 1\nA.jdk 6\n");
}

static void cpu_time_is_offered_only_where_the_interval_gives_it(void **state)
{
    assert_collapsed("--total",
                     ASPROF "jdk.ExecutionSample stack=A.a state=STATE_DEFAULT times=3\n" INTERVAL,
                     "A.a 15000000\n");
    assert_int_equal(convert("--total", "jdk.ExecutionSample stack=A.a").status, EXIT_USAGE);
}

static void a_wall_batch_is_spread_over_its_span(void **state)
{
    const char *text =
        ASPROF "profiler.WallClockSample at=100 stack=A.a samples=5 timeSpan=400000000";
    assert_collapsed("--wall", text, "A.a 5\n");
    assert_collapsed("--wall --from 200 --to 400", text, "A.a 2\n");
}

static void a_duration_counts_for_its_part_in_the_range(void **state)
{
    const char *text = "jdk.JavaMonitorEnter at=100 for=600 stack=A.a monitorClass=a/B";
    assert_collapsed("--lock --total --from 500", text, "A.a;a.B 200000000\n");
    assert_collapsed("--lock --to 500", text, "A.a;a.B 1\n");
}

static void idle_parks_are_waits_and_not_locks(void **state)
{
    const char *text =
        "jdk.ThreadPark for=10 stack=A.lock parkedClass=" LOCK_CLASS "\n"
        "jdk.ThreadPark for=20 stack=A.idle parkedClass=java/util/concurrent/ForkJoinPool";
    assert_collapsed("--lock --simple", text, "A.lock;ReentrantLock$NonfairSync 1\n");
    assert_collapsed("--wait", text, "A.idle 1\n");
}

static void a_stack_keeps_its_names_under_several_leaves(void **state)
{
    write_recording("in.jfr", "jdk.ExecutionSample stack=Z.z;A.a\n"
                              "jdk.JavaMonitorEnter for=1 stack=Z.z;A.a monitorClass=M\n"
                              "jdk.JavaMonitorEnter for=2 stack=Z.z;A.a monitorClass=B");
    assert_contains(run_with("-o json in.jfr out.collapsed").output,
                    "{\"name\":\"A.a\",\"self\":3000000}");
    assert_string_equal(run_with("--lock in.jfr out.collapsed").output,
                        "Z.z;A.a;B 1\nZ.z;A.a;M 1\n");
}

static void allocation_families_do_not_add_up(void **state)
{
    const char *text =
        "jdk.ObjectAllocationInNewTLAB stack=A.a objectClass=[B tlabSize=1000 allocationSize=16\n"
        "jdk.ObjectAllocationOutsideTLAB stack=A.a objectClass=[B allocationSize=5000\n"
        "jdk.ObjectAllocationSample stack=A.a objectClass=[B weight=6000";
    assert_collapsed("--alloc --total", text, "A.a;byte[] 6000\n");
}

static void the_first_allocation_sample_does_not_reach_back(void **state)
{
    const char *text =
        "jdk.ObjectAllocationSample at=10 stack=A.a objectClass=[I weight=9000000000\n"
        "jdk.ObjectAllocationSample at=20 stack=A.a objectClass=[I weight=1000 times=9 every=10";
    assert_in_range(
        strtoll(convert("--alloc --total", text).output + strlen("A.a;int[] "), NULL, 10), 9000,
        10000);
}

static void an_error_counts_once(void **state)
{
    const char *text = "jdk.JavaErrorThrow stack=A.a thrownClass=a/Fatal\n"
                       "jdk.JavaExceptionThrow stack=A.a thrownClass=a/Fatal times=2\n"
                       "jdk.JavaExceptionThrow stack=A.a thrownClass=a/Mild";
    assert_collapsed("--exceptions", text, "A.a;a.Fatal 1\nA.a;a.Mild 1\n");
}

static void leaks_are_what_was_never_freed_less_the_tail(void **state)
{
    const char *text =
        ASPROF "profiler.Malloc at=10 stack=freed size=1 address=8\nprofiler.Free at=20 address=8\n"
               "profiler.Malloc at=30 stack=kept size=2 address=8\n"
               "profiler.Malloc at=950 stack=late size=4 address=16";
    assert_collapsed("--nativemem --leak --total", text, "kept 2\n");
    assert_collapsed("--nativemem --leak --total --tail 0", text, "kept 2\nlate 4\n");
}

static void io_has_time_bytes_and_counts(void **state)
{
    const char *text =
        "jdk.SocketRead for=30 stack=A.a bytesRead=7\njdk.FileWrite for=5 stack=A.a bytesWritten=1";
    assert_collapsed("--io --measure bytes", text, "A.a 8\n");
    assert_collapsed("--io --total", text, "A.a 35000000\n");
}

static void a_jdk_trace_ends_in_the_traced_method(void **state)
{
    const char *text = "jdk.MethodTrace for=20 stack=A.main method=A.slow\n"
                       "jdk.MethodTrace for=1 stack=A.main method=A.fast";
    assert_collapsed("--trace --total", text, "A.main;A.fast 1000000\nA.main;A.slow 20000000\n");
}

static void a_state_takes_the_cpu_samples_where_there_is_no_wall_clock(void **state)
{
    const char *jdk = "jdk.ExecutionSample stack=A.run state=STATE_RUNNABLE\n";
    assert_collapsed("--state runnable", jdk, "A.run 1\n");
    assert_contains(convert("--state sleeping", jdk).messages, "no wall-clock samples");
    assert_collapsed("--state runnable",
                     ASPROF "jdk.ExecutionSample stack=A.cpu state=STATE_DEFAULT\n"
                            "jdk.ExecutionSample stack=A.wall state=STATE_RUNNABLE",
                     "A.wall 1\n");
}

static void a_mistyped_event_gets_a_suggestion(void **state)
{
    const char *text = "jdk.Deoptimization stack=A.a";
    assert_contains(convert("--event jdk.Deoptimisation", text).messages,
                    "did you mean jdk.Deoptimization?");
    assert_contains(convert("--event deoptimization", text).messages,
                    "did you mean jdk.Deoptimization?");
    assert_null(strstr(convert("--event shop.Order", text).messages, "did you mean"));
}

static void a_recording_that_has_flushed_nothing_says_so(void **state)
{
    const char *messages = convert("", "chunk producer=asprof bare=1").messages;
    assert_contains(messages, "still being written");
    assert_null(strstr(messages, "record with"));
}

static void a_missing_profile_names_what_is_there(void **state)
{
    Result result = convert("--alloc", "jdk.ExecutionSample stack=A.a");
    assert_int_equal(result.status, EXIT_NOTHING_WRITTEN);
    assert_contains(result.messages, "--alloc 512k");
    assert_contains(result.messages, "it holds: --cpu");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cpu_is_never_native_or_wall_samples),
        cmocka_unit_test(one_cpu_family_counts_for_each_process_and_period),
        cmocka_unit_test(cpu_time_is_offered_only_where_the_interval_gives_it),
        cmocka_unit_test(a_wall_batch_is_spread_over_its_span),
        cmocka_unit_test(a_duration_counts_for_its_part_in_the_range),
        cmocka_unit_test(idle_parks_are_waits_and_not_locks),
        cmocka_unit_test(a_stack_keeps_its_names_under_several_leaves),
        cmocka_unit_test(allocation_families_do_not_add_up),
        cmocka_unit_test(the_first_allocation_sample_does_not_reach_back),
        cmocka_unit_test(an_error_counts_once),
        cmocka_unit_test(leaks_are_what_was_never_freed_less_the_tail),
        cmocka_unit_test(io_has_time_bytes_and_counts),
        cmocka_unit_test(a_jdk_trace_ends_in_the_traced_method),
        cmocka_unit_test(a_state_takes_the_cpu_samples_where_there_is_no_wall_clock),
        cmocka_unit_test(a_mistyped_event_gets_a_suggestion),
        cmocka_unit_test(a_recording_that_has_flushed_nothing_says_so),
        cmocka_unit_test(a_missing_profile_names_what_is_there),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
