package com.acme.shop;

import com.acme.common.Flags;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
record AdminController(Catalog catalog, Pricing pricing, Reports reports) {
    @GetMapping("/flags/{name}")
    boolean flag(@PathVariable String name) {
        return Flags.toggle(name);
    }

    @GetMapping("/move/{category}/{parent}")
    int move(@PathVariable String category, @PathVariable String parent) {
        catalog.move(category, parent);
        return catalog.breadcrumbDepth(category);
    }

    @GetMapping("/rates")
    void rates() {
        pricing.reloadExchangeRates();
    }

    @GetMapping("/labels/{id}")
    int labels(@PathVariable int id) {
        return reports.printLabels(id);
    }

    @GetMapping("/export/{rows}/{seconds}")
    long export(@PathVariable int rows, @PathVariable int seconds) {
        return reports.exportLedger(rows, seconds);
    }
}
