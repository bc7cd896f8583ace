package com.acme.gateway;

import com.acme.common.PluginLoader;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Each subscription keeps a class loader of its own for ever. */
public final class Alerts {
    private final Queue<Object> rules = new ConcurrentLinkedQueue<>();

    public static class PriceRule {
        public boolean fires(double price, double limit) {
            return price > limit;
        }
    }

    int subscribe(int account) {
        for (int symbol = 0; symbol < 25; symbol++) rules.add(compileRule());
        return account;
    }

    private Object compileRule() {
        return PluginLoader.instantiate(PriceRule.class);
    }
}
