#include "model/symbols.h"

#include "base/interner.h"
#include "base/memory.h"

/* A function is interned as this, followed by its owner and its name. */
typedef struct {
    uint32_t role, owner_size;
} FunctionHead;

struct Symbols {
    Interner *functions, *frames;
};

Symbols *symbols_new(void)
{
    Symbols *symbols = NEW(Symbols);
    *symbols = (Symbols){interner_new(), interner_new()};
    return symbols;
}

void symbols_free(Symbols *symbols)
{
    if (!symbols)
        return;
    interner_free(symbols->functions);
    interner_free(symbols->frames);
    free(symbols);
}

void symbols_start_key(Buffer *key)
{
    key->size = 0;
    buffer_append(key, &(FunctionHead){0}, sizeof(FunctionHead));
}

FunctionId symbols_add_key(Symbols *symbols, Role role, Buffer *key, size_t name_at)
{
    FunctionHead head = {role, (uint32_t)(name_at - sizeof head)};
    memcpy(key->data, &head, sizeof head);
    FunctionId id = interner_add(symbols->functions, key->data, key->size);
    key->size = name_at;
    return id;
}

FunctionId symbols_add_function(Symbols *symbols, Function function)
{
    Buffer key = {0};
    buffer_room(&key, sizeof(FunctionHead) + function.owner.size + function.name.size);
    symbols_start_key(&key);
    buffer_text(&key, function.owner);
    buffer_text(&key, function.name);
    FunctionId id = symbols_add_key(symbols, function.role, &key, key.size - function.name.size);
    free(key.data);
    return id;
}

FrameId symbols_add_frame(Symbols *symbols, Frame frame)
{
    return interner_add(symbols->frames, &frame, sizeof frame);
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
    return interner_count(symbols->functions);
}

size_t symbols_frame_count(const Symbols *symbols)
{
    return interner_count(symbols->frames);
}

Function symbols_function(const Symbols *symbols, FunctionId id)
{
    Text key = interner_get(symbols->functions, id);
    FunctionHead head;
    memcpy(&head, key.data, sizeof head);
    size_t name_at = sizeof head + head.owner_size;
    return (Function){(Role)head.role, text_slice(key, sizeof head, name_at),
                      text_slice(key, name_at, key.size)};
}

Frame symbols_frame(const Symbols *symbols, FrameId id)
{
    Frame frame;
    memcpy(&frame, interner_get(symbols->frames, id).data, sizeof frame);
    return frame;
}
