#include "cli/formats.h"

#include "base/memory.h"
#include "base/text.h"

/* The first rows are in the order of Format; the others are further names and extensions. */
static const struct {
    const char *name, *extension;
    Format format;
} FORMATS[] = {
    {"heatmap", ".html", FORMAT_PAGE},
    {"collapsed", ".collapsed", FORMAT_COLLAPSED},
    {"pprof", ".pprof", FORMAT_PPROF},
    {"pb.gz", ".pb.gz", FORMAT_PPROF_GZIP},
    {"svg", ".svg", FORMAT_SVG},
    {"svg-heatmap", ".svg", FORMAT_SVG_HEATMAP},
    {"summary", NULL, FORMAT_SUMMARY},
    {"json", ".json", FORMAT_JSON},
    {"otlp", ".otlp", FORMAT_OTLP},
    {"html", ".html", FORMAT_PAGE},
    {"collapsed", ".folded", FORMAT_COLLAPSED},
};

Format format_named(const char *name)
{
    for (size_t i = 0; i < LENGTH(FORMATS); i++)
        if (strcmp(name, FORMATS[i].name) == 0)
            return FORMATS[i].format;
    return FORMAT_COUNT;
}

Format format_of_file_name(const char *name)
{
    for (size_t i = 0; i < LENGTH(FORMATS); i++)
        if (FORMATS[i].extension && text_ends_with(text_of(name), FORMATS[i].extension))
            return FORMATS[i].format;
    return FORMAT_COUNT;
}

const char *format_name(Format format)
{
    return FORMATS[format].name;
}

const char *format_extension(Format format)
{
    return FORMATS[format].extension;
}
