package com.acme.shop;

import com.acme.common.PluginLoader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import org.springframework.stereotype.Service;

@Service
public class Tenants {
    /** A virtual thread cannot leave its carrier inside a class initialiser. */
    public static class TaxRules {
        private static final String TABLE = downloadTaxTable();

        private static String downloadTaxTable() {
            try (Socket socket = new Socket("127.0.0.1", Integer.getInteger("helper"))) {
                socket.getOutputStream().write("GET /taxes/table HTTP/1.0\r\n\r\n".getBytes());
                return new String(socket.getInputStream().readAllBytes());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    String onboard(int id) {
        return id + " uses " + PluginLoader.instantiate(TaxRules.class);
    }
}
