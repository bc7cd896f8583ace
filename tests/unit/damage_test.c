/* Bad input ends with a message, never with a crash. The sanitizers watch. */
#include "../support/convert.h"

#include "base/workers.h"
#include "formats/jfr/header.h"
#include "input/feed.h"
#include "input/mapping.h"
#include "output/gzip.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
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
    assert_contains(run_with("\033[2J.jfr").messages, "error:  [2J.jfr: No such file");
}

static size_t count_chunks(const char *const *inputs, size_t input_count)
{
    Notes notes = {0};
    Error err;
    Feed *feed = feed_new(inputs, input_count, &notes, &err);
    size_t count = 0;
    for (RawChunk chunk; feed_next(feed, &chunk); count++)
        feed_give_back(feed, &chunk);
    feed_free(feed);
    notes_release(&notes);
    return count;
}

static void whole_copies_of_a_chunk_come_once_for_each_size(void **state)
{
    static const char *const copies[] = {"chunk\njdk.ExecutionSample stack=A.a\n",
                                         "chunk\njdk.ExecutionSample stack=A.a times=9\n"};
    for (unsigned order = 1; order < 15; order++) {
        Buffer joined = {0};
        for (unsigned i = 0; i < 4; i++) {
            Buffer copy = recording_from_text(copies[order >> i & 1]);
            buffer_append(&joined, copy.data, copy.size);
            free(copy.data);
        }
        /* A plain file's chunks are sorted first; a gzip's come as they lie. */
        write_file("copies.jfr", joined.data, joined.size);
        assert_int_equal(count_chunks((const char *[]){"copies.jfr"}, 1), 2);
        Buffer packed = {0};
        gzip_append(&packed, buffer_as_text(&joined), 1);
        write_file("copies.gz", packed.data, packed.size);
        assert_int_equal(count_chunks((const char *[]){"copies.gz"}, 1), 2);
        assert_int_equal(count_chunks((const char *[]){"copies.gz", "copies.jfr"}, 2), 2);
        free(packed.data);
        free(joined.data);
    }
}

enum { MAPPED_BYTES = 1 << 18, MAPPINGS = 3 };

/* A file of ones, which has no name. */
static int open_ones(void)
{
    static uint8_t ones[MAPPED_BYTES];
    write_file("ones", memset(ones, 1, sizeof ones), sizeof ones);
    int fd = open("ones", O_RDWR);
    unlink("ones");
    return fd;
}

/* The wait status of a process that runs `body` and exits with 0 if that returns true. */
static int in_child(bool (*body)(void))
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        _exit(!body());
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

typedef struct {
    const uint8_t *data;
    size_t sum;
} Summed;

static void sum_mapping(void *all, size_t index, unsigned worker)
{
    Summed *summed = (Summed *)all + index;
    for (size_t i = 0; i < MAPPED_BYTES; i++)
        summed->sum += summed->data[i];
}

/* The first file stays whole, and each of the others keeps less. */
static bool read_files_that_shrink(void)
{
    Summed summed[MAPPINGS];
    bool holds = true;
    for (int i = 0; i < MAPPINGS; i++) {
        int fd = open_ones();
        summed[i] = (Summed){mapping_open(fd, 0, MAPPED_BYTES)};
        holds &= ftruncate(fd, MAPPED_BYTES >> i) == 0;
    }
    Workers *workers = workers_new(MAPPINGS);
    workers_run(workers, MAPPINGS, sum_mapping, summed);
    workers_free(workers);
    for (int i = 0; i < MAPPINGS; i++)
        holds &=
            summed[i].sum == (size_t)MAPPED_BYTES >> i && mapping_close(summed[i].data) == (i > 0);
    return holds;
}

static bool read_a_recording_that_shrinks(void)
{
    write_recording("shrinks.jfr", "chunk\njdk.ExecutionSample stack=A.a times=50000\n");
    Notes notes = {0};
    Error err;
    Feed *feed = feed_new((const char *[]){"shrinks.jfr"}, 1, &notes, &err);
    RawChunk chunk;
    if (!feed_next(feed, &chunk) || truncate("shrinks.jfr", 100) != 0 ||
        *(const volatile uint8_t *)&chunk.data[chunk.extent.size - 1] != 0)
        return false;
    feed_give_back(feed, &chunk);
    return notes.count == 1 && notes.items->level == NOTE_DAMAGE &&
           strstr(notes.items->text, "the file shrank");
}

static void each_file_that_shrinks_while_mapped_is_noticed(void **state)
{
    assert_int_equal(in_child(read_files_that_shrink), 0);
    assert_int_equal(in_child(read_a_recording_that_shrinks), 0);
}

static bool fault_in_a_foreign_mapping(void)
{
    int fd = open_ones();
    mapping_open(fd, 0, MAPPED_BYTES);
    const volatile uint8_t *foreign = mmap(NULL, MAPPED_BYTES, PROT_READ, MAP_PRIVATE, fd, 0);
    return ftruncate(fd, 0) == 0 && *foreign == 0;
}

static bool receive_a_bus_error(void)
{
    return mapping_open(open_ones(), 0, MAPPED_BYTES) && raise(SIGBUS) == 0;
}

static void a_foreign_bus_error_kills(void **state)
{
    int faulted = in_child(fault_in_a_foreign_mapping), signalled = in_child(receive_a_bus_error);
    assert_true(WIFSIGNALED(faulted) && WTERMSIG(faulted) == SIGBUS);
    assert_true(WIFSIGNALED(signalled) && WTERMSIG(signalled) == SIGBUS);
}

static void no_flipped_bit_of_a_gzip_changes_the_result_in_silence(void **state)
{
    Buffer plain = recording_from_text(FIRST THIRD), packed = {0};
    gzip_append(&packed, buffer_as_text(&plain), 6);
    uint64_t seed = 8;
    for (size_t at = 0; at < packed.size; at++) {
        uint8_t bit = (uint8_t)(1 << next_random(&seed) % 8);
        packed.data[at] ^= bit;
        write_file("flipped.gz", packed.data, packed.size);
        packed.data[at] ^= bit;
        Result result = run_with("--jobs 1 flipped.gz out.collapsed");
        if (result.status == EXIT_DONE)
            assert_string_equal(result.output, "A.a;A.b_[j] 2\nC.c 1\n");
        else
            assert_contains(result.messages, "flipped.gz");
    }
    free(plain.data);
    free(packed.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        /* These come first: the handler is set once, and cmocka sets its own for each test. */
        cmocka_unit_test(each_file_that_shrinks_while_mapped_is_noticed),
        cmocka_unit_test(a_foreign_bus_error_kills),
        cmocka_unit_test(a_cut_at_any_byte_keeps_the_chunks_before_it),
        cmocka_unit_test(a_mutated_chunk_costs_only_itself),
        cmocka_unit_test(sources_that_claim_a_year_each_cost_little),
        cmocka_unit_test(other_data_is_named_and_leaves_no_output),
        cmocka_unit_test(a_message_holds_no_control_characters),
        cmocka_unit_test(whole_copies_of_a_chunk_come_once_for_each_size),
        cmocka_unit_test(no_flipped_bit_of_a_gzip_changes_the_result_in_silence),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
