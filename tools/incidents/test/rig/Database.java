package rig;

import java.sql.*;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.h2.tools.Server;

/** An H2 server, whose function SEEK stands for a disk. */
public class Database {
    static int start() throws SQLException {
        System.setProperty("h2.bindAddress", "127.0.0.1");
        try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:hotel;DB_CLOSE_DELAY=-1")) {
            connection.createStatement().execute("""
                create alias seek for 'rig.Database.seek';
                create table guest(id int primary key, name varchar) as select x, 'Guest ' || x from system_range(0, 2500);
                create table stay(id identity primary key, guest int, cost int)""");
        }
        return Server.createTcpServer("-tcpPort", "0").start().getPort();
    }

    public static int seek(int typicalMillis) {
        double spread = Math.exp(0.25 * ThreadLocalRandom.current().nextGaussian());
        LockSupport.parkNanos((long) (typicalMillis * spread * 1e6));
        return typicalMillis;
    }
}
