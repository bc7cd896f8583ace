/* How functions are spelled. */
#pragma once

#include "base/buffer.h"
#include "model/symbols.h"

typedef struct {
    bool normalised; /* without the numbers in the names of lambdas and other hidden classes */
    bool simple;     /* without packages */
    bool dotted;
    bool as_recorded; /* libraries with their paths, and threads with every name that they had */
} NameStyle;

/* The function with its class spelled in `style`. The result's owner may lie in `scratch`. */
Function function_styled(Function function, NameStyle style, Buffer *scratch);

/* Appends the whole name, as in "java/lang/Thread.run". */
void function_append_name(Buffer *out, Function function);
/* The same with ":LINE" or "@BCI", where the frame has one. */
void frame_append_name(Buffer *out, Function function, Frame frame);

/* The leaf for a class as the JVM names it: "java/lang/String", "[[I", "[Ljava/util/Map;". */
Function function_of_class(Text descriptor);
/* Appends such a leaf's name as a dimension's value: with dots, and without generated numbers. */
void class_append_name(Buffer *out, Function leaf);
