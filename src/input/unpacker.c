#include "input/unpacker.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "formats/jfr/header.h"
#include "input/layer.h"
#include "input/mangling.h"

enum {
    NESTING_LIMIT = 4,
    LAYER_LIMIT = 16,
    /* Real recordings expand by 3 to 15. */
    EXPANSION_LIMIT = 500,
    EXPANSION_FREE_BYTES = 256 << 20,
    SKIP_STEP_BYTES = 1 << 14,
};

struct Unpacker {
    Layer *file, *top;
    int64_t expanded_bytes;
    Buffer name;
    bool has_started, is_packed, is_special;
    bool has_converted_line_ends; /* as far as the file's first bytes tell */
};

Unpacker *unpacker_new(int fd)
{
    Unpacker *unpacker = NEW(Unpacker);
    unpacker->file = unpacker->top = layer_over_file(fd);
    return unpacker;
}

void unpacker_free(Unpacker *unpacker)
{
    if (!unpacker)
        return;
    while (unpacker->top)
        unpacker->top = layer_free(unpacker->top);
    free(unpacker->name.data);
    free(unpacker);
}

/* The lowest is the cause of those above it. gzip fails while it still has good bytes to give,
 * which may be whole members of an archive, so its failure counts once they have been read. */
static Layer *lowest_failed(const Unpacker *unpacker)
{
    Layer *failed = NULL;
    for (Layer *layer = unpacker->top; layer; layer = layer->below)
        if (layer->has_failed && (layer->kind != LAYER_GZIP || layer->has_ended))
            failed = layer;
    return failed;
}

static size_t read_from(Unpacker *unpacker, Layer *layer, uint8_t *into, size_t size)
{
    size_t done = 0;
    for (size_t got = 1; got && done < size; done += got) {
        if (unpacker->expanded_bytes >
            EXPANSION_FREE_BYTES + EXPANSION_LIMIT * unpacker->file->given_bytes) {
            layer_break(unpacker->file, "it unpacks to over %d times its size, the limit",
                        EXPANSION_LIMIT);
            break;
        }
        got = layer_read(layer, into + done, size - done);
        unpacker->expanded_bytes += (int64_t)got;
    }
    return done;
}

static void skip(Unpacker *unpacker, Layer *layer, int64_t limit)
{
    uint8_t ignored[SKIP_STEP_BYTES];
    while (limit > 0 && read_from(unpacker, layer, ignored, sizeof ignored) == sizeof ignored)
        limit -= SKIP_STEP_BYTES;
}

static bool is_within_limits(Unpacker *unpacker)
{
    unsigned layers = 0, archives = 0;
    for (const Layer *layer = unpacker->top; layer; layer = layer->below, layers++)
        archives += layer->kind == LAYER_ARCHIVE;
    if (archives <= NESTING_LIMIT && layers < LAYER_LIMIT)
        return true;
    layer_break(unpacker->file, "archives are nested over %d deep, the limit", NESTING_LIMIT);
    return false;
}

typedef enum { AT_FILE, AT_MEMBER, AT_END } Arrival;

/* Moves the top layer, an archive, on. */
static Arrival enter_member(Unpacker *unpacker)
{
    Layer *archive = unpacker->top;
    const char *name;
    MemberKind kind = layer_next_member(archive, &name);
    unpacker->name.size = archive->name_size;
    if (kind == MEMBER_UNPACKED) {
        /* It only passes bytes on, and has no second member. */
        archive->kind = LAYER_PLAIN;
        return AT_FILE;
    }
    unpacker->is_packed = true;
    if (kind == MEMBER_NONE) {
        /* The checksums around an archive come after its end. */
        if (!archive->has_failed && archive->below != unpacker->file)
            skip(unpacker, archive->below, INT64_MAX);
        return lowest_failed(unpacker) ? AT_FILE : AT_END;
    }
    buffer_printf(&unpacker->name, "%s%s", unpacker->name.size ? "/" : "", name);
    unpacker->is_special = kind == MEMBER_SPECIAL;
    return unpacker->is_special ? AT_FILE : AT_MEMBER;
}

/* Adds layers until the top one gives a file's own bytes. */
static Arrival descend(Unpacker *unpacker)
{
    for (Arrival arrival = AT_MEMBER;;) {
        Layer *below = unpacker->top;
        Text head = layer_peek(below);
        if (!head.size || jfr_has_magic((const uint8_t *)head.data, head.size) ||
            !is_within_limits(unpacker))
            return AT_FILE;
        if (below == unpacker->file)
            unpacker->has_converted_line_ends = mangling_has_only_crlf(head);
        unpacker->top = layer_over(below);
        unpacker->top->name_size = unpacker->name.size;
        if (unpacker->top->kind != LAYER_ARCHIVE)
            unpacker->is_packed = true;
        else if ((arrival = enter_member(unpacker)) != AT_MEMBER)
            return arrival;
    }
}

/* Drops layers until the top one is an archive that may have another member. */
static bool ascend(Unpacker *unpacker, bool has_top_ended)
{
    for (; unpacker->top != unpacker->file; unpacker->top = layer_free(unpacker->top)) {
        Layer *top = unpacker->top, *failed = lowest_failed(unpacker);
        if (top->kind == LAYER_ARCHIVE && !has_top_ended &&
            (!failed || (failed == top && !top->is_broken)))
            return true;
        has_top_ended = false;
    }
    return false;
}

bool unpacker_next(Unpacker *unpacker)
{
    unpacker->is_special = false;
    Arrival arrival = unpacker->has_started ? AT_END : descend(unpacker);
    bool has_top_ended = !unpacker->has_started;
    unpacker->has_started = true;
    for (; arrival == AT_END; has_top_ended = true) {
        if (!ascend(unpacker, has_top_ended))
            return false;
        arrival = enter_member(unpacker);
        arrival = arrival == AT_MEMBER ? descend(unpacker) : arrival;
    }
    return true;
}

const char *unpacker_name(Unpacker *unpacker)
{
    return buffer_as_string(&unpacker->name);
}

bool unpacker_is_packed(const Unpacker *unpacker)
{
    return unpacker->is_packed;
}

bool unpacker_is_special(const Unpacker *unpacker)
{
    return unpacker->is_special;
}

size_t unpacker_read(Unpacker *unpacker, uint8_t *into, size_t size)
{
    return read_from(unpacker, unpacker->top, into, size);
}

const char *unpacker_finish(Unpacker *unpacker, int64_t limit)
{
    if (unpacker->is_packed)
        skip(unpacker, unpacker->top, limit);
    Layer *failed = lowest_failed(unpacker);
    if (!failed)
        return NULL;
    if (failed->is_broken)
        unpacker->name.size = failed->name_size;
    bool is_outer_compression = failed->below == unpacker->file && failed->kind != LAYER_ARCHIVE;
    return is_outer_compression && unpacker->has_converted_line_ends ? MANGLED_BY_CRLF
                                                                     : failed->failure.message;
}
