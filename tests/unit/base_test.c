/* Each fast path against a plain reference. */
#include "../support/convert.h"

#include "base/cursor.h"
#include "base/interner.h"
#include "base/memory.h"
#include "base/nearest.h"
#include "base/sort.h"
#include "base/unicode.h"
#include "base/workers.h"
#include "formats/jfr/plan.h"
#include "model/measure.h"
#include "model/stack_sort.h"

static uint64_t number_of_any_width(uint64_t *seed)
{
    return next_random(seed) >> next_random(seed) % 64;
}

/* The copy is exactly as long as the data, so that ASan sees any read past its end. */
static void varints_read_and_skip_alike_up_to_the_last_byte(void **state)
{
    uint64_t seed = 1;
    for (int round = 0; round < 3000; round++) {
        Buffer bytes = {0};
        uint64_t numbers[24], count = 1 + next_random(&seed) % LENGTH(numbers);
        for (size_t i = 0; i < count; i++)
            buffer_varint(&bytes, numbers[i] = number_of_any_width(&seed));
        uint8_t *exact = memory_resize(bytes.data, bytes.size, 1);
        Cursor fast = cursor_over(exact, bytes.size), plain = fast, skipping = fast;
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(cursor_varint(&fast), numbers[i]);
            assert_int_equal(cursor_varint_bytewise(&plain), numbers[i]);
        }
        cursor_skip_varints(&skipping, count);
        assert_false(fast.failed || skipping.failed || cursor_left(&fast) ||
                     cursor_left(&skipping));
        Cursor cut = cursor_over(exact, bytes.size - 1);
        cursor_skip_varints(&cut, count);
        assert_true(cut.failed);
        free(exact);
    }
}

/* Mostly short, as in a recording, so that the fast paths run until a long one stops them. */
static void many_varints_write_skip_and_read_as_single_ones_do(void **state)
{
    enum { COUNT = 150, FIELDS = JFR_PLAN_SLOTS };
    JfrField fields[FIELDS] = {[1] = {.wire = JFR_WIRE_INT}};
    JfrType type = {.fields = fields, .field_count = FIELDS};
    JfrPlan plan;
    jfr_plan_init(&plan, &type);
    for (; plan.fields_to_read < FIELDS; plan.fields_to_read++)
        plan.slot_of_field[plan.fields_to_read] = (uint8_t)plan.fields_to_read;
    uint64_t seed = 7;
    for (int round = 0; round < 300; round++) {
        Buffer singly = {0}, together = {0};
        int64_t numbers[COUNT];
        size_t ends[COUNT];
        for (size_t i = 0; i < COUNT; i++) {
            unsigned shift =
                next_random(&seed) % 60 ? 26 + next_random(&seed) % 38 : next_random(&seed) % 12;
            buffer_varint(&singly, (uint64_t)(numbers[i] = (int64_t)(next_random(&seed) >> shift)));
            ends[i] = singly.size;
        }
        buffer_varints(&together, numbers, COUNT);
        assert_true(text_equal(buffer_as_text(&singly), buffer_as_text(&together)));
        uint8_t *exact = memory_resize(singly.data, singly.size, 1);
        for (size_t count = 1; count + FIELDS <= COUNT; count++) {
            Cursor in = cursor_over(exact, singly.size);
            cursor_skip_varints(&in, count);
            assert_ptr_equal(in.at, exact + ends[count - 1]);
            JfrValues values = {{0}};
            jfr_plan_read(&plan, &in, values);
            assert_ptr_equal(in.at, exact + ends[count + FIELDS - 1]);
            for (size_t i = 0; i < FIELDS; i++)
                assert_int_equal(values[i].integer,
                                 i == 1 ? (int32_t)numbers[count + i] : numbers[count + i]);
        }
        free(exact);
        free(together.data);
    }
}

static void the_map_of_varint_ends_is_the_bytes_high_bits(void **state)
{
    uint64_t seed = 6;
    for (int round = 0; round < 500; round++) {
        uint8_t bytes[VARINT_MAP_BYTES];
        uint64_t expected = 0;
        for (unsigned i = 0; i < VARINT_MAP_BYTES; i++)
            expected |= (uint64_t)((bytes[i] = (uint8_t)(next_random(&seed) >> 8)) < 0x80) << i;
        assert_int_equal(varint_end_map(bytes), expected);
        assert_int_equal(varint_end_map_portable(bytes), expected);
        unsigned below = 0;
        for (uint64_t rest = expected; rest; rest &= rest - 1)
            assert_int_equal(bits_select(expected, below++), bits_lowest(rest));
        assert_int_equal(bits_lowest(expected), bits_count((expected & -expected) - 1));
    }
}

static void packed_rows_come_back_unchanged(void **state)
{
    uint64_t seed = 2;
    for (size_t count = 1; count < 200; count += 7) {
        Rows rows = {0}, back = {0};
        rows_start(&rows, COLUMN_BIT(COLUMN_LIMIT) - 1);
        rows_reserve(&rows, count);
        rows.count = count;
        for (size_t c = 0; c < COLUMN_LIMIT; c++)
            for (size_t i = 0, shift = next_random(&seed) % 64; i < count; i++)
                rows.column[c][i] = (int64_t)(next_random(&seed) >> shift);
        Segment *segment = segment_pack(&rows);
        segment_unpack(segment, &back);
        for (size_t c = 0; c < COLUMN_LIMIT; c++)
            assert_memory_equal(rows.column[c], back.column[c], count * sizeof(int64_t));
        free(segment);
        rows_release(&rows);
        rows_release(&back);
    }
}

static void radix_sort_is_ordered_and_stable(void **state)
{
    enum { COUNT = 5000 };
    static SortItem items[COUNT];
    uint64_t seed = 3;
    for (size_t i = 0; i < COUNT; i++)
        items[i] = (SortItem){(int64_t)(number_of_any_width(&seed) / 2) * (i % 2 ? 1 : -1), i};
    sort_by_key(items, NULL, COUNT);
    for (size_t i = 1; i < COUNT; i++)
        assert_true(items[i - 1].key < items[i].key ||
                    (items[i - 1].key == items[i].key && items[i - 1].index < items[i].index));

    static int64_t words[COUNT];
    for (size_t count = 30; count <= COUNT; count *= 5) {
        for (size_t i = 0; i < count; i++)
            words[i] = (int64_t)(number_of_any_width(&seed) >> 14 << 13 | (COUNT - i));
        sort_words(words, NULL, count, 13);
        for (size_t i = 1; i < count; i++)
            assert_true(words[i - 1] >> 13 == words[i] >> 13 ? words[i - 1] > words[i]
                                                             : words[i - 1] < words[i]);
    }
}

static void stacks_sort_by_frames_and_know_what_they_share(void **state)
{
    enum { COUNT = 40000, DEPTH = 9 };
    static FrameId frames[COUNT][DEPTH];
    static SortedStack stacks[COUNT];
    uint64_t seed = 4;
    for (uint32_t i = 0; i < COUNT; i++) {
        for (size_t d = 0; d < DEPTH; d++)
            frames[i][d] = (FrameId)(next_random(&seed) % 3);
        stacks[i] = (SortedStack){frames[i], 1 + (uint32_t)(next_random(&seed) % DEPTH), i};
    }
    Workers *workers = workers_new(3);
    stack_sort(stacks, COUNT, workers);
    workers_free(workers);
    for (size_t i = 1; i < COUNT; i++) {
        const SortedStack *a = &stacks[i - 1], *b = &stacks[i];
        uint32_t shared = 0;
        while (shared < a->depth && shared < b->depth && a->frames[shared] == b->frames[shared])
            shared++;
        assert_int_equal(b->shared, shared);
        assert_true(shared == a->depth ||
                    (shared < b->depth && a->frames[shared] < b->frames[shared]));
    }
}

enum { DISTINCT = 50000 };

static void intern_all(void *interner, size_t task, unsigned worker)
{
    for (uint64_t i = 0; i < DISTINCT; i++) {
        uint64_t value = (i + task * 977) % DISTINCT;
        Text kept = interner_get(interner, interner_add(interner, &value, sizeof value));
        if (kept.size != sizeof value || memcmp(kept.data, &value, sizeof value) != 0)
            abort();
    }
}

static void threads_that_intern_at_once_agree(void **state)
{
    Interner *interner = interner_new();
    Workers *workers = workers_new(4);
    workers_run(workers, 8, intern_all, interner);
    assert_int_equal(interner_count(interner), DISTINCT);
    workers_free(workers);
    interner_free(interner);
}

static void names_with_one_fingerprint_stay_apart(void **state)
{
    Interner *interner = interner_new();
    uint32_t other = interner_add_known(interner, "other", 5, fingerprint_of("name", 4));
    assert_int_equal(interner_find(interner, "name", 4), NO_ID);
    uint32_t id = interner_add(interner, "name", 4);
    assert_int_not_equal(id, other);
    assert_int_equal(interner_add(interner, "name", 4), id);
    assert_true(text_is(interner_get(interner, id), "name"));
    interner_free(interner);
}

static void modified_and_broken_utf8_become_valid(void **state)
{
    Buffer out = {0};
    unicode_append_utf8(&out, text_of("\xED\xA0\xB5\xED\xB0\x80|\xF0\x9D\x90\x80|\xFF|\xE2\x82"));
    assert_contains(buffer_as_string(&out),
                    "\xF0\x9D\x90\x80|\xF0\x9D\x90\x80|\xEF\xBF\xBD|\xEF\xBF\xBD");
    free(out.data);
}

static void batches_spread_as_their_samples_lie(void **state)
{
    for (int64_t count = 2; count < 12; count++) {
        for (int64_t elapsed = -1, span = 37; elapsed < span + 3; elapsed++) {
            int64_t before = 0;
            for (int64_t i = 0; i < count; i++)
                before += i * span < elapsed * (count - 1);
            assert_int_equal(spread_before(SPREAD_SAMPLES, count, span, elapsed), before);
        }
    }
}

static const char *nearest_to(const char *typed, const char *first, const char *second)
{
    Nearest nearest = {text_of(typed)};
    nearest_offer(&nearest, text_of(first));
    nearest_offer(&nearest, text_of(second));
    return nearest.name.size ? nearest.name.data : "";
}

static void the_nearest_name_is_found_at_any_length(void **state)
{
    assert_string_equal(nearest_to("jdk.filered", "jdk.FileReads", "jdk.FileRead"), "jdk.FileRead");
    assert_string_equal(nearest_to("jdk.Deopt", "jdk.Park", "jdk.Deoptimize"), "jdk.Deoptimize");
    assert_string_equal(nearest_to("wxyzab", "wxy!!!", ""), "");
    assert_string_equal(nearest_to("", "a", "ab"), "");
    static char typed[60000], near[sizeof typed], far[sizeof typed];
    memset(typed, 'a', sizeof typed - 1);
    memset(far, 'b', sizeof far - 1);
    memcpy(near, typed, sizeof near);
    near[7] = near[50000] = 'b';
    assert_ptr_equal(nearest_to(typed, far, near), near);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(varints_read_and_skip_alike_up_to_the_last_byte),
        cmocka_unit_test(many_varints_write_skip_and_read_as_single_ones_do),
        cmocka_unit_test(the_map_of_varint_ends_is_the_bytes_high_bits),
        cmocka_unit_test(packed_rows_come_back_unchanged),
        cmocka_unit_test(radix_sort_is_ordered_and_stable),
        cmocka_unit_test(stacks_sort_by_frames_and_know_what_they_share),
        cmocka_unit_test(threads_that_intern_at_once_agree),
        cmocka_unit_test(names_with_one_fingerprint_stay_apart),
        cmocka_unit_test(modified_and_broken_utf8_become_valid),
        cmocka_unit_test(batches_spread_as_their_samples_lie),
        cmocka_unit_test(the_nearest_name_is_found_at_any_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
