package com.acme.shop;

import com.acme.common.Flags;
import com.acme.common.Remote;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Service;

@Service
class Accounts {
    private static final int CACHED_PAGES = 400;
    private final Map<Object, List<String>> history = new ConcurrentHashMap<>();
    private final Map<Integer, List<String>> pages = Collections.synchronizedMap(new LinkedHashMap<>() {
        @Override
        protected boolean removeEldestEntry(Map.Entry<Integer, List<String>> eldest) {
            return size() > CACHED_PAGES;
        }
    });

    List<String> overview(int id) {
        List<String> parts = new ArrayList<>(List.of(fetchProfile(id)));
        if (Flags.on("teams") && id % 25 == 0) parts.addAll(loadTeamMembers(id));
        return parts;
    }

    private String fetchProfile(int id) {
        return Remote.get("profiles/" + id);
    }

    private List<String> loadTeamMembers(int id) {
        List<String> members = new ArrayList<>();
        for (int member = 0; member < 40; member++) members.add(Remote.get("directory/" + id + "/" + member));
        return members;
    }

    void noteVisit(int visitor, Catalog.Product product) {
        if (Flags.on("history")) recordHistory(visitor, product);
        if (Flags.on("page-cache")) pages.put(visitor, renderTiles(product));
    }

    /** Nothing ever leaves the history. */
    private void recordHistory(int visitor, Catalog.Product product) {
        history.put(visitor, renderTiles(product));
    }

    private static List<String> renderTiles(Catalog.Product product) {
        List<String> tiles = new ArrayList<>();
        for (int i = 0; i < 200; i++) tiles.add(("<li data-rank=" + i + ">" + product.name() + "</li>").repeat(9));
        return tiles;
    }
}
