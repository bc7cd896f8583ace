package com.acme.shop;

import com.acme.common.Flags;
import com.acme.common.Remote;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Service;

@Service
class Reports {
    private record Entry(long id, String text) {}

    private final JdbcTemplate jdbc;

    Reports(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    @Scheduled(initialDelay = 5000, fixedRate = 8000)
    void publishSales() {
        if (!Flags.on("jobs")) return;
        for (int band = 0; band < 8; band++)
            Remote.get("metrics/" + jdbc.queryForObject("select sum(price) from product where mod(id, 8) = ?", Long.class, band));
    }

    int printLabels(int id) {
        int size = ByteBuffer.allocateDirect(1 << 20).putInt(id).capacity();
        freeImageMemory();
        return size;
    }

    private void freeImageMemory() {
        System.gc();
    }

    /** Holds the whole ledger while it writes it out, which leaves the heap almost no room. */
    long exportLedger(int rows, int seconds) {
        long deadline = System.nanoTime() + seconds * 1_000_000_000L;
        List<List<Entry>> pages = loadLedger(rows);
        long bytes = 0;
        for (int page = 0; System.nanoTime() < deadline; page++) bytes += writeCsv(pages.get(page % pages.size()));
        return bytes;
    }

    private List<List<Entry>> loadLedger(int rows) {
        List<List<Entry>> pages = new ArrayList<>();
        for (int id = 0; id < rows; id++) {
            if (id % 1000 == 0) pages.add(new ArrayList<>(1000));
            pages.getLast().add(new Entry(id, "payment for order number " + id));
        }
        return pages;
    }

    private int writeCsv(List<Entry> page) {
        StringBuilder csv = new StringBuilder();
        for (Entry entry : page) csv.append(String.format("%d,\"%s\"%n", entry.id(), entry.text()));
        return csv.length();
    }
}
