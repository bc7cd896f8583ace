/* Tells when a recording has passed through something that took it for text. */
#pragma once

#include "base/buffer.h"

#define MANGLED_BY_CRLF                                                                            \
    "its line feeds were turned into CRLF, as `docker exec -t`, FTP and git can do; copy it "      \
    "again as binary"

/* Whether it has line feeds, each after a carriage return, as no binary data has by chance. */
bool mangling_has_only_crlf(Text head);

/* What was done to the recording, packed or not, that starts like this; else NULL. A head with the
 * JFR magic can be misjudged, so ask only once its chunk has proved faulty. */
const char *mangling_cause(Text head);

/* Whether it is a recording, or a container, in base64. */
bool mangling_is_base64(Text head);

/* Appends the low bytes of UTF-16 text. False when it has no byte order mark. */
bool mangling_narrow_utf16(Text head, Buffer *narrow);
