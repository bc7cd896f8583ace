#include "profile/symbols.h"

#include "base/buffer.h"
#include "base/interner.h"

#include <pthread.h>

/* A function is interned as this, followed by its owner and its name. */
typedef struct {
    uint32_t role, owner_size;
} FunctionHead;

struct Symbols {
    pthread_mutex_t function_lock, frame_lock;
    Interner functions, frames;
    Buffer scratch;
};

Symbols *symbols_new(void)
{
    Symbols *symbols = NEW(Symbols);
    pthread_mutex_init(&symbols->function_lock, NULL);
    pthread_mutex_init(&symbols->frame_lock, NULL);
    return symbols;
}

void symbols_free(Symbols *symbols)
{
    if (!symbols)
        return;
    pthread_mutex_destroy(&symbols->function_lock);
    pthread_mutex_destroy(&symbols->frame_lock);
    interner_release(&symbols->functions);
    interner_release(&symbols->frames);
    free(symbols->scratch.data);
    free(symbols);
}

FunctionId symbols_add_function(Symbols *symbols, Function function)
{
    FunctionHead head = {function.role, (uint32_t)function.owner.size};
    pthread_mutex_lock(&symbols->function_lock);
    Buffer *key = &symbols->scratch;
    key->size = 0;
    buffer_append(key, &head, sizeof head);
    buffer_text(key, function.owner);
    buffer_text(key, function.name);
    FunctionId id = interner_add(&symbols->functions, key->data, key->size);
    pthread_mutex_unlock(&symbols->function_lock);
    return id;
}

FrameId symbols_add_frame(Symbols *symbols, Frame frame)
{
    pthread_mutex_lock(&symbols->frame_lock);
    FrameId id = interner_add(&symbols->frames, &frame, sizeof frame);
    pthread_mutex_unlock(&symbols->frame_lock);
    return id;
}

FrameId symbols_add_plain_frame(Symbols *symbols, Function function)
{
    return symbols_add_frame(symbols, (Frame){.function = symbols_add_function(symbols, function)});
}

FrameId symbols_add_marker(Symbols *symbols, const char *name)
{
    return symbols_add_plain_frame(symbols, (Function){.role = ROLE_MARKER, .name = text_of(name)});
}

size_t symbols_function_count(const Symbols *symbols)
{
    return symbols->functions.entries.count;
}

size_t symbols_frame_count(const Symbols *symbols)
{
    return symbols->frames.entries.count;
}

Function symbols_function(const Symbols *symbols, FunctionId id)
{
    Text key = symbols->functions.entries.items[id];
    FunctionHead head;
    memcpy(&head, key.data, sizeof head);
    size_t name_at = sizeof head + head.owner_size;
    return (Function){(Role)head.role, text_slice(key, sizeof head, name_at),
                      text_slice(key, name_at, key.size)};
}

Frame symbols_frame(const Symbols *symbols, FrameId id)
{
    Frame frame;
    memcpy(&frame, symbols->frames.entries.items[id].data, sizeof frame);
    return frame;
}
