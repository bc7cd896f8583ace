package com.acme.shop;

import com.acme.common.Flags;
import com.acme.common.Remote;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Service;

@Service
class Catalog {
    record Product(int id, String name, BigDecimal price) {}

    private static final int SIZE = 2000;
    private static final RowMapper<Product> ROW = (row, i) -> new Product(row.getInt(1), row.getString(2), row.getBigDecimal(3));
    private final Map<String, String> parents = new ConcurrentHashMap<>(Map.of("boots", "shoes", "shoes", "clothes"));
    private final JdbcTemplate jdbc;

    Catalog(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
        jdbc.execute("create table product(id int primary key, name varchar, price decimal(9, 2)) as "
                + "select x - 1, 'Café model ' || x, x / 7.0 from system_range(1, " + SIZE + ")");
    }

    Product find(int id) {
        return jdbc.queryForObject("select * from product where id = ?", ROW, id % SIZE);
    }

    List<Product> search(String words) {
        if (Flags.on("fuzzy-search")) return rankByLikeness(words);
        return jdbc.query("select * from product where name like ? limit 20", ROW, "%" + words + "%");
    }

    private List<Product> rankByLikeness(String words) {
        return jdbc.query("select * from product", ROW).stream()
                .sorted(Comparator.comparing(product -> -foldAccents(product.name()).indexOf(words)))
                .limit(20).toList();
    }

    private static String foldAccents(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFD).replaceAll("\\p{M}", "");
    }

    String fetchRecommendations(int id) {
        return Remote.get("recommender/" + id);
    }

    void move(String category, String parent) {
        parents.put(category, parent);
    }

    /** Never returns once a category is its own ancestor. */
    int breadcrumbDepth(String category) {
        int depth = 0;
        for (String at = category; at != null; at = parents.get(at)) depth++;
        return depth;
    }
}
