#include "merge/requests/naming.h"

#include "model/latency.h"
#include "model/names.h"

Namer namer_make(Import *import)
{
    return (Namer){import, label_store_field(import->labels, (Field){text_of(REQUEST_FIELD)}),
                   label_store_field(import->labels, (Field){text_of(LATENCY_FIELD)})};
}

void namer_release(Namer *namer)
{
    free(namer->named.slots);
    free(namer->classed.slots);
    free(namer->text.data);
}

static uint32_t with_text(Namer *namer, uint32_t labels, StoredField *field)
{
    LabelStore *store = namer->import->labels;
    Label label = label_store_value(field, buffer_as_text(&namer->text), true);
    namer->text.size = 0;
    return label_store_union(store, labels, label_store_set(store, &label, 1));
}

static Function function_at(const Import *import, Stack stack, uint32_t place)
{
    return symbols_function(import->symbols,
                            symbols_frame(import->symbols, stack.frames[place]).function);
}

static void append_name(Namer *namer, StackId own, StackId type)
{
    const Import *import = namer->import;
    Stack stack = stack_table_get(import->dataset->stack_table, own);
    uint32_t end = stack.depth;
    while (end && function_at(import, stack, end - 1).role != ROLE_JAVA)
        end--;
    Buffer scratch = {0};
    Function function =
        end ? function_styled(function_at(import, stack, end - 1),
                              (NameStyle){.normalised = true, .dotted = true}, &scratch)
            : function_at(import, stack_table_get(import->dataset->stack_table, type), 0);
    function_append_name(&namer->text, function);
    free(scratch.data);
}

uint32_t namer_name(Namer *namer, uint32_t labels, StackId stack, StackId type)
{
    uint64_t key = (uint64_t)labels << 32 | (stack == namer->import->no_stack ? type : stack);
    uint32_t named = key_map_get(&namer->named, key);
    if (named != NO_ID)
        return named;
    append_name(namer, stack, type);
    named = with_text(namer, labels, namer->name_field);
    key_map_put(&namer->named, key, named);
    return named;
}

Text namer_name_in(const Namer *namer, uint32_t labels)
{
    return label_store_text(namer->import->labels, labels, namer->name_field);
}

uint32_t namer_class(Namer *namer, uint32_t labels, int64_t latency_ns)
{
    unsigned class = latency_class_of(latency_ns);
    uint64_t key = (uint64_t)labels << 32 | class;
    uint32_t classed = key_map_get(&namer->classed, key);
    if (classed != NO_ID)
        return classed;
    buffer_decimal(&namer->text, class);
    classed = with_text(namer, labels, namer->latency_field);
    key_map_put(&namer->classed, key, classed);
    return classed;
}
