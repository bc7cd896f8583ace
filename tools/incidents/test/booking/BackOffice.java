package com.harbor.booking;

import java.nio.ByteBuffer;
import java.sql.SQLException;

class BackOffice {
    private final Store store;
    private long lastInvoice;

    BackOffice(Store store) {
        this.store = store;
    }

    String sumNightsByRegion() throws SQLException {
        return store.query("select (select count(*) from stay), seek(2600)");
    }

    String issueInvoice(int guest) throws SQLException {
        return store.query("select name from guest where id = ?", guest) + " " + nextGaplessNumber();
    }

    private synchronized long nextGaplessNumber() throws SQLException {
        store.query("select seek(35)");
        return ++lastInvoice;
    }

    int printVoucher(int guest) {
        int size = ByteBuffer.allocateDirect(1 << 20).putInt(guest).position();
        dropPageImages();
        return size;
    }

    private void dropPageImages() {
        System.gc();
    }
}
