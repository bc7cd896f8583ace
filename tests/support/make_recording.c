/* Turns the text on standard input into a recording on standard output, for the Node tests. */
#include "recording_text.h"

#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    Buffer text = {0};
    for (int byte; (byte = getchar()) != EOF;)
        buffer_byte(&text, (uint8_t)byte);
    Buffer recording = recording_from_text(buffer_as_string(&text));
    bool is_written = fwrite(recording.data, 1, recording.size, stdout) == recording.size;
    free(recording.data);
    free(text.data);
    return !is_written;
}
