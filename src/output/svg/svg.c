#include "output/svg/svg.h"

#include "base/memory.h"
#include "base/unicode.h"

#include <libxml/xmlwriter.h>

struct Svg {
    xmlTextWriterPtr writer;
    Buffer text;
};

#define XML(string) ((const xmlChar *)(string))

/* Always claims success, so that libxml2 prints nothing; the stream remembers a failure. */
static int write_bytes(void *out, const char *bytes, int size)
{
    fwrite(bytes, 1, (size_t)size, out);
    return size;
}

static void set_number(Svg *svg, const char *name, double value)
{
    char number[32];
    snprintf(number, sizeof number, "%g", (double)(int64_t)(value * 10 + 0.5) / 10);
    xmlTextWriterWriteAttribute(svg->writer, XML(name), XML(number));
}

static void set_text(Svg *svg, const char *name, const char *value)
{
    if (value)
        xmlTextWriterWriteAttribute(svg->writer, XML(name), XML(value));
}

/* XML has no way to write control characters, U+FFFE or U+FFFF. */
static void end_with_text(Svg *svg, Text text)
{
    svg->text.size = 0;
    unicode_append_printable(&svg->text, text);
    char *clean = buffer_as_string(&svg->text);
    for (char *at = clean; (at = strstr(at, "\xEF\xBF")); at += 2)
        if ((unsigned char)at[2] >= 0xBE)
            at[2] = '\xBD';
    xmlTextWriterWriteString(svg->writer, XML(clean));
    xmlTextWriterEndElement(svg->writer);
}

static void start_at(Svg *svg, const char *element, double x, double y)
{
    xmlTextWriterWriteRaw(svg->writer, XML("\n"));
    xmlTextWriterStartElement(svg->writer, XML(element));
    set_number(svg, "x", x);
    set_number(svg, "y", y);
}

Svg *svg_start(FILE *out, double height, bool is_inline, Text title, Text subtitle)
{
    Svg *svg = NEW(Svg);
    xmlOutputBufferPtr output = xmlOutputBufferCreateIO(write_bytes, NULL, out, NULL);
    if (!output || !(svg->writer = xmlNewTextWriter(output)))
        memory_exhausted();
    if (!is_inline)
        xmlTextWriterStartDocument(svg->writer, NULL, NULL, NULL);
    xmlTextWriterStartElement(svg->writer, XML("svg"));
    set_text(svg, "xmlns", "http://www.w3.org/2000/svg");
    if (!is_inline) {
        set_number(svg, "width", SVG_WIDTH);
        set_number(svg, "height", height);
    }
    buffer_printf(&svg->text, "0 0 %d %.0f", SVG_WIDTH, height);
    set_text(svg, "viewBox", buffer_as_string(&svg->text));
    set_text(svg, "font-family", "Verdana, DejaVu Sans, sans-serif");
    set_text(svg, "font-size", "11");
    svg_rectangle(svg, (SvgBox){0, 0, SVG_WIDTH, height}, 0xffffff, text_of(""));
    start_at(svg, "text", SVG_MARGIN, 22);
    set_text(svg, "font-size", "15");
    set_text(svg, "font-weight", "bold");
    end_with_text(svg, title);
    svg_text(svg, SVG_MARGIN, 40, NULL, SVG_MUTED, subtitle);
    return svg;
}

void svg_finish(Svg *svg)
{
    xmlTextWriterEndDocument(svg->writer);
    xmlFreeTextWriter(svg->writer);
    free(svg->text.data);
    free(svg);
}

void svg_rectangle(Svg *svg, SvgBox box, uint32_t fill, Text tooltip)
{
    char colour[16];
    snprintf(colour, sizeof colour, "#%06x", (unsigned)fill);
    start_at(svg, "rect", box.x, box.y);
    set_number(svg, "width", box.width);
    set_number(svg, "height", box.height);
    set_text(svg, "fill", colour);
    if (tooltip.size) {
        xmlTextWriterStartElement(svg->writer, XML("title"));
        end_with_text(svg, tooltip);
    }
    xmlTextWriterEndElement(svg->writer);
}

void svg_text(Svg *svg, double x, double y, const char *anchor, const char *fill, Text text)
{
    start_at(svg, "text", x, y);
    set_text(svg, "text-anchor", anchor);
    set_text(svg, "fill", fill);
    set_text(svg, "pointer-events", "none");
    end_with_text(svg, text);
}
