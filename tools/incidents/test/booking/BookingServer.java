package com.harbor.booking;

import java.nio.ByteBuffer;
import org.eclipse.jetty.server.*;
import org.eclipse.jetty.util.*;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.tern.platform.*;

/** Hotel bookings on Jetty, with DBCP in front of an H2 server. */
public class BookingServer extends Handler.Abstract {
    private final Store store = new Store();
    private final Search search = new Search();
    private final Reservations reservations = new Reservations(store);
    private final BackOffice office = new BackOffice(store);

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        String path = Request.getPathInContext(request);
        Fields query = Request.extractQueryParameters(request);
        byte[] body = Tracing.around(path, () -> Platform.JSON.writeValueAsBytes(route(path, query)));
        response.write(true, ByteBuffer.wrap(body), callback);
        return true;
    }

    private Object route(String path, Fields query) throws Exception {
        int id = query.get("id").getValueAsInt();
        return switch (path) {
            case "/search" -> search.offers(id);
            case "/guest" -> reservations.guestName(id);
            case "/book" -> reservations.book(id, query.get("party") == null ? 0 : query.get("party").getValueAsInt());
            case "/occupancy" -> office.sumNightsByRegion();
            case "/invoice" -> office.issueInvoice(id);
            case "/voucher" -> office.printVoucher(id);
            default -> throw new IllegalArgumentException(path);
        };
    }

    public static void main(String[] args) throws Exception {
        Server server = new Server(new QueuedThreadPool(64, 8));
        ServerConnector connector = new ServerConnector(server);
        connector.setHost("127.0.0.1");
        server.addConnector(connector);
        BookingServer handler = new BookingServer();
        server.setHandler(handler);
        server.start();
        Platform.every(3, handler.reservations::nightAudit);
        Platform.every(13, handler.store::purgeExpiredHolds);
        Platform.ready(connector.getLocalPort());
    }
}
