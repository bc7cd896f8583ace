/* A peer is a host and a port, but each connection that a server accepts has a port of its own. */
#pragma once

#include "base/arena.h"
#include "model/labels.h"

/* Gives the stand-ins of field `host` their ports, in the sets that are used. The many high ports
 * of one host count as one. New texts and sets go in `storage`. */
void peers_add_ports(Labels *labels, uint32_t host, uint32_t port, const bool *is_used,
                     Arena *storage);
