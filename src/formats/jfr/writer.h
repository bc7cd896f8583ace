/* Writes a chunk of format 2, for recordings in format 0.9 and for tests. */
#pragma once

#include "base/buffer.h"
#include "formats/jfr/header.h"

/* The types that every chunk declares. Others take ids from JFR_ID_FIRST_FREE on. */
enum {
    JFR_ID_LONG = 2,
    JFR_ID_BYTE,
    JFR_ID_FLOAT,
    JFR_ID_DOUBLE,
    JFR_ID_STRING,
    JFR_ID_FIRST_FREE
};

typedef enum { JFR_FIELD_PLAIN, JFR_FIELD_POOLED, JFR_FIELD_ARRAY } JfrFieldFlags;

/* All zeros is an empty chunk. The caller appends values to `event` and `constants`. */
typedef struct {
    Buffer event, constants;
    Buffer records, strings, types;
    size_t string_count, type_count, constant_count;
} JfrWriter;

/* Declares a type. Its fields must follow. */
void jfr_writer_type(JfrWriter *writer, uint64_t id, Text name, size_t field_count);
void jfr_writer_field(JfrWriter *writer, Text name, uint64_t type_id, unsigned flags);

/* Starts a constant; its value follows in `constants`. */
void jfr_writer_constant(JfrWriter *writer, uint64_t type_id, uint64_t key);
/* Makes an event of the values in `event`. */
void jfr_writer_end_event(JfrWriter *writer, uint64_t type_id);

/* Takes the times from `header`, and fills in its size and offsets. Releases the writer. */
Buffer jfr_writer_finish(JfrWriter *writer, JfrHeader *header);
void jfr_writer_release(JfrWriter *writer);

void jfr_write_string(Buffer *out, Text utf8);
void jfr_write_big_endian(Buffer *out, uint64_t value, unsigned size);
