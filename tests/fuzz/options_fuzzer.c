/* The libFuzzer target for the command line: each line of the input is an argument, and the whole
 * program then runs on one small recording. An argument "@" names that recording again. */
#include "base/words.h"
#include "cli/parsing.h"
#include "cli/run.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Whether a run would touch no file but the recording, and start no other program. */
static bool is_harmless(int argc, char **argv, const char *recording)
{
    Options options = {0};
    Error ignored;
    bool harmless = options_parse(&options, argc, argv, &ignored) && !options.open &&
                    options.output && strcmp(options.output, "/dev/null") == 0;
    for (size_t i = 0; i < options.import.inputs.count; i++)
        harmless &= options.import.inputs.items[i] == recording;
    options_release(&options);
    return harmless;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *recording = getenv("RECORDING");
    if (!recording)
        abort();
    Arena storage = {0};
    VEC(char *) argv = {0};
    VEC_PUSH(&argv, "jfr2heatmap");
    for (Text rest = {(const char *)data, size}; rest.size;) {
        Text line = take_until(&rest, '\n');
        VEC_PUSH(&argv, text_is(line, "@") ? recording : (char *)arena_copy(&storage, line).data);
    }
    VEC_PUSH(&argv, recording);
    VEC_PUSH(&argv, "/dev/null");
    if (is_harmless((int)argv.count, argv.items, recording))
        run((int)argv.count, argv.items);
    free((void *)argv.items);
    arena_release(&storage);
    return 0;
}
