/* Thread dumps: their spellings, and the threads that rows name besides their own. */
#include "../support/convert.h"

#include "formats/dump/thread_dump.h"
#include "merge/import.h"

#define LOCK "(a java.util.concurrent.locks.ReentrantLock$NonfairSync)"
#define PARKED(name, id, address)                                                                  \
    "\"" name "\" #" id " prio=5 os_prio=0 tid=0x1 nid=" id " waiting on condition [0x2]\n"        \
    "\t- parking to wait for  <" address "> " LOCK "\n\n"
#define CYCLE "Found one Java-level deadlock:\n=============================\n"
#define LINK(name, address, holder)                                                                \
    "\"" name "\":\n  waiting for ownable synchronizer " address ", " LOCK                         \
    ",\n  which is held by \"" holder "\"\n\n"
#define STACKS(name)                                                                               \
    "Java stack information for the threads listed above:\n===\n\"" name                           \
    "\":\n\tat a.B.again(B.java:1)\n\n"

/* A line for each thread. */
static void assert_parsed(const char *text, const char *expected)
{
    ThreadDump dump = {0};
    Buffer out = {0};
    thread_dump_parse(&dump, text_of(text));
    for (size_t i = 0; i < dump.threads.count; i++) {
        const DumpThread *thread = &dump.threads.items[i];
        buffer_printf(&out, "%.*s|%d|%d|%.*s|", TEXT_ARGS(thread->name), (int)thread->java_id,
                      (int)thread->os_id, TEXT_ARGS(thread->state));
        for (size_t f = 0; f < thread->frame_count; f++) {
            DumpFrame frame = dump.frames.items[thread->first_frame + f];
            buffer_printf(&out, "%.*s %.*s:%d;", TEXT_ARGS(frame.class_name),
                          TEXT_ARGS(frame.method), (int)frame.line);
        }
        if (!text_starts_with(thread->lock_class, "java.util.concurrent"))
            buffer_text(&out, thread->lock_class);
        if (thread->holder != DUMP_NOBODY)
            buffer_printf(&out, "|held by %zu", thread->holder);
        buffer_string(&out, thread->is_deadlocked ? "|deadlocked\n" : "\n");
    }
    assert_string_equal(buffer_as_string(&out), expected);
    free(out.data);
    thread_dump_release(&dump);
}

static void each_jdk_spells_a_thread_its_way(void **state)
{
    assert_parsed("2024-01-01\r\nFull thread dump:\r\n\r\n"
                  "\"8\" #1 prio=5 os_prio=0 tid=0x7f nid=0x1c runnable [0x7]\r\n"
                  "   java.lang.Thread.State: RUNNABLE\r\n"
                  "\tat a.B$$Lambda$1/123.run(Unknown Source)\r\n"
                  "\tat a.B.<init>(B.java:12)\r\n\r\n"
                  "\"25\" #3 [29] daemon prio=5 cpu=1.0ms elapsed=1.0s tid=0x7f nid=29 runnable\n"
                  "\tat a.B.c(java.base@25/B.java:7)\n"
                  "\tat loader/m@1.0/a.B.d(B.java)\n"
                  "\tat app//a.B$$Lambda/0x01.run(Native Method)\n\n"
                  "\"VM Thread\" os_prio=0 tid=0x7f nid=30 runnable  \n\nJNI global refs: 3\n",
                  "8|1|28|RUNNABLE|a.B$$Lambda$1/123 run:0;a.B <init>:12;\n"
                  "25|3|29||a.B c:7;a.B d:0;a.B$$Lambda/0x01 run:0;\n"
                  "VM Thread|0|30||\n");
}

static void a_name_can_hold_anything(void **state)
{
    assert_parsed("\"a \"b\" #7\n\n\"c\" #1 tid=0x1 nid=2\n\n\"\" #3 tid=0x1 nid=4\n",
                  "a \"b\" #7\n\n\"c|1|2||\n|3|4||\n");
    assert_parsed("\"unknown spelling\"\n\tat a.B.c(B.java:1)\n\n\"a\" #1 tid=0x1 nid=2\n",
                  "a|1|2||\n");
}

static void a_virtual_thread_lies_on_top_of_its_carrier(void **state)
{
    assert_parsed("\"w\" #1 [2] daemon tid=0x1  [0x2]\n   Carrying virtual thread #9\n"
                  "\tat C.run(C.java:2)\n\tat W.run(W.java:1)\n   Mounted virtual thread #9\n"
                  "\tat V.c(V.java:5)\n\tat V.b(V.java:4)\n\tat V.a(V.java:3)\n",
                  "w|1|2||V c:5;V b:4;V a:3;C run:2;W run:1;\n");
}

static void a_thread_in_wait_does_not_hold_its_monitor(void **state)
{
    assert_parsed("\"a\" #1 tid=0x1\n\t- waiting to lock <0xa> (a java.lang.Class for M)\n\n"
                  "\"b\" #2 tid=0x1\n\t- locked <0xa> (a M)\n\n"
                  "\"c\" #3 tid=0x1\n\t- waiting on <0xa> (a M)\n\t- locked <0xa> (a M)\n\n"
                  "\"d\" #4 tid=0x1\n\t- waiting on <no object reference available>\n"
                  "\t- locked <0xa> (a M)\n\t- locked <0xb> (a N)\n\n"
                  "\"e\" #5 tid=0x1\n\t- waiting to re-lock in wait() <0xb> (a N)\n"
                  "\t- locked <0xb> (a N)\n",
                  "a|1|0||java.lang.Class|held by 1\nb|2|0||\nc|3|0||M\nd|4|0||M\n"
                  "e|5|0||N|held by 3\n");
}

static void a_deadlock_tells_who_holds_a_lock(void **state)
{
    /* clang-format off */
    assert_parsed(PARKED("x", "1", "0xa") PARKED("x", "2", "0xb") PARKED("victim", "3", "0xa")
                  PARKED("p", "4", "0xc") PARKED("q", "5", "0xd")
                  CYCLE LINK("x", "0xa", "x") LINK("x", "0xb", "x") STACKS("x")
                  /* A collection has moved these two locks. */
                  CYCLE LINK("p", "0xe", "q") LINK("q", "0xf", "p") STACKS("p"),
                  "x|1|1|||held by 1|deadlocked\nx|2|2|||held by 0|deadlocked\n"
                  "victim|3|3|||held by 1\n"
                  "p|4|4|||held by 4|deadlocked\nq|5|5|||held by 3|deadlocked\n");
    /* clang-format on */
}

/* Each row's thread, and the other that it names in `column`, with their numbers. */
static void assert_threads(const Dataset *dataset, TableKind kind, Column column,
                           const char *expected)
{
    const Table *table = dataset_find(dataset, kind);
    assert_non_null(table);
    Buffer out = {0};
    for (size_t s = 0; s < table->segments.count; s++) {
        const Segment *segment = table->segments.items[s];
        for (size_t i = 0; i < segment->count; i++) {
            int own = (int)segment_value(segment, COLUMN_THREAD, i);
            buffer_printf(&out, "%.*s=%d>%d ", TEXT_ARGS(dataset->threads.items[own].name), own,
                          (int)segment_value(segment, column, i) - 1);
        }
    }
    assert_string_equal(buffer_as_string(&out), expected);
    free(out.data);
}

static void threads_are_those_of_the_other_tables_and_new_ones_come_last(void **state)
{
    write_recording(
        "in.jfr",
        "jdk.ExecutionSample thread=y:11:1 stack=A.a\n"
        "jdk.ExecutionSample thread=z:12:2 stack=A.a\n"
        "jdk.VirtualThreadPinned for=30 thread=a::9 carrierThread=z:12:2 stack=A.b\n"
        "jdk.SafepointBegin at=10 for=5 thread=y:11:1 safepointId=1\n"
        "jdk.ExecuteVMOperation at=15 for=1 thread=y:11:1 safepoint=1 safepointId=1 caller=b:13:3\n"
        "jdk.ThreadDump result=\"renamed\"%20#1%20tid=0x1%0A%09-%20waiting%20to%20lock%20<0xa>%0A"
        "\"c\"%20#4%20tid=0x1%20nid=14%0A%09-%20locked%20<0xa>\n");
    ImportOptions options = {.every_profile = true, .resolution_ms = 20};
    VEC_PUSH(&options.inputs, "in.jfr");
    Dataset *dataset = dataset_new();
    Workers *workers = workers_new(1);
    Error err;
    assert_true(import_dataset(dataset, &options, workers, &err));
    /* After a, main, y and z, which other tables name. */
    assert_threads(dataset, PROFILE_DUMPS, COLUMN_OWNER, "y=2>5 c=5>-1 ");
    assert_threads(dataset, CONTEXT_PINNING, COLUMN_CARRIER, "a=0>3 ");
    assert_threads(dataset, CONTEXT_STOPS, COLUMN_OWNER, "b=4>-1 ");

    Rows rows = {0};
    dataset_unpack(dataset, dataset_find(dataset, CONTEXT_PINNING)->segments.items[0], &rows, 0);
    Frame frame =
        dataset->frames.items[dataset->stacks.items[*rows.column[COLUMN_STACK]].frames[0]];
    assert_true(text_is(dataset->functions.items[frame.function].name, "b"));
    rows_release(&rows);
    workers_free(workers);
    dataset_free(dataset);
    free((void *)options.inputs.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_jdk_spells_a_thread_its_way),
        cmocka_unit_test(a_name_can_hold_anything),
        cmocka_unit_test(a_virtual_thread_lies_on_top_of_its_carrier),
        cmocka_unit_test(a_thread_in_wait_does_not_hold_its_monitor),
        cmocka_unit_test(a_deadlock_tells_who_holds_a_lock),
        cmocka_unit_test(threads_are_those_of_the_other_tables_and_new_ones_come_last),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
