package com.acme.shop;

import java.util.List;
import java.util.Map;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
record StoreController(Catalog catalog, Pricing pricing, Checkout checkout, Shipping shipping, Accounts accounts,
        Invoices invoices, Inventory inventory, Notifications notifications, Tenants tenants) {

    @GetMapping("/products/{id}")
    Map<String, Object> product(@PathVariable int id) {
        Catalog.Product product = catalog.find(id);
        accounts.noteVisit(id, product);
        return Map.of("product", product, "price", pricing.price(product), "stock", inventory.available(id));
    }

    @GetMapping("/search/{id}")
    List<Catalog.Product> search(@PathVariable int id) {
        return catalog.search("model " + id % 100);
    }

    @GetMapping("/recommendations/{id}")
    String recommendations(@PathVariable int id) {
        return catalog.fetchRecommendations(id);
    }

    @GetMapping("/checkout/{id}")
    String checkout(@PathVariable int id) {
        inventory.reserve(id);
        String receipt = checkout.placeOrder(id);
        notifications.sendConfirmation(id);
        return receipt;
    }

    @GetMapping("/returns/{id}")
    void giveBack(@PathVariable int id) {
        inventory.restock(id);
    }

    @GetMapping("/shipping/{id}")
    String shipping(@PathVariable int id) {
        return shipping.quote(id);
    }

    @GetMapping("/tracking/{id}")
    String tracking(@PathVariable int id) {
        return shipping.locateParcel(id);
    }

    @GetMapping("/accounts/{id}")
    List<String> account(@PathVariable int id) {
        return accounts.overview(id);
    }

    @GetMapping("/invoices/{id}")
    String invoice(@PathVariable int id) throws Exception {
        return invoices.download(id);
    }

    @GetMapping("/tenants/{id}")
    String tenant(@PathVariable int id) {
        return tenants.onboard(id);
    }
}
