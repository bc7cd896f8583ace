package net.meterworks.ingest;

import com.github.benmanes.caffeine.cache.*;
import java.util.Map;
import org.tern.platform.*;

class Tariffs {
    private final LoadingCache<Integer, Integer> rates = Caffeine.newBuilder().build(region -> RestClient.get("/tariff").length() + region);
    private volatile long periodEnd = System.currentTimeMillis();

    long price(int meter, Map<Integer, Integer> byHour) {
        long rate = Platform.isOn("spot-prices") ? quoteSpotPrice() : rates.get(meter % 30);
        return rate * byHour.values().stream().mapToLong(value -> value).sum();
    }

    private long quoteSpotPrice() {
        return RestClient.get("/tariff").length();
    }

    void rollPeriod() {
        advancePast(System.currentTimeMillis(), Platform.setting("period-seconds", 1) * 1000L);
    }

    private void advancePast(long now, long periodMillis) {
        while (periodEnd <= now) periodEnd += periodMillis;
    }
}
