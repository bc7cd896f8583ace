/* Builds a recording from text, so that a test's input fits beside what it expects.
 *
 *   chunk start=0 length=1000 pid=7 producer=asprof state=1 rate=1000000000
 *   jdk.JavaMonitorEnter at=100 for=600 thread=main stack=a/A.run:12;a/A.put_[i] monitorClass=a/B
 *
 * Times are milliseconds from TEST_EPOCH_MS, perhaps with a fraction; `times` and `every` repeat an
 * event. A frame without a dot is native code, perhaps "library!symbol"; the first may be
 * "[truncated]". `stackkey` names a stack by its key; keys count from 1 in each chunk. Other fields
 * follow their values: a whole number, a float, "@type" for a type's id (after its events), or text
 * in which "%20" is a space. All events of a type need the same fields. `caller`,
 * `carrierThread` and `previousOwner` are threads; `cause`, `operation` and `when` are
 * enumerations; `heapSpace` and `metaspace` are structs, written "USED,RESERVED".
 *
 * A thread may be "NAME:OS_ID:JAVA_ID", and is virtual if it has only the last. A chunk may also
 * have `started` (the JVM's start, or "unknown" for no jdk.JVMInformation), `stepped` (how far the
 * wall clock has jumped ahead before it) and `bare=1` (a header that was never filled in). */
#pragma once

#include "base/buffer.h"

#define TEST_EPOCH_MS INT64_C(1700000000000)

Buffer recording_from_text(const char *text);
