/* The functions that a frame's symbol names. */
#pragma once

#include "base/buffer.h"

/* Without a trailing parameter list and its qualifiers. Parentheses elsewhere are part of the name,
 * as in "Shop::load(int)::{lambda(int)#1}::operator()" and "net/http.(*conn).serve". */
Text perf_symbol_without_parameters(Text symbol);

typedef struct {
    Text class_name, name;
    bool is_dotted; /* the class is spelled "java.util.Map", not "java/util/Map" */
} PerfMethod;

/* Takes the outermost Java method off a symbol; what is left names those inlined into it. False
 * when the symbol is not Java's. These are:
 *
 *   int shop.Cart.total(int)                  the JDK's map, and perf's JVMTI agent
 *   Lshop/Cart;::total->Lshop/Item;::price    perf-map-agent, with `unfoldall`
 *   Lshop/Item;::price in Lshop/Cart;::total  the same with `unfold`
 *   shop.Cart::total                          the same with `dottedclass`; only if `is_from_map`
 */
bool perf_symbol_take_method(Text *symbol, bool is_from_map, PerfMethod *method);

/* Appends the method's class as a JFR recording spells it. */
void perf_method_append_class(Buffer *out, PerfMethod method);
