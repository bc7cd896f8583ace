/* The output formats. */
#pragma once

#include <stdbool.h>

typedef enum {
    FORMAT_PAGE,
    FORMAT_COLLAPSED,
    FORMAT_PPROF,
    FORMAT_PPROF_GZIP,
    FORMAT_SVG,
    FORMAT_SVG_HEATMAP,
    FORMAT_SUMMARY,
    FORMAT_JSON,
    FORMAT_OTLP,
    FORMAT_COUNT
} Format;

/* A bit for each Format. */
enum {
    FOR_PAGE = 1 << FORMAT_PAGE,
    FOR_COLLAPSED = 1 << FORMAT_COLLAPSED,
    FOR_REPORTS = 1 << FORMAT_SUMMARY | 1 << FORMAT_JSON,
    FOR_ALL = (1 << FORMAT_COUNT) - 1,
    /* Those that hold every profile, with context and findings. */
    FOR_EVERY_PROFILE = FOR_PAGE | FOR_REPORTS,
    FOR_PPROF = 1 << FORMAT_PPROF | 1 << FORMAT_PPROF_GZIP,
    FOR_PROTOBUF = FOR_PPROF | 1 << FORMAT_OTLP,
    FOR_FLAMES = FOR_PAGE | 1 << FORMAT_SVG,
    FOR_HEATMAPS = FOR_PAGE | 1 << FORMAT_SVG_HEATMAP,
    FOR_PICTURES = FOR_FLAMES | FOR_HEATMAPS,
    FOR_STACKS = FOR_FLAMES | FOR_COLLAPSED,
    FOR_NAMES = FOR_ALL & ~(1 << FORMAT_SVG_HEATMAP),
};

/* As -o takes them, separated by spaces. */
#define FORMAT_NAMES "heatmap html collapsed pprof pb.gz otlp svg svg-heatmap summary json"

/* Both give FORMAT_COUNT when there is none. */
Format format_named(const char *name);
Format format_of_file_name(const char *name);

const char *format_name(Format format);
/* NULL for a format that goes to standard output unless told otherwise. */
const char *format_extension(Format format);

static inline bool format_is(Format format, unsigned formats)
{
    return formats >> format & 1;
}
