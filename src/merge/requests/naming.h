/* Completes the labels of requests: each gets a name, and a class of latency. */
#pragma once

#include "merge/chunks/merged.h"

typedef struct {
    Import *import;
    StoredField *name_field, *latency_field;
    KeyMap named, classed;
    Buffer text;
} Namer;

Namer namer_make(Import *import);
void namer_release(Namer *namer);

/* A request whose event gave no name is called after the method at its leaf, or else its type. */
uint32_t namer_name(Namer *namer, uint32_t labels, StackId stack, StackId type);

/* The name in labels that namer_name() gave. */
Text namer_name_in(const Namer *namer, uint32_t labels);

uint32_t namer_class(Namer *namer, uint32_t labels, int64_t latency_ns);
