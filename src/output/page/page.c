#include "output/page/page.h"

#include "output/escape.h"
#include "page_template.h" /* built from res/ by tools/embed_page.py */

static void write_text(FILE *out, Text text)
{
    fwrite(text.data, 1, text.size, out);
}

void page_write(FILE *out, const Dataset *dataset, const PageOptions *options, Workers *workers)
{
    Payload parts = payload_encode(dataset, options, workers);
    Buffer title = {0};
    html_text(&title, options->title);
    write_text(out, (Text){(const char *)PAGE_BEFORE_TITLE, sizeof PAGE_BEFORE_TITLE});
    write_text(out, buffer_as_text(&title));
    write_text(out, (Text){(const char *)PAGE_BEFORE_PARTS, sizeof PAGE_BEFORE_PARTS});
    for (size_t i = 0; i < parts.count; i++) {
        fprintf(out, "<script type=\"text/plain\" id=\"part-%zu\">", i);
        write_text(out, buffer_as_text(&parts.items[i].base64));
        fputs("</script>\n", out);
    }
    write_text(out, (Text){(const char *)PAGE_END, sizeof PAGE_END});
    free(title.data);
    payload_release(&parts);
}
