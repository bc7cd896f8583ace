package com.harbor.booking;

import java.sql.SQLException;
import java.util.*;
import java.util.concurrent.*;
import org.tern.platform.*;

class Reservations {
    private final Store store;
    private final Map<Integer, Integer> rooms = new HashMap<>(), folios = new HashMap<>();
    private final ExecutorService mail = Executors.newFixedThreadPool(2, Thread.ofPlatform().name("mail-", 1).factory());

    Reservations(Store store) {
        this.store = store;
    }

    String guestName(int guest) throws SQLException {
        return store.query("select name, seek(3) from guest where id = ?", guest);
    }

    List<String> book(int guest, int companions) throws SQLException {
        List<String> names = loadCompanions(guest, companions);
        names.add(guestName(guest));
        RestClient.get("/payment");
        assignRoom(guest);
        store.query("insert into stay(guest, cost) values(?, seek(4))", guest);
        if (Platform.isOn("text-messages")) confirmByText();
        else mail.execute(() -> RestClient.get("/mail"));
        return names;
    }

    private List<String> loadCompanions(int guest, int count) throws SQLException {
        List<String> names = new ArrayList<>();
        for (int i = 1; i <= count; i++) names.add(guestName(guest + i));
        return names;
    }

    private void confirmByText() {
        Executors.newFixedThreadPool(1).execute(() -> RestClient.get("/text"));
    }

    private void assignRoom(int guest) {
        synchronized (rooms) {
            rooms.merge(guest % 300, 1, Integer::sum);
            synchronized (folios) {
                folios.merge(guest, 1, Integer::sum);
            }
        }
    }

    void nightAudit() throws SQLException {
        if (!Platform.isOn("night-audit")) return;
        synchronized (folios) {
            store.query("select seek(400)");
            synchronized (rooms) {
                folios.keySet().retainAll(rooms.keySet());
            }
        }
    }
}
