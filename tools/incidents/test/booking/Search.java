package com.harbor.booking;

import com.fasterxml.jackson.databind.*;
import com.github.benmanes.caffeine.cache.*;
import java.math.*;
import java.time.LocalDate;
import java.util.*;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.tern.platform.Platform;

class Search {
    public record Offer(String hotel, String night, BigDecimal price) {}

    private static final int CITIES = 40, NIGHTS = 300;
    private final LoadingCache<Integer, List<Offer>> calendars = Caffeine.newBuilder().maximumSize(CITIES).build(this::priceCalendar);
    private final Queue<long[][]> watchers = new ConcurrentLinkedQueue<>();
    private final Map<Integer, String> hotels = new HashMap<>();

    Search() {
        for (int i = 0; i < Integer.getInteger("hotels", 50_000); i++) hotels.put(i, "Hotel " + i);
    }

    List<Offer> offers(int visitor) throws Exception {
        int city = visitor % CITIES;
        List<Offer> all = Platform.isOn("personal-prices") ? priceForVisitor(city, visitor) : calendars.get(city);
        List<Offer> cheapest = all.stream().sorted(Comparator.comparing(Offer::price)).limit(200).toList();
        if (Platform.isOn("price-alerts")) watchPrices(all);
        if (Platform.isOn("contract-checks")) checkContract(cheapest);
        return cheapest;
    }

    private List<Offer> priceCalendar(int city) {
        List<Offer> offers = new ArrayList<>();
        for (int night = 0; night < NIGHTS; night++) {
            BigDecimal price = BigDecimal.valueOf(6000 + (city * 131 + night * 7919) % 9000, 2);
            offers.add(new Offer(hotels.get(city * NIGHTS + night), LocalDate.of(2026, 1, 1).plusDays(night).toString(), price));
        }
        return offers;
    }

    private List<Offer> priceForVisitor(int city, int visitor) {
        BigDecimal loyalty = BigDecimal.valueOf(9000 + visitor % 997, 4);
        List<Offer> offers = new ArrayList<>();
        for (Offer offer : calendars.get(city)) {
            BigDecimal price = offer.price.multiply(loyalty).pow(2).sqrt(MathContext.DECIMAL64).add(loyalty.sqrt(MathContext.DECIMAL128));
            offers.add(new Offer(offer.hotel, offer.night, price.setScale(2, RoundingMode.HALF_EVEN)));
        }
        return offers;
    }

    private void watchPrices(List<Offer> offers) {
        long[][] histories = new long[offers.size()][];
        for (int i = 0; i < histories.length; i++) {
            histories[i] = new long[45];
            histories[i][0] = offers.get(i).price.longValue();
        }
        watchers.add(histories);
    }

    private void checkContract(List<Offer> offers) throws Exception {
        for (List<Offer> page = offers; !page.isEmpty(); page = page.subList(40, page.size())) {
            ObjectMapper strict = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);
            strict.readValue(strict.writeValueAsString(page), Offer[].class);
        }
    }
}
