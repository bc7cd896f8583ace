/* Knows each format's output, ours and jfrconv's, by its first bytes. In doubt it says no: a
 * refusal costs the user a flag, and a mistake a file. */
#pragma once

#include "base/text.h"
#include "cli/formats.h"

/* jfrconv's heatmap names its maker only after 100 kB. */
enum { SIGNATURE_BYTES = 1 << 18 };

/* `head` is the first SIGNATURE_BYTES of a file; of pb.gz, after unpacking.
 * `is_named_so` when the file has the format's extension, which settles a doubtful case. */
bool signature_matches(Format format, Text head, bool is_named_so);
