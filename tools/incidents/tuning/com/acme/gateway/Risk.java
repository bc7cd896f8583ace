package com.acme.gateway;

final class Risk {
    double valueAtRisk(int paths) {
        return simulatePaths(paths) / (double) Long.MAX_VALUE;
    }

    /** Under Parallel, a compiled counted loop has no safepoint poll. */
    private static long simulatePaths(int paths) {
        long state = 88172645463325252L, worst = 0;
        for (int i = 0; i < paths; i++) {
            state ^= state << 13;
            state ^= state >>> 7;
            state ^= state << 17;
            worst = Math.min(worst, state);
        }
        return worst;
    }
}
