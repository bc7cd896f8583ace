#include "output/page/page.h"

#include "output/escape.h"
#include "output/page/payload.h"
#include "page_template.h" /* built from res/ by tools/embed_page.py */

static void write_text(FILE *out, Text text)
{
    fwrite(text.data, 1, text.size, out);
}

static void write_parts(FILE *out, const Payload *payload)
{
    const Part *part;
    for (size_t i = 0; (part = payload_part(payload, i)); i++) {
        fprintf(out, "<script type=\"text/plain\" id=\"part-%zu\">", i);
        write_text(out, buffer_as_text(&part->base64));
        fputs("</script>\n", out);
    }
}

bool page_write(FILE *out, const Dataset *dataset, Analysis *analysis, const PageOptions *options,
                Workers *workers, Buffer *remark, Error *err)
{
    Buffer head = {0};
    buffer_append(&head, PAGE_BEFORE_TITLE, sizeof PAGE_BEFORE_TITLE);
    html_text(&head, options->title);
    buffer_append(&head, PAGE_BEFORE_REPORT, sizeof PAGE_BEFORE_REPORT);
    int64_t room =
        options->max_bytes - (int64_t)(head.size + sizeof PAGE_BEFORE_PARTS + sizeof PAGE_END);
    Payload *payload = payload_new(dataset, analysis, options, room, workers, err);
    if (payload) {
        write_text(out, buffer_as_text(&head));
        write_text(out, payload_report(payload));
        write_text(out, (Text){(const char *)PAGE_BEFORE_PARTS, sizeof PAGE_BEFORE_PARTS});
        write_parts(out, payload);
        write_text(out, (Text){(const char *)PAGE_END, sizeof PAGE_END});
        if (payload_detail(payload)->grain_ms)
            detail_describe(remark, payload_detail(payload), options->max_bytes);
        payload_free(payload);
    }
    free(head.data);
    return payload;
}
