package com.acme.shop;

import com.acme.common.Remote;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
class Checkout {
    private final JdbcTemplate jdbc;

    Checkout(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
        jdbc.execute("create table orders(id identity primary key, product int)");
    }

    /** Holds its connection for as long as the payment takes. */
    @Transactional
    public String placeOrder(int product) {
        jdbc.update("insert into orders(product) values (?)", product);
        return authorizePayment(product);
    }

    private String authorizePayment(int product) {
        return Remote.get("payments/" + product);
    }
}
