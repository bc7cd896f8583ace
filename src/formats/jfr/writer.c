#include "formats/jfr/writer.h"

#include "base/memory.h"
#include "formats/jfr/strings.h"

#include <inttypes.h>
#include <stdio.h>

enum { SIZE_BYTES = 5 };

void jfr_write_string(Buffer *out, Text utf8)
{
    buffer_byte(out, JFR_STRING_UTF8);
    buffer_counted(out, utf8);
}

void jfr_write_big_endian(Buffer *out, uint64_t value, unsigned size)
{
    while (size--)
        buffer_byte(out, (uint8_t)(value >> 8 * size));
}

static void refer_to(JfrWriter *writer, Buffer *out, Text text)
{
    jfr_write_string(&writer->strings, text);
    buffer_varint(out, writer->string_count++);
}

static void write_attribute(JfrWriter *writer, const char *name, Text value)
{
    refer_to(writer, &writer->types, text_of(name));
    refer_to(writer, &writer->types, value);
}

/* An element that has a name, a number under `id_key`, and `extra` attributes still to come. */
static void open_element(JfrWriter *writer, const char *element, Text name, const char *id_key,
                         uint64_t id, unsigned extra)
{
    char number[24];
    snprintf(number, sizeof number, "%" PRIu64, id);
    refer_to(writer, &writer->types, text_of(element));
    buffer_varint(&writer->types, 2 + extra);
    write_attribute(writer, "name", name);
    write_attribute(writer, id_key, text_of(number));
}

void jfr_writer_type(JfrWriter *writer, uint64_t id, Text name, size_t field_count)
{
    open_element(writer, "class", name, "id", id, 0);
    buffer_varint(&writer->types, field_count);
    writer->type_count++;
}

void jfr_writer_field(JfrWriter *writer, Text name, uint64_t type_id, unsigned flags)
{
    open_element(writer, "field", name, "class", type_id, 2);
    write_attribute(writer, "constantPool", text_of(flags & JFR_FIELD_POOLED ? "true" : "false"));
    write_attribute(writer, "dimension", text_of(flags & JFR_FIELD_ARRAY ? "1" : "0"));
    buffer_varint(&writer->types, 0);
}

void jfr_writer_constant(JfrWriter *writer, uint64_t type_id, uint64_t key)
{
    buffer_varint(&writer->constants, type_id);
    buffer_varint(&writer->constants, 1);
    buffer_varint(&writer->constants, key);
    writer->constant_count++;
}

/* The size counts itself, so it is padded to a length that is known beforehand. */
void jfr_writer_end_event(JfrWriter *writer, uint64_t type_id)
{
    Buffer *out = &writer->records;
    size_t start = out->size;
    jfr_write_big_endian(out, 0, SIZE_BYTES);
    buffer_varint(out, type_id);
    buffer_text(out, buffer_as_text(&writer->event));
    for (size_t i = 0, size = out->size - start; i < SIZE_BYTES; i++, size >>= 7)
        out->data[start + i] = (uint8_t)((size & 0x7f) | (i + 1 < SIZE_BYTES ? 0x80 : 0));
    writer->event.size = 0;
}

static void write_checkpoint(JfrWriter *writer, int64_t ticks)
{
    buffer_varint(&writer->event, (uint64_t)ticks);
    jfr_write_big_endian(&writer->event, 0, 3); /* duration, link, kind */
    buffer_varint(&writer->event, writer->constant_count);
    buffer_text(&writer->event, buffer_as_text(&writer->constants));
    jfr_writer_end_event(writer, JFR_CHECKPOINT_TYPE);
}

static void write_metadata(JfrWriter *writer)
{
    static const char *const primitives[] = {"long", "byte", "float", "double", "java.lang.String"};
    for (size_t i = 0; i < LENGTH(primitives); i++)
        jfr_writer_type(writer, JFR_ID_LONG + i, text_of(primitives[i]), 0);
    Buffer tree = {0}, *out = &writer->event;
    for (int is_root = 1; is_root >= 0; is_root--) {
        refer_to(writer, &tree, text_of(is_root ? "root" : "metadata"));
        buffer_varint(&tree, 0);
        buffer_varint(&tree, is_root ? 1 : writer->type_count);
    }
    jfr_write_big_endian(out, 0, 3); /* start, duration, id */
    buffer_varint(out, writer->string_count);
    buffer_text(out, buffer_as_text(&writer->strings));
    buffer_text(out, buffer_as_text(&tree));
    buffer_text(out, buffer_as_text(&writer->types));
    free(tree.data);
    jfr_writer_end_event(writer, JFR_METADATA_TYPE);
}

Buffer jfr_writer_finish(JfrWriter *writer, JfrHeader *header)
{
    writer->event.size = 0;
    header->checkpoint_offset = JFR_HEADER_BYTES + (int64_t)writer->records.size;
    write_checkpoint(writer, header->start_ticks);
    header->metadata_offset = JFR_HEADER_BYTES + (int64_t)writer->records.size;
    write_metadata(writer);
    header->size = JFR_HEADER_BYTES + (int64_t)writer->records.size;

    Buffer chunk = {0};
    buffer_append(&chunk, JFR_MAGIC, JFR_MAGIC_BYTES);
    jfr_write_big_endian(&chunk, 2 << 16, 4); /* version 2.0 */
    const int64_t longs[] = {
        header->size,        header->checkpoint_offset, header->metadata_offset, header->start_ns,
        header->duration_ns, header->start_ticks,       header->ticks_per_second};
    for (size_t i = 0; i < LENGTH(longs); i++)
        jfr_write_big_endian(&chunk, (uint64_t)longs[i], 8);
    jfr_write_big_endian(&chunk, header->state << 24 | JFR_FLAG_COMPRESSED_INTEGERS, 4);
    buffer_text(&chunk, buffer_as_text(&writer->records));
    jfr_writer_release(writer);
    return chunk;
}

void jfr_writer_release(JfrWriter *writer)
{
    free(writer->event.data);
    free(writer->constants.data);
    free(writer->records.data);
    free(writer->strings.data);
    free(writer->types.data);
    *writer = (JfrWriter){0};
}
