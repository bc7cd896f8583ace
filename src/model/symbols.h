/* The functions and frames of all inputs, deduplicated by content. Adding is safe from any thread.
 * Ids follow the order of arrival; see numbering.h for the final ones. */
#pragma once

#include "base/buffer.h"
#include "base/text.h"

#include <stdint.h>

typedef uint32_t FunctionId;
typedef uint32_t FrameId;

/* The page's payload holds the values of these two enums. */
typedef enum {
    ROLE_JAVA,   /* a method; the owner is its class */
    ROLE_NATIVE, /* native code; the owner is its library, if known */
    ROLE_CLASS,  /* a class as a leaf; the name holds an array's brackets */
    ROLE_MARKER, /* ours, such as "[truncated]" */
} Role;

typedef enum {
    KIND_OTHER,
    KIND_INTERPRETED,
    KIND_C1,
    KIND_JIT,
    KIND_INLINED,
    KIND_KERNEL,
    KIND_NATIVE,
    KIND_CPP,
    FRAME_KIND_COUNT
} FrameKind;

typedef struct {
    Role role;
    Text owner, name;
} Function;

typedef struct {
    FunctionId function;
    uint32_t line, bci; /* 0 when unknown or unwanted */
    uint32_t kind;      /* a FrameKind */
} Frame;

typedef struct Symbols Symbols;

Symbols *symbols_new(void);
void symbols_free(Symbols *symbols);

FunctionId symbols_add_function(Symbols *symbols, Function function);
/* The same without copying, for many functions of one owner: start a key, append the owner, and
 * then for each function its name. The name is taken off again. */
void symbols_start_key(Buffer *key);
FunctionId symbols_add_key(Symbols *symbols, Role role, Buffer *key, size_t name_at);
FrameId symbols_add_frame(Symbols *symbols, Frame frame);
/* The frame of a function that has no line and no kind. */
FrameId symbols_add_plain_frame(Symbols *symbols, Function function);
FrameId symbols_add_marker(Symbols *symbols, const char *name);

/* Reading must not overlap with adding. Names live as long as `symbols`. */
size_t symbols_function_count(const Symbols *symbols);
size_t symbols_frame_count(const Symbols *symbols);
Function symbols_function(const Symbols *symbols, FunctionId id);
Frame symbols_frame(const Symbols *symbols, FrameId id);
