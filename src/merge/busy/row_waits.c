#include "merge/busy/row_waits.h"

static const struct {
    const char *type;
    Manner manner;
} MANNERS[] = {
    {"jdk.ThreadSleep", MANNER_SLEEP},     {"jdk.JavaMonitorWait", MANNER_SIGNAL},
    {"jdk.SocketRead", MANNER_SOCKET},     {"jdk.FileRead", MANNER_STREAM},
    {"jdk.JavaMonitorEnter", MANNER_WORK},
};

RowReader row_reader_make(StackRoles *roles, const Piece *piece)
{
    RowReader reader = {roles, piece->rule->target};
    for (size_t i = 0; i < LENGTH(MANNERS); i++)
        if (text_is(piece->type, MANNERS[i].type))
            return (RowReader){roles, reader.kind, true, MANNERS[i].manner};
    return reader;
}
