package com.harbor.booking;

import java.sql.*;
import java.time.Duration;
import org.apache.commons.dbcp2.BasicDataSource;
import org.tern.platform.Platform;

class Store {
    private final BasicDataSource pool = new BasicDataSource();

    Store() {
        pool.setUrl("jdbc:h2:tcp://" + Platform.STORE + "/mem:hotel");
        pool.setInitialSize(8);
        pool.setMaxTotal(8);
        pool.setMaxWait(Duration.ofSeconds(2));
        pool.setDurationBetweenEvictionRuns(Duration.ofSeconds(10));
    }

    String query(String sql, int... parameters) throws SQLException {
        try (Connection connection = pool.getConnection(); PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) statement.setInt(i + 1, parameters[i]);
            if (!statement.execute()) return null;
            ResultSet rows = statement.getResultSet();
            return rows.next() ? rows.getString(1) : null;
        }
    }

    void purgeExpiredHolds() throws SQLException {
        query("select seek(120)");
        query("delete from stay where mod(id, 2) = 0");
    }
}
