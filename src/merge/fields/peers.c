#include "merge/fields/peers.h"

#include "base/buffer.h"
#include "base/key_map.h"

/* Linux's; other systems start higher. */
#define FIRST_EPHEMERAL_PORT "32768"
/* Some services listen up there, but a process talks to few of those on one host. */
enum { MOST_HIGH_SERVICES = 4 };

static bool is_high(const Field *ports, uint32_t port)
{
    Text own = ports->values.items[port], first = text_of(FIRST_EPHEMERAL_PORT);
    return own.size != first.size ? own.size > first.size : text_compare(own, first) >= 0;
}

static uint64_t pair_key(uint32_t host, uint32_t port)
{
    return (uint64_t)host << 32 | port;
}

/* By host. Free it. */
static uint32_t *count_high_ports(const Labels *labels, uint32_t host, uint32_t port,
                                  const bool *is_used)
{
    uint32_t *counts = NEW_ARRAY(uint32_t, labels->fields.items[host].values.count);
    KeyMap seen = {0};
    for (size_t i = 0; i < labels->sets.count; i++) {
        const Label *own = label_set_find(labels->sets.items[i], host),
                    *at = label_set_find(labels->sets.items[i], port);
        if (!is_used[i] || !own || !at || !is_high(&labels->fields.items[port], at->value))
            continue;
        size_t before = seen.count;
        key_map_put(&seen, pair_key(own->value, at->value), 0);
        counts[own->value] += seen.count > before;
    }
    free(seen.slots);
    return counts;
}

void peers_add_ports(Labels *labels, uint32_t host, uint32_t port, const bool *is_used,
                     Arena *storage)
{
    Field *hosts = &labels->fields.items[host];
    const Field *ports = &labels->fields.items[port];
    if (hosts->is_folded || ports->is_folded)
        return;
    uint32_t *high_ports = count_high_ports(labels, host, port, is_used);
    KeyMap peers = {0};
    Buffer text = {0};
    for (size_t i = 0; i < labels->sets.count; i++, text.size = 0) {
        LabelSet *set = &labels->sets.items[i];
        const Label *own = label_set_find(*set, host), *at = label_set_find(*set, port);
        if (!is_used[i] || !own || !at)
            continue;
        bool is_client = high_ports[own->value] > MOST_HIGH_SERVICES && is_high(ports, at->value);
        uint64_t key = pair_key(own->value, is_client ? NO_ID : at->value);
        if (key_map_get(&peers, key) == NO_ID) {
            if (is_client)
                buffer_string(&text, "client ports");
            else
                buffer_printf(&text, "port %.*s", TEXT_ARGS(ports->values.items[at->value]));
            buffer_text(&text, hosts->values.items[own->value]);
            key_map_put(&peers, key, (uint32_t)hosts->values.count);
            VEC_PUSH(&hosts->values, arena_copy(storage, buffer_as_text(&text)));
        }
        Label *items = arena_take(storage, set->count * sizeof *items);
        memcpy(items, set->items, set->count * sizeof *items);
        items[own - set->items].value = key_map_get(&peers, key);
        set->items = items;
    }
    free(text.data);
    free(peers.slots);
    free(high_ports);
}
